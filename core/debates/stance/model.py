"""What the models share: each turns a debate into a graph, from what its plan lets it know."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from statistics import fmean
from typing import ClassVar

from core.debates.debate import Side, Stage, parties_of
from core.debates.graph import Cues, DebateGraph, Reference, SpeakerNode, Strengths, Units
from core.debates.stance.cut import StrengthGrid
from core.debates.stance.examples import agrees, classified, supports
from core.debates.stance.folds import Plan
from core.debates.stance.learner import ExampleScores, Known, Learner, ScoredExample
from core.debates.stance.linear import ClassifierConfig
from core.statistics.bootstrap import Floats


class StanceModel(ABC):
    name: str
    units: ClassVar[Units] = Units.LOG_ODDS
    vote_config: ClassVar[ClassifierConfig]
    reference_config: ClassVar[ClassifierConfig]

    def __init__(self, learner: Learner, true_party: bool = False) -> None:
        self.learner = learner
        self.true_party = true_party

    @abstractmethod
    def graph(self, debate: str, plan: Plan) -> DebateGraph:
        """The debate's graph, with its strengths tuned."""

    def training(self, plan: Plan) -> Known:
        """The debates that the classifiers behind `graph` learn from."""
        return plan.known

    def covers(self, debate: str) -> bool:
        """Whether it predicts any speaker of the debate."""
        return True

    def explained(self, debate: str, plan: Plan) -> DebateGraph:
        """The graph, with the words behind each speaker and each reference."""
        graph, known = self.graph(debate, plan), self.training(plan)
        by_speaker = self._text_cues(debate, known)
        by_mention = self.reference_scores(debate, known).cues(lambda it: (it.speech, it.mention))
        return replace(
            graph,
            nodes=tuple(replace(node, cues=by_speaker[node.speaker]) for node in graph.nodes),
            references=tuple(
                replace(each, cues=by_mention[each.speech, each.mention])
                for each in graph.references
            ),
        )

    def vote_scores(self, debate: str, known: Known) -> ExampleScores:
        return self.learner.scores(self.vote_config, supports, debate, known)

    def reference_scores(self, debate: str, known: Known) -> ExampleScores:
        return self.learner.scores(self.reference_config, agrees, debate, known)

    def _text_cues(self, debate: str, known: Known) -> Mapping[object, Cues]:
        return self.vote_scores(debate, known).cues(lambda example: example.speaker)

    def _assembled(
        self,
        debate: str,
        preferences: Mapping[str, tuple[float, float]],
        references: Sequence[ScoredExample],
        weigh: Callable[[float], float],
    ) -> DebateGraph:
        """A graph with only reference links, from each speaker's preferences for and against."""
        spoken = (speech.speaker for speech in classified(self.learner.debates[debate]))
        speeches = Counter(who for who in spoken if who in preferences)
        nodes = tuple(SpeakerNode(who, speeches[who], *preferences[who]) for who in speeches)
        links = tuple(
            Reference(it.speech, it.mention, it.speaker, it.target, score, weigh(max(score, 0.0)))
            for it, score in ((each.example, each.score) for each in references)
            if it.speaker != it.target and it.speaker in speeches and it.target in speeches
        )
        return DebateGraph(
            debate,
            self.name,
            nodes,
            links,
            (),
            mu(references),
            Strengths({}),
            units=self.units,
            has_true_parties=self.true_party,
        )

    def _true_parties(self, debate: str) -> dict[str, str]:
        return parties_of(self.learner.ground_truth[debate])

    def _vote_hits(self, grid: StrengthGrid, development: DebateGraph) -> Floats:
        votes = self.learner.ground_truth[development.debate].votes
        truth = {speaker: vote is Side.SUPPORT for speaker, vote in votes.items()}
        return grid.hits(development, truth, self.learner.checkpoint)


def linkable(references: ExampleScores) -> list[ScoredExample]:
    """The references that σ and μ are taken over, and that may become links."""
    return [each for each in references.items if each.example.stage >= Stage.REFERENCES]


def mu(references: Sequence[ScoredExample]) -> float:
    """μ, the mean of the scores of 0 or more. It is capped at the highest, against rounding."""
    scores = [each.score for each in references if each.score >= 0] or [0.0]
    return min(fmean(scores), max(scores))
