"""Running one side of a benchmark, and the corpora and models that it needs."""

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from typing import Any

HERE = Path(__file__).parent
Report = dict[str, Any]

# The command chooses how long its threads spin, unless it inherits the Makefile's choice.
COMMAND_ENVIRONMENT = {k: v for k, v in os.environ.items() if k != "GOMP_SPINCOUNT"}

# PyTorch's best showing: the allocator keeps its memory, and OpenBLAS chooses its own kernels.
PEER_ENVIRONMENT = {
    **{k: v for k, v in os.environ.items() if not k.startswith(("OPENBLAS_", "GOMP_"))},
    **({"OPENBLAS_CORETYPE": kernels} if (kernels := os.getenv("PEER_CORETYPE")) else {}),
    "MALLOC_MMAP_THRESHOLD_": "1000000000",
    "MALLOC_TRIM_THRESHOLD_": "4000000000",
    "PYTHONWARNINGS": "ignore",
}


def run(command: list[object], environment: Mapping[str, str]) -> Report:
    """The JSON that a command prints last, and its peak memory."""
    with tempfile.TemporaryFile() as output, tempfile.TemporaryFile("w+") as errors:
        arguments = list(map(str, command))
        process = subprocess.Popen(arguments, stdout=output, stderr=errors, env=environment)
        _, status, usage = os.wait4(process.pid, 0)
        if status:
            errors.seek(0)
            sys.exit(f"failed: {command}\n{errors.read()}")
        output.seek(0)
        kilobytes = usage.ru_maxrss / (1024 if sys.platform == "darwin" else 1)
        return {**json.loads(output.readlines()[-1]), "megabytes": kilobytes / 1024}


def peer(script: str, *arguments: object) -> Report:
    return run([sys.executable, HERE / script, *arguments], PEER_ENVIRONMENT)


@dataclass
class Bench:
    build: Path
    data: Path
    repeats: int
    threads: int
    earlier: Path | None

    @property
    def folder(self) -> Path:
        """Corpora and models stay here from one run to the next."""
        (self.build / "bench").mkdir(exist_ok=True)
        return self.build / "bench"

    def gradus(self, *arguments: object) -> str:
        command = [str(self.build / "gradus"), *map(str, arguments)]
        return subprocess.run(command, check=True, capture_output=True, encoding="utf-8").stdout

    def driver(self, name: str, *arguments: object) -> Report:
        return run([self.build / "programs/tests/bench" / name, *arguments], os.environ)

    def pairs(self, *files: str, joined: int = 1, copies: int = 1) -> Path:
        """A corpus as source, tab, target, with each `joined` pairs made into one."""
        path = self.folder / f"{files[0].replace('/', '-')}-{joined}-{copies}.tsv"
        if not path.exists():
            lines = self.gradus("corpus", *(self.data / f for f in files)).split("\n")[:-1]
            rows, stride = [line.split("\t") for line in lines], len(lines) // joined
            groups = [rows[i::stride][:joined] for i in range(stride)]
            text = "".join(
                f"{''.join(r[0] for r in g)}\t{' '.join(r[1] for r in g)}\n" for g in groups
            )
            path.write_text(text * copies, encoding="utf-8")
        return path

    def in_turn(self, *sides: Callable[[], Report]) -> list[Report]:
        """Runs the sides in turn, several times. Each one's numbers become their medians."""
        rounds = [[side() for side in sides] for _ in range(self.repeats)]
        return [
            {
                k: median(r[k] for r in runs) if isinstance(v, float) else v
                for k, v in runs[0].items()
            }
            for runs in zip(*rounds, strict=True)
        ]


def row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def heading(title: str, *columns: str) -> None:
    print(f"\n{title}\n")
    row(*columns)
    print("|---" * len(columns) + "|")
