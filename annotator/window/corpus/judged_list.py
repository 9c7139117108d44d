"""The judged sentences that a share rests on."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from annotator.window.session import Session
from annotator.window.widgets.basics import button, column, row, wide
from annotator.window.widgets.eliding import Line
from annotator.window.widgets.record_table import Field, RecordTable
from core.records.documents import Sentence
from core.records.shares import GroupShare, Shares
from core.reporting.shares import group_title
from core.workflows.corpus.share_choices import judged_behind

LINES = 3
Judged = tuple[Sentence, float]


class JudgedList(QWidget):
    opened = Signal(Sentence)
    closed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._label_name = ""
        self._heading = Line()
        fields: list[Field[Judged]] = [
            Field("Sentence", lambda it: " ".join(it[0].text.split()), stretch=True),
            Field("Judged as", lambda it: self._verdict(it[1])),
        ]
        self._table = RecordTable("Judged sentences", fields)
        self._table.setWordWrap(True)
        self._table.setAlternatingRowColors(True)
        self._table.verticalHeader().setDefaultSectionSize(LINES * self.fontMetrics().height() + 8)
        self._table.opened.connect(lambda it: self.opened.emit(it[0]))
        back = button("Back to the documents", self.closed.emit, "link")
        self.setLayout(column(row(wide(self._heading), back), self._table))
        self.setFocusProxy(self._table)

    def show_group(self, shares: Shares, group: GroupShare) -> None:
        self._label_name = shares.label_name
        sentences = judged_behind(self._session.study, group.judgments)
        hidden = group.judged - len(sentences)
        self._heading.setText(
            f"{group_title(shares, group)}: {group.judged:,} judged"
            + (f", {hidden:,} hidden until everyone has judged them" if hidden else "")
        )
        self._table.show_records(sentences)

    def _verdict(self, part: float) -> str:
        if part in (0, 1):
            return self._label_name if part else "Other"
        return f"{self._label_name}, by {part:.0%}"
