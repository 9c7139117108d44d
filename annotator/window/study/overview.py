"""The Study page's left side: what has been imported, and what the models have seen."""

from PySide6.QtWidgets import QCheckBox, QGridLayout, QLineEdit, QWidget

from annotator.window.commands import Command
from annotator.window.importing.choosing import import_convote, import_files, import_folder
from annotator.window.session import Session
from annotator.window.widgets import dialogs
from annotator.window.widgets.basics import (
    STRETCH,
    button,
    card,
    choice,
    column,
    holder,
    label,
    row,
)
from core.opinion.settings import DEFAULT_MODEL, SENTENCE_MODELS
from core.records.graph import StanceModel
from core.workflows.stance.settings import bill_words, set_bill_words
from core.workflows.status import Status

MENU = "&Models"


class Overview(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._counts = {
            name: label(role="title") for name in ("articles", "sentences", "debates", "speeches")
        }
        self._types = label(role="small", wrap=True)
        self._predictions = label(wrap=True)
        self._next = label(wrap=True)

        self._download = holder(
            row(
                button("Download the ConVote debates", lambda: import_convote(session, self)),
                STRETCH,
            )
        )

        grid = QGridLayout()
        for index, (name, count) in enumerate(self._counts.items()):
            grid.addLayout(column(count, label(name, "muted"), spacing=0), *divmod(index, 2))
        corpus = card(
            label("Corpus", "heading"),
            grid,
            self._types,
            row(
                button("Import files…", lambda: import_files(session, self)),
                button("Import a folder…", lambda: import_folder(session, self)),
                STRETCH,
                spacing=6,
            ),
            label("Or drop files on the window.", "small"),
            self._download,
        )
        models = card(
            label("Models", "heading"),
            self._predictions,
            row(
                button("Run the models", self._predict),
                button("Choose…", self._choose),
                STRETCH,
                spacing=6,
            ),
        )
        advice = card(label("Next", "heading"), self._next)
        self.setLayout(column(advice, corpus, models, STRETCH, spacing=12))
        session.runner.started.connect(self._wait)
        session.runner.ended.connect(self._stop_waiting)
        self._models = models
        self.setFixedWidth(max(300, corpus.sizeHint().width()))

    def show_status(self, status: Status) -> None:
        for name, count in self._counts.items():
            count.setText(f"{getattr(status.contents, name):,}")
        self._download.setVisible(not status.contents.debates)
        self._types.setText(status.contents.types_in_words)
        self._types.setVisible(bool(status.contents.articles))
        self._predictions.setText("\n".join(status.predictions))
        self._next.setText(f"{status.next_step.advice}.")

    def commands(self) -> list[Command]:
        return [
            Command(MENU, "&Run the Models", self._predict, "Ctrl+R"),
            Command(MENU, "&Choose Models and Run…", self._choose, "Ctrl+Shift+R"),
        ]

    def _wait(self) -> None:
        self._models.setEnabled(False)

    def _stop_waiting(self) -> None:
        self._models.setEnabled(True)

    def _choose(self) -> None:
        sentences = choice("Sentence model", ((name, name) for name in SENTENCE_MODELS))
        sentences.setCurrentText(DEFAULT_MODEL)
        debates = choice("Stance model", ((model, model) for model in StanceModel))
        true_party = QCheckBox("Tell the model each speaker's true party")
        words_before = ", ".join(bill_words(self._session.study))
        words = QLineEdit(words_before)
        words.setAccessibleName("What speakers call the bill")
        parts = (
            *(label("For sentences"), sentences),
            *(label("For debates"), debates, true_party),
            *(label(words.accessibleName()), words),
        )
        if not dialogs.form(self, "Choose models", "Run", *parts):
            return
        with self._session.guard():
            if words.text() != words_before:
                set_bill_words(self._session.study, words.text().split(","))
            self._predict(
                sentence_model=sentences.currentText(),
                stance_model=StanceModel(debates.currentText()),
                true_party=true_party.isChecked(),
            )

    def _predict(self, **choices: object) -> None:
        from core.workflows.predicting import Predicted, predict

        def announce(predicted: Predicted) -> None:
            self._session.notify(" ".join(["The predictions are in Review.", *predicted.notes]))

        self._session.run("Running the models", predict, on_done=announce, **choices)
