"""A small made-up corpus, and the ways in which evaluators work on what is drawn from it."""

import csv

import pytest

from core.base.errors import Ambiguity
from core.coding.codebook.labels import Meaning
from core.coding.merging.merges import MergeSettings
from core.coding.rounds.labelling import open_packet
from core.coding.rounds.protocol import Protocol
from core.coding.store.judgments import current_judgments
from core.corpus.documents import Article, ArticleType
from core.corpus.store.documents import add_articles
from core.merging import merge_files

TEAM = ("Ann", "Bob", "Cy")
PROTOCOL = Protocol(topics=("bridge toll", "night bus"), documents=6, sentences=2, overlap=2)
"""24 sentences, in three blocks of 10."""

VERBS = ("debated", "praised", "delayed", "attacked")


def add_town(study):
    add_articles(
        study,
        [
            Article(
                key=f"GAZETTE-{topic[0]}{number}",
                text=" ".join(f"Ward {number} {verb} the {topic} this week." for verb in VERBS),
                title=f"HEADLINE {number}",
                type=ArticleType.EDITORIAL if number % 2 else ArticleType.NEWS,
                source="Harbor Gazette",
                extra={"Desk": ("city", "state", "nation")[number % 3]},
            )
            for topic in PROTOCOL.topics
            for number in range(15)
        ],
    )


def label_packet(path, label=Meaning.FACT, count=None):
    """Label the first `count` sentences, or all."""
    with open_packet(path) as packet:
        for position in range(len(packet.items))[:count]:
            packet.move_to(position)
            packet.label(label, seconds=3)
    return path


def read_sheet(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def write_sheet(path, rows):
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)
    return path


def fill_sheet(path, labels, target=None):
    rows = read_sheet(path)
    for row, label in zip(rows, labels, strict=False):
        row["label"] = label
    return write_sheet(target or path, rows)


def labels_of(study, evaluator):
    return [each.label for each in current_judgments(study) if each.evaluator == evaluator]


def row_count(study):
    return study.value("SELECT count(*) FROM judgments")


def answered(study, paths, words, settings=None):
    """Merge, see that a question is asked, and merge with the reading that has these words."""
    settings = settings or MergeSettings()
    with pytest.raises(Ambiguity) as asked:
        merge_files(study, paths, settings)
    reading = next(each for each in asked.value.readings if words in each.words)
    return merge_files(study, paths, settings.told(reading.said))


ALL_PEOPLE = MergeSettings(people=("*",))
