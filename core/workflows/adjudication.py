"""Listing the sentences behind a figure, and settling those on which evaluators disagree."""

from dataclasses import dataclass

from core.annotation.selections import InStandard, Selection
from core.records.errors import Refusal
from core.records.labels import Label, Level
from core.records.rulings import Ruling
from core.study.file import Study
from core.study.judgments import awaited_sentences
from core.study.origins import origins
from core.study.rounds import load_round
from core.study.rulings import add_ruling, is_open_to_ruling
from core.workflows.gold import judged_sentences


@dataclass(frozen=True, slots=True)
class Case:
    """All that an adjudicator may see of a sentence: no name, no source and no prediction."""

    sentence_id: int
    text: str
    judgments: tuple[tuple[Label, str], ...]
    """Labels with their notes, in the order of the keys, which says nothing of who gave them."""
    ruling: Ruling | None
    why_no_ruling: str
    """Empty if it can be ruled on from this list."""


@dataclass(frozen=True, slots=True)
class Docket:
    cases: tuple[Case, ...]
    withheld: int
    """Sentences that would be listed, but still await a judgment."""


def docket(study: Study, selection: Selection, level: Level, round: int | None = None) -> Docket:
    if isinstance(selection, InStandard):
        round = None  # a standard is the whole study's
    chosen = [each for each in judged_sentences(study, round) if selection.holds(each, level)]
    awaited = awaited_sentences(study)
    listed = [sentence for sentence in chosen if sentence.id not in awaited]
    found = origins(study, (sentence.id for sentence in listed))

    bar = ""
    if round is not None and load_round(study, round).protocol.is_practice:
        bar = "A practice round is in no standard, so nothing in it is settled."
    elif selection.tells_who:
        bar = "This list tells whose labels these are, so nothing can be settled from it."

    cases = []
    for sentence in listed:
        given = [(judgment.label, judgment.note) for judgment in sentence.judgments]
        is_at_odds = sentence.is_disputed(Level.FINE) or sentence.ruling
        cases.append(
            Case(
                sentence.id,
                found[sentence.id].sentence.text,
                tuple(sorted(given, key=lambda judgment: (judgment[0].key, judgment[1]))),
                sentence.ruling,
                bar if is_at_odds else "There is no disagreement to settle.",
            )
        )
    return Docket(tuple(cases), withheld=len(chosen) - len(listed))


def rule(study: Study, sentence_id: int, ruling: Ruling | None) -> None:
    """Settle a sentence, or with None take its ruling back."""
    with study.transaction():
        if not is_open_to_ruling(study, sentence_id):
            raise Refusal(
                "This sentence can't be settled now: it awaits a judgment, counts in no "
                "standard, or has no disagreement."
            )
        add_ruling(study, sentence_id, ruling)
