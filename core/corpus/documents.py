"""Articles, the sentences of articles and speeches, and how many of each a study holds."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum

from core.text.languages import ENGLISH, language_in

GUESSED = "Guessed: "
"""It stands before a guessed title, where it is still seen when the title is cut short."""


class DocumentKind(StrEnum):
    ARTICLE = "article"
    SPEECH = "speech"
    SENTENCE = "sentence"
    """A sentence that came alone, in a table of judgments."""


CORPUS_KINDS = (DocumentKind.ARTICLE, DocumentKind.SPEECH)
"""A sentence that came alone belongs to a table of judgments, and to no corpus."""


class Unit(StrEnum):
    """What an evaluator reads and a model labels. Each one is stored as a `Sentence`."""

    SENTENCE = "sentence"
    PARAGRAPH = "paragraph"
    DOCUMENT = "document"

    @property
    def noun(self) -> str:
        return "article" if self is Unit.DOCUMENT else self.value

    def reword(self, text: str) -> str:
        """Aisle's own words about sentences, as they read for this unit. Never for users' text."""
        if self is Unit.DOCUMENT:
            text = re.sub(r"\b([Aa]) sentence", r"\1n sentence", text)
        return text.replace("sentence", self.noun).replace("Sentence", self.noun.title())


class ArticleType(StrEnum):
    EDITORIAL = "editorial"
    LETTER = "letter"
    NEWS = "news"
    BUSINESS = "business"

    @property
    def is_opinion(self) -> bool:
        return self in (ArticleType.EDITORIAL, ArticleType.LETTER)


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

    @property
    def own_language(self) -> str | None:
        return language_in(self.extra)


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
    language: str = field(default=ENGLISH, kw_only=True)
    """Its document's."""

    @property
    def key(self) -> str:
        """The id that exports show. It is the same in every study that holds the document."""
        return f"{self.document_key}:{self.position}"


@dataclass(frozen=True, slots=True)
class Inventory:
    articles_by_type: Mapping[ArticleType | None, int]
    sentences: int
    debates: int
    speeches: int
    evaluators: int
    corrections: int
    unit: Unit
    language: str

    @property
    def articles(self) -> int:
        return sum(self.articles_by_type.values())

    @property
    def types_in_words(self) -> str:
        counts = ((self.articles_by_type.get(kind), kind) for kind in (*ArticleType, None))
        return ", ".join(f"{count:,} {kind or 'with no type'}" for count, kind in counts if count)
