"""The pane's parts put together, for a study that has graphs to show."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import (
    QCheckBox,
    QSplitter,
    QStackedWidget,
    QTabBar,
    QTabWidget,
    QWidget,
)

from annotator.window import memory
from annotator.window.review.debates.actions import Actions
from annotator.window.review.debates.choosers import Choosers
from annotator.window.review.debates.desk import Desk, Focus
from annotator.window.review.debates.dials import Dials
from annotator.window.review.debates.evidence import Evidence
from annotator.window.review.debates.exports import save_graph, save_speakers
from annotator.window.review.debates.graph.view import GraphView
from annotator.window.review.debates.reasons import Reasons
from annotator.window.review.debates.scores import Scores
from annotator.window.review.debates.speakers import SpeakerTable
from annotator.window.review.debates.transcript import TranscriptView
from annotator.window.session import Session
from annotator.window.widgets.basics import button, column, holder, row, wide
from annotator.window.widgets.eliding import Line
from core.records.wording import counted
from core.stance.whatif.margins import next_to_check

VIEWS = "Lanes", "Springs", "Table"


class Workspace(QWidget):
    speech_chosen = Signal(int)
    speaker_left = Signal()

    def __init__(self, session: Session, debate: str) -> None:
        super().__init__()
        self.desk = desk = Desk(session, debate, self)
        self.edits = Actions(desk, self)
        self.choosers = Choosers(desk, self.edits)
        self.graph, self.table = GraphView(desk), SpeakerTable(desk)
        self.views = QTabBar(expanding=False)
        self.dials = Dials(desk)
        self.evidence, self.transcript = Evidence(desk, self.edits), TranscriptView(desk)
        self.whole_debate = QCheckBox("Whole debate")
        self.tabs = QTabWidget()
        self._summary = Line()
        self._stale = button(
            "Debates or votes have changed since the last run. Run the model again",
            self._run_again,
            "link",
        )
        self._is_next_wanted = False
        self._place = debate, desk.focus.speaker

        splitter = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False, handleWidth=6)
        splitter.addWidget(self._upper_card())
        splitter.addWidget(self._lower_card())
        splitter.setStretchFactor(0, 2)
        splitter.setStretchFactor(1, 1)
        splitter.setSizes([4200, 1900])
        memory.remember_splitter(splitter, "debate")
        self.setLayout(column(self.choosers, self._stale, wide(splitter), spacing=6))

        self.graph.speaker_chosen.connect(self.choose)
        self.table.selected.connect(lambda standing: self.choose(standing.speaker))
        self.transcript.speech_chosen.connect(self.speech_chosen)
        desk.evidence_wanted.connect(lambda: self.tabs.setCurrentWidget(self.evidence))
        desk.moved.connect(self._show_summary)
        desk.changed.connect(self._follow)
        desk.changed.emit()

    def choose(self, speaker: str) -> None:
        """Go to a speaker, and offer the other side their longest speech."""
        self.desk.select(Focus(speaker))
        turns = [turn for turn in self.desk.bench.transcript.turns if turn.speaker == speaker]
        self.speech_chosen.emit(max(turns, key=lambda it: (it.stage, len(it.text))).document_id)

    def check_next(self) -> None:
        margins = self.desk.margins
        self._is_next_wanted = margins is None  # just after a pin, it waits for them
        if margins and (speaker := next_to_check(margins)):
            self.choose(speaker)
        elif margins is not None:
            self.desk.session.notify("Every speaker in this debate is pinned.")

    def go_to_next_error(self) -> None:
        standings, current = self.desk.outcome.standings, self.desk.focus.speaker
        wrong = [speaker for speaker, each in standings.items() if each.is_wrong]
        if wrong:
            self.choose(wrong[(wrong.index(current) + 1) % len(wrong) if current in wrong else 0])
        else:
            self.desk.session.notify("No speaker in this debate is known to be wrong.")

    def show_errors(self) -> None:
        self.choosers.sort_by_errors(True)
        with self.desk.using() as bench:
            bench.use_scenario(None)
            bench.open(self.choosers.listed()[0])
        self.go_to_next_error()

    def export_table(self) -> None:
        save_speakers(self.desk, self, self.table.listed())

    def export_graph(self) -> None:
        save_graph(self.desk, self, self.graph.scene)

    def hideEvent(self, event: QHideEvent) -> None:
        self.desk.finish()

    def _upper_card(self) -> QWidget:
        stack = QStackedWidget()
        stack.addWidget(self.graph)
        stack.addWidget(self.table)
        self.views.setAccessibleName("View of the speakers")
        for view in VIEWS:
            self.views.addTab(view)

        def show_view(index: int) -> None:
            stack.setCurrentWidget(self.table if VIEWS[index] == "Table" else self.graph)
            self.graph.use_springs(VIEWS[index] == "Springs")

        self.views.currentChanged.connect(show_view)

        self._summary.setStyleSheet("font-weight: 600")
        check = button(
            "Next to check",
            self.check_next,
            tip="Go to the least certain speaker. This never reads the votes.",
        )
        heading = row(wide(self._summary), self.views, check)
        self.dials.setMaximumHeight(100)
        scores = Scores(self.desk, self.edits)
        layout = column(heading, wide(stack, 9), wide(self.dials, 2), scores, spacing=3)
        layout.setContentsMargins(10, 5, 10, 3)
        return holder(layout, "card")

    def _lower_card(self) -> QWidget:
        self.tabs.tabBar().setAccessibleName("Evidence or transcript")
        self.tabs.addTab(self.evidence, "Evidence")
        self.tabs.addTab(self.transcript, "Transcript")
        add = button("Add a link…", self.edits.add_link, "link")
        self.tabs.setCornerWidget(holder(row(self.whole_debate, add)))
        self.tabs.currentChanged.connect(
            lambda: self.whole_debate.setVisible(self.tabs.currentWidget() is self.transcript)
        )
        self.whole_debate.setAccessibleName("Whole debate")
        self.whole_debate.hide()
        self.whole_debate.toggled.connect(self.transcript.show_whole_debate)
        layout = row(wide(Reasons(self.desk, self.edits), 3), wide(self.tabs, 4), spacing=12)
        layout.setContentsMargins(10, 6, 6, 6)
        return holder(layout, "card")

    def _run_again(self) -> None:
        self.choosers.run_model(self.desk.bench.model)

    def _show_summary(self) -> None:
        self._summary.setText(self.desk.outcome.tally.summary)

    def _follow(self) -> None:
        self._show_summary()
        if not self.desk.found_turns():
            others = counted(len(self.choosers.listed()) - 1, "other debate")
            self._summary.setText(f"The search finds nothing here, and {others}")
        if (place := (self.desk.bench.debate, self.desk.focus.speaker)) != self._place:
            self._place = place
            self.speaker_left.emit()
        self._stale.setVisible(self.desk.bench.is_stale)
        if self._is_next_wanted and self.desk.margins is not None:
            self.check_next()
