"""The tabs of tables: labels, evaluators, pairs and standards."""

from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QTabWidget

from annotator.window.agreement.grids import Grid
from annotator.window.widgets.basics import (
    STRETCH,
    Part,
    button,
    card,
    column,
    holder,
    label,
    row,
    scrolling,
)
from core.annotation import summaries
from core.annotation.selections import (
    Alone,
    Confused,
    InStandard,
    JudgedBy,
    JudgedFirstBy,
    Selection,
    Shared,
)
from core.annotation.standards import Standards
from core.records.agreement import Agreement
from core.records.judgments import Standard
from core.records.labels import Level

TABS = ("Labels", "Evaluators", "Pairs", "Standards")


class Figures(QTabWidget):
    chosen = Signal(Selection)
    export_wanted = Signal(Standard)

    def __init__(self) -> None:
        super().__init__()
        self.tabBar().setAccessibleName("Figures")
        self._confusion = Grid("Confusion between labels", is_shaded=True, rows_are_labels=True)
        self._per_label = Grid("Agreement per label", rows_are_labels=True)
        self._evaluators = Grid("Evaluators")
        self._label_use = Grid("Use of labels", is_shaded=True)
        self._pairs = Grid("Pairs of evaluators")
        self._standards = Grid("Gold standards")
        self._shares = Grid("Shares of standard A")
        self._rulings = label(wrap=True)
        exports = (
            button(f"{name}…", partial(self.export_wanted.emit, standard))
            for standard, name in summaries.STANDARD_NAMES.items()
        )
        self._add_tab(card(self._confusion), card(self._per_label))
        self._add_tab(card(self._evaluators), card(self._label_use))
        self._add_tab(card(self._pairs))
        self._add_tab(
            card(self._standards, self._rulings, row(label("Export"), *exports, STRETCH)),
            card(self._shares),
        )
        for grid in self.findChildren(Grid):
            grid.chosen.connect(partial(self._choose, grid))

    def show_tab(self, name: str) -> None:
        if self.isTabEnabled(TABS.index(name)):
            self.setCurrentIndex(TABS.index(name))
            self.currentWidget().findChildren(Grid)[0].setFocus()

    def show_agreement(self, agreement: Agreement) -> None:
        labels, pairs = agreement.labels, agreement.pairs
        names = [habits.evaluator for habits in agreement.evaluators]

        for name in ("Labels", "Pairs"):
            self.setTabEnabled(TABS.index(name), bool(agreement.items))

        def of_evaluator(index: int, key: str) -> Selection:
            if key == "alone":
                return Alone(names[index])
            return JudgedBy((names[index],), only_shared=key == "shared")

        self._confusion.show_table(
            summaries.confusion_table(agreement), lambda index, key: Confused(labels[index], key)
        )
        self._per_label.show_table(
            summaries.per_label_table(agreement), lambda index, _: Shared(labels[index])
        )
        self._evaluators.show_table(summaries.evaluators_table(agreement), of_evaluator)
        self._label_use.show_table(
            summaries.label_use_table(agreement), lambda index, key: JudgedBy((names[index],), key)
        )
        self._pairs.show_table(
            summaries.pairs_table(agreement), lambda index, _: JudgedBy(pairs[index].evaluators)
        )

    def show_standards(self, standards: Standards, level: Level) -> None:
        shares = summaries.shares_table(standards)
        self._standards.show_table(
            summaries.standards_table(standards, level),
            lambda index, key: InStandard(list(Standard)[index], "" if key == "all" else key),
        )
        self._shares.show_table(shares, lambda index, _: JudgedFirstBy(shares.rows[index].name))
        self._rulings.setText(summaries.about_rulings(standards, level))

    def clear_selection(self, but: Grid | None = None) -> None:
        for grid in self.findChildren(Grid):
            if grid is not but:
                grid.clear_selection()

    def _add_tab(self, *cards: Part) -> None:
        name = TABS[self.count()]
        layout = column(*cards, STRETCH)
        layout.setContentsMargins(0, 8, 4, 0)
        area = scrolling(holder(layout), f"{name} tab")
        area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.addTab(area, name)

    def _choose(self, grid: Grid, selection: Selection) -> None:
        self.clear_selection(but=grid)
        self.chosen.emit(selection)
