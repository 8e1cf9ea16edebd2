#!/bin/sh
# Chooses suites, and prints their files with the most specific first.
#
#     sh tests/choose.sh edited           the C files that differ from the last commit
#     sh tests/choose.sh covering FILE... the suites that cover those files
#     sh tests/choose.sh named NAME       the suites for T=NAME
#     sh tests/choose.sh near NAME        the names that are spelled like it
#
# The Makefile supplies CORE_FOLDERS, in which each builds on those before it, and PART_FOLDERS.

suites_in() {
    find "$@" -name 'test_*.c' 2>/dev/null | sort
}

is_part() {
    case " $PART_FOLDERS " in *" ${1%/*} "*) ;; *) return 1 ;; esac
}

# A file's own suite mirrors it under tests/. A part also has its battery.
own_suites() {
    name=${1##*/}
    case $1 in
    tests/*) ls "$1" 2>/dev/null | grep '/test_.*\.c$' ;;
    *) ls "tests/${1%/*}/test_${name%.*}.c" "tests/${1%/*}/test_${name%.*}_command.c" 2>/dev/null ;;
    esac
    if is_part "$1"; then echo tests/nn/battery/test_kinds.c; fi
}

# Those of its folder, and for the core those of each folder that builds on it.
other_suites() {
    case $1 in
    tests/*/test_*.c) return ;;
    tests/support/*) set -- autograd/any ;;
    tests/*) set -- "${1#tests/}" ;;
    esac
    suites_in "tests/${1%/*}" -maxdepth 1
    reached=
    for folder in $CORE_FOLDERS; do
        case $1 in "$folder"/*) reached=yes ;; esac
        if [ "$reached" ]; then suites_in "tests/$folder"; fi
    done
    if [ ! "$reached" ] && [ "${1%/*}" != examples ]; then suites_in "tests/$(echo "$1" | cut -d/ -f1,2)"; fi
}

once_each() {
    awk '!seen[$0]++'
}

task=$1
shift
case $task in
edited)
    { git diff --name-only --relative HEAD && git ls-files --others --exclude-standard; } 2>/dev/null |
        grep -E '^(autograd|nn|examples|tests)/.*\.[ch]$'
    ;;
covering)
    {
        for file; do own_suites "$file"; done
        for file; do other_suites "$file"; done
    } | once_each
    ;;
named)
    name=${1##*/}
    name=${name%.[ch]}
    suites=$(find tests -name "test_$name.c" -o -name "$name.c" -name 'test_*' | sort)
    files=$(find autograd nn examples/cli -name "$name.c" | sort)
    # A header counts only if no source file has its name.
    for file in ${files:-$(find autograd nn -name "$name.h")}; do
        own_suites "$file" | grep . || [ "$suites" ] || other_suites "$file"
    done | { echo "$suites" && cat; } | grep . | once_each
    ;;
near)
    # By the number of letters to add, drop or change (Levenshtein), or as a piece of the name.
    find $CORE_FOLDERS tests -name '*.c' | grep -E '^(autograd|nn)/|/test_' |
        sed 's|.*/||; s|^test_||; s|\.c$||' | sort -u | awk -v typed="$1" '{
            wanted = tolower(typed)
            for (j = 0; j <= length($0); j++) d[0, j] = j
            for (i = 1; i <= length(wanted); i++) {
                d[i, 0] = i
                for (j = 1; j <= length($0); j++) {
                    best = d[i - 1, j - 1] + (substr(wanted, i, 1) != substr($0, j, 1))
                    if (d[i - 1, j] + 1 < best) best = d[i - 1, j] + 1
                    if (d[i, j - 1] + 1 < best) best = d[i, j - 1] + 1
                    d[i, j] = best
                }
            }
            print (index($0, wanted) || index(wanted, $0) ? 1 : d[length(wanted), length($0)]), $0
        }' | sort -n | awk 'NR == 1 { least = $1 } NR <= 6 && $1 <= least + 1 { print $2 }'
    ;;
esac
