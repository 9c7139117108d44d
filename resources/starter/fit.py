"""Fit `starter`, and write its files beside this one.

    python -m resources.starter.fit FOLDER_OF_REAL_DATA

Run it after any change to the tagger or the cues. It needs the encoder, and reads no test part.
It learns from the encoder's answers, and not from article types: on 379 model-labelled sentences
that neither saw, the area under the ROC curve was 0.92 against 0.89.
"""

import json
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np

from core.models.opinion.cues import Wording, measure
from core.models.opinion.regression import OPINION, POLARITY, CueTask, fit, standardised
from core.models.training_data import SENTENCE_FOLDS, folds_by_document
from core.statistics.bootstrap import Floats, Mask
from core.text.copies import fingerprint
from core.text.tagging import tag
from resources.public_data import CREDITS, Labelled, read_newssd, read_nyt
from resources.starter.teaching import Lesson, teach

PENALTIES = {OPINION: 300, POLARITY: 10}


def fit_question(
    task: CueTask, sentences: Sequence[Labelled], wording: Wording, slopes: Mapping[str, float]
) -> tuple[object, object]:
    """The coefficients, and those of each fold with the fingerprints of what it left out.

    The labels correct `slopes`, which are those of the last class against the others.
    """
    values = task.select(measure([tag(sentence.text) for sentence in sentences], wording))
    scales = np.array([values.mean(axis=0), values.std(axis=0)]).round(4)
    terms = standardised(values, *scales)
    targets = task.targets([[sentence.label] for sentence in sentences])
    taught = np.zeros((len(task.terms), len(task.classes)))
    taught[:-1, -1] = scales[1] * [slopes.get(cue, 0) for cue in task.cues]

    def fitted(rows: Mask) -> Floats:
        offsets = terms[rows] @ taught
        return taught + fit(task, terms[rows], targets[rows], PENALTIES[task], offsets)

    coefficients = {
        "scales": dict(zip(task.cues, scales.T.tolist(), strict=True)),
        "weights": task.named(fitted(np.ones(len(terms), bool))),
    }

    fold_of = np.array(folds_by_document([(s.document, s.text) for s in sentences], seed=0))
    fingerprints = np.array([fingerprint(sentence.text) for sentence in sentences])
    folds = []
    for fold in range(SENTENCE_FOLDS):
        rest = fold_of != fold
        weights = fitted(rest).round(4)
        folds.append(
            {"weights": weights.tolist(), "left_out": " ".join(sorted(fingerprints[~rest]))}
        )
    return coefficients, folds


def fit_starter(data: Path, lesson: Lesson) -> dict[str, object]:
    """The contents of each file, by its name."""
    training = {
        OPINION: (read_newssd(data, "train", "val"), lesson.slopes),
        POLARITY: (read_nyt(data), {}),
    }
    coefficients: dict[str, object] = {"credits": CREDITS, "taught": lesson.slopes}
    folds = {}
    for task, (sentences, slopes) in training.items():
        coefficients[task.name], folds[task.name] = fit_question(
            task, sentences, lesson.wording, slopes
        )
    return {"coefficients": coefficients, "wording": lesson.wording, "folds": folds}


def write(contents: Mapping[str, object]) -> None:
    for name, content in contents.items():
        text = json.dumps(content, indent=1 if name == "coefficients" else None)
        Path(__file__).with_name(f"{name}.json").write_text(text + "\n", encoding="utf-8")


if __name__ == "__main__":
    write(fit_starter(Path(sys.argv[1]), teach(Path(sys.argv[1]))))
