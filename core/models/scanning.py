"""The one pass over a whole corpus, which tags each sentence for the cues and the lexicon alike."""

import zlib
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import dataclass

import numpy as np

from core.base.processes import in_parallel
from core.base.progress import Progress
from core.corpus.store.traits import english_texts
from core.models.opinion.cues import CUES, Measures, measure
from core.models.opinion.orientation import (
    SEED_PAIRS,
    Meetings,
    MeetingTotals,
    bundled_adjectives,
    count_meetings,
    draw_seeds,
)
from core.models.opinion.starter import wording
from core.models.opinion.word_lists import read_word_list
from core.models.predictions import WordList
from core.models.settings import Settings
from core.study.file import Study
from core.text.tagging import tag

KeepCues = Callable[[int, int, bytes], None]
"""Takes a stretch's first and last sentence id, and its cues."""

BATCH = 4000
FEWEST_FOR_WORKERS = 40_000
"""Fewer sentences are read before a worker would have imported its libraries."""


@dataclass(frozen=True)
class CorpusScan:
    seed_sets: Sequence[WordList]
    skip_negated: bool
    with_cues: bool = False
    are_long: bool = False
    """Whether the texts are paragraphs or articles."""

    def read(self, texts: Sequence[str]) -> tuple[Meetings, bytes]:
        sentences = [tag(text, self.are_long and self.with_cues) for text in texts]
        cues = packed(measure(sentences, wording())) if self.with_cues else b""
        return count_meetings(sentences, self.seed_sets, self.skip_negated), cues


def packed(measures: Measures) -> bytes:
    """Compress the measures column by column, since most cues are mostly zero."""
    return zlib.compress(measures.astype("<f2").tobytes(order="F"), level=3)


def unpacked(cues: bytes) -> Measures:
    return np.frombuffer(zlib.decompress(cues), "<f2").reshape((-1, len(CUES)), order="F")


def seed_pool(settings: Settings) -> WordList:
    return read_word_list(settings.seed_words) if settings.seed_words else bundled_adjectives()


def lexicon_seeds(settings: Settings) -> WordList:
    return draw_seeds(seed_pool(settings), max(SEED_PAIRS), settings.seed)


def scan_corpus(
    study: Study,
    scan: CorpusScan,
    last_id: int,
    progress: Progress,
    keep_cues: KeepCues | None = None,
) -> MeetingTotals:
    stretches = [(first, min(first + BATCH - 1, last_id)) for first in range(1, last_id + 1, BATCH)]
    batches = (english_texts(study, *stretch) for stretch in stretches)
    if last_id >= FEWEST_FOR_WORKERS:
        results = in_parallel(scan.read, batches)
    else:
        results = (scan.read(batch) for batch in batches)

    totals = MeetingTotals(scan.seed_sets)
    progress("Reading sentences", 0, last_id)
    with closing(results):
        for (first, last), (meetings, cues) in zip(stretches, results, strict=True):
            totals.add(meetings)
            if keep_cues:
                keep_cues(first, last, cues)
            progress("Reading sentences", last, last_id)
    return totals
