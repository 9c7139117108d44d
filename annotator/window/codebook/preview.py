"""What evaluators will see of a codebook."""

from PySide6.QtWidgets import QTabWidget

from annotator.window.label.sentence import SentenceView
from annotator.window.widgets.basics import column, holder
from annotator.window.widgets.guidelines import GuidelinesView
from annotator.window.widgets.label_keys import LabelKeys
from core.records.answers import Item
from core.records.codebook import Codebook

_STAND_IN = "Evaluators see one sentence here, and choose one of these labels."


class CodebookPreview(QTabWidget):
    def __init__(self, codebook: Codebook) -> None:
        super().__init__()
        self.tabBar().setAccessibleName("Preview")
        self._sentence = SentenceView()
        self._sentence.setMinimumHeight(110)
        self._keys = LabelKeys(codebook, large=True)
        self._keys.chosen.connect(self._show_example)
        self._guidelines = GuidelinesView()
        self.addTab(holder(column(self._sentence, self._keys, margin=8)), "The evaluator's screen")
        self.addTab(self._guidelines, "Their guidelines")

    def show_codebook(self, codebook: Codebook, guidelines: str) -> None:
        self._keys.set_codebook(codebook)
        self._guidelines.show_text(guidelines)
        self._show_example(codebook.labels[0].label)

    def _show_example(self, label: str) -> None:
        examples = self._keys.codebook[label].examples
        self._sentence.show_item(Item("", examples[0] if examples else _STAND_IN))
        self._keys.mark(label if examples else None)
