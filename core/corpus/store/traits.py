"""Each document's language, and which articles are reprints of which."""

import json
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from functools import lru_cache

from core.base.imports import on_first_use
from core.corpus.documents import ArticleCopy, ArticleType, Split, Unit
from core.corpus.store.documents import article_types, document_texts, split_sentences
from core.corpus.units import CHOSEN_LANGUAGE, unit_of
from core.study.file import Study
from core.text.languages import ENGLISH, detected_languages, evenly_sampled, language_in

with on_first_use():
    from core.text import copies

FOREIGN_DOCUMENTS = f"(SELECT document_id FROM document_traits WHERE language != '{ENGLISH}')"
"""For use in SQL, as in `document_id NOT IN ...`."""
REPRINTS = "(SELECT document_id FROM document_traits WHERE copy_of NOT NULL)"
_TITLE = """coalesce(nullif({0}.source, '') || ': ', '')
    || coalesce(nullif({0}.title, ''), substr({0}.text, 1, 100))"""


def link_copies(study: Study, after: int = 0) -> None:
    """Compare the articles whose ids are above `after` with all earlier ones."""
    rows = study.rows(
        """SELECT document_id, copy_of, marks FROM document_traits
           WHERE length(marks) ORDER BY document_id"""
    )
    ids = [row["document_id"] for row in rows]
    place_of = {id: place for place, id in enumerate(ids)}

    unit = unit_of(study)

    @lru_cache(maxsize=1_000)  # an article is compared with several others in turn
    def sentences_at(place: int) -> list[str]:
        if unit is not Unit.SENTENCE:
            [text] = document_texts(study, [ids[place]])
            return split_sentences(text, document_language(study, ids[place]))
        return study.column("SELECT text FROM sentences WHERE document_id = ?", [ids[place]])

    known = [(place_of[id], place_of[first]) for id, first, _ in rows if first in place_of]
    first_new = sum(id <= after for id in ids)
    found = copies.copied_articles([row["marks"] for row in rows], sentences_at, first_new)
    firsts = copies.first_linked(len(ids), [*known, *found])
    study.execute_many(
        "UPDATE document_traits SET copy_of = ? WHERE document_id = ?",
        [
            (ids[first], id)
            for (id, stored, _), first in zip(rows, firsts, strict=True)
            if ids[first] not in (id, stored)
        ],
    )


def originals(study: Study) -> dict[int, int]:
    """For the id of each reprint, that of the first article in its group."""
    rows = study.rows("SELECT document_id, copy_of FROM document_traits WHERE copy_of NOT NULL")
    return {row["document_id"]: row["copy_of"] for row in rows}


def stories(study: Study, documents: Iterable[int]) -> dict[int, int]:
    """For each of these documents, the first article of its group of reprints, or else itself."""
    return dict(
        study.rows(
            """SELECT value, coalesce(copy_of, value)
               FROM json_each(?) LEFT JOIN document_traits ON document_id = value""",
            [json.dumps(list(set(documents)))],
        )
    )


def story_keys(study: Study) -> dict[int, str]:
    """The same, with the first article's key."""
    return dict(
        study.rows("SELECT document_id, key FROM document_traits JOIN documents ON id = copy_of")
    )


def article_copies(study: Study, after: int = 0) -> list[ArticleCopy]:
    """The reprints whose ids are above `after`, group by group."""
    rows = study.rows(
        f"""SELECT copy.key, {_TITLE.format("copy")}, original.key, {_TITLE.format("original")}
           FROM document_traits t
           JOIN documents copy ON copy.id = t.document_id
           JOIN documents original ON original.id = t.copy_of
           WHERE t.copy_of NOT NULL AND +t.document_id > ? ORDER BY t.copy_of, t.document_id""",
        [after],
    )
    return [ArticleCopy(*row) for row in rows]


def document_language(study: Study, document: int) -> str:
    query = "SELECT language FROM document_traits WHERE document_id = ?"
    return str(study.value(query, [document]) or ENGLISH)


def follow_chosen_language(study: Study, only: Collection[int] | None = None) -> list[int]:
    """Give the language that the user chose to the documents without one of their own.

    Return those whose language changed.
    """
    chosen = study.setting(CHOSEN_LANGUAGE)
    if not chosen or (only is not None and not only):
        return []
    changes = [
        (own or chosen, id)
        for id, stored, own in _languages(study)
        if stored != (own or chosen) and (only is None or id in only)
    ]
    study.execute_many("UPDATE document_traits SET language = ? WHERE document_id = ?", changes)
    return [id for _, id in changes]


def seeming_languages(study: Study, after: int) -> Counter[str]:
    """What a sample of the documents above `after` seem to be in, if no column says."""
    ids = [id for id, _, own in _languages(study, after) if not own]
    return detected_languages(document_texts(study, evenly_sampled(ids)))


def _languages(study: Study, after: int = 0) -> list[tuple[int, str, str | None]]:
    """Each document's id, its stored language, and the one that its own column names."""
    rows = study.stream(
        """SELECT id, language, iif(extra LIKE '%"lang%', extra, NULL)
           FROM documents JOIN document_traits ON document_id = id WHERE id > ? ORDER BY id""",
        [after],
    )
    return [(id, stored, extra and language_in(json.loads(extra))) for id, stored, extra in rows]


def foreign_languages(study: Study, after: int = 0) -> Counter[str]:
    """How many documents with ids above `after` are in each language but English."""
    query = f"SELECT language FROM document_traits WHERE language != '{ENGLISH}'"
    return Counter(study.column(f"{query} AND +document_id > ?", [after]))


def foreign_documents(study: Study) -> set[int]:
    return set(study.column(f"SELECT * FROM {FOREIGN_DOCUMENTS}"))


def foreign_sentences(study: Study) -> set[int]:
    """The ids of the sentences of documents that are not in English."""
    return set(study.column(f"SELECT id FROM sentences WHERE document_id IN {FOREIGN_DOCUMENTS}"))


def english_texts(study: Study, first_id: int, last_id: int) -> list[str]:
    """A stretch of sentences, of which those in other languages are empty."""
    return study.column(
        f"""SELECT iif(document_id IN {FOREIGN_DOCUMENTS}, '', text) FROM sentences
            WHERE id BETWEEN ? AND ? ORDER BY id""",
        [first_id, last_id],
    )


def sentences_outside_reprints(study: Study) -> Iterator[tuple[int, str]]:
    """The id and the text of each."""
    query = f"SELECT id, text FROM sentences WHERE document_id NOT IN {REPRINTS} ORDER BY id"
    return ((id, text) for id, text in study.stream(query))


def debate_languages(study: Study) -> dict[str, str]:
    """For each debate's key, the language in which most of it was spoken."""
    rows = study.rows(
        """SELECT debates.key, language FROM debates
           JOIN speeches ON debate_id = debates.id JOIN document_traits USING (document_id)
           GROUP BY debates.id, language ORDER BY sum(length(tokens)), language"""
    )
    return dict(rows)


def english_article_types(study: Study, *splits: Split) -> dict[int, ArticleType]:
    foreign = foreign_documents(study)
    return {id: kind for id, kind in article_types(study, *splits).items() if id not in foreign}
