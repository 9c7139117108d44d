import pytest
from PySide6.QtWidgets import QAbstractButton, QApplication, QComboBox

from core.coding.packets.formats import PacketFormat
from core.coding.packets.sending import write_packets
from core.coding.store.judgments import current_judgments
from core.models.store.runs import current_runs
from tests.annotator.window.user import (
    cells,
    click,
    named,
    press,
    visible,
    wait_until_idle,
    words_on,
)
from tests.core.coding.town import fill_sheet
from tests.judged import judged_round, sentence_text


def settle(shell):
    wait_until_idle(shell)
    QApplication.processEvents()  # in which new drop-downs are shown


def preview(shell, answer, *paths):
    answer("files_to_open", list(paths))
    press(shell, "Ctrl+M")
    settle(shell)


def choose(shell, name, text):
    box = named(shell, name)
    assert box.findText(text) >= 0
    box.setCurrentText(text)
    settle(shell)


def can_merge(shell):
    return next(it for it in visible(shell, QAbstractButton) if it.text() == "Merge").isEnabled()


def said(study):
    return [(each.evaluator, each.label) for each in current_judgments(study)]


def test_a_conflict_is_shown_and_chosen_and_the_merge_is_undone(
    open_window, study, answer, tmp_path
):
    judged_round(study, {"Ann": "?", "Bo": "1"})
    final = fill_sheet(write_packets(study, tmp_path, PacketFormat.CSV).packets[0].path, ["1"])
    draft = fill_sheet(final, ["3"], tmp_path / "Ann draft.csv")
    shell = open_window(study.path)

    preview(shell, answer, final, draft)
    assert cells(named(shell, "Differences")) == [["Fact", "Negative", sentence_text(0)]]
    assert not can_merge(shell)
    question = named(shell, "Conflicts").widget().findChild(QComboBox)
    choose(shell, question.accessibleName(), "Ann.csv")
    named(shell, "Preview").setCurrentIndex(0)
    assert ["Sentences in standard B, fine level", "0", "1"] in cells(named(shell, "Figures"))
    assert said(study) == [("Bo", "fact")]

    click(shell, "Merge")
    wait_until_idle(shell)
    assert said(study) == [("Ann", "fact"), ("Bo", "fact")]
    assert cells(named(shell, "History")) == [["1", "Merged Ann.csv and Ann draft.csv"]]

    shell.activateWindow()
    answer("confirm", True)
    click(shell, "Undo…")
    wait_until_idle(shell)
    assert said(study) == [("Bo", "fact")]
    assert cells(named(shell, "History")) == [["1", "Undone: Ann.csv and Ann draft.csv"]]


@pytest.mark.xfail(reason="the dialog does not offer readings yet")
def test_labels_and_columns_are_chosen_and_a_model_is_no_evaluator(
    open_window, study, answer, tmp_path
):
    judged_round(study, {"Ann": "11", "Bo": "12"})
    table = tmp_path / "table.csv"
    rows = "".join(f"{sentence_text(n)},OBJ,fact,OBJ,yes\n" for n in range(2))
    table.write_text(f"text,Dee,Robot,Eve,checked\n{rows}")
    shell = open_window(study.path)

    preview(shell, answer, table)
    assert "none of the labels of “Dee” in “Robot” and “checked”" in words_on(shell)
    assert "--" not in words_on(shell)
    for name in ("Dee", "Robot"):
        choose(shell, f"Use of {name}", "read")
    assert "OBJ (2)" in words_on(shell)
    assert not can_merge(shell)
    choose(shell, "Meaning of OBJ", "Fact")
    choose(shell, "What Robot is", "a model")
    click(shell, "Merge")
    wait_until_idle(shell)

    assert {name for name, _ in said(study)} == {"Ann", "Bo", "Dee"}
    assert [run.model.name for run in current_runs(study)] == ["Robot"]
    answer("confirm", True)
    click(shell, "Undo…")
    wait_until_idle(shell)
    assert current_runs(study) == []


@pytest.mark.xfail(reason="the dialog does not offer readings yet")
def test_a_file_that_is_all_one_models_goes_to_the_dialog_for_models(
    open_window, study, answer, tmp_path
):
    judged_round(study, {"Ann": "1", "Bo": "2"})
    table = tmp_path / "gpt-4.csv"
    table.write_text(
        f"text,label,confidence\n{sentence_text(0)},fact,0.9\nThe 🚢 is in.,fact,1\n", "utf-8"
    )
    shell = open_window(study.path)

    preview(shell, answer, table)
    click(shell, "Add as a model…")
    wait_until_idle(shell)

    assert named(shell, "Name").text() == "gpt-4"
    assert len(said(study)) == 2
