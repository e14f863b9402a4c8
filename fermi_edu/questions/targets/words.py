"""Answers that are words, letters, or True or False."""

import re
from dataclasses import dataclass
from typing import Any

import numpy as np

from fermi_edu.questions.plain import Answer, items_of, kind_of
from fermi_edu.questions.targets.base import Target


@dataclass(frozen=True)
class Label(Target):
    """A word, in any letter case, or True or False."""

    value: str | bool

    def form_fault(self, answer: Answer) -> str | None:
        if isinstance(answer, type(self.value)):
            return None
        return f"Expected {kind_of(self.value)}, but got {kind_of(answer)}."

    def matches(self, answer: Answer) -> bool:
        return str(answer).strip().casefold() == str(self.value).casefold()

    def specimen(self, rng: np.random.Generator) -> Any:
        return self.value

    def form(self) -> str:
        return type(self.value).__name__

    def source(self) -> str:
        return repr(self.value)


@dataclass(frozen=True)
class Letters(Target):
    """A choice of one or more options: "b", "(B)", "a, c" and ["c", "a"] all do."""

    options: str
    chosen: str = ""

    def _read(self, answer: Answer) -> set[str]:
        items = [answer] if isinstance(answer, str) else items_of(answer) or []
        if not all(isinstance(item, str) for item in items):
            return set()
        return set(re.sub(r"\band\b|[\s,;.()&]", "", " ".join(map(str, items)).casefold()))

    def form_fault(self, answer: Answer) -> str | None:
        if (letters := self._read(answer)) and letters <= self._read(self.options):
            return None
        return f'Answer with a letter from "{self.options[0]}" to "{self.options[-1]}", in quotes.'

    def matches(self, answer: Answer) -> bool:
        return self._read(answer) == self._read(self.chosen)

    def specimen(self, rng: np.random.Generator) -> Any:
        return self.chosen

    def form(self) -> str:
        return f"Letters({self.options!r})"
