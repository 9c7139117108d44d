"""The tables about debates: their columns, how a table's kind is told, and the cells they share."""

import re
import unicodedata
from collections.abc import Collection, Mapping, Sequence

from core.base.errors import Ambiguity
from core.base.wording import spelling
from core.corpus.imports import Doubt, ImportRemarks, ImportSettings, TableKind
from core.corpus.readers.article_tables import SPLIT
from core.corpus.readers.contract import BLANKS, DateColumn, Vocabulary, spelt_as
from core.debates.debate import DebateDetails, Side
from core.tables.columns import JOIN, TEXT, InputColumn
from core.tables.mapping import meanings
from core.tables.reading import InputRow, InputTable

VOTES = spelt_as(
    {
        Side.SUPPORT: "support supports supported yes y yea aye for pro infavor infavour content "
        "true 1",
        Side.OPPOSE: "oppose opposes opposed no n nay noe against con notcontent false 0 -1",
        None: "abstain abstains abstained abstention absent present notvoting didnotvote novote "
        "nv excused paired both abstentions spoiledvotes",
    }
)

_SIDES = {Side.SUPPORT.value: "support", Side.OPPOSE.value: "opposition", "abstain": "no vote"}
_ROWS_AHEAD = 200
_FIRST_PARTS = ("utt1", "utterance 1", "speech 1", "text 1", "part 1")

_DEBATE = InputColumn("debate", ("debate id", "debate name", "bill", "motion"))
_SPEAKER = InputColumn(
    "speaker",
    (
        "speaker name",
        "member",
        "name",
        "member name",
        "full name",
        "mp",
        "legislator",
        "speaker id",
    ),
)
_SPEAKER_ID = InputColumn(
    "speaker_id", ("member id", "person id", "bioguide id", "speaker bioguide", "govtrack id")
)
_SEAT = InputColumn("seat", ("constituency", "riding", "electorate", "ward", "state", "district"))
_PARTY = InputColumn("party", ("speaker party", "affiliation", "party affiliation", "party name"))
_VOTE = InputColumn("vote", ("voted", "vote speech", "vote cast"))
_DETAILS = (
    InputColumn("title", ("debate title",)),
    InputColumn("date", ("debate date",)),
    InputColumn("motion", ("question", "motion text")),
    InputColumn("mover", ("moved by", "proposer", "sponsor", "motion speaker name")),
    InputColumn(
        "mover_party",
        ("mover's party", "motion party", "motion party affiliation", "sponsor party"),
    ),
)

DEBATE_COLUMNS = {
    TableKind.DEBATES: (
        InputColumn("text", (*TEXT.aliases, "speech", "speech text", "utterance", *_FIRST_PARTS)),
        *(_DEBATE, _SPEAKER, _VOTE, _PARTY),
        InputColumn("mentions", ("mention", "references", "refers to")),
        InputColumn("id", ("speech id",)),
        *(*_DETAILS, _SEAT, _SPEAKER_ID, SPLIT),
    ),
    TableKind.ROSTER: (
        _SPEAKER,
        InputColumn("full_name", ("name", "speaker name", "display name")),
        InputColumn("first_name", ("forename", "given name")),
        InputColumn("last_name", ("surname", "family name")),
        *(_SEAT, _PARTY, _SPEAKER_ID, InputColumn("id")),
    ),
    TableKind.VOTES: (
        *(_DEBATE, _SPEAKER, _VOTE, _PARTY, _SEAT, _SPEAKER_ID),
        InputColumn("division", ("division number", "roll call", "roll")),
    ),
    TableKind.LABELS: (_DEBATE, _SPEAKER, InputColumn("stance", ("labelled",)), _SEAT, _SPEAKER_ID),
    TableKind.DETAILS: (_DEBATE, *_DETAILS, InputColumn("id")),
}
DEBATE_REQUIRED = {
    TableKind.DEBATES: ("text", "debate", "speaker"),
    TableKind.ROSTER: (),
    TableKind.VOTES: ("debate", "vote"),
    TableKind.LABELS: ("debate", "stance"),
    TableKind.DETAILS: (),
}

_SCHEME = re.compile(r"(?:speaker)?(\w+?)(?:id)?")
_NO_SCHEME = ("id", "speaker", "member", "person", "key", "name", "speakername")


def debate_table_kind(columns: Collection[str]) -> TableKind | None:
    """The kind of table that has these columns, or None if it is not about debates."""
    found = set(columns)
    names_people = bool(found & {"speaker", "speaker_id", "last_name"})
    if "text" not in found:
        if {"debate", "vote"} <= found:
            return TableKind.VOTES
        if {"debate", "stance"} <= found:
            return TableKind.LABELS
        if "debate" in found and not names_people and found & {*(it.name for it in _DETAILS), "id"}:
            return TableKind.DETAILS
        is_described = found & {"seat", "party", "speaker_id", "id", "full_name"}
        if names_people and is_described and not found & {"debate", "vote"}:
            return TableKind.ROSTER
    return TableKind.DEBATES if len({"debate", "speaker", "vote"} & found) > 1 else None


def look_like_speeches(columns: Mapping[str, str]) -> bool:
    """Whether a table that is read as articles seems to hold speeches."""
    speaker, text = (spelling(columns.get(ours, "")) for ours in ("speaker", "text"))
    is_spoken = text.startswith(("speech", "utt"))
    return bool(speaker) and (is_spoken or "party" in columns or speaker != "name")


def with_layout_settled(table: InputTable, chosen: Mapping[str, str]) -> InputTable:
    """The table with the columns that their names alone don't settle, unless the user chose them.

    Numbered parts of a speech are joined. Beside `motion`, `id` may be what names the debate.
    """
    named = set(map(spelling, chosen))
    table, top = table.with_top(_ROWS_AHEAD)
    changes = {}
    if "text" in table.columns and "text" not in named:
        changes["text"] = JOIN.join(_text_parts(table.columns["text"], table.header))
    if not named & {"debate", "id"} and _is_named_by_id(table.columns, top):
        changes |= {"debate": table.columns["id"], "motion": table.columns["debate"], "id": ""}
    return table.with_columns(lambda its: {k: it for k, it in {**its, **changes}.items() if it})


def _text_parts(first: str, header: Sequence[str]) -> list[str]:
    """The columns that hold one speech: `utt1`, `utt2` and so on, or just the one."""
    if spelling(first) not in map(spelling, _FIRST_PARTS):
        return [first]
    numbered = re.compile(rf"{spelling(first)[:-1]}(\d{{1,4}})")
    parts = {int(it[1]): name for name in header if (it := numbered.fullmatch(spelling(name)))}
    return [parts[number] for number in sorted(parts)]


def _is_named_by_id(columns: Mapping[str, str], rows: Sequence[InputRow]) -> bool:
    """Whether `id` names the debate, as it does if a motion's rows share one id."""
    if spelling(columns.get("debate", "")) != "motion" or not all(row["id"] for row in rows):
        return False
    motions, ids = {row["debate"] for row in rows}, {(row["debate"], row["id"]) for row in rows}
    is_shared = len(ids) < min(len(rows), 2 * len(motions))
    return "id" in columns and (is_shared or "text" not in columns)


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
        self._dates = DateColumn(settings, remarks)
        self._parties: dict[str, str] = {}
        self._check_votes(rows)
        for row in rows:
            self._dates.see(row.place, row["date"])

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

        date = filled(first("date")["date"])
        return DebateDetails(
            title=filled(first("title")["title"]),
            date=self._dates.read(date) or date,
            motion=filled(first("motion")["motion"]),
            mover=filled(first("mover")["mover"]),
            mover_party=self.party(first("mover_party"), "mover_party") or "",
        )

    def _check_votes(self, rows: Sequence[InputRow]) -> None:
        words = [self._vocabulary.word(row["vote"], VOTES) for row in rows]
        known = VOTES.keys() - ({"0"} if "-1" in words else set())  # beside -1, 0 may be neither
        unknown = [row for row, word in zip(rows, words, strict=True) if word not in known]
        for row in unknown:
            self._remarks.doubt(Doubt.VOTE, row["vote"])
        if unknown:
            raise unknown_vote(unknown[0].place, unknown[0]["vote"])


def unknown_vote(place: str, typed: str) -> Ambiguity:
    return Ambiguity(
        f"{place}, has the vote “{typed[:60]}”, whose meaning is not clear. What does it mean?",
        meanings([typed], _SIDES, can_leave_out=False),
    )
