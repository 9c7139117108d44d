"""Sentences with their predictions and remarks, for the list, a document or an export."""

import json
from collections.abc import Iterator, Sequence
from typing import Any

from core.records.documents import DocumentKind
from core.records.labels import Label
from core.records.review import ListedSentence, MarkedSentence, Remarks, any_label
from core.records.views import Classifier
from core.study.file import Study

_TAGS = "(SELECT json_group_array(tag) FROM tags WHERE sentence_id = s.id)"
_REMARKS = """
    LEFT JOIN current_corrections c ON c.sentence_id = s.id
    LEFT JOIN notes n ON n.sentence_id = s.id
"""


def labels_of(classifier: Classifier) -> str:
    """A table like the view `predictions`. The query that uses it binds `:classifier`."""
    if classifier.of_articles:
        return """(
            SELECT opening.id AS sentence_id, label, confidence, NULL AS previous
            FROM document_verdicts v JOIN sentences opening USING (document_id)
            WHERE model = :classifier AND opening.id = (
                SELECT id FROM sentences
                WHERE document_id = v.document_id AND text NOT IN withheld_texts
                ORDER BY position LIMIT 1
            )
        )"""
    if classifier.name:
        return """(
            SELECT sentence_id, label, confidence, NULL AS previous
            FROM verdicts WHERE model = :classifier
        )"""
    return "predictions"


def listed_sentences(
    study: Study, ids: Sequence[int], classifier: Classifier
) -> dict[int, ListedSentence]:
    """Any that await a judgment are left out."""
    rows = study.rows(
        f"""
        SELECT s.id, d.key || ':' || s.position AS key, s.text, s.document_id, d.kind,
               p.label, p.confidence, p.previous, c.label AS correction, n.note, {_TAGS} AS tags
        FROM sentences s
        JOIN documents d ON d.id = s.document_id
        LEFT JOIN {labels_of(classifier)} p ON p.sentence_id = s.id
        {_REMARKS}
        WHERE s.id IN (SELECT value FROM json_each(:ids)) AND s.text NOT IN withheld_texts
        """,
        {"ids": json.dumps(list(ids)), "classifier": classifier.name},
    )
    origins = document_origins(study, [row["document_id"] for row in rows])
    return {row["id"]: _listed(row, origins[row["document_id"]]) for row in rows}


def _listed(row: Any, origin: str) -> ListedSentence:
    return ListedSentence(
        id=row["id"],
        key=row["key"],
        text=row["text"],
        document_id=row["document_id"],
        kind=DocumentKind(row["kind"]),
        origin=origin,
        predicted=any_label(row["label"]),
        confidence=row["confidence"],
        previous=_label(row["previous"]),
        remarks=Remarks(
            _label(row["correction"]), row["note"] or "", tuple(json.loads(row["tags"]))
        ),
    )


def document_origins(study: Study, document_ids: Sequence[int]) -> dict[int, str]:
    """A line for each that says which document it is."""
    rows = study.rows(
        """
        SELECT d.id, d.key, d.kind, d.title, d.source, coalesce(name, speaker) AS speaker,
               coalesce(nullif(debates.title, ''), 'debate ' || debates.key) AS debate
        FROM documents d
        LEFT JOIN speeches ON speeches.document_id = d.id
        LEFT JOIN speakers USING (debate_id, speaker)
        LEFT JOIN debates ON debates.id = speeches.debate_id
        WHERE d.id IN (SELECT value FROM json_each(?))
        """,
        [json.dumps(document_ids)],
    )
    return {row["id"]: _origin(row) for row in rows}


def _origin(row: Any) -> str:
    if row["speaker"]:
        return f"{row['speaker']} · {row['debate']}"
    if row["kind"] == DocumentKind.SENTENCE:
        return "From a table of judgments"
    return " · ".join(filter(None, [row["title"] or row["key"], row["source"]]))


def marked_sentences(study: Study, document_id: int) -> list[MarkedSentence]:
    return _marked(study, "s.document_id = :id", {"id": document_id})


def marked_neighbours(study: Study, sentence_id: int, reach: int) -> list[MarkedSentence]:
    """The sentence, and up to `reach` of its document's on either side."""
    nearby = """
        s.id IN (
            SELECT other.id FROM sentences middle JOIN sentences other USING (document_id)
            WHERE middle.id = :id
              AND other.position BETWEEN middle.position - :reach AND middle.position + :reach
        )
    """
    return _marked(study, nearby, {"id": sentence_id, "reach": reach})


def _marked(study: Study, condition: str, values: dict[str, int]) -> list[MarkedSentence]:
    rows = study.rows(
        f"""
        SELECT s.id, s.start, s.end, s.text, p.label AS predicted, c.label AS corrected,
               s.text IN withheld_texts AS is_awaited
        FROM sentences s
        LEFT JOIN predictions p ON p.sentence_id = s.id
        LEFT JOIN current_corrections c ON c.sentence_id = s.id
        WHERE {condition} ORDER BY s.position
        """,
        values,
    )
    return [
        MarkedSentence(
            id=row["id"],
            start=row["start"],
            end=row["end"],
            text=row["text"],
            predicted=None if row["is_awaited"] else _label(row["predicted"]),
            corrected=None if row["is_awaited"] else _label(row["corrected"]),
            is_awaited=bool(row["is_awaited"]),
        )
        for row in rows
    ]


def _label(name: str | None) -> Label | None:
    return Label(name) if name else None


def exported_sentences(study: Study, ids: Sequence[int] | None = None) -> Iterator[Any]:
    """Rows with all that is known of these sentences, in their order, or of every sentence."""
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
               d.key AS document, d.kind, d.title, d.type, d.source, d.date, d.split, d.extra
        FROM {chosen}
        CROSS JOIN documents d ON d.id = s.document_id
        LEFT JOIN predictions p ON p.sentence_id = s.id
        {_REMARKS}
        ORDER BY {order}
        """,
        {"ids": json.dumps(list(ids or ()))},
    )


def other_columns(study: Study) -> list[str]:
    """The names of the columns that came with the articles, in the order first met."""
    names = study.stream("SELECT other.key FROM documents, json_each(documents.extra) other")
    return list(dict.fromkeys(name for (name,) in names))
