"""Where sentences come from, for exports that must say so."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from core.records.documents import Sentence
from core.study.file import Study


@dataclass(frozen=True, slots=True)
class Origin:
    sentence: Sentence
    topic: str
    title: str
    source: str
    date: str
    type: str | None
    extra: Mapping[str, str]


def origins(study: Study, sentence_ids: Iterable[int]) -> dict[int, Origin]:
    rows = study.rows(
        """SELECT s.id, s.document_id, d.key, s.position, s.start, s.end, s.text,
                  coalesce(draws.topic, ''), d.title, d.source, d.date, d.type, d.extra
           FROM sentences s
           JOIN documents d ON d.id = s.document_id
           LEFT JOIN draws ON draws.sentence_id = s.id
           WHERE s.id IN (SELECT value FROM json_each(?))""",
        [json.dumps(list(sentence_ids))],
    )
    return {
        sentence[0]: Origin(
            Sentence(*sentence), topic, title, source, date, kind, json.loads(extra)
        )
        for *sentence, topic, title, source, date, kind, extra in rows
    }


def drawn_by_topic(study: Study, round: int) -> dict[str, tuple[int, int]]:
    """How many documents and sentences each topic gave a round, dropped sentences apart."""
    rows = study.rows(
        """SELECT topic, count(DISTINCT document_id), count(*)
           FROM draws CROSS JOIN sentences ON sentences.id = sentence_id
           WHERE round_id = ? AND NOT is_dropped GROUP BY topic""",
        [round],
    )
    return {topic: (documents, sentences) for topic, documents, sentences in rows}
