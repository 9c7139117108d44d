"""The verdict on α, what it rests on, and on request the team's other figures."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLabel, QWidget

from annotator.window.agreement.figure_table import TitledTable
from annotator.window.widgets.basics import (
    STRETCH,
    button,
    card,
    column,
    explained,
    label,
    row,
    toggle,
    tooltip,
)
from core.base.wording import counted, listed
from core.coding.agreement import wording
from core.coding.agreement.figures import Agreement, AgreementResults
from core.coding.codebook.questions import Kind
from core.coding.standards.selections import Disputed, Selection, Shared
from core.statistics.estimates import Unit
from core.tables.results import Column, Row, Table


class Headlines(QWidget):
    chosen = Signal(Selection)
    study_wanted = Signal()
    models_wanted = Signal()
    second_coding_wanted = Signal(int)
    """With the number of sentences that would help, or 0."""

    def __init__(self) -> None:
        super().__init__()
        self._wanted = 0
        self._verdict, self._advice = label(role="heading", wrap=True), label(wrap=True)
        self._remark, self._excluded = label(role="warning", wrap=True), label(wrap=True)
        self._basis = button("", lambda: self.chosen.emit(Shared()), "link")
        self._flags = explained(button("", self.study_wanted.emit, "link"), "Flag")
        self._remedy = button(
            "Add a second coding…", lambda: self.second_coding_wanted.emit(self._wanted), "link"
        )
        self._table = TitledTable("The team's figures")
        self._table.chosen.connect(self.chosen)
        self._models = button(
            "Could a model replace an evaluator?", self.models_wanted.emit, "link"
        )
        self._details = card(self._table, row(self._models, STRETCH))
        self._more = toggle("More figures", self._show_details, "link")
        links = self._basis, self._flags, self._more, explained(self._remedy, "Second coding")
        lines = self._verdict, self._advice, self._remark, self._excluded
        self.setLayout(column(*lines, row(*links, STRETCH, spacing=4), self._details, spacing=4))
        self._details.hide()

    def show_agreement(
        self, agreement: Agreement, findings: AgreementResults, has_models: bool
    ) -> None:
        noun, shared = agreement.question.noun, agreement.items
        names = [each.evaluator for each in findings.excluded]
        reasons = "\n".join(map(wording.about_exclusion, findings.excluded))
        _say(self._verdict, wording.about_alpha(agreement) or _why_no_alpha(agreement))
        _say(self._advice, wording.advice(agreement) if shared else _about_work(agreement))
        _say(self._remark, agreement.remark if shared else "")
        _say(self._excluded, f"{listed(names, most=3)} are excluded." if names[1:] else reasons)
        explained(self._verdict, "Krippendorff's α", agreement.alpha_name)
        self._excluded.setToolTip(tooltip(reasons))
        self._basis.setText(f"{counted(shared, noun)} judged twice or more")
        self._flags.setText(counted(findings.flags, "flag"))
        self._wanted = wording.items_advised(agreement)
        self._remedy.setVisible(bool(self._wanted) or not agreement.marks)
        self._models.setVisible(has_models)
        self._flags.setVisible(bool(findings.flags))
        for link in (self._basis, self._more):
            link.setVisible(bool(shared))
        self._more.setChecked(self._more.isChecked() and bool(shared))
        self._table.show_table(_figures(agreement, findings), lambda *_: Disputed())
        self._show_details()

    def _show_details(self) -> None:
        self._details.setVisible(self._more.isChecked())


def _say(line: QLabel, text: str) -> None:
    line.setText(text)
    line.setVisible(bool(text))


def _why_no_alpha(agreement: Agreement) -> str:
    if agreement.items:
        return f"{agreement.alpha_name} is undefined."
    return f"No {agreement.question.noun} has been judged twice yet."


def _about_work(agreement: Agreement) -> str:
    """What there is to say where no judgments can be compared, as for a lone coder."""
    if not agreement.evaluators:
        return ""
    who = listed((each.evaluator for each in agreement.evaluators), most=3)
    seconds = agreement.median_seconds
    pace = f", in a median of {wording.show_seconds(seconds)}" if seconds.value else ""
    return (
        f"{who} gave {counted(agreement.judgments, 'judgment')}{pace}. To show that the labels "
        "are reliable, have someone else code some of them too."
    )


def _figures(agreement: Agreement, findings: AgreementResults) -> Table:
    """The team's figures, one below the other, without those that this study lacks."""
    figures = {agreement.alpha_name: agreement.alpha.show()}
    if agreement.kind.is_scale:
        figures["Nominal α"] = agreement.nominal_alpha.show()
    figures["Observed"] = agreement.observed.show(Unit.PERCENT)
    if agreement.kind is Kind.SINGLE and agreement.fleiss_kappa.value is not None:
        figures["Fleiss' κ"] = agreement.fleiss_kappa.show()
    if (seconds := agreement.median_seconds).value:
        figures["Median time"] = f"{wording.show_seconds(seconds)} {wording.timed_step(findings)}"
    return Table(
        "team",
        "The team's figures, with 95% intervals",
        (Column("figure", "", Unit.TEXT),),
        tuple(Row(name, {"figure": figure}) for name, figure in figures.items()),
        wording.about_intervals(agreement),
    )
