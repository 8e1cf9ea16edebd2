"""Brings the stored outputs of the notebooks up to date, without running any C.

Each listing is read again from the source. With a folder of executed notebooks as its argument, all
other outputs are taken from there first.
"""

from __future__ import annotations

import ast
import json
import sys
from pathlib import Path
from typing import Any

from course import ROOT, listing

Json = dict[str, Any]


def listings_of(cell: Json, number: int) -> list[Json] | None:
    """The outputs of a cell that only calls show; None for any other."""
    source = "".join(cell["source"])
    if not source.startswith("show("):
        return None
    outputs = []
    for statement in ast.parse(source).body:
        assert isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Call), source
        names = [ast.literal_eval(argument) for argument in statement.value.args]
        options = {str(k.arg): ast.literal_eval(k.value) for k in statement.value.keywords}
        forms = listing(number, *names, **options)
        data = {form: text.splitlines(keepends=True) for form, text in forms.items()}
        outputs.append({"data": data, "metadata": {}, "output_type": "display_data"})
    return outputs


def joined(outputs: list[Json]) -> list[Json]:
    """Printed text arrives a line at a time. lesson()'s script is of use only while it runs."""
    result: list[Json] = []
    for output in outputs:
        if "application/javascript" in output.get("data", {}):
            continue
        if result and "text" in output and "text" in result[-1]:
            result[-1]["text"] += output["text"]
        else:
            result.append(output)
    return result


def main() -> None:
    for path in sorted(ROOT.glob("notebooks/[0-9]*.ipynb")):
        origin = Path(sys.argv[1]) / path.name if len(sys.argv) > 1 else path
        notebook = json.loads(origin.read_text(encoding="utf-8"))
        notebook["metadata"]["language_info"] = {"name": "python"}  # and not this machine's
        for cell in notebook["cells"]:
            if cell["cell_type"] == "code":
                cell["metadata"] = {}
                cell["outputs"] = listings_of(cell, int(path.name[:2])) or joined(cell["outputs"])
        text = json.dumps(notebook, indent=1, ensure_ascii=False, sort_keys=True)
        path.write_text(text + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
