"""The debate view: the chooser, the graph or table, the sliders and the lower card."""

from enum import Enum

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QColor, QHideEvent, QShowEvent
from PySide6.QtWidgets import QSizePolicy, QSplitter, QStackedWidget, QWidget

from annotator.window import memory, theme
from annotator.window.commands import Commands, context_menu, menu_button
from annotator.window.review.debates import prose
from annotator.window.review.debates.actions import Actions
from annotator.window.review.debates.all_debates import AllDebates, DebateChooser
from annotator.window.review.debates.graph.view import GraphView
from annotator.window.review.debates.labelling import LabellingPage, SidesBanner
from annotator.window.review.debates.lower_card import LowerCard
from annotator.window.review.debates.sliders import ParameterSliders
from annotator.window.review.debates.speakers import SecondModel, SpeakerTable
from annotator.window.review.debates.view_model import DebateViewModel
from annotator.window.widgets.basics import (
    button,
    coloured,
    column,
    holder,
    label,
    muted,
    row,
    set_role,
    tooltip,
    wide,
)
from annotator.window.widgets.eliding import Line
from core.base.wording import counted, shortened
from core.debates.debate_table import debate_summary
from core.debates.graph import Scenario
from core.debates.stance.registry import DEFAULT_STANCE_MODEL
from core.debates.whatif.margins import next_to_check
from core.debates.whatif.outcome import Tally, cautions
from core.debates.whatif.parameters import strengths_set

LONGEST_NAME = 18


class Layout(Enum):
    LANES = "Speakers in Lanes"
    SPRINGS = "Speakers on Springs"
    TABLE = "Speakers in a Table"


class DebateView(QWidget):
    def __init__(
        self, view_model: DebateViewModel, menu: Commands = list, speaker_menu: Commands = list
    ) -> None:
        super().__init__()
        self.view_model = view_model
        self.edits = Actions(view_model, self)
        self.graph, self.table = GraphView(view_model), SpeakerTable(view_model)
        self.speakers_layout = Layout.LANES
        self.parameters = ParameterSliders(view_model)
        self.card = LowerCard(view_model, self.edits, speaker_menu)
        self.chooser, self.all_debates = DebateChooser(), AllDebates(view_model)
        self.labelling = LabellingPage(view_model)
        self._banner = SidesBanner(view_model, self.labelling)
        self._summary, self._setting = Line(), label(role="muted")
        self._is_next_wanted = False
        tip = "Go to the least certain speaker. This never reads the votes."
        self._check = button("Next to check", self.check_next, "primary", tip)
        more = menu_button("⋯", menu, "More about the debate")
        self._top = holder(row(wide(self.chooser), self._setting, self._check, more, spacing=6))

        splitter = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False, handleWidth=6)
        splitter.addWidget(self._upper_card())
        splitter.addWidget(self.card)
        splitter.setSizes([4000, 1500])
        memory.remember_splitter(splitter, "debate")
        self._debate = holder(column(self._banner, wide(splitter), spacing=6))
        self._debate.setFocusProxy(self._speakers)
        self._pages = QStackedWidget()
        for page in self._debate, self.all_debates, self.labelling:
            self._pages.addWidget(page)
        self.setLayout(column(self._top, wide(self._pages), spacing=6))

        for part in self.graph, self.table:
            context_menu(part, speaker_menu)
        self.graph.speaker_chosen.connect(self.choose)
        self.table.selected.connect(lambda result: self.choose(result.speaker))
        self.chooser.wanted.connect(self._show_or_hide_all_debates)
        self.labelling.wanted.connect(self._show_labelling)
        view_model.graph_wanted.connect(self.labelling.finish)
        view_model.graph_wanted.connect(lambda: self._show(self._debate))
        view_model.moved.connect(self._show_summary)
        view_model.changed.connect(self._follow)
        # A turn later, since the debate may be replaced or folded away before it is ever painted.
        self._once_painted = QTimer(self, interval=0, singleShot=True)
        self._once_painted.timeout.connect(self._note_seen)
        view_model.changed.connect(self._once_painted.start)
        view_model.changed.emit()

    def take_the_lead(self, is_leading: bool) -> None:
        """Say whether the page's one primary button is on this side."""
        set_role(self._check, "primary" if is_leading else "")

    def choose(self, speaker: str) -> None:
        self.view_model.go_to(self.view_model.editor.debate, speaker)

    def step(self, by: int) -> None:
        keys = self._listed()
        self.view_model.go_to(keys[(keys.index(self.view_model.editor.debate) + by) % len(keys)])

    def use_layout(self, layout: Layout) -> None:
        self.speakers_layout = layout
        self._speakers.setCurrentIndex(layout is Layout.TABLE)
        self._speakers.setFocusProxy(self.table if layout is Layout.TABLE else self.graph)
        self.graph.use_springs(layout is Layout.SPRINGS)
        self.view_model.graph_wanted.emit()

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

    def export_speakers(self) -> None:
        self.edits.save_speakers(self.table.listed())

    def showEvent(self, event: QShowEvent) -> None:
        self._once_painted.start()

    def hideEvent(self, event: QHideEvent) -> None:
        self.view_model.finish()

    def _note_seen(self) -> None:
        if self.isVisible():
            self.view_model.editor.mark_opened(self.view_model.editor.debate)

    def _upper_card(self) -> QWidget:
        self._speakers = QStackedWidget()
        self._speakers.addWidget(holder(column(wide(self.graph), self.graph.legend, spacing=0)))
        second = SecondModel(self.view_model, self.table)
        self._speakers.addWidget(holder(column(second, wide(self.table), spacing=3)))
        self._speakers.setFocusProxy(self.graph)
        self._summary.setStyleSheet("font-weight: 600")
        parts = self._summary, wide(self._speakers), self.parameters
        layout = column(*parts, ScoreLine(self.view_model, self.edits), spacing=4)
        layout.setContentsMargins(10, 7, 10, 2)
        return holder(layout, "card")

    def _listed(self) -> list[str]:
        """The debates that can be opened, as the search leaves them."""
        return [entry.key for entry in self.view_model.found.debates() if entry.speakers]

    def _show(self, page: QWidget) -> None:
        self._top.setVisible(page is not self.labelling)
        if page is not self._pages.currentWidget():
            self._pages.setCurrentWidget(page)
            page.setFocus()
            self._follow()

    def _show_labelling(self, is_wanted: bool) -> None:
        self._show(self.labelling if is_wanted else self._debate)

    def _show_or_hide_all_debates(self) -> None:
        self._show(self._debate if self.all_debates.isVisible() else self.all_debates)

    def _show_summary(self) -> None:
        view_model = self.view_model
        self._summary.setText(
            debate_summary(
                view_model.outcome,
                view_model.editor.transcript.ground_truth,
                view_model.drawn.rebels,
            )
        )

    def _follow(self) -> None:
        editor = self.view_model.editor
        self.chooser.setItemText(0, editor.entry.name)
        is_on_view = self._pages.currentWidget() is self._debate
        self._check.setVisible(is_on_view and self._banner.isHidden())  # which has its own button
        is_usual = editor.model == DEFAULT_STANCE_MODEL
        named = [editor.work.current or "", "" if is_usual else f"Model: {editor.model}"]
        self._setting.setText(" · ".join(shortened(it, LONGEST_NAME) for it in named if it))
        self._setting.setVisible(is_on_view and any(named))
        self._show_summary()
        if not self.view_model.found.turns():
            others = len(set(self._listed()) - {editor.debate})
            elsewhere = f"No match here, but in {counted(others, 'other debate')}"
            self._summary.setText(elsewhere if others else "No match in any debate")
        if self._is_next_wanted and self.view_model.margins is not None:
            self.check_next()


class ScoreLine(QWidget):
    def __init__(self, view_model: DebateViewModel, actions: Actions) -> None:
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
            lambda: actions.run_model(view_model.editor.model),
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
        self.setFixedHeight(self.fontMetrics().height() + 9)  # whatever comes and goes
        view_model.changed.connect(self._follow)

    def _follow(self) -> None:
        view_model, colours = self._view_model, theme.colours()
        editor, everywhere = view_model.editor, view_model.analysis.everywhere()
        summed, has_unopened = view_model.analysis.summed_debates, bool(editor.unopened)
        has_votes = view_model.outcome.inputs.has_votes
        if editor.debate not in summed:
            debates = f"accuracy in {counted(len(summed), 'other')}"
        elif has_unopened:
            debates = f"the {len(summed):,} {'you opened' if has_votes else 'without votes'}"
        else:
            debates = f"all {counted(len(summed), 'debate')}"
        here = muted(f"this debate {_share(view_model.outcome.tally)}")
        overall = muted(f"{debates} {_share(everywhere.tally) if everywhere else '…'}")
        measure = muted("Accuracy" if has_votes else "Sides kept")
        solid = coloured("━", QColor(colours.accent))
        key = f"{measure} &nbsp;{solid} {here}" + f" &nbsp;┈ {overall}" * (
            summed != {editor.debate}
        )
        self._key.setText(key if view_model.outcome.sides else "")
        self._key.setToolTip(tooltip(everywhere.tally.summary if everywhere else ""))

        found = cautions(editor.work.scenario, view_model.outcome)
        self._cautions.setText(" · ".join(caution.brief for caution in found))
        self._cautions.setToolTip(tooltip("\n".join(caution.text for caution in found)))
        self._cautions.setVisible(bool(found))
        self._check.setVisible(has_unopened and bool(strengths_set(view_model.scenario)))
        self._stale.setVisible(editor.run.is_stale)
        self._reset.setVisible(view_model.scenario != Scenario())


def _share(tally: Tally) -> str:
    """A swap is named first, so that a narrow pane never shows the figure without it."""
    swaps = f"after {counted(tally.swapped, 'swap')} " * bool(tally.swapped)
    if not tally.scored:
        return f"{swaps}({tally.flipped:,} flipped)"
    gain = f" ({100 * tally.gain / tally.scored:+.1f})".replace("-", "−") if tally.gain else ""
    return f"{swaps}{tally.right / tally.scored:.1%}{gain}"
