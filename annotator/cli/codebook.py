from collections.abc import Mapping
from pathlib import Path
from typing import Any

import click

from annotator.cli.options import (
    PATH,
    json_option,
    output_option,
    pairs_option,
    question_option,
    said_by,
    study_argument,
    table_options,
)
from annotator.cli.output import note, print_json, print_rows
from core.base.imports import on_first_use
from core.coding.codebook.editing import load_codebook, read_codebook
from core.coding.codebook.labels import joined_examples
from core.coding.codebook.questions import PRESETS, Codebook, Question
from core.coding.codebook.revisions import with_renames
from core.studies import open_or_create, set_codebook
from core.study.file import Study
from core.tables.mapping import TableMapping

with on_first_use():
    from core import exporting


@click.command()
@study_argument
@click.option("--set", "table", type=PATH, metavar="FILE", help="Take the codebook from a table.")
@click.option("--preset", type=click.Choice(list(PRESETS)), help="Take one of Aisle's codebooks.")
@pairs_option(
    "--rename", "renames", "OLD=NEW", "Rename a question or a label, or merge a label into another."
)
@question_option
@output_option("Write the codebook to a table that --set reads.", required=False)
@table_options
@json_option
def command(
    study_path: Path,
    table: Path | None,
    preset: str | None,
    renames: Mapping[str, str],
    question_name: str | None,
    output: Path | None,
    as_json: bool,
    **options: Any,
) -> None:
    """Print the questions and labels that evaluators choose from, or change them.

    The table has a column `label`, and may have name, key, definition, examples, group, means and
    short_name. For questions it has question, kind, wording, asked_if and off_scale. With --set or
    --preset, STUDY is created if it does not exist.
    """
    if table and preset:
        raise click.UsageError("Give either --set or --preset.")
    mapping, stock = TableMapping().told(said_by(options)), list(PRESETS[preset] if preset else ())
    typed, notes = read_codebook(table, mapping) if table else (stock, [])
    with open_or_create(study_path) if typed else Study(study_path) as study:
        if typed or renames:
            notes += set_codebook(
                study, *with_renames(load_codebook(study), typed, renames, question_name)
            )
        codebook = load_codebook(study)
        for line in notes:
            note(line)
        if output:
            exporting.export_codebook(study, codebook, output)
            note(f"Wrote the codebook to {output}.")
    chosen = codebook.require(question_name) if question_name else None
    if as_json:
        _print_json(codebook, chosen or codebook.first)
        return
    for question in [chosen] if chosen else codebook:
        if not codebook.is_only_labels:
            condition = f", only if {question.asked_if}" if question.asked_if else ""
            click.secho(
                f"{question.name} ({question.kind}{condition}) {question.wording}".strip(),
                bold=True,
            )
        _print_table(question)
        if question is not codebook.questions[-1]:
            click.echo()


def _print_json(codebook: Codebook, question: Question) -> None:
    from core.coding.codebook.label_table import codebook_records  # the readers are slow to load

    print_json(
        {
            "rows": codebook_records(codebook),
            "levels": {level: question.classes(level) for level in question.levels},
            "former": {each.label: question.current(each.label) for each in question.former},
        }
    )


def _print_table(question: Question) -> None:
    columns = {
        "Key": [label.key.upper() for label in question],
        "Label": [label.label for label in question],
        "Name": [label.name for label in question],
        "Group": [label.group for label in question],
        "Scale": ["off" * label.is_off_scale for label in question],
        "Means": [label.means or "" for label in question],
        "Definition": [label.definition for label in question],
        "Examples": [joined_examples(label.examples) for label in question],
    }
    filled = {title: cells for title, cells in columns.items() if any(cells)}
    print_rows(list(filled), zip(*filled.values(), strict=True))
    for each in question.former:
        click.echo(f"“{each.label}” counts as “{question.current(each.label)}”.")
