"""Asking for findings, drawing the round that they lack, and choosing those for the report."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from core.base.errors import Refusal
from core.base.imports import on_first_use
from core.base.progress import Progress, silent
from core.coding.codebook.questions import Question
from core.coding.rounds.drawing import Drawn, draw_blocks, next_protocol
from core.coding.rounds.protocol import PAPER_TEAM_SIZE, Protocol, numbered_evaluators
from core.coding.standards.pseudonyms import pseudonyms_of, without_names
from core.coding.store.rounds import all_rounds, withheld_among
from core.coding.store.rounds import has_main_round as has_main_round
from core.coding.store.rounds import has_merged_labels as has_merged_labels
from core.corpus.documents import Sentence
from core.corpus.store.documents import drawable_sentences, sentences_by_id, sentences_of
from core.findings.shares import GroupShare, ShareRequest, Shares
from core.findings.store import reported
from core.findings.store.reported import reported_requests as reported_requests
from core.study.file import Study

with on_first_use():
    from core.findings import group_shares

MOST_LISTED = 2_000
_JUDGED_TWICE = 4  # one sentence in so many, as in the paper


def shares_or_refusal(
    study: Study, request: ShareRequest, width: float | None = None
) -> Shares | str:
    """The shares, or the reason for refusing, which the window shows in place of the table."""
    try:
        return group_shares.estimate_shares(study, request, width)
    except Refusal as refusal:
        return refusal.message


def set_reported(study: Study, shares: Shares, is_reported: bool) -> None:
    """Put this table and its figure into the report, or take them out."""
    reported.set_reported(study, shares.request, is_reported)


def missing_round(study: Study, shares: Shares, only: GroupShare | None = None) -> Protocol:
    """The protocol of the round that draws what the rows want, or what one group wants."""
    groups = [row for row in shares.groups if row.wanted]
    total = shares.wanted
    if only and only.slice != shares.request.slice:
        groups, total = [only], only.wanted
    if not total:
        raise Refusal("No further round would add to these figures.")
    quotas = {row.group: row.wanted for row in groups}
    pool, by = shares.request.slice, shares.request.by
    if rest := total - sum(quotas.values()):
        quotas[""] = rest
    else:
        pool = pool.where(by, quotas)
    team = len(last_team(study)) or PAPER_TEAM_SIZE
    return replace(
        next_protocol(study, pool),
        across=by if groups else "",
        documents=max(quotas.values()),
        sentences=1,
        quotas=tuple(quotas.items()),
        overlap=max(1, total // (_JUDGED_TWICE * team)),
    )


def draw_missing_round(
    study: Study, shares: Shares, evaluators: Sequence[str] = (), *, progress: Progress = silent
) -> Drawn:
    """Draw the missing round, for the last round's evaluators unless others are named."""
    protocol = missing_round(study, shares)
    usual = last_team(study) or numbered_evaluators()
    return draw_blocks(study, protocol, evaluators or usual[: shares.wanted], progress=progress)


def last_team(study: Study) -> list[str]:
    last = all_rounds(study)[-1:]
    blocks = [block for round in last for block in round.blocks]
    return [block.evaluator for block in blocks if not (block.has_left or block.is_excluded)]


def judged_behind(study: Study, question: Question, row: GroupShare) -> list[tuple[Sentence, str]]:
    """A row's judged sentences with their labels, less any that are still awaited.

    Those with the row's label come first.
    """
    labels = row.judgments
    ids = sorted(labels, key=lambda id: -sum(question.has(it, row.label) for it in labels[id]))
    ids = ids[:MOST_LISTED]
    sentences, withheld = sentences_by_id(study, ids), {*withheld_among(study, ids)}
    return [
        (sentences[id], " / ".join(map(question.name_of, dict.fromkeys(labels[id]))))
        for id in ids
        if id in sentences and sentences[id].text not in withheld
    ]


def left_out(study: Study, shares: Shares) -> list[Sentence]:
    """The fragments and boilerplate of the documents that came up."""
    found = []
    for document in shares.left_out.documents:
        usable = {it.id for it in drawable_sentences(study, document)}
        found += [it for it in sentences_of(study, document) if it.id not in usable]
    return found


def shares_for_report(study: Study, pseudonyms: bool) -> Iterator[Shares]:
    names = pseudonyms_of(study) if pseudonyms else {}
    for request in reported_requests(study):
        with suppress(Refusal):  # its column has gone, with the import that brought it
            shares = group_shares.estimate_shares(study, request)
            yield replace(shares, condition=without_names(shares.condition, names))
