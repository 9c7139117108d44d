"""The sentences behind a figure, and the seven keys that settle them."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtGui import QColor, QKeySequence
from PySide6.QtWidgets import QTextBrowser, QWidget

from annotator.window import theme
from annotator.window.commands import EDIT, Command
from annotator.window.session import Session
from annotator.window.widgets.basics import button, card, column, label, row, wide
from annotator.window.widgets.label_keys import LabelKeys
from annotator.window.widgets.label_names import labelled, tallied
from annotator.window.widgets.markup import (
    large,
    paragraph,
    plain,
)
from annotator.window.widgets.tables import Field, RecordTable
from core.annotation.selections import Disputed, Selection, Unsettled
from core.records.labels import Label
from core.records.rulings import Ruling
from core.records.wording import counted
from core.workflows.adjudication import Case, Docket, rule

MENU = "&Settle"
LOOK_AGAIN = "Look again"


class Adjudication(QWidget):
    ruled = Signal()
    selection_wanted = Signal(Selection)

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._cases: list[Case] = []
        self._withheld = 0
        self._earlier: list[Case] = []
        """Each case as it was before a ruling, for undoing."""
        self._is_loading = False
        self._title, self._count = label(role="heading", wrap=True), label(role="small", wrap=True)
        self._list = RecordTable[Case](
            "Sentences",
            [
                Field("Sentence", lambda case: " ".join(case.text.split()), stretch=True),
                Field("Judgments", _tally),
                Field("Ruling", _ruling_text, colour=_ruling_colour),
            ],
        )
        self._case = QTextBrowser(openLinks=False)
        self._case.setAccessibleName("The sentence and its judgments")
        self._case.setStyleSheet("QTextBrowser:!focus { border-color: transparent; }")
        self._keys = LabelKeys()
        self._hint = label(role="small", wrap=True)
        self._withdraw = button("Withdraw", lambda: self._rule(None), "link")
        self._links = [
            button(each.title, partial(self.selection_wanted.emit, each), "link")
            for each in (Unsettled(), Disputed())
        ]

        top = card(self._title, row(wide(self._count), *self._links, spacing=2), self._list)
        bottom = card(self._case, self._keys, row(wide(self._hint), self._withdraw))
        self.setLayout(column(wide(top, 6), wide(bottom, 5)))
        self.setFocusProxy(self._list)
        self._list.selected.connect(self._show_case)
        self._keys.chosen.connect(lambda chosen: self._rule(Ruling(Label(chosen))))

    def commands(self) -> list[Command]:
        return [
            Command(EDIT, "&Undo", self._undo, QKeySequence.StandardKey.Undo),
            *self._keys.commands(MENU),
            Command(
                MENU,
                "Withdraw the Ruling",
                lambda: self._rule(None),
                "Backspace",
                starts_group=True,
            ),
        ]

    def await_docket(self) -> None:
        """Until it comes, a key would rule on a list that is about to change."""
        self._is_loading = True

    def show_docket(self, title: str, docket: Docket, keep_place: bool) -> None:
        self._is_loading = False
        current = self._list.current() if keep_place else None
        self._withheld = docket.withheld
        self._title.setText(title)
        for link in self._links:
            link.setVisible(link.text() != title)
        self._cases = list(docket.cases)
        self._list.show_records(self._cases)
        self._list.setColumnWidth(2, self.fontMetrics().horizontalAdvance(LOOK_AGAIN) + 16)
        if not (current and self._select(current.sentence_id)):
            self._list.select(lambda _: True)
        self._show_case()

    def _select(self, sentence_id: int) -> bool:
        return self._list.select(lambda case: case.sentence_id == sentence_id)

    def _show_case(self) -> None:
        case = self._list.current()
        can_rule = case is not None and not case.why_no_ruling
        self._case.setHtml(_case_html(case) if case else "")
        self._keys.setEnabled(can_rule)
        self._keys.mark(case.ruling.label if case and case.ruling else None)
        self._withdraw.setVisible(can_rule and bool(case and case.ruling))
        self._hint.setText(_hint(case))
        self._count.setText(_count(self._cases, self._withheld))

    def _rule(self, ruling: Ruling | None) -> None:
        case = self._list.current()
        if self._is_loading or not self.isVisible() or case is None or case.why_no_ruling:
            return
        if ruling is None and case.ruling is None:
            return
        with self._session.guard():
            self._store(replace(case, ruling=ruling))
            self._earlier.append(case)
            if ruling:
                self._move_on()

    def _undo(self) -> None:
        if self._earlier and not self._is_loading:
            with self._session.guard():
                self._store(self._earlier[-1])
                self._earlier.pop()  # only now, so that a refused undo can be tried again
                self._session.notify("Undid the ruling.")

    def _store(self, case: Case) -> None:
        """A settled sentence stays in the list until that is next loaded, so nothing jumps."""
        rule(self._session.study, case.sentence_id, case.ruling)
        if self._select(case.sentence_id):
            position = self._list.currentIndex().row()
            self._cases[position] = replace(self._cases[position], ruling=case.ruling)
            self._list.rows.records = self._cases
            self._list.viewport().update()
            self._show_case()
        self.ruled.emit()

    def _move_on(self) -> None:
        """To the next sentence that needs a ruling, if there is one."""
        position = self._list.currentIndex().row()
        for case in self._cases[position + 1 :] + self._cases[:position]:
            if _is_open(case):
                self._select(case.sentence_id)
                self._show_case()
                return
        self._hint.setText("Saved. Nothing in this list is left to settle.")


def _is_open(case: Case) -> bool:
    return not case.why_no_ruling and (not case.ruling or case.ruling.needs_another_look)


def _count(cases: list[Case], withheld: int) -> str:
    text = counted(len(cases), "sentence")
    if any(case.ruling and not case.why_no_ruling for case in cases):
        text = f"{sum(map(_is_open, cases)):,} of {text} left to settle"
    if withheld:
        text += f", and {withheld:,} more not listed until everyone has judged them"
    return text


def _tally(case: Case) -> str:
    names = list(tallied(given for given, _ in case.judgments).values())
    return ", ".join(names[:2]) + (", …" if len(names) > 2 else "")


def _ruling_text(case: Case) -> str:
    if not case.ruling:
        return ""
    return LOOK_AGAIN if case.ruling.needs_another_look else case.ruling.label.short_name


def _ruling_colour(case: Case) -> QColor:
    if case.ruling and not case.ruling.needs_another_look:
        return theme.colour_of(case.ruling.label)
    return QColor(theme.colours().warning)


def _hint(case: Case | None) -> str:
    if case is None:
        return "No sentence is listed. Choose a figure to see the sentences behind it."
    if case.why_no_ruling:
        return case.why_no_ruling
    if case.ruling and case.ruling.needs_another_look:
        return "A judgment has arrived or changed since this ruling. Confirm it, or rule anew."
    return (
        "Settled. Another key changes the ruling."
        if case.ruling
        else "Settle it with the keys 1 to 7."
    )


def _case_html(case: Case) -> str:
    rows = "".join(
        f"<tr><td style='white-space: pre'>{labelled(given)}</td>"
        f"<td style='padding-left: 12px; white-space: pre-wrap'>{plain(note)}</td></tr>"
        for given, note in case.judgments
    )
    sentence = paragraph(large(plain(case.text)))
    return f"{sentence}<table style='margin-top: 8px'>{rows}</table>"
