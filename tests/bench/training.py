"""The benchmarks of training."""

import json
import os
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from runs import COMMAND_ENVIRONMENT, Bench, Report, heading, peer, row, run

TATOEBA = "tatoeba-cmn/train.txt"
LESSON_SIZE = {"embed": 32, "hidden": 64, "batch": 16, "min-count": 10}
# The twins follow the presets, but do not vary the text that they train on.
PLAIN_TEXT: Report = {"prose": False, "word-dropout": 0, "swap": 0}
COLUMNS = "work", "peer", "Gradus", "ratio", "of peak", "16 bits", "ratio", "Gradus MB", "peer MB"


@dataclass
class Work:
    pairs: Path
    steps: int
    settings: Report = field(default_factory=dict)
    preset: str = "classic"


def ours(bench: Bench, work: Work, precision: str, threads: int = 0) -> Report:
    settings = json.dumps(work.settings | {"precision": precision})
    arguments = work.pairs, work.preset, settings, work.steps, threads or bench.threads
    return bench.driver("train", *arguments)


def compare(bench: Bench, name: str, work: Work, also_one_thread: bool = False) -> None:
    """In f32 on both sides; then Gradus's default precision against the peer's faster one."""
    settings = ours(bench, replace(work, steps=1), "auto")["settings"]

    def theirs(precision: str) -> Report:
        chosen = json.dumps(settings | {"precision": precision})
        reports = [
            peer("peer_train.py", work.pairs, chosen, work.steps, threads)
            for threads in {bench.threads, 1 if also_one_thread else bench.threads}
        ]
        return max(reports, key=lambda report: report["tokens_per_second"])

    reports = bench.in_turn(
        partial(ours, bench, work, "f32"),
        partial(ours, bench, work, "auto"),
        *(partial(theirs, p) for p in ("f32", "bf16") if p in ("f32", settings["precision"])),
    )
    full, default, *peers = (report["tokens_per_second"] for report in reports)
    peak = bench.driver("peak")["f32"]
    row(
        name,
        " or ".join(f"{speed:,.0f}" for speed in peers),
        f"{full:,.0f}",
        f"{full / peers[0]:.2f}",
        f"{reports[0]['gflops'] / peak:.0%}" if peak else "",
        f"{default:,.0f} {settings['precision']}",
        f"{default / max(peers):.2f}",
        f"{reports[1]['megabytes']:,.0f}",
        f"{reports[-1]['megabytes']:,.0f}",
    )


def presets(bench: Bench) -> None:
    heading("The presets: target tokens a second", *COLUMNS)
    pairs = bench.pairs(TATOEBA)
    compare(bench, "quick", Work(pairs, 40, PLAIN_TEXT, "quick"))
    compare(bench, "transformer", Work(pairs, 16, PLAIN_TEXT, "transformer"))
    compare(bench, "classic", Work(pairs, 16))
    compare(bench, "a lesson's size", Work(pairs, 300, LESSON_SIZE), also_one_thread=True)


def sizes(bench: Bench) -> None:
    heading("The classic model with a change: target tokens a second", *COLUMNS)
    pairs = bench.pairs(TATOEBA)
    middle = {"embed": 96, "hidden": 160, "batch": 32, "min-count": 2}
    multi30k = bench.pairs("multi30k/train.de", "multi30k/train.en")
    works = {
        "widths 200 and 333, batch 50": Work(pairs, 16, {"embed": 200, "hidden": 333, "batch": 50}),
        "widths 96 and 160, batch 32": Work(pairs, 40, middle),
        "those with a GRU": Work(pairs, 40, middle | {"cell": "gru"}),
        "those with two layers": Work(pairs, 40, middle | {"layers": 2}),
        "those with no attention": Work(pairs, 40, middle | {"attention": "none"}),
        "those on Multi30k": Work(multi30k, 30, middle),
        "those on 100 tokens": Work(bench.pairs(TATOEBA, joined=10), 3, middle),
    }
    for name, work in works.items():
        compare(bench, name, work)


def default(bench: Bench) -> None:
    heading("The default training, from command to saved model", "command", "seconds", "BLEU")
    train, valid, test = (bench.data / f"tatoeba-cmn/{p}.txt" for p in ("train", "valid", "test"))

    def whole(command: Path) -> Report:
        model, start = bench.folder / "default.safetensors", time.perf_counter()
        flags = "--threads", bench.threads, "--force", "--json", "--out", model
        run([command, "train", train, "--valid", valid, *flags], COMMAND_ENVIRONMENT)
        seconds = time.perf_counter() - start
        scores = run([command, "evaluate", model, test, "--beam", 5, "--json"], os.environ)
        return {"seconds": seconds, "bleu": scores["bleu"]}

    commands = [bench.build / "gradus", *([bench.earlier] if bench.earlier else [])]
    reports = bench.in_turn(*(partial(whole, command) for command in commands))
    for command, report in zip(commands, reports, strict=True):
        row(command, f"{report['seconds']:.1f}", f"{report['bleu']:.1f}")


def alone(bench: Bench) -> None:
    heading("Gradus against itself", "work", "tokens a second", "against", "ratio")
    work = Work(bench.pairs(TATOEBA), 16)

    def two_at_once() -> Report:
        with ThreadPoolExecutor() as pool:
            return min(
                pool.map(lambda _: ours(bench, work, "auto"), range(2)),
                key=lambda r: r["tokens_per_second"],
            )

    small = Work(work.pairs, 200, LESSON_SIZE)
    quick = Work(work.pairs, 60, preset="quick")
    stock, *others, small_stock, small_peephole, quick_stock, quick_steps, copying = bench.in_turn(
        partial(ours, bench, work, "auto"),
        partial(ours, bench, work, "auto", 1),
        partial(ours, bench, replace(work, settings={"cell": "peephole"}), "auto"),
        two_at_once,
        partial(ours, bench, small, "auto"),
        partial(ours, bench, replace(small, settings=LESSON_SIZE | {"cell": "peephole"}), "auto"),
        partial(ours, bench, quick, "auto"),
        partial(ours, bench, replace(quick, settings={"all-steps": False}), "auto"),
        partial(ours, bench, replace(quick, settings={"copy": True}), "auto"),
    )
    for name, a, b in [
        (f"classic, {bench.threads} threads against one", stock, others[0]),
        ("classic, a peephole LSTM in user code against the stock one", others[1], stock),
        ("the same at the lessons' size", small_peephole, small_stock),
        ("classic, one of two trainings at once against one alone", others[2], stock),
        ("quick with only `encode` and `step`, against the stock one", quick_steps, quick_stock),
        ("quick with --copy, against without", copying, quick_stock),
    ]:
        speeds = a["tokens_per_second"], b["tokens_per_second"]
        row(name, *(f"{speed:,.0f}" for speed in speeds), f"{speeds[0] / speeds[1]:.2f}")


def scaling(bench: Bench) -> None:
    heading(
        "One epoch of `quick` through the command",
        "corpus",
        "reading s",
        "steps s",
        "whole command s",
        "MB",
    )
    valid = bench.folder / "valid.tsv"
    valid.write_text(
        "".join(bench.pairs(TATOEBA).read_text("utf-8").splitlines(True)[:10]), "utf-8"
    )

    def epoch(pairs: Path) -> Report:
        start = time.perf_counter()
        flags = "--epochs 1 --max-tokens 512 --force --json --out".split()
        command = bench.build / "gradus", "train", pairs, "--valid", valid, *flags
        report = run([*command, bench.folder / "epoch"], os.environ)
        return report | {"whole": time.perf_counter() - start}

    for name, pairs in [
        ("Tatoeba", bench.pairs(TATOEBA)),
        ("ten times the pairs", bench.pairs(TATOEBA, copies=10)),
        ("a tenth of the pairs, ten times as long", bench.pairs(TATOEBA, joined=10)),
    ]:
        reading = ours(bench, Work(pairs, 1, preset="quick"), "auto")["reading_seconds"]
        report = epoch(pairs)
        row(
            name,
            f"{reading:.2f}",
            f"{report['seconds']:.1f}",
            f"{report['whole']:.1f}",
            f"{report['megabytes']:.0f}",
        )
