"""The dialog that previews a table of predictions, and adds it as a model."""

from pathlib import Path

from PySide6.QtWidgets import QDialog, QLineEdit, QPlainTextEdit, QWidget
from shiboken6 import isValid

from annotator.window.models.choices import ModelChoices
from annotator.window.session import Session
from annotator.window.widgets import dialogs
from annotator.window.widgets.basics import choice, column, holder, label, row, scrolling, wide
from core.records.models import SawLabels, Task
from core.workflows.models.adding import (
    MatchedTable,
    TableSettings,
    add_model,
    is_replacement,
    preview_model,
)

LISTED_ROWS = 1000
REPLACES = "You have a model of this name. To keep both, choose another."
_SAW_LABELS = [("I don't know", SawLabels.UNKNOWN), ("No", SawLabels.NO), ("Yes", SawLabels.YES)]


def offer_model(session: Session, path: Path, parent: QWidget) -> None:
    dialog = AddModelDialog(session, path, parent.window())
    dialog.finished.connect(dialog.deleteLater)
    dialog.open()


class AddModelDialog(QDialog):
    def __init__(self, session: Session, path: Path, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Add a model")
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
        replaces = is_replacement(self._session.study, self._task, self._name.text())
        self._replaces.setVisible(replaces)
        self._add.setText("Replace the model" if replaces else "Add the model")

    def _start(self) -> None:
        session, name = self._session, self._name.text()

        def announce(added: MatchedTable) -> None:
            session.task_to_show = added.task
            session.model_added.emit()
            session.notify(f"Added {name}. {added.summary} Evaluate on Results to score it.")

        answer = SawLabels(self._saw_labels.currentData())
        arguments = (self._path, name, answer, self._choices.settings)
        session.run("Adding the model", add_model, *arguments, on_done=announce)
