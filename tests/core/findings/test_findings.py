"""All labels, means, differences, exact and merged figures, and the round that is missing."""

import csv
import gzip
import json
import re
import shutil
import sqlite3
from contextlib import closing
from dataclasses import replace
from random import Random
from statistics import fmean

import pytest

from core.coding.judgments import Answer
from core.coding.rounds import team
from core.coding.rounds.drawing import draw_blocks
from core.coding.rounds.protocol import Protocol
from core.coding.store.judgments import add_answer
from core.corpus.documents import Article
from core.corpus.searching import typed_slice
from core.corpus.store.documents import add_articles
from core.findings.group_shares import estimate_shares
from core.findings.share_wording import finding, warnings
from core.findings.shares import Lack, ShareRequest
from core.study.file import Study
from core.tables.writing import write_table
from tests.annotator.cli.running import run, run_json
from tests.conftest import PROJECT
from tests.core.corpus.newspapers import (
    TEAM,
    add_model,
    add_newspapers,
    judge_what_is_left,
    judged_draw,
    texts,
    true_label,
)
from tests.core.findings import designs
from tests.core.findings.designs import NEGATIVE, World
from tests.judged import set_design

ECHO = typed_slice(filters=[("source", "Echo")])


@pytest.fixture
def world(study):
    world = World(Random(0))
    world.add(study, designs.two_lengths(world))
    return world


def test_all_labels_add_up_and_groups_are_the_sums_of_their_labels(study, tmp_path):
    add_newspapers(study)
    add_model(study, {id: true_label(it) if id % 5 else "fact" for id, it in texts(study).items()})
    draw_blocks(study, Protocol(documents=50, sentences=2, overlap=0), TEAM)
    others = ["uncertain", "positive"]
    judge_what_is_left(study, lambda it: Random(it).choice([true_label(it)] * 3 + others))

    found = run_json("shares", study.path, "--by", "source", "-o", tmp_path / "all.csv")

    for row in found["rows"]:
        of = {it["label"]: it["share"] for it in row["labels"]}
        assert of["fact"] + of["opinion"] + of["uncertain"] == pytest.approx(1)
        assert of["positive"] + of["negative"] == pytest.approx(of["opinion"]) == row["share"]
    with (tmp_path / "all.csv").open(encoding="utf-8-sig") as file:
        last = [*csv.DictReader(file)][-1]
    assert [float(last[it]) for it in ("share", "share_fact")] == [of["opinion"], of["fact"]]
    assert "Uncertain" in run("shares", study.path).stdout
    alone = run_json("shares", study.path, "--by", "source", "--label", "positive")
    assert alone["rows"][-1]["share"] == of["positive"]


def test_a_mean_and_a_difference_are_given_in_a_sentence_and_reported(study, world, tmp_path):
    world.round(study, documents=200)
    asked = "shares", study.path, "--by", "source", "--mean", "--versus", "post", "ECHO"
    run("report", study.path, "-o", tmp_path / "before.html")

    found = run_json(*asked, "--report", "-o", tmp_path / "means.svg")
    run("report", study.path, "-o", tmp_path / "after.html")

    *means, gap = world.truth(int)
    for row, mean in zip(found["rows"], means, strict=True):
        assert row["mean_interval"][0] < mean < row["mean_interval"][1]
    _, echo, post = (row["mean"] for row in found["rows"])
    low, high = found["difference_interval"]
    assert low < -gap < high < 0
    assert found["difference"] == pytest.approx(post - echo)
    assert found["finding"] == (
        f"In articles, the mean of “tone” was {post:.3f} for Post and {echo:.3f} for Echo, a "
        f"difference of {post - echo:.3f} (95% interval {low:.3f} to {high:.3f})."
    )
    before, after = (
        tmp_path.joinpath(it).read_text("utf-8") for it in ("before.html", "after.html")
    )
    assert ("Korn and Graubard" in before, found["finding"] in after) == (False, True)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--mean"], "no scale"),
        (["--versus", "Echo", "Post"], "--by"),
        (["--by", "source", "--versus", "Echo", "Sun"], "Choose “Echo” or “Post”"),
        (["--by", "source", "--versus", "Echo", "echo"], "two different groups"),
    ],
)
def test_what_cannot_be_measured_is_refused(study, options, cause):
    add_newspapers(study)

    assert cause in run("shares", study.path, *options, status=1).stderr


def test_a_group_that_was_judged_whole_is_exact_and_says_what_was_left_out(study):
    posts = ["The ferry is awful."] * 3 + ["Ferry runs", "Bridge open. Follow us on Twitter."]
    posts += ["The new bridge is open today. Click here to read more."]
    add_articles(study, [Article(str(n), it, source="Echo") for n, it in enumerate(posts)])
    judged_draw(study, documents=6)

    found = run_json("shares", study.path, "--left-out")

    [row] = found["rows"]
    assert (row["documents"], row["judged"], row["exact"]) == (5, 3, True)
    assert (row["share"], row["share_interval"]) == (0.6, [0.6, 0.6])
    assert [it["id"] for it in found["left_out"]] == ["4:1", "4:2", "5:2"]
    assert "3 of 8 sentences were left out" in " ".join(found["notes"])


@pytest.mark.parametrize(
    ("exact", "ending"),
    [
        (["Echo"], "The figure for Echo is exact, but only for these articles."),
        (["Echo", "Post"], "That is exact for these articles, and says nothing of any others."),
    ],
)
def test_a_difference_says_which_of_its_groups_were_judged_whole(study, world, exact, ending):
    world.round(study, documents=200)
    request = ShareRequest(by="source", is_mean=True, versus=("Post", "Echo"))
    shares = estimate_shares(study, request)
    rows = [replace(row, is_exact=row.group in exact) for row in shares.rows]

    assert "exact" not in finding(shares)
    assert finding(replace(shares, rows=rows)).endswith(ending)


def test_a_comparison_of_all_labels_quotes_each_difference_and_the_largest_first(study, world):
    world.round(study, documents=200)
    request = ShareRequest(by="source", versus=("Post", "Echo"))
    shares = estimate_shares(study, request)
    gaps = {shares.name_of(it): 100 * shares.differences[it].value for it in shares.labels}

    said = re.findall(r"(-?[\d.]+) \(.*?\) for “(.*?)”", finding(shares))

    largest_first = sorted(gaps, key=lambda name: -abs(gaps[name]))
    assert said == [(f"{gaps[name]:.1f}", name) for name in largest_first]
    assert "Post minus Echo in percentage points" in finding(shares)
    assert finding(shares).endswith("don't allow for making several comparisons.")
    assert "several" not in finding(estimate_shares(study, replace(request, label=shares.label)))


def test_merged_judgments_give_a_plain_table_until_a_round_is_drawn(study, tmp_path):
    add_newspapers(study)
    rows = [
        [f"Claim {n} is here.", "Ann", ("fact", "negative")[n < 3], "AB"[n % 2]] for n in range(8)
    ]
    write_table(tmp_path / "coded.csv", ["text", "evaluator", "label", "source"], rows)
    run("merge", study.path, tmp_path / "coded.csv")
    asked = "shares", study.path, "--by", "source", "--versus", "A", "B"

    found = run_json(*asked)

    assert [(it["group"], it["share"], it["share_interval"]) for it in found["rows"]] == [
        ("all", 3 / 8, None),
        ("A", 2 / 4, None),
        ("B", 1 / 4, None),
    ]
    assert (found["difference"], found["difference_interval"]) == (0.25, None)
    assert "describe only the judged sentences" in found["notes"][0]
    judged_draw(study, documents=20)
    assert run_json("shares", study.path)["rows"][0]["judged"] == 80
    assert run_json(*asked, "--merged")["rows"] == found["rows"]


def test_the_missing_round_draws_for_each_group_what_its_row_says(study, world):
    world.round(study, documents=6, pool=ECHO)
    asked = "shares", study.path, "--by", "source"
    whole, echo, post = (row["sentences_needed"] for row in run_json(*asked)["rows"])

    drawn = run_json(*asked, "--draw")["drawn"]

    assert echo < post
    assert drawn["sentences"] == whole == echo + post
    counts = study.rows("SELECT topic, count(*) FROM draws WHERE round_id = 2 GROUP BY topic")
    assert dict(counts) == {"Echo": echo, "Post": post}
    world.judge(study)
    assert [row["reason"] for row in run_json(*asked)["rows"]] == [None] * 3


@pytest.mark.parametrize("documents", [0, 30])
@pytest.mark.parametrize(
    ("options", "key", "width"),
    [
        (["--label", "-1", "--width", 5], "share", 0.05),
        (["--mean", "--width", 0.1], "mean", 0.1),
        (["--by", "source", "--versus", "Echo", "Post", "--width", 10], "difference", 0.1),
    ],
)
def test_a_round_that_is_drawn_for_a_width_reaches_it(study, world, documents, options, key, width):
    if documents:
        world.round(study, documents=documents)

    run("shares", study.path, *options, "--draw")
    world.judge(study)

    found = run_json("shares", study.path, *options)
    low, high = (found if key == "difference" else found["rows"][0])[f"{key}_interval"]
    assert 0.7 * width < (high - low) / 2 <= 1.03 * width


def test_there_is_no_estimate_while_copies_wait_for_a_round_that_was_given_up(study):
    world = World(Random(0))
    world.add(study, designs.reposts(world)[:600])
    world.round(study, ["Ann"], part=0, documents=60, sentences=1)
    world.round(study, ["Bo"], documents=60, sentences=1)
    assert estimate_shares(study, NEGATIVE).rows[0].lack is Lack.AWAITED

    team.close_round(study, 1)
    found = estimate_shares(study, NEGATIVE)

    assert (found.rows[0].lack, found.wanted) == (Lack.UNANSWERED, 0)
    assert "sentences of round 1 that have no judgment" in next(warnings(found))
    run("team", "discard", study.path, 1)
    judge_what_is_left(study, world.tones.get)
    low, high = estimate_shares(study, NEGATIVE).rows[0].estimate.interval
    assert low < world.truth("-1".__eq__)[0] < high


def test_an_old_round_that_passed_over_much_gives_no_estimate_until_a_new_one(tmp_path):
    old = shutil.copy(PROJECT / "tests/whole/format-2/study.aisle", tmp_path / "old.aisle")
    with closing(sqlite3.connect(old)) as file, file:
        for document, usable in file.execute("SELECT document_id, usable FROM visits").fetchall():
            drawn = {id for (id,) in file.execute("SELECT sentence_id FROM draws")}
            barred = json.dumps([id for id in json.loads(usable) if id not in drawn])
            file.execute("UPDATE visits SET barred = ? WHERE document_id = ?", [barred, document])

    with Study(old) as study:
        found = estimate_shares(study, ShareRequest())

    assert (found.has_estimate, bool(found.wanted)) == (False, True)
    assert "is left out, as it would bias the figures" in next(warnings(found))


@pytest.mark.slow
@pytest.mark.parametrize("unit", ["sentence", "document"])
def test_with_every_telegraaf_headline_judged_the_figures_are_exact(real_data, tmp_path, unit):
    path, headlines = tmp_path / "ecosent.aisle", real_data / "designs/ecosent_headlines.csv.gz"
    with gzip.open(headlines, "rt", encoding="utf-8") as file:
        rows = [row for row in csv.DictReader(file) if row["medium"] == "Telegraaf"]
    tones = {row["id"]: row["tone"] for row in rows}
    (tmp_path / "tone.csv").write_text(designs.SCALE)
    run("import", path, headlines, "--column", "text=headline", "--unit", unit, "--language", "nl")
    run("codebook", path, "--set", tmp_path / "tone.csv")
    run("blocks", path, "--where", "medium=Telegraaf", "--documents", 980, "--evaluator", "Ann")
    with Study(path) as study:
        dealt = study.rows(
            """SELECT evaluator_id, sentence_id, document
               FROM assignments JOIN sentence_details USING (sentence_id)"""
        )
        with study.transaction():
            designs.add_judgments(study, [(*row[:2], tones[row[2]]) for row in dealt])

    asked = "shares", path, "--where", "medium=Telegraaf"
    [share], [mean] = (run_json(*asked, *it)["rows"] for it in (["--label", "-1"], ["--mean"]))

    assert (share["documents"], share["exact"]) == (980, True)
    assert round(share["share"], 3) == round(fmean(it == "-1" for it in tones.values()), 3) == 0.362
    assert round(mean["mean"], 3) == -0.115


def test_what_a_round_inherits_is_not_taken_for_a_random_gap(study):
    world = World(Random(0))
    world.add(study, [("Echo", [world.sentence(1 / n) for _ in range(n)]) for n in (1, 12) * 100])
    world.round(study, ["Ann"], part=0, documents=110, sentences=1)
    world.round(study, ["Bo"], documents=90, sentences=1)

    run("team", "discard", study.path, 1)

    assert estimate_shares(study, ShareRequest()).rows[0].lack is Lack.AWAITED


def test_a_flag_leaves_its_documents_weight_alone_and_a_bare_link_is_not_drawn(study):
    posts = [f"So awful {n}. https://t.co/{n}" for n in range(4)]
    posts += [f"The ferry {n} is awful today. The scrap {n} is in the way." for n in range(4)]
    posts += [f"The bridge {n} is open today." for n in range(8)]
    add_articles(study, [Article(str(n), text) for n, text in enumerate(posts)])
    judged_draw(study, documents=16, overlap=None)
    for id, text in texts(study).items():
        for evaluator in (1, 2) * ("scrap" in text):
            add_answer(study, evaluator, id, Answer(is_flagged=True))

    found = run_json("shares", study.path)

    assert (found["rows"][0]["share"], found["rows"][0]["judged"]) == (0.5, 16)
    assert "4 flagged sentences could not be labelled." in found["notes"]


def test_texts_that_differ_in_a_sign_are_judged_apart(study):
    posts = [f"The index moved {sign}5 points today." for sign in "+-+"]
    add_articles(study, [Article(str(n), text) for n, text in enumerate(posts)])
    draw_blocks(study, Protocol(documents=3, overlap=0), TEAM)
    judge_what_is_left(study, lambda text: "negative" if "-5" in text else "fact")

    assert run_json("shares", study.path)["rows"][0]["share"] == pytest.approx(1 / 3)


def test_a_group_that_is_too_small_for_a_row_gets_its_part_of_the_totals_round(study):
    world = World(Random(0))
    world.add(study, [("Post" if n < 8 else "Echo", [world.sentence(0.5)]) for n in range(200)])

    run("shares", study.path, "--by", "source", "--draw")

    drawn = dict(study.rows("SELECT topic, count(*) FROM draws GROUP BY topic"))
    assert drawn == {"Echo": 45, "": 2}


def test_a_width_that_is_out_of_reach_says_so(study):
    add_newspapers(study)

    found = run_json("shares", study.path, "--width", 1)

    assert found["rows"][0]["sentences_needed"] == 240
    assert "Too few sentences are left for that width" in found["notes"][0]


def test_the_missing_round_serves_a_question_that_was_added_later(study):
    world = World(Random(0))
    world.add(study, designs.reposts(world)[:400])
    team.close_round(study, world.round(study, documents=180, sentences=1))
    set_design(study, designs.SCALE + "loud,single,yes\nloud,,no\n")
    asked = "shares", study.path, "--question", "loud"

    run(*asked, "--draw")
    for evaluator, id in study.rows(
        "SELECT evaluator_id, sentence_id FROM block_items WHERE round_id = 2"
    ):
        add_answer(study, evaluator, id, Answer("yes"), question_id=2)

    assert run_json(*asked)["rows"][0]["share"] == 1


def test_an_interval_stops_at_what_the_unjudged_articles_could_bring(study):
    study.set_setting("unit", "document")
    posts = [f"Ferry {n} is {'awful' if n % 3 else 'late'} on route {n * 7}." for n in range(60)]
    add_articles(study, [Article(str(n), it, source="Echo") for n, it in enumerate(posts)])
    judged_draw(study, documents=57, sentences=1)

    [row] = run_json("shares", study.path, "--model=none")["rows"]

    opinions, (low, high) = round(row["share"] * 57), row["share_interval"]
    assert (low, high) == pytest.approx((opinions / 60, (opinions + 3) / 60))
    assert low - 1e-9 <= 40 / 60 <= high + 1e-9
