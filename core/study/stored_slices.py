"""A slice as a study stores it."""

from collections.abc import Mapping
from typing import Any

from core.records.slices import Filter, Slice


def stored_slice(chosen: Slice) -> dict[str, object]:
    """For JSON. The keys are part of the file's format."""
    return {
        "query": chosen.query,
        "filters": [[it.column, it.values] for it in chosen.filters],
        "since": chosen.since,
        "until": chosen.until,
        "only_matching": chosen.only_matching,
    }


def slice_from_stored(stored: Mapping[str, Any]) -> Slice:
    filters = tuple(Filter(column, tuple(values)) for column, values in stored["filters"])
    return Slice(
        stored["query"], filters, stored["since"], stored["until"], stored["only_matching"]
    )
