"""The graph's speakers as a table."""

import math

from PySide6.QtGui import QColor, QShowEvent

from annotator.window import theme
from annotator.window.review.debates import wording
from annotator.window.review.debates.desk import Desk
from annotator.window.widgets.tables import Field, RecordTable
from core.records.debates import Side
from core.stance.whatif.outcome import Standing


class SpeakerTable(RecordTable[Standing]):
    def __init__(self, desk: Desk) -> None:
        self._desk = desk
        fields: list[Field[Standing]] = [
            Field("Speaker", lambda it: desk.name(it.speaker), stretch=True),
            Field("Label", lambda it: _side(it.label), colour=lambda it: _colour(it.label)),
            Field("Vote", lambda it: _side(it.vote), colour=lambda it: _colour(it.vote)),
            Field(
                "Marks",
                lambda it: ", ".join(it.marks),
                sort_key=lambda it: (not it.is_wrong, -len(it.marks)),
            ),
            Field("Margin", self._margin_text, numeric=True, sort_key=self._margin),
            Field(
                "Text",
                lambda it: wording.signed(it.node.pull),
                numeric=True,
                sort_key=lambda it: it.node.pull,
            ),
            Field(
                "Speeches",
                lambda it: str(it.node.speeches),
                numeric=True,
                sort_key=lambda it: it.node.speeches,
            ),
            Field("Model's party", lambda it: it.node.party or ""),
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


def _side(side: Side | None) -> str:
    return f"{theme.SYMBOLS[side]} {side}" if side else ""


def _colour(side: Side | None) -> QColor | None:
    return theme.colour_of(side) if side else None
