"""The built-in stance models, by name. Listing them imports none of their libraries."""

from dataclasses import dataclass
from pkgutil import resolve_name
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from core.stance.model import StanceModel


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
        StanceSpec("tuned", "the tuned model", "core.stance.tuned:TunedModel"),
        StanceSpec("paper", "the paper's model", "core.stance.paper:PaperModel"),
    )
}

DEFAULT_STANCE_MODEL = "tuned"

LINKED = "+links"
"""After an imported model's name, it names the cut on top of that model's scores."""


def model_title(name: str) -> str:
    """A model's name in running text: `the tuned model`, or `the model “bert”`."""
    return STANCE_MODELS[name].title if name in STANCE_MODELS else f"the model “{name}”"
