"""The orientation that the current run learned for each word."""

import json
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from core.records.labels import Meaning
from core.records.opinions import LexiconEntry, LexiconOrder, WordClass
from core.study.file import Study

_WORDS_AT_ONCE = 5000

_ORDERS = {
    LexiconOrder.FREQUENT: "occurrences DESC",
    LexiconOrder.POSITIVE: "orientation DESC",
    LexiconOrder.NEGATIVE: "orientation",
    LexiconOrder.WORD: "word",
}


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
