"""Answering a request for shares: its slice, its groups, and the figures of each."""

from collections import defaultdict
from collections.abc import Mapping, Set
from dataclasses import replace
from math import inf

import numpy as np

from core.base.errors import Refusal
from core.base.wording import folded, listed, quoted
from core.coding.codebook.labels import Level
from core.coding.codebook.questions import Question
from core.coding.rounds.drawing import reached_slices
from core.coding.store.codebook import load_codebook
from core.coding.store.rounds import has_main_round, has_merged_labels
from core.corpus.documents import DocumentKind
from core.corpus.slices import KIND, NO_VALUE
from core.corpus.store.columns import count_sentences_of, kinds_held, spellings
from core.corpus.store.documents import documents_of
from core.corpus.store.search import matching_among
from core.corpus.store.slices import Corpus, sought_in, with_usual_kind
from core.corpus.store.traits import originals
from core.findings.estimator import difference
from core.findings.group_estimator import GroupEstimator, Tabulator
from core.findings.judged_sample import BlindSample, blind_sample, merged_answers
from core.findings.measure import Measure
from core.findings.missing_round import Planner
from core.findings.model_shares import ModelShares, run_named
from core.findings.shares import (
    EVERYTHING,
    MEAN,
    NO_MODEL,
    GroupShare,
    LeftOut,
    ShareRequest,
    Shares,
    usual_label,
)
from core.findings.weights import Hit
from core.study.file import Study

MOST_GROUPS = 1_000


def estimate_shares(study: Study, request: ShareRequest, width: float | None = None) -> Shares:
    """With a `width`, rows want enough for their intervals to reach only so far to either side."""
    codebook = load_codebook(study)
    question = codebook.by_id[study.question_id]
    request = _filled_in(study, question, request)
    labels = (request.label,) if request.label else question.classes(request.level)
    labels, label = (
        ((MEAN,), MEAN)
        if request.is_mean
        else (labels, request.label or usual_label(question, request.level))
    )
    whole = GroupShare(EVERYTHING, request.slice, 0, label)
    condition = codebook.asked_if_in_words(question)
    empty = Shares(request, question, len(codebook) > 1, condition, labels, (whole,))
    return _of_merged(study, empty) if request.is_merged else _of_drawn(study, empty, width)


def _with_differences(shares: Shares, covariances: Mapping[str, float]) -> Shares:
    one, other = [row.estimates for row in shares.compared] or [{}, {}]
    gaps = {it: difference(one[it], other[it], covariances.get(it, 0)) for it in one if it in other}
    return replace(shares, differences=gaps)


def _filled_in(study: Study, question: Question, request: ShareRequest) -> ShareRequest:
    if request.is_mean and len(question.scale) < 2:
        raise Refusal(f"“{question.name}” is no scale, so it has shares and no mean.")
    if request.is_mean and request.label:
        raise Refusal("Ask for either the mean or a label's share, not both.")
    if request.versus and not request.by:
        raise Refusal("To compare two groups, say which column they are in.", hint="Add --by.")
    if request.slice.only_matching and not sought_in(request.slice):
        raise Refusal(f"To measure only matching {question.noun}s, search for a word.")
    is_merged, chosen = request.is_merged, request.slice
    if is_merged is None:
        is_merged = not has_main_round(study) and has_merged_labels(study)
    if not is_merged:
        if kinds_held(study) == [DocumentKind.SPEECH] and not chosen.values_of(KIND):
            chosen = chosen.where(KIND, [DocumentKind.SPEECH])
        chosen = with_usual_kind(study, chosen, request.by)
    label = request.label and _label(question, request.label)
    level = Level.COARSE if label or request.is_mean else request.level  # one spelling of a request
    return replace(request, slice=chosen, label=label, level=level, is_merged=is_merged)


def _label(question: Question, typed: str) -> str:
    if (label := question.parse(typed)) and len(question.labels_in(label)) < 2:
        return label
    choices = listed([*question.groups, *(each.label for each in question)], 30, "or")
    raise Refusal(f"“{typed}” is no label or group. Choose {choices}.")


def _in_groups(
    shares: Shares, corpus: Corpus, documents: set[int]
) -> tuple[Shares, list[set[int]]]:
    """The table with a row for each group, still without figures, and each row's documents."""
    request, [whole] = shares.request, shares.rows
    groups = corpus.grouped(documents, request.by) if request.by else {}
    if len(groups) > MOST_GROUPS:
        raise Refusal(
            f"“{request.by}” has {len(groups):,} values here, and a table can have "
            f"{MOST_GROUPS:,}. Choose another column, or narrow the search."
        )
    values = sorted(groups, key=lambda value: (value == NO_VALUE, value.casefold()))
    versus = tuple(_value(request.by, values, typed) for typed in request.versus)
    if len(set(versus)) != 2 * bool(versus):
        raise Refusal("Compare two different groups.")
    rows = [replace(whole, documents=len(documents))] + [
        GroupShare(it, request.slice.where(request.by, [it]), len(groups[it]), whole.label)
        for it in values
    ]
    shares = replace(shares, request=replace(request, versus=versus), rows=tuple(rows))
    return shares, [documents, *map(groups.__getitem__, values)]


def _value(column: str, values: list[str], typed: str) -> str:
    meant = [it for it in values if folded(typed) in spellings(column, it)]
    if len(meant) != 1:
        known = quoted(meant or values, "or") or "another search"
        raise Refusal(f"“{typed}” names no one value of {column} here. Choose {known}.")
    return meant[0]


def _of_merged(study: Study, shares: Shares) -> Shares:
    """The plain table, in which each sentence counts once."""
    chosen, answers = shares.request.slice, merged_answers(study)
    ids = answers.labels.keys()
    judged = matching_among(study, sought_in(chosen), ids) if chosen.only_matching else ids
    hits = defaultdict(list)
    for id, document in documents_of(study, judged).items():
        hits[document].append(Hit(document, id, id, 1))
    kinds = chosen.values_of(KIND)  # a sentence that came without a document is of any kind
    corpus = Corpus(study, [*kinds, DocumentKind.SENTENCE] if kinds else list(DocumentKind))
    shares, groups = _in_groups(shares, corpus, corpus.documents(chosen.where(KIND, ())) & {*hits})
    tabulator = Tabulator(Measure(shares.question, shares.request.is_mean), answers)
    rows = (
        tabulator.counted_whole(row, [hit for id in sorted(documents) for hit in hits[id]])
        for row, documents in zip(shares.rows, groups, strict=True)
    )
    request = replace(shares.request, model=NO_MODEL)
    return _with_differences(replace(shares, request=request, rows=tuple(rows)), {})


def _of_drawn(study: Study, shares: Shares, width: float | None) -> Shares:
    chosen, corpus = shares.request.slice, Corpus(study)
    sought = sought_in(chosen) if chosen.only_matching else ""
    documents = corpus.documents(chosen)
    matches = corpus.matches(sought) if sought else None
    if matches is not None:
        documents.intersection_update(matches)
    shares, groups = _in_groups(shares, corpus, documents)

    size = max(documents, default=0) + 1
    sample = blind_sample(study, sought, size)
    measure, measured = Measure(shares.question, shares.request.is_mean), sample.design.measured
    run = run_named(study, shares.request.model)
    model = ModelShares(study, run, measure, sought, matches, measured, size) if run else None
    estimator = GroupEstimator(measure, sample, model, originals(study))
    empty = {id for id, sentences in measured.items() if not sentences}

    def estimated(row: GroupShare, documents: set[int]) -> GroupShare:
        ids = np.fromiter(documents, np.int64, len(documents))
        counts = model.counted(ids) if model and not shares.condition else {}
        row = replace(row, documents=len(documents) - len(empty & documents), counts=counts)
        return estimator.estimated(row, documents, ids)

    shares = replace(
        _with_history(study, shares, sample, documents),
        request=replace(shares.request, model=run.model.name if run else NO_MODEL),
        rows=tuple(map(estimated, shares.rows, groups)),
        is_model_stale=bool(run and run.is_stale),
    )
    rows = Planner(study, estimator, sought, shares).rows(groups, width or inf)
    frame_of = sample.answers.response.frame_of
    used = {frame_of[id][0] for id in rows[0].judgments}
    sampled = [
        documents
        for row, documents in zip(rows[1:], groups[1:], strict=True)
        if row.group in shares.request.versus and not (row.shortage or row.is_exact)
    ]
    covariances = estimator.covariances(*sampled) if len(sampled) == 2 else {}
    shares = replace(shares, rows=tuple(rows), rounds=tuple(sorted(used)))
    return _with_differences(shares, covariances)


def _with_history(study: Study, shares: Shares, sample: BlindSample, documents: Set[int]) -> Shares:
    """With what became of the rounds, as far as it concerns these documents."""
    response, usable = sample.answers.response, sample.design.usable
    lost = {hit.answered_by for hit in sample.planned.hits_in(documents) if hit.is_lost}
    unjudged = documents_of(study, response.frame_of.keys() - response.answered.keys())
    flagged = documents_of(study, response.answered.keys() - sample.answers.asked.keys())
    visited = sorted(usable.keys() & documents)
    sentences = count_sentences_of(study, visited)
    return replace(
        shares,
        unrecovered=tuple(sample.unrecovered),
        abandoned=tuple(sorted({key[0] for id, key in response.frame_of.items() if id in lost})),
        unjudged=sum(document in documents for document in unjudged.values()),
        left_out=LeftOut(
            visited,
            sentences,
            unusable=sentences - sum(len(usable[id]) for id in visited),
            empty=sum(not usable[id] for id in visited),
            flagged=sum(document in documents for document in flagged.values()),
        ),
        is_awaiting=sample.planned is not sample.design,
        reached=tuple(reached_slices(study)),
    )
