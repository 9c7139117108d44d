"""A graph for every debate, from models that never saw its votes or parties."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial

from core.records.debates import RecordedDebate
from core.records.errors import Refusal
from core.records.graph import DebateGraph, SpeakerScores
from core.records.progress import Progress
from core.stance.folds import Folds, Plan, sides_taken
from core.stance.imported import ImportedModel
from core.stance.learner import Learner
from core.stance.model import StanceModel
from core.stance.registry import STANCE_MODELS

_BORROW = "or import ConVote to learn from"
_HINT = "`aisle fetch convote` downloads it."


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
