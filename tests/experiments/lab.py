"""What the experiments share: they drive the `gradus` command, and print Markdown tables.

lab = Lab()
models = lab.train_seeds(lab.tatoeba(), "--preset quick")
print(spread([lab.evaluate(model, "--beam 5")["bleu"] for model in models]))
"""

import argparse
import hashlib
import json
import os
import statistics
import subprocess
import sys
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Pair = tuple[str, str]

GREEDY = "--beam 1"  # what an experiment searches with, unless it says otherwise

# Two models spelled out in full, so that tuning a preset does not move an experiment.
COMMON = "--preset classic --bidirectional --tie --schedule decay --smoothing 0.1"
SMALL = f"{COMMON} --embed 64 --hidden 128 --batch 32 --lr 8e-3 --dropout 0.05"
MEDIUM = (
    f"{COMMON} --embed 128 --hidden 256 --lr 4e-3 --dropout 0.2 --weight-decay 0.1 --normalize"
    " --min-count 2 --simplify"
)


@dataclass(frozen=True)
class Corpus:
    """Each part is the command's CORPUS: a name or one or two files. No `valid` splits one off."""

    train: Sequence[str]
    valid: Sequence[str]
    test: Sequence[str]


def builtin(options: str = "") -> Corpus:
    """The synthetic corpus, with options such as "names"."""
    parts = (f"builtin:{part},{options}".rstrip(",") for part in ("train", "valid", "test"))
    return Corpus(*([part] for part in parts))


@dataclass(frozen=True)
class Model:
    path: Path
    corpus: Corpus
    report: dict[str, Any]  # the last line of `gradus train --json`, and "cpu_seconds"


class Lab:
    """Reads the command line. Models and pictures go to BUILD/experiments."""

    def __init__(self) -> None:
        parser = argparse.ArgumentParser()
        parser.add_argument("build", type=Path, help="the folder that holds gradus")
        parser.add_argument("--data", type=Path, help="the folder of real corpora")
        parser.add_argument("--seeds", type=int, choices=range(1, 11), default=3)
        arguments = parser.parse_args()
        self.build: Path = arguments.build.resolve()
        self.data: Path | None = arguments.data
        self.seeds = range(1, arguments.seeds + 1)
        self.folder = self.build / "experiments"
        self.folder.mkdir(exist_ok=True)

    def real(self, *names: str) -> list[str]:
        if self.data is None:
            sys.exit("This experiment needs real text: set DATA to the corpora's folder.")
        return [str(self.data / name) for name in names]

    def tatoeba(self) -> Corpus:
        return Corpus(*(self.real(f"tatoeba-cmn/{p}.txt") for p in ("train", "valid", "test")))

    def multi30k(self, parts: Sequence[str] = ("train", "val", "test")) -> Corpus:
        return Corpus(*(self.real(f"multi30k/{p}.de", f"multi30k/{p}.en") for p in parts))

    def run(self, program: str, *arguments: str | Path, text: str = "") -> str:
        """The output of a program in the build folder, given `text` as its input."""
        command = [self.build / program, *arguments]
        done = subprocess.run(command, input=text, capture_output=True, encoding="utf-8")
        if done.returncode:
            sys.exit(f"{' '.join(map(str, command))} failed:\n{done.stderr[-2000:]}")
        return done.stdout

    def measure(self, name: str, *arguments: str | Path) -> Any:
        """The JSON that tests/experiments/NAME.c prints."""
        return json.loads(self.run(f"programs/tests/experiments/{name}", *arguments))

    def train(self, corpus: Corpus, flags: str, seed: int = 1) -> Model:
        """Trains, unless this very build has already done so with these flags and this text."""
        arguments = [*corpus.train, *(f"--valid={part}" for part in corpus.valid), *flags.split()]
        arguments += ["--seed", str(seed)]
        digest = hashlib.sha256(repr(arguments).encode())
        for file in (self.build / "gradus", *map(Path, [*corpus.train, *corpus.valid])):
            digest.update(file.read_bytes() if file.is_file() else b"")
        path = self.folder / f"{digest.hexdigest()[:12]}.safetensors"
        record = path.with_suffix(".json")
        if not record.exists():
            print("gradus train", *arguments, file=sys.stderr, flush=True)
            before = sum(os.times()[2:4])
            output = self.run("gradus", "train", *arguments, "--out", path, "--force", "--json")
            report = json.loads(output.splitlines()[-1])
            record.write_text(json.dumps(report | {"cpu_seconds": sum(os.times()[2:4]) - before}))
        return Model(path, corpus, json.loads(record.read_text()))

    def train_seeds(self, corpus: Corpus, flags: str) -> list[Model]:
        return [self.train(corpus, flags, seed) for seed in self.seeds]

    def evaluate(self, model: Model, flags: str = GREEDY, on: Sequence[str] = ()) -> Any:
        """`gradus evaluate --json`, on the model's test part unless `on` names another."""
        corpus = on or model.corpus.test
        output = self.run("gradus", "evaluate", model.path, *corpus, *flags.split(), "--json")
        return json.loads(output)

    def translate(self, model: Model, sources: Iterable[str], flags: str = GREEDY) -> list[str]:
        text = "".join(f"{source}\n" for source in sources)
        return lines(self.run("gradus", "translate", model.path, *flags.split(), text=text))

    def pairs(self, corpus: Sequence[str]) -> list[Pair]:
        rows = (line.split("\t") for line in lines(self.run("gradus", "corpus", *corpus)))
        return [(source, target) for source, target in rows]

    def write_pairs(self, name: str, pairs: Iterable[Pair]) -> list[str]:
        path = self.folder / name
        path.write_text("".join(f"{source}\t{target}\n" for source, target in pairs), "utf-8")
        return [str(path)]


def lines(text: str) -> list[str]:
    """Unlike str.splitlines, ends a line only where the command does."""
    return text.split("\n")[:-1]


def spread(values: Sequence[float], places: int = 1) -> str:
    """The mean and, for several values, their range: "24.1 (23.8 to 24.4)"."""
    mean = f"{statistics.fmean(values):.{places}f}"
    if len(values) == 1:
        return mean
    return f"{mean} ({min(values):.{places}f} to {max(values):.{places}f})"


def print_table(title: str, head: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    table = [head, ["---"] * len(head), *rows]
    print(f"\n{title}\n")
    for row in table:
        print("|", " | ".join(map(str, row)), "|", flush=True)
