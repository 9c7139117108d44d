from dataclasses import replace

import pytest

from core.corpus.documents import Split
from core.debates.stance.folds import Folds, find_copies
from tests.core.debates.stance.made_up import copy_of, debate


@pytest.mark.parametrize("splitting", [Folds.cross_validation, Folds.fixed_split])
def test_nothing_is_tested_or_tuned_on_a_debate_that_it_learned_from_or_on_a_copy(splitting):
    parts = [Split.TRAIN] * 8 + [Split.DEVELOPMENT] * 2 + [Split.TEST] * 2
    recorded = [debate(f"{number} first", split=part) for number, part in enumerate(parts)]
    recorded += [
        copy_of(recorded[number], f"{number} again", split=part)
        for number, part in ((0, Split.TRAIN), (8, Split.TRAIN), (10, Split.TRAIN), (11, parts[8]))
    ]

    def originals(keys):
        return {key.split()[0] for key in keys}

    plans = splitting(Folds(recorded, seed=0))

    assert {"10 first", "11 first"} <= plans.keys()
    for key, plan in plans.items():
        assert not originals([key]) & originals(plan.known)
        for trial in (*plan.choices, *plan.inner):
            assert not originals([key]) & originals([*trial.known, *trial.development])
            assert not originals(trial.development) & originals(trial.known)


def test_a_speech_that_is_given_again_makes_no_copy_of_a_debate():
    one, other = debate("one").debate, debate("other").debate
    other = replace(other, speeches=(*other.speeches, one.speeches[0]))

    assert find_copies([one, other]) == {"one": set(), "other": set()}
