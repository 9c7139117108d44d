"""Making a codebook from typed labels, and revising it so that stored labels keep a meaning."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from core.base.errors import Refusal
from core.base.wording import folded
from core.coding.codebook.labels import Codebook, Fate, FormerLabel, Label, Level
from core.coding.judgments import FLAG_KEY, FLAG_NAME
from core.coding.rounds.protocol import name_key, tidy_name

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


@dataclass(frozen=True, slots=True)
class LabelUse:
    """What depends on a study's labels."""

    stored: frozenset[str]
    """As they were stored, or may yet come back in packets."""
    round_out: int | None
    """An open round whose packets have not all come back."""


@dataclass(frozen=True, slots=True)
class Revision:
    before: Codebook
    after: Codebook
    stranded: tuple[str, ...]
    """Labels in use that have no place in `after`. Until there are none, it can't be stored."""


def revise(
    old: Codebook, labels: Sequence[Label], renames: Mapping[str, str], use: LabelUse
) -> Revision:
    """`renames` maps old labels to new ones. Two that map to one are merged."""
    if not use.stored:
        return Revision(old, make_codebook(labels), ())
    renames = {find_label(old, before): after for before, after in renames.items()}
    spellings = dict(old.former_spellings) | old.spellings
    new = make_codebook(_with_old_keys(labels, old, renames), avoided_keys=spellings)
    successors = _successors(old, new, renames, use)
    former = [*_still_former(old, new, successors, use), *_newly_former(old, successors)]
    new = replace(new, former=tuple(former))
    new = replace(
        new,
        former=tuple(each for each in former if new.current(each.label) in new),
        former_spellings=tuple(_former_spellings(spellings, new, use)),
    )
    lost = {old.current(label) for label in use.stored if new.current(label) not in new}
    in_order = (*(label.label for label in old), *old.groups)
    return Revision(old, new, tuple(label for label in in_order if label in lost))


def renamed(codebook: Codebook, renames: Mapping[str, str]) -> list[Label]:
    """The labels after some are renamed, or merged into one that is there already."""
    labels = list(codebook)
    for before, after in renames.items():
        before = find_label(codebook, before)
        others = (each for each in labels if each.label != before)
        if any(folded(after) in map(folded, each.names) for each in others):
            labels = [each for each in labels if each.label != before]
        labels = [_renamed(each, before, after) for each in labels]
    return labels


def find_label(codebook: Codebook, typed: str) -> str:
    if label := codebook.parse(typed):
        return label
    raise Refusal(f"“{typed}” is not one of the labels, which are {codebook.in_words}.")


def _renamed(label: Label, before: str, after: str) -> Label:
    if label.label == before != after:
        return replace(label, label=after, name="", short_name="")
    return replace(label, group=after) if label.group == before else label


def _with_old_keys(
    labels: Sequence[Label], old: Codebook, renames: Mapping[str, str]
) -> list[Label]:
    """A label that is given no key keeps the one that evaluators have learned."""
    given = {label.key.lower() for label in labels}
    kept = [each for each in old if each.key.lower() not in given]
    keys = {folded(renames[each.label]): each.key for each in kept if each.label in renames}
    keys |= {folded(each.label): each.key for each in kept if each.label not in renames}
    return [replace(each, key=each.key or keys.get(folded(each.label), "")) for each in labels]


def _successors(
    old: Codebook, new: Codebook, renames: Mapping[str, str], use: LabelUse
) -> dict[str, str]:
    spelled = {folded(name): name for name in (*new.groups, *(each.label for each in new))}
    successors = {
        name: spelled[folded(name)]
        for name in (*old.groups, *(each.label for each in old))
        if name not in new and folded(name) in spelled
    }
    for before, typed in renames.items():
        after = find_label(new, typed)
        if before != after:
            if before in new:
                raise Refusal(f"“{before}” can't both become “{after}” and stay in the codebook.")
            successors[before] = after
    in_use = {old.current(label) for label in use.stored}
    for group in old.groups:  # a group follows its labels, if they stay together
        if group in in_use and group not in new and group not in successors:
            members = (successors.get(each.label, each.label) for each in old.members(group))
            classes = {new.class_of(each, Level.COARSE) for each in members} - {None}
            if len(classes) == 1:
                successors[group] = str(classes.pop())
    return successors


def _still_former(
    old: Codebook, new: Codebook, successors: Mapping[str, str], use: LabelUse
) -> Iterator[FormerLabel]:
    """A merged label that is listed again gets its judgments back."""
    for each in old.former:
        now = old.current(each.label)
        is_taken = each.fate is Fate.RENAMED and each.label in use.stored
        if each.label not in new:
            yield each
        elif is_taken and successors.get(now) != each.label:
            raise Refusal(
                f"“{each.label}” was renamed “{now}”, whose earlier judgments are stored "
                "under it. Give the new label another word. Its name can be anything."
            )


def _newly_former(old: Codebook, successors: Mapping[str, str]) -> Iterator[FormerLabel]:
    sources = Counter(successors.values())
    for before, after in successors.items():
        is_merged = after in old or sources[after] > 1
        yield FormerLabel(before, Fate.MERGED if is_merged else Fate.RENAMED, after)


def _former_spellings(
    earlier: Mapping[str, str], new: Codebook, use: LabelUse
) -> Iterator[tuple[str, str]]:
    for text, label in earlier.items():
        meant = new.current(label)
        if meant not in new:
            continue
        if text not in new.spellings:
            yield text, label
        elif new.spellings[text] != meant and use.round_out:
            raise Refusal(
                f"In the sheets of round {use.round_out}, which are still out, “{text}” stands for "
                f"“{meant}”, so it can't stand for “{new.spellings[text]}” yet. "
                "Choose another key or name, or merge or close that round first."
            )
