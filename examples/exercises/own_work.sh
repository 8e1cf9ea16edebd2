#!/bin/sh
# own_work.sh FILE.c: fails, and says why, if an exercise or assignment leaves its work to the
# library. It reads what the compiled file calls, so comments do not count and macros hide nothing.
# $COMPILE is the compiler with its flags. A file that does not compile is left for the build to report.
set -fu
source=$1

# Of the library's nn_ functions, a file may call only the allowed ones. It may call all of the
# engine's ag_ functions but the refused ones.
layers='nn_parameter* nn_embedding_* nn_linear_* nn_layer_* nn_dropout'
batches='nn_pack* nn_unpack nn_bundle_select nn_part_add'
allowed='nn_parameter* nn_pack* nn_unpack nn_check_*'
refused=
case ${source##*/} in
01a_* | 01b_* | 13a_*) refused='ag_*' ;;
02a_*) refused='ag_tanh' ;;
11b_*) refused='ag_*cross_entropy' ;;
12a_*) refused='ag_normalize' ;;
my_engine.c) allowed='' refused='ag_*' ;;
my_layers.c) allowed='nn_parameter*' ;;
my_seq2seq.c) allowed="$layers $batches nn_padding_mask nn_token_positions nn_target_tokens
    nn_cell_* nn_scan nn_adam nn_optimizer_* nn_gradient_norm nn_clip_factor" ;;
my_search.c) allowed=$batches ;;
my_transformer.c) allowed="$layers $batches" ;;
esac

is_among() {
    for pattern in $2; do
        # shellcheck disable=SC2254
        case $1 in $pattern) return 0 ;; esac
    done
    return 1
}

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# investigate() may call anything. Made static, it is never used, so the compiler leaves it out.
eval "$COMPILE" -O1 -g0 -w "'-Dinvestigate(nothing)=static inline left_out(nothing)'" \
    '-MMD -MF "$work/includes" -c "$source" -o "$work/object"' 2>/dev/null ||
    eval "$COMPILE" -O1 -g0 -w '-MMD -MF "$work/includes" -c "$source" -o "$work/object"' 2>/dev/null ||
    exit 0

if [ "$(tr ' ' '\n' <"$work/includes" | grep -c '\.c$')" -gt 1 ]; then
    echo "Not yet: ${source##*/} includes another .c file."
    echo "Hint: All of your work must stand in this one file."
    exit 1
fi

calls=
for name in $(nm -u "$work/object" | sed 's/.*[[:space:]]//; s/^_//'); do
    if is_among "$name" "$refused" || { is_among "$name" 'nn_* bpe_*' && ! is_among "$name" "$allowed"; }; then
        calls="$calls${calls:+, }$name"
    fi
done
[ -n "$calls" ] || exit 0
echo "Not yet: ${source##*/} calls $calls."
echo "Hint: That leaves to the library what you are asked to write. Only investigate() may call it."
exit 1
