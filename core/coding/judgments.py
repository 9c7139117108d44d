"""What an evaluator is shown, and what people say of it: answers, judgments and rulings."""

import hashlib
import re
import unicodedata
from dataclasses import dataclass
from enum import StrEnum

from core.coding.codebook.labels import Codebook, Meaning

FLAG_NAME = "Not a sentence"
FLAG_KEY = "0"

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


@dataclass(frozen=True, slots=True)
class Answer:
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
        return FLAG_NAME.lower() if self.is_flagged else self.label or ""


@dataclass(frozen=True, slots=True)
class Block:
    """One evaluator's sentences in one round. A packet holds this and their answers."""

    evaluator: str
    guidelines: str
    is_practice: bool
    shows_context: bool
    items: tuple[Item, ...]
    codebook: Codebook

    @property
    def shown_columns(self) -> tuple[str, ...]:
        return ("before", "text", "after") if self.shows_context else ("text",)

    def shown(self, item: Item) -> tuple[str, ...]:
        return (item.before, item.text, item.after) if self.shows_context else (item.text,)


def advice_if_undecided(codebook: Codebook) -> str:
    for each in codebook:
        if each.means is Meaning.UNCERTAIN:
            return f"If you can't decide, {each.key.upper()} ({each.name}) is a good answer."
    return "If you can't decide, choose the nearest label and add a note."


def make_token(study_uid: str, evaluator_id: int, sentence_id: int) -> str:
    """The opaque id of one evaluator's sentence.

    Its prefix keeps a spreadsheet from reading it as a number or a date.
    """
    digest = hashlib.sha256(f"{study_uid} {evaluator_id} {sentence_id}".encode())
    return f"item-{digest.hexdigest()[:14]}"


def is_token(text: str) -> bool:
    return bool(_TOKEN.fullmatch(text))


def wording_key(text: str) -> str:
    """A key that copies of a sentence share, whatever their case, spacing or punctuation."""
    return _TYPOGRAPHY.sub("", unicodedata.normalize("NFKC", text).casefold()) or text


@dataclass(frozen=True, slots=True)
class Judgment:
    """An evaluator's latest label for a sentence, given blind."""

    sentence_id: int
    document_id: int
    evaluator: str
    label: str
    """One of the codebook's labels, or only a group."""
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
    """A judgment has arrived or changed since. The ruling stands until it is made again."""
    reason: str = ""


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
