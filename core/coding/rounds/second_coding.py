"""Giving sentences that are already drawn to a further evaluator."""

import random
from collections import Counter
from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass, replace

from core.base.errors import Refusal
from core.base.wording import counted, listed
from core.coding.codebook.questions import Question
from core.coding.rounds.protocol import Holder, Recoding, RoundPlan
from core.coding.rounds.team import hand_out
from core.coding.store import rounds
from core.coding.store.blocks import active_team, add_second_coding, holders_without_a_second
from core.coding.store.codebook import load_question
from core.coding.store.evaluators import (
    evaluator_names,
    evaluators_for_work,
    excluded_ids,
    require_evaluator,
)
from core.corpus.units import unit_of
from core.study.file import Study


@dataclass(frozen=True, slots=True)
class Recoded:
    received: Mapping[str, int]
    """How many sentences each second coder got."""
    unplaced: int
    """Sentences that all the possible coders have already."""
    rounds: tuple[int, ...]
    reopened: tuple[int, ...]

    def in_words(self, noun: str) -> str:
        shares = listed((f"{count:,} to {name}" for name, count in self.received.items()), most=12)
        said = f"Gave out {counted(sum(self.received.values()), noun)}: {shares}."
        if self.unplaced:
            said += f" Another {self.unplaced:,} went to nobody, as the coders have them already."
        if self.reopened:
            said += f" Round {listed(self.reopened)} is open again."
        return said


def count_recodable(study: Study, recoding: Recoding, round: int | None = None) -> int:
    """How many sentences the share would be taken from."""
    recoding = _checked(study, recoding)
    return sum(len(_candidates(study, each, recoding)) for each in _rounds(study, round))


def recode(
    study: Study, recoding: Recoding, to: Sequence[str] = (), round: int | None = None
) -> Recoded:
    """Add the chosen sentences to the blocks of people who have never had them.

    They go to those named in `to`, who may be newcomers, or else to the round's team, evenly.
    """
    noun = unit_of(study).noun
    with study.transaction():
        recoding = _checked(study, recoding)
        first = require_evaluator(study, recoding.evaluator) if recoding.evaluator else None
        named = evaluators_for_work(study, to)
        by_round = [(it, _candidates(study, it, recoding)) for it in _rounds(study, round)]
        every = [id for _, candidates in by_round for id in candidates]
        wanted = min(len(every), max(1, int(recoding.share * len(every) + 0.5)))
        sample = random.Random(recoding.seed).sample(every, wanted)
        received: Counter[int] = Counter()
        grown = []
        for each, candidates in by_round:
            chosen = filter(set(candidates).__contains__, sample)
            coders = named or active_team(study, each.number)
            if dealt := hand_out(study, each.number, chosen, received, coders):
                add_second_coding(study, each.number, recoding, first, dealt)
                rounds.set_closed(study, each.number, False)
                grown.append(each)
        if not wanted:
            raise Refusal(
                f"No drawn {noun} fits that choice and still lacks a second coder. {noun.title()}s "
                "that were merged from outside a round can't be given out."
            )
        if not grown:
            raise Refusal(f"The coders have all of those {noun}s already. Name someone else.")
    names = evaluator_names(study)
    return Recoded(
        {name: received[id] for id, name in names.items() if received[id]},
        wanted - received.total(),
        tuple(each.number for each in grown),
        tuple(each.number for each in grown if each.is_closed),
    )


def _checked(study: Study, recoding: Recoding) -> Recoding:
    if not 0 < recoding.share <= 1:
        raise Refusal("The share must be more than 0% and at most 100%.")
    if not recoding.label:
        return recoding
    question = load_question(study.about(recoding.question_id or study.question_id))
    label = question.parse(recoding.label) or question.require(recoding.label)
    return replace(recoding, label=label, question_id=question.id)


def _rounds(study: Study, number: int | None) -> list[RoundPlan]:
    return rounds.main_plans(study) if number is None else [rounds.load_plan(study, number)]


def _candidates(study: Study, round: RoundPlan, recoding: Recoding) -> list[int]:
    first = require_evaluator(study, recoding.evaluator) if recoding.evaluator else None
    study = study.about(recoding.question_id)
    question, excluded = load_question(study), set(excluded_ids(study))
    return [
        id
        for id, holders in holders_without_a_second(study, round.number).items()
        if _lacks_a_second(holders, first, recoding.label, question, excluded)
    ]


def _lacks_a_second(
    holders: Sequence[Holder], first: int | None, label: str, question: Question, excluded: Set[int]
) -> bool:
    counting = [each for each in holders if each.evaluator_id not in excluded]
    if any(each.is_flagged for each in counting):
        return False
    if label:
        if len(counting) != 1 or first not in (None, counting[0].evaluator_id):
            return False
        return bool(counting[0].label) and question.has(counting[0].label or "", label)
    # Coders who were added because of a label don't count, or this choice would depend on it too.
    coders = {each.evaluator_id for each in counting if not each.is_chosen_by_label}
    if first is None:
        return len(coders) < 2
    return coders <= {first} and any(each.evaluator_id == first for each in holders)
