"""Results go to standard output; progress and notes go to standard error."""

import json
import sys
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager

import click

from core.base.imports import on_first_use
from core.base.progress import Progress, silent
from core.base.wording import counted
from core.coding.rounds.protocol import Round
from core.statistics.estimates import Estimate, Unit
from core.tables.results import Row, Table

with on_first_use():
    from core.base import serialising

UNWRAPPED = 10_000  # columns; in a pipe or a file, a row stays on one line


def note(text: str) -> None:
    click.echo(text, err=True)


def print_json(result: object) -> None:
    """Print a record, or a dictionary that may hold records."""
    click.echo(json.dumps(serialising.plain(result), indent=2, allow_nan=False))


def print_rows(
    header: Sequence[str], rows: Iterable[Sequence[object]], numeric: Collection[int] = ()
) -> None:
    """Print a table, with the `numeric` columns aligned to the right."""
    from rich import box
    from rich.console import Console
    from rich.table import Table as Grid
    from rich.text import Text

    grid = Grid(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for index, title in enumerate(header):
        grid.add_column(
            Text(title), justify="right" if index in numeric else "left", overflow="fold"
        )
    for row in rows:
        grid.add_row(*(Text(str(cell)) for cell in row))
    Console(width=None if sys.stdout.isatty() else UNWRAPPED).print(grid)


def print_table(table: Table) -> None:
    click.secho(f"{table.title}\n", bold=True)
    print_rows(
        ["", *(column.title for column in table.columns)],
        ([row.heading, *map(row.show, table.columns)] for row in table.rows),
        numeric=[i for i, column in enumerate(table.columns, 1) if column.unit is not Unit.TEXT],
    )
    click.echo()
    for line in table.footnotes():
        click.echo(line)
    if table.footnotes():
        click.echo()


def table_json(table: Table) -> dict[str, object]:
    return {
        "title": table.title,
        "note": f"{table.caution} {table.note}".strip(),
        "rows": [row_json(table, row) for row in table.rows],
    }


def row_json(table: Table, row: Row, name_key: str = "name") -> dict[str, object]:
    """A row as JSON. An empty cell is null, so a script can rely on every column's key."""
    fields: dict[str, object] = {name_key: row.name}
    for column in table.columns:
        cell = row.cells.get(column.key)
        if not isinstance(cell, Estimate):
            fields[column.key] = cell if column.unit is Unit.TEXT else None
            continue
        is_count = column.unit is Unit.COUNT and cell.value is not None
        fields[column.key] = round(cell.value or 0) if is_count else cell.value
        if cell.interval:
            fields[f"{column.key}_interval"] = cell.interval
    return {**fields, "note": row.note}


@contextmanager
def progress_bar() -> Iterator[Progress]:
    if not sys.stderr.isatty():
        yield silent
        return

    from rich.console import Console
    from rich.progress import BarColumn, TaskProgressColumn, TextColumn, TimeElapsedColumn
    from rich.progress import Progress as Bar

    stage_name = TextColumn("{task.description}", markup=False)
    columns = stage_name, BarColumn(), TaskProgressColumn(), TimeElapsedColumn()
    with Bar(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task("Starting", total=None)

        def draw(stage: str, done: int, total: int) -> None:
            bar.tasks[task].total = total or None  # update() can't take a total away
            bar.update(task, description=stage, completed=done)

        yield draw


def print_round(round: Round) -> None:
    traits = {"practice": round.protocol.is_practice, "closed": round.is_closed}
    state = "".join(f" ({trait})" for trait, applies in traits.items() if applies)
    click.echo(
        f"Round {round.number}{state}: {counted(round.sentences, round.noun)} in "
        f"{counted(len(round.blocks), 'block')}, {round.shared:,} of them shared.\n"
    )
    rows = (
        [
            it.evaluator + " (left)" * it.has_left + " (excluded)" * it.is_excluded,
            it.size,
            it.labelled,
            it.flagged,
            it.remaining,
        ]
        for it in round.blocks
    )
    print_rows(
        ["Evaluator", f"{round.noun.title()}s", "Labelled", "Flagged", "To do"],
        rows,
        numeric=range(1, 5),
    )


def round_as_json(round: Round) -> dict[str, object]:
    return {
        "round": round.number,
        "is_closed": round.is_closed,
        "protocol": round.protocol,
        "sentences": round.sentences,
        "shared": round.shared,
        "dropped": round.dropped,
        "blocks": round.blocks,
    }
