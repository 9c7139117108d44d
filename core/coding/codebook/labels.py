"""A study's codebook: the labels that evaluators choose from, their groups, and Aisle's presets."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property

from core.base.errors import Refusal
from core.base.wording import folded, listed, spelling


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
    """What is pressed."""
    definition: str = ""
    examples: tuple[str, ...] = ()
    group: str = ""
    means: Meaning | Coarse | None = None
    """What it corresponds to in the built-in models' vocabulary."""
    short_name: str = ""
    """Shown where the name is too long, as on a button."""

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


@dataclass(frozen=True)
class Codebook:
    """A study's labels. Wherever a method takes a label, it also takes the name of a group."""

    labels: tuple[Label, ...]
    former: tuple[FormerLabel, ...] = ()
    former_spellings: tuple[tuple[str, str], ...] = ()
    """Earlier names and keys, each with the label that it stood for."""

    def __iter__(self) -> Iterator[Label]:
        return iter(self.labels)

    def __len__(self) -> int:
        return len(self.labels)

    def __contains__(self, label: object) -> bool:
        return label in self._by_label or label in self.groups

    def __getitem__(self, label: str) -> Label:
        return self._by_label[label]

    @cached_property
    def groups(self) -> tuple[str, ...]:
        """The coarse classes that are not labels themselves."""
        return tuple(each for each in self.classes(Level.COARSE) if each not in self._by_label)

    @property
    def levels(self) -> tuple[Level, ...]:
        return tuple(Level) if self.groups else (Level.FINE,)

    def classes(self, level: Level) -> tuple[str, ...]:
        """The classes that are compared at a level. Without groups, they are the labels."""
        if level is Level.FINE:
            return tuple(self._by_label)
        return tuple(dict.fromkeys(each.coarse for each in self))

    def class_of(self, label: str, level: Level) -> str | None:
        """What a label counts as at a level. A group is missing at the fine level."""
        if label in self._by_label:
            return str(label) if level is Level.FINE else self[label].coarse
        return str(label) if level is Level.COARSE and label in self.groups else None

    def members(self, label: str) -> tuple[Label, ...]:
        """The labels of a group, or the label itself."""
        return tuple(each for each in self if label in (each.label, each.group))

    def name(self, label: str) -> str:
        if label in self._by_label:
            return self[label].name
        return label[:1].upper() + label[1:]

    def short_name(self, label: str) -> str:
        return (label in self._by_label and self[label].short_name) or self.name(label)

    def current(self, stored: str) -> str:
        """What a label is now, if it has been renamed or merged since it was stored."""
        successors = {each.label: each.successor for each in self.former}
        while stored in successors:
            stored = successors.pop(stored)
        return stored

    def require(self, label: str) -> str:
        """What to store for a label that was chosen on screen, perhaps before a change."""
        if (current := self.current(label)) not in self:
            raise Refusal(f"“{label}” is not one of the labels, which are {self.in_words}.")
        return current

    @property
    def in_words(self) -> str:
        """The labels as people read them: `Fact, Positive and Negative`."""
        return listed(map(self.short_name, self._by_label), most=len(self))

    @property
    def keys_in_words(self) -> str:
        """The keys as a phrase: `1 to 7`, or `1 to 9, A and B`."""
        keys = [each.key.upper() for each in self]
        run = next((n for n, key in enumerate(keys) if key != str(n + 1)), len(keys))
        if run > 2:
            keys[:run] = [f"1 to {run}"]
        return listed(keys, most=len(keys))

    def parse(self, typed: str) -> str | None:
        """The label or group that a person meant by `Fact`, `positive opinion` or `3`, if any."""
        typed = folded(typed)
        number = typed.removesuffix(".0")  # a column of keys that has passed through pandas
        if label := self._all_spellings.get(typed) or self._all_spellings.get(number):
            return label
        if typed.startswith(("-", "−", "+", ".")) or "?" in typed:  # a rating, or a doubt
            return None
        return self._loose_spellings.get(spelling(number))

    @property
    def has_meanings(self) -> bool:
        """Whether the built-in models apply: some label means fact, and some an opinion."""
        meant = {_coarse_meaning(each.means) for each in self if each.means}
        return {Coarse.FACT, Coarse.OPINION} <= meant

    def meaning(self, label: str) -> Meaning | Coarse | None:
        """A label in the built-in models' words. A group means what all its labels share."""
        meant = {each.means for each in self.members(label)}
        if len(meant) > 1:
            meant = {each and _coarse_meaning(each) for each in meant}
        return meant.pop() if len(meant) == 1 else None

    def from_meaning(self, meaning: str) -> str | None:
        """The label for what a built-in model said, or the group if several labels fit."""
        coarse = _coarse_meaning(meaning)
        fitting = [each for each in self if each.means == meaning] or [
            each for each in self if each.means and _coarse_meaning(each.means) is coarse
        ]
        if len(fitting) == 1:
            return fitting[0].label
        groups = {each.coarse for each in fitting}
        return groups.pop() if len(groups) == 1 else None

    @cached_property
    def _by_label(self) -> dict[str, Label]:
        return {each.label: each for each in self}

    @cached_property
    def spellings(self) -> dict[str, str]:
        """What may be typed for each label and group today, folded."""
        names = {folded(group): group for group in self.groups}
        names |= {folded(name): each.label for each in self for name in each.names}
        keyed = {folded(f"{each.key} {name}"): each.label for each in self for name in each.names}
        keys = {folded(each.key): each.label for each in self}
        # With labels such as 0 and 1, a typed number is a label, and never another label's key.
        if all(names.get(key, label) == label for key, label in keys.items()):
            keyed |= keys
        return keyed | names

    @cached_property
    def _all_spellings(self) -> dict[str, str]:
        earlier = [*self.former_spellings, *((folded(f.label), f.label) for f in self.former)]
        return {text: self.current(label) for text, label in earlier} | self.spellings

    @cached_property
    def _loose_spellings(self) -> dict[str, str]:
        meant = defaultdict(set)
        for text, label in self._all_spellings.items():
            if not text.startswith(("-", "−")):  # 1 is no way to write -1
                meant[spelling(text)].add(label)
        return {text: labels.pop() for text, labels in meant.items() if text and len(labels) == 1}


def split_examples(cell: str) -> tuple[str, ...]:
    """The examples in a table's cell, which are separated by `|` or by line breaks."""
    parts = (part.strip() for line in cell.splitlines() for part in line.split("|"))
    return tuple(filter(None, parts))


def joined_examples(examples: tuple[str, ...]) -> str:
    return " | ".join(examples)


def _coarse_meaning(meaning: str) -> Coarse:
    return Coarse.OPINION if meaning == Coarse.OPINION else Meaning(meaning).coarse


_FACT = Label(
    "fact",
    "Fact",
    "1",
    "says something that could be checked, true or not",
    ("The council voted 7 to 2 on Monday.",),
    means=Meaning.FACT,
)

DEFAULT_CODEBOOK = Codebook(
    (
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
)
"""The seven labels of Yu and Hatzivassiloglou (2003)."""

FACT_OR_OPINION = Codebook(
    (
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
)

PRESETS = {"default": DEFAULT_CODEBOOK, "fact-opinion": FACT_OR_OPINION}
