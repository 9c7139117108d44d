"""Debates for reading: their list with the model's errors, and one debate's speeches."""

import json
from collections import defaultdict
from collections.abc import Collection

from core.records.debates import Answers, Mention, Side, Stage
from core.records.transcripts import ListedDebate, Transcript, Turn
from core.study.file import Study

_OF_DEBATE = "debate_id = (SELECT id FROM debates WHERE key = ?)"


def listed_debates(study: Study) -> list[ListedDebate]:
    rows = study.rows(
        """
        SELECT d.key, d.title, d.corpus, count(n.speaker), count(s.vote),
               count(*) FILTER (WHERE s.vote != n.predicted)
        FROM debates d
        LEFT JOIN current_graphs g ON g.debate_id = d.id
        LEFT JOIN graph_nodes n ON n.graph_id = g.id
        LEFT JOIN speakers s ON s.debate_id = d.id AND s.speaker = n.speaker
        GROUP BY d.id ORDER BY d.id
        """
    )
    return [ListedDebate(*row) for row in rows]


def answers(study: Study, debate: str) -> Answers:
    rows = study.rows(f"SELECT speaker, vote, party FROM speakers WHERE {_OF_DEBATE}", [debate])
    return Answers(
        votes={speaker: Side(vote) for speaker, vote, _ in rows if vote},
        parties={speaker: party for speaker, _, party in rows if party},
    )


def names(study: Study, debate: str) -> dict[str, str]:
    sql = f"SELECT speaker, coalesce(name, speaker) FROM speakers WHERE {_OF_DEBATE}"
    return dict(study.rows(sql, [debate]))


def transcript(study: Study, debate: str) -> Transcript:
    mentions = defaultdict(list)
    for document_id, *mention in study.rows(
        "SELECT document_id, m.speaker, start, end, token"
        f" FROM speeches JOIN mentions m USING (document_id) WHERE {_OF_DEBATE}"
        " ORDER BY document_id, m.position",
        [debate],
    ):
        mentions[document_id].append(Mention(*mention))
    rows = study.rows(
        "SELECT id, key, speaker, stage, text FROM speeches JOIN documents ON id = document_id"
        f" WHERE {_OF_DEBATE} ORDER BY position",
        [debate],
    )
    turns = tuple(
        Turn(document_id, key, speaker, Stage(stage), text, tuple(mentions[document_id]))
        for document_id, key, speaker, stage, text in rows
    )
    return Transcript(turns, answers(study, debate), names(study, debate))


def debates_of(study: Study, document_ids: Collection[int]) -> dict[int, str]:
    """The debate in which each of these speeches was made."""
    rows = study.rows(
        "SELECT document_id, key FROM speeches JOIN debates ON id = debate_id"
        " WHERE document_id IN (SELECT value FROM json_each(?))",
        [json.dumps(list(document_ids))],
    )
    return dict(rows)
