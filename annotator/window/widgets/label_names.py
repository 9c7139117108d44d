"""A label as the keys call it, with the symbol that goes with its colour."""

from collections import Counter
from collections.abc import Iterable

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


def tallied(labels: Iterable[Label]) -> dict[Label, str]:
    """`Negative ×2` and `Fact`, the commonest first."""
    return {
        label: label.short_name + (f" ×{count}" if count > 1 else "")
        for label, count in Counter(labels).most_common()
    }
