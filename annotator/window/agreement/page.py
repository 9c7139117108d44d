"""The Agreement page: which round is shown, what is asked for, and where the answers go."""

from functools import partial

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import QComboBox, QSplitter

from annotator.window.agreement.adjudication import MENU, Adjudication
from annotator.window.agreement.headlines import Headlines
from annotator.window.agreement.tabs import TABS, AgreementTabs, EvaluatorActions, ReplacementView
from annotator.window.commands import EXPORT, VIEW, Command
from annotator.window.exporting import (
    DESCRIPTIONS,
    REPORT,
    save_contents,
    save_judgments,
    save_report,
    save_standard,
)
from annotator.window.memory import remember_splitter
from annotator.window.pages import Page
from annotator.window.session import Session
from annotator.window.study.remedies import ask_second_coding
from annotator.window.widgets.basics import (
    STRETCH,
    button,
    choice,
    column,
    holder,
    label,
    row,
    wide,
)
from annotator.window.widgets.empty import OrEmpty
from core.coding.agreement.figures import AgreementResults
from core.coding.agreement.in_study import round_to_show, study_agreement
from core.coding.agreement.wording import level_names, round_name
from core.coding.codebook.editing import load_codebook, load_question
from core.coding.codebook.labels import Level
from core.coding.codebook.questions import Codebook
from core.coding.judgments import Standard
from core.coding.rounds.team import all_rounds
from core.coding.standards.gold import Standards
from core.coding.standards.selections import Disputed, Judged, Selection, Unsettled
from core.coding.standards.settling import ruling_list, study_standards
from core.corpus.units import unit_of
from core.exporting import Contents
from core.models.scoring.sentences import replacement_tests


class AgreementPage(Page):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._findings: AgreementResults | None = None
        self._standards: Standards | None = None
        self._selection: Selection = Unsettled()
        self._codebook: Codebook | None = None

        self._levels = choice("Level")
        self._levels.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self._rounds = RoundChoice(session)
        self._headlines = Headlines()
        self._actions, self._models = EvaluatorActions(session), ReplacementView()
        self._figures = AgreementTabs(self._actions, self._models)
        self._adjudication = Adjudication(session)

        splitter = QSplitter(childrenCollapsible=False, handleWidth=8)
        splitter.addWidget(self._figures)
        splitter.addWidget(self._adjudication)
        splitter.setSizes([5400, 4600])
        remember_splitter(splitter, "agreement")
        self._body = OrEmpty(holder(column(self._headlines, wide(splitter))))
        self._body.show_empty("Measuring agreement…", "")
        report = button("Save the report…", self._save_report)
        self._title = label("Agreement", "title")
        bar = row(self._title, STRETCH, self._rounds, self._levels, report)
        self.setLayout(column(bar, self._body, margin=12))
        self.setFocusProxy(self._adjudication)

        self._levels.currentIndexChanged.connect(self._change_level)
        self._rounds.chosen.connect(self._change_round)
        self._headlines.chosen.connect(self._list)
        self._headlines.times_wanted.connect(partial(self._figures.show_tab, "Evaluators"))
        self._headlines.study_wanted.connect(partial(session.page_wanted.emit, "study"))
        self._headlines.second_coding_wanted.connect(self._recode)
        self._models.second_coding_wanted.connect(self._recode)
        self._actions.changed.connect(self.refresh)
        self._models.epsilon_changed.connect(self._ask_for_tests)
        self._figures.currentChanged.connect(self._ask_for_tests)
        self._figures.intervals_wanted.connect(self._ask_for_every_interval)
        self._figures.judgments_wanted.connect(self._save_judgments)
        self._figures.coded_wanted.connect(self._save_coded)
        self._figures.question_wanted.connect(self._turn_to)
        self._figures.chosen.connect(self._list_cell)
        self._figures.export_wanted.connect(self._export)
        self._adjudication.selection_wanted.connect(self._list)
        self._adjudication.page_wanted.connect(self._headlines.setHidden)
        self._adjudication.page_wanted.connect(self._figures.setHidden)
        self._adjudication.ruled.connect(self._ask_for_standards)

    @property
    def _level(self) -> Level:
        return Level(self._levels.currentData() or Level.FINE)

    def refresh(self) -> None:
        self._follow(load_codebook(self.session.study))
        self._rounds.refresh()
        self._ask_for_findings()
        self._ask_for_standards()
        self._ask_for_list(keep_place=True)

    def commands(self) -> list[Command]:
        shown = [name for index, name in enumerate(TABS) if self._figures.isTabVisible(index)]
        tabs = [
            Command(
                VIEW,
                name,
                partial(self._figures.show_tab, name),
                name[0],
                starts_group=name == shown[0],
            )
            for name in shown
        ]
        return [
            Command(EXPORT, "A gold standard", self._export),
            Command(EXPORT, REPORT, self._save_report),
            Command(EXPORT, DESCRIPTIONS[Contents.JUDGMENTS], self._save_judgments),
            *tabs,
            Command(VIEW, "Other Level", self._switch_level, "C", starts_group=True),
            Command(VIEW, "Next Round", self._rounds.choose_next, "R"),
            Command(MENU, "Still to Settle", partial(self._list, Unsettled()), "T"),
            Command(MENU, "All Disagreements", partial(self._list, Disputed()), "D"),
            Command(
                MENU,
                f"All Judged {unit_of(self.session.study).noun.title()}s",
                partial(self._list, Judged()),
                "J",
            ),
            *self._adjudication.commands(),
            *self._actions.commands(),
        ]

    def _follow(self, codebook: Codebook) -> None:
        if codebook == self._codebook:
            return
        question = load_question(self.session.study)
        self._codebook, self._selection = codebook, Unsettled()
        self._title.setText("Agreement" + f": {question.name}" * (len(codebook) > 1))
        self._findings = self._standards = None
        with QSignalBlocker(self._levels):
            self._levels.clear()
            for level, name in level_names(question).items():
                self._levels.addItem(name, level)
        self._levels.setHidden(self._levels.count() == 1)
        self._figures.set_question(question, len(codebook) > 1)
        self._adjudication.set_question(question)
        self.commands_changed.emit()

    def _ask_for_findings(self, every_interval: bool = False) -> None:
        self.session.ask(
            study_agreement,
            self._rounds.number,
            every_interval=every_interval,
            on_done=self._show_findings,
        )
        self._ask_for_tests()

    def _ask_for_every_interval(self) -> None:
        self.session.notify("Working out an interval for each pair. It may take a minute or more.")
        self._ask_for_findings(every_interval=True)

    def _ask_for_tests(self) -> None:
        if self._figures.currentIndex() == TABS.index("Models"):
            choices = self._models.epsilon, self._level, self._rounds.number
            self.session.ask(replacement_tests, (), *choices, on_done=self._models.show_tests)

    def _ask_for_standards(self) -> None:
        self.session.ask(study_standards, on_done=self._show_standards)

    def _ask_for_list(self, keep_place: bool = False) -> None:
        show = partial(self._adjudication.show_list, self._selection, keep_place=keep_place)
        self._adjudication.await_list()
        self.session.ask(
            ruling_list, self._selection, self._level, self._rounds.number, on_done=show
        )

    def _show_findings(self, findings: AgreementResults) -> None:
        self._findings = findings
        agreement = findings.at(self._level)
        self._headlines.show_agreement(agreement, findings)
        self._actions.show_team(agreement, findings.excluded, self._rounds.number)
        self._figures.show_agreement(agreement, findings.questions)
        is_judged = findings.coarsest.judgments or any(it.items for it in findings.questions)
        if not (is_judged or findings.excluded):
            self._rounds.say_what_is_missing(self._body)
        elif not self._adjudication.isVisibleTo(self):
            self._body.show_content()
            if self.isVisible():
                self._adjudication.setFocus()

    def _show_standards(self, standards: Standards) -> None:
        self._standards = standards
        self._figures.show_standards(standards, self._level)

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
        if self._findings and self._standards:
            self._show_findings(self._findings)
            self._show_standards(self._standards)
        self._ask_for_tests()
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

    def _export(self, standard: Standard | None = None) -> None:
        if held := self._standards:
            save_standard(self.session, self, held, Standard(standard or held.default), self._level)

    def _save_judgments(self) -> None:
        save_judgments(self.session, self, self._rounds.number)

    def _save_coded(self) -> None:
        save_contents(self.session, self, Contents.CODED)

    def _turn_to(self, name: str) -> None:
        if self._codebook and (question := self._codebook.find(name)):
            if self._findings:  # this page keeps its own row marked, for when it is seen again
                self._show_findings(self._findings)
            self.session.question_wanted.emit(question.id)

    def _save_report(self) -> None:
        save_report(self.session, self, self._models.epsilon)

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
        shown, drawn = self.number if self._is_chosen else round_to_show(study), all_rounds(study)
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
