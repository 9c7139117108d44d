"""Articles, and the sentences of articles and speeches."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum

from core.records.labels import Coarse


class DocumentKind(StrEnum):
    ARTICLE = "article"
    SPEECH = "speech"
    SENTENCE = "sentence"
    """A sentence that came alone, in a table of judgments."""


class ArticleType(StrEnum):
    EDITORIAL = "editorial"
    LETTER = "letter"
    NEWS = "news"
    BUSINESS = "business"

    @property
    def coarse(self) -> Coarse:
        is_opinion = self in (ArticleType.EDITORIAL, ArticleType.LETTER)
        return Coarse.OPINION if is_opinion else Coarse.FACT


class Split(StrEnum):
    TRAIN = "train"
    DEVELOPMENT = "development"
    TEST = "test"


@dataclass(frozen=True, slots=True)
class Article:
    key: str
    text: str
    title: str = ""
    type: ArticleType | None = None
    source: str = ""
    date: str = ""
    split: Split | None = None
    extra: Mapping[str, str] = field(default_factory=dict)
    """The table's other columns, kept for exports."""


@dataclass(frozen=True, slots=True)
class Sentence:
    id: int
    document_id: int
    document_key: str
    position: int
    """Counted from 1 within the document."""
    start: int
    end: int
    text: str

    @property
    def key(self) -> str:
        """The id that exports show. It is the same in every study that holds the document."""
        return f"{self.document_key}:{self.position}"
