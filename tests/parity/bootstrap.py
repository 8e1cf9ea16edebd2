"""Holds the bootstrap of `gradus compare` against sacreBLEU's paired bootstrap.

Usage: python tests/parity/bootstrap.py BUILD_DIR

The two draw different random sentences, so each figure may differ by four standard errors.
"""

import json
import logging
import math
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from sacrebleu.metrics.bleu import BLEU
from sacrebleu.metrics.chrf import CHRF
from sacrebleu.significance import PairedTest

DRAWS = 2000  # on each side
SEEDS = range(1, 6)
TRAIN = (
    "builtin:pairs=1200,words=3-8 --preset classic --bidirectional --tie --normalize --embed 24"
    " --hidden 32 --attention dot --query current --epochs 4 --batch 16 --lr 0.02 --threads 1"
)
TEST = "builtin:test,pairs=200,words=3-8"


def gradus(folder: str, line: str, text: str = "") -> str:
    command = [str(Path(sys.argv[1]).resolve() / "gradus"), *line.split()]
    done = subprocess.run(command, cwd=folder, input=text, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stderr
    return done.stdout


def check(what: str, ours: float, theirs: float, tolerance: float) -> None:
    print(f"{what}: {ours:.3f} against {theirs:.3f}, within {tolerance:.3f}")
    assert abs(ours - theirs) <= tolerance, what


def check_report(report: Any, results: list[Any]) -> None:
    for variant, result in zip(report["variants"], results, strict=True):
        name = f"{report['metric']} of {variant['name']}"
        check(name, variant["score"], result.score, 1e-6)
        # The two widths have standard errors of 2.2% and 1.6%.
        check(
            f"{name}, margin", (variant["high"] - variant["low"]) / 2, result.ci, 0.11 * result.ci
        )
    for verdict, result in zip(report["verdicts"], results[1:], strict=True):
        p = (verdict["bootstrap_p"] + result.p_value) / 2
        error = math.sqrt(2 * p * (1 - p) / DRAWS)
        check(f"p of {verdict['variant']}", verdict["bootstrap_p"], result.p_value, 4 * error)


def main() -> None:
    logging.disable(logging.WARNING)
    with tempfile.TemporaryDirectory() as folder:
        pairs = [line.split("\t") for line in gradus(folder, f"corpus {TEST}").splitlines()]
        Path(folder, "test").write_text("".join(f"{a}\t{b}\n" for a, b in pairs), "utf-8")
        sources = "".join(f"{source}\n" for source, _ in pairs)
        systems: list[Any] = []
        for seed in SEEDS:
            gradus(folder, f"train {TRAIN} --seed {seed} --out m{seed}")
            systems.append((f"m{seed}", gradus(folder, f"translate m{seed}", sources).splitlines()))
        references = [[target for _, target in pairs]]
        names = " ".join(name for name, _ in systems)
        p_values = []
        for name, metric in (("bleu", BLEU(lowercase=True)), ("chrf", CHRF(lowercase=True))):
            report = json.loads(gradus(folder, f"compare {names} test --metric {name} --json"))
            test = PairedTest(systems, {name: metric}, references, "bs", n_samples=DRAWS)
            results: list[Any] = list(test()[1].values())[1]
            check_report(report, results)
            p_values += [result.p_value for result in results[1:]]
    assert max(p_values) > 0.01, "every gap is so clear that the p-values show nothing"


if __name__ == "__main__":
    main()
