"""Tables that add to the debates of a study. Their names are matched when they are imported."""

from dataclasses import dataclass

from core.records.debates import DebateDetails, Side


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


@dataclass(frozen=True, slots=True)
class DetailsRow:
    debate: str
    details: DebateDetails
