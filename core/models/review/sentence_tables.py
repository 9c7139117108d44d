"""Sentences as tables. `predicted` is always the model's own label, and rows stream."""

import json
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import Any

from core.base.progress import Progress, tracked
from core.models.listing import named_run
from core.models.review.browsing import list_sentences, load_labels
from core.models.review.view import View
from core.models.runs import MAIN_MODEL, Task
from core.models.store.corrections import remarked_sentences
from core.models.store.predictions import chosen_run
from core.models.store.sentence_rows import exported_sentences, other_columns
from core.study.file import Study

Columns = list[str]
_Rows = Iterator[list[object]]

_OF_SENTENCE = ("id", "text", "predicted", "confidence", "corrected", "note", "tags")
_OF_DOCUMENT = ("document", "kind", "title", "type", "source", "date", "split")
_OF_CORRECTION = ("id", "text", "corrected", "predicted", "predicted_then", "corrected_at")


def sentence_rows(study: Study, model: str | None = None) -> tuple[Columns, _Rows]:
    """Every sentence, with the columns that its article came with."""
    others = other_columns(study)
    own = [*_OF_SENTENCE, *_OF_DOCUMENT]
    found = exported_sentences(study, named_run(study, Task.SENTENCES, model))
    rows = (_cells(row, own, others) for row in found)
    return _beside(own, others), rows


def correction_rows(study: Study, model: str | None = None) -> tuple[Columns, _Rows]:
    """The sentences that have a correction, a note or a tag."""
    columns = [*_OF_CORRECTION, "note", "tags", "document"]
    run = named_run(study, Task.SENTENCES, model)
    found = exported_sentences(study, run, remarked_sentences(study))
    return columns, (_cells(row, columns) for row in found)


def view_rows(study: Study, view: View, progress: Progress) -> tuple[Columns, _Rows]:
    """All that a view lists, in its order."""
    listing = list_sentences(study, view)
    added = [("gold", listing.gold)]
    for model in filter(None, [view.model, view.second]):
        if model.name:
            added.append((model.name, load_labels(study, listing.ids, model)))
    others = other_columns(study)
    own = [*_OF_SENTENCE, *_OF_DOCUMENT]

    def rows() -> _Rows:
        found = exported_sentences(study, chosen_run(study, MAIN_MODEL), listing.ids)
        for id, row in zip(tracked(listing.ids, "Writing", progress), found, strict=True):
            labels = [column.get(id) for _, column in added]
            yield [*_cells(row, own), *labels, *_cells(row, (), others)]

    columns = _beside(own, [name for name, _ in added], prefix="model")
    return _beside(columns, others), rows()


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
