"""Looking after a team: names, drop-outs, exclusions, flagged sentences and the end of a round."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass

from core.base.errors import Refusal
from core.base.imports import on_first_use
from core.base.wording import counted
from core.coding.rounds.protocol import Exclusion, Round, RoundPlan, name_key
from core.coding.store import blocks, rounds
from core.coding.store.blocks import active_team, count_orphans, pass_on
from core.coding.store.evaluators import (
    add_exclusion,
    evaluator_names,
    evaluators_for_work,
    exclusions,
    remove_exclusion,
    require_evaluator,
    set_name,
)
from core.coding.store.rounds import all_plans as all_plans
from core.coding.store.rounds import all_rounds as all_rounds
from core.coding.store.rounds import flagged_sentences as flagged_sentences
from core.coding.store.rounds import load_plan, load_round, set_closed
from core.corpus.units import unit_of
from core.study.file import Study

with on_first_use():
    from core.coding.rounds import drawing


@dataclass(frozen=True, slots=True)
class Reassigned:
    received: dict[str, int]
    """How many sentences each evaluator took over."""
    unplaced: int
    """Sentences that everyone else has already."""


def round_in_hand(study: Study, number: int | None = None) -> Round:
    """The open round that is named, or else the latest with work left in it."""
    if number is not None:
        return load_round(study, _open_plan(study, number).number)
    open_rounds = [each for each in all_rounds(study) if not each.is_closed]
    if not open_rounds:
        raise Refusal(f"{study.path} has no open round. Draw blocks first.")
    return max(open_rounds, key=lambda each: (each.remaining > 0, each.number))


def _open_plan(study: Study, number: int) -> RoundPlan:
    if (plan := load_plan(study, number)).is_closed:
        raise Refusal(f"Round {number} is closed. Reopen it first.")
    return plan


def close_round(study: Study, number: int) -> None:
    """Stop waiting, so that its sentences show everywhere. Late packets can still be merged."""
    set_closed(study, load_plan(study, number).number, True)


def reopen_round(study: Study, number: int) -> None:
    set_closed(study, load_plan(study, number).number, False)


def evaluators(study: Study) -> list[str]:
    return list(evaluator_names(study).values())


def rename_evaluator(study: Study, old: str, new: str) -> None:
    with study.transaction():
        evaluator_id = require_evaluator(study, old)
        for other, name in evaluator_names(study).items():
            if other != evaluator_id and name_key(name) == name_key(new):
                raise Refusal(f"There is already an evaluator called {name}. Choose another name.")
        set_name(study, evaluator_id, new)


def exclude(study: Study, evaluator: str, reason: str = "") -> str:
    """Take their judgments out of everything that is derived, and say what that changes.

    Excluding someone again replaces the reason, if one is given.
    """
    with study.transaction():
        evaluator_id = require_evaluator(study, evaluator)
        before = exclusions(study).get(evaluator_id)
        add_exclusion(
            study, evaluator_id, " ".join(reason.split()) or (before.reason if before else "")
        )
    made = exclusions(study)[evaluator_id]
    said = (
        f"{made.evaluator} is excluded, with {counted(made.judgments, 'judgment')}. These are "
        "kept, but count in no figure, standard or model."
    )
    if orphans := count_orphans(study):
        said += f" That leaves {counted(orphans, unit_of(study).noun)} in need of a second coding."
    return said


def include(study: Study, evaluator: str) -> str:
    evaluator_id = require_evaluator(study, evaluator)
    name = evaluator_names(study)[evaluator_id]
    if remove_exclusion(study, evaluator_id):
        return f"The judgments of {name} count again."
    return f"{name} was not excluded, so nothing has changed."


def excluded(study: Study) -> list[Exclusion]:
    return list(exclusions(study).values())


def reassign(
    study: Study, evaluator: str, to: Sequence[str] = (), round: int | None = None
) -> Reassigned:
    """Hand what an evaluator has not answered to people who don't have those sentences.

    Those named in `to`, who may be newcomers, come first; the rest of the team take what they
    can't. Among equals, a sentence goes to whoever has taken over the fewest.
    """
    with study.transaction():
        leaver = require_evaluator(study, evaluator)
        number = round or _latest_unfinished(study, leaver) or round_in_hand(study).number
        if not blocks.unanswered(study, _open_plan(study, number).number, leaver):
            raise Refusal(f"{evaluator} has nothing left to judge in round {number}.")
        named = evaluators_for_work(study, to)
        if leaver in named:
            raise Refusal(f"{evaluator} can't take over their own block. Name someone else.")
        remainder = blocks.withdraw(study, number, leaver)
        dealt = hand_out(study, number, remainder, Counter(), named, active_team(study, number))
        for receiver, share in dealt.items():
            pass_on(study, leaver, receiver, share)
    names = evaluator_names(study)
    received = {names[receiver]: len(share) for receiver, share in dealt.items()}
    return Reassigned(received, len(remainder) - sum(received.values()))


def hand_out(
    study: Study, round: int, sentence_ids: Iterable[int], received: Counter[int], *teams: list[int]
) -> dict[int, list[int]]:
    """Add each sentence to the block of someone who doesn't have it, and return who got which.

    That is whoever has `received` the fewest, in the first of the teams that has anyone able.
    """
    dealt = defaultdict(list)
    for sentence_id in sentence_ids:
        ruled_out = blocks.holders(study, sentence_id)
        free = ([each for each in team if each not in ruled_out] for team in teams)
        if able := next(filter(None, free), None):
            coder = min(able, key=received.__getitem__)
            received[coder] += 1
            dealt[coder].append(sentence_id)
    for coder, ids in dealt.items():
        blocks.assign(study, round, coder, ids)
    return dealt


def _latest_unfinished(study: Study, evaluator_id: int) -> int | None:
    numbers = [each.number for each in all_plans(study) if not each.is_closed]
    return max((n for n in numbers if blocks.unanswered(study, n, evaluator_id)), default=None)


def choose_flagged(study: Study, keys: Collection[str], dropped: bool) -> list[int]:
    """The flagged sentences that are named, or else all of those that are or aren't dropped."""
    flagged = {each.sentence.key: each for each in flagged_sentences(study)}
    if unknown := [key for key in keys if key not in flagged]:
        raise Refusal(f"“{unknown[0]}” is not the id of a flagged {unit_of(study).noun}.")
    named = [flagged[key].sentence.id for key in dict.fromkeys(keys)]
    return named or [each.sentence.id for each in flagged.values() if each.is_dropped == dropped]


def drop_sentences(study: Study, sentence_ids: Collection[int]) -> None:
    """Take sentences out of every block, figure and standard. Their judgments are kept."""
    rounds.set_dropped(study, sentence_ids, True)


def restore_sentences(study: Study, sentence_ids: Collection[int]) -> None:
    rounds.set_dropped(study, sentence_ids, False)


def replace_sentences(study: Study, sentence_ids: Collection[int]) -> None:
    """Drop each sentence, and give those who had it another on the same topic."""
    with study.transaction():
        drop_sentences(study, sentence_ids)
        substitutes = drawing.Substitutes(study)
        for old in sentence_ids:
            if not rounds.is_replaced(study, old):
                number, topic = rounds.round_and_topic(study, old)
                new = substitutes.draw(_open_plan(study, number), topic, old)
                for coder in blocks.holders(study, old).intersection(active_team(study, number)):
                    blocks.assign(study, number, coder, [new])
        substitutes.store_frames()
