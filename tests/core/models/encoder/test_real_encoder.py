"""The encoder's figures in docs/reference/opinion.md, and all else that needs the real one."""

import csv
import gzip
import shutil
from collections import defaultdict

import numpy as np
import pytest
from sklearn.metrics import f1_score

from core.base.errors import Cancelled, Refusal
from core.base.files import home
from core.base.progress import silent
from core.coding.codebook.questions import DEFAULT_QUESTION
from core.models.encoder import adapter, base
from core.models.encoder.classifier import explain_by_occlusion, fit_head
from core.models.predictions import POLARITIES
from resources.public_data import read_newssd, read_nyt

pytestmark = pytest.mark.slow

CLASSES = ("fact", *POLARITIES)


def unseen_vectors(texts):
    assert not any(map(adapter.was_fitted_on, texts))
    return adapter.embedder().embed(texts, silent)


def macro_f1(is_opinion, probabilities):
    return f1_score(is_opinion, probabilities[:, 0] < 0.5, average="macro")


def test_newssds_test_part_without_labels(encoder, real_data):
    sentences = read_newssd(real_data, "test")

    found = adapter.shipped_meanings(unseen_vectors([each.text for each in sentences]))

    assert macro_f1([each.label != "fact" for each in sentences], found) >= 0.78
    assert all(adapter.was_fitted_on(s.text) for s in read_newssd(real_data, "train", "val"))


def test_polarity_of_the_held_out_articles(encoder, real_data):
    from resources.encoder.fit import is_held_out

    sentences = list(filter(is_held_out, read_nyt(real_data)))

    found = adapter.shipped_meanings(unseen_vectors([each.text for each in sentences]))

    gold = [POLARITIES.index(each.label) for each in sentences]
    assert np.mean(found[:, 1:].argmax(axis=1) == gold) >= 0.72


def test_babe_without_labels_with_a_few_and_with_a_hundred(encoder, real_data):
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

    assert 0.75 <= none <= few
    assert hundred >= 0.8


def test_why_finds_the_charged_words(encoder):
    text = "The mayor gave a disgraceful speech on Tuesday."
    untaught = fit_head(DEFAULT_QUESTION, CLASSES, unseen_vectors([]), [])

    why = explain_by_occlusion(text, "negative", untaught, CLASSES, DEFAULT_QUESTION)

    assert why.cues["opinion"][0].name == why.cues["negative"][0].name == "“disgraceful”"
    assert "disgraceful" in [text[w.start : w.end] for w in why.oriented if w.score < 0]


def test_the_fast_paths_give_the_vectors_of_the_plain_libraries(encoder, monkeypatch):
    import torch
    from peft import PeftModel

    from core.models.encoder import network

    texts = ["It rained.", "We must surely reject this cruel levy.", "It snowed."]
    tokenizer, plain = network.load_base(base.base_folder(), torch.float32)
    plain = PeftModel.from_pretrained(plain, adapter.FOLDER)
    states = [plain(**tokenizer(text, return_tensors="pt")).last_hidden_state for text in texts]
    oracle = np.vstack([each.mean(dim=1).detach() for each in states])

    best = network.loaded_network(base.base_folder().resolve(), adapter.FOLDER).read(texts)
    monkeypatch.setattr(network, "best_precision", lambda: (torch.device("cpu"), torch.float32))
    in_32_bits = network.EncoderNetwork(base.base_folder(), adapter.FOLDER).read(texts)

    assert in_32_bits == pytest.approx(oracle, abs=1e-3)
    assert np.abs(best - oracle).mean() < 0.005


def test_the_script_trains_on_what_is_recorded_and_writes_a_usable_adapter(
    encoder, real_data, tmp_path
):
    from resources.encoder.fit import training_tasks, write
    from resources.encoder.training import TrainingTask, train

    tasks = training_tasks(real_data)
    short = [TrainingTask(t.name, t.texts[:16], t.classes[:16], 1, t.is_balanced) for t in tasks]

    write(tmp_path, base.base_folder(), short, *train(base.base_folder(), short))

    shipped = {path.name for path in adapter.FOLDER.iterdir() if path.suffix not in (".py", "")}
    assert {path.name for path in tmp_path.iterdir()} == shipped
    opinion, polarity, wording = (np.mean(list(map(adapter.was_fitted_on, t.texts))) for t in tasks)
    assert opinion == polarity == 1
    assert wording > 0.95, "a change to the sentence splitter may redraw a few"


def test_a_folder_serves_in_place_of_the_hub_if_it_holds_the_right_model(fetched_encoder, tmp_path):
    other = shutil.copytree(fetched_encoder, tmp_path / "other")
    with (other / "model.safetensors").open("r+b") as weights:
        weights.seek(200_000_000)
        weights.write(b"fine-tuned")

    with pytest.raises(Refusal, match="lacks config"):
        base.fetch_base(str(tmp_path), silent)
    with pytest.raises(Refusal, match="fits no other model"):
        base.fetch_base(str(other), silent)
    assert not base.has_base()
    base.fetch_base(str(fetched_encoder), silent)
    assert base.has_base()


def test_a_cancelled_fetch_leaves_nothing(fetched_encoder):
    def cancel(stage, *_):
        if stage.startswith("Checking"):
            raise Cancelled

    with pytest.raises(Cancelled):
        base.fetch_base(str(fetched_encoder), cancel)
    assert [path for path in home().rglob("*") if path.is_file()] == []
