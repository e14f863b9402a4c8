"""A beginner's slips, typed cell by cell into IPython, and what the check then says."""

import pytest
from IPython.core.interactiveshell import InteractiveShell

SET_UP = """
from fermi_edu.notebooks import Assignment, Checker
practice, assignment = Checker("00-welcome"), Assignment("any")
"""


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))
    shell = InteractiveShell(user_ns={})
    shell.run_cell(SET_UP)
    yield lambda *cells: [shell.run_cell(cell) for cell in cells][-1]
    shell.restore_sys_module_state()


def box(result):
    return result.result.mimebundle()[0]["text/html"]


@pytest.mark.parametrize(
    ("name", "typed", "words"),
    [
        ("one_of_each", "one_of_each = 50%", "SyntaxError"),
        ("one_of_each", "one_of_each = half", "NameError"),
        ("one_of_each", "one_of_eahc = 0.5", "sets <code>one_of_eahc</code>"),
        ("one_of_each", "One_Of_Each = 0.5", "sets <code>One_Of_Each</code>"),
        ("minutes_in", "def minute_in(days):\n    return days * 1440", "sets <code>minute_in</code>"),
        ("minutes_in", "def minutes_in(days):\nreturn days * 1440", "IndentationError"),
        ("minutes_in", "def minutes_in(days):\n    print(days * 1440)\n    return ...", "only shows a value"),
        ("minutes_in", "def minutes_in(days):\n    print(days * 1440)", "only shows a value"),
    ],
)
def test_a_slip_is_named(run, name, typed, words):
    shown = box(run(f"{name} = ...", typed, f"practice.check({name!r})"))
    assert words in shown
    assert "Not attempted" not in shown


def test_an_assignment_names_a_slip_too(run):
    assert "SyntaxError" in box(run("chance = 5%", "assignment.check('chance', points=1, expect='float')"))


def test_a_verdict_on_an_earlier_answer_says_so_and_keeps_its_score(run):
    result = run("one_of_each = 0.5", "one_of_each = 1 /", "practice.check('one_of_each')")
    assert "Take care" in box(result)
    assert repr(result.result) == "1"


@pytest.mark.parametrize(
    "cells",
    [
        ["def minutes_in(days):\n    print(days)\n    return days * 1440"],
        ["def minutes_in(days): return days * 1440", "1 / 0"],
        ["def minutes_in(days): return days * 1440", "minutes_in_a_day = 1440"],
        ["minutes = 1440\nminutes_in, other = lambda days: days * minutes, 0"],
    ],
)
def test_sound_work_gets_no_warning(run, cells):
    shown = box(run(*cells, "practice.check('minutes_in')"))
    assert "Right" in shown
    assert "Take care" not in shown


def test_an_interrupted_check_stops_with_one_line(run, capsys):
    result = run("def minutes_in(days): raise KeyboardInterrupt", "practice.check('minutes_in')")
    assert isinstance(result.error_in_exec, KeyboardInterrupt)
    (line,) = capsys.readouterr().out.splitlines()
    assert "a loop that never ends" in line
