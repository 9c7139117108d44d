from collections.abc import Callable
from functools import partial
from pathlib import Path

import click

from annotator.cli.options import json_option
from annotator.cli.output import print_json, progress_bar
from core.downloading import fetch_convote, fetch_encoder, fetch_legislators, fetch_wordnet
from core.models.encoder.base import ENCODER, MULTILINGUAL

FETCHES: dict[str, Callable[..., Path]] = {
    "convote": fetch_convote,
    "encoder": partial(fetch_encoder, ENCODER),
    "legislators": fetch_legislators,
    "multilingual": partial(fetch_encoder, MULTILINGUAL),
    "wordnet": fetch_wordnet,
}


@click.command()
@click.argument("name", type=click.Choice(list(FETCHES), case_sensitive=False))
@click.option(
    "--from",
    "source",
    metavar="URL",
    help="A mirror, in place of the official address. For a sentence model, also a folder.",
)
@json_option
def command(name: str, source: str | None, as_json: bool) -> None:
    """Download something once, and print where it is.

    `convote` is a corpus of debates, and `legislators` is the roster of the US Congress, which
    names its speakers. Import both. `wordnet` is used by the paper's similarity classifier.
    `encoder` (330 MB) and `multilingual` (480 MB) are what the sentence models of those names need.
    """
    with progress_bar() as progress:
        path = FETCHES[name](source=source, progress=progress)
    if as_json:
        print_json({"path": path})
    else:
        click.echo(path)
