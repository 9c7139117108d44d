"""Making a codebook from what was typed: filling in names and keys, and refusing nonsense."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import pairwise

from core.base.errors import Refusal
from core.base.wording import folded, spelling
from core.coding.codebook.labels import Label, as_number
from core.coding.codebook.questions import (
    FLAG_NAMES,
    MOST_KEYS,
    NONE,
    SEPARATOR,
    UNNAMED,
    Codebook,
    Condition,
    Question,
)
from core.coding.rounds.protocol import name_key, tidy_name

MOST_QUESTIONS = 100
MOST_LABELS = 300
LONGEST_NAME = 60
LONGEST_TEXT = 2000

RESERVED_KEYS = {"0": "is the flag", "n": "adds a note", "g": "shows the guidelines",
                 "t": "adds a tag on Review"}  # fmt: skip
_TABLE_COLUMNS = ("id", "aisle id", "text", "before", "after", "document", "evaluator", "question",
                  "note", "seconds")  # fmt: skip
_NOT_A_NAME = re.compile(r"```|[\x00-\x1f]")
_FREE_KEYS = "123456789abfhijkmoquvwxyzcdelprs"  # letters that other pages use come last


class Fault(Refusal):
    """What is wrong with a codebook, and where: the places of the question and of its label."""

    question: int = 0
    label: int | None = None


@contextmanager
def fault_at(**place: int) -> Iterator[None]:
    """Give a refusal the place of the `question` or the `label` that it is about."""
    try:
        yield
    except Refusal as refusal:
        fault = refusal if isinstance(refusal, Fault) else Fault(refusal.message, refusal.hint)
        vars(fault).update(place)
        raise fault from None


def make_codebook(typed: Iterable[Question]) -> Codebook:
    questions = []
    for place, question in enumerate(typed):
        with fault_at(question=place):
            questions.append(make_question(question))
    return in_order(questions)


def in_order(questions: Sequence[Question]) -> Codebook:
    """Questions as a codebook, once their names differ and their conditions look back."""
    if not 1 <= len(questions) <= MOST_QUESTIONS:
        raise Fault(f"A codebook has 1 to {MOST_QUESTIONS} questions, not {len(questions):,}.")
    earlier = Codebook(())
    for place, question in enumerate(questions):
        with fault_at(question=place):
            if any(spelling(each.name) == spelling(question.name) for each in earlier):
                raise Refusal(f"Two questions are called “{question.name}”. Rename or remove one.")
            asked_if = _condition(question, earlier, Codebook(tuple(questions)))
        earlier = Codebook((*earlier, replace(question, asked_if=asked_if)))
    return earlier


def parse_condition(typed: str) -> Condition | None:
    """Read `relevant=yes`, or `topic=tax;jobs` for any of several answers."""
    if not typed.strip():
        return None
    question, _, labels = typed.partition("=")
    parts = tuple(filter(None, map(str.strip, labels.lstrip("=").split(SEPARATOR))))
    if not (question.strip() and parts) or question.rstrip().endswith(("!", "<", ">", "~")):
        raise Refusal(
            f"“{typed[:60]}” is no condition. Write an earlier question and its answer, as in "
            f"relevant=yes, with {SEPARATOR} between several answers."
        )
    return Condition(question.strip(), parts)


def _condition(question: Question, earlier: Codebook, whole: Codebook) -> Condition | None:
    """Its condition in the codebook's spelling. A group stands for its labels, and they for it."""
    if not (typed := question.asked_if):
        return None
    parent = whole.require(typed.question)
    if all(each.name != parent.name for each in earlier):
        raise Refusal(
            f"“{question.name}” is asked only after certain answers to “{parent.name}”, which is "
            "not asked before it. Put that question first, or remove the condition."
        )
    if not typed.labels:
        raise Refusal(f"Choose the answers to “{parent.name}” after which it is asked.")
    allowed: set[Label] = set()
    for name in typed.labels:
        members = parent.members(parent.parse(name) or name)
        if not members:
            raise Refusal(
                f"“{question.name}” is asked only if “{parent.name}” is “{name[:40]}”, which is "
                f"not one of its labels. Those are {parent.in_words}."
            )
        allowed.update(members)
    labels = [each.label for each in parent if each in allowed]
    groups = [each for each in parent.groups if allowed.issuperset(parent.members(each))]
    return Condition(parent.name, (*labels, *groups))


def make_question(typed: Question, avoided_keys: Collection[str] = ()) -> Question:
    """Fill in missing names and keys, and refuse what evaluators or sheets could confuse."""
    name = tidy_name(typed.name)
    _check_question(name, typed)
    labels = _with_groups_spelled_alike([_tidied(label) for label in typed])
    for place, label in enumerate(labels):
        with fault_at(label=place):
            _check_label(label, typed)
            _check_key(label)
    _check_distinct(labels)
    keyed, wording = tuple(_with_keys(labels, avoided_keys)), tidy_name(typed.wording)
    question = replace(
        typed, labels=keyed, name=name, wording=wording, former=(), former_spellings=()
    )
    _check_groups(question)
    if question.kind.is_scale:
        _check_scale(question)
    return question


def _check_question(name: str, typed: Question) -> None:
    if (
        not spelling(name)
        or len(name) > LONGEST_NAME
        or re.search(r"[=;:]", name)
        or _NOT_A_NAME.search(name)
    ):
        fault = f"“{name[:30]}” will not do" if name else "A question has no name"
        raise Refusal(
            f"{fault}. Give the question a short name, such as “tone”, without "
            "= ; or : in it. The whole question goes under its wording."
        )
    if spelling(name) in map(spelling, _TABLE_COLUMNS):
        raise Refusal(
            f"A question can't be called “{name}”, since tables of judgments have another column "
            "of that name. Rename it."
        )
    if len(typed.wording) > LONGEST_TEXT:
        raise Refusal(f"The wording of “{name}” has over {LONGEST_TEXT:,} characters. Shorten it.")
    if not 2 <= len(typed) <= MOST_LABELS:
        this = "this one" if name == UNNAMED else f"“{name}”"
        raise Refusal(
            f"A question has 2 to {MOST_LABELS} labels, and {this} has {len(typed) or 'none'}."
        )


def _check_scale(question: Question) -> None:
    values = list(question.scale.values())
    if len(values) < 2:
        raise Refusal(f"“{question.name}” is a scale, and needs two labels or more that are on it.")
    places = [place for place, each in enumerate(question) if not each.is_off_scale]
    for place, (before, value) in zip(places[1:], pairwise(values), strict=True):
        if (value - before) * (values[1] - values[0]) <= 0:
            with fault_at(label=place):
                raise Refusal(
                    f"“{question.labels[place].label}” is out of order on the scale "
                    f"“{question.name}”. Put the labels in order, or mark it as off the scale."
                )


def _tidied(label: Label) -> Label:
    stored = tidy_name(label.label or label.name)
    return replace(
        label,
        label=stored,
        name=tidy_name(label.name) or stored[:1].upper() + stored[1:],
        short_name=tidy_name(label.short_name),
        key=label.key.strip().removesuffix(".0"),
        definition=tidy_name(label.definition),
        examples=tuple(filter(None, map(tidy_name, label.examples))),
        group=tidy_name(label.group),
    )


def _with_groups_spelled_alike(labels: Sequence[Label]) -> list[Label]:
    spelled = {name_key(label.group): label.group for label in reversed(labels)}
    spelled |= {name_key(label.label): label.label for label in labels if label.label}
    return [replace(label, group=spelled[name_key(label.group)]) for label in labels]


def _check_label(label: Label, question: Question) -> None:
    if not label.label:
        raise Refusal("A row has no label. Give it one, or remove the row.")
    for name in (*label.names, label.group):
        if len(name) > LONGEST_NAME:
            raise Refusal(
                f"“{name[:30]}…” is longer than {LONGEST_NAME} characters. "
                "Shorten it, and say the rest in the definition."
            )
        if _NOT_A_NAME.search(name):
            raise Refusal(f"{name!a} holds markup or a control character. Remove it.")
        if spelling(name) == spelling(FLAG_NAMES[question.unit]):
            raise Refusal(f"“{name}” is always offered, as the flag. Remove it.")
        if question.is_multiple and (SEPARATOR in name or folded(name) == NONE):
            raise Refusal(
                f"“{name}” can't be among several labels: “{SEPARATOR}” stands between them, and "
                f"“{NONE}” is always offered. Rename or remove it."
            )
    if label.is_off_scale and not question.kind.is_scale:
        raise Refusal(
            f"“{label.label}” is off the scale, but its question is no scale. Make the question "
            "ordinal or interval, or remove the mark."
        )
    if sum(map(len, (label.definition, *label.examples))) > LONGEST_TEXT:
        raise Refusal(
            f"The definition and examples of “{label.label}” have over {LONGEST_TEXT:,} "
            "characters. Move some of the text to the guidelines."
        )


def _check_key(label: Label) -> None:
    key = label.key.lower()
    if key == label.label == "0":  # the flag then takes another
        return
    if key in RESERVED_KEYS:
        raise Refusal(
            f"“{label.label}” can't have the key {key.upper()}, which {RESERVED_KEYS[key]}. "
            "Choose another, or leave it empty."
        )
    if key and key not in set(_FREE_KEYS):
        raise Refusal(
            f"“{label.label}” has the key “{label.key[:20]}”. "
            "A key is one digit from 1 to 9, or one letter from A to Z."
        )


def _check_distinct(labels: Sequence[Label]) -> None:
    names: dict[str, int] = {}
    keys: dict[str, int] = {}
    for index, label in enumerate(labels):
        with fault_at(label=index):
            for name in label.names:
                if names.setdefault(folded(name), index) != index:
                    raise Refusal(f"Two labels are called “{name}”. Rename or remove one.")
            if label.key and (other := keys.setdefault(label.key.lower(), index)) != index:
                raise Refusal(
                    f"“{labels[other].label}” and “{label.label}” both have the key "
                    f"{label.key.upper()}. Give each its own."
                )


def _check_groups(question: Question) -> None:
    groups = {folded(label.group): label.group for label in question if label.group}
    for place, label in enumerate(question):
        for group in filter(None, (groups.get(folded(name)) for name in label.names)):
            if question.members(group) != (label,):
                with fault_at(label=place):
                    raise Refusal(
                        f"“{group}” is both a label and a group of other labels, so a judgment of "
                        f"“{group}” could mean either. Rename one of them."
                    )


def _with_keys(labels: Sequence[Label], avoided: Collection[str]) -> Iterable[Label]:
    """The labels with keys in their order, unless there are too many for keys.

    A label that is itself a key, as on a scale from 0 to 4, gets that key. On one from −1 to 1
    none does, since the keys would be out of order.
    """
    if len(labels) > MOST_KEYS:
        return labels
    free = sorted(_FREE_KEYS, key=lambda key: key in avoided)
    free = [key for key in free if all(key != label.key.lower() for label in labels)]
    own = {it.label for it in labels if not it.key and it.label.lower() in (*free, "0")}
    if any(len(it.label) > 1 and as_number(it.label) is not None for it in labels):
        own.clear()
    others = (key for key in free if key not in map(str.lower, own))
    return [
        replace(it, key=it.key or (it.label if it.label in own else next(others))) for it in labels
    ]
