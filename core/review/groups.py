"""Groups of sentences in which a model may do worse than elsewhere, such as those of one source."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum

from core.records.estimates import Estimate


class GroupKind(StrEnum):
    SOURCE = "source"
    TYPE = "type"
    LENGTH = "length"
    QUOTATION = "quotation"
    CUE = "cue"
    TAG = "tag"


@dataclass(frozen=True, slots=True)
class SentenceGroup:
    kind: GroupKind
    name: str


@dataclass(frozen=True, slots=True)
class GroupErrors:
    group: SentenceGroup
    sentences: int
    errors: int
    rate: Estimate
    is_worse: bool
    """Whether its whole interval lies above the error rate of all the scored sentences."""


@dataclass(frozen=True, slots=True)
class PlacedSentence:
    """What a sentence is grouped by."""

    id: int
    document_id: int
    text: str
    source: str
    type: str
    """An article's type, or `speech`."""
    tags: tuple[str, ...]

    def groups_of_place(self) -> Iterator[SentenceGroup]:
        named = [(GroupKind.SOURCE, self.source), (GroupKind.TYPE, self.type)]
        named += [(GroupKind.TAG, tag) for tag in self.tags]
        return (SentenceGroup(kind, name) for kind, name in named if name)
