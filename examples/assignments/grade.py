"""Grades submissions against this copy's checks, for `make grade`. See docs/teaching.md."""

from __future__ import annotations

import csv
import json
import os
import random
import re
import shutil
import sys
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

from marking import ASSIGNMENTS, Assignment, Mark, mark, parts_of

# What a spreadsheet would take for a formula, a number, a date or a truth value.
NOT_TEXT = re.compile(
    r"[\W\d]|(true|false)$|(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\W*\d+$",
    re.IGNORECASE,
)


def candidates(folder: Path, assignment: Assignment) -> list[Path]:
    """The different versions of the file. A browser may have named one `my_engine (1).c`."""
    name = re.compile(rf"{assignment.file.stem}(\W.*)?\.c", re.IGNORECASE)
    found = {}
    for path in sorted(folder.rglob("*")):
        if name.fullmatch(path.name) and path.is_file() and not path.is_symlink():
            found[path.read_bytes().replace(b"\r\n", b"\n")] = path
    if len(found) > 1:
        found.pop(assignment.file.read_bytes(), None)  # the file as it was handed out
    return list(found.values())


def grade(folder: Path, assignment: Assignment, seed: int) -> list[Mark]:
    try:
        found = candidates(folder, assignment)
        if len(found) == 1:
            with TemporaryDirectory() as work:
                # Away from the student's folder, it can include only the lecturer's headers.
                copy = shutil.copyfile(found[0], Path(work, assignment.file.name))
                return mark(assignment, copy, seed)
        names = ", ".join(str(path.relative_to(folder)) for path in found)
        why = f"These versions differ, so hand in only one: {names}" if found else None
    except OSError as problem:
        why = f"A file cannot be read: {problem.strerror}"
    why = why or f"There is no file named {assignment.file.name}."
    return [Mark(part, False, why) for part in parts_of(assignment)]


def total(marks: Sequence[Mark]) -> int:
    return sum(mark.earned for mark in marks)


def feedback(assignments: Sequence[Assignment], results: Sequence[Sequence[Mark]]) -> str:
    lines = []
    for assignment, marks in zip(assignments, results, strict=True):
        most = sum(mark.part.points for mark in marks)
        lines += [f"Assignment {assignment.number}: {total(marks)} of {most} points", ""]
        for i, each in enumerate(marks):
            part = each.part
            lines.append(f"Part {part.number}, {part.title}: {each.earned} of {part.points}")
            if each.remarks and (i == 0 or each.remarks != marks[i - 1].remarks):
                lines.append(each.remarks)
        lines.append("")
    return "\n".join(lines)


def gradescope(assignments: Sequence[Assignment], results: Sequence[Sequence[Mark]]) -> str:
    tests = [
        {
            "number": f"{assignment.number}.{each.part.number}",
            "name": each.part.title,
            "score": each.earned,
            "max_score": each.part.points,
            "status": "passed" if each.passed else "failed",
            "output": each.remarks,
            "output_format": "text",
        }
        for assignment, marks in zip(assignments, results, strict=True)
        for each in marks
    ]
    return json.dumps({"score": sum(map(total, results)), "tests": tests}, indent=2) + "\n"


def students_in(folder: Path) -> list[Path]:
    entries = [p for p in sorted(folder.iterdir()) if not p.name.startswith((".", "__MACOSX"))]
    for path in entries:
        if not path.is_dir():
            print(f"{path} is not graded: each student needs a folder, so unpack any archive.")
    return [path for path in entries if path.is_dir()]


def choose_assignments(students: Sequence[Path], number: str) -> list[Assignment]:
    """Without a number, those that someone has worked on."""
    if number:
        chosen = [a for a in ASSIGNMENTS if str(a.number) == number]
        return chosen or sys.exit(f"N must be a number from 1 to {len(ASSIGNMENTS)}.")
    chosen = [
        assignment
        for assignment in ASSIGNMENTS
        if any(
            path.read_bytes().replace(b"\r\n", b"\n") != assignment.file.read_bytes()
            for student in students
            for path in candidates(student, assignment)
        )
    ]
    return chosen or sys.exit("No submission has work on an assignment. Choose one with N=.")


def main() -> None:
    one, many = os.environ["STUDENT_FOLDER"], os.environ["CLASS_FOLDER"]
    folder, out = Path(one or many).expanduser(), Path(os.environ["GRADES_FOLDER"]).expanduser()
    if one and many:
        sys.exit("Give either SUBMISSION, one student's folder, or SUBMISSIONS, a class's.")
    if not folder.is_dir():
        sys.exit(f"{folder} is not a folder.")
    if out.exists() and (not out.is_dir() or any(out.iterdir())):
        sys.exit(f"{out} may hold grades that you have edited. Remove it, or set GRADES=FOLDER.")
    students = [folder.resolve()] if one else students_in(folder)
    if not students:
        sys.exit(f"{folder} has no student's folder in it. For one student, use SUBMISSION=.")
    assignments = choose_assignments(students, "".join(sys.argv[1:]))
    seed = int(os.environ["ASSIGNMENT_SEED"] or random.randrange(1, 10**6))
    print(f"Everyone gets the same inputs. To grade on them again, add SEED={seed}.", flush=True)
    (out / "feedback").mkdir(parents=True)

    def grade_student(student: Path) -> list[str | int]:
        results = [grade(student, assignment, seed) for assignment in assignments]
        text = feedback(assignments, results)
        (out / "feedback" / f"{student.name}.txt").write_text(text, "utf-8", "replace")
        if one:
            (out / "results.json").write_text(gradescope(assignments, results), "utf-8")
        name = student.name.encode(errors="replace").decode()
        print(f"{sum(map(total, results)):5}  {name!r}", flush=True)
        name = "'" + name if NOT_TEXT.match(name) else name
        return [name, sum(map(total, results)), *(m.earned for marks in results for m in marks)]

    parts = [f"{a.number}.{p.number} {p.title}" for a in assignments for p in parts_of(a)]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        rows = list(pool.map(grade_student, students))
    # The byte order mark tells Excel that the names are UTF-8.
    with open(out / "grades.csv", "w", newline="", encoding="utf-8-sig") as file:
        table = csv.writer(file, quoting=csv.QUOTE_NONNUMERIC)
        table.writerows([["student", "total", *(f"part {part}" for part in parts)], *rows])
    print(f"The grades and the feedback are in {out}.")


if __name__ == "__main__":
    main()
