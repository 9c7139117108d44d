"""The top of the Study page: what to do next, and the button that does it."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from annotator.window.session import Session
from annotator.window.widgets.basics import STRETCH, button, card, column, label, row, wide
from annotator.window.widgets.empty import Remedy
from core.base.imports import on_first_use
from core.coding.rounds.team import excluded
from core.models.runs import ErrorsLink, Run
from core.status import NextStep, Status

with on_first_use():
    from annotator.window.study import codebook_editor, feedback, packets, remedies, running


class NextCard(QWidget):
    changed = Signal()
    round_wanted = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._advice = label("Reading the judgments…", wrap=True)
        self._buttons = row()
        line = row(label("Next", "heading"), wide(self._advice), self._buttons, spacing=16)
        self.setLayout(column(card(line)))
        self.setMinimumHeight(self.fontMetrics().height() + 38)  # with or without a button

    def show_status(self, found: Status, is_planning: bool) -> None:
        """While a round is being planned, the page's primary button is the one that draws it."""
        while old := self._buttons.takeAt(0):
            if widget := old.widget():
                widget.hide()
                widget.deleteLater()
        advice, ways = f"{found.advice}.", self._ways(found)
        if is_planning and found.next_step is NextStep.DRAW:
            advice = "Check that the codebook has your labels, and then draw the blocks below."
            ways = [("Codebook…", lambda: codebook_editor.edit_codebook(self._session, self))]
        self._advice.setText(advice)
        for place, (text, run) in enumerate(ways):
            way = button(text, run, "" if place or is_planning else "primary")
            self._buttons.addWidget(way)
            way.show()

    def _ways(self, found: Status) -> list[Remedy]:
        session, round = self._session, found.round_at_hand
        number = round.number if round else 0

        def page(name: str) -> Callable[[], None]:
            return partial(session.page_wanted.emit, name)

        sending: list[Remedy] = [
            ("Send packets…", lambda: packets.send_packets(session, self, number)),
            ("Label here", page("label")),
        ]
        ways: dict[NextStep, list[Remedy]] = {
            NextStep.DRAW: [("Plan a round", self.round_wanted.emit)],
            NextStep.SEND: sending[::-1] if round and len(round.blocks) == 1 else sending,
            NextStep.MERGE: [
                ("Merge returned files…", lambda: packets.merge_chosen_files(session, self))
            ],
            NextStep.KEY: [
                ("Write the key…", lambda: feedback.edit_answer_key(session, self, number))
            ],
            NextStep.FEEDBACK: [
                ("Give feedback…", lambda: feedback.save_feedback(session, self, number)),
                ("Plan the main round", self.round_wanted.emit),
            ],
            NextStep.RECODE: [("Second coding…", self._recode)],
            NextStep.SETTLE: [("Settle them", partial(self._settle, found))],
            NextStep.PREDICT: [("Run the models", lambda: running.run_the_best(session, self))],
            NextStep.REVIEW: [
                ("Review the errors", partial(_show_errors, session, found.opinion_run)),
                ("See the results", page("results")),
            ],
        }
        return ways.get(found.next_step, [])

    def _settle(self, found: Status) -> None:
        if question := found.question_to_settle:
            self._session.question_wanted.emit(question.id)
        self._session.settling_wanted.emit()

    def _recode(self) -> None:
        names = [each.evaluator for each in excluded(self._session.study)]
        if remedies.ask_second_coding(self._session, self, names[0] if len(names) == 1 else ""):
            self.changed.emit()


class ThreeJobs(QWidget):
    """What the sample shows in place of the next step."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._found: Status | None = None
        jobs = (
            (
                button("Build a gold standard", self._code, "primary"),
                "Label the block of “You”, and settle the disagreements.",
            ),
            (
                button("Review a model's errors", self._review),
                "See why it is wrong about a sentence, and teach it better.",
            ),
            (
                button("Ask what-if", session.debates_wanted.emit),
                "Pin a speaker or drag a slider, and watch the others follow.",
            ),
        )
        cards = (card(row(go, STRETCH), label(it, "muted", wrap=True), STRETCH) for go, it in jobs)
        self.setLayout(row(*map(wide, cards), spacing=12))

    def show_status(self, found: Status, is_planning: bool) -> None:
        self._found = found

    def _code(self) -> None:
        is_labelled = self._found and not any(each.remaining for each in self._found.rounds)
        self._session.page_wanted.emit("agreement" if is_labelled else "label")

    def _review(self) -> None:
        _show_errors(self._session, self._found.opinion_run if self._found else None)


def _show_errors(session: Session, run: Run | None) -> None:
    if run:
        session.errors_wanted.emit(ErrorsLink())
    else:
        session.page_wanted.emit("review")
