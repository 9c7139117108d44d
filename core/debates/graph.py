"""What a stance model makes of one debate, and what a user changes in it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum

from core.debates.debate import Side


class Units(StrEnum):
    """What a graph's pulls and links are measured in."""

    LOG_ODDS = "log-odds"
    SPEECHES = "speeches"
    """Each speech has one unit of preference to divide between the sides, as in the paper."""


class Teacher(StrEnum):
    """What a graph's sides are learned from. The values are stored."""

    VOTES = "votes"
    LABELS = "labels"
    """The researcher's alone. A speaker whom none of them reaches has no side."""
    NOBODY = "nobody"
    """There is no question to take sides on."""


class LinkKind(StrEnum):
    REFERENCE = "reference"
    PARTY = "party"
    SIMILARITY = "similarity"
    MOVER = "mover"
    """It ties each speaker to a side, where the others tie two speakers together."""


Pair = tuple[str, str]
"""Two speakers, in sorted order."""


def pair(one: str, other: str) -> Pair:
    return (one, other) if one <= other else (other, one)


SpeakerScores = Mapping[str, Mapping[str, float]]
"""Log-odds of support, by debate and then by speaker."""

Cues = tuple[tuple[str, float], ...]
"""The words and phrases that added most to a score, each way, with what they added: most first."""


@dataclass(frozen=True, slots=True)
class SpeakerNode:
    """A speaker's classified speeches, contracted into one node."""

    speaker: str
    speeches: int
    for_support: float
    """The text's preference for support, which is the cost of labelling the speaker opposed."""
    for_opposition: float
    party: str | None = None
    """Predicted, unless the user asked for true party."""
    party_weight: float = 0.0
    """Two speakers of one party are linked by α times the product of their weights."""
    cues: Cues = ()
    """Positive for support."""

    @property
    def pull(self) -> float:
        return self.for_support - self.for_opposition


@dataclass(frozen=True, slots=True)
class Reference:
    """One scored mention. Those below θ are kept, since θ and corrections can bring them in."""

    speech: str
    mention: int
    """Its index among the speech's mentions."""
    source: str
    target: str
    score: float
    """Positive where the classifier reads agreement."""
    weight: float
    """Its strength at α = 1 if its score reaches θ."""
    cues: Cues = ()
    """From the words around the mention. Positive for agreement."""


@dataclass(frozen=True, slots=True)
class Similarity:
    speakers: Pair
    weight: float
    terms: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class MoverOdds:
    """Log-odds of supporting a motion, learned from other debates."""

    mover: float
    """Of the mover themself."""
    same_party: float
    other_party: float
    """These two are for a pair of parties that no other debate has."""
    pairs: Mapping[str, Mapping[str, float]] = field(default_factory=dict)
    """By the speaker's party, and then by the mover's."""

    def of(self, party: str, mover_party: str) -> float:
        unseen = self.same_party if party == mover_party else self.other_party
        return self.pairs.get(party, {}).get(mover_party, unseen)


@dataclass(frozen=True, slots=True)
class Mover:
    """Whoever moved the motion, as far as the model may know them."""

    speaker: str
    """Need not be in the graph, and is empty if only the party is known."""
    given_party: str | None
    """None unless the model is given true party. The mover's node then has the predicted one."""
    odds: MoverOdds


@dataclass(frozen=True, slots=True)
class Strengths:
    alphas: Mapping[LinkKind, float]
    """A kind that is missing or 0 is off."""
    theta: float = 0.0
    """In units of the debate's μ, so that one value serves all debates: the paper's are 0 and 1."""


@dataclass(frozen=True, slots=True)
class DebateGraph:
    debate: str
    model: str
    nodes: tuple[SpeakerNode, ...]
    references: tuple[Reference, ...]
    similarities: tuple[Similarity, ...]
    mu: float
    """The mean of the debate's non-negative reference scores."""
    strengths: Strengths
    """As trained, without this debate's votes."""
    validated: bool = True
    """False where the debate's corpus has no votes to measure the model on."""
    units: Units = Units.LOG_ODDS
    scale: float = 1.0
    """The size of the model's usual pull, which useful strengths are in proportion to."""
    mover: Mover | None = None
    has_true_parties: bool = False
    """Otherwise the nodes' parties are predicted."""
    teacher: Teacher = Teacher.VOTES
    learned_from: str = ""
    """The other corpus whose votes it learned from, if any."""
    labels: Mapping[str, Side] = field(default_factory=dict)
    """The researcher's, as they now stand. Each fixes its speaker in every cut."""

    @property
    def validation(self) -> str:
        return "validated" if self.validated else "not validated"


@dataclass(frozen=True, slots=True)
class Scenario:
    """Departures from the trained model. An empty scenario is the model as trained."""

    alphas: Mapping[LinkKind, float] = field(default_factory=dict)
    theta: float | None = None
    off: frozenset[LinkKind] = frozenset()
    links: Mapping[tuple[LinkKind, Pair], float] = field(default_factory=dict)
    """Strengths set on single links, whatever the α. One that the model lacks is added."""
    pins: Mapping[str, Side] = field(default_factory=dict)
