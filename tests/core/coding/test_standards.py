import sqlite3
from dataclasses import replace

import pytest

from core.base.errors import Refusal
from core.coding.agreement.in_study import study_agreement
from core.coding.codebook.labels import Level, Meaning
from core.coding.codebook.questions import DEFAULT_QUESTION
from core.coding.judgments import Ruling, Standard
from core.coding.rounds import team
from core.coding.standards import selections
from core.coding.standards.selections import Disputed, Shared, Unsettled
from core.coding.standards.settling import (
    default_standard,
    passages,
    rule,
    ruling_list,
    study_standards,
)
from core.coding.store.judgments import count_unsettled
from core.coding.store.rounds import set_closed, set_dropped
from tests.judged import ONE_EACH, judge, judged_round, standard_labels

PRACTICE = replace(ONE_EACH, is_practice=True)
BYLINE = "Copyright 2020 Harbour Post. All rights reserved."
TEAM = {"Zoe": "12131-", "Abe": "1333-4", "Max": "--13--"}


def column(study, ids, standard, level=Level.FINE):
    labels = standard_labels(study, standard, level)
    return " ".join(labels.get(id, "-") for id in ids)


def listed(study, selection, level=Level.FINE, round=None):
    return [case.sentence_id for case in ruling_list(study, selection, level, round).cases]


@pytest.mark.parametrize(
    ("standard", "level", "expected"),
    [
        ("a", "fine", "fact positive fact negative fact neutral"),
        ("a", "coarse", "fact opinion fact opinion fact opinion"),
        ("b", "fine", "fact - - negative - -"),
        ("b", "coarse", "fact opinion - opinion - -"),
        ("majority", "fine", "fact - fact negative fact neutral"),
        ("majority", "coarse", "fact opinion fact opinion fact opinion"),
        ("adjudicated", "fine", "fact - - negative fact neutral"),
        ("adjudicated", "coarse", "fact opinion - opinion fact opinion"),
    ],
)
def test_each_standard_holds_what_its_definition_says(study, standard, level, expected):
    assert column(study, judged_round(study, TEAM), Standard(standard), Level(level)) == expected


def test_standard_a_follows_the_ring_and_not_the_order_in_which_work_came_back(study):
    judged_round(study, {"Abe": "1", "Zoe": "1"})
    ids = judged_round(study, {"Zoe": "?", "Abe": "3"})
    judge(study, "Zoe", ids[0], "2")

    assert column(study, ids, Standard.A) == "positive"
    assert study_standards(study).first_judgments == {"Abe": 1, "Zoe": 1}


def test_majority_is_the_default_once_most_shared_sentences_have_three_judgments(study):
    judged_round(study, TEAM)
    assert default_standard(study) is Standard.A

    judged_round(study, {"Zoe": "1", "Abe": "1", "Max": "1"})
    assert default_standard(study) is Standard.MAJORITY


def test_a_practice_round_has_its_own_agreement_and_counts_in_nothing_else(study):
    practice = judged_round(study, {"Zoe": "1110", "Abe": "3331"}, PRACTICE)
    real = judged_round(study, {"Zoe": "12", "Abe": "12"})

    headline, alone = study_agreement(study), study_agreement(study, round=1)

    assert (headline.levels[Level.FINE].observed.value, headline.flags) == (1, 0)
    assert (alone.levels[Level.FINE].observed.value, alone.flags) == (0, 1)
    rule(study, practice[0], Ruling(Meaning.FACT))
    for standard in Standard:
        assert list(standard_labels(study, standard, Level.FINE)) == real


def test_a_flag_is_counted_and_is_no_label(study):
    ids = judged_round(study, {"Zoe": "012", "Abe": "312"})

    findings = study_agreement(study)

    assert (findings.flags, findings.levels[Level.FINE].items) == (1, 2)
    assert column(study, ids, Standard.B) == "- fact positive"


def test_a_dropped_sentence_leaves_agreement_and_standards_even_if_settled(study):
    ids = judged_round(study, {"Zoe": "11", "Abe": "31"})
    rule(study, ids[0], Ruling(Meaning.FACT))
    set_dropped(study, ids[:1], True)

    assert study_agreement(study).levels[Level.FINE].items == 1
    assert column(study, ids, Standard.ADJUDICATED) == "- fact"


def test_a_ruling_changes_the_adjudicated_standard_and_nothing_else(study):
    ids = judged_round(study, TEAM)
    others = [Standard.A, Standard.B, Standard.MAJORITY]
    before = study_agreement(study), [column(study, ids, each) for each in others]

    rule(study, ids[1], Ruling(Meaning.FACT))

    assert column(study, ids[1:2], Standard.ADJUDICATED, Level.COARSE) == "fact"
    assert (study_agreement(study), [column(study, ids, each) for each in others]) == before


def test_any_judged_sentence_takes_a_ruling_with_its_reason(study):
    ids = judged_round(study, {"Zoe": "110", "Abe": "1--"})

    for id in ids[:2]:
        rule(study, id, Ruling(Meaning.NEGATIVE, reason=" “late” blames "))

    assert column(study, ids, Standard.ADJUDICATED) == "negative negative -"
    cases = ruling_list(study, selections.Judged(), Level.FINE).cases
    assert [case.ruling.reason for case in cases] == ["“late” blames"] * 2
    with pytest.raises(Refusal, match="has none that counts"):
        rule(study, ids[2], Ruling(Meaning.FACT))


def test_an_adjudicator_sees_context_only_where_the_evaluators_did(study):
    judged_round(study, {"Zoe": "1", "Abe": "3"})
    judged_round(study, {"Zoe": "1", "Abe": "3"}, replace(ONE_EACH, shows_context=True))

    cases = ruling_list(study, Disputed(), Level.FINE).cases

    shown = passages(study, [case.sentence_id for case in cases]).values()
    assert [(it.before, it.after) for it in shown] == [("", ""), ("The 🚢 is in.", "")]


def test_rulings_are_only_ever_added_and_the_latest_counts(study):
    ids = judged_round(study, {"Zoe": "1", "Abe": "3"})
    seen = []
    for ruling in (Ruling(Meaning.FACT), Ruling(Meaning.MIXED), None):
        rule(study, ids[0], ruling)
        seen.append(column(study, ids, Standard.ADJUDICATED))

    assert seen == ["fact", "mixed", "-"]
    assert study.column("SELECT label FROM rulings") == ["fact", "mixed", None]
    with pytest.raises(sqlite3.IntegrityError):
        study.execute("DELETE FROM rulings")


@pytest.mark.parametrize(("evaluator", "key"), [("Max", "3"), ("Zoe", "3"), ("Abe", "0")])
def test_a_later_judgment_leaves_the_ruling_and_marks_it_for_another_look(study, evaluator, key):
    ids = judged_round(study, {"Zoe": "1", "Abe": "3"})
    rule(study, ids[0], Ruling(Meaning.MIXED))
    assert listed(study, Unsettled()) == []

    judge(study, evaluator, ids[0], key)

    assert column(study, ids, Standard.ADJUDICATED) == "mixed"
    assert (listed(study, Unsettled()), study_standards(study).for_another_look) == (ids, 1)
    rule(study, ids[0], Ruling(Meaning.MIXED))
    assert listed(study, Unsettled()) == []


def test_a_later_note_calls_for_no_other_look(study):
    [id] = judged_round(study, {"Zoe": "1", "Abe": "3"})
    rule(study, id, Ruling(Meaning.MIXED))
    judge(study, "Zoe", id, "1", note="on reflection, still a fact")

    assert study_standards(study).for_another_look == 0


def test_an_awaited_sentence_is_neither_listed_nor_settled_until_its_round_is_closed(study):
    ids = judged_round(study, {"Zoe": "11", "Abe": "33", "Max": "?3"})

    for selection in (Disputed(), Shared(), selections.InStandard(Standard.A)):
        assert listed(study, selection) == ids[1:]
        assert ruling_list(study, selection, Level.FINE).withheld == 1
    with pytest.raises(Refusal, match="awaits a judgment"):
        rule(study, ids[0], Ruling(Meaning.FACT))
    set_closed(study, 1, True)
    assert listed(study, Disputed()) == ids


def test_an_adjudicator_cannot_tell_whose_label_is_whose(study):
    ids = judged_round(study, {"Zoe": "13", "Abe": "31"})
    judge(study, "Abe", ids[0], "3", note="loaded word")

    first, second = ruling_list(study, Disputed(), Level.FINE).cases

    assert first.judgments == ((Meaning.FACT, ""), (Meaning.NEGATIVE, "loaded word"))
    assert [label for label, _ in second.judgments] == [Meaning.FACT, Meaning.NEGATIVE]
    assert not any(word in repr(first) for word in ("Zoe", "Abe", "Harbour", "doc-"))


@pytest.mark.parametrize("level", Level)
def test_each_figure_leads_to_as_many_sentences_as_it_counts(study, level):
    judged_round(study, {"Zoe": "1122331-7", "Abe": "13243--11", "Max": "-----31--"})
    agreement = study_agreement(study).levels[level]

    def count(selection):
        return len(listed(study, selection, level))

    assert count(Shared()) == agreement.items == 8
    assert count(Disputed()) == round(8 * (1 - agreement.observed.value))
    assert all(count(selections.Confused(*cell)) == n for cell, n in agreement.confusion.items())
    assert all(
        count(selections.JudgedBy(pair.evaluators)) == pair.items for pair in agreement.pairs
    )
    for stats in agreement.evaluators:
        name = stats.evaluator
        assert count(selections.Alone(name)) == round(stats.alone.value * stats.shared)
        assert count(selections.JudgedBy((name,), only_shared=True)) == stats.shared
        assert all(count(selections.JudgedBy((name,), k)) == n for k, n in stats.labels.items())
    standards = study_standards(study)
    assert all(
        count(selections.JudgedFirstBy(k)) == n for k, n in standards.first_judgments.items()
    )
    for standard, counts in standards.counts[level].items():
        assert all(count(selections.InStandard(standard, k)) == n for k, n in counts.items())


def test_a_bare_group_keeps_out_the_fine_labels_that_it_contradicts(study):
    ids = judged_round(study, {"Zoe": "?111", "Abe": "1??1", "Max": "-?1-"})
    for name, index in ("Zoe", 0), ("Abe", 1), ("Max", 1), ("Abe", 2):
        judge(study, name, ids[index], "opinion")
    rule(study, ids[3], Ruling("opinion"))

    assert column(study, ids, Standard.A) == "- fact fact fact"
    assert column(study, ids, Standard.B) == "- - - fact"
    assert column(study, ids, Standard.MAJORITY) == "- - fact fact"
    assert column(study, ids, Standard.ADJUDICATED) == "- - - -"
    assert listed(study, Unsettled()) == ids[:3]
    assert count_unsettled(study) == 3


def test_what_an_excluded_evaluator_says_later_asks_for_no_second_look_and_no_drop(study):
    ids = judged_round(study, {"Zoe": "11", "Abe": "31", "Max": "??"})
    team.exclude(study, "Max")
    rule(study, ids[0], Ruling("fact"))

    judge(study, "Max", ids[0], "2")
    judge(study, "Max", ids[1], "0")

    assert (listed(study, Unsettled()), team.flagged_sentences(study)) == ([], [])


def test_a_list_is_titled_with_the_names_on_the_buttons():
    title = selections.Confused("mixed", "undetermined").title(DEFAULT_QUESTION)
    assert title == "Both against Unclear"


def test_full_agreement_is_shown_without_an_interval_that_would_claim_certainty(study):
    judged_round(study, {"Zoe": "1313", "Abe": "1313"})

    assert study_agreement(study).coarsest.alpha.show() == "1.000"


def test_the_adjudicator_sees_no_byline_that_the_evaluators_were_spared(study):
    [id] = judged_round(study, {"Zoe": "1", "Abe": "3"}, replace(ONE_EACH, shows_context=True))
    study.execute("UPDATE sentences SET text = ? WHERE id = ?", [BYLINE, id - 1])

    assert passages(study, [id])[id].before == ""
