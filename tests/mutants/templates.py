"""A learner's whole path with each template: copy it, test it, and use it in every command.

python3 tests/mutants/templates.py FOLDER     with a Python that has onnxruntime
"""

import json
import os
import re
import shutil
import signal
import subprocess
import sys
import unittest
from pathlib import Path
from typing import Any

from workshop import Workshop, environment

TEMPLATES = "cell score normalizer encoder model optimizer search".split()
CORPUS = "builtin:pairs=600,words=3-7"
SMALL = "--embed 24 --hidden 32 --batch 32 --epochs 8 --lr 0.02 --threads 2 --force".split()
PAIR = ["我喜欢猫。", "I like cats."]


class Learner(unittest.TestCase):
    folder: Path
    shop: Workshop

    @classmethod
    def copy(cls, template: str) -> str:
        """Follows the template's own opening comment, and returns where the copy is."""
        text = (cls.shop.folder / f"examples/templates/{template}.c").read_text(encoding="utf-8")
        origin, place = re.findall(r"cp (\S+) (\S+)", text)[0]
        shutil.copy(cls.shop.folder / origin, cls.shop.folder / place)
        return str(place)

    def succeeds(self, *command: str) -> str:
        passed, output = self.shop.run(*command)
        self.assertTrue(passed, output)
        return output

    def fails(self, cause: str, *command: str) -> None:
        passed, output = self.shop.run(*command)
        self.assertFalse(passed, output)
        self.assertIn(cause, output)


class EveryPart(Learner):
    """All seven copies are in one build, and each is used alone."""

    places: list[str]

    @classmethod
    def setUpClass(cls) -> None:
        cls.shop = Workshop(cls.folder)
        cls.places = [cls.copy(template) for template in TEMPLATES]
        for command in (["make", "test", "T=mine"], ["make"]):
            passed, output = cls.shop.run(*command)
            assert passed, output
        shutil.rmtree(cls.shop.folder / "build/out", ignore_errors=True)
        (cls.shop.folder / "build/out").mkdir()
        pairs = cls.shop.run("build/gradus", "corpus", "builtin:test,pairs=40,words=3-7")[1]
        lines = [pair.split("\t")[0] for pair in pairs.splitlines() if "\t" in pair]
        cls.path("lines").write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")

    @classmethod
    def path(cls, name: str) -> Path:
        return cls.shop.folder / "build/out" / name

    def output(self, *command: str | Path, text: str = "") -> str:
        done = subprocess.run(
            command, cwd=self.path(""), input=text, capture_output=True, encoding="utf-8"
        )
        self.assertEqual(done.returncode, 0, done.stderr)
        return done.stdout

    def gradus(self, *arguments: str, text: str = "") -> str:
        return self.output(self.shop.folder / "build/gradus", *arguments, text=text)

    def objects(self, *arguments: str) -> list[Any]:
        return [json.loads(line) for line in self.gradus(*arguments, "--json").splitlines()]

    def train_and_resume(self, name: str, flags: list[str], launcher: list[str]) -> None:
        """A training that is killed and resumed ends in the same bytes."""
        command = [*launcher, str(self.shop.folder / "build/gradus"), "train", CORPUS, *SMALL]
        command += [*flags, "--json", "--out"]
        epochs = [json.loads(line) for line in self.output(*command, name).splitlines()[:-1]]
        self.assertLess(epochs[-1]["valid_loss"], 0.75 * epochs[0]["valid_loss"])

        stopped = name + "-stopped"
        with subprocess.Popen(
            [*command, stopped],
            cwd=self.path(""),
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        ) as training:
            assert training.stdout
            training.stdout.readline()
            training.stdout.readline()
            training.send_signal(signal.SIGTERM)
        resumed = self.output(*command, stopped, "--resume").splitlines()
        self.assertTrue(1 < len(resumed) <= len(epochs), "it should go on from a checkpoint")
        self.assertEqual(self.path(name).read_bytes(), self.path(stopped).read_bytes())

    def use_everywhere(self, name: str, flags: str) -> None:
        self.train_and_resume(name, flags.split(), [])
        settings = self.objects("info", name)[0]["settings"]
        for flag, value in re.findall(r"--(\S+) (\S+)", flags):
            self.assertEqual(str(settings[flag]), value)

        translations = self.gradus("translate", name, "lines")
        self.assertGreater(len(set(translations.splitlines())), 10)
        test = "builtin:test,pairs=200,words=3-7"
        scores = self.objects("evaluate", name, test)[0]
        self.assertGreater(scores["chrf"], 15)

        forced = [name, PAIR[0], "--target", PAIR[1]]
        for row in self.objects("attend", *forced, "--out", f"{name}.png")[0]["weights"]:
            self.assertAlmostEqual(sum(row), 1, places=4)
        self.assertEqual(self.path(f"{name}.png").read_bytes()[1:4], b"PNG")
        self.gradus("attend", name, PAIR[0], "--out", f"{name}.html")
        self.assertIn("saliency", self.path(f"{name}.html").read_text(encoding="utf-8"))
        after = self.objects("attend", name, PAIR[0], "--hide", PAIR[0][0], "--start", "they")[1]
        self.assertEqual((after["hidden"], after["target"][0].lower()), ([0], "they"))
        traced = self.objects("trace", name, PAIR[0], "--tensor", "embedding")
        self.assertEqual([trace["side"] for trace in traced], ["source", "target"])
        self.assertEqual(len(self.objects("neighbours", name, "they")[0]["neighbours"]), 10)
        self.gradus("gradients", name, *PAIR, "--out", f"{name}-flow.png")
        self.gradus("gradients", name, *PAIR, "--check")

        self.gradus("quantize", name, "--out", f"{name}-int8")
        rounded = self.objects("evaluate", f"{name}-int8", test)[0]
        self.assertAlmostEqual(rounded["chrf"], scores["chrf"], delta=2)

        self.gradus("export", name, "--out", f"{name}-onnx")
        program = self.shop.folder / "examples/translate_onnx.py"
        lines = self.path("lines").read_text(encoding="utf-8")
        theirs = self.output(sys.executable, "-B", program, f"{name}-onnx", text=lines)
        self.assertEqual(theirs, translations)

    def test_a_cell(self) -> None:
        self.use_everywhere("cell", "--cell mine")

    def test_a_score(self) -> None:
        self.use_everywhere("score", "--attention mine")

    def test_a_normalizer(self) -> None:
        for architecture, rate in ("recurrent", 0.02), ("transformer", 0.01):
            name = f"normalizer-{architecture}"
            flags = f"--architecture {architecture} --lr {rate} --epochs 12"
            self.use_everywhere(name, f"{flags} --normalizer mine --rounds 9")
            long_source = "我姐姐昨天在学校买了一本书。"
            weights = self.objects("attend", name, long_source)[0]["weights"]
            self.assertIn(0, [weight for row in weights for weight in row])

    def test_an_encoder(self) -> None:
        self.use_everywhere("encoder", "--encoder mine --reach 2")

    def test_a_model(self) -> None:
        self.use_everywhere("model", "--architecture mine")

    def test_an_optimizer(self) -> None:
        self.use_everywhere("optimizer", "--optimizer mine --rho 0.9")

    @unittest.skipUnless(shutil.which("mpirun"), "MPI is not installed")
    def test_an_optimizers_state_reaches_every_rank(self) -> None:
        """Only rank 0 reads the checkpoint, so the other would go astray without it."""
        launcher = "mpirun --allow-run-as-root --oversubscribe --bind-to none --mca btl self,vader"
        launcher += " --mca mpi_yield_when_idle 1 -n 2"
        flags = "--optimizer mine --rho 0.9 --threads 1 --epochs 150"
        self.train_and_resume("ranks", flags.split(), launcher.split())

    def test_a_search(self) -> None:
        self.gradus("train", CORPUS, *SMALL, "--out", "stock")
        same_lines = f"{PAIR[0]}\n" * 3000  # more than are translated at once

        def sample(*flags: str) -> list[str]:
            command = ["translate", "stock", "--search", "mine", *flags]
            return self.gradus(*command, text=same_lines).splitlines()

        first = sample("--seed", "1")
        self.assertGreater(len(set(first)), 20)
        self.assertNotEqual(first[:900], first[2048:2948])
        self.assertEqual(first, sample("--seed", "1", "--threads", "1"))
        self.assertNotEqual(first, sample("--seed", "2"))
        self.assertLess(len(set(sample("--temperature", "0.3"))), len(set(first)))
        greedy = self.gradus("translate", "stock", "--beam", "1", text=same_lines).splitlines()
        self.assertEqual(sample("--top-k", "1"), greedy)

        self.assertGreater(
            self.objects("evaluate", "stock", CORPUS, "--search", "mine")[0]["chrf"], 15
        )
        drawn = self.objects("attend", "stock", PAIR[0], "--search", "mine", "--out", "drawn.html")
        self.assertEqual(drawn[0]["translation"], first[0])
        self.assertIn("mine", drawn[0]["search"])

    def test_settings_are_shown_and_checked(self) -> None:
        self.assertRegex(self.gradus("train", "--help"), r"--reach N .*--encoder mine: 1")
        self.assertRegex(self.gradus("translate", "--help"), r"--top-k N .*--search mine: 10")
        train = ["build/gradus", "train", CORPUS, "--out", "build/out/refused"]
        self.fails("from 1 to 8", *train, "--encoder", "mine", "--reach", "9")
        self.fails("without --encoder mine", *train, "--reach", "2")
        self.fails("with --encoder mine", *train, "--encoder", "mine", "--bidirectional")
        self.fails("with --architecture mine", *train, "--architecture", "mine", "--layers", "2")
        self.fails(
            "from 0.001 to 100",
            "build/gradus",
            "translate",
            "m",
            "--search",
            "mine",
            "--temperature",
            "0",
        )

    def test_without_its_file_a_model_is_refused_by_name(self) -> None:
        """This is the last test by name, since it takes the copies away."""
        flags = "--cell --attention --normalizer --encoder --architecture --optimizer".split()
        for flag in flags:
            self.gradus(
                "train", CORPUS, *SMALL, "--max-steps", "1", flag, "mine", "--out", flag[2:]
            )
        for place in self.places:
            (self.shop.folder / place).unlink()
        self.succeeds("make")
        for flag, place in zip(flags[:-1], self.places, strict=False):
            self.fails(f"made without {place}", "build/gradus", "info", f"build/out/{flag[2:]}")
        self.gradus("translate", "optimizer", "lines")  # a trained model needs no optimizer


class Editing(Learner):
    def setUp(self) -> None:
        Editing.shop = Workshop(self.folder)

    def test_a_cell(self) -> None:
        cell = self.copy("cell")
        self.shop.edit(cell, "ag_tanh(ag_chunk(gates, 1, 2))", "ag_tanh(ag_chunk(gates, 0, 2))")
        self.fails("that gate is never used", "make", "test", "T=mine")
        self.shop.edit(cell, "ag_tanh(ag_chunk(gates, 0, 2))", "ag_sigmoid(ag_chunk(gates, 1, 2))")
        self.succeeds("make", "test", "T=mine")

    def test_a_score(self) -> None:
        score = self.copy("score")
        self.shop.edit(score, "ag_unsqueeze(asked, 2)", "ag_unsqueeze(ag_softmax(asked, 0), 2)")
        self.fails("along the batch axis", "make", "test", "T=mine")
        self.shop.edit(score, "ag_softmax(asked, 0)", "ag_tanh(asked)")
        self.succeeds("make", "test", "T=mine")

    def test_a_first_step_that_fails_points_at_the_layer_and_its_test(self) -> None:
        cell = self.copy("cell")
        train = ["build/gradus", "train", "builtin:pairs=300,words=30-60", "--cell", "mine"]
        train += ["--out", "build/broken", "--force", "--max-steps", "1"]
        self.shop.edit(
            cell, "ag_sigmoid(ag_chunk(gates, 0, 2))", "ag_scale(ag_chunk(gates, 0, 2), 9)"
        )
        self.succeeds("make")
        self.fails(f"Look at {cell}: the state grows without bound", *train)
        self.fails("make test T=mine", *train)
        self.shop.edit(cell, "ag_tanh(ag_chunk(gates, 1, 2))", "ag_tanh(gates)")
        self.succeeds("make")
        self.fails("make check", *train)

    def test_watch_tests_again_at_each_save(self) -> None:
        with subprocess.Popen(
            ["make", "watch", "T=lstm"],
            cwd=self.shop.folder,
            env=environment(),
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            start_new_session=True,
        ) as watch:

            def next_round() -> str:
                assert watch.stdout
                said = ""
                while "Waiting for a change" not in (line := watch.stdout.readline()) and line:
                    said += line
                return said

            signal.alarm(900)  # rather than wait for ever
            try:
                self.assertIn("100%", next_round())
                self.shop.edit("nn/layers/cells/lstm.c", "ag_tanh(c)", "c")
                self.assertIn("tanh", next_round())
            finally:
                signal.alarm(0)
                os.killpg(watch.pid, signal.SIGTERM)


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    signal.signal(signal.SIGALRM, signal.default_int_handler)
    Learner.folder = Path(sys.argv.pop(1))
    unittest.main()
