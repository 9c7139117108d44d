from dataclasses import replace

import pytest

from core.base.errors import Refusal
from core.coding.codebook.guidelines import set_guidelines
from core.coding.codebook.labels import Meaning
from core.coding.rounds import team
from core.coding.rounds.drawing import draw_blocks
from core.coding.rounds.labelling import open_block
from core.coding.rounds.ring import ring_of
from core.coding.store.judgments import awaited_sentences, current_judgments
from core.coding.store.rounds import load_frames
from core.merging import merge_files
from tests.core.coding.town import PROTOCOL, TEAM, label_packet, labels_of


def texts(study, evaluator):
    return [item.text for item in open_block(study, evaluator).items]


def finish(study, *evaluators):
    for evaluator in evaluators:
        block = open_block(study, evaluator)
        for _ in range(len(block.items) - block.done):
            block.label(Meaning.FACT)


def flag_a_shared_sentence(study):
    """Ann flags it and Bob labels it."""
    text = next(text for text in texts(study, "Ann") if text in texts(study, "Bob"))
    ann, bob = open_block(study, "Ann"), open_block(study, "Bob")
    ann.move_to(texts(study, "Ann").index(text))
    ann.flag()
    bob.move_to(texts(study, "Bob").index(text))
    bob.label(Meaning.FACT)
    [flagged] = team.flagged_sentences(study)
    assert (flagged.sentence.text, flagged.flags) == (text, (("Ann", ""),))
    return flagged.sentence


def test_a_sentence_is_awaited_until_all_have_judged_it_or_its_round_is_closed(drawn):
    finish(drawn, "Ann", "Bob")
    assert len(awaited_sentences(drawn)) == 10

    team.close_round(drawn, 1)
    assert awaited_sentences(drawn) == set()
    team.reopen_round(drawn, 1)
    assert len(awaited_sentences(drawn)) == 10


def test_a_drop_outs_judgments_stay_and_the_rest_goes_to_those_who_lack_it(drawn, send):
    merge_files(drawn, [label_packet(send()["Ann"], count=4)])
    finish(drawn, "Bob")
    remainder = set(texts(drawn, "Ann")[4:])

    reassigned = team.reassign(drawn, "Ann")

    blocks = [texts(drawn, name) for name in ("Bob", "Cy")]
    assert (sum(reassigned.received.values()), reassigned.unplaced) == (6, 0)
    assert {text for block in blocks for text in block[10:]} == remainder
    assert all(len(set(block)) == len(block) for block in blocks)
    assert send(folder="again").keys() == {"Bob", "Cy"}

    finish(drawn, "Bob", "Cy")
    assert (len(labels_of(drawn, "Ann")), len(current_judgments(drawn))) == (4, 30)
    assert (awaited_sentences(drawn), team.all_rounds(drawn)[0].shared) == (set(), 6)


def test_a_newcomer_can_take_over_and_the_ring_is_remembered_as_drawn(drawn):
    ring, anns = ring_of(team.all_rounds(drawn)[0]), texts(drawn, "Ann")

    assert team.reassign(drawn, "ann", to=["Dee"]).received == {"Dee": 10}

    [round] = team.all_rounds(drawn)
    assert (texts(drawn, "Dee"), ring_of(round)) == (anns, ring)
    assert [(b.size, b.has_left) for b in round.blocks] == [(0, True), *[(10, False)] * 3]


def test_what_the_named_successor_already_has_goes_to_another(drawn):
    assert team.reassign(drawn, "Ann", to=["Bob"]).received == {"Bob": 8, "Cy": 2}


def test_when_everyone_judges_everything_there_is_nobody_to_take_over(town):
    draw_blocks(town, replace(PROTOCOL, overlap=None), TEAM)

    reassigned = team.reassign(town, "Ann")
    finish(town, "Bob", "Cy")

    assert (reassigned.received, reassigned.unplaced, awaited_sentences(town)) == ({}, 24, set())


def test_a_drop_outs_packet_that_turns_up_after_all_still_counts(drawn, send):
    packet = label_packet(send()["Ann"])
    team.reassign(drawn, "Ann")

    assert merge_files(drawn, [packet]).new == len(labels_of(drawn, "Ann")) == 10


@pytest.mark.parametrize(
    ("evaluator", "to", "cause"),
    [("Dee", [], "no evaluator called “Dee”"), ("Ann", ["ann"], "own"), ("Cy", [], "nothing left")],
)
def test_a_senseless_reassignment_is_refused(drawn, evaluator, to, cause):
    finish(drawn, "Cy")

    with pytest.raises(Refusal, match=cause):
        team.reassign(drawn, evaluator, to)


def test_two_evaluators_cannot_share_a_name(drawn):
    with pytest.raises(Refusal, match="already an evaluator called Bob"):
        team.rename_evaluator(drawn, "Ann", " bob")

    team.rename_evaluator(drawn, "Ann", "ANN")
    assert team.evaluators(drawn) == ["ANN", "Bob", "Cy"]


def test_a_round_keeps_the_guidelines_that_it_was_sent_out_or_judged_under(drawn, send):
    assert set_guidelines(drawn, "First") == []
    send()
    draw_blocks(drawn, replace(PROTOCOL, seed=1), TEAM)
    assert set_guidelines(drawn, "Second") == [1]
    open_block(drawn, "Ann", round=2).label(Meaning.FACT)
    assert set_guidelines(drawn, "Third") == [1, 2]
    draw_blocks(drawn, replace(PROTOCOL, seed=2), TEAM)

    assert [each.guidelines for each in team.all_rounds(drawn)] == ["First", "Second", "Third"]


def test_a_flag_is_counted_and_is_no_label(drawn):
    flag_a_shared_sentence(drawn)

    assert labels_of(drawn, "Ann") == []
    assert [block.flagged for block in team.all_rounds(drawn)[0].blocks] == [1, 0, 0]


def test_a_dropped_sentence_counts_nowhere_until_it_is_restored(drawn):
    flagged = flag_a_shared_sentence(drawn)

    team.drop_sentences(drawn, [flagged.id])
    assert current_judgments(drawn) == []
    assert [block.size for block in team.all_rounds(drawn)[0].blocks] == [9, 9, 10]

    team.restore_sentences(drawn, [flagged.id])
    assert labels_of(drawn, "Bob") == [Meaning.FACT]


def test_a_replacement_is_on_the_same_topic_for_the_same_evaluators_and_made_once(drawn):
    flagged = flag_a_shared_sentence(drawn)
    before = {text for name in TEAM for text in texts(drawn, name)}

    team.replace_sentences(drawn, [flagged.id])
    team.replace_sentences(drawn, [flagged.id])

    new = texts(drawn, "Ann")[-1]
    [round] = team.all_rounds(drawn)
    assert new == texts(drawn, "Bob")[-1]
    assert new not in before
    assert ("night bus" in new) == ("night bus" in flagged.text)
    assert (round.sentences, round.shared, round.dropped) == (24, 6, 1)


def test_replacing_several_at_once_draws_the_same_as_one_at_a_time(drawn):
    ids = sorted(awaited_sentences(drawn))[::4]

    def blocks_after(*batches):
        with drawn.rehearsal():
            for batch in batches:
                team.replace_sentences(drawn, batch)
            return [texts(drawn, name) for name in TEAM], load_frames(drawn)

    assert blocks_after(ids) == blocks_after(*([id] for id in ids)) != blocks_after()
