"""What a merge would do: whose work it brings, the figures, the conflicts and the changes."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QComboBox, QPlainTextEdit, QTabWidget, QWidget

from annotator.window.widgets.basics import (
    STRETCH,
    Part,
    choice,
    column,
    holder,
    label,
    row,
    scrolling,
    wide,
)
from annotator.window.widgets.record_table import Field, RecordTable
from core.records.merges import Change, Conflict, Difference, MergedFile
from core.records.wording import listed
from core.workflows.annotation.merge_preview import MergePreview, figure_rows

MOST_ROWS_IN_VIEW = 14

Shorten = Callable[[str], str]


def shortener(paths: Sequence[Path]) -> Shorten:
    """Leaves the folder that the files share out of any text that names them."""
    try:
        shared = os.path.commonpath([path if path.is_dir() else path.parent for path in paths])
    except ValueError:  # they are on different drives
        shared = ""
    return lambda text: text.replace(shared + os.sep, "") if len(shared) > 1 else text


class MergeFindings(QTabWidget):
    settled = Signal(str, str)
    """A conflict's question, and the option that was chosen."""

    def __init__(self, short: Shorten) -> None:
        super().__init__()
        self.setAccessibleName("Preview")
        self._short = short
        self._name: Callable[[str], str] = str
        self._shown: list[object] = []
        self._files: RecordTable[MergedFile] = RecordTable(
            "Files",
            [
                Field("File", lambda it: short(str(it.path))[-48:], tip=lambda it: str(it.path)),
                Field("Whose work", lambda it: listed(it.evaluators, 4), stretch=True),
                Field("New", lambda it: f"{it.new:,}", numeric=True),
                Field("Changed", lambda it: f"{len(it.changes):,}", numeric=True),
                Field("Same", lambda it: f"{it.unchanged:,}", numeric=True),
                Field("Set aside", lambda it: f"{it.older:,}", numeric=True),
            ],
        )
        self._figures: RecordTable[tuple[str, str, str]] = RecordTable(
            "Figures",
            [
                Field("The study", lambda it: it[0], stretch=True),
                Field("Now", lambda it: it[1], numeric=True),
                Field("After the merge", lambda it: "no change" if it[1] == it[2] else it[2], True),
            ],
        )
        self._changes: RecordTable[Change] = RecordTable(
            "Changes",
            [
                Field("Evaluator", lambda it: it.evaluator),
                Field("From", lambda it: self._name(it.before)),
                Field("To", lambda it: self._name(it.after)),
                Field("Sentence", lambda it: it.text, stretch=True),
            ],
        )
        self._conflicts = scrolling(QWidget(), "Conflicts")
        self._notes = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        self._notes.setMaximumHeight(96)
        self._notes.setAccessibleName("Notes")
        self._notes.hide()
        summary = column(wide(self._files), self._notes, self._figures, margin=8)
        self.addTab(holder(summary), "Summary")
        self.addTab(self._conflicts, "Conflicts")
        self.addTab(self._changes, "Changes")
        self._count(conflicts=0, changes=0)

    def show_preview(self, preview: MergePreview) -> None:
        merged, self._name = preview.merged, preview.codebook.short_name
        self.setEnabled(merged is not None)
        files, conflicts = (merged.files, merged.conflicts) if merged else ([], [])
        self._files.show_records(files)
        self._figures.show_records(figure_rows(preview))
        self._figures.fit_height()
        self._changes.show_records([change for file in files for change in file.changes])
        self._notes.setPlainText(self._short("\n".join(merged.notes if merged else [])))
        self._notes.setVisible(bool(self._notes.toPlainText()))
        self._count(len(conflicts), self._changes.rows.rowCount())

        asked: list[object] = [(conflict.question, conflict.options) for conflict in conflicts]
        if asked != self._shown:  # otherwise the boxes stay, since the user may be in one
            self._shown = asked
            parts = [part for conflict in conflicts for part in self._conflict(conflict)]
            self._conflicts.setWidget(holder(column(*parts, STRETCH, margin=8)))
            if merged and merged.open_conflicts:
                self.setCurrentWidget(self._conflicts)

    def _count(self, conflicts: int, changes: int) -> None:
        for index, (title, count) in enumerate([("Conflicts", conflicts), ("Changes", changes)], 1):
            self.setTabText(index, f"{title} ({count:,})")
            self.setTabVisible(index, count > 0)

    def _conflict(self, conflict: Conflict) -> list[Part]:
        question = self._short(conflict.question)
        options = [(self._short(option), option) for option in conflict.options]
        box = choice(question, options if conflict.chosen else [("Choose…", ""), *options])
        box.setCurrentIndex(max(box.findData(conflict.chosen), 0))
        box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        box.setFixedWidth(220)
        box.currentIndexChanged.connect(
            lambda: self.settled.emit(conflict.question, box.currentData())
        )
        parts: list[Part] = [row(wide(label(question, wrap=True)), box, spacing=16)]
        return [*parts, self._differences(conflict)] if conflict.differences else parts

    def _differences(self, conflict: Conflict) -> QWidget:
        def side(place: int, source: str) -> Field[Difference]:
            return Field(self._short(source)[-30:], lambda it: self._name(it.verdicts[place]))

        sides = [side(*each) for each in enumerate(conflict.sides)]
        table = RecordTable(
            "Differences", [*sides, Field("Sentence", lambda it: it.text, stretch=True)]
        )
        table.show_records(conflict.differences)
        rows = min(len(conflict.differences), MOST_ROWS_IN_VIEW)
        header = table.horizontalHeader().sizeHint().height()
        table.setFixedHeight(header + rows * table.verticalHeader().defaultSectionSize() + 4)
        return table
