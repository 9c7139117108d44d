"""The rows of the stance tables, and the published figures that stand beside them on ConVote."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum

from core.records.graph import Splitting


class System(StrEnum):
    MAJORITY = "majority"
    PARTY_LINE = "party-line"
    SVM = "svm"
    SPEAKER = "svm+speaker"
    REFERENCE = "svm+speaker+reference"
    REFERENCE_ZERO = "svm+speaker+reference-zero"
    REFERENCE_MU = "svm+speaker+reference-mu"
    PARTY = "svm+speaker+reference+party"
    PAPER = "paper"
    TUNED_TEXT = "tuned-text"
    TUNED_REFERENCE = "tuned-text+reference"
    TUNED = "tuned"
    SAME_INPUT = "tuned-same-input"
    TRUE_PARTY = "tuned+true-party"


DESCRIPTIONS = {
    System.MAJORITY: "the commoner vote in training",
    System.PARTY_LINE: "the true party's commoner vote in training",
    System.SVM: "each speech alone",
    System.SPEAKER: "+ same-speaker links",
    System.REFERENCE: "+ reference links",
    System.REFERENCE_ZERO: "the same, with θ = 0",
    System.REFERENCE_MU: "the same, with θ = μ",
    System.PARTY: "+ party links",
    System.PAPER: "+ similarity links",
    System.TUNED_TEXT: "each speaker alone",
    System.TUNED_REFERENCE: "+ reference links",
    System.TUNED: "+ party links",
    System.SAME_INPUT: "party from the classified speeches only",
    System.TRUE_PARTY: "true party in place of predicted",
}


class Evidence(StrEnum):
    """What a kind of link takes as a sign that two speakers are alike."""

    AGREEMENT_ZERO = "reference ⇒ agreement, θ = 0"
    AGREEMENT_MU = "reference ⇒ agreement, θ = μ"
    PARTY_ZERO = "reference ⇒ same party, θ = 0"
    PARTY_MU = "reference ⇒ same party, θ = μ"
    SIMILARITY = "similarity ⇒ agreement"


@dataclass(frozen=True)
class Published:
    value: float
    source: str


_THOMAS = "Thomas, Pang and Lee 2006"
BURFOOT = "Burfoot 2008"

PER_SPEECH: Mapping[tuple[Splitting, System], Published] = {
    (Splitting.FIXED, System.SVM): Published(0.6605, _THOMAS),
    (Splitting.FIXED, System.SPEAKER): Published(0.6721, _THOMAS),
    (Splitting.FIXED, System.REFERENCE): Published(0.7081, f"{_THOMAS}; 71.16% in {BURFOOT}"),
    (Splitting.FIXED, System.SAME_INPUT): Published(0.7767, "Yessenalina, Yue and Cardie 2010"),
}
PER_SPEAKER: Mapping[tuple[Splitting, System], Published] = {
    (Splitting.FOLDS, System.SAME_INPUT): Published(0.8245, "Burfoot, Bird and Baldwin 2011"),
}

BURFOOT_LINKS = {
    Evidence.AGREEMENT_ZERO: (0.8080, 0.8023),
    Evidence.AGREEMENT_MU: (0.8948, 0.8023),
    Evidence.PARTY_ZERO: (0.7623, 0.7968),
    Evidence.PARTY_MU: (0.7874, 0.7968),
    Evidence.SIMILARITY: (0.5994, 0.4902),
}
"""The precision and its baseline, over ten folds."""
BURFOOT_PARTY = 0.85
BURFOOT_LOYALTY = 0.92

CONVOTE_DEBATES = 53
