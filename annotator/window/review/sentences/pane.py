"""The sentences' side of Review. It keeps the list, the panels and the bars in step."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QTimer, Signal
from PySide6.QtGui import QHideEvent, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QWidget

from annotator.window.background import MOST_PREFERRED
from annotator.window.commands import EXPORT, Command, context_menu, menu_button, without_clashes
from annotator.window.review.sentences.controls import ViewControls
from annotator.window.review.sentences.detail import SentenceDetail
from annotator.window.review.sentences.feed import CurrentView, Feed
from annotator.window.review.sentences.filters import FilterPanel
from annotator.window.review.sentences.list_area import ListOrRemedy
from annotator.window.review.sentences.panels import Arrangement, ListOverview, SidePanel
from annotator.window.review.sentences.remarks import RemarksEditor
from annotator.window.review.sentences.table import SentenceTable
from annotator.window.review.sentences.teaching import TrainingBar
from annotator.window.session import Session
from annotator.window.widgets import dialogs
from annotator.window.widgets.basics import column, holder, wide
from core.base.imports import on_first_use
from core.base.wording import counted
from core.models.review.browsing import Listing, prediction_status, view_of
from core.models.review.view import Show, View
from core.models.runs import MAIN_MODEL, ErrorsLink

with on_first_use():
    from core import exporting

MOST_COMPARED = 100
NARROWEST, WIDE = 500, 980


class SentencePane(QWidget):
    speech_chosen = Signal(int)
    edited = Signal()
    commands_changed = Signal()
    wanted = Signal()
    """A command needs this side to be on view."""

    def __init__(self, session: Session, hide_the_other: Command) -> None:
        super().__init__()
        self._session = session
        self._is_in_use = False
        """Whether it was on view before the change that it is being told of."""
        self._table = SentenceTable(session)
        self.current = CurrentView(prediction_status(session.study), self._table.current)
        self._feed = Feed(session, self._table)
        self._training = TrainingBar(session)
        self._list = ListOrRemedy(session, self._table, self.current, self._training)
        self._origin = ""
        """Of the document that is listed, if one is."""
        self.remarks = RemarksEditor(session, self._table, self.current.status.question)
        self._overview = ListOverview(session)
        self._detail = SentenceDetail(session)
        self._filters = FilterPanel(session, self.current)
        details = holder(column(self._detail, self.remarks, spacing=5))
        self._panels = Arrangement(
            holder(column(wide(self._list), self.remarks.keys, spacing=4)),
            {
                SidePanel.OVERVIEW: self._overview,
                SidePanel.DETAILS: details,
                SidePanel.FILTERS: self._filters,
            },
        )

        def menu() -> list[Command]:
            return [*self._list_commands(), *self._row_commands(), hide_the_other]

        more = menu_button("⋯", menu, "More about the list")
        context_menu(self._table, self._row_commands)
        self._controls = ViewControls(session, self.current, more, self._panels.switches)
        self.setLayout(column(self._controls, wide(self._panels), self._training, spacing=4))
        self.setMinimumWidth(NARROWEST)  # or the wide arrangement could never become narrow
        self.setFocusProxy(self._table)
        self._connect()

    def _connect(self) -> None:
        current, show_details = self.current, partial(self._open, SidePanel.DETAILS)
        current.changed.connect(self._load)
        current.followed.connect(self._controls.show_debate)
        self._controls.left.connect(self._table.setFocus)
        self._filters.closed.connect(self._panels.close_filters)
        self._overview.view_wanted.connect(current.show)
        self._panels.rearranged.connect(self._fill_opened_panel)
        self._feed.arrived.connect(self._show_listing)
        self._table.selection_moved.connect(self._show_sentence)
        self._table.opened.connect(self.show_in_document)
        self._detail.speech_chosen.connect(self.speech_chosen)
        self._detail.wanted.connect(show_details)
        self.remarks.wanted.connect(show_details)
        self.remarks.written.connect(self._after_edit)
        self._training.changes_wanted.connect(partial(current.ask, Show.CHANGED))
        self._training.main_wanted.connect(self._use_main_model)
        self._training.retrained.connect(self._overview.progress.show_retraining)
        self._training.retrained.connect(lambda it: current.follow_retrained(it.model))
        for part in (self._filters, self._list, self._detail):
            part.models_wanted.connect(self._ask_other_models)

    def commands(self) -> list[Command]:
        controls, group = self._controls, self._group
        modes = zip(("Browse", "Errors", "Teach"), controls.modes, "BRT", strict=True)
        return [
            *self.remarks.keys.commands(group),
            *self._row_commands(),
            *self._list_commands(),
            *(
                Command(group, name, partial(self._enter, mode), f"Ctrl+Shift+{key}")
                for name, mode, key in modes
            ),
            Command(group, "Search", self._start_search, "Ctrl+F"),
            Command(
                group,
                "News on This",
                controls.list_news,
                "Ctrl+Shift+N",
                applies=controls.news.isVisible,
            ),
            *self._detail.commands(group),
            Command(group, "Overview", self._go_to_overview, "Alt+5"),
            Command(group, "Retrain", self._training.retrain, "Ctrl+R"),
            Command(group, "Leave the Field or the List", self._go_back, "Esc"),
            Command(EXPORT, f"This list of {group.lower()}s, as a table", self._export),
        ]

    @property
    def _group(self) -> str:
        return self.current.status.question.noun.title()

    def _list_commands(self) -> list[Command]:
        filters = partial(self._open, SidePanel.FILTERS)
        return [
            Command(self._group, "Models and Filters…", filters, "Ctrl+Shift+F"),
            Command(
                self._group,
                "Back to the Last List",
                self.current.go_back,
                applies=lambda: self.current.back,
            ),
        ]

    def _row_commands(self) -> list[Command]:
        def has_row() -> bool:
            return self._table.isVisible() and self._table.current() is not None

        group = self._group
        commands = [
            Command(
                group, "List Its Document", self._open_document, starts_group=True, applies=has_row
            ),
            *self.remarks.commands(group),
            Command(group, "Ask the Other Models", self._ask_other_models, applies=has_row),
        ]
        # With the keys that they have once the labels have taken theirs.
        return without_clashes([*commands, *self.remarks.keys.commands(group)])[: len(commands)]

    def refresh(self) -> None:
        self._show_status()
        self.current.show(self.current.view, is_asked_for=not self._is_in_use)

    def show_errors(self, errors: ErrorsLink) -> None:
        self._show_status()
        self.current.show(view_of(errors))

    def show_in_document(self, sentence_id: int) -> None:
        with self._session.guard():
            sentence = self.remarks.reviewer.sentence(sentence_id)
            self._origin = sentence.origin
            self.current.take_detour(View(document=sentence.document_id), sentence_id)
            self._panels.close_filters()
            self.wanted.emit()
            self._table.setFocus()

    def undo(self) -> None:
        self.remarks.undo()

    def redo(self) -> None:
        self.remarks.redo()

    def _export(self) -> None:
        noun = self.current.status.question.noun

        def report(rows: int) -> None:
            caution = " Their predictions are out of date." if is_stale else ""
            self._session.notify(f"Wrote {counted(rows, noun)} to {path}.{caution}")

        if path := dialogs.file_to_save(self, "Export the list", f"{noun}s"):
            self.remarks.save()
            view = self.current.view
            is_stale = not self.current.status.stale.isdisjoint([view.model, view.second])
            self._session.run(
                "Exporting the list", exporting.export_view, view, path, on_done=report
            )

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._panels.fit(self.width() >= WIDE, self.height())
        self._fill_panels()

    def showEvent(self, event: QShowEvent) -> None:
        QTimer.singleShot(0, self, self._note_use)  # after the refresh that comes with opening

    def hideEvent(self, event: QHideEvent) -> None:
        self._is_in_use &= event.spontaneous()  # a minimised window is still in use

    def _note_use(self) -> None:
        self._is_in_use = self.isVisible()

    def _use_main_model(self) -> None:
        view = replace(self.current.view, cell=None, predicted=None, previous=None)
        self.current.show(replace(view, model=MAIN_MODEL))
        self._table.setFocus()

    def _load(self, view: View, wanted: int | None, is_asked_for: bool) -> None:
        self.remarks.reviewer.model = view.model
        self._training.show_status(self.current.status, view)
        self._controls.show_view()
        if wanted is not None:
            self.remarks.show_sentence(None)  # or a quick key would correct the one before
        self._feed.load(view, wanted, is_asked_for)

    def _enter(self, mode: Callable[[], None]) -> None:
        self.wanted.emit()
        mode()
        self._table.setFocus()

    def _open(self, panel: SidePanel) -> None:
        self.wanted.emit()
        self._panels.open(panel)

    def _start_search(self) -> None:
        self.wanted.emit()
        self._controls.start_search()

    def _go_to_overview(self) -> None:
        self._open(SidePanel.OVERVIEW)
        self._overview.setFocus()

    def _go_back(self) -> None:
        """Esc leaves the filters or a text field first, and only then a detour."""
        if self._table.hasFocus() or self._table.isHidden():
            self.current.go_back()
        self._panels.close_filters()
        self._table.setFocus()

    def _open_document(self) -> None:
        if (sentence_id := self._table.current()) is not None:
            self.show_in_document(sentence_id)

    def _fill_opened_panel(self) -> None:
        self._filters.ask_for_choices()
        self._fill_panels()
        (self._filters if self._panels.is_open(SidePanel.FILTERS) else self._table).setFocus()

    def _fill_panels(self) -> None:
        listing = self._table.sentences.listing
        if listing and self._panels.is_open(SidePanel.FILTERS):
            self._filters.show_listing(listing)
        if listing and self._panels.is_open(SidePanel.OVERVIEW):
            self._overview.show_listing(listing)

    def _show_listing(self, listing: Listing) -> None:
        self._controls.show_standard(listing)
        has_rows = self._list.show_listing(listing, self._origin)
        self.remarks.keys.setVisible(has_rows)
        self._table.show_columns(self.current.status)
        self._panels.offer(overview=self._overview.has_something_on(listing), details=has_rows)
        self._fill_panels()
        self._show_sentence()

    def _show_sentence(self) -> None:
        sentence, view = self._table.sentence, self.current.view
        self._session.background.prefer(self._table.ids_from_here(MOST_PREFERRED))
        gold = self._table.sentences.gold(sentence.id) if sentence else None
        self._detail.show_sentence(sentence, view, self.current.status, gold)
        self.remarks.show_sentence(None if view.model.of_articles else sentence)

    def _show_status(self) -> None:
        status, former = prediction_status(self._session.study), self.current.status.model
        if self.current.take_status(status):
            self.remarks.keys.set_question(status.question)
            self.commands_changed.emit()
        if self._is_in_use and self.current.stay_with(former):
            self._feed.rename(self.current.view.model)
            self._session.notify(f"{status.model} is now the main model. This list keeps {former}.")
        self._training.show_status(status, self.current.view)
        self._table.show_columns(status)
        self.remarks.count_tags()
        self._filters.ask_for_choices()

    def _after_edit(self) -> None:
        """A corrected sentence keeps its row, so that the list does not shift under the keys."""
        self._table.sentences.reload()
        self._show_status()
        self._fill_panels()
        self._show_sentence()
        self.edited.emit()

    def _ask_other_models(self) -> None:
        self._training.ask_other_models(self._table.ids_from_here(MOST_COMPARED))
