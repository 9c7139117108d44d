"""The runtime, on a tiny made-up model."""

import numpy as np
import pytest
from safetensors.numpy import load_file
from scipy.special import erf, softmax

from core.base.errors import Cancelled, MissingData
from core.models.encoder import network, shipped
from core.models.encoder.base import ENCODER, MULTILINGUAL
from tests.core.models.encoder.stand_in import tiny_model

WORDS = ["ferry", "tram", "school"]


def by_the_book(model, ids):
    """BERT's layer as Devlin et al. describe it, with LoRA unmerged."""
    weights = load_file(model.folder / "model.safetensors")
    lora = load_file(shipped.FOLDER / shipped.ADAPTER_FILE) if model.is_adapted else {}

    def linear(name, x):
        name = f"encoder.layer.0.{name}"
        y = x @ weights[f"{name}.weight"].T + weights[f"{name}.bias"]
        a, b = (lora.get(f"base_model.model.{name}.lora_{it}.weight") for it in "AB")
        return y if a is None else y + 2 * x @ a.T @ b.T

    def norm(name, x):
        scores = (x - x.mean(axis=1, keepdims=True)) / x.std(axis=1, keepdims=True)
        return scores * weights[f"{name}.LayerNorm.weight"] + weights[f"{name}.LayerNorm.bias"]

    word, position, kind = (
        weights[f"embeddings.{it}_embeddings.weight"] for it in ("word", "position", "token_type")
    )
    x = norm("embeddings", word[ids] + position[model.first_position :][: len(ids)] + kind[0])
    q, k, v = (np.hsplit(linear(f"attention.self.{it}", x), 12) for it in ("query", "key", "value"))
    heads = [softmax(q[h] @ k[h].T / q[h].shape[1] ** 0.5, axis=1) @ v[h] for h in range(12)]
    mixed = linear("attention.output.dense", np.hstack(heads))
    x = norm("encoder.layer.0.attention.output", x + mixed)
    inner = linear("intermediate.dense", x)
    outer = linear("output.dense", inner * (1 + erf(inner / 2**0.5)) / 2)
    return norm("encoder.layer.0.output", x + outer)


@pytest.fixture
def tiny():
    tiny_model(MULTILINGUAL, WORDS)
    return network.loaded(MULTILINGUAL)


@pytest.mark.parametrize("model", [ENCODER, MULTILINGUAL], ids=lambda it: it.name)
def test_a_text_is_the_mean_of_its_tokens(model):
    tiny_model(model, WORDS)

    [found] = network.loaded(model).read(["tram ferry zorb"])

    assert found == pytest.approx(by_the_book(model, [0, 5, 3, 2, 1]).mean(axis=0), abs=0.05)


def test_a_long_text_is_read_whole_in_equal_pieces(tiny):
    parts = [f"{word} " * 100 for word in WORDS]

    whole, *each = tiny.read(["".join(parts), *parts])

    assert whole == pytest.approx(np.mean(each, axis=0), abs=1e-5)
    lengths = [list(map(len, tiny.pieces("tram " * count))) for count in (0, 126, 127)]
    assert lengths == [[2], [128], [65, 66]]


def test_a_vector_does_not_depend_on_its_neighbours(tiny):
    texts = ["tram", "ferry school", "school", "", "tram " * 200]

    assert (tiny.read(texts) == np.vstack([tiny.read([text]) for text in texts])).all()


def test_reading_can_be_cancelled(tiny):
    def cancel(*_):
        raise Cancelled

    with pytest.raises(Cancelled):
        tiny.read(["tram " * count for count in range(50)], cancel)


@pytest.mark.parametrize("file", ["tokenizer.json", "*/model.bin"])
def test_a_damaged_file_is_refused_with_the_remedy(file):
    tiny_model(MULTILINGUAL, WORDS)
    network.converted(MULTILINGUAL)
    [path] = MULTILINGUAL.folder.glob(file)
    path.write_bytes(path.read_bytes()[:100])

    with pytest.raises(MissingData, match="download it again"):
        network.loaded(MULTILINGUAL)
