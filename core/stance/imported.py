"""A user's own scores as the text's pull, with the tuned model's links on top of them."""

import math
from collections.abc import Collection, Mapping
from dataclasses import replace
from statistics import median

from core.records.debates import Side
from core.records.graph import Cues, DebateGraph, LinkKind, SpeakerScores, Strengths
from core.stance.folds import Plan, Trial
from core.stance.learner import Known, Learner, ScoredExample
from core.stance.tuned import GRID, TunedModel
from core.stance.tuning import ALL_KINDS
from core.statistics.arrays import Floats

_CERTAIN = math.log(99)
"""A probability of 0 or 1 counts as 0.01 or 0.99, unless the model has a surer score than that."""

_LARGEST = 1e6

_UNLEARNED_REFERENCE = 1.0
"""The log-odds of agreement where no votes can teach them: most references do agree."""


class ImportedModel(TunedModel):
    """A stance model made from imported scores. Its graphs hold only the scored speakers."""

    def __init__(
        self, learner: Learner, name: str, scores: SpeakerScores, true_party: bool = False
    ) -> None:
        super().__init__(learner, true_party)
        self.name = name
        self.scores = _finite(scores)
        self._scale = _scale(self.scores)
        self.grid = GRID.scaled(self._scale)

    def covers(self, debate: str) -> bool:
        return debate in self.scores

    def labels(self, debate: str) -> dict[str, Side]:
        """What the scores alone say. An even score opposes, as in a cut."""
        scores = self.scores.get(debate, {})
        return {who: Side.SUPPORT if score > 0 else Side.OPPOSE for who, score in scores.items()}

    def graph(self, debate: str, plan: Plan) -> DebateGraph:
        graph, scored = super().graph(debate, plan), self.scores[debate].keys()
        similarities = tuple(each for each in graph.similarities if scored >= set(each.speakers))
        return replace(graph, similarities=similarities, scale=self._scale)

    def strengths(self, plan: Plan, kinds: Collection[LinkKind] = ALL_KINDS) -> Strengths:
        """The tuned strengths. With no other scored debate to tune on, all links are off."""
        for trials in plan.inner, plan.choices:
            if hits := [each for trial in trials for each in self._hits(trial)]:
                return self._best(hits, kinds)
        return self._best([], ())

    def _try_grid(self, trial: Trial) -> list[Floats]:
        answers = self.learner.answers
        development = tuple(
            debate
            for debate in trial.development
            if self.scores.get(debate, {}).keys() & answers[debate].votes.keys()
        )
        return super()._try_grid(replace(trial, development=development))

    def _text_odds(self, debate: str, known: Known) -> Mapping[str, float]:
        return self.scores[debate]

    def _text_cues(self, debate: str, known: Known) -> Mapping[object, Cues]:
        return dict.fromkeys(self.scores[debate], ())

    def _references(self, debate: str, known: Known) -> list[ScoredExample]:
        references = super()._references(debate, known)
        if any(self.learner.answers[key].votes for key in known):
            return references
        return [replace(each, score=_UNLEARNED_REFERENCE) for each in references]


def _finite(scores: SpeakerScores) -> SpeakerScores:
    sizes = (abs(score) for debate in scores.values() for score in debate.values())
    limit = min(max([_CERTAIN, *filter(math.isfinite, sizes)]), _LARGEST)
    return {
        debate: {who: min(max(score, -limit), limit) for who, score in speakers.items()}
        for debate, speakers in scores.items()
    }


def _scale(scores: SpeakerScores) -> float:
    """The power of two nearest to a typical score. It reads no vote.

    An overconfident model's scores are many times the tuned model's, and links on the tuned
    model's grid could move none of them.
    """
    sizes = [abs(score) for debate in scores.values() for score in debate.values() if score]
    return 2.0 ** round(math.log2(median(sizes))) if sizes else 1.0
