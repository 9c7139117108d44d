"""One reading of a batch of sentences, for the cues and the lexicon alike. Workers run this."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from core.opinion.cues import CUES, Measures, measure
from core.opinion.orientation import Meetings, count_meetings
from core.opinion.starter import wording
from core.records.opinions import WordList
from core.text.tagging import tag


@dataclass(frozen=True)
class CorpusScan:
    seed_sets: Sequence[WordList]
    skip_negated: bool
    with_cues: bool = False

    def read(self, texts: Sequence[str]) -> tuple[Meetings, bytes]:
        sentences = [tag(text) for text in texts]
        cues = packed(measure(sentences, wording())) if self.with_cues else b""
        return count_meetings(sentences, self.seed_sets, self.skip_negated), cues


def packed(measures: Measures) -> bytes:
    """Compress the measures column by column, since most cues are mostly zero."""
    return zlib.compress(measures.astype("<f2").tobytes(order="F"), level=3)


def unpacked(cues: bytes) -> Measures:
    return np.frombuffer(zlib.decompress(cues), "<f2").reshape((-1, len(CUES)), order="F")
