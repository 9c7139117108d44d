from pathlib import Path

import click

from annotator.cli.options import PATH
from annotator.window import launch
from core.base.errors import Refusal


@click.command()
@click.argument("path", metavar="FILE", type=PATH)
def command(path: Path) -> None:
    """Open a study, or an evaluator's packet, in the window."""
    show_window(path)


def show_window(path: Path | None) -> None:
    if reason := launch.missing_display():
        raise Refusal(reason)
    launch.run(path)
