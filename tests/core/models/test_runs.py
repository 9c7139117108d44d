import pytest

from core.base.errors import Refusal
from core.models.runs import Model, Purpose, SawLabels, Task
from core.models.store.runs import current_run, current_runs, new_runs, remove_model

TUNED = Model(Task.SENTENCES, "tuned")
BERT = Model(Task.SENTENCES, "bert", SawLabels.NO)


def run(study, model, **options):
    with new_runs(study) as runs:
        return runs.start(model, {}, **options)


def test_a_run_replaces_only_that_of_its_own_model_and_purpose(study):
    run(study, TUNED)
    kept = [
        run(study, BERT),
        run(study, Model(Task.STANCE, "tuned")),
        run(study, TUNED, purpose=Purpose.EVALUATION),
        run(study, TUNED),
    ]

    assert (
        [each.id for each in current_runs(study)]
        == study.column("SELECT id FROM runs ORDER BY id")
        == kept
    )


def test_the_main_model_is_the_first_or_the_one_asked_for_and_outlives_a_removal(study):
    run(study, TUNED)
    run(study, BERT)
    assert current_run(study, Task.SENTENCES).model == TUNED
    assert current_run(study, Task.SENTENCES, "BERT").model == BERT

    run(study, BERT, as_main=True)
    assert current_run(study, Task.SENTENCES).model == BERT

    remove_model(study, BERT)
    assert current_run(study, Task.SENTENCES).model == TUNED
    assert study.column("SELECT name FROM models") == ["tuned"]


def test_an_imported_model_cannot_replace_a_built_in_one(study):
    run(study, TUNED)

    with pytest.raises(Refusal, match="name of a built-in model"):
        run(study, Model(Task.SENTENCES, "Tuned", SawLabels.NO))
