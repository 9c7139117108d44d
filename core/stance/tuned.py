"""The default model. Everything is in log-odds, and it is still a minimum cut."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cache

import numpy as np
from scipy.special import expit

from core.records.arrays import Floats
from core.records.graph import DebateGraph, LinkKind, StanceModel, Strengths
from core.stance import examples
from core.stance.cut import solve
from core.stance.folds import Plan, Trial
from core.stance.learner import Known, Learner
from core.stance.linear import Features, Recipe
from core.stance.links import in_party
from core.stance.model import Model, linkable
from core.stance.network import Network, Wiring
from core.stance.questions import MemberOf
from core.stance.tuning import ALL_KINDS, Grid

_SPEAKERS = Features(examples.speakers, longest=3, min_df=5)
VOTE = Recipe((_SPEAKERS, Features(examples.openings, longest=3, min_df=5, length=0.5)), c=10)
PARTY = Recipe((Features(examples.transcript_speakers, longest=3, min_df=5),), c=10)
PARTY_FROM_CLASSIFIED = Recipe((_SPEAKERS,), c=10)
"""Published work does not read the speeches that ConVote's filters remove."""
REFERENCE = Recipe((Features(examples.references, longest=2, min_df=2),), c=3)

REFERENCES_IN_PARTY = 0.25
"""How much of a reference's log-odds of agreement counts towards being of one party."""

GRID = Grid(
    alphas={
        LinkKind.REFERENCE: (0.0, 0.05, 0.1, 0.2, 0.4, 0.8),
        LinkKind.PARTY: (0.0, 1.0, 2.0, 4.0, 8.0, 16.0),
    },
    usual={LinkKind.REFERENCE: 0.2, LinkKind.PARTY: 4.0},
    per_speech=False,
    is_bagged=True,
)


@dataclass(frozen=True, slots=True)
class _Belief:
    party: str | None
    sureness: float = 1.0
    """From 0 to 1."""


class TunedModel(Model):
    name = StanceModel.TUNED
    vote_recipe = VOTE
    reference_recipe = REFERENCE

    def __init__(self, learner: Learner, true_party: bool = False, party: Recipe = PARTY) -> None:
        super().__init__(learner, true_party)
        self._party_recipe = party
        self._hits = cache(self._try_grid)

    def graph(self, debate: str, plan: Plan) -> DebateGraph:
        return replace(
            self._untuned(debate, plan.known),
            similarities=self.learner.similar(debate).links,  # off, but there for the slider
            strengths=self.strengths(plan),
        )

    def training(self, plan: Plan) -> Known:
        return plan.known

    def strengths(self, plan: Plan, kinds: Collection[LinkKind] = ALL_KINDS) -> Strengths:
        """The best on out-of-fold scores of the training debates, with only these kinds of link."""
        hits = [each for trial in plan.inner for each in self._hits(trial)]
        return Strengths({**GRID.best(hits, kinds), LinkKind.SIMILARITY: 0.0})

    def _try_grid(self, trial: Trial) -> list[Floats]:
        graphs = (self._untuned(debate, trial.known) for debate in trial.development)
        return [self._vote_hits(GRID, graph) for graph in graphs]

    def _untuned(self, debate: str, known: Known) -> DebateGraph:
        preferences = {
            each.example.speaker: (max(each.score, 0.0), max(-each.score, 0.0))
            for each in self.vote_scores(debate, known).items
        }
        references = linkable(self.reference_scores(debate, known))
        graph = self._assembled(debate, preferences, references, float)
        nodes = tuple(
            in_party(graph, node, it.party, it.sureness)
            for node, it in zip(graph.nodes, self._beliefs(graph, known), strict=True)
        )
        return replace(graph, nodes=nodes)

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
        scores = self.learner.scores(self._party_recipe, MemberOf(party), graph.debate, known)
        odds = {each.example.speaker: each.score for each in scores.items}
        return np.array([odds[node.speaker] for node in graph.nodes])


def _with_references(odds: Floats, graph: DebateGraph) -> Floats:
    """Each speaker's leaning, from -1 to 1, given the parties that a cut gives the others."""
    wiring = Wiring(graph)
    links = REFERENCES_IN_PARTY * wiring.weights(LinkKind.REFERENCE, theta=0.0)
    cut = solve(Network(wiring.speakers, np.maximum(odds, 0), np.maximum(-odds, 0), links))
    return np.tanh(odds + links @ np.where(cut.supports, 1.0, -1.0))
