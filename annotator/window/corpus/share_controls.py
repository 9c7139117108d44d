"""The sentence above the shares, in which the label, the column and the model are chosen."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QComboBox, QWidget

from annotator.window.widgets.basics import STRETCH, label, row
from annotator.window.widgets.eliding import Chooser
from core.records.codebook import Codebook
from core.records.shares import NO_MODEL, ShareQuestion
from core.records.slices import Slice


class ShareControls(QWidget):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._label, self._by = Chooser("Label", 9), Chooser("Group by", 8)
        self._model = Chooser("Model", 9)
        self._matching = QCheckBox("Matching sentences only")
        self._is_by_chosen = False
        self._by.activated.connect(self._keep_grouping)
        for box in (self._label, self._by, self._model):
            box.activated.connect(self.changed)
        self._matching.clicked.connect(self.changed)
        words = label("Share of"), self._label, label("by"), self._by, label("with"), self._model
        self.setLayout(row(*words, STRETCH, self._matching, spacing=6))
        self.setFocusProxy(self._label)

    def offer(
        self, codebook: Codebook, usual_label: str, columns: Sequence[str], models: Sequence[str]
    ) -> None:
        """Fill the drop-downs, and keep each choice that is still on offer."""
        labels = [*codebook.groups, *(each.label for each in codebook)]
        _fill(self._label, ((codebook.name(it), it) for it in labels), usual_label)
        if not self._is_by_chosen:
            self._by.clear()
        usual_column = next((it for it in ("party", "source") if it in columns), "")
        groupings = [("nothing", ""), *((it, it) for it in columns if it != "date")]
        _fill(self._by, groupings, usual_column)
        if self._model.count() == 1:  # having no model was no choice
            self._model.clear()
        _fill(self._model, [*((it, it) for it in models), ("no model", NO_MODEL)], "")

    def question(self, chosen: Slice) -> ShareQuestion:
        self._matching.setEnabled(bool(chosen.query))
        return ShareQuestion(
            replace(chosen, only_matching=bool(chosen.query) and self._matching.isChecked()),
            self._label.currentData(),
            self._by.currentData(),
            self._model.currentData(),
        )

    def set_only_matching(self, only_matching: bool) -> None:
        self._matching.setChecked(only_matching)

    def _keep_grouping(self) -> None:
        self._is_by_chosen = True


def _fill(box: QComboBox, options: Iterable[tuple[str, str]], usual: str) -> None:
    chosen = box.currentData()
    box.clear()
    for text, value in options:
        box.addItem(text, value)
    box.setCurrentIndex(next((it for it in map(box.findData, (chosen, usual)) if it >= 0), 0))
