#!/bin/sh
# build.sh ASSIGNMENT FILE.c FOLDER: makes FOLDER/check from a student's file and the checks of an
# assignment such as 3_seq2seq. assignments.mk sets $COMPILE, $LINK, $CHECKS and $LIBRARIES.
set -eu
assignment=$1 source=$2 folder=$3
mkdir -p "$folder"
rm -f "$folder/check"

# A warning costs no points, but C's old leniency about these two only leads to a crash later.
# A crash names the lines of the calls in progress, so no call may become a jump.
eval "$COMPILE" -Wno-error -Werror=implicit-function-declaration -Werror=return-type \
    -fno-optimize-sibling-calls '-c "$source" -o "$folder/yours.o"'
sh examples/exercises/own_work.sh "$source"
eval "$LINK" '"$folder/yours.o" "$CHECKS/$assignment.o"' "$LIBRARIES" '-o "$folder/check"'
