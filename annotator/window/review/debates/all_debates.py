"""The chooser of debates, which opens a table of them all, with what went wrong in each."""

import math
from collections.abc import Callable

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QShowEvent
from PySide6.QtWidgets import QFrame, QLineEdit

from annotator.window import theme
from annotator.window.review.debates.prose import Prose
from annotator.window.review.debates.view_model import DebateViewModel
from annotator.window.widgets.basics import (
    bold,
    button,
    column,
    label,
    muted,
    plain,
    row,
    scrolling,
    wide,
)
from annotator.window.widgets.dialogs import save_table
from annotator.window.widgets.eliding import Chooser
from annotator.window.widgets.record_table import Field, FittedTable
from core.base.wording import listed
from core.debates.debate import debate_name
from core.debates.debate_table import corpus_summaries, debates_table, what_went_wrong
from core.debates.scoring import DebateScore, debate_scores, speaker_names
from core.statistics.estimates import Hits

ACCURACY_COLUMN = 2
LINES_ABOUT_ONE = 7
MOST_NAMED = 6


class DebateChooser(Chooser):
    """Names the debate on view. What drops down from it is the table of all debates."""

    wanted = Signal()

    def __init__(self) -> None:
        super().__init__("Debate", 14)
        self.setToolTip("Choose from all debates, the least accurate first.")
        self.addItem("")

    def showPopup(self) -> None:
        self.wanted.emit()


class AllDebates(QFrame):
    def __init__(self, view_model: DebateViewModel) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self._view_model = view_model
        self._scores = view_model.lookup(debate_scores, self._follow)
        self._search = QLineEdit(placeholderText="Find a debate by its name")
        self._search.setAccessibleName("Find a debate")
        self._search.textChanged.connect(self._follow)
        self._search.returnPressed.connect(self._open)
        self._summary = label(wrap=True)
        self._about = Prose(view_model)
        self._about.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.table = FittedTable("Table of debates", _fields())
        self.table.horizontalHeader().setSortIndicator(ACCURACY_COLUMN, Qt.SortOrder.AscendingOrder)
        self.table.setWordWrap(True)
        self.table.verticalHeader().setDefaultSectionSize(2 * self.fontMetrics().height() + 6)
        self.table.selected.connect(self._describe)
        self.table.opened.connect(self._open)
        self.setFocusProxy(self._search)

        about = scrolling(self._about, "About the chosen debate")
        about.setFixedHeight(LINES_ABOUT_ONE * self.fontMetrics().height())
        heading = row(wide(self._search), button("Open", self._open, "primary"))
        parts = heading, self._summary, wide(self.table), about
        self.setLayout(column(*parts, spacing=6, margin=10))
        view_model.changed.connect(self._follow)

    def export(self) -> None:
        """Export the table as it is searched and sorted."""
        save_table(self._view_model.session, self, debates_table(self.table.rows.records))

    def showEvent(self, event: QShowEvent) -> None:
        self._search.clear()
        self._follow()

    def event(self, event: QEvent) -> bool:
        """The arrows choose a row while the user types, and Escape comes before any shortcut."""
        keys = Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_Escape
        if not (isinstance(event, QKeyEvent) and event.key() in keys):
            return super().event(event)
        if event.type() is QEvent.Type.KeyPress and event.key() == Qt.Key.Key_Escape:
            self._view_model.graph_wanted.emit()
        elif event.type() is QEvent.Type.KeyPress:
            self.table.keyPressEvent(event)
        event.accept()
        return True

    def _follow(self) -> None:
        view_model, editor = self._view_model, self._view_model.editor
        if not self.isVisible():
            return
        since = editor.run, editor.debates, editor.work.corrections, view_model.revision
        if (every := self._scores.of(editor.model, since=since)) is None:
            self._summary.setText("Scoring the debates…")
            return
        self._summary.setText("\n".join(corpus_summaries(every)))
        words = self._search.text().casefold().split()
        found = {
            it.key
            for it in view_model.found.debates()
            if all(word in it.name.casefold() for word in words)
        }
        scores = [score for score in every if score.key in found]
        if set(scores) != set(self.table.rows.records):
            before = self.table.current()
            self.table.left_out = _empty_columns(every)
            self.table.show_records(scores)
            if not (before and self.table.select(lambda score: score.key == before.key)):
                self.table.select(lambda score: True)
            self._describe()

    def _open(self) -> None:
        if score := self.table.current():
            self._view_model.go_to(score.key)

    def _describe(self) -> None:
        if (score := self.table.current()) is None:
            self._about.say()
            return
        names, moved = speaker_names(self._view_model.session.study, score.key), []
        for verb, speakers in ("helped", score.helped), ("hurt", score.hurt):
            links = [self._about.link_to(score.key, it, names[it]) for it in speakers]
            moved += [f"{muted(f'The links {verb}')} {listed(links, MOST_NAMED)}."] * bool(links)
        division = muted(f" · scored against {score.division}") if score.division else ""
        self._about.say(bold(_name(score)) + division, plain(what_went_wrong(score)), *moved)


def _fields() -> list[Field[DebateScore]]:
    return [
        Field("Debate", _marked_name, tip=lambda it: f"{_name(it)}\n{what_went_wrong(it)}".strip()),
        _count("Speakers", lambda it: it.speakers),
        _share("Speakers\nright", lambda it: it.labels, _warning),
        _share("By text\nalone", lambda it: it.text),
        _share("Predicted\nparty\nright", lambda it: it.parties),
        Field(
            "Rebels\nright",
            lambda it: _fraction(it.rebels) if it.rebels.total else "",
            numeric=True,
            sort_key=lambda it: (it.rebels.total, it.rebels.wrong),
            term="Rebel",
        ),
        _count("Links\nhelped", lambda it: len(it.helped), needs_votes=True),
        _count("Links\nhurt", lambda it: len(it.hurt), needs_votes=True),
    ]


def _empty_columns(scores: list[DebateScore]) -> list[int]:
    return [at for at, field in enumerate(_fields()) if not any(map(field.text, scores))]


def _name(score: DebateScore) -> str:
    return debate_name(score.key, score.title)


def _marked_name(score: DebateScore) -> str:
    marks = ["Swapped"] * score.is_swapped + ["Collapsed"] * bool(score.collapse)
    return " · ".join([*marks, _name(score)])


def _warning(score: DebateScore) -> QColor | None:
    return QColor(theme.colours().warning) if what_went_wrong(score) else None


def _fraction(hits: Hits) -> str:
    return f"{hits.right:,.0f} of {hits.total:,}"


def _count(
    title: str, number: Callable[[DebateScore], int], needs_votes: bool = False
) -> Field[DebateScore]:
    def text(score: DebateScore) -> str:
        return "" if needs_votes and not score.labels.total else f"{number(score):,}"

    return Field(title, text, numeric=True, sort_key=number)


def _share(
    title: str,
    hits: Callable[[DebateScore], Hits],
    colour: Callable[[DebateScore], QColor | None] | None = None,
) -> Field[DebateScore]:
    return Field(
        title,
        lambda it: f"{hits(it).accuracy:.1%}" if hits(it).total else "",
        numeric=True,
        colour=colour,
        sort_key=lambda it: hits(it).accuracy if hits(it).total else math.inf,
        tip=lambda it: _fraction(hits(it)),
    )
