"""One document to read, with the words that matched and the model's labels marked."""

from collections.abc import Iterable

from PySide6.QtGui import QColor
from PySide6.QtWidgets import QTextBrowser

from annotator.window import theme
from annotator.window.corpus.document_list import origin
from annotator.window.label_styles import label_symbol
from annotator.window.widgets.label_names import labelled
from annotator.window.widgets.markup import bold, large, muted, paragraph, plain, tinted
from core.review.sentences import MarkedSentence
from core.workflows.corpus.searching import OpenDocument

MOST_SENTENCES = 1_500
"""Only this many are shown, around the wanted sentence, since Qt is slow to lay out more."""
LONGEST_CELL = 120


class DocumentReader(QTextBrowser):
    def __init__(self) -> None:
        super().__init__(openLinks=False)
        self.setAccessibleName("The document")
        self.document().setDocumentMargin(16)
        self._opened: OpenDocument | None = None
        self._current: int | None = None

    def show_document(self, opened: OpenDocument | None, sentence: int | None = None) -> None:
        """Show it from the top or, if a sentence is given, from there."""
        is_same = bool(opened and self._opened and opened.description == self._opened.description)
        place = self.verticalScrollBar().value() if is_same else 0
        self._opened, self._current = opened, sentence
        self.setHtml(_heading(opened) + _body(opened, sentence) if opened else "")
        self.verticalScrollBar().setValue(place)
        if sentence:
            self.scrollToAnchor("current")

    def turn_to_match(self, step: int) -> None:
        matches = sorted(self._opened.matches) if self._opened else []
        if matches:
            here = matches.index(self._current) if self._current in matches else -(step > 0)
            self.show_document(self._opened, matches[(here + step) % len(matches)])


def _heading(opened: OpenDocument) -> str:
    document = opened.description
    facts = [origin(document), document.type, document.date, document.key]
    facts += [f"{name}: {cell[:LONGEST_CELL]}" for name, cell in opened.other_columns.items()]
    if first := opened.original:
        facts.append(f"a reprint of {first.key} {first.source}".strip())
    title = paragraph(large(bold(document.title)), 4) if document.title else ""
    return title + paragraph(muted(" · ".join(filter(None, facts))) + _key(opened), 12)


def _key(opened: OpenDocument) -> str:
    said = {it.predicted for it in opened.sentences}
    book = opened.codebook
    labels = [labelled(book, it) for it in (*(it.label for it in book), *book.groups) if it in said]
    whose = muted(f"Predicted by {opened.model}:")
    return f"<br><small>{whose} {' &nbsp;'.join(labels)}</small>" if labels else ""


def _body(opened: OpenDocument, current: int | None) -> str:
    sentences = opened.sentences
    wanted = next((place for place, it in enumerate(sentences) if it.id == current), 0)
    first = max(0, min(wanted - MOST_SENTENCES // 2, len(sentences) - MOST_SENTENCES))
    paragraphs: list[list[str]] = [[_skipped(first)]] if first else []
    reached = None
    for sentence in sentences[first : first + MOST_SENTENCES]:
        if reached is None or "\n" in opened.text[reached : sentence.start]:
            paragraphs.append([])
        html = _marked(sentence, opened.matches.get(sentence.id, ()))
        if said := sentence.predicted:
            symbol = labelled(opened.codebook, said, label_symbol(opened.codebook, said))
            html = f"<small>{symbol}</small>&nbsp;{html}"
        if sentence.id == current:
            html = f"<a name='current'>{tinted(html, QColor(theme.colours().selection))}</a>"
        paragraphs[-1].append(html)
        reached = sentence.end
    if (rest := len(sentences) - first - MOST_SENTENCES) > 0:
        paragraphs.append([_skipped(rest)])
    style = "margin: 0 0 9px 0; line-height: 125%"
    return "".join(f"<p style='{style}'>{' '.join(each)}</p>" for each in paragraphs)


def _skipped(count: int) -> str:
    return muted(f"[{count:,} more sentences. Search for a word in them to go there.]")


def _marked(sentence: MarkedSentence, spans: Iterable[tuple[int, int]]) -> str:
    text, pieces, reached = sentence.text, [], 0
    for start, end in spans:
        match = tinted(bold(text[start:end]), QColor(theme.colours().warning_fill))
        pieces += [plain(text[reached:start]), match]
        reached = end
    return "".join([*pieces, plain(text[reached:])])
