"""Learning from taught labels, which are no fair sample of a study as judgments are.

Sentences are picked for teaching because a model was unsure of them or wrong. How often each label
occurs among them says little about how often it occurs. Without taught labels, none of this
changes a fit.
"""

from collections.abc import Mapping

import numpy as np

from core.opinion.regression import class_weights, regress
from core.statistics.arrays import Floats, Mask

_ALMOST_FREE = 0.05
_FREE_MISTAKES, _MISTAKES_PER_CONFIRMATION = 5, 2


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
