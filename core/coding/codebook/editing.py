"""Reading and changing a study's codebook."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from core.base.errors import Refusal
from core.base.imports import on_first_use
from core.base.wording import listed, spelled_out
from core.coding.codebook.guidelines import guidelines_source, is_stock, update_open_rounds
from core.coding.codebook.labels import Codebook, Fate, Label
from core.coding.codebook.revisions import LabelUse, Revision, make_codebook, revise
from core.coding.store.codebook import load_codebook as load_codebook
from core.coding.store.codebook import revise_codebook, stored_labels
from core.coding.store.rounds import all_rounds
from core.study.file import Study

with on_first_use():
    from core.coding.codebook import label_table
    from core.coding.merging import rows as judgment_rows


def label_use(study: Study) -> LabelUse:
    stored = stored_labels(study)
    out = [r.number for r in all_rounds(study) if r.is_sent and r.remaining and not r.is_closed]
    if out:
        codebook = load_codebook(study)
        stored |= {each.label for each in codebook} | {each.label for each in codebook.former}
    return LabelUse(frozenset(stored), max(out, default=None))


def change_labels(
    study: Study, labels: Sequence[Label], renames: Mapping[str, str] | None = None
) -> list[str]:
    """`renames` says what old labels become. Return what the user should know of it."""
    with study.transaction():
        use = label_use(study)
        revision = revise(load_codebook(study), labels, renames or {}, use)
        _check_survives_sheets(revision.after)
        if stranded := revision.stranded:
            where = f", or are in the packets of round {use.round_out}" if use.round_out else ""
            raise Refusal(
                f"The new codebook lacks labels that have been given{where}: "
                f"{_quoted(stranded)}. Keep each, or merge it into another. Nothing was changed.",
                hint=f'Say what it becomes with --rename "{stranded[0]}=LABEL".',
            )
        if revision.after == revision.before:
            return ["The codebook is as it was."]
        revise_codebook(study, revision.after)
        update_open_rounds(study)
        return list(_changes(study, revision, use))


def read_codebook(path: Path) -> tuple[list[Label], list[str]]:
    """A table's labels as they were typed, and notes on what was not read."""

    labels, ignored = label_table.read_labels(path)
    try:
        make_codebook(labels)
    except Refusal as refusal:
        raise Refusal(f"{path}: {refusal.message}") from refusal
    return labels, [f"{path}: these columns were not read: {_quoted(ignored)}."] if ignored else []


def _check_survives_sheets(codebook: Codebook) -> None:

    for name in (*codebook.groups, *(name for label in codebook for name in label.names)):
        if not judgment_rows.tidy_label(name):
            raise Refusal(
                f"In a table of judgments “{name}” marks an empty cell, so it can't be a label "
                "or a name. Spell it out, as in “not applicable”."
            )


def _changes(study: Study, revision: Revision, use: LabelUse) -> Iterator[str]:
    before, after = revision.before, revision.after
    yield f"The codebook now has {spelled_out(len(after), 'label')}."
    if use.stored:
        for each in after.former:
            if each not in before.former:
                verb = "is merged into" if each.fate is Fate.MERGED else "is now"
                yield f"“{each.label}” {verb} “{each.successor}”."
        for each in before.former:
            if each.fate is Fate.MERGED and each.label in after:
                yield f"“{each.label}” is no longer merged, and has its judgments back."
        if unused := [each.label for each in before if after.current(each.label) not in after]:
            yield f"Removed {_quoted(unused)}, which nobody had given."
    if use.round_out:
        yield f"The packets of round {use.round_out} show the old labels, and will still merge."
    if not is_stock(guidelines_source(study)):
        yield "Check that your own guidelines still fit the labels."


def _quoted(names: Sequence[str]) -> str:
    return listed((f"“{name}”" for name in names), most=len(names))
