"""Invented students, and the downloads and gradebooks that each LMS would make of them."""

import csv
import io
import json
import re
import zipfile
from dataclasses import dataclass
from datetime import datetime, timedelta

DUE = datetime(2027, 3, 2, 23, 59)


@dataclass(frozen=True)
class Student:
    first: str
    last: str
    username: str
    number: int

    @property
    def name(self):
        return f"{self.first} {self.last}"


@dataclass(frozen=True)
class Sent:
    student: Student
    content: bytes | dict
    time: datetime = DUE - timedelta(hours=3)
    file: str = "hw.ipynb"

    @property
    def data(self):
        return self.content if isinstance(self.content, bytes) else json.dumps(self.content).encode()


def write_zip(path, files):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return path


def write_csv(path, rows, encoding="utf-8", **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    path.write_bytes(text.getvalue().encode(encoding))
    return path


def latest(sent):
    return {s.student: s for s in sorted(sent, key=lambda s: s.time)}


def canvas_files(sent):
    files = {}
    for s in latest(sent).values():
        name, late = re.sub(r"\W", "", s.student.last + s.student.first).lower(), "_LATE" * (s.time > DUE)
        files[f"{name}{late}_{s.student.number}_{s.time:%j%H%M}_{s.file}"] = s.data
    return files


def canvas_rows(students, sent=()):
    return [
        ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", "Quiz (8122)", "HW (8123)", "Current Score"],
        ["", "", "", "", "", "", "Manual Posting", ""],
        ["    Points Possible", "", "", "", "", "5.00", "10.00", "(read only)"],
        *([f"{s.last}, {s.first}", s.number, f"00{s.number}", s.username, "A", "4.50", "", "90.00"] for s in students),
        ["Student, Test", 99999, "", "f00d", "A", "", "", ""],
    ]


def moodle_files(sent, first_participant=70_000):
    return {
        f"{s.student.name}_{first_participant + s.student.number}_assignsubmission_file/{s.file}": s.data
        for s in latest(sent).values()
    }


def moodle_rows(students, sent=(), first_participant=70_000):
    rows = [
        [
            *("Identifier", "Full name", "Email address", "Status", "Grade", "Maximum Grade", "Grade can be changed"),
            *("Last modified (submission)", "Last modified (grade)", "Feedback comments"),
        ]
    ]
    last = latest(sent)
    for s in students:
        status = "Submitted for grading -  - " if s in last else "No submission -  - "
        time = f"{last[s].time:%A, %d %B %Y, %I:%M %p}" if s in last else "-"
        identity = [f"Participant {first_participant + s.number}", s.name, f"{s.username}@example.edu"]
        rows.append([*identity, status, "", "10.00", "Yes", time, "-", ""])
    return rows


def moodle_gradebook_rows(students, sent=()):
    header = ["First name", "Last name", "ID number", "Institution", "Department", "Email address"]
    return [
        [*header, "Assignment: HW (Real)", "Course total (Real)", "Last downloaded from this course"],
        *([s.first, s.last, f"00{s.number}", "", "", f"{s.username}@example.edu", "-", "-", 1] for s in students),
    ]


def blackboard_files(sent):
    files = {}
    for s in sent:
        stem = f"Home_work 1_{s.student.username}_attempt_{s.time:%Y-%m-%d-%H-%M-%S}"
        files[f"{stem}_{s.file}"] = s.data
        files[f"{stem}.txt"] = (
            f"Name: {s.student.name} ({s.student.username})\r\nAssignment: Home_work 1\r\n\r\n"
            f"Files:\r\n\tOriginal filename: {s.file}\r\n\tFilename: {stem}_{s.file}\r\n"
        )
    return files


def blackboard_rows(students, sent=()):
    header = ["Last Name", "First Name", "Username", "Student ID", "Last Access", "Availability"]
    state = dict.fromkeys(latest(sent), "Needs Grading")
    return [
        [*header, "Total [Total Pts: up to 15 Score] |3140", "HW [Total Pts: 10 Score] |3141"],
        *([s.last, s.first, s.username, f"00{s.number}", "", "Yes", "4.50", state.get(s, "")] for s in students),
    ]


def brightspace_files(sent):
    def stamp(time):
        return f"{time:%b} {time.day}, {time.year} {time.hour % 12 or 12}{time:%M %p}"

    files = {f"{s.student.number}-60771 - {s.student.name} - {stamp(s.time)} - {s.file}": s.data for s in sent}
    return {**files, "index.html": b"<html></html>"}


def brightspace_rows(students, sent=()):
    grades = ["Quiz Points Grade <Numeric MaxPoints:5>", "HW Points Grade <Numeric MaxPoints:10 Weight:25>"]
    return [
        ["OrgDefinedId", "Username", "Last Name", "First Name", "Email", *grades, "End-of-Line Indicator"],
        *(
            [f"#00{s.number + 7}", f"#{s.username}", s.last, s.first, f"{s.username}@example.edu", "4.5", "", "#"]
            for s in students
        ),
    ]


SYSTEMS = {
    "canvas": (canvas_files, canvas_rows),
    "moodle": (moodle_files, moodle_rows),
    "blackboard": (blackboard_files, blackboard_rows),
    "brightspace": (brightspace_files, brightspace_rows),
}
