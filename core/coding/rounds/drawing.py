"""Planning a round, and drawing its blocks from a study's corpus."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from core.base.errors import Refusal
from core.base.progress import Progress, silent
from core.coding.codebook.guidelines import guidelines
from core.coding.rounds.protocol import (
    Draw,
    Frame,
    Protocol,
    Round,
    name_key,
    numbered_evaluators,
    tidy_name,
)
from core.coding.rounds.ring import Ring, deal_blocks
from core.coding.rounds.sampler import InUse, Pool, Pools, Sampler
from core.coding.store import rounds
from core.coding.store.blocks import assign
from core.coding.store.evaluators import (
    evaluator_names,
    evaluators_for_work,
    find_evaluator,
    remove_idle_evaluators,
)
from core.coding.store.rounds import add_frame, all_rounds
from core.corpus.documents import CORPUS_KINDS, DocumentKind
from core.corpus.slices import KIND, NO_VALUE, PERIODS, SPEECH_COLUMNS, Slice
from core.corpus.store.columns import filled_columns, kinds_held
from core.corpus.store.documents import sentences_of, worth_drawing
from core.corpus.store.search import matching_sentences
from core.corpus.store.slices import Corpus, sought_in, with_usual_kind
from core.corpus.store.traits import originals
from core.corpus.units import Unit, unit_of
from core.study.file import Study
from core.text.queries import phrase_query, words_in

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
    """The shape that a draw would have, or the refusal that it would meet."""
    protocol = _tidied(protocol).for_unit(unit_of(study))
    pools = document_pools(study, protocol)
    ring = planned_ring(protocol, evaluators, len(pools), unit_of(study))
    if protocol not in (each.protocol for each in all_rounds(study)):
        draw_sentences(study, pools, protocol)
    return ring


def planned_ring(protocol: Protocol, evaluators: int, values: int, unit: Unit) -> Ring:
    """The shape of a draw, given how many `values` the column to draw across has."""
    topics = values if protocol.across else len(_tidied(protocol).topics) or 1
    sentences = topics * protocol.documents * protocol.sentences
    return Ring(sentences, evaluators, protocol.overlap, protocol.common, unit.noun)


def usual_protocol(study: Study) -> Protocol:
    """The paper's settings or, where whole documents are judged, as many of those."""
    paper = Protocol()
    protocol = paper.for_unit(unit_of(study))
    return replace(protocol, documents=paper.documents * paper.sentences // protocol.sentences)


def next_protocol(study: Study, pool: Slice) -> Protocol:
    """The paper's settings for a round from this slice, with a seed that is new."""
    seed = max((each.protocol.seed + 1 for each in rounds.all_rounds(study)), default=0)
    return replace(usual_protocol(study), seed=seed, pool=pool)


def usual_documents(study: Study) -> int:
    """The paper's number of documents, or as many as a small corpus can still fill."""
    paper = usual_protocol(study)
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
    protocol = _tidied(protocol).for_unit(unit_of(study))
    names = evaluators or numbered_evaluators()
    progress(f"Drawing {unit_of(study).noun}s", 0, 0)
    with study.transaction():
        if earlier := _same_round(study, protocol, names):
            return Drawn(earlier, is_new=False)
        pools = document_pools(study, protocol)
        ring = planned_ring(protocol, len(names), len(pools), unit_of(study))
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


def pool_documents(study: Study, protocol: Protocol) -> dict[str, set[int]]:
    """The documents of each topic or value, or else all of them under ""."""
    corpus = Corpus(study)
    documents = corpus.documents(drawn_slice(study, protocol))
    if protocol.topics:
        return {
            topic: documents.intersection(corpus.matches(phrase_query(topic)))
            for topic in protocol.topics
        }
    if not protocol.across:
        return {"": documents}
    groups = corpus.grouped(documents, protocol.across)
    if NO_VALUE not in protocol.pool.values_of(protocol.across):
        groups.pop(NO_VALUE, None)
    return groups


def document_pools(study: Study, protocol: Protocol) -> Pools:
    """The pools for the sampler to draw from. Refuse if there is nothing to draw."""
    if protocol.topics and protocol.across:
        raise Refusal("Draw either by topics or across a column, not both.")
    documents = pool_documents(study, protocol)
    if not protocol.topics and not any(documents.values()):
        raise _nothing_to_draw(study, protocol)
    if not protocol.pool.only_matching:
        return {topic: Pool(ids) for topic, ids in documents.items()}
    sought = {topic: phrase_query(topic) for topic in protocol.topics}
    sought = sought or dict.fromkeys(documents, sought_in(protocol.pool))
    if not all(sought.values()):
        raise Refusal(
            f"To draw only matching {unit_of(study).noun}s, give a topic or a word to search for."
        )
    matching = {query: set(matching_sentences(study, query)) for query in set(sought.values())}
    return {it: Pool(ids, sought[it], matching[sought[it]]) for it, ids in documents.items()}


def draw_sentences(
    study: Study, pools: Pools, protocol: Protocol
) -> tuple[list[Draw], list[Frame]]:
    return _sampler(study).draw(pools, protocol)


def fitted_protocol(study: Study, protocol: Protocol) -> Protocol:
    """The protocol, with fewer documents if the pool has too few sentences left for it."""
    most = _sampler(study).most_documents(document_pools(study, protocol), protocol)
    return replace(protocol, documents=most or protocol.documents)


def add_substitute(study: Study, round: Round, topic: str, sentence_id: int) -> int:
    """Draw another sentence from the topic's frame, from a new document if there is one."""
    pool = _pool_as_drawn(study, round, topic)
    taken = rounds.drawn_documents(study, round.number)
    sampler = _sampler(study)
    for documents in (pool.documents - taken.keys(), {id for id in taken if taken[id] == topic}):
        seed = f"{round.protocol.seed} {sentence_id}"
        if draw := sampler.draw_one(topic, replace(pool, documents=documents), seed):
            rounds.add_draw(study, round.number, draw.sentence_id, topic, sentence_id)
            visits = {draw.document_id: sampler.visit(draw.document_id)}
            rounds.add_visits(study, round.number, topic, visits)
            return draw.sentence_id
    about = f" on “{topic}”" if topic else ""
    raise Refusal(f"No {unit_of(study).noun}{about} is left to draw. Drop the flagged one instead.")


def _pool_as_drawn(study: Study, round: Round, topic: str) -> Pool:
    for frame in rounds.load_frames(study, round.number):
        if frame.topic == topic:
            matching = set(matching_sentences(study, frame.sought) if frame.sought else ())
            return Pool(frame.documents, frame.sought, matching)
    return document_pools(study, round.protocol).get(topic, Pool(set()))


def drawn_slice(study: Study, protocol: Protocol) -> Slice:
    """A round's pool, with the kinds of document spelled out."""
    if protocol.with_speeches and not protocol.pool.values_of(KIND):
        return protocol.pool.where(KIND, CORPUS_KINDS)
    return with_usual_kind(study, protocol.pool, protocol.across)


def _nothing_to_draw(study: Study, protocol: Protocol) -> Refusal:
    chosen = drawn_slice(study, protocol)
    if protocol.across and Corpus(study).documents(chosen):
        return Refusal(f"None of the {chosen.describe()} has a value in “{protocol.across}”.")
    hint = "To draw from speeches, add --speeches." if chosen.noun == "article" else ""
    return Refusal(f"{study.path} has no {chosen.describe()} to draw from.", hint=hint)


def _sampler(study: Study) -> Sampler:
    in_use = InUse(
        rounds.drawn_texts(study),
        rounds.outside_texts(study),
        rounds.spent_documents(study),
        originals(study),
    )
    return Sampler(lambda id: worth_drawing(study, sentences_of(study, id)), in_use, unit_of(study))


def reached_slices(study: Study) -> list[Slice]:
    """What the rounds were drawn from, as searches."""
    protocols = (it.protocol for it in all_rounds(study) if not it.protocol.is_practice)
    return list(dict.fromkeys(it for protocol in protocols for it in _reached(study, protocol)))


def _reached(study: Study, protocol: Protocol) -> Iterator[Slice]:
    pool = drawn_slice(study, protocol)
    phrases = [f'"{" ".join(words_in(topic))}"' for topic in protocol.topics]
    for topics in phrases if pool.only_matching and phrases else [" OR ".join(phrases)]:
        yield replace(pool, query=f"{pool.query} {topics}".strip())
