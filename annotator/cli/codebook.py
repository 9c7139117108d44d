from collections.abc import Mapping
from pathlib import Path

import click

from annotator.cli.options import PATH, json_option, output_option, pairs_option, study_argument
from annotator.cli.output import note, print_json, print_rows
from core.base.imports import on_first_use
from core.coding.codebook.editing import load_codebook, read_codebook
from core.coding.codebook.labels import PRESETS, Codebook, joined_examples
from core.coding.codebook.revisions import renamed
from core.studies import open_or_create, set_codebook
from core.study.file import Study

with on_first_use():
    from core import exporting


@click.command()
@study_argument
@click.option("--set", "table", type=PATH, metavar="FILE", help="Take the labels from a table.")
@click.option("--preset", type=click.Choice(list(PRESETS)), help="Take one of Aisle's codebooks.")
@pairs_option("--rename", "renames", "OLD=NEW", "Rename a label, or merge it into another.")
@output_option("Write the codebook to a table that --set reads.", required=False)
@json_option
def command(
    study_path: Path,
    table: Path | None,
    preset: str | None,
    renames: Mapping[str, str],
    output: Path | None,
    as_json: bool,
) -> None:
    """Print the labels that evaluators choose from, or change them.

    The table has a column `label`, and may have name, key, definition, examples, group, means and
    short_name. With --set or --preset, STUDY is created if it does not exist.
    """
    if table and preset:
        raise click.UsageError("Give either --set or --preset.")
    labels, notes = read_codebook(table) if table else (list(PRESETS[preset] if preset else ()), [])
    with open_or_create(study_path) if labels else Study(study_path) as study:
        if labels or renames:
            notes += set_codebook(study, labels or renamed(load_codebook(study), renames), renames)
        codebook = load_codebook(study)
        for line in notes:
            note(line)
        if output:
            exporting.export_codebook(study, codebook, output)
            note(f"Wrote the codebook to {output}.")
    if as_json:
        _print_json(codebook)
    else:
        _print_table(codebook)


def _print_json(codebook: Codebook) -> None:
    from core.coding.codebook.label_table import label_record  # the readers are slow to load

    print_json(
        {
            "rows": [label_record(label) for label in codebook],
            "levels": {level: codebook.classes(level) for level in codebook.levels},
            "former": {each.label: codebook.current(each.label) for each in codebook.former},
        }
    )


def _print_table(codebook: Codebook) -> None:
    columns = {
        "Key": [label.key.upper() for label in codebook],
        "Label": [label.label for label in codebook],
        "Name": [label.name for label in codebook],
        "Group": [label.group for label in codebook],
        "Means": [label.means or "" for label in codebook],
        "Definition": [label.definition for label in codebook],
        "Examples": [joined_examples(label.examples) for label in codebook],
    }
    filled = {title: cells for title, cells in columns.items() if any(cells)}
    print_rows(list(filled), zip(*filled.values(), strict=True))
    for each in codebook.former:
        click.echo(f"“{each.label}” counts as “{codebook.current(each.label)}”.")
