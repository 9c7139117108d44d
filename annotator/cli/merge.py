from collections.abc import Sequence
from pathlib import Path

import click

from annotator.cli.options import (
    PATH,
    column_option,
    encoding_option,
    evaluator_column_option,
    json_option,
    labels_option,
    person_option,
    sheet_option,
    study_argument,
)
from annotator.cli.output import note, print_json, print_rows, progress_bar
from core.coding.merging.merges import Merged, MergeSettings
from core.coding.merging.rows import ReadingOptions
from core.merging import merge_files
from core.studies import open_or_create, open_or_pretend
from core.tables.input_files import FileOptions


@click.command()
@study_argument
@click.argument("paths", metavar="PATH...", type=PATH, nargs=-1, required=True)
@click.option("--evaluator", metavar="NAME", help="Whose labels they are, if one person's.")
@click.option("--dry-run", is_flag=True, help="Say what it would do, and change nothing.")
@click.option("--replace", is_flag=True, help="Where versions conflict, these files count.")
@labels_option
@click.option("--keys", is_flag=True, help="The files' digits are the keys of the study's labels.")
@click.option(
    "--question",
    "question_name",
    default="",
    metavar="NAME",
    help="The question that the labels answer, if the files don't say.",
)
@column_option
@evaluator_column_option
@click.option(
    "--model", "models", metavar="NAME", multiple=True, help="This name in the files is a model's."
)
@person_option
@click.option(
    "--shared-account", is_flag=True, help="Several evaluators used one account in another tool."
)
@encoding_option
@sheet_option
@json_option
def command(
    study_path: Path,
    paths: tuple[Path, ...],
    evaluator: str | None,
    dry_run: bool,
    replace: bool,
    labels: dict[str, str],
    keys: bool,
    question_name: str,
    columns: dict[str, str],
    evaluator_columns: tuple[str, ...],
    models: tuple[str, ...],
    people: tuple[str, ...],
    shared_account: bool,
    encoding: str,
    sheet: str,
    as_json: bool,
) -> None:
    """Take in packets, other tools' exports, tables of judgments, or folders of them.

    It is safe to repeat, and `aisle undo` takes it back. Sentences that STUDY lacks are added, and
    it is created if need be.
    """
    file = FileOptions(encoding, sheet)
    settings = MergeSettings(
        ReadingOptions(evaluator, columns, evaluator_columns, file=file, question=question_name),
        labels,
        digits_are_keys=keys,
        replaces=replace,
        has_shared_account=shared_account,
        is_model=dict.fromkeys(models, True) | dict.fromkeys(people, False),
    )
    if dry_run:
        _preview(study_path, paths, settings, as_json)
        return
    with open_or_create(study_path) as study, progress_bar() as progress:
        merged = merge_files(study, paths, settings, progress=progress)
    _print_notes(merged)
    if as_json:
        print_json(_as_json(merged) | {"number": merged.number})
    else:
        click.echo("\n".join([*merged.lines, f"In all: {merged.heading}"]))


def _preview(path: Path, paths: Sequence[Path], settings: MergeSettings, as_json: bool) -> None:
    from core.merging import figure_rows, preview_merge

    with open_or_pretend(path) as study, progress_bar() as progress:
        preview = preview_merge(study, paths, settings, progress=progress)
    if preview.obstacle:
        raise preview.obstacle
    assert preview.merged is not None
    _print_notes(preview.merged)
    if as_json:
        figures = {
            name: {"alpha": each.alpha, "standards": each.standards}
            for name, each in (("before", preview.before), ("after", preview.after))
        }
        print_json(_as_json(preview.merged) | figures)
    else:
        click.echo("\n".join([*preview.merged.lines, f"In all: {preview.merged.heading}", ""]))
        print_rows(["", "Now", "After"], figure_rows(preview), numeric=[1, 2])
        click.echo("\nThis was a dry run, so nothing was merged.")


def _print_notes(merged: Merged) -> None:
    for line in merged.notes:
        note(line)
    for conflict in merged.conflicts:
        if conflict.is_about_versions:
            note("\n".join([*conflict.lines(), conflict.advice]))
    if merged.predictions:
        note("To count such a name as a person, merge with --person NAME.")


def _as_json(merged: Merged) -> dict[str, object]:
    return {
        "new": merged.new,
        "changed": merged.changed,
        "missing": merged.missing,
        "added_sentences": merged.added_sentences,
        "models": list(merged.predictions),
        "files": merged.files,
    }
