"""Makes one small change at every site in the ops, layers, models and optimizers, and tests each.

python3 tests/mutants/mechanical.py FOLDER [--sample N] [--again] [WORDS]

A change that was caught is noted in FOLDER and not tried again, unless --again is given. A change
that survives must be listed in harmless.txt, with the reason that it changes nothing.
"""

import argparse
import hashlib
import os
import re
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from workshop import Workshop

FOLDERS = ["autograd/ops", "nn/layers", "nn/models", "nn/optim"]
HARMLESS = Path(__file__).with_name("harmless.txt")
# A change that survives the quick build meets the sanitizers, as it would in `make test`.
BUILDS = [["REAL=double", "PLAIN=1"], ["REAL=double", "DEBUG=1"]]

TOKEN = re.compile(
    r"""/\*.*?\*/ | ^\#[^\n]* | "(?:\\.|[^"\\])*" | '(?:\\.|[^'\\])*'
      | \d[\w.]*(?:(?<=e)-\d+)? | \w+
      | -> | \+\+ | -- | && | \|\| | << | >> | [-+*/&|<>=!]= | \S""",
    re.DOTALL | re.MULTILINE | re.VERBOSE,
)
PAIRS = """+ -  - +  * /  / *  % /  += =  -= +=  *= =  &= =  |= =  == !=  != ==  && ||  || &&
    < <=  <= <  > >=  >= >  true false  false true  fmin fmax  fmax fmin  sin cos  cos sin
    ag_add ag_sub  ag_sub ag_add  ag_mul ag_add  ag_div ag_mul  ag_tanh ag_sigmoid
    ag_sigmoid ag_tanh  ag_mean ag_sum  ag_softmax ag_log_softmax  ag_log_softmax ag_softmax
    NN_FORWARD NN_REVERSE  NN_REVERSE NN_FORWARD  NN_SOS NN_EOS  NN_EOS NN_UNK""".split()
SWAPS = dict(zip(PAIRS[::2], PAIRS[1::2], strict=True))
# Calls that can be left out, so that their first argument stands in their place.
WRAPPERS = {"nn_dropout", "ag_relu", "ag_normalize", "ag_scale", "ag_mask", "ag_log", "sqrt", "log"}
# Only messages, or sizes of memory, stand within these.
SKIPPED_CALLS = {"ag_fail", "snprintf", "ag_allocate", "ag_scratch", "new_ints", "sizeof"}


@dataclass(frozen=True)
class Change:
    path: str
    line: int
    name: str  # the change among its neighbours, which outlasts edits elsewhere in the file
    source: str  # the whole file, changed


def end_of(words: list[str], start: int, stops: str) -> int:
    """The place of the first of `stops` from `start` on that is outside any brackets."""
    depth = 0
    while depth > 0 or words[start] not in stops:
        depth += (words[start] in "([{") - (words[start] in ")]}")
        start += 1
    return start


def replacements(text: str, tokens: list[re.Match[str]]) -> Iterator[tuple[int, int, str]]:
    """The first and last token of each site within a function, and what takes their place."""
    words = [token[0] for token in tokens]
    skip_to = loop_head_to = function_to = 0
    for i, word in enumerate(words):
        if word == "{" and words[i - 1] == ")" and i > function_to:
            function_to = end_of(words, i + 1, "}")
        if i >= function_to or i < skip_to:
            continue
        spaced = text[tokens[i].start() - 1].isspace() and text[tokens[i].end()].isspace()
        if word in SKIPPED_CALLS and words[i + 1] == "(":
            skip_to = end_of(words, i + 2, ")")
        elif word == "static":  # an op's description
            skip_to = end_of(words, i, ";")
        elif word == "for":
            loop_head_to = end_of(words, i + 2, ")")
        elif word in WRAPPERS and words[i + 1] == "(":
            first = end_of(words, i + 2, ",)")
            argument = text[tokens[i + 2].start() : tokens[first - 1].end()]
            yield i, end_of(words, i + 2, ")"), f"({argument})"
        elif word == "<" and i < loop_head_to:  # a round too many would only write past an array
            yield i, i, "+ 1 <"
        elif word in SWAPS and (spaced or word[0].isalpha()):
            yield i, i, SWAPS[word]
        elif word == "!":
            yield i, i, ""
        elif word.isdigit():
            yield i, i, "0" if word == "1" else str(int(word) + 1)
        elif word[0].isdigit() and not word.startswith("0x"):
            yield (
                i,
                i,
                f"{2 * float(word):g}" + ("" if 2 * float(word) % 1 or "e" in word else ".0"),
            )


def changes_in(root: Path, path: str) -> Iterator[Change]:
    text = (root / path).read_text(encoding="utf-8")
    tokens = [token for token in TOKEN.finditer(text) if not token[0].startswith(("/*", "#"))]
    for first, last, new in replacements(text, tokens):
        start, end = tokens[first].start(), tokens[last].end()
        before = text[tokens[max(first - 5, 0)].start() : start]
        after = text[end : tokens[min(last + 3, len(tokens) - 1)].end()]
        name = re.sub(r"/\*.*?\*/", "", f"{before}«{text[start:end]} → {new}»{after}", flags=re.S)
        line = text.count("\n", 0, start) + 1
        yield Change(
            path, line, f"{path}: {' '.join(name.split())}", text[:start] + new + text[end:]
        )


class Bench:
    """Compiles one changed file without optimization, and links it before the library's own."""

    def __init__(self, shop: Workshop, build: list[str]) -> None:
        self.shop, self.make = shop, ["make", "CORE_ONLY=1", *build]
        # For a loop that never ends. The sanitizers are slower, and reserve terabytes of addresses.
        self.limits = "-t 60" if "DEBUG=1" in build else "-t 2 -v 1000000"
        passed, output = shop.run(*self.make, "suites")
        if not passed:
            sys.exit(f"{output}\nThe suites fail with nothing changed.")
        self.compile, self.tests, self.core, self.libraries = (
            shlex.split(line) for line in shop.run(*self.make, "-s", "how-to-link")[1].splitlines()
        )

    def suites_for(self, path: str) -> list[str]:
        return self.shop.run(*self.make, "-s", "list-suites", f"FILES={path}")[1].split()

    def outcome(self, change: Change, suites: list[str]) -> str:
        with tempfile.TemporaryDirectory() as folder:
            source, runner = Path(folder, Path(change.path).name), f"{folder}/runner"
            source.write_text(change.source, encoding="utf-8")
            others = [o for o in self.core if not o.endswith(f"/obj/{change.path[:-1]}o")]
            build = [
                *self.compile,
                "-O0",
                "-g0",
                "-Werror=int-conversion",
                "-s",
                str(source),
                *self.tests,
                *others,
            ]
            if self.quietly([*build, *self.libraries, "-o", runner]) != 0:
                return "invalid"
            limits = f'ulimit -c 0 {self.limits}; exec "$@"'
            return (
                "caught"
                if self.quietly(["bash", "-c", limits, "-", runner, *suites])
                else "survived"
            )

    def quietly(self, command: list[str]) -> int:
        return subprocess.run(command, cwd=self.shop.folder, capture_output=True).returncode


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("words", nargs="?", default="")
    parser.add_argument("--sample", type=int)
    parser.add_argument("--again", action="store_true")
    arguments = parser.parse_intermixed_args()
    shop = Workshop(arguments.folder)
    files = sorted(p for folder in FOLDERS for p in (shop.folder / folder).rglob("*.c"))
    changes = [c for p in files for c in changes_in(shop.folder, str(p.relative_to(shop.folder)))]
    changes = [change for change in changes if arguments.words in change.name]
    changes.sort(key=lambda change: hashlib.sha256(change.name.encode()).digest())
    changes = changes[: arguments.sample]

    log = shop.folder / "settled.txt"
    fresh = arguments.again or arguments.sample or not log.exists()
    lines = [] if fresh else log.read_text(encoding="utf-8").splitlines()
    settled = {line.split(" ", 1)[1]: line.split(" ", 1)[0] for line in lines}
    listed = {line.strip() for line in HARMLESS.read_text(encoding="utf-8").splitlines()}
    quick, sanitized = (Bench(shop, build) for build in BUILDS)
    suites = {path: quick.suites_for(path) for path in {change.path for change in changes}}

    def judge(change: Change) -> str:
        twins = [other.line for other in changes if other.name == change.name]
        key = f"{change.name} #{twins.index(change.line)}"
        if key in settled:
            return settled[key]
        outcome = quick.outcome(change, suites[change.path])
        if outcome == "survived":
            outcome = sanitized.outcome(change, suites[change.path])
        if outcome != "survived":
            with log.open("a", encoding="utf-8") as file:
                file.write(f"{outcome} {key}\n")
        elif change.name in listed:
            return "harmless"
        else:
            print(f"SURVIVED at line {change.line} of {change.name}", flush=True)
        return outcome

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        outcomes = list(pool.map(judge, changes))
    caught, harmless, survived = map(outcomes.count, ["caught", "harmless", "survived"])
    total = caught + harmless + survived
    print(f"{caught} of {total} changes were caught ({caught / max(total, 1):.1%}).")
    print(f"{harmless} are listed as harmless, and {survived} survived without a reason.")
    sys.exit(survived > 0 or total == 0)


if __name__ == "__main__":
    main()
