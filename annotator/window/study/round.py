"""A drawn round: each evaluator's progress, and what the researcher can do about it."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from annotator.window.commands import Command, context_menu, menu_button
from annotator.window.session import Session
from annotator.window.study.ring import RingView, Seat
from annotator.window.widgets.basics import STRETCH, button, column, label, row, wide
from annotator.window.widgets.record_table import Field, RecordTable
from core.base.imports import on_first_use
from core.base.wording import counted, listed
from core.coding.rounds import team
from core.coding.rounds.protocol import Round, Workload
from core.coding.rounds.ring import ring_of

with on_first_use():
    from annotator.window.study import feedback, packets, remedies
    from annotator.window.widgets import dialogs
    from core.coding.rounds import drawing


ROUND = "Round"
THE_REST = "The rest of the team, evenly"
A_NEWCOMER = "Someone new…"


class RoundView(QWidget):
    changed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._round: Round
        self._protocol = label(role="muted", wrap=True)
        self._ring = RingView()
        self._table = RecordTable[Workload](
            "Evaluators",
            [
                Field("Evaluator", lambda block: block.evaluator, stretch=True),
                Field("Done", lambda block: f"{block.done:,} of {block.size:,}", numeric=True),
                Field("State", _state),
            ],
        )
        self._table.opened.connect(self._rename)
        context_menu(self._table, self._evaluator_commands)
        self._flagged = button("Flagged…", self._show_flagged)
        actions = row(
            self._flagged,
            STRETCH,
            menu_button("Evaluator ▾", self._evaluator_commands, "The selected evaluator"),
            menu_button("Round ▾", self._round_commands, "This round"),
        )
        middle = row(wide(self._ring, 3), wide(column(self._table, actions), 2))
        self.setLayout(column(self._protocol, middle, spacing=12))

    def show_round(self, round: Round, flagged: int) -> None:
        self._round = round
        self._protocol.setText(_protocol_in_words(round))
        seats = [Seat(it.evaluator, it.done / max(it.size, 1)) for it in round.blocks]
        done = sum(block.done for block in round.blocks)
        middle = (
            f"{done:,} of {done + round.remaining:,} done\n"
            f"{round.sentences:,} {round.noun}s\n{round.shared:,} shared"
        )
        self._ring.show_ring(ring_of(round), seats, middle)
        self._ring.setVisible(len(seats) > 1)
        before = self._table.current()
        self._table.show_records(round.blocks)
        if not (before and self._table.select(lambda block: block.evaluator == before.evaluator)):
            self._table.select(lambda _: True)
        self._flagged.setText(f"Flagged ({flagged})…")
        self._flagged.setVisible(bool(flagged))

    def commands(self) -> list[Command]:
        return [*self._round_commands(), *self._evaluator_commands()]

    def _round_commands(self) -> list[Command]:
        command, round = partial(Command, ROUND), self._round
        return [
            command("Send Packets…", self._send, applies=lambda: not round.is_closed),
            command(
                "Merge Returned Files…", lambda: packets.merge_chosen_files(self._session, self)
            ),
            command(
                "Answer Key…",
                self._edit_answer_key,
                starts_group=True,
                applies=lambda: round.protocol.is_practice,
            ),
            command("Write Feedback…", self._give_feedback),
            command("Second Coding…", self._recode),
            command(
                f"{'Reopen' if round.is_closed else 'Close'} the Round",
                self._close_or_reopen,
                starts_group=True,
            ),
            command(
                "Discard the Round…",
                self._discard,
                applies=lambda: not any(block.done for block in round.blocks),
            ),
        ]

    def _evaluator_commands(self) -> list[Command]:
        command, block = partial(Command, "Evaluator"), self._table.current()
        is_excluded = block and block.is_excluded
        return [
            command("Rename…", self._rename, "F2"),
            command(
                "Reassign What Is Left…", self._reassign, applies=lambda: block and block.unanswered
            ),
            command("Include Again" if is_excluded else "Exclude…", self._switch_exclusion),
        ]

    def _send(self) -> None:
        packets.send_packets(self._session, self, self._round.number)

    def _edit_answer_key(self) -> None:
        feedback.edit_answer_key(self._session, self, self._round.number)

    def _give_feedback(self) -> None:
        feedback.save_feedback(self._session, self, self._round.number)

    def _rename(self) -> None:
        if block := self._table.current():
            rename = partial(team.rename_evaluator, self._session.study, block.evaluator)
            if dialogs.text(self, "Rename", "New name", block.evaluator, take=rename):
                self.changed.emit()

    def _reassign(self) -> None:
        leaver = self._table.current()
        if leaver is None:
            return
        others = [
            it.evaluator
            for it in self._round.blocks
            if it != leaver and not (it.has_left or it.is_excluded)
        ]
        question = (
            f"{leaver.evaluator} has {counted(leaver.unanswered, self._round.noun)} left. "
            "Their judgments stay. Who takes over the rest?"
        )
        taker = dialogs.one_of(self, "Reassign", question, [THE_REST, *others, A_NEWCOMER])
        if taker == A_NEWCOMER:
            taker = dialogs.text(self, "Reassign", "The newcomer's name")
        if not taker:
            return
        with self._session.guard():
            to = [] if taker == THE_REST else [taker]
            result = self._session.call(team.reassign, leaver.evaluator, to, self._round.number)
            shares = listed(f"{count:,} to {name}" for name, count in result.received.items())
            said = f"Gave {shares}. Send them new packets. " if shares else ""
            if result.unplaced:
                said += f"Everyone else already has {result.unplaced:,} of the {self._round.noun}s."
            self._session.notify(said)
            self.changed.emit()

    def _switch_exclusion(self) -> None:
        block = self._table.current()
        if block and remedies.switch_exclusion(self._session, self, block.evaluator):
            self.changed.emit()

    def _recode(self) -> None:
        if remedies.ask_second_coding(self._session, self, round=self._round.number):
            self.changed.emit()

    def _show_flagged(self) -> None:
        dialog = remedies.FlaggedDialog(self._session, self._round.number, self)
        dialog.finished.connect(self.changed)
        dialog.open()

    def _close_or_reopen(self) -> None:
        round = self._round
        is_early = round.remaining and not round.is_closed
        if is_early and not dialogs.confirm(
            self,
            f"Close the round with {counted(round.remaining, 'judgment')} still to come?",
            f"Its {round.noun}s then show in Agreement and Review, so labelling them here "
            "would no longer be blind. Late packets can still be merged.",
            "Close the round",
        ):
            return
        with self._session.guard():
            switch = team.reopen_round if round.is_closed else team.close_round
            switch(self._session.study, round.number)
            self.changed.emit()

    def _discard(self) -> None:
        consequence = "Nothing in it has been judged."
        if self._round.is_sent:
            consequence += " The packets that went out could no longer be merged."
        if dialogs.confirm(self, f"Discard round {self._round.number}?", consequence, "Discard"):
            with self._session.guard():
                discard = partial(drawing.discard_round, even_if_sent=True)
                self._session.notify(self._session.call(discard, self._round.number))
                self.changed.emit()


def _state(block: Workload) -> str:
    if block.is_excluded:
        return "excluded"
    if block.has_left:
        return "reassigned"
    return "" if block.remaining else "✓ finished"


def _protocol_in_words(round: Round) -> str:
    protocol = round.protocol
    source = f"all {protocol.pool.describe()}"
    if protocol.topics or protocol.across:
        spread = listed(f"“{topic}”" for topic in protocol.topics) or f"each {protocol.across}"
        source = (
            f"{spread} among {protocol.pool.describe()}" if protocol.pool.is_narrowed else spread
        )
    if protocol.pool.only_matching:
        source += f" (matching {round.noun}s only)"
    again = sum(sentences for _, sentences in round.second_codings)
    return (
        f"Drawn on {round.drawn_at[:10]} from {source}, with seed {protocol.seed}."
        + f" Everyone judges a common set of {protocol.common:,}." * bool(protocol.common)
        + f" A second coding added {counted(again, round.noun)} to the blocks." * bool(again)
    )
