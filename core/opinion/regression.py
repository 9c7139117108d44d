"""Logistic regression on standardised cues, which can start from another model's answers."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax

from core.opinion.cues import CUES, OPINION_CUES, POLARITY_CUES, WORDING, Measures
from core.records.arrays import Floats
from core.records.labels import Coarse, Label
from core.records.opinions import POLARITIES

INTERCEPT = "intercept"

NamedWeights = Mapping[str, Mapping[str, float]]
"""By class, then by cue."""

_LESS_SHRUNK = {INTERCEPT: 9, WORDING: 9}
"""One cue that sums up thousands of words deserves a weaker penalty, as does the intercept."""

_MOST_DEVIATIONS = 5
_BALANCE_SMOOTHING = 5


@dataclass(frozen=True)
class Question:
    name: str
    classes: tuple[Label | Coarse, ...]
    cues: tuple[str, ...]
    is_balanced: bool
    """Whether a rare class counts for as much as a common one."""

    @property
    def terms(self) -> tuple[str, ...]:
        return (*self.cues, INTERCEPT)

    def select(self, measures: Measures) -> Floats:
        return measures[:, [CUES.index(cue) for cue in self.cues]].astype(float)

    def targets(self, labels: Sequence[Sequence[Label]]) -> Floats:
        """Each class's share of a sentence's labels. Labels outside the question count for none."""
        shares = [
            [np.mean([kind in (label, label.coarse) for label in given]) for kind in self.classes]
            for given in labels
        ]
        return np.array(shares).reshape(len(labels), len(self.classes))

    def named(self, weights: Floats) -> NamedWeights:
        by_class = zip(self.classes, weights.T.round(4).tolist(), strict=True)
        return {kind: dict(zip(self.terms, column, strict=True)) for kind, column in by_class}

    def unnamed(self, weights: NamedWeights) -> Floats:
        return np.array([[weights[kind][term] for kind in self.classes] for term in self.terms])


OPINION = Question("opinion", (Coarse.FACT, Coarse.OPINION), OPINION_CUES, is_balanced=True)
POLARITY = Question("polarity", POLARITIES, POLARITY_CUES, is_balanced=False)


def standardised(values: Floats, means: Floats, deviations: Floats) -> Floats:
    """With a last column for the intercept. Clipped, so that no freak count decides alone."""
    scores = np.clip((values - means) / deviations, -_MOST_DEVIATIONS, _MOST_DEVIATIONS)
    return np.column_stack([scores, np.ones(len(values))])


def fit(
    question: Question, terms: Floats, targets: Floats, penalty: float, offsets: Floats | float = 0
) -> Floats:
    """The weights, a column for each class, that best correct the logits in `offsets`.

    scikit-learn has no offsets. With two classes, `penalty` is its 1 / C.
    """
    if question.is_balanced:
        sizes = targets.sum(axis=0) + _BALANCE_SMOOTHING
        targets = targets * sizes.mean() / sizes
    penalties = np.array([[penalty / _LESS_SHRUNK.get(term, 1)] for term in question.terms])
    shape = (len(question.terms), len(question.classes))

    def loss_and_gradient(flat: Floats) -> tuple[float, Floats]:
        weights = flat.reshape(shape)
        logs = log_softmax(offsets + terms @ weights, axis=1)
        errors = np.exp(logs) * targets.sum(axis=1, keepdims=True) - targets
        loss = (penalties * weights**2).sum() - (targets * logs).sum()
        return loss, (terms.T @ errors + 2 * penalties * weights).ravel()

    best: Floats = minimize(
        loss_and_gradient, np.zeros(shape).ravel(), jac=True, method="L-BFGS-B"
    ).x
    return best.reshape(shape)
