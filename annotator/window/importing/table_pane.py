"""One file before it is imported: the choices on the left, and what they lead to on the right."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QPlainTextEdit, QTabWidget, QWidget
from shiboken6 import isValid

from annotator.window.importing.choices import ColumnChoices
from annotator.window.importing.names import NameMatches
from annotator.window.session import Session
from annotator.window.widgets.basics import column, label, row, scrolling, wide
from annotator.window.widgets.record_table import Field, RecordTable
from core.records.import_results import Doubt, Omission
from core.records.imports import ImportSettings, TableKind
from core.records.wording import counted, listed, tally
from core.workflows.corpus.import_preview import TRIED, Preview, preview_file

CHOICES_WIDTH = 320
WIDEST_COLUMN = 320
_CONTENTS = {
    TableKind.ARTICLES: "{articles}",
    TableKind.DEBATES: "{debates}",
    TableKind.ROSTER: "a roster of speakers",
    TableKind.VOTES: "the votes of {debates}",
    TableKind.DETAILS: "the details of {debates}",
}
_PARTS_OF_WORKBOOKS = (Omission.OTHER_SHEET, Omission.HIDDEN_SHEET, Omission.NO_VALUE)


class TablePane(QWidget):
    changed = Signal()

    def __init__(self, session: Session, preview: Preview) -> None:
        super().__init__()
        self._session = session
        self._question = partial(preview_file)  # its own, or one tab's would replace another's
        self.preview = preview
        self.settings = self._previewed = preview.settings

        self._choices = ColumnChoices(self.settings, preview.known_sources)
        self._choices.chosen.connect(self._try)
        side = scrolling(self._choices, "Choices")
        side.setFixedWidth(CHOICES_WIDTH)

        self._rows: RecordTable[list[str]] = RecordTable("First rows", [])
        self._names = NameMatches()
        self._names.corrected.connect(self._correct_name)
        self._notes = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        self._notes.setAccessibleName("Notes")
        self._views = QTabWidget()
        self._views.setAccessibleName("Preview")
        self._views.addTab(self._rows, "First rows")
        self._views.addTab(self._names, "Names")
        self._views.addTab(self._notes, "Notes")

        self._heading = label(role="heading", wrap=True)
        self._problem = label(role="warning", wrap=True)
        body = row(side, self._views, spacing=16)
        layout = column(self._heading, self._problem, wide(body), spacing=10)
        layout.setContentsMargins(0, 8, 0, 0)
        self.setLayout(layout)
        self._show(self.settings, preview)

    @property
    def is_ready(self) -> bool:
        return self.settings is self._previewed and not self.preview.refusal

    def _correct_name(self, written: str, meant: str) -> None:
        self._try(replace(self.settings, speakers={**self.settings.speakers, written: meant}))

    def _try(self, settings: ImportSettings) -> None:
        def show(preview: Preview) -> None:
            if isValid(self):  # the dialog may have closed meanwhile
                self._show(settings, preview)

        self.settings = self._choices.settings = settings
        self._session.ask(self._question, self.preview.path, settings, on_done=show)
        self.changed.emit()

    def _show(self, settings: ImportSettings, preview: Preview) -> None:
        self.preview, self._previewed = preview, settings
        self._heading.setText(_heading(preview))
        self._problem.setText(_problem(preview))
        self._problem.setVisible(bool(preview.refusal))
        self._choices.show_preview(preview)
        self._show_rows(preview)
        self._names.show_matches(preview.remarks.matches)
        self._notes.setPlainText("\n".join(preview.remarks.lines(most=1_000)))
        self._views.setTabVisible(1, bool(preview.remarks.matches))
        self._views.setTabVisible(2, bool(self._notes.toPlainText()))
        self.changed.emit()

    def _show_rows(self, preview: Preview) -> None:
        ours = {
            part: name
            for name, theirs in preview.columns.items()
            for part in preview.parts(theirs or "")
        }

        def field(place: int, theirs: str) -> Field[list[str]]:
            name = ours.get(theirs, theirs)
            title = theirs if name.casefold() == theirs.casefold() else f"{theirs} → {name}"
            return Field(
                title, lambda cells: " ".join(cells[place].split()), tip=lambda cells: cells[place]
            )

        text_first = sorted(
            enumerate(preview.header), key=lambda it: (ours.get(it[1]) != "text", it[1] not in ours)
        )
        self._rows.rows.fields = [field(*named) for named in text_first]
        self._rows.show_records(preview.rows)
        widest = WIDEST_COLUMN if preview.is_table else WIDEST_COLUMN // 2
        for place in range(len(preview.header)):
            self._rows.setColumnWidth(place, min(self._rows.columnWidth(place), widest))


def _heading(preview: Preview) -> str:
    if preview.refusal:
        return f"{preview.path.name} can't be imported yet"
    found = _CONTENTS[preview.kind].format(
        articles=counted(preview.found, "article"), debates=counted(preview.found, "debate")
    )
    at_least = " or more" if preview.found == TRIED else ""
    left_out = preview.remarks.left_out_count
    omitted = f", and {counted(left_out, _part(preview))} to leave out" if left_out else ""
    return f"{preview.path.name} holds {found}{at_least}{omitted}"


def _part(preview: Preview) -> str:
    is_rows = preview.is_table and preview.remarks.left_out.keys().isdisjoint(_PARTS_OF_WORKBOOKS)
    return "row" if is_rows else "part"


def _problem(preview: Preview) -> str:
    """Why the file can't be imported, put as a request if a drop-down can mend it."""
    if missing := preview.missing_columns:
        return f"Choose the column that holds the {listed(missing)}."
    if Doubt.VOTE in preview.remarks.doubts:
        return f"Say what these votes mean: {tally(preview.remarks.doubts[Doubt.VOTE])}."
    return preview.refusal
