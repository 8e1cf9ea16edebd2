"""Reads an experiment's page in headless Chromium: python3 tests/browser/comparison.py BUILD_DIR

The command writes the pages. They stay in BUILD_DIR/comparison, with screenshots.
"""

import json
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from typing import Any

from chromium import Chromium

HOSTILE = '</script><img src=x onerror="window.ran=1"><!--<script> "DATA" /* SCRIPTS */ &amp;'
NAME = '<img src=x onerror="window.ran=1">' + "w" * 80
TINY = "--preset classic --embed 16 --hidden 32 --epochs 3 --batch 16 --lr 0.02 --beam 1"


class Comparison(unittest.TestCase):
    build: Path
    folder: Path
    browser: Chromium
    report: Any

    @classmethod
    def gradus(cls, *arguments: str) -> str:
        command = [str(cls.build / "gradus"), *arguments]
        done = subprocess.run(command, cwd=cls.folder, capture_output=True, encoding="utf-8")
        assert done.returncode == 0, done.stderr
        return done.stdout

    @classmethod
    def setUpClass(cls) -> None:
        cls.folder = cls.build / "comparison"
        shutil.rmtree(cls.folder, ignore_errors=True)
        cls.folder.mkdir()
        flags = f"builtin:pairs=500,words=3-12 --vary attention=none,dot --seeds 2 {TINY}"
        cls.report = json.loads(cls.gradus("experiment", *flags.split(), "--out", "e", "--json"))
        scratch = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        cls.addClassCleanup(scratch.cleanup)
        cls.browser = Chromium(Path(scratch.name))
        cls.addClassCleanup(cls.browser.close)

    def open(self, page: str, width: int) -> Chromium:
        """Whatever it holds, a page runs without an error, fetches nothing and fits the window."""
        browser = self.browser
        browser.open(self.folder / page, width)
        browser.screenshot(self.folder / f"{Path(page).stem}-{width}.png")
        self.assertEqual(browser.reports("Runtime.exceptionThrown"), [])
        self.assertEqual(browser.reports("Log.entryAdded"), [])
        self.assertEqual(len(browser.reports("Network.requestWillBeSent")), 1)
        self.assertLessEqual(browser.run("document.documentElement.scrollWidth"), width)
        return browser

    def test_it_shows_what_the_command_printed(self) -> None:
        browser = self.open("e/index.html", 1280)
        self.assertEqual(browser.each(".verdict"), [self.report["verdicts"][0]["text"]])
        for row, variant in enumerate(self.report["variants"], 1):
            cells = browser.each(f"tbody tr:nth-child({row}) > *")
            interval = f"{variant['low']:.1f} to {variant['high']:.1f}"
            self.assertEqual(cells[:3], [variant["name"], f"{variant['score']:.1f}", interval])
            self.assertIn(f"{variant['parameters']:,}", cells)
        lines = "[...e.querySelectorAll('polyline')].map((line) => line.points.length)"
        bands = len(self.report["variants"][0]["by_length"])
        self.assertEqual(browser.each("figure", lines), [[3] * 4] * 3 + [[bands] * 2])

    def test_the_widest_gaps_come_first_with_the_models_own_heatmaps(self) -> None:
        browser = self.open("e/index.html", 1280)
        means = [int(text.split()[-1]) for text in browser.each(".side h3")]
        gaps = [abs(a - b) for a, b in zip(means[::2], means[1::2], strict=True)]
        self.assertEqual(len(gaps), 8)
        self.assertTrue(all(a >= b - 1 for a, b in zip(gaps, gaps[1:], strict=False)), gaps)
        tops = browser.each(".side", "e.getBoundingClientRect().top")
        self.assertEqual(tops[0], tops[1])
        self.assertIn("no attention", browser.each(".side")[0])

        seed = browser.each(".side h3")[1].split("seed ")[1].split(",")[0]
        model, source = f"e/attention=dot/seed-{seed}.safetensors", browser.each(".source")[0]
        printed = self.gradus("attend", model, source, "--beam", "1", "--json")
        weights = [100 * weight for row in json.loads(printed)["weights"] for weight in row]
        tips = "[...e.querySelectorAll('title')].map((tip) => tip.textContent.split(': ').at(-1))"
        for shown, weight in zip(browser.each(".heatmap", tips)[0], weights, strict=True):
            self.assertAlmostEqual(int(shown.rstrip("%")), weight, delta=0.51)

    def test_a_phone_stacks_the_variants(self) -> None:
        browser = self.open("e/index.html", 390)
        lefts = browser.each(".side", "e.getBoundingClientRect().left")
        self.assertEqual(len(set(lefts)), 1)

    def test_names_and_sentences_stay_text(self) -> None:
        shutil.copy(self.folder / "e/attention=dot/seed-1.safetensors", self.folder / NAME)
        pairs = [line.split("\t") for line in self.gradus("corpus", "builtin:test").splitlines()]
        rows = (json.dumps({"source": a + HOSTILE, "target": b + HOSTILE}) for a, b in pairs[:12])
        (self.folder / "<b>test").write_text("\n".join(rows))
        self.gradus("compare", "e/attention=dot", NAME, "<b>test", "--out", "hostile.html")
        for width in (1280, 390):
            browser = self.open("hostile.html", width)
            self.assertEqual(browser.each("tbody th"), ["attention=dot", NAME])
            self.assertIn("<b>test", browser.each("#subtitle")[0])
            self.assertIn(HOSTILE, browser.each(".source")[0])
            self.assertIn(HOSTILE, browser.each("article > .muted")[0])
            self.assertIn("no curves", browser.each("#no-curves")[0])
            self.assertEqual(browser.run("[window.ran ?? 0, document.images.length]"), [0, 0])


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    Comparison.build = Path(sys.argv.pop(1)).resolve()
    unittest.main()
