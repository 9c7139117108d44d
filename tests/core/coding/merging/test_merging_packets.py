import itertools
import json
import shutil
import sqlite3
from contextlib import closing
from dataclasses import replace

import openpyxl
import pytest

from core.base.errors import Cancelled, Refusal
from core.coding.codebook.labels import Meaning
from core.coding.codebook.questions import DEFAULT_QUESTION
from core.coding.judgments import Ruling
from core.coding.merging.merges import MergeSettings
from core.coding.merging.rows import ReadingOptions
from core.coding.packets.sending import write_packets
from core.coding.rounds import team
from core.coding.rounds.drawing import draw_blocks
from core.coding.rounds.labelling import open_block, open_packet
from core.coding.standards.settling import rule
from core.coding.store.judgments import current_judgments, current_rulings
from core.file_agreement import file_agreement
from core.merging import merge_files
from core.studies import create_study
from core.study.file import Study
from tests.core.coding.town import (
    PROTOCOL,
    TEAM,
    add_town,
    answered,
    fill_sheet,
    label_packet,
    labels_of,
    read_sheet,
    row_count,
    write_sheet,
)
from tests.judged import first_answers


def snapshot(packet, name):
    return shutil.copy(packet, packet.with_stem(name))


def answers(study, evaluator):
    return first_answers(open_block(study, evaluator))


def test_a_packet_brings_labels_flags_notes_and_times(drawn, send):
    path = send()["Ann"]
    with open_packet(path) as packet:
        packet.set_note("Sarcasm?")
        packet.label(Meaning.NEGATIVE, seconds=4.5)
        packet.flag()
        given = first_answers(packet)

    [report] = merge_files(drawn, [path]).files

    assert answers(drawn, "Ann") == given
    assert (report.evaluators, report.summary) == (["Ann"], "2 new, 8 not yet judged")


def test_merging_a_packet_twice_adds_nothing(drawn, send):
    packet = label_packet(send()["Ann"])
    merge_files(drawn, [packet])

    assert merge_files(drawn, [packet]).files[0].summary == "0 new, 10 already in the study"
    assert row_count(drawn) == 10


def test_copies_of_a_packet_end_the_same_in_every_order(drawn, send, tmp_path):
    packet = send()["Ann"]
    copies = [
        snapshot(label_packet(packet, Meaning.FACT, 3), "first"),
        snapshot(label_packet(packet, Meaning.MIXED, 5), "second"),
    ]
    with open_packet(label_packet(packet, Meaning.FACT, 2)) as block:
        block.move_to(9)
        block.label(Meaning.NEUTRAL)
        copies.append(snapshot(packet, "third"))
        block.move_to(9)
        block.label(Meaning.FACT)
        given = first_answers(block)

    for number, order in enumerate(itertools.permutations([*copies, packet])):
        drawn.save_copy(tmp_path / f"{number}.aisle")
        with Study(tmp_path / f"{number}.aisle") as study:
            for path in order:
                merge_files(study, [path])
            assert answers(study, "Ann") == given


def test_an_older_copy_after_a_newer_adds_nothing_and_says_so(drawn, send):
    packet = send()["Ann"]
    older = snapshot(label_packet(packet, Meaning.FACT, 3), "older")
    merge_files(drawn, [label_packet(packet, Meaning.NEGATIVE)])

    assert merge_files(drawn, [older]).files[0].summary == "0 new, 3 set aside"
    assert (row_count(drawn), set(labels_of(drawn, "Ann"))) == (10, {Meaning.NEGATIVE})


def test_a_clock_that_is_set_back_does_not_bury_a_change_of_mind(drawn, send, monkeypatch):
    packet = label_packet(send()["Ann"], Meaning.FACT, 1)
    merge_files(drawn, [packet])
    monkeypatch.setattr("core.coding.store.judgments.now", lambda: "2001-01-01T00:00:00.000+00:00")

    assert merge_files(drawn, [label_packet(packet, Meaning.MIXED, 1)]).changed == 1


def test_a_sheet_may_be_re_sorted_half_filled_and_typed_by_hand(drawn, send):
    sheet = fill_sheet(send("csv")["Ann"], ["Fact", "positive opinion", "3", " UNCERTAIN", "0"])
    write_sheet(sheet, sorted(read_sheet(sheet), key=lambda row: row["text"]))

    assert merge_files(drawn, [sheet]).files[0].summary == "5 new, 5 not yet judged"
    verdicts = [answer.verdict for answer in answers(drawn, "Ann")]
    assert verdicts == ["fact", "positive", "negative", "uncertain", "not a sentence", *[""] * 5]


def test_a_later_sheet_counts_and_lists_its_changes_and_an_old_one_adds_nothing(drawn, send):
    sheet = send("csv")["Ann"]
    older = fill_sheet(sheet, ["1", "1"], sheet.with_stem("older"))
    merge_files(drawn, [older])

    [report] = merge_files(drawn, [fill_sheet(sheet, ["", "3", "2"])]).files
    write_sheet(older, read_sheet(older)[::-1])
    merge_files(drawn, [older])

    [change] = report.changes
    assert (change.before, change.after) == ("fact", "negative")
    assert change.text == read_sheet(sheet)[1]["text"]
    assert [a.verdict for a in answers(drawn, "Ann")[:3]] == ["fact", "negative", "positive"]


def test_an_unfinished_copy_of_a_sheet_changes_no_label_unasked(drawn, send):
    sheet = send("csv")["Ann"]
    unfinished = fill_sheet(sheet, ["1", "1"], sheet.with_stem("Ann old"))
    merge_files(drawn, [fill_sheet(sheet, ["1", "3", "2"])])

    with pytest.raises(Refusal, match="conflict on 1 sentence"):
        merge_files(drawn, [unfinished])
    assert [a.verdict for a in answers(drawn, "Ann")[:3]] == ["fact", "negative", "positive"]

    merge_files(drawn, [unfinished], MergeSettings(replaces=True))
    assert [a.verdict for a in answers(drawn, "Ann")[:3]] == ["fact", "fact", "positive"]


def test_a_workbook_comes_back_with_choices_keys_and_notes_under_any_name(drawn, send, tmp_path):
    workbook = openpyxl.load_workbook(send("xlsx")["Bob"])
    sheet = workbook["Sentences"]
    sheet["C2"], sheet["D2"], sheet["C3"], sheet["C4"] = "5 Both", "Hard", 6, "0 Not a sentence"
    workbook.active = workbook["Guidelines"]
    workbook.save(tmp_path / "final version.xlsx")

    merge_files(drawn, [tmp_path / "final version.xlsx"])

    given = [(answer.verdict, answer.note) for answer in answers(drawn, "Bob")[:3]]
    assert given == [("mixed", "Hard"), ("undetermined", ""), ("not a sentence", "")]


def test_an_unknown_label_is_refused_with_its_row_and_nothing_is_merged(drawn, send):
    sheets = send("csv")
    paths = [fill_sheet(sheets["Ann"], ["1"]), fill_sheet(sheets["Bob"], ["1", "", "fcat"])]

    with pytest.raises(Refusal, match=r"Bob\.csv, row 4, has the unknown label “fcat”"):
        merge_files(drawn, paths)
    assert row_count(drawn) == 0


@pytest.mark.parametrize("format", ["aisle", "csv"])
def test_a_packet_from_another_study_is_refused(send, tmp_path, format):
    with create_study(tmp_path / "other.aisle") as other:
        add_town(other)
        draw_blocks(other, PROTOCOL, TEAM)
        with pytest.raises(Refusal, match=r"Ann\..*from another study"):
            merge_files(other, [send(format)["Ann"]])


def test_a_changed_text_is_refused_and_the_files_before_it_are_not_merged(drawn, send):
    packets = send()
    with closing(sqlite3.connect(packets["Bob"])) as file, file:
        file.execute("UPDATE items SET text = 'Not ' || text WHERE position = 2")
    sound = label_packet(packets["Ann"])

    with pytest.raises(Refusal, match=r"Bob\.aisle-packet, sentence 2, has a text that was chang"):
        merge_files(drawn, [sound, packets["Bob"]])

    assert row_count(drawn) == 0
    assert merge_files(drawn, [sound]).new == 10


def test_a_sheet_whose_ids_were_sorted_alone_is_refused(drawn, send):
    sheet = fill_sheet(send("csv")["Ann"], ["1"] * 10)
    rows = read_sheet(sheet)
    rows[0]["id"], rows[1]["id"] = rows[1]["id"], rows[0]["id"]

    with pytest.raises(Refusal, match=r"row 2, .* sorted apart from its id"):
        merge_files(drawn, [write_sheet(sheet, rows)])


def test_a_cancelled_merge_leaves_nothing(drawn, send):
    def cancel_midway(stage, done, total):
        if (stage, done) == ("Merging", 2):
            raise Cancelled

    with pytest.raises(Cancelled):
        merge_files(drawn, [label_packet(p) for p in send().values()], progress=cancel_midway)
    assert row_count(drawn) == 0


def test_a_folder_is_merged_without_its_guidelines_and_stray_files(drawn, send, tmp_path):
    for sheet in send("csv").values():
        fill_sheet(sheet, ["1"] * 9)
    (tmp_path / "out" / "~$Ann.xlsx").write_bytes(b"lock")
    (tmp_path / "out" / "Dee.numbers").write_bytes(b"unknown")

    merged = merge_files(drawn, [tmp_path / "out"])

    assert (merged.new, merged.missing) == (27, 3)
    assert [note.partition(" was ")[0] for note in merged.notes] == [
        str(tmp_path / "out" / "Dee.numbers")
    ]


def test_a_packet_cannot_be_given_to_someone_else_by_a_slip(drawn, send):
    with pytest.raises(Refusal, match="block of Ann, not of Bob"):
        merge_files(drawn, [label_packet(send()["Ann"])], MergeSettings(ReadingOptions("Bob")))


def test_packets_sent_before_a_renaming_still_merge(drawn, send):
    packet, sheet = label_packet(send()["Ann"]), fill_sheet(send("csv")["Cy"], ["3"])
    for old, new in [("Ann", "Spare"), ("Bob", "Ann"), ("Spare", "Bob"), ("Cy", "Dee")]:
        team.rename_evaluator(drawn, old, new)

    merge_files(drawn, [packet, sheet])

    assert (labels_of(drawn, "Bob"), labels_of(drawn, "Dee")) == (["fact"] * 10, ["negative"])


def export_from_label_studio(tasks_path, target, *annotators):
    def annotation(person, choice):
        result = {"from_name": "label", "type": "choices", "value": {"choices": [choice]}}
        return {"completed_by": person, "result": [result], "lead_time": 2.5}

    tasks = json.loads(tasks_path.read_text(encoding="utf-8"))
    for number, task in enumerate(tasks, 1):
        task.update(id=number, annotations=[annotation(*each) for each in annotators])
    target.write_text(json.dumps(tasks))
    return target


def test_blocks_come_back_from_label_studio_whatever_the_account_is_called(drawn, send, tmp_path):
    for name, label in zip(TEAM, [Meaning.UNDETERMINED, Meaning.MIXED, Meaning.FACT], strict=True):
        tasks = send("label-studio")[name]
        export = export_from_label_studio(
            tasks, tmp_path / "export.json", (1, DEFAULT_QUESTION.name_of(label))
        )
        if name == "Bob":  # it may be Ann again, or user 1 of another installation
            answered(drawn, [export], "their own block")
        else:
            merge_files(drawn, [export])

        assert labels_of(drawn, name) == [label] * 10
    assert team.evaluators(drawn) == list(TEAM)


def test_one_export_from_a_shared_login_is_credited_block_by_block_on_request(
    drawn, send, tmp_path
):
    export, tasks = tmp_path / "export.json", []
    for name, label in [("Ann", "Fact"), ("Bob", "Uncertain")]:
        export_from_label_studio(send("label-studio")[name], export, (1, label))
        tasks += json.loads(export.read_text())
    export.write_text(json.dumps(tasks))

    merge_files(drawn, [export], MergeSettings(has_shared_account=True))

    assert (labels_of(drawn, "Ann"), labels_of(drawn, "Bob")) == (["fact"] * 10, ["uncertain"] * 10)
    with pytest.raises(Refusal, match="Merge the files into their study"):
        file_agreement([export])


def test_two_people_on_one_block_in_label_studio_keep_their_own_labels(drawn, send, tmp_path):
    team.rename_evaluator(drawn, "Ann", "ann@example.org")
    people = [({"email": "ann@example.org"}, "Fact"), ({"email": "dee@example.org"}, "Uncertain")]
    tasks = send("label-studio")["ann@example.org"]

    export = export_from_label_studio(tasks, tmp_path / "export.json", *people)
    answered(drawn, [export], "“dee@example.org” is a new person")

    assert labels_of(drawn, "ann@example.org") == [Meaning.FACT] * 10
    assert labels_of(drawn, "dee@example.org") == [Meaning.UNCERTAIN] * 10


@pytest.mark.parametrize(
    "added",
    [
        {"id": 1, "label": ["negative"], "Comments": []},
        {"accept": ["negative"], "answer": "accept", "_annotator_id": "tolls-1", "_task_hash": 5},
    ],
    ids=["doccano", "Prodigy"],
)
def test_blocks_come_back_as_json_lines(drawn, send, tmp_path, added):
    tasks = send("jsonl")["Cy"].read_text(encoding="utf-8").splitlines()
    export = tmp_path / "admin.jsonl"
    export.write_text("\n".join(json.dumps(json.loads(task) | added) for task in tasks))

    merge_files(drawn, [export])

    assert labels_of(drawn, "Cy") == [Meaning.NEGATIVE] * 10


def test_a_sheet_that_lost_its_ids_is_matched_by_its_name_and_texts(drawn, send):
    sheet = send("csv")["Cy"]
    write_sheet(sheet, [{"text": row["text"], "label": "1"} for row in read_sheet(sheet)])

    merged = merge_files(drawn, [sheet])

    assert (merged.added_sentences, merged.missing, len(labels_of(drawn, "Cy"))) == (0, 0, 10)


def test_a_packet_that_arrives_after_a_ruling_leaves_it_standing_for_another_look(town, tmp_path):
    draw_blocks(town, replace(PROTOCOL, overlap=None), TEAM)
    ann, bob, cy = (packet.path for packet in write_packets(town, tmp_path).packets)
    merge_files(town, [label_packet(ann, Meaning.FACT), label_packet(bob, Meaning.MIXED)])
    team.close_round(town, 1)
    settled = current_judgments(town)[0].sentence_id
    rule(town, settled, Ruling(Meaning.MIXED))

    merge_files(town, [ann])
    assert current_rulings(town) == {settled: Ruling(Meaning.MIXED)}
    assert merge_files(town, [label_packet(cy)]).new == 24
    assert current_rulings(town) == {settled: Ruling(Meaning.MIXED, needs_another_look=True)}


def test_a_late_packet_is_merged_into_its_own_closed_round(drawn, send):
    packet = label_packet(send()["Ann"])
    team.close_round(drawn, 1)
    draw_blocks(drawn, replace(PROTOCOL, seed=1), TEAM)

    assert merge_files(drawn, [packet]).files[0].summary == "10 new"
    assert {each.round for each in current_judgments(drawn)} == {1}
