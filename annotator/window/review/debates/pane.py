"""The debates' side of Review: the debate view, or the button that predicts the debates."""

from collections.abc import Callable, Iterator

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from annotator.window import memory
from annotator.window.commands import Command
from annotator.window.review.debates.menus import Menus
from annotator.window.review.debates.view import DebateView
from annotator.window.review.debates.view_model import DebateViewModel, SpeakerSelection
from annotator.window.session import Session
from annotator.window.widgets import dialogs
from annotator.window.widgets.basics import column, holder
from annotator.window.widgets.empty import OrEmpty
from core.base.wording import counted
from core.debates.debate import ListedDebate
from core.debates.finding import debate_of_speech, listed_debates
from core.debates.labelling import voted_corpora
from core.debates.predicting import predict_stance
from core.debates.stance.registry import STANCE_MODELS, model_title
from core.debates.whatif.editor import ScenarioEditor
from core.models.review.view import Spoken


class DebatePane(QWidget):
    moved = Signal(Spoken, Spoken)
    """The debate on view and its chosen speaker, whatever has brought them there."""
    chosen = Signal(Spoken)
    sentence_chosen = Signal(int)
    is_labelling = Signal(bool)
    edited = Signal()
    commands_changed = Signal()

    def __init__(self, session: Session, hide_the_other: Command) -> None:
        super().__init__()
        self._session = session
        self._memory_key = f"debates/{session.study.uid}"
        self.view: DebateView | None = None
        self._menus: Menus | None = None
        self._hide_the_other = hide_the_other
        self._search_text = ""
        self.has_debates = False
        self._slot = column()
        self._or_empty = OrEmpty(holder(self._slot), session.runner)
        self.setLayout(column(self._or_empty))

    def refresh(self) -> Iterator[None]:
        """Return the steps that build the view, of which there are none after the first time."""
        debates = listed_debates(self._session.study)
        ready = [entry for entry in debates if entry.speakers]
        self.has_debates = bool(debates)
        if not ready:
            self._offer_to_predict(len(debates))
            return iter(())
        self._or_empty.show_content()
        if self.view is None:
            return self._building(self._first_to_show(ready))
        self.view.view_model.revision += 1
        with self.view.view_model.using() as editor:
            editor.catch_up()
        self.reread_labels()
        self._search_again()
        return iter(())

    def reread_labels(self) -> None:
        """After a sentence is corrected, only the transcript has anything new to show."""
        if self.view:
            self.view.card.transcript.reread()

    def commands(self) -> list[Command]:
        return self._menus.every() if self._menus and self.has_debates else []

    def undo(self) -> None:
        if self.view and self.view.labelling.speaker:
            self.view.labelling.undo()
        else:
            self._step(ScenarioEditor.undo, "Undid")

    def redo(self) -> None:
        self._step(ScenarioEditor.redo, "Redid")

    def search(self, text: str) -> None:
        self._search_text = text
        if self.view:
            self.view.view_model.search(text)

    def show_speech(self, document_id: int) -> None:
        debate = debate_of_speech(self._session.study, document_id)
        if not (self.view and debate):
            return
        view_model = self.view.view_model
        if not any(it.key == debate and it.speakers for it in view_model.editor.debates):
            view_model.go_to(debate)  # which says why not
            return
        view_model.open(debate)
        for turn in view_model.editor.transcript.turns:
            if turn.document_id == document_id:
                view_model.select(SpeakerSelection(turn.speaker))
                self.view.card.bring_up(self.view.card.transcript)
                self.view.card.transcript.start_at(document_id)

    def show_errors(self, model: str) -> None:
        """Open the debate in which that model, as trained, has most errors, at one of them."""
        if not (view := self.view):
            return
        if not (view.edits.has_run(model) or model in STANCE_MODELS):
            self._session.notify(f"“{model}” has been removed since it was evaluated.")
        elif view.edits.has_run(model) or dialogs.confirm(
            self,
            f"Run {model_title(model)} to see its errors?",
            "The other models' graphs and your edits are kept.",
            "Run",
        ):
            view.edits.use_model(model, then=view.show_errors)

    def _step(self, step: Callable[[ScenarioEditor], str | None], verb: str) -> None:
        if self.view:
            with self.view.view_model.using() as editor:
                if description := step(editor):
                    self._session.notify(f"{verb} {description}.")

    def _search_again(self) -> None:
        if self._search_text:
            self.search(self._search_text)

    def _building(self, debate: str) -> Iterator[None]:
        def speaker_menu() -> list[Command]:
            return menus.speaker()

        yield
        view_model = DebateViewModel(self._session, debate, self)
        yield
        view = DebateView(view_model, lambda: [*menus.debate(), self._hide_the_other], speaker_menu)
        view.hide()
        self._slot.addWidget(view)
        view.ensurePolished()
        yield
        self.view = view
        self._menus = menus = Menus(view)
        view.card.transcript.sentence_chosen.connect(self.sentence_chosen)
        view.labelling.wanted.connect(self.is_labelling)
        view_model.chosen.connect(self.chosen)
        view_model.edited.connect(self.edited)
        view_model.changed.connect(lambda: self._note_place(*view_model.spoken))
        self._note_place(*view_model.spoken)
        view.show()
        self.setFocusProxy(view.graph)
        self._search_again()
        self.commands_changed.emit()

    def _note_place(self, debate: Spoken, speaker: Spoken) -> None:
        if memory.settings().value(self._memory_key) != debate.debate:
            memory.settings().setValue(self._memory_key, debate.debate)
        self.moved.emit(debate, speaker)

    def _first_to_show(self, ready: list[ListedDebate]) -> str:
        """The debate that was open last, or else the largest one that has errors."""
        last = memory.settings().value(self._memory_key)
        return max(ready, key=lambda it: (it.key == last, it.wrong > 0, it.speakers)).key

    def _offer_to_predict(self, debates: int) -> None:
        if voted_corpora(self._session.study):
            self._or_empty.show_empty(
                f"{counted(debates, 'debate')}, not yet predicted",
                "The model learns from debates with votes, and predicts each from the others.",
                ("Predict who supports", self._predict),
            )
        else:
            self._or_empty.show_empty(
                f"{counted(debates, 'debate')}, with no votes to learn from",
                "Draw their graphs and label a few speakers, and the cut gives the rest a side.",
                ("Draw the graphs", self._predict),
            )

    def _predict(self) -> None:
        notify = self._session.notify
        self._session.run(
            "Predicting stance", predict_stance, on_done=lambda it: notify(it.summary)
        )
