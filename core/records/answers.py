"""What an evaluator is shown, and what they give back."""

import hashlib
import re
import unicodedata
from dataclasses import dataclass

from core.records.labels import Label

FLAG_NAME = "Not a sentence"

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
    label: Label | None = None
    is_flagged: bool = False
    note: str = ""
    seconds: float | None = None

    @property
    def is_given(self) -> bool:
        return self.label is not None or self.is_flagged

    @property
    def verdict(self) -> str:
        """The label or the flag in words, or nothing."""
        return FLAG_NAME.lower() if self.is_flagged else str(self.label or "")


@dataclass(frozen=True, slots=True)
class Block:
    """One evaluator's sentences in one round. A packet holds this and their answers."""

    evaluator: str
    guidelines: str
    is_practice: bool
    shows_context: bool
    items: tuple[Item, ...]

    @property
    def shown_columns(self) -> tuple[str, ...]:
        return ("before", "text", "after") if self.shows_context else ("text",)

    def shown(self, item: Item) -> tuple[str, ...]:
        return (item.before, item.text, item.after) if self.shows_context else (item.text,)


def make_token(study_uid: str, evaluator_id: int, sentence_id: int) -> str:
    """The prefix keeps a spreadsheet from reading it as a number or a date."""
    digest = hashlib.sha256(f"{study_uid} {evaluator_id} {sentence_id}".encode())
    return f"item-{digest.hexdigest()[:14]}"


def is_token(text: str) -> bool:
    return bool(_TOKEN.fullmatch(text))


def wording_key(text: str) -> str:
    """Equal for copies of a sentence that differ in case, spacing or the style of their marks."""
    return _TYPOGRAPHY.sub("", unicodedata.normalize("NFKC", text).casefold()) or text
