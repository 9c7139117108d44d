"""A user's own tables about debates: speeches, rosters, votes, labels and details."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

from core.base.errors import Ambiguity, Reading, Refusal
from core.base.wording import spelling
from core.corpus.documents import Split
from core.corpus.imports import NOTHING, Doubt, ImportRemarks, ImportSettings
from core.corpus.readers.contract import SPLITS, Found, Vocabulary, spelt_as
from core.debates.debate import DebateDetails, GroundTruth, RecordedDebate, Side, Stance
from core.debates.people import Roster, RosterEntry
from core.debates.readers.building import DebateBuilder, Utterance, check_speakers
from core.debates.readers.columns import DebateCells, filled, person_id, plain_key, speaker_id
from core.debates.readers.titles import titles
from core.tables.input_files import Omission
from core.tables.reading import InputRow, InputTable
from core.text.languages import language_in

T = TypeVar("T")

_PROSE_WORDS = 40

_STANCES = spelt_as(
    {
        Stance.SUPPORT: "support supports for pro yes infavor infavour",
        Stance.OPPOSE: "oppose opposes against con no",
        Stance.UNCLEAR: "unclear canttell cannottell",
    }
)


@dataclass(frozen=True, slots=True)
class CastVote:
    place: str
    name: str
    side: Side | None
    id: str = ""
    seat: str = ""
    party: str = ""
    division: str = ""


@dataclass(frozen=True, slots=True)
class VoteList:
    """All that a table of votes says about one debate."""

    debate: str
    votes: tuple[CastVote, ...]
    corpus: str = ""
    """The debate's, if the user has named it."""


@dataclass(frozen=True, slots=True)
class LabelList:
    """The researcher's own labels in one debate, each with the row that names its speaker."""

    debate: str
    labels: tuple[tuple[CastVote, Stance], ...]
    corpus: str = ""


@dataclass(frozen=True, slots=True)
class DetailsRow:
    debate: str
    details: DebateDetails
    corpus: str = ""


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
                key = plain_key(row["debate"])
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
        return RecordedDebate(described, GroundTruth(votes, parties, details.mover_party))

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
        language=language_in(row.others) or "",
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


def read_roster(
    name: str, table: InputTable, settings: ImportSettings, remarks: ImportRemarks
) -> Iterator[Found]:
    if "last_name" not in table.columns:
        table.require("speaker")
    ids = [column for column in table.header if _holds_ids(column, table)]
    districts = [column for column in table.others if spelling(column) == "district"]
    rows = _rows_without_prose(table)
    cells = DebateCells(rows, settings, remarks)
    entries = []
    for row in rows:
        if not (person := _full_name(row)):
            remarks.leave_out(row.place, Omission.NO_NAME)
            continue
        district = filled(row.cells.get(districts[0], "")).removesuffix(".0") if districts else ""
        is_numbered = filled(row["seat"]) and district.isdigit() and int(district[:4])
        seat = f"{filled(row['seat'])}-{district}" if is_numbered else filled(row["seat"])
        known = (person_id(column, row.cells.get(column, "")) for column in ids)
        entries.append(
            RosterEntry(person, seat, cells.party(row) or "", tuple(filter(None, known)))
        )
    if entries:
        yield Found(table.name, Roster(name, tuple(entries)))


def read_votes(
    table: InputTable, settings: ImportSettings, remarks: ImportRemarks
) -> Iterator[Found]:
    rows = _rows_without_prose(table)
    debates, cells = _of_speakers(table, rows, remarks), DebateCells(rows, settings, remarks)
    for its in debates:
        votes = tuple(_cast(row, cells.vote(row), cells.party(row) or "") for row in its)
        yield Found(its[0].place, VoteList(its[0]["debate"], votes, settings.corpus))


def _of_speakers(
    table: InputTable, rows: Sequence[InputRow], remarks: ImportRemarks
) -> Iterable[list[InputRow]]:
    """For each debate, the rows that name someone in it."""
    if "speaker_id" not in table.columns:
        table.require("speaker")
    debates = defaultdict(list)
    for row in rows:
        if row["debate"] and (row["speaker"] or speaker_id(row)):
            debates[plain_key(row["debate"])].append(row)
        else:
            remarks.leave_out(row.place, Omission.NO_SPEAKER)
    return debates.values()


def _cast(row: InputRow, side: Side | None = None, party: str = "") -> CastVote:
    seat, division = filled(row["seat"]), filled(row["division"])
    return CastVote(row.place, row["speaker"], side, speaker_id(row), seat, party, division)


def holds_stances(column: str, rows: Sequence[InputRow]) -> bool:
    return any(_STANCES.get(spelling(row.others.get(column, ""))) for row in rows)


def read_labels(
    table: InputTable, settings: ImportSettings, remarks: ImportRemarks
) -> Iterator[Found]:
    rows = list(table.rows) if "stance" in settings.columns else _rows_without_prose(table)

    def stance(row: InputRow) -> Stance | None:
        typed, word = row["stance"], Vocabulary(settings.values).word(row["stance"], _STANCES)
        if word not in _STANCES:
            meanings = {"Support": Side.SUPPORT, "Oppose": Side.OPPOSE, "No label": NOTHING}
            raise Ambiguity(
                f"{row.place}, has the stance “{typed[:60]}”, which is not support, oppose or "
                "unclear. What does it mean?",
                (Reading(words, (("map", f"{typed}={it}"),)) for words, it in meanings.items()),
            )
        return _STANCES[word]

    for its in _of_speakers(table, rows, remarks):
        given = tuple((_cast(row), said) for row in its if (said := stance(row)))
        yield Found(its[0].place, LabelList(its[0]["debate"], given, settings.corpus))


def read_details(
    table: InputTable, settings: ImportSettings, remarks: ImportRemarks
) -> Iterator[Found]:
    table.require("debate")
    rows = _rows_without_prose(table)
    cells = DebateCells(rows, settings, remarks)
    for row in rows:
        if row["debate"]:
            yield Found(row.place, DetailsRow(row["debate"], cells.details([row]), settings.corpus))
        else:
            remarks.leave_out(row.place, Omission.NO_SPEAKER)


def _rows_without_prose(table: InputTable) -> list[InputRow]:
    """The table's rows.

    It is refused if they are mostly prose, since it then lacks a text column.
    """
    rows = list(table.rows)
    prose = sum(any(len(it.split()) > _PROSE_WORDS for it in row.others.values()) for row in rows)
    if 2 * prose > len(rows):
        table.require("text")
    return rows


def _holds_ids(column: str, table: InputTable) -> bool:
    """Whether a roster's column holds ids. Beside a column of names, `speaker` does."""
    keys = ["id", "speaker_id", *["speaker"] * ("full_name" in table.columns)]
    ours = [table.columns.get(name) for name in keys]
    return column in ours or column.lower().endswith(("_id", " id"))


def _full_name(row: InputRow) -> str:
    """A person's name, from whichever columns give it. An id is never taken for a name."""
    is_id = spelling(row.columns.get("speaker", "")).endswith("id")
    parts = " ".join(filter(None, [filled(row["first_name"]), filled(row["last_name"])]))
    return filled(row["full_name"]) or ("" if is_id else filled(row["speaker"])) or parts
