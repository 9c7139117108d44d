"""The judgments of the items that have two or more, as arrays, so that any team size is quick."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self, TypeVar

import numpy as np

from core.annotation.coefficients import Document
from core.records.agreement import Rating
from core.statistics.arrays import Integers

T = TypeVar("T")


@dataclass(frozen=True)
class SharedRatings:
    """The judgments of shared items, as four arrays of numbers that count from 0.

    Each array has an entry for each judgment, sorted by item and then by label.
    """

    item: Integers
    document: Integers
    evaluator: Integers
    label: Integers

    @classmethod
    def of(
        cls, ratings: Sequence[Rating], labels: Sequence[str], evaluators: Sequence[str]
    ) -> Self:
        item = _numbered(rating.item for rating in ratings)
        document = _numbered(rating.document for rating in ratings)
        evaluator = _numbered((rating.evaluator for rating in ratings), evaluators)
        label = _numbered((rating.label for rating in ratings), labels)

        of_item = np.zeros(len(item), np.int64)
        of_item[item] = document  # if an item's judgments name several, the last counts
        order = np.lexsort((label, item))
        kept = order[np.bincount(item)[item[order]] > 1]
        return cls(_dense(item[kept]), _dense(of_item[item[kept]]), evaluator[kept], label[kept])

    @cached_property
    def sizes(self) -> Integers:
        """How many judgments each item has."""
        return np.bincount(self.item)

    @cached_property
    def votes(self) -> Integers:
        """For each judgment, how many of its item's have the same label, itself included."""
        answers = _dense(self.item * (self.label.max(initial=0) + 1) + self.label)
        return np.bincount(answers)[answers]

    @cached_property
    def documents(self) -> list[Document]:
        ends = self.sizes.cumsum()
        labels = self.label.tolist()
        spans = zip((ends - self.sizes).tolist(), ends.tolist(), strict=True)
        items = [tuple(labels[start:end]) for start, end in spans]
        return by_document(self.document[ends - 1], items)

    def of_each(self, evaluators: int) -> list[Integers]:
        """The places of each evaluator's judgments, in the order of the items."""
        order = np.argsort(self.evaluator, kind="stable")
        return np.split(order, np.bincount(self.evaluator, minlength=evaluators).cumsum())[:-1]


def by_document(documents: Integers, values: Iterable[T]) -> list[tuple[T, ...]]:
    grouped = defaultdict(list)
    for document, value in zip(documents.tolist(), values, strict=True):
        grouped[document].append(value)
    return list(map(tuple, grouped.values()))


def _numbered(values: Iterable[Hashable], order: Sequence[Hashable] = ()) -> Integers:
    numbers = {value: number for number, value in enumerate(order)}
    return np.array([numbers.setdefault(value, len(numbers)) for value in values], np.int64)


def _dense(numbers: Integers) -> Integers:
    return np.unique(numbers, return_inverse=True)[1]
