"""What a study holds, in counts."""

from collections.abc import Mapping
from dataclasses import dataclass

from core.records.documents import ArticleType


@dataclass(frozen=True, slots=True)
class Inventory:
    articles_by_type: Mapping[ArticleType | None, int]
    sentences: int
    debates: int
    speeches: int
    evaluators: int
    corrections: int

    @property
    def articles(self) -> int:
        return sum(self.articles_by_type.values())

    @property
    def types_in_words(self) -> str:
        counts = ((self.articles_by_type.get(kind), kind) for kind in (*ArticleType, None))
        return ", ".join(f"{count:,} {kind or 'with no type'}" for count, kind in counts if count)
