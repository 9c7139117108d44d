"""The seven labels, and the two levels at which they are compared."""

from enum import StrEnum

from core.records.wording import spelling


class Coarse(StrEnum):
    FACT = "fact"
    OPINION = "opinion"
    UNCERTAIN = "uncertain"


class Label(StrEnum):
    """In the order of their keys, 1 to 7."""

    FACT = "fact"
    POSITIVE = "positive"
    NEGATIVE = "negative"
    NEUTRAL = "neutral"
    MIXED = "mixed"
    UNDETERMINED = "undetermined"
    UNCERTAIN = "uncertain"

    @property
    def key(self) -> int:
        return list(Label).index(self) + 1

    @property
    def short_name(self) -> str:
        return _NAMES[self][0]

    @property
    def full_name(self) -> str:
        return _NAMES[self][1]

    @property
    def coarse(self) -> Coarse:
        if self is Label.FACT:
            return Coarse.FACT
        return Coarse.UNCERTAIN if self is Label.UNCERTAIN else Coarse.OPINION


class Level(StrEnum):
    FINE = "fine"
    COARSE = "coarse"

    @property
    def classes(self) -> tuple[Label | Coarse, ...]:
        return tuple(Label) if self is Level.FINE else tuple(Coarse)

    def of(self, label: Label) -> Label | Coarse:
        return label if self is Level.FINE else label.coarse


_NAMES = {
    Label.FACT: ("Fact", "Fact"),
    Label.POSITIVE: ("Positive", "Positive opinion"),
    Label.NEGATIVE: ("Negative", "Negative opinion"),
    Label.NEUTRAL: ("Neutral", "Neutral opinion"),
    Label.MIXED: ("Both", "Both positive and negative opinions"),
    Label.UNDETERMINED: ("Unclear", "Opinion, orientation unclear"),
    Label.UNCERTAIN: ("Uncertain", "Uncertain"),
}


_SPELLINGS = {
    spelling(typed): label
    for label in Label
    for name in (label.value, label.short_name, label.full_name)
    for typed in (name, f"{label.key} {name}", str(label.key))
}


def parse_label(typed: str) -> Label | None:
    """The label that a person meant by `Fact`, `positive opinion` or `3`, if there is one."""
    typed = typed.strip().removesuffix(".0")  # a column of keys that has passed through pandas
    if typed.startswith(("-", "−", "+", ".")) or "?" in typed:  # a rating, or a doubt
        return None
    return _SPELLINGS.get(spelling(typed))
