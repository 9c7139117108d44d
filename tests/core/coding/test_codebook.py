import re
import sqlite3
from contextlib import closing, suppress
from dataclasses import replace
from shutil import copy

import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import load_workbook

from core.base.errors import Refusal
from core.coding.agreement.in_study import study_agreement
from core.coding.codebook.checking import make_question
from core.coding.codebook.editing import load_question
from core.coding.codebook.guidelines import guidelines, set_guidelines
from core.coding.codebook.labels import Label, Level
from core.coding.codebook.questions import DEFAULT_QUESTION, FACT_OR_OPINION, Question
from core.coding.codebook.revisions import LabelUse, renamed, revise
from core.coding.judgments import Ruling, Standard
from core.coding.rounds.labelling import open_block, open_packet
from core.coding.standards.settling import rule
from core.coding.store.judgments import current_rulings
from core.exporting import write_report
from core.merging import merge_files
from core.models.runs import READ_BY_MODELS, Task
from core.models.store.staleness import current_marks
from core.study.file import Study
from tests.conftest import PROJECT
from tests.core.coding.town import TEAM, fill_sheet, label_packet, labels_of
from tests.judged import first_answers, judge, judged_round, set_labels, standard_labels

FORMAT_1 = PROJECT / "tests" / "whole" / "format-1"
WORDS = ["claim", "hedge", "quote", "other", "aside", "jibe", "plea"]
DEFAULT_WORDS = re.compile(r"fact\b|positive|negative|neutral|undetermined|uncertain", re.I)


def named(*labels):
    return [Label(label, "", "") for label in labels]


def rename(study, **renames):
    return set_labels(study, renamed(load_question(study), renames), renames)


def gold(study, standard, level=Level.FINE):
    return list(standard_labels(study, standard, level).values())


@pytest.mark.parametrize(
    ("labels", "cause"),
    [
        (named("one"), "2 to 300 labels"),
        (named("Claim", "claim "), "Two labels are called"),
        (named("claim", "```"), "markup"),
        (named("claim", "n/a"), "marks an empty cell"),
        (named("claim", "not a sentence"), "always offered"),
        ([Label("a", "", "N"), Label("b", "", "")], "adds a note"),
        ([Label("a", "", "0"), Label("b", "", "")], "is the flag"),
        ([Label("a", "", "10"), Label("b", "", "")], "one digit"),
        ([Label("a", "", "x"), Label("b", "", "X")], "both have the key X"),
        ([Label("a", "", ""), Label("b", "", "", group="A")], "both a label and a group"),
    ],
)
def test_labels_that_could_be_confused_are_refused(study, labels, cause):
    with pytest.raises(Refusal, match=cause):
        set_labels(study, labels)
    assert load_question(study) == DEFAULT_QUESTION


@pytest.mark.parametrize("format", ["aisle", "xlsx", "csv", "label-studio", "jsonl"])
def test_every_kind_of_packet_carries_the_codebook(drawn, send, format):
    set_labels(drawn, [Label("claim", "", "", "asserts"), *named("hedge", "quote, direct")])

    path = send(format)["Ann"]

    if format == "aisle":
        with open_packet(path) as packet:
            assert packet.question == load_question(drawn)
            text = packet.block.guidelines
    elif format == "xlsx":
        workbook = load_workbook(path)
        assert workbook["Sentences"].data_validations.dataValidation[0].formula1.endswith("$A$4")
        assert workbook["Choices"]["A3"].value == "3 Quote, direct"
        text = str([list(sheet.values) for sheet in workbook])
    else:
        companions = [each for each in path.parent.iterdir() if each.stem not in TEAM]
        assert all("Quote, direct" in each.read_text() for each in companions)
        text = "".join(each.read_text() for each in companions)
    assert "asserts" in text
    assert not DEFAULT_WORDS.search(text)


@pytest.mark.parametrize("format", ["aisle", "xlsx"])
def test_a_packet_is_written_anew_once_its_labels_are_out_of_date(drawn, send, format):
    first = send(format)["Ann"]
    assert send(format)["Ann"] == first

    set_labels(drawn, [*DEFAULT_QUESTION, *named("sarcasm")])

    assert send(format)["Ann"].stem == "Ann (2)"


def test_a_group_is_missing_at_the_fine_level_and_counts_at_the_coarse(study):
    ids = judged_round(study, {"Ann": "?12?", "Bo": "213?"})
    for evaluator, index in ("Ann", 0), ("Ann", 3), ("Bo", 3):
        judge(study, evaluator, ids[index], "opinion")

    fine, coarse = study_agreement(study).levels.values()

    assert (fine.items, fine.observed.value) == (2, 0.5)
    assert (coarse.items, coarse.observed.value) == (4, 1)
    assert gold(study, Standard.A) == ["positive", "fact", "positive"]
    assert gold(study, Standard.B, Level.COARSE) == ["opinion", "fact", "opinion", "opinion"]


def test_a_label_in_use_is_never_dropped(study):
    judged_round(study, {"Ann": "13"})

    with pytest.raises(Refusal, match="have been given: “negative”"):
        set_labels(study, FACT_OR_OPINION.labels)
    notes = set_labels(study, FACT_OR_OPINION.labels, {"negative": "opinion"})

    assert labels_of(study, "Ann") == ["fact", "opinion"]
    assert "Removed “positive”" in " ".join(notes)


def test_merging_changes_the_figures_and_no_stored_row_and_can_be_taken_back(study):
    ids = judged_round(study, {"Ann": "156", "Bo": "161"})
    rule(study, ids[2], Ruling("mixed"))
    stored = [tuple(row) for row in study.rows("SELECT * FROM judgments")]
    before = study_agreement(study).levels

    rename(study, mixed="undetermined")
    rename(study, undetermined="vague")

    assert gold(study, Standard.B) == ["fact", "vague"]
    assert current_rulings(study) == {ids[2]: Ruling("vague")}
    assert [answer.label for answer in first_answers(open_block(study, "Ann"))][1:] == ["vague"] * 2
    assert [tuple(row) for row in study.rows("SELECT * FROM judgments")] == stored

    set_labels(study, DEFAULT_QUESTION.labels, {"vague": "undetermined"})
    assert study_agreement(study).levels == before


def test_a_new_label_cannot_take_over_the_judgments_of_a_renamed_one(study):
    judged_round(study, {"Ann": "1"})
    rename(study, fact="report")

    with pytest.raises(Refusal, match="“fact” was renamed “report”"):
        set_labels(study, [*load_question(study), *named("fact")])


def test_a_judgment_of_a_group_follows_the_group_when_it_is_renamed(study):
    [id] = judged_round(study, {"Ann": "?"})
    judge(study, "Ann", id, "opinion")

    set_labels(study, [replace(each, group=each.group and "view") for each in DEFAULT_QUESTION])

    assert labels_of(study, "Ann") == ["view"]


def test_packets_that_are_out_come_back_in_todays_labels(drawn, send):
    packet = label_packet(send()["Ann"], "mixed", count=1)
    sheet = fill_sheet(send("csv")["Bob"], ["5", "5 Both", "Positive opinion", "7"])
    rename(drawn, mixed="undetermined", positive="praise")
    set_labels(drawn, [*load_question(drawn), *named("sarcasm")])

    merge_files(drawn, [packet, sheet])

    assert labels_of(drawn, "Ann") == ["undetermined"]
    assert sorted(labels_of(drawn, "Bob")) == ["praise", "uncertain", *["undetermined"] * 2]
    assert load_question(drawn)["sarcasm"].key == "8"


@given(st.lists(st.tuples(*[st.sampled_from(WORDS)] * 2), max_size=8))
def test_after_any_renames_and_merges_a_stored_label_is_what_it_last_became(steps):
    question = make_question(Question(named(*WORDS[:4])))
    expected = {label: label for label in WORDS[:4]}
    use = LabelUse(frozenset(expected), round_out=None)
    for old, new in steps:
        if old not in question or any(new == each.label for each in question.former):
            continue
        with suppress(Refusal):  # fewer than two labels would be left
            revision = revise(question, Question(renamed(question, {old: new})), {old: new}, use)
            assert not revision.stranded
            question = revision.after
            expected = {label: new if now == old else now for label, now in expected.items()}

    assert {label: question.current(label) for label in expected} == expected
    assert {label: question.parse(label.upper()) for label in expected} == expected


def test_in_a_sheet_0_is_a_label_if_the_codebook_has_it(drawn, send):
    set_labels(drawn, named("0", "1"))

    merge_files(drawn, [fill_sheet(send("csv")["Ann"], ["0", "1", "0"])])

    assert sorted(labels_of(drawn, "Ann")) == ["0", "0", "1"]


def test_an_old_sheet_undoes_no_correction_after_a_renaming(drawn, send, tmp_path):
    blank = send("csv")["Ann"]
    first = fill_sheet(blank, ["mixed"], tmp_path / "first.csv")
    merge_files(drawn, [first])
    merge_files(drawn, [fill_sheet(blank, ["fact"])])
    rename(drawn, mixed="both ways")

    merge_files(drawn, [first])

    assert labels_of(drawn, "Ann") == ["fact"]


def test_a_key_keeps_its_meaning_while_sheets_are_out(drawn, send):
    send("csv")
    swapped = {"2": "3", "3": "2"}

    with pytest.raises(Refusal, match="“2” stands for “positive”"):
        set_labels(drawn, [replace(x, key=swapped.get(x.key, x.key)) for x in DEFAULT_QUESTION])


def test_a_change_makes_predictions_stale_and_setting_the_same_labels_does_not(study):
    before = current_marks(study, READ_BY_MODELS[Task.SENTENCES])
    set_labels(study, DEFAULT_QUESTION.labels)
    assert current_marks(study, READ_BY_MODELS[Task.SENTENCES]) == before

    rename(study, mixed="undetermined")
    assert current_marks(study, READ_BY_MODELS[Task.SENTENCES]) != before


def test_the_report_says_what_was_merged(study, tmp_path):
    judged_round(study, {"Ann": "156", "Bo": "164"})
    rename(study, mixed="neutral", undetermined="neutral")

    write_report(study, tmp_path / "report.html")

    report = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert "“mixed” and “undetermined” were later merged into “Neutral opinion”" in report
    assert "α was 1.00" in report


def test_hard_cases_go_with_the_default_labels_only(study):
    assert "Hard cases" in guidelines(study)
    set_labels(study, [Label("a|b", "", "", "has *stars*"), *named("other")])

    assert r"| **1** | **A\|b** | has \*stars\* |" in guidelines(study)
    assert "Hard cases" not in guidelines(study)


def test_edited_guidelines_survive_and_never_have_two_tables(study):
    edited = guidelines(study).replace("praises and blames", "does both") + "\nAsk me first.\n"
    set_guidelines(study, edited)
    assert guidelines(study) == edited

    set_labels(study, named("claim", "hedge"))

    assert guidelines(study).count("| Key |") == 1
    assert "**Hedge**" in guidelines(study)
    assert guidelines(study).endswith("Ask me first.\n")


def test_format_1_has_the_default_codebook(tmp_path):
    path = copy(FORMAT_1 / "study.aisle", tmp_path)
    with closing(sqlite3.connect(path)) as old:
        [stored] = {text for (text,) in old.execute("SELECT guidelines FROM rounds")}

    with Study(tmp_path / "study.aisle") as study:
        assert load_question(study) == DEFAULT_QUESTION
        assert guidelines(study) == stored
    with open_packet(tmp_path / copy(FORMAT_1 / "You.aisle-packet", tmp_path)) as packet:
        assert packet.question == DEFAULT_QUESTION
