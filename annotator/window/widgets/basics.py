"""Labels, buttons and boxes. Qt guesses at rich text, so users' text goes through these."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from html import escape
from typing import Literal, TypeVar

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import (
    QBoxLayout,
    QComboBox,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QPushButton,
    QScrollArea,
    QVBoxLayout,
    QWidget,
)

from annotator.window import theme
from core.base.imports import on_first_use
from core.text.languages import ENGLISH, is_right_to_left

with on_first_use():
    from core.base import glossary

W = TypeVar("W", bound=QWidget)
TextRole = Literal["", "title", "heading", "display", "muted", "small", "warning", "note"]
ButtonRole = Literal["", "primary", "link"]


_LIT_LINK = """
    QPushButton:checked:enabled { background: palette(link); color: palette(base); }
    QPushButton:focus { border-style: dotted; }
"""

STRETCH = None


@dataclass(frozen=True)
class _Wide:
    part: QWidget | QLayout
    share: int


Part = QWidget | QLayout | _Wide | None


def label(text: str = "", role: TextRole = "", wrap: bool = False) -> QLabel:
    widget = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    widget.setProperty("role", role)
    return widget


def set_role(widget: QWidget, role: TextRole | ButtonRole) -> None:
    if widget.property("role") != role:
        widget.setProperty("role", role)
        widget.style().polish(widget)


def tooltip(text: str) -> str:
    """Plain text as a tooltip, which Qt would otherwise read as HTML."""
    return f"<p style='white-space: pre-wrap'>{escape(text)}</p>" if text else ""


def explained(widget: W, *terms: str) -> W:
    """The widget, with the meanings of these terms of the glossary as its tooltip."""
    widget.setToolTip(tooltip(glossary.meaning(*terms)))
    return widget


def caption(text: str) -> str:
    """Users' text for a button, a tab or a menu, where `&` would mark a shortcut."""
    return text.replace("&", "&&")


def button(
    text: str, run: Callable[[], object], role: ButtonRole = "", tip: str = ""
) -> QPushButton:
    widget = QPushButton(caption(text), autoDefault=False)
    widget.setProperty("role", role)
    widget.setToolTip(tooltip(tip))
    widget.clicked.connect(lambda: run())
    return widget


def toggle(
    text: str, run: Callable[[], object], role: ButtonRole = "", tip: str = ""
) -> QPushButton:
    """A button that is either on or off, and is highlighted while on."""
    widget = button(text, run, role, tip)
    widget.setCheckable(True)
    if role == "link":
        widget.setStyleSheet(_LIT_LINK)
    return widget


def choice(name: str, options: Iterable[tuple[str, object]] = ()) -> QComboBox:
    """A drop-down of (text, data). Qt hands a `StrEnum` back as a plain `str`."""
    box = QComboBox()
    box.setAccessibleName(name)
    for text, data in options:
        box.addItem(text, data)
    return box


def wide(part: QWidget | QLayout, share: int = 1) -> Part:
    """A part of a row or a column that takes the spare room, or this share of it."""
    return _Wide(part, share)


def row(*parts: Part, spacing: int = 8, margin: int = 0) -> QBoxLayout:
    return _filled(QHBoxLayout(), parts, spacing, margin)


def column(*parts: Part, spacing: int = 8, margin: int = 0) -> QBoxLayout:
    return _filled(QVBoxLayout(), parts, spacing, margin)


def holder(layout: QLayout, role: Literal["", "card", "bar", "banner", "question"] = "") -> QFrame:
    frame = QFrame()
    frame.setProperty("role", role)
    frame.setLayout(layout)
    return frame


def card(*parts: Part) -> QFrame:
    return holder(column(*parts, margin=12), "card")


def scrolling(content: QWidget, name: str) -> QScrollArea:
    area = QScrollArea(widgetResizable=True)
    area.setAccessibleName(name)
    area.setWidget(content)
    return area


def _filled(layout: QBoxLayout, parts: Iterable[Part], spacing: int, margin: int) -> QBoxLayout:
    layout.setSpacing(spacing)
    layout.setContentsMargins(margin, margin, margin, margin)
    for part in parts:
        part, share = (part.part, part.share) if isinstance(part, _Wide) else (part, 0)
        if part is STRETCH:
            layout.addStretch(1)
        elif isinstance(part, QLayout):
            layout.addLayout(part, share)
        else:
            layout.addWidget(part, share)
    return layout


def plain(text: str) -> str:
    return escape(text)


def bold(text: str) -> str:
    return f"<b>{escape(text)}</b>"


def large(html: str) -> str:
    return f"<span style='font-size: large'>{html}</span>"


def coloured(html: str, colour: QColor) -> str:
    return f"<span style='color: {colour.name()}'>{html}</span>"


def muted(text: str) -> str:
    return coloured(escape(text), QColor(theme.colours().muted))


def tinted(html: str, tint: QColor) -> str:
    return f"<span style='background: {tint.name(QColor.NameFormat.HexArgb)}'>{html}</span>"


def chip(text: str, tint: QColor) -> str:
    """A phrase on a patch of colour, never broken over two lines."""
    return tinted(escape(f" {text} ").replace(" ", "&nbsp;"), tint)


def link(target: str, text: str) -> str:
    return f"<a href='{escape(target)}' style='text-decoration: none'>{escape(text)}</a>"


def paragraph(html: str, space_below: int = 6, language: str = ENGLISH) -> str:
    return f"<p{direction(language)} style='margin: 0 0 {space_below}px 0'>{html}</p>"


def direction(language: str) -> str:
    """A block's attribute. Without one, Qt carries on in the direction of the block before."""
    return " dir='rtl'" if is_right_to_left(language) else " dir='ltr'"
