"""The one dialog for any file that comes into a study: what it holds, and what will happen."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from itertools import pairwise
from pathlib import Path
from textwrap import shorten
from typing import Any

from PySide6.QtCore import QSignalBlocker, QSize, Qt, QTimer
from PySide6.QtWidgets import (
    QDialog,
    QGridLayout,
    QLayout,
    QPushButton,
    QSplitter,
    QTabWidget,
    QWidget,
)

from annotator.window.importing.judgments import Judgments
from annotator.window.importing.kind import Kind, Outcome, Rehearsal
from annotator.window.importing.loading import Loading
from annotator.window.importing.predictions import Predictions
from annotator.window.importing.texts import Texts
from annotator.window.session import Session
from annotator.window.widgets import dialogs
from annotator.window.widgets.basics import (
    STRETCH,
    button,
    choice,
    column,
    holder,
    label,
    row,
    scrolling,
    tooltip,
    wide,
)
from annotator.window.widgets.drop_downs import DropDownForm, DropDowns, RoleTable
from core.base.errors import Reading
from core.base.wording import counted
from core.tables.outline import table_outline

__all__ = ["Judgments", "Loading", "Predictions", "Texts", "offer", "offer_only"]

Kinds = Mapping[str, Callable[[], Sequence[Kind]]]
"""What the files can be read as, by name."""

SMALLEST, LARGEST, AROUND = QSize(900, 560), QSize(1400, 900), QSize(80, 50)
CHOICES_WIDTH = 300
LONGEST_PROBLEM = 700
PATIENCE_MS = 700
"""How long an outdated rehearsal may go on, before starting a new process is quicker."""
_WORKER = "table"


def offer(session: Session, parent: QWidget, paths: Sequence[Path], kind: type[Kind]) -> None:
    if paths:
        is_one_file = len(paths) == 1 and paths[0].is_file()
        every: list[type[Kind]] = [Texts, Judgments, Predictions]
        kinds = {
            it.name: partial(it.of, session, paths)
            for it in every
            if is_one_file or it in (Texts, Judgments, kind)
        }
        TableDialog(session, paths, kinds, kind.name, parent.window()).open()


def offer_only(parent: QWidget, name: str, kind: Kind) -> None:
    TableDialog(kind.session, kind.paths, {name: lambda: [kind]}, name, parent.window()).open()


class TableDialog(QDialog):
    def __init__(
        self, session: Session, paths: Sequence[Path], kinds: Kinds, kind: str, window: QWidget
    ) -> None:
        super().__init__(window)
        self._session, self._paths, self._makers = session, paths, kinds
        self._parts: Sequence[Kind] = []
        self._is_waiting = False
        self._patience = QTimer(self, singleShot=True, interval=PATIENCE_MS)
        self._patience.timeout.connect(self._start_afresh)

        self._files = choice("File")
        self._files.setMaximumWidth(CHOICES_WIDTH)
        self._files.setSizeAdjustPolicy(self._files.SizeAdjustPolicy.AdjustToContents)
        self._files.currentIndexChanged.connect(self._show_outcome)
        self._subject = label()
        self._kinds = choice("Read as", ((name, name) for name in kinds))
        self._kinds.setCurrentText(kind)
        self._kinds.currentTextChanged.connect(self._read_as)
        self._file_choices, self._choices, self._table = DropDowns(), DropDownForm(), RoleTable()
        for each in (self._file_choices, self._choices, self._table.roles):
            each.chosen.connect(lambda *chosen: self._shown.choose(*chosen))

        self._heading = label(role="heading", wrap=True)
        self._asked, self._footer = column(spacing=4), row()
        self._side = scrolling(holder(column(self._choices, STRETCH)), "Choices")
        self._side.setFixedWidth(CHOICES_WIDTH)
        self._side.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._details = QTabWidget()
        self._details.setAccessibleName("Details")
        self._views = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False)
        self._views.addWidget(self._table)
        self._views.addWidget(self._details)
        self._caption = label(role="muted")
        self._again = button("Start again", lambda: self._take_back(*self._shown.answers), "link")
        buttons, self._go = dialogs.cancel_or("", self)

        read = label("Read", "muted"), self._subject, self._files, label("as", "muted"), self._kinds
        self._top = holder(self._asked)
        ending = row(self._again, buttons)
        foot = row(wide(holder(self._footer)), ending, spacing=16)
        foot.setAlignment(ending, Qt.AlignmentFlag.AlignBottom)
        views = column(self._caption, wide(self._views), spacing=4)
        body = wide(holder(row(self._side, wide(views), spacing=16)))
        top = row(*read, STRETCH, self._file_choices)
        self.setLayout(column(top, self._heading, self._top, body, foot, spacing=10, margin=16))
        self.resize((window.size() - AROUND).expandedTo(SMALLEST).boundedTo(LARGEST))
        self.finished.connect(self._finish)
        self.setFocus()
        self._read_as(kind)

    @property
    def _shown(self) -> Kind:
        return self._parts[max(self._files.currentIndex(), 0)]

    def _read_as(self, kind: str) -> None:
        if self._is_waiting:
            self._stop()
        self._parts = self._makers[kind]()
        for part in self._parts:
            part.changed.connect(self._follow_answers)
        with QSignalBlocker(self._files):
            self._files.clear()
            self._files.addItems([part.paths[0].name for part in self._parts])
        first = self._shown
        name = counted(len(self._paths), "file") if self._paths[1:] else self._paths[0].name
        self._subject.setText(
            self.fontMetrics().elidedText(name, Qt.TextElideMode.ElideMiddle, 260)
        )
        self._subject.setVisible(len(self._parts) == 1)
        self._files.setVisible(len(self._parts) > 1)
        self.setWindowTitle(first.title)
        _refill(self._footer, [first.footer])
        if wanted := first.wanted():
            outline = table_outline, first.paths[0], wanted, first.file_options, True
            self._ask(outline, first.set_table, in_study=False)
        self._rehearse()
        self._show_outcome()

    def _finish(self, result: int) -> None:
        self._stop()  # a rehearsal would keep the study locked
        self.deleteLater()
        if result == QDialog.DialogCode.Accepted:
            self._shown.start(self.parentWidget() or self)

    # In the background, one request at a time

    def _ask(self, request: Rehearsal, take: Callable[[Any], None], in_study: bool = True) -> None:
        def receive(result: object) -> None:
            self._is_waiting = False
            self._patience.stop()
            take(result)
            self._rehearse()
            self._show_outcome()

        self._is_waiting = True
        self._session.ask(*request, on_done=receive, worker=_WORKER, in_study=in_study)

    def _rehearse(self) -> None:
        """Start the next rehearsal: of the file on view, unless it is ready and another is not."""
        parts = sorted([self._shown, *self._parts], key=lambda it: it.is_ready)
        for part in () if self._is_waiting else parts:
            if request := part.next_rehearsal:
                self._ask(request, partial(self._take, part, request))
                return

    def _take(self, part: Kind, request: Rehearsal, preview: object) -> None:
        if request == part.next_rehearsal:  # or the user has moved on
            part.rehearsed = part.rehearsal()
            part.outcome = part.take(preview)

    def _stop(self) -> None:
        self._patience.stop()
        self._session.dismiss(_WORKER)
        self._is_waiting = False

    def _start_afresh(self) -> None:
        self._stop()
        self._rehearse()

    def _follow_answers(self) -> None:
        if self._is_waiting and self._shown.rehearsed != self._shown.rehearsal():
            self._patience.start()
        self._rehearse()
        self._show_answers()

    def _take_back(self, *answers: Reading) -> None:
        self.setFocus()
        self._shown.tell(None, {each for answer in answers for each in answer.said})

    # On view

    def _show_outcome(self) -> None:
        part = self._shown
        self._choices.show_drop_downs(list(part.choices()) if part.outcome else [])
        self._side.setVisible(bool(self._choices.boxes))
        tabs, details = self._details, part.outcome.details if part.outcome else {}
        before = [tabs.tabText(place) for place in range(tabs.count())], tabs.currentIndex()
        while page := tabs.widget(0):
            tabs.removeTab(0)
            page.deleteLater()
        for title, make in details.items():
            tabs.addTab(make(), title)
        if before[0] == list(details):
            tabs.setCurrentIndex(before[1])
        else:
            self._views.setSizes([3000 if list(details) == ["Notes"] else 800, 1000])
        tabs.setVisible(bool(details))
        self._show_answers()

    def _show_answers(self) -> None:
        """All that follows an answer at once, without waiting for its rehearsal."""
        part = self._shown
        is_current = part.rehearsed == part.rehearsal()
        outcome = part.outcome or Outcome("")
        self._heading.setText(part.short(outcome.heading) if is_current else "Reading…")
        self._file_choices.show_drop_downs(list(part.file_choices()))
        self._table.show_table(part.table, part.roles())
        is_one_of_many = part.table.name != str(part.paths[0]) or part.paths[1:]
        self._caption.setText(f"The first rows of {part.short(part.table.name)}")
        self._caption.setVisible(bool(part.table.name and is_one_of_many))
        asked = self._question(part, outcome) if outcome.problem else []
        for widget in asked:
            widget.setEnabled(is_current)
        _refill(self._asked, [*asked, *self._remarks(part, outcome)])
        self._top.setVisible(self._asked.count() > 0)
        for place, each in enumerate(self._parts):
            mark = " (needs a look)" if each.outcome and each.outcome.problem else ""
            self._files.setItemText(place, each.paths[0].name + mark)
        self._again.setVisible(bool(part.answers))
        self._go.setText(part.verb)
        self._go.setEnabled(all(each.is_ready for each in self._parts))
        self._lead_the_keys(asked)

    def _question(self, part: Kind, outcome: Outcome) -> list[QWidget]:
        problem = part.short(outcome.problem)
        text = label(shorten(problem, LONGEST_PROBLEM, placeholder=" …"), wrap=True)
        text.setToolTip(tooltip(problem) if len(problem) > LONGEST_PROBLEM else "")
        room, metrics = self.width() - 100, self.fontMetrics()
        words = [part.short(it.words) for it in outcome.readings]
        abreast = max(room // (max(map(metrics.horizontalAdvance, words), default=0) + 32), 1)
        grid = QGridLayout()
        for place, (said, reading) in enumerate(zip(words, outcome.readings, strict=True)):
            shown = metrics.elidedText(said, Qt.TextElideMode.ElideMiddle, room)
            answer = button(shown, self.setFocus, tip=said if shown != said else "")
            answer.clicked.connect(lambda _=False, it=reading: part.tell(it))
            grid.addWidget(answer, *divmod(place, abreast))
        return [holder(column(text, *[row(grid, STRETCH)] * bool(words), margin=10), "question")]

    def _remarks(self, part: Kind, outcome: Outcome) -> list[QWidget]:
        """Lines of small print, each with what can be done about it."""

        def line(text: str, verb: str = "", run: Callable[[], object] = self.setFocus) -> QWidget:
            words = label(part.short(text), "muted")
            words.setWordWrap(words.sizeHint().width() > self.width() - 300)
            link = [button(verb, run, "link")] if verb else []
            for each in link:
                each.setAccessibleName(f"{verb}: {text}")
            parts = [wide(words), *link] if words.wordWrap() else [words, *link, STRETCH]
            return holder(row(*parts))

        lines = []
        if outcome.remark:
            verb = f"Read as {outcome.offer}" if outcome.offer else ""
            lines.append(
                line(outcome.remark, verb, lambda: self._kinds.setCurrentText(outcome.offer))
            )
        for answer in filter(lambda it: it.words, part.answers):
            take_back = partial(self._take_back, answer)
            lines.append(line(f"You said: {answer.words}.", "Take back", take_back))
        for place, other in enumerate(self._parts):
            if part.is_ready and other.outcome and other.outcome.problem:
                show = partial(self._files.setCurrentIndex, place)
                return [*lines, line(f"{other.paths[0].name} needs a look.", "Show it", show)]
        return lines

    def _lead_the_keys(self, asked: Sequence[QWidget]) -> None:
        """Tab goes from top to bottom, and unless the user is elsewhere, starts at what is next."""
        stops = [
            each
            for each in self.findChildren(QWidget)
            if each.window() is self and not each.focusProxy()
            if each.focusPolicy() & Qt.FocusPolicy.TabFocus
        ]
        for one, other in pairwise(stops):
            self.setTabOrder(one, other)
        answers = [it for widget in asked for it in widget.findChildren(QPushButton)]
        if self.focusWidget() is self and (following := [*answers, self._go][0]).isEnabled():
            following.setFocus()


def _refill(layout: QLayout, widgets: Sequence[QWidget]) -> None:
    while (item := layout.takeAt(0)) and (old := item.widget()):
        if old.isAncestorOf(old.window().focusWidget()):
            old.window().setFocus()
        old.hide()
        old.deleteLater()
    for widget in widgets:
        layout.addWidget(widget)
        widget.show()
