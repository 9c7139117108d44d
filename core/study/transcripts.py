"""Debates for reading: their list with the model's errors, and one debate's speeches."""

import json
from collections.abc import Collection

from core.records.debates import Stage
from core.records.transcripts import ListedDebate, Transcript, Turn
from core.study.debates import OF_DEBATE, SHOWN_TITLE, load_answers, load_mentions
from core.study.file import Study
from core.study.graphs import OF_MODEL


def listed_debates(study: Study, model: str | None = None) -> list[ListedDebate]:
    rows = study.rows(
        f"""
        SELECT debates.key, {SHOWN_TITLE}, debates.corpus, count(n.speaker), count(s.vote),
               count(*) FILTER (WHERE s.vote != n.predicted)
        FROM debates
        LEFT JOIN current_graphs g ON g.debate_id = debates.id AND {OF_MODEL}
        LEFT JOIN graph_nodes n ON n.graph_id = g.id
        LEFT JOIN speakers s ON s.debate_id = debates.id AND s.speaker = n.speaker
        GROUP BY debates.id ORDER BY debates.id
        """,
        {"model": model},
    )
    return [ListedDebate(*row) for row in rows]


def names(study: Study, debate: str) -> dict[str, str]:
    sql = f"SELECT speaker, coalesce(name, speaker) FROM speakers WHERE {OF_DEBATE}"
    return dict(study.rows(sql, [debate]))


def classified_speakers(study: Study) -> dict[str, dict[str, str]]:
    """By debate, the name of each speaker who has a speech that the models classify."""
    found: dict[str, dict[str, str]] = {}
    for debate, speaker, name in study.rows(
        """SELECT DISTINCT key, speaker, coalesce(name, speaker)
           FROM speeches JOIN speakers USING (debate_id, speaker) JOIN debates ON id = debate_id
           WHERE stage = ?""",
        [Stage.CLASSIFIED],
    ):
        found.setdefault(debate, {})[speaker] = name
    return found


def transcript(study: Study, debate: str) -> Transcript:
    mentions = load_mentions(study, debate)
    rows = study.rows(
        "SELECT id, key, speaker, stage, text FROM speeches JOIN documents ON id = document_id"
        f" WHERE {OF_DEBATE} ORDER BY position",
        [debate],
    )
    turns = tuple(
        Turn(document_id, key, speaker, Stage(stage), text, mentions.get(document_id, ()))
        for document_id, key, speaker, stage, text in rows
    )
    return Transcript(turns, load_answers(study, debate), names(study, debate))


def debates_of(study: Study, document_ids: Collection[int]) -> dict[int, str]:
    """The debate in which each of these speeches was made."""
    rows = study.rows(
        "SELECT document_id, key FROM speeches JOIN debates ON id = debate_id"
        " WHERE document_id IN (SELECT value FROM json_each(?))",
        [json.dumps(list(document_ids))],
    )
    return dict(rows)
