"""The labels that evaluators choose from, what they can mean to the models, and Aisle's own."""

import re
from dataclasses import dataclass
from enum import StrEnum


class Coarse(StrEnum):
    FACT = "fact"
    OPINION = "opinion"
    UNCERTAIN = "uncertain"


class Meaning(StrEnum):
    """What a built-in model can say of a sentence. A codebook's `means` refers to these."""

    FACT = "fact"
    POSITIVE = "positive"
    NEGATIVE = "negative"
    NEUTRAL = "neutral"
    MIXED = "mixed"
    UNDETERMINED = "undetermined"
    UNCERTAIN = "uncertain"

    @property
    def coarse(self) -> Coarse:
        if self is Meaning.FACT:
            return Coarse.FACT
        return Coarse.UNCERTAIN if self is Meaning.UNCERTAIN else Coarse.OPINION


def parse_meaning(value: str) -> Meaning | Coarse:
    """Read a label's `means`, which is a `Meaning` or the coarse class `opinion`."""
    return Coarse.OPINION if value == Coarse.OPINION else Meaning(value)


class Level(StrEnum):
    FINE = "fine"
    COARSE = "coarse"


@dataclass(frozen=True, slots=True)
class Label:
    label: str
    """What is stored and exported."""
    name: str
    """What is shown."""
    key: str
    """What is pressed. Labels that are chosen by typing need none."""
    definition: str = ""
    examples: tuple[str, ...] = ()
    group: str = ""
    means: Meaning | Coarse | None = None
    """What it corresponds to in the built-in models' vocabulary."""
    short_name: str = ""
    """Shown where the name is too long, as on a button."""
    is_off_scale: bool = False
    """On a scale, an answer such as "can't tell", which is missing for α and for the mean."""

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(filter(None, (self.label, self.name, self.short_name)))

    @property
    def coarse(self) -> str:
        """Its class at the coarse level. A label in no group is a class of its own."""
        return self.group or self.label


class Fate(StrEnum):
    RENAMED = "renamed"
    MERGED = "merged"


@dataclass(frozen=True, slots=True)
class FormerLabel:
    """A label or a group that is gone, and that stored judgments may still have."""

    label: str
    fate: Fate
    successor: str
    """What it became. That may have been renamed or merged in its turn."""


def split_examples(cell: str) -> tuple[str, ...]:
    """The examples in a table's cell, which are separated by `|` or by line breaks."""
    parts = (part.strip() for line in cell.splitlines() for part in line.split("|"))
    return tuple(filter(None, parts))


def joined_examples(examples: tuple[str, ...]) -> str:
    return " | ".join(examples)


def coarse_meaning(meaning: str) -> Coarse:
    return Coarse.OPINION if meaning == Coarse.OPINION else Meaning(meaning).coarse


_FACT = Label(
    "fact",
    "Fact",
    "1",
    "says something that could be checked, true or not",
    ("The council voted 7 to 2 on Monday.",),
    means=Meaning.FACT,
)


SEVEN_LABELS = (
    _FACT,
    Label(
        "positive",
        "Positive opinion",
        "2",
        "praises, welcomes or recommends",
        ("The new clinic is a bargain for taxpayers.",),
        group="opinion",
        means=Meaning.POSITIVE,
        short_name="Positive",
    ),
    Label(
        "negative",
        "Negative opinion",
        "3",
        "blames, warns or objects",
        ("The plan would be a costly mistake.",),
        group="opinion",
        means=Meaning.NEGATIVE,
        short_name="Negative",
    ),
    Label(
        "neutral",
        "Neutral opinion",
        "4",
        "interprets or speculates, neither for nor against",
        ("The vote probably says more about age than party.",),
        group="opinion",
        means=Meaning.NEUTRAL,
        short_name="Neutral",
    ),
    Label(
        "mixed",
        "Both positive and negative opinions",
        "5",
        "praises and blames",
        ("It is a bold idea, badly carried out.",),
        group="opinion",
        means=Meaning.MIXED,
        short_name="Both",
    ),
    Label(
        "undetermined",
        "Opinion, orientation unclear",
        "6",
        "takes a side, but you can't tell which",
        ("Well, that is one way to run a city.",),
        group="opinion",
        means=Meaning.UNDETERMINED,
        short_name="Unclear",
    ),
    Label(
        "uncertain",
        "Uncertain",
        "7",
        "leaves you unable to tell fact from opinion",
        ("That changed everything at the port.",),
        means=Meaning.UNCERTAIN,
    ),
)
"""The seven labels of Yu and Hatzivassiloglou (2003)."""


TWO_LABELS = (
    _FACT,
    Label(
        "opinion",
        "Opinion",
        "2",
        "praises, blames, recommends, interprets or speculates",
        ("The plan would be a costly mistake.",),
        means=Coarse.OPINION,
    ),
)


def as_number(typed: str) -> float | None:
    """The number that a label such as `-1`, `−1`, `+2` or `0.5` stands for, if any."""
    plain = typed.replace("−", "-").replace("–", "-").replace(",", ".")
    return float(plain) if re.fullmatch(r"[-+]?\d{1,15}(?:\.\d+)?", plain) else None
