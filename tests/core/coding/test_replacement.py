import random

import numpy as np
import pytest
from scipy.stats import ttest_1samp
from statsmodels.stats.multitest import multipletests

from core.coding.agreement.replacement import Panel
from core.coding.agreement.wording import verdicts
from core.coding.codebook.labels import Level
from core.coding.codebook.questions import DEFAULT_QUESTION
from core.coding.judgments import Judgment
from tests.core.coding.test_agreement import judgments


def noisy(truth, chance, right):
    return "".join(it if chance.random() < right else chance.choice("abc-") for it in truth)


@pytest.mark.parametrize("seed", range(4))
def test_it_is_the_papers_procedure_done_step_by_step(seed):
    chance = random.Random(seed)
    truth = chance.choices("abc", k=90)
    people = [noisy(truth, chance, right) for right in (0.9, 0.7, 0.5, 0.3)]
    model = {at: it for at, it in enumerate(noisy(truth, chance, 0.65)) if it != "-"}

    found = Panel(judgments(*people)).test("m", model, 0.1)

    p_values, advantages = [], []
    for left_out, own in enumerate(people):
        wins = []
        for at, guess in model.items():
            others = [row[at] for i, row in enumerate(people) if i != left_out and row[at] != "-"]
            if own[at] != "-" and others:
                theirs, models = others.count(own[at]), others.count(guess)
                wins.append((int(theirs >= models), int(models >= theirs)))
        person, machine = np.transpose(wins)
        p_values.append(ttest_1samp(person - machine, 0.1, alternative="less").pvalue)
        advantages.append(machine.mean())
    beaten, corrected, *_ = multipletests(p_values, 0.05, "fdr_by")
    assert [it.p_value for it in found.contests] == pytest.approx(corrected)
    assert found.winning_rate == beaten.mean()
    assert found.advantage_probability == pytest.approx(np.mean(advantages))


def test_a_model_that_always_ties_passes_only_by_its_allowance():
    panel, model = Panel(judgments("ab" * 15, "ab" * 15)), dict(enumerate("ab" * 15))

    assert [panel.test("m", model, epsilon).passed for epsilon in (0.15, 0)] == [True, False]


def test_with_too_little_overlap_it_says_how_much_it_needs():
    found = Panel(judgments("ab" * 10, "ab" * 10)).test("m", dict(enumerate("ab" * 10)), 0.15)

    assert (found.winning_rate, found.advantage_probability, found.passed) == (None, None, None)
    assert (
        "none has more than 20. That takes a second coding of at least 10" in verdicts([found])[0]
    )


def test_a_model_that_says_only_opinion_is_tested_on_its_opinions_too():
    people = [Judgment(at, at, name, "positive") for at in range(30) for name in ("Ann", "Bob")]

    found = Panel(people, DEFAULT_QUESTION).test("m", dict.fromkeys(range(30), "opinion"), 0.15)

    assert (found.level, found.advantage_probability) == (Level.COARSE, 1)
