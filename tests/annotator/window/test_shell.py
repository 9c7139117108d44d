from collections import Counter

import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QTimer, QUrl
from PySide6.QtGui import QDropEvent, QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QHeaderView,
    QLineEdit,
    QMenu,
    QPlainTextEdit,
    QProgressDialog,
    QSlider,
    QTabBar,
    QTextEdit,
)

from annotator.window import theme
from annotator.window.pages import PAGES
from annotator.window.widgets import dialogs
from core.base.errors import Refusal
from core.coding.codebook.labels import Meaning
from core.coding.packets.formats import PacketFormat
from core.coding.packets.sending import write_packets
from core.coding.rounds import team
from core.coding.rounds.labelling import open_packet
from core.coding.store.judgments import current_judgments
from core.exporting import Contents
from core.studies import create_study
from core.study.file import Study
from tests.annotator.window import workflows
from tests.annotator.window.user import (
    cells,
    choose_from_menu,
    click,
    named,
    press,
    visible,
    wait_until_idle,
    words_on,
)
from tests.core.coding.town import fill_sheet
from tests.judged import judge, judged_round


def drop(shell, path):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(path)])
    no_keys = Qt.KeyboardModifier.NoModifier
    shell.dropEvent(
        QDropEvent(QPointF(), Qt.DropAction.CopyAction, data, Qt.MouseButton.LeftButton, no_keys)
    )


def test_a_new_study_is_made_and_is_then_a_recent_file(open_window, answer, tmp_path):
    shell = open_window()
    answer("file_to_save", tmp_path / "R&D.aisle")

    click(shell, "New study…")
    press(shell, "Ctrl+W")
    click(shell, "R&&D.aisle")

    assert shell.windowTitle() == "R&D.aisle – Aisle"


def test_a_file_that_is_refused_leaves_the_open_study_open(open_window, study, answer, tmp_path):
    (tmp_path / "notes").write_text("not a study " * 20)
    shell = open_window(study.path)
    answer("files_to_open", [tmp_path / "notes"])

    press(shell, "Ctrl+O")

    assert "notes is not a file that Aisle made" in shell.banner.message.text()
    assert shell.view.session.study.uid == study.uid


def test_a_packet_dropped_on_its_study_is_merged(open_window, study, tmp_path):
    judged_round(study, {"Ann": "??", "Bo": "??"})
    packet = write_packets(study, tmp_path).packets[0].path
    with open_packet(packet) as labelling:
        labelling.label(Meaning.MIXED)
    shell = open_window(study.path)

    drop(shell, packet)
    wait_until_idle(shell)
    click(shell, "Merge")
    wait_until_idle(shell)

    assert [it.label for it in current_judgments(study)] == [Meaning.MIXED]


def test_a_filled_sheet_dropped_on_its_study_is_merged_and_not_imported(
    open_window, study, tmp_path
):
    judged_round(study, {"Ann": "??", "Bo": "??"})
    sheet = write_packets(study, tmp_path, PacketFormat.CSV).packets[0].path
    shell = open_window(study.path)

    drop(shell, fill_sheet(sheet, ["both"]))
    wait_until_idle(shell)
    click(shell, "Merge")
    wait_until_idle(shell)

    assert [it.label for it in current_judgments(study)] == [Meaning.MIXED]


def test_a_copy_is_saved_of_the_open_study(open_window, study, answer, tmp_path):
    judged_round(study, {"Ann": "11", "Bo": "12"})
    shell = open_window(study.path)
    answer("file_to_save", tmp_path / "copy.aisle")

    press(shell, "Ctrl+Shift+S")
    wait_until_idle(shell)

    with Study(tmp_path / "copy.aisle") as copy:
        assert current_judgments(copy) == current_judgments(study)


def test_the_window_follows_what_another_program_writes(open_window, study, qtbot):
    sentence, _ = judged_round(study, {"Ann": "??", "Bo": "??"})
    shell = open_window(study.path)

    judge(study, "Ann", sentence, "1")

    qtbot.waitUntil(lambda: cells(named(shell, "Evaluators"))[0][1] == "1 of 2", timeout=30_000)


@pytest.mark.parametrize("workflow", [workflows.write_until_stopped, workflows.never_look_up])
def test_a_job_can_be_cancelled_and_leaves_nothing(open_window, study, qtbot, workflow):
    shell = open_window(study.path)
    shell.view.session.run("Starting", workflow)
    qtbot.waitUntil(lambda: "Working" in words_on(shell), timeout=30_000)

    click(shell, "Cancel")
    wait_until_idle(shell)

    assert shell.statusBar().currentMessage() == "Cancelled."
    assert study.setting("half") == ""


def test_quitting_during_a_job_asks_first_and_leaves_the_study_whole(
    open_window, study, answer, qtbot
):
    shell = open_window(study.path)
    shell.view.session.run("Starting", workflows.write_until_stopped)
    qtbot.waitUntil(lambda: "Working" in words_on(shell), timeout=30_000)

    answer("confirm", False)
    press(shell, "Ctrl+Q")
    assert shell.isVisible()
    answer("confirm", True)
    press(shell, "Ctrl+Q")

    assert not shell.isVisible()
    study.set_setting("lock", "is free")
    assert study.setting("half") == ""


@pytest.mark.parametrize(
    ("workflow", "said"),
    [(workflows.divide_by_zero, "aisle.log"), (workflows.die, "ended unexpectedly")],
)
def test_the_window_says_when_a_job_fails_and_stays_up(open_window, study, workflow, said):
    shell = open_window(study.path)

    shell.view.session.run("Starting", workflow)
    wait_until_idle(shell)

    assert said in words_on(shell)
    assert shell.isVisible()


def test_only_the_newest_question_is_answered(open_window, study):
    shell, answers = open_window(study.path), []

    for value in range(5):
        shell.view.session.ask(workflows.echo, value, on_done=answers.append)
    wait_until_idle(shell)

    assert answers == [4]


def test_a_box_covers_the_wait_for_a_large_studys_answer_or_refusal(
    open_window, study, monkeypatch
):
    judged_round(study, {"Ann": "13", "Bo": "13"})
    monkeypatch.setattr("core.status.MANY_JUDGMENTS", 0)
    monkeypatch.setattr("annotator.window.jobs.BRIEF_WAIT_MS", 0)
    shell, said = open_window(study.path), []
    QTimer.singleShot(0, lambda: said.append(words_on(QApplication.activeModalWidget())))

    shell.view.session.call(team.exclude, "Bo", "left")
    with pytest.raises(Refusal, match="no evaluator called “Cy”"):
        shell.view.session.call(team.include, "Cy")

    assert [each.evaluator for each in team.excluded(study)] == ["Bo"]
    assert (said, QApplication.activeModalWidget()) == (["Working…"], None)


def test_a_prompt_answer_leaves_no_box_that_could_show_itself_later(
    open_window, study, monkeypatch
):
    monkeypatch.setattr("annotator.window.jobs.BRIEF_WAIT_MS", 600_000)
    shell = open_window(study.path)

    assert shell.view.session.call(workflows.echo, 7, is_slow=True) == 7
    assert shell.findChildren(QProgressDialog) == []


CONTROLS = (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSpinBox,
    QComboBox,
    QLineEdit,
    QPlainTextEdit,
    QSlider,
    QTabBar,
    QTextEdit,
)


def nameless(shell):
    def is_a_part(widget):
        is_inside = isinstance(widget.parent(), CONTROLS)
        return is_inside and isinstance(widget, (QAbstractButton, QHeaderView, QLineEdit))

    def name(widget):
        return widget.accessibleName() or (isinstance(widget, QAbstractButton) and widget.text())

    controls = [widget for kind in CONTROLS for widget in visible(shell, kind)]
    return [widget for widget in controls if not name(widget) and not is_a_part(widget)]


@pytest.mark.parametrize("is_empty", [False, True])
def test_every_page_fits_a_small_screen_names_its_controls_and_gives_no_key_two_meanings(
    open_window, sample, study, is_empty
):
    shell = open_window(study.path if is_empty else sample)
    first_menus = menus_of(shell)

    for number, page in enumerate(PAGES, 1):
        press(shell, f"Ctrl+{number}")
        wait_until_idle(shell)

        assert shell.view.page_name == page
        assert shell.size().toTuple() == (1280, 720), page
        assert nameless(shell) == [], page
        assert menus_of(shell) == first_menus, page
        keys = Counter(QKeySequence(it.shortcut).toString() for it in shell.commands())
        assert [key for key, count in keys.items() if key and count > 1] == [], page
        letters = Counter(
            (it.group, QKeySequence.mnemonic(it.text).toString()) for it in shell.commands()
        )
        assert [each for each, count in letters.items() if each[1] and count > 1] == [], page
        assert not shell.banner.isVisible(), shell.banner.message.text()


def test_nothing_is_lost_after_a_file_dialog_has_looked_into_the_open_study(open_window, tmp_path):
    path = tmp_path / "alone.aisle"
    create_study(path).close()
    shell = open_window(path)
    session = shell.view.session
    for file in tmp_path.glob("alone.aisle*"):
        file.read_bytes()  # as a dialog does to choose an icon, which drops this process's locks

    session.ask(Study.set_setting, "from", "a job", on_done=lambda _: None)
    wait_until_idle(shell)
    assert session.study.setting("from") == "a job"

    session.study.set_setting("from", "the window")
    seen = []
    session.ask(Study.setting, "from", on_done=seen.append)
    wait_until_idle(shell)
    assert seen == ["the window"]
    shell.close()
    assert list(tmp_path.glob("alone.aisle*")) == [path]


def test_a_chosen_theme_is_remembered_until_the_system_is_followed_again(open_window, sample):
    shell = open_window(sample, "results")

    press(shell, "Ctrl+Shift+D")
    assert (theme.is_dark(), theme.dark_is_wanted()) == (True, True)

    choose_from_menu(shell, "Follow the System's Theme")
    wait_until_idle(shell)
    assert (theme.is_dark(), theme.dark_is_wanted()) == (False, False)


def test_pages_out_of_view_follow_the_theme_even_if_one_is_turned_to_meanwhile(open_window, sample):
    def pictures(shell):
        for page in ("study", "corpus", "label"):
            shell.view.show_page(page)
            wait_until_idle(shell)
            shell.menuBar().setFocus()  # or a cursor blinks
            yield shell.view.page.grab().toImage()

    shell = open_window(sample)
    light = list(pictures(shell))

    press(shell, "Ctrl+Shift+D", "Ctrl+1")
    changed = list(pictures(shell))

    assert changed == list(pictures(open_window(sample))) != light


def menus_of(shell):
    menus = shell.menuBar().findChildren(QMenu)
    return [(menu.title(), action.text()) for menu in menus for action in menu.actions()]


def test_any_command_can_be_found_and_run_from_the_keyboard(open_window, sample):
    shell = open_window(sample)

    press(shell, "F1")
    QTest.keyClicks(named(shell, "Search the commands"), "view corp")
    assert cells(named(shell, "Commands")) == [["View", "Corpus", "Ctrl+2"]]
    QTest.keyClick(named(shell, "Search the commands"), Qt.Key.Key_Return)

    assert shell.view.page_name == "corpus"


def test_the_glossary_is_under_help(open_window):
    shell = open_window()

    choose_from_menu(shell, "Glossary…")
    QTest.keyClicks(named(shell, "Search the glossary"), "rebel")

    [[term, meaning]] = cells(named(shell, "Glossary"))
    assert term == "Rebel"
    assert "against most of their party" in meaning


def test_export_offers_all_that_the_study_has_and_no_debates_where_there_are_none(
    open_window, sample, study, monkeypatch
):
    offers = []
    monkeypatch.setattr(dialogs, "one_of", lambda *asked: offers.append(asked[-1]))

    for path in (sample, study.path):
        press(open_window(path), "Ctrl+E")

    full, bare = ({it.split()[0].strip(":,").lower() for it in offer} for offer in offers)
    assert full == {*Contents, "gold", "report"}
    assert full - bare == {"articles", "speeches", "speakers", "graph"}
