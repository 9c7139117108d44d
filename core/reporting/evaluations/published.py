"""The published figures that stand beside ours on ConVote."""

from collections.abc import Mapping
from dataclasses import dataclass

from core.records.graph import Splitting
from core.stance.systems import LinkSign, System


@dataclass(frozen=True)
class Published:
    value: float
    source: str


_THOMAS = "Thomas, Pang and Lee 2006"
BURFOOT = "Burfoot 2008"

PER_SPEECH: Mapping[tuple[Splitting, str], Published] = {
    (Splitting.FIXED, System.SVM): Published(0.6605, _THOMAS),
    (Splitting.FIXED, System.SPEAKER): Published(0.6721, _THOMAS),
    (Splitting.FIXED, System.REFERENCE): Published(0.7081, f"{_THOMAS}; 71.16% in {BURFOOT}"),
    (Splitting.FIXED, System.SAME_INPUT): Published(0.7767, "Yessenalina, Yue and Cardie 2010"),
}
PER_SPEAKER: Mapping[tuple[Splitting, str], Published] = {
    (Splitting.FOLDS, System.SAME_INPUT): Published(0.8245, "Burfoot, Bird and Baldwin 2011"),
}

BURFOOT_LINKS = {
    LinkSign.AGREEMENT_ZERO: (0.8080, 0.8023),
    LinkSign.AGREEMENT_MU: (0.8948, 0.8023),
    LinkSign.PARTY_ZERO: (0.7623, 0.7968),
    LinkSign.PARTY_MU: (0.7874, 0.7968),
    LinkSign.SIMILARITY: (0.5994, 0.4902),
}
"""The precision and its baseline, over ten folds."""
BURFOOT_PARTY = 0.85
BURFOOT_LOYALTY = 0.92
