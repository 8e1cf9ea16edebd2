"""The benchmarks of training."""

import json
import os
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from runs import Bench, Report, heading, peer, row, run

TATOEBA = "tatoeba-cmn/train.txt"
LESSON_SIZE = {"embed": 32, "hidden": 64, "batch": 16, "min-count": 10}
AVX2 = {"DNNL_MAX_CPU_ISA": "AVX2", "ATEN_CPU_CAPABILITY": "avx2", "OPENBLAS_CORETYPE": "Haswell"}
LIKE_THE_PEER: Report = {"optimizer": "adam", "batch": 64, "prose": False, "word-dropout": 0}
COLUMNS = "work", "Gradus", "peer", "ratio", "of peak", "Gradus MB", "peer MB"


@dataclass
class Work:
    pairs: Path
    steps: int
    settings: Report = field(default_factory=dict)
    preset: str = "classic"
    environment: dict[str, str] = field(default_factory=dict)


def ours(bench: Bench, work: Work, precision: str, threads: int = 0) -> Report:
    settings = json.dumps(work.settings | {"precision": precision})
    arguments = work.pairs, work.preset, settings, work.steps, threads or bench.threads
    return bench.driver("train", *arguments, environment=work.environment)


def compare(
    bench: Bench, name: str, work: Work, precision: str, variants: list[tuple[str, int]]
) -> None:
    """Gradus against the fastest of the peer's variants: each a precision and a thread count."""
    settings = ours(bench, replace(work, steps=1), precision)["settings"]

    def theirs(variant: tuple[str, int]) -> Report:
        chosen = json.dumps(settings | {"precision": variant[0]})
        return peer(
            "peer_train.py",
            work.pairs,
            chosen,
            work.steps,
            variant[1],
            environment=work.environment,
        )

    best = (
        variants[0]
        if len(variants) == 1
        else max(variants, key=lambda v: theirs(v)["tokens_per_second"])
    )
    a, b = bench.in_turn(partial(ours, bench, work, precision), partial(theirs, best))
    peak = bench.driver("peak", environment=work.environment)[settings["precision"]]
    row(
        name,
        f"{a['tokens_per_second']:,.0f} {settings['precision']}",
        f"{b['tokens_per_second']:,.0f} {best[0]}" + (", 1 thread" if best[1] == 1 else ""),
        f"{a['tokens_per_second'] / b['tokens_per_second']:.2f}",
        f"{a['gflops'] / peak:.0%}" if peak else "",
        f"{a['megabytes']:,.0f}",
        f"{b['megabytes']:,.0f}",
    )


def precisions(bench: Bench) -> list[str]:
    return ["f32", "bf16"] if bench.driver("peak")["bf16"] else ["f32"]


def classic(bench: Bench) -> None:
    heading("The classic model: target tokens a second", *COLUMNS)
    for precision in precisions(bench):
        compare(
            bench,
            "classic",
            Work(bench.pairs(TATOEBA), 40),
            precision,
            [(precision, bench.threads)],
        )


def lesson(bench: Bench) -> None:
    heading("The lessons' size: target tokens a second", *COLUMNS)
    variants = [(p, threads) for p in precisions(bench) for threads in (1, bench.threads)]
    for precision in precisions(bench):
        compare(
            bench, "lesson size", Work(bench.pairs(TATOEBA), 200, LESSON_SIZE), precision, variants
        )


def sizes(bench: Bench) -> None:
    heading("Other sizes, against the peer's faster precision: target tokens a second", *COLUMNS)
    pairs = bench.pairs(TATOEBA)
    works = {
        "widths 200 and 333, batch 50": Work(pairs, 20, {"embed": 200, "hidden": 333, "batch": 50}),
        "GRU": Work(pairs, 16, {"cell": "gru"}),
        "two layers": Work(pairs, 16, {"layers": 2}),
        "no attention": Work(pairs, 16, {"attention": "none"}),
        "dot": Work(pairs, 16, {"attention": "dot"}),
        "general": Work(pairs, 16, {"attention": "general"}),
        "Multi30k": Work(
            bench.pairs("multi30k/train.de", "multi30k/train.en"), 8, {"min-count": 2}
        ),
        "100 tokens, batch 16": Work(bench.pairs(TATOEBA, joined=10), 2, {"batch": 16}),
        "quick": Work(pairs, 40, LIKE_THE_PEER, "quick"),
        "transformer": Work(pairs, 16, LIKE_THE_PEER, "transformer"),
    }
    variants = [(precision, bench.threads) for precision in precisions(bench)]
    for name, work in works.items():
        compare(bench, name, work, "auto", variants)


def avx2(bench: Bench) -> None:
    heading("With both sides' libraries held to AVX2: target tokens a second", *COLUMNS)
    compare(
        bench,
        "classic",
        Work(bench.pairs(TATOEBA), 16, environment=AVX2),
        "f32",
        [("f32", bench.threads)],
    )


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
    quick = Work(work.pairs, 40, preset="quick")
    stock, *others, small_stock, small_peephole, quick_stock, quick_steps = bench.in_turn(
        partial(ours, bench, work, "auto"),
        partial(ours, bench, work, "auto", 1),
        partial(ours, bench, replace(work, settings={"cell": "peephole"}), "auto"),
        two_at_once,
        partial(ours, bench, small, "auto"),
        partial(ours, bench, replace(small, settings=LESSON_SIZE | {"cell": "peephole"}), "auto"),
        partial(ours, bench, quick, "auto"),
        partial(ours, bench, replace(quick, settings={"all-steps": False}), "auto"),
    )
    for name, a, b in [
        (f"classic, {bench.threads} threads against one", stock, others[0]),
        ("classic, a peephole LSTM in user code against the stock one", others[1], stock),
        ("the same at the lessons' size", small_peephole, small_stock),
        ("classic, one of two trainings at once against one alone", others[2], stock),
        ("quick with only `encode` and `step`, against the stock one", quick_steps, quick_stock),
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
