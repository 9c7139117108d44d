"""The tabs of tables: labels, evaluators, pairs, standards and models."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from core.base.imports import on_first_use

with on_first_use():
    from annotator.window.study import feedback

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QFrame, QTabWidget, QWidget

from annotator.window.agreement.figure_table import TitledTable
from annotator.window.commands import Command, menu_button
from annotator.window.session import Session
from annotator.window.study.remedies import ask_second_coding, switch_exclusion
from annotator.window.widgets.basics import (
    STRETCH,
    Part,
    button,
    caption,
    card,
    choice,
    column,
    explained,
    label,
    row,
    scrolling,
    tooltip,
)
from core.base.glossary import meaning
from core.base.wording import shortened
from core.coding.agreement import wording
from core.coding.agreement.figures import (
    DEFAULT_EPSILON,
    EPSILONS,
    FEWEST_ITEMS,
    Agreement,
    AgreementResults,
    ReplacementTest,
)
from core.coding.codebook.labels import Level
from core.coding.codebook.questions import Question
from core.coding.judgments import Standard
from core.coding.standards import gold
from core.coding.standards.gold import Standards
from core.coding.standards.selections import (
    Alone,
    Confused,
    InStandard,
    JudgedBy,
    JudgedFirstBy,
    Selection,
    Shared,
)
from core.tables.results import Table

TABS = ("Questions", "Labels", "Evaluators", "Pairs", "Standards", "Models")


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
        self._table = TitledTable("Models beside the people", has_cautions=True)
        self._needed = 0
        self._remedy = button(
            "Get the overlap…", lambda: self.second_coding_wanted.emit(self._needed)
        )
        self._table.hide()
        self._remedy.hide()
        self.setLayout(
            column(
                explained(
                    label("Could a model replace an evaluator?", "heading"), "Replacement test"
                ),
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
        self._verdicts.setText("\n".join(wording.verdicts(tests)))
        self._needed = min((it.items_needed for it in tests if it.passed is None), default=0)
        self._remedy.setVisible(bool(self._needed))
        self._table.setVisible(any(each.with_people is not None for each in tests))
        self._table.show_table(wording.replacement_table(tests))


class EvaluatorTable(TitledTable):
    """The evaluators' figures, and what can be done about the one whose row is chosen."""

    changed = Signal()

    def __init__(self, session: Session) -> None:
        menu = menu_button("", lambda: self.commands(), "Act on an evaluator")
        super().__init__("Evaluators", menu, has_cautions=True)
        self._session, self._menu = session, menu
        self._round: int | None = None
        self._evaluator = ""
        self._excluded: list[str] = []
        self.row_entered.connect(self.choose)
        self.offer_on_rows(self.commands)

    def show_team(
        self, agreement: Agreement, findings: AgreementResults, round: int | None
    ) -> None:
        """At first, choose the evaluator without whom α would be highest."""
        self._round, self._excluded = round, [each.evaluator for each in findings.excluded]
        without = {it.evaluator: it.alpha_without.value or 0 for it in agreement.evaluators}
        names = list(without)

        def behind(index: int, key: str) -> Selection:
            if key in ("alone", "alpha_without"):
                return Alone(names[index])
            return JudgedBy((names[index],), only_shared=key == "shared")

        weakest = max(names, key=without.__getitem__, default="")
        chosen = self._evaluator if self._evaluator in names else weakest
        table = wording.evaluators_table(agreement)
        if not agreement.items:  # the other columns compare
            own = tuple(each for each in table.columns if each.key in ("judgments", "seconds"))
            table = Table(
                table.key, table.title, own, tuple(replace(it, note="") for it in table.rows)
            )
        self.show_table(table, behind)
        self.choose(chosen)

    def choose(self, evaluator: str) -> None:
        self._evaluator = evaluator
        self._menu.setText(caption(f"Act on {shortened(evaluator, 24) or 'an evaluator'} ▾"))

    def commands(self) -> list[Command]:
        who = self._evaluator
        theirs: dict[str, Callable[[], object]] = {
            f"Give {who} Feedback…": lambda: feedback.save_feedback(
                self._session, self, self._round, who
            ),
            f"Add a Second Coding for {who}…": self._recode,
            f"Exclude {who}…": partial(self._switch, who),
        }
        again = {f"Include {it} Again": partial(self._switch, it) for it in self._excluded}
        offered = (theirs if who else {}) | again
        return [Command("Evaluator", caption(text), run) for text, run in offered.items()]

    def _recode(self) -> None:
        if ask_second_coding(self._session, self, self._evaluator, self._round):
            self.changed.emit()

    def _switch(self, evaluator: str) -> None:
        if switch_exclusion(self._session, self, evaluator):
            self.changed.emit()


class AgreementTabs(QTabWidget):
    """Each tab is there only while it has something to show."""

    chosen = Signal(Selection)
    export_wanted = Signal()
    question_wanted = Signal(str)
    intervals_wanted = Signal()

    def __init__(self, evaluators: EvaluatorTable, models: ReplacementView) -> None:
        super().__init__()
        self.tabBar().setAccessibleName("Figures")
        self._has_opened = False
        self._questions = TitledTable("Agreement on each question", has_cautions=True)
        self._questions.row_chosen.connect(self.question_wanted)
        self._confusion = TitledTable(
            "Confusion between labels", is_shaded=True, rows_are_labels=True
        )
        self._per_label = TitledTable("Agreement per label", rows_are_labels=True)
        self._label_use = TitledTable("Use of labels", is_shaded=True)
        self._label_use.row_entered.connect(evaluators.choose)
        self._intervals = button("Work out the intervals", self.intervals_wanted.emit)
        self._pairs = TitledTable("Pairs of evaluators", self._intervals)
        export = button("Export…", self.export_wanted.emit)
        self._standards = TitledTable("Gold standards", export)
        self._shares = TitledTable("Shares of standard A")
        self._rulings = label("Counting…", wrap=True)
        self._confusion_card, self._shares_card = card(self._confusion), card(self._shares)
        self._shares_card.hide()
        hint = label("Choose a question to see its details, and settle it.", "muted", wrap=True)
        self._add_tab(card(self._questions, hint))
        self._add_tab(self._confusion_card, card(self._per_label))
        self._team_card = card(evaluators)
        self._add_tab(self._team_card, card(self._label_use))
        self._add_tab(card(self._pairs))
        self._add_tab(card(self._standards, self._rulings), self._shares_card)
        self._add_tab(card(models))
        for name, term in ("Standards", "Standard"), ("Models", "Replacement test"):
            self.setTabToolTip(TABS.index(name), tooltip(meaning(term)))
        for grid in self.findChildren(TitledTable):
            grid.chosen.connect(partial(self._choose, grid))

    @property
    def current_name(self) -> str:
        return TABS[self.currentIndex()]

    def has_tab(self, name: str) -> bool:
        return self.isTabVisible(TABS.index(name))

    def show_tab(self, name: str) -> None:
        self.setTabVisible(TABS.index(name), True)
        self.setCurrentIndex(TABS.index(name))
        tables = self.currentWidget().findChildren(TitledTable)
        next((each for each in tables if each.isVisibleTo(self)), tables[0]).setFocus()

    def set_question(self, question: Question) -> None:
        self._has_opened = False
        self._confusion_card.setHidden(question.is_multiple)
        for grid in self.findChildren(TitledTable):
            grid.set_question(question)

    def show_agreement(
        self, agreement: Agreement, findings: AgreementResults, has_models: bool
    ) -> None:
        labels, pairs, has_shared = agreement.labels, agreement.pairs, bool(agreement.items)
        names = [stats.evaluator for stats in agreement.evaluators]
        can_test = any(each.shared >= FEWEST_ITEMS for each in findings.coarsest.evaluators)
        self._offer_tabs(
            Questions=bool(findings.questions[1:]),
            Labels=has_shared,
            Evaluators=bool(names or findings.excluded),
            Pairs=has_shared,
            Models=has_models and (can_test or self.current_name == "Models"),
        )
        self._team_card.setVisible(bool(names[1:] or findings.excluded))
        self._questions.show_table(wording.questions_table(findings.questions))
        self._questions.select_row(agreement.question.name)
        self._intervals.setVisible(agreement.lacks_pair_intervals)

        def confused(index: int, key: str) -> Selection:
            if len(labels) > wording.MOST_LABELS_SHOWN:
                return Confused(*wording.most_confused(agreement)[index])
            return Confused(labels[index], key)

        per_label = wording.per_label_table(agreement)
        if agreement.confusion:
            self._confusion.show_table(wording.confusion_table(agreement), confused)
        self._per_label.show_table(per_label, lambda index, _: Shared(per_label.rows[index].name))
        self._label_use.show_table(
            wording.label_use_table(agreement),
            lambda index, key: JudgedBy((names[index],), key),
        )
        self._pairs.show_table(
            wording.pairs_table(agreement),
            lambda index, _: JudgedBy(pairs[index].evaluators),
        )

    def show_standards(self, standards: Standards, level: Level) -> None:
        classes = standards.question.classes(level)
        shares = gold.shares_table(standards)
        self._standards.show_table(
            gold.standards_table(standards, level),
            lambda index, key: InStandard(list(Standard)[index], key if key in classes else ""),
        )
        self._shares.show_table(shares, lambda index, _: JudgedFirstBy(shares.rows[index].name))
        self._shares_card.setVisible(len(shares.rows) > 1)
        self._rulings.setText(gold.about_rulings(standards, level))
        self._rulings.setVisible(bool(standards.rulings or standards.unsettled[level]))

    def clear_selection(self, but: TitledTable | None = None) -> None:
        for grid in self.findChildren(TitledTable):
            if grid not in (but, self._questions):
                grid.clear_selection()

    def _offer_tabs(self, **is_wanted: bool) -> None:
        """It opens on the first of them, and then stays where it is."""
        for name, is_shown in is_wanted.items():
            self.setTabVisible(TABS.index(name), is_shown)
        if not self._has_opened:
            self._has_opened = True
            self.setCurrentIndex(TABS.index(next(filter(self.has_tab, TABS))))

    def _add_tab(self, *cards: Part) -> None:
        name = TABS[self.count()]
        layout = column(*cards, STRETCH)
        layout.setContentsMargins(0, 8, 4, 0)
        area = scrolling(content := QFrame(), f"{name} tab")
        area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.addTab(area, name)
        content.setLayout(layout)

    def _choose(self, grid: TitledTable, selection: Selection) -> None:
        self.clear_selection(but=grid)
        self.chosen.emit(selection)
