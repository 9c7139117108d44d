"""The names that were matched to each speaker, and the way to correct a match."""

from collections import Counter
from collections.abc import Sequence

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from annotator.window.widgets import dialogs
from annotator.window.widgets.basics import STRETCH, button, choice, column, label, row
from annotator.window.widgets.record_table import Field, RecordTable
from core.records.import_results import NameMatch
from core.records.imports import NOTHING
from core.records.wording import tally

_FIELDS: list[Field[NameMatch]] = [
    Field("Debate", lambda match: match.debate[:40]),
    Field("Speaker", lambda match: match.speaker[:40]),
    Field("Also written", lambda match: ", ".join(match.other_spellings), stretch=True),
    Field("Mentioned as", lambda match: tally(Counter(match.mentions)), stretch=True),
]


class NameMatches(QWidget):
    corrected = Signal(str, str)
    """A name as it is written, and whom it means."""

    def __init__(self) -> None:
        super().__init__()
        self._table = RecordTable("Name matches", _FIELDS, sortable=True)
        self._table.opened.connect(self._correct)
        hint = label("A mention links two speakers in the debate's graph.", "muted")
        correct = button("Correct a name…", self._correct)
        self.setLayout(column(self._table, row(hint, STRETCH, correct), margin=8))

    def show_matches(self, matches: Sequence[NameMatch]) -> None:
        self._table.show_records(matches)
        self._table.select(lambda _: True)

    def _correct(self) -> None:
        match = self._table.current()
        if match is None:
            return
        names = dict.fromkeys([*match.mentions, *match.other_spellings, match.speaker])
        written = choice("Name as written", ((name, name) for name in names))
        speakers = [
            other.speaker for other in self._table.rows.records if other.debate == match.debate
        ]
        meant = choice("Speaker meant", ((name, name) for name in [NOTHING, *speakers]))
        meant.setEditable(True)
        meant.setCurrentText(match.speaker)
        advice = f"Type a new name to make another speaker. “{NOTHING}” makes it no mention."
        parts = label("In this table, the name"), written, label("means"), meant
        if dialogs.form(self, "Correct a name", "OK", *parts, label(advice, "muted", wrap=True)):
            self.corrected.emit(written.currentText(), meant.currentText().strip() or NOTHING)
