"""Speeches as prose: references are links, and each sentence wears its predicted label."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import pairwise

from PySide6.QtCore import Qt, QUrl, Signal
from PySide6.QtGui import (
    QColor,
    QFont,
    QKeyEvent,
    QShowEvent,
    QTextBlockFormat,
    QTextCharFormat,
    QTextCursor,
    QTextDocument,
)
from PySide6.QtWidgets import QTextBrowser, QTextEdit, QWidget

from annotator.window import theme
from annotator.window.review.debates.desk import Desk, Focus
from annotator.window.review.debates.graph.marks import glow
from annotator.window.widgets.basics import tooltip
from core.records.debates import Stage
from core.records.graph import LinkKind
from core.records.labels import Label
from core.records.review import MarkedSentence
from core.records.scenarios import Reading
from core.records.transcripts import Turn
from core.workflows.review.reading import marked_sentences

PAGE = 12_000
"""Characters on view at a time. Laying out a whole debate would stall the window."""


class TranscriptView(QTextBrowser):
    speech_chosen = Signal(int)
    sentence_chosen = Signal(int)

    def __init__(self, desk: Desk) -> None:
        super().__init__(openLinks=False)
        self.setAccessibleName("Transcript")
        self.setUndoRedoEnabled(False)
        self.document().setDocumentMargin(6)
        self._desk = desk
        self._is_whole = False
        self._speaker = desk.focus.speaker
        self._first: int | None = None
        """The document id of the speech at the top, if the user chose one."""
        self._shown: object = None
        self._clicks: list[Callable[[], object]] = []
        self.anchorClicked.connect(self._click)
        desk.changed.connect(self._follow)

    def show_whole_debate(self, is_whole: bool) -> None:
        self._is_whole = is_whole
        self._follow()

    def start_at(self, document_id: int) -> None:
        self._speaker, self._first = self._desk.focus.speaker, document_id
        self._follow()

    def reread(self) -> None:
        """The sentences' labels or the theme may have changed."""
        place, self._shown = self.verticalScrollBar().value(), None
        self._follow()
        self.verticalScrollBar().setValue(place)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._follow()

    def focusNextPrevChild(self, is_forward: bool) -> bool:
        """Every sentence is a link, so Tab would take minutes to get out. Arrows step instead."""
        return QWidget.focusNextPrevChild(self, is_forward)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Left, Qt.Key.Key_Right):
            super().focusNextPrevChild(event.key() == Qt.Key.Key_Right)
        else:
            super().keyPressEvent(event)

    def _click(self, anchor: QUrl) -> None:
        self._clicks[int(anchor.toString())]()

    def _follow(self) -> None:
        if not self.isVisible():
            return
        desk, speaker = self._desk, self._desk.focus.speaker
        turns = [it for it in desk.found_turns() if self._is_whole or it.speaker == speaker]
        if speaker != self._speaker:
            self._speaker, self._first = speaker, None
        # Unless the user chose a speech, the speaker's first that the model reads is on top.
        ranks = [
            (it.document_id != self._first, it.speaker != speaker, it.stage < Stage.CLASSIFIED)
            for it in turns
        ]
        first = ranks.index(min(ranks)) if turns else 0
        shown = turns, first, desk.search_text, desk.outcome.case.corrections
        if shown != self._shown:
            self._shown = shown
            self._write(turns, first)
            self._highlight(desk.search_text.split())

    def _write(self, turns: Sequence[Turn], top: int) -> None:
        """A page of turns, scrolled to the one at `top`."""
        self.clear()
        self._clicks.clear()
        cursor = QTextCursor(self.document())
        start = cursor.block()
        cursor.beginEditBlock()
        if not turns:
            why = "matches the search" if self._desk.search_text else "is in this debate"
            whose = "speech" if self._is_whole else "speech of theirs"
            cursor.insertText(f"No {whose} {why}.", _look(muted=True))
        first = 0 if _fitting(turns) == len(turns) else top
        if first:
            earlier = first - _fitting(turns[first - 1 :: -1])
            self._write_step(cursor, f"↑ {first:,} earlier", turns[earlier])
        end = first + _fitting(turns[first:])
        for turn in turns[first:end]:
            self._write_turn(cursor, turn)
            if top > first and turn is turns[top]:
                start = cursor.block()
        if end < len(turns):
            self._write_step(cursor, f"↓ {len(turns) - end:,} later", turns[end])
        cursor.endEditBlock()
        self.setTextCursor(QTextCursor(start))
        height = self.document().documentLayout().blockBoundingRect(start).top()
        self.verticalScrollBar().setValue(round(height) if start.position() else 0)

    def _write_step(self, cursor: QTextCursor, text: str, turn: Turn) -> None:
        _paragraph(cursor)
        cursor.insertText(text, self._link(_look(), partial(self.start_at, turn.document_id)))

    def _write_turn(self, cursor: QTextCursor, turn: Turn) -> None:
        is_left_out = turn.stage < Stage.CLASSIFIED
        heading = _look(muted=is_left_out)
        heading.setFontWeight(QFont.Weight.Bold)
        heading.setToolTip("Find the news sentences that are closest to this speech.")
        _paragraph(cursor)
        choose = partial(self._choose, turn)
        cursor.insertText(self._desk.name(turn.speaker), self._link(heading, choose, False))
        cursor.insertText(" (left out by the model)  " if is_left_out else "  ", _look(muted=True))
        for sentence in marked_sentences(self._desk.session.study, turn.document_id):
            self._write_sentence(cursor, turn, sentence, is_left_out)

    def _write_sentence(
        self, cursor: QTextCursor, turn: Turn, sentence: MarkedSentence, is_left_out: bool
    ) -> None:
        look = _look(muted=is_left_out)
        if (label := sentence.label) is not None:
            source = "Corrected to" if sentence.corrected else "Predicted"
            look.setToolTip(f"{source}: {label.full_name.lower()}. Click to correct it.")
            self._link(look, partial(self.sentence_chosen.emit, sentence.id), False)
            if label is not Label.FACT and not is_left_out:
                look.setBackground(theme.colour_of(label, 0.11))
            sign = QTextCharFormat(look)
            sign.setForeground(theme.colour_of(label, 0.5 if is_left_out else 1))
            sign.setFontWeight(QFont.Weight.Bold)
            cursor.insertText(f"{theme.SYMBOLS[label]}\N{NO-BREAK SPACE}", sign)

        names = {
            mention.start: (index, mention.end)
            for index, mention in enumerate(turn.mentions)
            if sentence.start <= mention.start < mention.end <= sentence.end
        }
        cuts = sorted({sentence.start, sentence.end, *names, *(end for _, end in names.values())})
        for start, end in pairwise(cuts):
            piece = self._name_look(look, turn, names[start][0]) if start in names else look
            cursor.insertText(turn.text[start:end].replace("\n", " "), piece)
        cursor.insertText(" ", _look())

    def _name_look(self, around: QTextCharFormat, turn: Turn, index: int) -> QTextCharFormat:
        desk = self._desk
        correction = desk.outcome.case.corrections.references.get((turn.key, index))
        target = correction.target if correction else turn.mentions[index].speaker
        look = QTextCharFormat(around)
        look.setFontUnderline(True)
        look.setFontStrikeOut(bool(correction and correction.reading is Reading.NO_REFERENCE))
        look.setToolTip(tooltip(f"Go to {desk.name(target)}"))
        if target == turn.speaker:
            return self._link(look, partial(desk.select, Focus(target)))
        return self._link(
            look, partial(desk.select, Focus(target, LinkKind.REFERENCE, turn.speaker))
        )

    def _link(
        self, look: QTextCharFormat, click: Callable[[], object], stands_out: bool = True
    ) -> QTextCharFormat:
        look.setAnchor(True)
        look.setAnchorHref(str(len(self._clicks)))
        self._clicks.append(click)
        if stands_out:
            look.setForeground(QColor(theme.colours().accent))
        return look

    def _choose(self, turn: Turn) -> None:
        if turn.speaker != self._desk.focus.speaker:
            self._speaker, self._first = turn.speaker, turn.document_id
            self._desk.select(Focus(turn.speaker))
        self.speech_chosen.emit(turn.document_id)

    def _highlight(self, words: Sequence[str]) -> None:
        marks, whole = [], QTextDocument.FindFlag.FindWholeWords
        for word in words:
            found = QTextCursor(self.document())
            while not (found := self.document().find(word, found, whole)).isNull():
                mark = QTextEdit.ExtraSelection()
                mark.cursor = found
                mark.format.setBackground(glow())
                marks.append(mark)
        self.setExtraSelections(marks)


def _fitting(turns: Sequence[Turn]) -> int:
    """How many make a page."""
    length = 0
    for count, turn in enumerate(turns, 1):
        length += len(turn.text) + 200
        if length >= PAGE:
            return count
    return len(turns)


def _paragraph(cursor: QTextCursor) -> None:
    spacing = QTextBlockFormat()
    spacing.setBottomMargin(7)
    spacing.setLineHeight(112, QTextBlockFormat.LineHeightTypes.ProportionalHeight.value)
    if cursor.position():
        cursor.insertBlock()
    cursor.setBlockFormat(spacing)


def _look(muted: bool = False) -> QTextCharFormat:
    look = QTextCharFormat()
    look.setForeground(QColor(theme.colours().muted if muted else theme.colours().text))
    return look
