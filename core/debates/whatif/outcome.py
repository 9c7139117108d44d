"""One debate, solved under a scenario, with all that a reviewer asks of the result."""

import math
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, fields, replace
from functools import cached_property

import numpy as np

from core.base.wording import counted
from core.debates.debate import Side
from core.debates.graph import (
    DebateGraph,
    LinkKind,
    MoverOdds,
    Reference,
    Scenario,
    SpeakerNode,
    Teacher,
    pair,
)
from core.debates.stance.cut import cut_graph, decided_sides, solve, undecided
from core.debates.stance.network import AS_TRAINED, LINKS, NetworkBuilder, in_party
from core.debates.stance.registry import model_title
from core.debates.whatif.margins import TippingPoint, tipping_point
from core.debates.whatif.scenarios import Corrections, LinkKey, Reading, SavedScenario
from core.statistics.bootstrap import Floats

Labels = Mapping[str, Side]

COLLAPSED_SHARE = 0.9
FEWEST_TO_COLLAPSE = 10
"""Fewer speakers than this are often all on one side."""


@dataclass(frozen=True, slots=True)
class Tally:
    """Counts of speakers. Everyone with a vote is scored, whatever the edits."""

    scored: int = 0
    """Speakers with a vote."""
    right: int = 0
    """Those of them who are right, and owe that to no pin or label that is theirs or wrong."""
    right_as_trained: int = 0
    """How many of the same speakers the trained model gets right."""
    flipped: int = 0
    """Unpinned speakers whose label is not the trained model's, after any swap."""
    pinned: int = 0
    swapped: int = 0
    """Debates whose sides the user has swapped."""

    @property
    def wrong(self) -> int:
        return self.scored - self.right

    @property
    def gain(self) -> int:
        return self.right - self.right_as_trained

    @property
    def summary(self) -> str:
        """One line, such as `44 of 52 speakers right (+3) · 5 flipped · 2 pinned`."""
        gain = f" ({self.gain:+,})".replace("-", "−") if self.gain else ""
        right = f"{self.right:,} of {counted(self.scored, 'speaker')} right{gain}"
        parts = [right if self.scored else "No votes to score against"]
        parts = ["Sides swapped"] * bool(self.swapped) + parts
        parts += [f"{self.flipped:,} flipped"] if self.flipped else []
        parts += [f"{self.pinned:,} pinned"] if self.pinned else []
        return " · ".join(parts)

    def __add__(self, other: "Tally") -> "Tally":
        return Tally(*(getattr(self, it.name) + getattr(other, it.name) for it in fields(self)))


@dataclass(frozen=True, slots=True)
class Collapse:
    """Nearly all of a debate's speakers on one side."""

    together: int
    speakers: int

    @property
    def brief(self) -> str:
        return f"{self.together:,} of {self.speakers:,} on one side"

    @property
    def text(self) -> str:
        return (
            f"The cut has collapsed, with {self.brief}. "
            "Don't rely on it, unless the debate really was so one-sided."
        )


def collapse(labels: Iterable[Side]) -> Collapse | None:
    """Whether a cut has collapsed, by its labels alone."""
    sides = list(labels)
    together = max(sides.count(side) for side in Side)
    is_so = len(sides) >= FEWEST_TO_COLLAPSE and together / len(sides) >= COLLAPSED_SHARE
    return Collapse(together, len(sides)) if is_so else None


class DebateInputs:
    """A debate's graph, corrections and votes, which stay the same while a slider moves."""

    def __init__(
        self, trained: DebateGraph, corrections: Corrections, votes: Mapping[str, Side]
    ) -> None:
        self.trained = trained
        self.corrections = corrections
        self.undecided = undecided(trained, NetworkBuilder(trained).network())
        self.wrongly_labelled = {
            it for it, to in trained.labels.items() if votes.get(it) is to.other
        }
        unscored = set(self.undecided)
        if trained.teacher is not Teacher.VOTES:  # the model has learned these speakers' answers
            unscored |= trained.labels.keys() - self.wrongly_labelled
        self.votes = {who: vote for who, vote in votes.items() if who not in unscored}
        """Of the speakers who are scored."""
        self.is_swapped = trained.model in corrections.swapped
        self._unedited = swapped(trained) if self.is_swapped else trained
        self.graph = corrected(self._unedited, corrections)
        self.builder = NetworkBuilder(self.graph)

    @cached_property
    def as_trained(self) -> dict[str, Side]:
        return cut_graph(self.trained).labels

    @cached_property
    def unedited(self) -> dict[str, Side]:
        """The labels that edits are measured from: as trained, after any swap."""
        return cut_graph(self._unedited).labels if self.is_swapped else self.as_trained

    @cached_property
    def unaided(self) -> dict[str, Side]:
        """As `unedited`, but without the researcher's labels, if the model can do without them."""
        if self.trained.labels and self.trained.teacher is Teacher.VOTES:
            return cut_graph(replace(self._unedited, labels={})).labels
        return self.unedited

    @cached_property
    def right_as_trained(self) -> int:
        sides = scored_sides(self.trained, self.votes) if self.trained.labels else self.as_trained
        return sum(side is self.votes.get(who) for who, side in sides.items())

    def without_labels(self, speakers: Collection[str]) -> NetworkBuilder:
        kept = {it: to for it, to in self.graph.labels.items() if it not in speakers}
        return NetworkBuilder(replace(self.graph, labels=kept)) if speakers else self.builder

    @cached_property
    def predicted_parties(self) -> dict[str, str | None]:
        """The parties that the model predicted, without corrections. Empty if it was given them."""
        nodes = () if self.trained.has_true_parties else self.trained.nodes
        return {node.speaker: node.party for node in nodes}

    @property
    def has_votes(self) -> bool:
        return any(speaker in self.votes for speaker in self.builder.speakers)


@dataclass(frozen=True, slots=True)
class SpeakerResult:
    """One speaker's label under a scenario, beside their trained label and their vote."""

    node: SpeakerNode
    label: Side
    as_trained: Side
    vote: Side | None
    is_pinned: bool
    is_flipped: bool
    """Whether the user's edits changed their label, other than by pinning them or by a swap."""
    is_labelled: bool = False
    has_side: bool = True
    has_trained_side: bool = True

    @property
    def side(self) -> Side | None:
        """Their label, unless nothing decides it."""
        return self.label if self.has_side else None

    @property
    def predicted(self) -> Side | None:
        return self.as_trained if self.has_trained_side else None

    @property
    def is_fixed(self) -> bool:
        return self.is_pinned or self.is_labelled

    @property
    def speaker(self) -> str:
        return self.node.speaker

    @property
    def by_text(self) -> Side:
        return Side.SUPPORT if self.node.pull > 0 else Side.OPPOSE

    @property
    def is_wrong(self) -> bool:
        return self.vote is self.label.other

    @property
    def is_moved(self) -> bool:
        """Whether links or the mover took them away from what their text says."""
        return not self.is_fixed and bool(self.node.pull) and self.label is not self.by_text

    @property
    def marks(self) -> list[str]:
        facts = {
            "wrong": self.is_wrong,
            "pinned": self.is_pinned,
            "labelled": self.is_labelled,
            "flipped": self.is_flipped,
            "moved": self.is_moved,
        }
        return [word for word, is_so in facts.items() if is_so]


@dataclass(frozen=True, slots=True)
class Pull:
    """One reason for a speaker's label. A link pulls towards the side of its other end."""

    strength: float
    """Positive for support."""
    kind: LinkKind | None = None
    """None for the speaker's own text."""
    other: str | None = None
    """None for the text, the mover, and the party, whose many links count as one pull."""


class Outcome:
    def __init__(self, inputs: DebateInputs, scenario: Scenario) -> None:
        self.inputs = inputs
        self.scenario = scenario
        self.network = inputs.builder.network(scenario)
        self.cut = solve(self.network)
        self.labels = self.cut.labels
        self.undecided = undecided(inputs.graph, self.network)

    @cached_property
    def sides(self) -> dict[str, Side]:
        """The labels, without those of the speakers whom nothing decides."""
        return {who: side for who, side in self.labels.items() if who not in self.undecided}

    @cached_property
    def results(self) -> dict[str, SpeakerResult]:
        return {
            node.speaker: SpeakerResult(
                node,
                self.labels[node.speaker],
                self.inputs.as_trained[node.speaker],
                self.inputs.votes.get(node.speaker),
                node.speaker in self.scenario.pins,
                node.speaker in self.flipped,
                is_labelled=node.speaker in self.inputs.graph.labels,
                has_side=node.speaker not in self.undecided,
                has_trained_side=node.speaker not in self.inputs.undecided,
            )
            for node in self.inputs.graph.nodes
        }

    @cached_property
    def flipped(self) -> set[str]:
        before, skipped = self.inputs.unedited, self.inputs.undecided.union(self.scenario.pins)
        return {it for it, to in self.sides.items() if to is not before[it] and it not in skipped}

    @cached_property
    def credited(self) -> set[str]:
        """The speakers who count as right."""
        right = {who for who, is_right in self.pinned_credit.items() if is_right}
        for builder, scenario, votes in self.scored_under:
            labels = (
                self.labels
                if scenario is self.scenario
                else solve(builder.network(scenario)).labels
            )
            right.update(who for who, vote in votes.items() if labels[who] is vote)
        if wrong := self.inputs.wrongly_labelled:  # a label can change its party's links too
            sides = decided_sides(self.inputs.without_labels(wrong).graph, self.scenario)
            right = {who for who in right if sides.get(who) is self.inputs.votes[who]}
        return right

    @property
    def _fixed(self) -> dict[str, Side]:
        return {**self.inputs.graph.labels, **self.scenario.pins}

    @property
    def pinned_credit(self) -> dict[str, bool]:
        """Whether each pinned or labelled voter counts as right, which takes the model too."""
        votes, before = self.inputs.votes, self.inputs.unaided
        pins = self._fixed.items()
        return {
            it: to is votes[it] is before[it] for it, to in pins if it in votes and it in before
        }

    @property
    def scored_under(self) -> list[tuple[NetworkBuilder, Scenario, dict[str, Side]]]:
        """The votes of the speakers who aren't fixed, in groups, each with the cut that scores it.

        A wrong pin or label can drag others to the side that they did vote for, which is luck. So
        a side's voters are scored without the wrong ones to that side. A pin never pushes anyone
        away from its side, so a wrong one can then only cost.
        """
        inputs, pins, votes, fixed = self.inputs, self.scenario.pins, self.inputs.votes, self._fixed
        rest = {it: votes[it] for it in self.labels if it in votes and it not in fixed}
        groups = []
        for side in Side:
            fair = {it: to for it, to in pins.items() if (to, votes.get(it)) != (side, side.other)}
            wrong = [it for it in inputs.wrongly_labelled if inputs.graph.labels[it] is side]
            if wrong or len(fair) < len(pins):
                theirs = {it: rest.pop(it) for it in list(rest) if rest[it] is side}
                groups.append(
                    (inputs.without_labels(wrong), replace(self.scenario, pins=fair), theirs)
                )
        return [*groups, (inputs.builder, self.scenario, rest)]

    @cached_property
    def tally(self) -> Tally:
        return Tally(
            scored=len(self.labels.keys() & self.inputs.votes.keys()),
            right=len(self.credited),
            right_as_trained=self.inputs.right_as_trained,
            flipped=len(self.flipped),
            pinned=sum(speaker in self.labels for speaker in self.scenario.pins),
            swapped=int(self.inputs.is_swapped),
        )

    @cached_property
    def collapse(self) -> Collapse | None:
        return collapse(self.sides.values())

    @cached_property
    def strengths(self) -> dict[LinkKind, Floats]:
        return {kind: self.inputs.builder.strengths(kind, self.scenario) for kind in LINKS}

    def strength(self, link: LinkKey) -> float:
        kind, (one, other) = link
        places = self.inputs.builder.places
        return float(self.strengths[kind][places[one], places[other]])

    def unedited_strength(self, link: LinkKey) -> float:
        """The strength that the model gives a link under the scenario's α and θ."""
        kind, (one, other) = link
        builder = self.inputs.builder
        weights = builder.weights(kind, builder.theta(self.scenario))
        weight = float(weights[builder.places[one], builder.places[other]])
        return builder.alpha(kind, self.scenario) * weight

    @property
    def usual_strength(self) -> float:
        """Where a new link starts: at the median of the reference links."""
        links = self.strengths[LinkKind.REFERENCE]
        return float(f"{np.median(links[links > 0]):.2g}") if links.any() else 1.0

    def tipping_point(self, link: LinkKey) -> TippingPoint | None:
        return tipping_point(self.network, link[1], self.strength(link))

    def pulls(self, speaker: str) -> list[Pull]:
        """Text, mover, party, and then each link, strongest first.

        References that pull nothing are listed too, since an edit can bring them in.
        """
        graph, builder = self.inputs.graph, self.inputs.builder
        place, sign = builder.places[speaker], self.cut.supports * 2.0 - 1
        sign[[builder.places[each] for each in self.undecided]] = 0
        towards = {kind: links[place] * sign for kind, links in self.strengths.items()}

        references = (*self.inputs.trained.references, *graph.references)
        links = {(LinkKind.REFERENCE, pair(it.source, it.target)) for it in references}
        links |= self.scenario.links.keys()
        if towards[LinkKind.SIMILARITY].any():
            links |= {(LinkKind.SIMILARITY, it.speakers) for it in graph.similarities}
        singles = [
            Pull(float(towards[kind][builder.places[other]]), kind, other)
            for kind, ends in sorted(links)
            for other in ends
            if speaker in ends and other != speaker and other in builder.places
        ]
        singles.sort(key=lambda pull: -abs(pull.strength))

        party = Pull(float(towards[LinkKind.PARTY].sum()), LinkKind.PARTY)
        has_parties = any(node.party for node in graph.nodes)
        mover = Pull(float(builder.pulls(LinkKind.MOVER, self.scenario)[place]), LinkKind.MOVER)
        text = Pull(graph.nodes[place].pull)
        return [text, *[mover] * bool(graph.mover), *[party] * has_parties, *singles]


def scored_sides(
    graph: DebateGraph, votes: Mapping[str, Side], scenario: Scenario = AS_TRAINED
) -> dict[str, Side]:
    """The side that each voter counts as having, so that no wrong label raises a score."""
    outcome = Outcome(DebateInputs(graph, Corrections(), votes), scenario)
    scored = (it for it in outcome.inputs.votes.items() if it[0] in outcome.labels)
    return {who: vote if who in outcome.credited else vote.other for who, vote in scored}


def swapped(graph: DebateGraph) -> DebateGraph:
    """The graph with every pull towards a side reversed. Links know no sides, and stay."""
    nodes = tuple(
        replace(
            node,
            for_support=node.for_opposition,
            for_opposition=node.for_support,
            cues=tuple((words, -weight) for words, weight in node.cues),
        )
        for node in graph.nodes
    )
    if graph.mover is None:
        return replace(graph, nodes=nodes)
    odds = graph.mover.odds
    pairs = {one: {other: -it for other, it in row.items()} for one, row in odds.pairs.items()}
    turned = MoverOdds(-odds.mover, -odds.same_party, -odds.other_party, pairs)
    return replace(graph, nodes=nodes, mover=replace(graph.mover, odds=turned))


def corrected(graph: DebateGraph, corrections: Corrections) -> DebateGraph:
    nodes = tuple(
        in_party(graph, node, corrections.parties[node.speaker])
        if node.speaker in corrections.parties
        else node
        for node in graph.nodes
    )
    mover = graph.mover
    if mover and mover.speaker in corrections.parties:
        mover = replace(mover, given_party=corrections.parties[mover.speaker])
    return replace(
        graph, nodes=nodes, references=tuple(_references(graph, corrections)), mover=mover
    )


def _references(graph: DebateGraph, corrections: Corrections) -> Iterator[Reference]:
    """The corrected references. One that agrees passes any θ, and is as strong as the strongest.

    A cut has no link that repels, so a reference that disagrees makes no link.
    """
    predicted = {(each.speech, each.mention): each for each in graph.references}
    strongest = max((each.weight for each in graph.references), default=0.0) or 1.0
    yield from (each for key, each in predicted.items() if key not in corrections.references)
    for key, fix in corrections.references.items():
        if fix.reading is Reading.AGREES:
            yield Reference(*key, fix.source, fix.target, math.inf, strongest)
        elif fix.reading is None and key in predicted:
            yield replace(predicted[key], target=fix.target)


@dataclass(frozen=True, slots=True)
class Caution:
    brief: str
    text: str


def cautions(scenario: SavedScenario, outcome: Outcome) -> list[Caution]:
    inputs, model, found = outcome.inputs, outcome.inputs.graph.model, []
    if outcome.collapse:
        found.append(Caution("Collapsed", outcome.collapse.text))
    if inputs.is_swapped:
        text, tally = (
            "You swapped this debate's sides, so they are not the model's own.",
            outcome.tally,
        )
        own = f" The model itself gets {tally.right_as_trained:,} of {tally.scored:,} right."
        found.append(Caution("Swapped", text + own * bool(tally.scored)))
    if scenario.tuning(model).saw_votes:
        text = (
            "Don't report this accuracy: you chose the strengths while looking at the votes. "
            "A check on other debates gives one that you can report."
        )
        found.append(Caution("Optimistic", text))
    for other in sorted(scenario.tunings.keys() - {model}):
        text = f"The strengths set under {model_title(other)} are kept, and apply only to it."
        found.append(Caution("Set for another model", text))
    if corrections := len(inputs.corrections.references) + len(inputs.corrections.parties):
        brief = counted(corrections, "correction")
        found.append(Caution(brief, f"This graph includes {brief} of references or parties."))
    if lender := inputs.graph.learned_from:
        text = (
            f"Learned from the votes of {lender}. Across chambers, that can be worse than chance."
        )
        found.append(Caution(f"Learned from {lender}", text))
    if not inputs.graph.validated and inputs.graph.teacher is Teacher.VOTES:
        text = "Not validated: this corpus has no votes to measure the model on."
        found.append(Caution("Not validated", text))
    return found
