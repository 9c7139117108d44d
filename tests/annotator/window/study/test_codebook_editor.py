import re

import pytest
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QComboBox, QDialog

from annotator.window.widgets import dialogs
from annotator.window.widgets.labels import label_colour, label_symbol
from core.coding.codebook.editing import load_codebook, load_question
from core.coding.codebook.labels import Label
from core.coding.codebook.questions import MOST_KEYS, Condition, Kind
from core.coding.rounds.protocol import Protocol
from tests.annotator.window.user import (
    cells,
    choose_from_menu,
    click,
    export,
    named,
    pick,
    press,
    table_dialog_of,
    visible,
    wait_until_idle,
    words_on,
)
from tests.core.coding.town import labels_of, read_sheet, write_sheet
from tests.judged import DESIGN, judged_round, set_design, set_labels

LABEL_MENU = "Remove, merge or move the label"
DEFAULT_WORDS = re.compile(
    r"\b(facts?|positive|negative|neutral|mixed|undetermined|unclear|uncertain|opinions?|seven)\b",
    re.IGNORECASE,
)


@pytest.fixture
def open_editor(qtbot):
    def open_editor(shell):
        press(shell, "Ctrl+K")
        [editor] = visible(shell, QDialog)
        editor.activateWindow()
        qtbot.waitUntil(editor.isActiveWindow)
        return editor

    return open_editor


def load(editor, qtbot):
    click(editor, "Load a table…")
    click(table_dialog_of(editor), "Load")
    editor.activateWindow()
    qtbot.waitUntil(editor.isActiveWindow)


def type_in_cell(editor, text):
    press(editor, "F2")
    QTest.keyClicks(QApplication.focusWidget(), text)
    press(editor, "Return")


def choose_the_first(parent, title, verb, reason, form):
    for box in form.findChildren(QComboBox):
        box.setCurrentIndex(0)
    return True


def write(text):
    QTest.keyClicks(QApplication.focusWidget(), text)


def come_back(qtbot, shell):
    shell.activateWindow()
    qtbot.waitUntil(shell.isActiveWindow)
    wait_until_idle(shell)


@pytest.mark.slow
def test_three_labels_go_from_an_empty_study_to_a_standard_and_a_report(
    open_window, open_editor, study, answer, qtbot, tmp_path
):
    shell = open_window(study.path)
    editor = open_editor(shell)
    pick(editor, "Start from other labels", "An empty table")
    for label in ("claim", "hedge", "quote"):
        type_in_cell(editor, label)
    assert named(editor, "Quote, key 3")
    click(editor, "Use this codebook")
    come_back(qtbot, shell)

    text = "The ferry fare on route {} rose by two cents this year."
    (corpus := tmp_path / "news.csv").write_text("text\n" + "\n".join(map(text.format, range(4))))
    answer("files_to_open", [corpus])
    click(shell, "Import files…")
    wait_until_idle(shell)
    click(visible(shell, QDialog)[0], "Import")
    wait_until_idle(shell)
    for dialog in visible(shell, QDialog):
        dialog.close()
    come_back(qtbot, shell)
    named(shell, "Documents for each topic").setValue(4)
    named(shell, "Sentences from each document").setValue(1)
    named(shell, "Overlap").setValue(2)
    named(shell, "Names of the evaluators").setPlainText("Ann\nBo")
    click(shell, "Draw the blocks")
    wait_until_idle(shell)
    assert not shell.banner.message.text()

    choose_from_menu(shell, "Label")
    for keys in ("1111", "1123"):
        click(shell, "Label this block")
        assert not DEFAULT_WORDS.search(named(shell, "Guidelines").toPlainText())
        press(shell, "Return", *keys, "Ctrl+B")
    choose_from_menu(shell, "Agreement")
    wait_until_idle(shell)
    press(shell, "2", "3")
    wait_until_idle(shell)
    assert not DEFAULT_WORDS.search(words_on(shell))

    answer("form", True)
    for name, what in ("gold.csv", "Gold standard"), ("report.html", "Report"):
        answer("file_to_save", tmp_path / name)
        export(shell, what)
        wait_until_idle(shell)
        assert not DEFAULT_WORDS.search((tmp_path / name).read_text(encoding="utf-8"))
    settled = [row["label"] for row in read_sheet(tmp_path / "gold.csv")]
    assert settled == ["claim", "claim", "hedge", "quote"]
    report = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert "The labels were “Claim”, “Hedge” and “Quote”." in report
    assert "settled 2 sentences" in report


def test_labels_in_use_are_renamed_and_merged_but_not_lost(
    open_window, open_editor, study, answer, monkeypatch
):
    judged_round(study, {"Ann": "1237", "Bo": "1237"}, Protocol(overlap=None))
    editor = open_editor(open_window(study.path, "study"))

    type_in_cell(editor, "positive")
    assert "Two labels are called “positive”" in words_on(editor)
    press(editor, "Up")
    type_in_cell(editor, "report")
    answer("one_of", "negative")
    pick(editor, LABEL_MENU, "Merge It into…")
    press(editor, *["Down"] * 4)
    pick(editor, LABEL_MENU, "Remove the Label")
    assert [row[0] for row in cells(named(editor, "Labels"))][::4] == ["report", "undetermined"]

    answer("form", True)
    click(editor, "Use this codebook")
    assert "Nothing was changed" in words_on(editor)

    monkeypatch.setattr(dialogs, "form", choose_the_first)
    click(editor, "Use this codebook")
    assert labels_of(study, "Ann") == ["report", "negative", "negative", "report"]
    assert load_question(study).name_of("report") == "Report"


def test_the_largest_codebook_fits_and_has_keys_and_looks_of_its_own(open_window, study):
    set_labels(study, [Label(f"frame number {n}", "", "") for n in range(MOST_KEYS)])
    question = load_question(study)
    judged_round(study, {"Ann": "??"})
    shell = open_window(study.path, "label")
    shell.resize(1280, 720)

    press(shell, "Return", "A", question.labels[-1].key)

    assert labels_of(study, "Ann") == ["frame number 9", f"frame number {MOST_KEYS - 1}"]
    assert (shell.width(), shell.height()) == (1280, 720)
    assert len({label_symbol(question, each.label) for each in question}) == MOST_KEYS
    assert len({label_colour(question, each.label).name() for each in question}) == MOST_KEYS


def test_a_pages_own_key_gives_way_to_a_labels(open_window, study):
    set_labels(study, [Label("claim", "", "c"), Label("evidence", "", "e")])
    judged_round(study, {"Ann": "c", "Bo": "e"})
    shell = open_window(study.path, "agreement")
    wait_until_idle(shell)

    press(shell, "E", "Shift+E")
    wait_until_idle(shell)

    assert cells(named(shell, "Sentences"))[0][2] == "Evidence"
    assert named(shell, "Evaluators")


def test_the_papers_study_is_shown_no_list_of_questions(open_window, open_editor, study):
    editor = open_editor(open_window(study.path, "study"))

    assert words_on(editor).count("&") == 1  # the kind of answer, and no name, wording or condition
    assert named(editor, "Labels").isColumnHidden(8)


def test_labels_typed_one_after_another_are_all_kept(open_window, open_editor, study):
    editor = open_editor(open_window(study.path, "study"))
    pick(editor, "Start from other labels", "An empty table")

    for label in ("claim", "hedge", "quote"):
        type_in_cell(editor, label)
    press(editor, "Ctrl+Return")

    [question] = load_codebook(study)
    assert [each.label for each in question] == ["claim", "hedge", "quote"]


def test_typing_over_a_default_label_leaves_nothing_of_it(open_window, open_editor, study):
    editor = open_editor(open_window(study.path, "study"))

    press(editor, "Down")
    type_in_cell(editor, "morality")
    press(editor, "Right")
    type_in_cell(editor, "Blame")
    assert named(editor, "Morality, key 2").text() == "Morality"
    assert named(editor, "Blame, key 3").text() == "Blame"
    press(editor, "Ctrl+Return")

    assert load_question(study).labels[1] == Label("morality", "Morality", "2")


def test_a_scale_is_typed_by_keyboard_with_its_keys_in_order(open_window, open_editor, study):
    editor = open_editor(open_window(study.path, "study"))

    press(editor, "Alt+A", "Down", "Alt+N", "Ctrl+A")
    write("tone")
    press(editor, "Return", "Down", "Down", "Down")
    type_in_cell(editor, "unsure")
    press(editor, "Up", "End", "Space", "Ctrl+Return")

    codebook = load_codebook(study)
    tone = codebook.first
    assert (tone.name, tone.kind, tone.off_scale) == ("tone", Kind.ORDINAL, {"unsure"})
    assert tone.scale == {"-1": -1, "0": 0, "1": 1}
    assert ([each.key for each in tone], codebook.flag_key) == (list("1234"), "x")


def test_four_questions_of_yes_or_no_are_typed_by_keyboard(open_window, open_editor, study):
    editor = open_editor(open_window(study.path, "study"))
    names = ["elite", "centr", "left", "right"]

    for name in names:
        press(editor, "Ctrl+T")
        write(name)
    press(editor, "Ctrl+PgDown", "Ctrl+Shift+Del", "Ctrl+Return")

    assert [(it.name, it.in_words) for it in load_codebook(study)] == [
        (name, "Yes and No") for name in names
    ]


def test_a_condition_follows_renames_and_a_fault_is_shown_at_its_row(
    open_window, open_editor, study
):
    set_design(study)
    editor = open_editor(open_window(study.path, "study"))

    type_in_cell(editor, "economic")
    press(editor, "Alt+N", "Ctrl+A")
    write("topic")
    press(editor, "Alt+Shift+Down")
    assert "Question 1: “tone” is asked only after certain answers to “topic”" in words_on(editor)
    press(editor, "Alt+Shift+Up", "Ctrl+PgUp", "Down")
    type_in_cell(editor, "none")
    press(editor, "Ctrl+PgDown", "Ctrl+Return")
    assert "Question 3, row 2: “none” can't be among several labels" in words_on(editor)
    assert named(editor, "Labels").currentIndex().data() == "none"
    type_in_cell(editor, "wages")
    press(editor, "Ctrl+T", "Alt+K", "Down", "Down", "Ctrl+Return")

    conditions = [each.asked_if for each in load_codebook(study)]
    assert conditions[1:] == [*[Condition("topic", ("economic",))] * 2, Condition("tone", ("-1",))]


def test_an_answered_question_is_continued_by_a_loaded_one_and_never_removed(
    open_window, open_editor, study, answer, monkeypatch, qtbot, tmp_path
):
    set_design(study)
    judged_round(study, {"Ann": "12"})
    editor = open_editor(open_window(study.path, "study"))
    pick(editor, "Remove or move the question", "Remove the Question")
    assert "“relevant” has been answered" in words_on(editor)

    (table := tmp_path / "new.csv").write_text(DESIGN.replace("relevant", "economy"))
    answer("files_to_open", [table])
    answer("file_to_save", tmp_path / "out.csv")
    load(editor, qtbot)
    click(editor, "Export…")
    answer("form", False)
    press(editor, "Ctrl+Return")
    assert "choose what each question in use becomes" in words_on(editor)
    monkeypatch.setattr(dialogs, "form", choose_the_first)
    press(editor, "Ctrl+Return")

    assert (load_question(study).name, labels_of(study, "Ann")) == ("economy", ["yes", "no"])
    exported = [row["question"] for row in read_sheet(tmp_path / "out.csv")]
    assert exported == ["economy"] * 2 + ["tone"] * 4 + ["frames"] * 3


@pytest.mark.parametrize(("count", "keys"), [(15, ["A"]), (210, ["9", "Space", "T", "Return"])])
def test_a_large_codebook_is_loaded_and_used_within_a_small_screen(
    open_window, open_editor, study, answer, qtbot, tmp_path, count, keys
):
    rows = [
        {"label": f"{n} the regulation of something with a very long name", "group": f"g{n % 4}"}
        for n in range(count)
    ]
    judged_round(study, {"Ann": "??"})
    shell = open_window(study.path, "study")
    editor = open_editor(shell)
    answer("files_to_open", [write_sheet(tmp_path / "twice.csv", rows + rows[:1])])
    press(editor, "Ctrl+O")
    assert "Two labels are called" in words_on(table_dialog_of(editor))
    click(table_dialog_of(editor), "Cancel")
    answer("files_to_open", [write_sheet(tmp_path / "labels.csv", rows)])
    load(editor, qtbot)
    assert (editor.width(), editor.height()) == (1200, 660)
    press(editor, "Ctrl+Return")
    come_back(qtbot, shell)

    press(shell, "Ctrl+3", "Return", *keys)

    assert labels_of(study, "Ann")[0] == rows[9]["label"]
    assert (shell.width(), shell.height()) == (1280, 720)


def test_a_question_for_a_begun_round_is_added_only_when_confirmed(
    open_window, open_editor, study, answer
):
    judged_round(study, {"Ann": "1?"})
    editor = open_editor(open_window(study.path, "study"))
    click(editor, "Add a question")

    for is_confirmed in (False, True):
        answer("confirm", is_confirmed)
        click(editor, "Use this codebook")
        assert len(load_codebook(study)) == 1 + is_confirmed
