"""A number with its interval, a count of right answers, and the ways to print them."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum

FEWEST_CLUSTERS = 5
"""With fewer documents or debates, a model's bootstrap interval is too narrow to go by."""


class Unit(StrEnum):
    TEXT = "text"
    COUNT = "count"
    PERCENT = "percent"
    """A fraction from 0 to 1, shown as a percentage."""
    DECIMAL = "decimal"

    def show(self, value: float) -> str:
        if self is Unit.COUNT:
            return f"{value:,.0f}"
        return f"{value:z.1%}" if self is Unit.PERCENT else f"{value:z.3f}"


@dataclass(frozen=True, slots=True)
class Estimate:
    """A number with its 95% interval, or the reason why it is undefined."""

    value: float | None
    interval: tuple[float, float] | None = None
    reason: str = ""

    @property
    def shown_interval(self) -> tuple[float, float] | None:
        """The interval, or None if it has no width, which would read as certainty."""
        return self.interval if self.interval and self.interval[0] < self.interval[1] else None

    def show(self, unit: Unit = Unit.DECIMAL) -> str:
        if self.value is None:
            return "undefined"
        if self.shown_interval is None:
            return unit.show(self.value)
        low, high = (unit.show(end).removesuffix("%") for end in self.shown_interval)
        return f"{unit.show(self.value)} ({low} to {high})"


@dataclass(frozen=True, slots=True)
class Hits:
    """How many were right, of those that could be checked."""

    right: float = 0
    total: int = 0

    @classmethod
    def of(cls, marks: Iterable[float]) -> "Hits":
        """Each mark is from 0 for wrong to 1 for right."""
        every = list(marks)
        return cls(sum(every), len(every))

    def __add__(self, other: "Hits") -> "Hits":
        return Hits(self.right + other.right, self.total + other.total)

    @property
    def wrong(self) -> int:
        return round(self.total - self.right)

    @property
    def accuracy(self) -> float | None:
        return self.right / self.total if self.total else None
