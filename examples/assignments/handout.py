"""Writes the archive for students, for `make handout`:  handout.py ARCHIVE"""

from __future__ import annotations

import os
import re
import subprocess
import sys
import tarfile
from pathlib import Path

from marking import ASSIGNMENTS, ROOT, mark

CONTENTS = "Makefile README.md CHANGELOG.md .gitignore autograd nn examples notebooks docs tests"
LEFT_OUT = re.compile(
    r"""/solutions(/|$) | ^tests/assignments | __pycache__ | /\. | ~$ | \.(orig|bak)$
      | ^examples/assignments/\d_\w+/(?!README\.md$|my_[a-z0-9]+\.[ch]$)""",
    re.VERBOSE,
)


def refuse_solved_work() -> None:
    """A lecturer who tries the tasks does so in the very files that would be handed out."""
    for assignment in ASSIGNMENTS:
        if any(each.passed for each in mark(assignment, assignment.file, 1)):
            sys.exit(f"{assignment.file.relative_to(ROOT)} is partly solved: put it back first.")
    command = [os.environ.get("MAKE", "make"), "-s", "tally-exercises"]
    tally = subprocess.run(command, stdout=subprocess.PIPE, close_fds=False, check=True).stdout
    if solved := re.search(r"✓ (\S+):", tally.decode()):
        sys.exit(f"{solved[1]} is solved: put it back first.")


def for_students(entry: tarfile.TarInfo) -> tarfile.TarInfo | None:
    entry.uid = entry.gid = 0
    entry.uname = entry.gname = ""
    return None if LEFT_OUT.search(entry.name.removeprefix("gradus/")) else entry


def main() -> None:
    refuse_solved_work()
    path = Path(sys.argv[1])
    partial = path.with_name(path.name + ".gradus-partial")
    with tarfile.open(partial, "w:gz") as archive:
        for name in CONTENTS.split():
            archive.add(ROOT / name, f"gradus/{name}", filter=for_students)
    partial.replace(path)
    print(f"{path} holds the course, the exercises and the assignments, without solutions.")


if __name__ == "__main__":
    main()
