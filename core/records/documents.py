"""Articles, and the sentences of articles and speeches."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum

from core.records.labels import Coarse

ENGLISH = "en"


class DocumentKind(StrEnum):
    ARTICLE = "article"
    SPEECH = "speech"
    SENTENCE = "sentence"
    """A sentence that came alone, in a table of judgments."""


CORPUS_KINDS = (DocumentKind.ARTICLE, DocumentKind.SPEECH)
"""A sentence that came alone belongs to a table of judgments, and to no corpus."""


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
    typed: str = field(default="", compare=False)
    """The text as it stood in the user's file, if offsets into `text` don't fit that."""


@dataclass(frozen=True, slots=True)
class ArticleCopy:
    """An article that reprints one that was imported before it."""

    key: str
    title: str
    """Its source and headline, or its first words."""
    original_key: str
    original_title: str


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
