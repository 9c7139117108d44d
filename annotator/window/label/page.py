"""The Label page of a study: it asks whose block to open, and remembers the answer."""

from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtWidgets import QWidget

from annotator.window.commands import Command
from annotator.window.label.view import GROUP, LabelView
from annotator.window.memory import settings
from annotator.window.pages import Page
from annotator.window.runner import OnDone
from annotator.window.session import Session
from annotator.window.widgets import dialogs
from annotator.window.widgets.basics import (
    STRETCH,
    button,
    card,
    column,
    explained,
    holder,
    label,
    row,
)
from annotator.window.widgets.empty import OrEmpty
from annotator.window.widgets.record_table import Field, RecordTable
from core.coding.codebook.editing import load_codebook
from core.coding.judgments import Outline
from core.coding.rounds import team
from core.coding.rounds.labelling import Labelling, Seat, open_seats, outline_of, take_seat
from core.status import has_many_judgments


class LabelPage(Page):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._memory_key = f"evaluator/{session.study.uid}"
        self._seat: Seat | None = None
        self._is_choosing = False
        self._passed_over: set[str] = set()
        """The blocks on offer when a finished one was chosen, to look through it again."""
        self.view: LabelView | None = None
        self._seats = RecordTable[Seat](
            "Blocks",
            [
                Field("Evaluator", lambda seat: seat.block.evaluator, stretch=True),
                Field("Round", _round_name, term="Round"),
                Field("Done", lambda it: f"{it.block.done:,} of {it.block.size:,}", numeric=True),
            ],
        )
        self._seats.opened.connect(self._take_chosen_seat)
        self._promise = label(role="muted")
        self._chooser = OrEmpty(self._question())
        self._layout = column(self._chooser)
        self.setLayout(self._layout)

    def refresh(self) -> None:
        evaluator = self._remembered().partition(" ")[2]
        self._count(open_seats, evaluator, on_done=self._resume)

    def commands(self) -> list[Command]:
        if self.view is None:
            return []
        change = Command(GROUP, "Change Block…", self._change_seat, "Ctrl+B")
        return [*self.view.commands(), change]

    def _count(self, workflow: Callable[..., Any], *arguments: object, on_done: OnDone) -> None:
        if self.view is None and has_many_judgments(self.session.study):
            self._chooser.show_empty("Counting the blocks…", "")
        self.session.count(workflow, *arguments, on_done=on_done)

    def _resume(self, theirs: list[Seat]) -> None:
        own = next((it for it in theirs if _key(it) == self._remembered()), None)
        if own and not self._is_choosing:
            # Once a block is finished, the same evaluator's next one opens.
            others = (it for it in theirs if _key(it) not in self._passed_over)
            own = next((it for it in (own, *others) if it.block.remaining), own)
            self._remember(own)
            self._open(own)
        else:
            self._count(open_seats, on_done=self._ask_who)

    def _question(self) -> QWidget:
        box = card(
            explained(label("Whose block is yours?", "heading"), "Block"),
            self._promise,
            self._seats,
            row(STRETCH, button("Label this block", self._take_chosen_seat, "primary")),
        )
        box.setMaximumSize(520, 440)
        return holder(row(box, margin=20))

    def _ask_who(self, seats: list[Seat]) -> None:
        if len(seats) == 1 and not (seats[0].block.done or self._is_choosing):
            self._open(seats[0])  # a lone coder has nothing to choose, and nobody's labels to see
            return
        noun = load_codebook(self.session.study).noun
        self._promise.setText(f"You will see its {noun}s and your own labels, and nothing else.")
        self._seats.show_records(sorted(seats, key=lambda seat: not seat.block.remaining))
        self._seats.select(lambda _: True)
        if seats:
            self._chooser.show_content()
        else:
            self._chooser.show_empty(
                "Every round is closed" if team.all_plans(self.session.study) else "No blocks yet",
                f"Draw a round of blocks, and each evaluator gets {noun}s to label.",
                ("Go to Study", lambda: self.session.page_wanted.emit("study")),
            )
        self._show(None, None)

    def _take_chosen_seat(self) -> None:
        seat = self._seats.current()
        if seat is None:
            return
        is_own = self._remembered() == _key(seat)
        name = seat.block.evaluator
        if (
            seat.block.done
            and not is_own
            and not dialogs.confirm(
                self,
                f"Are you {name}?",
                "This block has labels in it. Seeing someone else's could sway your own.",
                "Yes, it is mine",
            )
        ):
            return
        self._remember(seat)
        self._passed_over = (
            set() if seat.block.remaining else {*map(_key, self._seats.rows.records)}
        )
        self._is_choosing = False
        with self.session.guard():
            self._open(seat)

    def _remember(self, seat: Seat) -> None:
        settings().setValue(self._memory_key, _key(seat))

    def _remembered(self) -> str:
        return str(settings().value(self._memory_key, ""))

    def _change_seat(self) -> None:
        self._is_choosing = True
        self._show(None, None)
        self.refresh()

    def _open(self, seat: Seat) -> None:
        def progress() -> list[bool]:
            return list(self.view.labelling.progress) if self.view else []

        def arrive(outline: Outline) -> None:
            if self._is_choosing or progress() != before:  # the user has gone on meanwhile
                self.refresh()
            else:
                with self.session.guard():
                    self._sit(seat, take_seat(self.session.study, seat, outline))

        before = progress()
        self._count(outline_of, seat, on_done=arrive)

    def _sit(self, seat: Seat, labelling: Labelling) -> None:
        is_same_seat = self._seat is not None and _key(self._seat) == _key(seat)
        if (
            self.view
            and is_same_seat
            and self.view.labelling.block.codebook == labelling.block.codebook
        ):
            self.view.continue_with(labelling)
            return
        way_on = "See the agreement", lambda: self.session.page_wanted.emit("agreement")
        view = LabelView(labelling, self.session.runner, way_on)
        view.header.insertWidget(1, button("Change", self._change_seat, "link"))
        view.started.connect(partial(self._remember, seat))
        self._show(view, seat)

    def _show(self, view: LabelView | None, seat: Seat | None) -> None:
        if self.view:
            self.view.hide()
            self.view.deleteLater()
        self.view, self._seat = view, seat
        self._chooser.setVisible(view is None)
        if view:
            self._layout.addWidget(view)
            view.show()
        self.setFocusProxy(view or self._seats)
        self.setFocus()
        self.commands_changed.emit()


def _key(seat: Seat) -> str:
    return f"{seat.round.number} {seat.block.evaluator}"


def _round_name(seat: Seat) -> str:
    return f"{seat.round.number}" + " (practice)" * seat.round.protocol.is_practice
