"""Writes the API reference, as Markdown on standard output, from the public headers."""

from __future__ import annotations

import re
from itertools import groupby
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
INCLUDE = re.compile(r'^#include "(.*)"\n', re.MULTILINE)

INTERNAL = "/* ---- For the engine ---- */"

FUNCTION = re.compile(r"^(?!typedef)\w[^\n(]*?\b((?:ag|nn)_\w+)\(", re.MULTILINE)

# All of these headers is shown. Of the others, only the functions that the course or manual uses.
BUILDING_BLOCKS = ("autograd/ops/", "nn/battery/", "nn/layers/", "nn/models/", "nn/optim/")
MANUAL = [ROOT / "README.md", *(p for p in ROOT.glob("docs/*.md") if p.name != "api.md")]
COURSE = [p for p in ROOT.glob("examples/**/*.c") if ROOT / "examples/cli" not in p.parents]
TAUGHT = {
    word
    for path in [*MANUAL, *COURSE, *ROOT.glob("notebooks/*.ipynb")]
    for word in re.findall(r"\w+", path.read_text(encoding="utf-8"))
}

INTRODUCTION = """\
# API reference

`make docs` writes this page from the headers. It has the ops, layers, models and optimizers, and
the functions that the course and the manual use. What only the library itself calls is left out.
Include `nn/nn.h` for all of it, or `nn/core.h` for the part that needs no package: `autograd/` and
`nn/`'s `battery`, `layers`, `models` and `optim`.

| Folder | Headers |
|---|---|"""


def listed_by(header: str) -> set[str]:
    """The public headers are those that a header of nothing but includes lists."""
    if parts_of(header)[1]:
        return {header}
    included = INCLUDE.findall((ROOT / header).read_text(encoding="utf-8"))
    return set().union(*map(listed_by, included))


def parts_of(header: str) -> tuple[str, str]:
    """The opening comment as Markdown, and the declarations."""
    text = (ROOT / header).read_text(encoding="utf-8")
    opening, _, rest = text.partition("#ifndef")
    lines = re.sub(r"^/\* ?|^ \*(?!/) ?| ?\*/$", "", opening, flags=re.MULTILINE).splitlines()
    # Indented lines are equations. In the others, <eos> is no tag and * no emphasis.
    prose = [
        line if line.startswith("    ") else re.sub(r"([<*])", r"\\\1", line) for line in lines
    ]
    code = rest.split("\n", 2)[2].rpartition("#endif")[0].partition(INTERNAL)[0]
    code = re.sub(r"^#include .*\n", "", code, flags=re.MULTILINE)
    return "\n".join(prose).strip(), re.sub(r"\n{3,}", "\n\n", code).strip()


def for_users(header: str) -> str:
    """Its declarations, without the paragraphs of functions that are not taught."""
    code = parts_of(header)[1]
    if header.startswith(BUILDING_BLOCKS):
        return code
    if FUNCTION.search(code) and not TAUGHT.intersection(FUNCTION.findall(code)):
        return ""

    def is_wanted(paragraph: str) -> bool:
        names = FUNCTION.findall(paragraph)
        return not names or any(name in TAUGHT or name.endswith("_free") for name in names)

    return "\n\n".join(filter(is_wanted, code.split("\n\n")))


def main() -> None:
    shown = filter(for_users, listed_by("nn/nn.h"))
    headers = sorted(map(Path, shown), key=lambda p: (p.parent, p.name))
    print(INTRODUCTION)
    for folder, group in groupby(headers, key=lambda path: path.parent):
        links = (f"[{p.stem}](#{re.sub(r'[/.]', '', p.as_posix())})" for p in group)
        print(f"| `{folder.as_posix()}/` | {', '.join(links)} |")
    for path in headers:
        prose, code = parts_of(path.as_posix())[0], for_users(path.as_posix())
        print(f"\n## {path.as_posix()}\n\n{prose}\n\n```c\n{code}\n```")


if __name__ == "__main__":
    main()
