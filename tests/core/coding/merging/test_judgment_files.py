import json
from collections import Counter
from pathlib import Path

import pytest

from core.base.errors import Refusal
from core.coding.merging.judgment_files import read_judgments
from core.coding.merging.rows import ReadingOptions

EXPORTS = sorted(Path(__file__).with_name("exports").iterdir())


@pytest.fixture
def read(tmp_path):
    def read(content, name="table.csv", **options):
        (tmp_path / name).write_text(content, encoding="utf-8")
        return read_judgments(tmp_path / name, ReadingOptions(**options))

    return read


def latest(file):
    """Each evaluator's last label for each item."""
    return list({(row.item, row.evaluator): row for row in file.rows if row.label}.values())


def by_item(file):
    items = {}
    for row in latest(file):
        items.setdefault(row.item, {})[row.evaluator] = row.label
    return list(items.values())


@pytest.mark.parametrize("export", EXPORTS, ids=lambda path: path.name)
def test_cancelled_ignored_empty_and_predicted_are_not_judgments(export):
    assert [list(labels.values()) for labels in by_item(read_judgments(export))] == [
        ["fact", "fact"],
        ["negative", "negative"],
        ["positive", "positive"],
        ["neutral", "fact"],
        ["fact"],
    ]


@pytest.mark.parametrize(
    ("name", "judgments", "items", "evaluators", "labels"),
    [
        ("artstein_poesio_example.txt", 200, 100, 2, 3),
        ("fleiss1971_diagnoses.csv", 180, 30, 6, 5),
        ("krippendorff_4x12.csv", 41, 12, 4, 5),
        ("babe_sg2.csv.gz", 18_361, 3_690, 8, 3),  # three sentences differ only by a final space
    ],
)
def test_published_tables_are_read_as_they_are(
    real_data, name, judgments, items, evaluators, labels
):
    rows = latest(read_judgments(real_data / "agreement" / name))

    assert len(rows) == judgments
    assert len({row.item for row in rows}) == items
    assert len({row.evaluator for row in rows}) == evaluators
    assert len({row.label for row in rows}) == labels


@pytest.mark.parametrize(
    "content",
    [
        "text,evaluator,label\nOne,a,x\nOne,b,y\nTwo,a,y\nTwo,b,\n",
        "Item;Coder;Category\n1;a;x\n1;b;y\n2;A ;y\n2;b;NA\n",
        "id,text,annotator,label\n1,One,a,x\n2,One,b,y\n3,Two,a,y\n",
        "Our study\n\nsentence,a,b\nOne,x,y\nTwo,y,-\n",
        ",id,source,a,b\n0,s1,Post,x,y\n1,s2,Sun,y,\n",
        "Our study,\na,b\nx,y\ny,\n",
        "a\t1\tx\nb\t1\ty\na\t2\ty\n",
    ],
    ids=["long", "aliases", "row ids", "wide", "metadata", "only raters", "no header"],
)
def test_a_table_reads_the_same_in_any_shape(read, content):
    assert by_item(read(content)) == [{"a": "x", "b": "y"}, {"a": "y"}]


def test_a_column_that_holds_no_labels_is_left_out_and_named(read):
    file = read("text,Ann,Bob,outlet\nOne,x,x,Post\nTwo,y,x,Post\n")

    assert {row.evaluator for row in latest(file)} == {"Ann", "Bob"}
    assert "not read as labels: “outlet”" in file.notes[0]


def test_a_column_of_numbers_with_gaps_means_the_same_after_passing_through_pandas(read):
    assert by_item(read("unit,a,b\n1,10,10.0\n2,20,\n")) == [{"a": "10", "b": "10"}, {"a": "20"}]


def test_ids_tell_apart_two_items_with_one_text(read):
    file = read("id,text,a,b\n1,Yes.,x,x\n2,Yes.,y,y\n")

    assert by_item(file) == [{"a": "x", "b": "x"}, {"a": "y", "b": "y"}]


def test_two_texts_that_one_evaluator_judged_are_two_items_however_alike(read):
    file = read("text;coder;label\nLet's eat, Ann;a;x\nLet's eat Ann;a;y\n")

    assert by_item(file) == [{"a": "x"}, {"a": "y"}]


def test_files_that_number_their_rows_differently_agree_on_the_item(read):
    ann = latest(read("id,text,label\n1,One,x\n2,Two,y\n", "Ann.csv"))
    bob = latest(read("id,text,label\n1,Two,y\n2,One,x\n", "Bob.csv"))

    assert {row.evaluator for row in ann + bob} == {"Ann", "Bob"}
    assert set(Counter((row.item, row.label) for row in ann + bob).values()) == {2}


def test_columns_can_be_named(read):
    file = read(
        "Satz,Wer,Was\nEins,a,x\n", columns={"text": "Satz", "evaluator": "Wer", "label": "Was"}
    )

    assert by_item(file) == [{"a": "x"}]


def test_of_a_tools_two_answers_the_later_in_time_counts(read):
    lines = [
        {"text": "One", "accept": [label], "answer": "accept", "_timestamp": time}
        for label, time in [("y", 1_700_000_100), ("x", 1_700_000_000)]
    ]

    assert by_item(read("\n".join(map(json.dumps, lines)), "Ann.jsonl")) == [{"Ann": "y"}]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("text,evaluator\nOne,a\n", "no column called label"),
        ("evaluator,label\na,x\n", "no column called text"),
        ("text,evaluator,label\nOne,a,x\nTwo,,y\n", "row 3, has a label but no evaluator"),
        ("text,evaluator,label\nOne,a,x\n,b,y\n", "row 3, has a label but neither a text nor"),
        ("text,a,b,label\nOne,x,x,x\n", "has a column “label”, and labels in “a” and “b”"),
        (
            "text,a,b,c\nOne,x,x,ex\nTwo,x,y,why\nThree,y,y,why\n",
            "“c”, which may be something other",
        ),
        ("x,x,y\nx,x,y\ny,y,y\nx,x,x\n", "no header"),
        ('[{"data": {"text": "One"}, "annotations": [3]}]', "not a task as Label Studio"),
    ],
)
def test_an_ambiguous_file_is_refused_with_the_cause(read, content, cause):
    with pytest.raises(Refusal, match=cause):
        read(content)


def test_a_table_past_the_limit_is_refused(read, monkeypatch):
    monkeypatch.setattr("core.coding.merging.judgment_files.MOST_ROWS", 2)

    with pytest.raises(Refusal, match="more than 2 rows"):
        read("id,label\n1,x\n2,x\n3,x\n")


def test_one_name_is_not_given_to_several_peoples_work(read):
    with pytest.raises(Refusal, match="holds the work of a and b"):
        read("text,a,b\nOne,x,x\n", evaluator="Ann")


def test_work_with_a_reason_for_rejecting_it_is_left_out(read):
    table = "text,worker,label,Reject\nOne,a,x,\nOne,b,x,Too quick\nOne,c,y,FALSE\n"

    assert by_item(read(table)) == [{"a": "x", "c": "y"}]
