"""Labelling a block, whether it is in a study or in a packet."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

from core.base.errors import Refusal
from core.base.undo_stack import UndoStack
from core.coding.codebook.guidelines import as_shown
from core.coding.judgments import Answer, Block
from core.coding.rounds.protocol import Round
from core.coding.store import blocks, rounds
from core.coding.store.codebook import load_codebook
from core.coding.store.evaluators import evaluator_names, require_evaluator
from core.coding.store.judgments import add_answer, contexts_shown, final_answers
from core.coding.store.packet import PACKET_SUFFIX as PACKET_SUFFIX
from core.coding.store.packet import Packet
from core.study.database import Database
from core.study.file import Study
from core.text.junk import is_furniture


@dataclass(frozen=True, slots=True)
class _AnswerEdit:
    position: int
    before: Answer
    after: Answer
    next_position: int


class Labelling(ABC):
    """An evaluator's place in a block, and the steps that they can take there.

    A step that returns is committed. One that fails has changed nothing, on disk or here.
    """

    packet_path: Path | None = None
    """The file to send back at the end."""

    def __init__(
        self, file: Database, block: Block, answers: Sequence[Answer], position: int
    ) -> None:
        self.evaluator = block.evaluator
        self.guidelines = block.guidelines
        self.codebook = block.codebook
        self.is_practice = block.is_practice
        self.items = block.items
        self.answers = list(answers)
        self.position = min(position, len(self.items))
        """The item in view. One past the last is the end."""
        self._file = file
        self._edits = UndoStack[_AnswerEdit](
            lambda edit: self._commit(edit.position, edit.after, edit.next_position),
            lambda edit: self._commit(edit.position, edit.before, edit.position),
        )

    @property
    def done(self) -> int:
        return sum(answer.is_given for answer in self.answers)

    @property
    def can_undo(self) -> bool:
        return bool(self._edits.done)

    def label(self, label: str, seconds: float | None = None) -> None:
        self._give(label, seconds)

    def flag(self, seconds: float | None = None) -> None:
        """Say that the item is not a sentence."""
        self._give(None, seconds)

    def set_note(self, text: str) -> None:
        if self.position < len(self.items) and text != self.answers[self.position].note:
            self._step(replace(self.answers[self.position], note=text), self.position)

    def move_to(self, position: int) -> None:
        position = max(0, min(position, len(self.items)))
        self._store_position(position)
        self.position = position

    def undo(self) -> None:
        """Take back the last label, flag or note, and return to its sentence."""
        if self.can_undo:
            self._edits.undo()

    def _give(self, label: str | None, seconds: float | None) -> None:
        if self.position == len(self.items):
            return
        earlier = self.answers[self.position]
        if earlier.seconds is not None:
            seconds = earlier.seconds + (seconds or 0)
        self._step(Answer(label, label is None, earlier.note, seconds), self._next_position())

    def _next_position(self) -> int:
        """The next item that awaits an answer, or simply the next for someone who is revising."""
        end = len(self.items)
        if self.answers[self.position].is_given and self.position + 1 < end:
            return self.position + 1
        onward = [*range(self.position + 1, end), *range(self.position)]
        return next((index for index in onward if not self.answers[index].is_given), end)

    def _step(self, answer: Answer, next_position: int) -> None:
        before = self.answers[self.position]
        self._edits.push(_AnswerEdit(self.position, before, answer, next_position))

    def _commit(self, position: int, answer: Answer, next_position: int) -> None:
        with self._file.transaction():
            self._store_answer(self.items[position].token, answer)
            self._store_position(next_position)
        self.answers[position] = answer
        self.position = next_position

    @abstractmethod
    def _store_answer(self, token: str, answer: Answer) -> None: ...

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
    def __init__(self, study: Study, round: Round, evaluator_id: int) -> None:
        block, answers = blind_block(study, round, evaluator_id)
        position = blocks.bookmark(study, round.number, evaluator_id)
        if position >= len(answers):  # the block may have grown or shrunk since
            waiting = (index for index, answer in enumerate(answers) if not answer.is_given)
            position = next(waiting, position)
        super().__init__(study, block, answers, position)
        self._study = study
        self._round = round.number
        self._evaluator_id = evaluator_id

    def _store_answer(self, token: str, answer: Answer) -> None:
        assignment = blocks.find_assignment(self._study, token)
        if assignment is None or rounds.is_closed(self._study, self._round):
            raise Refusal(f"Round {self._round} is no longer open, so its labels can't be changed.")
        if answer.label:  # another window may have changed the codebook
            answer = replace(answer, label=load_codebook(self._study).require(answer.label))
        if assignment.sentence_id in final_answers(self._study, self._evaluator_id):
            self._refuse_a_change(token, answer)
        add_answer(self._study, assignment.evaluator_id, assignment.sentence_id, answer)

    def _refuse_a_change(self, token: str, answer: Answer) -> None:
        held = self.answers[[item.token for item in self.items].index(token)]
        if held.is_given and answer.verdict != held.verdict:
            raise Refusal(
                "Your feedback shows the agreed label of this sentence, so your own can no longer "
                "be changed."
            )

    def _store_position(self, position: int) -> None:
        blocks.set_bookmark(self._study, self._round, self._evaluator_id, position)


class _InPacket(Labelling):
    def __init__(self, packet: Packet) -> None:
        block = packet.block()
        latest = {token: steps[-1].answer for token, steps in packet.changes().items()}
        answers = [latest.get(item.token, Answer()) for item in block.items]
        super().__init__(packet, block, answers, packet.bookmark())
        self.packet_path = packet.path
        self._packet = packet

    def _store_answer(self, token: str, answer: Answer) -> None:
        self._packet.add_answer(token, answer)

    def _store_position(self, position: int) -> None:
        self._packet.set_bookmark(position)


def screened(neighbour: str) -> str:
    """A neighbouring sentence, or nothing if it is a byline or the like and names the source."""
    return "" if is_furniture(neighbour) else neighbour


def blind_contexts(study: Study, sentence_ids: Collection[int]) -> dict[int, tuple[str, str]]:
    """The sentence before and the one after, exactly as the evaluators were shown them."""
    contexts = contexts_shown(study, sentence_ids)
    return {id: (screened(before), screened(after)) for id, (before, after) in contexts.items()}


def blind_block(study: Study, round: Round, evaluator_id: int) -> tuple[Block, list[Answer]]:
    """An evaluator's block as they may see it, and their answers so far."""
    block, answers = blocks.load_block(study, round, evaluator_id)
    items = (replace(i, before=screened(i.before), after=screened(i.after)) for i in block.items)
    return replace(block, items=tuple(items), guidelines=as_shown(study, block.guidelines)), answers


def open_packet(path: Path) -> Labelling:
    return _InPacket(Packet(path))


def open_block(study: Study, evaluator: str, round: int | None = None) -> Labelling:
    """Open their block, by default in the first open round with work left, or else their last."""
    evaluator_id = require_evaluator(study, evaluator)
    name = evaluator_names(study)[evaluator_id]
    candidates = rounds.all_rounds(study) if round is None else [rounds.load_round(study, round)]
    theirs = [
        (candidate, block)
        for candidate in candidates
        for block in candidate.blocks
        if block.evaluator == name
    ]
    if not theirs:
        raise Refusal(f"{name} has no block" + (f" in round {round}." if round else "."))
    unfinished = (each for each, block in theirs if block.remaining and not each.is_closed)
    return _InStudy(study, next(unfinished, theirs[-1][0]), evaluator_id)
