"""A paragraph with marks and links in it, made so that users' text stays text."""

import html
from collections.abc import Callable, Sequence
from urllib.parse import quote, unquote

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QLabel, QPushButton

from annotator.window import theme
from annotator.window.review.debates.desk import Desk, Focus
from annotator.window.widgets.basics import button
from core.records.wording import listed

Flag = Qt.TextInteractionFlag


class Prose(QLabel):
    """Takes what the functions below return, and never a bare string from a study."""

    def __init__(self, desk: Desk) -> None:
        super().__init__(textFormat=Qt.TextFormat.RichText, wordWrap=True)
        self.setMinimumWidth(1)  # or one long word would widen the pane
        self.linkActivated.connect(lambda speaker: desk.select(Focus(unquote(speaker))))

    def say(self, *paragraphs: str) -> None:
        text = "".join(f"<div style='margin-bottom: 4px'>{it}</div>" for it in paragraphs if it)
        self.setText(text)
        by_keyboard = Flag.LinksAccessibleByKeyboard if "<a " in text else Flag.NoTextInteraction
        self.setTextInteractionFlags(Flag.LinksAccessibleByMouse | by_keyboard)


def toggle(text: str, run: Callable[[], object], tip: str = "") -> QPushButton:
    """A word that stays lit while what it says is so."""
    word = button(text, run, "link", tip)
    word.setCheckable(True)
    word.setStyleSheet(":checked { background: palette(highlight); border-color: palette(link); }")
    return word


def plain(text: str) -> str:
    return html.escape(text)


def bold(text: str) -> str:
    return f"<b>{plain(text)}</b>"


def coloured(text: str, colour: QColor) -> str:
    return f"<span style='color: {colour.name()}'>{plain(text)}</span>"


def muted(text: str) -> str:
    return coloured(text, QColor(theme.colours().muted))


def tinted(text: str, tint: QColor) -> str:
    name = tint.name(QColor.NameFormat.HexArgb)
    unbroken = plain(f" {text} ").replace(" ", "&nbsp;")
    return f"<span style='background: {name}'>{unbroken}</span>"


def speaker_links(desk: Desk, speakers: Sequence[str]) -> str:
    return listed(
        f"<a href='{quote(it, safe='')}' style='text-decoration: none'>{plain(desk.name(it))}</a>"
        for it in speakers
    )
