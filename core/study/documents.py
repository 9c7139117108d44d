"""Articles, and the sentences of every kind of document."""

import hashlib
import json
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import Any

from core.records.documents import Article, ArticleType, DocumentKind, Sentence, Split
from core.study.file import Study
from core.text.sentences import sentence_spans

_SENTENCES = """
    SELECT s.id, s.document_id, d.key, s.position, s.start, s.end, s.text
    FROM sentences s JOIN documents d ON d.id = s.document_id"""
_ANY_OF = "(SELECT value FROM json_each(?))"


def add_documents(study: Study, kind: DocumentKind, documents: Sequence[Article]) -> range:
    """Store new documents with their sentences, make them searchable, and return their ids."""
    with study.transaction():
        first = study.value("SELECT coalesce(max(id), 0) + 1 FROM documents")
        last_sentence = last_sentence_id(study)
        numbered = list(enumerate(documents, first))
        study.execute_many(
            "INSERT INTO documents (id, kind, key, title, type, source, date, split, extra, text)"
            " VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            ((id, kind, *_columns(document)) for id, document in numbered),
        )
        study.execute_many(
            "INSERT INTO sentences (document_id, position, start, end, text)"
            " VALUES (?, ?, ?, ?, ?)",
            (row for id, document in numbered for row in _sentence_rows(id, kind, document.text)),
        )
        study.execute(
            "INSERT INTO sentence_search (rowid, text) SELECT id, text FROM sentences WHERE id > ?",
            [last_sentence],
        )
    return range(first, first + len(documents))


def add_articles(study: Study, articles: Sequence[Article]) -> range:
    return add_documents(study, DocumentKind.ARTICLE, articles)


def add_loose_sentence(study: Study, text: str) -> int:
    """The id of a sentence that came without a document. The same text is stored once."""
    key = f"sentence-{hashlib.sha256(text.encode()).hexdigest()[:16]}"
    with study.transaction():
        document = document_id(study, key)
        if document is None:
            [document] = add_documents(study, DocumentKind.SENTENCE, [Article(key, text)])
        return sentences_of(study, document)[0].id


def describe_article(study: Study, article: Article) -> None:
    """Replace all that is known about a stored article but its text."""
    key, *description, _text = _columns(article)
    study.execute(
        "UPDATE documents SET title = ?, type = ?, source = ?, date = ?, split = ?, extra = ?"
        " WHERE key = ? AND kind = 'article'",
        [*description, key],
    )


def last_sentence_id(study: Study) -> int:
    """Sentences are only ever added, so this is also their count."""
    return int(study.value("SELECT coalesce(max(id), 0) FROM sentences"))


def document_id(study: Study, key: str) -> int | None:
    found: int | None = study.value("SELECT id FROM documents WHERE key = ?", [key])
    return found


def documents_by_key(study: Study, keys: Collection[str]) -> dict[str, Article]:
    """Documents of any kind. A speech has only a key and a text, and its corpus as the source."""
    rows = study.rows(f"SELECT * FROM documents WHERE key IN {_ANY_OF}", [json.dumps(list(keys))])
    return {row["key"]: _article(row) for row in rows}


def sentences_by_id(study: Study, ids: Iterable[int]) -> dict[int, Sentence]:
    rows = study.rows(f"{_SENTENCES} WHERE s.id IN {_ANY_OF}", [json.dumps(list(ids))])
    return {row["id"]: Sentence(*row) for row in rows}


def sentence_by_key(study: Study, key: str) -> Sentence | None:
    """The sentence that an export calls `key`."""
    document, _, position = key.rpartition(":")
    rows = study.rows(f"{_SENTENCES} WHERE d.key = ? AND s.position = ?", [document, position])
    return Sentence(*rows[0]) if rows else None


def sentences_of(study: Study, document: int) -> list[Sentence]:
    rows = study.rows(f"{_SENTENCES} WHERE s.document_id = ? ORDER BY s.position", [document])
    return [Sentence(*row) for row in rows]


def sentence_batches(study: Study, size: int = 5_000) -> Iterator[list[Sentence]]:
    """Every sentence in order. No read stays open between batches, so the caller may write."""
    last = 0
    while rows := study.rows(f"{_SENTENCES} WHERE s.id > ? ORDER BY s.id LIMIT ?", [last, size]):
        yield [Sentence(*row) for row in rows]
        last = rows[-1]["id"]


def _sentence_rows(id: int, kind: DocumentKind, text: str) -> list[tuple[object, ...]]:
    spans = [(0, len(text))] if kind is DocumentKind.SENTENCE else sentence_spans(text)
    return [
        (id, position, start, end, text[start:end])
        for position, (start, end) in enumerate(spans, 1)
    ]


def _columns(article: Article) -> tuple[object, ...]:
    return (
        article.key,
        article.title,
        article.type,
        article.source,
        article.date,
        article.split,
        json.dumps(dict(article.extra), ensure_ascii=False),
        article.text,
    )


def _article(row: Any) -> Article:
    return Article(
        key=row["key"],
        text=row["text"],
        title=row["title"],
        type=row["type"] and ArticleType(row["type"]),
        source=row["source"],
        date=row["date"],
        split=row["split"] and Split(row["split"]),
        extra=json.loads(row["extra"]),
    )
