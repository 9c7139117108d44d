"""The dialogs that list a study's models, and add a user's own from a table of predictions."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QDialog, QLineEdit, QPlainTextEdit, QWidget
from shiboken6 import isValid

from annotator.window.session import Session
from annotator.window.widgets import dialogs
from annotator.window.widgets.basics import (
    STRETCH,
    button,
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
from core.coding.merging.rows import LEAVE_OUT
from core.corpus.units import unit_of
from core.models.listing import ListedModel, list_models, remove_model, units
from core.models.prediction_tables import label_in_heading
from core.models.runs import SawLabels, Task
from core.own_models import MatchedTable, TableSettings, add_model, has_own_model, preview_model
from core.status import question_names
from core.tables.columns import NO_COLUMN

HELD_OUT = "not on those it predicts"
INTRODUCTION = (
    "Add a table of predictions from any model of your own, for {units}. "
    "Results then scores it, and Review shows its errors. It never counts as an evaluator.\n\n"
    "Export the sentences and run your model on them. Bring back the columns “id” (or “text”) "
    "and “label”, and “confidence” if your model gives one."
)

LISTED_ROWS = 1000
REPLACES = "You have a model of this name. To keep both, choose another."
_SAW_LABELS = [("I don't know", SawLabels.UNKNOWN), ("No", SawLabels.NO), ("Yes", SawLabels.YES)]

MOST_VALUES = 30

_LABEL_COLUMNS = ("id", "text", "label", "confidence", "rationale")
_SPEAKER_COLUMNS = ("debate", "speaker", "probability", "score", "label", "confidence")


def show_models(session: Session, parent: QWidget) -> None:
    dialog = ModelList(session, parent.window())
    dialog.finished.connect(dialog.deleteLater)
    dialog.open()


def add_own_model(session: Session, parent: QWidget) -> None:

    for path in dialogs.files_to_open(parent, "A table of predictions")[:1]:
        offer_model(session, path, parent)


def _titled(title: str, session: Session) -> str:
    names = question_names(session.study)
    return f"{title} for “{names[session.study.question_id]}”" if len(names) > 1 else title


class ModelList(QDialog):
    def __init__(self, session: Session, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle(_titled("Models", session))
        self._session = session
        self._window = parent
        self._table = RecordTable[ListedModel](
            "Models",
            [
                Field("Model", lambda it: it.name, stretch=True),
                Field("Predicts", lambda it: it.unit),
                Field("Origin", lambda it: it.origin),
                Field("Trained on these labels", lambda it: it.run.model.saw_labels or HELD_OUT),
                Field("Remarks", lambda it: it.remarks),
                Field("Predictions", lambda it: f"{it.predictions:,}", numeric=True),
            ],
        )
        self._table.selected.connect(self._follow_choice)
        self._remove = button("Remove", self._remove_chosen)
        reword, predicted = unit_of(session.study).reword, units(session.study).values()
        about = reword(INTRODUCTION).format(units=listed(predicted, conjunction="or"))
        add = button("Add your own…", self._add, "primary")
        buttons = row(
            button(reword("Export the sentences…"), self._export),
            add,
            self._remove,
            STRETCH,
            button("Close", self.accept),
        )
        self.setLayout(column(label(about, wrap=True), self._table, buttons, margin=16))
        self.resize(760, 420)
        self._refresh()

    def _refresh(self) -> None:
        with self._session.guard():
            self._table.show_records(list_models(self._session.study))
        self._follow_choice()

    def _follow_choice(self) -> None:
        chosen = self._table.current()
        self._remove.setEnabled(bool(chosen and chosen.run.model.is_imported))

    def _export(self) -> None:
        from annotator.window.exporting import save_sentences  # the writers are slow to load

        self.accept()
        save_sentences(self._session, self._window)

    def _add(self) -> None:
        self.accept()
        add_own_model(self._session, self._window)

    def _remove_chosen(self) -> None:
        chosen = self._table.current()
        assert chosen
        loss = f"Its {counted(chosen.predictions, 'prediction')} will leave the study."
        if dialogs.confirm(self, f"Remove {chosen.name}?", f"{loss} Your file stays.", "Remove"):
            with self._session.guard():
                remove_model(self._session.study, chosen.name, chosen.run.model.task)
            self._refresh()
            self._session.changed.emit()


def offer_model(session: Session, path: Path, parent: QWidget) -> None:
    dialog = AddModelDialog(session, path, parent.window())
    dialog.finished.connect(dialog.deleteLater)
    dialog.open()


class AddModelDialog(QDialog):
    def __init__(self, session: Session, path: Path, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle(_titled("Add a model", session))
        self._session = session
        self._path = path
        self._task = Task.SENTENCES

        self._name = QLineEdit(path.name.partition(".")[0])
        self._name.setAccessibleName("Name")
        self._name.textChanged.connect(self._show_if_it_replaces)
        self._replaces = label(REPLACES, role="warning", wrap=True)
        self._saw_labels = choice("Was it trained on this study's labels or votes?", _SAW_LABELS)
        self._choices = ModelChoices()
        self._choices.chosen.connect(self._try)
        self._heading = label(f"Reading {path.name}…", "heading", wrap=True)
        self._problem = label(role="warning", wrap=True)
        self._details = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        self._details.setAccessibleName("Details")
        buttons, self._add = dialogs.cancel_or("Add the model", self)

        side = holder(
            column(
                *(label("Name"), self._name, self._replaces),
                *(label(self._saw_labels.accessibleName()), self._saw_labels),
                label("A model narrows the intervals of shares only if it was not.", "small"),
                wide(scrolling(self._choices, "What the table holds")),
            )
        )
        side.setFixedWidth(360)
        findings = column(self._heading, self._problem, wide(self._details))
        self.setLayout(column(row(side, findings, spacing=16), buttons, spacing=12, margin=16))
        self.resize(940, 560)
        self.accepted.connect(self._start)
        self._problem.hide()
        self._replaces.hide()
        self._try(self._choices.settings)

    def _try(self, settings: TableSettings) -> None:
        def show(matched: MatchedTable) -> None:
            if isValid(self) and settings is self._choices.settings:  # the user may have moved on
                self._show(matched)

        self._choices.settings = settings
        self._add.setEnabled(False)
        self._session.ask(preview_model, self._path, settings, on_done=show)

    def _show(self, matched: MatchedTable) -> None:
        name = self._path.name
        self._heading.setText(f"{name} can't be added yet" if matched.refusal else matched.summary)
        self._problem.setText(matched.refusal.replace(str(self._path), name))
        self._problem.setVisible(bool(matched.refusal))
        start = ["The table begins:", *matched.first_rows] if matched.first_rows else []
        parts = ("\n".join(lines) for lines in (start, matched.lines(LISTED_ROWS)) if lines)
        self._details.setPlainText("\n\n".join(parts))
        self._add.setEnabled(not matched.refusal)
        self._choices.show_table(matched)
        self._task = matched.task
        self._show_if_it_replaces()

    def _show_if_it_replaces(self) -> None:
        replaces = has_own_model(self._session.study, self._task, self._name.text())
        self._replaces.setVisible(replaces)
        self._add.setText("Replace the model" if replaces else "Add the model")

    def _start(self) -> None:
        session, name = self._session, self._name.text()

        def announce(added: MatchedTable) -> None:
            session.task_to_show[session.study.question_id] = added.task
            session.model_added.emit()
            session.notify(f"Added {name}. {added.summary} Evaluate on Results to score it.")

        answer = SawLabels(self._saw_labels.currentData())
        arguments = (self._path, name, answer, self._choices.settings)
        session.run("Adding the model", add_model, *arguments, on_done=announce)


class ModelChoices(DropDownForm[TableSettings]):
    def __init__(self) -> None:
        super().__init__()
        self.settings = TableSettings()

    def show_table(self, matched: MatchedTable) -> None:
        kinds = [(f"{noun}s", task.value) for task, noun in matched.nouns.items()]
        unit = DropDown("", "Predicts", "Predicts", kinds, matched.task.value, self._choose_unit)
        self.show_drop_downs(
            [unit, *self._columns(matched), *self._labels(matched), *self._probabilities(matched)]
        )

    def _columns(self, matched: MatchedTable) -> Iterator[DropDown[TableSettings]]:
        options = [("—", NO_COLUMN), *((name, name) for name in matched.header)]
        for ours in _SPEAKER_COLUMNS if matched.task is Task.STANCE else _LABEL_COLUMNS:
            theirs = matched.columns.get(ours, NO_COLUMN)
            choose = partial(self._choose_column, matched, ours)
            yield DropDown(
                "Columns", ours.capitalize(), f"Column for {ours}", options, theirs, choose
            )

    def _labels(self, matched: MatchedTable) -> Iterator[DropDown[TableSettings]]:
        known = ((name, name) for name in matched.known_labels)
        options = [("Choose…", ""), *known, ("Leave out", LEAVE_OUT)]
        unknown_first = sorted(matched.labels, key=lambda typed: bool(matched.meanings[typed]))
        for typed in sorted(unknown_first[:MOST_VALUES]):
            yield DropDown(
                "What the model's labels mean",
                f"{typed} ({matched.labels[typed]:,})",
                f"Meaning of {typed}",
                options,
                matched.meanings[typed] or "",
                partial(self._choose_label, typed),
            )

    def _probabilities(self, matched: MatchedTable) -> Iterator[DropDown[TableSettings]]:
        options = [("Not read", LEAVE_OUT), *((name, name) for name in matched.known_labels)]
        others = [name for name in matched.header if name not in matched.columns.values()]
        if matched.known_labels and "label" not in matched.columns:
            for name in others[:MOST_VALUES]:
                yield DropDown(
                    "Columns that hold a label's probability",
                    name,
                    f"Label whose probability is in {name}",
                    options,
                    matched.probability_columns.get(name, LEAVE_OUT),
                    partial(self._choose_label, label_in_heading(name)),
                )

    def _choose_unit(self, task: str) -> TableSettings:
        return replace(self.settings, task=Task(task), labels={})

    def _choose_column(self, matched: MatchedTable, ours: str, theirs: str) -> TableSettings:
        chosen = self.settings.columns.items()
        columns = {key: it for key, it in chosen if it != theirs or it == NO_COLUMN}
        if ours == "confidence" and matched.task is not Task.STANCE:  # these stand in for it
            columns |= dict.fromkeys(("probability", "score"), NO_COLUMN)
        return replace(self.settings, columns=columns | {ours: theirs})

    def _choose_label(self, typed: str, label: str) -> TableSettings:
        labels = {**self.settings.labels, typed: label}
        return replace(self.settings, labels={key: it for key, it in labels.items() if it})
