"""The graph's speakers as a table."""

import math
from collections.abc import Callable

from PySide6.QtGui import QShowEvent

from annotator.window import theme
from annotator.window.review.debates import wording
from annotator.window.review.debates.desk import Desk
from annotator.window.widgets.tables import Field, RecordTable
from core.records.debates import Side
from core.stance.whatif.outcome import Standing

PARTY_TIP = "The party as the model has it, which is the speaker's lane in the graph."


class SpeakerTable(RecordTable[Standing]):
    def __init__(self, desk: Desk) -> None:
        self._desk = desk
        fields: list[Field[Standing]] = [
            Field("Speaker", lambda it: desk.name(it.speaker)),
            Field("Party", lambda it: desk.party_name(it.node.party), tip=lambda _: PARTY_TIP),
            _side_field("Side", lambda it: it.label),
            _side_field("Vote", lambda it: it.vote),
            Field("Marks", lambda it: ", ".join(it.marks), stretch=True, sort_key=_urgency),
            Field("Margin", self._margin_text, numeric=True, sort_key=self._margin),
            _number_field("Text", lambda it: it.node.pull, wording.signed),
            _number_field("Speeches", lambda it: it.node.speeches, str),
        ]
        super().__init__("Speakers", fields, sortable=True)
        self._shown: object = None
        desk.moved.connect(self._follow)
        desk.changed.connect(self._follow)

    def listed(self) -> list[str]:
        """The speakers as the search and the sorting leave them."""
        self._fill()
        return [standing.speaker for standing in self.rows.records]

    def showEvent(self, event: QShowEvent) -> None:
        self._follow()

    def _follow(self) -> None:
        if self.isVisible():
            self._fill()
            if not self.select(lambda it: it.speaker == self._desk.focus.speaker):
                self.selectionModel().clear()

    def _fill(self) -> None:
        desk = self._desk
        found = {turn.speaker for turn in desk.found_turns()}
        standings = [it for it in desk.outcome.standings.values() if it.speaker in found]
        if (standings, desk.margins) != self._shown:
            self._shown = standings, desk.margins
            self.show_records(standings)

    def _margin(self, standing: Standing) -> float:
        margin = (self._desk.margins or {}).get(standing.speaker)
        return margin.cost if margin else math.inf

    def _margin_text(self, standing: Standing) -> str:
        margin = self._margin(standing)
        return "" if standing.is_pinned else "…" if margin == math.inf else f"{margin:.2f}"


def _side_field(title: str, side_of: Callable[[Standing], Side | None]) -> Field[Standing]:
    return Field(
        title,
        lambda it: f"{theme.SYMBOLS[side]} {side}" if (side := side_of(it)) else "",
        colour=lambda it: theme.colour_of(side) if (side := side_of(it)) else None,
    )


def _number_field(
    title: str, number: Callable[[Standing], float], show: Callable[[float], str]
) -> Field[Standing]:
    return Field(title, lambda it: show(number(it)), numeric=True, sort_key=number)


def _urgency(it: Standing) -> tuple[bool, ...]:
    return not it.is_wrong, not it.is_flipped, not it.is_pinned, not it.is_moved
