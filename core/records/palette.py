"""The colours and symbols that the window and the evaluators' web pages share."""

from dataclasses import dataclass
from functools import lru_cache

from core.records.codebook import Codebook
from core.records.debates import Side
from core.records.labels import Coarse, Level, Meaning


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
HUES: dict[str, tuple[str, str]] = {
    Meaning.FACT: ("#4d5a6e", "#b4bfd0"),
    Meaning.POSITIVE: ("#00805f", "#3ccba0"),
    Meaning.NEGATIVE: ("#c24e00", "#ff9052"),
    Meaning.NEUTRAL: ("#0072b2", "#62b8f0"),
    Meaning.MIXED: ("#a8467f", "#e79bc6"),
    Meaning.UNDETERMINED: ("#8a6d00", "#e3cf4f"),
    Meaning.UNCERTAIN: ("#767676", "#979797"),
    Coarse.OPINION: ("#6b4fbb", "#b6a3f5"),
    Side.SUPPORT: ("#1f6fb5", "#5fb0f2"),
    Side.OPPOSE: ("#d47c00", "#f2a93b"),
}
SYMBOLS: dict[str, str] = {
    Meaning.FACT: "■",
    Meaning.POSITIVE: "+",
    Meaning.NEGATIVE: "−",
    Meaning.NEUTRAL: "○",
    Meaning.MIXED: "±",
    Meaning.UNDETERMINED: "~",
    Meaning.UNCERTAIN: "?",
    Coarse.OPINION: "◆",
    Side.SUPPORT: "●",
    Side.OPPOSE: "■",
}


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
_GROUP_SYMBOL = "◈"
_UNKNOWN = LabelStyle(HUES[Meaning.UNCERTAIN], "·")


def label_style(codebook: Codebook, label: str) -> LabelStyle:
    """The colours and the symbol of a label or a group."""
    return _styles(codebook).get(label, _UNKNOWN)


@lru_cache(maxsize=8)
def _styles(codebook: Codebook) -> dict[str, LabelStyle]:
    """The first label with a meaning looks like it. The others take what is left, in order."""
    styles: dict[str, LabelStyle] = {}
    for label in (*codebook.classes(Level.FINE), *codebook.groups):
        if meaning := codebook.meaning(label):
            style = LabelStyle(HUES[meaning], SYMBOLS[meaning])
            if style not in styles.values():
                styles[label] = style
    hues = [each for each in _SPARE_HUES if all(each != style.hues for style in styles.values())]
    symbols = [each for each in _SPARE_SYMBOLS if all(each != s.symbol for s in styles.values())]
    others = [each.label for each in codebook if each.label not in styles]
    styles |= dict(zip(others, map(LabelStyle, hues, symbols), strict=False))
    for group in codebook.groups:
        first = styles.get(codebook.members(group)[0].label, _UNKNOWN)
        styles.setdefault(group, LabelStyle(first.hues, _GROUP_SYMBOL))
    return styles
