"""The Models tab: whether a model could take an evaluator's place."""

from collections.abc import Sequence

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from annotator.window.agreement.titled_table import TitledTable
from annotator.window.widgets.basics import STRETCH, button, choice, column, label, row
from core.records.replacement import DEFAULT_EPSILON, EPSILONS, ReplacementTest
from core.reporting.replacement import replacement_table, verdicts

NO_MODELS = (
    "No model has predicted the sentences yet. Run the models, or add your own, on the Study page."
)


class ReplacementView(QWidget):
    """The results of the replacement test.

    Its cells lead to no sentences, since no ruling may start from a model's errors.
    """

    epsilon_changed = Signal()
    second_coding_wanted = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        options = ((f"{people} (ε = {value:g})", value) for value, people in EPSILONS.items())
        self._epsilon = choice("Our evaluators are", options)
        self._epsilon.setCurrentIndex(self._epsilon.findData(DEFAULT_EPSILON))
        self._verdicts = label("Testing the models…", wrap=True)
        self._table = TitledTable("Models beside the people")
        self._needed = 0
        self._remedy = button(
            "Get the overlap…", lambda: self.second_coding_wanted.emit(self._needed)
        )
        self._table.hide()
        self._remedy.hide()
        self.setLayout(
            column(
                label("Could a model replace an evaluator?", "heading"),
                row(label(self._epsilon.accessibleName()), self._epsilon, STRETCH, self._remedy),
                self._verdicts,
                self._table,
            )
        )
        self._epsilon.currentIndexChanged.connect(self.epsilon_changed)

    @property
    def epsilon(self) -> float:
        return float(self._epsilon.currentData())

    def show_tests(self, tests: Sequence[ReplacementTest]) -> None:
        self._verdicts.setText("\n".join(verdicts(tests)) or NO_MODELS)
        self._needed = min((it.items_needed for it in tests if it.passed is None), default=0)
        self._remedy.setVisible(bool(self._needed))
        self._table.setVisible(bool(tests))
        self._table.show_table(replacement_table(tests))
