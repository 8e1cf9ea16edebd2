"""Plants each bug of bugs.txt in a copy of the source, and checks that a test names it.

python3 tests/mutants/run.py FOLDER [WORDS]     with WORDS, only the bugs that mention them
"""

import re
import sys
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from workshop import Workshop

BUGS = Path(__file__).with_name("bugs.txt")
ENTRY = re.compile(r"(\S+), (\w+)\n- (.+)\n\+ ?(.*)\n(?:says (.+)|passes)")
FAILURE = re.compile(r"^\S+:\d+:[FE]:\S+:\d+: (.*)", re.MULTILINE)  # as Check prints it


@dataclass(frozen=True)
class Mutant:
    kind: str
    path: str
    suite: str
    old: str
    new: str
    says: str | None  # None for a correct variant

    @property
    def cause(self) -> str:
        return (self.says or "").split("...")[-1].strip()

    def is_named_by(self, message: str) -> bool:
        parts = [re.escape(part.strip()) for part in (self.says or "").split("...")]
        return self.says is not None and re.search(".*".join(parts), message) is not None


def read_mutants() -> list[Mutant]:
    mutants, kind = [], ""
    for paragraph in BUGS.read_text(encoding="utf-8").strip().split("\n\n"):
        if paragraph.startswith("== "):
            kind = paragraph[3:]
        elif entry := ENTRY.fullmatch(paragraph):
            mutants.append(Mutant(kind, *entry.groups()))
        elif not paragraph.startswith("#"):
            sys.exit(f"{BUGS}: cannot read:\n{paragraph}")
    return mutants


def test(shop: Workshop, suite: str) -> tuple[bool, str]:
    return shop.run("make", "suites", f"T={suite}", "REAL=double", "PLAIN=1")


def judge(shop: Workshop, mutant: Mutant, everyone: list[Mutant]) -> tuple[bool, str]:
    """Whether the tests treat the mutant as they should, and what they said."""
    path = mutant.path
    if path.startswith("examples/templates/"):
        path = shop.copy_template(path)
    try:
        shop.edit(path, mutant.old, mutant.new)
        passed, output = test(shop, mutant.suite)
    except LookupError as problem:
        return False, f"NO LONGER APPLIES: {problem}"
    finally:
        shop.restore(path)
    if "Checks:" not in output:
        return False, f"NO LONGER APPLIES: no test ran\n{output}"
    if passed:
        return (False, "SURVIVED") if mutant.says else (True, "passes")

    # The first failure is the one that a learner reads.
    first = FAILURE.findall(output)[0]
    if not mutant.says:
        return False, f"REJECTED, THOUGH CORRECT: {first}"
    if not mutant.is_named_by(first):
        return False, f"NOT NAMED: expected `{mutant.says}`, but got: {first}"
    for other in everyone:
        if other.cause != mutant.cause and other.is_named_by(first):
            return False, f"ONE OF A LIST: `{other.says}` is blamed too: {first}"
    return True, first


def main() -> None:
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    shop, everyone = Workshop(Path(sys.argv[1])), read_mutants()
    words = " ".join(sys.argv[2:])
    mutants = [mutant for mutant in everyone if words in str(mutant)]
    if not mutants:
        sys.exit(f"no bug mentions {words}")
    for suite in sorted({mutant.suite for mutant in mutants} - {"mine"}):
        passed, output = test(shop, suite)
        if not passed:
            sys.exit(f"{output}\nThe suite {suite} fails with no bug planted.")

    planted, right = Counter[str](), Counter[str]()
    for mutant in mutants:
        if mutant.kind not in planted:
            print(f"\n{mutant.kind}")
        well, said = judge(shop, mutant, everyone)
        planted[mutant.kind] += 1
        right[mutant.kind] += well
        print(f"  {'ok  ' if well else 'FAIL'} {Path(mutant.path).name}: {said}", flush=True)

    print()
    for kind, count in planted.items():
        print(f"{right[kind]:3} of {count:<3} {kind}")
    bugs = {mutant.kind for mutant in mutants if mutant.says}
    print(f"{sum(right[k] for k in bugs)} of {sum(planted[k] for k in bugs)} bugs were named.")
    sys.exit(right != planted)


if __name__ == "__main__":
    main()
