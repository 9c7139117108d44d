"""Corpora up to the size of TREC's Wall Street Journal, made of copies of the real articles.

AISLE_SCALE_SIZES=2800,28000 chooses the sizes, and AISLE_SCALE_PREDICT=0 leaves out prediction.
The largest needs about 10 GB of disk. Memory is read from `ps`, so this doesn't run on Windows.
"""

import gzip
import json
import os
import random
import shutil
from functools import partial
from pathlib import Path

from benchmarks.harness import ARTICLES, Cost, Measure, command_cost, scratch, seconds
from core.coding.judgments import Answer
from core.coding.rounds.drawing import draw_blocks
from core.coding.rounds.protocol import Protocol
from core.coding.store.judgments import add_answer
from core.corpus.searching import search_corpus, typed_slice
from core.corpus.slices import Slice
from core.findings.group_shares import estimate_shares
from core.findings.shares import ShareRequest
from core.status import status
from core.study.file import Study

SIZES = "2800,28000,173000"
TOPICS = ("gun control", "immigration", "social security", "health care")
MOST_MEGABYTES = 1_500
STEEPEST_GROWTH = 1.5
"""How much longer an article may take than in the smallest corpus."""
LONGEST_WAIT_SECONDS = 1.0


def run() -> list[Measure]:
    sizes = sorted(map(int, os.environ.get("AISLE_SCALE_SIZES", SIZES).split(",")))
    measures = []
    smallest: dict[str, Cost] = {}
    for size in sizes:
        folder = scratch()
        study, corpus = folder / "scale.aisle", folder / "articles.jsonl"
        _write_corpus(corpus, size)
        costs = {"import": command_cost("import", study, corpus)}
        corpus.unlink()
        if os.environ.get("AISLE_SCALE_PREDICT") != "0":
            costs["predict"] = command_cost("predict", study)
        for verb, cost in costs.items():
            measures.append(_growth(verb, size, cost, sizes[0], smallest.setdefault(verb, cost)))
        measures.append(_waits(size, study))
        shutil.rmtree(folder)
    return measures


def _write_corpus(path: Path, size: int) -> None:
    with gzip.open(ARTICLES, "rt", encoding="utf-8") as lines:
        real = [json.loads(line) for line in lines]
    with path.open("w", encoding="utf-8") as corpus:
        for number in range(size):
            copy, place = divmod(number, len(real))
            article = real[place]
            # A word of its own in most sentences, so that no cache or check for repeats can help.
            text = article["text"].replace(" the ", f" the v{copy} ") if copy else article["text"]
            print(
                json.dumps(article | {"id": f"{article['id']}-{copy}", "text": text}), file=corpus
            )


def _growth(verb: str, size: int, cost: Cost, fewest: int, smallest: Cost) -> Measure:
    growth = (cost.seconds / size) / (smallest.seconds / fewest)
    return Measure(
        f"aisle {verb}, {size:,} articles",
        f"{cost.seconds:.1f} s and {cost.megabytes:,.0f} MB; "
        f"{growth:.2f} times as long for each article as with {fewest:,}",
        f"at most {STEEPEST_GROWTH} times, and under {MOST_MEGABYTES:,} MB",
        growth <= STEEPEST_GROWTH and cost.megabytes < MOST_MEGABYTES,
    )


def _waits(size: int, path: Path) -> Measure:
    def opening() -> None:
        with Study(path) as study:
            status(study)

    with Study(path) as study:
        waits = {"opening": seconds(opening)} | _searches_and_shares(study)
    return Measure(
        f"using a study of {size:,} articles ({path.stat().st_size / 1e6:,.0f} MB)",
        ", ".join(f"{name} {wait * 1000:,.0f} ms" for name, wait in waits.items()),
        f"each within {LONGEST_WAIT_SECONDS} s",
        max(waits.values()) <= LONGEST_WAIT_SECONDS,
    )


def _searches_and_shares(study: Study) -> dict[str, float]:
    filters = [("source", "cnn.com"), ("source", "foxnews.com"), ("type", "news")]
    narrow = typed_slice('immigra* OR "border wall" -mexico', filters, "2016", "2020")
    waits = {
        "searching with filters": seconds(lambda: search_corpus(study, narrow)),
        "listing everything": seconds(lambda: search_corpus(study, Slice())),
        "drawing blocks": seconds(lambda: draw_blocks(study, Protocol(TOPICS))),
    }
    draw_blocks(study, Protocol(documents=100, seed=1))
    _judge_at_random(study)
    requests = {
        "shares by source": ShareRequest(by="source"),
        "shares of a search by year": ShareRequest(Slice("immigra*"), by="year"),
    }
    return waits | {
        name: seconds(partial(estimate_shares, study, request))
        for name, request in requests.items()
    }


def _judge_at_random(study: Study) -> None:
    chance = random.Random(0)
    with study.transaction():
        for evaluator, sentence in study.rows("SELECT evaluator_id, sentence_id FROM assignments"):
            add_answer(study, evaluator, sentence, Answer(chance.choice(["fact", "negative"])))
