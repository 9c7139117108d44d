"""A table for an editor to load, as a codebook or an answer key is, in the table dialog."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from PySide6.QtWidgets import QWidget

from annotator.window.importing.kind import Kind, Outcome, Rehearsal
from annotator.window.session import Session
from annotator.window.widgets.drop_downs import DropDown
from core.base.errors import Refusal
from core.importing import preview_table
from core.tables.columns import InputColumn, WantedColumns
from core.tables.mapping import TableMapping
from core.tables.outline import TableOutline


class Loading(Kind):
    title, verb = "Load a table", "Load"

    def __init__(
        self,
        session: Session,
        path: Path,
        columns: Sequence[InputColumn],
        trial: Rehearsal,
        load: Callable[[Path, TableMapping], None],
    ) -> None:
        """The workflow in `trial` also gets the path and the mapping, and says what it read."""
        super().__init__(session, [path])
        self._wanted, self._trial, self._load = columns, trial, load
        self.footer = QWidget()

    @property
    def _mapping(self) -> TableMapping:
        return TableMapping().told(self.said)

    def wanted(self) -> WantedColumns:
        return WantedColumns(self._wanted, self._mapping.columns)

    def rehearsal(self) -> Rehearsal:
        return preview_table, self.paths[0], self._wanted, self._mapping, *self._trial

    def take(self, preview: tuple[TableOutline, str | Refusal]) -> Outcome:
        table, result = preview
        self.set_table(table)
        if isinstance(result, str):
            return Outcome(result)
        return Outcome(f"{self.paths[0].name} can't be loaded yet", result.message, result.readings)

    def roles(self) -> list[DropDown]:
        ours = [each.name for each in self._wanted]
        return [self.role(name, ours) for name in self.table.header]

    def choices(self) -> Iterable[DropDown]:
        return ()

    def start(self, window: QWidget) -> None:
        self._load(self.paths[0], self._mapping)
