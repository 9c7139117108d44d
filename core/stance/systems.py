"""The names under which the stance experiments are measured."""

from enum import StrEnum


class System(StrEnum):
    MAJORITY = "majority"
    PARTY_LINE = "party-line"
    PARTY_PAIR = "party-pair"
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


class LinkSign(StrEnum):
    """What a kind of link takes as a sign that two speakers are alike."""

    AGREEMENT_ZERO = "agreement-zero"
    AGREEMENT_MU = "agreement-mu"
    PARTY_ZERO = "party-zero"
    PARTY_MU = "party-mu"
    SIMILARITY = "similarity"


LOYALTY = "loyalty"
"""Beside the classifiers of party: how often a speaker votes with their party's majority."""
