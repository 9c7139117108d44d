"""The public data that the shipped models are fitted on, and its credits."""

import csv
import gzip
import json
from collections.abc import Hashable
from dataclasses import dataclass
from pathlib import Path

from core.coding.codebook.labels import Meaning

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

ORIENTED_RATING = 0.5


@dataclass(frozen=True)
class Labelled:
    document: Hashable
    text: str
    label: Meaning


def read_newssd(data: Path, *parts: str) -> list[Labelled]:
    labels = {"OBJ": Meaning.FACT, "SUBJ": Meaning.UNDETERMINED}
    sentences = []
    for part in parts:
        path = data / "sentences" / "newssd_eng" / f"{part}.csv"
        with path.open(encoding="utf-8", newline="") as file:
            sentences += [
                Labelled(f"{part} {number}", row["Sentence"].strip(), labels[row["Label"]])
                for number, row in enumerate(csv.DictReader(file))
            ]
    return sentences


def read_nyt(data: Path) -> list[Labelled]:
    path = data / "sentences" / "nyt_editorial" / "nytEditorialSnippets_GroundTruth.txt"
    sentences = []
    for line in path.read_text(encoding="utf-8").splitlines():
        key, rating, text = line.split("\t")
        label = Meaning.POSITIVE if float(rating) > 0 else Meaning.NEGATIVE
        is_oriented = abs(float(rating)) >= ORIENTED_RATING
        sentences.append(
            Labelled(key.split("_")[0], text, label if is_oriented else Meaning.NEUTRAL)
        )
    return sentences


def read_training_articles(data: Path) -> list[Labelled]:
    """The training half of the articles, in which an editorial counts as an opinion."""
    with gzip.open(data / "news" / "articles.jsonl.gz", "rt", encoding="utf-8") as file:
        return [
            Labelled(
                article["id"],
                article["text"],
                Meaning.UNDETERMINED if article["type"] == "editorial" else Meaning.FACT,
            )
            for article in map(json.loads, file)
            if article["split"] == "train"
        ]
