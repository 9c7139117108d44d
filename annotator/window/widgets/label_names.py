"""A label as its button calls it, with the symbol that goes with its colour."""

from collections import Counter
from collections.abc import Iterable

from annotator.window.label_styles import label_colour, label_symbol
from annotator.window.widgets.markup import bold, coloured
from core.records.codebook import Codebook


def marked(codebook: Codebook, label: str | None) -> str:
    return f"{label_symbol(codebook, label)} {codebook.short_name(label)}" if label else ""


def labelled(codebook: Codebook, label: str, text: str = "") -> str:
    """Rich text in the label's colour."""
    return coloured(bold(text or marked(codebook, label)), label_colour(codebook, label))


def tallied(codebook: Codebook, labels: Iterable[str]) -> dict[str, str]:
    """Each label's name with its count, as in `Negative ×2` or `Fact`, the commonest first."""
    return {
        label: codebook.short_name(label) + (f" ×{count}" if count > 1 else "")
        for label, count in Counter(labels).most_common()
    }
