"""Articles, and the sentences of every kind of document."""

import hashlib
import json
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import count
from typing import Any

from core.base.imports import on_first_use
from core.corpus.documents import Article, ArticleType, DocumentKind, Inventory, Sentence, Split
from core.corpus.store.search import index_headlines
from core.study.file import Study

with on_first_use():
    from core.text import copies, languages
    from core.text import sentences as splitting


_SENTENCES = """
    SELECT s.id, s.document_id, d.key, s.position, s.start, s.end, s.text
    FROM sentences s JOIN documents d ON d.id = s.document_id"""
_ANY_OF = "(SELECT value FROM json_each(?))"


def add_documents(study: Study, kind: DocumentKind, documents: Sequence[Article]) -> range:
    """Store new documents with their sentences, make them searchable, and return their ids."""
    with study.transaction():
        first = last_document_id(study) + 1
        last_sentence = last_sentence_id(study)
        numbered = list(enumerate(documents, first))
        study.execute_many(
            "INSERT INTO documents (id, kind, key, title, type, source, date, split, extra, text)"
            " VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            ((id, kind, *_columns(document)) for id, document in numbered),
        )
        all_marks = dict.fromkeys(range(first, first + len(documents)), b"")

        def sentence_rows() -> Iterator[tuple[object, ...]]:
            ids = count(last_sentence + 1)
            for id, document in numbered:
                text = document.text
                spans = (
                    [(0, len(text))]
                    if kind is DocumentKind.SENTENCE
                    else splitting.sentence_spans(text)
                )
                sentences = [text[start:end] for start, end in spans]
                if kind is DocumentKind.ARTICLE:
                    all_marks[id] = copies.marks(sentences)
                for position, (span, sentence) in enumerate(zip(spans, sentences, strict=True), 1):
                    yield next(ids), id, position, *span, sentence

        study.insert_many(
            "INSERT INTO sentences (id, document_id, position, start, end, text)",
            "(?, ?, ?, ?, ?, ?)",
            sentence_rows(),
        )
        study.execute_many(
            "INSERT INTO document_traits (document_id, language, marks) VALUES (?, ?, ?)",
            ((id, _language(document), all_marks[id]) for id, document in numbered),
        )
        study.execute_many(
            "INSERT INTO typed_texts (document_id, text) VALUES (?, ?)",
            ((id, document.typed) for id, document in numbered if document.typed),
        )
        study.execute(
            "INSERT INTO sentence_search (rowid, text) SELECT id, text FROM sentences WHERE id > ?",
            [last_sentence],
        )
        index_headlines(study, (id for id, document in numbered if document.title))
    return range(first, first + len(documents))


def add_articles(study: Study, articles: Sequence[Article]) -> range:
    return add_documents(study, DocumentKind.ARTICLE, articles)


def add_loose_sentences(study: Study, texts: Sequence[str]) -> list[int]:
    """The ids of sentences that came without a document. The same text is stored once."""
    keys = [f"sentence-{hashlib.sha256(text.encode()).hexdigest()[:16]}" for text in texts]

    def stored() -> dict[str, int]:
        query = f"SELECT key, id FROM ({_SENTENCES} WHERE d.key IN {_ANY_OF})"
        return dict(study.rows(query, [json.dumps(keys)]))

    with study.transaction():
        known = stored()
        new = {key: text for key, text in zip(keys, texts, strict=True) if key not in known}
        add_documents(study, DocumentKind.SENTENCE, [Article(*each) for each in new.items()])
        return list(map(stored().__getitem__, keys))


def describe_article(study: Study, article: Article) -> None:
    """Replace all that is known about a stored article but its text."""
    key, *description, _text = _columns(article)
    study.execute(
        "UPDATE documents SET title = ?, type = ?, source = ?, date = ?, split = ?, extra = ?"
        " WHERE key = ? AND kind = 'article'",
        [*description, key],
    )
    id = document_id(study, article.key)
    study.execute(
        "UPDATE document_traits SET language = ? WHERE document_id = ?", [_language(article), id]
    )
    index_headlines(study, [id])


def keep_typed_text(study: Study, key: str, typed: str) -> None:
    """Store a document's text as typed, unless it has one already, on which offsets may rest."""
    study.execute(
        "INSERT OR IGNORE INTO typed_texts (document_id, text) VALUES (?, ?)",
        [document_id(study, key), typed],
    )


def typed_texts(study: Study, documents: Iterable[int]) -> dict[int, tuple[str, str]]:
    """The stored text and the typed one, of those of the documents where they differ."""
    rows = study.rows(
        f"""SELECT d.id, d.text, t.text FROM typed_texts t JOIN documents d ON d.id = t.document_id
            WHERE t.document_id IN {_ANY_OF}""",
        [json.dumps(list(documents))],
    )
    return {id: (stored, typed) for id, stored, typed in rows}


def last_document_id(study: Study) -> int:
    """The highest document id ever given. No id is given twice, so an undo leaves gaps."""
    return study.last_id("documents")


def last_sentence_id(study: Study) -> int:
    """The highest sentence id ever given."""
    return study.last_id("sentences")


def count_sentences(study: Study) -> int:
    """The number of sentences, without the scan of millions of rows that `count(*)` needs."""
    return last_sentence_id(study) - int(study.setting("unused_sentence_ids", "0"))


def sentence_ids(study: Study) -> Sequence[int]:
    if count_sentences(study) == last_sentence_id(study):
        return range(1, last_sentence_id(study) + 1)
    return sorted(study.column("SELECT id FROM sentences"))


def retire_ids(study: Study, sentences: int) -> None:
    """Keep the ids given so far from being reused. Call it before removing this many sentences."""
    remaining, last = count_sentences(study) - sentences, last_sentence_id(study)
    study.set_setting("last_id_of_documents", str(last_document_id(study)))
    study.set_setting("last_id_of_sentences", str(last))
    study.set_setting("unused_sentence_ids", str(last - remaining))


def document_id(study: Study, key: str) -> int | None:
    found: int | None = study.value("SELECT id FROM documents WHERE key = ?", [key])
    return found


def document_by_key(study: Study, key: str) -> Article | None:
    return next(map(_article, study.rows("SELECT * FROM documents WHERE key = ?", [key])), None)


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


def _language(document: Article) -> str:
    declared = (cell for name, cell in document.extra.items() if name.lower() == "language")
    return languages.language_of(document.text, next(declared, ""))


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


def sentences_with_keys(study: Study, keys: Iterable[str]) -> dict[str, tuple[int, str]]:
    """The id and the text of each that is there."""
    parts = [key.rpartition(":") for key in keys]
    rows = study.rows(
        """SELECT d.key || ':' || s.position, s.id, s.text FROM json_each(?) wanted
           CROSS JOIN documents d ON d.key = json_extract(wanted.value, '$[0]')
           CROSS JOIN sentences s
                ON s.document_id = d.id AND s.position = json_extract(wanted.value, '$[2]')""",
        [json.dumps([part for part in parts if part[1]])],
    )
    return {key: (id, text) for key, id, text in rows}


def articles_with_keys(study: Study, keys: Iterable[str]) -> dict[str, tuple[int, str]]:
    rows = study.rows(
        """SELECT key, id, text FROM documents
           WHERE key IN (SELECT value FROM json_each(?)) AND +kind = 'article'""",
        [json.dumps(list(keys))],
    )
    return {key: (id, text) for key, id, text in rows}


def every_sentence(study: Study) -> Iterator[tuple[int, str]]:
    return study.stream("SELECT id, text FROM sentences")


def every_article(study: Study) -> Iterator[tuple[int, str]]:
    return study.stream("SELECT id, text FROM documents WHERE +kind = 'article'")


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


def sentence_ids_between(study: Study, first_id: int, last_id: int) -> list[int]:
    return study.column(
        "SELECT id FROM sentences WHERE id BETWEEN ? AND ? ORDER BY id", [first_id, last_id]
    )


def first_sentence_ids(study: Study, most: int) -> list[int]:
    return study.column("SELECT id FROM sentences ORDER BY id LIMIT ?", [most])


def article_ids(study: Study) -> list[int]:
    return sorted(study.column("SELECT id FROM documents WHERE kind = 'article'"))


def article_types(study: Study, *splits: Split) -> dict[int, ArticleType]:
    """The type of every typed article, or of those in the given splits."""
    rows = study.rows("SELECT id, type, split FROM documents WHERE kind = 'article' AND type > ''")
    return {id: ArticleType(kind) for id, kind, split in rows if not splits or split in splits}


def document_texts(study: Study, ids: Iterable[int]) -> list[str]:
    return [study.value("SELECT text FROM documents WHERE id = ?", [id]) for id in ids]


def inventory(study: Study) -> Inventory:
    """Each count comes from an index, so a large study opens at once."""
    types = study.rows("SELECT type, count(*) FROM documents WHERE kind = 'article' GROUP BY type")
    return Inventory(
        articles_by_type={name and ArticleType(name): count for name, count in types},
        sentences=count_sentences(study),
        debates=study.value("SELECT count(*) FROM debates"),
        speeches=study.value("SELECT count(*) FROM speeches"),
        evaluators=study.value("SELECT count(*) FROM evaluators"),
        corrections=study.value("SELECT count(*) FROM current_corrections"),
    )
