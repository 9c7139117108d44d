"""The documents of a slice, and one of them to read with its matches and predictions marked."""

from collections.abc import Callable, Iterable, Mapping

from PySide6.QtGui import QColor
from PySide6.QtWidgets import QTextBrowser

from annotator.window import theme
from annotator.window.session import Session
from annotator.window.widgets.basics import bold, direction, large, muted, paragraph, plain, tinted
from annotator.window.widgets.labels import label_symbol, labelled
from annotator.window.widgets.record_table import Field, RecordModel, RecordTable
from core.coding.codebook.questions import Question
from core.corpus.searching import SearchResult, listed_documents
from core.corpus.slices import ListedDocument
from core.corpus.units import Unit, unit_of
from core.models.review.reading import OpenDocument
from core.models.review.view import ListedSentence
from core.text.languages import is_right_to_left

MOST_KEPT = 2_000
WIDEST_ORIGIN = 150
TITLE, ORIGIN, DATE, MATCHES = range(4)

MOST_SENTENCES = 1_500
"""Only this many are shown, around the wanted sentence, since Qt is slow to lay out more."""
LONGEST_CELL = 120


def origin(document: ListedDocument) -> str:
    """An article's source, or a speech's speaker."""
    party = f" ({document.party})" if document.party else ""
    return f"{document.speaker}{party}" if document.speaker else document.source


def _title(document: ListedDocument) -> str:
    title = " ".join((document.opening or document.title).split())
    return f"\N{RIGHT-TO-LEFT ISOLATE}{title}" if is_right_to_left(document.language) else title


class FoundDocumentsModel(RecordModel[int]):
    def __init__(self, session: Session) -> None:
        super().__init__(
            [
                Field("Document", self._reading(_title), stretch=True),
                Field("From", self._reading(origin), tip=self._reading(origin)),
                Field("Date", self._reading(lambda document: document.date)),
                Field("Matches", lambda id: f"{self.matches.get(id, 0):,}", numeric=True),
            ]
        )
        self._session = session
        self._loaded: dict[int, list[ListedDocument]] = {}
        self.matches: Mapping[int, int] = {}

    def forget(self) -> None:
        self._loaded.clear()

    def _reading(self, read: Callable[[ListedDocument], str]) -> Callable[[int], str]:
        def cell(id: int) -> str:
            if id not in self._loaded:
                if len(self._loaded) > MOST_KEPT:
                    self.forget()
                self._loaded[id] = listed_documents(self._session.study, [id])
            return "".join(map(read, self._loaded[id]))

        return cell


class DocumentList(RecordTable[int]):
    def __init__(self, session: Session) -> None:
        self._study, self._documents = session.study, FoundDocumentsModel(session)
        super().__init__("Documents", self._documents)

    def show_result(self, found: SearchResult) -> None:
        """Stay on the current document if it is still listed, or else go to the first."""
        current = self.current()
        self._documents.forget()
        self._documents.matches = found.matches
        # A whole article is one match, however often it has the word.
        self.setColumnHidden(MATCHES, not found.matches or unit_of(self._study) is Unit.DOCUMENT)
        self.show_records(found.documents)
        self.setColumnWidth(ORIGIN, min(self.columnWidth(ORIGIN), WIDEST_ORIGIN))
        if current is None or not self.select(current.__eq__):
            self.select(lambda _: True)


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
    title = paragraph(large(bold(document.title)), 4, document.language) if document.title else ""
    return title + paragraph(muted(" · ".join(filter(None, facts))) + _key(opened), 12)


def _key(opened: OpenDocument) -> str:
    question = opened.question
    answers = {it.predicted for it in opened.sentences if it.predicted}
    if not answers:
        return ""
    said = {label for answer in answers for label in question.labels_in(answer)}
    in_order = (*(it.label for it in question), *question.groups)
    labels = [labelled(question, it) for it in in_order if it in said]
    proviso = ", if the question applies" * bool(question.asked_if)
    whose = muted(f"Predicted by {opened.model}{proviso}:")
    key = f"{whose} {' &nbsp;'.join(labels) or muted('no label')}"
    return f"<br>{key}" if question.unit is Unit.DOCUMENT else f"<br><small>{key}</small>"


def _body(opened: OpenDocument, current: int | None) -> str:
    sentences, question = opened.sentences, opened.question
    wanted = next((place for place, it in enumerate(sentences) if it.id == current), 0)
    first = max(0, min(wanted - MOST_SENTENCES // 2, len(sentences) - MOST_SENTENCES))
    paragraphs: list[list[str]] = [[_skipped(first, question)]] if first else []
    reached = None
    for sentence in sentences[first : first + MOST_SENTENCES]:
        if reached is None or "\n" in opened.text[reached : sentence.start]:
            paragraphs.append([])
        html = _marked(sentence, opened.matches.get(sentence.id, ()))
        is_part = question.unit is not Unit.DOCUMENT  # or else the heading has said it all
        if is_part and sentence.predicted and (said := question.labels_in(sentence.predicted)):
            symbols = "".join(labelled(question, it, label_symbol(question, it)) for it in said)
            html = f"<small>{symbols}</small>&nbsp;{html}"
        if is_part and sentence.id == current:
            html = f"<a name='current'>{tinted(html, QColor(theme.colours().selection))}</a>"
        # A whole article has paragraphs of its own, which HTML would run together.
        is_whole = len(sentences) == 1
        paragraphs[-1].append(html.replace("\n", "<br>") if is_whole else html)
        reached = sentence.end
    if (rest := len(sentences) - first - MOST_SENTENCES) > 0:
        paragraphs.append([_skipped(rest, question)])
    style = "margin: 0 0 9px 0; line-height: 125%"
    tag = f"<p{direction(opened.description.language)} style='{style}'>"
    return "".join(f"{tag}{' '.join(each)}</p>" for each in paragraphs)


def _skipped(count: int, question: Question) -> str:
    return muted(f"[{count:,} more {question.noun}s. Search for a word in them to go there.]")


def _marked(sentence: ListedSentence, spans: Iterable[tuple[int, int]]) -> str:
    text, pieces, reached = sentence.text, [], 0
    for start, end in spans:
        match = tinted(bold(text[start:end]), QColor(theme.colours().warning_fill))
        pieces += [plain(text[reached:start]), match]
        reached = end
    return "".join([*pieces, plain(text[reached:])])
