"""Each student's marks in nbgrader's gradebook, read in one query."""

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta

from nbgrader.api import Assignment, Grade, Student, SubmittedAssignment, SubmittedNotebook
from sqlalchemy import case, func, select
from sqlalchemy.exc import SQLAlchemyError

from fermi_edu.errors import UserError
from fermi_edu.grading.course import Course

FINAL_MARK = case(
    (Grade.needs_manual_grade | func.coalesce(Grade.manual_score, Grade.auto_score).is_(None), None), else_=Grade.score
)
"""One cell's mark, with any extra credit. None while it awaits a marker, where nbgrader's own says 0."""


@dataclass
class Total:
    extension: timedelta | None
    by_notebook: dict[str, float] = field(default_factory=dict)
    penalties: dict[str, float] = field(default_factory=dict)
    """What nbgrader has stored, by notebook."""
    unmarked: int = 0

    @property
    def score(self) -> float:
        return sum(self.by_notebook.values())


@dataclass
class Totals:
    full_marks: float = 0.0
    due: datetime | None = None
    students: dict[str, Total] = field(default_factory=dict)
    names: dict[str, str] = field(default_factory=dict)


def read_totals(course: Course, assignment: str) -> Totals:
    query = (
        select(
            SubmittedAssignment.student_id, SubmittedAssignment.extension,
            SubmittedNotebook.id, SubmittedNotebook.late_submission_penalty,
            FINAL_MARK, Grade.score,
        )
        .join(SubmittedNotebook, SubmittedNotebook.assignment_id == SubmittedAssignment.id)
        .join(Grade, Grade.notebook_id == SubmittedNotebook.id)
    )  # fmt: skip
    try:
        with course.gradebook() as gradebook:
            found = gradebook.db.query(Assignment).filter_by(name=assignment).one_or_none()
            if found is None:
                return Totals()
            totals = Totals(found.max_score, found.duedate and found.duedate.replace(tzinfo=UTC))
            rows = gradebook.db.execute(query.where(SubmittedAssignment.assignment_id == found.id)).all()
            names = gradebook.db.execute(select(Student.id, Student.first_name, Student.last_name)).all()
    except SQLAlchemyError as error:
        raise UserError(f"The gradebook cannot be read: {error.__cause__ or error}") from error
    totals.names = {student: " ".join(filter(None, name)) for student, *name in names}
    for student, extension, notebook, penalty, final, so_far in rows:
        total = totals.students.setdefault(student, Total(extension))
        total.unmarked += final is None
        total.by_notebook[notebook] = total.by_notebook.get(notebook, 0.0) + so_far
        total.penalties[notebook] = penalty or 0.0
    return totals


def own_late_policy(course: Course) -> Callable[[str, Total, timedelta], float] | None:
    """The course's nbgrader late plug-in, if it sets one, as a function that gives the points lost."""
    config = course.config
    if (
        "plugin_class" not in config.AssignLatePenalties
        and config.LateSubmissionPlugin.get("penalty_method", "none") == "none"
    ):
        return None
    from nbgrader.preprocessors import AssignLatePenalties

    step = AssignLatePenalties(config=config)
    step.init_plugin()

    def penalty(student: str, total: Total, late_by: timedelta) -> float:
        ask = step.plugin_inst.late_submission_penalty
        scores = total.by_notebook.values()
        return sum(min(max(ask(student, score, late_by.total_seconds()) or 0, 0), score) for score in scores)

    return penalty
