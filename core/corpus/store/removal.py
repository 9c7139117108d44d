"""Removing documents and debates, or only the sentences, with all that was derived from them.

A row goes with the sentence, document or debate that its `sentence_id`, `document_id` or
`debate_id` names. What people entered is listed here, so that callers can refuse to remove it.
"""

import json
from collections.abc import Collection, Sequence

from core.base.progress import Progress, tracked
from core.corpus.store.documents import add_sentences, retire_ids
from core.corpus.store.search import index_headlines, unindex_sentences
from core.study.file import Study

_ON_SENTENCES = {
    "judgment": "judgments",
    "drawn sentence": "draws",
    "ruling": "current_rulings",
    "correction": "current_corrections",
    "note": "notes",
    "tag": "tags",
}
_ON_DEBATES = {
    "pinned speaker": "scenario_pins",
    "edited link": "scenario_links",
    "corrected reference": "reference_corrections",
    "corrected party label": "party_corrections",
    "swapped debate": "swaps",
}
LASTING = ("check", "edited speaker", "edited debate")
"""Of what people enter, the kinds that they can't take back."""
_SPLIT_AT_ONCE = 2_000

_DOCUMENTS = "SELECT value FROM json_each(:documents)"
_DEBATES = "SELECT value FROM json_each(:debates)"
_SENTENCES = f"SELECT id FROM sentences WHERE document_id IN ({_DOCUMENTS})"


def entered_about(
    study: Study, documents: Collection[int], debates: Collection[int]
) -> dict[str, int]:
    """How many things of each kind people have entered about these documents and debates."""
    queries = {
        noun: f"""SELECT count(*) FROM {table} CROSS JOIN sentences s ON s.id = sentence_id
                  WHERE s.document_id IN ({_DOCUMENTS})"""
        for noun, table in _ON_SENTENCES.items()
    } | {
        noun: f"""SELECT count(*) FROM {table}
                  WHERE debate IN (SELECT key FROM debates WHERE id IN ({_DEBATES}))"""
        for noun, table in _ON_DEBATES.items()
    }
    queries["edited speaker"] = f"SELECT count(*) FROM person_edits WHERE debate_id IN ({_DEBATES})"
    labels = f"SELECT count(*) FROM standing_speaker_labels WHERE debate_id IN ({_DEBATES})"
    queries["check"] = f"{labels} AND is_held_out"
    queries[
        "labelled speaker"
    ] = f"""{labels} AND NOT is_held_out AND coalesce(history_id, 0) NOT IN (
            SELECT history_id FROM added_documents WHERE document_id IN ({_DOCUMENTS}))"""
    queries["edited debate"] = (
        f"SELECT count(*) FROM debates WHERE edited != '[]' AND id IN ({_DEBATES})"
    )
    ids = _parameters(documents, debates)
    return {noun: count for noun, sql in queries.items() if (count := study.value(sql, ids))}


def documents_in_use(study: Study) -> set[int]:
    """The documents about which someone has entered something.

    A ruling that has lapsed counts, since it may yet return.
    """
    tables = [*_ON_SENTENCES.values(), "rulings"]
    sentences = " UNION ".join(f"SELECT sentence_id FROM {table}" for table in tables)
    return set(study.column(f"SELECT document_id FROM sentences WHERE id IN ({sentences})"))


def remove(study: Study, documents: Collection[int], debates: Collection[int] = ()) -> None:
    if not documents and not debates:
        return
    ids = _parameters(documents, debates)
    with study.transaction():
        _retire_sentences(study, documents)
        # The documents go first, since a ruling may be deleted only once its document has gone.
        study.execute(f"DELETE FROM documents WHERE id IN ({_DOCUMENTS})", ids)
        index_headlines(study, documents)
        study.execute(f"DELETE FROM debates WHERE id IN ({_DEBATES})", ids)
        _delete(study, ids, sentence_id=_SENTENCES, document_id=_DOCUMENTS, debate_id=_DEBATES)


def entered_about_text(study: Study) -> list[str]:
    """The kinds of thing that people have entered about any sentence. It is quick to find."""
    tables = _ON_SENTENCES | {"ruling": "rulings"}  # one that has lapsed may yet return
    query = "SELECT 1 FROM {} WHERE sentence_id NOT NULL LIMIT 1"
    return [noun for noun, table in tables.items() if study.value(query.format(table))]


def split_again(study: Study, documents: Sequence[int], progress: Progress) -> None:
    """Give documents new sentences, by the study's unit and their languages as these now are."""
    with study.transaction():
        ids = _parameters(documents, ())
        _retire_sentences(study, documents)
        _delete(study, ids, sentence_id=_SENTENCES, first_sentence=_SENTENCES)
        study.execute(f"DELETE FROM sentences WHERE document_id IN ({_DOCUMENTS})", ids)
        study.set_setting("text_changes", str(int(study.setting("text_changes", "0")) + 1))
        for start in tracked(range(0, len(documents), _SPLIT_AT_ONCE), "Splitting", progress):
            texts = study.rows(
                f"""SELECT id, kind, language, text FROM documents
                    JOIN document_traits ON document_id = id WHERE id IN ({_DOCUMENTS})
                    ORDER BY id""",
                _parameters(documents[start : start + _SPLIT_AT_ONCE], ()),
            )
            study.execute_many(
                "UPDATE document_traits SET marks = ?2 WHERE document_id = ?1",
                add_sentences(study, texts).items(),
            )


def _retire_sentences(study: Study, documents: Collection[int]) -> None:
    study.execute("PRAGMA defer_foreign_keys = ON")
    count = study.value(f"SELECT count(*) FROM ({_SENTENCES})", _parameters(documents, ()))
    retire_ids(study, count)
    unindex_sentences(study, documents)


def _delete(study: Study, ids: dict[str, str], **among: str) -> None:
    """Delete, from every table with one of these columns, the rows that its query names."""
    for column, query in among.items():
        for table in _tables_with(study, column):
            study.execute(f'DELETE FROM "{table}" WHERE {column} IN ({query})', ids)


def _tables_with(study: Study, column: str) -> list[str]:
    return [
        table
        for table in study.table_names()
        if column in study.column("SELECT name FROM pragma_table_info(?)", [table])
    ]


def _parameters(documents: Collection[int], debates: Collection[int]) -> dict[str, str]:
    return {"documents": json.dumps(list(documents)), "debates": json.dumps(list(debates))}
