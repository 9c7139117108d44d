"""Planning a round, and drawing its blocks from a study's corpus."""

import random
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, lru_cache, partial
from math import ceil

from core.base.errors import Refusal
from core.base.progress import Progress, silent
from core.base.wording import counted
from core.coding.codebook.guidelines import guidelines
from core.coding.rounds.protocol import (
    Draw,
    Frame,
    Protocol,
    Round,
    RoundPlan,
    name_key,
    numbered_evaluators,
    tidy_name,
)
from core.coding.rounds.ring import Ring, deal_blocks
from core.coding.rounds.sampler import Pool, Pools, Sampler
from core.coding.store import rounds
from core.coding.store.blocks import active_team, assign
from core.coding.store.evaluators import (
    evaluator_names,
    evaluators_for_work,
    find_evaluator,
    remove_idle_evaluators,
    require_evaluator,
)
from core.coding.store.judgments import sentences_in_use
from core.corpus.documents import CORPUS_KINDS, DocumentKind
from core.corpus.slices import KIND, NO_VALUE, PERIODS, SPEECH_COLUMNS, Slice
from core.corpus.store.columns import filled_columns, kinds_held
from core.corpus.store.documents import drawable_sentences, inventory
from core.corpus.store.search import matching_sentences
from core.corpus.store.slices import Corpus, sought_in, with_usual_kind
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
    shortfall: int = 0
    """How many more were asked for than the corpus had left."""

    @property
    def about_shortfall(self) -> str:
        fewer = counted(self.shortfall, self.round.noun)
        return f"That is {fewer} short, as no more were left to draw." * bool(self.shortfall)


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
    if earlier := next(_rounds_of(study, protocol), None):
        return replace(ring, sentences=earlier.drawn)
    return replace(ring, sentences=len(_draw_sentences(study, pools, protocol)[0]))


def planned_ring(protocol: Protocol, evaluators: int, values: int, unit: Unit) -> Ring:
    """The shape of a draw, given how many `values` the column to draw across has."""
    topics = values if protocol.across else len(_tidied(protocol).topics) or 1
    sentences = sum(dict(protocol.quotas).values()) or topics * protocol.wanted("")
    return Ring(sentences, evaluators, protocol.overlap, protocol.common, unit.noun)


def usual_protocol(study: Study) -> Protocol:
    """The paper's settings or, where whole documents are judged, as many of those."""
    paper = Protocol()
    protocol = paper.for_unit(unit_of(study))
    return replace(protocol, documents=paper.documents * paper.sentences // protocol.sentences)


def next_protocol(study: Study, pool: Slice) -> Protocol:
    """The paper's settings for a round from this slice, with a seed that is new."""
    seed = max((each.protocol.seed + 1 for each in rounds.all_plans(study)), default=0)
    return replace(usual_protocol(study), seed=seed, pool=pool)


def usual_documents(study: Study) -> int:
    """The paper's number of documents, or as many as a small corpus can still fill."""
    paper = usual_protocol(study)
    if inventory(study).articles > SMALL_CORPUS:  # without listing them
        return paper.documents
    pool = Pool(pool_documents(study, paper)[""])
    if not 0 < len(pool.documents) <= SMALL_CORPUS:
        return paper.documents
    left = sampler_for(study).count_new(pool, paper.wanted(""))
    return min(len(pool.documents), ceil(left / paper.sentences)) or paper.documents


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
        planned = planned_ring(protocol, len(names), len(pools), unit_of(study))
        team = _team(study, names)
        draws, frames = _draw_sentences(study, pools, protocol)
        ring = replace(planned, sentences=len(draws))

        progress("Dealing blocks", 0, 0)
        number = rounds.add_round(study, protocol, guidelines(study), team)
        for frame in frames:
            rounds.store_frame(study, number, frame)
        for draw in draws:
            rounds.add_draw(study, number, draw.sentence_id, draw.topic)
        for evaluator_id, block in zip(team, deal_blocks(draws, ring, protocol), strict=True):
            assign(study, number, evaluator_id, [draw.sentence_id for draw in block])
    return Drawn(rounds.load_round(study, number), True, planned.sentences - ring.sentences)


def discard_round(study: Study, number: int, even_if_sent: bool = False) -> str:
    """Take back a draw that nobody has begun, and say what that changes."""
    with study.transaction():
        chosen = rounds.load_plan(study, number)
        if rounds.has_answers(study, number):
            raise Refusal(f"Round {number} has judgments, which are never removed. Close it.")
        if chosen.is_sent and not even_if_sent:
            raise Refusal(
                f"Round {number} has packets, which could no longer be merged.",
                hint="If nobody is working on one, discard it with --even-if-sent.",
            )
        freed = rounds.drawn_sentences(study)
        rounds.delete_round(study, number)
        gains = _pass_on(study, freed - rounds.drawn_sentences(study))
        remove_idle_evaluators(study)
    return f"Round {number} is discarded." + "".join(
        f" Round {heir} had drawn {counted(count, chosen.noun)} of it too, and now asks for them."
        for heir, count in gains.items()
    )


def _pass_on(study: Study, freed: set[int]) -> Counter[int]:
    """Deal each freed sentence in the first main round that was to take its answer."""
    gains: Counter[int] = Counter()
    main = {it.number for it in rounds.main_plans(study)}
    for number, frame in rounds.load_frames(study):
        if number not in main:
            continue
        team = active_team(study, number) or [
            require_evaluator(study, block.evaluator) for block in rounds.workloads(study, number)
        ]
        taken = {id for visit in frame.visits.values() for id in visit.hits.values()}
        for id in sorted(freed & taken, key=lambda id: random.Random(id).random()):
            rounds.inherit(study, number, id, frame.topic)
            assign(study, number, team[gains[number] % len(team)], [id])
            rounds.set_closed(study, number, False)
            gains[number] += 1
        freed = freed.difference(taken)
    return gains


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


def _rounds_of(study: Study, protocol: Protocol) -> Iterator[Round]:
    plans = (each for each in rounds.all_plans(study) if each.protocol == protocol)
    return (rounds.load_round(study, each.number) for each in plans)


def _same_round(study: Study, protocol: Protocol, names: Sequence[str]) -> Round | None:
    team = [find_evaluator(study, name) for name in names]
    for each in _rounds_of(study, protocol):
        seated = [find_evaluator(study, block.evaluator) for block in each.blocks[: each.seats]]
        if seated == team:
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
    if protocol.quotas:
        named = {it: groups.get(it, set()) for it, _ in protocol.quotas}
        return {
            it: ids if it else documents.difference(*named.values()) for it, ids in named.items()
        }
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


def _draw_sentences(
    study: Study, pools: Pools, protocol: Protocol
) -> tuple[list[Draw], list[Frame]]:
    """Fill each topic as far as it has sentences left. The scarcest chooses first."""
    order = sorted(pools, key=lambda topic: (len(pools[topic].documents), topic))
    if not protocol.quotas and len(pools[order[0]].documents) < protocol.documents:
        raise _too_few_documents(protocol, order[0], len(pools[order[0]].documents))
    sampler, number = sampler_for(study, protocol.is_practice), rounds.next_round_number(study)
    frames, drawn = [], {}
    for topic in order:
        pool, seed = pools[topic], _seed(protocol, number, topic)
        frame = Frame(topic, pool.documents, pool.sought, protocol.sentences)
        frame, drawn[topic] = sampler.fill(frame, pool, protocol.wanted(topic), seed)
        frames.append(frame)
    if not any(drawn.values()):
        raise Refusal(
            f"No {unit_of(study).noun} is left to draw there. Each has been drawn already, or is "
            f"boilerplate. {_wider(protocol).capitalize()}."
        )
    return [draw for topic in pools for draw in drawn[topic]], frames


def _seed(protocol: Protocol, number: int, topic: str) -> str:
    """Rounds must be independent. The first has the seed that published studies were drawn with."""
    return f"{protocol.seed} {topic}" + f" in round {number}" * (number > 1)


class Substitutes:
    """Draws sentences in place of flagged ones, each by going on with its topic's draw."""

    def __init__(self, study: Study) -> None:
        self._study = study
        # Only one is kept, since that of practice would not know what the other has drawn.
        self._sampler = lru_cache(maxsize=1)(partial(sampler_for, study))
        self._matching = cache(lambda query: set(matching_sentences(study, query) if query else ()))
        self._frames: dict[int, dict[str, Frame]] = {}

    def draw(self, round: RoundPlan, topic: str, sentence_id: int) -> int:
        study, protocol, number = self._study, round.protocol, round.number
        if number not in self._frames:
            self._frames[number] = {it.topic: it for _, it in rounds.load_frames(study, number)}
        frames = self._frames[number]
        if frame := frames.get(topic):
            pool = Pool(frame.documents, frame.sought, self._matching(frame.sought))
        else:  # the round is older than frames
            pool = document_pools(study, protocol).get(topic, Pool(set()))
            frame = Frame(topic, pool.documents, pool.sought, 1)
        sampler = self._sampler(protocol.is_practice)
        sampler.forget_picks()
        frame, draws = sampler.fill(frame, pool, 1, _seed(protocol, number, topic))
        if not draws:
            about = f" on “{topic}”" if topic else ""
            raise Refusal(f"No {round.noun}{about} is left to draw. Drop the flagged one instead.")
        if topic in frames:
            frames[topic] = frame
        rounds.add_draw(study, number, draws[0].sentence_id, topic, sentence_id)
        return draws[0].sentence_id

    def store_frames(self) -> None:
        for number, frames in self._frames.items():
            for frame in frames.values():
                rounds.store_frame(self._study, number, frame)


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


def _too_few_documents(protocol: Protocol, topic: str, documents: int) -> Refusal:
    count = counted(documents, "document")
    if protocol.across:
        has = f"The {protocol.across} “{topic}” has {count}"
    elif topic:
        has = f"The topic “{topic}” matches {count}"
    else:
        has = f"The {'slice' if protocol.pool.is_narrowed else 'study'} has {count} to draw from"
    fault = f"{has}, of the {protocol.documents:,} needed."
    if not documents:
        return Refusal(f"{fault} {_wider(protocol).capitalize()}.")
    remedy = f"Set the number of documents to {documents:,}, or {_wider(protocol)}."
    return Refusal(f"{fault} {remedy}", hint=f"Add --documents {documents}.")


def _wider(protocol: Protocol) -> str:
    if protocol.topics:
        return "use other topics"
    return "use more of the corpus" if protocol.pool.is_narrowed else "import more text"


def sampler_for(study: Study, is_practice: bool = False) -> Sampler:
    """Practice asks nothing that is in use, since its judgments would leave the standards."""
    asked = sentences_in_use(study) if is_practice else rounds.asked_texts(study)
    return Sampler(partial(drawable_sentences, study), asked, rounds.drawn_sentences(study))


def reached_slices(study: Study) -> list[Slice]:
    """What the rounds were drawn from, as searches."""
    protocols = (it.protocol for it in rounds.main_plans(study))
    return list(dict.fromkeys(it for protocol in protocols for it in _reached(study, protocol)))


def _reached(study: Study, protocol: Protocol) -> Iterator[Slice]:
    pool = drawn_slice(study, protocol)
    phrases = [f'"{" ".join(words_in(topic))}"' for topic in protocol.topics]
    for topics in phrases if pool.only_matching and phrases else [" OR ".join(phrases)]:
        yield replace(pool, query=f"{pool.query} {topics}".strip())
