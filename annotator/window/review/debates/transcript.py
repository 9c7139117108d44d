"""The transcript, in which references are links and each sentence shows its predicted label."""

from collections.abc import Callable, Iterator, Sequence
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
from annotator.window.review.debates import prose
from annotator.window.review.debates.graph.marks import glow
from annotator.window.review.debates.view_model import DebateViewModel, SpeakerSelection
from annotator.window.widgets.basics import tooltip
from annotator.window.widgets.labels import label_colour, label_symbol
from core.base.wording import counted
from core.coding.codebook.editing import load_question
from core.coding.codebook.labels import Meaning
from core.corpus.searching import matches_in
from core.debates.debate import Stage, Turn
from core.debates.graph import LinkKind
from core.debates.whatif.evidence import cue_spans
from core.debates.whatif.scenarios import Reading
from core.models.review.reading import document_sentences
from core.models.review.view import ListedSentence

PAGE = 7_000
"""Characters on view at a time. Laying out a whole debate would stall the window."""


class TranscriptView(QTextBrowser):
    sentence_chosen = Signal(int)

    def __init__(self, view_model: DebateViewModel) -> None:
        super().__init__(openLinks=False)
        self.setAccessibleName("Transcript")
        self.setUndoRedoEnabled(False)
        self.document().setDocumentMargin(6)
        self._view_model = view_model
        self._is_whole = False
        self._speaker = view_model.selection.speaker
        self._first: int | None = None
        """The document id of the speech at the top, if the user chose one."""
        self._cue: dict[int, list[tuple[int, int]]] = {}
        """Where the chosen cue stands in each speech."""
        self._cue_position: int | None = None
        self._shown: object = None
        self._question = load_question(view_model.session.study)
        self._clicks: list[Callable[[], object]] = []
        self.anchorClicked.connect(self._click)
        view_model.changed.connect(self._follow)

    def show_whole_debate(self, is_whole: bool) -> None:
        self._is_whole = is_whole
        self._follow()

    def start_at(self, document_id: int) -> None:
        self._speaker, self._first = self._view_model.selection.speaker, document_id
        self._follow()

    def show_cue(self, cue: str) -> None:
        view_model = self._view_model
        self._cue = cue_spans(view_model.editor.transcript, view_model.selection.speaker, cue)
        if not self._cue:
            view_model.session.notify(
                f"The transcript doesn't have “{prose.cue(cue)}” as the model read it."
            )
            return
        places = counted(sum(map(len, self._cue.values())), "place")
        view_model.session.notify(f"Marked “{prose.cue(cue)}” in {places}.")
        self._shown = None
        self.start_at(next(iter(self._cue)))

    def reread(self) -> None:
        """Draw the transcript again, after a change to the sentences' labels or the theme."""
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
        view_model, speaker = self._view_model, self._view_model.selection.speaker
        if speaker != self._speaker:
            self._speaker, self._first, self._cue = speaker, None, {}
        found = {*self._cue, *(turn.document_id for turn in view_model.found.turns())}
        turns = [it for it in view_model.editor.transcript.turns if it.document_id in found]
        turns = [it for it in turns if self._is_whole or it.speaker == speaker]
        # Unless the user chose a speech, the speaker's first that the model reads is on top.
        ranks = [
            (it.document_id != self._first, it.speaker != speaker, it.stage < Stage.CLASSIFIED)
            for it in turns
        ]
        first = ranks.index(min(ranks)) if turns else 0
        shown = turns, first, view_model.found.text, view_model.outcome.inputs
        if shown != self._shown:
            self._shown = shown
            self._write(turns, first)
            self.setExtraSelections([*search_marks(self.document(), view_model.found.text)])

    def _write(self, turns: Sequence[Turn], top: int) -> None:
        """A page of turns, scrolled to the one at `top`."""
        self.clear()
        self._clicks.clear()
        self._cue_position = None
        self._question = load_question(self._view_model.session.study)
        cursor = QTextCursor(self.document())
        start = cursor.block()
        cursor.beginEditBlock()
        if not turns:
            why = "matches the search" if self._view_model.found.text else "is in this debate"
            whose = "speech" if self._is_whole else "speech of theirs"
            cursor.insertText(f"No {whose} {why}.", plain_look(muted=True))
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
        if self._cue_position is not None and turns[top].document_id in self._cue:
            cursor.setPosition(self._cue_position)
            self.setTextCursor(cursor)
            bar = self.verticalScrollBar()
            bar.setValue(bar.value() + self.cursorRect().top() - self.viewport().height() // 3)

    def _write_step(self, cursor: QTextCursor, text: str, turn: Turn) -> None:
        start_paragraph(cursor)
        cursor.insertText(text, self._link(plain_look(), partial(self.start_at, turn.document_id)))

    def _write_turn(self, cursor: QTextCursor, turn: Turn) -> None:
        is_left_out = turn.stage < Stage.CLASSIFIED
        heading = plain_look(muted=is_left_out)
        heading.setFontWeight(QFont.Weight.Bold)
        heading.setToolTip("List their sentences.")
        start_paragraph(cursor)
        choose = partial(self._choose, turn)
        cursor.insertText(self._view_model.name(turn.speaker), self._link(heading, choose, False))
        cursor.insertText(
            " (left out by the model)  " if is_left_out else "  ", plain_look(muted=True)
        )
        for sentence in document_sentences(self._view_model.session.study, turn.document_id):
            self._write_sentence(cursor, turn, sentence, is_left_out)

    def _write_sentence(
        self, cursor: QTextCursor, turn: Turn, sentence: ListedSentence, is_left_out: bool
    ) -> None:
        look, question = plain_look(muted=is_left_out), self._question
        if (label := sentence.label) is not None:
            source = "Corrected to" if sentence.remarks.correction else "Predicted"
            name = question.name_of(label).lower()
            look.setToolTip(tooltip(f"{source}: {name}. Click to correct it."))
            self._link(look, partial(self.sentence_chosen.emit, sentence.id), False)
            if question.meaning(label) != Meaning.FACT and not is_left_out:
                look.setBackground(label_colour(question, label, 0.11))
            sign = QTextCharFormat(look)
            sign.setForeground(label_colour(question, label, 0.5 if is_left_out else 1))
            sign.setFontWeight(QFont.Weight.Bold)
            cursor.insertText(f"{label_symbol(question, label)}\N{NO-BREAK SPACE}", sign)

        names = {
            mention.start: (index, mention.end)
            for index, mention in enumerate(turn.mentions)
            if sentence.start <= mention.start < mention.end <= sentence.end
        }
        cues = self._cue.get(turn.document_id, [])
        edges = {*names, *(end for _, end in names.values()), *(at for span in cues for at in span)}
        cuts = sorted(at for at in edges if sentence.start < at < sentence.end)
        for start, end in pairwise([sentence.start, *cuts, sentence.end]):
            named = [index for at, (index, until) in names.items() if at <= start < until]
            piece = self._name_look(look, turn, named[0]) if named else look
            if any(at <= start < until for at, until in cues):
                piece, self._cue_position = glowing(piece), self._cue_position or cursor.position()
            cursor.insertText(turn.text[start:end].replace("\n", " "), piece)
        cursor.insertText(" ", plain_look())

    def _name_look(self, around: QTextCharFormat, turn: Turn, index: int) -> QTextCharFormat:
        view_model = self._view_model
        correction = view_model.outcome.inputs.corrections.references.get((turn.key, index))
        target = correction.target if correction else turn.mentions[index].speaker
        look = QTextCharFormat(around)
        look.setFontUnderline(True)
        look.setFontStrikeOut(bool(correction and correction.reading is Reading.NO_REFERENCE))
        look.setToolTip(tooltip(f"Go to {view_model.name(target)}"))
        if target == turn.speaker:
            return self._link(look, partial(view_model.select, SpeakerSelection(target)))
        return self._link(
            look,
            partial(view_model.select, SpeakerSelection(target, LinkKind.REFERENCE, turn.speaker)),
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
        if turn.speaker != self._view_model.selection.speaker:
            self._speaker, self._first = turn.speaker, turn.document_id
        self._view_model.go_to(self._view_model.editor.debate, turn.speaker)


def _fitting(turns: Sequence[Turn]) -> int:
    """How many of these turns fit on a page."""
    length = 0
    for count, turn in enumerate(turns, 1):
        length += len(turn.text) + 200
        if length >= PAGE:
            return count
    return len(turns)


def start_paragraph(cursor: QTextCursor) -> None:
    spacing = QTextBlockFormat()
    spacing.setBottomMargin(7)
    spacing.setLineHeight(112, QTextBlockFormat.LineHeightTypes.ProportionalHeight.value)
    if cursor.position():
        cursor.insertBlock()
    cursor.setBlockFormat(spacing)


def plain_look(muted: bool = False) -> QTextCharFormat:
    look = QTextCharFormat()
    look.setForeground(QColor(theme.colours().muted if muted else theme.colours().text))
    return look


def glowing(look: QTextCharFormat) -> QTextCharFormat:
    marked = QTextCharFormat(look)
    marked.setBackground(glow())
    return marked


def search_marks(text: QTextDocument, query: str) -> Iterator[QTextEdit.ExtraSelection]:
    shown = text.toPlainText()
    for span in matches_in(shown, query):
        start, end = (len(shown[:it].encode("utf-16-le")) // 2 for it in span)  # as Qt counts
        cursor = QTextCursor(text)
        cursor.setPosition(start)
        cursor.setPosition(end, QTextCursor.MoveMode.KeepAnchor)
        mark = QTextEdit.ExtraSelection()
        mark.cursor = cursor
        mark.format.setBackground(glow())
        yield mark
