"""Debates from a table with a row for each speech, in ordinary prose."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import TypeVar

from core.corpus.debates.building import DebateBuilder, Utterance
from core.corpus.debates.cells import DebateCells, filled, speaker_id
from core.corpus.debates.titles import titles
from core.corpus.input_tables import InputRow, InputTable
from core.corpus.reader import Found, check_speakers
from core.corpus.values import SPLITS, Vocabulary
from core.records.debates import Answers, RecordedDebate
from core.records.documents import Split
from core.records.errors import Refusal
from core.records.import_results import Doubt, ImportRemarks, Omission
from core.records.imports import ImportSettings
from core.records.wording import spelling

T = TypeVar("T")


class SpeechRows:
    def __init__(self, corpus: str, settings: ImportSettings, remarks: ImportRemarks) -> None:
        self._corpus = corpus
        self._settings = settings
        self._remarks = remarks
        self._builder = DebateBuilder(settings, remarks)

    def read(self, table: InputTable) -> Iterator[Found]:
        debates = self._by_debate(table)
        every_row = [row for rows in debates.values() for row in rows]
        cells = DebateCells(every_row, self._settings, self._remarks)
        guesses = titles(
            {key: [(r["speaker"], r["text"]) for r in rows] for key, rows in debates.items()}
        )
        for key, rows in debates.items():
            yield Found(rows[0].place, self._debate(key, rows, cells, guesses[key]))

    def _by_debate(self, table: InputTable) -> dict[str, list[InputRow]]:
        debates: defaultdict[str, list[InputRow]] = defaultdict(list)
        spellings: defaultdict[str, set[str]] = defaultdict(set)
        for row in table.rows:
            if row["text"] and not row["debate"]:
                self._remarks.leave_out(row.place, Omission.NO_SPEAKER)
            elif self._builder.admits(_utterance(row)):
                key = " ".join(row["debate"].casefold().split())
                debates[key].append(row)
                spellings[key].add(row["speaker"])
                check_speakers(row.place, row["debate"], len(spellings[key]))
        return {rows[0]["debate"]: rows for rows in debates.values()}

    def _debate(
        self, key: str, rows: Sequence[InputRow], cells: DebateCells, guess: str
    ) -> RecordedDebate:
        debate = self._builder.debate(key, self._corpus, [_utterance(row) for row in rows])
        speakers = [speech.speaker for speech in debate.speeches]
        votes = _one_each(rows, speakers, "vote", cells.vote)
        parties = _one_each(rows, speakers, "party", cells.party)
        details = cells.details(rows)
        is_name = re.search(r"[^\W\d_]{4}", key.lower().replace("debate", ""))
        title = details.title or (key if is_name else guess)
        is_motion = spelling(rows[0].columns["debate"]) == "motion" and is_name
        described = replace(
            debate,
            title=title,
            is_title_guessed=title not in (details.title, key),
            date=details.date,
            motion=details.motion or (key if is_motion else ""),
            mover=details.mover,
            split=next(filter(None, map(self._split, rows)), None),
        )
        return RecordedDebate(described, Answers(votes, parties, details.mover_party))

    def _split(self, row: InputRow) -> Split | None:
        word = Vocabulary(self._settings.values).word(row["split"], SPLITS)
        if word not in SPLITS:
            self._remarks.doubt(Doubt.SPLIT, row["split"])
        return SPLITS.get(word)


def _utterance(row: InputRow) -> Utterance:
    return Utterance(
        row.place,
        row["speaker"],
        row["text"],
        key=row["id"],
        speaker_id=speaker_id(row),
        seat=filled(row["seat"]),
        listed=row["mentions"],
        typed=row.as_typed("text"),
    )


def _one_each(
    rows: Sequence[InputRow],
    speakers: Sequence[str],
    column: str,
    read: Callable[[InputRow], T | None],
) -> dict[str, T]:
    firsts: dict[str, tuple[T, InputRow]] = {}
    for row, speaker in zip(rows, speakers, strict=True):
        if (value := read(row)) is not None:
            earlier_value, earlier = firsts.setdefault(speaker, (value, row))
            if value != earlier_value:
                raise Refusal(
                    f"{row.place}: {speaker} has the {column} “{row[column]}” here and "
                    f"“{earlier[column]}” in row {earlier.number:,}, in debate “{row['debate']}”. "
                    "Mend one, or write the names in full if these are two people."
                )
    return {speaker: value for speaker, (value, _) in firsts.items()}
