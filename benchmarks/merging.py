"""Merging a large table of judgments, against reading it and inserting its rows."""

import csv
import random
import sqlite3
from contextlib import closing
from pathlib import Path

from benchmarks.harness import Measure, scratch, seconds
from core.merging import merge_files
from core.studies import create_study
from core.study.file import Study
from core.undoing import undo

TARGET = 4
JUDGMENTS, EVALUATORS, PER_SENTENCE = 200_000, 100, 10
REPEATS = 3


def run() -> list[Measure]:
    table = _write_table(scratch() / "judgments.csv")
    bare, ours = [], []
    for _ in range(REPEATS):  # in turn, so that a busy machine slows both alike
        bare.append(seconds(lambda: _read_and_insert(table)))
        with create_study(path := scratch() / "merged.aisle") as study:
            ours.append(seconds(lambda: merge_files(study, [table])))
    with Study(path) as study:
        again = seconds(lambda: merge_files(study, [table]))
        undoing = seconds(lambda: undo(study, 1))

    ratio = min(ours) / min(bare)
    return [
        Measure(
            f"merging {JUDGMENTS:,} judgments by {EVALUATORS} evaluators into an empty study",
            f"{min(ours):.1f} s against {min(bare):.1f} s for a bare read and insert: "
            f"{ratio:.1f} times",
            f"at most {TARGET} times",
            ratio <= TARGET,
        ),
        Measure("merging them again", f"{again:.1f} s"),
        Measure("undoing the first merge, whose judgments the second supplies", f"{undoing:.1f} s"),
    ]


def _write_table(path: Path) -> Path:
    chance = random.Random(0)
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["text", "evaluator", "label"])
        for number in range(JUDGMENTS // PER_SENTENCE):
            text = f"The council said that ferry {number} would sail again before the winter."
            for evaluator in chance.sample(range(EVALUATORS), PER_SENTENCE):
                label = chance.choice(["fact", "positive", "negative", "neutral"])
                writer.writerow([text, f"Evaluator {evaluator}", label])
    return path


def _read_and_insert(table: Path) -> None:
    """With the one index that finds a sentence's judgments, and no checks."""
    with (
        table.open(encoding="utf-8", newline="") as file,
        closing(sqlite3.connect(scratch() / "bare.db")) as database,
        database,
    ):
        database.execute("CREATE TABLE judgments (text, evaluator, label)")
        database.execute("CREATE INDEX by_sentence ON judgments (text, evaluator)")
        database.executemany(
            "INSERT INTO judgments VALUES (:text, :evaluator, :label)", csv.DictReader(file)
        )
