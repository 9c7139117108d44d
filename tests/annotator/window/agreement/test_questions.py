"""Published designs, from their files to their α and a coded table, in the window alone."""

import csv

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from tests.annotator.cli.running import run
from tests.annotator.window.user import (
    cells,
    choose_from_menu,
    click,
    export,
    named,
    press,
    wait_until_idle,
    words_on,
)
from tests.judged import set_design


def merge(shell, answer, path, *readings):
    answer("files_to_open", [path])
    choose_from_menu(shell, "Merge Judgments…")
    wait_until_idle(shell)
    for words in readings:
        click(shell, words)
        wait_until_idle(shell)
    click(shell, "Merge")
    wait_until_idle(shell)


def show_agreement(shell):
    shell.activateWindow()  # off screen, a dialog does not hand the focus back
    shell.view.show_page("agreement")
    wait_until_idle(shell)


def coded_table(shell, answer, path):
    answer("file_to_save", path)
    export(shell, "Coded table")
    wait_until_idle(shell)
    return list(csv.DictReader(path.read_text("utf-8-sig").splitlines()))


def test_the_students_of_ecosent_agree_on_a_scale(study, real_data, open_window, answer, tmp_path):
    designs = real_data / "designs"
    run("import", study.path, designs / "ecosent_headlines.csv.gz", "--unit", "document")
    set_design(study, "question,kind,label\ntone,ordinal,-1\n,,0\n,,1\n")
    shell = open_window(study.path)

    merge(shell, answer, designs / "ecosent_students.csv")
    show_agreement(shell)

    assert "Ordinal α is 0.814" in words_on(shell)
    click(shell, "More figures")
    assert cells(named(shell, "The team's figures"))[1][0].startswith("0.656")  # nominal
    assert "sentence" not in words_on(shell).lower()
    assert "Question" not in words_on(shell).splitlines()
    rows = coded_table(shell, answer, tmp_path / "coded.csv")
    assert (len(rows), {row["tone"] for row in rows}) == (280, {"-1", "0", "1", ""})


def test_popbert_opens_on_a_row_for_each_question(study, real_data, open_window, answer, tmp_path):
    names = "elite", "centr", "left", "right"
    set_design(study, "question,label\n" + "".join(f"{it},yes\n{it},no\n" for it in names))
    shell = open_window(study.path)

    merge(shell, answer, real_data / "designs" / "popbert.csv.gz")
    show_agreement(shell)

    table = named(shell, "Agreement on each question")
    assert [row[2][:5] for row in cells(table)] == ["0.427", "0.259", "0.370", "0.356"]
    third = table.visualRect(table.model().index(2, 1)).center()
    QTest.mouseClick(table.viewport(), Qt.MouseButton.LeftButton, pos=third)
    wait_until_idle(shell)
    assert named(shell, "Question").currentText() == "left"
    assert "Nominal α is 0.370" in words_on(shell)
    press(shell, "F12")
    wait_until_idle(shell)
    assert "Nominal α is 0.356" in words_on(shell)
    assert set(names) < set(coded_table(shell, answer, tmp_path / "coded.csv")[0])


def test_a_merge_asks_which_question_a_column_of_labels_answers(
    study, open_window, answer, tmp_path
):
    set_design(study)
    (tmp_path / "a.csv").write_text("text,Ann,Bob\nOne.,1,1\nTwo.,0,0\nThree.,-1,0\n")
    shell = open_window(study.path)

    merge(shell, answer, tmp_path / "a.csv", "“tone”")
    show_agreement(shell)

    rows = cells(named(shell, "Agreement on each question"))
    assert [row[:2] for row in rows] == [["nominal", "0"], ["ordinal", "3"], ["yes-or-no", "0"]]


def test_a_page_about_a_question_that_is_removed_gives_way(study, open_window, qtbot):
    set_design(study)
    shell = open_window(study.path, "agreement")
    press(shell, "F12")
    wait_until_idle(shell)
    assert "Agreement: tone" in words_on(shell)

    run("codebook", study.path, "--preset", "default")

    qtbot.waitUntil(lambda: "Agreement" in words_on(shell).splitlines())
    assert shell.view.session.study.question_id == study.question_id
