"""Sentences as vectors, which are slow to compute, so that a study keeps them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from core.records.progress import Progress

Vectors = NDArray[np.int8]
"""A row for each sentence, as precise as the study keeps it."""


@dataclass(frozen=True)
class Embedder:
    edition: str
    """Changes whenever the vectors would, so that the old ones are no longer used."""
    width: int
    embed: Callable[[Sequence[str], Progress], Vectors]
