"""What a report is made from, and gathering that from a study."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from core.base.progress import Progress, tracked
from core.coding.agreement.figures import AgreementResults
from core.coding.agreement.in_study import alpha_with_excluded, study_agreement
from core.coding.codebook.guidelines import is_stock
from core.coding.codebook.labels import Level
from core.coding.codebook.questions import PRESETS, Codebook, Question
from core.coding.rounds.protocol import Round
from core.coding.standards.gold import Standards, count_standards
from core.coding.standards.pseudonyms import pseudonyms_of, without_names
from core.coding.standards.settling import judged_sentences, judgments_to_come
from core.coding.store.codebook import load_question
from core.coding.store.origins import drawn_by_topic
from core.coding.store.rounds import all_rounds
from core.corpus.documents import Inventory
from core.corpus.store.documents import inventory
from core.findings.shares import Shares
from core.models.scoring.evaluations import StoredEvaluation
from core.study.file import Study


@dataclass(frozen=True)
class RoundAsRun:
    round: Round
    findings: AgreementResults
    topics: Mapping[str, tuple[int, int]]
    """The documents and sentences that each really gave, dropped sentences apart."""

    @property
    def documents(self) -> int:
        return sum(documents for documents, _ in self.topics.values())


@dataclass(frozen=True)
class Report:
    title: str
    is_sample: bool
    inventory: Inventory
    rounds: Sequence[RoundAsRun]
    merged_sentences: int
    """Judged sentences that came from files, and were never drawn."""
    judgments_to_come: int
    findings: AgreementResults
    alpha_with_excluded: Mapping[Level, float]
    standards: Standards
    evaluations: Sequence[StoredEvaluation]
    shares: Sequence[Shares]

    @property
    def question(self) -> Question:
        return self.standards.question


def labelling_report(study: Study, pseudonyms: bool, progress: Progress) -> Report:
    """The part of the report that is about the evaluators' work, without any model's."""
    names = pseudonyms_of(study) if pseudonyms else {}
    sentences = judged_sentences(study)
    standards = count_standards(sentences, _without_names(load_question(study), names))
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


def _without_names(question: Question, names: Mapping[str, str]) -> Question:
    if Codebook((question,)) in PRESETS.values():
        return question
    labels = (replace(it, definition=without_names(it.definition, names)) for it in question)
    return replace(question, labels=tuple(labels))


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
