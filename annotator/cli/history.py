from pathlib import Path

import click

from annotator.cli.options import json_option, study_argument
from annotator.cli.output import print_json, print_rows
from core.status import history
from core.study.file import Study
from core.study.history import HistoryEntry, file_names, what_it_did, when


@click.command()
@study_argument
@json_option
def command(study_path: Path, as_json: bool) -> None:
    """List every import and merge, with the number by which `aisle undo` takes it back."""
    with Study(study_path) as study:
        entries = history(study)
    if as_json:
        print_json({"rows": [entry_json(entry) for entry in entries]})
    elif not entries:
        click.echo("Nothing has been imported or merged yet.")
    else:
        rows = (
            (it.number, it.kind, when(it), file_names(it), what_it_did(it), _state(it))
            for it in entries
        )
        print_rows(["Number", "Kind", "When", "Files", "Brought", ""], rows, numeric=[0])


def entry_json(entry: HistoryEntry) -> dict[str, object]:
    return {
        "number": entry.number,
        "kind": entry.kind,
        "files": entry.files,
        "undone": entry.is_undone,
        "made_at": entry.made_at or None,
    }


def _state(entry: HistoryEntry) -> str:
    return "undone" if entry.is_undone else "" if entry.can_be_undone else "can't be undone"
