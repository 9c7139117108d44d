"""The main window: it holds the start page, a study or a packet, and the menus."""

import gc
from contextlib import ExitStack
from functools import partial
from pathlib import Path

from PySide6.QtCore import QByteArray, QSize, QTimer
from PySide6.QtGui import (
    QCloseEvent,
    QDragEnterEvent,
    QDropEvent,
    QGuiApplication,
    QKeySequence,
    QResizeEvent,
)
from PySide6.QtWidgets import QApplication, QMainWindow, QWidget

from annotator.window import memory, theme
from annotator.window.commands import (
    EDIT,
    EXPORT,
    FILE,
    HELP,
    REDO,
    UNDO,
    VIEW,
    Command,
    Commands,
    fill_menu_bar,
    give_keys,
)
from annotator.window.job_messages import Request
from annotator.window.keyboard import watch_keys
from annotator.window.menus import study_commands
from annotator.window.messages import Banner, StatusBar
from annotator.window.pages import PAGES, StudyView
from annotator.window.runner import Runner
from annotator.window.session import Session
from annotator.window.widgets.basics import column, holder
from core.base.files import is_database
from core.base.imports import on_first_use
from core.coding.packets.recognising import is_evaluators_work, is_packet
from core.studies import create_study
from core.study.file import STUDY_SUFFIX, Study

with on_first_use():
    from annotator.window import exporting, help, start
    from annotator.window.importing import commands as importing
    from annotator.window.label import view as label_view
    from annotator.window.study import packets
    from annotator.window.widgets import dialogs
    from core import sample
    from core.coding import judgments
    from core.coding.rounds import labelling


FIRST_SIZE = QSize(1280, 720)
TALLEST_FRAME = 40
LARGE_PACKET = 1_000_000
"""In bytes. Reading a larger one could stall the window, so it is a job."""
Key = QKeySequence.StandardKey
STUDY_FILES = f"Aisle study (*{STUDY_SUFFIX})"


class Shell(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        theme.apply(self, theme.dark_is_wanted())
        self.runner = Runner(self)
        self.view = QWidget()
        self._page_commands: Commands = list
        self._open_files = ExitStack()
        self._layout = column(self.view)
        self.setCentralWidget(holder(self._layout))
        self.banner = Banner(self.runner, self)
        self.runner.refused.connect(self._show_refusal)
        self.setStatusBar(StatusBar(self.runner))
        self.setAcceptDrops(True)
        self.resize(FIRST_SIZE)
        if isinstance(geometry := memory.settings().value("geometry"), QByteArray):
            self.restoreGeometry(geometry)
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._show_wanted_theme)
        watch_keys(self)

    @property
    def is_busy(self) -> bool:
        view = self.view
        return view.session.is_busy if isinstance(view, StudyView) else self.runner.is_busy

    def show_within_screen(self) -> None:
        """Show the window, maximized if its frame would push the status bar off the screen."""
        room = self.screen().availableSize() - QSize(0, TALLEST_FRAME)
        if self.size().boundedTo(room) == self.size():
            self.show()
        else:
            self.resize(self.size().boundedTo(room))
            self.showMaximized()

    def show_start(self) -> None:
        page = start.StartPage(
            self._new_study, self._choose_file, self._open_sample, self.open_guarded
        )
        self._show(page, None)

    def open(self, path: Path, page: str | None = None) -> None:
        """Open a study or a packet. If it is refused at once, what was open stays open."""
        if is_packet(path):
            self._open_packet(path)
        else:
            self._open_study(path, page)

    def set_dark(self, dark: bool) -> None:
        if isinstance(self.view, StudyView):
            self.view.restyle(lambda: theme.apply(self, dark))
        else:
            theme.apply(self, dark)

    def commands(self) -> list[Command]:
        """All that can be done now: the page's own commands, then those of the menu bar."""
        own = (it for it in self._page_commands() if it.text not in (UNDO, REDO))
        return [*own, *self._menu_commands()]

    def _menu_commands(self) -> list[Command]:
        def passed_on(text: str, key: Key) -> Command:
            def own() -> list[Command]:
                return [it for it in self._page_commands() if it.text == text and it.applies()]

            return Command(EDIT, text, lambda: own()[0].run(), key, applies=own)

        return [
            Command(FILE, "&New Study…", self._new_study, Key.New),
            Command(FILE, "&Open…", self._choose_file, Key.Open),
            Command(FILE, "Open the &Sample", self._open_sample),
            passed_on(UNDO, Key.Undo),
            passed_on(REDO, Key.Redo),
            *(self._study_commands(self.view) if isinstance(self.view, StudyView) else []),
            Command(
                FILE,
                "Cancel the Running Job",
                self.runner.cancel,
                "Ctrl+.",
                starts_group=True,
                applies=lambda: self.runner.is_busy,
            ),
            Command(FILE, "Close", self._back_to_start, "Ctrl+W"),
            Command(FILE, "&Quit", self.close, "Ctrl+Q"),
            Command(
                VIEW,
                "Light or Dark",
                lambda: self._choose_theme(not theme.dark_is_wanted()),
                "Ctrl+Shift+D",
                starts_group=True,
            ),
            Command(VIEW, "Follow the System's Theme", lambda: self._choose_theme(None)),
            Command(
                HELP, "&Commands and Keys…", lambda: help.show_commands(self, self.commands()), "F1"
            ),
            Command(HELP, "&Glossary…", lambda: help.show_glossary(self)),
            Command(HELP, "&Version", self._say_version),
        ]

    def _study_commands(self, view: StudyView) -> list[Command]:
        def export() -> None:
            on_view = [it for it in self._page_commands() if it.group == EXPORT and it.applies()]
            exporting.choose_export(view.session, self, on_view)

        return [
            *study_commands(lambda: view.session, self),
            Command(FILE, "&Export…", export, "Ctrl+E", starts_group=True),
            Command(FILE, "Save a &Copy…", lambda: self._save_copy(view.session), "Ctrl+Shift+S"),
            *view.menu_commands(),
        ]

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.banner.place()

    def closeEvent(self, event: QCloseEvent) -> None:
        if not self._may_leave():
            event.ignore()
            return
        memory.settings().setValue("geometry", self.saveGeometry())
        self._close_file()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        paths = [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]
        if isinstance(self.view, StudyView) and all(map(is_evaluators_work, paths)):
            packets.merge(self.view.session, self, paths)
        elif is_database(paths[0]):
            self.open_guarded(paths[0])
        else:
            self._take_in(paths)

    def _open_packet(self, path: Path) -> None:
        if path.stat().st_size < LARGE_PACKET:
            self._show_packet(path)
            return
        self._close_file()
        self.show_start()
        request = Request(labelling.packet_outline, None, (path,))
        self.runner.start("Opening the packet", request, partial(self._show_packet, path))

    def _show_packet(self, path: Path, outline: "judgments.Outline | None" = None) -> None:
        packet = labelling.open_packet(path, outline)
        self._close_file()
        self._open_files.enter_context(packet)
        view = label_view.LabelView(packet, self.runner)
        self._show(view, path, view.commands)

    def _open_study(self, path: Path, page: str | None) -> None:
        study = Study(path)
        self._close_file()
        self._open_files.enter_context(study)
        wait_for_keeper = self._open_files.enter_context(study.wal_kept())
        session = Session(study, self.runner)
        self._open_files.callback(session.close)
        view = StudyView(session, page or PAGES[0])
        view.commands_changed.connect(self._give_keys)
        self._show(view, path, view.commands)
        wait_for_keeper()  # it has started meanwhile, and no file dialog can have opened yet
        if study.upgrade_note:
            session.notify(study.upgrade_note)

    def _show(self, view: QWidget, path: Path | None, commands: Commands = list) -> None:
        self._layout.removeWidget(self.view)
        self.view.hide()
        if isinstance(self.view, StudyView):
            self.view.destroyed.connect(lambda: QTimer.singleShot(0, gc.collect))
        self.view.deleteLater()
        self.view, self._page_commands = view, commands
        self._layout.addWidget(view, stretch=1)
        view.show()
        view.setFocus()
        self.setWindowTitle(f"{path.name} – Aisle" if path else "Aisle")
        fill_menu_bar(self.menuBar(), self._menu_commands())
        self._give_keys()
        if path:
            memory.add_recent_file(path)

    def _show_refusal(self, text: str) -> None:
        """In the dialog that is open, since that hides the window. A question is left alone."""
        banner, dialog = self.banner, QApplication.activeModalWidget()
        if dialog and not (dialog.inherits("QMessageBox") or dialog.inherits("QFileDialog")):
            banner = dialog.findChild(Banner) or Banner(self.runner, dialog)
        banner.show_message(text)

    def _give_keys(self) -> None:
        give_keys(self, self._page_commands())

    def _may_leave(self) -> bool:
        waiting = "".join(f" “{title}” will not start." for title in self.runner.waiting)
        return not self.runner.is_busy or dialogs.confirm(
            self,
            f"“{self.runner.title}” is still running. Stop it?",
            f"The step that it is on is undone.{waiting} Everything else is saved.",
            "Stop",
        )

    def _close_file(self) -> None:
        self.view.hide()  # a page finishes its writes when it goes out of view
        self._open_files.close()
        self.runner.stop()
        self.banner.hide()

    def _back_to_start(self) -> None:
        if self._may_leave():
            self._close_file()
            self.show_start()

    def open_guarded(self, path: Path) -> None:
        if self._may_leave():
            with self.runner.guard():
                self.open(path)

    def _choose_file(self) -> None:
        filters = "Studies and packets (*.aisle *.aisle-packet);;All files (*)"
        for path in dialogs.files_to_open(self, "Open a study or a packet", filters)[:1]:
            self.open_guarded(path)

    def _new_study(self) -> None:
        if path := dialogs.file_to_save(self, "New study", "study", STUDY_FILES):
            with self.runner.guard():
                create_study(path).close()
                self.open_guarded(path)

    def _open_sample(self) -> None:
        path = sample.sample_path()
        request = Request(sample.build_sample, None, (path,), with_progress=True)
        self.runner.start("Building the sample", request, lambda _: self.open_guarded(path))

    def _save_copy(self, session: Session) -> None:
        name = f"{session.study.path.stem} copy"
        if path := dialogs.file_to_save(self, "Save a copy", name, STUDY_FILES):
            saved = f"Saved a copy as {path}."
            session.run(
                "Saving a copy", Study.save_copy, path, on_done=lambda _: session.notify(saved)
            )

    def _take_in(self, paths: list[Path]) -> None:
        if not isinstance(self.view, StudyView):
            self._new_study()
        if isinstance(self.view, StudyView):
            importing.import_paths(self.view.session, self, paths)

    def _say_version(self) -> None:
        from importlib.metadata import version  # slow to load

        self.runner.noted.emit(f"Aisle {version('aisle-annotator')}")

    def _choose_theme(self, dark: bool | None) -> None:
        memory.choose_darkness(dark)
        self._show_wanted_theme()

    def _show_wanted_theme(self) -> None:
        self.set_dark(theme.dark_is_wanted())
