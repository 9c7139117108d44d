"""Scoring the user's strengths against the trained ones, on debates that they have not opened.

A debate counts as opened once it was shown on Review, solved by `aisle cut` or drawn as a figure,
and so do its copies. Aisle can't know what a user has worked out from an exported table.
"""

from collections.abc import Collection
from dataclasses import dataclass

from core.base.errors import Refusal
from core.base.progress import Progress, silent, tracked
from core.base.wording import SAMPLE_NOTICE, counted
from core.debates.debate import Side, SpeakerKey
from core.debates.finding import graph_of, listed_debates
from core.debates.graph import Scenario
from core.debates.scoring import speaker_gold
from core.debates.stance.folds import find_copies
from core.debates.stance.registry import model_title
from core.debates.store.debates import all_debates, load_ground_truth
from core.debates.store.scenarios import add_check, add_opened, opened_debates, past_checks
from core.debates.whatif.analysis import AnalysisRequest
from core.debates.whatif.outcome import scored_sides
from core.debates.whatif.parameters import strengths_set
from core.debates.whatif.scenarios import PastCheck
from core.models.listing import about_staleness
from core.models.runs import Model, Task
from core.models.scoring.comparisons import (
    ModelComparison,
    ModelLabels,
    compare,
    comparison_in_words,
)
from core.study.file import Study

FEW_DEBATES = 10
"""An interval from resampling fewer debates than this is too narrow."""


@dataclass(frozen=True)
class StrengthCheck:
    this: PastCheck
    comparison: ModelComparison
    """The user's strengths come first."""
    others: tuple[PastCheck, ...]
    """The other checks that have been made on any of these debates."""
    notes: tuple[str, ...]

    @property
    def record(self) -> dict[str, object]:
        score = self.comparison.score
        return {
            "debates": self.this.debates,
            "speakers": self.comparison.test.count,
            "accuracy": score.first,
            "trained_accuracy": score.second,
            "difference": score.difference,
            "other_checks": self.others,
        }

    @property
    def paragraphs(self) -> list[str]:
        """The finding, what was checked, and all that a report of it must say."""
        finding, debates = comparison_in_words(self.comparison), len(self.this.debates)
        lines = [
            finding[0].upper() + finding[1:],
            f"Your setting is {_setting(self.this)}. It was scored on {counted(debates, 'debate')} "
            "that you have not opened, without pins, single links, corrections or swaps. "
            "The 95% interval comes from resampling whole debates."
            + " With so few, it is too narrow."
            * (1 < debates < FEW_DEBATES),
        ]
        if not self.others:
            return [*lines, "No other setting has been checked on these debates.", *self.notes]
        tries = [
            f"\n- {_setting(it)}: {it.difference:+.3f} on {counted(len(it.debates), 'debate')}"
            for it in self.others
        ]
        warning = (
            f"These debates have now served {len(tries) + 1:,} checks. The best of several is "
            "optimistic, and the interval does not allow for that, so report the others too:"
        )
        return [*lines, warning + "".join(tries), *self.notes]


def check_strengths(
    study: Study,
    request: AnalysisRequest,
    opened: Collection[str] = (),
    progress: Progress = silent,
) -> StrengthCheck:
    """Check a scenario's strengths on the unopened debates of its corpus, and remember that.

    `opened` are debates that the study may not have heard of yet.
    """
    model, scenario = graph_of(study, request.debate, request.model).model, request.scenario
    if not (strengths := strengths_set(scenario)):
        raise Refusal(
            "The strengths are as trained, so there is nothing to check. Change one first.",
            hint="Give --alpha, --theta or --scenario.",
        )
    add_opened(study, [request.debate, *opened])
    progress("Reading the debates", 0, 0)
    debates, mine = (
        _unseen(study, request.debate, model),
        Scenario(scenario.alphas, scenario.theta, scenario.off),
    )
    yours: dict[SpeakerKey, Side] = {}
    trained: dict[SpeakerKey, Side] = {}
    for debate in tracked(debates, "Checking", progress):
        graph, votes = graph_of(study, debate, model), load_ground_truth(study, debate).votes
        for labels, under in (yours, mine), (trained, Scenario()):
            labels |= {(debate, who): it for who, it in scored_sides(graph, votes, under).items()}
    comparison = compare(
        speaker_gold(study),
        ModelLabels(Model(Task.STANCE, "your setting"), yours),
        ModelLabels(Model(Task.STANCE, "the trained one"), trained),
    )
    if comparison is None:
        raise Refusal(
            "No debate is left to check on: every one of this corpus that has votes has been "
            "opened or tuned on, or is a copy of one that has. Import more debates with votes."
        )
    this = PastCheck(model, strengths, tuple(debates), comparison.score.difference.value or 0.0)
    add_check(study, this)
    others = (it for it in past_checks(study) if it != this and {*it.debates} & {*debates})
    notes = about_staleness(study, Task.STANCE, model), SAMPLE_NOTICE * study.is_sample
    return StrengthCheck(this, comparison, tuple(others), tuple(filter(None, notes)))


def _unseen(study: Study, debate: str, model: str) -> list[str]:
    """The debates with votes in this one's corpus that are neither opened nor copies of such."""
    entries, opened = listed_debates(study, model), opened_debates(study)
    corpus = next(it.corpus for it in entries if it.key == debate)
    copies = find_copies([each.debate for each in all_debates(study)])
    voted = (it.key for it in entries if it.scored and it.corpus == corpus)
    return [key for key in voted if opened.isdisjoint([key, *copies[key]])]


def _setting(check: PastCheck) -> str:
    values = ", ".join(f"{name} {value:g}" for name, value in check.strengths.items())
    return f"{values}, under {model_title(check.model)}"
