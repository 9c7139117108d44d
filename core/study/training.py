"""What the opinion models read of a study: bare text in bulk, types, topics and corrections."""

import json
from collections.abc import Iterable

from core.records.documents import ArticleType, Split
from core.records.labels import Label
from core.study.file import Study


def sentence_texts(study: Study, first_id: int, last_id: int) -> list[str]:
    return study.column(
        "SELECT text FROM sentences WHERE id BETWEEN ? AND ? ORDER BY id", [first_id, last_id]
    )


def sentence_ids(study: Study, first_id: int, last_id: int) -> list[int]:
    return study.column(
        "SELECT id FROM sentences WHERE id BETWEEN ? AND ? ORDER BY id", [first_id, last_id]
    )


def sentences_with_topics(study: Study, ids: Iterable[int]) -> list[tuple[int, int, str, str]]:
    """Each one's id, document, text, and the topic that it was drawn for, if any."""
    return study.rows(
        """SELECT s.id, s.document_id, s.text, coalesce(d.topic, '')
           FROM sentences s LEFT JOIN draws d ON d.sentence_id = s.id
           WHERE s.id IN (SELECT value FROM json_each(?)) ORDER BY s.id""",
        [json.dumps(list(ids))],
    )


def article_ids(study: Study) -> list[int]:
    return sorted(study.column("SELECT id FROM documents WHERE kind = 'article'"))


def article_types(study: Study, *splits: Split) -> dict[int, ArticleType]:
    """Of every typed article, or of those in the given splits."""
    rows = study.rows("SELECT id, type, split FROM documents WHERE kind = 'article' AND type > ''")
    return {id: ArticleType(kind) for id, kind, split in rows if not splits or split in splits}


def document_texts(study: Study, ids: Iterable[int]) -> list[str]:
    return [study.value("SELECT text FROM documents WHERE id = ?", [id]) for id in ids]


def corrected_labels(study: Study) -> dict[int, Label]:
    rows = study.rows("SELECT sentence_id, label FROM current_corrections")
    return {id: Label(label) for id, label in rows}
