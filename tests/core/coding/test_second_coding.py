from dataclasses import replace

import pytest

from core.base.errors import Refusal
from core.coding.agreement.in_study import study_agreement
from core.coding.codebook.labels import Level
from core.coding.judgments import Standard
from core.coding.packets.formats import PacketFormat
from core.coding.packets.sending import write_packets
from core.coding.rounds import team
from core.coding.rounds.drawing import draw_blocks
from core.coding.rounds.protocol import Exclusion, Recoding
from core.coding.rounds.second_coding import count_recodable, recode
from core.coding.store.blocks import holders, unanswered
from core.coding.store.evaluators import require_evaluator
from core.coding.store.judgments import awaited_sentences, round_sentences
from core.coding.store.rounds import assigned_labels, rejected_sentences
from core.models.runs import READ_BY_MODELS, Task
from core.models.store.staleness import current_marks
from tests.core.coding.town import PROTOCOL, TEAM, read_sheet
from tests.judged import judge, judged_round, sentence_text, standard_labels

RING = {"Zoe": "1131----", "Abe": "---333--", "Max": "1----112"}


def to_do(study, name):
    return sorted(unanswered(study, 1, require_evaluator(study, name)))


def test_an_excluded_evaluator_leaves_everything_that_is_derived_and_comes_back(study):
    ids = judged_round(study, {"Zoe": "33033?", "Abe": "111-21", "Max": "121--1"})

    def derived():
        return (
            study_agreement(study),
            standard_labels(study, Standard.A, Level.FINE),
            assigned_labels(study),
            rejected_sentences(study),
            awaited_sentences(study),
            current_marks(study, READ_BY_MODELS[Task.SENTENCES]),
        )

    before = derived()
    said = team.exclude(study, "zoe", " Guessed\nat random ")
    findings, standard, *_ = after = derived()

    assert all(then != now for then, now in zip(before, after, strict=True))
    assert [it.evaluator for it in findings.coarsest.evaluators] == ["Abe", "Max"]
    assert list(standard.values()) == ["fact", "fact", "fact", "positive", "fact"]
    assert ids[3] not in standard
    assert "1 sentence in need of a second coding" in said
    team.exclude(study, "Zoe")
    assert team.excluded(study) == [Exclusion("Zoe", "Guessed at random", 4)]
    team.include(study, "Zoe")
    assert derived() == before


def test_an_excluded_evaluator_is_given_no_work(drawn, send):
    team.exclude(drawn, "Ann")

    assert list(send("csv")) == ["Bob", "Cy"]
    assert list(team.reassign(drawn, "Bob").received) == ["Cy"]
    with pytest.raises(Refusal, match="Ann is excluded"):
        draw_blocks(drawn, replace(PROTOCOL, seed=1), TEAM)


def test_one_evaluators_sentences_go_blind_to_others_also_after_the_round_closed(study, tmp_path):
    ids = judged_round(study, RING)
    team.close_round(study, 1)

    recoded = recode(study, Recoding(evaluator="Zoe"))

    assert (recoded.received, recoded.reopened) == ({"Abe": 1, "Max": 1}, (1,))
    assert sorted(to_do(study, "Abe") + to_do(study, "Max")) == ids[1:3]
    packets = write_packets(study, tmp_path / "out", PacketFormat.CSV).packets
    rows = [row for packet in packets for row in read_sheet(packet.path)]
    assert sorted(row["text"] for row in rows) == [sentence_text(1), sentence_text(2)]
    assert not any(row["label"] for row in rows)
    with pytest.raises(Refusal, match="still lacks a second coder"):
        recode(study, Recoding(evaluator="Zoe"))


def test_a_second_coder_never_becomes_the_first_in_standard_a(study):
    judged_round(study, RING)
    before = standard_labels(study, Standard.A, Level.FINE)

    recode(study, Recoding(evaluator="Max"), to=["Zoe"])
    for id in to_do(study, "Zoe"):
        judge(study, "Zoe", id, "7")

    assert study_agreement(study).coarsest.items == 5
    assert standard_labels(study, Standard.A, Level.FINE) == before


def test_nobody_gets_a_sentence_that_they_have_judged(study):
    ids = judged_round(study, RING)
    judge(study, "Max", ids[1], "1")  # as from a merged file, outside their block

    recoded = recode(study, Recoding(), to=["Max"])

    assert (to_do(study, "Max"), recoded.unplaced) == ([ids[2], ids[4]], 3)


def test_a_share_is_random_and_follows_the_seed(town):
    draw_blocks(town, PROTOCOL, TEAM)
    assert count_recodable(town, Recoding()) == 18

    recode(town, Recoding(share=0.5, seed=3), to=["Dee"])

    [round] = team.all_rounds(town)
    assert (round.shared, round.second_codings) == (15, ((Recoding(share=0.5, seed=3), 9),))
    assert to_do(town, "Dee") != round_sentences(town, 1)[:9]
    with pytest.raises(Refusal, match="at most 100%"):
        recode(town, Recoding(share=25))


def test_a_second_coding_of_one_label_counts_in_agreement_but_would_bias_a_share(study):
    ids = judged_round(study, RING)
    for_shares = assigned_labels(study)

    recode(study, Recoding(label="Opinion"), to=["Dee"])
    team.reassign(study, "Dee", ["Eve"])
    assert to_do(study, "Eve") == [ids[2], ids[4], ids[7]]
    for id in to_do(study, "Eve"):
        judge(study, "Eve", id, "1")

    assert study_agreement(study).coarsest.items == 6
    assert assigned_labels(study) == for_shares
    assert count_recodable(study, Recoding()) == 5


def test_a_common_set_is_in_every_block_beside_the_ring(town):
    round = draw_blocks(town, replace(PROTOCOL, common=6), TEAM).round

    sizes = sorted(len(holders(town, id)) for id in round_sentences(town, 1))
    assert sizes == [1] * 12 + [2] * 6 + [3] * 6
    assert [block.size for block in round.blocks] == [14, 14, 14]
    assert not draw_blocks(town, replace(PROTOCOL, common=6), TEAM).is_new
    with pytest.raises(Refusal, match="can hold up to 21"):
        draw_blocks(town, replace(PROTOCOL, common=22), TEAM)
