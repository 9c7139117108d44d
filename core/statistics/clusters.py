"""A few items that stand for many: those nearest to the centres that k-means finds."""

import warnings
from collections.abc import Sequence

import numpy as np
from sklearn.cluster import KMeans
from sklearn.exceptions import ConvergenceWarning
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.preprocessing import normalize, scale
from sklearn.utils.extmath import randomized_svd

from core.statistics.bootstrap import Floats

_DIMENSIONS = 50


def points_of_words(texts: Sequence[Sequence[object]]) -> Floats:
    """Latent semantic analysis, since short texts share too few words to be near each other."""
    weights = TfidfVectorizer(analyzer=list, sublinear_tf=True).fit_transform(texts)
    rows, strengths, _ = randomized_svd(weights, _DIMENSIONS, random_state=0)
    return np.asarray(rows * strengths)


def points_of_vectors(vectors: Sequence[bytes]) -> Floats:
    """Standardised, as a model's head reads them. Each vector has a signed byte a dimension."""
    return np.asarray(scale(np.array([np.frombuffer(it, np.int8) for it in vectors], float)))


def nearest_to_centres(points: Floats, count: int) -> list[int]:
    """For each cluster, the largest first, the row that is nearest to its centre by cosine."""
    means = KMeans(count, n_init=1, random_state=0)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):  # few distinct rows
        distances = means.fit_transform(normalize(points))
    largest = np.argsort(-np.bincount(means.labels_, minlength=count), kind="stable")
    return list(dict.fromkeys(distances.argmin(axis=0)[largest].tolist()))
