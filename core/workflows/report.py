"""The report on a study."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from core.annotation.standards import count_standards
from core.exchange.report.contents import Report, RoundAsRun
from core.exchange.report.page import render
from core.records.errors import Refusal
from core.records.files import exporting
from core.records.progress import Progress, silent, tracked
from core.records.rounds import Round
from core.study.file import Study
from core.study.inventory import inventory
from core.study.origins import drawn_by_topic
from core.study.rounds import all_rounds
from core.workflows.agreement import study_agreement
from core.workflows.evaluating import stored_evaluations
from core.workflows.gold import judged_sentences, judgments_to_come
from core.workflows.publishing import pseudonyms_of


def write_report(
    study: Study, path: Path, pseudonyms: bool = False, *, progress: Progress = silent
) -> None:
    if path.suffix.lower() not in (".html", ".htm"):
        raise Refusal(f"The report is a web page, so {path} should end in .html.")
    names = pseudonyms_of(study) if pseudonyms else {}
    sentences = judged_sentences(study)
    standards = count_standards(sentences)
    firsts = Counter({names.get(name, name): n for name, n in standards.first_judgments.items()})
    rounds = tracked(all_rounds(study), "Measuring agreement", progress)
    report = Report(
        title=study.path.stem,
        is_sample=study.is_sample,
        inventory=inventory(study),
        rounds=[_as_run(study, round, names) for round in rounds],
        merged_sentences=sum(sentence.judgments[0].round is None for sentence in sentences),
        judgments_to_come=judgments_to_come(study),
        findings=study_agreement(study, pseudonyms=names),
        standards=replace(standards, first_judgments=firsts),
        evaluations=stored_evaluations(study),
    )
    with exporting(path) as draft:
        draft.write_text(render(report), encoding="utf-8")


def _as_run(study: Study, round: Round, names: Mapping[str, str]) -> RoundAsRun:
    blocks = tuple(
        replace(block, evaluator=names.get(block.evaluator, block.evaluator))
        for block in round.blocks
    )
    return RoundAsRun(
        replace(round, blocks=blocks),
        study_agreement(study, round.number, pseudonyms=names),
        drawn_by_topic(study, round.number),
    )
