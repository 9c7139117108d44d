"""The Label page of a study: it asks whose block to open, and remembers the answer."""

from dataclasses import dataclass

from PySide6.QtWidgets import QWidget

from annotator.window.commands import Command
from annotator.window.label.view import MENU, LabelView
from annotator.window.memory import settings
from annotator.window.pages import Page
from annotator.window.session import Session
from annotator.window.widgets import dialogs
from annotator.window.widgets.basics import STRETCH, button, card, column, holder, label, row
from annotator.window.widgets.empty import OrEmpty
from annotator.window.widgets.record_table import Field, RecordTable
from core.coding.codebook.editing import load_codebook
from core.coding.rounds import team
from core.coding.rounds.labelling import open_block
from core.coding.rounds.protocol import Round, Workload


@dataclass(frozen=True)
class BlockChoice:
    round: Round
    block: Workload

    @property
    def key(self) -> str:
        return f"{self.round.number} {self.block.evaluator}"

    @property
    def round_name(self) -> str:
        return f"{self.round.number}" + (" (practice)" if self.round.protocol.is_practice else "")


class LabelPage(Page):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._memory_key = f"evaluator/{session.study.uid}"
        self._seat: BlockChoice | None = None
        self._is_choosing = False
        self._passed_over: list[BlockChoice] = []
        """The blocks on offer when a finished one was chosen, to look through it again."""
        self.view: LabelView | None = None
        self._seats = RecordTable[BlockChoice](
            "Blocks",
            [
                Field("Evaluator", lambda seat: seat.block.evaluator, stretch=True),
                Field("Round", lambda seat: seat.round_name),
                Field("Done", lambda it: f"{it.block.done} of {it.block.size}", numeric=True),
            ],
        )
        self._seats.opened.connect(self._take_chosen_seat)
        self._promise = label(role="muted")
        self._chooser = OrEmpty(self._question())
        self._layout = column(self._chooser)
        self.setLayout(self._layout)

    def refresh(self) -> None:
        rounds = team.all_rounds(self.session.study)
        seats = [
            BlockChoice(round, block)
            for round in rounds
            for block in round.blocks
            if block.size and not round.is_closed and not block.has_left
        ]
        remembered = settings().value(self._memory_key)
        own = next((seat for seat in seats if seat.key == remembered), None)
        if own and not self._is_choosing:
            own = _with_work_left(own, [it for it in seats if it not in self._passed_over])
            settings().setValue(self._memory_key, own.key)
            self._open(own)
        else:
            self._ask_who(seats, has_rounds=bool(rounds))

    def commands(self) -> list[Command]:
        if self.view is None:
            return []
        change = Command(MENU, "Change Block…", self._change_seat, "Ctrl+B", starts_group=True)
        return [*self.view.commands(), change]

    def _question(self) -> QWidget:
        box = card(
            label("Whose block is yours?", "heading"),
            self._promise,
            self._seats,
            row(STRETCH, button("Label this block", self._take_chosen_seat, "primary")),
        )
        box.setMaximumSize(520, 440)
        return holder(row(box, margin=20))

    def _ask_who(self, seats: list[BlockChoice], has_rounds: bool) -> None:
        noun = load_codebook(self.session.study).noun
        self._promise.setText(f"You will see its {noun}s and your own labels, and nothing else.")
        self._seats.show_records(sorted(seats, key=lambda seat: not seat.block.remaining))
        self._seats.select(lambda _: True)
        if seats:
            self._chooser.show_content()
        else:
            self._chooser.show_empty(
                "Every round is closed" if has_rounds else "No blocks yet",
                f"Draw a round of blocks, and each evaluator gets {noun}s to label.",
                ("Go to Study", lambda: self.session.page_wanted.emit("study")),
            )
        self._show(None, None)

    def _take_chosen_seat(self) -> None:
        seat = self._seats.current()
        if seat is None:
            return
        is_own = settings().value(self._memory_key) == seat.key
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
        settings().setValue(self._memory_key, seat.key)
        self._passed_over = [] if seat.block.remaining else list(self._seats.rows.records)
        self._is_choosing = False
        with self.session.guard():
            self._open(seat)

    def _change_seat(self) -> None:
        self._is_choosing = True
        self.refresh()

    def _open(self, seat: BlockChoice) -> None:
        labelling = open_block(self.session.study, seat.block.evaluator, seat.round.number)
        is_same_seat = self._seat is not None and self._seat.key == seat.key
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
        self._show(view, seat)

    def _show(self, view: LabelView | None, seat: BlockChoice | None) -> None:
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


def _with_work_left(own: BlockChoice, seats: list[BlockChoice]) -> BlockChoice:
    """This block or, once it is finished, the same evaluator's next one."""
    theirs = (it for it in (own, *seats) if it.block.evaluator == own.block.evaluator)
    return next((it for it in theirs if it.block.remaining), own)
