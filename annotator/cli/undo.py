from pathlib import Path

import click

from annotator.cli.history import entry_json
from annotator.cli.options import json_option, study_argument
from annotator.cli.output import print_json, progress_bar
from core.study.file import Study
from core.study.history import effects, title


@click.command()
@study_argument
@click.argument("number", metavar="[N]", type=int, required=False)
@click.option("--dry-run", is_flag=True, help="Say what it would do, and change nothing.")
@json_option
def command(study_path: Path, number: int | None, dry_run: bool, as_json: bool) -> None:
    """Take back the last import or merge, or number N in `aisle history`.

    A merge's judgments are withdrawn. An import's documents are removed, unless work depends on
    them. The files can then be merged or imported again.
    """
    from core.undoing import preview_undo, undo

    with Study(study_path, read_only=dry_run) as study, progress_bar() as progress:
        undone = (preview_undo if dry_run else undo)(study, number, progress=progress)
    if as_json:
        counts = {"judgments": undone.judgments, "documents": undone.documents}
        print_json(entry_json(undone.entry) | {"undone": not dry_run} | counts)
    else:
        verb = "This would undo" if dry_run else "Undid"
        click.echo("\n".join([f"{verb} {title(undone.entry)}.", *effects(undone)]))
