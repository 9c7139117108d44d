"""The Review page, which puts debates beside sentences and connects the two sides."""

from functools import partial

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QAbstractButton, QApplication, QSizePolicy, QSplitter, QWidget

from annotator.window import theme
from annotator.window.commands import EDIT, EXPORT, REDO, UNDO, VIEW, Command
from annotator.window.keyboard import KeepTyping
from annotator.window.memory import remember_splitter, settings
from annotator.window.pages import Page
from annotator.window.review.debates.pane import DebatePane
from annotator.window.review.sentences.pane import SentencePane
from annotator.window.session import Session
from annotator.window.widgets.basics import row, tooltip, wide
from core.corpus.units import unit_of
from core.debates.finding import listed_debates
from core.models.runs import ErrorsLink, Task


class FoldStrip(QAbstractButton):
    """A button that folds one side away, and is checked while that side is folded."""

    def __init__(self, side: QWidget, name: str, key: str) -> None:
        super().__init__()
        self.side, self.name, self.key = side, name, key
        self.title = name
        self.setCheckable(True)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Expanding)
        self.toggled.connect(self._fold)
        self._fold(False)

    def set_title(self, title: str) -> None:
        self.title = title
        self._fold(self.isChecked())

    def sizeHint(self) -> QSize:
        return QSize(self.fontMetrics().height() + 2, 0)

    def paintEvent(self, event: QPaintEvent) -> None:
        colours, is_lit = theme.colours(), self.isChecked() or self.underMouse()
        with QPainter(self) as painter:
            if is_lit:
                painter.fillRect(self.rect(), QColor(colours.selection))
            painter.setPen(QColor(colours.text if is_lit else colours.muted))
            painter.translate(0, self.height())
            painter.rotate(-90)
            upright = QRectF(0, 0, self.height(), self.width())
            painter.drawText(upright, Qt.AlignmentFlag.AlignCenter, self.text())

    def _fold(self, is_folded: bool) -> None:
        self.setText(f"{'Show' if is_folded else 'Hide'} the {self.title}")
        self.setToolTip(tooltip(f"{self.text()} ({self.key})"))
        self.side.setHidden(is_folded)


class ReviewPage(Page):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.debates = DebatePane(session)
        self.sentences = SentencePane(session)
        self._last_used: DebatePane | SentencePane = self.sentences

        splitter = QSplitter(childrenCollapsible=False, handleWidth=10)
        splitter.addWidget(self.debates)
        splitter.addWidget(self.sentences)
        splitter.setSizes([5_000, 5_000])
        remember_splitter(splitter, "review")
        self._left = FoldStrip(self.debates, "debates", "F3")
        self._right = FoldStrip(self.sentences, "sentences", "F4")
        self._has_content: tuple[bool, bool] | None = None
        for strip in (self._left, self._right):
            strip.clicked.connect(partial(self._take_fold, strip))
        layout = row(self._left, wide(splitter), self._right, spacing=2)
        layout.setContentsMargins(0, 6, 0, 2)
        self.setLayout(layout)
        self.setFocusProxy(self.sentences)
        KeepTyping(self.debates)

        self.debates.speech_chosen.connect(self.sentences.offer_speech)
        self.debates.speaker_left.connect(self.sentences.withdraw_offer)
        self.debates.sentence_chosen.connect(self.sentences.show_in_document)
        self.debates.edited.connect(lambda: self._use(self.debates))
        self.debates.commands_changed.connect(self.commands_changed)
        self.sentences.commands_changed.connect(self.commands_changed)
        self.sentences.wanted.connect(partial(self._right.setChecked, False))
        self.sentences.speech_chosen.connect(lambda: self._left.setChecked(False))
        self.sentences.speech_chosen.connect(self.debates.show_speech)
        self.sentences.searched.connect(self.debates.search)
        self.sentences.edited.connect(lambda: self._use(self.sentences))
        self.sentences.edited.connect(self.debates.reread_labels)
        application = QApplication.instance()
        assert isinstance(application, QApplication)
        application.focusChanged.connect(self._follow_focus)

    def refresh(self) -> None:
        self.debates.refresh()
        self._right.set_title(f"{unit_of(self.session.study).noun}s")
        self.sentences.refresh()
        self._fold_empty_side()

    def commands(self) -> list[Command]:
        """Undo, redo and export are for the side that was used last."""
        return [
            Command(EDIT, UNDO, lambda: self._last_used.undo()),
            Command(EDIT, REDO, lambda: self._last_used.redo()),
            Command(EXPORT, "This view, as a table", lambda: self._last_used.export_table()),
            *(
                Command(VIEW, f"Show or Hide the {it.title.title()}", it.click, it.key)
                for it in (self._left, self._right)
            ),
            *self.debates.commands(),
            *self.sentences.commands(),
        ]

    def show_errors(self, errors: ErrorsLink) -> None:
        if errors.task is Task.STANCE:
            self._left.setChecked(False)
            self.debates.show_errors(errors.model)
            self.debates.setFocus()
        else:
            self._right.setChecked(False)
            self.sentences.show_errors(errors)
            self.sentences.setFocus()

    @property
    def _folded_key(self) -> str:
        return f"review/folded/{self.session.study.uid}"

    def _fold_empty_side(self) -> None:
        """Fold a side that has no content. On opening, the user's last choice takes precedence."""
        has_debates = bool(listed_debates(self.session.study))
        has_sentences = not (has_debates and self.sentences.current.status.has_only_speeches)
        before, self._has_content = self._has_content, (has_debates, has_sentences)
        if before == self._has_content:
            return
        folded = "debates" if not has_debates else "" if has_sentences else "sentences"
        if before is None and has_debates:
            folded = str(settings().value(self._folded_key, folded))
        for strip in (self._left, self._right):
            strip.setChecked(strip.name == folded)
        self._settle_on(self.debates if folded == "sentences" else self.sentences)

    def _take_fold(self, strip: FoldStrip) -> None:
        """Folding one side unfolds the other."""
        other = self._right if strip is self._left else self._left
        other.setChecked(False)
        settings().setValue(self._folded_key, strip.name * strip.isChecked())
        side = self.debates if self._right.isChecked() else self.sentences
        self._settle_on(side)
        side.setFocus()

    def _settle_on(self, side: DebatePane | SentencePane) -> None:
        self.setFocusProxy(side)
        self._use(side)

    def _use(self, side: DebatePane | SentencePane) -> None:
        self._last_used = side

    def _follow_focus(self, _before: QWidget | None, now: QWidget | None) -> None:
        for side in (self.debates, self.sentences):
            if now and side.isAncestorOf(now):
                self._use(side)
