"""Logistic regression on cues, which can start from another model and learn from taught labels.

Sentences are picked for teaching because a model was unsure of them or wrong. How often each label
occurs among them says little about how often it occurs. Without taught labels, none of this
changes a fit.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize
from scipy.sparse import csr_array
from scipy.special import expit, log_softmax
from threadpoolctl import ThreadpoolController

from core.coding.codebook.labels import Coarse, Meaning
from core.coding.codebook.questions import Question
from core.models.opinion.cues import CUES, OPINION_CUES, POLARITY_CUES, WORDING, Measures
from core.models.predictions import POLARITIES
from core.statistics.bootstrap import Floats, Mask

INTERCEPT = "intercept"

NamedWeights = Mapping[str, Mapping[str, float]]
"""By class, then by cue."""

_LESS_SHRUNK = {INTERCEPT: 9, WORDING: 9}
"""One cue that sums up thousands of words deserves a weaker penalty, as does the intercept."""

_MOST_DEVIATIONS = 5
_BALANCE_SMOOTHING = 5

_ALMOST_FREE = 0.05
_FREE_MISTAKES, _MISTAKES_PER_CONFIRMATION = 5, 2
_THREADS = ThreadpoolController()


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


def _coarse(meaning: str) -> Coarse:
    return Coarse.OPINION if meaning == Coarse.OPINION else Meaning(meaning).coarse


OPINION = CueTask("opinion", (Coarse.FACT, Coarse.OPINION), OPINION_CUES, is_balanced=True)
POLARITY = CueTask("polarity", POLARITIES, POLARITY_CUES, is_balanced=False)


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
    return np.asarray(sizes.mean(axis=0) / sizes)


def minimised(
    loss_and_gradient: Callable[[Floats], tuple[float, Floats]],
    shape: tuple[int, int],
    tolerance: float | None = None,
) -> Floats:
    """The weights with the least loss, found by L-BFGS from zero."""

    def of_flat(flat: Floats) -> tuple[float, Floats]:
        loss, gradient = loss_and_gradient(flat.reshape(shape))
        return loss, gradient.ravel()

    with _THREADS.limit(limits=1):  # more would mostly wait for each other
        found = minimize(
            of_flat, np.zeros(shape).ravel(), jac=True, method="L-BFGS-B", tol=tolerance
        )
    return np.asarray(found.x.reshape(shape))


def regress(terms: Floats, targets: Floats, penalties: Floats, offsets: Floats | float) -> Floats:
    """The weights, a column for each class, that best correct the logits in `offsets`.

    scikit-learn has no offsets. With two classes, a term's penalty is its 1 / C.
    """

    def loss_and_gradient(weights: Floats) -> tuple[float, Floats]:
        logs = log_softmax(offsets + terms @ weights, axis=1)
        errors = np.exp(logs) * targets.sum(axis=1, keepdims=True) - targets
        shrinkage = penalties[:, None] * weights
        loss = (shrinkage * weights).sum() - (targets * logs).sum()
        return loss, terms.T @ errors + 2 * shrinkage

    return minimised(loss_and_gradient, (terms.shape[1], targets.shape[1]))


def regress_each_label(
    terms: Floats | csr_array,
    question: Question,
    answers: Sequence[Sequence[str]],
    penalties: Floats,
) -> Floats:
    """The log-odds of each label of a `multiple` question, learned as a yes or no of its own.

    `answers` has each row's sets, which count for their share. A label's yes and no count alike.
    A term's penalty is half of its 1 / C.
    """
    columns = {each.label: at for at, each in enumerate(question)}
    said = np.zeros((len(answers), len(columns)))
    for row, sets in enumerate(answers):
        for answer in sets:
            said[row, [columns[it] for it in question.labels_in(answer)]] += 1 / len(sets)
    yes, no = balanced(np.stack([said, 1 - said], axis=1)).swapaxes(0, 1)

    def loss_and_gradient(weights: Floats) -> tuple[float, Floats]:
        logits, shrinkage = terms @ weights, penalties[:, None] * weights
        loss = ((yes + no) * np.logaddexp(0, logits) - yes * logits).sum()
        errors = (yes + no) * expit(logits) - yes
        return loss + (shrinkage * weights).sum(), terms.T @ errors + 2 * shrinkage

    return minimised(loss_and_gradient, (terms.shape[1], len(columns)), 1e-5)


def mistake_weights(was_wrong: Mapping[int, bool]) -> dict[int, float]:
    """For each taught label that mends a mistake, less than 1 if few confirm a prediction.

    Someone who labels only the mistakes makes the model seem always wrong, and it would unlearn
    what it knows. On NewsSD, 100 such labels at full weight took macro-F1 from 0.72 to 0.61.
    """
    mistakes = [id for id, is_mistake in was_wrong.items() if is_mistake]
    credible = _FREE_MISTAKES + _MISTAKES_PER_CONFIRMATION * (len(was_wrong) - len(mistakes))
    return {id: min(1, credible / len(mistakes)) for id in mistakes}


def half_balanced(targets: Floats, is_taught: Mask) -> Floats:
    """The targets, weighted midway between balancing all labels and only the judged ones.

    If most sentences near the model's line are opinions, the line must move, and a full balance
    would hide that. With none, a rare class would be predicted less and less.
    """
    weights = np.sqrt(class_weights(targets) * class_weights(targets[~is_taught]))
    return np.asarray(targets * weights)


def regress_without_base_rate(
    terms: Floats, targets: Floats, penalties: Floats, offsets: Floats, is_taught: Mask
) -> Floats:
    """A regression in which taught labels inform the slopes, but not how common each class is.

    They get an intercept of their own, which is then dropped, as in a case-control study. Otherwise
    a few mild opinions that are rightly labelled neutral would turn thousands of others neutral.
    """
    with_own = np.column_stack([terms, is_taught])
    return regress(with_own, targets, np.append(penalties, _ALMOST_FREE), offsets)[:-1]
