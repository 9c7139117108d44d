"""Articles, and the sentences of every kind of document."""

import json
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import chain, count, repeat, starmap
from typing import Any

from core.base.imports import on_first_use
from core.base.serialising import digest
from core.corpus.documents import (
    Article,
    ArticleType,
    DocumentKind,
    Inventory,
    Sentence,
    Split,
    Unit,
)
from core.corpus.units import CHOSEN_LANGUAGE, DETECTED_LANGUAGE, study_language, unit_of
from core.study.file import Study
from core.text.languages import ENGLISH, detected_languages

with on_first_use():
    from core.corpus.store import search
    from core.text import copies, junk
    from core.text import sentences as splitting


_SENTENCES = """
    SELECT s.id, s.document_id, d.key, s.position, s.start, s.end, s.text,
           (SELECT language FROM document_traits t WHERE t.document_id = d.id)
    FROM sentences s JOIN documents d ON d.id = s.document_id"""
_ANY_OF = "(SELECT value FROM json_each(?))"
_PIECES = 6
_as_json = json.JSONEncoder(ensure_ascii=False).encode  # `dumps` would make one for each row


def add_documents(study: Study, kind: DocumentKind, documents: Sequence[Article]) -> range:
    """Store new documents with their sentences, make them searchable, and return their ids."""
    with study.transaction():
        first = last_document_id(study) + 1
        if not study.setting(CHOSEN_LANGUAGE) and not study.value("SELECT min(id) FROM documents"):
            study.set_setting(DETECTED_LANGUAGE, proposed_language(documents))
        usual = study_language(study)
        numbered = list(enumerate(documents, first))
        study.insert_many(
            "INSERT INTO documents (id, kind, key, title, type, source, date, split, extra, text)",
            "(?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            ((id, kind, *_columns(document)) for id, document in numbered),
        )
        texts = [(id, kind, it.own_language or usual, it.text) for id, it in numbered]
        all_marks = add_sentences(study, texts)
        study.insert_many(
            "INSERT INTO document_traits (document_id, language, marks)",
            "(?, ?, ?)",
            ((id, language, all_marks.get(id, b"")) for id, _, language, _ in texts),
        )
        study.execute_many(
            "INSERT INTO typed_texts (document_id, text) VALUES (?, ?)",
            ((id, document.typed) for id, document in numbered if document.typed),
        )
        search.index_headlines(study, (id for id, document in numbered if document.title))
    return range(first, first + len(documents))


def proposed_language(documents: Sequence[Article]) -> str:
    """The language that those without a column seem to be in, or else the columns' commonest."""
    unknown = [it.text for it in documents if not it.own_language]
    counts = detected_languages(unknown) or Counter(it.own_language or "" for it in documents)
    return max([ENGLISH, *counts], key=counts.__getitem__)


def add_sentences(study: Study, texts: Sequence[tuple[int, str, str, str]]) -> dict[int, bytes]:
    """Split each (id, kind, language, text) by the study's unit, and return the articles' marks.

    The marks are of sentences under any unit, so that the same articles count as reprints.
    """
    from concurrent.futures import ThreadPoolExecutor  # a start does not need it

    unit, ids = unit_of(study), count(last_sentence_id(study) + 1)
    all_marks = {}

    def rows(id: int, kind: str, language: str, text: str) -> Iterable[tuple[Any, ...]]:
        spans = _spans(text, Unit.DOCUMENT if kind == DocumentKind.SENTENCE else unit, language)
        parts = [text[start:end] for start, end in spans]
        if kind == DocumentKind.ARTICLE:
            sentences = parts if unit is Unit.SENTENCE else split_sentences(text, language)
            all_marks[id] = copies.marks(sentences)
        return zip(parts, *zip(*spans, strict=True), count(1), repeat(id), ids)

    def split(piece: int) -> tuple[list[tuple[Any, ...]], dict[int, str]]:
        first, end = (len(texts) * at // _PIECES for at in (piece, piece + 1))
        found = list(chain.from_iterable(starmap(rows, texts[first:end])))
        return found, search.index_forms((row[-1], row[0]) for row in found)

    # SQLite indexes one piece while the next is split.
    with ThreadPoolExecutor(1) as splitter:
        coming = splitter.submit(split, 0)
        for piece in range(_PIECES):
            found, forms = coming.result()
            study.insert_many(
                "INSERT INTO sentences (text, start, end, position, document_id, id)",
                "(?, ?, ?, ?, ?, ?)",
                found,
            )
            coming = splitter.submit(split, piece + 1)
            if found:
                search.index_sentences(study, found[0][-1], forms)
    return all_marks


def _spans(text: str, unit: Unit, language: str) -> list[tuple[int, int]]:
    if unit is Unit.SENTENCE:
        return splitting.sentence_spans(text, language)
    return splitting.paragraph_spans(text) if unit is Unit.PARAGRAPH else [(0, len(text))]


def split_sentences(text: str, language: str) -> list[str]:
    return [text[start:end] for start, end in splitting.sentence_spans(text, language)]


def worth_drawing(study: Study, sentences: Sequence[Sentence]) -> list[Sentence]:
    """Those of one document that can be judged. A paragraph or an article needs only a word."""
    if sentences and unit_of(study) is Unit.SENTENCE:
        return junk.worth_judging(sentences, sentences[0].language)
    return [it for it in sentences if any(map(str.isalnum, it.text))]


def drawable_sentences(study: Study, document: int) -> list[Sentence]:
    """Those worth drawing. A headline or a post counts even if it is no whole sentence."""
    sentences = sentences_of(study, document)
    return worth_drawing(study, sentences) or junk.worth_judging_alone(sentences)


def add_articles(study: Study, articles: Sequence[Article]) -> range:
    return add_documents(study, DocumentKind.ARTICLE, articles)


def loose_key(text: str) -> str:
    """The key of a sentence that came without a document."""
    return f"sentence-{digest(text)}"


def add_loose_sentences(study: Study, new: Sequence[Article]) -> list[int]:
    """Store sentences that came without a document, each as its own, and return their ids."""
    documents = add_documents(study, DocumentKind.SENTENCE, new)
    return study.column(
        "SELECT id FROM sentences WHERE document_id >= ? ORDER BY document_id", [documents.start]
    )


def loose_sentences(study: Study) -> list[tuple[int, str, str, str]]:
    """Each one's id, key and text, and the id that its own file gave it, if any."""
    rows = study.rows(
        """SELECT s.id, d.key, s.text, coalesce(json_extract(d.extra, '$.id'), '')
           FROM documents d CROSS JOIN sentences s ON s.document_id = d.id
           WHERE d.kind = 'sentence'"""
    )
    return list(map(tuple, rows))


def loose_documents(study: Study) -> dict[int, int]:
    """For those whose file named their document, the id of the first that is from the same one."""
    return dict(
        study.rows(
            """SELECT id, min(id) OVER (PARTITION BY json_extract(extra, '$.document'))
               FROM documents
               WHERE kind = 'sentence' AND json_extract(extra, '$.document') NOT NULL"""
        )
    )


def describe_article(study: Study, article: Article) -> None:
    """Replace all that is known about a stored article but its text."""
    key, *description, _text = _columns(article)
    study.execute(
        "UPDATE documents SET title = ?, type = ?, source = ?, date = ?, split = ?, extra = ?"
        " WHERE key = ? AND kind = 'article'",
        [*description, key],
    )
    id = document_id(study, article.key)
    if language := article.own_language:
        study.execute(
            "UPDATE document_traits SET language = ? WHERE document_id = ?", [language, id]
        )
    search.index_headlines(study, [id])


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
    return {row["id"]: _sentence(row) for row in rows}


def documents_of(study: Study, ids: Iterable[int]) -> dict[int, int]:
    """For each of these sentences, its document's id."""
    query = f"SELECT id, document_id FROM sentences WHERE id IN {_ANY_OF}"
    return dict(study.rows(query, [json.dumps(list(ids))]))


def sentence_by_key(study: Study, key: str) -> Sentence | None:
    """The sentence that an export calls `key`."""
    document, _, position = key.rpartition(":")
    rows = study.rows(f"{_SENTENCES} WHERE d.key = ? AND s.position = ?", [document, position])
    return _sentence(rows[0]) if rows else None


def sentences_of(study: Study, document: int) -> list[Sentence]:
    rows = study.rows(f"{_SENTENCES} WHERE s.document_id = ? ORDER BY s.position", [document])
    return [_sentence(row) for row in rows]


def _sentence(row: Any) -> Sentence:
    return Sentence(*row[:-1], language=row[-1])


def _columns(article: Article) -> tuple[object, ...]:
    return (
        article.key,
        article.title,
        article.type,
        article.source,
        article.date,
        article.split,
        _as_json(dict(article.extra)),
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
        unit=unit_of(study),
        language=study_language(study),
    )


def corpus_ids(study: Study) -> list[int]:
    """Those of the articles and the speeches."""
    return sorted(study.column("SELECT id FROM documents WHERE kind IN ('article', 'speech')"))


def only_sentence(study: Study, document_key: str) -> Sentence | None:
    """The sentence of a document that has just one, such as a headline."""
    ids = study.column(
        """SELECT s.id FROM documents d JOIN sentences s ON s.document_id = d.id
           WHERE d.key = ? LIMIT 2""",
        [document_key],
    )
    return sentences_by_id(study, ids)[ids[0]] if len(ids) == 1 else None
