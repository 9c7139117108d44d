"""A simulated reviewer teaches the models on BABE, in Teach's order and at random.

For each seed, half of the sentences can be taught. The other half is only scored.
"""

import csv
import gzip
import random
import statistics
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path

from sklearn.metrics import f1_score

from benchmarks.harness import DATA, Measure, scratch
from core.corpus.documents import Article
from core.corpus.store.documents import add_articles, sentence_ids, sentences_by_id
from core.downloading import fetch_encoder
from core.models.encoder.base import ENCODER
from core.models.predicting import predict_opinion, predict_rest, retrain
from core.models.review.browsing import list_sentences, load_labels
from core.models.review.correcting import Reviewer
from core.models.review.view import Show, View
from core.models.runs import MAIN_MODEL
from core.studies import create_study
from core.study.file import Study

TARGETS = {"tuned": 0.71, "encoder": 0.81}
LEEWAY = 0.01
SEEDS, RETRAINS, LABELS_EACH = 5, 4, 25
POOL = "pool"

Choice = Callable[[Study, Sequence[int]], Sequence[int]]


def run() -> list[Measure]:
    fetch_encoder(ENCODER)
    return [measure for model in TARGETS for measure in _measures(model)]


def _measures(model: str) -> Iterator[Measure]:
    path, gold = predicted_babe(model)
    for order, choose in (("in Teach's order", _as_listed), ("at random", _at_random)):
        curves = [_curve(path, gold, choose, seed) for seed in range(SEEDS)]
        means = [statistics.mean(scores) for scores in zip(*curves, strict=True)]
        steps = ", ".join(f"{n * LABELS_EACH}: {mean:.3f}" for n, mean in enumerate(means))
        last = [curve[-1] for curve in curves]
        is_judged = choose is _as_listed
        yield Measure(
            f"{model}'s held-out macro-F1 by labels taught {order}",
            f"{steps} (from {min(last):.3f} to {max(last):.3f} over {SEEDS} seeds)",
            f"about {TARGETS[model]}" * is_judged,
            not is_judged or means[-1] >= TARGETS[model] - LEEWAY,
        )


def predicted_babe(model: str) -> tuple[Path, dict[int, str]]:
    """A study of BABE's sentences without their labels, and those labels by sentence."""
    with gzip.open(DATA / "sentences" / "babe_outlets.csv.gz", "rt", encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    is_fact = {row["text"].strip(): row["label"] == "Entirely factual" for row in rows}
    path = scratch() / "babe.aisle"
    with create_study(path) as study:
        add_articles(study, [Article(str(n), text) for n, text in enumerate(is_fact)])
        predict_rest(study, predict_opinion(study, model))
        sentences = sentences_by_id(study, sentence_ids(study)).values()
    whole = (each for each in sentences if each.text in is_fact)  # a few rows hold two sentences
    return path, {each.id: "fact" if is_fact[each.text] else "opinion" for each in whole}


def _curve(path: Path, gold: Mapping[int, str], choose: Choice, seed: int) -> list[float]:
    ids = random.Random(seed).sample(sorted(gold), len(gold))
    pool, held_out = ids[::2], ids[1::2]
    copy = scratch() / "taught.aisle"
    with Study(path) as original:
        original.save_copy(copy)
    with Study(copy) as study:
        reviewer = Reviewer(study)
        reviewer.set_shared_tags(pool, POOL)

        def score() -> float:
            said = load_labels(study, held_out, MAIN_MODEL)
            truths = [gold[id] == "fact" for id in said]
            return float(f1_score(truths, [it == "fact" for it in said.values()], average="macro"))

        scores = [score()]
        for _ in range(RETRAINS):
            for id in choose(study, pool)[:LABELS_EACH]:
                reviewer.correct(id, gold[id])
                pool.remove(id)
            retrain(study)
            scores.append(score())
    return scores


def _as_listed(study: Study, _: Sequence[int]) -> Sequence[int]:
    return list_sentences(study, View(Show.TEACH, tag=POOL)).ids


def _at_random(_: Study, pool: Sequence[int]) -> Sequence[int]:
    return pool  # which is shuffled
