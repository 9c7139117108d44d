"""What a report is made from."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from core.annotation.standards import Standards
from core.records.agreement import AgreementResults
from core.records.codebook import Codebook
from core.records.evaluations import StoredEvaluation
from core.records.inventory import Inventory
from core.records.labels import Level
from core.records.rounds import Round
from core.records.shares import Shares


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
    def codebook(self) -> Codebook:
        return self.standards.codebook
