"""What every reader of a corpus is given, and what it gives back."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar

from core.corpus import limits
from core.corpus.files import Member
from core.records.debate_tables import DetailsRow, VoteList
from core.records.debates import RecordedDebate
from core.records.documents import Article
from core.records.errors import Refusal
from core.records.import_results import ImportRemarks
from core.records.imports import ImportSettings
from core.records.people import Roster


@dataclass(frozen=True, slots=True)
class Found:
    place: str
    content: Article | RecordedDebate | Roster | VoteList | DetailsRow


@dataclass
class Reader(ABC):
    """Reads one format. A new one is made for each path that the user names."""

    path: Path
    settings: ImportSettings
    remarks: ImportRemarks

    detects_encoding: ClassVar[bool] = True
    """False for a format that fixes or declares its encoding."""

    @abstractmethod
    def accepts(self, member: Member) -> bool:
        """Whether this reader can read the file. It looks only at the name and the head."""

    @abstractmethod
    def read(self, member: Member) -> Iterator[Found]: ...

    def finish(self) -> Iterator[Found]:
        """Yield what could be put together only after the last file was read."""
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
