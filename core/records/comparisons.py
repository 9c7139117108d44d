"""Two models on the same items: which is better, and who is right where they differ."""

from dataclasses import dataclass

from core.records.estimates import Estimate
from core.records.judgments import Standard
from core.records.labels import Level
from core.records.models import Model, Task


@dataclass(frozen=True, slots=True)
class PairedItem:
    """A sentence, an article or a speaker, with the answer and what each model said."""

    id: int | str
    """A sentence's or an article's id in the study, or a speaker's in their debate."""
    cluster: int | str
    """Its document or debate, which is resampled as a whole."""
    gold: str
    first: str
    second: str
    name: str = ""


@dataclass(frozen=True, slots=True)
class PairedScore:
    first: Estimate
    second: Estimate
    difference: Estimate
    """The first model's score less the second's."""


@dataclass(frozen=True)
class PairedTest:
    count: int
    clusters: int
    macro_f1: PairedScore
    accuracy: PairedScore
    only_first_right: tuple[PairedItem, ...]
    only_second_right: tuple[PairedItem, ...]


@dataclass(frozen=True)
class ModelComparison:
    first: Model
    second: Model
    test: PairedTest
    standard: Standard | None = None
    level: Level | None = None
    """Like the standard, given for sentences alone."""

    @property
    def task(self) -> Task:
        return self.first.task

    @property
    def is_by_accuracy(self) -> bool:
        """Stance is reported as accuracy, as in the papers, and so is gold of a single class."""
        return self.task is Task.STANCE or self.test.macro_f1.difference.value is None

    @property
    def score(self) -> PairedScore:
        return self.test.accuracy if self.is_by_accuracy else self.test.macro_f1
