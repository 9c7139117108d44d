"""Sentences as tables. `predicted` is always the model's own label, and rows stream."""

import json
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

from core.records.models import Task
from core.records.progress import Progress, silent, tracked
from core.review.filters import MAIN_MODEL, SentenceFilter
from core.study.corrections import remarked_sentences
from core.study.file import Study
from core.study.predictions import chosen_run
from core.study.sentence_rows import exported_sentences, other_columns
from core.workflows.opinion.choosing import named_run
from core.workflows.outputs import export_rows
from core.workflows.review.listing import list_sentences, load_labels

Columns = list[str]
Rows = Iterator[list[object]]

_OF_SENTENCE = ("id", "text", "predicted", "confidence", "corrected", "note", "tags")
_OF_DOCUMENT = ("document", "kind", "title", "type", "source", "date", "split")
_OF_CORRECTION = ("id", "text", "corrected", "predicted", "predicted_then", "corrected_at")


def sentence_rows(study: Study, model: str | None = None) -> tuple[Columns, Rows]:
    """Every sentence, with the columns that its article came with."""
    others = other_columns(study)
    own = [*_OF_SENTENCE, *_OF_DOCUMENT]
    found = exported_sentences(study, named_run(study, Task.SENTENCES, model))
    rows = (_cells(row, own, others) for row in found)
    return _beside(own, others), rows


def correction_rows(study: Study, model: str | None = None) -> tuple[Columns, Rows]:
    """The sentences that have a correction, a note or a tag."""
    columns = [*_OF_CORRECTION, "note", "tags", "document"]
    run = named_run(study, Task.SENTENCES, model)
    found = exported_sentences(study, run, remarked_sentences(study))
    return columns, (_cells(row, columns) for row in found)


def export_view(study: Study, view: SentenceFilter, path: Path, progress: Progress = silent) -> int:
    """Write all that the view lists, in its order, and return how many rows that is."""
    listing = list_sentences(study, view)
    added = [("gold", listing.gold)]
    for model in filter(None, [view.model, view.second]):
        if model.name:
            added.append((model.name, load_labels(study, listing.ids, model)))
    others = other_columns(study)
    own = [*_OF_SENTENCE, *_OF_DOCUMENT]

    def rows() -> Rows:
        found = exported_sentences(study, chosen_run(study, MAIN_MODEL), listing.ids)
        for id, row in zip(tracked(listing.ids, "Writing sentences", progress), found, strict=True):
            labels = [column.get(id) for _, column in added]
            yield [*_cells(row, own), *labels, *_cells(row, (), others)]

    columns = _beside(own, [name for name, _ in added], prefix="model")
    return export_rows(study, path, _beside(columns, others), rows())


def _cells(row: Any, own: Iterable[str], others: Sequence[str] = ()) -> list[object]:
    cells = [_tags(row[name]) if name == "tags" else row[name] for name in own]
    return cells + [_parsed(row["extra"]).get(name) for name in others]


def _tags(as_json: str) -> str:
    return "" if as_json == "[]" else ", ".join(json.loads(as_json))


_parsed = lru_cache(maxsize=1)(json.loads)  # an article's sentences come together


def _beside(own: Sequence[str], others: Sequence[str], prefix: str = "article") -> Columns:
    """An article's own `predicted` or `note` takes a prefix, so that it hides none of ours."""
    columns = list(own)
    for name in others:
        while name.casefold() in map(str.casefold, columns):
            name = f"{prefix}_{name}"
        columns.append(name)
    return columns
