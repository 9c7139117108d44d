"""The report on a study."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from core.annotation.guidelines import is_stock
from core.annotation.pseudonyms import without_names
from core.annotation.standards import count_standards
from core.records.codebook import Codebook
from core.records.errors import Refusal
from core.records.presets import PRESETS
from core.records.progress import Progress, silent, tracked
from core.records.replacement import DEFAULT_EPSILON
from core.records.rounds import Round
from core.reporting.report.contents import Report, RoundAsRun
from core.reporting.report.page import render
from core.study.codebook import load_codebook
from core.study.file import Study
from core.study.inventory import inventory
from core.study.origins import drawn_by_topic
from core.study.rounds import all_rounds
from core.workflows.annotation.agreement import (
    alpha_with_excluded,
    replacement_tests,
    study_agreement,
)
from core.workflows.annotation.gold import judged_sentences, judgments_to_come
from core.workflows.annotation.publishing import pseudonyms_of
from core.workflows.corpus.share_outputs import shares_for_report
from core.workflows.evaluating import stored_evaluations
from core.workflows.outputs import export_file


def write_report(
    study: Study,
    path: Path,
    pseudonyms: bool = False,
    epsilon: float = DEFAULT_EPSILON,
    *,
    progress: Progress = silent,
) -> None:
    if path.suffix.lower() not in (".html", ".htm"):
        raise Refusal(f"The report is a web page, so {path} should end in .html.")
    report = labelling_report(study, pseudonyms, progress)
    report = replace(
        report,
        findings=replace(report.findings, models=replacement_tests(study, epsilon=epsilon)),
        evaluations=stored_evaluations(study),
        shares=list(shares_for_report(study, pseudonyms)),
    )
    with export_file(study, path) as draft:
        draft.write_text(render(report), encoding="utf-8")


def labelling_report(study: Study, pseudonyms: bool, progress: Progress) -> Report:
    """The part of the report that is about the evaluators' work, without any model's."""
    names = pseudonyms_of(study) if pseudonyms else {}
    sentences = judged_sentences(study)
    standards = count_standards(sentences, _without_names(load_codebook(study), names))
    firsts = Counter({names.get(name, name): n for name, n in standards.first_judgments.items()})
    rounds = tracked(all_rounds(study), "Measuring agreement", progress)
    return Report(
        title=without_names(study.path.stem, names),
        is_sample=study.is_sample,
        inventory=inventory(study),
        rounds=[_as_run(study, round, names) for round in rounds],
        merged_sentences=sum(sentence.judgments[0].round is None for sentence in sentences),
        judgments_to_come=judgments_to_come(study),
        findings=study_agreement(study, pseudonyms=names),
        alpha_with_excluded=alpha_with_excluded(study),
        standards=replace(standards, first_judgments=firsts),
        evaluations=(),
        shares=(),
    )


def _without_names(codebook: Codebook, names: Mapping[str, str]) -> Codebook:
    if codebook in PRESETS.values():
        return codebook
    labels = (replace(it, definition=without_names(it.definition, names)) for it in codebook)
    return replace(codebook, labels=tuple(labels))


def _as_run(study: Study, round: Round, names: Mapping[str, str]) -> RoundAsRun:
    blocks = tuple(
        replace(block, evaluator=names.get(block.evaluator, block.evaluator))
        for block in round.blocks
    )
    topics = drawn_by_topic(study, round.number)
    if names and round.protocol.across:  # a column's values may be people, such as authors
        sizes = sorted(topics.values(), reverse=True)
        topics = {f"value {number}": size for number, size in enumerate(sizes, 1)}
    if names:
        round = replace(round, protocol=replace(round.protocol, pool=round.protocol.pool.unnamed()))
    if not is_stock(round.guidelines):
        round = replace(round, guidelines=without_names(round.guidelines, names))
    return RoundAsRun(
        replace(round, blocks=blocks),
        study_agreement(study, round.number, pseudonyms=names),
        topics,
    )
