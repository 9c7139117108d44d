"""The tabs of tables: labels, evaluators, pairs, standards and models."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QTabWidget, QWidget

from annotator.window.agreement.figure_table import TitledTable
from annotator.window.commands import Command
from annotator.window.session import Session
from annotator.window.study.feedback import save_feedback
from annotator.window.study.remedies import ask_second_coding, switch_exclusion
from annotator.window.widgets.basics import (
    STRETCH,
    Part,
    button,
    card,
    choice,
    column,
    holder,
    label,
    row,
    scrolling,
    wide,
)
from core.coding.agreement import wording
from core.coding.agreement.figures import (
    DEFAULT_EPSILON,
    EPSILONS,
    Agreement,
    ReplacementTest,
    TeamAgreement,
)
from core.coding.agreement.wording import replacement_table, verdicts
from core.coding.codebook.labels import Level
from core.coding.codebook.questions import Question
from core.coding.judgments import Standard
from core.coding.rounds.protocol import Exclusion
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

TABS = ("Questions", "Labels", "Evaluators", "Pairs", "Standards", "Models")

NO_MODELS = (
    "No model has predicted anything yet. Run the models, or add your own, on the Study page."
)

MENU = "Ev&aluator"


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


class EvaluatorActions(QWidget):
    changed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._round: int | None = None
        self._excluded: set[str] = set()
        self._people = choice("Evaluator to act on")
        self._people.setSizeAdjustPolicy(
            self._people.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon
        )
        self._exclude = button("Exclude…", self._switch_exclusion)
        self.setLayout(
            row(
                wide(self._people),
                button("Feedback…", self._give_feedback),
                button("Second coding…", self._recode),
                self._exclude,
            )
        )
        self._people.currentIndexChanged.connect(self._follow)

    def show_team(
        self, agreement: Agreement, excluded: Sequence[Exclusion], round: int | None
    ) -> None:
        """List the team. At first, choose the evaluator without whom α would be highest."""
        self._round, self._excluded = round, {each.evaluator for each in excluded}
        weakest = max(
            agreement.evaluators, key=lambda it: it.alpha_without.value or 0, default=None
        )
        chosen = self._evaluator or (weakest.evaluator if weakest else "")
        self._people.clear()
        for stats in agreement.evaluators:
            self._people.addItem(stats.evaluator, stats.evaluator)
        for each in excluded:
            self._people.addItem(f"{each.evaluator} (excluded)", each.evaluator)
        self.choose(chosen)

    def choose(self, evaluator: str) -> None:
        self._people.setCurrentIndex(max(self._people.findData(evaluator), 0))

    def commands(self) -> list[Command]:
        return [
            Command(MENU, "&Feedback…", self._give_feedback),
            Command(MENU, "&Second Coding…", self._recode),
            Command(MENU, "E&xclude or Include…", self._switch_exclusion),
        ]

    @property
    def _evaluator(self) -> str:
        return self._people.currentData() or ""

    def _follow(self) -> None:
        self._exclude.setText("Include again" if self._evaluator in self._excluded else "Exclude…")

    def _give_feedback(self) -> None:
        save_feedback(self._session, self, self._round, self._evaluator or None)

    def _recode(self) -> None:
        if ask_second_coding(self._session, self, self._evaluator, self._round):
            self.changed.emit()

    def _switch_exclusion(self) -> None:
        if self._evaluator and switch_exclusion(self._session, self, self._evaluator):
            self.changed.emit()


class AgreementTabs(QTabWidget):
    chosen = Signal(Selection)
    export_wanted = Signal(Standard)
    judgments_wanted = Signal()
    coded_wanted = Signal()
    question_wanted = Signal(str)
    intervals_wanted = Signal()

    def __init__(self, actions: EvaluatorActions, models: ReplacementView) -> None:
        super().__init__()
        self.tabBar().setAccessibleName("Figures")
        self._questions = TitledTable("Agreement on each question")
        self._questions.row_chosen.connect(self.question_wanted)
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
            for standard, name in gold.STANDARD_NAMES.items()
        )
        self._confusion_card = card(self._confusion)
        coded = "Coded table…", self.coded_wanted.emit
        hint = label("Choose a question to see its details, and settle it.", "muted", wrap=True)
        self._add_tab(card(self._questions, row(wide(hint), button(*coded))))
        self._add_tab(self._confusion_card, card(self._per_label))
        self._add_tab(card(actions, self._evaluators), card(self._label_use))
        self._add_tab(card(self._intervals, self._pairs))
        self._add_tab(
            card(
                row(label("Export a standard"), *exports, STRETCH),
                row(
                    label("or"),
                    button(*coded),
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
        if self.isTabEnabled(TABS.index(name)) and self.isTabVisible(TABS.index(name)):
            self.setCurrentIndex(TABS.index(name))
            tables = self.currentWidget().findChildren(TitledTable)
            next((each for each in tables if each.isVisibleTo(self)), tables[0]).setFocus()

    def set_question(self, question: Question, is_one_of_several: bool) -> None:
        self.setTabVisible(0, is_one_of_several)
        self.setCurrentIndex(0 if is_one_of_several else max(self.currentIndex(), 1))
        self._confusion_card.setHidden(question.is_multiple)
        for grid in self.findChildren(TitledTable):
            grid.set_question(question)

    def show_agreement(self, agreement: Agreement, questions: Sequence[TeamAgreement]) -> None:
        self._questions.show_table(wording.questions_table(questions))
        self._questions.select_row(agreement.question.name)
        labels, pairs = agreement.labels, agreement.pairs
        names = [stats.evaluator for stats in agreement.evaluators]

        self._intervals.setVisible(agreement.lacks_pair_intervals)
        for name in ("Labels", "Pairs"):
            self.setTabEnabled(TABS.index(name), bool(agreement.items))

        def of_evaluator(index: int, key: str) -> Selection:
            if key in ("alone", "alpha_without"):
                return Alone(names[index])
            return JudgedBy((names[index],), only_shared=key == "shared")

        def confused(index: int, key: str) -> Selection:
            if len(labels) > wording.MOST_LABELS_SHOWN:
                return Confused(*wording.most_confused(agreement)[index])
            return Confused(labels[index], key)

        per_label = wording.per_label_table(agreement)
        if agreement.confusion:
            self._confusion.show_table(wording.confusion_table(agreement), confused)
        self._per_label.show_table(per_label, lambda index, _: Shared(per_label.rows[index].name))
        self._evaluators.show_table(wording.evaluators_table(agreement), of_evaluator)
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
        self._rulings.setText(gold.about_rulings(standards, level))

    def clear_selection(self, but: TitledTable | None = None) -> None:
        for grid in self.findChildren(TitledTable):
            if grid not in (but, self._questions):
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
