"""From a speech to the news, and from a sentence to the speeches. Neither needs a model."""

import math
import re
from collections import Counter, defaultdict

from core.corpus.store.documents import count_sentences
from core.corpus.store.search import count_sentences_with, lengths, places_of
from core.corpus.store.slices import matching_speeches
from core.models.review.view import ListedSentence
from core.models.runs import Task
from core.models.store.runs import current_run
from core.models.store.sentence_rows import document_sentences, listed_sentences
from core.study.file import Study

NEWS_SENTENCES = 200
SPEECHES = 12

_WORD = re.compile(r"[^\W\d_]{3,}")
_OF_THE_FLOOR = re.compile(
    r"gentle(m[ae]n|wom[ae]n|lad(y|ies))|yield\w*|reclaiming|madam|speaker|chair\w*|colleagues?"
    r"|amendments?|bill|legislation|committee|members?|thank|minutes?|seconds|consume|myself"
)
"""Said in any debate, whatever it is about."""
_MOST_LOOKED_UP = 300
_MOST_TELLING = 30
_COMMON_SHARE = 0.03
_NEVER_COMMON = 100  # in a small study, a topic's own words pass that share
_MOST_MATCHES = 150_000  # each is read, so this bounds the wait in a corpus of any size
_SHORT_DOCUMENT = 20


def closest_news(study: Study, speech_id: int) -> list[int]:
    """The ids of sentences outside the debates, the closest first."""
    text = " ".join(sentence.text for sentence in document_sentences(study, speech_id, None))
    return [id for id, _ in _closest(study, text, in_speeches=False)[:NEWS_SENTENCES]]


def closest_speeches(
    study: Study, sentence: ListedSentence, search: str = ""
) -> list[ListedSentence]:
    """The speeches closest to a sentence, each shown by its own closest sentence."""
    places = _closest(study, sentence.text, in_speeches=True)
    if search:
        matching = matching_speeches(study, search)
        places = [(id, speech) for id, speech in places if speech in matching]
    best: dict[int, int] = {}
    for id, speech in places:
        if speech != sentence.document_id and len(best) < SPEECHES:
            best.setdefault(speech, id)
    found = listed_sentences(study, list(best.values()), current_run(study, Task.SENTENCES))
    return [found[id] for id in best.values() if id in found]


def _closest(study: Study, text: str, in_speeches: bool) -> list[tuple[int, int]]:
    """Sentences with their documents, by the words that each of the two shares with the text.

    By its own words alone, a sentence on any subject can come first with one rare word.
    """
    of_sentence: dict[tuple[int, int], float] = defaultdict(float)
    of_document: dict[int, float] = defaultdict(float)
    for word, weight in _telling_words(study, text).items():
        places = places_of(study, word, in_speeches)
        for id, document in places:
            of_sentence[id, document] += weight
        for document, count in Counter(document for _, document in places).items():
            of_document[document] += weight * _damped(count)
    for document, length in lengths(study, of_document).items():
        of_document[document] /= math.sqrt(length + _SHORT_DOCUMENT)
    return sorted(of_sentence, key=lambda place: -of_sentence[place] * of_document[place[1]])


def _telling_words(study: Study, text: str) -> dict[str, float]:
    """The text's words with the highest tf-idf, and their weights."""
    words = _WORD.findall(text.lower())
    counts = Counter(word for word in words if not _OF_THE_FLOOR.fullmatch(word))
    total = count_sentences(study)
    matches = {
        word: count_sentences_with(study, word, of=total)
        for word, _ in counts.most_common(_MOST_LOOKED_UP)
    }
    weights = {
        word: _damped(counts[word]) * math.log(total / found)
        for word, found in matches.items()
        if 1 < found <= max(_COMMON_SHARE * total, _NEVER_COMMON)
    }
    chosen, budget = {}, _MOST_MATCHES
    for word in sorted(weights, key=weights.__getitem__, reverse=True)[:_MOST_TELLING]:
        if matches[word] <= budget:
            budget -= matches[word]
            chosen[word] = weights[word]
    return chosen


def _damped(count: int) -> float:
    return 1 + math.log(count)
