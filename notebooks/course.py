"""The notebooks' one helper: it shows C source, runs a lesson's parts, and compiles C cells.

The Makefile does all building, so a change to the library or a lesson shows in the next cell.
"""

from __future__ import annotations

import os
import re
import signal
import subprocess
from base64 import b64encode
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory

from cells import program_of

ROOT = Path(__file__).resolve().parent.parent
WIDEST_PICTURE = 900  # pixels on the page

choices: dict[str, str] = {}  # the Makefile's N, DATA and SEED


class Failed(Exception):
    """The C program has said what is wrong, so a Python traceback would only be in the way."""

    def _render_traceback_(self) -> list[str]:
        return [str(self)]


def lesson(number: int, data: str | None = None, seed: int | None = None) -> None:
    """Chooses the lesson and turns on %%c. `data` is a corpus file, from the project's folder."""
    wanted = {"N": number, "DATA": data, "SEED": seed}
    choices.clear()
    choices.update({name: str(value) for name, value in wanted.items() if value is not None})
    import_module("IPython").get_ipython().register_magic_function(c, "cell")
    script = (ROOT / "notebooks/jupyter/nbextensions/links.js").read_text(encoding="utf-8")
    _display({"application/javascript": script, "text/plain": ""})


def show(*names: str, file: str | None = None) -> None:
    """Shows definitions from the lesson or from `file`; with no names, all of the file."""
    _display(listing(int(choices["N"]), *names, file=file))


def run(part: str) -> None:
    """Runs one part of the lesson. A model that it trains is saved for the cells after it."""
    _make("lesson", PART=part)


def exercises() -> None:
    """Checks this lesson's exercises."""
    _make("exercise")


def c(_options: str, cell: str) -> None:
    """%%c runs C: functions, and then statements or a main. It can call the lesson's functions."""
    cell = "\n" + cell  # line 1 is %%c, so that the line numbers are the cell's
    with TemporaryDirectory() as folder:
        file = Path(folder) / "cell"  # errors and crashes quote their lines from here
        file.write_text(cell, encoding="utf-8")
        program = program_of(cell, str(file))
        if not program.runs_something:
            raise Failed(
                "There is nothing to run. Each cell is a program of its own, so put the "
                "statements that call these functions below them, in this cell."
            )
        _make("cell", program.text, cell_file=str(file), hint=program.hint)


def listing(number: int, *names: str, file: str | None = None) -> dict[str, str]:
    """What `show` shows. Until a notebook has been run or trusted, Jupyter takes the plain form."""
    file = file or "examples/" + next(ROOT.glob(f"examples/{number:02}_*.c")).name
    text = (ROOT / file).read_text(encoding="utf-8")
    code = "\n".join(_definition(text, name, file) for name in names) or text
    return {
        "text/markdown": f"From [`{file}`](../{file}):\n\n```c\n{code}```",
        "text/plain": f"From {file}:\n\n{code}",
    }


def _definition(text: str, name: str, file: str) -> str:
    """A function, a struct or a declaration, with the comment above it."""
    comment = r"(?:^/\*.*\n(?:^ \*.*\n)*)?"
    inside = r"(?:(?: .*|#.*)?\n)*"  # lines that are indented, blank or for the preprocessor
    for form in (
        rf"^\w.*\b{name}\(.*\n(?: .*\n)*\{{\n{inside}\}}\n",
        rf"^typedef .*\{{\n{inside}\}} {name};\n",
        rf"^struct {name} \{{\n{inside}\}};\n",
        rf"^\w.*\b{name} = \{{\n(?: .*\n)+",
        rf"^\w.*\b{name}\b.*;.*\n",
    ):
        if found := re.search(comment + form, text, re.MULTILINE):
            return found[0]
    raise Failed(f"{file} does not define {name}")


def _display(forms: dict[str, str], **metadata: int) -> None:
    options = {"image/png": metadata} if metadata else {}
    import_module("IPython.display").display(forms, metadata=options, raw=True)


def _make(target: str, stdin: str = "", cell_file: str = "", hint: str = "", **more: str) -> None:
    """Runs make, and shows its output as it comes. A failure ends with the hint."""
    # These belong to the make that started Jupyter.
    inherited = {k: v for k, v in os.environ.items() if k not in ("MAKEFLAGS", "MAKELEVEL")}
    # Jupyter interrupts the C program too. We read on, to show where that program was.
    usual = signal.signal(signal.SIGINT, lambda *_: None)
    try:
        with subprocess.Popen(
            ["make", target],
            cwd=ROOT,
            env={**inherited, **choices, **more},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            errors="replace",
        ) as make:
            assert make.stdin and make.stdout
            make.stdin.write(stdin)
            make.stdin.close()
            for line in make.stdout:
                _show_line(line.replace(cell_file, "this cell") if cell_file else line)
    finally:
        signal.signal(signal.SIGINT, usual)
    if make.returncode != 0:
        raise Failed(f"The cell did not finish: see above. {hint}".strip())


def _show_line(line: str) -> None:
    """A line that names a picture or a page is shown as that picture, or as a link."""
    label, _, path = line.rstrip("\n").partition(": ")
    if label == "Picture":
        png = (ROOT / path).read_bytes()
        width = int.from_bytes(png[16:20], "big")
        forms = {"image/png": b64encode(png).decode(), "text/plain": line}
        _display(forms, width=min(width * 2 // 3, WIDEST_PICTURE))
    elif label == "Open in a browser":
        link = (
            f"Once this cell has run, open [`{path}`](../{path}). "
            "In JupyterLab, then press **Trust HTML** above the page."
        )
        _display({"text/markdown": link, "text/plain": line})
    elif not line.startswith(("  CC ", "make: *** ", "  (build with DEBUG=1")):
        print(line, end="", flush=True)
