import copy
import json
import os
import random

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from nbgrader.nbgraderformat import MetadataValidator
from nbgrader.utils import compute_checksum, determine_grade
from support.hand_ins import ANSWERS, TESTS, answered, cell, marked, passed, released, save, source_notebook

from fermi_edu.grading.intake import HandIn, Unreadable, read, read_hand_in, take_in

SOURCE = source_notebook()
BLANK = released(SOURCE)
GRADE_IDS = ["setup", "mean", "mean_test", "rate", "rate_test", "spread", "spread_test", "why"]


@pytest.fixture
def work():
    return answered(BLANK)


@pytest.fixture
def repaired(tmp_path):
    def repair(notebook, source=SOURCE):
        path = save(notebook, tmp_path / "hw.ipynb")
        before = path.read_bytes()
        hand_in = take_in(tmp_path, {"hw": source})["hw"]
        assert isinstance(hand_in, HandIn), hand_in
        assert path.read_bytes() == before
        assert_sound(hand_in.notebook)
        return hand_in

    return repair


def assert_sound(notebook):
    nbformat.validate(notebook)
    MetadataValidator().validate_nb(notebook)
    assert len({c.id for c in notebook.cells}) == len(notebook.cells)
    assert sorted(c.metadata.nbgrader.grade_id for c in notebook.cells if "nbgrader" in c.metadata) == sorted(GRADE_IDS)
    assert b"SECRET" not in json.dumps(notebook, ensure_ascii=False).encode()
    for grade_id in ("setup", *TESTS):
        assert cell(notebook, grade_id).source == cell(SOURCE, grade_id).source
        assert cell(notebook, grade_id).metadata.nbgrader.checksum == compute_checksum(cell(SOURCE, grade_id))


def assert_full_marks(hand_in):
    assert passed(hand_in.notebook) == TESTS
    essay = cell(hand_in.notebook, "why")
    assert ANSWERS["why"] in essay.source
    assert determine_grade(essay) == (None, 4)


def place(notebook, grade_id):
    return notebook.cells.index(cell(notebook, grade_id))


def strip(notebook):
    for c in notebook.cells:
        c.metadata = {}
        c.pop("id", None)
    return notebook


def test_a_good_hand_in_needs_no_repair(repaired, work):
    cell(work, "mean").outputs = [{"output_type": "stream", "name": "stdout", "text": "old"}]
    hand_in = repaired(work)
    assert (hand_in.repairs, hand_in.doubts) == ([], [])
    assert_full_marks(hand_in)
    assert cell(hand_in.notebook, "mean").outputs == []


@pytest.mark.parametrize("change", [lambda notebook: notebook, strip])
def test_the_blank_scores_nothing_and_is_flagged(repaired, change):
    hand_in = repaired(change(copy.deepcopy(BLANK)))
    assert passed(hand_in.notebook) == set()
    assert determine_grade(cell(hand_in.notebook, "why")) == (0, 4)
    assert "blank hand-out" in hand_in.doubts[0]


@pytest.mark.parametrize("stripped", [False, True])
@pytest.mark.parametrize("offset", [0, 1, 2, 99])
@pytest.mark.parametrize("grade_id", ["mean", "rate", "mean_test", "why"])
def test_a_blank_copy_never_beats_the_answer(repaired, work, grade_id, offset, stripped):
    work.cells.insert(place(work, grade_id) + offset, copy.deepcopy(cell(BLANK, grade_id)))
    assert_full_marks(repaired(strip(work) if stripped else work))


def test_of_two_different_answers_the_one_that_the_test_saw_counts(repaired, work):
    wrong = copy.deepcopy(cell(work, "mean"))
    wrong.source = "def beta_mean(a, b):\n    return 0"
    work.cells.insert(place(work, "mean"), wrong)
    work.cells.append(wrong)
    hand_in = repaired(work)
    assert_full_marks(hand_in)
    assert "different answers" in hand_in.doubts[0]


def test_both_halves_of_a_split_answer_are_kept(repaired, work):
    for grade_id, first, second in [("rate", "total = sum(COUNTS)", "rate = total / 4"), ("why", "First.", "Second.")]:
        half = copy.deepcopy(cell(work, grade_id))
        cell(work, grade_id).source, half.source = first, second
        work.cells.insert(place(work, grade_id) + 1, half)
    hand_in = repaired(work)
    assert passed(hand_in.notebook) == TESTS
    assert cell(hand_in.notebook, "why").source == "First.\n\nSecond."
    assert not hand_in.doubts


@pytest.mark.parametrize("index", [1, 2, 5, 8, 11])
def test_deleted_set_up_and_tests_come_back(repaired, work, index):
    del work.cells[index]
    hand_in = repaired(work)
    assert_full_marks(hand_in)
    assert "Put back" in hand_in.repairs[0]


@pytest.mark.parametrize("grade_id", ["mean", "rate", "why"])
def test_a_deleted_answer_comes_back_blank(repaired, work, grade_id):
    work.cells.remove(cell(work, grade_id))
    notebook = repaired(work).notebook
    assert cell(notebook, grade_id).source == cell(BLANK, grade_id).source
    assert passed(notebook) == TESTS - {f"{grade_id}_test"}


@pytest.mark.parametrize("stripped", [False, True])
def test_any_one_cell_may_be_moved_anywhere(tmp_path, stripped):
    for start in range(len(BLANK.cells) - stripped):  # a moved essay without marks cannot be told from a note
        for end in range(len(BLANK.cells)):
            work = answered(BLANK)
            work.cells.insert(end, work.cells.pop(start))
            hand_in = read_hand_in(save(strip(work) if stripped else work, tmp_path / "hw.ipynb"), SOURCE)
            assert passed(hand_in.notebook) == TESTS, (start, end)
            assert cell(hand_in.notebook, "why").source == ANSWERS["why"], (start, end)


def test_an_answer_moved_up_to_serve_another_stays_there(repaired, work):
    cell(work, "rate").source = "rate = 4 * spread(COUNTS)"
    work.cells.insert(3, work.cells.pop(place(work, "spread")))
    assert_full_marks(repaired(work))


def test_a_helper_follows_its_moved_answer(repaired, work):
    answer = work.cells.pop(place(work, "rate"))
    answer.source = "rate = average(COUNTS)"
    work.cells += [new_code_cell("def average(y):\n    return sum(y) / len(y)"), answer]
    assert_full_marks(repaired(work))


@pytest.mark.parametrize("change", [lambda notebook: notebook, strip])
def test_edited_tests_and_points_are_restored(repaired, work, change):
    cell(work, "mean").source = "def beta_mean(a, b):\n    return 0.5"
    cell(work, "mean_test").source = "# assert beta_mean(1, 1) == 0.5"
    cell(work, "mean_test").metadata.nbgrader.points = 100
    cell(work, "setup").source = "import math\nCOUNTS = [1]"
    hand_in = repaired(change(work))
    assert passed(hand_in.notebook) == TESTS - {"mean_test"}
    assert cell(hand_in.notebook, "mean_test").metadata.nbgrader.points == 2


def test_an_import_added_to_the_set_up_survives(repaired, work):
    cell(work, "setup").source = "import math\nimport statistics as st\nCOUNTS = [1]"
    cell(work, "rate").source = "rate = st.mean(COUNTS)"
    assert_full_marks(repaired(work))


def test_an_answer_typed_into_its_test_cell_survives(repaired):
    work = answered(BLANK, {name: text for name, text in ANSWERS.items() if name != "mean"})
    cell(work, "mean_test").source = f"{ANSWERS['mean']}\n{cell(work, 'mean_test').source}"
    assert_full_marks(repaired(work))


@pytest.mark.parametrize("editor", ["ids kept", "colab", "new ids", "renumbered", "nothing"])
def test_answers_are_found_without_metadata(repaired, work, editor):
    ids = [c.id for c in work.cells]
    work.cells.insert(3, new_code_cell("print(COUNTS)"))
    for index, c in enumerate(strip(work).cells):
        c.source = c.source.replace("\n", "\r\n").splitlines(keepends=True)
        own = [*ids[:3], "mine", *ids[3:]][index]
        if editor == "colab":
            c.metadata = {"id": own, "colab": {}}
        elif editor != "nothing":
            c.id = {"ids kept": own, "new ids": f"x{index}", "renumbered": [*ids, "last"][index]}[editor]
    hand_in = repaired(work)
    assert_full_marks(hand_in)
    assert cell(hand_in.notebook, "rate").source == ANSWERS["rate"]
    assert hand_in.repairs == ["Recognised 8 cells without nbgrader's marks."]


def test_only_the_code_is_enough(repaired):
    work = new_notebook(cells=[new_code_cell(ANSWERS[name]) for name in ("mean", "rate", "spread")])
    assert passed(repaired(work).notebook) == TESTS


@pytest.mark.parametrize("offset", [0, 1])
@pytest.mark.parametrize("grade_id", list(ANSWERS))
def test_an_answer_in_a_new_cell_beside_the_blank_counts(repaired, grade_id, offset):
    work = answered(BLANK, {name: text for name, text in ANSWERS.items() if name != grade_id})
    new_cell = new_markdown_cell if grade_id == "why" else new_code_cell
    work.cells.insert(place(work, grade_id) + offset, new_cell(ANSWERS[grade_id]))
    assert_full_marks(repaired(work))


@pytest.mark.parametrize("tests_last", [False, True])
@pytest.mark.parametrize("where", range(3, 15))
def test_all_the_answers_in_one_new_cell(repaired, where, tests_last):
    source = copy.deepcopy(SOURCE)
    source.cells.sort(key=lambda c: tests_last and c.metadata.get("nbgrader", {}).get("grade_id") in TESTS)
    work = released(source)
    work.cells.insert(where, new_code_cell("\n".join(ANSWERS[name] for name in ("mean", "rate", "spread"))))
    assert passed(repaired(work, source).notebook) == TESTS


@pytest.mark.parametrize("blank_kept", [False, True])
def test_a_copy_of_one_essays_cell_may_answer_another(tmp_path, blank_kept):
    source = copy.deepcopy(SOURCE)
    how = marked(new_markdown_cell("By the SECRET."), "how", solution=True, grade=True, points=1)
    source.cells += [new_markdown_cell("How would you check that?"), how]
    work = answered(released(source))
    borrowed = copy.deepcopy(cell(work, "why"))
    borrowed.source = "By trying another prior."
    work.cells[len(work.cells) - (not blank_kept) :] = [borrowed]
    notebook = read_hand_in(save(work, tmp_path / "hw.ipynb"), source).notebook
    assert [cell(notebook, name).source for name in ("why", "how")] == [ANSWERS["why"], borrowed.source]


def test_an_essay_typed_into_the_question_is_flagged(repaired, work):
    cell(work, "why").source = cell(BLANK, "why").source
    work.cells[-2].source += "\n\n" + ANSWERS["why"]
    assert "added text to the question" in repaired(work).doubts[0]


@pytest.mark.parametrize("stripped", [False, True])
@pytest.mark.parametrize(
    ("grade_id", "cell_type"),
    [("mean", "markdown"), ("rate", "raw"), ("mean_test", "markdown"), ("why", "code"), ("why", "raw"), ("setup", "?")],
)
def test_cell_types_are_changed_back(repaired, work, grade_id, cell_type, stripped):
    cell(work, grade_id).cell_type = cell_type
    assert_full_marks(repaired(strip(work) if stripped else work))


def test_the_students_metadata_cannot_skip_a_cell_or_claim_points(repaired, work):
    cell(work, "mean_test").metadata.tags = ["skip-execution"]
    work.cells.append(marked(new_code_cell("100"), "bonus", grade=True, points=100))
    work.metadata.kernelspec.name = "other"
    notebook = repaired(work).notebook
    assert "tags" not in cell(notebook, "mean_test").metadata
    assert notebook.metadata.kernelspec.name == "python3"


def test_a_courses_own_stub_is_known_from_the_hand_out(tmp_path):
    hand_out = answered(BLANK, {"why": "Write here."})
    save(strip(answered(hand_out, {"mean": ANSWERS["mean"]})), tmp_path / "hw.ipynb")
    notebook = take_in(tmp_path, {"hw": SOURCE}, {"hw": hand_out})["hw"].notebook
    assert determine_grade(cell(notebook, "why")) == (0, 4)


def test_the_hand_out_serves_as_the_source(tmp_path, work):
    work.cells.remove(cell(work, "mean"))
    notebook = read_hand_in(save(work, tmp_path / "mine.ipynb"), BLANK).notebook
    assert cell(notebook, "mean").source == cell(BLANK, "mean").source
    assert cell(notebook, "rate_test").source == "assert rate > 0"


@pytest.mark.parametrize(
    "name", ["hw (1).ipynb", "HW.IPYNB", "hw.ipynb.txt", "hw.json", "Copy of hw.ipynb", "my work/hw.ipynb", "z.ipynb"]
)
@pytest.mark.parametrize("beside_blank", [False, True])
def test_the_solved_file_is_graded_whatever_its_name(tmp_path, work, name, beside_blank):
    if beside_blank:
        save(BLANK, tmp_path / "hw.ipynb")
    path = save(work, tmp_path / name)
    hand_in = take_in(tmp_path, {"hw": SOURCE})["hw"]
    assert (hand_in.path, hand_in.doubts) == (path, [])
    assert "Graded" in hand_in.repairs[0]


def test_two_different_solved_files_are_a_doubt(tmp_path, work):
    save(work, tmp_path / "hw.ipynb")
    save(answered(work, {"rate": "rate = 5"}), tmp_path / "hw (1).ipynb")
    hand_in = take_in(tmp_path, {"hw": SOURCE})["hw"]
    assert hand_in.path.name == "hw.ipynb"
    assert "hw (1).ipynb holds different work" in hand_in.doubts[0]


def other_assignment():
    """The same cell names and set-up, and different questions."""
    source = source_notebook()
    for number, c in enumerate(source.cells[3:]):
        c.source = f"Question {number} on regression." if c.cell_type == "markdown" else f"slope_{number} = {number}"
    return source


def test_each_file_goes_to_its_own_notebook(tmp_path, work):
    other = other_assignment()
    save(work, tmp_path / "b.ipynb")
    save(released(other), tmp_path / "a.ipynb")
    found = take_in(tmp_path, {"a": SOURCE, "b": other})
    assert (found["a"].path.name, found["b"].path.name) == ("b.ipynb", "a.ipynb")
    (tmp_path / "a.ipynb").unlink()
    assert isinstance(take_in(tmp_path, {"a": SOURCE, "b": other})["b"], Unreadable)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "is empty"),
        (json.dumps(BLANK).encode()[:900], "cut short"),
        (b"%PDF-1.7\xff", "a PDF"),
        (b"<!DOCTYPE html>", "a web page"),
        (b"def beta_mean(a, b): ...", "not a notebook"),
        (b"[" * 100_000, "not a notebook"),
        (b'{"cells": 3}', "no list of cells"),
        (b'{"cells": []}', "no cells"),
        (json.dumps({"cells": [{}] * 2_001}).encode(), "limit is 2,000"),
        (json.dumps(released(other_assignment())).encode(), "not this assignment"),
        (json.dumps(strip(released(other_assignment()))).encode(), "not this assignment"),
        (json.dumps(new_notebook(cells=[new_code_cell("print(1)")])).encode(), "not this assignment"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_cannot_be_graded_says_why(tmp_path, content, cause):
    (tmp_path / "hw.ipynb").write_bytes(content)
    assert cause in take_in(tmp_path, {"hw": SOURCE})["hw"].cause


def test_a_blank_beside_a_damaged_file_is_not_a_zero(tmp_path):
    save(BLANK, tmp_path / "hw.ipynb")
    (tmp_path / "hw (1).ipynb").write_text('{"cells": [')
    assert "cut short" in take_in(tmp_path, {"hw": SOURCE})["hw"].cause


def test_an_absent_notebook_lists_what_came_instead(tmp_path):
    (tmp_path / "hw.pdf").touch()
    assert "The folder holds hw.pdf" in take_in(tmp_path, {"hw": SOURCE})["hw"].cause


@pytest.mark.skipif(os.name != "posix", reason="needs links and pipes")
def test_links_and_pipes_are_not_followed(tmp_path):
    solution = save(SOURCE, tmp_path / "source" / "hw.ipynb")
    folder = tmp_path / "student"
    folder.mkdir()
    (folder / "hw.ipynb").symlink_to(solution)
    (folder / "inside").symlink_to(solution.parent)
    os.mkfifo(folder / "pipe.ipynb")
    assert "is a link" in take_in(folder, {"hw": SOURCE})["hw"].cause
    assert "is a link" in take_in(folder / "inside", {"hw": SOURCE})["hw"].cause


def test_limits(tmp_path, repaired, work, monkeypatch):
    work.cells.append(new_code_cell("x" * 3_000_000))
    hand_in = repaired(work)
    assert len(hand_in.notebook.cells[-1].source) == 2_000_000
    assert "Cut cell" in hand_in.doubts[0]
    monkeypatch.setattr(read, "MAX_FILE_BYTES", 1_000_000)
    assert "larger than the limit" in take_in(tmp_path, {"hw": SOURCE})["hw"].cause


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_notebook_saved_by_notepad(tmp_path, work, encoding):
    (tmp_path / "hw.ipynb").write_text(json.dumps(work), encoding=encoding)
    assert_full_marks(take_in(tmp_path, {"hw": SOURCE})["hw"])


def harmless_change(notebook, rng):
    """Something that a student does by accident, and that should cost nothing."""
    cells = notebook.cells
    index, where = rng.randrange(len(cells)), rng.randrange(len(cells) + 1)
    is_answer = cells[index].source in ANSWERS.values()
    change = rng.choice(["copy", "blank", "move", "delete", "scratch", "type"])
    if change == "copy":
        cells.insert(where, copy.deepcopy(cells[index]))
    elif change == "blank":
        cells.insert(where, copy.deepcopy(rng.choice(BLANK.cells)))
    elif change == "move":
        cells.insert(where, cells.pop(index))
    elif change == "delete" and not is_answer:
        del cells[index]
    elif change == "scratch":
        cells.insert(where, rng.choice([new_code_cell("print"), new_code_cell(""), new_markdown_cell("A note.")]))
    elif change == "type":
        cells[index].cell_type = rng.choice(["code", "markdown", "raw"])


def test_fuzz_accidents_cost_nothing(tmp_path):
    for seed in range(400):
        rng, work = random.Random(seed), answered(BLANK)
        for _ in range(rng.randint(1, 8)):
            harmless_change(work, rng)
        if seed % 2:
            for c in work.cells:
                c.metadata = {}
        hand_in = read_hand_in(save(work, tmp_path / "hw.ipynb"), SOURCE)
        assert passed(hand_in.notebook) == TESTS, seed
        assert ANSWERS["why"] in cell(hand_in.notebook, "why").source, seed
        if seed % 10 < 2:
            assert_sound(hand_in.notebook)


def corrupt(node, rng):
    keys = list(node) if isinstance(node, dict) else list(range(len(node)))
    key = rng.choice(keys)
    if node[key] and isinstance(node[key], dict | list) and rng.random() < 0.9:
        corrupt(node[key], rng)
    elif rng.random() < 0.3:
        del node[key]
    else:
        node[key] = rng.choice([None, 7, True, [], {}, [[1]], {"a": {"b": 1}}, "\ud800", "mean", "a b/c"])


def test_fuzz_any_json_gives_a_valid_notebook_or_a_cause(tmp_path):
    outcomes = set()
    for seed in range(300):
        rng, work = random.Random(seed), answered(BLANK)
        cell(work, "why").attachments = {"a.png": {"image/png": "AAAA"}}
        work = json.loads(json.dumps(strip(work) if seed % 3 == 0 else work))
        for _ in range(rng.randint(1, 25)):
            corrupt(work if rng.random() < 0.03 or not isinstance(work.get("cells"), list) else work["cells"], rng)
            if not work or not work.get("cells"):
                break
        result = read_hand_in(save(work, tmp_path / "hw.ipynb"), SOURCE)
        outcomes.add(type(result))
        if isinstance(result, HandIn):
            assert_sound(result.notebook)
    assert outcomes == {HandIn, Unreadable}
