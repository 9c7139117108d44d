"""Testing whether a study's sentence models could replace one of its evaluators."""

from collections.abc import Sequence
from dataclasses import replace

from core.base.errors import Refusal
from core.base.wording import listed
from core.coding.agreement.figures import DEFAULT_EPSILON, ReplacementTest
from core.coding.agreement.replacement import Panel
from core.coding.codebook.labels import Level
from core.coding.rounds.protocol import name_key
from core.coding.store.codebook import load_question
from core.coding.store.judgments import current_judgments
from core.corpus.units import unit_of
from core.models.scoring.evaluation_tables import remark_in_words
from core.models.scoring.evaluations import training_remark
from core.models.scoring.scorer import scorable_labels
from core.models.store.predictions import one_run_of_each
from core.study.file import Study


def has_models_to_test(study: Study) -> bool:
    return bool(one_run_of_each(study))


def replacement_tests(
    study: Study,
    models: Sequence[str] = (),
    epsilon: float = DEFAULT_EPSILON,
    level: Level = Level.FINE,
    round: int | None = None,
) -> tuple[ReplacementTest, ...]:
    """Test these sentence models. By default, test all, and sort them by agreement with people.

    The test is fair to the people: a built-in model's stored predictions are out-of-fold, and
    a shipped model is not tested on the sentences that it was fitted on.
    """
    runs = {name_key(run.model.name): run for run in one_run_of_each(study)}
    if unknown := [name for name in models if name_key(name) not in runs]:
        known = listed((run.model.name for run in runs.values()), most=20)
        others = f"Choose from {known}." if runs else "Run the models, or add your own."
        noun = unit_of(study).noun
        raise Refusal(f"No model called “{unknown[0]}” has predicted the {noun}s. {others}")
    if not runs:
        return ()
    judgments = current_judgments(study, round)
    judged = dict.fromkeys(judgment.sentence_id for judgment in judgments)
    people = Panel(judgments, load_question(study))
    tests = (
        replace(
            people.test(run.model.name, scorable_labels(study, run, judged), epsilon, level),
            training=remark_in_words(training_remark(run.model)) if run.model.is_imported else "",
            is_stale=run.is_stale,
        )
        for run in (runs[key] for key in dict.fromkeys(map(name_key, models)) or runs)
    )
    return tuple(tests if models else sorted(tests, key=lambda it: -(it.with_people or 0)))
