from core.coding.judgments import Ruling
from core.coding.rounds import team
from core.coding.rounds.protocol import Protocol, Recoding
from core.coding.rounds.second_coding import recode
from core.coding.standards.settling import rule
from core.status import NextStep, status
from tests.judged import judge, judged_round


def test_the_next_step_follows_a_study_from_practice_to_the_models(study):
    practice = judged_round(study, {"Ann": "11", "Bob": "13"}, Protocol(is_practice=True))
    assert status(study).next_step is NextStep.KEY
    rule(study, practice[1], Ruling("fact"))
    assert status(study).next_step is NextStep.FEEDBACK

    ids = judged_round(study, {"Ann": "11-", "Bob": "33-", "Cy": "--1"})
    assert status(study).advice == "Settle the disagreements (2 sentences)"
    team.exclude(study, "Cy")
    assert status(study).next_step is NextStep.RECODE
    team.close_round(study, 2)
    assert status(study).next_step is NextStep.SETTLE
    recode(study, Recoding(evaluator="Cy"), to=["Ann"])
    assert status(study).next_step is NextStep.SEND
    judge(study, "Ann", ids[2], "1")

    for id in ids[:2]:
        rule(study, id, Ruling("fact"))
    assert status(study).next_step is NextStep.PREDICT
    judge(study, "Bob", ids[0], "2")
    assert status(study).advice == "Settle the disagreements (1 sentence)"
