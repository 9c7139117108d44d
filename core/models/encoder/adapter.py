"""What `resources/encoder/fit.py` wrote: the adapter, its heads, and what they were fitted on."""

import hashlib
import json
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np
from scipy.special import softmax

import resources.encoder
from core.base.imports import on_first_use
from core.base.progress import Progress
from core.models.encoder.base import base_folder
from core.models.training_data import Embedder, Vectors
from core.statistics.bootstrap import Floats
from core.text.copies import fingerprint

with on_first_use():
    from core.models.encoder import network

FOLDER = Path(resources.encoder.__file__).parent
HEADS_FILE = "heads.safetensors"
FITTED_FILE = "fitted.json"

_STEPS = 24
"""Integer steps in a standard deviation, so that a byte holds over five deviations each way."""


@cache
def embedder() -> Embedder:
    edition = hashlib.sha256((FOLDER / HEADS_FILE).read_bytes()).hexdigest()[:8]
    return Embedder(edition, len(_heads()["means"]), _embed)


def _embed(texts: Sequence[str], progress: Progress) -> Vectors:

    found = network.loaded_network(base_folder().resolve(), FOLDER).read(texts, progress)
    steps = _STEPS * (found - _heads()["means"]) / _heads()["deviations"]
    return np.asarray(steps.round().clip(-127, 127), np.int8)


def standard_scores(vectors: Vectors) -> Floats:
    """The vectors in standard deviations from the mean of news and editorial sentences."""
    return np.asarray(vectors / _STEPS)


def shipped_meanings(vectors: Vectors) -> Floats:
    """The probabilities of fact and of each of `POLARITIES`, by the heads that ship."""
    heads = _heads()
    states = standard_scores(vectors) * heads["deviations"] + heads["means"]
    opinion, polarity = (
        softmax(states @ heads[f"{task}.weight"].T + heads[f"{task}.bias"], axis=1)
        for task in ("opinion", "polarity")
    )
    return np.column_stack([opinion[:, 0], opinion[:, 1:] * polarity])


def was_fitted_on(text: str) -> bool:
    return fingerprint(text) in _fitted_on()


@cache
def _heads() -> dict[str, Floats]:
    from safetensors.numpy import load_file

    return dict(load_file(FOLDER / HEADS_FILE))


@cache
def _fitted_on() -> frozenset[str]:
    return frozenset(json.loads((FOLDER / FITTED_FILE).read_bytes())["sentences"].split())
