import csv
import shutil
import sqlite3
from contextlib import closing

import pytest

from core.base.errors import Refusal
from core.coding.codebook.labels import Label
from core.coding.judgments import Answer, Ruling
from core.coding.packets.formats import PacketFormat
from core.coding.packets.sending import write_packets
from core.coding.rounds import team
from core.coding.rounds.drawing import draw_blocks
from core.coding.rounds.protocol import Protocol, Recoding
from core.coding.rounds.second_coding import recode
from core.coding.standards.settling import rule
from core.coding.store.blocks import unanswered
from core.coding.store.evaluators import ensure_evaluator
from core.coding.store.judgments import add_answer
from core.corpus.documents import Article
from core.corpus.searching import typed_slice
from core.corpus.store.documents import add_articles
from core.findings.estimating import draw_missing_round, reported_requests, set_reported
from core.findings.group_shares import estimate_shares
from core.findings.share_wording import cautions, methods_sentence
from core.findings.shares import Lack, ModelFault, ShareRequest
from core.importing import import_files
from core.merging import merge_files
from core.models.listing import remove_model
from core.models.predicting import predict_opinion
from core.models.review.correcting import Reviewer
from core.models.runs import SawLabels
from core.study.file import Study
from core.tables.writing import write_table
from core.undoing import undo
from tests.annotator.cli.running import run, run_json
from tests.conftest import PROJECT
from tests.core.coding.town import ALL_PEOPLE, label_packet
from tests.core.corpus.newspapers import (
    TEAM,
    add_model,
    add_newspapers,
    judge_what_is_left,
    judged_draw,
    texts,
    true_label,
)
from tests.judged import set_labels


@pytest.fixture
def papers(study):
    add_newspapers(study)
    return study


def shares(study, *arguments, by="", label="", model="", **conditions):
    request = ShareRequest(typed_slice(*arguments, **conditions), label, by, model)
    return estimate_shares(study, request)


def values(found):
    return [row.lack or round(row.estimate.value, 6) for row in found.rows]


def drawn(study):
    return study.column("SELECT sentence_id FROM draws ORDER BY sentence_id")


def test_the_judgments_correct_a_model_whose_count_is_wrong(papers):
    judged_draw(papers, across="source", documents=12)
    add_model(
        papers,
        {id: true_label(text) if "ferry" in text else "fact" for id, text in texts(papers).items()},
    )

    found = shares(papers, by="source")

    assert [(row.group, row.documents, row.judged) for row in found.rows] == [
        ("all", 60, 96),
        ("Echo", 30, 48),
        ("Post", 30, 48),
    ]
    assert [row.counted for row in found.rows] == [0.125] * 3
    for row, truth in zip(found.rows, (0.5, 0.75, 0.25), strict=True):
        low, high = row.estimate.interval
        assert row.counted < low < truth < high
    assert values(shares(papers, by="source", label="Fact", model="none")) == [0.5, 0.25, 0.75]


def test_a_table_says_when_its_model_is_older_than_the_labels(papers):
    def says_so(model):
        return any("has changed since" in it for it in cautions(shares(papers, model=model)))

    predict_opinion(papers)
    assert not says_so("tuned")

    judged_draw(papers, documents=12)
    assert (says_so("tuned"), says_so("none")) == (True, False)


def test_a_reported_share_can_be_taken_out_after_its_label_and_its_model_change(papers):
    judged_draw(papers, documents=12)
    add_model(papers, dict.fromkeys(texts(papers), "fact"))
    set_reported(papers, shares(papers, label="fact"), True)
    run("codebook", papers.path, "--rename", "fact=report")
    remove_model(papers, "mine")
    now = shares(papers, label="report")

    assert reported_requests(papers) == [now.request]
    set_reported(papers, now, True)
    assert reported_requests(papers) == [now.request]
    set_reported(papers, now, False)
    assert reported_requests(papers) == []


def test_a_perfect_model_gives_the_truth_from_any_draw(papers):
    labels = {id: true_label(text) for id, text in texts(papers).items()}
    add_model(papers, labels, saw_labels=SawLabels.UNKNOWN)  # harmless, as nothing is drawn yet
    judged_draw(papers, documents=41, sentences=1)

    assert values(shares(papers)) == [0.5]


def test_corrections_taught_labels_practice_and_outside_sets_never_enter(papers, tmp_path):
    judged_draw(papers, documents=20, sentences=2)
    before = shares(papers).rows
    keys = dict(
        papers.rows(
            """SELECT s.id, key || ':' || position
               FROM sentences s JOIN documents d ON d.id = document_id"""
        )
    )

    draw_blocks(papers, Protocol(documents=5, seed=1, overlap=0, is_practice=True), TEAM)
    judge_what_is_left(papers, lambda _: "positive")
    for id in keys:  # of a judged sentence it is a correction, and of another a taught label
        Reviewer(papers).correct(id, "positive")
    outside = [[key, "Cy", "positive"] for key in keys.values()]
    outside += [[keys[id], "Ann", "positive"] for id in keys.keys() - set(drawn(papers))]
    write_table(tmp_path / "outside.csv", ["id", "evaluator", "label"], outside)
    merge_files(papers, [tmp_path / "outside.csv"], ALL_PEOPLE)

    assert papers.value("SELECT count(*) FROM current_judgments") > 400
    assert before[0].estimate.value is not None
    assert shares(papers).rows == before


def test_the_ruling_counts_or_else_the_mean_of_those_who_are_not_excluded(papers):
    judged_draw(papers, documents=10, overlap=None)
    disputed = drawn(papers)[0]
    add_answer(papers, ensure_evaluator(papers, "Bo"), disputed, Answer("fact"))
    assert shares(papers).rows[0].judgments[disputed] == ("negative", "fact")

    team.exclude(papers, "Bo")
    assert shares(papers).rows[0].judgments[disputed] == ("negative",)

    team.include(papers, "Bo")
    unanimous = drawn(papers)[1]
    for id in (disputed, unanimous):
        rule(papers, id, Ruling("positive"))
    judgments = shares(papers).rows[0].judgments
    assert (judgments[disputed], "positive" in judgments[unanimous]) == (("positive",), False)


def test_the_method_says_what_became_of_disagreements(papers):
    def said():
        return methods_sentence(shares(papers)).partition("Where evaluators differed, ")[2]

    judged_draw(papers, documents=40, overlap=None)
    first, second, unanimous = drawn(papers)[:3]
    rule(papers, unanimous, Ruling("positive"))
    assert said() == ""

    for id in (first, second):
        add_answer(papers, ensure_evaluator(papers, "Bo"), id, Answer("uncertain"))
    assert said() == "each answer counted equally (2 sentences)."

    ruled = "an adjudicator ruled after seeing their answers"
    rule(papers, first, Ruling("positive"))
    assert said() == f"{ruled} (1 sentence), or else each answer counted equally (1 sentence)."

    rule(papers, second, Ruling("positive"))
    assert said() == f"{ruled} (2 sentences)."
    assert any("your ruling counts" in it for it in cautions(shares(papers)))


def test_undoing_a_merge_takes_its_judgments_out_of_the_share(papers, tmp_path):
    draw_blocks(papers, Protocol(documents=20, overlap=0), TEAM)
    sent = write_packets(papers, tmp_path / "out", PacketFormat("aisle"))
    ann, bo = (label_packet(it.path, "negative") for it in sent.packets)
    merge_files(papers, [ann])
    before = shares(papers).rows
    merge_files(papers, [bo])
    assert (before[0].judged, shares(papers).rows[0].judged) == (40, 80)

    undo(papers)

    assert shares(papers).rows == before


def test_shares_are_of_a_studys_own_labels_and_groups(papers):
    groups = {"angry": "upset", "sad": "upset", "calm": ""}
    set_labels(papers, [Label(it, it, it[0], group=group) for it, group in groups.items()])
    labels = {id: "angry" if "awful" in text else "calm" for id, text in texts(papers).items()}
    add_model(papers, labels)
    draw_blocks(papers, Protocol(across="source", documents=12, overlap=0), TEAM)
    judge_what_is_left(papers, lambda text: "angry" if "awful" in text else "calm")

    found = shares(papers, by="source")
    assert (found.label, values(found)) == ("upset", [0.5, 0.75, 0.25])
    assert [row.counted for row in found.rows] == [0.5, 0.75, 0.25]
    assert values(shares(papers, by="source", label="calm")) == [0.5, 0.25, 0.75]
    assert values(shares(papers, label="sad")) == [0]


def test_checking_only_the_opinions_again_does_not_lower_their_share(papers):
    judged_draw(papers, documents=20, overlap=2)
    before = shares(papers).rows
    recode(papers, Recoding(label="opinion"), to=["Dee"])
    dee = ensure_evaluator(papers, "Dee")

    for id in unanswered(papers, 1, dee):
        add_answer(papers, dee, id, Answer("fact"))
        rule(papers, id, Ruling("fact"))

    assert before[0].estimate.value is not None
    assert shares(papers).rows == before


def test_a_round_measures_only_what_it_could_reach(papers):
    judged_draw(papers, topics=("ferry",), documents=30)

    assert values(shares(papers, by="year")) == [Lack.UNREACHED, 0.5, Lack.TOO_FEW]
    assert values(shares(papers, "ferry")) == [0.5]
    add_newspapers(papers, prefix="later")
    assert values(shares(papers, "ferry")) == [Lack.UNREACHED]


def test_matching_sentences_are_drawn_and_measured_apart_from_whole_articles(papers):
    judged_draw(papers, documents=8, pool=typed_slice("ferr* OR bridge", only_matching=True))

    assert all("council" not in texts(papers)[id] for id in drawn(papers))
    assert values(shares(papers, "Bridge OR ferr*", only_matching=True)) == [1]
    assert values(shares(papers, "ferr* OR bridge")) == [Lack.TOO_FEW]


def test_flagged_sentences_are_left_out_and_a_replacement_counts(papers):
    judged_draw(papers, documents=20, overlap=None)
    flagged = drawn(papers)[:2]
    for name in TEAM:
        for id in flagged:
            add_answer(papers, ensure_evaluator(papers, name), id, Answer(is_flagged=True))
    team.replace_sentences(papers, flagged[:1])
    judge_what_is_left(papers)

    assert shares(papers).rows[0].judgments.keys() == set(drawn(papers)) - set(flagged)


def test_a_half_judged_round_weighs_as_much_as_a_finished_one(papers):
    judged_draw(papers, documents=15, pool=typed_slice(filters=[("source", "Post")]))
    echo = typed_slice(filters=[("source", "Echo")])
    draw_blocks(papers, Protocol(documents=15, overlap=0, pool=echo), TEAM)
    assert values(shares(papers, by="source")) == [Lack.AWAITED, Lack.AWAITED, 0.25]

    judge_what_is_left(papers, lambda _: "negative", most=30)

    assert values(shares(papers)) == [(1 + 0.25) / 2]


def test_a_story_that_is_judged_once_counts_for_each_of_its_reprints(papers):
    wire = " ".join(
        f"Minister {name} opened the northern harbour with a long speech about {name}."
        for name in ("Moss", "Reed", "Fern", "Ash")
    )
    path = papers.path.with_name("wire.csv")
    write_table(
        path, ["id", "text"], [[f"wire{number}", f"{wire} ({number})"] for number in range(12)]
    )
    import_files(papers, [path])
    judged_draw(papers, documents=61)

    [row] = shares(papers).rows
    assert row.judged == 4 * 61
    assert row.estimate.value == pytest.approx(30 / 72, abs=0.01)


def test_a_sentence_with_only_an_outside_label_is_asked_again(papers):
    for id in list(texts(papers))[::4]:
        add_answer(papers, ensure_evaluator(papers, "Cy"), id, Answer("fact"))
    judged_draw(papers, across="source", documents=10)

    assert values(shares(papers, by="source")) == [0.5, 0.75, 0.25]


def test_a_model_that_could_bias_the_estimate_is_set_aside(papers):
    judged_draw(papers, documents=40, sentences=1)
    labels = {id: true_label(text) for id, text in texts(papers).items()}
    add_model(papers, labels, "trained", SawLabels.UNKNOWN)
    add_model(papers, {id: labels[id] for id in drawn(papers)}, "judged only")
    alone = shares(papers, label="negative", model="none").rows[0].estimate

    faults = {"trained": ModelFault.MAY_HAVE_SEEN_LABELS, "judged only": ModelFault.INCOMPLETE}
    for model, fault in faults.items():
        [row] = shares(papers, label="negative", model=model).rows
        assert (row.estimate, row.model_fault) == (alone, fault)


def test_the_missing_round_gives_every_group_an_estimate(papers):
    judged_draw(papers, documents=3)
    lacking = shares(papers, by="source")
    assert values(lacking) == [Lack.TOO_FEW] * 3

    round = draw_missing_round(papers, lacking).round
    assert [block.evaluator for block in round.blocks] == list(TEAM)
    with pytest.raises(Refusal, match="No further round"):
        draw_missing_round(papers, shares(papers, by="source"))
    judge_what_is_left(papers)

    assert values(shares(papers, by="source"))[1:] == pytest.approx([0.75, 0.25], abs=0.1)


def test_the_chances_of_a_round_of_format_1_are_recovered_if_its_pools_can_be(tmp_path, sample):
    old = shutil.copy(PROJECT / "tests/whole/format-1/study.aisle", tmp_path / "old.aisle")
    with Study(old) as upgraded, Study(sample) as new:
        same_draw = shares(new, model="none").rows[0]
        assert shares(upgraded, model="none").rows[0].estimate.value == pytest.approx(
            same_draw.estimate.value, abs=0.02
        )

        add_articles(
            upgraded, [Article(f"{n}", f"Ferry fares rose on route {n} again.") for n in range(9)]
        )
        assert shares(upgraded, since="2024").rounds == (1,)


def test_a_round_of_format_1_whose_corpus_grew_before_the_upgrade_has_no_chances(tmp_path):
    old = shutil.copy(PROJECT / "tests/whole/format-1/study.aisle", tmp_path / "old.aisle")
    with closing(sqlite3.connect(old)) as file, file:
        for n in range(9):
            text = f"Ferry fares rose on route {n} again."
            new = "INSERT INTO documents (key, kind, text) VALUES (?, 'article', ?)"
            document = file.execute(new, [n, text]).lastrowid
            new = "INSERT INTO sentences VALUES (NULL, ?, 1, 0, ?, ?)"
            sentence = file.execute(new, [document, len(text), text]).lastrowid
            file.execute(
                "INSERT INTO sentence_search (rowid, text) VALUES (?, ?)", [sentence, text]
            )

    with Study(old) as upgraded:
        assert shares(upgraded, since="2024").unrecovered == (1,)


def test_the_command_prints_exports_and_reports_the_samples_shares(sample, tmp_path):
    table, figure, report = (tmp_path / name for name in ("t.csv", "f.svg", "r.html"))

    found = run_json("shares", sample, "--by", "type", "-o", table)
    run("shares", sample, "--by", "month", "--label", "negative", "-o", figure, "--report")
    run("report", sample, "-o", report)

    everything, small, *_ = found["rows"]
    low, high = everything["share_interval"]
    assert low < 0.466 < high  # by the labels of all the sample's sentences
    assert (small["share"], small["share_interval"]) == (None, None)
    with table.open(encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))
    assert [row["share"] and float(row["share"]) for row in rows] == [
        row["share"] or "" for row in found["rows"]
    ]
    assert all(it in figure.read_text(encoding="utf-8") for it in ("2024-01", "made-up"))
    page = report.read_text(encoding="utf-8")
    assert "Share of “Negative opinion” in articles, by month" in page
    assert "weighted by their chances of inclusion" in page


def test_exported_sentences_of_speeches_say_who_gave_them(sample, tmp_path):
    run("export", sample, "sentences", "-o", tmp_path / "sentences.csv")

    with (tmp_path / "sentences.csv").open(encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))
    filled = {(row["kind"], all(row[it] for it in ("speaker", "party", "debate"))) for row in rows}
    assert filled == {("article", False), ("speech", True)}
