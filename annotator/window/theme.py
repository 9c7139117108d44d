"""Colours and type. Each label has one colour throughout, and always a symbol or a name too."""

from dataclasses import asdict, dataclass
from importlib.resources import files
from pathlib import Path
from string import Template

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QGuiApplication, QPalette
from PySide6.QtWidgets import QApplication

from annotator.window.memory import chosen_darkness
from core.records.debates import Side
from core.records.labels import Coarse, Label

ICONS = Path(str(files("resources") / "icons"))


@dataclass(frozen=True)
class Colours:
    window: str
    surface: str
    """Cards, tables and text."""
    sunken: str
    """Lanes, tracks and alternate rows, on a surface."""
    line: str
    text: str
    muted: str
    accent: str
    on_accent: str
    selection: str
    warning: str
    warning_fill: str


LIGHT = Colours(
    window="#f3f4f6", surface="#ffffff", sunken="#f4f6f9", line="#d8dce3",
    text="#1b2330", muted="#5d6778", accent="#2456b3", on_accent="#ffffff", selection="#dbe7fb",
    warning="#8a4b00", warning_fill="#fdf0d5",
)  # fmt: skip
DARK = Colours(
    window="#181b21", surface="#22262e", sunken="#2a2f39", line="#3b424f",
    text="#e6e9ef", muted="#a0a9b8", accent="#7fb0ff", on_accent="#10151d", selection="#2f4568",
    warning="#f3c577", warning_fill="#43361c",
)  # fmt: skip

# Hues after Okabe and Ito, who chose them for colour-blind eyes: (on light, on dark).
_HUES: dict[str, tuple[str, str]] = {
    Label.FACT: ("#4d5a6e", "#b4bfd0"),
    Label.POSITIVE: ("#00805f", "#3ccba0"),
    Label.NEGATIVE: ("#c24e00", "#ff9052"),
    Label.NEUTRAL: ("#0072b2", "#62b8f0"),
    Label.MIXED: ("#a8467f", "#e79bc6"),
    Label.UNDETERMINED: ("#8a6d00", "#e3cf4f"),
    Label.UNCERTAIN: ("#767676", "#979797"),
    Coarse.OPINION: ("#6b4fbb", "#b6a3f5"),
    Side.SUPPORT: ("#1f6fb5", "#5fb0f2"),
    Side.OPPOSE: ("#d47c00", "#f2a93b"),
}
SYMBOLS: dict[str, str] = {
    Label.FACT: "■",
    Label.POSITIVE: "+",
    Label.NEGATIVE: "−",
    Label.NEUTRAL: "○",
    Label.MIXED: "±",
    Label.UNDETERMINED: "~",
    Label.UNCERTAIN: "?",
    Coarse.OPINION: "◆",
    Side.SUPPORT: "●",
    Side.OPPOSE: "■",
}


def is_dark() -> bool:
    return QGuiApplication.palette().window().color().lightness() < 128


def colours() -> Colours:
    return DARK if is_dark() else LIGHT


def colour_of(value: Label | Coarse | Side, alpha: float = 1.0) -> QColor:
    """The colour of a label or a side. A low `alpha` gives a tint to put behind text."""
    colour = QColor(_HUES[value][is_dark()])
    colour.setAlphaF(alpha)
    return colour


def series_colour(index: int) -> QColor:
    """For topics and the lines of plots, which have no colour of their own."""
    order = Label.NEUTRAL, Side.OPPOSE, Label.POSITIVE, Label.MIXED, Coarse.OPINION, Label.FACT
    return colour_of(order[index % len(order)])


def dark_is_wanted() -> bool:
    system = QGuiApplication.styleHints().colorScheme() is Qt.ColorScheme.Dark
    chosen = chosen_darkness()
    return system if chosen is None else chosen


def apply(dark: bool) -> None:
    application = QApplication.instance()
    assert isinstance(application, QApplication)
    scheme = DARK if dark else LIGHT
    application.setStyle("Fusion")  # the one style that obeys a palette on every system
    application.setPalette(_palette(scheme))
    sheet = files("resources").joinpath("window.qss").read_text(encoding="utf-8")
    points = application.font().pointSizeF()
    sizes = {"small": 0.92, "heading": 1.15, "title": 1.7, "display": 2.1}
    fonts = {name: f"{points * scale:.1f}pt" for name, scale in sizes.items()}
    pictures = {"icons": ICONS.as_posix(), "tick": "tick-on-dark" if dark else "tick-on-light"}
    application.setStyleSheet(Template(sheet).substitute(asdict(scheme) | fonts | pictures))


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
