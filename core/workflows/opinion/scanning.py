"""The one pass over a whole corpus, which tags each sentence for everything that needs it."""

from collections.abc import Callable
from contextlib import closing

from core.corpus.word_lists import read_word_list
from core.opinion.orientation import SEED_PAIRS, MeetingTotals, bundled_adjectives, draw_seeds
from core.opinion.scan import CorpusScan
from core.opinion.settings import Settings
from core.records.opinions import WordList
from core.records.progress import Progress
from core.study.file import Study
from core.study.training import sentence_texts
from core.workflows.opinion.workers import in_parallel

KeepCues = Callable[[int, int, bytes], None]
"""Takes a stretch's first and last sentence id, and its cues."""

BATCH = 4000
FEWEST_FOR_WORKERS = 40_000
"""Fewer sentences are read before a worker would have imported its libraries."""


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
    batches = (sentence_texts(study, *stretch) for stretch in stretches)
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
