"""The colours and symbols that the window and the evaluators' web pages share."""

from dataclasses import dataclass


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
# Each is under the built-in meaning of a label, or the side of a debate, that it stands for.
HUES: dict[str, tuple[str, str]] = {
    "fact": ("#4d5a6e", "#b4bfd0"),
    "positive": ("#00805f", "#3ccba0"),
    "negative": ("#c24e00", "#ff9052"),
    "neutral": ("#0072b2", "#62b8f0"),
    "mixed": ("#a8467f", "#e79bc6"),
    "undetermined": ("#8a6d00", "#e3cf4f"),
    "uncertain": ("#767676", "#979797"),
    "opinion": ("#6b4fbb", "#b6a3f5"),
    "support": ("#1f6fb5", "#5fb0f2"),
    "oppose": ("#d47c00", "#f2a93b"),
}
SYMBOLS: dict[str, str] = {
    "fact": "■",
    "positive": "+",
    "negative": "−",
    "neutral": "○",
    "mixed": "±",
    "undetermined": "~",
    "uncertain": "?",
    "opinion": "◆",
    "support": "●",
    "oppose": "■",
}
