"""Ending a child process together with its parent."""

import multiprocessing
import os
import threading


def end_with_parent() -> None:
    """From now on, this process ends when its parent does, even if the parent is killed."""
    parent = multiprocessing.parent_process()
    assert parent

    def wait_and_end() -> None:
        parent.join()
        os._exit(1)

    threading.Thread(target=wait_and_end, daemon=True).start()
