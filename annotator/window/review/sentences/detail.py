"""The chosen sentence: why it was predicted so, its document, other models and close speeches."""

from collections.abc import Callable
from enum import Enum
from functools import partial
from typing import TypeVar

from PySide6.QtCore import QUrl, Signal
from PySide6.QtWidgets import QTabBar, QTextBrowser, QWidget

from annotator.window.commands import Command
from annotator.window.review.sentences import passages
from annotator.window.session import Session
from annotator.window.widgets.basics import column
from annotator.window.widgets.markup import (
    large,
    link,
    muted,
    paragraph,
)
from core.records.codebook import Codebook
from core.records.documents import DocumentKind
from core.records.opinions import Explanation
from core.review.filters import SentenceFilter
from core.review.sentences import ListedSentence
from core.workflows.opinion.explaining import explain_sentence
from core.workflows.review.closeness import closest_speeches
from core.workflows.review.judgments import judgments_of
from core.workflows.review.models import all_predictions_of
from core.workflows.review.reading import context

DOCUMENT_REACH = 40
HELD_OUT = "A labelled sentence is predicted without its label, so that the scores stay honest."

T = TypeVar("T")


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
        self._view = SentenceFilter()
        self._codebook = Codebook(())
        self._explanation: Explanation | None = None
        self._judgments: list[tuple[str, str]] = []
        self._speeches: list[ListedSentence] | None = None

        self._tabs = QTabBar(expanding=False)
        self._tabs.setAccessibleName("About the sentence")
        for tab in Tab:
            self._tabs.addTab(tab.value)
        self._tabs.currentChanged.connect(self._open_tab)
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
                starts_group=not index,
            )
            for index, tab in enumerate(Tab)
        ]

    def show_sentence(
        self, sentence: ListedSentence | None, view: SentenceFilter, codebook: Codebook
    ) -> None:
        if sentence is None or self._sentence is None or sentence.id != self._sentence.id:
            self._explanation = self._speeches = None
            self._judgments = []
        if view.search != self._view.search:
            self._speeches = None
        if view.model != self._view.model or codebook != self._codebook:
            self._explanation, self._judgments = None, []
        self._sentence, self._view, self._codebook = sentence, view, codebook
        if sentence and sentence.predicted and not view.model.of_articles:
            self._ask(
                explain_sentence,
                sentence.id,
                view.model,
                take=self._take_explanation,
                worker="text",
            )
        if sentence and view.show.needs_gold and not view.model.of_articles:
            self._ask(judgments_of, sentence.id, take=self._take_judgments)
        self._open_tab()

    def _go_to_tab(self, index: int) -> None:
        self._tabs.setCurrentIndex(index)
        self.wanted.emit()

    def _open_tab(self) -> None:
        if self._sentence and self.tab is Tab.SPEECHES and self._speeches is None:
            self._ask(closest_speeches, self._sentence, self._view.search, take=self._take_speeches)
        self._draw()

    def _ask(
        self,
        workflow: Callable[..., T],
        *arguments: object,
        take: Callable[[T], None],
        worker: str = "",
    ) -> None:
        """Run a workflow in the background. Its result is dropped if the user has moved on."""
        subject = self._subject

        def receive(answer: T) -> None:
            if subject == self._subject:
                take(answer)

        self._session.ask(workflow, *arguments, on_done=receive, worker=worker)

    @property
    def _subject(self) -> object:
        return self._sentence and (self._sentence.id, self._view.search, self._view.model)

    def _take_explanation(self, explanation: Explanation) -> None:
        self._explanation = explanation
        if self.tab in (Tab.WHY, Tab.DOCUMENT):
            self._draw()

    def _take_judgments(self, judgments: list[tuple[str, str]]) -> None:
        self._judgments = judgments
        if self.tab is Tab.WHY:
            self._draw()

    def _take_speeches(self, speeches: list[ListedSentence]) -> None:
        self._speeches = speeches
        self._draw()

    def _draw(self) -> None:
        if self._sentence is None:
            self._text.clear()
            return
        write = {
            Tab.WHY: self._why,
            Tab.DOCUMENT: self._in_document,
            Tab.MODELS: self._other_models,
            Tab.SPEECHES: self._close_speeches,
        }[self.tab]
        with self._session.guard():
            self._text.setHtml(write(self._sentence))
        if self.tab is Tab.DOCUMENT:
            self._text.scrollToAnchor(passages.CHOSEN)
            bar = self._text.verticalScrollBar()
            if bar.value() < bar.maximum():
                bar.setValue(bar.value() - bar.pageStep() // 4)

    def _why(self, sentence: ListedSentence) -> str:
        neighbours = context(self._session.study, sentence.id, reach=1)
        html = passages.between_neighbours(sentence.id, self._marked(sentence), neighbours)
        html += passages.judgments(self._codebook, self._judgments)
        is_explained = bool(
            self._explanation and self._explanation.cues
        )  # an imported model has none
        if is_explained and sentence.remarks.correction not in (None, sentence.predicted):
            html += paragraph(muted(HELD_OUT))
        explanation = self._explanation
        if self._view.model.of_articles:
            html += paragraph(muted("The label is the article's. Return lists its sentences."))
        elif explanation is None:
            html += paragraph(muted("Weighing the cues…" if sentence.predicted else ""))
        else:
            html += passages.cues(self._codebook, explanation)
        return html + _origin(sentence)

    def _in_document(self, sentence: ListedSentence) -> str:
        around = context(self._session.study, sentence.id, DOCUMENT_REACH, self._view.model)
        return _origin(sentence) + passages.in_document(
            self._codebook, sentence.id, self._marked(sentence), around
        )

    def _other_models(self, sentence: ListedSentence) -> str:
        given, has_unasked = all_predictions_of(self._session.study, sentence.id)
        html = self._alone(sentence)
        if has_unasked:
            ask = link("models:", "Ask the other models")
            html += paragraph(f"{ask} {muted('about this sentence and those below it')}")
        return html + (passages.predictions(self._codebook, given) if given else "")

    def _close_speeches(self, sentence: ListedSentence) -> str:
        if self._speeches:
            return self._alone(sentence) + passages.speeches(self._speeches)
        state = "Looking…" if self._speeches is None else "No speech is close to it."
        return self._alone(sentence) + paragraph(muted(state))

    def _alone(self, sentence: ListedSentence) -> str:
        return paragraph(large(self._marked(sentence)))

    def _marked(self, sentence: ListedSentence) -> str:
        return passages.oriented(
            sentence.text, self._explanation.oriented if self._explanation else ()
        )

    def _follow(self, target: QUrl) -> None:
        if target.scheme() == "speech":
            self.speech_chosen.emit(int(target.path()))
        else:
            self.models_wanted.emit()


def _origin(sentence: ListedSentence) -> str:
    is_speech = sentence.kind is DocumentKind.SPEECH
    return paragraph(passages.speech_link(sentence) if is_speech else muted(sentence.origin))
