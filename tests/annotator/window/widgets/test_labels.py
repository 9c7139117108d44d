import pytest
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QLineEdit, QListWidget

from annotator.window.widgets.basics import column, holder
from annotator.window.widgets.label_buttons import Room
from annotator.window.widgets.label_finder import matching
from annotator.window.widgets.label_keys import LabelKeys
from core.coding.codebook.checking import make_question
from core.coding.codebook.labels import Label
from core.coding.codebook.questions import DEFAULT_QUESTION, Kind, Question
from tests.annotator.window.user import click, hold, named, press, visible, words_on


def question_of(count, kind=Kind.SINGLE, groups=3):
    labels = (
        Label(f"{100 + n}", f"Topic {n}", "", f"is about matter{n}", group=f"area {n % groups}")
        for n in range(count)
    )
    return make_question(Question(tuple(labels), kind=kind))


@pytest.fixture
def show(qtbot):
    def show(question, room=Room.WIDE):
        home, note, given = QListWidget(), QLineEdit(accessibleName="Note"), []
        keys = LabelKeys(question, room, home)
        keys.chosen.connect(given.append)
        window = holder(column(home, keys, note))
        window.addActions([each.action(window) for each in keys.commands("")])
        qtbot.addWidget(window)
        with qtbot.waitActive(window):
            window.show()
            window.activateWindow()
        home.setFocus()
        return window, keys, given

    return show


def write(text):
    QTest.keyClicks(QApplication.focusWidget(), text)


def test_a_set_is_toggled_and_ended_by_return_or_the_button(show):
    window, keys, given = show(question_of(4, Kind.MULTIPLE))

    press(window, "3", "2", "1", "2")
    assert (given, keys.unsaved) == ([], "100;102")
    press(window, "Return")
    keys.mark(None)
    click(window, "Return  None of these")

    assert given == ["100;102", "none"]


def test_return_ends_no_set_from_another_field_and_only_one_when_held(show):
    window, _, given = show(question_of(4, Kind.MULTIPLE))

    hold(window, "Return")
    named(window, "Note").setFocus()
    press(window, "Return")

    assert given == ["none"]


def test_one_of_300_labels_is_found_by_typing_with_its_definition_in_view(show):
    window, _, given = show(question_of(300))

    press(window, "F", "Return")
    write("topic 21")
    assert "Topic 21: is about matter21" in words_on(window)
    press(window, "Down", "Return", "F")
    write("zeppelin")
    press(window, "Return")

    assert given == ["211"]  # the next in its group that holds 21
    assert "No label matches" in words_on(window)


@pytest.mark.parametrize("room", Room)
def test_a_set_of_many_labels_is_typed_one_by_one(show, room):
    window, _, given = show(question_of(40, Kind.MULTIPLE), room)

    press(window, "F")
    for typed in ("139", "matter7", "nothing like it"):
        write(typed)
        press(window, "Return")
    press(window, "Esc", "Return")

    assert given == ["107;139"]


def test_the_best_match_is_the_whole_name_then_its_start_then_a_words_start():
    names = "Syntax", "Income tax", "Taxes", "Tax", "Health"
    question = Question(tuple(Label(name, name, "") for name in names))

    assert [each.name for each in matching(question, " TAX")] == list(names[3::-1])


def buttons_of(keys):
    return visible(keys, QAbstractButton)


def test_labels_stand_under_their_groups_unless_they_fit_in_one_row(show):
    window, keys, _ = show(question_of(15))
    assert words_on(window).split("\n") == ["Area 0", "Area 1", "Area 2"]
    assert len({each.x() for each in buttons_of(keys)[:5]}) == 1

    window, keys, _ = show(DEFAULT_QUESTION)
    assert (words_on(window), len({each.y() for each in buttons_of(keys)})) == ("", 1)
