import pytest

from core.models.runs import Task
from core.results import study_results
from core.study.file import Study
from tests.annotator.cli.running import run_json


@pytest.fixture
def results(sample):
    with Study(sample) as study:
        return {it.task: it.scored[-1] for it in study_results(study)}


def published(table, key="published"):
    return {
        (row.name, *(row.cells[it] for it in ("standard", "class") if it in row.cells)): cell.value
        for row in table.rows
        if (cell := row.cells.get(key))
    }


def test_each_figure_of_2003_stands_beside_the_method_and_standard_that_it_is_for(results):
    every_type, two_types, _ = results[Task.DOCUMENTS].tables
    sentences, by_class, *_ = results[Task.SENTENCES].tables
    best = "multiple-bayes-5"

    assert (published(every_type), published(two_types)) == ({("bayes",): 0.97}, {("bayes",): 0.96})
    # The mean of 2·0.13·0.42 / 0.55 and 2·0.92·0.70 / 1.62.
    assert published(sentences)[best, "a"] == 0.5
    assert published(by_class, "published_recall")[best, "b", "fact"] == 0.44
    assert published(by_class, "published_precision")["similarity-score", "a", "opinion"] == 0.49
    assert published(results[Task.POLARITY].tables[0]) == {
        ("adjectives+adverbs+verbs", "a"): 0.68,
        ("adjectives+adverbs+verbs", "b"): 0.9,
    }


def test_every_row_has_a_plain_name_and_every_task_one_baseline(results):
    for scored in results.values():
        for table in scored.tables:
            plain = table.without_codes()
            assert table.key == "links" or all(it.heading != it.name for it in plain.rows)
        for table in scored.leaders:
            names = [it.name for it in table.rows if it.cells.get("standard", "a") == "a"]
            assert names in (["tuned", "majority"], ["tuned", "starter", "majority"])


def test_each_of_the_samples_newspapers_has_a_share(sample):
    _, *papers = run_json("shares", sample, "--by", "source")["rows"]

    assert [it["share"] is not None for it in papers] == [True] * 3
