"""A result is stale once anything that it read has changed, and not before."""

import csv
import json
import shutil

import pytest

from core.coding.codebook.labels import Label
from core.coding.judgments import Ruling
from core.coding.rounds.team import drop_sentences, exclude
from core.coding.standards.settling import rule
from core.coding.store.codebook import load_question
from core.coding.store.evaluators import evaluator_names
from core.evaluating import EvaluationRequest, evaluate, stored_evaluations
from core.importing import import_files
from core.models.review.correcting import Reviewer
from core.models.runs import Task
from core.models.store.runs import current_run, current_runs
from core.study.file import Study
from core.undoing import undo
from tests.conftest import PROJECT
from tests.judged import judge, set_labels

SAMPLE = PROJECT / "resources" / "sample"
OF_LABELS = {Task.SENTENCES, Task.POLARITY}
OF_ARTICLES = {*OF_LABELS, Task.DOCUMENTS}


@pytest.fixture
def study(sample):
    with Study(sample) as opened:
        yield opened


def import_articles(study, change):
    lines = (SAMPLE / "articles.jsonl").read_text(encoding="utf-8").splitlines()
    articles = [it | change(it) for it in map(json.loads, lines)]
    path = study.path.with_name("again.jsonl")
    path.write_text("\n".join(map(json.dumps, articles)), encoding="utf-8")
    import_files(study, [path])


def retype(study):
    import_articles(study, lambda it: {"type": "letter" if it["type"] == "news" else "news"})


def add_article(study):
    import_articles(
        study, lambda it: {"id": "late", "text": "It came late."} if it["id"] == "ferry-01" else {}
    )


def change_a_vote(study):
    with (SAMPLE / "debates.csv").open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    for row in rows:
        if (row["debate"], row["speaker"]) == (rows[0]["debate"], rows[0]["speaker"]):
            row["vote"] = "no" if row["vote"] == "yes" else "yes"
    with (path := study.path.with_name("again.csv")).open(
        "w", encoding="utf-8", newline=""
    ) as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        writer.writerows(rows)
    import_files(study, [path])


def change_the_codebook(study):
    labels = list(load_question(study))
    set_labels(study, [*labels, Label("irony", "Irony", "8")])


def drawn(study):
    return study.value("SELECT min(sentence_id) FROM draws")


def someone(study):
    return next(iter(evaluator_names(study).values()))


CHANGES = {
    "the same articles": (lambda study: import_articles(study, lambda _: {}), set()),
    "other headlines": (lambda study: import_articles(study, lambda _: {"title": "New"}), set()),
    "a note": (lambda study: Reviewer(study).set_note(1, "Look again"), set()),
    "other types": (retype, OF_ARTICLES),
    "other splits": (lambda it: import_articles(it, lambda _: {"split": "test"}), OF_ARTICLES),
    "another article": (add_article, {*OF_ARTICLES, Task.WORDS}),
    "a judgment": (lambda study: judge(study, "Newcomer", drawn(study), "1"), OF_LABELS),
    "a ruling": (lambda study: rule(study, drawn(study), Ruling("mixed")), OF_LABELS),
    "a correction": (lambda study: Reviewer(study).correct(1, "mixed"), OF_LABELS),
    "an exclusion": (lambda study: exclude(study, someone(study)), OF_LABELS),
    "a dropped sentence": (lambda study: drop_sentences(study, [drawn(study)]), OF_LABELS),
    "another label": (change_the_codebook, OF_LABELS),
    "another vote": (change_a_vote, {Task.STANCE}),
}


@pytest.mark.parametrize("name", CHANGES)
def test_a_change_outdates_the_results_that_read_it_and_no_others(study, name):
    change, outdated = CHANGES[name]

    change(study)

    runs = current_runs(study, *Task)
    assert {it.evaluation.task for it in stored_evaluations(study) if it.is_stale} == outdated
    assert [it.is_stale for it in runs] == [it.model.task in outdated for it in runs]


def test_a_result_from_before_an_undo_is_stale_after_it(study):
    retype(study)
    evaluate(study, EvaluationRequest(Task.DOCUMENTS))

    def is_stale():
        (stored,) = (it for it in stored_evaluations(study) if it.evaluation.task is Task.DOCUMENTS)
        return stored.is_stale

    assert not is_stale()
    undo(study)
    assert is_stale()


def test_an_upgrade_leaves_a_current_result_current_until_its_inputs_change(tmp_path):
    saved = PROJECT / "tests" / "whole" / "format-2" / "study.aisle"
    with Study(tmp_path / shutil.copy(saved, tmp_path)) as study:
        assert [it.is_stale for it in stored_evaluations(study)] == [False, False]
        assert current_run(study, Task.SENTENCES).is_stale  # labels came after it

        retype(study)

        stale = [it.evaluation.task for it in stored_evaluations(study) if it.is_stale]
        assert stale == [Task.SENTENCES]
