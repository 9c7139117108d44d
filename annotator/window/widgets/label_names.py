"""A label as the keys call it, with the symbol that goes with its colour."""

from annotator.window import theme
from annotator.window.widgets.markup import bold, coloured
from core.records.labels import Coarse, Label


def name_of(label: Label | Coarse) -> str:
    return "Opinion" if label is Coarse.OPINION else Label(label).short_name


def marked(label: Label | Coarse | None) -> str:
    return f"{theme.SYMBOLS[label]} {name_of(label)}" if label else ""


def labelled(label: Label | Coarse, text: str = "") -> str:
    """Rich text in the label's colour."""
    return coloured(bold(text or marked(label)), theme.colour_of(label))
