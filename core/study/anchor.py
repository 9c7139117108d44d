"""Keeps a study's log in place for a process whose own locks can't be trusted.

On POSIX, closing any handle of a file drops all of that process's locks on it, and a file dialog
opens every file that it lists, to choose an icon. The next program to leave the study would think
itself the last and delete the log, while the window went on writing labels into it.
So a second process, which opens nothing else, holds the study open too.
"""

import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from core.records.files import is_open_study

_HOLD_OPEN = """
import signal, sqlite3, sys
signal.signal(signal.SIGINT, signal.SIG_IGN)
study = sqlite3.connect(sys.argv[1])
study.execute("PRAGMA user_version").fetchall()
print(flush=True)
sys.stdin.read()
study.close()
"""


@contextmanager
def anchored(path: Path) -> Iterator[None]:
    """The anchor ends when its standard input does, so it can't outlive a crash."""
    if sys.platform == "win32" or not is_open_study(path):
        yield
        return
    command = [sys.executable, "-I", "-S", "-c", _HOLD_OPEN, str(path.resolve())]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as anchor:
        assert anchor.stdout
        anchor.stdout.readline()
        yield
