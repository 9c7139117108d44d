"""What a report is made from, and gathering that from a study."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from core.base.progress import Progress, tracked
from core.coding.agreement.figures import Agreement, AgreementResults
from core.coding.agreement.in_study import agreement_by_level, alpha_with_excluded, study_agreement
from core.coding.codebook.guidelines import stock_guidelines, with_table
from core.coding.codebook.labels import Level
from core.coding.codebook.questions import PRESETS, Codebook, Question
from core.coding.rounds.protocol import Round
from core.coding.standards.gold import Standards, count_standards
from core.coding.standards.pseudonyms import pseudonyms_of, without_names
from core.coding.standards.settling import judged_sentences, judgments_to_come
from core.coding.store.codebook import load_codebook
from core.coding.store.origins import drawn_by_topic, most_from_a_document
from core.coding.store.rounds import all_rounds
from core.corpus.documents import Inventory
from core.corpus.store.columns import listed_documents
from core.corpus.store.documents import inventory
from core.findings.shares import Shares
from core.models.chat.replies import Account
from core.models.scoring.evaluations import StoredEvaluation
from core.study.file import Study


@dataclass(frozen=True)
class RoundAsRun:
    round: Round
    topics: Mapping[str, tuple[int, int]]
    """The documents and sentences that each really gave, dropped sentences apart."""
    most_from_a_document: int

    @property
    def documents(self) -> int:
        return sum(documents for documents, _ in self.topics.values())


@dataclass(frozen=True)
class QuestionReport:
    """The part of a report that is about one question."""

    findings: AgreementResults
    by_round: Mapping[int, Mapping[Level, Agreement]]
    alpha_with_excluded: Mapping[Level, float]
    standards: Standards
    judged: int
    judged_once: int
    """Sentences with just one judgment that agreement could count."""
    off_scale: int
    """Judgments that agreement leaves out for being off the scale."""
    evaluations: Sequence[StoredEvaluation] = ()
    shares: Sequence[Shares] = ()

    @property
    def question(self) -> Question:
        return self.standards.question


@dataclass(frozen=True)
class Report:
    title: str
    is_sample: bool
    inventory: Inventory
    codebook: Codebook
    languages: Sequence[str]
    """Those of the judged documents, the commonest first."""
    rounds: Sequence[RoundAsRun]
    merged_sentences: int
    """Judged sentences that came from files, and were never drawn."""
    judgments_to_come: int
    findings: AgreementResults
    """For its flags, its exclusions and every question's headline."""
    parts: Sequence[QuestionReport]
    evaluations: Sequence[StoredEvaluation] = ()
    """Those that no part has."""
    language_models: Sequence[Account] = ()

    @property
    def judgments(self) -> int:
        return sum(part.findings.coarsest.judgments for part in self.parts)

    @property
    def evaluators(self) -> int:
        teams = (part.findings.coarsest.evaluators for part in self.parts)
        return len({stats.evaluator for team in teams for stats in team})


def labelling_report(studies: Sequence[Study], pseudonyms: bool, progress: Progress) -> Report:
    """The evaluators' work, without any model's, on the questions that `studies` are about."""
    study = studies[0]
    names = pseudonyms_of(study) if pseudonyms else {}
    codebook = _without_names(load_codebook(study), names)
    rounds, findings = all_rounds(study), study_agreement(study, pseudonyms=names)
    parts, documents, merged = [], set(), set()
    for each in tracked(studies, "Measuring agreement", progress):
        question, sentences = codebook.by_id[each.question_id], judged_sentences(each)
        documents |= {it.judgments[0].document_id for it in sentences}
        merged |= {it.id for it in sentences if it.judgments[0].round is None}
        standards = count_standards(sentences, question)
        firsts = Counter({names.get(it, it): n for it, n in standards.first_judgments.items()})
        levels = findings.levels if each is study else agreement_by_level(each, pseudonyms=names)
        part = QuestionReport(
            findings=replace(findings, levels=levels, question=question),
            by_round={it.number: agreement_by_level(each, it.number) for it in rounds},
            alpha_with_excluded=alpha_with_excluded(each),
            standards=replace(standards, first_judgments=firsts),
            judged=len(sentences),
            judged_once=sum(len(it.compared_labels(Level.COARSE)) == 1 for it in sentences),
            off_scale=sum(j.label in question.off_scale for it in sentences for j in it.judgments),
        )
        parts.append(part)
    languages = Counter(it.language for it in listed_documents(study, sorted(documents)))
    return Report(
        title=without_names(study.path.stem, names),
        is_sample=study.is_sample,
        inventory=inventory(study),
        codebook=codebook,
        languages=[code for code, _ in languages.most_common() if code],
        rounds=[_as_run(study, round, codebook, names) for round in rounds],
        merged_sentences=len(merged),
        judgments_to_come=judgments_to_come(study),
        findings=findings,
        parts=parts,
    )


def _without_names(codebook: Codebook, names: Mapping[str, str]) -> Codebook:
    def unnamed(question: Question) -> Question:
        labels = (
            replace(
                label,
                definition=without_names(label.definition, names),
                examples=tuple(without_names(it, names) for it in label.examples),
            )
            for label in question
        )
        wording = without_names(question.wording, names)
        return replace(question, labels=tuple(labels), wording=wording)

    return codebook if codebook in PRESETS.values() else Codebook(tuple(map(unnamed, codebook)))


def _as_run(study: Study, round: Round, codebook: Codebook, names: Mapping[str, str]) -> RoundAsRun:
    topics, most = drawn_by_topic(study, round.number), most_from_a_document(study, round.number)
    if not names:
        return RoundAsRun(round, topics, most)
    if round.protocol.across:  # a column's values may be people, such as authors
        sizes = sorted(topics.values(), reverse=True)
        topics = {f"value {number}": size for number, size in enumerate(sizes, 1)}
    # Aisle's own lines name nobody, and a pseudonym in one of them would give its name away.
    stock = (with_table(stock_guidelines(it), it) for it in (codebook, *PRESETS.values()))
    own = {line for text in stock for line in text.split("\n")}
    lines = (it if it in own else without_names(it, names) for it in round.guidelines.split("\n"))
    unnamed = replace(
        round,
        blocks=tuple(replace(it, evaluator=names[it.evaluator]) for it in round.blocks),
        protocol=replace(round.protocol, pool=round.protocol.pool.unnamed()),
        guidelines="\n".join(lines),
    )
    return RoundAsRun(unnamed, topics, most)
