"""Builds one file against an assignment's checks, and runs each part within limits.

The limits stop accidents, such as a loop that never ends. They are no sandbox.
"""

from __future__ import annotations

import os
import re
import shutil
import signal
import subprocess
import sys
from contextlib import suppress
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from typing import NamedTuple

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]

BUILD_SECONDS, PART_SECONDS = 60, 15  # by the clock, for a program that waits
TRAINING_SECONDS = int(os.environ.get("TRAINING_SECONDS", 90))
LIMITS = 'ulimit -f 65536; ulimit -v 4000000 2>/dev/null; exec "$@"'  # on files, and on memory
LONGEST_REMARKS = 4000


class Assignment(NamedTuple):
    number: int
    name: str
    file: Path  # as it is handed out


class Part(NamedTuple):
    number: int
    points: int
    trains: bool
    title: str


class Mark(NamedTuple):
    part: Part
    passed: bool
    remarks: str

    @property
    def earned(self) -> int:
        return self.part.points if self.passed else 0


ASSIGNMENTS = [
    Assignment(int(header.parent.name[0]), header.parent.name, header.with_suffix(".c"))
    for header in sorted(HERE.glob("[0-9]_*/my_*.h"))
]


def run(command: list[str], folder: Path, seconds: int, **variables: str) -> tuple[bool, str]:
    """Whether it succeeded, and what it printed. Nothing that it started outlives it."""
    with TemporaryFile() as output:
        process = subprocess.Popen(
            ["sh", "-c", LIMITS, "-", *command],
            cwd=folder,
            env={**os.environ, "OMP_NUM_THREADS": "1", "ASSIGNMENT_DATA": "", **variables},
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            start_new_session=True,
        )
        with suppress(subprocess.TimeoutExpired):
            process.wait(seconds)
        late = process.returncode is None
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()
        output.seek(0)
        text = output.read().decode(errors="replace")
    if len(text) > LONGEST_REMARKS:
        text = f"{text[: LONGEST_REMARKS // 2]}\n  ...\n{text[-LONGEST_REMARKS // 2 :]}"
    return process.returncode == 0, text + late * f"  ✗ It was stopped after {seconds} seconds.\n"


def build(assignment: Assignment, source: Path, folder: Path) -> tuple[bool, str]:
    command = ["sh", str(HERE / "build.sh"), assignment.name, str(source), str(folder)]
    return run(command, ROOT, BUILD_SECONDS)


@cache
def parts_of(assignment: Assignment) -> list[Part]:
    with TemporaryDirectory() as folder:
        built, said = build(assignment, assignment.file, Path(folder))
        if not built:
            sys.exit(f"{said}The lecturer's own {assignment.file.name} does not build.")
        listing = run([f"{folder}/check", "--list"], Path(folder), PART_SECONDS)[1]
    rows = (line.split("\t") for line in listing.splitlines())
    return [Part(i, int(p), t == "1", title) for i, (p, t, title) in enumerate(rows, 1)]


def without_folder(text: str, file: Path) -> str:
    return re.sub(rf"\S*/(?={re.escape(file.name)})", "", text)


def mark(assignment: Assignment, source: Path, seed: int) -> list[Mark]:
    """Each part earns its own points. One that trains needs all the others, and has the seed 1."""
    with TemporaryDirectory() as name:
        folder = Path(name)
        built, said = build(assignment, source, folder)
        if not built:
            why = "The file cannot be checked:\n" + without_folder(said, source)
            return [Mark(part, False, why) for part in parts_of(assignment)]
        (folder / "examples/course").mkdir(parents=True)  # for the line of a crash
        shutil.copy(ROOT / "examples/course/where.sh", folder / "examples/course")

        marks: list[Mark] = []
        for part in parts_of(assignment):
            if part.trains and not all(earlier.passed for earlier in marks):
                marks.append(Mark(part, False, "  Training needs all the parts before it."))
                continue
            passed, said = run(
                [f"{folder}/check", str(part.number)],
                folder,
                TRAINING_SECONDS if part.trains else PART_SECONDS,
                ASSIGNMENT_FOLDER=name,
                ASSIGNMENT_SEED="1" if part.trains else str(seed),
            )
            passed = passed and said.endswith(f"✓ {part.points} points\n")
            remarks = without_folder(said.partition("\n")[2], source).rstrip()
            marks.append(Mark(part, passed, "" if passed else remarks))
        return marks
