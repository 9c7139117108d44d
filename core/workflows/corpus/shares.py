"""Estimating how much of a slice has a label, overall and by a column."""

from dataclasses import replace

from core.records.codebook import Codebook
from core.records.documents import DocumentKind
from core.records.errors import Refusal
from core.records.shares import EVERYTHING, NO_MODEL, ModelFault, ShareQuestion, Shares
from core.records.slices import KIND, NO_VALUE
from core.records.wording import listed
from core.study.codebook import load_codebook
from core.study.columns import kinds_held
from core.study.file import Study
from core.study.slices import Corpus, sought_in, with_usual_kind
from core.workflows.corpus.group_shares import GroupEstimator
from core.workflows.corpus.share_choices import reached_slices, usual_label
from core.workflows.corpus.share_judgments import blind_sample
from core.workflows.corpus.share_model import ModelShares, places_of, run_named

MOST_GROUPS = 1_000


def estimate_shares(study: Study, question: ShareQuestion) -> Shares:
    codebook = load_codebook(study)
    label = _label(codebook, question.label)
    chosen = question.slice
    if kinds_held(study) == [DocumentKind.SPEECH] and not chosen.values_of(KIND):
        chosen = chosen.where(KIND, [DocumentKind.SPEECH])
    chosen = with_usual_kind(study, chosen, question.by)
    sought = sought_in(chosen) if chosen.only_matching else ""
    if chosen.only_matching and not sought:
        raise Refusal("To measure only matching sentences, search for a word.")

    corpus = Corpus(study)
    documents = corpus.documents(chosen)
    matches = corpus.matches(sought) if sought else None
    if matches is not None:
        documents.intersection_update(matches)
    groups = corpus.grouped(documents, question.by) if question.by else {}
    if len(groups) > MOST_GROUPS:
        raise Refusal(
            f"“{question.by}” has {len(groups):,} values here, and a table can have "
            f"{MOST_GROUPS:,}. Choose another column, or narrow the search."
        )

    sample = blind_sample(study, codebook, label, sought)
    size = max(documents, default=0) + 1
    run = run_named(study, question.model)
    model = None
    if run and (places := places_of(run, codebook, label)):
        model = ModelShares(study, run, places, sought, matches, sample.design.measured, size)
    estimator = GroupEstimator(study, sample, model, size, matches)
    rows = [estimator.share(EVERYTHING, chosen, documents)] + [
        estimator.share(value, chosen.where(question.by, [value]), groups[value])
        for value in sorted(groups, key=lambda value: (value == NO_VALUE, value.casefold()))
    ]
    if run and not model:
        rows = [replace(row, model_fault=ModelFault.OTHER_LABELS) for row in rows]

    used = rows[0].judgments
    draws = [(each.number, draw) for each in sample.rounds for draw in each.draws]
    return Shares(
        question=ShareQuestion(chosen, label, question.by, run.model.name if run else NO_MODEL),
        label_name=codebook.name(label),
        rows=tuple(rows),
        rounds=tuple(sorted({number for number, draw in draws if draw.sentence_id in used})),
        unrecovered=tuple(sample.unrecovered),
        unjudged=sum(
            it.document_id in documents and it.sentence_id not in sample.judged for _, it in draws
        ),
        reached=tuple(reached_slices(study)),
        is_model_stale=bool(model and run and run.is_stale),
    )


def _label(codebook: Codebook, typed: str) -> str:
    if label := codebook.parse(typed) if typed else usual_label(codebook):
        return label
    choices = listed([*codebook.groups, *(each.label for each in codebook)], 30, "or")
    raise Refusal(f"“{typed}” is no label or group. Choose {choices}.")
