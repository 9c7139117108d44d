"""Selections of judged sentences, by which a figure leads to the sentences behind it."""

from abc import ABC, abstractmethod
from collections import Counter
from dataclasses import dataclass

from core.base.wording import listed
from core.coding.codebook.labels import Level
from core.coding.codebook.questions import Question
from core.coding.judgments import Standard
from core.coding.standards.gold import JudgedSentence


class Selection(ABC):
    """The judged sentences that lie behind a figure or a cell of a table."""

    @abstractmethod
    def title(self, question: Question) -> str: ...

    @abstractmethod
    def holds(self, sentence: JudgedSentence, level: Level) -> bool: ...

    @property
    def tells_who(self) -> bool:
        """Whether being listed gives away whose label is whose, which no adjudicator may know."""
        return False


@dataclass(frozen=True)
class Unsettled(Selection):
    def title(self, question: Question) -> str:
        return "Still to settle"

    def holds(self, sentence: JudgedSentence, level: Level) -> bool:
        return sentence.is_unsettled(level)


@dataclass(frozen=True)
class Disputed(Selection):
    def title(self, question: Question) -> str:
        return "All disagreements"

    def holds(self, sentence: JudgedSentence, level: Level) -> bool:
        return sentence.is_disputed(level) or sentence.ruling is not None


@dataclass(frozen=True)
class Judged(Selection):
    def title(self, question: Question) -> str:
        return "All judged"

    def holds(self, sentence: JudgedSentence, level: Level) -> bool:
        return True


@dataclass(frozen=True)
class Shared(Selection):
    label: str = ""
    """If given, one that at least one evaluator chose."""

    def title(self, question: Question) -> str:
        return f"Judged twice or more{self.label and ', by someone'}{_as(self.label, question)}"

    def holds(self, sentence: JudgedSentence, level: Level) -> bool:
        labels = sentence.compared_labels(level).values()
        return len(labels) > 1 and any(_has(sentence, each, self.label) for each in labels)


@dataclass(frozen=True)
class Confused(Selection):
    one: str
    other: str

    def title(self, question: Question) -> str:
        if self.one == self.other:
            return f"Agreed{_as(self.one, question)}"
        return f"{question.short_name(self.one)} against {question.short_name(self.other)}"

    def holds(self, sentence: JudgedSentence, level: Level) -> bool:
        return Counter([self.one, self.other]) <= Counter[str](sentence.labels(level).values())


@dataclass(frozen=True)
class JudgedBy(Selection):
    evaluators: tuple[str, ...]
    label: str = ""
    only_shared: bool = False

    def title(self, question: Question) -> str:
        people = [*self.evaluators, "others"] if self.only_shared else self.evaluators
        return f"Judged by {listed(people)}{_as(self.label, question)}"

    @property
    def tells_who(self) -> bool:
        return True

    def holds(self, sentence: JudgedSentence, level: Level) -> bool:
        labels = sentence.labels(level)
        if self.only_shared and len(labels) == 1:
            return False
        return all(
            name in labels and _has(sentence, labels[name], self.label) for name in self.evaluators
        )


@dataclass(frozen=True)
class JudgedFirstBy(Selection):
    evaluator: str

    def title(self, question: Question) -> str:
        return f"In standard A from {self.evaluator}"

    @property
    def tells_who(self) -> bool:
        return True

    def holds(self, sentence: JudgedSentence, level: Level) -> bool:
        return sentence.judgments[0].evaluator == self.evaluator


@dataclass(frozen=True)
class Alone(Selection):
    evaluator: str

    def title(self, question: Question) -> str:
        return f"Where {self.evaluator} is alone"

    @property
    def tells_who(self) -> bool:
        return True

    def holds(self, sentence: JudgedSentence, level: Level) -> bool:
        others = sentence.compared_labels(level)
        own = others.pop(self.evaluator, None)
        return bool(own and others) and own not in others.values()


@dataclass(frozen=True)
class InStandard(Selection):
    standard: Standard
    label: str = ""

    def title(self, question: Question) -> str:
        return f"In {self.standard.full_name}{_as(self.label, question)}"

    @property
    def tells_who(self) -> bool:
        return self.standard is Standard.A and bool(self.label)

    def holds(self, sentence: JudgedSentence, level: Level) -> bool:
        gold = sentence.gold(self.standard, level)
        return gold is not None and _has(sentence, gold, self.label)


def _has(sentence: JudgedSentence, answer: str, label: str) -> bool:
    return not label or label in sentence.question.labels_in(answer)


def _as(label: str, question: Question) -> str:
    return f" as {question.short_name(label)}" if label else ""
