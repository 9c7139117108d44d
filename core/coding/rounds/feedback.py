"""Telling each evaluator where they differed from the agreed labels, and why.

In a main round, the answers that a page shows become final. An undo withdraws them, but any
later file of that evaluator's with those texts brings them back. What they had not finished, and
any question that is added later, can still be answered.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from core.base.errors import Refusal
from core.base.files import exporting, file_stem, make_folder, numbered
from core.base.progress import Progress, silent, tracked
from core.base.wording import counted, shortened
from core.coding.codebook.labels import Label, Level
from core.coding.codebook.questions import Codebook, Question
from core.coding.judgments import AgreedLabel, Basis, Item, ItemAnswers
from core.coding.merging.versions import Slot
from core.coding.packets.web_page import render_page
from core.coding.rounds.labelling import blind_block
from core.coding.rounds.protocol import RoundPlan
from core.coding.standards.settling import judged_sentences
from core.coding.store import rounds
from core.coding.store.blocks import load_outline
from core.coding.store.codebook import load_codebook
from core.coding.store.evaluators import evaluator_names, require_evaluator
from core.coding.store.judgments import (
    awaited_sentences,
    given_answers,
    make_final,
    stated_labels,
    texts_to_come,
)
from core.corpus.store.documents import sentences_by_id
from core.study.file import Study

_MOST_HABITS = 3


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
        with exporting(path) as draft:
            draft.write_text(feedback_page(feedback), encoding="utf-8")
        if not feedback.is_practice:
            shown = (each.sentence_id for each in (*feedback.differing, *feedback.matching))
            make_final(study, require_evaluator(study, feedback.evaluator), shown)
        counts = feedback.compared, len(feedback.differing)
        pages.append(FeedbackFile(feedback.evaluator, path, *counts))
    return WrittenFeedback(number, tuple(pages))


@dataclass(frozen=True, slots=True)
class ComparedAnswer:
    question: Question
    label: str | None
    """None for the flag."""
    agreed: AgreedLabel

    @property
    def matches(self) -> bool:
        """Whether the answer is the agreed one. If either is a group, any of its labels matches."""
        if self.label is None:
            return False
        question, both = self.question, (self.label, self.agreed.label)
        level = Level.COARSE if any(label in question.groups for label in both) else Level.FINE
        return len({question.class_of(label, level) for label in both}) == 1

    @property
    def missing(self) -> list[str]:
        return self._only_in(self.agreed.label, self.label)

    @property
    def extra(self) -> list[str]:
        return self._only_in(self.label, self.agreed.label)

    def _only_in(self, one: str | None, other: str | None) -> list[str]:
        if one is None or other is None or not self.question.is_multiple:
            return []
        return [it for it in self.question.labels_in(one) if not self.question.has(other, it)]

    @property
    def slips(self) -> Sequence[tuple[str | None, str]]:
        """What was chosen in place of what. A set's are by label, with "" on the other side."""
        by_label = [*(("", it) for it in self.missing), *((it, "") for it in self.extra)]
        return [] if self.matches else by_label or [(self.label, self.agreed.label)]

    @property
    def to_reread(self) -> list[Label]:
        """The labels whose definitions would have helped."""
        labels = {agreed or chosen for chosen, agreed in self.slips}
        return [each for each in self.question if each.label in labels and each.definition]


@dataclass(frozen=True, slots=True)
class ComparedItem:
    sentence_id: int
    item: Item
    note: str
    answers: tuple[ComparedAnswer, ...]

    @property
    def differing(self) -> list[ComparedAnswer]:
        return [each for each in self.answers if not each.matches]


@dataclass(frozen=True)
class Feedback:
    """All that one evaluator is told about a round. It holds only sentences that they judged."""

    evaluator: str
    round: int
    is_practice: bool
    codebook: Codebook
    differing: tuple[ComparedItem, ...]
    """Those with any answer that is not the agreed one."""
    matching: tuple[ComparedItem, ...]
    unsettled: int
    """Sentences that they judged, and that have no agreed label."""
    remaining: int

    @property
    def compared(self) -> int:
        return len(self.differing) + len(self.matching)

    @property
    def by_question(self) -> Iterator[tuple[Question, int, int]]:
        """Each question that was compared, with how many answers matched, and of how many."""
        answers = [it for each in (*self.differing, *self.matching) for it in each.answers]
        for question in self.codebook:
            if matches := [each.matches for each in answers if each.question.id == question.id]:
                yield question, sum(matches), len(matches)

    @property
    def habits(self) -> list[tuple[Question, str | None, str, int]]:
        """The slips that were made most often, and more than once."""
        answers = (it for each in self.differing for it in each.differing)
        counts = Counter((each.question, *slip) for each in answers for slip in each.slips)
        return [(*slip, times) for slip, times in counts.most_common(_MOST_HABITS) if times > 1]


def round_feedback(
    study: Study, round: int | None = None, evaluator: str | None = None
) -> list[Feedback]:
    """Each evaluator's feedback on a round, by default the latest that they have judged in."""
    plan, done = _finished_work(study, round, evaluator)
    agreed = _agreed_labels(study, plan)
    return [_feedback(study, plan, id, answers, agreed) for id, answers in done.items() if answers]


def feedback_round(study: Study, round: int | None, evaluator: str | None) -> RoundPlan:
    """The round that the feedback would be about, or the refusal that it would meet."""
    plan, _ = _finished_work(study, round, evaluator)
    _agreed_labels(study, plan)
    return plan


def _finished_work(
    study: Study, round: int | None, evaluator: str | None
) -> tuple[RoundPlan, dict[int, dict[int, ItemAnswers]]]:
    wanted = None if evaluator is None else require_evaluator(study, evaluator)
    plans = rounds.all_plans(study) if round is None else [rounds.load_plan(study, round)]
    for plan in reversed(plans):
        done = {
            evaluator_id: {id: answers for id, answers in theirs.items() if answers.is_done}
            for evaluator_id, theirs in given_answers(study, plan.number, wanted).items()
        }
        if any(done.values()):
            return plan, done
    who = "Nobody has judged anything" if evaluator is None else f"{evaluator} has judged nothing"
    where = "any round" if round is None else f"round {round}"
    raise Refusal(f"{who} in {where} yet, so there is no feedback. Merge the answers first.")


def _agreed_labels(study: Study, round: RoundPlan) -> dict[Slot, AgreedLabel]:
    """Each answer in the key or in a ruling, or else the one that everyone gave.

    Rulings alone would show each evaluator only the sentences that went badly.
    """
    stated: dict[Slot, AgreedLabel] = {}
    unanimous: dict[Slot, AgreedLabel] = {}
    awaited = awaited_sentences(study)
    for question in load_codebook(study):
        its = study.about(question.id)
        stated |= {(id, question.id): it for id, it in stated_labels(its, round.number).items()}
        unanimous |= {
            (sentence.id, question.id): AgreedLabel(
                sentence.judgments[0].label, basis=Basis.UNANIMITY
            )
            for sentence in judged_sentences(its, round.number)
            if len(sentence.judgments) > 1
            and len({judgment.label for judgment in sentence.judgments}) == 1
            and sentence.id not in awaited
        }
    if not stated:
        remedy = "Fill in its answer key, or settle" if round.protocol.is_practice else "Settle"
        raise Refusal(
            f"Round {round.number} has no agreed labels to give feedback from. "
            f"{remedy} its disagreements first."
        )
    if not round.protocol.is_practice:  # an answer could be passed on to the one who is awaited
        stated = {slot: label for slot, label in stated.items() if slot[0] not in awaited}
    return unanimous | stated


def _feedback(
    study: Study,
    round: RoundPlan,
    evaluator_id: int,
    answers: Mapping[int, ItemAnswers],
    agreed: Mapping[Slot, AgreedLabel],
) -> Feedback:
    outline = load_outline(study, round.number, evaluator_id)
    block = blind_block(study, round, evaluator_id, outline.is_done)
    as_shown = {item.text: item for item in block.items}
    to_come = texts_to_come(study, evaluator_id)

    def item(text: str) -> Item:
        shown = as_shown.get(text, Item("", text))
        before, after = ("" if it in to_come else it for it in (shown.before, shown.after))
        return replace(shown, before=before, after=after)

    sentences = sentences_by_id(study, answers)
    codebook, compared = block.codebook, []
    for id, given in answers.items():
        # An answer is compared only if the agreed ones lead to its question too.
        labels = {it.id: agreed[id, it.id].label for it in codebook if (id, it.id) in agreed}
        asked = [it for it in given.asked if it.id in labels and codebook.is_asked(it, labels)]
        its = tuple(
            ComparedAnswer(question, given.label_for(question), agreed[id, question.id])
            for question in (asked[:1] if given.is_flagged else asked)
        )
        if its:
            compared.append(ComparedItem(id, item(sentences[id].text), given.note, its))
    return Feedback(
        block.evaluator,
        round.number,
        round.protocol.is_practice,
        codebook,
        differing=tuple(each for each in compared if each.differing),
        matching=tuple(each for each in compared if not each.differing),
        unsettled=len(answers) - len(compared),
        remaining=len(outline.waiting),
    )


def _paths(study: Study, folder: Path, round: int) -> dict[str, Path]:
    """Each evaluator's file. It is the same every time, and differs even for similar names."""
    paths: dict[str, Path] = {}
    taken: set[str] = set()
    for name in evaluator_names(study).values():
        wanted = folder / f"{file_stem(name)}-feedback-round-{round}.html"
        paths[name] = next(it for it in numbered(wanted) if it.name.casefold() not in taken)
        taken.add(paths[name].name.casefold())
    return paths


def feedback_page(feedback: Feedback) -> str:
    names = {"counted": counted, "shortened": shortened, "Basis": Basis}
    return render_page("feedback", feedback.codebook, (), feedback=feedback, **names)
