"""People, who speak in many debates, and the rosters that describe them."""

from dataclasses import dataclass

from core.records.debates import Side


@dataclass(frozen=True, slots=True)
class RosterEntry:
    name: str
    seat: str = ""
    party: str = ""
    ids: tuple[str, ...] = ()
    """Each is bare, or starts with its scheme, as `govtrack:400314` does."""

    @property
    def is_of_last_term(self) -> bool:
        """Whether it is from Congress's roster, which has no dates and only the last party."""
        return {"govtrack", "bioguide"} <= {id.partition(":")[0] for id in self.ids}


@dataclass(frozen=True, slots=True)
class Roster:
    name: str
    entries: tuple[RosterEntry, ...]


@dataclass(frozen=True, slots=True)
class Appearance:
    """One speaker in one debate, as the corpus describes them."""

    corpus: str
    debate: str
    speaker: str
    name: str = ""
    seat: str = ""
    party: str = ""
    id: str = ""


@dataclass(frozen=True, slots=True)
class PersonEdit:
    """A correction to a speaker's details, which holds in every debate that they speak in.

    None leaves a detail as it was, and an empty one returns it to what was imported.
    """

    debate: str
    speaker: str
    name: str | None = None
    seat: str | None = None
    party: str | None = None


@dataclass(frozen=True, slots=True)
class Identity:
    """Who an appearance is, once the rosters and the edits are counted."""

    person: int
    """Equal for one person's appearances, and of no meaning otherwise."""
    name: str
    seat: str
    party: str
    is_last_party: bool = False
    """Whether only the party of their last term is known, which may not be that at the time."""


@dataclass(frozen=True, slots=True)
class SpokenIn:
    """A line on a person's card."""

    debate: str
    title: str
    """As shown, so a guess is marked."""
    date: str
    speaker: str
    speeches: int
    party: str
    vote: Side | None
    is_mover: bool


@dataclass(frozen=True, slots=True)
class PersonCard:
    name: str
    party: str
    seat: str
    """These three are as in the debate from which the card was opened."""
    ids: tuple[str, ...]
    debates: tuple[SpokenIn, ...]
    is_last_party: bool = False

    @property
    def party_caveat(self) -> str:
        """What to show after the party's name."""
        return " (in their last term)" if self.is_last_party else ""
