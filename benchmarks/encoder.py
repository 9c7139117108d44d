"""The encoders on real sentences, against Transformers' own `pipeline` on the same base models."""

import csv
import gzip
import multiprocessing
import random
import resource
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np
from sklearn.metrics import f1_score

from benchmarks.harness import DATA, Measure
from core.base.progress import silent
from core.coding.codebook.questions import FACT_OR_OPINION
from core.downloading import fetch_encoder
from core.models.encoder import shipped
from core.models.encoder.base import ENCODER, MULTILINGUAL, PRETRAINED, Pretrained
from core.models.encoder.classifier import embedder, fit_head
from core.models.encoder.network import MOST_TOKENS
from core.models.predicting import PREDICTED_AT_ONCE
from core.text.sentences import sentence_spans
from resources.public_data import read_newssd, read_training_articles

FEWEST_TIMES = 3
MOST_MEGABYTES = 500
MOST_LOSS = 0.01
GERMAN_TARGET, GERMAN_LABELS, GERMAN_DRAWS = 0.65, 100, 20
PIPELINE_BATCHES = (1, 8)

Speed = tuple[float, float]
"""Sentences a second, and a CPU-second."""


def run() -> list[Measure]:
    texts = _sentences()
    for model in PRETRAINED.values():
        _apart(fetch_encoder, model)
    speeds = [it for model in PRETRAINED.values() for it in _speed_and_memory(model, texts)]
    german = german_score(DATA)
    return [
        *speeds,
        _accuracy(),
        Measure(
            f"multilingual's macro-F1 on German, with {GERMAN_LABELS} labels",
            f"{german:.3f}",
            f"about {GERMAN_TARGET}",
            german >= GERMAN_TARGET - 0.02,
        ),
    ]


def _apart(work, *arguments):
    """In a new process with a peak memory of its own. A spawned one would inherit this one's."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("forkserver")) as pool:
        return pool.submit(work, *arguments).result()


def _speed_and_memory(model: Pretrained, texts: list[str]) -> Iterator[Measure]:
    (ours, ours_by_cpu), size = _apart(_by_aisle, model, texts)
    (theirs, theirs_by_cpu), their_size = _apart(_by_pipeline, model, texts)
    has_targets = model == ENCODER
    yield Measure(
        f"{model.name}, sentences a second",
        f"{ours:.0f}, or {ours / theirs:.1f} times the pipeline's {theirs:.0f} "
        f"(a CPU-second: {ours_by_cpu:.0f} and {theirs_by_cpu:.0f})",
        f"at least {FEWEST_TIMES} times" * has_targets,
        not has_targets or ours >= FEWEST_TIMES * theirs,
    )
    yield Measure(
        f"{model.name}, peak memory",
        f"{size:.0f} MB; the pipeline {their_size:.0f} MB",
        f"under {MOST_MEGABYTES} MB" * has_targets,
        not has_targets or size < MOST_MEGABYTES,
    )


def _by_aisle(model: Pretrained, texts: list[str]) -> tuple[Speed, float]:
    embed = partial(embedder(model).embed, progress=silent)
    head = fit_head(
        FACT_OR_OPINION, ("fact", "opinion"), embed([]), [], is_adapted=model.is_adapted
    )
    return _speed(lambda some: head.probabilities(embed(some)), texts), _megabytes()


def _by_pipeline(model: Pretrained, texts: list[str]) -> tuple[Speed, float]:
    import torch
    from transformers import pipeline

    from resources.encoder.training import load_base

    tokenizer = load_base(model.folder, torch.float32)[0]
    rival = pipeline("text-classification", str(model.folder), tokenizer=tokenizer, device="cpu")
    cut = {"truncation": True, "max_length": MOST_TOKENS}
    speeds = [_speed(partial(rival, batch_size=size, **cut), texts) for size in PIPELINE_BATCHES]
    return max(speeds), _megabytes()


def _speed(label: Callable[[list[str]], object], texts: list[str]) -> Speed:
    label(texts[:16])
    wall, cpu = time.perf_counter(), time.process_time()
    label(texts)
    return len(texts) / (time.perf_counter() - wall), len(texts) / (time.process_time() - cpu)


def _megabytes() -> float:
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return peak / (2**20 if sys.platform == "darwin" else 2**10)


def _accuracy() -> Measure:
    """With no labels, on sentences that it was not fitted on, beside the same model in 32 bits."""
    import torch

    from resources.encoder.training import read_exactly

    torch.set_num_threads(1)  # on a busy computer, its threads mostly wait for each other
    gold = {each.text: each.label == "fact" for each in read_newssd(DATA, "test")}
    with gzip.open(DATA / "sentences" / "babe_outlets.csv.gz", "rt", encoding="utf-8") as file:
        rows = list(csv.DictReader(file))[::2]
    gold |= {row["text"]: row["label"] == "Entirely factual" for row in rows}
    texts = [text for text in gold if not shipped.was_fitted_on(text)]
    exact = shipped.as_kept(ENCODER, read_exactly(ENCODER, shipped.FOLDER, texts)[0])
    ours, theirs = (
        _macro_f1([gold[text] for text in texts], shipped.shipped_meanings(vectors))
        for vectors in (embedder(ENCODER).embed(texts, silent), exact)
    )
    return Measure(
        f"encoder's macro-F1 on {len(texts):,} sentences of NewsSD and BABE",
        f"{ours:.3f}; on PyTorch {theirs:.3f}",
        f"within {MOST_LOSS}",
        ours >= theirs - MOST_LOSS,
    )


def german_score(data: Path) -> float:
    """The mean macro-F1 on CheckThat!'s test part, over draws of labels from its training part."""

    def part(name: str):
        with (data / "sentences" / "checkthat_de" / name).open(encoding="utf-8") as file:
            rows = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
        vectors = embedder(MULTILINGUAL).embed([row["sentence"] for row in rows], silent)
        return vectors, [row["label"] == "OBJ" for row in rows]

    (pool, are_facts), (test, gold) = part("train_de.tsv"), part("dev_test_de.tsv")

    def score(seed: int) -> float:
        rows = random.Random(seed).sample(range(len(pool)), GERMAN_LABELS)
        labels = [("fact" if are_facts[row] else "opinion",) for row in rows]
        head = fit_head(FACT_OR_OPINION, ("fact", "opinion"), pool[rows], labels, is_adapted=False)
        return _macro_f1(gold, head.probabilities(test))

    return float(np.mean([score(seed) for seed in range(GERMAN_DRAWS)]))


def _macro_f1(are_facts: Sequence[bool], probabilities) -> float:
    return float(f1_score(are_facts, probabilities[:, 0] > 0.5, average="macro"))


def _sentences() -> list[str]:
    """As many as a run takes at a time."""
    articles = read_training_articles(DATA)[:200]
    texts = [it.text[start:end] for it in articles for start, end in sentence_spans(it.text)]
    return random.Random(0).sample(texts, PREDICTED_AT_ONCE)
