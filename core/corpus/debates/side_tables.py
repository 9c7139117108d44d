"""Tables without speeches: a roster, votes, and the details of debates."""

from collections import defaultdict
from collections.abc import Iterator

from core.corpus.debates.cells import DebateCells, filled, person_id, plain_key, speaker_id
from core.corpus.input_tables import InputRow, InputTable
from core.corpus.reader import Found
from core.records.debate_tables import CastVote, DetailsRow, VoteList
from core.records.import_results import ImportRemarks, Omission
from core.records.imports import ImportSettings
from core.records.people import Roster, RosterEntry
from core.records.wording import spelling

_PROSE_WORDS = 40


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
    if "speaker_id" not in table.columns:
        table.require("speaker")
    rows = _rows_without_prose(table)
    cells = DebateCells(rows, settings, remarks)
    debates = defaultdict(list)
    spelt: dict[str, str] = {}
    for row in rows:
        if not row["debate"] or not (row["speaker"] or speaker_id(row)):
            remarks.leave_out(row.place, Omission.NO_SPEAKER)
            continue
        debates[spelt.setdefault(plain_key(row["debate"]), row["debate"])].append(
            CastVote(
                row.place,
                row["speaker"],
                cells.vote(row),
                id=speaker_id(row),
                seat=filled(row["seat"]),
                party=cells.party(row) or "",
                division=filled(row["division"]),
            )
        )
    for debate, votes in debates.items():
        yield Found(votes[0].place, VoteList(debate, tuple(votes)))


def read_details(
    table: InputTable, settings: ImportSettings, remarks: ImportRemarks
) -> Iterator[Found]:
    table.require("debate")
    rows = _rows_without_prose(table)
    cells = DebateCells(rows, settings, remarks)
    for row in rows:
        if row["debate"]:
            yield Found(row.place, DetailsRow(row["debate"], cells.details([row])))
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
