"""What the build writes around a question."""

import pytest

from fermi_edu.errors import UserError
from fermi_edu.notebooks.cells import data_cell, terms
from fermi_edu.questions import Questions


@pytest.mark.parametrize(
    ("answer", "says_to_round"),
    [(lambda: 1440, False), (lambda: (52.0, 100), False), (lambda: (20, 59.04), True), (lambda d: d.n / 2, True)],
)
def test_only_an_answer_that_can_be_rounded_says_how_far(answer, says_to_round):
    questions = Questions(student_data=lambda rng: {"n": rng.randint(100)})
    assert ("nearest whole" in terms(questions.value(decimals=0)(answer), show_points=False)) == says_to_round


def test_data_made_by_a_lambda_are_refused():
    with pytest.raises(UserError, match="written with def"):
        data_cell("assignment", lambda rng: {"n": rng.randint(100)})
