"""Connecting, piloting and reviewing a language model, with keys and clicks."""

import pytest
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QTextEdit

from annotator.window.language_models import ConnectionDialog, PilotDialog
from annotator.window.widgets import dialogs
from core.models.chat.coding import connect
from core.models.chat.connection import Connection
from tests.annotator.window.user import (
    cells,
    choose_from_menu,
    click,
    named,
    visible,
    wait_until_idle,
    words_on,
)
from tests.core.models.chat.servers import error
from tests.judged import judged_round

MENU_ITEM = "Code with a Language Model…"


@pytest.mark.slow
def test_a_model_is_connected_piloted_stopped_resumed_and_reviewed(
    study, server, open_window, answer, qtbot
):
    def reply(text):
        if len(server.texts) > 2:
            server.released.wait(60)
        return {"reason": "A <b>timetable</b>.", "label": "fact"}

    server.answer = reply
    judged_round(study, {"Ann": "111333", "Bob": "111333"})
    shell = open_window(study.path, "study")
    choose_from_menu(shell, MENU_ITEM)
    [dialog] = visible(shell, ConnectionDialog)
    for field, text in (("Name", "mine"), ("Model", "m")):
        QTest.keyClicks(named(dialog, field), text)
    click(dialog, "Prompt and settings")
    assert named(dialog, "Prompt").toPlainText().startswith("# How to label")
    click(dialog, "Connect")
    assert "The address should be like" in words_on(dialog)
    QTest.keyClicks(named(dialog, "Address"), server.url)
    answer("confirm", True)
    click(dialog, "Connect")
    wait_until_idle(shell)
    [dialog] = visible(shell, PilotDialog)
    assert server.bodies == []

    click(dialog, "Pilot on 6 judged sentences")
    qtbot.waitUntil(lambda: "Asking mine: 2 of 6" in words_on(dialog), timeout=60_000)
    click(dialog, "Stop")
    wait_until_idle(shell)
    server.released.set()
    click(dialog, "Go on with 4 judged sentences")
    wait_until_idle(shell)
    assert cells(named(dialog, "Pilot"))[0][:2] == ["Three classes", "6"]
    assert "Coding all 6 sentences still to do would take about" in words_on(dialog)
    assert "Intervals are 95%" not in words_on(dialog)
    click(dialog, "How it is scored")
    assert "Intervals are 95%" in words_on(dialog)

    click(dialog, "Review its errors")
    wait_until_idle(shell)
    assert len(cells(named(shell, "Sentences"))) == 3
    assert "A <b>timetable</b>." in "".join(it.toPlainText() for it in visible(shell, QTextEdit))


def test_an_address_from_someone_else_is_asked_about_and_a_refusal_shows_in_the_dialog(
    study, server, open_window, monkeypatch, tmp_path
):
    judged_round(study, {"Ann": "13"})
    connect(study, "theirs", Connection(server.url, "m", key_from="MY_SECRET"))
    monkeypatch.setenv("AISLE_HOME", str(tmp_path / "another user"))
    monkeypatch.setenv("MY_SECRET", "made-up")
    server.answer = lambda text: error(401, "No")
    asked, replies = [], [True, False]
    monkeypatch.setattr(dialogs, "confirm", lambda *it: asked.append(it[2]) or replies.pop())
    shell = open_window(study.path, "study")
    choose_from_menu(shell, MENU_ITEM)
    wait_until_idle(shell)
    [dialog] = visible(shell, PilotDialog)

    click(dialog, "Pilot on 2 judged sentences")
    wait_until_idle(shell)
    assert f"sent to {server.url}. The value of the variable MY_SECRET" in asked[0]
    assert server.bodies == []

    click(dialog, "Pilot on 2 judged sentences")
    wait_until_idle(shell)
    assert "does not accept the key" in words_on(dialog)
    assert not shell.banner.isVisible()
