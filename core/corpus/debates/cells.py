"""The cells that the tables about debates have in common: votes, parties, ids and details."""

import re
import unicodedata
from collections.abc import Sequence

from core.corpus.dates import can_be_read_two_ways, iso_date, order_shown_by
from core.corpus.input_tables import InputRow
from core.corpus.values import (
    BLANKS,
    VOTES,
    Vocabulary,
)
from core.records.debates import DebateDetails, Side
from core.records.errors import Refusal
from core.records.import_results import Doubt, ImportRemarks
from core.records.imports import ImportSettings
from core.records.wording import spelling

_SCHEME = re.compile(r"(?:speaker)?(\w+?)(?:id)?")
_NO_SCHEME = ("id", "speaker", "member", "person", "key", "name", "speakername")


def filled(cell: str) -> str:
    return "" if spelling(cell) in BLANKS else " ".join(cell.split())


def plain_key(debate: str) -> str:
    """A debate's name without differences of typing, such as a spreadsheet's `79` for `079`."""
    words = unicodedata.normalize("NFKC", debate).casefold().split()
    return " ".join(words).removesuffix(".0").rstrip(".").lstrip("0")


def public_whip_id(address: str) -> str:
    """TheyWorkForYou's `uk.org.publicwhip/member/7` as an id with its scheme, or nothing."""
    found = re.search(r"\b(person|member|lord)/(\d+)$", address)
    return f"publicwhip-{found[1]}:{found[2]}" if found else ""


def person_id(column: str, cell: str) -> str:
    """An id with the scheme that its column names, as in `govtrack:400314`."""
    if id := public_whip_id(cell):
        return id
    found = _SCHEME.fullmatch(spelling(column))
    value = re.sub(r"(?<=\d)\.0$", "", filled(cell))
    return f"{found[1]}:{value}" if value and found and found[1] not in _NO_SCHEME else value


def speaker_id(row: InputRow) -> str:
    return person_id(row.columns.get("speaker_id", ""), row["speaker_id"])


class DebateCells:
    """Reads the cells of one table, since its other rows settle what some of them mean."""

    def __init__(
        self, rows: Sequence[InputRow], settings: ImportSettings, remarks: ImportRemarks
    ) -> None:
        self._remarks = remarks
        self._vocabulary = Vocabulary(settings.values)
        self._date_order = settings.dates or order_shown_by(row["date"] for row in rows)
        self._parties: dict[str, str] = {}
        self._check_votes(rows)

    def vote(self, row: InputRow) -> Side | None:
        return VOTES[self._vocabulary.word(row["vote"], VOTES)]

    def party(self, row: InputRow, column: str = "party") -> str | None:
        """The row's party, spelt as it first is in the table."""
        word = spelling(row[column])
        return None if word in BLANKS else self._parties.setdefault(word, row[column])

    def details(self, rows: Sequence[InputRow]) -> DebateDetails:
        """One debate's details, each from the first row that gives it."""

        def first(column: str) -> InputRow:
            return next((row for row in rows if filled(row[column])), rows[0])

        return DebateDetails(
            title=filled(first("title")["title"]),
            date=self._date(filled(first("date")["date"])),
            motion=filled(first("motion")["motion"]),
            mover=filled(first("mover")["mover"]),
            mover_party=self.party(first("mover_party"), "mover_party") or "",
        )

    def _date(self, typed: str) -> str:
        if self._date_order is None and can_be_read_two_ways(typed):
            self._remarks.doubt(Doubt.DATE_ORDER, typed)
            return typed
        date = iso_date(typed, self._date_order)
        if typed and not date:
            self._remarks.doubt(Doubt.DATE, typed)
        return date or typed

    def _check_votes(self, rows: Sequence[InputRow]) -> None:
        words = [self._vocabulary.word(row["vote"], VOTES) for row in rows]
        known = VOTES.keys() - ({"0"} if "-1" in words else set())  # beside -1, 0 may be neither
        unknown = [row for row, word in zip(rows, words, strict=True) if word not in known]
        for row in unknown:
            self._remarks.doubt(Doubt.VOTE, row["vote"])
        if unknown:
            first = unknown[0]["vote"][:60]
            raise Refusal(
                f"{unknown[0].place}, has the vote “{first}”, whose meaning is not clear. Map it "
                "to support, oppose or abstain.",
                hint=f'For example, add --map "{first}=abstain".',
            )
