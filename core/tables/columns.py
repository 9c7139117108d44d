"""The columns that a reader looks for, the names that people give them, and escapes in cells."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from core.base.errors import Refusal
from core.base.wording import listed, quoted, spelling

NO_COLUMN = "-"
"""Chosen for one of our columns, this says that the table doesn't have it."""

JOIN = "+"
"""Between the names of columns that together make one, as in `lead+body`."""
_OWN_VALUE = ("name", "rendered", "value", "main", "text", "choices")

MISSING_MARKS = frozenset(["NA", "NaN", "nan", "<NA>", "NaT", "NULL", "#N/A", "\\N"])
"""What R, pandas, Excel and databases write in an empty cell. Case counts, since Nan is a name."""

# Text that already starts with guards gets one more, so that no two texts are written alike.
_FORMULA = re.compile(r"'*[=+\-@\t\r]")
_NEGATIVE = re.compile(r"-[0-9]+(?:\.[0-9]+)?")  # no formula, and R should read it as a number

# What XML can't hold or would change, and the start of any text that looks like its escape.
_UNSTORABLE = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4})")


@dataclass(frozen=True, slots=True)
class InputColumn:
    name: str
    aliases: tuple[str, ...] = ()
    """Other names for it, the likeliest first."""


TEXT = InputColumn(
    "text", ("sentence", "body", "content", "full text", "sentence text", "article text")
)


@dataclass(frozen=True)
class WantedColumns:
    columns: Sequence[InputColumn]
    chosen: Mapping[str, str]
    """Our name for a column to the table's name for it, where the user has said."""
    needs_text: bool = False
    """Whether a row is what has a text, so that rows can be found however deep they lie in JSON."""

    def __post_init__(self) -> None:
        ours = [column.name for column in self.columns]
        for name in self.chosen:
            if spelling(name) not in map(spelling, ours):
                raise Refusal(
                    f"“{name}” is not one of Aisle's columns, which are {listed(ours, most=20)}.",
                    hint=f"Put Aisle's name first, as in --column {ours[0]}={name}.",
                )

    def find(self, header: Sequence[str]) -> dict[str, str]:
        """Our name to the header's, for each column that is there."""
        theirs = _by_spelling(header)
        chosen = {spelling(ours): name for ours, name in self.chosen.items()}
        found, unnamed = {}, []
        for column in self.columns:
            name = chosen.get(spelling(column.name))
            if name is None:
                unnamed.append(column)
            elif name == NO_COLUMN:
                continue
            elif named := _chosen_column(name, header, theirs):
                found[column.name] = named
            else:
                unnamed.append(column)
        for column in unnamed:
            _take(column, theirs, found)
        if paths := [name for name in header if "." in name]:
            _take_nested([column for column in unnamed if column.name not in found], paths, found)
        return found

    @property
    def paths(self) -> list[str]:
        """The dotted names among those that the user gave."""
        parts = (part.strip() for name in self.chosen.values() for part in name.split(JOIN))
        return [part for part in parts if "." in part]

    def absent(self, found: Mapping[str, str]) -> list[str]:
        """The columns that the user named and the table lacks."""
        present = {NO_COLUMN, *map(spelling, found.values())}
        return [name for name in self.chosen.values() if not {name, spelling(name)} & present]

    def find_all(self, table: str, header: Sequence[str]) -> dict[str, str]:
        """As `find`, but a table that lacks a column which the user named is refused."""
        found = self.find(header)
        for name in self.absent(found):
            raise Refusal(f"{table} has no column “{name}”, only {quoted(header)}.")
        return found


def _by_spelling(header: Sequence[str]) -> dict[str, str]:
    """The header's names by their spelling. Of `_id` and `id`, the plain one wins."""
    plain_first = sorted(header, key=str.isalnum, reverse=True)
    return {spelling(name) or name: name for name in reversed(plain_first)}


def _chosen_column(name: str, header: Sequence[str], theirs: Mapping[str, str]) -> str:
    """A column's name, or for several columns their names with `+` between them."""
    if name in header:
        return name
    if JOIN in name:
        parts = [_chosen_column(part.strip(), header, theirs) for part in name.split(JOIN)]
        return JOIN.join(parts) if all(parts) else theirs.get(spelling(name), "")
    return theirs.get(spelling(name), "")


def _take(column: InputColumn, theirs: Mapping[str, str], found: dict[str, str]) -> None:
    names = (theirs.get(spelling(name)) for name in (column.name, *column.aliases))
    if free := next((name for name in names if name and name not in found.values()), ""):
        found[column.name] = free


def _take_nested(
    columns: Sequence[InputColumn], paths: Sequence[str], found: dict[str, str]
) -> None:
    """Find columns among the nested names of JSON.

    `source.name` is the source, and if the text is `fields.body`, the title is `fields.headline`.
    No other nested name is taken, since `author.id` is not the article's id.
    """
    parts = {path: path.rpartition(".") for path in reversed(paths)}
    by_parent = {spelling(p[0]): path for path, p in parts.items() if p[2] in _OWN_VALUE}
    for column in columns:
        _take(column, by_parent, found)
        if column.name == "text" and "text" not in found:
            _take(column, {spelling(p[2]): path for path, p in parts.items()}, found)
    parent = found.get("text", "").rpartition(".")[0]
    beside = {spelling(p[2]): path for path, p in parts.items() if p[0] == parent}
    for column in columns:
        if column.name not in found:
            _take(column, beside, found)


def guarded(text: str) -> str:
    """A CSV cell that no spreadsheet takes for a formula: `=1+1` becomes `'=1+1`."""
    return f"'{text}" if _FORMULA.match(text) and not _NEGATIVE.fullmatch(text) else text


def unguarded(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def workbook_escaped(text: str) -> str:
    """Control characters as a workbook stores them: a form feed becomes `_x000C_`."""
    return _UNSTORABLE.sub(lambda found: f"_x{ord(found[0]):04X}_", text)
