import click

from annotator.cli.options import json_option
from annotator.cli.output import print_json, progress_bar
from core.workflows.fetching import fetch_convote, fetch_wordnet

FETCHES = {"convote": fetch_convote, "wordnet": fetch_wordnet}


@click.command()
@click.argument("name", type=click.Choice(list(FETCHES), case_sensitive=False))
@click.option("--from", "url", metavar="URL", help="A mirror, in place of the official address.")
@json_option
def command(name: str, url: str | None, as_json: bool) -> None:
    """Download ConVote or WordNet once, and print where it is."""
    with progress_bar() as progress:
        path = FETCHES[name](url=url, progress=progress)
    if as_json:
        print_json({"path": path})
    else:
        click.echo(path)
