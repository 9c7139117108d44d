from pathlib import Path

import click

from annotator.cli.options import PATH, study_argument
from annotator.cli.output import note
from core.base.errors import Refusal
from core.study.file import Study


@click.command()
@study_argument
@click.argument("target", metavar="COPY", type=PATH)
def command(study_path: Path, target: Path) -> None:
    """Save a whole copy of a study, even while it is open."""
    if target.exists():
        raise Refusal(f"{target} already exists. Give the copy another name.")
    with Study(study_path) as study:
        study.save_copy(target)
    note(f"Copied {study_path} to {target}.")
