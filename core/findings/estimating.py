"""Asking for shares, drawing the round that they lack, and choosing those for the report."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from math import ceil

from core.base.errors import Refusal
from core.base.imports import on_first_use
from core.base.progress import Progress, silent
from core.coding.rounds.drawing import (
    Drawn,
    draw_blocks,
    fitted_protocol,
    next_protocol,
    reached_slices,
)
from core.coding.rounds.protocol import PAPER_TEAM_SIZE, Protocol, numbered_evaluators
from core.coding.standards.pseudonyms import pseudonyms_of, without_names
from core.coding.store.rounds import all_rounds, withheld_among
from core.corpus.documents import Sentence
from core.corpus.store.documents import sentences_by_id
from core.findings.shares import GroupShare, ShareRequest, Shares
from core.findings.store import reported
from core.findings.store.reported import reported_requests as reported_requests
from core.study.file import Study

with on_first_use():
    from core.findings import group_shares

_JUDGED_TWICE = 4  # one sentence in so many, as in the paper


def shares_or_refusal(study: Study, request: ShareRequest) -> Shares | str:
    """The shares, or the reason for refusing, which the window shows in place of the table."""

    try:
        return group_shares.estimate_shares(study, request)
    except Refusal as refusal:
        return refusal.message


def set_reported(study: Study, shares: Shares, is_reported: bool) -> None:
    """Put this table and its figure into the report, or take them out."""
    reported.set_reported(study, shares.request, is_reported)


def missing_round(study: Study, shares: Shares, rows: Sequence[GroupShare] = ()) -> Protocol:
    """The protocol of one round that would give these rows an estimate, or by default all rows.

    If any group lacks judgments, the round is planned for the groups and not for their total,
    unless the total needs every document, which serves the groups as well.
    """
    helped = [row for row in rows or shares.rows if row.wanted]
    if not helped:
        raise Refusal("No further round would add an estimate here.")
    whole, usual = shares.rows[0], next_protocol(study, shares.request.slice)
    if helped[0] is whole and whole.wanted + usual.sentences > whole.available:
        helped = [whole]
    groups = [row for row in helped if row is not whole]
    sentences = max(row.wanted for row in groups or helped)
    # Every value gets as many documents, so a small group must wait for a round of its own.
    groups = [row for row in groups if row.available >= sentences]
    pool, by = shares.request.slice, shares.request.by
    if groups:
        pool = pool.where(by, [row.group for row in groups])
    team = len(last_team(study)) or PAPER_TEAM_SIZE
    protocol = replace(
        usual,
        pool=pool,
        across=by if len(groups) > 1 else "",
        documents=ceil(sentences / usual.sentences),
        overlap=max(1, sentences * (len(groups) or 1) // (_JUDGED_TWICE * team)),
    )
    # What is available is a guess, which matters only where most of it is wanted.
    is_tight = any(2 * sentences > row.available for row in groups or helped)
    return fitted_protocol(study, protocol) if is_tight else protocol


def draw_missing_round(
    study: Study, shares: Shares, evaluators: Sequence[str] = (), *, progress: Progress = silent
) -> Drawn:
    """Draw the missing round, for the last round's evaluators unless others are named."""
    protocol = missing_round(study, shares)
    usual = last_team(study) or numbered_evaluators()
    team = evaluators or usual[: protocol.documents * protocol.sentences]
    return draw_blocks(study, protocol, team, progress=progress)


def last_team(study: Study) -> list[str]:
    last = all_rounds(study)[-1:]
    blocks = [block for round in last for block in round.blocks]
    return [block.evaluator for block in blocks if not (block.has_left or block.is_excluded)]


def judged_behind(study: Study, judgments: Mapping[int, float]) -> list[tuple[Sentence, float]]:
    """A share's judged sentences, those with the label first. Any still awaited are left out."""
    sentences = sentences_by_id(study, judgments.keys() - withheld_among(study, judgments))
    return sorted(((it, judgments[id]) for id, it in sentences.items()), key=lambda it: -it[1])


def shares_for_report(study: Study, pseudonyms: bool) -> Iterator[Shares]:
    """The shares that were chosen for the report or, if none was, all that the rounds measure.

    With pseudonyms, no imported column's values are shown unasked, since they may name people.
    """
    chosen = reported_requests(study)
    reached = [it for it in reached_slices(study) if not pseudonyms or it == it.unnamed()]
    names = pseudonyms_of(study) if pseudonyms else {}
    for request in chosen or map(ShareRequest, reached):
        with suppress(Refusal):  # its column has gone, with the import that brought it
            shares = group_shares.estimate_shares(study, request)
            if chosen or shares.has_estimate:
                shares = shares if chosen else _by_source_if_telling(study, shares)
                yield replace(shares, condition=without_names(shares.condition, names))


def _by_source_if_telling(study: Study, shares: Shares) -> Shares:
    with suppress(Refusal):  # there are too many sources
        by_source = group_shares.estimate_shares(study, replace(shares.request, by="source"))
        if sum(row.lack is None for row in by_source.groups) > 1:
            return by_source
    return shares
