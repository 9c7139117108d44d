from core.coding.codebook.labels import Label
from core.models.own_predictions import store_imported
from core.models.predictions import Prediction
from core.models.runs import ErrorsLink, Model, SawLabels, Task
from core.models.store.runs import remove_model
from core.studies import create_study
from tests.annotator.window.review.sentences.reviewer import (
    browse,
    choose,
    chosen_text,
    column,
    listed,
    model,
    settle,
)
from tests.annotator.window.user import press, words_on
from tests.core.models.review import made_up
from tests.judged import set_labels

BERT = Model(Task.SENTENCES, "bert", SawLabels.NO)


def test_an_imported_model_is_chosen_corrected_and_removed(review, study):
    store_imported(study, BERT, {1: Prediction("opinion"), 2: Prediction("negative")})
    shell = review(study.path)

    choose(shell, "Model", "bert")
    assert (listed(shell), column(shell, "Predicted")) == ([1], ["◆ Opinion"])
    assert "bert has no explanation" in chosen_text(shell)
    press(shell, "Esc", "1")
    assert study.value("SELECT predicted FROM corrections") == "opinion"

    choose(shell, "Model", "tuned")
    shell.view.session.errors_wanted.emit(ErrorsLink(Task.SENTENCES, "bert"))
    browse(shell)
    assert (listed(shell), model(shell)) == ([1, 2], "bert")

    remove_model(study, BERT)
    shell.view.session.changed.emit()
    assert listed(settle(shell)) == list(made_up.SENTENCES)


def test_why_shows_a_models_own_words_as_text(review, study):
    store_imported(study, BERT, {1: Prediction("opinion", rationale="It says <b>should</b>.")})
    shell = review(study.path)

    choose(shell, "Model", "bert")

    assert "The model's reason: It says <b>should</b>." in chosen_text(shell)
    assert "no explanation" not in chosen_text(shell)


def test_the_list_and_the_keys_follow_a_new_codebook(review, tmp_path):
    with create_study(tmp_path / "own.aisle") as study:
        made_up.add_text(study)
        shell = review(study.path)
        set_labels(study, [Label("sea", "At sea", "s"), Label("land", "On land", "l")])
        shell.view.session.changed.emit()
        assert "learns this codebook" in words_on(settle(shell))

        store_imported(study, BERT, {1: Prediction("land", 0.7)})
        shell.view.session.changed.emit()
        press(settle(shell), "Esc", "S")

        assert column(shell, "Predicted")[0].endswith("On land")
        assert column(shell, "Corrected")[0].endswith("At sea")
        assert "Fact" not in words_on(shell)
