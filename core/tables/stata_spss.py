"""Stata's and SPSS's files as a table's rows, with their value labels and missing values."""

import io
from collections.abc import Iterator
from typing import Any, NamedTuple

from core.tables.input_files import Member, library_errors

READERS = {".dta": "read_dta", ".sav": "read_sav", ".zsav": "read_sav", ".por": "read_por"}
_STARTS = {b"<stata_dta>": "read_dta", b"$FL2": "read_sav", b"$FL3": "read_sav"}
_FIRST_ROWS = 5_000


class Labelled(NamedTuple):
    """A value of a variable that has value labels. Its cell is the label, if it has one."""

    label: Any
    code: Any


def stata_or_spss_reader(member: Member) -> str | None:
    by_start = (name for start, name in _STARTS.items() if member.head.startswith(start))
    return next(by_start, READERS.get(member.path.suffix.lower()))


def stata_or_spss_records(member: Member, reader: str) -> Iterator[tuple[int, dict[str, Any]]]:
    """Each row with its number. A value that the file declares missing is empty."""
    import pyreadstat

    content, done = member.whole(), 0
    while True:
        most = max(done, _FIRST_ROWS)  # each call starts again from the top
        with library_errors(member, "a Stata or SPSS file", "CSV"):
            columns, about = getattr(pyreadstat, reader)(
                io.BytesIO(content),
                output_format="dict",
                row_offset=done,
                row_limit=most,
                **({"encoding": member.options.encoding} if member.options.encoding else {}),
            )
        for name, labels in about.variable_value_labels.items():
            columns[name] = [Labelled(labels.get(code) or code, code) for code in columns[name]]
        rows = list(zip(*columns.values(), strict=True))
        for number, row in enumerate(rows, done + 1):
            yield number, dict(zip(columns, row, strict=True))
        if len(rows) < most:
            return
        done += most
