"""Makes a C program of a %%c cell, which may hold functions, statements, or both."""

from __future__ import annotations

import re
from typing import NamedTuple

NOT_CODE = re.compile(
    r"""/\*.*?\*/ | //[^\n]* | "(?:\\.|[^"\\\n])*" | '(?:\\.|[^'\\\n])*'
        | ^[ \t]*\#(?:\\\n|[^\n])*""",
    re.VERBOSE | re.DOTALL | re.MULTILINE,
)
# A type, a name and parameters. `else if (...)` looks the same, and `if (...)` has no type.
FUNCTION_HEAD = re.compile(r"(?:\w+[\s*]+)+(?!(?:if|for|while|switch)\b)(\w+)\s*\([^;=]*\)\s*")


class Program(NamedTuple):
    text: str
    hint: str  # for when it does not compile; may be empty
    runs_something: bool


def program_of(cell: str, file: str) -> Program:
    """Statements go into a main. The compiler is told that the lines are those of `file`."""
    code = NOT_CODE.sub(lambda found: re.sub(r"[^\n]", " ", found[0]), cell)
    ends = _ends_of_functions(code)
    split = max(ends.values(), default=0)
    if not code[split:].strip() or "main" in ends:
        hint = "This cell has a main, so every statement must be inside a function."
        stray = code[split:].strip(" \t\n;")
        return Program(f'#line 1 "{file}"\n{cell}\n', hint if stray else "", "main" in ends)

    # What comes before the first statement stays outside main too, such as an #include.
    split += len(code[split:]) - len(code[split:].lstrip())
    line, column = cell.count("\n", 0, split) + 1, split - cell.rfind("\n", 0, split) - 1
    text = (
        f'#line 1 "{file}"\n{cell[:split]}\nint main(void) {{\n'
        f"#line {line}\n{' ' * column}{cell[split:]}\n}}\n"
    )
    hint = "In a cell, the functions come first, and all statements go below the last of them."
    return Program(text, hint if _has_statement(code[:split]) else "", True)


def _outermost_braces(code: str) -> list[tuple[int, int]]:
    spans, depth, start = [], 0, 0
    for brace in re.finditer("[{}]", code):
        depth += 1 if brace[0] == "{" else -1
        if brace[0] == "{" and depth == 1:
            start = brace.start()
        elif brace[0] == "}" and depth == 0:
            spans.append((start, brace.end()))
    return spans + [(start, len(code))] * (depth > 0)


def _ends_of_functions(code: str) -> dict[str, int]:
    """Where the definition of each function ends, by name."""
    ends = {}
    for start, end in _outermost_braces(code):
        head = re.split("[;}]", code[:start])[-1].lstrip()
        if found := FUNCTION_HEAD.fullmatch(head):
            ends[found[1]] = end
    return ends


def _has_statement(code: str) -> bool:
    """Whether there is a call, a loop or an assignment outside all braces."""
    for start, end in reversed(_outermost_braces(code)):
        code = code[:start] + ";" + code[end:]
    statement = r"\s*(\w+\s*[(=[]|[^=]*=.*\w\s*\()"
    return any(re.match(statement, piece, re.DOTALL) for piece in code.split(";"))
