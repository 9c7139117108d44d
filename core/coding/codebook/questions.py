"""A codebook: the questions that are asked of each item, with their labels and conditions."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import cached_property
from itertools import chain

from core.base.errors import Refusal
from core.base.wording import all_quoted, folded, listed, spelling
from core.coding.codebook.labels import (
    SEVEN_LABELS,
    TWO_LABELS,
    Coarse,
    FormerLabel,
    Label,
    Level,
    Meaning,
    as_number,
    coarse_meaning,
)
from core.corpus.documents import Unit

UNNAMED = "label"
"""The name of a question that was given none. It is also the usual heading of a column of them."""

SEPARATOR = ";"
NONE = "none"
"""The answer to a `multiple` question when no label applies."""

FLAG = "not a sentence"
"""What stands for the flag where a label could."""
FLAG_NAMES = dict.fromkeys(Unit, "Can't be coded") | {Unit.SENTENCE: "Not a sentence"}

FLAG_KEYS = "0xz/"

MOST_KEYS = 20
"""A question with more labels than this has them chosen by typing."""

_MOST_LISTED = 24
_NOT_LOOSE = re.compile(r"^[-−–+.]|\?|\d\W+\d")
"""A rating, a doubt, or numbers that would run together, as `1 2` and `1.2` would into 12."""
_YES_OR_NO = {"true": "yes", "false": "no"}


class Kind(StrEnum):
    SINGLE = "single"
    ORDINAL = "ordinal"
    INTERVAL = "interval"
    MULTIPLE = "multiple"

    @property
    def is_scale(self) -> bool:
        return self in (Kind.ORDINAL, Kind.INTERVAL)


@dataclass(frozen=True, slots=True)
class Condition:
    """The answers to an earlier question after which a later one is asked."""

    question: str
    labels: tuple[str, ...]

    def __str__(self) -> str:
        return f"{self.question}={SEPARATOR.join(self.labels)}"

    def allows(self, answer: str) -> bool:
        return answer in self.labels or any(it in self.labels for it in answer.split(SEPARATOR))


@dataclass(frozen=True)
class Question:
    """One thing that is asked of each item, and its labels.

    An answer is a label, or only a group. To a `multiple` question it is a set of labels, spelled
    as `joined` spells it. Wherever a method takes a label, it takes any such answer.
    """

    labels: tuple[Label, ...]
    former: tuple[FormerLabel, ...] = ()
    former_spellings: tuple[tuple[str, str], ...] = ()
    """Earlier names and keys, each with the label that it stood for."""
    name: str = UNNAMED
    """What commands and the headings of tables call it."""
    kind: Kind = Kind.SINGLE
    wording: str = ""
    """What evaluators are asked."""
    asked_if: Condition | None = None
    unit: Unit = Unit.SENTENCE
    """What it is asked of, which is the study's unit."""
    former_names: tuple[str, ...] = ()
    id: int = field(default=0, compare=False)
    """What stored answers know it by, whatever it is called. It is 0 until it is stored."""

    def __iter__(self) -> Iterator[Label]:
        return iter(self.labels)

    def __len__(self) -> int:
        return len(self.labels)

    def __contains__(self, label: object) -> bool:
        if self.is_multiple and isinstance(label, str):
            return all(each in self._by_label for each in self.labels_in(label))
        return label in self._by_label or label in self.groups

    def __getitem__(self, label: str) -> Label:
        return self._by_label[label]

    @property
    def title(self) -> str:
        return self.wording or _capitalised(self.name.replace("_", " "))

    @property
    def noun(self) -> str:
        return self.unit.noun

    @property
    def is_multiple(self) -> bool:
        return self.kind is Kind.MULTIPLE

    @property
    def is_chosen_by_typing(self) -> bool:
        return not all(each.key for each in self)

    def labels_in(self, answer: str) -> tuple[str, ...]:
        """The labels of a set, or else the one answer."""
        if not self.is_multiple:
            return (answer,)
        return () if answer == NONE else tuple(answer.split(SEPARATOR))

    def label_counts(self, answers: Mapping[str, int]) -> Counter[str]:
        """How often each label was given, from how often each answer was."""
        counts: Counter[str] = Counter()
        for answer, times in answers.items():
            counts.update(dict.fromkeys(self.labels_in(answer), times))
        return counts

    def joined(self, labels: Collection[str]) -> str:
        """A set as it is stored and exported: in the codebook's order, for one spelling."""
        known = [each for each in self._by_label if each in labels]
        return SEPARATOR.join([*known, *sorted({*labels} - {*known})]) or NONE

    @cached_property
    def scale(self) -> dict[str, float]:
        """The labels on a scale, each with its value: its own number, or else its place from 1."""
        labels = [each.label for each in self if self.kind.is_scale and not each.is_off_scale]
        numbers = [number for each in labels if (number := as_number(each)) is not None]
        values = numbers if len(numbers) == len(labels) else map(float, range(1, len(labels) + 1))
        return dict(zip(labels, values, strict=True))

    @cached_property
    def off_scale(self) -> frozenset[str]:
        return frozenset(each.label for each in self if each.is_off_scale)

    @cached_property
    def groups(self) -> tuple[str, ...]:
        """The coarse classes that are not labels themselves."""
        return tuple(each for each in self.classes(Level.COARSE) if each not in self._by_label)

    @cached_property
    def by_group(self) -> dict[str, list[Label]]:
        """The labels under their groups. Those without one are under ""."""
        groups = dict.fromkeys(each.group for each in self)
        return {group: [each for each in self if each.group == group] for group in groups}

    @property
    def levels(self) -> tuple[Level, ...]:
        return tuple(Level) if self.groups else (Level.FINE,)

    def classes(self, level: Level) -> tuple[str, ...]:
        """The classes that are compared at a level. Without groups, they are the labels.

        The groups of a `multiple` question only arrange its labels on screen.
        """
        if level is Level.FINE or self.is_multiple:
            return tuple(self._by_label)
        return tuple(dict.fromkeys(each.coarse for each in self))

    def class_of(self, label: str, level: Level) -> str | None:
        """What a label counts as at a level. A group is missing at the fine level."""
        if self.is_multiple:
            return label if label in self else None
        if label in self._by_label:
            return str(label) if level is Level.FINE else self[label].coarse
        return str(label) if level is Level.COARSE and label in self.groups else None

    def members(self, label: str) -> tuple[Label, ...]:
        """The labels of a group, or the label itself."""
        return tuple(each for each in self if label in (each.label, each.group))

    def has(self, answer: str, label: str) -> bool:
        """Whether an answer is this label, is within this group, or is a set that includes it."""
        if self.is_multiple:
            return answer == label or label in self.labels_in(answer)
        return label in (answer, self.class_of(answer, Level.COARSE))

    def name_of(self, label: str) -> str:
        if label in self._by_label:
            return self[label].name
        return self._each(self.name_of, label) or _capitalised(label)

    def short_name(self, label: str) -> str:
        if label in self._by_label:
            return self[label].short_name or self[label].name
        if label == FLAG:
            return FLAG_NAMES[self.unit]
        return self._each(self.short_name, label) or _capitalised(label)

    def _each(self, name: Callable[[str], str], answer: str) -> str:
        labels = self.labels_in(answer)
        return "; ".join(map(name, labels)) if len(labels) > 1 else ""

    def current(self, stored: str) -> str:
        """What a label is now, if it has been renamed or merged since it was stored."""
        if self.is_multiple:
            return self.joined({self._successor(each) for each in self.labels_in(stored)})
        return self._successor(stored)

    def _successor(self, label: str) -> str:
        successors = {each.label: each.successor for each in self.former}
        while label in successors:
            label = successors.pop(label)
        return label

    def require(self, label: str) -> str:
        """What to store for a label that was chosen on screen, perhaps before a change."""
        if (current := self.current(label)) not in self:
            raise Refusal(f"“{label}” is not one of the labels, which are {self.in_words}.")
        return current

    @property
    def in_words(self) -> str:
        """The labels as people read them: `Fact, Positive and Negative`."""
        return listed(map(self.short_name, self._by_label), most=_MOST_LISTED)

    @property
    def keys_in_words(self) -> str:
        """The keys as a phrase: `1 to 7`, or `1 to 9, A and B`."""
        keys = [each.key.upper() for each in self]
        run = next((n for n, key in enumerate(keys) if key != str(n + 1)), len(keys))
        if run > 2:
            keys[:run] = [f"1 to {run}"]
        return listed(keys, most=len(keys))

    def parse(self, typed: str) -> str | None:
        """The answer that someone meant by `Fact`, `positive opinion`, `3` or `jobs; tax`."""
        if not self.is_multiple:
            return self._parse_label(typed)
        parts = self.typed_labels(typed)
        labels = [label for each in parts if (label := self._parse_label(each))]
        return self.joined(labels) if typed.strip() and len(labels) == len(parts) else None

    def typed_labels(self, typed: str) -> list[str]:
        """The labels in a cell, each as it was typed.

        Commas or spaces may stand for semicolons, if all that they part are labels.
        """
        if not self.is_multiple:
            return [typed]
        if folded(typed) == NONE:
            return []
        parts = filter(None, map(str.strip, typed.split(SEPARATOR)))
        return [label for part in parts for label in self._parted(part)] or [typed]

    def _parted(self, typed: str) -> list[str]:
        if as_number(typed) in self._by_number:
            return [typed]
        splits = ([typed], re.split(r"\s*,\s*", typed.strip(", ")), typed.split())
        return next((each for each in splits if all(map(self._parse_label, each))), [typed])

    def _parse_label(self, typed: str) -> str | None:
        typed = folded(typed)
        number = typed.removesuffix(".0")  # a column of keys that has passed through pandas
        for text in (typed, number, _YES_OR_NO.get(typed, "")):
            if label := self._all_spellings.get(text):
                return label
        if (value := as_number(typed)) in self._by_number:
            return None if self.is_multiple and "," in typed else self._by_number[value]  # or two?
        return None if _NOT_LOOSE.search(number) else self._loose_spellings.get(spelling(number))

    @cached_property
    def _by_number(self) -> dict[float | None, str]:
        return {it: each for each in self._by_label if (it := as_number(each)) is not None}

    @property
    def has_meanings(self) -> bool:
        """Whether the built-in models apply: some label means fact, and some an opinion."""
        meant = {coarse_meaning(each.means) for each in self if each.means}
        return {Coarse.FACT, Coarse.OPINION} <= meant and not self.is_multiple

    def meaning(self, label: str) -> Meaning | Coarse | None:
        """A label in the built-in models' words. A group means what all its labels share."""
        meant = {each.means for each in self.members(label)}
        if len(meant) > 1:
            meant = {each and coarse_meaning(each) for each in meant}
        return meant.pop() if len(meant) == 1 else None

    def from_meaning(self, meaning: str) -> str | None:
        """The label for what a built-in model said, or the group if several labels fit."""
        coarse = coarse_meaning(meaning)
        fitting = [each for each in self if each.means == meaning] or [
            each for each in self if each.means and coarse_meaning(each.means) is coarse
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
        if self.has_typable_keys:
            keyed |= {folded(each.key): each.label for each in self}
        return keyed | names

    @cached_property
    def has_typable_keys(self) -> bool:
        """Whether a key in a sheet stands for its label. Among labels such as 0 and 1 it can't."""
        names = {folded(name): each.label for each in self for name in each.names}
        return all(it.key and names.get(folded(it.key), it.label) == it.label for it in self)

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


@dataclass(frozen=True)
class Codebook:
    """The questions that are asked of each item, in their order."""

    questions: tuple[Question, ...]

    def __iter__(self) -> Iterator[Question]:
        return iter(self.questions)

    def __len__(self) -> int:
        return len(self.questions)

    @property
    def first(self) -> Question:
        """It is always asked, so an item's flag and note are stored with the answer to it."""
        return self.questions[0]

    @property
    def is_only_labels(self) -> bool:
        """Whether it is one plain question, of which nothing but its labels need be shown."""
        first = self.first
        return (len(self), first.name, first.kind, first.wording) == (1, UNNAMED, Kind.SINGLE, "")

    def asked_of(self, unit: Unit) -> "Codebook":
        return Codebook(tuple(replace(each, unit=unit) for each in self))

    def as_sent(self) -> "Codebook":
        """As evaluators get it, without what its questions and labels were once called."""
        bare = (replace(it, former=(), former_spellings=(), former_names=()) for it in self)
        return Codebook(tuple(bare))

    @cached_property
    def by_id(self) -> dict[int, Question]:
        return {each.id: each for each in self}

    def find(self, typed: str) -> Question | None:
        """The question that has this name, or else had it once."""
        return self._by_name.get(typed) or self._by_name.get(spelling(typed))

    @cached_property
    def _by_name(self) -> dict[str, Question]:
        former = {spelling(name): each for each in self for name in each.former_names}
        return former | {key: each for each in self for key in (spelling(each.name), each.name)}

    def require(self, typed: str) -> Question:
        if (question := self.find(typed)) is None:
            names = all_quoted(each.name for each in self)
            raise Refusal(f"The codebook has no question “{typed[:40]}”, only {names}.")
        return question

    def conditions(self, question: Question) -> Iterator[tuple[Question, Condition]]:
        """The question's condition, that of the question on which it depends, and so on."""
        while condition := question.asked_if:
            question = self.require(condition.question)
            yield question, condition

    def is_asked(self, question: Question, answers: Mapping[int, str | None]) -> bool:
        """Whether no earlier answer rules it out. `answers` are by the question's id.

        An earlier question that has no answer rules nothing out, so that adding a filter to a
        codebook sets no judgment aside.
        """
        return all(
            (answer := answers.get(earlier.id)) is None or condition.allows(answer)
            for earlier, condition in self.conditions(question)
        )

    def answer_in_words(self, question: Question, answer: str) -> str:
        """`Negative` or, among several questions, `tone: Negative`. No answer has no words."""
        name = question.short_name(answer)
        return f"{question.name}: {name}" if name and len(self) > 1 else name

    def asked_if_in_words(self, question: Question) -> str:
        """As in `“About the economy?” is Yes`. Empty for a question that is always asked."""
        for earlier, condition in self.conditions(question):
            names = [earlier.short_name(it) for it in condition.labels if it not in earlier.groups]
            verb = "includes" if earlier.is_multiple else "is"
            return f"“{earlier.title}” {verb} {listed(names, conjunction='or')}"
        return ""

    @property
    def noun(self) -> str:
        return self.first.noun

    @property
    def flag_name(self) -> str:
        return FLAG_NAMES[self.first.unit]

    @cached_property
    def flag_key(self) -> str:
        """The key that flags an item. It is 0, unless that could be taken for a label."""
        free = (key for key in FLAG_KEYS if all(it.key.lower() != key for it in chain(*self)))
        return next(key for key in free if not any(each.parse(key) for each in self))


def _capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


DEFAULT_QUESTION = Question(SEVEN_LABELS)
FACT_OR_OPINION = Question(TWO_LABELS)
DEFAULT_CODEBOOK = Codebook((DEFAULT_QUESTION,))
PRESETS = {"default": DEFAULT_CODEBOOK, "fact-opinion": Codebook((FACT_OR_OPINION,))}
