from dataclasses import replace

import lxml.html
import pytest

from core.base.errors import Refusal
from core.coding.codebook.questions import DEFAULT_QUESTION
from core.coding.judgments import AgreedLabel, Basis, Ruling
from core.coding.rounds.answer_keys import answer_key, import_key, set_entry
from core.coding.rounds.drawing import discard_round
from core.coding.rounds.feedback import round_feedback, write_feedback
from core.coding.standards.settling import rule
from core.coding.store import blocks, rounds
from core.coding.store.evaluators import require_evaluator
from core.exporting import export_key
from tests.annotator.cli.running import run, run_json
from tests.core.coding.town import read_sheet, write_sheet
from tests.judged import ONE_EACH, judged_round, sentence_text, set_labels

PRACTICE = replace(ONE_EACH, is_practice=True)


def key_of(study):
    return [it.agreed and (it.agreed.label, it.agreed.reason) for it in answer_key(study, 1)]


def words_in(path):
    return " ".join(lxml.html.parse(path).find("body").text_content().split())


def test_a_page_shows_where_they_differed_and_why_and_nothing_of_others(study, tmp_path):
    ids = judged_round(study, {"Ann": "130?", "Zebulon": "2221"}, PRACTICE)
    for id, reason in zip(ids, ["Dated.", "<i>Late</i> is a fact.", "", "SECRET"], strict=True):
        set_entry(study, 1, id, AgreedLabel("fact", reason))

    ann, zebulon = write_feedback(study, tmp_path).pages

    page = words_in(ann.path)
    assert (ann.compared, ann.differing, zebulon.compared, zebulon.differing) == (3, 2, 4, 3)
    assert "You chose the agreed label for 1 of 3 sentences." in page
    assert f"{sentence_text(1)} You choseNegative opinion Agreed labelFact Why<i>Late</i>" in page
    assert "You choseNot a sentence" in page
    assert "3 times, you chose Positive opinion where" in words_in(zebulon.path)
    for secret in ("Zebulon", "Positive", "Ferry 1003", "SECRET", "Harbour Post", "headline"):
        assert secret not in ann.path.read_text(encoding="utf-8")


def test_the_context_never_shows_a_sentence_that_they_have_yet_to_judge(study):
    [id] = judged_round(study, {"Ann": "3"}, replace(PRACTICE, shows_context=True))
    set_entry(study, 1, id, AgreedLabel("fact"))
    assert round_feedback(study)[0].differing[0].item.before == "The 🚢 is in."

    rounds.add_draw(study, 1, id - 1, "ferry")
    blocks.assign(study, 1, require_evaluator(study, "Ann"), [id - 1])

    assert round_feedback(study)[0].differing[0].item.before == ""


def test_a_main_round_counts_rulings_and_agreements_but_no_open_question(study):
    ids = judged_round(study, {"Ann": "11311", "Bo": "132-?"})
    with pytest.raises(Refusal, match="Settle its disagreements first"):
        round_feedback(study)
    rule(study, ids[1], Ruling("negative", reason="Loaded."))

    [ann] = round_feedback(study, evaluator="ann")

    assert [it.agreed for it in ann.differing[0].answers] == [
        AgreedLabel("negative", "Loaded.", Basis.RULING)
    ]
    assert ([it.item.text for it in ann.matching], ann.unsettled) == ([sentence_text(0)], 3)
    with pytest.raises(Refusal, match="not a practice round"):
        answer_key(study, 1)


def test_a_key_that_names_a_group_accepts_any_of_its_labels(study):
    [id] = judged_round(study, {"Ann": "3", "Bo": "1"}, PRACTICE)
    set_entry(study, 1, id, AgreedLabel("opinion"))

    assert [len(each.differing) for each in round_feedback(study)] == [0, 1]


def test_a_ruling_fills_the_key_until_the_researcher_says_otherwise(study):
    [id] = judged_round(study, {"Ann": "1", "Bo": "3"}, PRACTICE)
    rule(study, id, Ruling("negative", reason="Loaded."))
    assert key_of(study) == [("negative", "Loaded.")]

    set_entry(study, 1, id, AgreedLabel("fact"))
    assert key_of(study) == [("fact", "")]
    set_entry(study, 1, id, None)
    assert key_of(study) == [("negative", "Loaded.")]


def test_a_key_goes_out_as_a_table_and_comes_back_filled_in(study, tmp_path):
    ids = judged_round(study, {"Ann": "???"}, PRACTICE)
    set_entry(study, 1, ids[2], AgreedLabel("fact", "Kept."))
    export_key(study, 1, path := tmp_path / "key.csv")
    first, second, third = read_sheet(path)
    rows = [second | {"label": "3", "text": ""}, first | {"label": "Fact ", "reason": "Dated."}]

    said = import_key(study, 1, write_sheet(path, [*rows, third | {"label": ""}]))

    assert "2 answers" in said
    assert key_of(study) == [("fact", "Dated."), ("negative", ""), ("fact", "Kept.")]


def test_a_filled_in_table_is_not_overwritten_by_the_blank_one(study, tmp_path):
    judged_round(study, {"Ann": "?"}, PRACTICE)
    export_key(study, 1, path := tmp_path / "key.csv")
    write_sheet(path, [row | {"label": "fact"} for row in read_sheet(path)])

    with pytest.raises(Refusal, match="Choose another name"):
        export_key(study, 1, path)


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ({"text": sentence_text(1), "label": "maybe"}, "row 3, has the label “maybe”"),
        ({"text": "Another sentence.", "label": "fact"}, "row 3, is no sentence of this round"),
        ({"text": sentence_text(0), "label": "mixed"}, "row 3, gives a second label"),
    ],
)
def test_a_table_with_a_bad_row_changes_nothing(study, tmp_path, row, cause):
    judged_round(study, {"Ann": "??"}, PRACTICE)
    table = write_sheet(tmp_path / "key.csv", [{"text": sentence_text(0), "label": "fact"}, row])

    with pytest.raises(Refusal, match=cause):
        import_key(study, 1, table)
    assert key_of(study) == [None, None]


def test_the_key_follows_a_renamed_label_and_goes_with_its_round(study):
    [id] = judged_round(study, {"Ann": "?"}, PRACTICE)
    set_entry(study, 1, id, AgreedLabel("fact"))
    fact, *others = DEFAULT_QUESTION

    set_labels(study, [replace(fact, label="report", group=""), *others], {"fact": "report"})
    assert key_of(study) == [("report", "")]

    discard_round(study, 1)
    assert study.column("SELECT label FROM answer_keys") == []


def test_names_that_give_one_file_name_still_get_a_page_each(study, tmp_path):
    [id] = judged_round(study, {"A/B": "1", "a:b": "3"}, PRACTICE)
    set_entry(study, 1, id, AgreedLabel("fact"))

    first, second = write_feedback(study, tmp_path).pages

    assert first.path.name.casefold() != second.path.name.casefold()
    assert write_feedback(study, tmp_path, evaluator="a:b").pages == (second,)


def test_the_commands_set_a_key_and_write_feedback(study, tmp_path):
    judged_round(study, {"Ann": "13"}, PRACTICE)
    assert "Fill in its answer key" in run("feedback", study.path, tmp_path, status=1).stderr
    table = write_sheet(tmp_path / "key.csv", [{"Sentence": sentence_text(1), "Answer": "fact"}])

    assert "answers 1 of 2 sentences" in run("key", study.path, "--set", table).stdout
    [page] = run_json("feedback", study.path, tmp_path / "out")["pages"]

    assert (page["evaluator"], page["compared"], page["differing"]) == ("Ann", 1, 1)
    assert [row["label"] for row in run_json("key", study.path)["rows"]] == ["", "fact"]
