"""The debate view: the choosers, the graph or table, the sliders and the lower card."""

from collections.abc import Callable

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QColor, QHideEvent
from PySide6.QtWidgets import (
    QSizePolicy,
    QSplitter,
    QStackedWidget,
    QTabBar,
    QWidget,
)

from annotator.window import memory, theme
from annotator.window.review.debates import prose
from annotator.window.review.debates.actions import Actions, save_graph, save_speakers
from annotator.window.review.debates.all_debates import AllDebates
from annotator.window.review.debates.choosers import Choosers
from annotator.window.review.debates.graph.view import GraphView
from annotator.window.review.debates.labelling import LabellingPage, SidesBanner
from annotator.window.review.debates.lower_card import NARROW_TABS, LowerCard
from annotator.window.review.debates.sliders import ParameterSliders
from annotator.window.review.debates.speakers import SecondModel, SpeakerTable
from annotator.window.review.debates.view_model import DebateViewModel
from annotator.window.session import Session
from annotator.window.widgets.basics import (
    button,
    coloured,
    column,
    holder,
    label,
    muted,
    row,
    tooltip,
    wide,
)
from annotator.window.widgets.eliding import Line
from core.base.wording import counted
from core.debates.debate_table import debate_summary
from core.debates.graph import Scenario
from core.debates.whatif.margins import next_to_check
from core.debates.whatif.outcome import Tally, cautions
from core.debates.whatif.parameters import strengths_set

VIEWS = "Lanes", "Springs", "Table"


class DebateView(QWidget):
    speech_chosen = Signal(int)
    speaker_left = Signal()

    def __init__(self, session: Session, debate: str) -> None:
        super().__init__()
        self.view_model = view_model = DebateViewModel(session, debate, self)
        self.edits = Actions(view_model, self)
        self.choosers = Choosers(view_model, self.edits)
        self.graph, self.table = GraphView(view_model), SpeakerTable(view_model)
        self.views = QTabBar(expanding=False)
        self.parameters = ParameterSliders(view_model)
        self.card = LowerCard(view_model, self.edits)
        self.all_debates = AllDebates(view_model)
        self.labelling = LabellingPage(view_model)
        self._summary = Line()
        self._is_next_wanted = False
        self._place = debate, view_model.selection.speaker

        splitter = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False, handleWidth=6)
        splitter.addWidget(self._upper_card())
        splitter.addWidget(self.card)
        splitter.setStretchFactor(0, 2)
        splitter.setStretchFactor(1, 1)
        splitter.setSizes([4650, 1500])
        memory.remember_splitter(splitter, "debate")
        self._pages = QStackedWidget()
        banner = SidesBanner(view_model, self.labelling)
        self._pages.addWidget(holder(column(banner, wide(splitter), spacing=6)))
        self._pages.addWidget(self.all_debates)
        self._pages.addWidget(self.labelling)
        self.setLayout(column(self.choosers, wide(self._pages), spacing=6))

        self.graph.speaker_chosen.connect(self.choose)
        self.table.selected.connect(lambda result: self.choose(result.speaker))
        self.card.transcript.speech_chosen.connect(self.speech_chosen)
        view_model.graph_wanted.connect(lambda: self.choosers.all_debates.setChecked(False))
        self.choosers.all_debates.toggled.connect(self._show_all_debates)
        self.labelling.wanted.connect(self._show_labelling)
        view_model.graph_wanted.connect(self.labelling.finish)
        view_model.moved.connect(self._show_summary)
        view_model.changed.connect(self._follow)
        view_model.changed.emit()

    def choose(self, speaker: str) -> None:
        """Select a speaker, and offer their longest speech to the sentences' side of Review."""
        self.view_model.go_to(self.view_model.editor.debate, speaker)
        turns = [
            turn for turn in self.view_model.editor.transcript.turns if turn.speaker == speaker
        ]
        self.speech_chosen.emit(max(turns, key=lambda it: (it.stage, len(it.text))).document_id)

    def check_next(self) -> None:
        margins = self.view_model.margins
        self._is_next_wanted = margins is None  # just after a pin, it waits for them
        if margins and (speaker := next_to_check(margins)):
            self.choose(speaker)
        elif margins is not None:
            self.view_model.session.notify("Every speaker in this debate is pinned or labelled.")

    def go_to_next_error(self) -> None:
        results, current = self.view_model.outcome.results, self.view_model.selection.speaker
        wrong = [speaker for speaker, each in results.items() if each.is_wrong]
        if wrong:
            self.choose(wrong[(wrong.index(current) + 1) % len(wrong) if current in wrong else 0])
        else:
            self.view_model.session.notify("No speaker in this debate is known to be wrong.")

    def show_errors(self) -> None:
        with self.view_model.using() as editor:
            editor.use_scenario(None)
            ready = (entry for entry in self.view_model.found.debates() if entry.speakers)
            editor.open(max(ready, key=lambda entry: entry.wrong).key)
        self.go_to_next_error()

    def export_table(self) -> None:
        (self.all_debates.export if self.all_debates.isVisible() else self.export_speakers)()

    def export_speakers(self) -> None:
        save_speakers(self.view_model, self, self.table.listed())

    def export_graph(self) -> None:
        save_graph(self.view_model, self)

    def hideEvent(self, event: QHideEvent) -> None:
        self.view_model.finish()

    def _upper_card(self) -> QWidget:
        stack = QStackedWidget()
        stack.addWidget(self.graph)
        stack.addWidget(
            holder(column(SecondModel(self.view_model, self.table), wide(self.table), spacing=3))
        )
        self.views.setAccessibleName("View of the speakers")
        for view in VIEWS:
            self.views.addTab(view)

        def show_view(index: int) -> None:
            stack.setCurrentIndex(VIEWS[index] == "Table")
            self.graph.use_springs(VIEWS[index] == "Springs")

        self.views.currentChanged.connect(show_view)

        self._summary.setStyleSheet("font-weight: 600")
        check = button(
            "Next to check",
            self.check_next,
            tip="Go to the least certain speaker. This never reads the votes.",
        )
        self.views.setStyleSheet(NARROW_TABS)
        heading = row(wide(self._summary), self.views, check)
        self.parameters.setMaximumHeight(100)
        scores = ScoreLine(self.view_model, self.edits, self._run_again)
        layout = column(heading, wide(stack, 9), wide(self.parameters, 2), scores, spacing=3)
        layout.setContentsMargins(10, 5, 10, 3)
        return holder(layout, "card")

    def _run_again(self) -> None:
        self.choosers.run_model(self.view_model.editor.model)

    def _show_labelling(self, is_wanted: bool) -> None:
        self.choosers.setVisible(not is_wanted)
        if is_wanted:
            self._pages.setCurrentWidget(self.labelling)
        else:
            self._show_all_debates(self.choosers.all_debates.isChecked())

    def _show_all_debates(self, is_wanted: bool) -> None:
        self.labelling.finish()
        self._pages.setCurrentIndex(is_wanted)
        self.choosers.scenario.setEnabled(not is_wanted)  # the table is of the trained model
        (self.all_debates if is_wanted else self.graph).setFocus()

    def _show_summary(self) -> None:
        view_model = self.view_model
        self._summary.setText(
            debate_summary(view_model.outcome, view_model.editor.transcript.ground_truth)
        )

    def _follow(self) -> None:
        self._show_summary()
        if not self.view_model.found.turns():
            others = len(set(self.choosers.listed()) - {self.view_model.editor.debate})
            elsewhere = f"No match here, but in {counted(others, 'other debate')}"
            self._summary.setText(elsewhere if others else "No match in any debate")
        if (
            place := (self.view_model.editor.debate, self.view_model.selection.speaker)
        ) != self._place:
            self._place = place
            self.speaker_left.emit()
        if self._is_next_wanted and self.view_model.margins is not None:
            self.check_next()


class ScoreLine(QWidget):
    def __init__(
        self, view_model: DebateViewModel, actions: Actions, run_again: Callable[[], None]
    ) -> None:
        super().__init__()
        self._view_model = view_model
        self._key = prose.Prose(view_model)
        self._key.setWordWrap(False)
        self._key.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self._cautions = label(role="warning")
        self._cautions.setMinimumWidth(1)  # or several at once would widen the pane
        self._reset = button(
            "Reset",
            actions.reset,
            "link",
            tip="Back to the trained strengths, without this debate's pins and edited links.",
        )
        self._stale = button(
            "Out of date: run again",
            run_again,
            "link",
            tip="Debates, votes, labels, parties or references have changed since the last run.",
        )
        self._check = button(
            "Check on other debates",
            actions.check_strengths,
            "link",
            tip="Score your strengths against the trained ones, on debates you have not opened.",
        )
        links = self._check, self._stale, self._reset
        self.setLayout(row(wide(self._key), self._cautions, *links, spacing=4))
        view_model.changed.connect(self._follow)

    def _follow(self) -> None:
        view_model, colours = self._view_model, theme.colours()
        editor, everywhere = view_model.editor, view_model.analysis.everywhere()
        size, has_unopened = view_model.analysis.size, bool(editor.unopened)
        debates = f"{size:,} opened" if has_unopened else f"all {counted(size, 'debate')}"
        here = muted(f"this debate {_share(view_model.outcome.tally)}")
        overall = muted(f"{debates} {_share(everywhere.tally) if everywhere else '…'}")
        measure = muted("Accuracy" if view_model.outcome.inputs.has_votes else "Labels kept")
        solid = coloured("━", QColor(colours.accent))
        self._key.setText(f"{measure} &nbsp;{solid} {here}" + f" &nbsp;┈ {overall}" * (size > 1))
        self._key.setToolTip(tooltip(everywhere.tally.summary if everywhere else ""))

        found = cautions(editor.work.scenario, view_model.outcome)
        self._cautions.setText(" · ".join(caution.brief for caution in found))
        self._cautions.setToolTip(tooltip("\n".join(caution.text for caution in found)))
        self._cautions.setVisible(bool(found))
        self._check.setVisible(has_unopened and bool(strengths_set(view_model.scenario)))
        self._stale.setVisible(editor.run.is_stale)
        self._reset.setEnabled(view_model.scenario != Scenario())


def _share(tally: Tally) -> str:
    """A swap is named first, so that a narrow pane never shows the figure without it."""
    swaps = f"after {counted(tally.swapped, 'swap')} " * bool(tally.swapped)
    if not tally.scored:
        return f"{swaps}({tally.flipped:,} flipped)"
    gain = f" ({100 * tally.gain / tally.scored:+.1f})".replace("-", "−") if tally.gain else ""
    return f"{swaps}{tally.right / tally.scored:.1%}{gain}"
