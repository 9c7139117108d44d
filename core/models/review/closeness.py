"""From a debate to the news, and from a sentence to the speeches. Neither needs a model."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Mapping

from core.corpus.store.documents import count_sentences, document_texts
from core.corpus.store.search import count_sentences_with, lengths, places_of
from core.corpus.store.slices import matching_speeches
from core.models.review.view import ListedSentence, Spoken
from core.models.runs import Task
from core.models.store.runs import current_run
from core.models.store.sentence_list import spoken_sentences
from core.models.store.sentence_rows import listed_sentences
from core.study.file import Study

NEWS_SENTENCES = 200
SPEECHES = 12

_WORD = re.compile(r"[^\W\d_]{3,}")
_OF_THE_FLOOR = re.compile(
    r"gentle(m[ae]n|wom[ae]n|lad(y|ies))|yield\w*|reclaiming|madam|speaker|chair\w*|colleagues?"
    r"|amendments?|bill|legislation|committee|members?|thank|minutes?|seconds|consume|myself"
)
"""Said in any debate, whatever it is about."""
_MOST_LOOKED_UP = 150
_MOST_TELLING = 30
_COMMON_SHARE = 0.04
_NEVER_COMMON = 40  # in a small study, a topic's own words pass that share
_MOST_MATCHES = 150_000  # each is read, so this bounds the wait in a corpus of any size
_SHORT_DOCUMENT = 20
_MOST_COMPARED = 30
_LEAST_CLOSE, _BY_CHANCE = 0.05, 0.037

Places = dict[tuple[int, int], float]
"""A score for each sentence, by its id and that of its document."""


def closest_news(study: Study, spoken: Spoken) -> list[int]:
    """The ids of sentences in articles on the debate's subject, the closest first, if any is.

    An article is on the subject if the cosine between its telling words and the debate's is high.
    The best of many articles is closer by chance, so the bar rises with the logarithm of their
    number. It was set by reading the headlines that the sample and ConVote find, and is 0.2 for
    3,000 articles. A speaker's own words only change the order.
    """

    def words_of(spoken: Spoken) -> dict[str, float]:
        return _telling_words(study, " ".join(spoken_sentences(study, spoken).values()))

    subject = words_of(Spoken(spoken.debate))
    sentences, documents = _sharing(study, subject, in_speeches=False)
    bar = max(_LEAST_CLOSE, _BY_CHANCE * math.log1p(len(documents) / 10))
    likely = sorted(documents, key=documents.__getitem__, reverse=True)[:_MOST_COMPARED]
    close = {}
    for document, text in zip(likely, document_texts(study, likely), strict=True):
        own = _telling_words(study, text)
        shared = [own[word] * subject[word] for word in own.keys() & subject]
        if len(shared) > 1 and sum(shared) >= bar:
            close[document] = sum(shared)
    theirs = _sharing(study, words_of(spoken), False)[0] if close and spoken.speaker else {}
    scores = {
        id: (score + theirs.get((id, document), 0)) * close[document]
        for (id, document), score in sentences.items()
        if document in close
    }
    return sorted(scores, key=scores.__getitem__, reverse=True)[:NEWS_SENTENCES]


def closest_speeches(
    study: Study, sentence: ListedSentence, search: str = ""
) -> list[ListedSentence]:
    """The speeches closest to a sentence, each shown by its own closest sentence."""
    sentences, documents = _sharing(study, _telling_words(study, sentence.text), in_speeches=True)
    # By its own words alone, a sentence on any subject could come first with one rare word.
    places = sorted(sentences, key=lambda place: -sentences[place] * documents[place[1]])
    if search:
        matching = matching_speeches(study, search)
        places = [(id, speech) for id, speech in places if speech in matching]
    best: dict[int, int] = {}
    for id, speech in places:
        if speech != sentence.document_id and len(best) < SPEECHES:
            best.setdefault(speech, id)
    found = listed_sentences(study, list(best.values()), current_run(study, Task.SENTENCES))
    return [found[id] for id in best.values() if id in found]


def _sharing(
    study: Study, words: Mapping[str, float], in_speeches: bool
) -> tuple[Places, dict[int, float]]:
    """How much of these weighted words each sentence and each document has."""
    of_sentence: Places = defaultdict(float)
    of_document: dict[int, float] = defaultdict(float)
    for word, weight in words.items():
        places = places_of(study, word, in_speeches)
        for id, document in places:
            of_sentence[id, document] += weight
        for document, count in Counter(document for _, document in places).items():
            of_document[document] += weight * count
    for document, length in lengths(study, of_document).items():
        of_document[document] /= math.sqrt(length + _SHORT_DOCUMENT)
    return of_sentence, of_document


def _telling_words(study: Study, text: str) -> dict[str, float]:
    """The text's words with the highest tf-idf², and their weights as a unit vector."""
    from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS  # slow to import

    words = (word for word in _WORD.findall(text.lower()) if word not in ENGLISH_STOP_WORDS)
    counts = Counter(word for word in words if not _OF_THE_FLOOR.fullmatch(word))
    total = count_sentences(study)
    matches = {
        word: count_sentences_with(study, word, of=total)
        for word, _ in counts.most_common(_MOST_LOOKED_UP)
    }
    weights = {
        word: counts[word] * math.log(1 + total / found) ** 2
        for word, found in matches.items()
        if 1 < found <= max(_COMMON_SHARE * total, _NEVER_COMMON)
    }
    chosen, budget = {}, _MOST_MATCHES
    for word in sorted(weights, key=weights.__getitem__, reverse=True)[:_MOST_TELLING]:
        if matches[word] <= budget:
            budget -= matches[word]
            chosen[word] = weights[word]
    length = math.hypot(*chosen.values())
    return {word: weight / length for word, weight in chosen.items()}
