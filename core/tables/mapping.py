"""What the user says about files, whichever kind of table they hold, and how values are asked for.

The command line's options, the window's drop-downs and the answers to questions all arrive as
`Said` pairs, which `told` puts into the settings.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from typing import Any, Self

from core.base.errors import Reading, Refusal, Said, pairs
from core.base.wording import listed

LEAVE_OUT = "-"
"""Mapped to this, a value is no answer, and a name is nobody's."""

MOST_READINGS = 8
"""Of one sort, in one question."""


def option(name: str, default: Any, read: Callable[[str], object] = str) -> Any:
    """A field of `Settings` that the option `name` fills. `read` converts a single value."""
    return field(default_factory=lambda: default, metadata={"option": name, "read": read})


@dataclass(frozen=True)
class Settings:
    """Fields that options fill. Pairs and tuples gather values, and of others the last counts."""

    def told(self, said: Sequence[Said]) -> Self:
        """With what the user has said besides."""
        changes: dict[str, Any] = {}
        for each in fields(self):
            now, name = getattr(self, each.name), each.metadata.get("option", "")
            values = [value for option, value in said if option == name]
            match now:
                case Settings():
                    changes[each.name] = now.told(said)
                case Mapping() if values:
                    changes[each.name] = {**now, **pairs(said, name)}
                case tuple() if values:
                    changes[each.name] = (*now, *values)
                case _ if values:
                    changes[each.name] = isinstance(now, bool) or each.metadata["read"](values[-1])
        return replace(self, **changes)


@dataclass(frozen=True)
class FileOptions(Settings):
    """How to read a file, whatever it holds."""

    encoding: str = option("encoding", "")
    """By default, it is detected."""
    sheet: str = option("sheet", "")
    """The one sheet of a workbook to read. By default, all that hold the same kind of table."""

    def __post_init__(self) -> None:
        try:
            b"\0".decode(self.encoding or "utf-8", errors="ignore")
        except (LookupError, ValueError):
            raise Refusal(
                f"“{self.encoding}” is not an encoding. Some are utf-8, cp1252 and mac-roman."
            ) from None


@dataclass(frozen=True, kw_only=True)
class TableMapping(Settings):
    """What a table's columns are and what its values mean, where the user has said."""

    columns: Mapping[str, str] = option("column", {})
    """Our name for a column to the table's."""
    values: Mapping[str, str] = option("map", {})
    """The table's labels, types or votes to ours."""
    file: FileOptions = field(default_factory=FileOptions)


def column_is(ours: str, theirs: str) -> Said:
    return "column", f"{ours}={theirs}"


def mapped(values: Mapping[str, str]) -> tuple[Said, ...]:
    return tuple(("map", f"{theirs}={ours}") for theirs, ours in values.items())


def meanings(
    unknown: Sequence[str],
    labels: Mapping[str, str],
    likely: Iterable[Sequence[str]] = (),
    can_leave_out: bool = True,
) -> list[Reading]:
    """The answers to what some unknown values mean. `labels` are ours, each with its name.

    Those in `likely` have a label for each value, and come first. A lone value may be any label.
    """
    guesses = [*likely, *([it] for it in labels if len(unknown) == 1)][: 2 * MOST_READINGS]
    readings = []
    for guess in guesses:
        meant = dict(zip(unknown, guess, strict=True))
        words = listed(f"“{theirs[:40]}” is {labels.get(it, it)}" for theirs, it in meant.items())
        readings.append(Reading(words, mapped(meant)))
    words = "Leave them out" if unknown[1:] or not labels else "Leave it out"
    left_out = Reading(words, mapped(dict.fromkeys(unknown, LEAVE_OUT)))
    return list(dict.fromkeys([*readings, *[left_out] * can_leave_out]))
