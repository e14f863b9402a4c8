"""What version 0.1.0 put in learners' hands must keep working. The files in released/ are its own output."""

import json
from pathlib import Path

import nbformat
import pytest
from support.command import fermi_edu

from fermi_edu.notebooks.build import answer_cell
from fermi_edu.notebooks.declarations import find_questions
from fermi_edu.notebooks.workspace import MANIFEST, refresh

RELEASED = Path(__file__).with_name("released")
LAB = "labs/lab01_beta_binomial.ipynb"


def released(name):
    return (RELEASED / name).read_text(encoding="utf-8").encode()


@pytest.fixture
def workspace(tmp_path):
    (tmp_path / "labs").mkdir()
    (tmp_path / MANIFEST).write_bytes(released("workspace.json"))
    (tmp_path / LAB).write_bytes(released("lab01.json"))
    return tmp_path


def test_no_released_question_has_disappeared():
    asked = json.loads(released("questions.json"))
    assert len(asked) == 23
    assert [(page, name) for page in asked for name in asked[page] if name not in find_questions(page)] == []


def test_an_untouched_lab_is_brought_up_to_date(workspace):
    changes = refresh(workspace, {LAB: nbformat.v4.new_notebook()})
    assert (changes.updated, changes.beside) == ([LAB], [])


def test_a_lab_that_was_only_run_keeps_its_outputs(workspace):
    notebook = nbformat.read(workspace / LAB, 4)
    notebook.cells[1].outputs = [nbformat.v4.new_output("stream", text="a result")]
    nbformat.write(notebook, workspace / LAB)
    assert refresh(workspace, {LAB: nbformat.v4.new_notebook(metadata=notebook.metadata)}).updated == []


def test_a_lab_that_was_worked_in_is_kept_and_still_checks(workspace):
    notebook = nbformat.read(workspace / LAB, 4)
    answer_cell(notebook, "after_tray").source = "def after_tray(a, b, tray): return a + sum(tray), b + sum(1 - tray)"
    nbformat.write(notebook, workspace / LAB)
    worked = (workspace / LAB).read_bytes()
    fermi_edu("start", "--no-launch", cwd=workspace)
    assert (workspace / LAB).read_bytes() == worked
    checked = fermi_edu("check", LAB, cwd=workspace)
    assert "Score: 1 of 9" in checked
    assert checked.count("not attempted") == 8
    assert "repair" not in checked
