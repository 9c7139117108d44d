"""The Review page, which puts debates beside sentences and connects the two sides."""

from collections.abc import Iterator
from functools import partial

from PySide6.QtWidgets import QApplication, QSizePolicy, QSplitter, QWidget

from annotator.window.commands import EDIT, REDO, UNDO, Command
from annotator.window.keyboard import KeepTyping
from annotator.window.memory import remember_splitter, settings
from annotator.window.pages import Page
from annotator.window.review.debates.pane import DebatePane
from annotator.window.review.sentences.pane import SentencePane
from annotator.window.session import Session
from annotator.window.widgets.basics import button, row, wide
from core.corpus.units import unit_of
from core.models.review.browsing import preparing_to_load
from core.models.review.view import Show
from core.models.runs import ErrorsLink, Task
from core.status import has_many_judgments

DEBATES, SENTENCES = "debates", "sentences"


class ReviewPage(Page):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._folded_key = f"review/folded/{session.study.uid}"
        self._folded = str(settings().value(self._folded_key, ""))
        self._is_labelling = False
        is_large = has_many_judgments(session.study)
        self._preparing = preparing_to_load(session.study) if is_large else iter(())
        """Steps that the first refresh uses up."""
        self._folds = {
            DEBATES: self._folding(DEBATES, "F3"),
            SENTENCES: self._folding(SENTENCES, "F4"),
        }
        self._strips = {
            side: button(arrow, self._folds[side].run, tip="Show both sides")
            for side, arrow in ((DEBATES, "›"), (SENTENCES, "‹"))
        }
        self.debates = debates = DebatePane(session, self._folds[SENTENCES])
        self.sentences = sentences = SentencePane(session, self._folds[DEBATES])
        self._last_used: DebatePane | SentencePane = sentences

        splitter = QSplitter(childrenCollapsible=False, handleWidth=12)
        splitter.addWidget(debates)
        splitter.addWidget(sentences)
        splitter.setSizes([5_000, 5_000])
        remember_splitter(splitter, "review")
        layout = row(self._strips[DEBATES], wide(splitter), self._strips[SENTENCES])
        layout.setContentsMargins(10, 6, 10, 2)
        self.setLayout(layout)
        KeepTyping(debates)

        for strip in self._strips.values():
            strip.setAccessibleName("Show both sides")
            strip.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Expanding)
        debates.moved.connect(sentences.current.follow)
        debates.chosen.connect(sentences.current.list_spoken)
        debates.sentence_chosen.connect(sentences.show_in_document)
        debates.is_labelling.connect(self._note_labelling)
        debates.edited.connect(lambda: self._use(debates))
        debates.commands_changed.connect(self.commands_changed)
        sentences.commands_changed.connect(self.commands_changed)
        sentences.wanted.connect(partial(self._unfold, SENTENCES))
        sentences.speech_chosen.connect(lambda: self._unfold(DEBATES))
        sentences.speech_chosen.connect(debates.show_speech)
        sentences.current.searched.connect(debates.search)
        sentences.current.changed.connect(self._choose_primary)
        sentences.edited.connect(lambda: self._use(sentences))
        sentences.edited.connect(debates.reread_labels)
        application = QApplication.instance()
        assert isinstance(application, QApplication)
        application.focusChanged.connect(self._follow_focus)

    def refresh(self) -> None:
        self.session.steps.take(self._refreshing())

    def commands(self) -> list[Command]:
        """Undo and redo are for the side that was used last."""
        return [
            Command(EDIT, UNDO, lambda: self._last_used.undo()),
            Command(EDIT, REDO, lambda: self._last_used.redo()),
            *self.sentences.commands(),
            *self.debates.commands(),
            *self._folds.values(),
        ]

    def show_errors(self, errors: ErrorsLink) -> None:
        if errors.task is Task.STANCE:
            self.show_debates()
            self.session.steps.then(partial(self.debates.show_errors, errors.model))
            return
        self._unfold(SENTENCES)
        self._folded = DEBATES  # which has nothing to do with them, and their reasons need room
        self._arrange()
        self.sentences.setFocus()
        self.session.steps.then(partial(self.sentences.show_errors, errors))

    def show_debates(self) -> None:
        self._unfold(DEBATES)
        self.debates.setFocus()

    def _refreshing(self) -> Iterator[None]:
        building = self.debates.refresh()
        if not self.debates.has_debates:
            self.sentences.current.forget_debate()
        self._arrange()
        yield from building
        yield from self._preparing
        self.sentences.refresh()

    def _folding(self, side: str, key: str) -> Command:
        def switch() -> None:
            self._folded = "" if self._folded == side else side
            settings().setValue(self._folded_key, self._folded)
            self._arrange()
            self.setFocus()

        name = "Debates" if side == DEBATES else f"{unit_of(self.session.study).noun.title()}s"
        return Command(
            "Review",
            f"Hide the {name}",
            switch,
            key,
            starts_group=True,
            applies=lambda: self.debates.has_debates and not self._is_labelling,
            is_chosen=lambda: self._folded == side,
        )

    def _unfold(self, side: str) -> None:
        if side == SENTENCES and self.debates.view:
            self.debates.view.labelling.finish()
        if self._folded == side:
            self._folded = ""
            self._arrange()

    def _note_labelling(self, is_labelling: bool) -> None:
        """Speakers are labelled with no prediction in view, not even those of their sentences."""
        self._is_labelling = is_labelling
        self._arrange()

    def _choose_primary(self) -> None:
        if self.debates.view:
            self.debates.view.take_the_lead(self.sentences.current.view.show is not Show.TEACH)

    def _arrange(self) -> None:
        folded = SENTENCES if self._is_labelling else self._folded
        folded = folded if self.debates.has_debates else DEBATES
        for side, pane in (DEBATES, self.debates), (SENTENCES, self.sentences):
            pane.setHidden(side == folded)
            self._strips[side].setVisible(side == folded and bool(self._folds[side].applies()))
        self.setFocusProxy(self.debates if folded == SENTENCES else self.sentences)
        if folded:
            self._use(self.debates if folded == SENTENCES else self.sentences)

    def _use(self, side: DebatePane | SentencePane) -> None:
        self._last_used = side

    def _follow_focus(self, _before: QWidget | None, now: QWidget | None) -> None:
        for side in (self.debates, self.sentences):
            if now and side.isAncestorOf(now):
                self._use(side)
