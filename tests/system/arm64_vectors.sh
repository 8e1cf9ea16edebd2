#!/bin/sh
# arm64_vectors.sh OBJECTS: compiled for aarch64, each loop of an op or an optimizer that is marked
# AG_VECTORIZED must hold instructions on four floats at once, such as `fadd v0.4s, v1.4s, v2.4s`.
set -eu
CALLS_THE_C_LIBRARY="log_value copy_value"
passed=0 failed=0
for source in $(find autograd/ops nn/optim -name '*.c'); do
    for name in $(sed -n 's/^AG_VECTORIZED static [a-z_]* \([a-z_0-9]*\)(.*/\1/p' "$source"); do
        case " $CALLS_THE_C_LIBRARY " in *" $name "*) continue ;; esac
        code=$("$OBJDUMP" --disassemble="$name" "$1/${source%.c}.o")
        case $code in
        *.4s*) passed=$((passed + 1)) ;;
        *"<$name>:"*) failed=$((failed + 1)) && echo "$source: $name has no vector instructions" ;;
        esac # otherwise it has become part of its callers
    done
done
echo "$passed passed, $failed failed"
[ $passed -gt 0 ] && [ $failed = 0 ]
