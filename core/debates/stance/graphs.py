"""A graph for every debate, by a built-in model or from a user's scores, without its own votes."""

import math
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace
from functools import cache, partial
from statistics import median

from core.base.errors import Refusal
from core.base.progress import Progress
from core.debates.debate import RecordedDebate, Side
from core.debates.graph import Cues, DebateGraph, LinkKind, SpeakerScores, Strengths
from core.debates.stance.cut import ALL_KINDS
from core.debates.stance.folds import Folds, Plan, Trial, sides_taken
from core.debates.stance.labelled import LabelledModel, with_labels_for_votes
from core.debates.stance.learner import Known, Learner, ScoredExample
from core.debates.stance.model import StanceModel
from core.debates.stance.registry import STANCE_MODELS
from core.debates.stance.tuned import GRID, TunedModel
from core.statistics.bootstrap import Floats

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
    labels: Mapping[str, Mapping[str, Side]] = {},
    learn_from: str = "",
    without_question: Collection[str] = (),
) -> list[DebateGraph]:
    """A built-in model's graph for each debate that has other debates' votes to learn from.

    The labels in those other debates teach it too.
    """
    build = partial(STANCE_MODELS[model].load(), true_party=true_party)
    plans = Folds(recorded, seed, learn_from).cross_validation()
    plans = {debate: plan for debate, plan in plans.items() if debate not in without_question}
    return _graphs(recorded, plans, build, bill_words, progress, labels)


def labelled_graphs(
    recorded: Sequence[RecordedDebate],
    debates: Collection[str],
    model: str,
    *,
    labels: Mapping[str, Mapping[str, Side]],
    without_question: Collection[str],
    bill_words: Sequence[str],
    progress: Progress,
) -> list[DebateGraph]:
    """A graph for each of these debates, taught by its corpus's labels and by no vote."""
    steps, graphs = Steps("Drawing the graphs", len(debates), progress), []
    for corpus in dict.fromkeys(it.debate.corpus for it in recorded if it.debate.key in debates):
        its = {it.debate.key: it for it in recorded if it.debate.corpus == corpus}
        taught = [with_labels_for_votes(it, labels.get(key, {})) for key, it in its.items()]
        fitted = LabelledModel(Learner(taught, bill_words, steps.report), model, without_question)
        plan = Plan(frozenset(its), (), ())
        for debate in filter(debates.__contains__, its):
            graphs.append(fitted.graph(debate, plan))
            steps.advance()
    return graphs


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
    labels: Mapping[str, Mapping[str, Side]] = {},
) -> list[DebateGraph]:
    steps = Steps("Predicting stance", len(plans), progress)
    taught = [
        with_labels_for_votes(it, {**labels.get(it.debate.key, {}), **it.ground_truth.votes})
        for it in recorded
    ]
    learner = Learner(taught, bill_words, steps.report)
    model = build(learner)
    measurable = {it.debate.corpus for it in recorded if it.debate.key in plans and sides_taken(it)}
    corpora = cache(lambda known: {learner.debates[key].corpus for key in known})
    graphs = []
    for debate, plan in plans.items():
        graph, corpus = model.explained(debate, plan), learner.debates[debate].corpus
        lender = min(corpora(plan.known) - {corpus}, default="")
        graphs.append(replace(graph, validated=corpus in measurable, learned_from=lender))
        steps.advance()
    return graphs


def cross_validation(recorded: Sequence[RecordedDebate], seed: int) -> dict[str, Plan]:
    """Each debate's plan, or a refusal that says what the study lacks."""
    if plans := Folds(recorded, seed).cross_validation():
        return plans
    sides = {side for each in recorded for side in sides_taken(each)}
    if not recorded:
        raise Refusal(
            "There are no debates. Import a table of them with votes, or ConVote.",
            hint="`aisle fetch convote` downloads it.",
        )
    if not sides:
        raise Refusal(
            "No debate has votes to score the models against. Import debates with a `vote` column, "
            "or label speakers on Review and check the accuracy there."
        )
    if len(sides) == 1:
        raise Refusal(
            f"Every vote is to {sides.pop()}, and stance is learned from both sides. "
            "Import debates with votes on the other side."
        )
    raise Refusal(
        "Each debate is predicted from the others in its corpus, which must have votes on both "
        "sides and be no copies of it. Import another debate with votes."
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
