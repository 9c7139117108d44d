"""The references behind a link, each with the means to correct it."""

from functools import partial

from PySide6.QtWidgets import QApplication, QFrame, QWidget

from annotator.window.review.debates import prose, wording
from annotator.window.review.debates.actions import Actions
from annotator.window.review.debates.graph.marks import glow
from annotator.window.review.debates.view_model import DebateViewModel
from annotator.window.widgets.basics import STRETCH, button, column, row, toggle
from annotator.window.widgets.markup import (
    bold,
    chip,
    muted,
    plain,
)
from core.records.graph import LinkKind
from core.records.scenarios import Reading
from core.workflows.stance.evidence import Citation, citations

MOST_CUES = 3


class Citations(QWidget):
    def __init__(self, view_model: DebateViewModel, actions: Actions) -> None:
        super().__init__()
        self._view_model, self._actions = view_model, actions
        self._cards: list[_Card] = []
        self._layout = column(spacing=8)
        self.setLayout(self._layout)
        view_model.changed.connect(self._follow)

    def current(self) -> Citation | None:
        """The reference that the menu corrects: the one with keyboard focus, or the first."""
        cards = [card for card in self._cards if not card.isHidden()]
        focused = QApplication.focusWidget()
        cards.sort(key=lambda card: not (focused and card.isAncestorOf(focused)))
        return cards[0].citation if cards else None

    def _follow(self) -> None:
        """Show the link's references. Cards are reused, so keyboard focus survives a correction."""
        view_model, link = self._view_model, self._view_model.selection.link
        is_reference = link and link[0] is LinkKind.REFERENCE
        found = (
            citations(view_model.outcome, view_model.editor.transcript, link[1])
            if link and is_reference
            else []
        )
        while len(self._cards) < len(found):
            self._cards.append(_Card(view_model, self._actions))
            self._layout.addWidget(self._cards[-1])
        for index, card in enumerate(self._cards):
            card.setVisible(index < len(found))
            if index < len(found):
                card.show_citation(found[index])


class _Card(QFrame):
    citation: Citation

    def __init__(self, view_model: DebateViewModel, actions: Actions) -> None:
        super().__init__()
        self._view_model = view_model
        self._words = prose.Prose(view_model)
        self._readings = {
            reading: toggle(reading.capitalize(), partial(self._read, actions, reading), "link")
            for reading in Reading
        }
        other = button("Someone else…", lambda: actions.redirect(self.citation), "link")
        self.setLayout(
            column(self._words, row(*self._readings.values(), other, STRETCH, spacing=0), spacing=0)
        )

    def show_citation(self, citation: Citation) -> None:
        self.citation = citation
        before, name, after = citation.excerpt
        quoted = plain(before) + (name and chip(name, glow(0.6))) + plain(after)
        speaker = bold(self._view_model.name(citation.turn.speaker))
        self._words.say(f"{speaker}: “{quoted}” {muted(self._how_it_was_read(citation))}")
        for reading, each in self._readings.items():
            each.setChecked(citation.reading is reading)

    def _read(self, actions: Actions, reading: Reading) -> None:
        actions.read_as(self.citation, reading)

    def _how_it_was_read(self, citation: Citation) -> str:
        predicted, parts = citation.predicted, []
        if predicted is None:
            parts.append("The model did not score this reference.")
        else:
            agrees = predicted.score >= 0
            cues = [
                f"“{wording.cue(cue)}”" for cue, weight in predicted.cues if (weight > 0) == agrees
            ]
            because = f", for {', '.join(cues[:MOST_CUES])}" if cues else ""
            reading = "agreement" if agrees else "disagreement"
            parts.append(f"Read as {reading} ({wording.signed(predicted.score)}){because}.")
            if agrees and not (citation.is_counted or citation.correction):
                parts.append("That is below θ.")
        if citation.target != citation.matched:
            parts.append(f"Corrected to mean {self._view_model.name(citation.target)}.")
        return " ".join(parts)
