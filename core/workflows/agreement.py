"""Agreement in a study."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

from core.annotation.agreement import measure_levels
from core.annotation.standards import JudgedSentence
from core.records.agreement import Findings, Rating
from core.records.wording import SAMPLE_NOTICE
from core.study.evaluators import evaluator_names
from core.study.file import Study
from core.study.rounds import all_rounds, load_round
from core.workflows.gold import judged_sentences


def study_agreement(
    study: Study,
    round: int | None = None,
    seed: int = 0,
    pseudonyms: Mapping[str, str] | None = None,
) -> Findings:
    """In one round, or else in all but the practice rounds."""
    if round is None:
        rounds = [each for each in all_rounds(study) if not each.protocol.is_practice]
    else:
        rounds = [load_round(study, round)]
    ratings = _ratings(judged_sentences(study, round))
    team = list(evaluator_names(study).values())
    if pseudonyms:
        ratings = [replace(each, evaluator=pseudonyms[each.evaluator]) for each in ratings]
        team = sorted(pseudonyms.values())
    flags = sum(block.flagged for each in rounds for block in each.blocks)
    notes = (SAMPLE_NOTICE,) if study.is_sample else ()
    return Findings(measure_levels(ratings, team, seed), flags, notes)


def _ratings(sentences: Iterable[JudgedSentence]) -> list[Rating]:
    return [
        Rating(each.sentence_id, each.document_id, each.evaluator, each.label, each.seconds)
        for sentence in sentences
        for each in sentence.judgments
    ]
