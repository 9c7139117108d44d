"""What the table dialog needs of each kind of file, and what the user has said about the files."""

import os
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, ClassVar, Self

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QPlainTextEdit, QWidget

from annotator.window.session import Session
from annotator.window.widgets.drop_downs import DropDown, one_of
from core.base.errors import Reading, Said, pairs
from core.tables.columns import JOIN, NO_COLUMN, WantedColumns
from core.tables.decoding import ENCODINGS
from core.tables.mapping import FileOptions, column_is
from core.tables.outline import TableOutline

MOST_VALUES = 40
"""Of labels, names and the like, how many get a drop-down."""

Rehearsal = tuple[Callable[..., Any], *tuple[Any, ...]]
"""A workflow and its arguments."""


@dataclass(frozen=True)
class Outcome:
    """What the dialog says of a rehearsal."""

    heading: str
    """What will happen."""
    problem: str = ""
    """A question, or another reason why nothing can happen yet."""
    readings: Sequence[Reading] = ()
    remark: str = ""
    offer: str = ""
    """The name of another kind, which the remark proposes."""
    details: Mapping[str, Callable[[], QWidget]] = field(default_factory=dict)
    """Tabs, by their titles."""


class Kind(QObject):
    """Some files, taken as one kind of thing. Its settings are rebuilt from what was said."""

    changed = Signal()

    name: ClassVar[str]
    """As in “Read these as judgments”."""
    title: str
    verb: str
    footer: QWidget

    def __init__(self, session: Session, paths: Sequence[Path]) -> None:
        super().__init__()
        self.session, self.paths = session, list(paths)
        self.answers: list[Reading] = []
        """Those to questions have words. The others show in their drop-downs."""
        self.table = TableOutline()
        self.outcome: Outcome | None = None
        self.rehearsed: Rehearsal | None = None
        self._found: dict[str, str] = {}
        """The columns as Aisle takes them where the user says nothing."""
        try:
            self._folder = os.path.commonpath([it if it.is_dir() else it.parent for it in paths])
        except ValueError:  # they are on different drives
            self._folder = ""

    # What each kind supplies

    @classmethod
    def of(cls, session: Session, paths: Sequence[Path]) -> list[Self]:
        """One for all the files, or one for each, if each has its own settings."""
        return [cls(session, paths)]

    def wanted(self) -> WantedColumns | None:
        """The columns to look for in the first file, unless that is known to be no table."""
        raise NotImplementedError

    def rehearsal(self) -> Rehearsal:
        raise NotImplementedError

    def take(self, preview: Any) -> Outcome:
        """Take in the result of `rehearsal`."""
        raise NotImplementedError

    def roles(self) -> list[DropDown]:
        """One for each column of `table`, or none if its columns are fixed."""
        raise NotImplementedError

    def choices(self) -> Iterable[DropDown]:
        """Those that need an answer come first. It is called once there is an outcome."""
        raise NotImplementedError

    def start(self, window: QWidget) -> None:
        raise NotImplementedError

    @property
    def is_ready(self) -> bool:
        return self.rehearsed == self.rehearsal() and not (self.outcome and self.outcome.problem)

    @property
    def next_rehearsal(self) -> Rehearsal | None:
        return None if self.rehearsed == self.rehearsal() else self.rehearsal()

    # What was said

    @property
    def said(self) -> list[Said]:
        return [each for answer in self.answers for each in answer.said]

    @property
    def file_options(self) -> FileOptions:
        return FileOptions().told(self.said)

    def tell(self, reading: Reading | None, instead_of: Collection[Said] = ()) -> None:
        """An earlier answer that loses a part loses its words too, which are no longer true."""
        answers = []
        for answer in self.answers:
            kept = tuple(each for each in answer.said if each not in instead_of)
            answers.append(answer if kept == answer.said else Reading("", kept))
        self.answers = [it for it in (*answers, reading) if it and it.said]
        self.changed.emit()

    def choose(self, drop_down: DropDown, reading: Reading) -> None:
        others = {each for it in drop_down.readings for each in it.said}
        others.update(each for each in self.said if each[0] in drop_down.resets)
        self.tell(Reading("", reading.said), others - {*reading.said})

    # What all kinds share

    def short(self, text: str) -> str:
        """A text without the folder that the files share."""
        return text.replace(self._folder + os.sep, "") if len(self._folder) > 1 else text

    def notes(self, lines: Sequence[str]) -> dict[str, Callable[[], QWidget]]:
        def page() -> QWidget:
            notes = QPlainTextEdit(
                self.short("\n".join(lines)), readOnly=True, tabChangesFocus=True
            )
            notes.setAccessibleName("Notes")
            return notes

        return {"Notes": page} if lines else {}

    def file_choices(self) -> Iterator[DropDown]:
        table, said = self.table, self.file_options
        if len(table.sheets) > 1 or said.sheet:
            sheets = [("All that fit", ""), *((it, it) for it in table.sheets or [said.sheet])]
            yield one_of("", "Sheet", "Sheet", "sheet", sheets, said.sheet)
        if table.encoding:
            detected = "As detected" if said.encoding else ENCODINGS.get(table.encoding)
            names = sorted((name, it) for it, name in ENCODINGS.items() if name != detected)
            encodings = [(detected or table.encoding.upper(), ""), *names]
            yield one_of("", "Encoding", "Encoding", "encoding", encodings, said.encoding)

    def set_table(self, table: TableOutline) -> None:
        said, self.table = pairs(self.said, "column"), table
        hidden = {k: it for k, it in self._found.items() if k in said or it in said.values()}
        self._found = hidden | {k: it for k, it in table.columns.items() if k not in said}

    @property
    def columns(self) -> dict[str, list[str]]:
        """For each of our columns, the table's that make it up. It follows a choice at once."""
        said, header = pairs(self.said, "column"), self.table.header
        found = {ours: it for ours, it in self._found.items() if it not in said.values()}
        return {
            ours: [it] if it in header else it.split(JOIN)
            for ours, it in (found | said).items()
            if it != NO_COLUMN
        }

    def role(
        self,
        name: str,
        ours: Sequence[str],
        more: Sequence[Reading] = (),
        current: Reading | None = None,
        always: tuple[Said, ...] = (),
    ) -> DropDown:
        """The drop-down above a column: no role, one of `ours`, or one of `more`.

        `current` is the one of `more` that holds, if any, and every reading also says `always`.
        """
        said, columns = pairs(self.said, "column"), self.columns
        own = next((it for it in ours if name in columns.get(it, ())), "")
        if rest := [it for it in columns.get(own, ()) if it != name]:
            always += (column_is(own, JOIN.join(rest)),)
        unread = tuple(
            column_is(each, NO_COLUMN)
            for each, it in self._found.items()
            if it == name and said.get(each, name) in (name, NO_COLUMN)
        )
        readings = [
            Reading("No role", unread),
            *(Reading(it.replace("_", " ").capitalize(), (column_is(it, name),)) for it in ours),
            *more,
        ]
        place = readings.index(current) if current else ["", *ours].index(own)
        readings = [Reading(it.words, (*always, *it.said)) for it in readings]
        return DropDown("", name, f"Role of {name}", readings, place)
