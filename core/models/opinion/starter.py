"""The model that ships with Aisle, as `resources/starter/fit.py` wrote it."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any

import numpy as np

from core.models.opinion.cues import Measures, Wording
from core.models.opinion.regression import CueTask, standardised
from core.statistics.bootstrap import Floats
from core.text.copies import fingerprint


@dataclass(frozen=True)
class Starter:
    """The shipped weights for one task: opinion or polarity."""

    task: CueTask
    means: Floats
    deviations: Floats
    weights: Floats
    weights_without: Mapping[str, Floats]
    """For the fingerprint of each sentence that it was fitted on, a fit that left it out."""

    def terms(self, measures: Measures) -> Floats:
        return standardised(self.task.select(measures), self.means, self.deviations)

    def was_fitted_on(self, text: str) -> bool:
        return fingerprint(text) in self.weights_without

    def held_out_logits(self, terms: Floats, texts: Sequence[str]) -> Floats:
        logits = [
            row @ self.weights_without.get(fingerprint(text), self.weights)
            for row, text in zip(terms, texts, strict=True)
        ]
        return np.reshape(logits, (len(texts), len(self.task.classes)))


@cache
def starter(task: CueTask) -> Starter:
    fitted = _read("coefficients")[task.name]
    means, deviations = np.transpose([fitted["scales"][cue] for cue in task.cues])
    weights_without: dict[str, Floats] = {}
    for fold in _read("folds")[task.name]:
        weights_without |= dict.fromkeys(fold["left_out"].split(), np.array(fold["weights"]))
    return Starter(task, means, deviations, task.unnamed(fitted["weights"]), weights_without)


@cache
def wording() -> Wording:
    return dict(_read("wording"))


@cache
def edition() -> str:
    """A fingerprint of the shipped coefficients, which changes whenever the cues do."""
    return fingerprint(json.dumps(_read("coefficients")))


def _read(name: str) -> Any:
    return json.loads(files("resources.starter").joinpath(f"{name}.json").read_bytes())
