"""The sentences behind a figure, and the keys that settle them."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from msgspec import structs
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QColor, QKeySequence, QShortcut
from PySide6.QtWidgets import (
    QAbstractSlider,
    QBoxLayout,
    QLineEdit,
    QSizePolicy,
    QTextBrowser,
    QWidget,
)

from annotator.window import theme
from annotator.window.commands import EDIT, UNDO, Command
from annotator.window.label.screen import is_prose, opening, prose
from annotator.window.session import Session
from annotator.window.widgets import dialogs
from annotator.window.widgets.basics import (
    button,
    caption,
    card,
    column,
    explained,
    label,
    large,
    muted,
    paragraph,
    plain,
    row,
    wide,
)
from annotator.window.widgets.eliding import Line
from annotator.window.widgets.guidelines import GuidelinesView
from annotator.window.widgets.label_buttons import MOST_IN_A_ROW
from annotator.window.widgets.label_finder import FIND_KEY
from annotator.window.widgets.label_keys import LabelKeys
from annotator.window.widgets.labels import label_colour, labelled, tallied
from annotator.window.widgets.record_table import Field, RecordTable
from core.base.wording import counted, shortened
from core.coding.codebook.editing import load_codebook, load_question
from core.coding.codebook.guidelines import guidelines
from core.coding.codebook.questions import Question
from core.coding.judgments import Item, Ruling
from core.coding.standards.selections import Disputed, Judged, Selection, Unsettled
from core.coding.standards.settling import RulingList, SentenceToRule, passages, rule

GROUP = "Settle"
LOOK_AGAIN, NOT_SAVED = "Look again", "Not saved"
WIDEST_RULING, WIDEST_TALLY = 90, 170  # pixels, which leave room for the sentence

GROUP_KEY = "Shift+G"  # G alone shows the guidelines, as it does to evaluators
_LISTS = {Unsettled(): "T", Disputed(): "D", Judged(): "J"}
_PAGING = {
    "Space": QAbstractSlider.SliderAction.SliderPageStepAdd,
    "Shift+Space": QAbstractSlider.SliderAction.SliderPageStepSub,
}


class Adjudication(QWidget):
    """A list above its current case. Long texts and many labels need the whole page instead."""

    ruled = Signal()
    export_wanted = Signal()
    page_wanted = Signal(bool)
    selection_wanted = Signal(Selection)

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._cases: list[SentenceToRule] = []
        self._withheld = 0
        self._earlier: list[SentenceToRule] = []
        """Each case as it was before a ruling, for undoing."""
        self._is_loading = self._opens_next_list = False
        question = load_question(session.study)
        self._wording = Line("heading")
        self._html = ""
        self._title, self._count = label(role="heading", wrap=True), label(role="small", wrap=True)
        self._list = RecordTable[SentenceToRule](
            f"{question.noun.title()}s",
            [
                Field(
                    question.noun.title(), lambda it: opening(it.opening, it.language), stretch=True
                ),
                Field("Judgments", self._tally, tip=self._tally, term="Judgment"),
                Field("Ruling", self._ruling_text, colour=self._ruling_colour, term="Ruling"),
            ],
        )
        self._case = QTextBrowser(openLinks=False)
        self._case.setAccessibleName(f"The {question.noun} and its judgments")
        self._case.setStyleSheet("QTextBrowser:!focus { border-color: transparent; }")
        self._keys = LabelKeys(question, home=self._list)
        self._reason = QLineEdit(
            placeholderText="N  A reason, typed before you rule. Feedback pages show it."
        )
        self._reason.setAccessibleName("Reason for the ruling")
        self._shown: SentenceToRule | None = None
        self._drafts: dict[int, str] = {}
        """By sentence, the reasons that still await their ruling."""
        self._ticks: dict[int, str] = {}
        """By sentence, the sets that were ticked and still await Return."""
        self._hint = label(role="small", wrap=True)
        self._withdraw = button("Withdraw", lambda: self._rule(None), "link")
        self._group = button("", self._rule_a_group, "link")
        self._can_dispute, self._has_all_disputes = True, False
        self._links = {
            each: button(each.title(question), partial(self.selection_wanted.emit, each), "link")
            for each in _LISTS
        }

        for view in (self._list, self._case):  # the cards' shares decide their heights
            view.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Ignored)
            view.setMinimumHeight(5 * self.fontMetrics().height())
        self._has_prose = self._has_page = False
        self._open = button("Settle these", lambda: self._take_page(True), "primary", "Return")
        self._leave = button("← Back to the figures", lambda: self._take_page(False), tip="Esc")
        self._read = button("Read these", lambda: self._take_page(True), tip="Return")
        self._export = button("Export a standard…", self.export_wanted.emit, "primary")
        heading = row(wide(self._title), self._open, self._read, self._leave, self._export)
        links = row(wide(self._count), *self._links.values(), spacing=2)
        top = card(heading, links, wide(self._list))
        footer = row(wide(self._hint), explained(self._group, "Group"), self._withdraw, spacing=2)
        self._bottom = card(self._wording, wide(self._case), self._reason, self._keys, footer)
        self._cards = column(wide(top), wide(self._bottom, 7))
        self.setLayout(self._cards)
        self._arrange()
        self._wording.hide()
        for key, step in _PAGING.items():
            paging = QShortcut(QKeySequence(key), self._list)
            paging.setContext(Qt.ShortcutContext.WidgetShortcut)
            paging.activated.connect(partial(self._case.verticalScrollBar().triggerAction, step))
        self.setFocusProxy(self._list)
        self._list.selected.connect(self._show_case)
        self._list.opened.connect(lambda: self._take_page(True))
        self._keys.chosen.connect(self._rule_as)
        self._keys.ticked.connect(self._keep_ticks)
        self._reason.returnPressed.connect(self._list.setFocus)
        self._reason.editingFinished.connect(self._store_reason)

    def commands(self) -> list[Command]:
        question = self._keys.question
        lists = (
            Command(GROUP, each.title(question), partial(self.selection_wanted.emit, each), key)
            for each, key in _LISTS.items()
        )
        return [
            Command(EDIT, UNDO, self._undo, applies=lambda: self._earlier),
            *lists,
            *self._keys.commands(GROUP),
            Command(
                GROUP,
                "Only a Group",
                self._rule_a_group,
                GROUP_KEY,
                applies=lambda: question.groups,
            ),
            Command(GROUP, "Withdraw the Ruling", lambda: self._rule(None), "Backspace"),
            Command(GROUP, "Give a Reason", self._reason.setFocus, "N"),
            Command(GROUP, "Read the Guidelines", self._show_guidelines, "G"),
            Command(
                GROUP,
                "Back to the Figures",
                self._leave.click,
                "Esc",
                applies=self._leave.isVisible,
            ),
        ]

    def offer_disputes(self, is_possible: bool) -> None:
        """Where nothing was judged twice, nothing leads to the lists of disagreements."""
        self._can_dispute = is_possible
        self._arrange()
        self._show_links()

    def _show_links(self) -> None:
        for selection, link in self._links.items():
            is_offered = self._can_dispute or selection == Judged()
            link.setVisible(is_offered and link.text() != self._title.text())

    def set_question(self, question: Question) -> None:
        if question != self._keys.question:
            self._ticks.clear()
        self._keys.set_question(question)
        self._wording.setText(question.title)
        only, *others = question.groups or ("",)
        group = "a group…" if others else shortened(question.name_of(only), 20)
        self._group.setText(caption(f"{GROUP_KEY}  Just {group}"))
        self._wording.setHidden(load_codebook(self._session.study).is_only_labels)
        self._arrange()

    def await_list(self) -> None:
        """Ignore the keys until the new list is shown, since they would rule on the old one."""
        self._is_loading = True

    @property
    def is_in_use(self) -> bool:
        return self._has_page or bool(self._earlier)

    def open_next_list(self) -> None:
        """Go straight to its first case, for one who has come to settle."""
        self._opens_next_list = True

    def show_list(self, selection: Selection, ruling_list: RulingList, keep_place: bool) -> None:
        self._is_loading = False
        current = self._list.current() if keep_place else None
        self._withheld, self._has_all_disputes = ruling_list.withheld, selection in _LISTS
        self._title.setText(selection.title(self._keys.question))
        self._show_links()
        self._cases = list(ruling_list.cases)
        self._list.show_records(self._cases)
        question = self._keys.question
        longest = max((len(case.opening) for case in self._cases), default=0)
        self._has_prose |= is_prose(question.unit, longest)
        self._arrange()
        rulings = LOOK_AGAIN, *(question.short_name(each.label) for each in question)
        widest = max(map(self.fontMetrics().horizontalAdvance, rulings))
        self._list.setColumnWidth(2, min(widest, WIDEST_RULING) + 16)
        self._list.setColumnWidth(1, min(self._list.columnWidth(1), WIDEST_TALLY))
        if not (current and self._select(current.sentence_id)):
            self._list.select(lambda _: True)
        self._show_case()
        if self._opens_next_list:
            self._opens_next_list = False
            self._take_page(bool(self._cases))

    @property
    def _needs_page(self) -> bool:
        question = self._keys.question
        return self._has_prose or question.is_multiple or len(question) > MOST_IN_A_ROW

    def _take_page(self, is_wanted: bool) -> None:
        if (is_wanted and self._needs_page) != self._has_page:
            self._has_page = not self._has_page
            self._bottom.hide()  # so that the page never has to hold both it and the figures
            self.page_wanted.emit(self._has_page)
            self._arrange()
            self._list.setFocus()

    def _arrange(self) -> None:
        ways = QBoxLayout.Direction
        self._cards.setDirection(ways.LeftToRight if self._has_page else ways.TopToBottom)
        self._cards.setStretch(0, 5 if self._has_page else 8)
        is_list_alone = self._needs_page and not self._has_page
        self._bottom.setHidden(is_list_alone)
        has_work = any(case.is_open for case in self._cases)
        self._open.setVisible(is_list_alone and has_work)
        self._read.setVisible(is_list_alone and not has_work and bool(self._cases))
        is_finished = self._has_all_disputes and not (has_work or self._withheld)
        self._export.setVisible(is_finished and bool(self._cases or self._can_dispute))
        self._leave.setVisible(self._has_page)

    def _show_guidelines(self) -> None:
        view = GuidelinesView()
        view.show_text(guidelines(self._session.study))
        dialogs.reading(self, "Guidelines", view, size=(860, 600))
        view.setFocus()

    def _tally(self, case: SentenceToRule) -> str:
        question = self._keys.question
        if question.is_multiple and (disputed := shared_and_disputed(case, question)[1]):
            return f"{counted(len(disputed), 'label')} disputed"  # whole sets would not fit
        names = list(tallied(question, (given for given, _ in case.judgments)).values())
        return ", ".join(names[:2] + ["…"] * (len(names) > 2))

    def _ruling_text(self, case: SentenceToRule) -> str:
        if case.sentence_id in self._ticks:
            return NOT_SAVED
        if not case.ruling:
            return ""
        if case.ruling.needs_another_look:
            return LOOK_AGAIN
        return self._keys.question.short_name(case.ruling.label)

    def _ruling_colour(self, case: SentenceToRule) -> QColor:
        if case.ruling and self._ruling_text(case) not in (LOOK_AGAIN, NOT_SAVED):
            return label_colour(self._keys.question, case.ruling.label)
        return QColor(theme.colours().warning)

    def _select(self, sentence_id: int) -> bool:
        return self._list.select(lambda case: case.sentence_id == sentence_id)

    def _show_case(self) -> None:
        case = self._list.current()
        can_rule = case is not None and not case.why_no_ruling
        passage = case and passages(self._session.study, [case.sentence_id]).get(case.sentence_id)
        html = case_html(case, passage, self._keys.question) if case and passage else ""
        if html != self._html:  # a reload keeps the reader's place
            self._html = html
            self._case.setHtml(html)
        self._keys.setEnabled(can_rule)
        self._reason.setEnabled(can_rule)
        if case != self._shown:  # a reason that is being typed outlasts a reload
            draft = self._drafts.get(case.sentence_id, "") if case else ""
            self._reason.setText(case.ruling.reason if case and case.ruling else draft)
        self._shown = case
        self._mark(case)
        self._group.setVisible(can_rule and bool(self._keys.question.groups))
        self._withdraw.setVisible(can_rule and bool(case and case.ruling))
        self._hint.setText(case_hint(case, self._keys.question))
        self._count.setText(list_size(self._cases, self._withheld, self._keys.question.noun))

    def _mark(self, case: SentenceToRule | None) -> None:
        """A set that has no ruling starts from the labels that everyone gave."""
        question, ruled = self._keys.question, case.ruling.label if case and case.ruling else None
        if case and question.is_multiple:
            shared, disputed = shared_and_disputed(case, question)
            ticks = self._ticks.get(case.sentence_id) or ruled or question.joined(shared)
            self._keys.mark(ruled, ticks, disputed)
        else:
            self._keys.mark(ruled)

    def _keep_ticks(self, ticks: str) -> None:
        if case := self._list.current():
            self._ticks[case.sentence_id] = ticks
            self._hint.setText("Return saves these labels as the ruling.")
            self._list.viewport().update()

    def _rule_as(self, label: str) -> None:
        self._rule(Ruling(label, reason=self._reason.text().strip()))

    def _rule_a_group(self) -> None:
        """Settle the sentence at the coarse level only. If there are several groups, ask which."""
        if not self._keys.is_in_use:
            return
        groups = {self._keys.question.name_of(group): group for group in self._keys.question.groups}
        name: str | None = next(iter(groups))
        if len(groups) > 1:
            name = dialogs.one_of(self, "Only a group", "Which group is it in?", list(groups))
        if name:
            self._rule_as(groups[name])

    def _rule(self, ruling: Ruling | None) -> None:
        case = self._list.current()
        if self._is_loading or not self._keys.isVisible() or case is None or case.why_no_ruling:
            return
        if ruling is None and case.ruling is None:
            return
        with self._session.guard():
            self._store(structs.replace(case, ruling=ruling))
            self._earlier.append(case)
            if ruling and (case.is_disputed or case.is_open):
                self._move_on()
            self._list.setFocus()

    def _store_reason(self) -> None:
        """Store an edited reason. Without a ruling yet, it is stored when a key is pressed."""
        case, reason = self._list.current(), self._reason.text().strip()
        if (shown := self._shown) and not shown.ruling:
            self._drafts[shown.sentence_id] = reason
            if reason:
                noun = self._keys.question.noun
                self._hint.setText(f"This {noun} has no ruling yet. A label's key saves both.")
        elif case and case.ruling and reason != case.ruling.reason and case == shown:
            with self._session.guard():
                self._store(structs.replace(case, ruling=replace(case.ruling, reason=reason)))
                self._earlier.append(case)

    def _undo(self) -> None:
        if self._earlier and not self._is_loading:
            with self._session.guard():
                self._store(self._earlier[-1])
                self._earlier.pop()  # only now, so that a refused undo can be tried again
                self._session.notify("Undid the ruling.")

    def _store(self, case: SentenceToRule) -> None:
        """Store a ruling. The sentence stays listed until the next load, so that no row jumps."""
        rule(self._session.study, case.sentence_id, case.ruling)
        self._session.notify("")  # what was said of an earlier undo no longer holds
        self._drafts.pop(case.sentence_id, None)
        self._ticks.pop(case.sentence_id, None)
        if self._select(case.sentence_id):
            position = self._list.currentIndex().row()
            self._cases[position] = structs.replace(self._cases[position], ruling=case.ruling)
            self._list.rows.records = self._cases
            self._list.viewport().update()
            self._show_case()
            self._arrange()
        self.ruled.emit()

    def _move_on(self) -> None:
        """Select the next sentence that needs a ruling, if there is one."""
        position = self._list.currentIndex().row()
        for case in self._cases[position + 1 :] + self._cases[:position]:
            if case.is_open:
                self._select(case.sentence_id)
                self._show_case()
                return
        others = " F12 goes to the next question." * (len(load_codebook(self._session.study)) > 1)
        self._hint.setText(f"Saved. Nothing in this list is left to settle.{others}")


def list_size(cases: Sequence[SentenceToRule], withheld: int, noun: str) -> str:
    text = counted(len(cases), noun)
    if any(case.ruling and not case.why_no_ruling for case in cases):
        text = f"{sum(case.is_open for case in cases):,} of {text} left to settle"
    if withheld:
        text += f", and {withheld:,} more not listed until everyone has judged them"
    return text


def case_hint(case: SentenceToRule | None, question: Question) -> str:
    if case is None:
        return (
            f"No {question.noun} is listed. Choose a figure to see the {question.noun}s behind it."
        )
    if case.why_no_ruling:
        return case.why_no_ruling
    is_keyed = not (question.is_multiple or question.is_chosen_by_typing)
    if case.ruling and case.ruling.needs_another_look:
        confirming = "Its key" if is_keyed else "Ruling again"
        return f"The judgments have changed since this ruling. {confirming} confirms it."
    if case.ruling:
        return f"Settled. Another {'key' if is_keyed else 'answer'} changes the ruling."
    if question.is_multiple:
        return "What everyone gave is ticked. Tick what else applies, and press Return."
    keys = f"the keys {question.keys_in_words}" if is_keyed else f"a label typed after {FIND_KEY}"
    if case.is_disputed:
        return f"Settle it with {keys}."
    return f"It is not in dispute, but {keys} can overrule it."


def shared_and_disputed(
    case: SentenceToRule, question: Question
) -> tuple[list[str], dict[str, int]]:
    """The labels that are in everyone's set, and how many gave each of the others."""
    counts = question.label_counts(Counter(given for given, _ in case.judgments))
    disputed = {it: count for it, count in counts.items() if count < len(case.judgments)}
    return [it for it in counts if it not in disputed], disputed


def case_html(case: SentenceToRule, passage: Item, question: Question) -> str:
    """The labels, the passage and the notes. A long passage comes last, so that it hides none."""
    labels = paragraph(_judgments_html(case, question), 4)
    rows = "".join(
        f"<tr><td style='white-space: pre{'-wrap' * question.is_multiple}'>"
        f"{labelled(question, given)}</td>"
        f"<td style='padding-left: 12px; white-space: pre-wrap'>{plain(note)}</td></tr>"
        for given, note in case.judgments
        if note
    )
    notes = rows and f"<table>{rows}</table>"
    if is_prose(question.unit, len(passage.text)):
        return labels + notes + "<hr>" + prose(passage)
    line = f"{muted(passage.before)} {large(plain(passage.text))} {muted(passage.after)}"
    return labels + paragraph(line, 4, passage.language) + notes


def _judgments_html(case: SentenceToRule, question: Question) -> str:
    gap = " &nbsp; "
    if not question.is_multiple:
        return gap.join(labelled(question, given) for given, _ in case.judgments)
    shared, disputed = shared_and_disputed(case, question)
    parts = [muted("Everyone:"), *([labelled(question, it) for it in shared] or ["no label"])]
    parts += [f"<br>{muted('Disputed:')}"] * bool(disputed)
    for each, count in disputed.items():
        parts.append(f"{labelled(question, each)} ({count} of {len(case.judgments)})")
    return gap.join(parts)
