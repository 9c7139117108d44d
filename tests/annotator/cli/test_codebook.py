import pytest

from tests.annotator.cli.running import run, run_json
from tests.judged import judged_round


@pytest.fixture
def table(tmp_path):
    def write(text):
        (path := tmp_path / "labels.csv").write_text(text, encoding="utf-8")
        return path

    return write


def test_a_table_makes_a_study_and_gets_names_and_keys(table, tmp_path):
    labels = table("Label;Key;Group;Means\nclaim;;Said;Fact\nhedge;H;said.;\nother;;;\n")

    result = run_json("codebook", tmp_path / "new.aisle", "--set", labels)

    assert [(row["name"], row["key"], row["means"]) for row in result["rows"]] == [
        ("Claim", "1", "fact"),
        ("Hedge", "H", None),
        ("Other", "2", None),
    ]
    assert result["levels"]["coarse"] == ["Said", "other"]


def test_a_bad_table_leaves_no_study(table, tmp_path):
    labels = table("label,means\nclaim,true\nhedge,\n")

    refused = run("codebook", tmp_path / "new.aisle", "--set", labels, status=1)

    assert "row 2, has “true” under means" in refused.stderr
    assert not (tmp_path / "new.aisle").exists()


@pytest.mark.parametrize("suffix", [".csv", ".xlsx", ".jsonl"])
def test_an_exported_codebook_reads_back_the_same(study, tmp_path, suffix):
    exported = run_json("codebook", study.path, "-o", tmp_path / f"labels{suffix}")
    run("codebook", study.path, "--preset", "fact-opinion")

    assert run_json("codebook", study.path, "--set", tmp_path / f"labels{suffix}") == exported


def test_a_label_is_merged_from_the_command_line(study):
    judged_round(study, {"Ann": "15", "Bo": "16"})

    for _ in range(2):
        result = run_json("codebook", study.path, "--rename", "mixed=undetermined")

    assert result["former"] == {"mixed": "undetermined"}
    assert len(result["rows"]) == 6
    assert run_json("agreement", study.path)["fine"]["alpha"] == 1


@pytest.mark.slow
def test_babes_own_labels_give_its_alpha_as_a_codebook(real_data, table, tmp_path):
    judgments, path = real_data / "agreement" / "babe_sg2.csv.gz", tmp_path / "babe.aisle"
    labels = run_json("agreement", judgments)["fine"]["per_label"]
    run("codebook", path, "--set", table("\n".join(["label", *labels])))

    run("merge", path, judgments)

    result = run_json("agreement", path)
    assert len(result["fine"]["per_label"]) == 3
    assert round(result["fine"]["alpha"], 3) == 0.416
    assert "coarse" not in result
