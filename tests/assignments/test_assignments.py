"""The assignments, their grading and the handout, through make: make test-assignments"""

import csv
import json
import os
import shutil
import subprocess
import tarfile
import tempfile
import unittest
from pathlib import Path

from marking import ASSIGNMENTS, HERE, ROOT, Assignment

ENGINE = (HERE / "solutions/my_engine.c").read_text(encoding="utf-8")


def make(*arguments: str, folder: Path = ROOT) -> tuple[bool, str]:
    outer = ("MAKEFLAGS", "MAKELEVEL", "ARGS")
    done = subprocess.run(
        ["make", *arguments],
        cwd=folder,
        env={name: value for name, value in os.environ.items() if name not in outer},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
    )
    return done.returncode == 0, done.stdout


def solution(assignment: Assignment) -> str:
    return (HERE / "solutions" / assignment.file.name).read_text(encoding="utf-8")


def engine_whose_tanh_does(statement: str) -> str:
    head = "my_matrix *my_tanh(my_matrix *x)\n{\n"
    assert head in ENGINE
    return "#include <unistd.h>\n" + ENGINE.replace(head, head + statement + "\n")


class Assignments(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(tempfile.mkdtemp())
        self.addCleanup(shutil.rmtree, self.folder)

    def hand_in(self, path: str, text: str) -> None:
        (self.folder / path).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / path).write_bytes(text.encode())

    def test_each_fails_as_shipped_and_passes_with_its_solution(self) -> None:
        self.assertEqual(len(ASSIGNMENTS), 5)
        for assignment in ASSIGNMENTS:
            passed, said = make("assignment", f"N={assignment.number}")
            self.assertFalse(passed)
            self.assertIn("is not written yet", said)
            self.assertIn("You have 0 of 100 points", said)
            passed, said = make("assignment", f"N={assignment.number}", f"FROM={HERE}/solutions")
            self.assertTrue(passed, said)
            self.assertIn("You have 100 of 100 points", said)
        self.assertIn("architecture=my_seq2seq", said)

    def test_a_slip_gets_the_hint_for_its_cause(self) -> None:
        for number, part, right, wrong, hint in SLIPS:
            with self.subTest(wrong):
                text = solution(ASSIGNMENTS[number - 1])
                self.assertIn(right, text)
                self.hand_in(ASSIGNMENTS[number - 1].file.name, text.replace(right, wrong, 1))
                passed, said = make(
                    "assignment", f"N={number}", f"PART={part}", "SEED=1", f"FROM={self.folder}"
                )
                self.assertFalse(passed)
                self.assertIn(hint, said)

    def test_a_broken_submission_loses_only_its_own_points(self) -> None:
        work = {
            "李明/project/my_engine (1).c": "\ufeff" + ENGINE.replace("\n", "\r\n"),
            "=1+1/my_engine.c": ENGINE,
            "007/notes.txt": "",
            "typo/my_engine.c": ENGINE + "}",
            "twice/my_engine.c": ENGINE,
            "twice/old/my_engine.c": ENGINE + "\n",
            "borrows/my_engine.c": '#include "examples/assignments/solutions/my_engine.c"\n',
            "crashes/my_engine.c": engine_whose_tanh_does("*(volatile int *)0 = 1;"),
            "loops/my_engine.c": engine_whose_tanh_does('for (;;) puts("again");'),
            "exits/my_engine.c": engine_whose_tanh_does("exit(0);"),
            "eats/my_engine.c": engine_whose_tanh_does(
                "for (;;) *(volatile char *)malloc(1 << 24) = 1;"
            ),
            "waits/my_engine.c": ENGINE.replace(
                "double rate)\n{\n", "double rate)\n{\ngetchar(); extern int pause(void); pause();"
            ),
        }
        for path, text in work.items():
            self.hand_in(f"class/{path}", text)
        command = ["grade", f"SUBMISSIONS={self.folder}/class", f"GRADES={self.folder}/out"]
        passed, said = make(*command)
        self.assertTrue(passed, said)
        with open(self.folder / "out/grades.csv", encoding="utf-8-sig", newline="") as file:
            totals = {row["student"]: int(row["total"]) for row in csv.DictReader(file)}
        self.assertEqual(
            totals,
            {"李明": 100, "'=1+1": 100, "waits": 80}
            | dict.fromkeys(["'007", "typo", "twice", "borrows"], 0)
            | dict.fromkeys(["crashes", "loops", "exits", "eats"], 65),
        )
        for student, words in {
            "007": "no file named my_engine.c",
            "typo": "error",
            "twice": "hand in only one",
            "borrows": "includes another .c file",
            "crashes": "at my_engine.c, line",
            "waits": "stopped after 15 seconds",
        }.items():
            self.assertIn(words, (self.folder / f"out/feedback/{student}.txt").read_text("utf-8"))

        passed, said = make(*command)
        self.assertFalse(passed)
        self.assertIn("grades that you have edited", said)

    def test_one_submission_gets_results_for_gradescope(self) -> None:
        self.hand_in("one/my_engine.c", engine_whose_tanh_does("return x;"))
        passed, said = make("grade", f"SUBMISSION={self.folder}/one", f"GRADES={self.folder}/out")
        self.assertTrue(passed, said)
        results = json.loads((self.folder / "out/results.json").read_text("utf-8"))
        self.assertEqual([test["score"] for test in results["tests"]], [20, 15, 15, 0, 15, 0, 0])
        self.assertEqual(results["score"], 65)
        self.assertIn("Hint:", results["tests"][3]["output"])

    def test_the_handout_has_no_solutions_and_builds(self) -> None:
        passed, said = make("handout")
        self.assertTrue(passed, said)
        with tarfile.open(ROOT / "build/gradus-handout.tar.gz") as archive:
            self.assertEqual([name for name in archive.getnames() if "solution" in name], [])
            archive.extractall(self.folder)
        copy = self.folder / "gradus"
        self.assertIn("is not written yet", make("assignment", "N=1", "CFLAGS=-O1", folder=copy)[1])
        (copy / ASSIGNMENTS[0].file.relative_to(ROOT)).write_text(ENGINE, encoding="utf-8")
        self.assertIn("100 of 100", make("assignment", "N=1", "CFLAGS=-O1", folder=copy)[1])
        self.assertIn("is partly solved", make("handout", "CFLAGS=-O1", folder=copy)[1])


# The assignment, the part, what the solution has, what a student might write, and the hint.
SLIPS = [
    (2, 2, "ag_mul(output, ag_tanh(c))", "ag_mul(output, c)", "between the new c and h"),
    (
        2,
        3,
        "state.c = choose(real, next.c, state.c)",
        "state.c = next.c",
        "changes the state of a sentence that has ended",
    ),
    (2, 4, "sqrt(squares)", "nn_gradient_norm(parameters)", "calls nn_gradient_norm"),
    (3, 2, "ag_mask(scores, mask, -1e30)", "ag_mul(scores, mask)", "padding still takes a share"),
    (
        3,
        3,
        "{ag_concat(last[0], last[1], 1)}",
        "{ag_scale(ag_concat(last[0], last[1], 1), 0)}",
        "encoder's final states",
    ),
    (
        5,
        5,
        "ag_reshape(rows, AG_SHAPE(b",
        "ag_reshape(ag_scale(rows, 3), AG_SHAPE(b",
        "scaled already",
    ),
    (3, 4, "1.0 / real", "1.0 / places", "still in the count"),
    (4, 2, "state, rows, parents)", "state, rows, (int[MY_MOST_BEAM]){0})", "of another row"),
    (4, 4, "+= so_far <= allowed", "+= allowed > 0", "only as often as the reference"),
    (5, 1, "key <= query", "key < query", "may look at itself"),
    (5, 3, "ag_transpose(found.context, 1, 2)", "found.context", "does not undo the split"),
]
