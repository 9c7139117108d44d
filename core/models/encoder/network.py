"""The transformer that turns a text into a vector, on CTranslate2."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory

import ctranslate2
import joblib
import numpy as np
from tokenizers import Tokenizer

from core.base.errors import MissingData
from core.base.imports import on_first_use
from core.base.progress import Progress, silent
from core.models.encoder import shipped
from core.models.encoder.base import TOKENIZER_FILE, Pretrained
from core.statistics.bootstrap import Floats

with on_first_use():
    from core.models.encoder import conversion

MOST_TOKENS = 128
"""In one piece, as when both models were trained. That is about 95 words of English."""

_BATCH_TOKENS = 512
_MOST_THREADS = 6
"""Each takes about 20 MB, and `encoder` must stay under 500."""


def converted(model: Pretrained) -> Path:
    """The folder of the model as CTranslate2 reads it, which is made once for each edition."""
    folder = model.folder / shipped.edition(model)
    if not folder.is_dir():
        with TemporaryDirectory(prefix=".aisle-", dir=model.folder) as scratch:
            (draft := Path(scratch, folder.name)).mkdir()
            conversion.convert(model, draft)
            if not folder.is_dir():  # another process may have been quicker
                draft.rename(folder)
    return folder


class Network:
    def __init__(self, name: str, tokenizer: Path, weights: Path) -> None:
        self._name = name
        self._tokenizer = Tokenizer.from_file(str(tokenizer))
        self._tokenizer.no_truncation()
        self._tokenizer.no_padding()
        # A batch for each core is quicker than all cores on one batch, above all if some are busy.
        self._threads = min(joblib.cpu_count(), _MOST_THREADS)
        self._encoder = ctranslate2.Encoder(
            str(weights), inter_threads=self._threads, intra_threads=1
        )

    def read(self, texts: Sequence[str], progress: Progress = silent) -> Floats:
        """For each of one or more texts, the mean of all its tokens in the last layer."""
        of_texts = [self.pieces(text) for text in texts]
        pieces = [piece for each in of_texts for piece in each]
        batches = list(_batches(pieces))
        sums: dict[int, Floats] = {}
        stage, pool = f"Reading with {self._name}", ThreadPoolExecutor(self._threads)
        try:
            found = pool.map(self._sums, ([pieces[at] for at in rows] for rows in batches))
            for rows in batches:
                progress(stage, len(texts) * len(sums) // len(pieces), len(texts))
                sums.update(zip(rows, next(found), strict=True))
        finally:
            pool.shutdown(cancel_futures=True)
        in_order = (sums[at] for at in range(len(pieces)))
        return np.array([sum(next(in_order) for _ in it) / sum(map(len, it)) for it in of_texts])

    def pieces(self, text: str) -> list[list[int]]:
        """The text's tokens in the fewest equal pieces, each between the start and end tokens."""
        start, *tokens, end = self._tokenizer.encode(text).ids
        count = max(1, math.ceil(len(tokens) / (MOST_TOKENS - 2)))
        cuts = [len(tokens) * number // count for number in range(count + 1)]
        return [[start, *tokens[first:last], end] for first, last in pairwise(cuts)]

    def _sums(self, batch: list[list[int]]) -> Floats:
        states = self._encoder.forward_batch(batch).last_hidden_state
        return np.asarray(np.asarray(states).sum(axis=1))


def _batches(pieces: Sequence[Sequence[int]]) -> Iterator[list[int]]:
    """Rows of one length. Padding would cost time, and let a neighbour change the rounding."""
    by_length = defaultdict(list)
    for row, each in enumerate(pieces):
        by_length[len(each)].append(row)
    for length, rows in by_length.items():
        size = _BATCH_TOKENS // length
        yield from (rows[start : start + size] for start in range(0, len(rows), size))


def loaded(model: Pretrained) -> Network:
    return _loaded(model, model.folder.resolve())


@lru_cache(maxsize=1)
def _loaded(model: Pretrained, folder: Path) -> Network:
    try:
        return Network(model.name, folder / TOKENIZER_FILE, converted(model))
    except OSError as error:
        raise MissingData(f"{model.name} can't be set up in {folder}: {error.strerror}.") from error
    except Exception as error:  # `tokenizers` raises nothing narrower
        raise MissingData(
            f"{model.name} can't be loaded: {error}. Delete {folder}, and download it again."
        ) from error
