import csv
from pathlib import Path

import pytest

from core.coding.rounds.protocol import Protocol
from core.corpus.documents import Article
from core.corpus.store.documents import add_articles
from core.corpus.store.traits import link_copies, originals
from core.models.own_predictions import store_imported
from core.models.predictions import Prediction
from core.models.runs import Model, SawLabels, Task
from tests.annotator.cli.running import run, run_json
from tests.judged import judge, judged_round

TEAM = {"Zoe Quill": "3131", "Abe": "1133", "Max": "113-"}
PUBLISHED = {
    "gpt-4o": (1.0, 0.92),
    "gemini_pro": (1.0, 0.91),
    "gpt-4o-mini": (1.0, 0.87),
    "gemini_flash": (1.0, 0.83),
    "llama-31": (0.5, 0.80),
    "mistral-v03": (0.25, 0.80),
}


@pytest.fixture(autouse=True)
def _in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def report(study, *options):
    run("report", study.path, "-o", "report.html", *options)
    return Path("report.html").read_text(encoding="utf-8")


def read(path):
    with Path(path).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_alpha_without_an_evaluator_is_what_their_exclusion_gives_and_the_report_says_why(study):
    judged_round(study, TEAM)
    before = run_json("agreement", study.path)

    run("team", "exclude", study.path, "zoe quill", "--reason", "ZOE guessed, <b>unlike</b> Abe")

    after = run_json("agreement", study.path)
    assert after["fine"]["alpha"] == before["fine"]["evaluators"][0]["alpha_without"] == 1
    assert after["excluded"][0]["judgments"] == 4
    page = report(study)
    assert "ZOE guessed, &lt;b&gt;unlike" in page
    assert "Those judgments were made by 2 evaluators." in page
    assert f"α would have been {before['fine']['alpha']:z.2f} over the seven labels" in page
    public = report(study, "--pseudonyms")
    assert "guessed" in public
    assert not any(name in public.lower() for name in ("zoe", "quill", " abe"))
    run("team", "include", study.path, "Zoe Quill")
    assert run_json("agreement", study.path) == before
    assert "would have been" not in report(study)


def test_the_methods_count_the_people_behind_alpha_and_not_the_blocks(study):
    ids = judged_round(study, {"Ann": "??", "Bob": "??"})
    for account in ("one", "two", "three"):
        judge(study, account, ids[0], "1")

    page = report(study)

    assert "made by 3 evaluators" in page
    assert "2 evaluators" not in page


def test_recoding_needs_a_choice_and_a_possible_share(study):
    judged_round(study, {"Zoe": "13--", "Abe": "--11"})

    run("team", "recode", study.path, status=2)
    assert "at most 100%" in run("team", "recode", study.path, "--share", "50", status=1).stderr
    recoded = run_json("team", "recode", study.path, "--share", "50%", "--to", "Cy")

    assert recoded["received"] == {"Cy": 2}
    assert "second coding, we gave out 2 sentences, chosen at random (seed 0)" in report(study)


def test_a_sentence_is_settled_by_its_number_and_standard_a_says_that_it_ignores_that(study):
    judged_round(study, TEAM)
    listing = run("settle", study.path).output
    assert not any(word in listing for word in ("Zoe", "Abe", "doc-"))
    first, _ = run_json("settle", study.path)["rows"]

    run("settle", study.path, first["number"], "Neutral opinion", "--reason", "A view")

    [row, *_] = run_json("gold", study.path, "--standard", "adjudicated")["rows"]
    assert (row["label"], row["reason"]) == ("neutral", "A view")
    said = run("gold", study.path, "--standard", "a", "-o", "a.csv").stderr
    assert "Standard A ignores the study's 1 ruling" in said
    run("settle", study.path, first["number"], status=2)
    run("settle", study.path, first["number"], "nonsense", status=1)
    run("settle", study.path, first["number"], "--withdraw")
    assert len(run_json("settle", study.path)["rows"]) == 2


def test_a_published_standard_has_splits_evaluators_kept_columns_and_a_datasheet(study):
    judged_round(study, TEAM)
    options = "--standard", "a", "--splits", "50/25/25", "--wide", "--level", "coarse"

    run("gold", study.path, *options, "-o", "own.csv")
    hidden = "--pseudonyms", "--keep", "Summary", "--datasheet", "sheet.md"
    run("gold", study.path, *options, *hidden, "-o", "public.csv")

    own, public = read("own.csv"), read("public.csv")
    assert [row["evaluator.Max"] for row in own] == ["fact", "fact", "opinion", "NA"]
    assert sorted(row["split"] for row in own) == ["dev", "test", "train", "train"]
    assert [name for name in public[0] if name.startswith("document.")] == ["document.summary"]
    sheet = Path("sheet.md").read_text(encoding="utf-8")
    assert "| All labels |  | 2 | 1 | 1 | 4 |" in sheet
    assert "**Negative opinion**" in sheet
    assert "Zoe" not in sheet + str(public)
    assert "They have summary" in run("gold", study.path, "--keep", "x", "--json", status=1).stderr


def test_a_reprint_is_in_the_split_of_its_original_in_every_standard(study):
    def story(number):
        return " ".join(
            f"Ward {number} heard speaker {n} on the toll for an hour." for n in range(9)
        )

    add_articles(study, [Article(key=f"a{n}", text=story(n // 2)) for n in range(16)])
    link_copies(study)
    assert len(originals(study)) == 8
    for id in study.column("SELECT id FROM sentences WHERE position = 1 + document_id % 2"):
        judge(study, "Ann", id, "1")
        judge(study, "Bob", id, "13"[id % 5 == 0])

    a, b = (
        run_json("gold", study.path, "--standard", standard, "--splits", "50/25/25")["rows"]
        for standard in "ab"
    )

    assert [row["split"] for row in a[::2]] == [row["split"] for row in a[1::2]]
    assert {(row["id"], row["split"]) for row in b} < {(row["id"], row["split"]) for row in a}


def test_an_export_keeps_whoever_labels_in_the_study_blind(study):
    judged_round(study, {"Ann": "133", "Me": "1?-", "Away": "--?"})

    for command in (("gold", study.path), ("export", study.path, "judgments")):
        assert "holds back 1 sentence" in run(*command, "-o", "out.csv").stderr
        assert {row["id"] for row in read("out.csv")} == {"doc-1-0:2", "doc-1-2:2"}
    run("team", "close", study.path, 1)
    assert len(run_json("gold", study.path)["rows"]) == 3


def test_a_practice_rounds_judgments_are_exported_by_its_number(study):
    judged_round(study, TEAM, Protocol(is_practice=True))

    run("export", study.path, "judgments", "--round", 1, "-o", "practice.csv")

    assert len(read("practice.csv")) == 11
    run("export", study.path, "judgments", "--round", 2, "-o", "none.csv", status=1)


def test_an_imported_model_stands_beside_the_people_and_not_among_them(study):
    ids = judged_round(study, {"Ann": "13" * 15, "Bob": "13" * 15, "Cy": "33" * 15})
    people = run_json("agreement", study.path)["fine"]
    said = {id: Prediction(("fact", "negative")[at % 2], None) for at, id in enumerate(ids)}
    store_imported(study, Model(Task.SENTENCES, "Mine", SawLabels.UNKNOWN), said)

    found = run_json("agreement", study.path, "--model", "mine")

    [model] = found["models"]
    assert (model["name"], model["winning_rate"], model["passed"]) == ("Mine", 1, True)
    assert found["fine"] == people
    page = report(study)
    assert "“Mine” could replace an evaluator, beating 3 of 3" in page
    assert "If it was trained on this study" in page
    assert "Choose from Mine" in run("agreement", study.path, "--model", "x", status=1).stderr


@pytest.mark.slow
def test_the_replacement_test_gives_the_twelve_published_figures(real_data):
    path = real_data / "agreement" / "alt_test_framing.csv.gz"

    found = run_json("agreement", path, *(f"--model={name}" for name in PUBLISHED))

    assert {
        it["name"]: (it["winning_rate"], round(it["advantage_probability"], 2))
        for it in found["models"]
    } == PUBLISHED
    assert [it["passed"] for it in found["models"]] == [True] * 5 + [False]
    assert len(found["fine"]["evaluators"]) == 4
