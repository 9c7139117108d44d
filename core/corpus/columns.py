"""The columns that a reader looks for, and the names that people give them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from core.records.errors import Refusal
from core.records.imports import NO_COLUMN
from core.records.wording import listed, spelling


@dataclass(frozen=True, slots=True)
class Column:
    name: str
    aliases: tuple[str, ...] = ()
    """Other names for it, the likeliest first."""


TEXT = Column("text", ("sentence", "body", "content", "full text", "sentence text", "article text"))


@dataclass(frozen=True)
class Wanted:
    columns: Sequence[Column]
    chosen: Mapping[str, str]
    """Our name for a column to the table's name for it, where the user has said."""

    def __post_init__(self) -> None:
        ours = [column.name for column in self.columns]
        for name in self.chosen:
            if spelling(name) not in map(spelling, ours):
                raise Refusal(
                    f"“{name}” is not one of Aisle's columns, which are {listed(ours, most=20)}. "
                    f"Put Aisle's name first, as in --column {ours[0]}={name}."
                )

    def find(self, header: Sequence[str]) -> dict[str, str]:
        """Our name to the header's, for each column that is there."""
        theirs = {spelling(name) or name: name for name in reversed(header)}
        chosen = {spelling(ours): name for ours, name in self.chosen.items()}
        found, unnamed = {}, []
        for column in self.columns:
            name = chosen.get(spelling(column.name))
            if name is None:
                unnamed.append(column)
            elif name == NO_COLUMN:
                continue
            elif name in header:
                found[column.name] = name
            elif spelling(name) in theirs:
                found[column.name] = theirs[spelling(name)]
            else:
                unnamed.append(column)
        for column in unnamed:
            names = (theirs.get(spelling(name)) for name in (column.name, *column.aliases))
            if free := next((name for name in names if name and name not in found.values()), ""):
                found[column.name] = free
        return found

    def absent(self, found: Mapping[str, str]) -> list[str]:
        """The columns that the user named and the table lacks."""
        present = {NO_COLUMN, *map(spelling, found.values())}
        return [name for name in self.chosen.values() if not {name, spelling(name)} & present]
