from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QDialog

from core.models.listing import list_models
from core.models.store.predictions import label_counts
from core.own_models import add_model
from tests.annotator.window.user import (
    cells,
    choose_from_menu,
    click,
    export,
    named,
    press,
    visible,
    wait_until_idle,
    words_on,
)
from tests.judged import judged_round


def test_a_table_is_previewed_mapped_added_and_removed(open_window, study, answer, tmp_path):
    judged_round(study, {"Ann": "13", "Bo": "13"})
    table = tmp_path / "chat.csv"
    table.write_text("id,label\ndoc-1-0:2,fact\ndoc-1-1:2,<b>NEG\nnowhere:1,fact")
    answer("files_to_open", [table])
    shell = open_window(study.path)

    choose_from_menu(shell, "Add Your Own Model…")
    wait_until_idle(shell)
    QApplication.processEvents()  # in which the drop-downs are shown
    (dialog,) = visible(shell, QDialog)
    assert "unknown labels: “<b>NEG”" in words_on(dialog)
    assert "--map" not in words_on(dialog)

    QTest.keyClicks(named(dialog, "Meaning of <b>NEG"), "negative")
    wait_until_idle(shell)
    assert "Predictions for 2 sentences. 1 row matched nothing" in words_on(dialog)
    assert "nowhere:1" in named(dialog, "Notes").toPlainText()
    QTest.keyClicks(named(dialog, "Was it trained on this study's labels or votes?"), "n")
    click(dialog, "Add the model")
    wait_until_idle(shell)

    choose_from_menu(shell, "List the Models…")
    wait_until_idle(shell)
    models = named(shell, "List of models")
    assert [row[:5] for row in cells(models)] == [["chat", "sentences", "imported", "no", "main"]]
    models.selectRow(0)
    answer("confirm", True)
    click(shell, "Remove")
    wait_until_idle(shell)
    assert cells(models) == []
    assert list_models(study) == []


def test_a_name_that_is_taken_says_that_it_replaces(open_window, study, answer, tmp_path):
    judged_round(study, {"Ann": "13"})
    table = tmp_path / "chat.csv"
    table.write_text("id,label\ndoc-1-0:2,fact")
    add_model(study, table, "Chat")
    answer("files_to_open", [table])
    shell = open_window(study.path)

    choose_from_menu(shell, "Add Your Own Model…")
    wait_until_idle(shell)
    assert "You have a model of this name" in words_on(shell)

    QTest.keyClicks(named(shell, "Name"), " 2")
    assert "You have a model of this name" not in words_on(shell)
    click(shell, "Add the model")
    wait_until_idle(shell)
    assert [model.name for model in list_models(study)] == ["Chat", "chat 2"]


def test_columns_of_probabilities_are_given_their_labels(open_window, study, answer, tmp_path):
    judged_round(study, {"Ann": "13", "Bo": "13"})
    table = tmp_path / "network.csv"
    table.write_text("id,LABEL_0,LABEL_1,score\ndoc-1-0:2,0.2,0.8,3.1")
    answer("files_to_open", [table])
    shell = open_window(study.path)
    choose_from_menu(shell, "Add Your Own Model…")

    for name, option in [
        ("Role of LABEL_0", "Probability of fact"),
        ("Role of LABEL_1", "Probability of negative"),
        ("Role of score", "No role"),
    ]:
        wait_until_idle(shell)
        QApplication.processEvents()  # in which new drop-downs are shown
        named(shell, name).setCurrentText(option)
    wait_until_idle(shell)
    assert cells(named(shell, "First rows")) == [["doc-1-0:2", "0.2", "0.8", "3.1"]]
    click(shell, "Add the model")
    wait_until_idle(shell)

    (model,) = list_models(study)
    assert label_counts(study, model.run) == {"negative": 1}


def test_sentences_are_exported_before_any_model_has_run(open_window, study, answer, tmp_path):
    judged_round(study, {"Ann": "13"})
    shell = open_window(study.path, "results")
    press(shell, "Ctrl+PgDown")

    answer("file_to_save", tmp_path / "button.csv")
    choose_from_menu(shell, "List the Models…")
    click(shell, "Export the sentences…")
    wait_until_idle(shell)
    answer("file_to_save", tmp_path / "menu.csv")
    export(shell, "Sentences")
    wait_until_idle(shell)

    written = (tmp_path / "menu.csv").read_bytes()
    assert written.count(b"doc-1-1:") == 2
    assert written == (tmp_path / "button.csv").read_bytes()


def test_results_turns_to_the_models_once_one_is_added(open_window, study, answer, tmp_path):
    judged_round(study, {"Ann": "13"})
    table = tmp_path / "chat.csv"
    table.write_text("id,label\ndoc-1-0:2,fact")
    answer("files_to_open", [table])
    shell = open_window(study.path, "results")
    press(shell, "Ctrl+1")

    choose_from_menu(shell, "Add Your Own Model…")
    wait_until_idle(shell)
    click(shell, "Add the model")
    wait_until_idle(shell)
    shell.view.show_page("results")

    tabs = named(shell, "Results")
    assert tabs.tabText(tabs.currentIndex()) == "Models"


def test_a_long_answer_that_is_no_label_is_left_out_by_a_click(
    open_window, study, answer, tmp_path
):
    judged_round(study, {"Ann": "13"})
    refusal = "I am sorry but I cannot classify this sentence at all"
    (tmp_path / "chat.csv").write_text(f"id,label\ndoc-1-0:2,fact\ndoc-1-1:2,{refusal}")
    answer("files_to_open", [tmp_path / "chat.csv"])
    shell = open_window(study.path)

    choose_from_menu(shell, "Add Your Own Model…")
    for words in ("Leave it out", "Add the model"):
        wait_until_idle(shell)
        click(shell, words)
    wait_until_idle(shell)

    (model,) = list_models(study)
    assert label_counts(study, model.run) == {"fact": 1}
