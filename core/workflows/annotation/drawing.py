"""Drawing sentences from a study's corpus with the sampler."""

from dataclasses import replace
from functools import partial

from core.annotation.sampling import InUse, Pool, Pools, Sampler
from core.records.documents import CORPUS_KINDS
from core.records.errors import Refusal
from core.records.frames import Draw, Frame
from core.records.rounds import Protocol, Round
from core.records.slices import KIND, NO_VALUE, Slice
from core.study import frames, rounds
from core.study.documents import sentences_of
from core.study.file import Study
from core.study.search import matching_sentences, phrase_query
from core.study.slices import Corpus, sought_in, with_usual_kind
from core.study.traits import originals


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
        raise Refusal("To draw only matching sentences, give a topic or a word to search for.")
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


def add_replacement(study: Study, round: Round, topic: str, sentence_id: int) -> int:
    """Draw another sentence from the topic's frame, from a new document if there is one."""
    pool = _pool_as_drawn(study, round, topic)
    taken = rounds.drawn_documents(study, round.number)
    sampler = _sampler(study)
    for documents in (pool.documents - taken.keys(), {id for id in taken if taken[id] == topic}):
        seed = f"{round.protocol.seed} {sentence_id}"
        if draw := sampler.draw_one(topic, replace(pool, documents=documents), seed):
            rounds.add_draw(study, round.number, draw.sentence_id, topic, sentence_id)
            visits = {draw.document_id: sampler.visit(draw.document_id)}
            frames.add_visits(study, round.number, topic, visits)
            return draw.sentence_id
    about = f" on “{topic}”" if topic else ""
    raise Refusal(f"No sentence{about} is left to draw. Drop the flagged one instead.")


def frames_of(study: Study, round: Round) -> list[Frame]:
    """A round's sampling frames. Those of format 1 are recovered, if that is possible."""
    last_document = frames.last_document_at_upgrade(study, round.number)
    if last_document is None:
        return frames.load_frames(study, round.number)
    try:
        documents = pool_documents(study, round.protocol)
    except Refusal:  # its column is gone
        return []
    pools = {
        topic: Pool(then)
        for topic, ids in documents.items()
        if (then := {id for id in ids if id <= last_document})
    }
    draws = rounds.draws_of(study, round.number)
    first = [it for it in draws if not it.is_replacement]
    sampler = _sampler(study, before_round=round.number)
    recovered = []
    for frame in sampler.recover(pools, round.protocol, first):
        visited = {*frame.visits, *(it.document_id for it in draws if it.topic == frame.topic)}
        recovered.append(replace(frame, visits={id: sampler.visit(id) for id in visited}))
    return recovered


def _pool_as_drawn(study: Study, round: Round, topic: str) -> Pool:
    for frame in frames_of(study, round):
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


def _sampler(study: Study, before_round: int | None = None) -> Sampler:
    in_use = InUse(
        frames.drawn_texts(study, before_round),
        frames.outside_texts(study, before_round),
        frames.spent_documents(study, before_round),
    )
    return Sampler(partial(sentences_of, study), replace(in_use, originals=originals(study)))
