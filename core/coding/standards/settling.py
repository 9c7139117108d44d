"""A study's judged sentences: their standards, those behind a figure, and ruling on them."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cache

from msgspec import Struct

from core.base.errors import Refusal
from core.coding.codebook.labels import Level
from core.coding.judgments import Item, Ruling, Standard
from core.coding.rounds.labelling import blind_contexts
from core.coding.standards.gold import (
    JudgedSentence,
    Standards,
    by_sentence,
    count_standards,
    standard_to_score_against,
)
from core.coding.standards.selections import InStandard, Selection
from core.coding.store.codebook import about, load_question
from core.coding.store.judgments import (
    add_ruling,
    awaited_sentences,
    current_judgments,
    current_rulings,
    is_awaited,
    is_open_to_ruling,
    item_notes,
)
from core.coding.store.rounds import all_rounds
from core.corpus.store.documents import sentences_by_id
from core.corpus.units import unit_of
from core.study.file import Study

OPENING = 400  # characters
_RULED_OUT = "The ruling on an earlier question means that this one is not asked."


def judged_sentences(
    study: Study, round: int | None = None, sentence_id: int | None = None
) -> list[JudgedSentence]:
    """The judged sentences of one round, or else of all but the practice rounds."""
    question = load_question(study)
    judgments = current_judgments(study, round, sentence_id)
    sentences = by_sentence(judgments, current_rulings(study, sentence_id), question)
    if not (condition := question.asked_if):
        return sentences
    earlier = {
        it.id: it for it in judged_sentences(about(study, condition.question), round, sentence_id)
    }
    return [it.after(earlier[it.id], condition) if it.id in earlier else it for it in sentences]


def default_standard(study: Study) -> Standard:
    return standard_to_score_against(judged_sentences(study))


def study_standards(study: Study) -> Standards:
    return count_standards(judged_sentences(study), load_question(study))


def judgments_to_come(study: Study) -> int:
    """How many judgments that would count in a standard are still awaited in open rounds."""
    return sum(
        round.remaining
        for round in all_rounds(study)
        if not (round.is_closed or round.protocol.is_practice)
    )


def judged_sentence(study: Study, sentence_id: int) -> JudgedSentence | None:
    return next(iter(judged_sentences(study, sentence_id=sentence_id)), None)


def judgments_of(study: Study, sentence_id: int) -> list[tuple[str, str]]:
    """Labels with their notes, in an order that says nothing of who gave them."""
    if is_awaited(study, sentence_id):
        return []
    given = current_judgments(study, sentence_id=sentence_id)
    return sorted((each.label, each.note) for each in given)


# A long list of dataclasses would stall the window as it arrives, and at each garbage collection.
class SentenceToRule(Struct, frozen=True, gc=False):
    """All that an adjudicator may see of a sentence: no name, no source and no prediction."""

    sentence_id: int
    opening: str
    """Its text's first characters. `passages` has all of it, which a long list can't carry."""
    judgments: tuple[tuple[str, str], ...]
    """Labels with their notes, in the codebook's order, which says nothing of who gave them."""
    ruling: Ruling | None
    why_no_ruling: str
    """Why it can't be ruled on from this list. Empty if it can."""
    is_disputed: bool
    language: str

    @property
    def is_open(self) -> bool:
        """Whether it needs a ruling, and can be given one from this list."""
        needs_one = self.ruling.needs_another_look if self.ruling else self.is_disputed
        return needs_one and not self.why_no_ruling


@dataclass(frozen=True, slots=True)
class RulingList:
    cases: tuple[SentenceToRule, ...]
    withheld: int
    """Sentences that would be listed, but still await a judgment."""


def ruling_list(
    study: Study, selection: Selection, level: Level, round: int | None = None
) -> RulingList:
    if isinstance(selection, InStandard):
        round = None  # a standard is the whole study's
    chosen = [each for each in judged_sentences(study, round) if selection.holds(each, level)]
    awaited = awaited_sentences(study)
    listed = [sentence for sentence in chosen if sentence.id not in awaited]
    found = sentences_by_id(study, (sentence.id for sentence in listed))

    why_no_ruling = ""
    if selection.tells_who:
        why_no_ruling = "This list tells whose labels these are, so nothing can be settled from it."

    question = load_question(study)
    order = {
        it: place for place, it in enumerate([*question.classes(Level.FINE), *question.groups])
    }
    notes = item_notes(study)

    @cache  # equal answers share one tuple, which is quicker to send to the window
    def in_order(*given: tuple[str, str]) -> tuple[tuple[str, str], ...]:
        return tuple(sorted(given, key=lambda it: (order.get(it[0], 0), *it)))

    cases = []
    for sentence in listed:
        given = sorted(
            (it.label, it.note or notes.get((it.sentence_id, it.evaluator), ""))
            for it in sentence.judgments
        )
        cases.append(
            SentenceToRule(
                sentence.id,
                found[sentence.id].text[:OPENING],
                in_order(*given),
                sentence.ruling,
                _RULED_OUT if sentence.is_ruled_out else why_no_ruling,
                sentence.is_disputed(level),
                found[sentence.id].language,
            )
        )
    return RulingList(tuple(cases), withheld=len(chosen) - len(listed))


def passages(study: Study, sentence_ids: Collection[int]) -> dict[int, Item]:
    """Each whole text, between its neighbours if the evaluators were shown them."""
    contexts = blind_contexts(study, sentence_ids)
    return {
        id: Item("", each.text, *contexts.get(id, ("", "")), each.language)
        for id, each in sentences_by_id(study, sentence_ids).items()
    }


def rule(study: Study, sentence_id: int, ruling: Ruling | None) -> None:
    """Give a judged sentence its final label, or with None take its ruling back."""
    with study.transaction():
        if ruling:
            label = load_question(study).require(ruling.label)
            ruling = replace(ruling, label=label, reason=ruling.reason.strip())
        if not is_open_to_ruling(study, sentence_id):
            raise Refusal(
                f"This {unit_of(study).noun} can't be settled now: it awaits a judgment, or has "
                "none that counts."
            )
        add_ruling(study, sentence_id, ruling)
