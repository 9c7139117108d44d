"""Listing the sentences behind a figure, and ruling on them."""

from dataclasses import dataclass, replace

from core.annotation.selections import InStandard, Selection
from core.records.errors import Refusal
from core.records.labels import Level
from core.records.rulings import Ruling
from core.study.codebook import load_codebook
from core.study.file import Study
from core.study.judgments import awaited_sentences
from core.study.origins import origins
from core.study.rulings import add_ruling, is_open_to_ruling
from core.workflows.annotation.gold import judged_sentences
from core.workflows.annotation.labelling import blind_contexts


@dataclass(frozen=True, slots=True)
class SentenceToRule:
    """All that an adjudicator may see of a sentence: no name, no source and no prediction."""

    sentence_id: int
    text: str
    judgments: tuple[tuple[str, str], ...]
    """Labels with their notes, in the codebook's order, which says nothing of who gave them."""
    ruling: Ruling | None
    why_no_ruling: str
    """Why it can't be ruled on from this list. Empty if it can."""
    context: tuple[str, str]
    """The sentence before and the one after, if the evaluators were shown them."""
    is_disputed: bool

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
    found = origins(study, (sentence.id for sentence in listed))
    contexts = blind_contexts(study, found)

    why_no_ruling = ""
    if selection.tells_who:
        why_no_ruling = "This list tells whose labels these are, so nothing can be settled from it."

    codebook = load_codebook(study)
    order = [*codebook.classes(Level.FINE), *codebook.groups]
    cases = []
    for sentence in listed:
        given = [(judgment.label, judgment.note) for judgment in sentence.judgments]
        cases.append(
            SentenceToRule(
                sentence.id,
                found[sentence.id].sentence.text,
                tuple(sorted(given, key=lambda judgment: (order.index(judgment[0]), judgment[1]))),
                sentence.ruling,
                why_no_ruling,
                contexts.get(sentence.id, ("", "")),
                sentence.is_disputed(level),
            )
        )
    return RulingList(tuple(cases), withheld=len(chosen) - len(listed))


def rule(study: Study, sentence_id: int, ruling: Ruling | None) -> None:
    """Give a judged sentence its final label, or with None take its ruling back."""
    with study.transaction():
        if ruling:
            label = load_codebook(study).require(ruling.label)
            ruling = replace(ruling, label=label, reason=ruling.reason.strip())
        if not is_open_to_ruling(study, sentence_id):
            raise Refusal(
                "This sentence can't be settled now: it awaits a judgment, or has none that counts."
            )
        add_ruling(study, sentence_id, ruling)
