"""Where a study stands, and what to do next."""

from dataclasses import dataclass
from enum import Enum

from core.records.inventory import Inventory
from core.records.rounds import Round
from core.study.file import Study
from core.study.inventory import inventory
from core.study.rounds import all_rounds
from core.study.runs import Run, RunKind, current_run


class NextStep(Enum):
    """In words, and as a command."""

    IMPORT = "Import articles or debates", "import STUDY PATH..."
    DRAW = "Draw blocks for the evaluators", "blocks STUDY --topic PHRASE"
    SEND = "Send the packets out, or label a block here", "packets STUDY FOLDER"
    MERGE = "Merge the packets as they come back", "merge STUDY PATH..."
    PREDICT = "Run the models", "predict STUDY"
    REVIEW = "Read the agreement, and review the models' errors", "open STUDY"

    def __init__(self, advice: str, command: str) -> None:
        self.advice = advice
        self.command = command


@dataclass(frozen=True)
class Status:
    contents: Inventory
    rounds: tuple[Round, ...]
    opinion_run: Run | None
    stance_run: Run | None
    is_sample: bool

    @property
    def next_step(self) -> NextStep:
        if not self.contents.sentences:
            return NextStep.IMPORT
        if self.contents.articles and not self.rounds and not self.contents.judgments:
            return NextStep.DRAW
        for each in self.rounds:
            if each.remaining and not each.is_closed:
                return NextStep.MERGE if each.is_sent else NextStep.SEND
        runs = filter(None, [self.opinion_run, self.stance_run])
        if self.opinion_run is None or any(run.is_stale for run in runs):
            return NextStep.PREDICT
        return NextStep.REVIEW

    @property
    def predictions(self) -> list[str]:
        """A line for each kind of model that there is text for."""
        lines = []
        if self.contents.sentences:
            lines.append(f"Sentences: {_described(self.opinion_run, 'labels or text')}")
        if self.contents.debates:
            lines.append(f"Debates: {_described(self.stance_run, 'debates')}")
        return lines


def status(study: Study) -> Status:
    return Status(
        inventory(study),
        tuple(all_rounds(study)),
        current_run(study, RunKind.OPINION),
        current_run(study, RunKind.STANCE),
        is_sample=study.is_sample,
    )


def _described(run: Run | None, inputs: str) -> str:
    if run is None:
        return "not predicted yet"
    return f"predicted by {run.model}" + (f", before the newest {inputs}" if run.is_stale else "")
