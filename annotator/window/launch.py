"""Starting Qt, or saying why it can't start. Qt itself would abort, so it is imported late."""

import builtins
import ctypes
import gc
import logging
import os
import sys
import time
import traceback
from importlib import import_module
from pathlib import Path
from threading import Thread
from types import TracebackType
from typing import TYPE_CHECKING

from core.base.errors import Refusal
from core.base.files import exporting, home
from core.base.garbage import without_garbage_collection
from core.base.imports import loading_in_steps

if TYPE_CHECKING:
    from annotator.window.shell import Shell


AT_REST_MS, BETWEEN_STEPS_MS = 300, 1
LATER_LIBRARIES = ("scipy.sparse.csgraph", "chardet", "dateutil.parser")
_PLAIN_IMPORT = builtins.__import__

# What Qt loads on Linux and does not ship, with the Debian or Ubuntu package of each.
QT_LIBRARIES = {
    "libEGL.so.1": "libegl1",
    "libGL.so.1": "libgl1",
    "libdbus-1.so.3": "libdbus-1-3",
    "libfontconfig.so.1": "libfontconfig1",
    "libglib-2.0.so.0": "libglib2.0-0",
    "libxkbcommon.so.0": "libxkbcommon0",
}
X11_LIBRARIES = {
    "libX11-xcb.so.1": "libx11-xcb1",
    "libxcb-cursor.so.0": "libxcb-cursor0",
    "libxcb-icccm.so.4": "libxcb-icccm4",
    "libxcb-image.so.0": "libxcb-image0",
    "libxcb-keysyms.so.1": "libxcb-keysyms1",
    "libxcb-randr.so.0": "libxcb-randr0",
    "libxcb-render-util.so.0": "libxcb-render-util0",
    "libxcb-shape.so.0": "libxcb-shape0",
    "libxcb-xkb.so.1": "libxcb-xkb1",
    "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
}


def missing_display() -> str | None:
    """Why no window can open here, and what to do about it; None if one can."""
    if sys.platform != "linux":
        return None
    platform = os.environ.get("QT_QPA_PLATFORM") or (
        "wayland" if os.environ.get("WAYLAND_DISPLAY") else "xcb"
    )
    if platform != "xcb":
        return _missing_packages(QT_LIBRARIES)
    if not os.environ.get("DISPLAY"):
        return "There is no display here. Run this on a desktop, or through `ssh -X`."
    return _missing_packages(QT_LIBRARIES | X11_LIBRARIES) or _unreachable_display()


def run(path: Path | None) -> None:
    with without_garbage_collection():
        shell = new_shell()
        _keep_up_after_errors(shell)
        open_first(shell, path)
        if sys.platform == "darwin":
            open_what_finder_sends(shell)
        shell.show_within_screen()
        gc.freeze()

    from PySide6.QtWidgets import QApplication

    try:
        QApplication.exec()
    finally:
        shell.close()


def open_first(shell: "Shell", path: Path | None) -> None:
    if path is None:
        shell.show_start()
        return
    try:
        shell.open(path)
    except Refusal as refusal:
        if sys.stderr:
            raise
        shell.show_start()  # after a double click on Windows there is no terminal to say it in
        shell.runner.refused.emit(refusal.message)


def open_what_finder_sends(shell: "Shell") -> None:
    """On macOS a file that is double-clicked, or dropped on the Dock, arrives as an event."""
    from PySide6.QtCore import QEvent, QObject
    from PySide6.QtGui import QFileOpenEvent
    from PySide6.QtWidgets import QApplication

    class Opener(QObject):
        def eventFilter(self, watched: QObject, event: QEvent) -> bool:
            # The program's own arguments arrive in the same way.
            if isinstance(event, QFileOpenEvent) and event.file() not in sys.orig_argv:
                shell.open_guarded(Path(event.file()))
            return False

    application = QApplication.instance()
    assert application
    application.installEventFilter(Opener(shell))


def save_picture(path: Path, picture: Path) -> None:
    """Save a PNG of the window on a study's Review page, without a display."""
    if sys.platform == "linux" and (reason := _missing_packages(QT_LIBRARIES)):
        raise Refusal(reason)
    os.environ.setdefault("QT_LOGGING_RULES", "default.warning=false")  # offscreen, about itself
    show_fonts_to_offscreen_qt()
    shell = new_shell("-platform", "offscreen")
    try:
        shell.open(path, "review")
        shell.resize(1440, 860)
        shell.show()
        wait_until_idle(shell)
        with exporting(picture) as draft:
            if not shell.grab().toImage().save(str(draft), "PNG"):  # type: ignore[call-overload]
                raise Refusal(f"{picture} can't be written.")
    finally:
        shell.close()


def wait_until_idle(shell: "Shell") -> None:
    from PySide6.QtWidgets import QApplication

    idle_since = time.monotonic()
    while time.monotonic() - idle_since < 0.6:  # curves and explanations follow at rest
        QApplication.processEvents()
        time.sleep(0.01)
        if shell.is_busy:
            idle_since = time.monotonic()


def show_fonts_to_offscreen_qt() -> None:
    """Without a display, Qt on Windows looks for fonts only in a folder that it does not ship."""
    if sys.platform == "win32":
        os.environ.setdefault("QT_QPA_FONTDIR", str(Path(os.environ["WINDIR"], "Fonts")))


def new_shell(*qt_arguments: str) -> "Shell":
    from PySide6.QtCore import Qt
    from PySide6.QtGui import QIcon
    from PySide6.QtWidgets import QApplication

    # PySide's own reads the source of every module, to serve `__feature__`, which is not used here.
    builtins.__import__ = _PLAIN_IMPORT

    from annotator.window import theme
    from annotator.window.shell import Shell

    if QApplication.instance() is None:
        # The menu bar of macOS takes keys before Qt does, and repeats a label whose key is held.
        QApplication.setAttribute(Qt.ApplicationAttribute.AA_DontUseNativeMenuBar)
        # Fusion is the one style that obeys a palette on every system. Asking for it here saves
        # what `setStyle` costs, which is building all of QStyle's enums in Python.
        QApplication(["Aisle", "-style", "Fusion", *qt_arguments])
    # Small collections don't stall the window. A full one would, so it runs when a file closes.
    gc.set_threshold(4_000, 2, 10_000)
    QApplication.setWindowIcon(QIcon(str(theme.ICONS / "aisle.svg")))
    shell = Shell()
    _load_at_rest(shell)
    return shell


def _load_at_rest(shell: "Shell") -> None:
    """Once the first page is up, load the code of the rest, so that no first visit waits for it.

    Libraries load in a thread. Our modules define widgets, so they load here, one at each turn.
    """
    from PySide6.QtCore import QTimer

    libraries = Thread(target=lambda: [import_module(name) for name in LATER_LIBRARIES])
    modules = loading_in_steps("annotator.window")

    def step() -> None:
        if libraries.is_alive() or next(modules, None):
            QTimer.singleShot(BETWEEN_STEPS_MS, shell, step)

    def begin() -> None:
        libraries.start()
        step()

    QTimer.singleShot(AT_REST_MS, shell, begin)


def _keep_up_after_errors(shell: "Shell") -> None:
    from annotator.window.runner import log_path

    home().mkdir(parents=True, exist_ok=True)
    log = logging.FileHandler(log_path(), encoding="utf-8", delay=True)
    logging.basicConfig(handlers=[log, logging.StreamHandler()], format="%(asctime)s %(message)s")

    def report(_: type[BaseException], error: BaseException, __: TracebackType | None) -> None:
        if isinstance(error, Refusal):
            shell.runner.refused.emit(error.message)
        elif isinstance(error, KeyboardInterrupt):
            shell.close()
        else:
            shell.runner.report_bug("".join(traceback.format_exception(error)))

    sys.excepthook = report


def _missing_packages(libraries: dict[str, str]) -> str | None:
    missing = " ".join(package for name, package in libraries.items() if not _loads(name))
    if not missing:
        return None
    return (
        "The window needs system libraries that are not installed. On Debian or Ubuntu:\n"
        f"  sudo apt install {missing}"
    )


def _loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True


def _unreachable_display() -> str | None:
    xcb = ctypes.CDLL("libxcb.so.1")
    xcb.xcb_connect.restype = ctypes.c_void_p
    connection = ctypes.c_void_p(xcb.xcb_connect(None, None))
    has_error = xcb.xcb_connection_has_error(connection)
    xcb.xcb_disconnect(connection)
    return f"The display {os.environ['DISPLAY']} does not answer." if has_error else None
