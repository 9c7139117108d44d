from pathlib import Path
from typing import Any

import click

from annotator.cli.options import (
    QUERY_HELP,
    json_option,
    question_option,
    slice_options,
    study_about,
    study_argument,
)
from annotator.cli.output import note, print_json, print_rows
from core.base.wording import counted
from core.corpus.searching import SearchResult, listed_documents, search_corpus, typed_slice
from core.corpus.slices import ListedDocument
from core.corpus.units import Unit, unit_of

PRINTED = 20


@click.command(epilog=QUERY_HELP)
@study_argument
@question_option
@click.argument("query", default="")
@slice_options
@click.option(
    "--limit",
    type=click.IntRange(0),
    metavar="N",
    help=f"List at most this many documents. By default {PRINTED}, or all of them in JSON.",
)
@json_option
def command(
    study_path: Path, question_name: str | None, limit: int | None, as_json: bool, **conditions: Any
) -> None:
    """Find articles and speeches, and list those with most matches first."""
    chosen = typed_slice(**conditions)
    if limit is None and not as_json:
        limit = PRINTED
    with study_about(study_path, question_name) as study:
        found, unit = search_corpus(study, chosen), unit_of(study)
        rows = [_row(it, found) for it in listed_documents(study, found.documents[:limit])]
    for unknown in found.unknown_values:
        note(f"No document has {unknown}.")
    if as_json:
        print_json({"documents": len(found.documents), "sentences": found.sentences, "rows": rows})
        return
    parts = counted(found.sentences, f"matching {unit}" if found.matches else unit)
    documents = counted(len(found.documents), "document")
    click.echo(f"{documents}." if unit is Unit.DOCUMENT else f"{documents}, with {parts}.")
    if rows:
        click.echo()
        hidden = ("kind", "matches") if unit is Unit.DOCUMENT else ("kind",)
        keys = [key for key in rows[0] if key not in hidden and any(row[key] for row in rows)]
        print_rows(
            [key.title() for key in keys],
            ([row[key] or "" for key in keys] for row in rows),
            numeric=[index for index, key in enumerate(keys) if key == "matches"],
        )
    if len(rows) < len(found.documents):
        note(f"These are the first {len(rows):,}. For more, give --limit.")


def _row(document: ListedDocument, found: SearchResult) -> dict[str, object]:
    return {
        "id": document.key,
        "kind": document.kind,
        "title": document.title,
        "source": document.source,
        "type": document.type,
        "date": document.date,
        "speaker": document.speaker,
        "party": document.party,
        "matches": found.matches.get(document.id),
    }
