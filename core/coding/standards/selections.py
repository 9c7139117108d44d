"""Selections of judged sentences, by which a figure leads to the sentences behind it."""

from abc import ABC, abstractmethod
from collections import Counter
from dataclasses import dataclass

from core.base.wording import listed
from core.coding.codebook.labels import Codebook, Level
from core.coding.judgments import Standard
from core.coding.standards.gold import JudgedSentence


class Selection(ABC):
    """The judged sentences that lie behind a figure or a cell of a table."""

    @abstractmethod
    def title(self, codebook: Codebook) -> str: ...

    @abstractmethod
    def holds(self, sentence: JudgedSentence, level: Level) -> bool: ...

    @property
    def tells_who(self) -> bool:
        """Whether being listed gives away whose label is whose, which no adjudicator may know."""
        return False


@dataclass(frozen=True)
class Unsettled(Selection):
    def title(self, codebook: Codebook) -> str:
        return "Still to settle"

    def holds(self, sentence: JudgedSentence, level: Level) -> bool:
        return sentence.is_unsettled(level)


@dataclass(frozen=True)
class Disputed(Selection):
    def title(self, codebook: Codebook) -> str:
        return "All disagreements"

    def holds(self, sentence: JudgedSentence, level: Level) -> bool:
        return sentence.is_disputed(level) or sentence.ruling is not None


@dataclass(frozen=True)
class Judged(Selection):
    def title(self, codebook: Codebook) -> str:
        return "All judged"

    def holds(self, sentence: JudgedSentence, level: Level) -> bool:
        return True


@dataclass(frozen=True)
class Shared(Selection):
    label: str = ""
    """If given, one that at least one evaluator chose."""

    def title(self, codebook: Codebook) -> str:
        return f"Judged twice or more{self.label and ', by someone'}{_as(self.label, codebook)}"

    def holds(self, sentence: JudgedSentence, level: Level) -> bool:
        labels = sentence.labels(level).values()
        return len(labels) > 1 and (not self.label or self.label in labels)


@dataclass(frozen=True)
class Confused(Selection):
    one: str
    other: str

    def title(self, codebook: Codebook) -> str:
        if self.one == self.other:
            return f"Agreed{_as(self.one, codebook)}"
        return f"{codebook.short_name(self.one)} against {codebook.short_name(self.other)}"

    def holds(self, sentence: JudgedSentence, level: Level) -> bool:
        return Counter([self.one, self.other]) <= Counter[str](sentence.labels(level).values())


@dataclass(frozen=True)
class JudgedBy(Selection):
    evaluators: tuple[str, ...]
    label: str = ""
    only_shared: bool = False

    def title(self, codebook: Codebook) -> str:
        people = [*self.evaluators, "others"] if self.only_shared else self.evaluators
        return f"Judged by {listed(people)}{_as(self.label, codebook)}"

    @property
    def tells_who(self) -> bool:
        return True

    def holds(self, sentence: JudgedSentence, level: Level) -> bool:
        labels = sentence.labels(level)
        if self.only_shared and len(labels) == 1:
            return False
        return all(name in labels and self.label in ("", labels[name]) for name in self.evaluators)


@dataclass(frozen=True)
class JudgedFirstBy(Selection):
    evaluator: str

    def title(self, codebook: Codebook) -> str:
        return f"In standard A from {self.evaluator}"

    @property
    def tells_who(self) -> bool:
        return True

    def holds(self, sentence: JudgedSentence, level: Level) -> bool:
        return sentence.judgments[0].evaluator == self.evaluator


@dataclass(frozen=True)
class Alone(Selection):
    evaluator: str

    def title(self, codebook: Codebook) -> str:
        return f"Where {self.evaluator} is alone"

    @property
    def tells_who(self) -> bool:
        return True

    def holds(self, sentence: JudgedSentence, level: Level) -> bool:
        others = sentence.labels(level)
        own = others.pop(self.evaluator, None)
        return bool(own and others) and own not in others.values()


@dataclass(frozen=True)
class InStandard(Selection):
    standard: Standard
    label: str = ""

    def title(self, codebook: Codebook) -> str:
        return f"In {self.standard.full_name}{_as(self.label, codebook)}"

    @property
    def tells_who(self) -> bool:
        return self.standard is Standard.A and bool(self.label)

    def holds(self, sentence: JudgedSentence, level: Level) -> bool:
        gold = sentence.gold(self.standard, level)
        return gold is not None and self.label in ("", gold)


def _as(label: str, codebook: Codebook) -> str:
    return f" as {codebook.short_name(label)}" if label else ""
