"""Listing the reprinted articles and the repeated sentences of a study."""

from array import array
from collections.abc import Iterator
from dataclasses import dataclass

from core.base.progress import Progress, silent
from core.base.wording import counted, listed
from core.corpus.documents import DocumentKind, Sentence
from core.corpus.store import traits
from core.corpus.store.documents import last_sentence_id, sentences_by_id
from core.study.file import Study
from core.text.copies import ends, sentence_groups, wording

FEWEST_LISTED_WORDS = 4
"""A shorter sentence, such as "I agree.", is repeated by chance."""
_BETWEEN_REPORTS = 5_000


@dataclass(frozen=True, slots=True)
class ListedCopy:
    kind: DocumentKind
    id: str
    excerpt: str
    copy_of: str
    original_excerpt: str


@dataclass(frozen=True)
class CopyList:
    articles: list[ListedCopy]
    sentences: list[ListedCopy]
    """Apart from those of the reprinted articles."""

    @property
    def rows(self) -> list[ListedCopy]:
        return self.articles + self.sentences

    @property
    def heading(self) -> str:
        if not self.rows:
            return "No article or sentence is a copy of another."
        found = {"reprinted article": self.articles, "repeated sentence": self.sentences}
        return f"Found {listed([counted(len(it), noun) for noun, it in found.items() if it])}."


def list_copies(study: Study, *, progress: Progress = silent) -> CopyList:
    articles = [
        ListedCopy(DocumentKind.ARTICLE, it.key, it.title, it.original_key, it.original_title)
        for it in traits.article_copies(study)
    ]
    suspects = _suspect_sentences(study, progress)
    firsts = sentence_groups(sentence.text for sentence in suspects)
    pairs = sorted((first, place) for place, first in enumerate(firsts) if first != place)
    sentences = [
        ListedCopy(DocumentKind.SENTENCE, copy.key, copy.text, original.key, original.text)
        for original, copy in ((suspects[first], suspects[place]) for first, place in pairs)
    ]
    return CopyList(articles, sentences)


def _suspect_sentences(study: Study, progress: Progress) -> list[Sentence]:
    """The sentences that start or end as another does. The rest are held only as hashes."""
    import numpy as np

    hashes, ids = array("q"), array("i")
    for id, end in _ends_of_sentences(study, progress):
        hashes.append(end)
        ids.append(id)
    ordered = np.sort(hashes)
    repeated = np.unique(ordered[1:][ordered[1:] == ordered[:-1]])
    if not repeated.size:
        return []
    nearest = repeated[np.searchsorted(repeated[:-1], hashes)]
    found = sentences_by_id(study, np.unique(np.asarray(ids)[nearest == hashes]).tolist())
    return [found[id] for id in sorted(found)]


def _ends_of_sentences(study: Study, progress: Progress) -> Iterator[tuple[int, int]]:
    last = last_sentence_id(study)
    for count, (id, text) in enumerate(traits.sentences_outside_reprints(study)):
        if not count % _BETWEEN_REPORTS:
            progress("Comparing sentences", id, last)
        if len(words := wording(text)) >= FEWEST_LISTED_WORDS:
            yield from ((id, hash(end)) for end in ends(words))
