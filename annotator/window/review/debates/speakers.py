"""The graph's speakers as a table, under one model or two."""

import math
from collections.abc import Callable, Mapping
from dataclasses import replace

from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QWidget

from annotator.window import theme
from annotator.window.review.debates import prose
from annotator.window.review.debates.view_model import DebateViewModel
from annotator.window.widgets.basics import STRETCH, column, label, row
from annotator.window.widgets.eliding import Chooser
from annotator.window.widgets.record_table import Field, FittedTable
from core.base import palette
from core.base.wording import shortened
from core.debates.debate import Side
from core.debates.scoring import compare_graphs
from core.debates.whatif.outcome import SpeakerResult

PREDICTED_PARTY_COLUMN, SIDE_COLUMN, SECOND_SIDE_COLUMN = 2, 3, 4
LONGEST_HEADING = 14  # of a model's name, to leave room for the speakers'
MARKS = "wrong", "flipped", "pinned", "labelled", "rebel", "moved"
WORDY_COLUMNS = 1, 2, 6
FIGURE_COLUMNS = 7, 8, 9
"""These describe only the first model, and are hidden when a second one is shown."""


class SpeakerTable(FittedTable[SpeakerResult]):
    def __init__(self, view_model: DebateViewModel) -> None:
        self._view_model = view_model
        self._fields: list[Field[SpeakerResult]] = [
            _text_field("Speaker", lambda it: view_model.name(it.speaker)),
            _text_field("True\nparty", self._true_party),
            _text_field("Predicted\nparty", self._predicted_party),
            _side_field("Side", lambda it: it.side),
            _side_field("", lambda it: self._second_labels.get(it.speaker)),
            _side_field(
                "Vote", lambda it: view_model.editor.transcript.ground_truth.votes.get(it.speaker)
            ),
            Field("Marks", self._marks, sort_key=self._urgency, tip=self._marks),
            Field("Margin", self._margin_text, numeric=True, sort_key=self._margin, term="Margin"),
            _number_field("Text", lambda it: it.node.pull, prose.signed),
            _number_field("Speeches", lambda it: it.node.speeches, str),
        ]
        super().__init__("Speakers", self._fields, WORDY_COLUMNS, spare=FIGURE_COLUMNS[:0:-1])
        self._shown: object = None
        self._second: str | None = None
        self._second_labels: Mapping[str, Side] = {}
        self._only_right: str | None = None
        view_model.moved.connect(self._follow)
        view_model.changed.connect(self._follow)

    def compare(
        self, second: str | None, labels: Mapping[str, Side], only_right: str | None
    ) -> None:
        """Show a second model's labels, and perhaps only the speakers whom one model gets right."""
        self._second, self._second_labels, self._only_right = second, labels, only_right
        self._follow()

    def listed(self) -> list[str]:
        """The speakers as the search, the filter and the sorting leave them."""
        self._fill()
        return [result.speaker for result in self.rows.records]

    def showEvent(self, event: QShowEvent) -> None:
        self._follow()

    def _follow(self) -> None:
        if self.isVisible():
            self._fill()
            if not self.select(lambda it: it.speaker == self._view_model.selection.speaker):
                self.selectionModel().clear()

    def _fill(self) -> None:
        view_model, second = self._view_model, self._second
        found = {turn.speaker for turn in view_model.found.turns()}
        results = [it for it in view_model.outcome.results.values() if it.speaker in found]
        if self._only_right:
            results = [it for it in results if self._who_alone_is_right(it) == self._only_right]
        shown = results, view_model.margins, view_model.outcome.inputs, second, self._second_labels
        if shown == self._shown:
            return
        self._shown = shown
        first = view_model.editor.model if second else "Side"
        for index, title in (SIDE_COLUMN, first), (SECOND_SIDE_COLUMN, second or ""):
            self._fields[index] = replace(
                self._fields[index], title=shortened(title, LONGEST_HEADING)
            )
        self.left_out = [
            *(FIGURE_COLUMNS if second else [SECOND_SIDE_COLUMN]),
            *[PREDICTED_PARTY_COLUMN] * view_model.editor.knows_parties,
        ]
        self.show_records(results)

    def _who_alone_is_right(self, result: SpeakerResult) -> str | None:
        theirs = self._second_labels.get(result.speaker)
        if result.vote is None or theirs in (None, result.label):
            return None
        return self._second if result.is_wrong else self._view_model.editor.model

    def _true_party(self, result: SpeakerResult) -> str:
        return self._view_model.editor.transcript.ground_truth.parties.get(result.speaker, "")

    def _predicted_party(self, result: SpeakerResult) -> str:
        """The party that the model predicted, without any correction, as in the exports."""
        return self._view_model.outcome.inputs.predicted_parties.get(result.speaker) or ""

    def _facts(self, result: SpeakerResult) -> list[str]:
        return [it for it in MARKS if it in self._view_model.drawn.facts(result)]

    def _marks(self, result: SpeakerResult) -> str:
        return ", ".join(self._facts(result))

    def _urgency(self, result: SpeakerResult) -> list[int]:
        return [*map(MARKS.index, self._facts(result)), len(MARKS)]

    def _margin(self, result: SpeakerResult) -> float:
        margin = (self._view_model.margins or {}).get(result.speaker)
        return margin.cost if margin else math.inf

    def _margin_text(self, result: SpeakerResult) -> str:
        if result.is_fixed or not result.side:
            return ""
        return "…" if (margin := self._margin(result)) == math.inf else f"{margin:.2f}"


def _text_field(title: str, text: Callable[[SpeakerResult], str]) -> Field[SpeakerResult]:
    return Field(title, text, tip=text)


def _side_field(
    title: str, side_of: Callable[[SpeakerResult], Side | None]
) -> Field[SpeakerResult]:
    return Field(
        title,
        lambda it: f"{palette.SYMBOLS[side]} {side}" if (side := side_of(it)) else "",
        colour=lambda it: theme.colour_of(side) if (side := side_of(it)) else None,
    )


def _number_field(
    title: str, number: Callable[[SpeakerResult], float], show: Callable[[float], str]
) -> Field[SpeakerResult]:
    return Field(title, lambda it: show(number(it)), numeric=True, sort_key=number)


class SecondModel(QWidget):
    def __init__(self, view_model: DebateViewModel, table: SpeakerTable) -> None:
        super().__init__()
        self._view_model, self._table = view_model, table
        self._conclusion = view_model.lookup(compare_graphs, self._follow)
        self._model = Chooser("Second stance model", 18)
        self._filter = Chooser("Speakers to list", 18)
        self._test = label(role="small", wrap=True)
        for chooser in self._model, self._filter:
            chooser.activated.connect(self._follow)
        self.setLayout(column(row(self._model, self._filter, STRETCH), self._test, spacing=3))
        view_model.changed.connect(self._follow)

    def showEvent(self, event: QShowEvent) -> None:
        self._follow()

    def hideEvent(self, event: QHideEvent) -> None:
        self._table.compare(None, {}, None)

    def _follow(self) -> None:
        view_model, editor = self._view_model, self._view_model.editor
        others = {run.model.name: run for run in editor.runs if run.model.name != editor.model}
        self._model.offer("No second model", {it: f"Compare with {it}" for it in others})
        self._model.setVisible(bool(others))
        second = self._model.currentData()
        both = [editor.model, second] if second else []
        self._filter.offer("All speakers", {it: f"Only {it} right" for it in both})
        for part in self._filter, self._test:
            part.setVisible(second is not None)
        # A filter that is out of sight must not narrow an export.
        if second is None or not self.isVisible():
            self._table.compare(None, {}, None)
        else:
            self._table.compare(second, editor.labels_under(second), self._filter.currentData())
            said = self._conclusion.of(editor.run, others[second], since=view_model.revision)
            self._test.setText("Testing the difference…" if said is None else said)
