"""A graph for every debate, by a built-in model or from a user's scores, without its own votes."""

import math
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace
from functools import partial
from statistics import median

from core.base.errors import Refusal
from core.base.progress import Progress
from core.debates.debate import RecordedDebate, Side
from core.debates.graph import Cues, DebateGraph, LinkKind, SpeakerScores, Strengths
from core.debates.stance.cut import ALL_KINDS
from core.debates.stance.folds import Folds, Plan, Trial, sides_taken
from core.debates.stance.learner import Known, Learner, ScoredExample
from core.debates.stance.model import StanceModel
from core.debates.stance.registry import STANCE_MODELS
from core.debates.stance.tuned import GRID, TunedModel
from core.statistics.bootstrap import Floats

_BORROW = "or import ConVote to learn from"
_HINT = "`aisle fetch convote` downloads it."

_CERTAIN = math.log(99)
"""A probability of 0 or 1 counts as 0.01 or 0.99, unless the model has a surer score than that."""

_LARGEST = 1e6

_UNLEARNED_REFERENCE = 1.0
"""The log-odds of agreement where no votes can teach them: most references do agree."""


class Steps:
    """Progress that can be reported again in mid-step, so that cancelling is never slow."""

    def __init__(self, stage: str, total: int, progress: Progress) -> None:
        self._stage, self._total, self._progress = stage, total, progress
        self.done = 0

    def report(self) -> None:
        self._progress(self._stage, self.done, self._total)

    def advance(self) -> None:
        self.done += 1
        self.report()


def predict_graphs(
    recorded: Sequence[RecordedDebate],
    model: str,
    *,
    true_party: bool,
    bill_words: Sequence[str],
    seed: int,
    progress: Progress,
) -> list[DebateGraph]:
    """A built-in model's graph for each debate that has other debates' votes to learn from."""
    build = partial(STANCE_MODELS[model].load(), true_party=true_party)
    return _graphs(recorded, cross_validation(recorded, seed), build, bill_words, progress)


def link_scores(
    recorded: Sequence[RecordedDebate],
    name: str,
    scores: SpeakerScores,
    *,
    true_party: bool,
    bill_words: Sequence[str],
    seed: int,
    progress: Progress,
) -> list[DebateGraph]:
    """A graph for every debate that has imported scores, even in a study without votes."""
    folds = Folds(recorded, seed)
    taught = folds.cross_validation()
    plans = {debate: taught.get(debate) or folds.without_teaching(debate) for debate in scores}
    build = partial(ImportedModel, name=name, scores=scores, true_party=true_party)
    return _graphs(recorded, plans, build, bill_words, progress)


def _graphs(
    recorded: Sequence[RecordedDebate],
    plans: Mapping[str, Plan],
    build: Callable[[Learner], StanceModel],
    bill_words: Sequence[str],
    progress: Progress,
) -> list[DebateGraph]:
    steps = Steps("Predicting stance", len(plans), progress)
    learner = Learner(recorded, bill_words, steps.report)
    model = build(learner)
    measurable = {it.debate.corpus for it in recorded if it.debate.key in plans and sides_taken(it)}
    graphs = []
    for debate, plan in plans.items():
        is_validated = learner.debates[debate].corpus in measurable
        graphs.append(replace(model.explained(debate, plan), validated=is_validated))
        steps.advance()
    return graphs


def cross_validation(recorded: Sequence[RecordedDebate], seed: int) -> dict[str, Plan]:
    """Each debate's plan, or a refusal that says what the study lacks."""
    if plans := Folds(recorded, seed).cross_validation():
        return plans
    sides = {side for each in recorded for side in sides_taken(each)}
    if not recorded:
        raise Refusal(
            f"There are no debates. Import a table of them with votes, {_BORROW}.", hint=_HINT
        )
    if not sides:
        raise Refusal(
            "No debate has votes, and stance is learned from votes. "
            f"Import debates with a `vote` column, {_BORROW}.",
            hint=_HINT,
        )
    if len(sides) == 1:
        raise Refusal(
            f"Every vote is to {sides.pop()}, and stance is learned from both sides. "
            f"Import debates with votes on the other side, {_BORROW}.",
            hint=_HINT,
        )
    raise Refusal(
        "Each debate is predicted from the others, which must have votes on both sides and be no "
        f"copies of it. Import another debate with votes, {_BORROW}.",
        hint=_HINT,
    )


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
        ground_truth = self.learner.ground_truth
        development = tuple(
            debate
            for debate in trial.development
            if self.scores.get(debate, {}).keys() & ground_truth[debate].votes.keys()
        )
        return super()._try_grid(replace(trial, development=development))

    def _text_odds(self, debate: str, known: Known) -> Mapping[str, float]:
        return self.scores[debate]

    def _text_cues(self, debate: str, known: Known) -> Mapping[object, Cues]:
        return dict.fromkeys(self.scores[debate], ())

    def _references(self, debate: str, known: Known) -> list[ScoredExample]:
        references = super()._references(debate, known)
        if any(self.learner.ground_truth[key].votes for key in known):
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
