"""Seeded simulations of whole studies on the real corpora, through the real sampler."""

import csv
import gzip
from collections import defaultdict
from statistics import fmean

import numpy as np
import pytest
from scipy.special import expit

from core.coding.rounds import drawing
from core.coding.rounds.drawing import draw_blocks
from core.coding.rounds.protocol import Protocol
from core.corpus.documents import Article
from core.corpus.slices import Slice
from core.corpus.store.documents import add_articles, drawable_sentences, sentences_of
from core.corpus.store.slices import Corpus
from core.findings.estimating import draw_missing_round
from core.findings.group_shares import estimate_shares
from core.findings.shares import ShareRequest
from core.importing import import_files
from core.models.own_predictions import store_imported
from core.models.predicting import predict_opinion
from core.models.predictions import Prediction
from core.models.runs import Model, SawLabels, Task
from tests.core.corpus.newspapers import (
    TEAM,
    add_reprinted_stories,
    judge_what_is_left,
    judged_draw,
)

pytestmark = pytest.mark.slow

TOPICS = ("gun control", "immigration", "social security", "health care")
ANY_TOPIC = Slice(" OR ".join(f'"{topic}"' for topic in TOPICS))
STUDIES = 1000
"""With 200, a true coverage of 95% falls below the bar by chance in one group of ten."""
OFTEN = 50
"""A group's coverage is noise if it got fewer estimates than this. Such groups are pooled."""


def simulate(study, monkeypatch, protocol, requests, is_opinion):
    """For each question and group, the truth and the estimates from many rounds."""
    corpus = Corpus(study)
    documents = corpus.documents(requests[0].slice)
    usable = {id: drawable_sentences(study, id) for id in documents}
    monkeypatch.setattr(drawing, "drawable_sentences", lambda _, id: usable[id])
    means = {id: fmean(map(is_opinion, each)) for id, each in usable.items() if each}
    labels = {
        it.id: "neutral" if is_opinion(it) else "fact" for each in usable.values() for it in each
    }
    estimates = defaultdict(list)
    for seed in range(STUDIES):
        with study.rehearsal():
            draw_blocks(study, Protocol(**protocol, overlap=0, seed=seed), TEAM)
            study.execute_many(
                """INSERT INTO judgments (evaluator_id, sentence_id, label, made_at)
                   VALUES (?, ?, ?, '')""",
                [
                    (evaluator, id, labels[id])
                    for evaluator, id in study.rows(
                        "SELECT evaluator_id, sentence_id FROM assignments"
                    )
                ],
            )
            for request in requests:
                for row in estimate_shares(study, request).rows:
                    if not row.lack:
                        estimates[row.slice].append(row.estimate)
    return {
        chosen: (fmean(means[id] for id in corpus.documents(chosen) if id in means), each)
        for chosen, each in estimates.items()
    }


def check_coverage(results):
    held = defaultdict(list)
    for chosen, (truth, estimates) in results.items():
        inside = [low <= truth <= high for low, high in (it.interval for it in estimates)]
        held[chosen if len(estimates) >= OFTEN else "rare groups"] += inside
        print(
            f"{chosen.describe()[-60:]}: truth {truth:.3f}, {len(inside)} estimates, "
            f"bias {fmean(it.value - truth for it in estimates):+.3f}, "
            f"error {fmean(abs(it.value - truth) for it in estimates):.3f}, "
            f"± {fmean(np.ptp(it.interval) / 2 for it in estimates):.3f}, held {fmean(inside):.1%}"
        )
    assert {group: fmean(each) for group, each in held.items() if fmean(each) < 0.93} == {}


def test_intervals_hold_the_truth_on_babes_outlets(study, real_data, monkeypatch):
    with gzip.open(real_data / "sentences/babe_outlets.csv.gz", "rt", encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    add_articles(
        study, [Article(str(n), it["text"], source=it["outlet"]) for n, it in enumerate(rows)]
    )
    predict_opinion(study)

    results = simulate(
        study,
        monkeypatch,
        {"documents": 400, "sentences": 1},
        [ShareRequest(by="source")],
        lambda sentence: rows[int(sentence.document_key)]["label"] != "Entirely factual",
    )

    check_coverage(results)
    assert len(results) >= 7
    truth, estimates = next(iter(results.values()))
    assert truth == pytest.approx(0.54, abs=0.02)
    print(f"counted {estimate_shares(study, ShareRequest()).rows[0].counted:.3f}")
    assert fmean(abs(it.value - truth) for it in estimates) < 0.02


def test_intervals_hold_the_truth_under_the_papers_protocol(study, real_data, monkeypatch):
    """Short articles and the smallest topic have more opinion, so an unweighted mean would err."""
    import_files(study, [real_data / "news/articles.jsonl.gz"])
    corpus, random = Corpus(study), np.random.default_rng(0)
    smallest = corpus.documents(Slice('"social security"'))
    editorials = set(corpus.by_value("type")["editorial"])
    opinions, chances = set(), {}
    for document in sorted(corpus.documents(ANY_TOPIC)):
        ids = [sentence.id for sentence in sentences_of(study, document)]
        lean = 2 * (document in smallest) + 2 * (document in editorials) - np.log(len(ids) / 10)
        odds = lean + random.normal() + 1.5 * random.normal(size=len(ids))
        opinions.update(np.compress(random.random(len(ids)) < expit(odds), ids).tolist())
        guesses = expit(odds - lean / 2 - 1 + random.normal(size=len(ids)))
        chances |= {id: {"fact": 1 - p, "opinion": p} for id, p in zip(ids, guesses, strict=True)}
    said = {id: Prediction(max(row, key=row.get)) for id, row in chances.items()}
    store_imported(study, Model(Task.SENTENCES, "made up", SawLabels.NO), said, chances)

    requests = [
        ShareRequest(ANY_TOPIC, by="source"),
        ShareRequest(Slice("immigration"), by="type"),
    ]
    results = simulate(
        study, monkeypatch, {"topics": TOPICS}, requests, lambda it: it.id in opinions
    )

    check_coverage(results)
    assert len(results) >= 7


@pytest.mark.parametrize(("stories", "copies"), [(10, [3]), (13, [7, 2]), (30, [12, 5, 2])])
def test_the_missing_round_is_enough_in_a_small_corpus_with_reprints(study, stories, copies):
    truth, rows = add_reprinted_stories(study, stories, copies), []
    for seed in range(100):
        with study.rehearsal():
            judged_draw(study, documents=2 + seed % 8, seed=seed)
            draw_missing_round(study, estimate_shares(study, ShareRequest()))
            judge_what_is_left(study)
            rows.append(estimate_shares(study, ShareRequest()).rows[0])

    estimates = [row.estimate for row in rows if not row.lack]
    check_coverage({rows[0].slice: (truth, estimates)})
    assert len(estimates) >= 97
