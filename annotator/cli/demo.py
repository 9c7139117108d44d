import sys
from pathlib import Path

import click

from annotator.cli.open import show_window
from annotator.cli.options import PATH, json_option
from annotator.cli.output import note, print_json, print_table, progress_bar, table_json
from annotator.window import launch
from core.base.errors import Refusal
from core.base.wording import SAMPLE_NOTICE
from core.sample import NEWCOMER, build_sample, sample_path
from core.study.file import Study


@click.command()
@click.argument("study_path", metavar="[STUDY]", type=PATH, required=False)
@click.option("--no-window", is_flag=True, help="Print the figures, and don't open the sample.")
@click.option(
    "--picture", type=PATH, metavar="FILE", help="Save the window as a PNG instead of opening it."
)
@json_option
def command(study_path: Path | None, no_window: bool, picture: Path | None, as_json: bool) -> None:
    """Build the sample study, print its figures and open it.

    The sample is stored in Aisle's own folder unless you name a STUDY. An existing sample keeps
    your work. With --json, no window opens.
    """
    if picture and picture.suffix.lower() != ".png":
        raise Refusal(f"The picture is a PNG, so its name must end in .png, unlike {picture}.")
    path = study_path or sample_path()
    with progress_bar() as progress:
        build_sample(path, progress=progress)
    _print_summary(path, as_json)
    if picture:
        _save_picture(path, picture)
    elif not (no_window or as_json):
        _open(path)


def _print_summary(path: Path, as_json: bool) -> None:
    from core.sample import sample_summary

    with Study(path) as study:
        tables = sample_summary(study)
    if as_json:
        figures = {table.key: table_json(table) for table in tables}
        print_json({"notice": SAMPLE_NOTICE, "study": path, **figures})
        return
    click.echo(f"{SAMPLE_NOTICE}\n")
    for table in tables:
        print_table(table)
    note(f"The sample is in {path}. On its Label page, the block of “{NEWCOMER}” is yours.")


def _open(path: Path) -> None:
    """Open the sample or, where no window can open, save a picture of it."""
    reason = launch.missing_display()
    if reason is None:
        show_window(path)
        return
    note(reason)
    try:
        _save_picture(path, _picture_beside(path))
    except Refusal as refusal:  # the figures are printed, so the demo has not failed
        note(f"No picture was saved. {refusal}")
    # By its path, since `make run` installs it where the user's shell doesn't look.
    program = sys.argv[0] if Path(sys.argv[0]).stem == "aisle" else "aisle"
    note(f'To open the window: {program} open "{path}"')


def _picture_beside(study_path: Path) -> Path:
    """The picture's path. It keeps the study's suffix, so as not to overwrite another PNG."""
    return study_path.with_name(f"{study_path.name}.png")


def _save_picture(path: Path, picture: Path) -> None:
    launch.save_picture(path, picture)
    note(f"A picture of the window is in {picture}.")
