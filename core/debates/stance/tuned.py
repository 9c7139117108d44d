"""The default model. Everything is in log-odds, and it is still a minimum cut."""

import math
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cache, partial

import numpy as np
from scipy.special import expit

from core.debates.debate import Side, mover_party_of, parties_of
from core.debates.graph import DebateGraph, LinkKind, Mover, MoverOdds, Strengths
from core.debates.stance import examples
from core.debates.stance.cut import ALL_KINDS, StrengthGrid, solve
from core.debates.stance.examples import MemberOf
from core.debates.stance.folds import Plan, Trial
from core.debates.stance.learner import Known, Learner, ScoredExample
from core.debates.stance.linear import ClassifierConfig, Features
from core.debates.stance.model import StanceModel, linkable
from core.debates.stance.network import Network, NetworkBuilder, in_party
from core.statistics.bootstrap import Floats
from core.statistics.estimates import Hits

_SPEAKERS = Features(examples.speakers, longest=3, min_df=5)
VOTE = ClassifierConfig(
    (_SPEAKERS, Features(examples.openings, longest=3, min_df=5, length=0.5)), c=10
)
PARTY = ClassifierConfig((Features(examples.transcript_speakers, longest=3, min_df=5),), c=10)
PARTY_FROM_CLASSIFIED = ClassifierConfig((_SPEAKERS,), c=10)
"""Published work does not read the speeches that ConVote's filters remove."""
REFERENCE = ClassifierConfig((Features(examples.references, longest=2, min_df=2),), c=3)

REFERENCES_IN_PARTY = 0.25
"""How much of a reference's log-odds of agreement counts towards being of one party."""

GRID = StrengthGrid(
    alphas={
        LinkKind.REFERENCE: (0.0, 0.05, 0.1, 0.2, 0.4, 0.8),
        LinkKind.PARTY: (0.0, 1.0, 2.0, 4.0, 8.0, 16.0),
        LinkKind.MOVER: (0.0, 0.25, 0.5, 1.0, 2.0, 4.0, 8.0),
    },
    usual={LinkKind.REFERENCE: 0.2, LinkKind.PARTY: 4.0, LinkKind.MOVER: 1.0},
    per_speech=False,
    is_bagged=True,
)

_MOVER, _SAME_PARTY, _OTHER_PARTY = 0.95, 0.75, 0.25
"""The chances of support that are assumed before any vote is seen."""

_PRIOR_VOTES = 4
"""How many votes such an assumption is worth."""


@dataclass(frozen=True, slots=True)
class _Belief:
    party: str | None
    sureness: float = 1.0
    """From 0 to 1."""


class TunedModel(StanceModel):
    name = "tuned"
    vote_config = VOTE
    reference_config = REFERENCE
    grid = GRID

    def __init__(
        self, learner: Learner, true_party: bool = False, party: ClassifierConfig = PARTY
    ) -> None:
        super().__init__(learner, true_party)
        self._party_config = party
        self._hits = cache(self._try_grid)
        self._tuned = cache(self.strengths)  # a fold's debates share a plan
        self._mover_odds = cache(partial(learn_mover_odds, learner))

    def graph(self, debate: str, plan: Plan) -> DebateGraph:
        graph = self._untuned(debate, plan.known)
        kinds = (
            ALL_KINDS if graph.mover else tuple(it for it in ALL_KINDS if it is not LinkKind.MOVER)
        )
        return replace(
            graph,
            similarities=self.learner.similar(debate).links,  # off, but there for the slider
            strengths=self._tuned(plan, kinds),
        )

    def strengths(self, plan: Plan, kinds: Collection[LinkKind] = ALL_KINDS) -> Strengths:
        """The strengths that do best out-of-fold on the training debates, with only these kinds."""
        return self._best([each for trial in plan.inner for each in self._hits(trial)], kinds)

    def _best(self, hits: Collection[Floats], kinds: Collection[LinkKind]) -> Strengths:
        return Strengths({**self.grid.best(hits, kinds), LinkKind.SIMILARITY: 0.0})

    def _try_grid(self, trial: Trial) -> list[Floats]:
        graphs = (self._untuned(debate, trial.known) for debate in trial.development)
        return [self._vote_hits(self.grid, graph) for graph in graphs]

    def _text_odds(self, debate: str, known: Known) -> Mapping[str, float]:
        return {each.example.speaker: each.score for each in self.vote_scores(debate, known).items}

    def _references(self, debate: str, known: Known) -> list[ScoredExample]:
        return linkable(self.reference_scores(debate, known))

    def _untuned(self, debate: str, known: Known) -> DebateGraph:
        preferences = {
            speaker: (max(odds, 0.0), max(-odds, 0.0))
            for speaker, odds in self._text_odds(debate, known).items()
        }
        graph = self._assembled(debate, preferences, self._references(debate, known), float)
        nodes = tuple(
            in_party(graph, node, it.party, it.sureness)
            for node, it in zip(graph.nodes, self._beliefs(graph, known), strict=True)
        )
        return replace(graph, nodes=nodes, mover=self._mover(graph, known))

    def _mover(self, graph: DebateGraph, known: Known) -> Mover | None:
        """The debate's mover.

        Their true party is read only by a model that is given true parties.
        """
        speaker = self.learner.debates[graph.debate].mover
        party = mover_party_of(self.learner.ground_truth[graph.debate]) if self.true_party else None
        if party is None and all(node.speaker != speaker for node in graph.nodes):
            return None
        return Mover(
            speaker, party, self._mover_odds(self.learner.same_corpus(graph.debate, known))
        )

    def _beliefs(self, graph: DebateGraph, known: Known) -> list[_Belief]:
        if self.true_party:
            parties = self._true_parties(graph.debate)
            return [_Belief(parties.get(node.speaker)) for node in graph.nodes]
        names = self.learner.parties(graph.debate, known)
        if len(names) < 2:
            return [_Belief(None) for _ in graph.nodes]
        if len(names) == 2:
            leanings = _with_references(self._member_odds(graph, names[0], known), graph)
            return [_Belief(names[0 if q > 0 else 1], abs(q)) for q in leanings.tolist()]
        # A cut has two sides, so among more parties the text alone decides.
        chances = expit([self._member_odds(graph, name, known) for name in names])
        by_chance = 1 / len(names)
        return [
            _Belief(names[each.argmax()], max(float(each.max()) - by_chance, 0) / (1 - by_chance))
            for each in (chances / chances.sum(axis=0)).T
        ]

    def _member_odds(self, graph: DebateGraph, party: str, known: Known) -> Floats:
        known = self.learner.same_corpus(graph.debate, known)
        scores = self.learner.scores(self._party_config, MemberOf(party), graph.debate, known)
        odds = {each.example.speaker: each.score for each in scores.items}
        return np.array([odds[node.speaker] for node in graph.nodes])


def _with_references(odds: Floats, graph: DebateGraph) -> Floats:
    """Each speaker's leaning, from -1 to 1, given the parties that a cut gives the others."""
    builder = NetworkBuilder(graph)
    links = REFERENCES_IN_PARTY * builder.weights(LinkKind.REFERENCE, theta=0.0)
    cut = solve(Network(builder.speakers, np.maximum(odds, 0), np.maximum(-odds, 0), links))
    return np.tanh(odds + links @ np.where(cut.supports, 1.0, -1.0))


def learn_mover_odds(learner: Learner, known: Known) -> MoverOdds:
    """Learn the odds of support for each pair of a speaker's party and the mover's.

    A rare pair is smoothed towards the mean of all same-party or all cross-party pairs.
    """
    movers = Hits()
    pairs: defaultdict[tuple[str, str], Hits] = defaultdict(Hits)
    for key in sorted(known):
        ground_truth = learner.ground_truth[key]
        parties, mover_party = parties_of(ground_truth), mover_party_of(ground_truth)
        for speaker, vote in ground_truth.votes.items():
            support = Hits(vote is Side.SUPPORT, 1)
            if speaker == learner.debates[key].mover:
                movers += support
            elif mover_party and speaker in parties:
                pairs[parties[speaker], mover_party] += support

    same = _chance((it for (one, other), it in pairs.items() if one == other), _SAME_PARTY)
    unlike = _chance((it for (one, other), it in pairs.items() if one != other), _OTHER_PARTY)
    by_party: defaultdict[str, dict[str, float]] = defaultdict(dict)
    for (one, other), votes in pairs.items():
        by_party[one][other] = _log_odds(_chance([votes], same if one == other else unlike))
    return MoverOdds(
        mover=_log_odds(_chance([movers], _MOVER)),
        same_party=_log_odds(same),
        other_party=_log_odds(unlike),
        pairs=dict(by_party),
    )


def _chance(support: Iterable[Hits], prior: float) -> float:
    whole = sum(support, Hits())
    return (whole.right + _PRIOR_VOTES * prior) / (whole.total + _PRIOR_VOTES)


def _log_odds(chance: float) -> float:
    return math.log(chance / (1 - chance))
