from collections import Counter
from pathlib import Path

from PySide6.QtWidgets import QAbstractButton, QApplication, QDialog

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
from tests.judged import judged_round, sentence_text, set_design

CASES = Path(__file__).parents[3] / "core/coding/merging/cases/judgments"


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


def reply(shell, words):
    click(shell, words)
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
    choose(shell, "Conflict 1", "Ann.csv")
    assert ["Sentences in standard B, fine level", "0", "1"] in cells(named(shell, "Figures"))
    assert said(study) == [("Bo", "fact")]

    click(shell, "Merge")
    wait_until_idle(shell)
    assert said(study) == [("Ann", "fact"), ("Bo", "fact")]
    [[number, line]] = cells(named(shell, "History"))
    assert (number, line) == ("1", "Merged Ann.csv and Ann draft.csv: 1 judgment")

    shell.activateWindow()
    answer("confirm", True)
    click(shell, "Undo…")
    wait_until_idle(shell)
    assert said(study) == [("Bo", "fact")]
    assert cells(named(shell, "History")) == [["1", "Undone: Ann.csv and Ann draft.csv"]]


def test_labels_and_columns_are_chosen_and_a_model_is_no_evaluator(
    open_window, study, answer, tmp_path
):
    judged_round(study, {"Ann": "11", "Bo": "12"})
    table = tmp_path / "table.csv"
    rows = "".join(f"{sentence_text(n)},OBJ,fact,OBJ,yes\n" for n in range(2))
    table.write_text(f"text,Dee,Robot,Eve,checked\n{rows}")
    shell = open_window(study.path)

    preview(shell, answer, table)
    assert "may be something other than a person's labels" in words_on(shell)
    assert "--" not in words_on(shell)
    for name in ("Dee", "Robot"):
        choose(shell, f"Role of {name}", "Someone's labels")
    assert "OBJ (2)" in words_on(shell)
    assert not can_merge(shell)
    choose(shell, "Meaning of OBJ", "Fact")
    choose(shell, "Who Robot is", "a model")
    click(shell, "Merge")
    wait_until_idle(shell)

    assert {name for name, _ in said(study)} == {"Ann", "Bo", "Dee"}
    assert [run.model.name for run in current_runs(study)] == ["Robot"]
    answer("confirm", True)
    click(shell, "Undo…")
    wait_until_idle(shell)
    assert current_runs(study) == []


def test_a_file_that_is_all_one_models_is_offered_as_predictions(
    open_window, study, answer, tmp_path
):
    judged_round(study, {"Ann": "1", "Bo": "2"})
    table = tmp_path / "gpt-4.csv"
    table.write_text(
        f"text,label,confidence\n{sentence_text(0)},fact,0.9\nThe 🚢 is in.,fact,1\n", "utf-8"
    )
    shell = open_window(study.path)

    preview(shell, answer, table)
    reply(shell, "“gpt-4” is a model")
    click(shell, "Read as a model's predictions")
    wait_until_idle(shell)

    assert named(shell, "Name").text() == "gpt-4"
    assert len(said(study)) == 2


def counts(study):
    return Counter(name for name, _ in said(study))


def test_labels_that_came_as_articles_are_merged_and_an_answer_is_taken_back(
    open_window, study, answer
):
    shell = open_window(study.path)
    answer("files_to_open", [CASES / "unlucky_name.csv"])
    press(shell, "Ctrl+I")
    settle(shell)
    assert "labels in “Dee”, “Bob” and “Tom Bayes”" in words_on(shell)
    reply(shell, "Read as judgments")

    assert "“Tom Bayes” may be a model" in words_on(shell)
    assert not can_merge(shell)
    reply(shell, "“Tom Bayes” is a model")
    assert "Read 2 people (Dee and Bob)" in words_on(shell)
    reply(shell, "Take back")
    assert not can_merge(shell)
    reply(shell, "“Tom Bayes” is a new person")
    assert ["α, fine level", "–", "0.426"] in cells(named(shell, "Figures"))
    reply(shell, "Merge")

    assert counts(study) == {"Dee": 40, "Bob": 40, "Tom Bayes": 40}


def test_a_question_is_answered_and_the_files_merged_by_keys_alone(open_window, study, answer):
    shell = open_window(study.path)
    preview(shell, answer, CASES / "surname_first")
    (dialog,) = visible(shell, QDialog)
    assert "may be “Lee" in words_on(dialog)

    press(dialog, "Space")
    settle(shell)
    press(dialog, "Return")
    settle(shell)

    assert sorted(counts(study).values()) == [40, 40]


def with_texts(case, path):
    header, *rows = (CASES / case).read_text().splitlines()
    path.write_text(f"{header},text\n" + "".join(f"{it},Line {it.split(',')[0]}.\n" for it in rows))
    return path


def test_one_of_two_questions_in_a_wide_table_is_merged(open_window, study, answer, tmp_path):
    set_design(study, "label\n0\n1\n")
    shell = open_window(study.path)
    preview(shell, answer, with_texts("two_questions_wide.csv", tmp_path / "wide.csv"))

    reply(shell, "Merge only the question “tone”")
    assert cells(named(shell, "Figures"))[0] == ["α", "–", "1.000"]
    reply(shell, "Merge")

    assert counts(study) == {"Ann": 10, "Bob": 10}


def test_sheets_with_a_column_for_each_question_are_not_taken_for_teams(
    open_window, study, answer, tmp_path
):
    set_design(study, "label\n0\n1\n")
    sheets = [with_texts(f"sheet_per_person/{it}", tmp_path / it) for it in ("Ann.csv", "Bob.csv")]
    shell = open_window(study.path)
    preview(shell, answer, *sheets)

    reply(shell, "The labels are in “blame”")
    assert named(shell, "Role of blame").currentText() == "Label"
    assert cells(named(shell, "Figures"))[0] == ["α", "–", "1.000"]
    reply(shell, "Merge")

    assert counts(study) == {"Ann": 10, "Bob": 10}


def test_each_new_name_in_a_team_is_settled_by_itself(open_window, study, answer, tmp_path):
    judged_round(study, {"Ann": "11", "Bo": "??"})
    rows = "".join(f"{sentence_text(n)},fact,fact,fact,fact\n" for n in range(2))
    (tmp_path / "t.csv").write_text(f"text,Sonnet,Cy,Robert,Zed\n{rows}")
    shell = open_window(study.path)
    preview(shell, answer, tmp_path / "t.csv")

    names = {"Sonnet": "a model", "Cy": "a new person", "Robert": "same as Bo", "Zed": "left out"}
    for name, who in names.items():
        assert not can_merge(shell)
        choose(shell, f"Who {name} is", who)
    reply(shell, "Merge")

    assert counts(study) == {"Ann": 2, "Bo": 2, "Cy": 2}
    assert [run.model.name for run in current_runs(study)] == ["Sonnet"]


def test_a_file_is_given_to_someone_whose_name_is_typed(open_window, study, answer, tmp_path):
    (tmp_path / "t.csv").write_text("text,label\nFares rose.,fact\n")
    shell = open_window(study.path)
    preview(shell, answer, tmp_path / "t.csv")

    answer("text", "Dee")
    choose(shell, "Whose work", "Someone else…")
    reply(shell, "Merge")

    assert said(study) == [("Dee", "fact")]


def test_a_column_whose_name_has_an_equals_sign_is_given_a_role(
    open_window, study, answer, tmp_path
):
    (tmp_path / "Dee.csv").write_text("Satz (n=1),label\nFares rose.,fact\n")
    shell = open_window(study.path)
    preview(shell, answer, tmp_path / "Dee.csv")

    choose(shell, "Role of Satz (n=1)", "Text")
    reply(shell, "Merge")

    assert said(study) == [("Dee", "fact")]


def test_leaving_one_column_out_confirms_no_other_as_a_person(open_window, study, answer):
    shell = open_window(study.path)
    preview(shell, answer, CASES / "unlucky_name.csv")

    choose(shell, "Role of Dee", "No role")

    assert named(shell, "Who Dee is").currentText() == "left out"
    assert "“Tom Bayes” may be a model" in words_on(shell)
    assert not can_merge(shell)
