"""What an evaluator is shown, and what people say of it: answers, judgments and rulings."""

import json
import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from enum import StrEnum
from typing import Self

from core.base.serialising import digest
from core.coding.codebook.labels import Meaning
from core.coding.codebook.questions import FLAG, Codebook, Question
from core.corpus.documents import Unit

_TOKEN = re.compile(r"item-[0-9a-f]{14}")
_TYPOGRAPHY = re.compile(r"""[\s\u00ad\u200b\ufeff"'`‘’“”„«»]|[-‐–—.,;:](?!\d)""")


@dataclass(frozen=True, slots=True)
class Item:
    """All that an evaluator may know of a sentence."""

    token: str
    """An opaque id, which differs between two evaluators of one sentence."""
    text: str
    before: str = ""
    after: str = ""
    language: str = ""
    """Its document's code, by which it is laid out. A packet of format 2 has none."""


@dataclass(frozen=True, slots=True)
class Answer:
    """What an evaluator says to one question about one item."""

    label: str | None = None
    is_flagged: bool = False
    note: str = ""
    seconds: float | None = None

    @property
    def is_given(self) -> bool:
        return self.label is not None or self.is_flagged

    @property
    def verdict(self) -> str:
        """The label, "not a sentence" for the flag, or "" if neither was given."""
        return FLAG if self.is_flagged else self.label or ""


@dataclass(frozen=True, slots=True)
class ItemAnswers:
    """All that an evaluator has said of one item, also what an earlier answer has set aside."""

    codebook: Codebook
    given: Mapping[int, Answer] = field(default_factory=dict)
    """By the question's id."""

    def to(self, question: Question) -> Answer:
        return self.given.get(question.id, Answer())

    @property
    def is_flagged(self) -> bool:
        return any(each.is_flagged for each in self.given.values())

    @property
    def note(self) -> str:
        return " ".join(dict.fromkeys(each.note for each in self.given.values() if each.note))

    @property
    def asked(self) -> list[Question]:
        """The questions that the answers so far have not ruled out."""
        labels = {id: each.label for id, each in self.given.items()}
        return [each for each in self.codebook if self.codebook.is_asked(each, labels)]

    @property
    def unanswered(self) -> list[Question]:
        labels = {id: each.label for id, each in self.given.items()}
        blank = [] if self.is_flagged else [it for it in self.codebook if not labels.get(it.id)]
        return [each for each in blank if self.codebook.is_asked(each, labels)]

    @property
    def is_done(self) -> bool:
        return not self.unanswered

    def label_for(self, question: Question) -> str | None:
        """The answer that counts, if the question is asked and has one."""
        counts = not self.is_flagged and any(each.id == question.id for each in self.asked)
        return self.to(question).label if counts else None

    def admits(self, question_id: int, answer: Answer) -> bool:
        """Whether it repeats one of these answers, or is a label for a question that awaits one."""
        if question_id in self.given:
            return answer.verdict == self.given[question_id].verdict
        return not answer.is_flagged and any(each.id == question_id for each in self.unanswered)

    def with_label(self, question: Question, label: str | None, seconds: float | None) -> Self:
        """With this answer in place of the flag or, for None, with the flag."""
        earlier = self.to(question)
        if earlier.seconds is not None:
            seconds = earlier.seconds + (seconds or 0)
        given = {id: replace(each, is_flagged=False) for id, each in self.given.items()}
        given[question.id] = Answer(label, label is None, earlier.note, seconds)
        return replace(self, given=given)

    def with_note(self, note: str) -> Self:
        first = self.codebook.first
        given = {id: replace(each, note="") for id, each in self.given.items()}
        return replace(self, given=given | {first.id: replace(self.to(first), note=note)})


@dataclass(frozen=True, slots=True)
class Block:
    """One evaluator's sentences in one round. A packet holds this and their answers."""

    evaluator: str
    guidelines: str
    is_practice: bool
    shows_context: bool
    items: Sequence[Item]
    codebook: Codebook
    round: int = 0
    """A packet of format 2 does not know it."""

    @property
    def title(self) -> str:
        """Enough to tell it from the same evaluator's other blocks: `Ann · practice round 1`."""
        round = (
            f"{'practice ' * self.is_practice}round {self.round}"
            if self.round
            else "practice" * self.is_practice
        )
        return " · ".join(filter(None, [self.evaluator, round]))

    @property
    def edition(self) -> str:
        """A digest of all that the evaluator is told beside the items, to tell a stale packet."""
        questions = [asdict(each) for each in self.codebook.as_sent()]
        return digest(json.dumps([self.title, self.guidelines, questions]))

    @property
    def shown_columns(self) -> tuple[str, ...]:
        if not self.shows_context:
            return ("text",)
        is_whole = self.codebook.first.unit is Unit.DOCUMENT
        return ("headline", "text") if is_whole else ("before", "text", "after")

    def shown(self, item: Item) -> tuple[str, ...]:
        parts = {"headline": item.before, "before": item.before, "after": item.after}
        return tuple(parts.get(name, item.text) for name in self.shown_columns)


@dataclass(frozen=True, slots=True)
class Outline:
    """A block's items without their texts and answers, which are slow to read all at once."""

    is_done: Mapping[str, bool]
    """By each item's token, in the order in which they are shown."""
    longest: int
    """The characters in the longest text."""

    @property
    def waiting(self) -> list[str]:
        return [token for token, is_done in self.is_done.items() if not is_done]


def advice_if_undecided(question: Question) -> str:
    for each in question:
        if each.means is Meaning.UNCERTAIN or each.is_off_scale:
            name = f"{each.key.upper()} ({each.name})" if each.key else each.name
            return f"If you can't decide, {name} is a good answer."
    return "If you can't decide, choose the nearest label and add a note."


def make_token(study_uid: str, evaluator_id: int, sentence_id: int) -> str:
    """The opaque id of one evaluator's sentence.

    Its prefix keeps a spreadsheet from reading it as a number or a date.
    """
    return "item-" + digest(f"{study_uid} {evaluator_id} {sentence_id}")[:14]


def is_token(text: str) -> bool:
    return bool(_TOKEN.fullmatch(text))


def wording_key(text: str) -> str:
    """A key that copies of a sentence share, whatever their case, spacing or punctuation."""
    return _TYPOGRAPHY.sub("", unicodedata.normalize("NFKC", text).casefold()) or text


@dataclass(frozen=True, slots=True)
class Judgment:
    """An evaluator's latest answer to one question about a sentence, given blind."""

    sentence_id: int
    document_id: int
    evaluator: str
    label: str
    """One of its labels, only a group, or a set of labels."""
    seconds: float | None = None
    note: str = ""
    rank: int = 0
    """Where the evaluator stood when the blocks were drawn. Standard A takes the lowest."""
    round: int | None = None
    """None for a sentence that was merged in and never drawn."""


class Standard(StrEnum):
    A = "a"
    B = "b"
    MAJORITY = "majority"
    ADJUDICATED = "adjudicated"

    @property
    def full_name(self) -> str:
        return f"standard {self.name}" if len(self) == 1 else f"the {self} standard"


@dataclass(frozen=True, slots=True)
class Ruling:
    label: str
    needs_another_look: bool = False
    """Its judgments have changed since. The ruling stands until it is made again."""
    reason: str = ""
    id: int | None = field(default=None, compare=False)
    """None until it is stored."""


class Basis(StrEnum):
    """Where an agreed label comes from."""

    KEY = "answer key"
    RULING = "ruling"
    UNANIMITY = "all agreed"


@dataclass(frozen=True, slots=True)
class AgreedLabel:
    label: str
    reason: str = ""
    basis: Basis = Basis.KEY
