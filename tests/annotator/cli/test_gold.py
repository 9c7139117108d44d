import hashlib
import json

import pytest

from core.coding.rounds.protocol import Protocol
from core.coding.rounds.team import rename_evaluator
from core.coding.standards.publishing import Publishing, judgment_rows
from core.corpus.store.documents import documents_by_key
from core.studies import create_study
from core.tables.columns import InputColumn
from core.tables.reading import open_table
from tests.annotator.cli.running import run, run_json
from tests.judged import judge, judged_round, sentence_text

FORMATS = ["gold.csv", "gold.xlsx", "gold.jsonl"]


@pytest.fixture
def study(study):
    ids = judged_round(study, {"Zoe Quill": "123", "Abe Marsh": "13-"})
    judge(study, "Abe Marsh", ids[1], "3", note="Zoe will say that 'sails late' is praise")
    return study


def gold(study, *options, status=0):
    return run("gold", study.path, *options, status=status)


def exported(study, name, *options):
    path = study.path.parent / name
    gold(study, "--standard", "a", "-o", path, *options)
    with open_table(path, [InputColumn("label")]) as table:
        return [dict(row.cells) for row in table.rows]


def test_json_has_the_promised_keys(study):
    rows = json.loads(gold(study, "--standard", "B", "--level", "coarse", "--json").stdout)["rows"]

    assert [(row["id"], row["text"], row["label"]) for row in rows] == [
        ("doc-1-0:2", sentence_text(0), "fact"),
        ("doc-1-1:2", sentence_text(1), "opinion"),
    ]


def test_the_counts_show_each_evaluators_share_of_a(study):
    lines = [line.split() for line in gold(study).stdout.splitlines()]

    assert ["A", "3", "1", "1", "1", "0", "0", "0", "0"] in lines
    assert ["Zoe", "Quill", "3", "100.0%"] in lines


@pytest.mark.parametrize("name", FORMATS)
def test_an_export_has_each_sentences_source_and_all_its_judgments(study, name):
    row = exported(study, name)[1]

    assert (row["label"], row["document"], row["source"]) == ("positive", "doc-1-1", "Harbour Post")
    assert (row["topic"], row["document.label"]) == ("ferry", "a clash")
    assert [list(judgment.values()) for judgment in json.loads(row["judgments"])] == [
        ["Zoe Quill", "positive", ""],
        ["Abe Marsh", "negative", "Zoe will say that 'sails late' is praise"],
    ]


@pytest.mark.parametrize("name", FORMATS)
@pytest.mark.parametrize(
    ("option", "secrets"),
    [("--pseudonyms", ["Zoe", "Quill", "Abe", "Marsh"]), ("--no-text", ["sails", "licensed"])],
)
def test_nothing_slips_into_a_file_for_publishing(study, name, option, secrets):
    everything = repr(exported(study, name, option)) + gold(study, "--json", option).stdout

    assert [secret for secret in secrets if secret in everything] == []


def test_a_column_that_blocks_were_drawn_across_is_not_published_as_their_topic(study):
    judged_round(study, {"Zoe Quill": "1", "Abe Marsh": "1"}, Protocol(across="author"))

    rows = exported(study, "gold.csv", "--no-text")

    assert [row["topic"] for row in rows] == ["ferry", "ferry", "ferry", ""]


def test_a_licence_holder_can_restore_the_text_and_check_it(study):
    row = exported(study, "gold.csv", "--no-text")[2]

    article = documents_by_key(study, [row["document"]])[row["document"]]
    text = article.text[int(row["start"]) : int(row["end"])]
    assert (text, hashlib.sha256(text.encode()).hexdigest()) == (sentence_text(2), row["sha256"])


def test_a_pseudonym_is_the_same_in_every_file_and_after_a_renaming(study):
    judgments = json.loads(exported(study, "gold.csv", "--pseudonyms")[0]["judgments"])
    rename_evaluator(study, "Zoe Quill", "Zoë")
    columns, rows = judgment_rows(study, Publishing(pseudonyms=True))

    names = [row[columns.index("evaluator")] for row in rows if row[0] == "doc-1-0:2"]
    assert names == [judgment["evaluator"] for judgment in judgments]
    assert len(set(names)) == 2


def test_every_row_of_the_sample_says_that_it_is_made_up(study):
    assert "notice" not in exported(study, "real.csv")[0]
    study.mark_as_sample()

    for row in exported(study, "sample.csv", "--pseudonyms", "--no-text"):
        assert "made-up" in row["notice"]
        assert "model-labelled" in row["notice"]


def test_an_empty_standard_writes_no_file(tmp_path):
    with create_study(tmp_path / "new.aisle") as empty:
        result = gold(empty, "-o", tmp_path / "gold.csv", status=1)

    assert not (tmp_path / "gold.csv").exists()
    assert "No sentence" in result.stderr


def test_judgments_under_pseudonyms_merge_back_as_those_of_the_same_people(study, tmp_path):
    run("export", study.path, "judgments", "-o", tmp_path / "all.csv", "--pseudonyms")

    [file] = run_json("merge", study.path, tmp_path / "all.csv")["files"]

    assert (file["new"], file["unchanged"]) == (0, 5)
    assert file["evaluators"] == ["Zoe Quill", "Abe Marsh"]


@pytest.mark.parametrize("name", FORMATS)
def test_a_standard_joins_its_own_judgments_only_as_a_named_evaluator(study, tmp_path, name):
    gold(study, "-o", path := tmp_path / name)

    assert "may be agreed labels" in run("merge", study.path, path, status=1).stderr
    assert run_json("merge", study.path, path, "--evaluator", "Gold")["new"] == 3
    assert [run_json("merge", tmp_path / "new.aisle", path)["new"] for _ in range(2)] == [3, 0]


def test_exported_judgments_give_the_same_standard_a_in_a_new_study(sample, tmp_path):
    def labels(path):
        return {row["text"]: row["label"] for row in run_json("gold", path)["rows"]}

    run("export", sample, "judgments", "-o", tmp_path / "all.csv")
    run("merge", tmp_path / "new.aisle", tmp_path / "all.csv")

    assert labels(tmp_path / "new.aisle") == labels(sample)


def test_the_adjudicated_export_says_how_many_disagreements_it_leaves_out(study, tmp_path):
    result = gold(study, "--standard", "adjudicated", "-o", tmp_path / "gold.csv")

    assert "leaves out 1 disagreement not yet settled" in result.stderr
