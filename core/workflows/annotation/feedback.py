"""Telling each evaluator where they differed from the agreed labels, and why."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from core.records.answers import Answer, Item
from core.records.codebook import Codebook
from core.records.errors import Refusal
from core.records.feedback import AgreedLabel, Basis, ComparedAnswer, Feedback
from core.records.labels import Level
from core.records.progress import Progress, silent, tracked
from core.records.rounds import Round
from core.reporting.feedback import feedback_page
from core.study import rounds
from core.study.answer_keys import given_answers, make_final, stated_labels, texts_to_come
from core.study.codebook import load_codebook
from core.study.documents import sentences_by_id
from core.study.evaluators import evaluator_names, require_evaluator
from core.study.file import Study
from core.study.judgments import awaited_sentences
from core.system.file_names import file_stem, numbered
from core.system.files import make_folder
from core.workflows.annotation.gold import judged_sentences
from core.workflows.annotation.labelling import blind_block
from core.workflows.outputs import export_file


@dataclass(frozen=True, slots=True)
class FeedbackFile:
    evaluator: str
    path: Path
    compared: int
    differing: int


@dataclass(frozen=True, slots=True)
class WrittenFeedback:
    round: int
    pages: tuple[FeedbackFile, ...]


def write_feedback(
    study: Study,
    folder: Path,
    round: int | None = None,
    evaluator: str | None = None,
    *,
    progress: Progress = silent,
) -> WrittenFeedback:
    """Write a page for each evaluator who has judged in the round, or for the one who is named.

    Outside practice, the answers that a page shows can't be changed afterwards.
    """
    found = round_feedback(study, round, evaluator)
    number = found[0].round
    paths = _paths(study, folder, number)
    make_folder(folder)
    pages = []
    for feedback in tracked(found, "Writing", progress):
        path = paths[feedback.evaluator]
        with export_file(study, path) as draft:
            draft.write_text(feedback_page(feedback), encoding="utf-8")
        if not feedback.is_practice:
            shown = (each.sentence_id for each in (*feedback.differing, *feedback.matching))
            make_final(study, require_evaluator(study, feedback.evaluator), shown)
        counts = feedback.compared, len(feedback.differing)
        pages.append(FeedbackFile(feedback.evaluator, path, *counts))
    return WrittenFeedback(number, tuple(pages))


def round_feedback(
    study: Study, round: int | None = None, evaluator: str | None = None
) -> list[Feedback]:
    """Each evaluator's feedback on a round, by default the latest that they have judged in."""
    wanted = None if evaluator is None else require_evaluator(study, evaluator)
    candidates = rounds.all_rounds(study) if round is None else [rounds.load_round(study, round)]
    for candidate in reversed(candidates):
        given = given_answers(study, candidate.number)
        if ids := [id for id in given if wanted in (None, id)]:
            agreed = _agreed_labels(study, candidate)
            return [_feedback(study, candidate, id, given[id], agreed) for id in ids]
    who = "Nobody has judged anything" if evaluator is None else f"{evaluator} has judged nothing"
    where = "any round" if round is None else f"round {round}"
    raise Refusal(f"{who} in {where} yet, so there is no feedback. Merge the answers first.")


def _agreed_labels(study: Study, round: Round) -> dict[int, AgreedLabel]:
    """Each sentence's label in the key or its ruling, or else the one that everyone gave.

    Rulings alone would show each evaluator only the sentences that went badly.
    """
    stated = stated_labels(study, round.number)
    if not stated:
        remedy = "Fill in its answer key, or settle" if round.protocol.is_practice else "Settle"
        raise Refusal(
            f"Round {round.number} has no agreed labels to give feedback from. "
            f"{remedy} its disagreements first."
        )
    awaited = awaited_sentences(study)
    if not round.protocol.is_practice:  # an answer could be passed on to the one who is awaited
        stated = {id: label for id, label in stated.items() if id not in awaited}
    unanimous = {
        sentence.id: AgreedLabel(sentence.judgments[0].label, basis=Basis.UNANIMITY)
        for sentence in judged_sentences(study, round.number)
        if len(sentence.judgments) > 1
        and len({judgment.label for judgment in sentence.judgments}) == 1
        and sentence.id not in awaited
    }
    return unanimous | stated


def _feedback(
    study: Study,
    round: Round,
    evaluator_id: int,
    answers: Mapping[int, Answer],
    agreed: Mapping[int, AgreedLabel],
) -> Feedback:
    codebook = load_codebook(study)
    block, block_answers = blind_block(study, round, evaluator_id)
    as_shown = {item.text: item for item in block.items}
    to_come = texts_to_come(study, evaluator_id)

    def item(text: str) -> Item:
        shown = as_shown.get(text, Item("", text))
        before, after = ("" if it in to_come else it for it in (shown.before, shown.after))
        return replace(shown, before=before, after=after)

    sentences = sentences_by_id(study, answers)
    compared = [
        ComparedAnswer(id, item(sentences[id].text), answer, agreed[id])
        for id, answer in answers.items()
        if id in agreed
    ]
    return Feedback(
        block.evaluator,
        round.number,
        round.protocol.is_practice,
        codebook,
        differing=tuple(each for each in compared if not _matches(each, codebook)),
        matching=tuple(each for each in compared if _matches(each, codebook)),
        unsettled=len(answers) - len(compared),
        remaining=sum(not answer.is_given for answer in block_answers),
    )


def _matches(compared: ComparedAnswer, codebook: Codebook) -> bool:
    """Whether the answer is the agreed one. If either is a group, any of its labels matches."""
    if compared.answer.label is None:
        return False
    both = compared.answer.label, compared.agreed.label
    level = Level.COARSE if any(label in codebook.groups for label in both) else Level.FINE
    return len({codebook.class_of(label, level) for label in both}) == 1


def _paths(study: Study, folder: Path, round: int) -> dict[str, Path]:
    """Each evaluator's file. It is the same every time, and differs even for similar names."""
    paths: dict[str, Path] = {}
    taken: set[str] = set()
    for name in evaluator_names(study).values():
        wanted = folder / f"{file_stem(name)}-feedback-round-{round}.html"
        paths[name] = next(it for it in numbered(wanted) if it.name.casefold() not in taken)
        taken.add(paths[name].name.casefold())
    return paths
