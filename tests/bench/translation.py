"""The benchmarks of translation. Gradus is timed through the command, text to text, over a pipe."""

import json
import re
import subprocess
import time
from functools import partial
from pathlib import Path
from statistics import median

from runs import COMMAND_ENVIRONMENT, Bench, Report, heading, peer, row

ALONE = 100


def model(bench: Bench, preset: str, precision: str = "f32") -> Path:
    """Two epochs are enough for translations of a natural length.

    The peers have no layer for prose, so the model has none either.
    """
    path, small = (bench.folder / f"{preset}{suffix}.safetensors" for suffix in ("", "-int8"))
    if not path.exists():
        bench.gradus(
            "train",
            bench.data / "tatoeba-cmn/train.txt",
            "--preset",
            preset,
            "--no-prose",
            "--epochs",
            2,
            "--out",
            path,
        )
    if precision == "f32":
        return path
    bench.gradus("quantize", path, "--out", small, "--force")
    return small


def sources(bench: Bench) -> Path:
    lines = bench.pairs("tatoeba-cmn/valid.txt").read_text("utf-8").splitlines()
    path = bench.folder / "sources.txt"
    # The file is sorted by length, so every tenth line makes a fair first hundred.
    mixed = [line for start in range(10) for line in lines[start::10]]
    path.write_text("".join(line.split("\t")[0] + "\n" for line in mixed), "utf-8")
    return path


def ours(bench: Bench, path: Path, beam: int) -> Report:
    lines = sources(bench).read_bytes().splitlines(True)
    command = [
        bench.build / "gradus",
        "translate",
        path,
        "--beam",
        beam,
        "--cache",
        0,
        "--threads",
        bench.threads,
    ]
    pipe = subprocess.PIPE
    with subprocess.Popen(
        list(map(str, command)),
        stdin=pipe,
        stdout=pipe,
        stderr=subprocess.DEVNULL,
        env=COMMAND_ENVIRONMENT,
    ) as process:

        def translate(some: list[bytes]) -> list[str]:
            assert process.stdin and process.stdout
            process.stdin.write(b"".join(some))
            process.stdin.flush()
            return [process.stdout.readline().decode() for _ in some]

        translate(lines)  # each side is timed warm
        start = time.perf_counter()
        for line in lines[:ALONE]:
            translate([line])
        middle = time.perf_counter()
        texts = translate(lines)
        return {
            "alone": ALONE / (middle - start),
            "file": len(lines) / (time.perf_counter() - middle),
            "texts": texts,
        }


def pytorch(bench: Bench, preset: str, precision: str, beam: int) -> Report:
    ids = bench.folder / "ids.json"
    ids.write_text(json.dumps(bench.driver("ids", model(bench, preset), sources(bench))["ids"]))
    return peer(
        "peer_translate.py", model(bench, preset), ids, precision, beam, ALONE, bench.threads
    )


def onnx_runtime(bench: Bench, preset: str) -> Report:
    export = bench.folder / f"{preset}-onnx"
    bench.gradus("export", model(bench, preset), "--out", export, "--force")
    report = peer(
        "onnx_peer.py", export, sources(bench), "--threads", bench.threads, "--single", ALONE
    )
    ways = {"alone": "single", "file": "file"}
    return {
        f"{p} {way}": report[p][key]["sentences_per_second"]
        for p in ("f32", "int8")
        for way, key in ways.items()
    }


def agreement(texts: list[str], tokens: list[list[str]]) -> float:
    letters = partial(re.sub, r"\W", "")
    return sum(letters(a) == letters("".join(b)) for a, b in zip(texts, tokens, strict=True)) / len(
        texts
    )


def translating(bench: Bench) -> None:
    columns = (
        "work",
        "Gradus",
        "PyTorch",
        "ONNX Runtime",
        "ratio to PyTorch",
        "to the faster",
        "same output",
    )
    heading("Translation with the same weights: sentences a second", *columns)
    for preset in ("classic", "quick"):
        (onnx,) = bench.in_turn(partial(onnx_runtime, bench, preset))
        for precision, beam in [("f32", 1), ("f32", 5), ("int8", 1)]:
            a, b = bench.in_turn(
                partial(ours, bench, model(bench, preset, precision), beam),
                partial(pytorch, bench, preset, precision, beam),
            )
            for way in ("alone", "file"):
                other = onnx[f"{precision} {way}"] if beam == 1 else 0
                row(
                    f"{preset}, {precision}, {'greedy' if beam == 1 else f'beam {beam}'}, {way}",
                    f"{a[way]:,.0f}",
                    f"{b[way]:,.0f}",
                    f"{other:,.0f}" if other else "",
                    f"{a[way] / b[way]:.2f}",
                    f"{a[way] / max(b[way], other):.2f}",
                    f"{agreement(a['texts'], b['tokens']):.1%}" if way == "file" else "",
                )


def starting(bench: Bench) -> None:
    heading("From start to the first translated line", "model", "milliseconds")
    line = sources(bench).read_bytes().splitlines(True)[50]

    def first_line(path: Path) -> float:
        start = time.perf_counter()
        with subprocess.Popen(
            [bench.build / "gradus", "translate", path],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            bufsize=0,
            env=COMMAND_ENVIRONMENT,
        ) as process:
            assert process.stdin and process.stdout
            process.stdin.write(line)
            process.stdout.readline()
            return 1e3 * (time.perf_counter() - start)

    for preset, precision in [("classic", "f32"), ("classic", "int8"), ("quick", "f32")]:
        path = model(bench, preset, precision)
        row(
            f"{preset}, {precision}",
            f"{median(first_line(path) for _ in range(5 * bench.repeats)):.0f}",
        )
