"""The options by which `search`, `blocks` and `shares` narrow the corpus to a slice."""

from collections.abc import Sequence

import click

from annotator.cli.options import Decorated

QUERY_HELP = """An example of a QUERY: `immigra* OR "border wall" -mexico`"""


def _pairs(_: click.Context, __: click.Parameter, typed: Sequence[str]) -> list[tuple[str, str]]:
    pairs = [each.partition("=") for each in typed]
    for column, equals, value in pairs:
        if not (column.strip() and equals):
            raise click.BadParameter(
                f"{column + equals + value!r} is not of the form COLUMN=VALUE."
            )
    return [(column.strip(), value.strip()) for column, _equals, value in pairs]


def slice_options(command: Decorated) -> Decorated:
    """Add --where, --from and --to, as the `filters`, `since` and `until` of `typed_slice`."""
    where = click.option(
        "--where",
        "filters",
        metavar="COLUMN=VALUE",
        multiple=True,
        callback=_pairs,
        help="Keep documents with this value, as in type=letter. Repeat it to allow several.",
    )
    since = click.option(
        "--from", "since", metavar="DATE", default="", help="The first year, month or day to keep."
    )
    until = click.option(
        "--to", "until", metavar="DATE", default="", help="The last year, month or day to keep."
    )
    return where(since(until(command)))
