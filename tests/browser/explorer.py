"""Uses the explorer in headless Chromium: python3 tests/browser/explorer.py BUILD_DIR

pages.c and the command write the pages. They stay in BUILD_DIR/explorer, with screenshots.
"""

import json
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from chromium import Chromium

HOSTILE = [
    "</script><script>window.ran=1</script>",
    '<img src=x onerror="window.ran=1">',
    "<!--<script>",
    "a\u2028b\nc",
    '"DATA" /* SCRIPTS */ \\ &amp; ${x}',
    "\ufffd",
]
FIRST, SECOND = ".card:nth-child(1)", ".card:nth-child(2)"
LIBRARY = 6  # the word's position in the first model's translation


class Explorer(unittest.TestCase):
    build: Path
    folder: Path
    browser: Chromium

    @classmethod
    def setUpClass(cls) -> None:
        cls.folder = cls.build / "explorer"
        cls.folder.mkdir(exist_ok=True)
        subprocess.run([cls.build / "programs/tests/browser/pages", cls.folder], check=True)
        scratch = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        cls.addClassCleanup(scratch.cleanup)
        cls.browser = Chromium(Path(scratch.name))
        cls.addClassCleanup(cls.browser.close)

    def gradus(self, *arguments: str) -> str:
        command = [str(self.build / "gradus"), *arguments]
        done = subprocess.run(command, cwd=self.folder, capture_output=True, encoding="utf-8")
        self.assertEqual(done.returncode, 0, done.stderr)
        return done.stdout

    def train(self, model: str, *arguments: str) -> None:
        small = "--threads 1 --embed 16 --hidden 32 --batch 64 --epochs 2 --lr 0.02 --force"
        self.gradus("train", "builtin", "--out", model, *small.split(), *arguments)

    def open(self, name: str, width: int = 1440) -> Chromium:
        self.page = self.folder / f"{name}.html"
        self.browser.open(self.page, width)
        return self.browser

    def tearDown(self) -> None:
        """No page may throw, complain, fetch anything or spill out of the window."""
        browser = self.browser
        browser.screenshot(self.folder / f"{self.id().split('.test_')[-1]}.png")
        self.assertEqual(browser.reports("Runtime.exceptionThrown"), [])
        self.assertEqual(browser.reports("Log.entryAdded"), [])
        requests = browser.reports("Network.requestWillBeSent")
        self.assertEqual([sent["request"]["url"] for sent in requests], [self.page.as_uri()])
        self.assertTrue(browser.run("document.documentElement.scrollWidth <= innerWidth"))

    def open_tree(self) -> None:
        self.browser.click("summary")
        self.browser.wait_for("document.querySelector('.beam .node')")

    def rows(self, selector: str) -> list[str]:
        parts = "[...e.children].map((part) => part.textContent).filter(Boolean).join(' ')"
        return list(self.browser.each(f"{selector} li", parts))

    def test_models_stand_side_by_side(self) -> None:
        browser = self.open("models", width=1280)
        self.assertEqual(browser.each("h2"), ["with attention epoch 4", "vanilla "])
        self.assertEqual(len(set(browser.each(".card", "e.offsetTop"))), 1)
        self.assertEqual(browser.each(f"{FIRST} .word .unknown"), ["馆"])
        self.assertEqual(len(browser.each(f"{FIRST} circle.ring")), 11)
        self.assertIn("No attention", browser.each(f"{SECOND} .matrix .note")[0])
        left = "Math.round(e.getBoundingClientRect().left)"
        self.assertEqual(browser.each(".gloss", left)[3], browser.each(".source .word", left)[4])

    def test_hovering_shows_links_weights_and_alternatives(self) -> None:
        browser = self.open("models")
        browser.hover(".target .word", LIBRARY)
        self.assertEqual(self.rows(".weights")[0], "书 library 80.0%")
        self.assertEqual(len(browser.each(".weights .ring")), 3)  # also the two that it missed
        self.assertEqual(
            self.rows(".alternatives"), ["library 75.0%", "bookshop 12.5%", "school 5.0%"]
        )
        ends = "[0, e.getTotalLength()].map((at) => e.getPointAtLength(at).x)"
        middle = "e.offsetLeft + e.offsetWidth / 2"
        source = browser.each(".source .word", middle)[5]
        target = browser.each(".target .word", middle)[LIBRARY]
        self.assertEqual(browser.each(".lit", ends), [[source, target]])
        self.assertEqual(browser.each(f"{SECOND} .chosen"), ["library"])

    def test_source_words_and_heatmap_rows_answer_too(self) -> None:
        browser = self.open("models")
        browser.hover(".source .word", 1)
        self.assertEqual(self.rows(".weights")[0], "yesterday 80.0%")
        browser.hover(".matrix rect[fill=transparent]", 3)
        self.assertEqual(browser.each(f"{FIRST} .chosen"), ["book"])
        browser.hover("h1")
        self.assertEqual(browser.each(".chosen, .lit, li"), [])

    def test_the_keyboard_reaches_words(self) -> None:
        browser = self.open("models")
        for key in ["Tab"] * 5 + ["ArrowRight"]:  # past the four controls
            browser.press(key)
        self.assertEqual(browser.each(f"{FIRST} .chosen"), ["昨"])
        self.assertEqual(self.rows(".weights")[0], "yesterday 80.0%")
        browser.press("Escape")
        self.assertEqual(browser.each(".chosen"), [])

    def test_switching_to_saliency(self) -> None:
        browser = self.open("models")
        browser.click(".target .word", LIBRARY)
        browser.click("#saliency")
        self.assertEqual(self.rows(f"{FIRST} .weights")[0], "馆 library 55.0%")
        self.assertEqual(len(browser.each(".matrix .cells")), 2)

    def test_sliding_through_epochs_keeps_the_clicked_word(self) -> None:
        browser = self.open("models")
        browser.click(".target .word", LIBRARY)
        browser.drag(browser.locate("#slider", across=0.97), browser.locate("#slider", across=0))
        self.assertEqual(browser.each("#epoch"), ["epoch 1"])
        self.assertEqual(self.rows(".weights")[0], "书 library 20.0%")
        browser.press("ArrowRight")
        self.assertEqual(self.rows(".weights")[0], "书 library 40.0%")

    def test_play_runs_from_the_first_epoch_to_the_last(self) -> None:
        browser = self.open("models")
        browser.run(
            "seen = []; new MutationObserver(() => seen.push(byId('epoch').value))"
            ".observe(byId('epoch'), {childList: true})"
        )
        browser.click("#play")
        browser.wait_for("byId('play').textContent === 'Play'")
        self.assertEqual(browser.run("seen"), [f"epoch {n}" for n in (1, 2, 3, 4)])

    def test_opening_the_beam_tree(self) -> None:
        browser = self.open("models")
        self.assertEqual(len(browser.each("summary")), 1)
        self.assertEqual(browser.each(".beam .node"), [])
        self.open_tree()
        self.assertEqual(browser.each(".beam .winning bdi"), ["i", "read", "your", "book", "<eos>"])
        self.assertEqual(browser.each(".step:nth-of-type(2) bdi"), ["i", "yesterday", "we"])
        self.assertEqual(len(browser.each(".beam .node.finished")), 2)
        browser.hover(".beam .node.pruned", 2)
        self.assertEqual(browser.each(".hypothesis"), ["Probability 5.5%: yesterday i saw"])
        self.assertEqual(len(browser.each(".edge.traced")), 3)

    def test_the_tree_shows_the_score_by_which_a_less_likely_translation_won(self) -> None:
        browser = self.open("models")
        self.open_tree()
        self.assertIn("score = log probability ÷ length + review", browser.each(".why")[0])
        self.assertIn("length penalty", browser.each(".why")[0])
        self.assertEqual(
            browser.each(".ranking tbody tr", "[...e.cells].map((c) => c.textContent).join('|')"),
            [
                "i read your book <eos>|−1.20|5|−0.24|+0.40|0.16",
                "i read <eos>|−1.05|3|−0.35|+0.10|−0.25",
            ],
        )
        self.assertEqual(browser.each(".winning .score"), ["score 0.16"])

    def test_a_word_that_the_other_model_lacks_marks_nothing_there(self) -> None:
        browser = self.open("models")
        browser.hover(".target .word", 1)
        self.assertEqual(browser.each(".chosen"), ["read"])
        self.assertEqual(browser.each(f"{SECOND} .readout"), ["This translation has no “read”."])

    def test_hostile_labels_stay_text(self) -> None:
        browser = self.open("hostile")
        self.open_tree()
        for selector in (".source .word", ".target .word", ".gloss", ".beam bdi"):
            self.assertEqual(browser.each(selector), HOSTILE)
        self.assertEqual(browser.each("h1, .name, #subtitle"), [HOSTILE[n] for n in (0, 2, 1)])
        for index, label in enumerate(HOSTILE):
            browser.hover(".beam button", index)
            self.assertEqual(browser.each(".hypothesis b"), [" ".join(HOSTILE[: index + 1])])
            browser.hover(".target .word", index)
            self.assertEqual(self.rows(".alternatives"), [f"{label} NaN"])
        self.assertEqual(browser.each(".ranking bdi"), [" ".join(HOSTILE[:2])])
        self.assertIsNone(browser.run("window.ran"))
        self.assertEqual(browser.run("[document.images.length, document.scripts.length]"), [0, 2])

    def test_one_token_needs_no_other_controls(self) -> None:
        browser = self.open("short")
        self.assertEqual(browser.each("#slider, summary, .key-link, .key-unknown"), [])
        self.assertEqual(browser.each(".switch :disabled"), ["Saliency"])
        browser.hover(".target .word")
        self.assertEqual(self.rows(".weights"), ["很 100.0%"])

    def test_the_end_of_a_long_sentence(self) -> None:
        browser = self.open("long")
        browser.hover(".target .word", 127)
        self.assertEqual(self.rows(".weights")[0], "好 100.0%")
        self.assertTrue(
            browser.each(".weights", "e.getBoundingClientRect().bottom < innerHeight")[0]
        )

    def test_a_long_sentence_keeps_its_labels_in_sight_and_its_saliency_bright(self) -> None:
        browser = self.open("long")
        browser.click("#saliency")
        self.assertEqual(len(browser.each(".cells rect[fill='#fde725']")), 128)
        browser.run("scrollTo(0, 1e5); document.querySelector('.grid .scroll').scrollLeft = 1e5")
        browser.wait_for("document.querySelector('.columns').scrollLeft > 0")
        on_top = (
            "((box) => e === document.elementFromPoint(box.x + box.width / 2,"
            " box.y + box.height / 2))(e.getBoundingClientRect())"
        )
        self.assertEqual(browser.each(".grid text:last-of-type", on_top), [True, True])
        right = "Math.round(e.getBoundingClientRect().right)"
        self.assertEqual(browser.each(".columns svg", right), browser.each(".cells", right))

    def test_the_translation_of_a_long_sentence_is_four_tabs_away(self) -> None:
        browser = self.open("long")
        for key in ["Tab"] * 4:
            browser.press(key)
        self.assertEqual(browser.each(".target .chosen"), ["very"])
        browser.press("End")
        self.assertEqual(browser.each(".target .word:last-child.chosen"), ["good"])

    def test_heads_share_a_card_under_an_overview(self) -> None:
        self.train("heads.safetensors", "--architecture", "transformer", "--layers", "2")
        arguments = ["heads.safetensors", "我想喝茶。", "--heads", "--out", "heads.html", "--json"]
        heads = [json.loads(line) for line in self.gradus("attend", *arguments).splitlines()]
        browser = self.open("heads", width=1280)
        self.assertEqual(browser.each(".heads button"), [head["model"] for head in heads])
        self.assertLess(browser.run("document.documentElement.scrollHeight"), 1300)
        browser.click(".target .word", 1)
        for index in (6, 1):
            browser.click(".heads button", index)
            self.assertEqual(browser.each(".detail"), [heads[index]["model"]])
            strongest = float(self.rows(".weights")[0].split()[-1].rstrip("%"))
            self.assertAlmostEqual(strongest, 100 * max(heads[index]["weights"][1]), delta=0.11)
        browser.click("#saliency")
        self.assertEqual(browser.each(".heads"), [])
        self.assertIn("same for every head", browser.each(".no-heads")[0])
        self.tearDown()

        (self.folder / "two.txt").write_text("我想喝茶。\n他喝茶。她看书。\n", encoding="utf-8")
        change = ["--hide", "茶", "--start", "They", "--title", HOSTILE[1]]
        self.gradus("attend", "heads.safetensors", "two.txt", *change, "--out", "what-if.html")
        browser = self.open("what-if", width=1280)
        self.assertEqual(browser.each("#heading"), [HOSTILE[1]])
        for key in ("Tab", "ArrowDown"):
            browser.press(key)
        self.assertEqual(browser.each("h1"), ["他喝茶。她看书。"])
        self.assertEqual(browser.each(".name")[0], "before")
        self.assertEqual(browser.each(".word .hidden, .word .forced"), ["茶", "They"])
        self.open_tree()
        self.assertEqual(len(browser.each(".ranking")), 2)

    def test_the_pages_that_the_command_writes(self) -> None:
        source = self.gradus("corpus", "builtin:test").split("\t")[0]
        self.train("real.safetensors", "--watch", source)
        browser = self.open("real.watch")
        self.assertEqual(browser.each("#epoch"), ["epoch 2"])
        self.assertTrue(browser.each(".matrix circle.ring"))
        browser.click(".target .word", 1)
        trained = self.rows(".weights")
        browser.drag(browser.locate("#slider", across=0.97), browser.locate("#slider", across=0))
        self.assertEqual(browser.each("#epoch"), ["epoch 0"])
        self.assertNotEqual(self.rows(".weights"), trained)
        self.tearDown()

        models = ["real.safetensors"] * 2
        printed = self.gradus(
            "attend", *models, source + HOSTILE[0], "--out", "real.html", "--json"
        )
        reading = json.loads(printed.splitlines()[0])
        browser = self.open("real")
        self.assertEqual(browser.each(".name"), ["real.safetensors", "real.safetensors (2)"])
        self.assertEqual(browser.each("h1"), [source + HOSTILE[0]])
        self.assertEqual(browser.each(f"{FIRST} .target .word"), reading["target"])
        browser.click(".target .word", 1)
        attention = self.rows(f"{FIRST} .weights")
        strongest = float(attention[0].split()[-1].rstrip("%"))
        self.assertAlmostEqual(strongest, 100 * max(reading["weights"][1]), delta=0.11)
        self.assertEqual(len(self.rows(f"{FIRST} .alternatives")), 5)
        browser.click("#saliency")
        self.assertNotEqual(self.rows(f"{FIRST} .weights"), attention)
        self.open_tree()
        for token, word in zip(browser.each(".beam .winning bdi"), reading["target"], strict=True):
            if token not in ("<word>", "<number>", "<unk>"):  # a gap, which was filled later
                self.assertEqual(token.lower(), word.lower())
        self.assertIsNone(browser.run("window.ran"))

    def test_a_phone(self) -> None:
        browser = self.open("models", width=390)
        browser.click(".target .word", 1)
        self.assertEqual(self.rows(".weights")[0], "看 read 80.0%")
        self.open_tree()
        browser.click(".node.winning.finished")
        browser.hover("h1")
        self.assertEqual(browser.each(".hypothesis b"), ["i read your book <eos>"])
        self.assertEqual(browser.each(".hypothesis", "e.scrollWidth <= e.clientWidth"), [True])


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    Explorer.build = Path(sys.argv.pop(1)).resolve()
    unittest.main()
