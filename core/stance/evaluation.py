"""The paper's experiments and the tuned model's, on every corpus that has votes."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from core.records.debates import CONVOTE, RecordedDebate
from core.records.errors import Refusal
from core.records.graph import Splitting
from core.records.progress import Progress
from core.records.results import Evaluation, Task
from core.records.wording import listed
from core.stance.experiments import DebateResult, Experiments
from core.stance.folds import Folds, Plan, sides_taken
from core.stance.learner import Learner
from core.stance.predicting import Steps, cross_validation
from core.stance.systems import CONVOTE_DEBATES
from core.stance.tables import CorpusTables


def evaluate(
    recorded: Sequence[RecordedDebate],
    splitting: Splitting,
    *,
    bill_words: Sequence[str],
    seed: int,
    progress: Progress,
) -> Evaluation:
    """Corpora are scored apart, the one with the most test debates first."""
    plans = _test_plans(recorded, splitting, seed)
    steps = Steps("Evaluating stance", len(plans), progress)
    learner = Learner(recorded, bill_words, steps.report)
    experiments = Experiments(learner, splitting)
    results: dict[str, dict[Plan, list[DebateResult]]] = {}
    for debate, plan in plans.items():
        folds = results.setdefault(learner.debates[debate].corpus, {})
        folds.setdefault(plan, []).append(experiments.run(debate, plan))
        steps.advance()

    sizes = Counter(each.debate.corpus for each in recorded)
    corpora = [
        CorpusTables(
            f": {corpus}" if len(sizes) > 1 else "",
            list(results[corpus].values()),
            splitting,
            seed,
            is_published=corpus == CONVOTE and sizes[corpus] == CONVOTE_DEBATES,
        )
        for corpus, _ in Counter(learner.debates[debate].corpus for debate in plans).most_common()
    ]
    tables = [
        replace(table, key=table.key + each.title_suffix) if place else table
        for place, each in enumerate(corpora)
        for table in each.tables()
    ]
    if unscored := [corpus for corpus in sizes if corpus not in results]:
        lack = "no test debate with votes" if splitting is Splitting.FIXED else "no votes to test"
        note = f"{tables[0].note} Not scored, having {lack}: {listed(unscored)}."
        tables[0] = replace(tables[0], note=note)
    plots = tuple(plot for each in corpora for plot in each.plots())
    return Evaluation(Task.STANCE, tuple(tables), plots)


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
