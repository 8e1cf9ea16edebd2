#!/bin/sh
# Builds and checks exercises, for the Makefile:  run.sh MODE BUILD_FOLDER NAME...
#   hints   says what is wrong with each
#   grade   gives a line for each, and the tally
#   test    proves that each fails as shipped, with a hint, and passes with its solution
mode=$1 out=$2
shift 2

# One exercise that does not compile must not stop the others, nor pass by its old program.
build() {
    folder=$1
    shift
    programs=$(for name; do echo "$out/$folder/$name"; done)
    # shellcheck disable=SC2086
    rm -f $programs && ${MAKE:-make} -k $programs >/dev/null
}

# Sets $verdict and $remarks.
try() {
    remarks=
    if [ ! -x "$out/$1" ]; then
        verdict="does not compile"
        return
    fi
    case $1 in solutions/*) source=examples/exercises/$1.c ;; *) source=examples/$1.c ;; esac
    if ! remarks=$(sh examples/exercises/own_work.sh "$source"); then
        verdict="not yet"
        return
    fi
    remarks=$("$out/$1" 2>&1)
    case $? in
    0) verdict=passed ;;
    1) verdict="not yet" ;;
    142) verdict="ran for 10 seconds, and was stopped" ;;
    *) verdict=crashed ;;
    esac
}

build exercises "$@"
if [ "$mode" = test ]; then build solutions "$@"; fi
good=0
for name; do
    try "exercises/$name"
    if [ "$mode" = test ]; then
        shipped=$verdict
        case $remarks in *Hint:*) ;; *) shipped="$shipped, with no hint" ;; esac
        try "solutions/$name"
        if [ "$shipped, $verdict" = "not yet, passed" ]; then
            good=$((good + 1))
        else
            echo "$name: the exercise: $shipped; its solution: $verdict. $remarks"
        fi
        continue
    fi
    mark=✗
    if [ "$verdict" = passed ]; then mark=✓ good=$((good + 1)); fi
    echo "$mark examples/exercises/$name.c: $verdict"
    if [ "$mode" = hints ] && [ -n "$remarks" ]; then
        printf '%s\n\n' "$remarks" | sed 's/^./    &/'
    fi
done

case $mode in
grade) echo "$good of $# exercises pass." ;;
test) echo "$good of $# exercises fail as shipped and pass with their solutions." && [ $good = $# ] ;;
esac
