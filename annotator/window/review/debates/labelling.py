"""Labelling speakers, in place of the graph so that no prediction is in view, and the banner that
says where a debate's sides come from.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QCheckBox, QFrame, QTextBrowser

from annotator.window.review.debates.drawer import warn_of_rewording
from annotator.window.review.debates.prose import Prose
from annotator.window.review.debates.view_model import DebateViewModel
from annotator.window.widgets import dialogs
from annotator.window.widgets.basics import (
    STRETCH,
    bold,
    button,
    column,
    holder,
    label,
    muted,
    paragraph,
    plain,
    row,
    scrolling,
    wide,
)
from core.debates import labelling
from core.debates.checking import about_sides, next_to_hold_out
from core.debates.debate import SpeakerKey, Stance
from core.debates.editing import describe_debate, edit_debate
from core.debates.graph import Teacher
from core.debates.predicting import predict_again, predict_stance

CHECKS_AT_A_TIME = 10
LINES_OF_QUESTION = 6
LONGEST_LINE = 820

_ANSWERS = {
    Qt.Key.Key_1: ("Support", Stance.SUPPORT),
    Qt.Key.Key_2: ("Oppose", Stance.OPPOSE),
    Qt.Key.Key_3: ("Can't tell", Stance.UNCLEAR),
}


class LabellingPage(QFrame):
    wanted = Signal(bool)
    """Whether it is to take the graph's place."""

    def __init__(self, view_model: DebateViewModel) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self._view_model, self._session = view_model, view_model.session
        self.speaker: SpeakerKey | None = None
        """The one on view. None while the page is not in use."""
        self._given: list[tuple[int, SpeakerKey]] = []
        self._is_checking = False
        self._next: Callable[[], SpeakerKey | None] = lambda: None

        self._title, self._name = label(role="heading"), label(role="heading", wrap=True)
        self._why = label(role="small", wrap=True)
        self._here = QCheckBox("Only this debate")
        self._here.clicked.connect(self._go_on)
        self._question = Prose(view_model)
        self._question.setAlignment(Qt.AlignmentFlag.AlignTop)
        question = scrolling(self._question, "The question")
        question.setFixedHeight(LINES_OF_QUESTION * self.fontMetrics().height())
        self._words = QTextBrowser(openLinks=False)
        self._words.setAccessibleName("The speaker's words")
        self.setFocusProxy(self._words)
        self._back = button("Undo", self.undo, tip="Take back the last label (Backspace).")
        self._answers = [
            button(f"{chr(key)}  {text}", partial(self._answer, stance))
            for key, (text, stance) in _ANSWERS.items()
        ]
        done = button("Done", self.finish, "primary", tip="Back to the graph (Escape).")
        parts = self._why, question, self._name, wide(self._words)
        answers = row(*self._answers, STRETCH, self._back, done)
        sheet = holder(column(row(wide(self._title), self._here), *parts, answers, spacing=6))
        sheet.setMaximumWidth(LONGEST_LINE)
        self.setLayout(row(sheet, margin=12))

    def label_speakers(self) -> None:
        study, editor = self._session.study, self._view_model.editor
        order = labelling.LabellingOrder(study, editor.model)
        corpus = labelling.debates_of_corpus(study, editor.entry.corpus)
        self._start(lambda: order.next([editor.debate] if self._here.isChecked() else corpus))
        self._here.setVisible(len(corpus) > 1)

    def label_selected(self) -> None:
        key = self._view_model.editor.debate, self._view_model.selection.speaker
        with self._session.guard():
            labelling.check_can_teach(self._session.study, key)
            self._start(lambda: None if self._given else key)

    def check(self) -> None:
        """Offer random speakers, once the model has caught up with the labels."""
        study, editor = self._session.study, self._view_model.editor

        def pick() -> SpeakerKey | None:
            is_enough = len(self._given) >= CHECKS_AT_A_TIME
            return None if is_enough else next_to_hold_out(study, editor.entry.corpus, editor.model)

        self._leave()
        self._retrain(then=partial(self._start, pick, is_checking=True))

    def undo(self) -> None:
        if self._given:
            with self._session.guard():
                labelling.undo_label(self._session.study, *self._given[-1])
                self._show(self._given.pop()[1])

    def finish(self) -> None:
        if self.speaker:
            self._leave()
            if self._given and not self._is_checking:
                self._retrain()

    def withdraw(self, speaker: str | None = None) -> None:
        """Withdraw a speaker's label, or all of those in the debate on view."""
        question = "Withdraw every label of a speaker in this debate?"
        checks = "Its checks stay, unless you made them under an earlier wording of the question."
        if speaker or dialogs.confirm(self, question, checks, "Withdraw"):
            with self._view_model.using() as editor:
                study = self._session.study
                self._session.notify(labelling.withdraw_labels(study, editor.debate, speaker))
            self._leave()
            self._retrain()

    def state_question(self) -> None:
        study, debate = self._session.study, self._view_model.editor.debate
        details = describe_debate(study, debate).details
        ask = "What is the question? Word it so that a speaker can support or oppose it."
        if question := dialogs.text(self, "State the question", ask, details.motion):
            with self._session.guard():
                edit_debate(study, debate, replace(details, motion=question))
            warn_of_rewording(self, study, debate, details.motion)
            self._leave()
            self._retrain()

    def borrow(self) -> None:
        editor, session = self._view_model.editor, self._session
        others = [it for it in labelling.voted_corpora(session.study) if it != editor.entry.corpus]
        own = "No other corpus"
        ask = (
            "Whose votes may teach a corpus that has few of its own? Across chambers that can be "
            "worse than chance, so check the accuracy afterwards."
        )
        if corpus := dialogs.one_of(self, "Learn from another corpus", ask, [*others, own]):
            session.run(
                "Predicting stance",
                predict_stance,
                editor.model,
                bool(editor.run.settings.get("true_party")),
                learn_from="" if corpus == own else corpus,
                on_done=lambda run: session.notify(run.summary),
            )

    def event(self, event: QEvent) -> bool:
        """The page's keys come before the window's shortcuts, and count once when held."""
        if not isinstance(event, QKeyEvent):
            return super().event(event)
        keys: dict[int, Callable[[], None]] = {
            **{key: partial(self._answer, stance) for key, (_, stance) in _ANSWERS.items()},
            Qt.Key.Key_Backspace: self.undo,
            Qt.Key.Key_Escape: self.finish,
        }
        if event.key() not in keys or event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            return super().event(event)
        if event.type() is QEvent.Type.KeyPress and not event.isAutoRepeat():
            keys[event.key()]()
        event.accept()
        return True

    def _start(self, pick: Callable[[], SpeakerKey | None], is_checking: bool = False) -> None:
        self._next, self._is_checking, self._given = pick, is_checking, []
        self._here.hide()
        self._why.setText(
            "These speakers are chosen at random. Your labels of them score the predictions, and "
            "teach nothing. They are final once you leave this screen."
            if is_checking
            else "Each label fixes its speaker, and pulls those linked to them. Those who settle "
            "most come first. Give about six in each debate, on both sides: with fewer, whole "
            "debates can land on one side."
        )
        self._go_on()

    def _answer(self, stance: Stance) -> None:
        if (key := self.speaker) and self._answers[0].isEnabled():
            with self._session.guard():
                id = labelling.label_speaker(self._session.study, key, stance, self._is_checking)
                self._given.append((id, key))
                self._go_on()

    def _go_on(self) -> None:
        with self._session.guard():
            if key := self._next():
                self._show(key)
                return
            if self._given and self._is_checking:  # the last can be taken back only while blind
                self._title.setText(f"Check the accuracy: {len(self._given)} done")
                self._name.setText("Backspace takes back the last check. Escape makes them final.")
                self._back.setEnabled(True)
                self._offer_answers(False)
                return
            if not self._given:
                left = "predicted speaker to check" if self._is_checking else "speaker to label"
                self._session.notify(f"There is no {left} here.")
        self.finish()

    def _show(self, key: SpeakerKey) -> None:
        self.speaker, it = key, labelling.speaker_to_label(self._session.study, key)
        done = len(self._given)
        self._title.setText(
            f"Check the accuracy: {done + 1} of {CHECKS_AT_A_TIME}"
            if self._is_checking
            else f"Label speakers: {done:,} done"
        )
        question = plain(it.question) or muted("The question is whether to pass it.")
        self._question.say(bold(it.debate), question)
        self._name.setText(f"Does {'speaker ' * it.name.isdigit()}{it.name} support it?")
        self._words.setHtml(
            "<hr>".join(
                "".join(paragraph(plain(line), 8, it.language) for line in lines if line)
                for lines in map(str.splitlines, it.speeches)
            )
        )
        self._back.setEnabled(bool(self._given))
        self.wanted.emit(True)
        self._offer_answers(True)

    def _offer_answers(self, is_open: bool) -> None:
        self.setFocus()
        for each in self._answers:
            each.setEnabled(is_open)

    def _leave(self) -> None:
        was_in_use, self.speaker = self.speaker, None
        self._view_model.revision += 1
        with self._view_model.using() as editor:
            editor.catch_up()
        if was_in_use:
            self.wanted.emit(False)

    def _retrain(self, then: Callable[[], None] = lambda: None) -> None:
        editor = self._view_model.editor
        if editor.run.is_stale:
            self._session.run(
                "Learning from the labels", predict_again, editor.model, on_done=lambda _: then()
            )
        else:
            then()


class SidesBanner(QFrame):
    """Shown only for a debate whose sides no vote can score."""

    def __init__(self, view_model: DebateViewModel, page: LabellingPage) -> None:
        super().__init__()
        self.setProperty("role", "banner")
        self._view_model = view_model
        self._about = view_model.lookup(about_sides, self._follow)
        self._text = label(wrap=True)
        self._text.setMinimumWidth(1)
        self._state = button("State the question…", page.state_question, "primary")
        self._label = button("Label speakers", page.label_speakers, "primary")
        self._check = button(
            "Check accuracy", page.check, tip="Label a few random speakers, to score the rest."
        )
        self.setLayout(row(wide(self._text), self._state, self._label, self._check, margin=6))
        view_model.changed.connect(self._follow)

    def _follow(self) -> None:
        view_model, editor = self._view_model, self._view_model.editor
        graph = view_model.outcome.inputs.trained
        is_needed = graph.teacher is not Teacher.VOTES or not editor.transcript.ground_truth.votes
        self.setVisible(is_needed)
        is_asked = graph.teacher is not Teacher.NOBODY
        self._state.setVisible(not is_asked)
        self._label.setVisible(is_asked)
        self._check.setVisible(len(view_model.outcome.inputs.undecided) < len(graph.nodes))
        if is_needed:
            text = self._about.of(graph, since=(editor.run, view_model.revision))
            unchecked = "No vote was recorded here, so these sides are unchecked."
            self._text.setText("" if text is None else text or unchecked)
