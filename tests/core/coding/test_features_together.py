"""Feedback, second coding, exclusion, splits and pseudonyms, where each meets the others."""

from dataclasses import replace

import pytest

from core.base.errors import Refusal
from core.coding.codebook.labels import Level
from core.coding.codebook.questions import DEFAULT_QUESTION
from core.coding.judgments import Ruling, Standard
from core.coding.rounds import team
from core.coding.rounds.drawing import discard_round, draw_blocks
from core.coding.rounds.feedback import write_feedback
from core.coding.rounds.labelling import open_block
from core.coding.rounds.protocol import Recoding
from core.coding.rounds.second_coding import recode
from core.coding.standards.pseudonyms import without_names
from core.coding.standards.publishing import AS_IT_IS, Publishing, gold_records
from core.coding.standards.settling import rule
from core.coding.standards.splits import Splits
from core.coding.store.judgments import current_judgments
from core.exporting import publish_standard, write_report
from core.merging import merge_files
from core.undoing import undo
from tests.core.coding.town import PROTOCOL, TEAM, fill_sheet, labels_of, write_sheet
from tests.judged import first_answers, judged_round, set_labels


def test_a_label_that_feedback_has_shown_can_no_longer_be_changed(drawn, send, tmp_path):
    sheets = send("csv")
    merge_files(drawn, [fill_sheet(path, ["fact"] * 99) for path in sheets.values()])
    shown = next(it.sentence_id for it in current_judgments(drawn) if it.evaluator == "Ann")
    rule(drawn, shown, Ruling("negative"))
    [page] = write_feedback(drawn, tmp_path, evaluator="Ann").pages

    merged = merge_files(drawn, [fill_sheet(sheets["Ann"], ["negative"] * 99)])

    assert labels_of(drawn, "Ann").count("fact") == page.compared
    assert "negative" in labels_of(drawn, "Ann")
    assert f"Ann changed {page.compared} labels that their feedback" in " ".join(merged.notes)
    block = open_block(drawn, "Ann")
    block.move_to([answer.label for answer in first_answers(block)].index("fact"))
    with pytest.raises(Refusal, match="can no longer be changed"):
        block.label("negative")


@pytest.mark.parametrize(
    "grow",
    [lambda study: recode(study, Recoding("Ann")), lambda study: team.reassign(study, "Ann")],
)
def test_a_round_that_has_grown_needs_packets_but_is_still_out(drawn, send, grow):
    send("csv")

    grow(drawn)

    assert team.all_rounds(drawn)[0].needs_packets
    with pytest.raises(Refusal, match="has packets"):
        discard_round(drawn, 1)
    send("csv")
    assert not team.all_rounds(drawn)[0].needs_packets


def test_an_exclusion_outlasts_undoing_the_merge_and_merging_again(study, tmp_path):
    rows = [{"text": "The ferry is late.", "evaluator": "Zoe", "label": "fact"}]
    table = write_sheet(tmp_path / "labels.csv", rows)
    merge_files(study, [table])
    team.exclude(study, "Zoe", "Guessed")

    undo(study)
    merge_files(study, [table])

    assert current_judgments(study) == []
    team.include(study, "Zoe")
    assert labels_of(study, "Zoe") == ["fact"]


def test_a_sentence_keeps_its_split_as_the_study_grows(drawn, send, tmp_path):
    def splits():
        publishing = Publishing(splits=Splits.parse("50/25/25"))
        records = gold_records(drawn, Standard.A, Level.FINE, publishing)
        return {record["id"]: record["split"] for record in records}

    def merge(sheets):
        merge_files(drawn, [fill_sheet(path, ["fact"] * 99) for path in sheets])
        return splits()

    ann, *others = send("csv").values()
    first = merge([ann])
    second = merge(others)
    draw_blocks(drawn, replace(PROTOCOL, seed=99), TEAM)
    third = merge(send("csv", "again").values())
    team.exclude(drawn, "Bob")

    assert first.items() < second.items() < third.items()
    assert splits().items() < third.items()
    assert set(first.values()) == {"train", "dev", "test"}


def test_no_name_is_published_under_pseudonyms(study, tmp_path):
    keys = {"Zebulon Quirk": "13", "Ysolde": "12", "Xavier": "11"}
    judged_round(study, keys, guidelines="Ask Zebulon, or write to ysolde_7@example.org.")
    team.rename_evaluator(study, "Xavier", "Wenna")
    team.exclude(study, "Wenna", "XAVIER copied from Quirk")
    fact, *others = DEFAULT_QUESTION
    set_labels(study, [replace(fact, definition="as Ysolde put it"), *others])
    report, table, sheet = (tmp_path / name for name in ("report.html", "gold.csv", "gold.md"))

    write_report(study, report, pseudonyms=True)
    publish_standard(study, table, sheet, Standard.A, Level.FINE, Publishing(True, is_wide=True))

    published = " ".join(path.read_text("utf-8") for path in (report, table, sheet)).casefold()
    assert "copied from e-" in published
    for name in ("zebulon", "quirk", "ysolde", "xavier", "wenna"):
        assert name not in published


def test_words_that_identify_nobody_are_no_names():
    names = {"Evaluator 1": "E-1", "A": "E-2", "Jo Weiß": "E-3", "Al Weiß": "E-4"}

    said = without_names("A weak evaluator, like Evaluator 1, Jo Weiß or Weiß", names)

    assert said == "A weak evaluator, like E-1, E-3 or someone"


def test_what_is_held_back_is_stated_in_the_datasheet_and_the_refusal(study, tmp_path):
    judged_round(study, {"Ann": "1?", "Bo": "?1"})
    choices = Standard.A, Level.FINE, AS_IT_IS

    publish_standard(study, None, tmp_path / "gold.md", *choices)

    assert "It holds back 2 sentences" in (tmp_path / "gold.md").read_text("utf-8")
    with pytest.raises(Refusal, match="It holds back 2 sentences"):
        publish_standard(study, tmp_path / "gold.csv", None, *choices)
