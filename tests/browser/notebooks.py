"""Uses a notebook in Chromium, as a student would: python3 tests/browser/notebooks.py FOLDER [lab]

It starts `make jupyter`, with a "browser" that only notes the address that it is sent to.
"""

import json
import os
import shutil
import signal
import subprocess
import sys
import time
import unittest
from pathlib import Path
from urllib.parse import urlsplit

from chromium import PATIENCE_SECONDS, Chromium

ROOT = Path(__file__).resolve().parents[2]
FOLDER, LAB = Path(sys.argv[1]).resolve(), "lab" in sys.argv[2:]
NOTEBOOK = ROOT / "build/jupyter-test.ipynb"  # as deep as those of the course, for the links
EXERCISE = next(ROOT.glob("examples/exercises/02a_*.c")).relative_to(ROOT)

CELLS = [
    'import sys; sys.path.insert(0, "../notebooks")\nfrom course import *\nlesson(2)\nprint(6 * 7)',
    '%%c\nprintf("so far %d", 7);\n*(volatile int *)NULL = 1;',
    '%%c\nprintf("waiting %d\\n", 8);\nfor (;;) {}',
    f'display({{"text/markdown": "[the exercise](../{EXERCISE})"}}, raw=True)',
]
PROMPTS, OUTPUTS, STOP, IS_IDLE = (
    (
        ".jp-CodeCell .jp-InputPrompt",
        ".jp-OutputArea",
        '[data-command="notebook:interrupt-kernel"]',
        "document.body.innerText.includes('| Idle')",
    )
    if LAB
    else (
        ".code_cell .input_prompt",
        ".output",
        '[data-jupyter-action="jupyter-notebook:interrupt-kernel"]',
        "document.querySelector('.kernel_idle_icon')",
    )
)


def write_notebook() -> None:
    empty: dict[str, object] = {"execution_count": None, "metadata": {}, "outputs": []}
    cells = [{"cell_type": "code", "source": source, **empty} for source in CELLS]
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    notebook = {"cells": cells, "metadata": kernel, "nbformat": 4, "nbformat_minor": 4}
    NOTEBOOK.write_text(json.dumps(notebook), encoding="utf-8")


class Notebooks(unittest.TestCase):
    def start_jupyter(self) -> str:
        shutil.rmtree(FOLDER, ignore_errors=True)
        FOLDER.mkdir(parents=True)
        address, browser = FOLDER / "address", FOLDER / "browser"
        browser.write_text(
            f'#!/bin/sh\necho "$1" > "{address}.new" && mv "{address}.new" "{address}"\n'
        )
        browser.chmod(0o755)
        own = {"BROWSER": str(browser), "HOME": str(FOLDER), "MAKEFLAGS": "", "MAKELEVEL": "0"}
        with open(FOLDER / "jupyter.log", "wb") as log:
            server = subprocess.Popen(
                ["make", "jupyter", *["LAB=1"] * LAB],
                cwd=ROOT,
                env=os.environ | own,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )
        self.addCleanup(server.wait)
        self.addCleanup(os.killpg, server.pid, signal.SIGTERM)
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not address.exists() and server.poll() is None and time.monotonic() < deadline:
            time.sleep(0.1)
        self.assertTrue(address.exists(), (FOLDER / "jupyter.log").read_text())
        return address.read_text().strip()

    def run_cell(self, number: int, until: str) -> None:
        self.browser.click(PROMPTS, number)
        self.browser.press("Enter", shift=True)
        self.wait_for_output(number, until)

    def wait_for_output(self, number: int, text: str) -> None:
        output = f"document.querySelectorAll('{OUTPUTS}')[{number}]"
        self.browser.wait_for(f"{output}.textContent.includes({json.dumps(text)})")

    def test_a_session(self) -> None:
        write_notebook()
        address = self.start_jupyter()
        self.assertRegex(address, "^http://localhost:")
        self.browser = browser = Chromium(FOLDER)
        self.addCleanup(browser.close)
        self.addCleanup(browser.screenshot, FOLDER / "last.png")
        browser.open(address)
        browser.wait_for("document.body.innerText.includes('The tape')")

        page = f"{'lab/workspaces/test/tree' if LAB else 'notebooks'}/build/{NOTEBOOK.name}"
        browser.open(f"http://{urlsplit(address).netloc}/{page}")
        browser.wait_for(f"document.querySelectorAll('{PROMPTS}').length == 4 && {IS_IDLE}")
        self.run_cell(0, "42")
        self.run_cell(1, "did not finish")
        self.assertRegex(browser.each(OUTPUTS)[1], r"(?s)so far 7.*crashed.*this cell, line 3")
        self.run_cell(2, "waiting 8")
        browser.click(STOP)
        self.wait_for_output(2, "did not finish")
        self.assertRegex(browser.each(OUTPUTS)[2], r"(?s)interrupted.*this cell, line 3")
        self.run_cell(3, "the exercise")
        browser.screenshot(FOLDER / "notebook.png")

        browser.click(f"{OUTPUTS} a[href*=exercises]")
        if LAB:
            browser.wait_for("document.querySelector('.jp-FileEditor [contenteditable=true]')")
        else:
            time.sleep(1)
            tabs = [tab["url"] for tab in browser.call("Target.getTargets")["targetInfos"]]
            self.assertTrue(any(url.endswith(f"/edit/{EXERCISE}") for url in tabs), tabs)
        self.wait_for_output(1, "so far 7")  # the notebook is still there, with its outputs


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
