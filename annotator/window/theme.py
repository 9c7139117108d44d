"""The window's colours and fonts. A thing has one colour throughout, and a symbol or name too."""

from dataclasses import asdict
from pathlib import Path
from string import Template

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QGuiApplication, QPalette
from PySide6.QtWidgets import QApplication, QWidget

import resources
from annotator.window.memory import chosen_darkness
from core.base.palette import DARK, HUES, LIGHT, Colours
from core.base.palette import SYMBOLS as SYMBOLS
from core.coding.codebook.labels import Coarse, Meaning

_RESOURCES = Path(resources.__file__).parent  # Qt needs real files
ICONS = _RESOURCES / "icons"


def is_dark() -> bool:
    return QGuiApplication.palette().window().color().lightness() < 128


def colours() -> Colours:
    return DARK if is_dark() else LIGHT


def colour_of(value: str, alpha: float = 1.0) -> QColor:
    """The colour of a meaning or a side. A low `alpha` gives a tint to put behind text."""
    colour = QColor(HUES[value][is_dark()])
    colour.setAlphaF(alpha)
    return colour


def series_colour(index: int) -> QColor:
    """A colour by position, for topics and the lines of plots, which have none of their own."""
    order = (
        Meaning.NEUTRAL,
        "oppose",
        Meaning.POSITIVE,
        Meaning.MIXED,
        Coarse.OPINION,
        Meaning.FACT,
    )
    return colour_of(order[index % len(order)])


def dark_is_wanted() -> bool:
    system = QGuiApplication.styleHints().colorScheme() is Qt.ColorScheme.Dark
    chosen = chosen_darkness()
    return system if chosen is None else chosen


def apply(window: QWidget, dark: bool) -> None:
    """Style a window and all that it owns. A widget's size is final only once it is in there.

    With the sheet on the application, Qt would restyle a widget whenever it gets another ancestor,
    which doubles the time that a page takes to build.
    """
    scheme = DARK if dark else LIGHT
    QApplication.setPalette(_palette(scheme))
    sheet = (_RESOURCES / "window.qss").read_text(encoding="utf-8")
    points = QApplication.font().pointSizeF()
    sizes = {"small": 0.92, "heading": 1.15, "title": 1.7, "display": 2.1}
    fonts = {name: f"{points * scale:.1f}pt" for name, scale in sizes.items()}
    pictures = {"icons": ICONS.as_posix(), "tick": "tick-on-dark" if dark else "tick-on-light"}
    window.setStyleSheet(Template(sheet).substitute(asdict(scheme) | fonts | pictures))


def _palette(scheme: Colours) -> QPalette:
    role = QPalette.ColorRole
    palette = QPalette(QColor(scheme.surface), QColor(scheme.window))
    for colour, roles in (
        (scheme.text, [role.WindowText, role.Text, role.ButtonText, role.ToolTipText]),
        (scheme.text, [role.HighlightedText]),
        (scheme.surface, [role.Base, role.ToolTipBase]),
        (scheme.sunken, [role.AlternateBase]),
        (scheme.selection, [role.Highlight]),
        (scheme.accent, [role.Link, role.LinkVisited, role.Accent]),
        (scheme.muted, [role.PlaceholderText]),
    ):
        for each in roles:
            palette.setColor(each, QColor(colour))
    faded = QColor(scheme.muted)
    faded.setAlphaF(0.6)
    for each in (role.WindowText, role.Text, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, each, faded)
    return palette
