"""Fit `starter`, and write its three files beside this one.

    python -m resources.starter.fit FOLDER_OF_REAL_DATA

Run it after any change to the tagger or the cues. No test part is read.
"""

import csv
import gzip
import json
import sys
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression

from core.opinion.cues import Wording, measure, own_words
from core.opinion.folds import SENTENCE_FOLDS, folds_by_document
from core.opinion.regression import OPINION, POLARITY, Question, fit, standardised
from core.records.labels import Label
from core.text.fingerprints import fingerprint
from core.text.sentences import sentence_spans
from core.text.tagging import quoted, tag

CREDITS = {
    "opinion": (
        "Fitted on the training and validation parts of NewsSD-ENG (Antici et al., "
        "github.com/nlp-unibo/newssd-eng, CC BY 4.0)."
    ),
    "polarity": (
        "Fitted on the rated New York Times editorial sentences of Hutto and Gilbert 2014 "
        "(github.com/cjhutto/vaderSentiment, MIT)."
    ),
    "wording": (
        "Fitted on articles collected by Baly et al. 2020 "
        "(github.com/ramybaly/Article-Bias-Prediction), whose types are model-labelled."
    ),
}

PENALTIES = {OPINION: 300, POLARITY: 10}
WORDS = 4000
FEWEST_TOKENS = 7
ORIENTED_RATING = 0.5


@dataclass(frozen=True)
class Labelled:
    document: Hashable
    text: str
    label: Label


def read_newssd(path: Path) -> list[Labelled]:
    labels = {"OBJ": Label.FACT, "SUBJ": Label.UNDETERMINED}
    with path.open(encoding="utf-8", newline="") as file:
        return [
            Labelled(f"{path.stem} {number}", row["Sentence"].strip(), labels[row["Label"]])
            for number, row in enumerate(csv.DictReader(file))
        ]


def read_nyt(path: Path) -> list[Labelled]:
    sentences = []
    for line in path.read_text(encoding="utf-8").splitlines():
        key, rating, text = line.split("\t")
        label = Label.POSITIVE if float(rating) > 0 else Label.NEGATIVE
        is_oriented = abs(float(rating)) >= ORIENTED_RATING
        sentences.append(Labelled(key.split("_")[0], text, label if is_oriented else Label.NEUTRAL))
    return sentences


def fit_wording(path: Path) -> Wording:
    """Weigh the commonest words by whether their sentences stand in editorials or in news."""
    with gzip.open(path, "rt", encoding="utf-8") as file:
        articles = [article for article in map(json.loads, file) if article["split"] == "train"]
    sentences, is_opinion = [], []
    for article in articles:
        for start, end in sentence_spans(article["text"]):
            sentence = tag(article["text"][start:end])
            if len(sentence.words) >= FEWEST_TOKENS:
                sentences.append(own_words(sentence, quoted(sentence)))
                is_opinion.append(article["type"] == "editorial")
    vectorizer = TfidfVectorizer(analyzer=list, max_features=WORDS, use_idf=False)
    model = LogisticRegression(C=0.3, class_weight="balanced", solver="liblinear", random_state=0)
    model.fit(vectorizer.fit_transform(sentences), is_opinion)
    weights = model.coef_[0].round(2).tolist()
    return dict(zip(vectorizer.get_feature_names_out(), weights, strict=True))


def fit_question(
    question: Question, sentences: Sequence[Labelled], wording: Wording
) -> tuple[object, object]:
    """The coefficients, and those of each fold with the fingerprints of what it left out."""
    values = question.select(measure([tag(sentence.text) for sentence in sentences], wording))
    scales = np.array([values.mean(axis=0), values.std(axis=0)]).round(4)
    terms = standardised(values, *scales)
    targets = question.targets([[sentence.label] for sentence in sentences])
    coefficients = {
        "scales": dict(zip(question.cues, scales.T.tolist(), strict=True)),
        "weights": question.named(fit(question, terms, targets, PENALTIES[question])),
    }

    fold_of = np.array(folds_by_document([(s.document, s.text) for s in sentences], seed=0))
    fingerprints = np.array([fingerprint(sentence.text) for sentence in sentences])
    folds = []
    for fold in range(SENTENCE_FOLDS):
        rest = fold_of != fold
        weights = fit(question, terms[rest], targets[rest], PENALTIES[question]).round(4)
        folds.append(
            {"weights": weights.tolist(), "left_out": " ".join(sorted(fingerprints[~rest]))}
        )
    return coefficients, folds


def fit_starter(data: Path) -> dict[str, object]:
    """The contents of each file, by its name."""
    newssd = data / "sentences" / "newssd_eng"
    nyt = data / "sentences" / "nyt_editorial" / "nytEditorialSnippets_GroundTruth.txt"
    training = {
        OPINION: read_newssd(newssd / "train.csv") + read_newssd(newssd / "val.csv"),
        POLARITY: read_nyt(nyt),
    }
    wording = fit_wording(data / "news" / "articles.jsonl.gz")
    coefficients: dict[str, object] = {"credits": CREDITS}
    folds = {}
    for question, sentences in training.items():
        coefficients[question.name], folds[question.name] = fit_question(
            question, sentences, wording
        )
    return {"coefficients": coefficients, "wording": wording, "folds": folds}


if __name__ == "__main__":
    for name, content in fit_starter(Path(sys.argv[1])).items():
        text = json.dumps(content, indent=1 if name == "coefficients" else None)
        Path(__file__).with_name(f"{name}.json").write_text(text + "\n", encoding="utf-8")
