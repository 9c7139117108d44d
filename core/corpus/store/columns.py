"""What describes the articles and speeches: the columns by which they are filtered and grouped."""

import json
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence

from core.base.errors import Refusal
from core.base.wording import folded, listed
from core.corpus.documents import CORPUS_KINDS, GUESSED, DocumentKind
from core.corpus.slices import KIND, NO_VALUE, PERIODS, SPEECH_COLUMNS, ListedDocument
from core.study.file import Study

SHOWN_TITLE = f"(iif(debates.is_title_guessed, '{GUESSED}', '') || debates.title)"

SPEECH_JOINS = """
    LEFT JOIN speeches ON speeches.document_id = d.id
    LEFT JOIN speakers ON speakers.debate_id = speeches.debate_id
                      AND speakers.speaker = speeches.speaker
    LEFT JOIN debates ON debates.id = speeches.debate_id"""
SPEAKER = "coalesce(nullif(speakers.name, ''), speakers.speaker)"
DEBATE = f"coalesce(nullif({SHOWN_TITLE}, ''), debates.key)"

OF_SPEECHES = ("speaker", "speaker_name", "party", "debate")
SPEECH_CELLS = f"""(
    SELECT json_object(
        'speaker', speakers.speaker, 'speaker_name', {SPEAKER}, 'party', speakers.party,
        'debate', debates.key
    )
    FROM speeches JOIN speakers USING (debate_id, speaker) JOIN debates ON debates.id = debate_id
    WHERE speeches.document_id = d.id
)"""
"""For exports: who gave the speech `d`, and where, as JSON. NULL for any other document."""

_DESCRIPTIONS = "documents d INDEXED BY document_descriptions"
_OF_ITS_DEBATE = """iif(d.kind = 'speech', (
    SELECT its.{0} FROM speeches said JOIN debates its ON its.id = said.debate_id
    WHERE said.document_id = d.id
), d.{0})"""
DATE = _OF_ITS_DEBATE.format("date")
_CELLS = {
    "source": "d.source",
    "type": "d.type",
    "split": _OF_ITS_DEBATE.format("split"),
    "date": DATE,
    KIND: "d.kind",
}
_STORED = ("source", "type", "split", "date")
_WITH_ID = "iif({name} = {id}, {id}, {name} || ' (' || {id} || ')')"  # two may share a name
_DERIVED = {
    "year": f"substr({DATE}, 1, 4)",
    "month": f"iif(length({DATE}) >= 7, substr({DATE}, 1, 7), '')",
    "party": "speakers.party",
    "speaker": _WITH_ID.format(name=SPEAKER, id="speakers.speaker"),
    "debate": _WITH_ID.format(name=DEBATE, id="debates.key"),
}
_IMPORTED = """nullif((
    SELECT value FROM json_each(d.extra) WHERE key IN (SELECT value FROM json_each(:keys))
), '')"""
_GLANCE = 200  # documents at each end of the corpus


def documents_of_kinds(study: Study, kinds: Iterable[str]) -> set[int]:
    ids = study.value(
        """SELECT json_group_array(id) FROM documents INDEXED BY documents_by_kind
           WHERE kind IN (SELECT value FROM json_each(?))""",
        [json.dumps(list(kinds))],
    )
    return set(json.loads(ids))


def kinds_held(study: Study) -> list[DocumentKind]:
    exists = "SELECT 1 FROM documents WHERE kind = ? LIMIT 1"
    return [kind for kind in CORPUS_KINDS if study.value(exists, [kind])]


def article_sources(study: Study) -> list[str]:
    query = "SELECT DISTINCT source FROM documents WHERE kind = 'article' AND source != ''"
    return study.column(query)


def imported_columns(study: Study) -> list[str]:
    """The names of the other columns that came with the documents, in the order first met."""
    return study.column(
        f"""SELECT DISTINCT other.key FROM {_DESCRIPTIONS}, json_each(d.extra) other
            WHERE d.extra != '{{}}'"""
    )


def filled_columns(study: Study) -> list[str]:
    """The columns that the first or the last articles fill, which is quick at any size."""
    names: dict[str, None] = {}
    for order in ("ASC", "DESC"):
        for *stored, extra in study.rows(
            f"""SELECT {", ".join(_STORED)}, extra FROM {_DESCRIPTIONS}
                WHERE kind = 'article' ORDER BY id {order} LIMIT {_GLANCE}"""
        ):
            cells = dict(zip(_STORED, stored, strict=True)) | json.loads(extra)
            names.update((name, None) for name, cell in cells.items() if cell)
    return list(names)


def all_columns(study: Study) -> list[str]:
    """Every column that has a value for some document."""
    has_value = f"SELECT 1 FROM {_DESCRIPTIONS} WHERE {{}} > '' LIMIT 1"
    names = [name for name in _STORED if study.value(has_value.format(_CELLS[name]))]
    names += PERIODS if "date" in names else ()
    names += SPEECH_COLUMNS if DocumentKind.SPEECH in kinds_held(study) else ()
    return list({folded(name): name for name in [*names, *imported_columns(study)]}.values())


def documents_by_value(study: Study, kinds: Iterable[str], column: str) -> dict[str, list[int]]:
    """Every document of these kinds, under its value in a column or else under `NO_VALUE`.

    Values that differ only in case or spacing are one, which has its commonest spelling.
    """
    alike = defaultdict(list)
    for value, ids in _cells(study, kinds, column):
        alike[folded(value)].append((value, ids))
    return dict(
        sorted(
            (max(each, key=lambda it: len(it[1]))[0], [id for _, ids in each for id in ids])
            for each in alike.values()
        )
    )


def spellings(column: str, value: str) -> set[str]:
    """The folded ways to ask for a value. `Smith (400355)` is also `Smith`, and `400355`."""
    name, bracket, id = value.removesuffix(")").rpartition(" (")
    has_id = bracket and folded(column) in SPEECH_COLUMNS
    return set(map(folded, [value, name, id] if has_id else [value]))


def _cells(study: Study, kinds: Iterable[str], column: str) -> Iterator[tuple[str, list[int]]]:
    name = folded(column)
    keys = []
    if name in _CELLS:
        cell = _CELLS[name]
    else:
        keys = [it for it in imported_columns(study) if folded(it) == name]
        # A column of the user's own, such as `year`, comes before the one that Aisle derives.
        sources = [_IMPORTED] * bool(keys) + ([_DERIVED[name]] if name in _DERIVED else [])
        if not sources:
            known = listed(all_columns(study), 16) or "none"
            raise Refusal(f"No document has a column called “{column}”. They have {known}.")
        cell = f"coalesce({', '.join(sources)}, '')"
    for value, ids in study.rows(
        f"""SELECT {cell} AS cell, json_group_array(d.id)
            FROM {_DESCRIPTIONS} {SPEECH_JOINS if name in SPEECH_COLUMNS else ""}
            WHERE d.kind IN (SELECT value FROM json_each(:kinds)) GROUP BY cell""",
        {"keys": json.dumps(keys), "kinds": json.dumps(list(kinds))},
    ):
        yield (value or "").strip() or NO_VALUE, json.loads(ids)


def count_sentences_of(study: Study, documents: Collection[int]) -> int:
    return int(
        study.value(
            """SELECT total((SELECT max(position) FROM sentences WHERE document_id = chosen.value))
               FROM json_each(?) chosen""",
            [json.dumps(sorted(documents))],
        )
    )


def listed_documents(study: Study, ids: Sequence[int]) -> list[ListedDocument]:
    """In the order of `ids`, less any that are no longer in the study."""
    rows = study.rows(
        f"""SELECT d.id, d.key, d.kind, coalesce({DEBATE}, d.title), d.source, d.type, {DATE},
                   {SPEAKER}, speakers.party, iif(d.title = '', substr(d.text, 1, 160), ''),
                   (SELECT language FROM document_traits t WHERE t.document_id = d.id)
            FROM json_each(?) chosen CROSS JOIN documents d ON d.id = chosen.value {SPEECH_JOINS}
            ORDER BY chosen.key""",
        [json.dumps(list(ids))],
    )
    return [
        ListedDocument(id, key, DocumentKind(kind), *(cell or "" for cell in cells))
        for id, key, kind, *cells in rows
    ]
