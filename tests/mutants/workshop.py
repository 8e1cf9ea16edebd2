"""A copy of the source in which a test can edit files and run make, as a learner would."""

import filecmp
import os
import re
import shutil
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
FOLDERS = ["autograd", "nn", "examples", "tests", "docs"]
PATIENCE_SECONDS = 900


class Workshop:
    def __init__(self, folder: Path) -> None:
        """Brings the copy up to date. Unchanged files stay, so that what was built stays too."""
        self.folder = folder.resolve()
        wanted = {Path("Makefile"), *files_under(ROOT)}
        for path in files_under(self.folder) - wanted:
            (self.folder / path).unlink()
        for path in wanted:
            copy = self.folder / path
            if not (copy.exists() and filecmp.cmp(ROOT / path, copy, shallow=False)):
                copy.parent.mkdir(parents=True, exist_ok=True)
                shutil.copy(ROOT / path, copy)

    def run(self, *command: str) -> tuple[bool, str]:
        """Whether it succeeded, and all that it printed."""
        done = subprocess.run(
            command,
            cwd=self.folder,
            env=environment(),
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            errors="replace",
            timeout=PATIENCE_SECONDS,
        )
        return done.returncode == 0, done.stdout

    def edit(self, path: str, old: str, new: str) -> None:
        """Replaces the one place where `old` stands, however it is spaced."""
        text = (self.folder / path).read_text(encoding="utf-8")
        pattern = r"\s*".join(map(re.escape, re.findall(r"\w+|\S", old)))
        edited, places = re.subn(pattern, lambda _: new, text)
        if places != 1:
            raise LookupError(f"{path} has `{old}` in {places} places, not in one")
        (self.folder / path).write_text(edited, encoding="utf-8")

    def copy_template(self, path: str) -> str:
        """Copies it to where its opening comment says, and returns that path."""
        copy: str = re.findall(r"cp \S+ (\S+)", (ROOT / path).read_text(encoding="utf-8"))[0]
        shutil.copy(ROOT / path, self.folder / copy)
        return copy

    def restore(self, path: str) -> None:
        if (ROOT / path).exists():
            shutil.copy(ROOT / path, self.folder / path)
        else:
            (self.folder / path).unlink(missing_ok=True)


def files_under(root: Path) -> set[Path]:
    paths = (path for folder in FOLDERS for path in (root / folder).rglob("*"))
    return {p.relative_to(root) for p in paths if p.is_file() and "__pycache__" not in p.parts}


def environment() -> dict[str, str]:
    """Without the settings of the make that started this, except for -j1."""
    outer = "MAKEFLAGS MAKELEVEL MFLAGS T BUILD REAL DEBUG PLAIN ARGS WERROR".split()
    variables = {name: value for name, value in os.environ.items() if name not in outer}
    if "-j1" in os.environ.get("MAKEFLAGS", "").split():
        variables["MAKEFLAGS"] = "-j1"
    return variables
