import shutil
from dataclasses import replace

import pytest

from core.base.errors import Refusal
from core.coding.merging.merges import THE_STUDY, MergeSettings
from core.coding.merging.rows import ReadingOptions
from core.coding.rounds import team
from core.coding.rounds.labelling import open_block, open_packet
from core.file_agreement import file_agreement
from core.merging import figure_rows, merge_files, preview_merge
from core.study.store.history import history
from tests.core.coding.town import (
    answered,
    fill_sheet,
    label_packet,
    labels_of,
    read_sheet,
    row_count,
    write_sheet,
)
from tests.judged import first_answers

REPLACING = MergeSettings(replaces=True)


def first_answer(study):
    return first_answers(open_block(study, "Ann"))[0]


def choosing(study, paths, option):
    [conflict] = preview_merge(study, paths, MergeSettings()).merged.conflicts
    return MergeSettings(counting=(f"{conflict.asks} {option}",))


@pytest.fixture
def copies(send):
    packet = send()["Ann"]
    return packet, shutil.copy(packet, packet.with_stem("laptop"))


@pytest.mark.parametrize("has_ids", [True, False])
@pytest.mark.parametrize("draft", ["Ann draft", "Ann (2)", "Copy of Ann"])
def test_two_versions_in_one_merge_are_refused_until_one_is_chosen(drawn, send, draft, has_ids):
    final = fill_sheet(send("csv")["Ann"], ["fact", "negative"])
    names = {} if has_ids else {draft: "Ann"}
    if not has_ids:
        write_sheet(final, [{k: row[k] for k in ("text", "label")} for row in read_sheet(final)])
    fill_sheet(final, ["fact", "positive"], final.with_stem(draft))

    plain = MergeSettings(ReadingOptions(names=names))

    for settings in (plain, replace(plain, replaces=True)):
        with pytest.raises(Refusal, match=r"conflict on 1 sentence(.|\n)*Negative in .*Ann\.csv"):
            merge_files(drawn, [final.parent], settings)
    with pytest.raises(Refusal, match="conflict on 1 sentence"):
        file_agreement([final.parent], plain)
    assert (row_count(drawn), history(drawn)) == (0, [])

    answered(drawn, [final.parent], f"labels of {final}", plain)
    assert sorted(labels_of(drawn, "Ann")) == ["fact", "negative"]
    assert merge_files(drawn, [final.parent], plain).changed == 0


def test_a_draft_does_not_win_because_the_final_sheet_was_merged_before(drawn, send):
    final = fill_sheet(send("csv")["Ann"], ["negative"])
    merge_files(drawn, [final])
    fill_sheet(final, ["positive"], final.with_stem("Ann draft"))

    with pytest.raises(Refusal, match="conflict"):
        merge_files(drawn, [final.parent])


def test_versions_that_agree_are_joined(drawn, send):
    sheet = fill_sheet(send("csv")["Ann"], ["fact", "negative"])
    fill_sheet(sheet, ["fact", "", "positive"], sheet.with_stem("more"))

    assert merge_files(drawn, [sheet.parent]).new == 3


@pytest.mark.parametrize("name", ["Bob", "bob_final (1)"])
def test_a_sheet_under_anothers_name_is_a_conflict(drawn, send, tmp_path, name):
    own = fill_sheet(send("csv")["Ann"], ["fact"])
    other = fill_sheet(own, ["negative"], tmp_path / f"{name}.csv")
    merge_files(drawn, [own])

    with pytest.raises(Refusal, match=r"under the name of Bob"):
        merge_files(drawn, [other])
    merge_files(drawn, [other], REPLACING)
    assert labels_of(drawn, "Ann") == ["negative"]
    merge_files(drawn, [own], REPLACING)
    assert labels_of(drawn, "Ann") == ["fact"]
    merge_files(drawn, [other], MergeSettings(ReadingOptions("Bob")))
    assert (labels_of(drawn, "Ann"), labels_of(drawn, "Bob")) == (["fact"], ["negative"])


def test_a_label_that_is_changed_back_is_shown_and_can_be_made_to_count(drawn, send):
    sheet = send("csv")["Ann"]
    for label in ("fact", "negative"):
        merge_files(drawn, [fill_sheet(sheet, [label])])

    [conflict] = merge_files(drawn, [fill_sheet(sheet, ["fact"])]).conflicts
    assert (conflict.chosen, conflict.differences[0].verdicts) == (THE_STUDY, ("Negative", "Fact"))
    assert merge_files(drawn, [sheet], REPLACING).changed == 1


@pytest.mark.parametrize("together", [True, False])
@pytest.mark.parametrize("settings", [MergeSettings(), REPLACING], ids=["plain", "replacing"])
def test_a_copy_with_only_a_note_or_an_undo_erases_no_label(drawn, copies, together, settings):
    label_packet(copies[0], "fact", 2)
    with open_packet(copies[1]) as block:
        block.set_note("Hard")
        block.move_to(1)
        block.label("negative")
        block.undo()

    for some in [copies] if together else [[copy] for copy in copies]:
        merge_files(drawn, some, settings)

    assert (labels_of(drawn, "Ann"), first_answer(drawn).note) == (["fact", "fact"], "Hard")


def test_a_label_that_was_taken_back_after_it_was_merged_stays_and_that_is_said(drawn, copies):
    with open_packet(copies[0]) as block:
        block.label("fact")
        merge_files(drawn, [copies[0]])
        block.undo()

    assert "Ann took back 1 label" in merge_files(drawn, [copies[0]]).notes[0]
    assert labels_of(drawn, "Ann") == ["fact"]


@pytest.mark.parametrize("year", [2001, 2999])
def test_copies_that_have_diverged_conflict_whatever_the_clocks_say(
    drawn, copies, year, monkeypatch
):
    with monkeypatch.context() as patch:
        patch.setattr("core.coding.store.judgments.now", lambda: f"{year}-01-01T00:00:00.000+00:00")
        label_packet(copies[0], "fact", 1)
    label_packet(copies[1], "negative", 2)

    with pytest.raises(Refusal, match="conflict on 1 sentence"):
        merge_files(drawn, copies)
    merge_files(drawn, copies[:1])
    with pytest.raises(Refusal, match="neither was made from the other"):
        merge_files(drawn, copies[1:])

    assert merge_files(drawn, copies[1:], choosing(drawn, copies[1:], THE_STUDY)).new == 1
    assert first_answer(drawn).label == "fact"
    merge_files(drawn, copies[1:], REPLACING)
    assert first_answer(drawn).label == "negative"
    assert merge_files(drawn, [label_packet(copies[1], "mixed", 1)]).changed == 1


def test_a_packet_does_not_overwrite_what_its_evaluator_labelled_in_the_study(drawn, copies):
    open_block(drawn, "Ann").label("fact")

    with pytest.raises(Refusal, match="neither was made from the other"):
        merge_files(drawn, [label_packet(copies[0], "negative", 1)])


def test_an_extra_column_in_a_returned_sheet_is_listed(drawn, send):
    sheet = fill_sheet(send("csv")["Ann"], ["1"])
    write_sheet(sheet, [row | {"sure?": "no"} for row in read_sheet(sheet)])

    assert merge_files(drawn, [sheet]).notes == [f"{sheet}: kept, but not read as labels: “sure?”."]


def test_a_second_file_with_anyones_name_is_not_credited_to_the_first(study, tmp_path):
    for folder, label in (("ann", "fact"), ("bob", "negative")):
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "labels.csv").write_text(f"text,label\nOne.,{label}\n")
    merge_files(study, [tmp_path / "ann"])

    answered(study, [tmp_path / "bob"], "is a new person")
    assert team.evaluators(study) == ["labels", "labels (bob)"]


def test_a_preview_has_the_figures_that_the_merge_would_give_and_changes_nothing(study, tmp_path):
    table = tmp_path / "table.csv"
    table.write_text("text,Ann,Bob\nOne.,fact,fact\nTwo.,negative,negative\nThree.,fact,mixed\n")

    preview = preview_merge(study, [table], MergeSettings())

    assert (row_count(study), history(study), team.evaluators(study)) == (0, [], [])
    assert preview.merged.new_evaluators == ["Ann", "Bob"]
    assert ("α, fine level", "–", "0.545") in figure_rows(preview)  # 1 - 5 * 2 / 22
    assert ("Sentences in standard B, fine level", "0", "2") in figure_rows(preview)
