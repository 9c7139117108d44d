"""The two ways in which work stops early without there being a bug."""

from collections.abc import Iterable
from typing import NamedTuple


class Refusal(Exception):
    """A failure that the user can mend. The message names the file, the place and the remedy.

    The window shows `message` alone, so advice that names a flag or a command goes in `hint`.
    """

    readings: tuple["Reading", ...] = ()
    """The likely answers, if it is a question."""

    def __init__(self, message: str, hint: str = "") -> None:
        super().__init__(message)
        self.message = message
        self.hint = hint

    def __str__(self) -> str:
        return f"{self.message} {self.hint}".rstrip()


Said = tuple[str, str]
"""One thing that the user says about files, as an option and its value: `("person", "Ann")`.

The value is empty for an option that takes none.
"""


def pairs(said: Iterable[Said], option: str) -> dict[str, str]:
    """What was said with an option such as `map`, whose values are `A=B`. The last one counts.

    Only the file's side, which is the second for a column, may have a `=` of its own.
    """
    split = str.partition if option == "column" else str.rpartition
    return dict(split(value, "=")[::2] for each, value in said if each == option)


class Reading(NamedTuple):
    """One way to read some files, and what the user says by choosing it."""

    words: str
    said: tuple[Said, ...]


class Ambiguity(Refusal):
    """A question, asked where two readings of a file would give different figures.

    The window offers the readings, and the command line prints a whole command for each.
    """

    def __init__(self, message: str, readings: Iterable[Reading] = (), hint: str = "") -> None:
        super().__init__(message, hint)
        self.readings = tuple(readings)


class Cancelled(Exception):
    """Raised by a progress callback to stop the work that called it."""


class MissingData(Refusal):
    """The study lacks what a method learns from."""
