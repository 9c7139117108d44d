"""Answers as numbers from 0 to 1: one for each label and group, or one for a place on a scale."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from core.coding.codebook.labels import Level
from core.coding.codebook.questions import NONE, Question
from core.corpus.documents import Unit
from core.findings.shares import MEAN, span_of
from core.statistics.bootstrap import Floats


@dataclass(frozen=True, slots=True)
class Coded:
    """What a sentence's evaluators said together, with a number for each of a measure's labels."""

    values: Floats
    part: float
    """The part of them whose answer counts. For a mean, one off the scale doesn't."""
    vague: Floats
    """The part who named only the label's group."""
    evaluators: int
    squares: Floats
    """The sum of the squared differences between each one's number and their mean."""


class Measure:
    def __init__(self, question: Question, is_mean: bool) -> None:
        self._question, self._is_mean = question, is_mean
        self.is_of_documents = question.unit is Unit.DOCUMENT
        self.low, self.high = span_of(question, is_mean)
        every = [*question.groups, *question.classes(Level.FINE), *[NONE] * question.is_multiple]
        self.labels = [MEAN] if is_mean else every
        self.coded = cache(self._coded)

    @property
    def families(self) -> list[tuple[int | None, list[int]]]:
        """By their places, each group with the labels that add up to it. None stands for 100%."""
        question, place = self._question, self.labels.index
        if self._is_mean or question.is_multiple:
            return []
        return [
            (None, list(map(place, question.classes(Level.COARSE)))),
            *(
                (place(it), [place(m.label) for m in question.members(it)])
                for it in question.groups
            ),
        ]

    def unscaled(self, value: float) -> float:
        return self.low + value * (self.high - self.low)

    def of_classes(self, classes: Sequence[str]) -> tuple[Floats, Floats]:
        """How much each of a model's classes adds to each label, and whether it counts at all.

        A label gets nothing if any class is too coarse to say.
        """
        coded = [self.coded((self._question.current(each),)) for each in classes]
        values = np.array([it.values for it in coded]).reshape(-1, len(self.labels))
        parts = np.array([it.part for it in coded])
        if self._is_mean:
            values[parts == 0] = 0.5
        is_unknown = np.any([it.vague for it in coded], axis=0)
        if self._question.is_multiple:  # of two labels that were since merged, a set may have both
            is_unknown |= values.sum(axis=0) > 1
        return values * ~is_unknown, parts

    def _coded(self, answers: tuple[str, ...]) -> Coded:
        question, nothing = self._question, np.zeros(len(self.labels))
        if self._is_mean:
            on_scale = [question.scale[it] for it in answers if it in question.scale]
            rows = [[(value - self.low) / (self.high - self.low)] for value in on_scale]
            vague = nothing
        else:
            rows = [[question.has(it, label) for label in self.labels] for it in answers]
            groups = [{m.label for m in question.members(it)} - {it} for it in answers]
            vague = np.array([sum(it in group for group in groups) for it in self.labels])
        if not rows:
            return Coded(nothing, 0, nothing, 0, nothing)
        each = np.array(rows, float)
        part, squares = len(rows) / len(answers), len(rows) * each.var(axis=0)
        return Coded(each.mean(axis=0), part, vague / len(answers), len(rows), squares)
