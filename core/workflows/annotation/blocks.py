"""Planning a round, and drawing its blocks."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from core.annotation.ordering import deal_blocks
from core.annotation.ring import Ring
from core.records.documents import DocumentKind
from core.records.errors import Refusal
from core.records.progress import Progress, silent
from core.records.rounds import Protocol, Round, name_key, numbered_evaluators, tidy_name
from core.records.slices import PERIODS, SPEECH_COLUMNS, Slice
from core.study import rounds
from core.study.blocks import assign
from core.study.columns import filled_columns, kinds_held
from core.study.evaluators import (
    evaluator_names,
    find_evaluator,
    remove_idle_evaluators,
)
from core.study.file import Study
from core.study.frames import add_frame
from core.workflows.annotation.drawing import (
    document_pools,
    draw_sentences,
    fitted_protocol,
    pool_documents,
)
from core.workflows.annotation.guidelines import guidelines
from core.workflows.annotation.team import evaluators_for_work

SMALL_CORPUS = 500
"""Up to this many documents, a trial draw is quick and may well fall short."""


@dataclass(frozen=True, slots=True)
class Drawn:
    round: Round
    is_new: bool
    """False if the study already had a round with these settings, and nothing was drawn."""


def pool_sizes(study: Study, protocol: Protocol) -> dict[str, int]:
    """How many documents each topic or value has or, with neither, the whole pool under ""."""
    return {topic: len(ids) for topic, ids in pool_documents(study, protocol).items()}


def drawable_columns(study: Study) -> list[str]:
    """The columns that a round can be spread across. It reads few documents, so it is quick."""
    names = filled_columns(study)
    names += PERIODS if "date" in names else ()
    names += SPEECH_COLUMNS if DocumentKind.SPEECH in kinds_held(study) else ()
    return names


def preview_ring(study: Study, protocol: Protocol, evaluators: int) -> Ring:
    """The shape that a draw would have. Only drawing shows whether the topics can fill it."""
    protocol = _tidied(protocol)
    values = len(document_pools(study, protocol)) if protocol.across else 0
    return planned_ring(protocol, evaluators, values)


def planned_ring(protocol: Protocol, evaluators: int, values: int) -> Ring:
    """The shape of a draw, given how many `values` the column to draw across has."""
    topics = values if protocol.across else len(_tidied(protocol).topics) or 1
    sentences = topics * protocol.documents * protocol.sentences
    return Ring(sentences, evaluators, protocol.overlap, protocol.common)


def next_protocol(study: Study, pool: Slice) -> Protocol:
    """The paper's settings for a round from this slice, with a seed that is new."""
    seed = max((each.protocol.seed + 1 for each in rounds.all_rounds(study)), default=0)
    return Protocol(seed=seed, pool=pool)


def usual_documents(study: Study) -> int:
    """The paper's number of documents, or as many as a small corpus can still fill."""
    paper = Protocol()
    if pool_sizes(study, paper)[""] > SMALL_CORPUS:
        return paper.documents
    try:
        return fitted_protocol(study, paper).documents
    except Refusal:  # it has no articles
        return paper.documents


def draw_blocks(
    study: Study, protocol: Protocol, evaluators: Sequence[str] = (), *, progress: Progress = silent
) -> Drawn:
    """Add a round with a block for each evaluator, or for ten if none is named."""
    protocol = _tidied(protocol)
    names = evaluators or numbered_evaluators()
    progress("Drawing sentences", 0, 0)
    with study.transaction():
        if earlier := _same_round(study, protocol, names):
            return Drawn(earlier, is_new=False)
        pools = document_pools(study, protocol)
        ring = planned_ring(protocol, len(names), len(pools))
        team = _team(study, names)
        draws, frames = draw_sentences(study, pools, protocol)

        progress("Dealing blocks", 0, 0)
        number = rounds.add_round(study, protocol, guidelines(study), team)
        for frame in frames:
            add_frame(study, number, frame)
        for draw in draws:
            rounds.add_draw(study, number, draw.sentence_id, draw.topic)
        for evaluator_id, block in zip(team, deal_blocks(draws, ring, protocol.seed), strict=True):
            assign(study, number, evaluator_id, [draw.sentence_id for draw in block])
    return Drawn(rounds.load_round(study, number), is_new=True)


def discard_round(study: Study, number: int, even_if_sent: bool = False) -> None:
    """Take back a draw that nobody has begun."""
    with study.transaction():
        chosen = rounds.load_round(study, number)
        if rounds.has_answers(study, number):
            raise Refusal(f"Round {number} has judgments, which are never removed. Close it.")
        if chosen.is_sent and not even_if_sent:
            raise Refusal(
                f"Round {number} has packets, which could no longer be merged.",
                hint="If nobody is working on one, discard it with --even-if-sent.",
            )
        rounds.delete_round(study, number)
        remove_idle_evaluators(study)


def _tidied(protocol: Protocol) -> Protocol:
    if protocol.documents < 1 or protocol.sentences < 1:
        raise Refusal("Draw at least one document, and at least one sentence from each.")
    topics: dict[str, str] = {}
    for topic in filter(None, map(tidy_name, protocol.topics)):
        topics.setdefault(name_key(topic), topic)
    common = 0 if protocol.overlap is None else protocol.common
    return replace(
        protocol, topics=tuple(topics.values()), across=protocol.across.strip(), common=common
    )


def _same_round(study: Study, protocol: Protocol, names: Sequence[str]) -> Round | None:
    team = [find_evaluator(study, name) for name in names]
    for each in rounds.all_rounds(study):
        seated = [find_evaluator(study, block.evaluator) for block in each.blocks[: each.seats]]
        if (each.protocol, seated) == (protocol, team):
            return each
    return None


def _team(study: Study, names: Sequence[str]) -> list[int]:
    team = evaluators_for_work(study, names)
    for seat, evaluator_id in enumerate(team):
        if evaluator_id in team[:seat]:
            name = evaluator_names(study)[evaluator_id]
            raise Refusal(f"{name} is named twice, the second time as “{names[seat]}”.")
    return team
