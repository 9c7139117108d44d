"""Keeps a study's log in place for a process whose own locks can't be trusted.

On POSIX, closing any handle of a file drops all of that process's locks on it, and a file dialog
opens every file that it lists, to choose an icon. The next program to leave the study would think
itself the last and delete the log, while the window went on writing labels into it.
So a second process, which opens nothing else, holds the study open too.

It also moves the log into the main file every second. A writer does so at each commit, but can't
while another process is reading, and the window may then stay idle for hours.
"""

import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from core.base.files import is_open_study

_HOLD_OPEN = """
import signal, sqlite3, sys, threading
signal.signal(signal.SIGINT, signal.SIG_IGN)
study = sqlite3.connect(sys.argv[1])
study.execute("PRAGMA user_version").fetchall()
print(flush=True)
window = threading.Thread(target=sys.stdin.read)
window.start()
while window.is_alive():
    try:
        study.execute("PRAGMA wal_checkpoint(PASSIVE)").fetchall()
    except sqlite3.Error:  # a full disk, which the window reports on its next write
        pass
    window.join(1)
study.close()
"""


@contextmanager
def wal_kept(path: Path) -> Iterator[Callable[[], object]]:
    """Start the keeper, and yield a function that waits until it holds the study.

    The keeper ends when its standard input does, so it can't outlive a crash.
    """
    if not is_open_study(path):
        yield lambda: None
        return
    command = [sys.executable, "-I", "-S", "-c", _HOLD_OPEN, str(path.resolve())]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as keeper:
        assert keeper.stdout
        yield keeper.stdout.readline
