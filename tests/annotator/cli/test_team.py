"""The commands by which a team produces judgments: blocks, packets, merge and team."""

import random
from collections import Counter
from itertools import pairwise
from pathlib import Path

import pytest

from core.coding.codebook.labels import Meaning
from core.coding.rounds.labelling import open_packet
from core.studies import create_study
from core.study.file import Study
from core.tables.writing import write_table
from tests.annotator.cli.running import pasted, run, run_json
from tests.core.coding.town import add_town, fill_sheet, read_sheet

BLOCKS = ["blocks", "s.aisle", "--topic", "night bus", "--documents", "5", "--overlap", "2"]
PAIR = ["--evaluator", "Ann", "--evaluator", "Bob"]


@pytest.fixture(autouse=True)
def _in_a_folder_with_a_study(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with create_study(Path("s.aisle")) as study:
        add_town(study)


def test_a_preview_draws_nothing_and_a_second_draw_changes_nothing():
    preview = run_json(*BLOCKS, *PAIR, "--preview")
    assert (preview["topics"], preview["shared"]) == ({"night bus": 15}, 4)
    assert run_json("team", "rounds", "s.aisle") == {"rounds": []}

    assert "20 sentences in 2 blocks, 4 of them shared" in run(*BLOCKS, *PAIR).stdout
    assert "drawn before" in run(*BLOCKS, *PAIR).stderr
    assert len(run_json("team", "rounds", "s.aisle")["rounds"]) == 1


def test_there_are_ten_blocks_unless_evaluators_are_named_and_all_can_judge_everything():
    blocks = run_json(*BLOCKS, "--overlap", "all")["blocks"]

    assert [block["size"] for block in blocks] == [20] * 10


def test_sheets_go_out_and_come_back_with_their_changes_listed():
    run(*BLOCKS, *PAIR)
    run("packets", "s.aisle", "out", "--format", "csv")
    sheet = fill_sheet(Path("out/Ann.csv"), ["1", "2"])

    merged = run_json("merge", "s.aisle", "out")
    changed = run("merge", "s.aisle", fill_sheet(sheet, ["3"]))

    assert (merged["new"], merged["changed"], merged["missing"]) == (2, 0, 22)
    assert f"Ann, Fact to Negative: {read_sheet(sheet)[0]['text']}" in changed.stdout


def test_a_merge_creates_its_study_unless_it_is_refused():
    Path("set.csv").write_text("Sentence,Label\nIt rained.,OBJ\n")

    assert "--map" in run("merge", "new.aisle", "set.csv", status=1).stderr
    assert not Path("new.aisle").exists()

    run("merge", "new.aisle", "set.csv", "--evaluator", "set", "--map", "OBJ=fact")
    [row] = run_json("gold", "new.aisle", "--standard", "a")["rows"]
    assert (row["text"], row["label"]) == ("It rained.", "fact")


def test_exported_judgments_merge_back_unchanged_and_into_a_new_study():
    run(*BLOCKS, *PAIR)
    run("packets", "s.aisle", "out", "--format", "csv")
    run("merge", "s.aisle", *(fill_sheet(p, "123456712345") for p in Path("out").glob("*.csv")))
    run("export", "s.aisle", "judgments", "-o", "all.xlsx")

    back = run_json("merge", "s.aisle", "all.xlsx")
    fresh = run_json("merge", "new.aisle", "all.xlsx")

    assert (back["new"], back["changed"], back["added_sentences"]) == (0, 0, 0)
    assert (fresh["new"], fresh["added_sentences"]) == (24, 20)


def test_a_team_is_looked_after_from_the_command_line():
    Path("rules.md").write_text("# Régles\n", encoding="utf-8")
    run("team", "guidelines", "s.aisle", "--set", "rules.md")
    assert run("team", "guidelines", "s.aisle").stdout == "# Régles\n"
    run(*BLOCKS, *PAIR)
    run("packets", "s.aisle", "out", "--format", "csv")
    run("team", "rename", "s.aisle", "Ann", "Anna")
    run("merge", "s.aisle", fill_sheet(Path("out/Ann.csv"), ["0", "0", "1"]))

    first, second = run_json("team", "flagged", "s.aisle")["rows"]
    run("team", "replace", "s.aisle", first["id"])
    assert "Dropped 1 sentence" in run("team", "drop", "s.aisle").stderr
    run("team", "restore", "s.aisle", second["id"])
    run("team", "drop", "s.aisle", "nothing:1", status=1)
    assert "Cy takes over 10" in run("team", "reassign", "s.aisle", "Anna", "--to", "Cy").stdout
    run("team", "discard", "s.aisle", "1", status=1)
    run("team", "close", "s.aisle", "1")

    [round] = run_json("team", "rounds", "s.aisle")["rounds"]
    assert (round["is_closed"], round["sentences"], round["dropped"]) == (True, 20, 1)
    assert [block["evaluator"] for block in round["blocks"]] == ["Anna", "Bob", "Cy"]


@pytest.mark.slow
def test_the_papers_whole_protocol_on_real_articles(real_data):
    topics = ["gun control", "immigration", "social security", "health care"]
    run("import", "real.aisle", real_data / "news" / "articles.jsonl.gz")
    run("blocks", "real.aisle", *(f"--topic={topic}" for topic in topics))
    paths = [Path(each["path"]) for each in run_json("packets", "real.aisle", "out")["packets"]]

    chance = random.Random(0)
    given, blocks = {}, []
    for path in paths:
        with open_packet(path) as packet:
            blocks.append([item.text for item in packet.items])
            for text in blocks[-1]:
                label = chance.choice([Meaning.FACT, Meaning.POSITIVE, Meaning.NEGATIVE])
                given.setdefault(text, []).append(label)
                packet.label(label, seconds=5)

    assert [len(set(block)) for block in blocks] == [50] * 10
    assert Counter(map(len, given.values())) == {1: 300, 2: 100}
    assert {len(set(a) & set(b)) for a, b in pairwise([*blocks, blocks[0]])} == {10}
    with Study(Path("real.aisle")) as study:
        drawn = study.rows("SELECT * FROM draws JOIN sentences ON id = sentence_id")
    assert Counter(row["topic"] for row in drawn) == dict.fromkeys(topics, 100)
    assert max(Counter(row["document_id"] for row in drawn).values()) == 4

    for path in chance.sample(paths * 2, 20):
        run("merge", "real.aisle", path)

    def standard(name, level):
        run("gold", "real.aisle", "--standard", name, "--level", level, "-o", "gold.csv")
        return {row["text"].lstrip("'"): row["label"] for row in read_sheet(Path("gold.csv"))}

    given = {text.lstrip("'"): labels for text, labels in given.items()}
    twice = {text: labels for text, labels in given.items() if len(labels) == 2}
    agreed = {text: a for text, (a, b) in twice.items() if a == b}
    assert standard("a", "fine") == {text: labels[0] for text, labels in given.items()}
    assert standard("b", "fine") == agreed
    assert standard("b", "coarse") == {
        text: a.coarse for text, (a, b) in twice.items() if a.coarse == b.coarse
    }
    fine = run_json("agreement", "real.aisle")["fine"]
    assert (fine["items"], fine["observed"]) == (100, pytest.approx(len(agreed) / 100))


@pytest.mark.parametrize("lost", [1, 3])
def test_a_sheet_that_lost_ids_makes_no_evaluator_of_its_file_name(lost):
    run(*BLOCKS, *PAIR)
    run("packets", "s.aisle", "out", "--format", "csv")
    rows = read_sheet(Path("out/Ann.csv"))[:3]
    cells = [(row["id"] * (n >= lost), row["text"], "1") for n, row in enumerate(rows)]
    write_table(Path("done.csv"), ["id", "text", "label"], cells)

    command = ["merge", "s.aisle", "done.csv"]
    if lost == len(rows):
        command = pasted(*command)["“done” is Ann"]
    [file] = run_json(*command)["files"]
    assert (file["evaluators"], file["new"]) == (["Ann"], 3)


@pytest.mark.parametrize("command", [["merge", "s.aisle"], ["agreement"]])
def test_two_peoples_files_of_one_name_are_not_taken_for_one_persons(command):
    for folder, label in [("back/ann", "fact"), ("back/bob", "neutral")]:
        Path(folder).mkdir(parents=True)
        write_table(Path(folder, "labels.csv"), ["text", "label"], [("It rained.", label)])

    answer = pasted(*command, "back")["The evaluators are “ann” and “bob”"]
    assert "2 people (ann and bob)" in run(*answer).stderr


@pytest.mark.parametrize("format", ["csv", "xlsx", "jsonl"])
def test_an_export_never_replaces_an_evaluators_sheet(format):
    run(*BLOCKS, *PAIR)
    run("packets", "s.aisle", "out", "--format", format)
    sheet = Path(f"out/Ann.{format}")
    sent = sheet.read_bytes()

    assert "would be lost" in run("export", "s.aisle", "judgments", "-o", sheet, status=1).stderr
    assert sheet.read_bytes() == sent


def test_articles_are_exported_before_they_are_predicted():
    run("export", "s.aisle", "articles", "-o", "all.csv")

    assert [row["predicted"] for row in read_sheet(Path("all.csv"))] == [""] * 30
