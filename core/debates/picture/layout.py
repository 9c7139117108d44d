"""Who is in a debate's picture, and where. No label or link counts, so a slider moves nobody."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from core.base.wording import shortened
from core.debates.debate import CONVOTE, GroundTruth, rebels
from core.debates.graph import SpeakerNode, pair
from core.debates.names import ENDINGS, TITLES
from core.debates.whatif.outcome import DebateInputs, Outcome, SpeakerResult
from core.statistics.bootstrap import Floats

MOST_HUBS = 4
FEWEST_LINKS_OF_A_HUB = 4
LONGEST_NAME = 18

_CONVOTE_PARTIES = {"D": "Democrat", "R": "Republican", "I": "Independent"}

EDGE = 22
"""Pixels between the outermost speakers and the side of the plot."""
LANE_GAP = 5
TITLE_ROOM = 220, 22
BEND = 0.1
GOLDEN = (math.sqrt(5) - 1) / 2

Point = tuple[float, float]


@dataclass(frozen=True)
class DrawnSpeakers:
    """The facts about the speakers that no scenario changes, in the order of the graph's nodes."""

    names: tuple[str, ...]
    """Short names, which fit beside a mark."""
    lanes: tuple[str | None, ...]
    lane_kind: str
    """Says whether the lanes are true or predicted parties."""
    rebels: frozenset[str]
    non_voters: frozenset[str]
    """Unmarked, they would look right. Empty if nobody's vote is known."""
    hubs: tuple[str, ...]
    """The speakers who have references to or from the most others."""

    @classmethod
    def of(
        cls,
        inputs: DebateInputs,
        names: Mapping[str, str],
        ground_truth: GroundTruth,
        corpus: str,
        by_true_party: bool = False,
    ) -> "DrawnSpeakers":
        nodes = inputs.graph.nodes
        parties = [
            ground_truth.parties.get(it.speaker) if by_true_party else it.party for it in nodes
        ]
        kind = "True party" if by_true_party or inputs.graph.has_true_parties else "Predicted party"
        if inputs.corrections.parties and not by_true_party:
            kind += ", with corrections"
        linked = sorted({pair(it.source, it.target) for it in inputs.graph.references})
        links = Counter(end for ends in linked for end in ends if end in inputs.builder.places)
        return cls(
            short_names([names.get(it.speaker, it.speaker) for it in nodes]),
            tuple(party and party_name(party, corpus) for party in parties),
            kind,
            frozenset(rebels(ground_truth) & inputs.builder.places.keys()),
            frozenset(
                inputs.builder.places.keys() - ground_truth.votes if inputs.has_votes else ()
            ),
            tuple(who for who, n in links.most_common(MOST_HUBS) if n >= FEWEST_LINKS_OF_A_HUB),
        )

    def facts(self, result: SpeakerResult) -> frozenset[str]:
        """What a speaker's mark shows, besides their side."""
        groups = ("rebel", self.rebels), ("no vote", self.non_voters)
        return frozenset(result.marks + [fact for fact, group in groups if result.speaker in group])

    def who_matters(self, outcome: Outcome, first: Iterable[str] = ()) -> list[int]:
        """The indexes of the speakers to name even in a crowded graph, the most important first."""
        results = sorted(outcome.results.values(), key=lambda it: -it.node.speeches)
        mover, places = outcome.inputs.graph.mover, outcome.inputs.builder.places
        speakers = [
            *first,
            *(it.speaker for it in results if it.is_fixed),
            *self.hubs,
            *([mover.speaker] if mover else []),
            *(it.speaker for it in results if it.is_flipped),
            *(it.speaker for it in results if it.is_wrong),
            *(it.speaker for it in results if it.speaker in self.rebels),
        ]
        return [places[speaker] for speaker in dict.fromkeys(speakers) if speaker in places]


def party_name(party: str, corpus: str) -> str:
    return _CONVOTE_PARTIES.get(party, party) if corpus == CONVOTE else party


def short_names(names: Iterable[str]) -> tuple[str, ...]:
    """Surnames. Namesakes get an initial, or their whole name if that doesn't tell them apart."""
    forms = [_forms(name) for name in names]
    bearers = Counter(form for each in forms for form in set(each))
    return tuple(next((it for it in each if bearers[it] == 1), each[-1]) for each in forms)


def _forms(name: str) -> list[str]:
    plain = re.sub(r"\(.*?\)| of .*", "", name)
    words = [word for part in reversed(plain.split(",")) for word in part.split()]
    words = [it for it in words if it.casefold().rstrip(".") not in ENDINGS] or [name]
    *given, surname = words
    given = [it for it in given if it.casefold().rstrip(".") not in TITLES]
    if surname.isdigit() or len(surname) == 1:  # "Speaker 3" has no surname
        return [shortened(name, LONGEST_NAME)]
    initialled = f"{given[0][0]}. {surname}" if given else surname
    return [shortened(form, LONGEST_NAME) for form in (surname, initialled, name)]


@dataclass(frozen=True)
class PartyRow:
    party: str | None
    speakers: int
    top: float
    bottom: float
    is_titled_left: bool
    """The title goes in the corner that is further from the crowd."""


@dataclass(frozen=True, eq=False)
class Layout:
    """Positions and sizes, in pixels from the plot's corner, before any zoom."""

    points: Floats
    radii: Floats
    lanes: tuple[PartyRow, ...] = ()
    ticks: Mapping[float, float] = field(default_factory=dict)
    """Values of the text's pull, each with its x."""


class _Axis:
    """The text's pull, on a scale that squeezes the few who are far from doubt."""

    def __init__(self, pulls: Floats, width: float) -> None:
        self._unit = max(float(np.median(np.abs(pulls))), 0.1)
        squeezed = np.arcsinh(pulls / self._unit)
        least = 0.4 * max(float(np.abs(squeezed).max()), 1)  # so that both sides always show
        self._ends = min(float(squeezed.min()), -least), max(float(squeezed.max()), least)
        self._width = width

    def across(self, pulls: Floats) -> Floats:
        low, high = self._ends
        shares = (np.arcsinh(pulls / self._unit) - low) / (high - low)
        return EDGE + shares * (self._width - 2 * EDGE)

    def ticks(self) -> dict[float, float]:
        steps = [2.0**power for power in range(-3, 8) if 2.0**power > 0.4 * self._unit]
        values = [0.0, *steps, *(-step for step in steps)]
        return dict(zip(values, self.across(np.array(values)).tolist(), strict=True))


def in_lanes(
    nodes: Sequence[SpeakerNode],
    parties: Sequence[str | None],
    width: float,
    height: float,
    title_room: tuple[float, float] = TITLE_ROOM,
) -> Layout:
    """Lay the speakers out in a lane for each of `parties`, with a corner free for its title."""
    pulls = np.array([node.pull for node in nodes])
    axis = _Axis(pulls, width)
    points = np.column_stack([axis.across(pulls), np.zeros(len(nodes))])
    if not pulls.any():  # nothing has read the text, so they are simply spread out
        points[:, 0] = np.linspace(EDGE, width - EDGE, len(nodes) + 2)[1:-1]
    radii = _radii(nodes, width * height)
    sizes, shares = Counter(parties), _shares(parties)
    unit = (height - LANE_GAP * (len(sizes) - 1)) / sum(shares.values())

    lanes, top = [], 0.0
    for party in sorted(sizes, key=lambda party: party or "", reverse=True):
        members = np.array([each == party for each in parties])
        is_titled_left = bool(np.median(pulls[members]) > 0)
        lane = PartyRow(party, sizes[party], top, top + unit * shares[party], is_titled_left)
        points[members, 1] = _swarm(points[members, 0], radii[members], lane, width, title_room)
        lanes.append(lane)
        top = lane.bottom + LANE_GAP

    return Layout(points, radii, tuple(lanes), axis.ticks() if pulls.any() else {})


def least_height(parties: Sequence[str | None], thinnest: float) -> float:
    """The height at which the lane with the fewest speakers is `thinnest`."""
    shares = _shares(parties).values()
    return thinnest * sum(shares) / min(shares) + LANE_GAP * (len(shares) - 1)


def bent(one: Iterable[float], other: Iterable[float], bend: float = BEND) -> list[Point]:
    """The start, control point and end of a link's curve."""
    (x, y), (far_x, far_y) = sorted([tuple(one), tuple(other)])
    control = (x + far_x) / 2 - bend * (far_y - y), (y + far_y) / 2 + bend * (far_x - x)
    return [(x, y), control, (far_x, far_y)]


def tick_text(value: float) -> str:
    return f"{value:+g}".replace("-", "−") if value else "0"


def by_springs(
    nodes: Sequence[SpeakerNode],
    places: Mapping[str, tuple[float, float]],
    width: float,
    height: float,
) -> Layout:
    points = np.array([places[node.speaker] for node in nodes])
    points -= (points.min(axis=0) + points.max(axis=0)) / 2
    spans = np.maximum(np.ptp(points, axis=0), 1e-9)
    size = np.array([width, height])
    return Layout(size / 2 + points / spans * (size - 2 * EDGE), _radii(nodes, width * height))


def _shares(parties: Sequence[str | None]) -> dict[str | None, float]:
    return {party: math.sqrt(size + 4) for party, size in Counter(parties).items()}


def _radii(nodes: Sequence[SpeakerNode], area: float) -> Floats:
    smallest = np.clip(0.105 * math.sqrt(area / len(nodes)), 2.5, 8)
    growth = 1 + 0.22 * np.log2([max(node.speeches, 1) for node in nodes])
    return np.asarray(np.round(smallest * np.minimum(growth, 2.4) * 2) / 2)


def _swarm(xs: Floats, radii: Floats, lane: PartyRow, width: float, title_room: Point) -> Floats:
    """The heights of one lane's speakers. Each, largest first, takes the nearest free one.

    Their preferred heights are scattered, since links along one row would hide each other.
    """
    middle, half = (lane.top + lane.bottom) / 2, (lane.bottom - lane.top) / 2
    enough = min(0.4 * math.sqrt(width * half / len(xs)), 0.4 * half)
    from_title = xs if lane.is_titled_left else width - xs
    offsets = np.linspace(-1, 1, 41)
    ys = np.full(len(xs), np.inf)
    for turn, index in enumerate(np.argsort(-radii, kind="stable")):
        own = 1.5 * ((0.5 + turn * GOLDEN) % 1 - 0.5)
        options = middle + offsets * max(half - radii[index] - 6, 0)
        # Room sideways counts for less, since that is where names are written.
        distances = np.hypot(0.7 * (xs - xs[index]), ys - options[:, None])
        room = np.minimum((distances - radii - radii[index]).min(axis=1), enough)
        if from_title[index] < title_room[0]:
            room -= np.maximum(lane.top + title_room[1] + radii[index] - options, 0)
        ys[index] = options[np.argmax(room - 3 * np.abs(offsets - own))]
    return ys
