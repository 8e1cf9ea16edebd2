#!/bin/sh
# run.sh ASSIGNMENT FOLDER [PART]: checks an assignment, for `make assignment`. Once all parts pass,
# it builds a gradus command that has the student's file in it, and shows that at work.
set -eu
assignment=$1 folder=$2 part=${3-}
# A single part keeps its model apart, so that the command and its model always belong together.
export ASSIGNMENT_FOLDER="$folder${part:+/one-part}"
mkdir -p "$ASSIGNMENT_FOLDER"

# The student's file of an assignment, from $ASSIGNMENT_FROM if that names a folder.
file_of() {
    file=$(echo examples/assignments/"$1"/my_*.h)
    file=${file%.h}.c
    echo "${ASSIGNMENT_FROM:-${file%/*}}/${file##*/}"
}

# Each file's investigate() gets a name of its own, so that several can be linked together.
build_command() {
    objects=
    for name; do
        eval "$COMPILE" -w "-Dinvestigate=investigate_$name" '-c "$(file_of "$name")" -o "$folder/$name.o"'
        objects="$objects $folder/$name.o"
    done
    eval "$LINK $objects $COMMAND -o $folder/gradus"
    printf '\n%s is the gradus command with your work in it.\n' "$folder/gradus"
}

show() {
    printf '\n$'
    printf ' %s' "$@"
    echo
    "$@"
}

draw_heatmap() {
    show "$folder/gradus" attend "$folder/model.safetensors" --out "$folder/attention.png" \
        -- "$(cat "$folder/sentence.txt")"
}

echo "Checking $(file_of "$assignment"). The handout is examples/assignments/$assignment/README.md."
sh examples/assignments/build.sh "$assignment" "$(file_of "$assignment")" "$folder"
OMP_NUM_THREADS=1 "$folder/check" ${part:+"$part"}
[ -z "$part" ] || exit 0

case $assignment in
3_*)
    build_command "$assignment"
    draw_heatmap
    ;;
4_*)
    build_command "$assignment"
    printf '\n$ %s\n' "$folder/gradus score $folder/references.txt --lowercase < $folder/beam.txt"
    "$folder/gradus" score "$folder/references.txt" --lowercase <"$folder/beam.txt"
    ;;
5_*)
    rival=my_seq2seq others=3_seq2seq
    if [ ! -f "$(file_of 3_seq2seq)" ] || grep -q '^ *NOT_WRITTEN(' "$(file_of 3_seq2seq)"; then
        rival=recurrent others=
        printf '\nAssignment 3 is not finished, so the recurrent model of the library takes its place.\n'
    fi
    build_command "$assignment" $others
    draw_heatmap
    rm -rf "$folder/experiment"
    # shellcheck disable=SC2086
    show "$folder/gradus" experiment "${ASSIGNMENT_DATA:-builtin:words=3-12,pairs=${PAIRS:-6000}}" \
        --vary "architecture=$rival,my_transformer" --preset classic --embed 32 --hidden 64 \
        --batch 32 --epochs 4 --lr 0.01 --schedule decay --min-count 2 --out "$folder/experiment"
    ;;
esac
