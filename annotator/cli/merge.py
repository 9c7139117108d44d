from dataclasses import asdict
from pathlib import Path

import click

from annotator.cli.options import PATH, column_option, json_option, labels_option, study_argument
from annotator.cli.output import note, print_json, progress_bar
from core.workflows.merging import Merged, merge_files
from core.workflows.studies import open_or_create


@click.command()
@study_argument
@click.argument("paths", metavar="PATH...", type=PATH, nargs=-1, required=True)
@click.option("--evaluator", metavar="NAME", help="Whose labels they are, if one person's.")
@labels_option
@column_option
@json_option
def command(
    study_path: Path,
    paths: tuple[Path, ...],
    evaluator: str | None,
    labels: dict[str, str],
    columns: dict[str, str],
    as_json: bool,
) -> None:
    """Take in packets, other tools' exports, tables of judgments, or folders of them.

    Safe to repeat. Sentences that STUDY lacks are added, and it is created if need be.
    """
    with open_or_create(study_path) as study, progress_bar() as progress:
        merged = merge_files(study, paths, evaluator, labels, columns, progress=progress)
    for line in merged.notes:
        note(line)
    if as_json:
        print_json(_as_json(merged))
    else:
        click.echo("\n".join([*merged.lines, f"In all: {merged.heading}"]))


def _as_json(merged: Merged) -> dict[str, object]:
    return {
        "new": merged.new,
        "changed": merged.changed,
        "missing": merged.missing,
        "added_sentences": merged.added_sentences,
        "files": [asdict(file) for file in merged.files],
    }
