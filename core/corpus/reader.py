"""What every reader of a corpus is given, and what it gives back."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from core.corpus import limits
from core.corpus.files import Member
from core.records.debates import RecordedDebate
from core.records.documents import Article
from core.records.errors import Refusal
from core.records.imports import ImportRemarks, ImportSettings


@dataclass(frozen=True, slots=True)
class Found:
    place: str
    content: Article | RecordedDebate


@dataclass
class Reader(ABC):
    """Reads one format. A new one is made for each path that the user names."""

    path: Path
    settings: ImportSettings
    remarks: ImportRemarks

    @abstractmethod
    def accepts(self, member: Member) -> bool:
        """Judged by the name and the head, so that the file stays unread."""

    @abstractmethod
    def read(self, member: Member) -> Iterator[Found]: ...

    def finish(self) -> Iterator[Found]:
        """What could only be put together after the last file."""
        return iter(())


def check_document_size(place: str, characters: int) -> None:
    if characters > limits.DOCUMENT_CHARACTERS:
        raise Refusal(
            f"{place} holds a document of more than {limits.DOCUMENT_CHARACTERS:,} characters, "
            "which is the limit. Split it."
        )


def check_speakers(place: str, debate: str, speakers: int) -> None:
    if speakers > limits.SPEAKERS:
        raise Refusal(
            f"{place}: debate “{debate}” has more than {limits.SPEAKERS:,} speakers, which is the "
            "limit. Check that the debate and the speaker are in the right columns, or split it."
        )
