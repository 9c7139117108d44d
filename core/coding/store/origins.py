"""Where sentences come from, for exports that must say so."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import lru_cache

from core.corpus.documents import Sentence
from core.corpus.store.columns import DATE, SPEECH_CELLS
from core.corpus.store.documents import typed_texts
from core.study.file import Study
from core.text.markup import TypedSpan, TypedText


@dataclass(frozen=True, slots=True)
class Origin:
    sentence: Sentence
    topic: str
    title: str
    source: str
    date: str
    type: str | None
    extra: Mapping[str, str]
    speech: Mapping[str, str]
    """For a speech, its speaker, their party and its debate."""
    span: TypedSpan
    """Where the sentence stands in the document as the user's own file has it."""


def origins(study: Study, sentence_ids: Iterable[int]) -> dict[int, Origin]:
    rows = study.rows(
        f"""SELECT s.id, s.document_id, d.key, s.position, s.start, s.end, s.text,
                  coalesce(draws.topic, ''), d.title, d.source, {DATE}, d.type, d.extra,
                  coalesce({SPEECH_CELLS}, '{{}}'),
                  (SELECT language FROM document_traits t WHERE t.document_id = d.id)
           FROM sentences s
           JOIN documents d ON d.id = s.document_id
           LEFT JOIN draws ON draws.sentence_id = s.id
           WHERE s.id IN (SELECT value FROM json_each(?)) ORDER BY s.id""",
        [json.dumps(list(sentence_ids))],
    )
    texts = typed_texts(study, {row["document_id"] for row in rows})

    @lru_cache(maxsize=1)
    def typed(document: int) -> TypedText:
        return TypedText(*texts[document])

    def span(sentence: Sentence) -> TypedSpan:
        if sentence.document_id in texts:
            return typed(sentence.document_id).span(sentence.start, sentence.end)
        return TypedSpan(sentence.start, sentence.end, sentence.text)

    found = {}
    for *columns, topic, title, source, date, kind, extra, speech, language in rows:
        sentence = Sentence(*columns, language=language)
        described = topic, title, source, date, kind, json.loads(extra), json.loads(speech)
        found[sentence.id] = Origin(sentence, *described, span(sentence))
    return found


def drawn_by_topic(study: Study, round: int) -> dict[str, tuple[int, int]]:
    """How many documents and sentences each topic gave a round, dropped sentences apart."""
    rows = study.rows(
        """SELECT topic, count(DISTINCT document_id), count(*)
           FROM draws CROSS JOIN sentences ON sentences.id = sentence_id
           WHERE round_id = ? AND NOT is_dropped GROUP BY topic""",
        [round],
    )
    return {topic: (documents, sentences) for topic, documents, sentences in rows}


def most_from_a_document(study: Study, round: int) -> int:
    return int(
        study.value(
            """SELECT count(*) FROM draws CROSS JOIN sentences ON sentences.id = sentence_id
               WHERE round_id = ? AND NOT is_dropped GROUP BY document_id ORDER BY 1 DESC""",
            [round],
        )
        or 0
    )
