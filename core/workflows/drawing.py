"""Putting a study's corpus before the sampler."""

from functools import partial

from core.annotation.sampling import Draw, Pools, Sampler
from core.records.documents import DocumentKind
from core.records.errors import Refusal
from core.records.rounds import Protocol, Round
from core.records.wording import listed
from core.study import pools, search
from core.study.documents import sentences_of
from core.study.file import Study
from core.study.judgments import sentences_in_use
from core.study.rounds import drawn_documents


def document_pools(study: Study, protocol: Protocol, most: int | None = None) -> Pools:
    """With `most`, a column's values are sought in only so many documents."""
    kinds = drawn_kinds(protocol.with_speeches)
    if protocol.topics and protocol.across:
        raise Refusal("Draw either by topics or across a column, not both.")
    if protocol.topics:
        return {
            topic: search.matching_documents(study, search.phrase_query(topic), kinds)
            for topic in protocol.topics
        }
    if not protocol.across:
        if everything := pools.documents_of_kinds(study, kinds):
            return {"": everything}
        raise Refusal(
            f"{study.path} has no articles to draw from. Import some"
            + ("." if protocol.with_speeches else ", or draw from speeches with --speeches.")
        )
    if by_value := pools.documents_by_value(study, protocol.across, kinds, most):
        return by_value
    columns = pools.filled_columns(study)
    raise Refusal(
        f"No document has a value in a column called “{protocol.across}”. "
        + (f"The articles have {listed(columns, 12)}." if columns else "Draw by topics instead.")
    )


def draw_sentences(study: Study, by_topic: Pools, protocol: Protocol) -> list[Draw]:
    return _sampler(study).draw(by_topic, protocol)


def draw_replacement(study: Study, round: Round, topic: str, sentence_id: int) -> int:
    """Another sentence on a topic, from a document new to the round if there is one."""
    pool = set(document_pools(study, round.protocol).get(topic, ()))
    taken = drawn_documents(study, round.number)
    sampler = _sampler(study)
    for documents in (pool - taken.keys(), [id for id in taken if taken[id] == topic]):
        if draw := sampler.draw_one(topic, documents, f"{round.protocol.seed} {sentence_id}"):
            return draw.sentence_id
    about = f" on “{topic}”" if topic else ""
    raise Refusal(f"No sentence{about} is left to draw. Drop the flagged one instead.")


def _sampler(study: Study) -> Sampler:
    return Sampler(partial(sentences_of, study), sentences_in_use(study).values())


def drawn_kinds(with_speeches: bool) -> list[DocumentKind]:
    return [DocumentKind.ARTICLE, DocumentKind.SPEECH] if with_speeches else [DocumentKind.ARTICLE]
