"""The page as a whole: what is asked for, and where the answers go."""

from functools import partial

from PySide6.QtWidgets import QComboBox, QSplitter

from annotator.window.agreement.adjudication import MENU, Adjudication
from annotator.window.agreement.exports import save_report, save_standard
from annotator.window.agreement.figures import TABS, Figures
from annotator.window.agreement.headlines import Headlines
from annotator.window.commands import FILE, VIEW, Command
from annotator.window.memory import remember_splitter
from annotator.window.page import Page
from annotator.window.session import Session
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
from core.annotation.selections import Disputed, Selection, Unsettled
from core.annotation.standards import Standards
from core.annotation.summaries import LEVEL_NAMES, round_name
from core.records.agreement import Findings
from core.records.judgments import Standard
from core.records.labels import Level
from core.workflows.adjudication import docket
from core.workflows.agreement import study_agreement
from core.workflows.gold import study_standards
from core.workflows.team import rounds


class AgreementPage(Page):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._findings: Findings | None = None
        self._standards: Standards | None = None
        self._selection: Selection = Unsettled()

        self._levels = choice("Level", ((name, level) for level, name in LEVEL_NAMES.items()))
        self._rounds = choice("Round")
        self._rounds.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self._headlines = Headlines()
        self._figures = Figures()
        self._adjudication = Adjudication(session)

        splitter = QSplitter(childrenCollapsible=False, handleWidth=8)
        splitter.addWidget(self._figures)
        splitter.addWidget(self._adjudication)
        splitter.setSizes([5400, 4600])
        remember_splitter(splitter, "agreement")
        self._body = OrEmpty(holder(column(self._headlines, wide(splitter))))
        self._body.show_empty("Measuring agreement…", "")
        report = button("Save the report…", partial(save_report, session, self))
        bar = row(label("Agreement", "title"), STRETCH, self._rounds, self._levels, report)
        self.setLayout(column(bar, self._body, margin=12))
        self.setFocusProxy(self._adjudication)

        self._levels.currentIndexChanged.connect(self._change_level)
        self._rounds.activated.connect(self._change_round)
        self._headlines.chosen.connect(self._list)
        self._headlines.times_wanted.connect(partial(self._figures.show_tab, "Evaluators"))
        self._headlines.study_wanted.connect(partial(session.page_wanted.emit, "study"))
        self._figures.chosen.connect(self._list_cell)
        self._figures.export_wanted.connect(self._export)
        self._adjudication.selection_wanted.connect(self._list)
        self._adjudication.ruled.connect(self._ask_for_standards)

    @property
    def _level(self) -> Level:
        return Level(self._levels.currentData())

    @property
    def _round(self) -> int | None:
        number: int | None = self._rounds.currentData()
        return number

    def refresh(self) -> None:
        chosen, drawn = self._round, rounds(self.session.study)
        has_practice = any(round.protocol.is_practice for round in drawn)
        self._rounds.clear()
        self._rounds.addItem("All rounds but practice" if has_practice else "All rounds")
        for round in drawn:
            self._rounds.addItem(round_name(round), round.number)
        self._rounds.setCurrentIndex(max(self._rounds.findData(chosen), 0))
        self._rounds.setVisible(bool(drawn))
        self._ask_for_findings()
        self._ask_for_standards()
        self._ask_for_docket(keep_place=True)

    def commands(self) -> list[Command]:
        tabs = [
            Command(
                VIEW,
                name,
                partial(self._figures.show_tab, name),
                name[0],
                starts_group=name == TABS[0],
            )
            for name in TABS
        ]
        return [
            Command(
                FILE,
                "Save the Report…",
                partial(save_report, self.session, self),
                "Ctrl+P",
                starts_group=True,
            ),
            Command(FILE, "Export a Standard…", self._export, "Ctrl+E"),
            *tabs,
            Command(VIEW, "Other Level", self._switch_level, "C", starts_group=True),
            Command(VIEW, "Next Round", self._next_round, "R"),
            Command(MENU, "Still to Settle", partial(self._list, Unsettled()), "T"),
            Command(MENU, "All Disagreements", partial(self._list, Disputed()), "D"),
            *self._adjudication.commands(),
        ]

    def _ask_for_findings(self) -> None:
        self.session.ask(study_agreement, self._round, on_done=self._show_findings)

    def _ask_for_standards(self) -> None:
        self.session.ask(study_standards, on_done=self._show_standards)

    def _ask_for_docket(self, keep_place: bool = False) -> None:
        show = partial(self._adjudication.show_docket, self._selection.title, keep_place=keep_place)
        self._adjudication.await_docket()
        self.session.ask(docket, self._selection, self._level, self._round, on_done=show)

    def _show_findings(self, findings: Findings) -> None:
        self._findings = findings
        agreement = findings.levels[self._level]
        self._headlines.show_agreement(agreement, findings.flags)
        self._figures.show_agreement(agreement)
        if not agreement.judgments:
            self._show_what_is_missing()
        elif not self._adjudication.isVisibleTo(self):
            self._body.show_content()
            if self.isVisible():
                self._adjudication.setFocus()

    def _show_standards(self, standards: Standards) -> None:
        self._standards = standards
        self._figures.show_standards(standards, self._level)

    def _show_what_is_missing(self) -> None:
        visit = self.session.page_wanted.emit
        if self._rounds.count() == 1:
            self._body.show_empty(
                "Nothing has been judged yet",
                "Agreement and the gold standards come from evaluators' judgments. "
                "Draw blocks for them to label, or merge judgments that you already have.",
                ("Draw blocks", partial(visit, "study")),
            )
        else:
            self._body.show_empty(
                f"No judgments yet in {self._rounds.currentText().lower()}",
                "Label a block here, or merge the packets that have come back.",
                ("Start labelling", partial(visit, "label")),
                ("Merge returned files", partial(visit, "study")),
            )

    def _list(self, selection: Selection) -> None:
        self._figures.clear_selection()
        self._list_cell(selection)

    def _list_cell(self, selection: Selection) -> None:
        self._selection = selection
        self._ask_for_docket()
        self._adjudication.setFocus()

    def _switch_level(self) -> None:
        self._levels.setCurrentIndex(1 - self._levels.currentIndex())

    def _next_round(self) -> None:
        self._rounds.setCurrentIndex((self._rounds.currentIndex() + 1) % self._rounds.count())
        self._change_round()

    def _change_level(self) -> None:
        if self._findings and self._standards:
            self._show_findings(self._findings)
            self._show_standards(self._standards)
        self._start_list_again()

    def _change_round(self) -> None:
        self._ask_for_findings()
        self._start_list_again()

    def _start_list_again(self) -> None:
        """A cell of one level or round may not exist in another."""
        if self._selection != Disputed():
            self._selection = Unsettled()
        self._figures.clear_selection()
        self._ask_for_docket()

    def _export(self, standard: Standard | None = None) -> None:
        if held := self._standards:
            save_standard(self.session, self, held, Standard(standard or held.default), self._level)
