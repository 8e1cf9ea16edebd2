"""Checks the includes: a folder reaches only those above it in docs/architecture.md's table, and
no files include one another in a circle. A header and its .c file count as one. So does a
header without a .c file, together with the one header that it adds private declarations to."""

import re
import sys
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

TABLE = Path("docs/architecture.md").read_text(encoding="utf-8").partition("## Folders")[2]
FOLDERS = re.findall(r"^\| `([\w/]+)/` \|", TABLE, flags=re.MULTILINE)
UMBRELLAS = {"autograd/autograd", "nn/core", "nn/nn"}  # these only list other headers


ADDITIONS = {
    "nn/layers/scan_replacement": "nn/layers/scan",
    "nn/text/subwords/parts": "nn/text/subwords/subwords",
}


def level(file: str) -> int:
    if file == "nn/special_tokens":
        return 0
    if file == "autograd/autograd":
        return FOLDERS.index("autograd/ops")
    return FOLDERS.index(max((f for f in FOLDERS if file.startswith(f + "/")), key=len))


def main() -> None:
    includes: dict[str, set[str]] = {}
    for path in [*Path("autograd").rglob("*.[ch]"), *Path("nn").rglob("*.[ch]")]:
        file = path.with_suffix("").as_posix()
        found = re.findall(r'^#include "((?:autograd|nn)/.*)\.h"', path.read_text("utf-8"), re.M)
        includes.setdefault(file, set()).update(set(found) - {file})

    problems = [
        f"{file} includes {other}.h, whose folder comes later"
        for file in sorted(includes.keys() - UMBRELLAS)
        for other in includes[file]
        if level(other) > level(file)
    ]
    for addition, header in ADDITIONS.items():
        includes[addition].remove(header)
    try:
        TopologicalSorter(includes).prepare()
    except CycleError as error:
        problems.append("these include one another: " + " <- ".join(error.args[1]))
    if problems:
        sys.exit("\n".join(problems))


if __name__ == "__main__":
    main()
