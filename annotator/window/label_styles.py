"""A colour and a symbol for each label and group of any codebook."""

from PySide6.QtGui import QColor

from annotator.window import theme
from core.records.codebook import Codebook
from core.records.palette import label_style


def label_colour(codebook: Codebook, label: str, alpha: float = 1.0) -> QColor:
    """A label's colour in the current theme. A low `alpha` gives a tint to put behind text."""
    colour = QColor(label_style(codebook, label).hues[theme.is_dark()])
    colour.setAlphaF(alpha)
    return colour


def label_symbol(codebook: Codebook, label: str) -> str:
    return label_style(codebook, label).symbol
