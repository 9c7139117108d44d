"""Planning a round, and drawing its blocks."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from core.annotation.ordering import deal_blocks
from core.annotation.ring import Ring
from core.records.errors import Refusal
from core.records.progress import Progress, silent
from core.records.rounds import Protocol, Round, name_key, numbered_evaluators, tidy_name
from core.study import rounds
from core.study.blocks import assign
from core.study.evaluators import (
    ensure_evaluator,
    evaluator_names,
    find_evaluator,
    remove_idle_evaluators,
)
from core.study.file import Study
from core.study.pools import filled_columns
from core.study.search import count_matching, phrase_query
from core.workflows.drawing import document_pools, draw_sentences, drawn_kinds
from core.workflows.team import guidelines

_PREVIEWED = 12_000  # documents; in a larger corpus, a preview may overlook a very rare value


@dataclass(frozen=True, slots=True)
class Drawn:
    round: Round
    is_new: bool
    """False if the study already had a round with these settings, and nothing was drawn."""


def count_matches(
    study: Study, topic: str, with_speeches: bool = False, most: int | None = None
) -> int:
    """Counting no further than `most` is quick in a corpus of any size."""
    return count_matching(study, phrase_query(topic), drawn_kinds(with_speeches), most)


def drawable_columns(study: Study) -> list[str]:
    return filled_columns(study)


def preview_ring(study: Study, protocol: Protocol, evaluators: int) -> Ring:
    """The shape that a draw would have. Whether the topics can fill it shows only on drawing."""
    protocol = _tidied(protocol)
    topics = document_pools(study, protocol, _PREVIEWED) if protocol.across else protocol.topics
    return _ring(protocol, len(topics) or 1, evaluators)


def ring_of(round: Round) -> Ring:
    """The shape that a round had when it was drawn."""
    return Ring(round.drawn, round.seats, round.protocol.overlap)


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
        ring = _ring(protocol, len(pools), len(names))
        team = _team(study, names)
        draws = draw_sentences(study, pools, protocol)

        progress("Dealing blocks", 0, 0)
        number = rounds.add_round(study, protocol, guidelines(study), team)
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
                f"Round {number} has packets, which could no longer be merged. "
                "If nobody is working on one, discard it with --even-if-sent."
            )
        rounds.delete_round(study, number)
        remove_idle_evaluators(study)


def _tidied(protocol: Protocol) -> Protocol:
    if protocol.documents < 1 or protocol.sentences < 1:
        raise Refusal("Draw at least one document, and at least one sentence from each.")
    topics: dict[str, str] = {}
    for topic in filter(None, map(tidy_name, protocol.topics)):
        topics.setdefault(name_key(topic), topic)
    return replace(protocol, topics=tuple(topics.values()), across=protocol.across.strip())


def _ring(protocol: Protocol, topics: int, evaluators: int) -> Ring:
    return Ring(topics * protocol.documents * protocol.sentences, evaluators, protocol.overlap)


def _same_round(study: Study, protocol: Protocol, names: Sequence[str]) -> Round | None:
    team = [find_evaluator(study, name) for name in names]
    for each in rounds.all_rounds(study):
        seated = [find_evaluator(study, block.evaluator) for block in each.blocks[: each.seats]]
        if (each.protocol, seated) == (protocol, team):
            return each
    return None


def _team(study: Study, names: Sequence[str]) -> list[int]:
    team = [ensure_evaluator(study, name) for name in names]
    for seat, evaluator_id in enumerate(team):
        if evaluator_id in team[:seat]:
            name = evaluator_names(study)[evaluator_id]
            raise Refusal(f"{name} is named twice, the second time as “{names[seat]}”.")
    return team
