"""The model of Burfoot (2008), which extends Thomas, Pang and Lee (2006)."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import cache

import numpy as np

from core.debates.debate import Side, Stage
from core.debates.graph import DebateGraph, LinkKind, Scenario, Strengths, Units
from core.debates.stance import examples
from core.debates.stance.cut import ALL_KINDS, StrengthGrid, cut_graph
from core.debates.stance.examples import MemberOf, same_party
from core.debates.stance.folds import Plan, Trial
from core.debates.stance.learner import Known, Learner, ScoredExample
from core.debates.stance.linear import ClassifierConfig, Features
from core.debates.stance.model import StanceModel, linkable
from core.debates.stance.network import in_party
from core.statistics.bootstrap import Floats

ZERO, MU = 0.0, 1.0
"""The paper's two values of θ."""

SPEECH_SVM = ClassifierConfig((Features(examples.speeches),), is_svm=True)
PARTY_SVM = ClassifierConfig((Features(examples.transcript_speeches),), is_svm=True)
REFERENCE_SVM = ClassifierConfig((Features(examples.references),), is_svm=True)

GRID = StrengthGrid(
    alphas={
        LinkKind.REFERENCE: (0.0, 0.5, 1.0, 1.5, 2.0, 3.0, 5.0),
        LinkKind.PARTY: (0.0, 0.0001, 0.0003, 0.001, 0.003, 0.01, 0.03),
        LinkKind.SIMILARITY: (0.0, 0.1, 0.3, 1.0),
    },
    usual={LinkKind.REFERENCE: 1.0, LinkKind.PARTY: 0.001, LinkKind.SIMILARITY: 0.0},
)
REFERENCE_GRID = StrengthGrid({LinkKind.REFERENCE: GRID.alphas[LinkKind.REFERENCE]}, GRID.usual)


class PaperModel(StanceModel):
    name = "paper"
    units = Units.SPEECHES
    vote_config = SPEECH_SVM
    reference_config = REFERENCE_SVM

    def __init__(self, learner: Learner, true_party: bool = False, theta: float = MU) -> None:
        super().__init__(learner, true_party)
        self.theta = theta
        self._hits = cache(self._try_grid)
        self._tuned = cache(self.strengths)
        self._party_alphas = cache(self._tune_party)

    def graph(self, debate: str, plan: Plan) -> DebateGraph:
        trial = plan.choices[0]
        return replace(self.untuned(debate, trial), strengths=self._tuned(trial))

    def training(self, plan: Plan) -> Known:
        return plan.choices[0].known

    def untuned(self, debate: str, trial: Trial) -> DebateGraph:
        """The graph with all its links in place, and all of them at strength 0."""
        speeches = self.vote_scores(debate, trial.known).items
        references = linkable(self.reference_scores(debate, trial.known))
        graph = self._from_scores(debate, speeches, references, self.theta)
        parties = self._true_parties(debate) if self.true_party else self._parties(debate, trial)
        nodes = tuple(in_party(graph, node, parties.get(node.speaker)) for node in graph.nodes)
        return replace(graph, nodes=nodes, similarities=self.learner.similar(debate).links)

    def strengths(self, trial: Trial, kinds: Collection[LinkKind] = ALL_KINDS) -> Strengths:
        """The strengths that do best on the development debates, with only these kinds of link."""
        grid = REFERENCE_GRID if set(kinds) <= {LinkKind.REFERENCE} else GRID
        return Strengths(grid.best(self._hits(grid, trial), kinds), self.theta)

    def same_party_scores(self, debate: str, known: Known) -> list[ScoredExample]:
        known = self.learner.same_corpus(debate, known)
        return linkable(self.learner.scores(REFERENCE_SVM, same_party, debate, known))

    def _try_grid(self, grid: StrengthGrid, trial: Trial) -> list[Floats]:
        return [self._vote_hits(grid, self.untuned(debate, trial)) for debate in trial.development]

    def _from_scores(
        self,
        debate: str,
        speeches: Sequence[ScoredExample],
        references: Sequence[ScoredExample],
        theta: float,
    ) -> DebateGraph:
        """The graph of these scores. A speaker's speeches are one node, as if infinitely linked."""
        spread = _deviation(speeches)
        preferences: dict[str, tuple[float, float]] = {}
        for speech in speeches:
            support = (1 + _share(speech.score, 2 * spread)) / 2
            for_it, against = preferences.get(speech.example.speaker, (0.0, 0.0))
            preferences[speech.example.speaker] = for_it + support, against + 1 - support
        full = 4 * _deviation(references)
        graph = self._assembled(debate, preferences, references, lambda score: _share(score, full))
        return replace(graph, strengths=Strengths({}, theta))

    def _parties(self, debate: str, trial: Trial) -> dict[str, str]:
        names = self.learner.parties(debate, trial.known)
        if len(names) < 2:
            return {}
        if len(names) == 2:
            graph = self._party_graph(debate, names[0], trial.known)
            labels = cut_graph(graph, Scenario(self._party_alphas(trial))).labels
            return {who: names[0 if side is Side.SUPPORT else 1] for who, side in labels.items()}
        # A cut has two sides, so among more parties the text alone decides.
        totals: dict[str, Floats] = defaultdict(lambda: np.zeros(len(names)))
        for place, name in enumerate(names):
            for speech in self._member_scores(debate, name, trial.known):
                totals[speech.example.speaker][place] += speech.score
        return {speaker: names[scores.argmax()] for speaker, scores in totals.items()}

    def _party_graph(self, debate: str, party: str, known: Known) -> DebateGraph:
        """The same machinery as for votes, with membership of `party` in place of support."""
        speeches = self._member_scores(debate, party, known)
        return self._from_scores(debate, speeches, self.same_party_scores(debate, known), MU)

    def _member_scores(self, debate: str, party: str, known: Known) -> list[ScoredExample]:
        known = self.learner.same_corpus(debate, known)
        scores = self.learner.scores(PARTY_SVM, MemberOf(party), debate, known)
        return [each for each in scores.items if each.example.stage is Stage.CLASSIFIED]

    def _tune_party(self, trial: Trial) -> dict[LinkKind, float]:
        hits = []
        for debate in trial.development:
            names = self.learner.parties(debate, trial.known)
            parties = self._true_parties(debate)
            if len(names) == 2 and parties:
                truth = {speaker: party == names[0] for speaker, party in parties.items()}
                graph = self._party_graph(debate, names[0], trial.known)
                hits.append(REFERENCE_GRID.hits(graph, truth, self.learner.checkpoint))
        return REFERENCE_GRID.best(hits)


def _deviation(scored: Sequence[ScoredExample]) -> float:
    return float(np.std([each.score for each in scored], ddof=1)) if len(scored) > 1 else 0.0


def _share(score: float, full: float) -> float:
    """The score as a share of `full`, from -1 to 1. Its sign, if `full` is 0."""
    return score / full if abs(score) < full else float(np.sign(score))
