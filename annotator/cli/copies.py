from pathlib import Path

import click

from annotator.cli.options import json_option, output_option, study_argument
from annotator.cli.output import note, print_json, print_rows, progress_bar
from core.base.imports import on_first_use
from core.corpus.copies import list_copies
from core.study.file import Study

with on_first_use():
    from core import exporting

PRINTED = 20


@click.command()
@study_argument
@output_option("Write every copy to a table.", required=False)
@json_option
def command(study_path: Path, output: Path | None, as_json: bool) -> None:
    """List reprinted articles and near-identical sentences.

    No text is judged twice, and no model is tested on a copy of what it learned.
    """
    with Study(study_path) as study, progress_bar() as progress:
        copies = list_copies(study, progress=progress)
        written = output and exporting.export_copies(study, copies, output)
    if as_json:
        counts = {"articles": len(copies.articles), "sentences": len(copies.sentences)}
        print_json({**counts, "rows": copies.rows})
    else:
        click.echo(copies.heading)
    if written:
        note(written)
    elif copies.rows and not as_json:
        shown = ([it.kind, it.id, it.copy_of, it.excerpt] for it in copies.rows[:PRINTED])
        print_rows(["Kind", "Id", "Copy of", "Text"], shown)
        if len(copies.rows) > PRINTED:
            note(f"These are the first {PRINTED}. To get them all, give -o FILE.")
