"""Every figure on BABE with its interval, against NLTK's α alone on as many resamples.

Then a team of a hundred with eleven times as many judgments, against BABE, and a study of ten
questions against one of one.
"""

import os
import random
from collections import defaultdict
from itertools import cycle

from nltk.metrics.agreement import AnnotationTask

from benchmarks.harness import DATA, Measure, scratch, seconds
from core.coding.agreement.figures import RESAMPLES
from core.coding.agreement.in_study import study_agreement
from core.coding.agreement.measures import measure_levels, question_from
from core.coding.codebook.labels import Label
from core.coding.codebook.questions import Condition, Kind, Question
from core.coding.judgments import Judgment
from core.coding.merging.judgment_files import read_judgments
from core.merging import merge_files
from core.studies import create_study, set_codebook
from core.study.file import Study
from core.tables.writing import write_table

TARGET = 100
LARGE_TARGET = 15
QUESTIONS, ITEMS = 10, 5000
LARGE_JUDGMENTS, LARGE_TEAM = 200_000, 100

NLTK_RESAMPLES = int(os.environ.get("AISLE_BENCH_NLTK_RESAMPLES", RESAMPLES))
"""With fewer than all, the time is scaled up, and the result says so."""


def run() -> list[Measure]:
    read = read_judgments(DATA / "agreement" / "babe_sg2.csv.gz").rows
    rows = {(row.item, row.evaluator): row for row in read if row.label}.values()
    items = defaultdict(list)
    for row in rows:
        items[row.item].append(row)
    judgments = [
        Judgment(number, number, row.evaluator, row.label)
        for number, item in enumerate(items.values())
        for row in item
    ]
    ours = seconds(lambda: _every_figure(judgments), repeats=5)

    # Drawing a resample is left out of NLTK's time, and is part of ours.
    chance, sentences, theirs = random.Random(0), list(items.values()), 0.0
    for _ in range(NLTK_RESAMPLES):
        drawn = enumerate(chance.choices(sentences, k=len(sentences)))
        triples = [(row.evaluator, number, row.label) for number, item in drawn for row in item]
        theirs += seconds(AnnotationTask(triples).alpha)
    theirs *= RESAMPLES / NLTK_RESAMPLES

    how = "" if NLTK_RESAMPLES == RESAMPLES else f" (extrapolated from {NLTK_RESAMPLES} resamples)"
    return [
        Measure(
            f"all agreement figures on BABE's {len(rows):,} judgments, {RESAMPLES:,} resamples",
            f"{ours:.3f} s against {theirs:.0f} s for NLTK's α{how}: "
            f"{theirs / ours:.0f} times as fast",
            f"{TARGET} times as fast",
            theirs / ours >= TARGET,
        ),
        *(_large_team(judges, ours) for judges in (2, 5, LARGE_TEAM)),
        _ten_questions(),
    ]


def _every_figure(judgments: list[Judgment]) -> object:
    return measure_levels(judgments, question_from(each.label for each in judgments))


def _large_team(judges: int, on_babe: float) -> Measure:
    """Made-up judgments in BABE's three labels, by so many evaluators for each sentence."""
    chance, labels = random.Random(0), "abc"
    judgments = [
        Judgment(
            item, item, f"E{evaluator}", truth if chance.random() < 0.65 else chance.choice(labels)
        )
        for item, truth in enumerate(chance.choices(labels, k=LARGE_JUDGMENTS // judges))
        for evaluator in chance.sample(range(LARGE_TEAM), judges)
    ]
    ours = seconds(lambda: _every_figure(judgments), repeats=3)
    return Measure(
        f"agreement on {len(judgments):,} judgments by {LARGE_TEAM} evaluators, "
        f"{judges} a sentence",
        f"{ours:.2f} s: {ours / on_babe:.1f} times BABE's",
        f"at most {LARGE_TARGET} times",
        ours / on_babe <= LARGE_TARGET,
    )


def _ten_questions() -> Measure:
    """From opening the study to its figures. The questions are of every kind, behind a filter."""
    one, ten = (_time_study(count) for count in (1, QUESTIONS))
    return Measure(
        f"agreement of three evaluators on {ITEMS:,} sentences and {QUESTIONS} questions",
        f"{ten:.2f} s against {one:.2f} s on one: {ten / one:.1f} times as long",
        f"at most {QUESTIONS} times",
        ten / one <= QUESTIONS,
    )


def _time_study(count: int) -> float:
    chance, labels = random.Random(0), tuple(Label(it, "", "") for it in "12345")
    questions = [
        Question(
            labels,
            name=f"q{place}",
            kind=kind,
            asked_if=Condition("q0", tuple("1234")) if place else None,
        )
        for place, kind in zip(range(count), cycle(Kind))
    ]

    def answer(question: Question, truth: int) -> str:
        given = {
            str(truth if chance.random() < 0.7 else chance.randint(1, 5))
            for _ in range(1 + question.is_multiple)
        }
        return ";".join(given)

    rows = []
    for item in range(ITEMS):
        truths = [chance.randint(1, 5) for _ in questions]
        rows += [
            [f"Sentence {item}.", name, *map(answer, questions, truths)]
            for name in ("Ann", "Bob", "Cy")
        ]
    table, path = scratch() / f"{count}-questions.csv", scratch() / f"{count}-questions.aisle"
    write_table(table, ["text", "evaluator", *(each.name for each in questions)], rows)
    with create_study(path) as study:
        set_codebook(study, questions)
        merge_files(study, [table])

    def measure() -> None:
        with Study(path) as study:
            study_agreement(study)

    return seconds(measure, repeats=3)
