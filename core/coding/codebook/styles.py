"""A colour and a symbol for each label and group of any codebook."""

from dataclasses import dataclass
from functools import lru_cache
from itertools import cycle

from core.base.palette import HUES, SYMBOLS
from core.coding.codebook.labels import Coarse, Level, Meaning
from core.coding.codebook.questions import Question


@dataclass(frozen=True, slots=True)
class LabelStyle:
    hues: tuple[str, str]
    """On light and on dark."""
    symbol: str


# The meanings' own hues come first, since colour-blind eyes tell them apart best.
_FIRST = (Meaning.NEUTRAL, Meaning.NEGATIVE, Meaning.POSITIVE, Meaning.MIXED, Meaning.UNDETERMINED)
_SPARE_HUES = (
    *(HUES[meaning] for meaning in (*_FIRST, Coarse.OPINION, Meaning.FACT)),
    ("#c0262d", "#ff8a8a"), ("#0a7680", "#4fd3de"), ("#557a00", "#a9d65a"),
    ("#8c2bb3", "#dd9bfa"), ("#8a5230", "#dba985"), ("#2f48c9", "#96a8ff"),
    ("#c2185b", "#ff8fbc"), ("#1e7a26", "#72d879"), ("#14466e", "#a8d4f5"),
    ("#a35f00", "#ffbf5e"), ("#5e2a5e", "#d3b3d3"), ("#23564a", "#a3dccb"),
    ("#7a1f1f", "#e8b0a8"), ("#5a5a1e", "#cfcf94"), ("#3d2a8a", "#cfc4ff"),
    ("#b0189e", "#f78aea"), ("#3a3a3a", "#dddddd"),
)  # fmt: skip
_SPARE_SYMBOLS = "●▲■◆▼★✚○△□◇▽☆◐◑◒◓◧◨◢◣◤◥✖"
_BY_SIGN = {-1: Meaning.NEGATIVE, 0: Meaning.NEUTRAL, 1: Meaning.POSITIVE}
_GROUP_SYMBOL = "◈"
_UNKNOWN = LabelStyle(HUES[Meaning.UNCERTAIN], "·")


def label_style(question: Question, label: str) -> LabelStyle:
    """The colours and the symbol of a label or a group."""
    return _styles(question).get(label, _UNKNOWN)


@lru_cache(maxsize=8)
def _styles(question: Question) -> dict[str, LabelStyle]:
    """The first label with a meaning looks like it. The others take what is left, in order."""
    styles: dict[str, LabelStyle] = {}
    for label in (*question.classes(Level.FINE), *question.groups):
        if meaning := question.meaning(label):
            style = LabelStyle(HUES[meaning], SYMBOLS[meaning])
            if style not in styles.values():
                styles[label] = style
    if min(question.scale.values(), default=0) < 0:  # its sign is what the eye looks for
        for label, value in question.scale.items():
            sign = _BY_SIGN[(value > 0) - (value < 0)]
            styles.setdefault(label, LabelStyle(HUES[sign], SYMBOLS[sign]))
    styles |= dict.fromkeys(question.off_scale - styles.keys(), _UNKNOWN)
    hues = [each for each in _SPARE_HUES if all(each != style.hues for style in styles.values())]
    symbols = [each for each in _SPARE_SYMBOLS if all(each != s.symbol for s in styles.values())]
    others = [each.label for each in question if each.label not in styles]
    styles |= dict(zip(others, map(LabelStyle, cycle(hues), cycle(symbols)), strict=False))
    for group in question.groups:
        first = styles.get(question.members(group)[0].label, _UNKNOWN)
        styles.setdefault(group, LabelStyle(first.hues, _GROUP_SYMBOL))
    return styles
