#!/bin/sh
# The experiments of docs/results.md: run.sh BUILD NAME DATA [FLAG...]
# The flags go to `gradus experiment`. Models and pages stay in BUILD/experiments.
set -eu
NAMES="ablation calibration copying corpora coverage length local presets sampling scores seeds typed"
case " $NAMES " in *" $2 "*) ;; *) echo "Choose an experiment with E=, from: $NAMES" >&2; exit 2 ;; esac
here=$(cd "$(dirname "$0")" && pwd) build=$(cd "$1" && pwd) name=$2 data=${3:+$(cd "$3" && pwd)}
shift 3
more=$*
PATH=$build:$build/programs/tests/experiments:$PATH

# Models spelled out in full, so that tuning a preset does not move an experiment.
COMMON="--preset classic --bidirectional --tie --schedule decay --smoothing 0.1 --beam 1"
SMALL="$COMMON --embed 64 --hidden 128 --batch 32 --lr 8e-3 --dropout 0.05"
MEDIUM="$COMMON --embed 128 --hidden 256 --lr 4e-3 --dropout 0.2 --weight-decay 0.1 --normalize
        --min-count 2 --simplify"
DOT="--attention dot --query current"
PLAIN="$MEDIUM $DOT --latin-words --epochs 8 --stop-after 0"

# experiment FOLDER FLAG...
experiment() {
    printf '\n== %s\n' "$1"
    folder=$1 && shift
    gradus experiment "$@" $more --out "$folder"
}

need_data() {
    : "${data:?this experiment needs real text, so set DATA to the folder of corpora}"
    tatoeba=$data/tatoeba-cmn
}

on_tatoeba() {
    need_data
    experiment "$@" "$tatoeba/train.txt" --valid "$tatoeba/valid.txt" --test "$tatoeba/test.txt"
}

pairs() { gradus corpus "$@" 2>/dev/null; }

# count_words EXPERIMENT VARIANT [SEARCH FLAG...]: words.awk on the translations of all its seeds.
count_words() {
    pairs "$1/test.jsonl" > test.tsv
    folder=$1/$2 && shift 2
    printf '%s %s: ' "$folder" "$*"
    for model in "$folder"/*.safetensors; do
        cut -f1 test.tsv | gradus translate "$model" "$@" 2>/dev/null | paste test.tsv -
    done | awk -f "$here/words.awk"
}

# The pairs, and then that many times every pair once more, in runs of 2 to 8 unrelated ones.
with_joined() {
    pairs "$1" | awk -v rounds="$2" -f "$here/join.awk"
}

run_presets() {
    on_tatoeba classic --preset classic --epochs 14 --change attention=none --vary beam=1,5
    on_tatoeba presets --vary preset=quick,best,transformer --vary beam=1,5
    m=$data/multi30k
    experiment multi30k "$m/train.de" "$m/train.en" --valid "$m/val.de" --valid "$m/val.en" \
        --test "$m/test.de" --test "$m/test.en" --vary beam=1,5
    on_tatoeba english-to-chinese --reverse --vary beam=1,5
}

run_seeds() {
    on_tatoeba seeds --vary beam=1,5
}

run_ablation() {
    need_data
    experiment ablation "$tatoeba/train.txt" --valid "$tatoeba/valid.txt" --test "$tatoeba/valid.txt" \
        $PLAIN --change normalize=off --change tie=off --change weight-decay=0 \
        --change simplify=off --change schedule=constant --change "schedule=constant average=0.2" \
        --change average=0.2 --change warm-up=0 --change smoothing=0
}

run_length() {
    { pairs builtin && pairs builtin:train,words=11-60,pairs=4000; } > long.tsv
    set -- --change attention=none --change "attention=dot query=current coverage=on"
    experiment length long.tsv --valid builtin:valid,words=3-60,pairs=100 \
        --test builtin:test,words=3-60,pairs=1500 $SMALL --epochs 6 "$@"
    [ "$data" ] || return 0
    need_data
    with_joined "$tatoeba/train.txt" 1 > joined-train.tsv
    with_joined "$tatoeba/valid.txt" 1 > joined-valid.tsv
    with_joined "$tatoeba/test.txt" 4 > joined-test.tsv
    experiment length-tatoeba joined-train.tsv --valid joined-valid.tsv --test joined-test.tsv \
        $MEDIUM --epochs 5 --batch 48 "$@"
}

run_scores() {
    on_tatoeba scores $MEDIUM --embed 64 --hidden 128 --lr 8e-3 --dropout 0.1 --epochs 3 \
        --query current --vary attention=dot,general,concat
}

run_copying() {
    experiment copying builtin:train,names --valid builtin:valid,names --test builtin:test,names \
        $SMALL $DOT --epochs 3 --coverage --latin-words --min-count 2 --vary copy
    count_words copying copy=off --beam 1
    count_words copying copy=on --beam 1
}

run_coverage() {
    experiment coverage builtin --test builtin:test,words=11-40,pairs=500 $SMALL $DOT --epochs 3 \
        --change coverage=on --change coverage-loss=0.5 --change "coverage=on coverage-loss=0.5" \
        --change beam=5 --change "beam=5 length-penalty=0" \
        --change "beam=5 length-penalty=0 coverage-penalty=0.3"
    for variant in unchanged coverage=on coverage-loss=0.5 coverage=on,coverage-loss=0.5; do
        count_words coverage $variant --beam 1
    done
    count_words coverage unchanged --beam 5
    count_words coverage unchanged --beam 5 --length-penalty 0
    count_words coverage unchanged --beam 5 --length-penalty 0 --coverage-penalty 0.3
}

run_local() {
    experiment local builtin $SMALL --epochs 3 --window 10 --vary local=none,monotonic,predictive
    gradus compare local/local=none local/local=monotonic local/local=predictive \
        builtin:test,words=21-40,pairs=200 --beam 1
    for model in local/*/seed-1.safetensors; do
        for length in 16 64 256 1024; do step_time "$model" $length; done
    done
}

run_sampling() {
    set -- builtin $SMALL --change "sampling=linear teacher-forcing=0.5"
    experiment sampling-vanilla "$@" --epochs 6 --attention none
    experiment sampling-attention "$@" --epochs 3 $DOT
    accuracy sampling-vanilla/test.jsonl sampling-*/*/*.safetensors
}

run_corpora() {
    need_data
    few="$PLAIN --batch 16 --lr 2e-3 --min-count 1 --epochs 24"
    pairs "$tatoeba/train.txt" | awk 'NR % 52 == 0 && ++taken <= 500' > few.tsv
    experiment few-tatoeba few.tsv --test "$tatoeba/test.txt" $few
    experiment few-synthetic builtin:train,pairs=500 --test builtin $few
    experiment many-synthetic builtin:train,pairs=500000 --valid builtin --test builtin $PLAIN \
        --epochs 1 --dropout 0.069
    on_tatoeba reversed $PLAIN --reverse
}

run_calibration() {
    experiment calibration builtin:train,pairs=2400 --valid builtin:valid,pairs=50 --test builtin \
        $SMALL --normalize --embed 32 --hidden 64 --lr 0.015 --epochs 3 --query current \
        --vary attention=none,dot --seeds 30
    calibration calibration/test.jsonl calibration/*/*.safetensors
}

if [ "$name" = typed ]; then
    exec "${PYTHON:-python3}" -B "$here/typed.py" "$build" ${data:+--data "$data"} "$@"
fi
mkdir -p "$build/experiments"
cd "$build/experiments"
"run_$name"
