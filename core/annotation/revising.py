"""Changing a codebook that is in use, so that every stored label still means something."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from core.annotation.codebooks import make_codebook
from core.records.codebook import Codebook, Fate, FormerLabel, Label
from core.records.errors import Refusal
from core.records.labels import Level
from core.records.wording import folded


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
