"""The encoders' figures in the manual, and all else that needs the real ones."""

import csv
import gzip
from collections import defaultdict

import numpy as np
import pytest
from sklearn.metrics import f1_score

from core.base.progress import silent
from core.coding.codebook.questions import DEFAULT_QUESTION
from core.models.encoder import conversion, network, shipped
from core.models.encoder.base import ENCODER, PRETRAINED
from core.models.encoder.classifier import embedder, explain, fit_head
from core.models.predictions import POLARITIES
from resources.public_data import read_newssd, read_nyt

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("encoders")]

CLASSES = ("fact", *POLARITIES)


def unseen_vectors(texts):
    assert not any(map(shipped.was_fitted_on, texts))
    return embedder(ENCODER).embed(texts, silent)


def macro_f1(is_opinion, probabilities):
    return f1_score(is_opinion, probabilities[:, 0] < 0.5, average="macro")


def test_newssds_test_part_without_labels(real_data):
    sentences = read_newssd(real_data, "test")

    found = shipped.shipped_meanings(unseen_vectors([each.text for each in sentences]))

    assert macro_f1([each.label != "fact" for each in sentences], found) >= 0.78
    assert all(shipped.was_fitted_on(s.text) for s in read_newssd(real_data, "train", "val"))


def test_polarity_of_the_held_out_articles(pytorch, real_data):
    from resources.encoder.fit import is_held_out

    sentences = list(filter(is_held_out, read_nyt(real_data)))

    found = shipped.shipped_meanings(unseen_vectors([each.text for each in sentences]))

    gold = [POLARITIES.index(each.label) for each in sentences]
    assert np.mean(found[:, 1:].argmax(axis=1) == gold) >= 0.72


def test_babe_without_labels_with_a_few_and_with_a_hundred(real_data):
    votes = defaultdict(list)
    with gzip.open(real_data / "agreement" / "babe_sg2.csv.gz", "rt", encoding="utf-8") as file:
        for row in csv.DictReader(file):
            votes[row["text"]].append(row["label"] != "Entirely factual")
    texts = [text for text, said in votes.items() if np.mean(said) != 0.5][::2]
    is_opinion = np.array([np.mean(votes[text]) > 0.5 for text in texts])
    vectors = unseen_vectors(texts)

    def after(count, seed):
        taught, rest = np.split(np.random.default_rng(seed).permutation(len(texts)), [count])
        labels = [("opinion" if each else "fact",) for each in is_opinion[taught]]
        head = fit_head(DEFAULT_QUESTION, CLASSES, vectors[taught], labels)
        return macro_f1(is_opinion[rest], head.probabilities(vectors[rest]))

    none, few, hundred = (np.mean([after(n, seed) for seed in range(10)]) for n in (0, 5, 100))

    assert 0.74 <= none <= few  # 0.758 with the 8-bit kernels of AVX-512, 0.749 with AVX2
    assert hundred >= 0.8


def test_why_finds_the_charged_words():
    text = "The mayor gave a disgraceful speech on Tuesday."
    untaught = fit_head(DEFAULT_QUESTION, CLASSES, unseen_vectors([]), [])

    why = explain(ENCODER, text, "negative", untaught, CLASSES, DEFAULT_QUESTION)

    assert why.cues["opinion"][0].name == why.cues["negative"][0].name == "“disgraceful”"
    assert "disgraceful" in [text[w.start : w.end] for w in why.oriented if w.score < 0]


def test_multilingual_learns_german_from_a_hundred_labels(real_data):
    from benchmarks.encoder import german_score

    assert german_score(real_data) >= 0.63


@pytest.mark.parametrize("model", PRETRAINED.values(), ids=PRETRAINED)
def test_the_conversion_gives_the_vectors_of_transformers(pytorch, model, tmp_path):
    import torch
    from peft import PeftModel

    from resources.encoder.training import load_base

    texts = ["It rained.", "We must surely reject this cruel levy.", "Rente stijgt", "物价上涨", ""]
    tokenizer, plain = load_base(model.folder, torch.float32)
    plain = PeftModel.from_pretrained(plain, shipped.FOLDER) if model.is_adapted else plain
    states = [plain(**tokenizer(text, return_tensors="pt")).last_hidden_state for text in texts]
    oracle = np.vstack([each.mean(dim=1).detach() for each in states])

    conversion.convert(model, tmp_path, "float32")
    in_32_bits = network.Network("", model.folder / "tokenizer.json", tmp_path).read(texts)
    (tmp_path / "model.bin").unlink()
    errors = (network.loaded(model).read(texts) - oracle) / shipped.scales(model)["deviations"]

    assert in_32_bits == pytest.approx(oracle, abs=1e-4)
    assert np.abs(errors).mean() < 0.15, "in standard deviations; without centring, over 0.2"


def test_the_script_trains_on_what_is_recorded_and_writes_a_usable_adapter(
    pytorch, real_data, tmp_path
):
    from resources.encoder.fit import training_tasks, write
    from resources.encoder.training import TrainingTask, train

    tasks = training_tasks(real_data)
    short = [TrainingTask(t.name, t.texts[:16], t.classes[:16], 1, t.is_balanced) for t in tasks]

    write(tmp_path, short, *train(ENCODER.folder, short))

    files = {path.name for path in shipped.FOLDER.iterdir() if path.suffix not in (".py", "")}
    assert {path.name for path in tmp_path.iterdir()} == files
    opinion, polarity, wording = (np.mean(list(map(shipped.was_fitted_on, t.texts))) for t in tasks)
    assert opinion == polarity == 1
    assert wording > 0.95, "a change to the sentence splitter may redraw a few"
