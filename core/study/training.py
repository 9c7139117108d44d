"""What the opinion models read of a study: bare text in bulk, types, topics and corrections."""

import json
from collections.abc import Iterable

from core.records.documents import ArticleType, Split
from core.study.file import Study
from core.study.traits import foreign_documents


def sentence_texts(study: Study, first_id: int, last_id: int) -> list[str]:
    return study.column(
        "SELECT text FROM sentences WHERE id BETWEEN ? AND ? ORDER BY id", [first_id, last_id]
    )


def texts_by_id(study: Study, ids: Iterable[int]) -> dict[int, str]:
    """In ascending order."""
    rows = study.rows(
        "SELECT id, text FROM sentences WHERE id IN (SELECT value FROM json_each(?)) ORDER BY id",
        [json.dumps(list(ids))],
    )
    return dict(rows)


def sentence_ids(study: Study, first_id: int, last_id: int) -> list[int]:
    return study.column(
        "SELECT id FROM sentences WHERE id BETWEEN ? AND ? ORDER BY id", [first_id, last_id]
    )


def first_sentence_ids(study: Study, most: int) -> list[int]:
    return study.column("SELECT id FROM sentences ORDER BY id LIMIT ?", [most])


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
    """The type of every typed article, or of those in the given splits."""
    rows = study.rows("SELECT id, type, split FROM documents WHERE kind = 'article' AND type > ''")
    return {id: ArticleType(kind) for id, kind, split in rows if not splits or split in splits}


def english_article_types(study: Study, *splits: Split) -> dict[int, ArticleType]:
    foreign = foreign_documents(study)
    return {id: kind for id, kind in article_types(study, *splits).items() if id not in foreign}


def document_texts(study: Study, ids: Iterable[int]) -> list[str]:
    return [study.value("SELECT text FROM documents WHERE id = ?", [id]) for id in ids]


def predictions_corrected(study: Study) -> dict[int, str]:
    """What was on view when each sentence was corrected, under the label's name at that time."""
    sql = "SELECT sentence_id, predicted FROM current_corrections WHERE predicted NOT NULL"
    return dict(study.rows(sql))


def corrected_labels(study: Study) -> dict[int, str]:
    return dict(study.rows("SELECT sentence_id, label FROM current_corrections"))
