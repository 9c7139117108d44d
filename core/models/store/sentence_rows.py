"""Sentences with their predictions and remarks, for the list, a document or an export."""

import json
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from core.coding.store.rounds import withheld_among
from core.corpus.documents import DocumentKind
from core.corpus.store.columns import (
    DATE,
    OF_SPEECHES,
    SHOWN_TITLE,
    SPEECH_CELLS,
    imported_columns,
    kinds_held,
)
from core.models.review.view import ListedSentence, Remarks
from core.models.runs import Run, Task
from core.study.file import Study

# In these, `shown` is the sentence if it awaits no judgment.
_TAGS = "(SELECT json_group_array(tag) FROM tags WHERE sentence_id = shown.id)"
_REMARKS = """
    LEFT JOIN sentences shown ON shown.id = s.id AND s.text NOT IN {withheld}
    LEFT JOIN current_corrections c ON c.sentence_id = shown.id AND c.question_id = :question
    LEFT JOIN notes n ON n.sentence_id = shown.id
"""


def labels_of(run: Run | None) -> str:
    """A table like the view `predictions`. An article's label goes to its first sentence."""
    if run and run.model.task is Task.DOCUMENTS:
        return f"""(
            SELECT opening.id AS sentence_id, label, confidence, NULL AS previous
            FROM document_predictions v JOIN sentences opening USING (document_id)
            WHERE run_id = {run.id:d} AND opening.id = (
                SELECT id FROM sentences
                WHERE document_id = v.document_id AND text NOT IN withheld_texts
                ORDER BY position LIMIT 1
            )
        )"""
    return f"(SELECT * FROM relabelled_predictions WHERE run_id = {run.id if run else 0:d})"


def label_of_listed(run: Run | None) -> str:
    """To join as `p` the label of a sentence `s`, which if need be stands for its article."""
    if run and run.model.task is Task.DOCUMENTS:
        return f"""(
            SELECT *, NULL AS previous FROM document_predictions WHERE run_id = {run.id:d}
        ) p ON p.document_id = s.document_id"""
    return f"{labels_of(run)} p ON p.sentence_id = s.id"


def listed_sentences(
    study: Study, ids: Iterable[int], run: Run | None
) -> dict[int, ListedSentence]:
    """Those of these sentences that await no judgment, by id."""
    among = "s.id IN (SELECT value FROM json_each(:ids))"
    found = _sentences(study, run, among, ids=json.dumps(list(ids)))
    return {sentence.id: sentence for sentence in found if not sentence.is_awaited}


def document_sentences(study: Study, document_id: int, run: Run | None) -> list[ListedSentence]:
    return _sentences(study, run, "s.document_id = :id", id=document_id)


def sentences_around(
    study: Study, sentence_id: int, reach: int, run: Run | None
) -> list[ListedSentence]:
    """The sentence, and up to `reach` of its document's on either side."""
    nearby = """s.id IN (
        SELECT other.id FROM sentences middle JOIN sentences other USING (document_id)
        WHERE middle.id = :id
          AND other.position BETWEEN middle.position - :reach AND middle.position + :reach
    )"""
    return _sentences(study, run, nearby, id=sentence_id, reach=reach)


def _sentences(
    study: Study, run: Run | None, condition: str, **values: object
) -> list[ListedSentence]:
    ids = study.column(f"SELECT id FROM sentences s WHERE {condition}", values)
    withheld = withheld_among(study, ids)
    rows = study.rows(
        f"""
        SELECT s.id, s.document_id, d.key, s.position, s.start, s.end, s.text, d.kind,
               coalesce(d.source, '') AS source,
               (SELECT language FROM document_traits t WHERE t.document_id = d.id) AS language,
               coalesce(d.type, iif(d.kind = 'speech', d.kind, '')) AS type,
               shown.id IS NULL AS is_awaited, p.label, p.confidence, p.previous,
               c.label AS correction, n.note, {_TAGS} AS tags
        FROM sentences s
        JOIN documents d ON d.id = s.document_id
        {_REMARKS.format(withheld="(SELECT value FROM json_each(:withheld))")}
        LEFT JOIN {label_of_listed(run)} AND shown.id NOT NULL
        WHERE {condition} ORDER BY s.id
        """,
        {"question": study.question_id, "withheld": json.dumps(withheld), **values},
    )
    origins = document_origins(study, list({row["document_id"] for row in rows}))
    return [_listed(row, origins[row["document_id"]]) for row in rows]


def _listed(row: Any, origin: str) -> ListedSentence:
    return ListedSentence(
        id=row["id"],
        document_id=row["document_id"],
        document_key=row["key"],
        position=row["position"],
        start=row["start"],
        end=row["end"],
        text=row["text"],
        language=row["language"],
        kind=DocumentKind(row["kind"]),
        origin=origin,
        source=row["source"],
        type=row["type"],
        is_awaited=bool(row["is_awaited"]),
        predicted=row["label"],
        confidence=row["confidence"],
        previous=row["previous"],
        remarks=Remarks(row["correction"], row["note"] or "", tuple(json.loads(row["tags"]))),
    )


def document_origins(study: Study, document_ids: Sequence[int]) -> dict[int, str]:
    """A line for each that says which document it is."""
    rows = study.rows(
        f"""
        SELECT d.id, d.key, d.kind, d.title, d.source, coalesce(name, speaker) AS speaker,
               coalesce(nullif({SHOWN_TITLE}, ''), 'debate ' || debates.key) AS debate
        FROM documents d
        LEFT JOIN speeches ON speeches.document_id = d.id
        LEFT JOIN speakers USING (debate_id, speaker)
        LEFT JOIN debates ON debates.id = speeches.debate_id
        WHERE d.id IN (SELECT value FROM json_each(?))
        """,
        [json.dumps(document_ids)],
    )
    return {row["id"]: _origin(row) for row in rows}


def article_names(study: Study, ids: Sequence[int]) -> list[tuple[int, str, str]]:
    """Each one's id, key and title."""
    sql = "SELECT id, key, title FROM documents WHERE id IN (SELECT value FROM json_each(?))"
    return study.rows(sql, [json.dumps(ids)])


def _origin(row: Any) -> str:
    if row["speaker"]:
        return f"{row['speaker']} · {row['debate']}"
    if row["kind"] == DocumentKind.SENTENCE:
        return "From a table of judgments"
    return " · ".join(filter(None, [row["title"] or row["key"], row["source"]]))


def exported_sentences(
    study: Study, run: Run | None, ids: Sequence[int] | None = None
) -> Iterator[Any]:
    """Rows with all that is known of these sentences, in their order, or of every sentence.

    One that awaits a judgment keeps its row, with no prediction and no remarks.
    """
    if ids is None:
        chosen, order = "sentences s", "s.id"
    else:
        chosen = "json_each(:ids) chosen CROSS JOIN sentences s ON s.id = chosen.value"
        order = "chosen.rowid"
    return study.stream(
        f"""
        SELECT s.id AS sentence_id, d.key || ':' || s.position AS id, s.text,
               p.label AS predicted, p.confidence,
               c.label AS corrected, c.predicted AS predicted_then, c.made_at AS corrected_at,
               n.note, {_TAGS} AS tags,
               d.key AS document, d.kind, d.title, d.type, d.source, {DATE} AS date, d.split,
               coalesce({SPEECH_CELLS}, d.extra) AS extra
        FROM {chosen}
        CROSS JOIN documents d ON d.id = s.document_id
        {_REMARKS.format(withheld="withheld_texts")}
        LEFT JOIN {labels_of(run)} p ON p.sentence_id = shown.id
        ORDER BY {order}
        """,
        {"question": study.question_id, "ids": json.dumps(list(ids or ()))},
    )


def count_withheld_rows(study: Study, ids: Sequence[int] | None = None) -> int:
    """How many of these sentences, or of all, await a judgment or are copies of one that does."""
    if not study.value("SELECT 1 FROM withheld_texts LIMIT 1"):
        return 0
    among = "" if ids is None else f"AND id IN ({','.join(f'{id:d}' for id in ids)})"
    return int(study.value(f"SELECT count(*) FROM sentences WHERE text IN withheld_texts {among}"))


def other_columns(study: Study) -> list[str]:
    """The names of the columns that came with the articles, and then those of speeches."""
    of_speeches = OF_SPEECHES if DocumentKind.SPEECH in kinds_held(study) else ()
    return list(dict.fromkeys([*imported_columns(study), *of_speeches]))
