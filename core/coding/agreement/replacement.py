"""The alternative annotator test of Calderon, Reichart and Dror (2025)."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from statistics import fmean

import numpy as np

from core.base.errors import Refusal
from core.coding.agreement.figures import FEWEST_ITEMS, Contest, ReplacementTest
from core.coding.codebook.labels import Level
from core.coding.codebook.questions import Question
from core.coding.judgments import Judgment

SIGNIFICANCE = 0.05


class Panel:
    """The people against whom models are tested, on the items that two or more of them judged."""

    def __init__(self, judgments: Sequence[Judgment], question: Question | None = None) -> None:
        items: dict[int, dict[str, str]] = defaultdict(dict)
        off_scale = question.off_scale if question else ()
        for judgment in (each for each in judgments if each.label not in off_scale):
            items[judgment.sentence_id][judgment.evaluator] = judgment.label
        self._people = list(dict.fromkeys(judgment.evaluator for judgment in judgments))
        self._items = {item: given for item, given in items.items() if len(given) > 1}
        self._question = question

    def test(
        self, model: str, said: Mapping[int, str], epsilon: float, level: Level = Level.FINE
    ) -> ReplacementTest:
        """Test whether a model, whose labels are `said`, could replace an evaluator.

        If the model or a person gave only a group, all are compared at the coarse level. Leaving
        those answers out would test the model on the other classes alone.
        """
        if not 0 <= epsilon < 1:
            raise Refusal(f"ε must be at least 0 and less than 1, not {epsilon}.")
        both = [(said[item], given) for item, given in self._items.items() if item in said]
        labels = {label for guess, given in both for label in (guess, *given.values())}
        classes = {label: label for label in labels}
        if question := self._question:
            if labels.intersection(question.groups):
                level = Level.COARSE
            level = level if level in question.levels else Level.FINE
            classes = {label: question.class_of(label, level) or label for label in labels}

        leads: dict[str, list[float]] = {name: [] for name in self._people}
        with_people, among_people, alike = [], [], self._alike
        for guess, given in both:
            votes = Counter(classes[label] for label in given.values())
            its, size = classes[guess], len(given)
            support = {a: sum(n * alike(a, b) for b, n in votes.items()) for a in {*votes, its}}
            with_people.append(support[its] / size)
            pairs = sum(n * (support[label] - 1) for label, n in votes.items())
            among_people.append(pairs / (size * (size - 1)))
            for name, label in given.items():
                others_for_model = support[its] - alike(classes[label], its)
                lead = support[classes[label]] - 1 - others_for_model
                leads[name].append(round(lead, 9))  # or a tie could be lost to rounding
        return ReplacementTest(
            model,
            epsilon,
            _contests({k: v for k, v in leads.items() if len(v) >= FEWEST_ITEMS}, epsilon),
            skipped=tuple(sorted(len(v) for v in leads.values() if len(v) < FEWEST_ITEMS)),
            with_people=fmean(with_people) if both else None,
            among_people=fmean(among_people) if both else None,
            level=level,
            noun=self._question.noun if self._question else "sentence",
        )

    def _alike(self, one: str, other: str) -> float:
        """How far two answers agree. For sets that is the share of their labels that both have.

        Whole sets seldom match, and a tie counts for the model, so that any model would pass.
        """
        if one == other or not (self._question and self._question.is_multiple):
            return one == other
        first, second = (set(self._question.labels_in(each)) for each in (one, other))
        return len(first & second) / len(first | second)


def _contests(leads: Mapping[str, Sequence[float]], epsilon: float) -> tuple[Contest, ...]:
    """Test the model against each evaluator, and correct for the number of tests.

    `leads` has, item by item, how many more people agree with the evaluator than with the model.
    """
    if not leads:
        return ()
    from scipy.stats import false_discovery_control, ttest_1samp  # slow to import

    contests = []
    for name, theirs in leads.items():
        wins = np.sign(theirs)  # the evaluator's less the model's; a tie is a win for both
        if np.ptp(wins):
            p_value = float(ttest_1samp(wins, epsilon, alternative="less").pvalue)
        else:
            p_value = float(wins[0] >= epsilon)
        contests.append(Contest(name, len(wins), float(np.mean(wins <= 0)), p_value, False))
    corrected = false_discovery_control([each.p_value for each in contests], method="by")
    return tuple(
        replace(contest, p_value=p_value, is_won=p_value <= SIGNIFICANCE)
        for contest, p_value in zip(contests, np.atleast_1d(corrected).tolist(), strict=True)
    )
