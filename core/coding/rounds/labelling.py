"""Labelling a block, whether it is in a study or in a packet."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

from core.base.errors import Refusal
from core.base.on_demand import OnDemand
from core.base.undo_stack import UndoStack
from core.base.wording import listed
from core.coding.codebook.guidelines import as_shown
from core.coding.codebook.questions import Question
from core.coding.judgments import Answer, Block, Item, ItemAnswers, Outline
from core.coding.rounds.protocol import RoundPlan, Workload
from core.coding.store import blocks, rounds
from core.coding.store.codebook import load_codebook, load_question
from core.coding.store.evaluators import evaluator_names, find_evaluator, require_evaluator
from core.coding.store.judgments import add_answer, contexts_shown, final_answers
from core.coding.store.packet import PACKET_SUFFIX as PACKET_SUFFIX
from core.coding.store.packet import Packet
from core.corpus.documents import Unit
from core.corpus.store.documents import sentences_by_id, split_sentences
from core.corpus.units import unit_of
from core.study.database import Database
from core.study.file import Study
from core.text.boilerplate import is_boilerplate
from core.text.junk import names_the_source
from core.text.languages import ENGLISH


@dataclass(frozen=True, slots=True)
class _Place:
    position: int
    question: Question


@dataclass(frozen=True, slots=True)
class _AnswerEdit:
    place: _Place
    before: ItemAnswers
    after: ItemAnswers
    next_place: _Place


class Labelling(ABC):
    """An evaluator's place in a block, and the steps that they can take there.

    A step that returns is committed. One that fails has changed nothing, on disk or here.
    """

    packet_path: Path | None = None
    """The file to send back at the end."""

    def __init__(self, file: Database, block: Block, outline: Outline, position: int) -> None:
        self.block = block
        self.items = block.items
        self.longest = outline.longest
        self._tokens, self._is_done = list(outline.is_done), list(outline.is_done.values())
        self.answers = OnDemand(
            self._tokens, lambda token: ItemAnswers(block.codebook, self._load_answers(token))
        )
        self._place = self._arriving_at(min(position, len(self.items)))
        self._file = file
        self._edits = UndoStack[_AnswerEdit](
            lambda edit: self._commit(edit.place.position, edit.after, edit.next_place),
            lambda edit: self._commit(edit.place.position, edit.before, edit.place),
        )

    @property
    def position(self) -> int:
        """The item in view. One past the last is the end."""
        return self._place.position

    @property
    def question(self) -> Question:
        """The one that the next label answers."""
        return self._place.question

    @property
    def progress(self) -> Sequence[bool]:
        """Whether each item is done."""
        return self._is_done

    @property
    def done(self) -> int:
        return sum(self._is_done)

    @property
    def can_undo(self) -> bool:
        return bool(self._edits.done)

    def differs_from(self, fresh: "Labelling") -> bool:
        """Whether a later reading of the same block contradicts anything that this one has read."""
        return (self._tokens, self._is_done) != (fresh._tokens, fresh._is_done) or any(
            answers != fresh.answers[position] for position, answers in self.answers.held.items()
        )

    def label(self, label: str, seconds: float | None = None, moves_on: bool = True) -> None:
        """Answer the question in view, and go on to the next that is asked, or to the next item."""
        if self.position < len(self.items):
            after = self.answers[self.position].with_label(self.question, label, seconds)
            ids = [each.id for each in after.asked]
            later = after.asked[ids.index(self.question.id) + 1 :] or after.unanswered
            onward = _Place(self.position, later[0]) if later else self._next_item()
            self._step(after, onward if moves_on else self._place)

    def flag(self, seconds: float | None = None) -> None:
        """Say that the item can't be judged, as when it is not a sentence."""
        if self.position < len(self.items):
            first = self.block.codebook.first
            self._step(
                self.answers[self.position].with_label(first, None, seconds), self._next_item()
            )

    def set_note(self, text: str) -> None:
        if self.position < len(self.items) and text != self.answers[self.position].note:
            self._step(self.answers[self.position].with_note(text), self._place)

    def move_to(self, position: int) -> None:
        position = max(0, min(position, len(self.items)))
        self._store_position(position)
        self._place = self._arriving_at(position)

    def turn_to(self, question: Question) -> None:
        """Go to another question about the same item, if it is asked."""
        if self.position < len(self.items) and question in self.answers[self.position].asked:
            self._place = _Place(self.position, question)

    def undo(self) -> None:
        """Take back the last label, flag or note, and return to its item and question."""
        if self.can_undo:
            self._edits.undo()

    def _arriving_at(self, position: int) -> _Place:
        waiting = self.answers[position].unanswered if position < len(self.items) else []
        return _Place(position, waiting[0] if waiting else self.block.codebook.first)

    def _next_item(self) -> _Place:
        """The next item that awaits an answer, or simply the next for someone who is revising."""
        end = len(self.items)
        if self._is_done[self.position] and self.position + 1 < end:
            return self._arriving_at(self.position + 1)
        onward = [*range(self.position + 1, end), *range(self.position)]
        return self._arriving_at(next((at for at in onward if not self._is_done[at]), end))

    def _step(self, after: ItemAnswers, next_place: _Place) -> None:
        self._edits.push(_AnswerEdit(self._place, self.answers[self.position], after, next_place))

    def _commit(self, position: int, answers: ItemAnswers, next_place: _Place) -> None:
        held = self.answers[position]
        with self._file.transaction():
            for id in {**held.given, **answers.given}:
                before, after = (each.given.get(id, Answer()) for each in (held, answers))
                if after != before:
                    self._store_answer(self._tokens[position], id, after)
            self._store_position(next_place.position)
        self.answers.held[position], self._is_done[position] = answers, answers.is_done
        self._place = next_place

    @abstractmethod
    def _load_answers(self, token: str) -> dict[int, Answer]: ...

    @abstractmethod
    def _store_answer(self, token: str, question_id: int, answer: Answer) -> None: ...

    @abstractmethod
    def _store_position(self, position: int) -> None: ...

    def close(self) -> None:
        """Close the file if it is a packet. A study stays open."""
        if self.packet_path:
            self._file.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()


class _InStudy(Labelling):
    def __init__(self, study: Study, round: RoundPlan, evaluator_id: int, outline: Outline) -> None:
        self._study = study
        self._round = round
        self._evaluator_id = evaluator_id
        position, is_done = blocks.bookmark(study, round.number, evaluator_id), outline.is_done
        if position >= len(is_done):  # the block may have grown or shrunk since
            position = next((at for at, done in enumerate(is_done.values()) if not done), position)
        items = OnDemand(list(is_done), self._load_item)
        super().__init__(study, _block(study, round, evaluator_id, items), outline, position)

    def _load_item(self, token: str) -> Item:
        for item in _blind_items(self._study, self._round, [token]):
            return item
        raise self._no_longer_open()

    def _load_answers(self, token: str) -> dict[int, Answer]:
        return blocks.load_answers(self._study, token)

    def _no_longer_open(self) -> Refusal:
        return Refusal(
            f"Round {self._round.number} is no longer open, so its labels can't be changed."
        )

    def _store_answer(self, token: str, question_id: int, answer: Answer) -> None:
        assignment = blocks.find_assignment(self._study, token)
        if assignment is None or rounds.is_closed(self._study, self._round.number):
            raise self._no_longer_open()
        id = assignment.sentence_id
        final = final_answers(self._study, self._evaluator_id, id).get(id)
        if final and not final.admits(question_id, answer):
            codebook = final.codebook
            given = (codebook.answer_in_words(it, final.to(it).verdict) for it in final.asked)
            raise Refusal(
                f"Your feedback shows the agreed label of this {codebook.noun}, so your own can no "
                f"longer be changed. You gave {listed(list(filter(None, given)))}."
            )
        study = self._study.about(question_id)
        if answer.label:  # another window may have changed the codebook
            if study.question_id != question_id:
                raise Refusal("This question is no longer in the codebook. Open the block again.")
            answer = replace(answer, label=load_question(study).require(answer.label))
        add_answer(study, self._evaluator_id, id, answer, question_id)

    def _store_position(self, position: int) -> None:
        blocks.set_bookmark(self._study, self._round.number, self._evaluator_id, position)


class _InPacket(Labelling):
    def __init__(self, packet: Packet, outline: Outline) -> None:
        self.packet_path = packet.path
        self._packet = packet
        super().__init__(packet, packet.block(), outline, packet.bookmark())

    def _load_answers(self, token: str) -> dict[int, Answer]:
        return self._packet.answers(token)

    def _store_answer(self, token: str, question_id: int, answer: Answer) -> None:
        self._packet.add_answer(token, question_id, answer)

    def _store_position(self, position: int) -> None:
        self._packet.set_bookmark(position)


def screened(neighbour: str, unit: Unit, language: str) -> str:
    """A neighbour without what names the source, as a byline or a dateline does."""
    if unit is Unit.DOCUMENT:  # its headline, which is as short and as open-ended as a byline
        return neighbour
    if unit is Unit.SENTENCE:
        return "" if names_the_source(neighbour, language) else neighbour
    if language == ENGLISH and is_boilerplate(neighbour):
        return ""
    sentences = split_sentences(neighbour, language)
    hidden = [each for each in sentences if names_the_source(each, language)]
    for each in hidden:
        neighbour = neighbour.replace(each, "[…]")
    return "" if len(hidden) == len(sentences) else neighbour


def blind_contexts(study: Study, sentence_ids: Collection[int]) -> dict[int, tuple[str, str]]:
    """The neighbour before and the one after, exactly as the evaluators were shown them."""
    contexts, unit = contexts_shown(study, sentence_ids), load_question(study).unit
    languages = {id: each.language for id, each in sentences_by_id(study, contexts).items()}
    return {
        id: (screened(before, unit, languages[id]), screened(after, unit, languages[id]))
        for id, (before, after) in contexts.items()
    }


def blind_block(study: Study, round: RoundPlan, evaluator_id: int, tokens: Iterable[str]) -> Block:
    """These items of an evaluator's block, as they may see them."""
    return _block(study, round, evaluator_id, _blind_items(study, round, tokens))


def _block(study: Study, round: RoundPlan, evaluator_id: int, items: Sequence[Item]) -> Block:
    return Block(
        evaluator=evaluator_names(study)[evaluator_id],
        guidelines=as_shown(study, round.guidelines),
        is_practice=round.protocol.is_practice,
        shows_context=round.protocol.shows_context,
        items=items,
        codebook=load_codebook(study),
        round=round.number,
    )


def _blind_items(study: Study, round: RoundPlan, tokens: Iterable[str]) -> tuple[Item, ...]:
    unit = unit_of(study)

    def blind(item: Item) -> Item:
        before, after = (screened(it, unit, item.language) for it in (item.before, item.after))
        return replace(item, before=before, after=after)

    return tuple(map(blind, blocks.load_items(study, tokens, round.protocol.shows_context)))


def packet_outline(path: Path) -> Outline:
    with Packet(path, read_only=True) as packet:
        return packet.outline()


def open_packet(path: Path, outline: Outline | None = None) -> Labelling:
    packet = Packet(path)
    return _InPacket(packet, outline or packet.outline())


@dataclass(frozen=True)
class Seat:
    """A block that can be labelled."""

    round: RoundPlan
    block: Workload


def open_seats(study: Study, evaluator: str | None = None) -> list[Seat]:
    """The blocks of the open rounds, or only one evaluator's."""
    id = None if evaluator is None else find_evaluator(study, evaluator) or 0
    return [
        Seat(plan, block)
        for plan in rounds.all_plans(study)
        if not plan.is_closed
        for block in rounds.workloads(study, plan.number, id)
        if block.size and not block.has_left
    ]


def outline_of(study: Study, seat: Seat) -> Outline:
    evaluator_id = require_evaluator(study, seat.block.evaluator)
    return blocks.load_outline(study, seat.round.number, evaluator_id)


def take_seat(study: Study, seat: Seat, outline: Outline) -> Labelling:
    return _InStudy(study, seat.round, require_evaluator(study, seat.block.evaluator), outline)


def open_block(study: Study, evaluator: str, round: int | None = None) -> Labelling:
    """Open their block, by default in the first open round with work left, or else their last."""
    evaluator_id = require_evaluator(study, evaluator)
    theirs = [
        Seat(plan, block)
        for plan in (rounds.all_plans(study) if round is None else [rounds.load_plan(study, round)])
        for block in rounds.workloads(study, plan.number, evaluator_id)
    ]
    if not theirs:
        name = evaluator_names(study)[evaluator_id]
        raise Refusal(f"{name} has no block" + (f" in round {round}." if round else "."))
    seat = next((it for it in theirs if it.block.remaining and not it.round.is_closed), theirs[-1])
    return take_seat(study, seat, outline_of(study, seat))
