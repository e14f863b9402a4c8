"""Follow-through marks: a slip is paid for once, and not again in the answers that are worked correctly from it."""

import itertools
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any

import numpy as np
from scipy import special

from fermi_edu.questions.declare import Implementation, Question
from fermi_edu.questions.plain import from_plain, numbers_of
from fermi_edu.questions.simulation import Between
from fermi_edu.questions.student_data import normalise_id
from fermi_edu.questions.targets import Parts
from fermi_edu.questions.verdict import Verdict, judge

Working = Implementation | tuple[float, ...] | None


def follow_through(question: Question, *earlier: Question) -> Callable[[Implementation], Implementation]:
    """Give full marks to a wrong answer that the decorated function gets from the student's wrong `earlier` ones.

    It takes the reference's arguments, and then one for each earlier question: for a function, the known mistake that
    the student made or else the reference; for a value, their numbers as a flat tuple or else None. It raises
    ValueError if the slip leaves nothing to work out. A question may be given several such functions.
    """

    def declare(rework: Implementation) -> Implementation:
        if not isinstance(question.second_look, _SecondLook):
            question.second_look = _SecondLook(question)
        question.second_look.routes.append((earlier, rework))
        question.builds_on = list(dict.fromkeys([*question.builds_on, *earlier]))
        return rework

    return declare


@dataclass
class _SecondLook:
    question: Question
    routes: list[tuple[tuple[Question, ...], Implementation]] = field(default_factory=list)

    def __call__(self, verdict: Verdict, reply: Mapping[str, Any], secret: str) -> Verdict:
        student, given = normalise_id(reply.get("student_id")), reply.get("earlier")
        replies = zip(self.question.builds_on, given if isinstance(given, list) else [], strict=False)
        slips = {each: slip for each, its_reply in replies if (slip := _slip(each, its_reply, secret, student))}
        answers = [from_plain(answer) for answer in reply["answers"]]
        for earlier, rework in self.routes:
            # A student may build on one of their wrong answers, and work out the other afresh.
            for carried in _subsets([each for each in earlier if each in slips]):
                working = tuple(slips[each] if each in carried else _unspoilt(each) for each in earlier)
                try:
                    targets = self.question.targets(_given(rework, working), secret, student)
                except (ValueError, ArithmeticError):
                    continue
                if all(target.accepts(answer) for target, answer in zip(targets, answers, strict=True)):
                    names = " and ".join(f"`{each.name}`" for each in carried)
                    hint = f"This is worked correctly from your {names}. The slip there costs nothing more here."
                    return replace(verdict, outcome="right", score=verdict.points, mistake=None, hint=hint)
        return verdict


def _slip(question: Question, reply: Any, secret: str, student: str) -> Working:
    """What the student has in place of the right answer. None if it is right, missing, or cannot be worked from."""
    if not isinstance(reply, dict):
        return None
    verdict = judge(question, reply | {"student_id": student, "earlier": []}, secret)
    if question.kind == "function":
        return next((known.implementation for known in question.mistakes if known.id == verdict.mistake), None)
    if verdict.outcome not in ("wrong", "mistake"):
        return None
    (target,), answer = question.targets(question.reference, secret, student), from_plain(reply["answers"][0])
    if target.form_fault(answer):
        return None
    numbers = numbers_of(target._split(answer) if isinstance(target, Parts) else answer)
    return tuple(numbers.ravel().tolist()) if numbers is not None and np.isfinite(numbers).all() else None


def _unspoilt(question: Question) -> Working:
    return question.reference if question.kind == "function" else None


def _subsets(questions: list[Question]) -> list[tuple[Question, ...]]:
    return [some for size in range(len(questions)) for some in itertools.combinations(questions, size + 1)]


@lru_cache
def _given(rework: Implementation, working: tuple[Working, ...]) -> Implementation:
    """The same object for the same slip, so that a question computes its targets once for the whole class."""
    return lambda *case: rework(*case, *working)


def spanning(*targets: Between) -> Between:
    """Any of these or anything between them, for a slip that does not fix exactly where it leads."""
    return Between(min(target.low for target in targets), max(target.high for target in targets))


@dataclass(frozen=True)
class GridPosterior:
    """The posterior that a log density leads to, whether it is the right one or a known mistake.

    The last parameter lies on `grid`, with these `weights`. Given each point, the others are jointly Normal.
    """

    grid: np.ndarray
    weights: np.ndarray
    means: np.ndarray
    covariances: np.ndarray

    @classmethod
    def of(cls, log_density: Callable[[np.ndarray], np.ndarray], normals: int, grid: np.ndarray) -> "GridPosterior":
        """`log_density` takes a row for each parameter, and is quadratic in the first `normals`. `grid` is even."""

        def height(point: np.ndarray) -> np.ndarray:
            return log_density(np.vstack([np.outer(point, np.ones(len(grid))), grid]))

        # A quadratic's differences are its exact derivatives.
        axes, origin = np.eye(normals), height(np.zeros(normals))
        ahead = [height(axis) for axis in axes]
        bends = [[ahead[i] + ahead[j] - origin - height(a + b) for j, b in enumerate(axes)] for i, a in enumerate(axes)]
        slopes = np.transpose([ahead[i] - origin + bends[i][i] / 2 for i in range(normals)])
        covariances = np.linalg.inv(np.transpose(bends))
        means = np.einsum("gij,gj->gi", covariances, slopes)
        masses = origin + (slopes * means).sum(axis=1) / 2 + np.linalg.slogdet(covariances)[1] / 2
        return cls(grid, special.softmax(masses), means, covariances)

    def moments(self, means: np.ndarray, variances: Any = 0.0) -> tuple[float, float]:
        """The mean and sd of a quantity that has these means and variances at the points of the grid."""
        mean = float(self.weights @ means)
        return mean, float(np.sqrt(self.weights @ (variances + (means - mean) ** 2)))

    def mean_within(self, sds: float, means: np.ndarray, variances: Any = 0.0) -> Between:
        """An estimate of that quantity's mean, good to so many of its sds."""
        mean, sd = self.moments(means, variances)
        return Between(mean - sds * sd, mean + sds * sd, mean)
