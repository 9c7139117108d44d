"""Agreement in a study."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import cast

from core.annotation.agreement import measure_levels
from core.annotation.pseudonyms import under_pseudonyms, without_names
from core.annotation.replacement import HumanRatings
from core.records.agreement import AgreementResults, Rating
from core.records.errors import Refusal
from core.records.evaluations import training_remark
from core.records.labels import Level
from core.records.replacement import DEFAULT_EPSILON, ReplacementTest
from core.records.rounds import Exclusion, name_key
from core.records.wording import SAMPLE_NOTICE, listed
from core.study.codebook import load_codebook
from core.study.evaluators import evaluator_names, excluded_ratings, exclusions
from core.study.file import Study
from core.study.inventory import has_gold
from core.study.judgments import current_judgments
from core.study.predictions import one_run_of_each
from core.study.rounds import all_rounds, load_round
from core.workflows.opinion.seen import scorable_labels


def study_agreement(
    study: Study,
    round: int | None = None,
    seed: int = 0,
    pseudonyms: Mapping[str, str] | None = None,
    every_interval: bool = False,
) -> AgreementResults:
    """Measure agreement in one round, or else in all but the practice rounds."""
    if round is None:
        rounds = [each for each in all_rounds(study) if not each.protocol.is_practice]
    else:
        rounds = [load_round(study, round)]
    ratings = _ratings(study, round)
    team = list(evaluator_names(study).values())
    flags = sum(block.flagged for each in rounds for block in each.blocks if not block.is_excluded)
    notes = (SAMPLE_NOTICE,) if study.is_sample else ()
    codebook = load_codebook(study)
    levels = measure_levels(ratings, codebook, team, seed, every_interval)
    excluded = list(exclusions(study).values())
    if pseudonyms:
        levels = {level: under_pseudonyms(each, pseudonyms) for level, each in levels.items()}
        excluded = [
            Exclusion(pseudonyms[it.evaluator], without_names(it.reason, pseudonyms), it.judgments)
            for it in excluded
        ]
    return AgreementResults(levels, flags, notes, codebook, tuple(excluded))


def alpha_with_excluded(study: Study) -> dict[Level, float]:
    """What α would be if nobody were excluded. Empty if no judgment is."""
    if not (excluded := excluded_ratings(study)):
        return {}
    levels = measure_levels([*_ratings(study, None), *excluded], load_codebook(study), resamples=0)
    return {level: it.alpha.value for level, it in levels.items() if it.alpha.value is not None}


def replacement_tests(
    study: Study,
    models: Sequence[str] = (),
    epsilon: float = DEFAULT_EPSILON,
    level: Level = Level.FINE,
    round: int | None = None,
) -> tuple[ReplacementTest, ...]:
    """Test these sentence models. By default, test all, and sort them by agreement with people.

    The test is fair to the people: a built-in model's stored predictions are out-of-fold, and
    a shipped model is not tested on the sentences that it was fitted on.
    """
    runs = {name_key(run.model.name): run for run in one_run_of_each(study)}
    if unknown := [name for name in models if name_key(name) not in runs]:
        known = listed((run.model.name for run in runs.values()), most=20)
        others = f"Choose from {known}." if runs else "Run the models, or add your own."
        raise Refusal(f"No model called “{unknown[0]}” has predicted the sentences. {others}")
    if not runs:
        return ()
    ratings = _ratings(study, round)
    judged = dict.fromkeys(cast(int, rating.item) for rating in ratings)
    people = HumanRatings(ratings, load_codebook(study))
    tests = (
        replace(
            people.test(run.model.name, scorable_labels(study, run, judged), epsilon, level),
            training=training_remark(run.model) if run.model.is_imported else None,
            is_stale=run.is_stale,
        )
        for run in (runs[key] for key in dict.fromkeys(map(name_key, models)) or runs)
    )
    return tuple(tests if models else sorted(tests, key=lambda it: -(it.with_people or 0)))


def _ratings(study: Study, round: int | None) -> list[Rating]:
    return [
        Rating(each.sentence_id, each.document_id, each.evaluator, each.label, each.seconds)
        for each in current_judgments(study, round)
    ]


def round_to_show(study: Study) -> int | None:
    """The latest practice round if only practice has been judged, or else None for all rounds."""
    if has_gold(study):
        return None
    begun = (it.number for it in all_rounds(study) if any(block.labelled for block in it.blocks))
    return max(begun, default=None)
