from pathlib import Path
from typing import Any

import click

from annotator.cli.options import (
    PATH,
    json_option,
    labels_option,
    output_option,
    question_option,
    said_by,
    study_about,
    study_argument,
    table_options,
)
from annotator.cli.output import note, print_json, print_rows
from core.base.imports import on_first_use
from core.coding.codebook.editing import load_question
from core.coding.rounds.answer_keys import answer_key, import_key, key_rows, practice_round
from core.tables.mapping import TableMapping

with on_first_use():
    from core import exporting


@click.command()
@study_argument
@question_option
@click.option("--round", type=int, help="By default, the latest practice round.")
@click.option(
    "--set",
    "table",
    type=PATH,
    metavar="FILE",
    help="Take answers from a table with text or id, label and reason.",
)
@output_option("Write the key as a table, to fill in and give to --set.", required=False)
@labels_option
@table_options
@json_option
def command(
    study_path: Path,
    question_name: str | None,
    round: int | None,
    table: Path | None,
    output: Path | None,
    as_json: bool,
    **options: Any,
) -> None:
    """Print or set the answer key of a practice round."""
    with study_about(study_path, question_name) as study:
        number = practice_round(study, round).number
        if table:
            note(import_key(study, number, table, TableMapping().told(said_by(options))))
        if output:
            note(exporting.export_key(study, number, output))
        entries, question = answer_key(study, number), load_question(study)
    columns, rows = key_rows(entries)
    if as_json:
        print_json({"round": number, "rows": [dict(zip(columns, it, strict=True)) for it in rows]})
        return
    if not (table or output):
        shown = ([text, question.short_name(label), reason] for _, text, label, reason in rows)
        print_rows([question.noun.capitalize(), "Label", "Reason"], shown)
    answered = sum(entry.agreed is not None for entry in entries)
    click.echo(
        f"The key of round {number} answers {answered:,} of {len(entries):,} {question.noun}s."
    )
