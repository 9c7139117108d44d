"""The paper's experiments and every other stance model, on every corpus that has votes."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence

from core.records.debates import CONVOTE, RecordedDebate
from core.records.errors import Refusal
from core.records.evaluations import Evaluation, Measurement, Remark, Subject
from core.records.graph import SpeakerScores, Splitting
from core.records.models import Task
from core.records.progress import Progress
from core.stance.experiments import DebateResult, Experiments
from core.stance.folds import Folds, Plan, sides_taken
from core.stance.learner import Learner
from core.stance.measuring import CorpusResults
from core.stance.predicting import Steps, cross_validation

CONVOTE_DEBATES = 53


def evaluate(
    recorded: Sequence[RecordedDebate],
    splitting: Splitting,
    *,
    bill_words: Sequence[str],
    seed: int,
    progress: Progress,
    imported: Mapping[str, SpeakerScores] = {},
    unreadable: Collection[str] = (),
) -> Evaluation:
    """Score every model on each corpus, starting with the corpus that has most test debates.

    The built-in models neither learn from the `unreadable` debates nor are scored on them.
    """
    readable = [each for each in recorded if each.debate.key not in unreadable]
    for_imported = _imported_plans(recorded, imported, splitting, seed)
    try:
        plans = _test_plans(readable, splitting, seed)
    except Refusal:  # imported scores need no debate to learn from
        plans = {}
        if not for_imported:
            raise
    plans |= {debate: Plan(frozenset(), (), ()) for debate in for_imported if debate not in plans}
    steps = Steps("Evaluating stance", len(plans), progress)
    learner = Learner(recorded, bill_words, steps.report)
    experiments = Experiments(learner, splitting, imported)
    results: dict[str, dict[Plan, list[DebateResult]]] = {}
    for debate, plan in plans.items():
        folds = results.setdefault(learner.debates[debate].corpus, {})
        folds.setdefault(plan, []).append(experiments.run(debate, plan, for_imported.get(debate)))
        steps.advance()

    sizes = Counter(each.debate.corpus for each in recorded)
    measurements = []
    for corpus, _ in Counter(learner.debates[debate].corpus for debate in plans).most_common():
        is_whole = corpus == CONVOTE and sizes[corpus] == CONVOTE_DEBATES
        pooled = CorpusResults(
            corpus, list(results[corpus].values()), seed, is_whole, tuple(imported)
        )
        measurements += pooled.measurements()
    measurements += [
        Measurement(Subject.CORPUS, corpus, remarks=(Remark.NOTHING_TO_SCORE,))
        for corpus in sizes
        if corpus not in results
    ]
    how: dict[str, str | int] = {"split": splitting, "seed": seed}
    if unreadable:
        how["in_other_languages"] = len(unreadable)
    return Evaluation(Task.STANCE, tuple(measurements), how)


def _test_plans(
    recorded: Sequence[RecordedDebate], splitting: Splitting, seed: int
) -> dict[str, Plan]:
    plans = cross_validation(recorded, seed)
    remedy = (
        "Scoring needs two debates with votes, one to learn from and one to test. "
        "Import another debate with votes."
    )
    if splitting is Splitting.FIXED:
        plans = Folds(recorded, seed).fixed_split()
        remedy = (
            "No corpus has a fixed split with votes in its training and test debates, "
            "as ConVote has. Evaluate by folds instead."
        )
    voted = {each.debate.key for each in recorded if sides_taken(each)}
    if not voted & plans.keys():
        raise Refusal(remedy)
    return {debate: plan for debate, plan in plans.items() if debate in voted}


def _imported_plans(
    recorded: Sequence[RecordedDebate],
    imported: Mapping[str, SpeakerScores],
    splitting: Splitting,
    seed: int,
) -> dict[str, Plan]:
    """A plan for each test debate that has votes and an imported score, in any language."""
    scored = {debate for scores in imported.values() for debate in scores}
    if not scored:
        return {}
    folds = Folds(recorded, seed)
    tested = [it.debate.key for it in recorded if it.debate.key in scored and sides_taken(it)]
    if splitting is Splitting.FIXED:
        return {debate: plan for debate, plan in folds.fixed_split().items() if debate in tested}
    taught = folds.cross_validation()
    return {debate: taught.get(debate) or folds.without_teaching(debate) for debate in tested}
