"""The longest that the window is deaf while a user visits each page of a large study."""

import random
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from annotator.window.launch import new_shell  # before Qt, as in a real launch
from benchmarks.harness import ARTICLES, Measure, command_cost, real_study, scratch
from core.coding.codebook.editing import change_codebook, read_codebook
from core.coding.judgments import Answer
from core.coding.rounds.drawing import draw_blocks
from core.coding.rounds.labelling import open_seats
from core.coding.rounds.protocol import Protocol, numbered_evaluators
from core.coding.store.codebook import load_codebook
from core.coding.store.judgments import add_answer
from core.study.file import Study

LONGEST_STALL_MS = 100
AT_REST_SECONDS = 0.5


def run() -> list[Measure]:
    studies = {
        "200,000 judgments": _judged_study(),
        "a block of 50,000 answers": _lone_coders_study(),
    }
    return [
        Measure(
            f"the longest stall with {name}: {action}",
            f"{stall} ms of processor time",
            f"at most {LONGEST_STALL_MS} ms",
            int(stall) <= LONGEST_STALL_MS,
        )
        for name, study in studies.items()
        for stall, action in _stalls(study)
    ]


def _stalls(study: Path) -> list[list[str]]:
    """In a new process, since a page's first visit also loads its code."""
    printed = subprocess.check_output([sys.executable, "-m", __name__, str(study)], text=True)
    return [line.split(" ", 1) for line in printed.splitlines()]


def _judged_study() -> Path:
    """The real study, with four more rounds in which 5 of 100 people judge each sentence."""
    path = real_study()
    with Study(path) as study:
        for seed in range(1, 5):
            protocol = Protocol(documents=2500, overlap=400, seed=seed)
            draw_blocks(study, protocol, numbered_evaluators(100))
        _answer_everything(study)
    return path


def _lone_coders_study() -> Path:
    """The articles, with ten questions that one person has answered about 5,000 sentences."""
    path = scratch() / "lone.aisle"
    table = path.with_suffix(".csv")
    rows = (f"q{number},{label}" for number in range(10) for label in ("yes", "no", "unsure"))
    table.write_text("\n".join(["question,label", *rows]), encoding="utf-8")
    command_cost("import", path, ARTICLES)
    with Study(path) as study:
        change_codebook(study, read_codebook(table)[0], {})
        draw_blocks(study, Protocol(documents=1250, shows_context=True), ["Ann"])
        _answer_everything(study)
    return path


def _answer_everything(study: Study) -> None:
    chance, codebook = random.Random(0), load_codebook(study)
    with study.transaction():
        for evaluator, sentence in study.rows("SELECT evaluator_id, sentence_id FROM assignments"):
            for question in codebook:
                answer = Answer(chance.choice(question.labels[:3]).label)
                add_answer(study, evaluator, sentence, answer, question.id)


def _visit_every_page(study: Path) -> None:
    from PySide6.QtWidgets import QApplication

    from annotator.window.memory import settings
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

    with Study(study) as first:  # as if its first block had been chosen on Label before
        seat = open_seats(first)[0]
        settings().setValue(f"evaluator/{first.uid}", f"{seat.round.number} {seat.block.evaluator}")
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
