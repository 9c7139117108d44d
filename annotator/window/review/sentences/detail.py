"""The chosen sentence: why it was predicted so, its document, other models and close speeches.

Text is cut by code points and escaped piece by piece, so neither an emoji nor a `<b>` in it
can shift or change a mark.
"""

from collections.abc import Iterable, Mapping, Sequence
from enum import Enum
from functools import partial

from PySide6.QtCore import QUrl, Signal
from PySide6.QtGui import QColor, QShowEvent
from PySide6.QtWidgets import QTabBar, QTextBrowser, QWidget

from annotator.window import theme
from annotator.window.commands import Command
from annotator.window.review.lookup import Lookup
from annotator.window.review.sentences.wording import cell_name
from annotator.window.session import Session
from annotator.window.widgets.basics import (
    bold,
    coloured,
    column,
    large,
    link,
    muted,
    paragraph,
    plain,
    tinted,
)
from annotator.window.widgets.labels import label_colour, label_symbol, labelled, tallied
from core.base import palette
from core.base.wording import shortened
from core.coding.codebook.labels import Level, Meaning
from core.coding.codebook.questions import Question
from core.coding.standards.settling import judgments_of
from core.corpus.documents import DocumentKind, Unit
from core.models.predicting import explain_sentence
from core.models.predictions import Explanation, OrientedWord, Prediction
from core.models.review.browsing import PredictionStatus, all_predictions_of
from core.models.review.closeness import closest_speeches
from core.models.review.reading import context
from core.models.review.view import Cell, ListedSentence, View

DOCUMENT_REACH = 40
HELD_OUT = "A labelled sentence is predicted without its label, so that the scores stay honest."

WITHHELD = "[a sentence that awaits a judgment]"
_OF_ARTICLE = "The label is the article's. Return lists its sentences."
CHOSEN = "chosen"
"""The anchor of the chosen sentence in its document."""

_MOST_CUES = 3
_LONGEST_BAR = 12
_GLIMPSE = 70
_LONGEST_ABOVE = 200
_LONGEST_NAME = 16


class Tab(Enum):
    WHY = "Why"
    DOCUMENT = "In context"
    MODELS = "Other models"
    SPEECHES = "Closest speeches"


class SentenceDetail(QWidget):
    speech_chosen = Signal(int)
    models_wanted = Signal()
    wanted = Signal()
    """A command has chosen a tab, which must be on view."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._sentence: ListedSentence | None = None
        self._view = View()
        self._gold: str | None = None
        self._question = Question(())
        self._explanations = Lookup(session, explain_sentence, self._draw, "text")
        self._judgments = Lookup(session, judgments_of, self._draw)
        self._speeches = Lookup(session, closest_speeches, self._draw)
        self._explanation: Explanation | None = None

        self._tabs = QTabBar(expanding=False)
        self._tabs.setAccessibleName("Details")
        for tab in Tab:
            self._tabs.addTab(tab.value)
        self._tabs.currentChanged.connect(self._draw)
        self._text = QTextBrowser(openLinks=False)
        self._text.setAccessibleName("Chosen sentence")
        self._text.document().setDocumentMargin(8)
        self._text.anchorClicked.connect(self._follow)
        self.setLayout(column(self._tabs, self._text, spacing=0))

    @property
    def tab(self) -> Tab:
        return list(Tab)[self._tabs.currentIndex()]

    def commands(self, menu: str) -> list[Command]:
        return [
            Command(
                menu,
                tab.value.title(),
                partial(self._go_to_tab, index),
                f"Alt+{index + 1}",
                applies=partial(self._tabs.isTabVisible, index),
            )
            for index, tab in enumerate(Tab)
        ]

    def show_sentence(
        self,
        sentence: ListedSentence | None,
        view: View,
        status: PredictionStatus,
        gold: str | None,
    ) -> None:
        self._gold = gold if view.show.needs_gold and not view.model.of_articles else None
        self._sentence, self._view, self._question = sentence, view, status.question
        has_tab = {
            Tab.DOCUMENT: self._question.unit is not Unit.DOCUMENT,
            Tab.SPEECHES: status.has_speeches,
        }
        for index, tab in enumerate(Tab):
            self._tabs.setTabVisible(index, has_tab.get(tab, True))
        self._draw()

    def showEvent(self, event: QShowEvent) -> None:
        self._draw()

    def _go_to_tab(self, index: int) -> None:
        self._tabs.setCurrentIndex(index)
        self.wanted.emit()

    def _draw(self) -> None:
        if (sentence := self._sentence) is None or not self.isVisible():
            self._text.clear()
            return
        self._explanation = None
        if sentence.predicted:
            since = self._question, sentence.predicted, sentence.confidence
            self._explanation = self._explanations.of(sentence.id, self._view.model, since=since)
        write = {
            Tab.WHY: self._why,
            Tab.DOCUMENT: self._in_document,
            Tab.MODELS: self._other_models,
            Tab.SPEECHES: self._close_speeches,
        }[self.tab]
        with self._session.guard():
            self._text.setHtml(write(sentence))
        if self.tab is Tab.DOCUMENT:
            self._text.scrollToAnchor(CHOSEN)
            bar = self._text.verticalScrollBar()
            if bar.value() < bar.maximum():
                bar.setValue(bar.value() - bar.pageStep() // 4)

    def _why(self, sentence: ListedSentence) -> str:
        html = ""
        if self._gold:
            given = self._judgments.of(sentence.id, since=self._session.study.revision())
            html += judgments(self._question, given or ())
        if self._question.is_multiple and self._gold and sentence.predicted:
            cells = Cell(self._gold, sentence.predicted).by_label(self._question)
            wrong = (cell_name(self._question, cell) for cell in cells if cell.is_error)
            html += paragraph(plain(" · ".join(wrong)))
        explanation = self._explanation
        is_explained = bool(explanation and explanation.cues)  # an imported model has none
        if is_explained and sentence.remarks.correction not in (None, sentence.predicted):
            html += paragraph(muted(self._question.unit.reword(HELD_OUT)))
        if explanation and explanation.rationale:
            words = "<br>".join(map(plain, filter(str.strip, explanation.rationale.splitlines())))
            html += paragraph(muted("The model's reason: ") + words)
        if self._view.model.of_articles:
            unit = self._question.unit
            html += paragraph(muted(unit.reword(_OF_ARTICLE))) * (unit is not Unit.DOCUMENT)
        elif explanation is None:
            html += paragraph(muted("Weighing the cues…" if sentence.predicted else ""))
        else:
            html += cues(self._question, explanation)
        html += _origin(sentence)
        if self._question.unit is not Unit.SENTENCE:
            return self._with_text(sentence, html)
        neighbours = context(self._session.study, sentence.id, reach=1)
        return between_neighbours(sentence.id, self._marked(sentence), neighbours) + html

    def _in_document(self, sentence: ListedSentence) -> str:
        around = context(self._session.study, sentence.id, DOCUMENT_REACH, self._view.model)
        return _origin(sentence) + in_document(
            self._question, sentence.id, self._marked(sentence), around
        )

    def _other_models(self, sentence: ListedSentence) -> str:
        given, has_unasked = all_predictions_of(self._session.study, sentence.id)
        html = ""
        if has_unasked:
            ask = link("models:", "Ask the other models")
            about = f"about this {self._question.noun} and those below it"
            html += paragraph(f"{ask} {muted(about)}")
        return self._with_text(
            sentence, html + (predictions(self._question, given) if given else "")
        )

    def _close_speeches(self, sentence: ListedSentence) -> str:
        if found := self._speeches.of(sentence, self._view.slice.query):
            return self._with_text(sentence, speeches(found))
        state = "Looking…" if found is None else "No speech is close to it."
        return self._with_text(sentence, paragraph(muted(state)))

    def _with_text(self, sentence: ListedSentence, html: str) -> str:
        """A short text comes before what is said of it. A long one would hide that, so follows."""
        text, is_sentence = self._marked(sentence), self._question.unit is Unit.SENTENCE
        if is_sentence or len(sentence.text) <= _LONGEST_ABOVE:
            return paragraph(large(text), language=sentence.language) + html
        parts = filter(str.strip, text.splitlines())
        return html + "<hr>" + "".join(paragraph(it, language=sentence.language) for it in parts)

    def _marked(self, sentence: ListedSentence) -> str:
        return oriented(sentence.text, self._explanation.oriented if self._explanation else ())

    def _follow(self, target: QUrl) -> None:
        if target.scheme() == "speech":
            self.speech_chosen.emit(int(target.path()))
        else:
            self.models_wanted.emit()


def _origin(sentence: ListedSentence) -> str:
    is_speech = sentence.kind is DocumentKind.SPEECH
    return paragraph(speech_link(sentence) if is_speech else muted(sentence.origin))


def oriented(text: str, words: Iterable[OrientedWord]) -> str:
    pieces, reached = [], 0
    for word in sorted(words, key=lambda word: word.start):
        label = Meaning.POSITIVE if word.score > 0 else Meaning.NEGATIVE
        sign = coloured(bold(palette.SYMBOLS[label]), theme.colour_of(label))
        signed = f"{plain(text[word.start : word.end])}<sup>{sign}</sup>"
        pieces += [plain(text[reached : word.start]), tinted(signed, theme.colour_of(label, 0.2))]
        reached = word.end
    return "".join([*pieces, plain(text[reached:])])


def between_neighbours(chosen: int, html: str, context: Sequence[ListedSentence]) -> str:
    """The sentence, with the end of the one before it and the start of the one after."""
    pieces = []
    for sentence in context:
        text = WITHHELD if sentence.is_awaited else sentence.text
        if sentence.id == chosen:
            pieces.append(large(html))
        elif len(text) <= _GLIMPSE:
            pieces.append(muted(text))
        elif sentence.id < chosen:
            pieces.append(muted("…" + text[-_GLIMPSE:].split(" ", 1)[-1]))
        else:
            pieces.append(muted(text[:_GLIMPSE].rsplit(" ", 1)[0] + "…"))
    return paragraph(" ".join(pieces), language=context[0].language) if context else ""


def in_document(
    question: Question, chosen: int, html: str, context: Sequence[ListedSentence]
) -> str:
    """A line for each sentence, behind the symbol of its label."""
    lines = []
    for sentence in context:
        text, style = (
            muted(question.unit.reword(WITHHELD)) if sentence.is_awaited else plain(sentence.text),
            "",
        )
        if sentence.id == chosen:
            text = f"<a name='{CHOSEN}'>{html}</a>"
            style = f"background: {theme.colours().selection}"
        symbol = _symbol(question, sentence.label) if sentence.label else ""
        cell = f"<td>{paragraph(text, 0, sentence.language)}</td>"
        lines.append(f"<tr style='{style}'><td align='center'>{symbol}</td>{cell}</tr>")
    return f"<table cellspacing='0' cellpadding='2' width='100%'>{''.join(lines)}</table>"


def judgments(question: Question, given: Sequence[tuple[str, str]]) -> str:
    counts = tallied(question, (label for label, _ in given))
    labels = [labelled(question, *each) for each in counts.items()]
    notes = [muted(f"“{note}”") for _, note in given if note]
    return paragraph(" ".join([muted("Judged"), ", ".join(labels), *notes])) if given else ""


def cues(question: Question, explanation: Explanation) -> str:
    """A line for each cue, with a bar for its weight."""
    sides = {label: each[:_MOST_CUES] for label, each in explanation.cues.items()}
    heaviest = max((cue.weight for each in sides.values() for cue in each), default=1)
    lines = [
        (
            "" if index else labelled(question, label, _in_favour(question, label)),
            _bar(label_colour(question, label, 0.45), cue.weight / heaviest),
            muted(f"{cue.weight:.{2 if question.unit is Unit.SENTENCE else 3}f}"),
            plain(cue.name) + (f": <i>{plain(', '.join(cue.words[:3]))}</i>" * bool(cue.words)),
        )
        for label, each in sides.items()
        for index, cue in enumerate(each)
    ]
    return _table(lines) + (paragraph(muted(explanation.note)) if explanation.note else "")


def _in_favour(question: Question, label: str) -> str:
    """The heading of one label's cues, shortened to leave room for them."""
    return f"For {shortened(question.short_name(label).lower(), _LONGEST_NAME)}"


def _symbol(question: Question, label: str) -> str:
    return labelled(question, label, label_symbol(question, label))


def _bar(colour: QColor, share: float) -> str:
    spaces = " " * max(1, round(share * _LONGEST_BAR))
    return tinted(f"<small>{spaces}</small>", colour)


def predictions(question: Question, given: Mapping[str, Prediction]) -> str:
    """The models under the group or label that they chose, two of those to a row."""
    sides: dict[str, list[tuple[str, str, str]]] = {it: [] for it in question.classes(Level.COARSE)}
    for model, predicted in given.items():
        side = question.class_of(predicted.label, Level.COARSE) or predicted.label
        sure = "" if predicted.confidence is None else muted(f"{predicted.confidence:.2f}")
        finer = "" if side == predicted.label else _symbol(question, predicted.label)
        sides.setdefault(side, []).append((sure, finer, plain(model)))
    cells = [
        f"<td width='50%'>{labelled(question, side)} "
        f"{muted(f'{len(lines)} of {len(given)}')}{_table(lines)}</td>"
        for side, lines in sides.items()
        if lines
    ]
    rows = "".join(f"<tr>{''.join(cells[at : at + 2])}</tr>" for at in range(0, len(cells), 2))
    return f"<table width='100%' style='margin-top: 7px'>{rows}</table>"


def speeches(found: Iterable[ListedSentence]) -> str:
    return "".join(paragraph(f"{speech_link(speech)}<br>{plain(speech.text)}") for speech in found)


def speech_link(speech: ListedSentence) -> str:
    return link(f"speech:{speech.document_id}", speech.origin)


def _table(lines: Iterable[Sequence[str]]) -> str:
    """An HTML table in which only the last column wraps."""
    rows = ""
    for *heads, body in lines:
        cells = [f"<td style='white-space: pre; padding-right: 6px'>{head}</td>" for head in heads]
        rows += f"<tr>{''.join(cells)}<td>{body}</td></tr>"
    return f"<table cellspacing='1' style='margin: 7px 0'>{rows}</table>" if rows else ""
