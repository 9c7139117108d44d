"""The built-in stance models and baselines, by name. Listing them imports no library."""

from dataclasses import dataclass
from enum import StrEnum
from pkgutil import resolve_name
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from core.debates.stance.model import StanceModel


DEFAULT_STANCE_MODEL = "tuned"

LINKED = "+links"
"""After an imported model's name, it names the cut on top of that model's scores."""

LOYALTY = "loyalty"
"""Beside the classifiers of party: how often a speaker votes with their party's majority."""


@dataclass(frozen=True, slots=True)
class StanceSpec:
    name: str
    title: str
    """Its name in running text, such as "the tuned model"."""
    location: str
    """Its class, as `module:Class`."""

    def load(self) -> "type[StanceModel]":
        model: type[StanceModel] = resolve_name(self.location)
        return model


STANCE_MODELS = {
    spec.name: spec
    for spec in (
        StanceSpec("tuned", "the tuned model", "core.debates.stance.tuned:TunedModel"),
        StanceSpec("paper", "the paper's model", "core.debates.stance.paper:PaperModel"),
    )
}


def model_title(name: str) -> str:
    """A model's name in running text: `the tuned model`, or `the model “bert”`."""
    return STANCE_MODELS[name].title if name in STANCE_MODELS else f"the model “{name}”"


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
