"""What a %%c cell says when it goes wrong, without a browser: make cell-test"""

import contextlib
import io
import signal
import sys
import unittest
from importlib import import_module
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "notebooks"))
course = import_module("course")


def run(cell: str) -> str:
    course.choices["N"] = "2"
    with contextlib.redirect_stdout(io.StringIO()) as output:
        try:
            course.c("", cell)
        except course.Failed as failure:
            print(failure)
    return output.getvalue()


class Cells(unittest.TestCase):
    def assert_in_order(self, text: str, *pieces: str) -> None:
        place = 0
        for piece in pieces:
            self.assertIn(piece, text[place:], text)
            place = text.index(piece, place)

    def test_a_crash_keeps_the_output_and_shows_its_line(self) -> None:
        said = run('printf("so far");\nint *nowhere = NULL;\n*nowhere = 1;\n')
        self.assert_in_order(said, "so far", "crashed", "this cell, line 4", "*nowhere = 1;")

    def test_a_shape_error_shows_its_line(self) -> None:
        said = run(
            'puts("so far");\nag_tensor *x = ag_constant(AG_SHAPE(2, 3), NULL);\nag_matmul(x, x);'
        )
        self.assert_in_order(said, "so far", "[2, 3] by [2, 3]", "this cell, line 4")

    def test_an_interrupt_shows_its_line(self) -> None:
        said = run(
            f'#include <signal.h>\nputs("so far");\nraise({signal.SIGINT:d});\nputs("late");'
        )
        self.assert_in_order(said, "so far", "interrupted", "this cell, line 4")
        self.assertNotIn("late", said)

    def test_every_way_to_write_a_program_runs(self) -> None:
        twice = "static int twice(int x) { return 2 * x; }\n"
        for cell in (
            'int main (void)\n{\n    printf("%d\\n", 42);\n}\n',
            twice + 'int\nmain() { printf("%d\\n", twice(21)); }',
            twice + 'printf("%d\\n", twice(21));',
            '/* int main(void) { */ if (1) { printf("%d\\n", 42); }',
        ):
            self.assertEqual(run(cell), "42\n", cell)

    def test_a_cell_that_cannot_run_says_why(self) -> None:
        self.assertIn("nothing to run", run("int one(void) { return 1; }"))
        self.assertIn(
            "functions come first", run('puts("a");\nint one(void) { return 1; }\none();')
        )
        self.assertIn("this cell:3:", run("int x = 1;\nx = y;"))


if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job starts without it
    unittest.main()
