"""Revising a codebook so that stored answers keep a meaning."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from core.base.errors import Refusal
from core.base.wording import folded, listed, spelling
from core.coding.codebook.checking import fault_at, in_order, make_question
from core.coding.codebook.labels import Fate, FormerLabel, Label, Level
from core.coding.codebook.questions import UNNAMED, Codebook, Question
from core.coding.rounds.protocol import tidy_name


@dataclass(frozen=True, slots=True)
class LabelUse:
    """What depends on a question's labels."""

    stored: frozenset[str]
    """As they were stored, or may yet come back in packets."""
    round_out: int | None
    """An open round whose packets have not all come back."""


@dataclass(frozen=True, slots=True)
class Revision:
    """One question before and after a change."""

    before: Question
    after: Question
    stranded: tuple[str, ...]
    """Labels in use that have no place in `after`. Until there are none, it can't be stored."""


@dataclass(frozen=True, slots=True)
class CodebookRevision:
    after: Codebook
    kept: tuple[Revision, ...]
    """Of the questions that were there before."""
    stranded: tuple[Question, ...]
    """Questions in use that have no place in `after`."""


Renames = Mapping[int, Mapping[str, str]]
"""By a question's id, what its old labels become."""


def revise_codebook(
    old: Codebook, typed: Sequence[Question], renames: Renames, uses: Mapping[int, LabelUse]
) -> CodebookRevision:
    """A typed question continues the old one whose id it has, or else whose name."""
    ids = _continued(old, typed)
    questions, kept = [], []
    for place, question in enumerate(Codebook(tuple(typed)).asked_of(old.first.unit)):
        with fault_at(question=place):
            if before := old.by_id.get(ids[place]):
                kept.append(revise(before, question, renames.get(before.id, {}), uses[before.id]))
            questions.append(kept[-1].after if before else make_question(replace(question, id=0)))
    stranded = (each for each in old if each.id not in ids and uses[each.id].stored)
    after = in_order(questions)
    revisions = (replace(it, after=after.require(it.after.name)) for it in kept)
    return CodebookRevision(after, tuple(revisions), tuple(stranded))


def _continued(old: Codebook, typed: Sequence[Question]) -> list[int]:
    """For each typed question, the id of the old one that it continues, or 0."""
    free = {spelling(it.name): it.id for it in old if all(it.id != new.id for new in typed)}
    ids = [it.id or free.pop(spelling(it.name), 0) for it in typed]
    if len(old) == 1 and not any(ids):
        # A study's one question may gain a name or lose it. Two names may be two things, though.
        alike = [
            place
            for place, it in enumerate(typed)
            if UNNAMED in (it.name, old.first.name)
            and (len(typed) == 1 or all(it.parse(each.label) for each in old.first))
        ]
        if len(alike) == 1:
            ids[alike[0]] = old.first.id
    return ids


def revise(old: Question, typed: Question, renames: Mapping[str, str], use: LabelUse) -> Revision:
    """`renames` maps old labels to new ones. Two that map to one are merged."""
    names = dict.fromkeys(it for it in (*old.former_names, old.name) if it != tidy_name(typed.name))
    typed = replace(typed, id=old.id, former_names=tuple(names))
    if not use.stored:
        return Revision(old, make_question(typed), ())
    if typed.is_multiple:
        parts = frozenset(it for answer in use.stored for it in old.labels_in(answer))
        use = replace(use, stored=parts)
    renames = {find_label(old, before): after for before, after in renames.items()}
    spellings = dict(old.former_spellings) | old.spellings
    keyed = replace(typed, labels=_with_old_keys(typed.labels, old, renames))
    new = make_question(keyed, avoided_keys=spellings)
    successors = _successors(old, new, renames, use)
    former = [*_still_former(old, new, successors, use), *_newly_former(old, successors)]
    new = replace(new, former=tuple(former))
    new = replace(
        new,
        former=tuple(each for each in former if new.current(each.label) in new),
        former_spellings=tuple(_former_spellings(spellings, new, use)),
    )
    lost = {old.current(label) for label in use.stored if new.current(label) not in new}
    in_order = dict.fromkeys([*old.classes(Level.FINE), *old.groups, *sorted(lost)])
    return Revision(old, new, tuple(label for label in in_order if label in lost))


def with_renames(
    old: Codebook, typed: Sequence[Question], renames: Mapping[str, str], question: str | None
) -> tuple[list[Question], Renames]:
    """What to revise by, where `renames` has old names of questions and of labels alike.

    Without `typed` questions the old ones are kept. A label is that of the named `question`, or
    else of the only one that has it.
    """
    questions = list(typed or old)
    of_labels: dict[int, dict[str, str]] = defaultdict(dict)
    for before, after in renames.items():
        among = [old.require(question)] if question else list(old)
        owners = [each for each in among if each.parse(before)]
        if not owners and (named := old.find(before)):
            questions = _with_question_renamed(questions, named, after)
        elif len(owners) == 1 or len(among) == 1:
            of_labels[(owners or among)[0].id][before] = after
        else:
            whose = (
                f"is a label of {listed(it.name for it in owners)}"
                if owners
                else "is no question or label"
            )
            raise Refusal(
                f"“{before}” {whose}.", hint="Say whose label it is with --question NAME."
            )
    if not typed:
        questions = [replace(it, labels=tuple(renamed(it, of_labels[it.id]))) for it in questions]
    return questions, of_labels


def _with_question_renamed(
    questions: Sequence[Question], old: Question, name: str
) -> list[Question]:
    def is_it(question: Question) -> bool:
        return question.id == old.id or (
            not question.id and spelling(question.name) == spelling(name)
        )

    if not any(map(is_it, questions)):
        raise Refusal(f"The new codebook has no question “{name}”.")
    return [replace(it, name=name, id=old.id) if is_it(it) else it for it in questions]


def renamed(question: Question, renames: Mapping[str, str]) -> list[Label]:
    """The labels after some are renamed, or merged into one that is there already."""
    labels = list(question)
    for before, after in renames.items():
        before = find_label(question, before)
        others = (each for each in labels if each.label != before)
        if any(folded(after) in map(folded, each.names) for each in others):
            labels = [each for each in labels if each.label != before]
        labels = [_renamed(each, before, after) for each in labels]
    return labels


def find_label(question: Question, typed: str) -> str:
    if label := question.parse(typed):
        return label
    raise Refusal(f"“{typed}” is not one of the labels, which are {question.in_words}.")


def _renamed(label: Label, before: str, after: str) -> Label:
    if label.label == before != after:
        return replace(label, label=after, name="", short_name="")
    return replace(label, group=after) if label.group == before else label


def _with_old_keys(
    labels: Sequence[Label], old: Question, renames: Mapping[str, str]
) -> tuple[Label, ...]:
    """A label that is given no key keeps the one that evaluators have learned."""
    given = {label.key.lower() for label in labels}
    kept = [each for each in old if each.key.lower() not in given]
    keys = {folded(renames[each.label]): each.key for each in kept if each.label in renames}
    keys |= {folded(each.label): each.key for each in kept if each.label not in renames}
    return tuple(replace(it, key=it.key or keys.get(folded(it.label), "")) for it in labels)


def _successors(
    old: Question, new: Question, renames: Mapping[str, str], use: LabelUse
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
    old: Question, new: Question, successors: Mapping[str, str], use: LabelUse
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


def _newly_former(old: Question, successors: Mapping[str, str]) -> Iterator[FormerLabel]:
    sources = Counter(successors.values())
    for before, after in successors.items():
        is_merged = after in old or sources[after] > 1
        yield FormerLabel(before, Fate.MERGED if is_merged else Fate.RENAMED, after)


def _former_spellings(
    earlier: Mapping[str, str], new: Question, use: LabelUse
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
