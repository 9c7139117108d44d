"""What is kept besides predictions: cues, vectors, the lexicon, and what each model learned."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from core.base.errors import Refusal
from core.coding.codebook.labels import Meaning
from core.models.predictions import LexiconEntry, LexiconOrder
from core.study.file import Study
from core.text.tokens import WordClass

_WORDS_AT_ONCE = 5000

_ORDERS = {
    LexiconOrder.FREQUENT: "occurrences DESC",
    LexiconOrder.POSITIVE: "orientation DESC",
    LexiconOrder.NEGATIVE: "orientation",
    LexiconOrder.WORD: "word",
}


def add_cues(study: Study, run_id: int, first_id: int, last_id: int, cues: bytes) -> None:
    study.execute(
        "INSERT INTO measured_cues (run_id, first_id, last_id, cues) VALUES (?, ?, ?, ?)",
        [run_id, first_id, last_id, cues],
    )


def measured_stretches(study: Study, run_id: int) -> list[tuple[int, int]]:
    """The first and the last sentence id of each stretch whose cues the run measured."""
    rows = study.rows(
        "SELECT first_id, last_id FROM measured_cues WHERE run_id = ? ORDER BY first_id", [run_id]
    )
    return [(first_id, last_id) for first_id, last_id in rows]


def load_cues(study: Study, run_id: int, first_id: int) -> bytes:
    """One stretch's packed cues."""
    sql = "SELECT cues FROM measured_cues WHERE run_id = ? AND first_id = ?"
    if (cues := study.value(sql, [run_id, first_id])) is None:
        raise Refusal("Another run of the models has just ended. Try again.")
    return bytes(cues)


def add_learned(study: Study, run_id: int, values: Mapping[str, object]) -> None:
    rows = [(run_id, key, json.dumps(value)) for key, value in values.items()]
    study.execute_many("REPLACE INTO learned_values (run_id, key, value) VALUES (?, ?, ?)", rows)


def load_learned(study: Study, run_id: int, keys: Sequence[str]) -> dict[str, Any]:
    """The values of those keys that the run has."""
    rows = study.rows(
        """SELECT key, value FROM learned_values
           WHERE run_id = ? AND key IN (SELECT value FROM json_each(?))""",
        [run_id, json.dumps(list(keys))],
    )
    return {key: json.loads(value) for key, value in rows}


def add_lexicon(study: Study, run_id: int, entries: Sequence[LexiconEntry]) -> None:
    for start in range(0, len(entries), _WORDS_AT_ONCE):
        study.execute_many(
            "INSERT INTO word_orientations"
            " (run_id, word, word_class, orientation, with_positive, with_negative, occurrences,"
            " polarity, is_seed)"
            " VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
            [(run_id, *entry.cells) for entry in entries[start : start + _WORDS_AT_ONCE]],
        )


def all_entries(study: Study) -> Iterator[LexiconEntry]:
    return map(_entry, study.stream("SELECT * FROM lexicon ORDER BY word, word_class"))


def entries_for(study: Study, words: Iterable[str]) -> list[LexiconEntry]:
    rows = study.rows(
        "SELECT * FROM lexicon WHERE word IN (SELECT value FROM json_each(?))",
        [json.dumps(list(words))],
    )
    return list(map(_entry, rows))


def find_entries(
    study: Study,
    part: str,
    word_class: WordClass | None,
    order: LexiconOrder,
    limit: int,
    offset: int,
) -> list[LexiconEntry]:
    """The words that hold `part`, with an exact match first."""
    rows = study.rows(
        f"""SELECT * FROM lexicon
            WHERE instr(word, :part) AND word_class = coalesce(:word_class, word_class)
            ORDER BY word != :part, {_ORDERS[order]}, word, word_class
            LIMIT :limit OFFSET :offset""",
        {"part": part, "word_class": word_class, "limit": limit, "offset": offset},
    )
    return list(map(_entry, rows))


def _entry(row: Any) -> LexiconEntry:
    return LexiconEntry(
        word=row["word"],
        word_class=WordClass(row["word_class"]),
        orientation=row["orientation"],
        with_positive=row["with_positive"],
        with_negative=row["with_negative"],
        occurrences=row["occurrences"],
        polarity=Meaning(row["polarity"]) if row["polarity"] else None,
        is_seed=bool(row["is_seed"]),
    )


def add_vectors(study: Study, encoder: str, edition: str, vectors: Mapping[int, bytes]) -> None:
    study.execute_many(
        "INSERT OR REPLACE INTO sentence_vectors (sentence_id, encoder, edition, vector)"
        " VALUES (?, ?, ?, ?)",
        [(id, encoder, edition, vector) for id, vector in vectors.items()],
    )


def load_vectors(study: Study, edition: str, ids: Iterable[int]) -> dict[int, bytes]:
    """The stored vectors of those sentences that have one."""
    rows = study.rows(
        """SELECT sentence_id, vector FROM json_each(?) wanted
           CROSS JOIN sentence_vectors ON sentence_id = wanted.value AND edition = ?""",
        [json.dumps(list(ids)), edition],
    )
    return dict(rows)


def sentences_with_vectors(study: Study, edition: str) -> list[int]:
    return study.column("SELECT sentence_id FROM sentence_vectors WHERE edition = ?", [edition])
