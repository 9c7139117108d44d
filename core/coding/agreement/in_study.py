"""Agreement in a study."""

from collections.abc import Mapping
from dataclasses import replace

from core.base.wording import SAMPLE_NOTICE
from core.coding.agreement.figures import Agreement, AgreementResults, TeamAgreement
from core.coding.agreement.measures import measure_levels, measure_question
from core.coding.codebook.labels import Level
from core.coding.codebook.questions import Question
from core.coding.judgments import Judgment
from core.coding.rounds.protocol import Exclusion
from core.coding.standards.pseudonyms import under_pseudonyms, without_names
from core.coding.store.codebook import load_codebook, load_question
from core.coding.store.evaluators import evaluator_names, excluded_judgments, exclusions
from core.coding.store.judgments import bare_judgments, current_judgments, has_gold
from core.coding.store.rounds import all_plans, has_answers, load_plan, main_plans, workloads
from core.corpus.store.documents import loose_documents
from core.study.file import Study


def study_agreement(
    study: Study,
    round: int | None = None,
    seed: int = 0,
    pseudonyms: Mapping[str, str] | None = None,
    every_interval: bool = False,
) -> AgreementResults:
    """Measure agreement in one round, or else in all but the practice rounds."""
    plans = main_plans(study) if round is None else [load_plan(study, round)]
    blocks = (block for plan in plans for block in workloads(study, plan.number))
    flags = sum(block.flagged for block in blocks if not block.is_excluded)
    notes = (SAMPLE_NOTICE,) if study.is_sample else ()
    question = load_question(study)
    levels = agreement_by_level(study, round, seed, pseudonyms, every_interval)
    excluded = list(exclusions(study).values())
    if pseudonyms:
        excluded = [
            Exclusion(pseudonyms[it.evaluator], without_names(it.reason, pseudonyms), it.judgments)
            for it in excluded
        ]

    def headline(each: Question) -> TeamAgreement:
        if each.id == question.id:
            return next(it for it in levels.values() if not it.has_only_groups)
        judgments = in_documents(study, bare_judgments(study.about(each.id), round))
        measured = (measure_question(judgments, each, level, seed) for level in each.levels)
        return next(it for it in measured if not it.has_only_groups)

    questions = tuple(map(headline, load_codebook(study)))
    return AgreementResults(levels, flags, notes, question, tuple(excluded), questions=questions)


def agreement_by_level(
    study: Study,
    round: int | None = None,
    seed: int = 0,
    pseudonyms: Mapping[str, str] | None = None,
    every_interval: bool = False,
) -> dict[Level, Agreement]:
    """The same, of only the question that the study is about."""
    judgments = in_documents(study, current_judgments(study, round))
    team = list(evaluator_names(study).values())
    levels = measure_levels(judgments, load_question(study), team, seed, every_interval)
    return {at: under_pseudonyms(it, pseudonyms) if pseudonyms else it for at, it in levels.items()}


def in_documents(study: Study, judgments: list[Judgment]) -> list[Judgment]:
    """Sentences that a merged table says are from one document are resampled together."""
    if not (first := loose_documents(study)):
        return judgments
    return [replace(it, document_id=first.get(it.document_id, it.document_id)) for it in judgments]


def alpha_with_excluded(study: Study) -> dict[Level, float]:
    """What α would be if nobody were excluded. Empty if no judgment is."""
    if not (excluded := excluded_judgments(study)):
        return {}
    levels = measure_levels(
        [*current_judgments(study, None), *excluded], load_question(study), resamples=0
    )
    return {level: it.alpha.value for level, it in levels.items() if it.alpha.value is not None}


def round_to_show(study: Study) -> int | None:
    """The latest practice round if only practice has been judged, or else None for all rounds."""
    if has_gold(study):
        return None
    begun = (it.number for it in reversed(all_plans(study)) if has_answers(study, it.number))
    return next((it for it in begun if any(block.labelled for block in workloads(study, it))), None)
