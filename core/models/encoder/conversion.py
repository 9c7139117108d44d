"""Turning the hub's weights into a model for CTranslate2, whose own converter needs PyTorch."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from ctranslate2 import specs
from safetensors.numpy import load_file

from core.models.encoder import shipped
from core.models.encoder.base import WEIGHTS_FILE, Pretrained
from core.statistics.bootstrap import Floats

Weights = Mapping[str, Floats]

_INTO_ATTENTION = ("attention.self.query", "attention.self.key", "attention.self.value")


def convert(model: Pretrained, target: Path, precision: str = "int8") -> None:
    """Write the model into a folder, with its adapter merged in so that it costs no time."""
    found = load_file(model.folder / WEIGHTS_FILE)
    weights = {key.removeprefix("roberta."): found.pop(key) for key in list(found)}
    if model.is_adapted:
        changes = shipped.adapter_changes()
        weights |= {key: weights[key] + changes[key] for key in changes.keys() & weights.keys()}

    encoder = specs.TransformerEncoderSpec(
        sum(key.endswith("intermediate.dense.bias") for key in weights),
        model.attention_heads,
        pre_norm=False,
        activation=specs.Activation.GELU,
        layernorm_embedding=True,
    )
    encoder.scale_embeddings = False
    encoder.embeddings[0].weight = words = weights["embeddings.word_embeddings.weight"]
    encoder.position_encodings.encodings = (
        weights["embeddings.position_embeddings.weight"][model.first_position :]
        + weights["embeddings.token_type_embeddings.weight"][0]
    )
    norm = _fill_norm(encoder.layernorm_embedding, weights, "embeddings.LayerNorm")
    medians = iter(shipped.scales(model)["medians"])
    for number, layer in enumerate(encoder.layer):
        at, attention, ffn = f"encoder.layer.{number}.", layer.self_attention, layer.ffn
        for block, first, last, inputs, output in (
            (
                attention,
                attention.linear[0],
                attention.linear[1],
                _INTO_ATTENTION,
                "attention.output",
            ),
            (ffn, ffn.linear_0, ffn.linear_1, ("intermediate.dense",), "output"),
        ):
            _fill_linear(first, weights, *(at + each for each in inputs))
            _fill_linear(last, weights, f"{at}{output}.dense")
            _centre(norm, first, last, next(medians))
            norm = _fill_norm(block.layer_norm, weights, f"{at}{output}.LayerNorm")

    spec = specs.TransformerEncoderModelSpec(encoder)
    spec.config.layer_norm_epsilon = model.epsilon
    spec.register_vocabulary(list(map(str, range(len(words)))))  # it is only ever given ids
    spec.validate()
    spec.optimize(precision)
    spec.save(str(target))


def _fill_norm(norm: Any, weights: Weights, name: str) -> Any:
    norm.gamma, norm.beta = weights[f"{name}.weight"], weights[f"{name}.bias"]
    return norm


def _fill_linear(linear: Any, weights: Weights, *names: str) -> None:
    linear.weight, linear.bias = (
        np.concatenate([weights[f"{name}.{part}"] for name in names]) for part in ("weight", "bias")
    )


def _centre(norm: Any, first: Any, last: Any, medians: Floats) -> None:
    """Take the medians out of a block's input, and put them back in its first and last layers.

    A few channels are huge and nearly constant, and would use up the range of 8 bits.
    """
    norm.beta = norm.beta - medians
    first.bias = first.bias + first.weight @ medians
    last.bias = last.bias + medians
