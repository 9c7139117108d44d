"""Reading and changing a study's codebook."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from core.base.errors import Refusal
from core.base.imports import on_first_use
from core.base.wording import all_quoted, counted, listed, spelled_out
from core.coding.codebook.checking import Fault, fault_at, make_codebook
from core.coding.codebook.guidelines import guidelines_source, is_stock, update_open_rounds
from core.coding.codebook.labels import Fate
from core.coding.codebook.questions import Codebook, Question
from core.coding.codebook.revisions import (
    CodebookRevision,
    LabelUse,
    Renames,
    Revision,
    revise_codebook,
)
from core.coding.store.codebook import about as about
from core.coding.store.codebook import about_each_question as about_each_question
from core.coding.store.codebook import load_codebook as load_codebook
from core.coding.store.codebook import load_question as load_question
from core.coding.store.codebook import store_revision, stored_labels
from core.coding.store.rounds import all_plans, has_answers, workloads
from core.study.file import Study
from core.tables.mapping import TableMapping

with on_first_use():
    from core.coding.codebook import label_table
    from core.coding.merging import rows as judgment_rows


def label_uses(study: Study) -> dict[int, LabelUse]:
    """By the question's id."""
    sent = (each.number for each in all_plans(study) if each.is_sent and not each.is_closed)
    out = [each for each in sent if any(block.remaining for block in workloads(study, each))]
    uses, by_question = {}, stored_labels(study)
    for question in load_codebook(study):
        stored = by_question[question.id]
        if out:
            stored |= {each.label for each in question} | {each.label for each in question.former}
        uses[question.id] = LabelUse(frozenset(stored), max(out, default=None))
    return uses


def change_codebook(study: Study, typed: Sequence[Question], renames: Renames) -> list[str]:
    """Return what the user should know of the change."""
    with study.transaction():
        before, uses = load_codebook(study), label_uses(study)
        revision = revise_codebook(before, typed, renames, uses)
        check_survives_sheets(revision.after)
        check_loses_nothing(revision, uses)
        if revision.after == before:
            return ["The codebook is as it was."]
        store_revision(study, revision.after)
        update_open_rounds(study)
        return list(_changes(study, before, revision, uses))


def check_loses_nothing(revision: CodebookRevision, uses: Mapping[int, LabelUse]) -> None:
    out = next(iter(uses.values())).round_out
    where = f", or are in the packets of round {out}" if out else ""
    if names := [each.name for each in revision.stranded]:
        raise Refusal(
            f"The new codebook lacks questions that have been answered{where}: "
            f"{all_quoted(names)}. Keep each, if need be under another name. Nothing was changed.",
            hint=f'Say what it is now called with --rename "{names[0]}=QUESTION".',
        )
    for each in (it for it in revision.kept if it.stranded):
        if each.before.is_multiple and not each.after.is_multiple:
            raise Refusal(
                f"“{each.before.name}” has answers that are not one of its new labels, such as "
                f"“{each.stranded[0]}”, so it must allow several. Nothing was changed."
            )
        whose = f" of “{each.before.name}”" * (len(uses) > 1)
        raise Refusal(
            f"The new codebook lacks labels{whose} that have been given{where}: "
            f"{all_quoted(each.stranded)}. Keep each, or merge it into another. "
            "Nothing was changed.",
            hint=f'Say what it becomes with --rename "{each.stranded[0]}=LABEL"'
            + (f' --question "{each.before.name}".' if whose else "."),
        )


def read_codebook(
    path: Path, mapping: TableMapping | None = None
) -> tuple[Sequence[Question], list[str]]:
    """A table's questions as they were typed, and notes on what was not read."""
    typed = label_table.read_questions(path, mapping or TableMapping())
    try:
        check_survives_sheets(make_codebook(typed.questions))
    except Fault as fault:
        raise Refusal(f"{typed.place_of(fault)}: {fault.message}") from fault
    unread = typed.unread_columns
    notes = [f"{path}: these columns were not read: {all_quoted(unread)}."] if unread else []
    return typed.questions, notes


def describe_table(_: Study, path: Path, mapping: TableMapping) -> str:
    """What a codebook's table holds, for a preview."""
    questions, _notes = read_codebook(path, mapping)
    labels = counted(sum(len(each.labels) for each in questions), "label")
    return f"{path.name} has {counted(len(questions), 'question')} with {labels}."


def check_survives_sheets(codebook: Codebook) -> None:
    for number, question in enumerate(codebook):
        for place, label in enumerate(question):
            for name in filter(None, (*label.names, label.group)):
                if not judgment_rows.tidy_label(name):
                    with fault_at(question=number, label=place):
                        raise Refusal(
                            f"In a table of judgments “{name}” marks an empty cell, so it can't be "
                            "a label or a name. Spell it out, as in “not applicable”."
                        )


def about_awaited(study: Study, codebook: Codebook) -> str:
    """What adding questions does to the open rounds that have been begun, if anything."""
    begun = [
        it.number for it in all_plans(study) if not it.is_closed and has_answers(study, it.number)
    ]
    if not (begun and (added := [each.name for each in codebook if not each.id])):
        return ""
    rounds, them = ("rounds", "them") if begun[1:] else ("round", "it")
    return (
        f"The evaluators of open {rounds} {listed(begun)} are asked {all_quoted(added)} too. "
        f"To leave the {rounds} as before, close {them}."
    )


def _changes(
    study: Study, before: Codebook, revision: CodebookRevision, uses: Mapping[int, LabelUse]
) -> Iterator[str]:
    after = revision.after
    size = (len(after), "question") if len(after) > 1 else (len(after.first), "label")
    yield f"The codebook now has {spelled_out(*size)}."
    for each in revision.kept:
        if uses[each.before.id].stored:
            yield from _changes_to(each)
    if awaited := about_awaited(study, after):
        yield awaited
    if out := uses[before.first.id].round_out:
        yield f"The packets of round {out} show the old labels, and will still merge."
    if not is_stock(guidelines_source(study)):
        yield "Check that your own guidelines still fit the labels."


def _changes_to(revision: Revision) -> Iterator[str]:
    before, after = revision.before, revision.after
    if before.name != after.name:
        yield f"The answers to “{before.name}” are now those to “{after.name}”."
    if before.kind != after.kind:
        yield f"“{after.name}” was {before.kind}, and is now {after.kind}."
    for each in after.former:
        if each not in before.former:
            verb = "is merged into" if each.fate is Fate.MERGED else "is now"
            yield f"“{each.label}” {verb} “{each.successor}”."
    for each in before.former:
        if each.fate is Fate.MERGED and each.label in after:
            yield f"“{each.label}” is no longer merged, and has its judgments back."
    if unused := [each.label for each in before if after.current(each.label) not in after]:
        yield f"Removed {all_quoted(unused)}, which nobody had given."
