"""What `resources/encoder/fit.py` wrote: each encoder's scales, and the adapter with its heads."""

import hashlib
import json
from collections.abc import Mapping
from functools import cache
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file
from scipy.special import softmax

import resources.encoder
from core.models.encoder.base import ENCODER, Pretrained
from core.models.training_data import Vectors
from core.statistics.bootstrap import Floats
from core.text.copies import fingerprint

FOLDER = Path(resources.encoder.__file__).parent
ADAPTER_FILE = "adapter_model.safetensors"
HEADS_FILE = "heads.safetensors"
FITTED_FILE = "fitted.json"

_RUNTIME = b"CTranslate2 in 8 bits, in pieces"
"""Change it with any code that changes a vector."""

_STEPS = 24
"""Integer steps in a standard deviation, so that a byte holds over five deviations each way."""


def scales_file(model: Pretrained) -> str:
    return f"{model.name}_scales.safetensors"


def scales(model: Pretrained) -> Mapping[str, Floats]:
    """On news and editorials: the vectors' `means` and `deviations`, and each norm's `medians`."""
    return _arrays(scales_file(model))


def adapter_changes() -> dict[str, Floats]:
    """What LoRA adds to each weight that it adapts."""
    config = json.loads((FOLDER / "adapter_config.json").read_bytes())
    parts, factor = _arrays(ADAPTER_FILE), config["lora_alpha"] / config["r"]
    return {
        key.removeprefix("base_model.model.").replace(".lora_A", ""): (
            factor * parts[key.replace("lora_A", "lora_B")] @ part
        )
        for key, part in parts.items()
        if "lora_A" in key
    }


@cache
def edition(model: Pretrained) -> str:
    """A mark of everything that the model's vectors depend on."""
    names = [scales_file(model), *[ADAPTER_FILE] * model.is_adapted]
    files = ((FOLDER / name).read_bytes() for name in names)
    return hashlib.sha256(b"".join([_RUNTIME, model.digest.encode(), *files])).hexdigest()[:8]


def as_kept(model: Pretrained, states: Floats) -> Vectors:
    steps = _STEPS * (states - scales(model)["means"]) / scales(model)["deviations"]
    return np.asarray(steps.round().clip(-127, 127), np.int8)


def standard_scores(vectors: Vectors) -> Floats:
    """The vectors in standard deviations from the mean of news and editorial sentences."""
    return np.asarray(vectors / _STEPS)


def shipped_meanings(vectors: Vectors) -> Floats:
    """The probabilities of fact and of each of `POLARITIES`, from `encoder`'s vectors."""
    heads = _arrays(HEADS_FILE)
    states = standard_scores(vectors) * scales(ENCODER)["deviations"] + scales(ENCODER)["means"]
    opinion, polarity = (
        softmax(states @ heads[f"{task}.weight"].T + heads[f"{task}.bias"], axis=1)
        for task in ("opinion", "polarity")
    )
    return np.column_stack([opinion[:, 0], opinion[:, 1:] * polarity])


def was_fitted_on(text: str) -> bool:
    return fingerprint(text) in _fitted_on()


@cache
def _arrays(name: str) -> dict[str, Floats]:
    return dict(load_file(FOLDER / name))


@cache
def _fitted_on() -> frozenset[str]:
    return frozenset(json.loads((FOLDER / FITTED_FILE).read_bytes())["sentences"].split())
