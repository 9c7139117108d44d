"""Labels that feedback has made final, and rulings whose judgments have changed."""

import json
import random
import shutil
import sqlite3
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest

from core.base.errors import Refusal
from core.coding.codebook.questions import DEFAULT_QUESTION, FLAG
from core.coding.judgments import Ruling
from core.coding.merging.merges import MergeSettings
from core.coding.packets.formats import PacketFormat
from core.coding.packets.sending import write_packets
from core.coding.rounds import team
from core.coding.rounds.feedback import write_feedback
from core.coding.rounds.labelling import open_block
from core.coding.standards.settling import rule
from core.coding.store.judgments import current_judgments, current_rulings
from core.merging import merge_files
from core.study.file import Study
from core.undoing import undo
from tests.annotator.cli.running import run, run_json
from tests.core.coding.town import (
    ALL_PEOPLE,
    fill_sheet,
    label_packet,
    labels_of,
    read_sheet,
    write_sheet,
)
from tests.judged import DESIGN, answers_of, judged_round, set_design, set_labels

BLIND = ["fact", "negative", "fact"]
AGREED = ["negative", "fact", "fact"]


def blank(study, format):
    """Ann's packet."""
    return write_packets(study, study.path.parent / "out", PacketFormat(format)).packets[0].path


def sheets(study):
    path = blank(study, "csv")
    return [fill_sheet(path, it, path.with_stem(f"Ann {it[0]}")) for it in (BLIND, AGREED)]


def packets(study):
    path = blank(study, "aisle")
    for labels in (BLIND, AGREED):
        for count in (3, 2, 1):
            label_packet(path, labels[count - 1], count)
        yield Path(shutil.copy(path, path.with_stem(f"Ann {labels[0]}")))


def web_answers(study):
    items = [
        {"id": it.token, "text": it.text, "changes": []} for it in open_block(study, "Ann").items
    ]
    file = {"format": "aisle-answers", "version": 1, "evaluator": "Ann", "items": items}
    for day, labels in enumerate((BLIND, AGREED), 1):
        for item, label in zip(items, labels, strict=True):
            change = {"id": f"{day}", "label": label, "made_at": f"2031-01-0{day}T10:00:00.000Z"}
            item["changes"].append(change | {"is_flagged": False, "note": "", "seconds": 2})
        (path := study.path.with_name(f"Ann-{day}.json")).write_text(json.dumps(file))
        yield path


def label_studio(study):
    tasks = json.loads(blank(study, "label-studio").read_text("utf-8"))
    for day, labels in enumerate((BLIND, AGREED), 1):
        for task, label in zip(tasks, labels, strict=True):
            result = {"from_name": "label", "type": "choices", "value": {"choices": [label]}}
            times = {
                "created_at": "2031-01-01T09:00:00Z",
                "updated_at": f"2031-01-0{day}T10:00:00Z",
            }
            task["annotations"] = [{"completed_by": 1, "result": [result]} | times]
        (path := study.path.with_name(f"export-{day}.json")).write_text(json.dumps(tasks))
        yield path


def after_feedback(study, returned=sheets):
    """Ann's blind work, which is merge 1, and a copy that she corrected by her feedback."""
    ids = judged_round(study, {"Ann": "???", "Bo": "311"})
    blind, corrected = returned(study)
    merge_files(study, [blind])
    for id, label in zip(ids, AGREED, strict=True):
        rule(study, id, Ruling(label))
    write_feedback(study, study.path.parent / "feedback")
    return blind, corrected


def test_feedback_an_undo_and_merging_again_leave_alpha_as_it_was(study):
    blind, corrected = after_feedback(study)
    alpha = run_json("agreement", study.path)["fine"]["alpha"]

    run("merge", study.path, corrected)
    run("undo", study.path, 1)
    run("merge", study.path, blind)

    assert run_json("agreement", study.path)["fine"]["alpha"] == alpha == pytest.approx(-0.25)


@pytest.mark.parametrize("returned", [sheets, packets, web_answers, label_studio])
def test_the_blind_labels_count_in_any_order_of_merges_and_undos(study, returned):
    blind, corrected = after_feedback(study, returned)
    chance, standing = random.Random(0), [1]

    for _ in range(25):
        if standing and chance.random() < 0.55:
            undo(study, standing.pop(chance.randrange(len(standing))))
        else:
            files = chance.choice([[blind], [corrected], [corrected], [blind, corrected]])
            settings = MergeSettings(replaces=chance.random() < 0.3)
            standing.append(merge_files(study, files, settings).number)

        assert labels_of(study, "Ann") == (BLIND if standing else [])


def test_a_corrected_sheet_merged_first_brings_back_the_blind_labels_under_their_new_names(study):
    _, corrected = after_feedback(study)
    undo(study)
    fact, *others = DEFAULT_QUESTION
    set_labels(study, [replace(fact, label="report", group=""), *others], {"fact": "report"})

    merged = merge_files(study, [fill_sheet(corrected, ["", "fact", "fact"])])

    assert labels_of(study, "Ann") == ["report", "negative", "report"]
    assert "Ann changed 1 label that their feedback" in " ".join(merged.notes)
    assert merged.missing == 0


def test_after_an_undo_the_label_page_takes_only_the_blind_label(study):
    after_feedback(study)
    undo(study)
    block = open_block(study, "Ann")

    for step in (lambda: block.label("negative"), block.flag):
        with pytest.raises(Refusal, match=r"can no longer be changed\. You gave Fact\."):
            step()
    block.label("fact")

    assert labels_of(study, "Ann") == ["fact"]


def test_what_was_unanswered_at_the_feedback_can_still_be_answered_and_changed(study):
    ids = judged_round(study, {"Ann": "1?", "Bo": "33"})
    rule(study, ids[0], Ruling("negative"))
    sheet = blank(study, "csv")
    write_feedback(study, sheet.parent)

    for label in ("fact", "mixed"):
        merge_files(study, [fill_sheet(sheet, [label])])
        assert labels_of(study, "Ann") == ["fact", label]


def test_every_question_is_final_but_one_that_is_added_later(study):
    def filled(*typed):
        return write_sheet(sheet, [row | it for row, it in zip(rows, typed, strict=True)])

    ids = judged_round(study, {"Ann": "???"})
    set_design(study)
    rows = read_sheet(sheet := blank(study, "csv"))
    relevant, other = {"relevant": "yes", "tone": "1", "frames": "tax"}, {"relevant": "no"}
    merge_files(study, [filled(relevant, other, {"relevant": "X Not a sentence"})])
    blind = answers_of(study)
    for id, label in zip(ids, ["no", "yes"], strict=False):
        rule(study, id, Ruling(label))
    write_feedback(study, sheet.parent)
    undo(study)
    block = open_block(study, "Ann")
    block.move_to(1)
    block.turn_to(list(block.block.codebook)[1])
    with pytest.raises(Refusal, match="You gave relevant: Something else"):
        block.label("0")

    merge_files(study, [filled(other, relevant, {"relevant": "X Not a sentence"})])

    assert answers_of(study) == blind == [["yes", "1", "tax"], ["no", None, None], FLAG]
    set_design(study, DESIGN + "local,single,Is it local?,,near,Near,\nlocal,,,,far,Far,\n")
    block = open_block(study, "Ann")
    for label in ("near", "far"):
        block.move_to(0)
        block.turn_to(list(block.block.codebook)[3])
        block.label(label)
    assert answers_of(study)[0] == ["yes", "1", "tax", "far"]


def marks(study):
    return [it.needs_another_look for _, it in sorted(current_rulings(study).items())]


def test_a_ruling_that_followed_an_excluded_evaluator_is_listed_until_they_count_again(study):
    judged_round(study, {"Ann": "1", "Bo": "1", "Cy": "3"})
    [case] = run_json("settle", study.path)["rows"]
    run("settle", study.path, case["number"], "negative")

    run("team", "exclude", study.path, "Cy")
    assert len(run_json("settle", study.path)["rows"]) == 1
    run("team", "include", study.path, "Cy")
    assert run_json("settle", study.path)["rows"] == []


@pytest.mark.parametrize(
    ("others", "cy", "on_leaving", "on_joining"),
    [
        ("11", "3", True, False),  # it followed Cy
        ("31", "3", True, False),
        ("11", "2", True, True),  # it followed nobody, so it may be a compromise
        ("33", "1", False, True),
        ("31", "1", False, True),
        ("33", "3", False, False),
    ],
)
def test_only_a_change_that_could_matter_marks_a_ruling(study, others, cy, on_leaving, on_joining):
    [id] = judged_round(study, {"Ann": others[0], "Bo": others[1], "Cy": cy})
    rule(study, id, Ruling("negative"))

    team.exclude(study, "Cy")
    assert marks(study) == [on_leaving]
    rule(study, id, Ruling("negative"))
    assert marks(study) == [False]
    team.include(study, "Cy")
    assert marks(study) == [on_joining]


def test_an_undo_marks_a_ruling_and_merging_again_lifts_the_mark(study, tmp_path):
    def merge(**labels):
        table = write_sheet(tmp_path / "table.csv", [{"text": "One."} | labels])
        merge_files(study, [table], ALL_PEOPLE)

    merge(Ann="fact", Bo="fact")
    merge(Cy="negative")
    rule(study, 1, Ruling("negative"))

    undo(study)
    assert marks(study) == [True]
    merge(Cy="negative")
    assert marks(study) == [False]


def test_a_ruling_that_is_brought_back_keeps_the_judgments_that_it_was_made_on(study):
    [id] = judged_round(study, {"Ann": "1", "Cy": "3"})
    rule(study, id, Ruling("negative"))
    team.exclude(study, "Cy")
    earlier = current_rulings(study)[id]
    rule(study, id, Ruling("fact"))

    rule(study, id, earlier)

    assert marks(study) == [True]
    team.include(study, "Cy")
    assert marks(study) == [False]


def format_2(folder):
    return Path(shutil.copy(Path(__file__).parents[2] / "whole/format-2/study.aisle", folder))


def test_a_study_of_format_2_keeps_its_final_labels_though_their_merge_was_undone(tmp_path):
    path = format_2(tmp_path)
    with closing(sqlite3.connect(path)) as old, old:  # as its feedback and its undo did
        id, name, text, label = old.execute(
            """SELECT j.id, j.evaluator, s.text, j.label
               FROM current_judgments j JOIN sentences s ON s.id = j.sentence_id
               WHERE NOT is_practice AND j.label = 'blame' AND round_id NOT NULL"""
        ).fetchone()
        old.executescript(
            f"""INSERT INTO final_answers SELECT evaluator_id, sentence_id, id FROM judgments
                WHERE id = {id}"""
        )
        old.execute("INSERT INTO withdrawn_judgments VALUES (?, ?, ?)", [id, name, text])
        old.execute(
            "UPDATE judgments SET sentence_id = NULL, evaluator_id = NULL WHERE id = ?", [id]
        )
    table = write_sheet(tmp_path / "late.csv", [{"text": text, "evaluator": name, "label": "fact"}])

    with Study(path) as study:
        before = current_judgments(study)
        merge_files(study, [table])

        assert [it.label for it in current_judgments(study) if it not in before] == [label]
        assert marks(study) == [False]


@pytest.mark.parametrize(("excluded_in", "is_marked"), [("2001", False), ("2999", True)])
def test_a_ruling_of_format_2_is_marked_by_a_later_exclusion(tmp_path, excluded_in, is_marked):
    with closing(sqlite3.connect(path := format_2(tmp_path))) as old, old:
        old.execute(
            """INSERT INTO exclusions SELECT DISTINCT e.id, '', ?
               FROM current_rulings JOIN current_judgments USING (sentence_id, label)
               JOIN evaluators e ON e.name = evaluator""",
            [excluded_in],
        )

    with Study(path) as study:
        assert marks(study) == [is_marked]
