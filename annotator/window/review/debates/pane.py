"""The debates' side of Review, as the page sees it."""

from collections.abc import Callable

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from annotator.window import memory
from annotator.window.commands import Command
from annotator.window.importing import choosing
from annotator.window.review.debates.desk import Focus
from annotator.window.review.debates.menu import debate_commands
from annotator.window.review.debates.workspace import Workspace
from annotator.window.session import Session
from annotator.window.widgets import dialogs
from annotator.window.widgets.basics import column, holder
from annotator.window.widgets.empty import OrEmpty
from core.records.graph import StanceModel
from core.records.transcripts import ListedDebate
from core.records.wording import counted
from core.workflows.debates.cautions import MODEL_NAMES
from core.workflows.debates.finding import debate_of_speech, list_debates
from core.workflows.debates.workbench import Workbench
from core.workflows.stance.predicting import predict_stance


class DebatePane(QWidget):
    speech_chosen = Signal(int)
    speaker_left = Signal()
    sentence_chosen = Signal(int)
    edited = Signal()
    commands_changed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._memory_key = f"debates/{session.study.uid}"
        self.space: Workspace | None = None
        self._search_text = ""
        self._slot = column()
        self._or_empty = OrEmpty(holder(self._slot), session.runner)
        self.setLayout(column(self._or_empty))

    def refresh(self) -> None:
        debates = list_debates(self._session.study)
        ready = [entry for entry in debates if entry.speakers]
        if not ready:
            self._show_what_is_missing(debates)
            return
        self._or_empty.show_content()
        if self.space is None:
            self._build(self._first_to_show(ready))
        else:
            with self.space.desk.using() as bench:
                bench.catch_up()
            self.reread_labels()
        if self._search_text:  # there may be new speeches to find
            self.search(self._search_text)

    def reread_labels(self) -> None:
        """After a sentence is corrected, only the transcript has anything new to show."""
        if self.space:
            self.space.transcript.reread()

    def commands(self) -> list[Command]:
        return debate_commands(self.space) if self.space else []

    def undo(self) -> None:
        self._step(Workbench.undo, "Undid")

    def redo(self) -> None:
        self._step(Workbench.redo, "Redid")

    def search(self, text: str) -> None:
        self._search_text = text
        if self.space:
            self.space.desk.search(text)

    def show_speech(self, document_id: int) -> None:
        debate = debate_of_speech(self._session.study, document_id)
        if not (self.space and debate):
            return
        desk = self.space.desk
        desk.open(debate)
        for turn in desk.bench.transcript.turns:
            if turn.document_id == document_id:
                desk.select(Focus(turn.speaker))
                self.space.tabs.setCurrentWidget(self.space.transcript)
                self.space.transcript.start_at(document_id)

    def show_errors(self, model: str) -> None:
        """Open the debate in which that model, as trained, has most errors, at one of them."""
        if not (space := self.space):
            return
        wanted = StanceModel(model)
        if wanted is space.desk.bench.model:
            space.show_errors()
        elif dialogs.confirm(
            self,
            f"Run {MODEL_NAMES[wanted]} to see its errors?",
            "Its graphs take the place of the other model's. Your edits are kept.",
            "Run",
        ):
            space.choosers.run_model(wanted, then=space.show_errors)

    def export_table(self) -> None:
        if self.space:
            self.space.export_table()

    def _step(self, step: Callable[[Workbench], str | None], verb: str) -> None:
        if self.space:
            with self.space.desk.using() as bench:
                if description := step(bench):
                    self._session.notify(f"{verb} {description}.")

    def _build(self, debate: str) -> None:
        self.space = space = Workspace(self._session, debate)
        space.speech_chosen.connect(self.speech_chosen)
        space.speaker_left.connect(self.speaker_left)
        space.transcript.sentence_chosen.connect(self.sentence_chosen)
        space.desk.edited.connect(self.edited)
        space.desk.opened.connect(lambda key: memory.settings().setValue(self._memory_key, key))
        self._slot.addWidget(space)
        self.setFocusProxy(space.graph)
        self.commands_changed.emit()

    def _first_to_show(self, ready: list[ListedDebate]) -> str:
        """Where the user left off, or else where there is most to look into."""
        last = memory.settings().value(self._memory_key)
        return max(ready, key=lambda it: (it.key == last, it.wrong > 0, it.speakers)).key

    def _show_what_is_missing(self, debates: list[ListedDebate]) -> None:
        session = self._session
        if debates:
            self._or_empty.show_empty(
                f"{counted(len(debates), 'debate')}, not yet predicted",
                "The model learns from debates with votes, and predicts each from the others.",
                ("Predict who supports", self._predict),
            )
        else:
            self._or_empty.show_empty(
                "No debates yet",
                "Import ConVote, or a table with the columns debate, speaker and text.",
                ("Import debates…", lambda: choosing.import_files(session, self)),
                ("Download ConVote", lambda: choosing.import_convote(session, self)),
            )

    def _predict(self) -> None:
        notify = self._session.notify
        self._session.run(
            "Predicting stance", predict_stance, on_done=lambda it: notify(it.summary)
        )
