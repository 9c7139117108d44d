"""Logistic regression on standardised cues, which can start from another model's answers."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax

from core.opinion.cues import CUES, OPINION_CUES, POLARITY_CUES, WORDING, Measures
from core.records.labels import Coarse, Meaning
from core.records.opinions import POLARITIES
from core.statistics.arrays import Floats

INTERCEPT = "intercept"

NamedWeights = Mapping[str, Mapping[str, float]]
"""By class, then by cue."""

_LESS_SHRUNK = {INTERCEPT: 9, WORDING: 9}
"""One cue that sums up thousands of words deserves a weaker penalty, as does the intercept."""

_MOST_DEVIATIONS = 5
_BALANCE_SMOOTHING = 5


@dataclass(frozen=True)
class CueTask:
    name: str
    classes: tuple[Meaning | Coarse, ...]
    cues: tuple[str, ...]
    is_balanced: bool
    """Whether a rare class counts for as much as a common one."""

    @property
    def terms(self) -> tuple[str, ...]:
        return (*self.cues, INTERCEPT)

    def penalties(self, penalty: float) -> Floats:
        return np.array([penalty / _LESS_SHRUNK.get(term, 1) for term in self.terms])

    def select(self, measures: Measures) -> Floats:
        return measures[:, [CUES.index(cue) for cue in self.cues]].astype(float)

    def targets(self, labels: Sequence[Sequence[str]]) -> Floats:
        """Each class's share of a sentence's labels. Labels outside the task count for none."""
        shares = [
            [np.mean([kind in (label, _coarse(label)) for label in given]) for kind in self.classes]
            for given in labels
        ]
        return np.array(shares).reshape(len(labels), len(self.classes))

    def named(self, weights: Floats) -> NamedWeights:
        by_class = zip(self.classes, weights.T.round(4).tolist(), strict=True)
        return {kind: dict(zip(self.terms, column, strict=True)) for kind, column in by_class}

    def unnamed(self, weights: NamedWeights) -> Floats:
        return np.array([[weights[kind][term] for kind in self.classes] for term in self.terms])


OPINION = CueTask("opinion", (Coarse.FACT, Coarse.OPINION), OPINION_CUES, is_balanced=True)
POLARITY = CueTask("polarity", POLARITIES, POLARITY_CUES, is_balanced=False)


def _coarse(meaning: str) -> Coarse:
    return Coarse.OPINION if meaning == Coarse.OPINION else Meaning(meaning).coarse


def standardised(values: Floats, means: Floats, deviations: Floats) -> Floats:
    """Standard scores, clipped so that no outlier decides alone, and a column for the intercept."""
    scores = np.clip((values - means) / deviations, -_MOST_DEVIATIONS, _MOST_DEVIATIONS)
    return np.column_stack([scores, np.ones(len(values))])


def fit(
    task: CueTask, terms: Floats, targets: Floats, penalty: float, offsets: Floats | float = 0
) -> Floats:
    weighted = balanced(targets) if task.is_balanced else targets
    return regress(terms, weighted, task.penalties(penalty), offsets)


def balanced(targets: Floats) -> Floats:
    return np.asarray(targets * class_weights(targets))


def class_weights(targets: Floats) -> Floats:
    """Weights with which a rare class counts for about as much as a common one."""
    sizes = targets.sum(axis=0) + _BALANCE_SMOOTHING
    return np.asarray(sizes.mean() / sizes)


def regress(terms: Floats, targets: Floats, penalties: Floats, offsets: Floats | float) -> Floats:
    """The weights, a column for each class, that best correct the logits in `offsets`.

    scikit-learn has no offsets. With two classes, a term's penalty is its 1 / C.
    """
    shape = (terms.shape[1], targets.shape[1])

    def loss_and_gradient(flat: Floats) -> tuple[float, Floats]:
        weights = flat.reshape(shape)
        logs = log_softmax(offsets + terms @ weights, axis=1)
        errors = np.exp(logs) * targets.sum(axis=1, keepdims=True) - targets
        shrinkage = penalties[:, None] * weights
        loss = (shrinkage * weights).sum() - (targets * logs).sum()
        return loss, (terms.T @ errors + 2 * shrinkage).ravel()

    best: Floats = minimize(
        loss_and_gradient, np.zeros(shape).ravel(), jac=True, method="L-BFGS-B"
    ).x
    return best.reshape(shape)
