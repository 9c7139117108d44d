from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from annotator.cli.options import (
    json_option,
    judgment_options,
    paths_argument,
    said_by,
    study_argument,
)
from annotator.cli.output import note, print_json, print_rows, progress_bar
from core.coding.merging.merges import THE_STUDY, Merged, MergeSettings
from core.merging import merge_files
from core.studies import open_or_create, open_or_pretend


@click.command()
@study_argument
@paths_argument("PATH...")
@click.option("--evaluator", metavar="NAME", help="Whose labels they are, if one person's.")
@click.option("--dry-run", is_flag=True, help="Say what it would do, and change nothing.")
@click.option("--replace", is_flag=True, help="Where versions conflict, these files count.")
@click.option(
    "--question",
    metavar="NAME",
    help="The question that the labels answer, if the files don't say.",
)
@click.option("--model", metavar="NAME", multiple=True, help="This name in the files is a model's.")
@click.option(
    "--shared-account", is_flag=True, help="Several evaluators used one account in another tool."
)
@judgment_options
@json_option
def command(
    study_path: Path, paths: tuple[Path, ...], dry_run: bool, as_json: bool, **options: Any
) -> None:
    """Take in packets, other tools' exports, tables of judgments, or folders of them.

    It is safe to repeat, and `aisle undo` takes it back. Sentences that STUDY lacks are added, and
    it is created if need be.
    """
    settings = MergeSettings().told(said_by(options))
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
    for line in filter(None, [merged.read, *merged.notes]):
        note(line)
    for conflict in merged.conflicts:
        kept = "The study's labels were kept. To make this file count, merge it with --replace."
        taken = kept if conflict.chosen == THE_STUDY else f"{conflict.chosen} counts."
        note("\n".join([*conflict.lines(), taken]))


def _as_json(merged: Merged) -> dict[str, object]:
    return {
        "new": merged.new,
        "changed": merged.changed,
        "missing": merged.missing,
        "added_sentences": merged.added_sentences,
        "models": list(merged.predictions),
        "files": merged.files,
    }
