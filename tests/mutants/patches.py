"""Applies each patch to a copy of the source, and shows what `make check` then says.

python3 tests/mutants/patches.py FOLDER PATCH...
"""

import re
import sys
import time
from pathlib import Path

from workshop import Workshop


def check(shop: Workshop, patch: Path) -> str:
    files = re.findall(r"^\+\+\+ b/(\S+)", patch.read_text(encoding="utf-8"), re.MULTILINE)
    applies, output = shop.run("patch", "-p1", "-N", "-r-", "-V", "none", "-i", str(patch))
    started = time.monotonic()
    passed, output = (
        shop.run("make", "check", f"FILES={' '.join(files)}") if applies else (0, output)
    )
    seconds = time.monotonic() - started
    for file in files:
        shop.restore(file)
    verdict = "passes" if passed else "fails" if applies else "does not apply"
    said = [
        line for line in output.splitlines() if not re.match(r"$|  CC|make|Edited|Testing", line)
    ]
    return "\n    ".join([f"{patch.stem} {verdict}, in {seconds:.1f} s", *said])


def main() -> None:
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    shop = Workshop(Path(sys.argv[1]))
    shop.run("make", "suites", "REAL=double")
    for patch in sys.argv[2:]:
        print(check(shop, Path(patch).resolve()), flush=True)


if __name__ == "__main__":
    main()
