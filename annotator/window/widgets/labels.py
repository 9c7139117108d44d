"""A codebook's labels on screen: their colours and symbols."""

from collections import Counter
from collections.abc import Iterable

from PySide6.QtGui import QColor

from annotator.window import theme
from annotator.window.widgets.basics import bold, coloured
from core.coding.codebook.questions import Question
from core.coding.codebook.styles import label_style


def label_colour(question: Question, label: str, alpha: float = 1.0) -> QColor:
    """A label's colour in the current theme. A low `alpha` gives a tint to put behind text."""
    colour = QColor(label_style(question, label).hues[theme.is_dark()])
    colour.setAlphaF(alpha)
    return colour


def label_symbol(question: Question, label: str) -> str:
    return label_style(question, label).symbol


def marked(question: Question, label: str | None) -> str:
    return f"{label_symbol(question, label)} {question.short_name(label)}" if label else ""


def labelled(question: Question, label: str, text: str = "") -> str:
    """Rich text in the label's colour."""
    return coloured(bold(text or marked(question, label)), label_colour(question, label))


def tallied(question: Question, labels: Iterable[str]) -> dict[str, str]:
    """Each label's name with its count, as in `Negative ×2` or `Fact`, the commonest first."""
    return {
        label: question.short_name(label) + (f" ×{count}" if count > 1 else "")
        for label, count in Counter(labels).most_common()
    }
