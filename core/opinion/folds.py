"""Folds, so that nothing is predicted by a model that saw it, its document or a copy of it."""

from collections.abc import Hashable, Iterable, Mapping, Sequence

from core.text.copies import held_together
from core.text.fingerprints import fingerprint

SENTENCE_FOLDS = 10
ARTICLE_FOLDS = 5


def folds_by_document(sentences: Sequence[tuple[Hashable, str]], seed: int) -> list[int]:
    """A fold for each (story, text). Stories that share a sentence share a fold.

    A fold follows from its first story alone, so that new labels don't deal the old ones anew.
    """
    firsts = (sentences[first][0] for first in held_together(sentences))
    return [int(fingerprint(f"{seed} in {story}"), 16) % SENTENCE_FOLDS for story in firsts]


def folds_by_class(
    texts: Sequence[str], classes: Sequence[bool], stories: Sequence[int], seed: int
) -> list[int]:
    """A fold for each article, with the classes spread evenly and each story in one fold.

    `stories` gives the same number to an article and its reprints.
    """
    text_of = dict(zip(stories, texts, strict=True))
    keys = [fingerprint(f"{seed} in {text_of[story]}") for story in stories]
    dealt = sorted(set(zip(classes, keys, strict=True)))
    folds = {key: turn % ARTICLE_FOLDS for turn, (_, key) in enumerate(dealt)}
    return [folds[key] for key in keys]


def rows_by_fold(folds: Mapping[int, int], ids: Iterable[int]) -> dict[int | None, list[int]]:
    """The positions of these sentences, by fold. Those without a label are under None."""
    rows: dict[int | None, list[int]] = {}
    for row, id in enumerate(ids):
        rows.setdefault(folds.get(id), []).append(row)
    return rows
