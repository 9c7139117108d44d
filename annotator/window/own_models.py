"""The dialog that lists a study's models, from which a user adds their own."""

from PySide6.QtWidgets import QDialog, QWidget
from shiboken6 import isValid

from annotator.window.session import Session
from annotator.window.widgets import dialogs
from annotator.window.widgets.basics import STRETCH, button, column, label, row
from annotator.window.widgets.record_table import Field, RecordTable
from core.base.imports import on_first_use
from core.base.wording import counted
from core.corpus.units import unit_of
from core.models.listing import ListedModel, list_models, remove_model

with on_first_use():
    from annotator.window import language_models
    from annotator.window.importing import predictions, table_dialog

HELD_OUT = "not on those it predicts"
INTRODUCTION = (
    "To add a model of your own, export the sentences, run it on them, and bring back a table "
    "with the columns “id” and “label”. Results then scores it, and Review shows its errors."
)
_TRAINED = 3
"""The column that matters only once there is a model of the user's own."""


def show_models(session: Session, parent: QWidget) -> None:
    dialog = ModelList(session, parent.window())
    dialog.finished.connect(dialog.deleteLater)
    dialog.open()


def add_own_model(session: Session, parent: QWidget) -> None:
    paths = dialogs.files_to_open(parent, "A table of predictions")[:1]
    table_dialog.offer(session, parent, paths, table_dialog.Predictions)


class ModelList(QDialog):
    def __init__(self, session: Session, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle(predictions.titled("Models", session))
        self._session = session
        self._window = parent
        self._table = RecordTable[ListedModel](
            "List of models",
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
        reword = unit_of(session.study).reword
        buttons = row(
            button("Code with a language model…", self._open_language_model, "link"),
            self._remove,
            STRETCH,
            button(reword("Export the sentences…"), self._export),
            button("Add your own…", self._add, "primary"),
            button("Close", self.accept),
        )
        about = label(reword(INTRODUCTION), wrap=True)
        self.setLayout(column(about, self._table, buttons, spacing=12, margin=16))
        self.resize(780, 360)
        self._show([])
        session.changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        self._session.ask(list_models, on_done=self._show)  # counting a large study's takes long

    def _show(self, models: list[ListedModel]) -> None:
        if isValid(self):  # it may have been closed meanwhile
            self._table.show_records(models)
            self._table.setColumnHidden(
                _TRAINED, not any(it.run.model.is_imported for it in models)
            )
            self._follow_choice()

    def _follow_choice(self) -> None:
        chosen = self._table.current()
        self._remove.setVisible(bool(chosen and chosen.run.model.is_imported))

    def _export(self) -> None:
        from annotator.window.exporting import save_sentences  # the writers are slow to load

        self.accept()
        save_sentences(self._session, self._window)

    def _add(self) -> None:
        self.accept()
        add_own_model(self._session, self._window)

    def _open_language_model(self) -> None:
        chosen = self._table.current()
        self.accept()
        language_models.show_language_models(
            self._session, self._window, chosen.name if chosen else ""
        )

    def _remove_chosen(self) -> None:
        chosen = self._table.current()
        assert chosen
        loss = f"Its {counted(chosen.predictions, 'prediction')} will leave the study."
        if chosen.run.model.is_chat:
            loss = "Its prompt and its answers to every question go. Its replies stay stored."
        else:
            loss += " Your file stays."
        if dialogs.confirm(self, f"Remove {chosen.name}?", loss, "Remove"):
            model = chosen.run.model
            self._session.run(f"Removing {model.name}", remove_model, model.name, model.task)
