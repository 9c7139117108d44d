"""What the two models share: each turns a debate into a graph, from what its plan lets it know."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from statistics import fmean
from typing import ClassVar

from core.records.arrays import Floats
from core.records.debates import Side, Stage
from core.records.graph import DebateGraph, Reference, SpeakerNode, StanceModel, Strengths
from core.stance.examples import classified
from core.stance.folds import Plan
from core.stance.learner import Known, Learner, Scored, Scores
from core.stance.linear import Recipe
from core.stance.questions import parties_of, supports, voted_alike
from core.stance.tuning import Grid


class Model(ABC):
    name: ClassVar[StanceModel]
    vote_recipe: ClassVar[Recipe]
    reference_recipe: ClassVar[Recipe]

    def __init__(self, learner: Learner, true_party: bool = False) -> None:
        self.learner = learner
        self.true_party = true_party

    @abstractmethod
    def graph(self, debate: str, plan: Plan) -> DebateGraph:
        """The debate's graph, with its strengths tuned."""

    @abstractmethod
    def training(self, plan: Plan) -> Known:
        """The debates that the classifiers behind `graph` learn from."""

    def explained(self, debate: str, plan: Plan) -> DebateGraph:
        """The graph, with the words behind each speaker and each reference."""
        graph, known = self.graph(debate, plan), self.training(plan)
        by_speaker = self.vote_scores(debate, known).cues(lambda example: example.speaker)
        by_mention = self.reference_scores(debate, known).cues(lambda it: (it.speech, it.mention))
        return replace(
            graph,
            nodes=tuple(replace(node, cues=by_speaker[node.speaker]) for node in graph.nodes),
            references=tuple(
                replace(each, cues=by_mention[each.speech, each.mention])
                for each in graph.references
            ),
        )

    def vote_scores(self, debate: str, known: Known) -> Scores:
        return self.learner.scores(self.vote_recipe, supports, debate, known)

    def reference_scores(self, debate: str, known: Known) -> Scores:
        return self.learner.scores(self.reference_recipe, voted_alike, debate, known)

    def _assembled(
        self,
        debate: str,
        preferences: Mapping[str, tuple[float, float]],
        references: Sequence[Scored],
        weigh: Callable[[float], float],
    ) -> DebateGraph:
        """A graph with only reference links, from each speaker's preferences for and against."""
        speeches = Counter(speech.speaker for speech in classified(self.learner.debates[debate]))
        nodes = tuple(SpeakerNode(who, speeches[who], *preferences[who]) for who in speeches)
        links = tuple(
            Reference(it.speech, it.mention, it.speaker, it.target, score, weigh(max(score, 0.0)))
            for it, score in ((each.example, each.score) for each in references)
            if it.speaker != it.target and it.speaker in speeches and it.target in speeches
        )
        return DebateGraph(debate, self.name, nodes, links, (), mu(references), Strengths({}))

    def _true_parties(self, debate: str) -> dict[str, str]:
        return parties_of(self.learner.answers[debate])

    def _vote_hits(self, grid: Grid, development: DebateGraph) -> Floats:
        votes = self.learner.answers[development.debate].votes
        truth = {speaker: vote is Side.SUPPORT for speaker, vote in votes.items()}
        return grid.hits(development, truth, self.learner.checkpoint)


def linkable(references: Scores) -> list[Scored]:
    """The references that σ and μ are taken over, and that may become links."""
    return [each for each in references.items if each.example.stage >= Stage.REFERENCES]


def mu(references: Sequence[Scored]) -> float:
    """Never above the highest score, as rounding could leave the mean of equal ones."""
    scores = [each.score for each in references if each.score >= 0] or [0.0]
    return min(fmean(scores), max(scores))
