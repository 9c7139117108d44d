"""The line under the curves: their key, the scenario's score on all debates, and its cautions."""

from PySide6.QtGui import QColor
from PySide6.QtWidgets import QSizePolicy, QWidget

from annotator.window import theme
from annotator.window.review.debates import prose
from annotator.window.review.debates.actions import Actions
from annotator.window.review.debates.desk import Desk
from annotator.window.widgets.basics import button, label, row, tooltip, wide
from annotator.window.widgets.markup import (
    coloured,
    muted,
)
from core.records.graph import Scenario
from core.records.wording import counted
from core.stance.whatif.tally import Tally
from core.workflows.debates.cautions import cautions


class Scores(QWidget):
    def __init__(self, desk: Desk, actions: Actions) -> None:
        super().__init__()
        self._desk = desk
        self._key = prose.Prose(desk)
        self._key.setWordWrap(False)
        self._key.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self._cautions = label(role="warning")
        self._reset = button(
            "Reset",
            actions.reset,
            "link",
            tip="Back to the trained strengths, without this debate's pins and edited links.",
        )
        self.setLayout(row(wide(self._key), self._cautions, self._reset, spacing=4))
        desk.changed.connect(self._follow)

    def _follow(self) -> None:
        desk, colours = self._desk, theme.colours()
        bench, everywhere = desk.bench, desk.survey.everywhere()
        debates = f"all {counted(desk.survey.size, 'debate')}"
        here = muted(f"this debate {_share(desk.outcome.tally)}")
        overall = muted(f"{debates} {_share(everywhere.tally) if everywhere else '…'}")
        measure = muted("Accuracy" if desk.outcome.case.has_votes else "Labels kept")
        solid = coloured("━", QColor(colours.accent))
        self._key.setText(f"{measure} &nbsp;{solid} {here} &nbsp;┈ {overall}")
        self._key.setToolTip(tooltip(everywhere.tally.summary if everywhere else ""))

        found = cautions(bench.work.scenario, desk.outcome.case)
        self._cautions.setText(" · ".join(caution.brief for caution in found))
        self._cautions.setToolTip(tooltip("\n".join(caution.text for caution in found)))
        self._cautions.setVisible(bool(found))
        self._reset.setEnabled(desk.scenario != Scenario())


def _share(tally: Tally) -> str:
    if not tally.scored:
        return f"({tally.flipped:,} flipped)"
    gain = f" ({100 * tally.gain / tally.scored:+.1f})".replace("-", "−") if tally.gain else ""
    return f"{tally.right / tally.scored:.1%}{gain}"
