"""The encoder's last step: from a sentence's vector to the labels of any codebook.

It starts from what the shipped heads say, in the labels that mean the same, and the study's own
labels correct that in two regressions: one chooses the group, and one the label within it.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from scipy.special import softmax

from core.opinion.encoder.adapter import shipped_meanings, standard_scores
from core.opinion.regression import balanced, regress
from core.opinion.taught import half_balanced, regress_without_base_rate
from core.opinion.vectors import Vectors
from core.records.codebook import Codebook
from core.records.labels import Level, Meaning
from core.records.opinions import POLARITIES
from core.statistics.arrays import Floats, Mask

PENALTY = 333
"""scikit-learn's C = 0.003."""
INTERCEPT_PENALTY = 3
"""Weak, since teams differ most in where they draw the line."""

_SHIPPED = (Meaning.FACT, *POLARITIES)
_NO_POLARITY = (Meaning.MIXED, Meaning.UNDETERMINED)
_NEVER = 1e-12
_KEPT_DECIMALS = 5
"""The precision at which the study keeps the weights, so that a resumed run predicts alike."""


def classes_for(codebook: Codebook, given: Collection[str]) -> tuple[str, ...]:
    """What can be predicted. A group stands for its labels until something tells them apart.

    Beside the polarities, a label such as Both or Unclear only says that it is an opinion.
    """
    classes: list[str] = []
    for group in codebook.classes(Level.COARSE):
        members = [it for it in codebook.members(group) if it.means != Meaning.UNCERTAIN]
        if any(it.means in POLARITIES for it in members):
            classes += [it.label for it in members if it.means not in _NO_POLARITY]
        elif len(members) < 2 or any(it.label in given for it in members):
            classes += [it.label for it in members]
        else:
            classes.append(group)
    return tuple(classes)


@dataclass(frozen=True)
class Head:
    members: Mask
    """A row for each group, which marks its classes."""
    shares: Floats
    """How each shipped probability is dealt among the classes."""
    floors: Floats
    """The prior of each class that the study has labels of, and the shipped heads don't know."""
    group_weights: Floats
    class_weights: Floats

    def probabilities(self, vectors: Vectors) -> Floats:
        terms = _terms(vectors)
        priors = _priors(vectors, self.shares, self.floors)
        groups = softmax(np.log(priors @ self.members.T) + terms @ self.group_weights, axis=1)
        logits = np.log(priors) + terms @ self.class_weights
        for group, inside in enumerate(self.members):
            logits[:, inside] = groups[:, [group]] * softmax(logits[:, inside], axis=1)
        return np.asarray(logits)

    def as_json(self) -> dict[str, object]:
        return {
            "members": self.members.tolist(),
            "shares": self.shares.tolist(),
            "floors": self.floors.tolist(),
            "group_weights": self.group_weights.tolist(),
            "class_weights": self.class_weights.tolist(),
        }

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> Self:
        keys = ("members", "shares", "floors", "group_weights", "class_weights")
        return cls(*(np.array(stored[key]) for key in keys))


def fit_head(
    codebook: Codebook,
    classes: Sequence[str],
    vectors: Vectors,
    labels: Sequence[Sequence[str]],
    taught_weights: Mapping[int, float] | None = None,
) -> Head:
    """Fit the head to the study's labels. Groups count alike, as do labels without meanings.

    `taught_weights` has the rows whose labels were taught, and not judged.
    """
    coarse = [codebook.class_of(each, Level.COARSE) for each in classes]
    groups = list(dict.fromkeys(coarse))
    members = np.array([[each == group for each in coarse] for group in groups])
    of_classes = _shares_given(labels, classes)
    of_groups = _shares_given(
        [[codebook.class_of(label, Level.COARSE) for label in each] for each in labels], groups
    )

    shares = _meaning_shares(codebook, classes)
    is_taught = of_classes.any(axis=0)
    is_taught |= (of_groups.any(axis=0) & ~(members @ is_taught)) @ members
    floors = (is_taught & ~shares.any(axis=0)) / len(classes)
    terms, priors = _terms(vectors), _priors(vectors, shares, floors)
    penalties = np.append(np.full(vectors.shape[1], PENALTY), INTERCEPT_PENALTY)

    weights = taught_weights or {}
    taught = np.isin(np.arange(len(labels)), list(weights))

    def corrected(targets: Floats, chances: Floats, keeps_base_rate: bool = False) -> Floats:
        rows = targets.any(axis=1)
        problem = terms[rows], targets[rows], penalties, np.log(chances[rows])
        if keeps_base_rate:
            return regress_without_base_rate(*problem, taught[rows]).round(_KEPT_DECIMALS)
        return regress(*problem).round(_KEPT_DECIMALS)

    class_weights = np.zeros((len(penalties), len(classes)))
    for inside in members[members.sum(axis=1) > 1]:
        targets, is_shipped = of_classes[:, inside], bool(shares[:, inside].any())
        targets = targets if is_shipped else balanced(targets)
        class_weights[:, inside] = corrected(targets, priors[:, inside], is_shipped)
    if shares.any():
        of_groups[taught] *= np.reshape([weights[row] for row in sorted(weights)], (-1, 1))
    of_groups = half_balanced(of_groups, taught) if shares.any() else balanced(of_groups)
    group_weights = corrected(of_groups, priors @ members.T)
    return Head(members, shares, floors, group_weights, class_weights)


def _meaning_shares(codebook: Codebook, classes: Sequence[str]) -> Floats:
    """Each meaning's share for each class: the classes that have it, or else all opinions."""
    meant = [codebook.meaning(each) if codebook.has_meanings else None for each in classes]
    opinions = [each not in (None, Meaning.FACT) for each in meant]
    rows = [[each == meaning for each in meant] for meaning in _SHIPPED]
    fitting = np.array([rows[0], *(row if any(row) else opinions for row in rows[1:])])
    return np.asarray(fitting / fitting.sum(axis=1, keepdims=True).clip(1))


def _shares_given(labels: Sequence[Sequence[object]], classes: Sequence[object]) -> Floats:
    shares = [[given.count(each) / len(given) for each in classes] for given in labels]
    return np.reshape(shares, (len(labels), len(classes)))


def _priors(vectors: Vectors, shares: Floats, floors: Floats) -> Floats:
    return np.asarray(shipped_meanings(vectors) @ shares + floors + _NEVER)


def _terms(vectors: Vectors) -> Floats:
    return np.column_stack([standard_scores(vectors), np.ones(len(vectors))])
