"""The longest that the window is deaf while a user visits each page of a large study."""

import random
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from annotator.window.launch import new_shell  # before Qt, as in a real launch
from benchmarks.harness import Measure, real_study
from core.coding.judgments import Answer
from core.coding.rounds.drawing import draw_blocks
from core.coding.rounds.protocol import Protocol, numbered_evaluators
from core.coding.store.judgments import add_answer
from core.study.file import Study

LONGEST_STALL_MS = 100
AT_REST_SECONDS = 0.5


def run() -> list[Measure]:
    """In a new process, since a page's first visit also loads its code."""
    command = [sys.executable, "-m", __name__, str(_judged_study())]
    lines = subprocess.check_output(command, text=True).splitlines()
    return [
        Measure(
            f"the longest stall at 200,000 judgments: {action}",
            f"{stall} ms of processor time",
            f"at most {LONGEST_STALL_MS} ms",
            int(stall) <= LONGEST_STALL_MS,
        )
        for stall, action in (line.split(" ", 1) for line in lines)
    ]


def _judged_study() -> Path:
    """The real study, with four more rounds in which 5 of 100 people judge each sentence."""
    path, chance = real_study(), random.Random(0)
    with Study(path) as study:
        for seed in range(1, 5):
            protocol = Protocol(documents=2500, overlap=400, seed=seed)
            draw_blocks(study, protocol, numbered_evaluators(100))
        with study.transaction():
            for evaluator, sentence in study.rows(
                "SELECT evaluator_id, sentence_id FROM assignments"
            ):
                label = chance.choice(["fact", "fact", "positive", "negative"])
                add_answer(study, evaluator, sentence, Answer(label))
    return path


def _visit_every_page(study: Path) -> None:
    from PySide6.QtWidgets import QApplication

    from annotator.window.pages import PAGES

    shell = new_shell()
    shell.show_start()
    shell.show()

    def measure(name: str, action: Callable[[], object]) -> None:
        longest, busy_at = 0.0, time.monotonic()
        while time.monotonic() - busy_at < AT_REST_SECONDS:
            start = time.thread_time()
            action()
            QApplication.processEvents()
            longest, action = max(longest, time.thread_time() - start), bool
            busy_at = time.monotonic() if shell.is_busy else busy_at
            time.sleep(0.002)
        print(round(longest * 1000), name, flush=True)

    measure("opening it on Study", partial(shell.open, study))
    for page in PAGES[1:]:
        measure(f"the first visit to {page.title()}", partial(shell.view.show_page, page))
    for page in PAGES:
        with Study(study) as other:
            other.set_setting("written from outside", page)
        measure(f"{page.title()} after a write", partial(shell.view.show_page, page))
    measure("changing the theme", partial(shell.set_dark, True))
    shell.close()


if __name__ == "__main__":
    _visit_every_page(Path(sys.argv[1]))
