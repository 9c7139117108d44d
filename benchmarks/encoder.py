"""The encoder on real sentences, against Transformers' own `pipeline` on the same base model."""

import random
from functools import partial
from unittest.mock import patch

from benchmarks.harness import DATA, Measure, seconds
from core.base.progress import silent
from core.models.encoder import adapter, base
from core.models.predicting import PREDICTED_AT_ONCE
from core.text.sentences import sentence_spans
from resources.public_data import read_training_articles

FEWEST_TIMES = 2
PIPELINE_BATCHES = (1, 8)


def run() -> list[Measure]:
    if not base.has_extra():
        return [Measure("The encoder", f"not measured. {base.NEEDS_EXTRA}")]
    import torch
    from transformers import pipeline

    from core.models.encoder import network

    folder, texts = base.fetch_base(None, silent), _sentences()

    def speed(label) -> float:
        label(texts[:16])
        return len(texts) / seconds(lambda: label(texts))

    def by_aisle(some: list[str]) -> None:
        adapter.shipped_meanings(adapter.embedder().embed(some, silent))

    device, precision = network.best_precision()
    speeds = {}
    for each in dict.fromkeys([precision, torch.float32]):
        network.loaded_network.cache_clear()
        with patch.object(network, "best_precision", return_value=(device, each)):
            speeds[str(each).removeprefix("torch.")] = speed(by_aisle)

    rival = pipeline("text-classification", str(folder), device=device)
    cut = {"truncation": True, "max_length": network.MOST_TOKENS}
    theirs = max(speed(partial(rival, batch_size=size, **cut)) for size in PIPELINE_BATCHES)
    return [
        Measure(
            f"The encoder in {name} on the {device.type}",
            f"{ours:.0f} sentences a second; {ours / theirs:.1f} times the pipeline ({theirs:.0f})",
            f"at least {FEWEST_TIMES} times",
            ours >= FEWEST_TIMES * theirs,
        )
        for name, ours in speeds.items()
    ]


def _sentences() -> list[str]:
    """As many as a run takes at a time."""
    articles = read_training_articles(DATA)[:200]
    texts = [it.text[start:end] for it in articles for start, end in sentence_spans(it.text)]
    return random.Random(0).sample(texts, PREDICTED_AT_ONCE)
