"""Looking after a team: names, drop-outs, exclusions, flagged sentences and the end of a round."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from core.base.errors import Refusal
from core.base.imports import on_first_use
from core.base.wording import counted
from core.coding.rounds.protocol import Exclusion, Round, name_key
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
from core.coding.store.rounds import all_rounds as all_rounds
from core.coding.store.rounds import flagged_sentences as flagged_sentences
from core.coding.store.rounds import load_round, set_closed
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
        chosen = load_round(study, number)
        if chosen.is_closed:
            raise Refusal(f"Round {number} is closed. Reopen it first.")
        return chosen
    open_rounds = [each for each in all_rounds(study) if not each.is_closed]
    if not open_rounds:
        raise Refusal(f"{study.path} has no open round. Draw blocks first.")
    return max(open_rounds, key=lambda each: (each.remaining > 0, each.number))


def close_round(study: Study, number: int) -> None:
    """Stop waiting, so that its sentences show everywhere. Late packets can still be merged."""
    set_closed(study, load_round(study, number).number, True)


def reopen_round(study: Study, number: int) -> None:
    set_closed(study, load_round(study, number).number, False)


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
        chosen = round_in_hand(study, round or _latest_unfinished(study, leaver))
        if not blocks.unanswered(study, chosen.number, leaver):
            raise Refusal(f"{evaluator} has nothing left to judge in round {chosen.number}.")
        named = evaluators_for_work(study, to)
        if leaver in named:
            raise Refusal(f"{evaluator} can't take over their own block. Name someone else.")
        team = active_team(study, chosen)

        remainder = blocks.withdraw(study, chosen.number, leaver)
        shares: dict[int, list[int]] = defaultdict(list)
        for sentence_id in remainder:
            ruled_out = blocks.holders(study, sentence_id) | {leaver}
            able = [each for each in named if each not in ruled_out] or [
                each for each in team if each not in ruled_out
            ]
            if able:
                shares[min(able, key=lambda each: len(shares[each]))].append(sentence_id)

        names = evaluator_names(study)
        received = {}
        for receiver, share in shares.items():
            if share:
                blocks.assign(study, chosen.number, receiver, share)
                pass_on(study, leaver, receiver, share)
                received[names[receiver]] = len(share)
    return Reassigned(received, len(remainder) - sum(received.values()))


def _latest_unfinished(study: Study, evaluator_id: int) -> int | None:
    numbers = [each.number for each in all_rounds(study) if not each.is_closed]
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
        for old in sentence_ids:
            if rounds.is_replaced(study, old):
                continue
            number, topic = rounds.round_and_topic(study, old)
            chosen = round_in_hand(study, number)
            new = drawing.add_substitute(study, chosen, topic, old)
            team = active_team(study, chosen)
            for evaluator_id in blocks.holders(study, old).intersection(team):
                blocks.assign(study, number, evaluator_id, [new])
