"""Making a codebook from labels as a user typed them."""

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace

from core.records.answers import FLAG_KEY, FLAG_NAME
from core.records.codebook import Codebook, Label
from core.records.errors import Refusal
from core.records.rounds import name_key, tidy_name
from core.records.wording import folded

MOST_LABELS = 24
LONGEST_NAME = 60
LONGEST_TEXT = 2000

RESERVED_KEYS = {FLAG_KEY: "flags a sentence", "n": "adds a note", "g": "shows the guidelines",
                 "t": "tags a sentence"}  # fmt: skip
_NOT_A_NAME = re.compile(r"```|[\x00-\x1f]")
_FREE_KEYS = "123456789abfhijkmoquvwxyzcdelprs"  # letters that other pages use come last


def make_codebook(labels: Sequence[Label], avoided_keys: Collection[str] = ()) -> Codebook:
    """Fill in missing names and keys, and refuse what evaluators or sheets could confuse."""
    if not 2 <= len(labels) <= MOST_LABELS:
        raise Refusal(
            f"A codebook has 2 to {MOST_LABELS} labels, and this one has {len(labels) or 'none'}."
        )
    labels = _with_groups_spelled_alike([_tidied(label) for label in labels])
    for label in labels:
        _check_label(label)
    _check_distinct(labels)
    codebook = Codebook(tuple(_with_keys(labels, avoided_keys)))
    _check_groups(codebook)
    return codebook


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


def _check_label(label: Label) -> None:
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
        if folded(name) == folded(FLAG_NAME):
            raise Refusal(f"“{FLAG_NAME}” is always offered, with the key {FLAG_KEY}. Remove it.")
    if sum(map(len, (label.definition, *label.examples))) > LONGEST_TEXT:
        raise Refusal(
            f"The definition and examples of “{label.label}” have over {LONGEST_TEXT:,} "
            "characters. Move some of the text to the guidelines."
        )
    key = label.key.lower()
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
        for name in label.names:
            if names.setdefault(folded(name), index) != index:
                raise Refusal(f"Two labels are called “{name}”. Rename or remove one.")
        if label.key and (other := keys.setdefault(label.key.lower(), index)) != index:
            raise Refusal(
                f"“{labels[other].label}” and “{label.label}” both have the key "
                f"{label.key.upper()}. Give each its own."
            )


def _check_groups(codebook: Codebook) -> None:
    for group in {label.group for label in codebook if label.group}:
        namesakes = [label for label in codebook if folded(group) in map(folded, label.names)]
        if namesakes and tuple(namesakes) != codebook.members(group):
            raise Refusal(
                f"“{group}” is both a label and a group of other labels, so a judgment of "
                f"“{group}” could mean either. Rename one of them."
            )


def _with_keys(labels: Sequence[Label], avoided: Collection[str]) -> Iterable[Label]:
    """A label that is itself a key, as on a scale from 1 to 5, gets that key."""
    free = sorted(_FREE_KEYS, key=lambda key: key in avoided)
    free = [key for key in free if all(key != label.key.lower() for label in labels)]
    own = {label.label for label in labels if not label.key and label.label.lower() in free}
    others = (key for key in free if key not in map(str.lower, own))
    for label in labels:
        yield replace(label, key=label.key or (label.label if label.label in own else next(others)))
