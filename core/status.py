"""Where a study stands, and what to do next."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from enum import Enum

from core.base.imports import on_first_use
from core.base.wording import counted
from core.coding.codebook.labels import Level
from core.coding.codebook.questions import Codebook, Question
from core.coding.rounds.protocol import Round
from core.coding.store.blocks import count_orphans
from core.coding.store.codebook import about_each_question, load_codebook
from core.coding.store.codebook import question_names as question_names
from core.coding.store.judgments import (
    awaited_sentences,
    count_judgments,
    count_unsettled,
    count_work_ever_given,
    has_gold,
    stated_labels,
)
from core.coding.store.rounds import all_rounds, flagged_sentences
from core.corpus.documents import Inventory
from core.corpus.store.documents import inventory
from core.models.runs import Run, Task
from core.models.store.runs import current_run
from core.study.file import Study
from core.study.store.history import history as history

with on_first_use():
    from core.coding.standards import settling

MANY_JUDGMENTS = 5000  # about a frame's worth of counting


class NextStep(Enum):
    """In words, and as a command."""

    IMPORT = "Import articles or debates", "import STUDY PATH..."
    DRAW = "Draw blocks for the evaluators", "blocks STUDY --topic PHRASE"
    SEND = "Send the packets out, or label a block here", "packets STUDY FOLDER"
    MERGE = "Merge the packets as they come back", "merge STUDY PATH..."
    KEY = "Fill in the practice round's answer key, then give feedback", "key STUDY -o FILE"
    FEEDBACK = (
        "Give feedback on the practice round, then draw the main round",
        "feedback STUDY FOLDER",
    )
    RECODE = (
        "Have what only excluded evaluators judged coded again, or close the round",
        "team recode STUDY --evaluator NAME",
    )
    SETTLE = "Settle the disagreements", "settle STUDY"
    PREDICT = "Run the models", "predict STUDY"
    REVIEW = "Read the agreement, and review the models' errors", "open STUDY"

    def __init__(self, advice: str, command: str) -> None:
        self.advice = advice
        self.command = command


@dataclass(frozen=True)
class Summary:
    """What a study holds and has run, which is quick to find."""

    contents: Inventory
    codebook: Codebook
    opinion_run: Run | None
    stance_run: Run | None
    is_sample: bool
    has_many_judgments: bool
    """So many, made or awaited, that the window would stall while it found the `Status`."""

    @property
    def predictions(self) -> list[str]:
        """A line for each kind of model that there is text for."""
        lines = []
        if self.contents.sentences:
            lines.append(f"{self.contents.unit.noun.title()}s: {_described(self.opinion_run)}")
        if self.contents.debates:
            lines.append(f"Debates: {_described(self.stance_run)}")
        return lines


@dataclass(frozen=True)
class Status(Summary):
    """The summary, with what can only be found by reading every judgment."""

    rounds: tuple[Round, ...]
    flagged: Mapping[int, int]
    """How many sentences are flagged in each round."""
    judgments: int
    has_gold: bool
    """Whether anything has been judged outside practice."""
    has_answer_key: bool
    """Whether the latest round is for practice and has a key or a ruling, which feedback needs."""
    unsettled: Mapping[Question, int]
    orphans: int
    """Sentences that only excluded evaluators have. Closing their round gives them up."""

    @property
    def round_at_hand(self) -> Round | None:
        """The first that awaits judgments, or else the last."""
        awaiting = [each for each in self.rounds if each.is_awaiting]
        return next(iter(awaiting or self.rounds[-1:]), None)

    @property
    def next_step(self) -> NextStep:
        if not self.contents.sentences:
            return NextStep.IMPORT
        if (last := self.round_at_hand) and last.is_awaiting:
            return NextStep.SEND if last.needs_packets else NextStep.MERGE
        if last and last.protocol.is_practice:
            is_behind_us = last.is_closed and self.has_gold
            if any(block.labelled for block in last.blocks) and not is_behind_us:
                return NextStep.FEEDBACK if self.has_answer_key else NextStep.KEY
        if self.orphans:
            return NextStep.RECODE
        if any(self.unsettled.values()):
            return NextStep.SETTLE
        is_drawn = any(not each.protocol.is_practice for each in self.rounds)
        if self.contents.articles and not (is_drawn or self.has_gold):
            return NextStep.DRAW
        runs = filter(None, [self.opinion_run, self.stance_run])
        if self.opinion_run is None or any(run.is_stale for run in runs):
            return NextStep.PREDICT
        return NextStep.REVIEW

    @property
    def advice(self) -> str:
        """The next step, with how much there is to do."""
        step, unsettled = self.next_step, sum(self.unsettled.values())
        count = {NextStep.RECODE: self.orphans, NextStep.SETTLE: unsettled}.get(step)
        are_answers = step is NextStep.SETTLE and len(self.unsettled) > 1
        noun = "answer" if are_answers else self.contents.unit.noun
        return step.advice + (f" ({counted(count, noun)})" if count else "")

    @property
    def question_to_settle(self) -> Question | None:
        """The first that has disagreements, since its rulings can spare some of the later ones."""
        return next((question for question, count in self.unsettled.items() if count), None)


def summary(study: Study) -> Summary:
    return Summary(
        inventory(study),
        load_codebook(study),
        current_run(study, Task.SENTENCES),
        current_run(study, Task.STANCE),
        is_sample=study.is_sample,
        has_many_judgments=has_many_judgments(study),
    )


def has_many_judgments(study: Study) -> bool:
    """Whether counting them would stall the window."""
    return count_work_ever_given(study) > MANY_JUDGMENTS


def status(study: Study) -> Status:
    rounds = tuple(all_rounds(study))
    return Status(
        **vars(summary(study)),
        rounds=rounds,
        flagged=Counter(each.round for each in flagged_sentences(study)),
        judgments=count_judgments(study),
        has_gold=any(map(has_gold, about_each_question(study))),
        has_answer_key=bool(rounds) and _is_keyed_practice(study, rounds[-1]),
        unsettled=to_settle(study),
        orphans=count_orphans(study, only_open=True),
    )


def _is_keyed_practice(study: Study, round: Round) -> bool:
    return round.protocol.is_practice and any(
        stated_labels(it, round.number) for it in about_each_question(study)
    )


def _described(run: Run | None) -> str:
    if run is None:
        return "not predicted yet"
    extent = " in part" if run.is_partial and run.model.task is Task.SENTENCES else ""
    lent = f", with the votes of {it}" if (it := run.settings.get("learn_from")) else ""
    return f"predicted{extent} by {run.model.name}{lent}" + ", now out of date" * run.is_stale


def to_settle(study: Study) -> dict[Question, int]:
    """For each question, how many sentences need a ruling and can be given one now."""

    def count(question: Question) -> int:
        its = study.about(question.id)
        if not question.asked_if:
            return count_unsettled(its)  # the same figure, without reading every judgment
        unsettled = (it for it in settling.judged_sentences(its) if it.is_unsettled(Level.FINE))
        return len({each.id for each in unsettled} - awaited_sentences(study))

    return {question: count(question) for question in load_codebook(study)}
