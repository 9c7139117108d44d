"""The tabs of tables: labels, evaluators, pairs, standards and models."""

from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QTabWidget

from annotator.window.agreement.evaluator_actions import EvaluatorActions
from annotator.window.agreement.models import ReplacementView
from annotator.window.agreement.titled_table import TitledTable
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
from core.records.codebook import Codebook
from core.records.judgments import Standard
from core.records.labels import Level
from core.reporting import agreement_tables, standard_tables

TABS = ("Labels", "Evaluators", "Pairs", "Standards", "Models")


class AgreementTabs(QTabWidget):
    chosen = Signal(Selection)
    export_wanted = Signal(Standard)
    judgments_wanted = Signal()
    intervals_wanted = Signal()

    def __init__(self, actions: EvaluatorActions, models: ReplacementView) -> None:
        super().__init__()
        self.tabBar().setAccessibleName("Figures")
        self._confusion = TitledTable(
            "Confusion between labels", is_shaded=True, rows_are_labels=True
        )
        self._per_label = TitledTable("Agreement per label", rows_are_labels=True)
        self._evaluators = TitledTable("Evaluators")
        self._label_use = TitledTable("Use of labels", is_shaded=True)
        self._pairs = TitledTable("Pairs of evaluators")
        self._standards = TitledTable("Gold standards")
        self._shares = TitledTable("Shares of standard A")
        self._intervals = button("Work out the intervals", self.intervals_wanted.emit)
        self._rulings = label(wrap=True)
        exports = (
            button(f"{name}…", partial(self.export_wanted.emit, standard))
            for standard, name in standard_tables.STANDARD_NAMES.items()
        )
        self._add_tab(card(self._confusion), card(self._per_label))
        self._add_tab(card(actions, self._evaluators), card(self._label_use))
        self._add_tab(card(self._intervals, self._pairs))
        self._add_tab(
            card(
                row(
                    label("Export"),
                    *exports,
                    button("Judgments…", self.judgments_wanted.emit),
                    STRETCH,
                ),
                self._rulings,
                self._standards,
            ),
            card(self._shares),
        )
        self._add_tab(card(models))
        for grid in (self._evaluators, self._label_use):
            grid.row_entered.connect(actions.choose)
        for grid in self.findChildren(TitledTable):
            grid.chosen.connect(partial(self._choose, grid))

    def show_tab(self, name: str) -> None:
        if self.isTabEnabled(TABS.index(name)):
            self.setCurrentIndex(TABS.index(name))
            self.currentWidget().findChildren(TitledTable)[0].setFocus()

    def set_codebook(self, codebook: Codebook) -> None:
        for grid in self.findChildren(TitledTable):
            grid.set_codebook(codebook)

    def show_agreement(self, agreement: Agreement) -> None:
        labels, pairs = agreement.labels, agreement.pairs
        names = [stats.evaluator for stats in agreement.evaluators]

        self._intervals.setVisible(agreement.lacks_pair_intervals)
        for name in ("Labels", "Pairs"):
            self.setTabEnabled(TABS.index(name), bool(agreement.items))

        def of_evaluator(index: int, key: str) -> Selection:
            if key in ("alone", "alpha_without"):
                return Alone(names[index])
            return JudgedBy((names[index],), only_shared=key == "shared")

        self._confusion.show_table(
            agreement_tables.confusion_table(agreement),
            lambda index, key: Confused(labels[index], key),
        )
        self._per_label.show_table(
            agreement_tables.per_label_table(agreement), lambda index, _: Shared(labels[index])
        )
        self._evaluators.show_table(agreement_tables.evaluators_table(agreement), of_evaluator)
        self._label_use.show_table(
            agreement_tables.label_use_table(agreement),
            lambda index, key: JudgedBy((names[index],), key),
        )
        self._pairs.show_table(
            agreement_tables.pairs_table(agreement),
            lambda index, _: JudgedBy(pairs[index].evaluators),
        )

    def show_standards(self, standards: Standards, level: Level) -> None:
        classes = standards.codebook.classes(level)
        shares = standard_tables.shares_table(standards)
        self._standards.show_table(
            standard_tables.standards_table(standards, level),
            lambda index, key: InStandard(list(Standard)[index], key if key in classes else ""),
        )
        self._shares.show_table(shares, lambda index, _: JudgedFirstBy(shares.rows[index].name))
        self._rulings.setText(standard_tables.about_rulings(standards, level))

    def clear_selection(self, but: TitledTable | None = None) -> None:
        for grid in self.findChildren(TitledTable):
            if grid is not but:
                grid.clear_selection()

    def _add_tab(self, *cards: Part) -> None:
        name = TABS[self.count()]
        layout = column(*cards, STRETCH)
        layout.setContentsMargins(0, 8, 4, 0)
        area = scrolling(holder(layout), f"{name} tab")
        area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.addTab(area, name)

    def _choose(self, grid: TitledTable, selection: Selection) -> None:
        self.clear_selection(but=grid)
        self.chosen.emit(selection)
