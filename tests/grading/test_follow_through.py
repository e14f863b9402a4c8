"""The grader follows a slip through from the answers that it already has."""

import pytest

from fermi_edu.grading.single import run_notebook
from fermi_edu.notebooks.build import answer_cell, source_notebook
from fermi_edu.notebooks.catalogue import assignment_sources
from fermi_edu.notebooks.declarations import load_questions

PAGE = next(page for page in assignment_sources() if page.name.startswith("assignment02"))
ONE_TAIL = "def beta_interval(a, b, level):\n    return stats.beta.ppf([1 - level, level], a, b)"
HANGS = """
def beta_interval(a, b, level):
    while level not in (0.9, 0.95):
        pass
    return stats.beta.interval(level, a, b)
"""


@pytest.mark.parametrize("answer", [ONE_TAIL, HANGS], ids=["a slip", "a hang on hidden cases"])
def test_a_faulty_function_does_not_cost_the_answer_that_is_built_on_it(answer, tmp_path):
    notebook, questions = source_notebook(PAGE), load_questions(PAGE.declarations)
    answer_cell(notebook, "beta_interval").source = answer
    marks = run_notebook(notebook, tmp_path, questions=questions, secret="secret", seconds=4).marks
    assert [mark.question for mark in marks if mark.question and mark.score < mark.points] == ["beta_interval"]
