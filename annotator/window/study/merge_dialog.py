"""The preview of a merge: the choices on the left, and what they lead to on the right."""

import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QComboBox, QDialog, QPlainTextEdit, QTabWidget, QWidget
from shiboken6 import isValid

from annotator.window.session import Session
from annotator.window.widgets import dialogs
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
from annotator.window.widgets.drop_downs import DropDown, DropDownForm
from annotator.window.widgets.record_table import Field, RecordTable
from core.base.wording import counted, listed
from core.coding.codebook.questions import DEFAULT_CODEBOOK
from core.coding.merging.merges import (
    LONGEST_QUOTE,
    Change,
    Conflict,
    Difference,
    Merged,
    MergedFile,
    MergeSettings,
)
from core.coding.merging.rows import LEAVE_OUT, TableOutline
from core.merging import MergePreview, figure_rows, merge_files, preview_merge
from core.tables.columns import NO_COLUMN
from core.tables.decoding import ENCODINGS

CHOICES_WIDTH = 320

MOST_VALUES = 40

_COLUMNS = ("text", "id", "evaluator")
_KINDS = [("a person", "person"), ("a model", "model")]
_DIGITS = [("labels of their own", ""), ("the codebook's keys", "keys")]
_COLUMN_USES = [("read", "yes"), ("not read", "no")]

_ANOTHER_NAME = ("Someone else…", "\n")  # no name has a line end

Setting = DropDown[MergeSettings]

MOST_ROWS_IN_VIEW = 14

Shorten = Callable[[str], str]


class MergeDialog(QDialog):
    def __init__(self, session: Session, paths: Sequence[Path], parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Merge")
        self._session = session
        self._paths = list(paths)
        self._short = shortener(paths)
        self._settings = MergeSettings()
        self._model_file: Path | None = None

        self._heading = label("Reading the files…", "heading", wrap=True)
        self._problem = label(role="warning", wrap=True)
        self._choices = MergeChoices()
        self._choices.chosen.connect(self._try)
        self._side = scrolling(self._choices, "Choices")
        self._side.setFixedWidth(CHOICES_WIDTH)
        self._findings = MergeFindings(self._short)
        self._findings.settled.connect(self._settle)
        buttons, self._merge = dialogs.cancel_or("Merge", self)

        body = row(self._side, wide(self._findings), spacing=16)
        footer = row(
            label("A merge can be undone from History, on the Study page.", "small"), buttons
        )
        self.setLayout(
            column(self._heading, self._problem, wide(body), footer, spacing=10, margin=16)
        )
        self.resize(1060, 620)
        self._side.hide()
        self._problem.hide()
        self.accepted.connect(self._start)
        self._try(self._settings)

    def _settle(self, asks: str, option: str) -> None:
        choices = {key: it for key, it in {**self._settings.choices, asks: option}.items() if it}
        self._try(replace(self._settings, choices=choices))

    def _try(self, settings: MergeSettings) -> None:
        def show(preview: MergePreview) -> None:
            if isValid(self) and settings is self._settings:  # the user may have moved on
                self._show(preview)

        self._settings = self._choices.settings = settings
        self._merge.setEnabled(False)
        self._session.ask(preview_merge, self._paths, settings, on_done=show)

    def _show(self, preview: MergePreview) -> None:
        merged = preview.merged
        # A file that is all one model's may have probabilities too, which its own dialog reads.
        is_model = merged and merged.predictions and preview.may_be_one_persons
        self._model_file = merged.files[0].path if merged and is_model else None
        problem = "" if is_model else self._short(_problem(preview))
        self._heading.setText(_heading(merged))
        self._problem.setText(problem)
        self._problem.setVisible(bool(problem))
        self._side.setVisible(self._choices.show_preview(preview))
        self._findings.show_preview(preview)
        self._merge.setText("Add as a model…" if is_model else "Merge")
        self._merge.setEnabled(not problem)

    def _start(self) -> None:
        session, window = self._session, self.parentWidget() or self
        if self._model_file:
            from annotator.window.own_models import offer_model

            offer_model(session, self._model_file, window)
            return

        def announce(merged: Merged) -> None:
            session.notify(f"Merged: {_heading(merged)}")

        session.run("Merging", merge_files, self._paths, self._settings, on_done=announce)


def _heading(merged: Merged | None) -> str:
    if merged is None:
        return "These files can't be merged yet"
    models = f" Predictions from {listed(merged.predictions)}." if merged.predictions else ""
    return merged.heading + models


def _problem(preview: MergePreview) -> str:
    merged = preview.merged
    if merged is None:
        return preview.obstacle.message if preview.obstacle else ""
    needs = []
    if unknown := merged.unknown_labels:
        needs.append(
            f"Say what {listed(dict.fromkeys(f'“{it.typed[:30]}”' for it in unknown))} should be."
        )
    if merged.open_conflicts:
        needs.append(f"Settle {counted(len(merged.open_conflicts), 'conflict')}.")
    return " ".join(needs)


class MergeChoices(DropDownForm[MergeSettings]):
    def __init__(self) -> None:
        super().__init__()
        self.settings = MergeSettings()

    def show_preview(self, preview: MergePreview) -> bool:
        """Show the choices that a preview calls for, and return whether there are any."""
        drop_downs = [*self._names(preview), *self._labels(preview)]
        if table := preview.table:
            drop_downs += [*self._columns(preview, table), *self._file(table)]
        self.show_drop_downs(drop_downs)
        return bool(drop_downs)

    def _names(self, preview: MergePreview) -> Iterator[Setting]:
        merged, reading = preview.merged, self.settings.reading
        if reading.evaluator or preview.may_be_one_persons:
            names = dict.fromkeys(filter(None, [*preview.team, reading.evaluator]))
            options = [("As the file says", ""), *((it, it) for it in names), _ANOTHER_NAME]
            yield DropDown(
                "",
                "Whose work",
                "Whose work",
                options,
                reading.evaluator or "",
                self._choose_evaluator,
            )
        for name in sorted([*merged.new_evaluators, *merged.predictions] if merged else [])[
            :MOST_VALUES
        ]:
            kind = "model" if merged and name in merged.predictions else "person"
            yield DropDown(
                "New names", name, f"What {name} is", _KINDS, kind, partial(self._choose_kind, name)
            )

    def _labels(self, preview: MergePreview) -> Iterator[Setting]:
        foreign = preview.merged.foreign_labels if preview.merged else []
        if self.settings.digits_are_keys or any(each.key_of for each in foreign):
            answer = "keys" if self.settings.digits_are_keys else ""
            yield DropDown(
                "", "Digits are", "What the digits are", _DIGITS, answer, self._choose_digits
            )
        for each in sorted(foreign, key=lambda it: (-it.count, it.typed))[:MOST_VALUES]:
            question, key = each.question, each.map_key(preview.codebook)
            known = [*(label.label for label in question), *question.groups]
            yield DropDown(
                "Labels that the codebook lacks",
                f"{key} ({each.count:,})",
                f"Meaning of {key}",
                [
                    ("Choose…", ""),
                    *((question.name_of(it), it) for it in known),
                    ("Leave out", LEAVE_OUT),
                ],
                self.settings.labels.get(key, ""),
                partial(self._choose_label, key),
            )

    def _columns(self, preview: MergePreview, table: TableOutline) -> Iterator[Setting]:
        if not table.header:
            return
        options = [("—", NO_COLUMN), *((name, name) for name in table.header)]
        codebook, reading = preview.codebook, self.settings.reading
        names = [each.name for each in codebook]
        is_long = "question" in table.columns and len(codebook) > 1
        for ours in (*_COLUMNS, *(["question", "label"] if is_long else names)):
            usual = table.columns.get("label", NO_COLUMN) if names == [ours] else NO_COLUMN
            theirs, choose = table.columns.get(ours, usual), partial(self._choose_column, ours)
            yield DropDown(
                "Columns", ours.capitalize(), f"Column for {ours}", options, theirs, choose
            )
        says_which = is_long or any(name in table.columns for name in names)
        if len(codebook) > 1 and (reading.question or not says_which):
            options = [("Choose…", ""), *((name, name) for name in names)]
            yield DropDown(
                "Columns",
                "Labels answer",
                "The question that the labels answer",
                options,
                reading.question,
                lambda name: self._with_reading(question=name),
            )
        elif len(codebook) > 1:
            return  # with a column for each question, there is none for each evaluator
        described = {
            theirs for ours, theirs in table.columns.items() if ours not in ("label", *names)
        }
        candidates = [name for name in table.header if name not in described]
        if "evaluator" not in table.columns and len(candidates) > 1:
            read = self.settings.reading.evaluator_columns or preview.evaluator_columns
            for name in candidates[:MOST_VALUES]:
                choose = partial(self._choose_evaluator_column, candidates, read, name)
                use = "yes" if name in read else "no"
                yield DropDown(
                    "Columns that each hold someone's labels",
                    name,
                    f"Use of {name}",
                    _COLUMN_USES,
                    use,
                    choose,
                )

    def _file(self, table: TableOutline) -> Iterator[Setting]:
        file = self.settings.reading.file
        if len(table.sheets) > 1 or file.sheet:
            options = [("All that have judgments", ""), *((name, name) for name in table.sheets)]
            choose = partial(self._choose_file_option, "sheet")
            yield DropDown("File", "Sheet", "Sheet", options, file.sheet, choose)
        if table.encoding:
            detected = ENCODINGS.get(table.encoding, table.encoding)
            first = ("Detect it" if file.encoding else f"Detected: {detected}", "")
            options = [first, *((name, codec) for codec, name in ENCODINGS.items())]
            choose = partial(self._choose_file_option, "encoding")
            yield DropDown("File", "Encoding", "Encoding", options, file.encoding, choose)

    def _choose_file_option(self, option: str, answer: str) -> MergeSettings:
        changes: dict[str, Any] = {option: answer}
        return self._with_reading(file=replace(self.settings.reading.file, **changes))

    def _with_reading(self, **changes: Any) -> MergeSettings:
        return replace(self.settings, reading=replace(self.settings.reading, **changes))

    def _choose_evaluator(self, name: str) -> MergeSettings:
        if name == _ANOTHER_NAME[1]:
            name = dialogs.text(self, "Whose work", "The evaluator's name") or ""
        return self._with_reading(evaluator=name or None)

    def _choose_kind(self, name: str, kind: str) -> MergeSettings:
        return replace(self.settings, is_model={**self.settings.is_model, name: kind == "model"})

    def _choose_digits(self, answer: str) -> MergeSettings:
        return replace(self.settings, digits_are_keys=bool(answer))

    def _choose_label(self, typed: str, label: str) -> MergeSettings:
        labels = {**self.settings.labels, typed: label}
        return replace(
            self.settings, labels={theirs: ours for theirs, ours in labels.items() if ours}
        )

    def _choose_column(self, ours: str, theirs: str) -> MergeSettings:
        kept = {
            key: it
            for key, it in self.settings.reading.columns.items()
            if it != theirs or it == NO_COLUMN
        }
        return self._with_reading(columns=kept | {ours: theirs})

    def _choose_evaluator_column(
        self, candidates: Sequence[str], read: Sequence[str], name: str, use: str
    ) -> MergeSettings:
        wanted = {*read, name} if use == "yes" else set(read) - {name}
        return self._with_reading(evaluator_columns=tuple(it for it in candidates if it in wanted))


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
        self._codebook = DEFAULT_CODEBOOK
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
                Field("From", lambda it: self._in_words(it, it.before)),
                Field("To", lambda it: self._in_words(it, it.after)),
                Field("Text", lambda it: " ".join(it.text[:LONGEST_QUOTE].split()), stretch=True),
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
        merged, self._codebook = preview.merged, preview.codebook
        self.setEnabled(merged is not None)
        files, conflicts = (merged.files, merged.conflicts) if merged else ([], [])
        self._files.show_records(files)
        self._figures.show_records(figure_rows(preview))
        self._figures.fit_height()
        self._changes.show_records([change for file in files for change in file.changes])
        self._notes.setPlainText(self._short("\n".join(merged.notes if merged else [])))
        self._notes.setVisible(bool(self._notes.toPlainText()))
        self._count(len(conflicts), self._changes.rows.rowCount())

        asked: list[object] = [(conflict.asks, conflict.options) for conflict in conflicts]
        if asked != self._shown:  # otherwise the boxes stay, since the user may be in one
            self._shown = asked
            parts = [part for conflict in conflicts for part in self._conflict(conflict)]
            self._conflicts.setWidget(holder(column(*parts, STRETCH, margin=8)))
            if merged and merged.open_conflicts:
                self.setCurrentWidget(self._conflicts)

    def _in_words(self, change: Change, answer: str) -> str:
        return self._codebook.answer_in_words(self._codebook.require(change.question), answer)

    def _count(self, conflicts: int, changes: int) -> None:
        for index, (title, count) in enumerate([("Conflicts", conflicts), ("Changes", changes)], 1):
            self.setTabText(index, f"{title} ({count:,})")
            self.setTabVisible(index, count > 0)

    def _conflict(self, conflict: Conflict) -> list[Part]:
        asks = self._short(conflict.asks)
        options = [(self._short(option), option) for option in conflict.options]
        box = choice(asks, options if conflict.chosen else [("Choose…", ""), *options])
        box.setCurrentIndex(max(box.findData(conflict.chosen), 0))
        box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        box.setFixedWidth(220)
        box.currentIndexChanged.connect(lambda: self.settled.emit(conflict.asks, box.currentData()))
        parts: list[Part] = [row(wide(label(asks, wrap=True)), box, spacing=16)]
        return [*parts, self._differences(conflict)] if conflict.differences else parts

    def _differences(self, conflict: Conflict) -> QWidget:
        def side(place: int, source: str) -> Field[Difference]:
            return Field(self._short(source)[-30:], lambda it: it.verdicts[place])

        sides = [side(*each) for each in enumerate(conflict.options)]
        table = RecordTable(
            "Differences",
            [
                *sides,
                Field("Text", lambda it: " ".join(it.text[:LONGEST_QUOTE].split()), stretch=True),
            ],
        )
        table.show_records(conflict.differences)
        rows = min(len(conflict.differences), MOST_ROWS_IN_VIEW)
        header = table.horizontalHeader().sizeHint().height()
        table.setFixedHeight(header + rows * table.verticalHeader().defaultSectionSize() + 4)
        return table
