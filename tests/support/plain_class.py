"""Builds a plain nbgrader class, with invented students, that uses nothing from fermi_edu."""

import copy
from pathlib import Path
from unittest import mock

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from nbgrader import api
from nbgrader.converters import GenerateAssignment

from fermi_edu.grading.course import open_course

KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}


def _marked(cell, grade_id, **flags):
    roles = dict.fromkeys(("grade", "solution", "locked", "task"), False)
    cell.metadata["nbgrader"] = {"schema_version": 3, "grade_id": grade_id, **roles, **flags}
    return cell


def given(grade_id, source):
    return _marked(new_code_cell(source), grade_id, locked=True)


def answer(grade_id, solution):
    return _marked(new_code_cell(f"### BEGIN SOLUTION\n{solution}\n### END SOLUTION"), grade_id, solution=True)


def check(grade_id, source, points=1):
    return _marked(new_code_cell(source), grade_id, grade=True, locked=True, points=points)


def essay(grade_id, points):
    return _marked(new_markdown_cell("A model answer."), grade_id, grade=True, solution=True, points=points)


def task(grade_id, points):
    return _marked(new_markdown_cell("Keep your code tidy."), grade_id, task=True, locked=True, points=points)


def hidden(source):
    return f"### BEGIN HIDDEN TESTS\n{source}\n### END HIDDEN TESTS"


def notebook(*cells):
    return new_notebook(
        cells=[new_code_cell(c) if isinstance(c, str) else c for c in cells], metadata={"kernelspec": KERNEL}
    )


RIGHT = {"double": "def double(x):\n    return 2 * x", "root": "def root(x):\n    return math.sqrt(x)"}
WRONG = {"double": "def double(x):\n    return x * x", "root": "def root(x):\n    return x / 2"}


def homework(*more):
    """Doubling is worth 2 points and the root 3. Each WRONG answer passes only the visible test."""
    return notebook(
        new_markdown_cell("# Doubling and roots"),
        given("setup", "import math"),
        answer("double", RIGHT["double"]),
        check("double_test", "assert double(2) == 4\n" + hidden("assert double(7) == 14"), 2),
        answer("root", RIGHT["root"]),
        check("root_test", "assert root(4) == 2\n" + hidden("assert math.isclose(root(81), 9)"), 3),
        *more,
    )


class PlainClass:
    """A class with one released assignment, "hw"."""

    def __init__(self, root, source=None, config="", **other_notebooks):
        self.root = Path(root)
        self.root.mkdir(parents=True, exist_ok=True)
        (self.root / "nbgrader_config.py").write_text(
            f'c = get_config()\nc.CourseDirectory.course_id = "t"\n{config}\n'
        )
        self.course = open_course(self.root)
        self.course.source("hw").mkdir(parents=True)
        for name, written in {"hw": source or homework(), **other_notebooks}.items():
            self.write_source(written, name)
        directory = open_course(self.root).directory
        directory.assignment_id = "hw"
        # nbgrader would start alembic to learn this, which takes longer than most tests.
        with mock.patch.object(api, "get_alembic_version", return_value="e43177bfe90b"):
            GenerateAssignment(coursedir=directory, config=copy.deepcopy(self.course.config)).start()

    def write_source(self, source, name="hw"):
        nbformat.write(source, self.course.source("hw") / f"{name}.ipynb")

    def hand_in(self, student, answers=RIGHT, first=(), last=(), name="hw"):
        """Fill in the released notebook, with cells of the student's own before and after it."""
        filled = nbformat.read(self.course.release("hw") / f"{name}.ipynb", 4)
        for cell in filled.cells:
            cell.source = answers.get(cell.metadata.get("nbgrader", {}).get("grade_id"), cell.source)
        filled.cells = [*map(new_code_cell, first), *filled.cells, *map(new_code_cell, last)]
        path = self.course.submitted("hw", student) / f"{name}.ipynb"
        path.parent.mkdir(parents=True, exist_ok=True)
        nbformat.write(filled, path)
        return path

    def graded(self, student, name="hw"):
        return nbformat.read(self.course.autograded("hw", student) / f"{name}.ipynb", 4)

    def grades(self, student, name="hw"):
        """Each cell's automatic score, manual score and need of a marker, read with nbgrader's own interface."""
        with self.course.gradebook() as gradebook:
            grades = gradebook.find_submission_notebook(name, "hw", student).grades
            return {grade.name: (grade.auto_score, grade.manual_score, grade.needs_manual_grade) for grade in grades}

    def scores(self):
        with self.course.gradebook() as gradebook:
            return {found.student_id: found.score for found in gradebook.assignment_submissions("hw")}
