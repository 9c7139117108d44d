"""The card under the graph: the chosen speaker, and tabs about them, the debate and the edits."""

from PySide6.QtWidgets import QCheckBox, QFrame, QStackedWidget, QTabBar, QWidget

from annotator.window.review.debates.actions import Actions
from annotator.window.review.debates.details import DetailsPanel
from annotator.window.review.debates.evidence import EvidencePanel
from annotator.window.review.debates.person import PersonPanel
from annotator.window.review.debates.reasons import Reasons
from annotator.window.review.debates.scenario_edits import EditsPanel
from annotator.window.review.debates.speaker_heading import SpeakerHeading, StatusLine
from annotator.window.review.debates.transcript import TranscriptView
from annotator.window.review.debates.view_model import DebateViewModel
from annotator.window.widgets.basics import column, holder, row, wide

NARROW_TABS = "QTabBar::tab { padding-left: 4px; padding-right: 4px; }"


class LowerCard(QFrame):
    def __init__(self, view_model: DebateViewModel, actions: Actions) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self._view_model = view_model
        self.evidence = EvidencePanel(view_model, actions)
        self.transcript = TranscriptView(view_model)
        self.person = PersonPanel(view_model)
        self.details = DetailsPanel(view_model)
        self.scenario_edits = EditsPanel(view_model)
        self.whole_debate = QCheckBox("Whole debate")
        self.whole_debate.setAccessibleName("Whole debate")
        self.whole_debate.toggled.connect(self.transcript.show_whole_debate)

        reasons = column(StatusLine(view_model), Reasons(view_model), spacing=1)
        above_transcript = row(wide(StatusLine(view_model)), self.whole_debate)
        pages = {
            "Evidence": holder(row(wide(reasons), wide(self.evidence), spacing=4)),
            "Transcript": holder(column(above_transcript, self.transcript, spacing=0)),
            "Card": self.person,
            "Debate": self.details,
            "Edits": self.scenario_edits,
        }
        self._tabs, self._pages = QTabBar(expanding=False), QStackedWidget()
        self._tabs.setAccessibleName("About the speaker and the debate")
        self._tabs.setStyleSheet(NARROW_TABS)
        for title, page in pages.items():
            self._tabs.addTab(title)
            self._pages.addWidget(page)
        self._tabs.currentChanged.connect(self._pages.setCurrentIndex)

        heading = row(wide(SpeakerHeading(view_model, actions)), self._tabs)
        layout = column(heading, wide(self._pages), spacing=1)
        layout.setContentsMargins(10, 3, 6, 6)
        self.setLayout(layout)
        view_model.evidence_wanted.connect(lambda: self.bring_up(self.evidence))
        view_model.cue_wanted.connect(self._show_cue)

    def bring_up(self, panel: QWidget) -> None:
        self._view_model.graph_wanted.emit()
        for index in range(self._pages.count()):
            if (page := self._pages.widget(index)) and page.isAncestorOf(panel):
                self._tabs.setCurrentIndex(index)

    def _show_cue(self, cue: str) -> None:
        self.bring_up(self.transcript)
        self.transcript.show_cue(cue)
