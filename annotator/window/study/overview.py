"""The Study page's left side: what has been imported, and what the models have seen."""

from PySide6.QtWidgets import QGridLayout, QWidget

from annotator.window.commands import Command
from annotator.window.session import Session
from annotator.window.study.next_card import NextCard
from annotator.window.widgets.basics import (
    STRETCH,
    button,
    card,
    column,
    holder,
    label,
    row,
)
from core.system.imports import on_first_use
from core.workflows.status import Summary

with on_first_use():
    from annotator.window.importing import choosing
    from annotator.window.models import listing
    from annotator.window.study import running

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
        self.next = NextCard(session)

        self._download = holder(
            row(
                button(
                    "Download the ConVote debates", lambda: choosing.import_convote(session, self)
                ),
                STRETCH,
            )
        )

        grid = QGridLayout()
        for index, (name, count) in enumerate(self._counts.items()):
            grid.addLayout(column(count, label(name, "muted"), spacing=0), *divmod(index, 2))
        corpus = card(
            row(label("Corpus", "heading"), STRETCH, label("Drop files here to import", "small")),
            grid,
            self._types,
            row(
                button("Import files…", lambda: choosing.import_files(session, self)),
                button("Import a folder…", lambda: choosing.import_folder(session, self)),
                STRETCH,
                spacing=6,
            ),
            self._download,
        )
        own = button("Your own models…", lambda: listing.show_models(session, self), "link")
        models = card(
            row(label("Models", "heading"), STRETCH, own),
            self._predictions,
            row(
                button("Run the models", self._predict),
                button("Choose…", self._choose),
                STRETCH,
                spacing=6,
            ),
        )
        self.setLayout(column(self.next, corpus, models, spacing=12))
        session.runner.started.connect(self._wait)
        session.runner.ended.connect(self._stop_waiting)
        self._models = models
        self.setFixedWidth(max(300, corpus.sizeHint().width()))

    def show_summary(self, summary: Summary) -> None:
        for name, count in self._counts.items():
            count.setText(f"{getattr(summary.contents, name):,}")
        self._download.setVisible(not summary.contents.debates)
        self._types.setText(summary.contents.types_in_words)
        self._types.setVisible(bool(summary.contents.articles))
        self._predictions.setText("\n".join(summary.predictions))
        self.next.refresh(summary)

    def commands(self) -> list[Command]:
        return [
            Command(MENU, "&Run the Models", self._predict, "Ctrl+R"),
            Command(MENU, "C&hoose Models and Run…", self._choose, "Ctrl+Shift+R"),
            Command(
                MENU, "&Add Your Own Model…", lambda: listing.add_own_model(self._session, self)
            ),
            Command(MENU, "&List the Models…", lambda: listing.show_models(self._session, self)),
        ]

    def _wait(self) -> None:
        self._models.setEnabled(False)

    def _stop_waiting(self) -> None:
        self._models.setEnabled(True)

    def _choose(self) -> None:
        running.choose_and_run(self._session, self)

    def _predict(self) -> None:
        running.run_models(self._session)
