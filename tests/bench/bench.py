"""Runs Gradus and its peers in turn on the same cores and data, and prints tables of medians."""

import argparse
import os
from pathlib import Path

import training
import translation
from runs import Bench

PARTS = {
    part.__name__: part
    for part in (
        training.presets,
        training.sizes,
        training.default,
        training.alone,
        training.scaling,
        translation.translating,
        translation.starting,
    )
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path)
    parser.add_argument("data", type=Path, help="holds tatoeba-cmn/ and multi30k/")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=list(PARTS))
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--threads", type=int, default=os.cpu_count())
    parser.add_argument("--earlier", type=Path, help="another gradus, to time its default training")
    a = parser.parse_args()
    bench = Bench(a.build, a.data, a.repeats, a.threads, a.earlier)
    print("The matrix peak in GFLOP/s: {f32} in f32, {bf16} in bf16".format(**bench.driver("peak")))
    for name in a.only:
        PARTS[name](bench)


if __name__ == "__main__":
    main()
