"""Sentences as tables. `predicted` is always the model's own label, and rows stream."""

import json
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

from core.exchange.tables import write_table
from core.records.progress import Progress, silent, tracked
from core.records.views import View
from core.study.corrections import remarked_sentences
from core.study.file import Study
from core.study.sentence_list import labels_given
from core.study.sentence_rows import exported_sentences, other_columns
from core.workflows.review.listing import list_sentences

Columns = list[str]
Rows = Iterator[list[object]]

_OF_SENTENCE = ("id", "text", "predicted", "confidence", "corrected", "note", "tags")
_OF_DOCUMENT = ("document", "kind", "title", "type", "source", "date", "split")
_OF_CORRECTION = ("id", "text", "corrected", "predicted", "predicted_then", "corrected_at")


def sentence_rows(study: Study) -> tuple[Columns, Rows]:
    """Every sentence, with the columns that its article came with."""
    others = other_columns(study)
    own = [*_OF_SENTENCE, *_OF_DOCUMENT]
    rows = (_cells(row, own, others) for row in exported_sentences(study))
    return _beside(own, others), rows


def correction_rows(study: Study) -> tuple[Columns, Rows]:
    """The sentences that have a correction, a note or a tag."""
    columns = [*_OF_CORRECTION, "note", "tags", "document"]
    found = exported_sentences(study, remarked_sentences(study))
    return columns, (_cells(row, columns) for row in found)


def export_view(study: Study, view: View, path: Path, progress: Progress = silent) -> int:
    """Write all that the view lists, in its order, and return how many rows that is."""
    listing = list_sentences(study, view)
    added = {"gold": listing.gold}
    if view.classifier.name:
        added[view.classifier.name] = labels_given(study, view.classifier, list(listing.ids))
    others = other_columns(study)
    own = [*_OF_SENTENCE, *_OF_DOCUMENT]

    def rows() -> Rows:
        found = exported_sentences(study, listing.ids)
        for id, row in zip(tracked(listing.ids, "Writing sentences", progress), found, strict=True):
            labels = [column.get(id) for column in added.values()]
            yield [*_cells(row, own), *labels, *_cells(row, (), others)]

    return write_table(path, _beside([*own, *added], others), rows())


def _cells(row: Any, own: Iterable[str], others: Sequence[str] = ()) -> list[object]:
    cells = [_tags(row[name]) if name == "tags" else row[name] for name in own]
    return cells + [_parsed(row["extra"]).get(name) for name in others]


def _tags(as_json: str) -> str:
    return "" if as_json == "[]" else ", ".join(json.loads(as_json))


_parsed = lru_cache(maxsize=1)(json.loads)  # an article's sentences come together


def _beside(own: Sequence[str], others: Sequence[str]) -> Columns:
    """An article's own `predicted` or `note` takes a prefix, so that it hides none of ours."""
    columns = list(own)
    for name in others:
        while name.casefold() in map(str.casefold, columns):
            name = f"article_{name}"
        columns.append(name)
    return columns
