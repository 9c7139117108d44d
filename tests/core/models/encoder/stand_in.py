"""Stand-ins for the pretrained models, so that the encoders are tested without a download."""

import zlib
from functools import cache

import numpy as np
from safetensors.numpy import save_file
from tokenizers import Tokenizer, models, pre_tokenizers, processors

from core.coding.codebook.labels import Label
from core.models.encoder import classifier, shipped
from core.models.encoder.base import Pretrained
from core.models.training_data import Embedder
from core.tables.writing import write_table
from tests.annotator.cli.running import run
from tests.judged import set_labels

WIDTH = 768


@cache
def _of_word(word):
    return np.random.default_rng(zlib.crc32(word.encode())).normal(scale=24, size=WIDTH)


def bags_of_words(texts):
    sums = [sum(map(_of_word, ["", *t.split()])) / (1 + len(t.split())) ** 0.5 for t in texts]
    return np.reshape(sums, (len(texts), WIDTH)).clip(-127, 127).astype(np.int8)


def stand_in(monkeypatch, edition="test"):
    """Return the list of every text that it goes on to read."""
    read = []

    def embed(texts, progress):
        progress("Reading", 0, len(texts))
        read.extend(texts)
        return bags_of_words(texts)

    def embedder(model):
        return Embedder(model.name, f"{model.name} {edition}", WIDTH, embed)

    monkeypatch.setattr(classifier, "embedder", embedder)
    monkeypatch.setattr(Pretrained, "is_fetched", True)
    return read


def tiny_model(model, words, folder=None):
    """Write the files of a one-layer BERT with random weights, which knows these words."""
    folder = folder or model.folder
    folder.mkdir(exist_ok=True)
    vocabulary = {it: id for id, it in enumerate(["<s>", "</s>", "<unk>", *sorted(set(words))])}
    tokenizer = Tokenizer(models.WordLevel(vocabulary, "<unk>"))
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
    tokenizer.post_processor = processors.RobertaProcessing(("</s>", 1), ("<s>", 0))
    tokenizer.enable_truncation(128)  # as in the real file of `multilingual`
    tokenizer.save(str(folder / "tokenizer.json"))

    width, random = len(shipped.scales(model)["means"]), np.random.default_rng(0)
    weights = {
        "embeddings.word_embeddings.weight": random.normal(size=(len(vocabulary), width)),
        "embeddings.position_embeddings.weight": random.normal(0, 0.1, (130, width)),
        "embeddings.token_type_embeddings.weight": random.normal(0, 0.1, (2, width)),
    }
    square = [f"attention.{it}" for it in ("self.query", "self.key", "self.value", "output.dense")]
    shapes = dict.fromkeys(square, (width, width))
    shapes |= {"intermediate.dense": (16, width), "output.dense": (width, 16)}
    shapes |= dict.fromkeys(["attention.output.LayerNorm", "output.LayerNorm"], (width,))
    shapes = {f"encoder.layer.0.{name}": shape for name, shape in shapes.items()}
    for name, shape in (shapes | {"embeddings.LayerNorm": (width,)}).items():
        weights[f"{name}.weight"] = random.normal(0.7 * name.endswith("Norm"), 0.02, shape)
        weights[f"{name}.bias"] = random.normal(0, 0.02, shape[0])
    save_file({k: v.astype(np.float32) for k, v in weights.items()}, folder / "model.safetensors")
    (folder / "config.json").write_text("{}")
    return folder


TOPICS = ("rente", "werk")


def topic_of(text):
    return next(it for it in TOPICS if it in text)


def dutch_study(study, folder):
    """Fill the study with 60 headlines, each with one of two topics, and return them by id."""
    random = np.random.default_rng(0)
    texts = {
        id: " ".join([TOPICS[id % 2], *(f"w{it}" for it in random.choice(40, 4, replace=False))])
        for id in range(1, 61)
    }
    write_table(folder / "koppen.csv", ["id", "text"], texts.items())
    run("import", study.path, folder / "koppen.csv", "--unit", "document", "--language", "nl")
    set_labels(study, [Label(it, it, it[0]) for it in TOPICS])
    return texts
