"""A simulated reviewer checks a tenth of each debate's speakers, and pins each to their vote."""

import random
import statistics
from collections.abc import Callable, Iterable

from benchmarks.harness import Measure, real_study
from core.debates.finding import listed_debates
from core.debates.graph import Scenario
from core.debates.whatif.analysis import AnalysisRequest, outcome_of
from core.debates.whatif.margins import margins, next_to_check
from core.debates.whatif.outcome import DebateInputs, Outcome
from core.debates.whatif.scenarios import Corrections, with_pin
from core.study.file import Study

RANDOM_REVIEWERS = 20

Choice = Callable[[Outcome], str]


def run() -> list[Measure]:
    with Study(real_study()) as study:
        errors, guided, at_random = errors_mended(study)
    return [
        Measure(
            f"errors mended by checking a tenth of the speakers, of {errors}",
            f"by next to check {guided} ({guided / errors:.0%}), "
            f"at random {at_random:.1f} ({at_random / errors:.0%})",
            "twice as many",
            guided >= 2 * at_random,
        )
    ]


def errors_mended(study: Study) -> tuple[int, int, float]:
    """The model's errors, how many the guided reviewer mends, and the random ones' mean.

    Errors that a pin causes elsewhere count against it.
    """
    requests = (AnalysisRequest(it.key, Scenario(), Corrections()) for it in listed_debates(study))
    debates = [outcome_of(study, request).inputs for request in requests]
    errors = _errors(Outcome(inputs, Scenario()) for inputs in debates)

    def mended(choose: Choice) -> int:
        return errors - _errors(_reviewed(inputs, choose) for inputs in debates)

    at_random = (mended(_at_random(random.Random(seed))) for seed in range(RANDOM_REVIEWERS))
    return errors, mended(_least_certain), statistics.mean(at_random)


def _reviewed(inputs: DebateInputs, choose: Choice) -> Outcome:
    outcome = Outcome(inputs, Scenario())
    for _ in range(round(len(outcome.labels) / 10)):
        speaker = choose(outcome)
        outcome = Outcome(inputs, with_pin(outcome.scenario, speaker, inputs.votes[speaker]))
    return outcome


def _least_certain(outcome: Outcome) -> str:
    return next_to_check(margins(outcome.network)) or ""


def _at_random(dice: random.Random) -> Choice:
    return lambda it: dice.choice([who for who in it.labels if who not in it.scenario.pins])


def _errors(outcomes: Iterable[Outcome]) -> int:
    return sum(it.is_wrong for outcome in outcomes for it in outcome.results.values())
