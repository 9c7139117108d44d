"""The Agreement page: which round is shown, what is asked for, and where the answers go."""

from functools import partial

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import QComboBox, QSplitter, QWidget

from annotator.window.agreement.adjudication import Adjudication
from annotator.window.agreement.headlines import Headlines
from annotator.window.agreement.tabs import TABS, AgreementTabs, EvaluatorTable, ReplacementView
from annotator.window.commands import EXPORT, Command
from annotator.window.exporting import (
    JUDGMENTS,
    REPORT,
    STANDARD,
    save_judgments,
    save_report,
    save_standard,
)
from annotator.window.memory import remember_splitter
from annotator.window.pages import Page
from annotator.window.session import Session
from annotator.window.study.remedies import ask_second_coding
from annotator.window.widgets.basics import choice, column, explained, row, wide
from annotator.window.widgets.eliding import Line
from annotator.window.widgets.empty import OrEmpty
from core.coding.agreement.figures import AgreementResults
from core.coding.agreement.in_study import round_to_show, study_agreement
from core.coding.agreement.wording import level_names, round_name
from core.coding.codebook.editing import load_codebook, load_question
from core.coding.codebook.labels import Level
from core.coding.codebook.questions import Codebook
from core.coding.rounds.team import all_plans
from core.coding.standards.gold import Standards
from core.coding.standards.selections import Disputed, Judged, Selection, Unsettled
from core.coding.standards.settling import ruling_list, study_standards
from core.models.scoring.replacement import has_models_to_test, replacement_tests

GROUP = "Figures"


class AgreementPage(Page):
    """The figures on the left, and on the right the sentences behind the chosen one."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._findings: AgreementResults | None = None
        self._selection: Selection = Unsettled()
        self._codebook: Codebook | None = None
        self._is_exporting = self._has_models = False

        self._title = Line("title")
        self._levels = explained(choice("Level"), "Level")
        self._levels.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self._rounds = explained(RoundChoice(session), "Round")
        bar = row(wide(self._title), self._rounds, self._levels)
        self._headlines = Headlines()
        self._evaluators, self._models = EvaluatorTable(session), ReplacementView()
        self._figures = AgreementTabs(self._evaluators, self._models)
        self._adjudication = Adjudication(session)

        # From the outside in, since Qt styles a widget anew whenever it gets another ancestor.
        splitter = QSplitter(childrenCollapsible=False, handleWidth=8)
        self._body = OrEmpty(splitter)
        self._body.show_empty("Measuring agreement…", "")
        self.setLayout(column(bar, wide(self._body), spacing=6, margin=12))
        left = QWidget(splitter)
        left.setLayout(column(self._headlines, wide(self._figures)))
        splitter.addWidget(self._adjudication)
        splitter.setSizes([5400, 4600])
        remember_splitter(splitter, "agreement")
        self.setFocusProxy(self._adjudication)

        self._levels.currentIndexChanged.connect(self._change_level)
        self._rounds.chosen.connect(self._change_round)
        self._headlines.chosen.connect(self._list)
        self._headlines.study_wanted.connect(partial(session.page_wanted.emit, "study"))
        self._headlines.models_wanted.connect(partial(self._figures.show_tab, "Models"))
        self._headlines.second_coding_wanted.connect(self._recode)
        self._models.second_coding_wanted.connect(self._recode)
        self._models.epsilon_changed.connect(self._fill_tab)
        self._evaluators.changed.connect(self.refresh)
        self._figures.currentChanged.connect(self._fill_tab)
        self._figures.intervals_wanted.connect(self._ask_for_every_interval)
        self._figures.question_wanted.connect(self._turn_to)
        self._figures.chosen.connect(self._list_cell)
        self._figures.export_wanted.connect(self._export)
        self._adjudication.selection_wanted.connect(self._list)
        self._adjudication.page_wanted.connect(left.setHidden)
        self._adjudication.export_wanted.connect(self._export)
        self._adjudication.ruled.connect(self._fill_tab)

    @property
    def _level(self) -> Level:
        return Level(self._levels.currentData() or Level.FINE)

    def refresh(self) -> None:
        self._follow(load_codebook(self.session.study))
        self._rounds.refresh()
        self.session.ask(has_models_to_test, on_done=self._note_models)
        self._ask_for_findings()
        self._ask_for_list(keep_place=True)

    def commands(self) -> list[Command]:
        figures, session = self._figures, self.session

        def tab(name: str) -> Command:
            def applies() -> bool:
                return self._has_models if name == "Models" else figures.has_tab(name)

            return Command(GROUP, name, partial(figures.show_tab, name), name[0], applies=applies)

        return [
            Command(EXPORT, STANDARD, self._export),
            Command(EXPORT, REPORT, lambda: save_report(session, self, self._models.epsilon)),
            Command(
                EXPORT,
                JUDGMENTS,
                lambda: save_judgments(session, self, self._rounds.number),
            ),
            *map(tab, TABS),
            Command(GROUP, "Other Level", self._switch_level, "C", applies=self._levels.isVisible),
            Command(
                GROUP, "Next Round", self._rounds.choose_next, "R", applies=self._rounds.isVisible
            ),
            *self._adjudication.commands(),
            *self._evaluators.commands(),
        ]

    @property
    def is_settling(self) -> bool:
        return self._selection == Unsettled() and self._adjudication.is_in_use

    def settle(self) -> None:
        self._adjudication.open_next_list()
        self._list(Unsettled())

    def _follow(self, codebook: Codebook) -> None:
        if codebook == self._codebook:
            return
        question = load_question(self.session.study)
        self._codebook, self._selection, self._findings = codebook, Unsettled(), None
        self._title.setText("Agreement" + f": {question.name}" * (len(codebook) > 1))
        with QSignalBlocker(self._levels):
            self._levels.clear()
            for level, name in level_names(question).items():
                self._levels.addItem(name, level)
        self._levels.hide()  # until it is known what there is to compare
        self._figures.set_question(question)
        self._adjudication.set_question(question)
        self.commands_changed.emit()

    def _ask_for_findings(self, every_interval: bool = False) -> None:
        self.session.ask(
            study_agreement,
            self._rounds.number,
            every_interval=every_interval,
            on_done=self._take_findings,
        )

    def _ask_for_every_interval(self) -> None:
        self.session.notify("Working out an interval for each pair. It may take a minute or more.")
        self._ask_for_findings(every_interval=True)

    def _fill_tab(self) -> None:
        """Standards and models are worked out only while they are on view."""
        if self._figures.current_name == "Standards":
            self.session.ask(study_standards, on_done=self._take_standards)
        elif self._figures.current_name == "Models":
            choices = self._models.epsilon, self._level, self._rounds.number
            self.session.ask(replacement_tests, (), *choices, on_done=self._models.show_tests)

    def _ask_for_list(self, keep_place: bool = False) -> None:
        show = partial(self._adjudication.show_list, self._selection, keep_place=keep_place)
        self._adjudication.await_list()
        self.session.ask(
            ruling_list, self._selection, self._level, self._rounds.number, on_done=show
        )

    def _note_models(self, has_models: bool) -> None:
        self._has_models = has_models

    def _take_findings(self, findings: AgreementResults) -> None:
        is_first, self._findings = self._findings is None, findings
        has_only_groups = findings.at(Level.FINE).has_only_groups
        self._levels.setVisible(self._levels.count() > 1 and not has_only_groups)
        if has_only_groups:
            self._levels.setCurrentIndex(self._levels.findData(Level.COARSE))
        if is_first and not findings.coarsest.items and self._selection == Unsettled():
            self._selection = Judged()  # as for a lone coder, nothing can be in dispute
            self._ask_for_list()
        self._show_findings()
        is_judged = findings.coarsest.judgments or any(it.items for it in findings.questions)
        if not (is_judged or findings.excluded):
            self._levels.hide()
            self._rounds.say_what_is_missing(self._body)
        elif not self._adjudication.isVisibleTo(self):
            self._body.show_content()
            if self.isVisible():
                self._adjudication.setFocus()

    def _show_findings(self) -> None:
        if findings := self._findings:
            agreement = findings.at(self._level)
            self._headlines.show_agreement(agreement, findings, self._has_models)
            self._evaluators.show_team(agreement, findings, self._rounds.number)
            self._figures.show_agreement(agreement, findings, self._has_models)
            self._adjudication.offer_disputes(bool(findings.coarsest.items))
            self._fill_tab()

    def _list(self, selection: Selection) -> None:
        self._figures.clear_selection()
        self._list_cell(selection)

    def _list_cell(self, selection: Selection) -> None:
        self._selection = selection
        self._ask_for_list()
        self._adjudication.setFocus()

    def _switch_level(self) -> None:
        self._levels.setCurrentIndex((self._levels.currentIndex() + 1) % self._levels.count())

    def _change_level(self) -> None:
        self._show_findings()
        self._start_list_again()

    def _change_round(self) -> None:
        self._ask_for_findings()
        self._start_list_again()

    def _start_list_again(self) -> None:
        """Go back to a list that exists at every level and in every round, and reload it."""
        if self._selection not in (Disputed(), Judged()):
            self._selection = Unsettled()
        self._figures.clear_selection()
        self._ask_for_list()

    def _export(self) -> None:
        save_standard(self.session, self, self._level)

    def _take_standards(self, held: Standards) -> None:
        self._figures.show_standards(held, self._level)

    def _turn_to(self, name: str) -> None:
        if self._codebook and (question := self._codebook.find(name)):
            self._show_findings()  # this page keeps its own row marked, for when it is seen again
            self.session.question_wanted.emit(question.id)

    def _recode(self, sentences: int) -> None:
        if not self._rounds.has_rounds:
            self.session.page_wanted.emit("study")
        elif ask_second_coding(self.session, self, round=self._rounds.number, wanted=sentences):
            self.refresh()


class RoundChoice(QComboBox):
    """The drop-down of rounds. It starts on a practice round if nothing else is judged."""

    chosen = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._is_chosen = False
        self.setAccessibleName("Round")
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.activated.connect(self._choose)

    @property
    def number(self) -> int | None:
        """The chosen round, or None for all rounds but practice."""
        number: int | None = self.currentData()
        return number

    @property
    def has_rounds(self) -> bool:
        return self.count() > 1

    def refresh(self) -> None:
        study = self._session.study
        shown, drawn = self.number if self._is_chosen else round_to_show(study), all_plans(study)
        has_practice = any(round.protocol.is_practice for round in drawn)
        self.clear()
        self.addItem("All rounds but practice" if has_practice else "All rounds")
        for round in drawn:
            self.addItem(round_name(round), round.number)
        self.setCurrentIndex(max(self.findData(shown), 0))
        self.setVisible(bool(drawn))

    def choose_next(self) -> None:
        self._choose((self.currentIndex() + 1) % self.count())

    def say_what_is_missing(self, body: OrEmpty) -> None:
        visit = self._session.page_wanted.emit
        if not self.has_rounds:
            body.show_empty(
                "Nothing has been judged yet",
                "Agreement and the gold standards come from evaluators' judgments. "
                "Draw blocks for them to label, or merge judgments that you already have.",
                ("Draw blocks", partial(visit, "study")),
            )
        elif self.number is None and (practice := round_to_show(self._session.study)):
            body.show_empty(
                "Only practice has been judged so far",
                "A practice round counts in no standard, but has its own agreement.",
                ("Show the practice round", partial(self._choose, self.findData(practice))),
            )
        else:
            body.show_empty(
                f"No judgments yet in {self.currentText().lower()}",
                "Label a block here, or merge the packets that have come back.",
                ("Start labelling", partial(visit, "label")),
                ("Merge returned files", partial(visit, "study")),
            )

    def _choose(self, index: int) -> None:
        self._is_chosen = True
        self.setCurrentIndex(index)
        self.chosen.emit()
