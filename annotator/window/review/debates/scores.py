"""The line under the curves: their key, the scenario's score on all debates, and its cautions."""

from collections.abc import Callable

from PySide6.QtGui import QColor
from PySide6.QtWidgets import QSizePolicy, QWidget

from annotator.window import theme
from annotator.window.review.debates import prose
from annotator.window.review.debates.actions import Actions
from annotator.window.review.debates.view_model import DebateViewModel
from annotator.window.widgets.basics import button, label, row, tooltip, wide
from annotator.window.widgets.markup import (
    coloured,
    muted,
)
from core.records.graph import Scenario
from core.records.wording import counted
from core.stance.whatif.tally import Tally
from core.workflows.stance.cautions import cautions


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
            tip="Debates, votes or parties have changed since the model last ran.",
        )
        self.setLayout(row(wide(self._key), self._cautions, self._stale, self._reset, spacing=4))
        view_model.changed.connect(self._follow)

    def _follow(self) -> None:
        view_model, colours = self._view_model, theme.colours()
        editor, everywhere = view_model.editor, view_model.analysis.everywhere()
        debates = f"all {counted(view_model.analysis.size, 'debate')}"
        here = muted(f"this debate {_share(view_model.outcome.tally)}")
        overall = muted(f"{debates} {_share(everywhere.tally) if everywhere else '…'}")
        measure = muted("Accuracy" if view_model.outcome.inputs.has_votes else "Labels kept")
        solid = coloured("━", QColor(colours.accent))
        self._key.setText(f"{measure} &nbsp;{solid} {here} &nbsp;┈ {overall}")
        self._key.setToolTip(tooltip(everywhere.tally.summary if everywhere else ""))

        found = cautions(editor.work.scenario, view_model.outcome.inputs)
        self._cautions.setText(" · ".join(caution.brief for caution in found))
        self._cautions.setToolTip(tooltip("\n".join(caution.text for caution in found)))
        self._cautions.setVisible(bool(found))
        self._stale.setVisible(editor.run.is_stale)
        self._reset.setEnabled(view_model.scenario != Scenario())


def _share(tally: Tally) -> str:
    if not tally.scored:
        return f"({tally.flipped:,} flipped)"
    gain = f" ({100 * tally.gain / tally.scored:+.1f})".replace("-", "−") if tally.gain else ""
    return f"{tally.right / tally.scored:.1%}{gain}"
