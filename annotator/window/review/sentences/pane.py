"""Holds the view that is listed, and keeps the list, the chosen sentence and the bars in step."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QSplitter, QStackedWidget, QWidget

from annotator.window.commands import Command
from annotator.window.importing.choosing import import_files
from annotator.window.memory import remember_splitter
from annotator.window.review.sentences import wording
from annotator.window.review.sentences.controls import ViewControls
from annotator.window.review.sentences.detail import SentenceDetail
from annotator.window.review.sentences.emptiness import Remedy, emptiness
from annotator.window.review.sentences.feed import Feed
from annotator.window.review.sentences.filters import FilterPanel
from annotator.window.review.sentences.offer import Offer
from annotator.window.review.sentences.remarks import RemarksBar
from annotator.window.review.sentences.table import CORRECTED, SentenceTable
from annotator.window.review.sentences.training import TrainingBar
from annotator.window.session import Session
from annotator.window.widgets import dialogs
from annotator.window.widgets.basics import column, holder, label, wide
from annotator.window.widgets.empty import OrEmpty
from core.records.documents import DocumentKind
from core.records.views import Show, View
from core.records.wording import counted
from core.workflows.review.correcting import Edit, Reviewer
from core.workflows.review.exporting import export_view
from core.workflows.review.listing import Listing
from core.workflows.review.models import standing
from core.workflows.review.reading import origin

MENU = "&Sentence"
MOST_COMPARED = 100


class SentencePane(QWidget):
    searched = Signal(str)
    speech_chosen = Signal(int)
    edited = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._reviewer = Reviewer(session.study)
        self._standing = standing(session.study)
        self._view = View(Show.ERRORS if self._standing.has_gold else Show.ALL)
        self._before_detour: tuple[View, int | None] = self._view, None

        self._controls = ViewControls()
        self._summary = label("", "small", wrap=True)
        self._offer = Offer()
        self._table = SentenceTable(session)
        self._feed = Feed(session, self._table)
        self._list = OrEmpty(self._table, session.runner)
        self._detail = SentenceDetail(session)
        self._remarks = RemarksBar(session, self._reviewer)
        self._filters = FilterPanel(session)
        self._lower = QStackedWidget()
        self._training = TrainingBar(session, self._place)
        self._lay_out()
        self._connect()

    def _lay_out(self) -> None:
        self._lower.addWidget(holder(column(self._detail, self._remarks, spacing=5)))
        self._lower.addWidget(self._filters)
        split = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False)
        split.addWidget(holder(column(wide(self._list), self._offer, spacing=4)))
        split.addWidget(self._lower)
        split.setStretchFactor(0, 1)  # a taller window shows more of the list
        split.setSizes([1, 23 * self.fontMetrics().height()])
        remember_splitter(split, "sentences")
        self.setLayout(
            column(self._controls, self._summary, wide(split), self._training, spacing=5)
        )
        self.setFocusProxy(self._table)

    def _connect(self) -> None:
        self._controls.changed.connect(self.show_view)
        self._controls.left.connect(self._table.setFocus)
        self._controls.filter_switch.toggled.connect(self._show_filters)
        self._filters.changed.connect(self.show_view)
        self._filters.closed.connect(self._controls.filter_switch.toggle)
        self._offer.view_wanted.connect(self._take_detour)
        self._offer.back_wanted.connect(lambda: self.show_view(*self._before_detour))
        self._feed.arrived.connect(self._show_listing)
        self._table.selected.connect(self._show_sentence)
        self._table.opened.connect(self._open_document)
        self._detail.speech_chosen.connect(self.speech_chosen)
        self._detail.speech_chosen.connect(self.offer_speech)
        self._detail.verdicts_wanted.connect(self._compare)
        self._remarks.written.connect(self._after_edit)
        self._remarks.corrected.connect(self._table.move_on)
        self._remarks.left.connect(self._table.setFocus)
        self._training.changes_wanted.connect(lambda: self.show_view(View(Show.CHANGED)))

    def commands(self) -> list[Command]:
        return [
            *self._remarks.commands(MENU),
            Command(
                MENU, "Search Both Sides", self._controls.start_search, "Ctrl+F", starts_group=True
            ),
            Command(MENU, "Filters", self._controls.filter_switch.toggle, "Ctrl+Shift+F"),
            Command(MENU, "List Its Document", self._open_document),
            Command(MENU, "News Closest to the Speech", self._offer.list_news, "Ctrl+Shift+N"),
            Command(MENU, "Back to the List", self._go_back, "Esc"),
            *self._detail.commands(MENU),
            Command(MENU, "Ask the Other Classifiers", self._compare, starts_group=True),
            Command(MENU, "Retrain", self._training.retrain, "Ctrl+R"),
        ]

    def refresh(self) -> None:
        self._show_standing()
        self.show_view(self._view)

    def show_view(self, view: View, wanted: int | None = None) -> None:
        if view.is_detour and not self._view.is_detour:
            self._before_detour = self._view, self._table.current()
        before, self._view = self._view, view
        self._controls.show_view(view)
        self._filters.view = view
        self._offer.mark(view)
        if wanted is not None:
            self._remarks.show_sentence(None)  # or a quick key would correct the one before
        self._feed.load(view, wanted)
        if view.search != before.search:
            self.searched.emit(view.search)

    def offer_speech(self, document_id: int) -> None:
        """A list that follows a speech moves on to this one. Any other stays as it is."""
        self._offer.show_document(document_id, origin(self._session.study, document_id), True)
        if self._view.near_speech not in (None, document_id):
            self.show_view(replace(self._view, near_speech=document_id))
        elif self._view.document not in (None, document_id):
            self.show_view(replace(self._view, document=document_id))

    def withdraw_offer(self) -> None:
        if not self._view.is_detour:
            self._offer.hide()

    def show_in_document(self, sentence_id: int) -> None:
        with self._session.guard():
            sentence = self._reviewer.sentence(sentence_id)
            is_speech = sentence.kind is DocumentKind.SPEECH
            self._offer.show_document(sentence.document_id, sentence.origin, is_speech)
            self.show_view(View(document=sentence.document_id), sentence_id)
            self._controls.filter_switch.setChecked(False)
            self._table.setFocus()

    def undo(self) -> None:
        self._travel("Undid", self._reviewer.undo)

    def redo(self) -> None:
        self._travel("Redid", self._reviewer.redo)

    def export_table(self) -> None:
        def report(rows: int) -> None:
            self._session.notify(f"Wrote {counted(rows, 'sentence')} to {path}.")

        if path := dialogs.file_to_save(self, "Export the list", "sentences"):
            self._remarks.save()
            self._session.run("Exporting the list", export_view, self._view, path, on_done=report)

    def _take_detour(self, view: View) -> None:
        self.show_view(replace(view, search=self._view.search))
        self._table.setFocus()

    def _go_back(self) -> None:
        """Esc leaves the filters or a text field first, and only then a detour."""
        if self._view.is_detour and (self._table.hasFocus() or self._table.isHidden()):
            self.show_view(*self._before_detour)
        self._controls.filter_switch.setChecked(False)
        self._table.setFocus()

    def _open_document(self) -> None:
        if (sentence_id := self._table.current()) is not None:
            self.show_in_document(sentence_id)

    def _show_filters(self, is_open: bool) -> None:
        self._lower.setCurrentIndex(is_open)
        self._filters.ask_for_choices()
        if listing := self._table.sentences.listing:
            self._show_listing(listing)
        (self._filters if is_open else self._table).setFocus()

    def _show_listing(self, listing: Listing) -> None:
        is_filtering = self._controls.filter_switch.isChecked()
        empty = emptiness(listing, self._standing)
        self._summary.setText(wording.summary(listing, self._offer.origin))
        self._summary.setVisible(bool(self._standing.model or listing.ids))
        self._lower.setVisible(is_filtering or not empty)
        if is_filtering:
            self._filters.show_listing(listing)
        had_focus = self._list.isAncestorOf(self.window().focusWidget() or self)
        if empty:
            remedies = [(each.value, self._remedy(each)) for each in empty.remedies]
            self._list.show_empty(empty.heading, empty.explanation, *remedies)
        else:
            self._list.show_content()
            if had_focus:
                self._table.setFocus()
        self._show_sentence()

    def _remedy(self, remedy: Remedy) -> Callable[[], object]:
        remedies: dict[Remedy, Callable[[], object]] = {
            Remedy.IMPORT: partial(import_files, self._session, self),
            Remedy.JUDGE: partial(self._session.page_wanted.emit, "study"),
            Remedy.PREDICT: self._training.predict,
            Remedy.COMPARE: self._compare,
            Remedy.RETRAIN: self._training.retrain,
            Remedy.WIDEN: lambda: self.show_view(self._view.unfiltered()),
            Remedy.SHOW_ALL: lambda: self.show_view(View()),
            Remedy.SEARCH_ALL: lambda: self.show_view(View(search=self._view.search)),
        }
        return remedies[remedy]

    def _show_sentence(self) -> None:
        sentence, view = self._table.sentence, self._view
        self._detail.show_sentence(sentence, view)
        self._remarks.show_sentence(None if view.classifier.of_articles else sentence)

    def _show_standing(self) -> None:
        self._standing = standing(self._session.study)
        self._training.show_standing(self._standing)
        self._table.setColumnHidden(CORRECTED, not self._standing.corrections)
        self._remarks.count_tags()
        self._filters.ask_for_choices()

    def _after_edit(self) -> None:
        """A corrected sentence keeps its row, so that the list does not shift under the keys."""
        self._table.sentences.reload()
        self._show_standing()
        self._show_sentence()
        self.edited.emit()

    def _travel(self, verb: str, step: Callable[[], Edit | None]) -> None:
        self._remarks.save()
        with self._session.guard():
            if edit := step():
                self._after_edit()
                self._table.go_to_sentence(edit.sentence_id)
                self._session.notify(f"{verb} the {edit.name}.")

    def _compare(self) -> None:
        self._training.compare(self._table.ids_from_here(MOST_COMPARED))

    def _place(self) -> tuple[object, ...]:
        return self._view, self._table.current(), self.window().focusWidget()
