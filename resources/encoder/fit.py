"""Fit `encoder`'s adapter and heads and both encoders' scales, and write them beside this file.

    python -m resources.encoder.fit FOLDER_OF_REAL_DATA

It needs `make torch` and both encoders fetched, and takes about eight minutes on one core.
No test part is read, and every fifth NYT article is left out.
"""

import json
import sys
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from safetensors.numpy import save_file

from core.coding.codebook.labels import Meaning
from core.models.encoder.base import ENCODER, PRETRAINED, Pretrained
from core.models.encoder.shipped import FITTED_FILE, FOLDER, HEADS_FILE, scales_file
from core.models.predictions import POLARITIES
from core.text.copies import fingerprint
from core.text.sentences import sentence_spans
from resources.encoder.training import TrainingTask, read_exactly, train
from resources.public_data import CREDITS, Labelled, read_newssd, read_nyt, read_training_articles

ARTICLE_SENTENCES = 6000
FEWEST_WORDS = 7
EDGE_PARAGRAPHS = 2
SCALING_SENTENCES = 1000


def is_held_out(sentence: Labelled) -> bool:
    """Every fifth NYT article is kept for testing."""
    return int(str(sentence.document)) % 5 == 0


def article_sentences(articles: Sequence[Labelled]) -> list[Labelled]:
    """A sample of sentences, each with its article's label.

    Bylines and notices stand at an article's ends or are repeated, so neither kind is taken.
    """
    sentences = [
        Labelled(article.document, paragraph[start:end], article.label)
        for article in articles
        for paragraph in article.text.split("\n\n")[EDGE_PARAGRAPHS:-EDGE_PARAGRAPHS]
        for start, end in sentence_spans(paragraph)
        if len(paragraph[start:end].split()) >= FEWEST_WORDS
    ]
    copies = Counter(fingerprint(sentence.text) for sentence in sentences)
    single = [sentence for sentence in sentences if copies[fingerprint(sentence.text)] == 1]
    return sorted(single, key=lambda sentence: fingerprint(sentence.text))[:ARTICLE_SENTENCES]


def training_tasks(data: Path) -> list[TrainingTask]:
    nyt = read_nyt(data)
    held_out = {fingerprint(sentence.text) for sentence in nyt if is_held_out(sentence)}
    rated = [sentence for sentence in nyt if fingerprint(sentence.text) not in held_out]
    polarities = [POLARITIES.index(sentence.label) for sentence in rated]
    return [
        _fact_or_opinion("opinion", read_newssd(data, "train", "val"), passes=5),
        TrainingTask("polarity", [s.text for s in rated], polarities, passes=1, is_balanced=False),
        _fact_or_opinion("wording", article_sentences(read_training_articles(data)), passes=1),
    ]


def _fact_or_opinion(name: str, sentences: Sequence[Labelled], passes: int) -> TrainingTask:
    classes = [int(sentence.label is not Meaning.FACT) for sentence in sentences]
    return TrainingTask(name, [s.text for s in sentences], classes, passes, is_balanced=True)


def write(folder: Path, tasks: Sequence[TrainingTask], adapted: Any, heads: Any) -> None:
    base = ENCODER.repository
    adapted.peft_config["default"].base_model_name_or_path = base
    adapted.save_pretrained(folder, save_embedding_layers=False)
    (folder / "README.md").unlink()  # PEFT's empty model card
    arrays = {name: tensor.cpu().numpy() for name, tensor in heads.state_dict().items()}
    save_file(arrays, folder / HEADS_FILE)
    fitted = {
        "credits": {"base": f"{base} (Sanh et al. 2019, Apache 2.0), not shipped.", **CREDITS},
        "sentences": " ".join(sorted({fingerprint(text) for task in tasks for text in task.texts})),
    }
    (folder / FITTED_FILE).write_text(json.dumps(fitted, indent=1) + "\n", encoding="utf-8")
    for model in PRETRAINED.values():
        write_scales(folder, model, tasks[-1].texts[:SCALING_SENTENCES])


def write_scales(folder: Path, model: Pretrained, texts: Sequence[str]) -> None:
    vectors, medians = read_exactly(model, folder, texts)
    scales = {"means": vectors.mean(axis=0), "deviations": vectors.std(axis=0), "medians": medians}
    save_file(scales, folder / scales_file(model))


if __name__ == "__main__":
    training = training_tasks(Path(sys.argv[1]))
    write(FOLDER, training, *train(ENCODER.folder, training))
