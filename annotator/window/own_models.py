"""The dialog that lists a study's models, from which a user adds their own."""

from PySide6.QtWidgets import QDialog, QWidget

from annotator.window.session import Session
from annotator.window.widgets import dialogs
from annotator.window.widgets.basics import (
    STRETCH,
    button,
    column,
    label,
    row,
)
from annotator.window.widgets.record_table import Field, RecordTable
from core.base.imports import on_first_use
from core.base.wording import counted, listed
from core.corpus.units import unit_of
from core.models.listing import ListedModel, list_models, remove_model, units

with on_first_use():
    from annotator.window import language_models
    from annotator.window.importing import predictions, table_dialog

HELD_OUT = "not on those it predicts"
INTRODUCTION = (
    "Add a table of predictions from any model of your own, for {units}. "
    "Results then scores it, and Review shows its errors. It never counts as an evaluator.\n\n"
    "Export the sentences and run your model on them. Bring back the columns “id” (or “text”) "
    "and “label”, and “confidence” if your model gives one. Or connect a language model, and "
    "Aisle asks it for you."
)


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
            button("Language model…", self._open_language_model),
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
            with self._session.guard():
                remove_model(self._session.study, chosen.name, chosen.run.model.task)
            self._refresh()
            self._session.changed.emit()
