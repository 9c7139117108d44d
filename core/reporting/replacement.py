"""The replacement test as a table and in plain words."""

from collections import defaultdict
from collections.abc import Sequence
from math import ceil

from core.records.estimates import Estimate, Unit
from core.records.labels import Level
from core.records.replacement import EPSILONS, FEWEST_ITEMS, ReplacementTest
from core.records.wording import counted, listed
from core.reporting.evaluations.rows import remark_in_words
from core.reporting.tables import Column, Row, Table

_UNTESTED = "Too few sentences were judged by this model and by two people."
_COLUMNS = (
    Column("passed", "Could replace", Unit.TEXT),
    Column("winning_rate", "Winning rate", Unit.PERCENT),
    Column("advantage_probability", "Advantage", Unit.PERCENT),
    Column("with_people", "With people", Unit.PERCENT),
    Column("among_people", "Among people", Unit.PERCENT),
)


def replacement_table(tests: Sequence[ReplacementTest]) -> Table:
    def row(test: ReplacementTest) -> Row:
        figures = {
            "winning_rate": test.winning_rate,
            "advantage_probability": test.advantage_probability,
            "with_people": test.with_people,
            "among_people": test.among_people,
        }
        cells = {key: Estimate(it, reason=_UNTESTED * (it is None)) for key, it in figures.items()}
        verdict = {None: "untested", True: "yes", False: "no"}[test.passed]
        return Row(test.model, {"passed": verdict, **cells}, _cautions(test))

    return Table(
        "models",
        "Models beside the people",
        _COLUMNS,
        tuple(map(row, tests)),
        "Each evaluator in turn is left out, and is compared with the model by how many of the "
        "other people give the same label. Advantage: how often the model does at least as well. "
        "Winning rate: the evaluators whom it beats, with an allowance for being cheaper; half "
        "is a pass (Calderon, Reichart and Dror 2025). The last two columns say how often it "
        "agrees with a person, and how often people agree on the same sentences.",
    )


def verdicts(tests: Sequence[ReplacementTest]) -> list[str]:
    """A sentence or two for each outcome, with the models that had it."""
    models = defaultdict(list)
    for test in tests:
        models[_outcome(test)].append(test.model)
    return [f"{listed(names, most=4)} {outcome}" for outcome, names in models.items()]


def about_epsilon(epsilon: float) -> str:
    usual = f", as against {EPSILONS[epsilon]}" if epsilon in EPSILONS else ""
    return f"ε = {epsilon:g}{usual}"


def _outcome(test: ReplacementTest) -> str:
    if test.passed is None:
        return (
            f"can't be tested yet. An evaluator needs {FEWEST_ITEMS} sentences that the model and "
            f"another person also labelled, and none has more than {max(test.skipped, default=0)}. "
            f"That takes a second coding of at least {counted(test.items_needed, 'sentence')}, "
            f"or a round in which each block shares {ceil(FEWEST_ITEMS / 2)} with the next."
        )
    score = f"beating {test.wins} of {len(test.contests)} ({about_epsilon(test.epsilon)})"
    if test.passed:
        return f"could replace an evaluator, {score}."
    return f"could not be shown to replace an evaluator, {score}."


def _cautions(test: ReplacementTest) -> str:
    notes = [remark_in_words(test.training)] if test.training else []
    if test.level is Level.COARSE:
        notes.append("Compared by class, not by label.")
    if test.contests and test.skipped:
        notes.append(
            f"The test leaves out {counted(len(test.skipped), 'evaluator')} with fewer than "
            f"{FEWEST_ITEMS} shared sentences."
        )
    if test.is_stale:
        notes.append("It ran before the newest labels or text.")
    return " ".join(notes)
