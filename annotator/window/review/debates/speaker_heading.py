"""The chosen speaker's name with their pins, and a line on where they stand."""

from functools import partial

from PySide6.QtWidgets import QWidget

from annotator.window.review.debates import wording
from annotator.window.review.debates.actions import Actions
from annotator.window.review.debates.view_model import DebateViewModel
from annotator.window.widgets.basics import label, row, toggle, wide
from annotator.window.widgets.eliding import Line
from core.records.debates import Side


class SpeakerHeading(QWidget):
    def __init__(self, view_model: DebateViewModel, actions: Actions) -> None:
        super().__init__()
        self._view_model = view_model
        self._name = Line()
        self._name.setStyleSheet("font-weight: 600")
        self._pins = {
            side: toggle(
                side,
                partial(actions.toggle_pin, side),
                "link",
                tip=f"Hold this speaker to {side}, and see who follows. Click again to unpin.",
            )
            for side in (Side.OPPOSE, Side.SUPPORT)
        }
        for side, pin in self._pins.items():
            pin.setAccessibleName(f"Pin to {side}")
        pins = label("Pin to", "muted"), *self._pins.values()
        self.setLayout(row(wide(self._name), *pins, spacing=1))
        view_model.changed.connect(self._follow)

    def _follow(self) -> None:
        view_model, speaker = self._view_model, self._view_model.selection.speaker
        name = view_model.name(speaker)
        self._name.setText(f"Speaker {name}" if name.isdigit() else name)
        for side, pin in self._pins.items():
            pin.setEnabled(speaker in view_model.outcome.labels)
            pin.setChecked(view_model.scenario.pins.get(speaker) is side)


class StatusLine(Line):
    def __init__(self, view_model: DebateViewModel) -> None:
        super().__init__("muted")
        self._view_model = view_model
        view_model.moved.connect(self._follow)
        view_model.changed.connect(self._follow)

    def _follow(self) -> None:
        view_model, speaker = self._view_model, self._view_model.selection.speaker
        if (result := view_model.outcome.results.get(speaker)) is None:
            self.setText(wording.left_out(view_model))
            return
        status = wording.status(view_model, result).capitalize()
        if not result.is_pinned:
            margin = (view_model.margins or {}).get(speaker)
            status += f" · margin {wording.amount(margin.cost) if margin else '…'}"
        self.setText(status)
