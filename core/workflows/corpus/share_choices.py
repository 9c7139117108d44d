"""What can be chosen about shares. The window calls these directly, so none loads NumPy."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from math import ceil

from core.records.codebook import Codebook
from core.records.documents import Sentence
from core.records.errors import Refusal
from core.records.labels import Coarse
from core.records.models import Purpose, Task
from core.records.progress import Progress, silent
from core.records.rounds import PAPER_TEAM_SIZE, Protocol, numbered_evaluators
from core.records.shares import GroupShare, ShareQuestion, Shares
from core.records.slices import Slice
from core.study import reported_shares
from core.study.documents import sentences_by_id
from core.study.file import Study
from core.study.frames import withheld_among
from core.study.rounds import all_rounds
from core.study.runs import current_runs
from core.text.queries import words_in
from core.workflows.annotation.blocks import Drawn, draw_blocks, next_protocol
from core.workflows.annotation.drawing import drawn_slice, fitted_protocol

PER_DOCUMENT = Protocol().sentences
_JUDGED_TWICE = 4  # one sentence in so many, as in the paper


def shares_or_refusal(study: Study, question: ShareQuestion) -> Shares | str:
    """The shares, or the reason for refusing, which the window shows in place of the table."""
    from core.workflows.corpus.shares import estimate_shares

    try:
        return estimate_shares(study, question)
    except Refusal as refusal:
        return refusal.message


def usual_label(codebook: Codebook) -> str:
    """Opinion, if the codebook has it, and otherwise its first group or label."""
    choices = [*codebook.groups, *(each.label for each in codebook)]
    return next((it for it in choices if Coarse.OPINION in (codebook.meaning(it), it)), choices[0])


def share_models(study: Study) -> list[str]:
    """The names of the models that have predicted sentences, the main one first."""
    runs = [it for it in current_runs(study, Task.SENTENCES) if it.purpose is Purpose.PREDICTION]
    return [run.model.name for run in sorted(runs, key=lambda run: not run.is_main)]


def reported_questions(study: Study) -> list[ShareQuestion]:
    return reported_shares.reported_questions(study)


def set_reported(study: Study, shares: Shares, is_reported: bool) -> None:
    """Put this table and its figure into the report, or take them out."""
    reported_shares.set_reported(study, shares.question, is_reported)


def missing_round(study: Study, shares: Shares, rows: Sequence[GroupShare] = ()) -> Protocol:
    """The protocol of one round that would give these rows an estimate, or by default all rows.

    If any group lacks judgments, the round is planned for the groups and not for their total,
    unless the total needs every document, which serves the groups as well.
    """
    helped = [row for row in rows or shares.rows if row.wanted]
    if not helped:
        raise Refusal("No further round would add an estimate here.")
    whole = shares.rows[0]
    if helped[0] is whole and whole.wanted + PER_DOCUMENT > whole.available:
        helped = [whole]
    groups = [row for row in helped if row is not whole]
    sentences = max(row.wanted for row in groups or helped)
    # Every value gets as many documents, so a small group must wait for a round of its own.
    groups = [row for row in groups if row.available >= sentences]
    pool, by = shares.question.slice, shares.question.by
    if groups:
        pool = pool.where(by, [row.group for row in groups])
    team = len(last_team(study)) or PAPER_TEAM_SIZE
    protocol = replace(
        next_protocol(study, pool),
        across=by if len(groups) > 1 else "",
        documents=ceil(sentences / PER_DOCUMENT),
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


def reached_slices(study: Study) -> list[Slice]:
    """What the rounds were drawn from, as searches."""
    protocols = (it.protocol for it in all_rounds(study) if not it.protocol.is_practice)
    return list(dict.fromkeys(it for protocol in protocols for it in _reached(study, protocol)))


def _reached(study: Study, protocol: Protocol) -> Iterator[Slice]:
    pool = drawn_slice(study, protocol)
    phrases = [f'"{" ".join(words_in(topic))}"' for topic in protocol.topics]
    for topics in phrases if pool.only_matching and phrases else [" OR ".join(phrases)]:
        yield replace(pool, query=f"{pool.query} {topics}".strip())


def judged_behind(study: Study, judgments: Mapping[int, float]) -> list[tuple[Sentence, float]]:
    """A share's judged sentences, those with the label first. Any still awaited are left out."""
    sentences = sentences_by_id(study, judgments.keys() - withheld_among(study, judgments))
    return sorted(((it, judgments[id]) for id, it in sentences.items()), key=lambda it: -it[1])
