"""Joining from a notebook."""

import json
import threading
import time

import pytest

from fermi_edu.notebooks import Checker, checks
from fermi_edu.workshop import client, connection, join, leave
from fermi_edu.workshop.board.server import Board


@pytest.fixture(autouse=True)
def fresh_kernel(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(checks, "listeners", [])
    monkeypatch.setattr(client, "_RETRY", 0.02)
    monkeypatch.setattr(connection, "_PATIENCE", 120)
    yield
    (tmp_path / client.MEMBERSHIP_FILE).unlink(missing_ok=True)


@pytest.fixture
def received(monkeypatch):
    """Everything that participants send to the board."""
    requests, act = [], Board.act

    def record(self, action, key, sender, body):
        if action != "projector":
            requests.append((action, body))
        return act(self, action, key, sender, body)

    monkeypatch.setattr(Board, "act", record)
    return requests


def check(name, answer):
    return eval("practice.check(name)", {"practice": Checker("00-welcome"), "name": name, name: answer}).verdict


def wait_for_tallies(board, expected):
    deadline = time.monotonic() + 120
    while True:
        shown = [question for each in board.facilitate("projector")["notebooks"] for question in each["questions"]]
        tallies = {question["name"]: (question["passed"], question["trying"]) for question in shown}
        if tallies == expected:
            return
        assert time.monotonic() < deadline, tallies
        time.sleep(0.02)


def test_nothing_is_sent_before_joining_and_then_only_the_outcome(board, received):
    assert "nothing is sent" in repr(join())
    check("minutes_in_a_day", 1440)
    assert "as Ada" in repr(join(board.address, "Ada"))
    check("minutes_in", ...)
    verdict = check("one_of_each", 1 / 3)
    wait_for_tallies(board, {"one_of_each": (0, 1)})
    assert received == [
        ("knock", {"room": board.code}),
        ("join", {"room": board.code, "name": "Ada", "notebook": True}),
        ("check", {"notebook": "00-welcome", "question": "one_of_each", "passed": False, "mistake": verdict.mistake}),
    ]


def test_one_join_serves_every_notebook_and_outlives_the_kernel(board, tmp_path, monkeypatch):
    (tmp_path / ".fermi-edu-workspace.json").write_text('{"format": 1, "notebooks": {}}')
    join(board.address, "Ada")
    (tmp_path / "labs").mkdir()
    monkeypatch.chdir(tmp_path / "labs")
    checks.listeners.clear()
    assert "as Ada" in repr(join())
    assert "as Ada" in repr(join(f" HTTP://{board.address.lower()}/ "))
    check("one_of_each", 0.5)
    wait_for_tallies(board, {"one_of_each": (1, 0)})
    assert (board.facilitate("projector")["people"], len(checks.listeners)) == (1, 1)


def test_a_board_that_hangs_delays_no_check(board, monkeypatch):
    join(board.address)
    hanging, released, act = threading.Event(), threading.Event(), Board.act

    def hang(*arguments):
        hanging.set()
        released.wait(200)
        return act(*arguments)

    monkeypatch.setattr(Board, "act", hang)
    check("one_of_each", 1 / 3)
    assert hanging.wait(120)
    # These come back while the board still has not answered the first.
    assert [check("one_of_each", answer).outcome for answer in (0.5, 1 / 3)] == ["right", "mistake"]
    released.set()
    wait_for_tallies(board, {"one_of_each": (1, 0)})


def test_checks_made_while_the_board_is_down_arrive_when_it_is_back(server):
    join(server.live.address)
    server.stop()
    assert check("minutes_in_a_day", 1440).outcome == "right"
    assert "No board answers" in join(server.live.address).body
    assert "not answering" in repr(join())
    server.start()
    wait_for_tallies(server.live, {"minutes_in_a_day": (1, 0)})


def test_leaving_stops_reports_and_erases(board, received):
    join(board.address, "Ada")
    assert "forgotten" in leave().body
    check("minutes_in_a_day", 1440)
    assert board.facilitate("projector")["people"] == 0
    join(board.address)
    check("one_of_each", 0.5)
    wait_for_tallies(board, {"one_of_each": (1, 0)})
    assert [action for action, _ in received].count("check") == 1


def test_a_notebook_stops_sending_to_a_board_that_has_forgotten_it(board, received, tmp_path):
    join(board.address)
    board.ask("leave", json.loads((tmp_path / client.MEMBERSHIP_FILE).read_text())["membership"]["key"])
    assert "no longer knows you" in join().body
    assert "nothing is sent" in repr(join())
    assert [action for action, _ in received] == ["knock", "join", "leave", "phone"]


def test_a_membership_lapses_and_its_owner_comes_back_as_the_same_person(board, tmp_path):
    join(board.address, "Ada")
    stored = json.loads((file := tmp_path / client.MEMBERSHIP_FILE).read_text())
    stored["membership"]["joined_at"] -= 4 * 86_400
    file.write_text(json.dumps(stored))
    assert "nothing is sent" in repr(join())
    assert "as Ada" in repr(join(board.address))
    assert board.facilitate("projector")["people"] == 1


def test_a_slip_gets_a_note_and_joins_nothing(board, received):
    assert "room code" in join(board.code, "Ada").body
    assert "Check the address" in join(f"[{board.address}").body
    assert "not this room" in join(f"127.0.0.1:{board.port}/AEIOU", "Ada").body
    assert "nothing is sent" in repr(join())
    assert "Ada" not in str(received)


def test_a_name_stays_text_in_the_notebook(board):
    assert "&lt;b&gt;Ada" in join(board.address, "<b>Ada")._repr_html_()
