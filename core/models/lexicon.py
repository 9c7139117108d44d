"""Browsing and exporting the lexicon. Cheap enough for the window's own process."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import fields

from core.corpus.documents import Sentence
from core.corpus.store.documents import sentences_by_id
from core.corpus.store.search import matching_sentences
from core.models.predictions import LexiconEntry, LexiconOrder
from core.models.store.learned import all_entries, find_entries
from core.study.file import Study
from core.text.queries import phrase_query
from core.text.tokens import WordClass

LEXICON_COLUMNS = tuple(field.name for field in fields(LexiconEntry))

_SEARCHED_FOR_EXAMPLES = 500


def search_lexicon(
    study: Study,
    text: str = "",
    *,
    word_class: WordClass | None = None,
    order: LexiconOrder = LexiconOrder.FREQUENT,
    limit: int = 500,
    offset: int = 0,
) -> list[LexiconEntry]:
    return find_entries(study, text.strip().lower(), word_class, order, limit, offset)


def example_sentences(study: Study, word: str, limit: int = 10) -> list[Sentence]:
    """Different sentences that hold this very word, from as many documents as there are."""
    ids = matching_sentences(study, phrase_query(word), limit=_SEARCHED_FOR_EXAMPLES)
    whole_word = re.compile(rf"(?<![\w-]){re.escape(word)}(?![\w-])", re.IGNORECASE)
    by_text = {s.text: s for s in sentences_by_id(study, ids).values() if whole_word.search(s.text)}
    one_per_document = {sentence.document_id: sentence for sentence in by_text.values()}
    return list(dict.fromkeys([*one_per_document.values(), *by_text.values()]))[:limit]


def lexicon_rows(study: Study) -> Iterator[Sequence[object]]:
    return (entry.cells for entry in all_entries(study))
