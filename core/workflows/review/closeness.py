"""From a speech to the news, and from a sentence to the speeches. Neither needs a model."""

import math
import re
from collections import Counter

from core.records.review import CloseSpeech, ListedSentence
from core.study import closeness
from core.study.file import Study
from core.study.sentence_rows import marked_sentences

NEWS_SENTENCES = 200
SPEECHES = 12

_WORD = re.compile(r"[^\W\d_]{3,}")
_MOST_LOOKED_UP = 300
_MOST_TELLING = 15
_COMMON_SHARE = 0.1
_MOST_MATCHES = 300_000  # each is scored, so this bounds the wait in a corpus of any size


def closest_news(study: Study, speech_id: int) -> list[int]:
    """The ids of sentences outside the debates, the closest first."""
    text = " ".join(sentence.text for sentence in marked_sentences(study, speech_id))
    words = _telling_words(study, text)
    return closeness.closest_news(study, words, NEWS_SENTENCES) if words else []


def closest_speeches(study: Study, sentence: ListedSentence) -> list[CloseSpeech]:
    words = _telling_words(study, sentence.text)
    return closeness.closest_speeches(study, words, sentence.document_id, SPEECHES) if words else []


def _telling_words(study: Study, text: str) -> list[str]:
    """Those with the highest tf-idf. One that the text dwells on comes up to three times."""
    counts = Counter(_WORD.findall(text.lower()))
    total = closeness.last_sentence(study)
    matches = {
        word: closeness.sentences_with(study, word, of=total)
        for word, _ in counts.most_common(_MOST_LOOKED_UP)
    }
    weights = {
        word: (1 + math.log(counts[word])) * math.log(total / found)
        for word, found in matches.items()
        if counts[word] < found <= max(_COMMON_SHARE * total, _MOST_TELLING)
    }
    chosen, budget = [], _MOST_MATCHES
    for word in sorted(weights, key=weights.__getitem__, reverse=True)[:_MOST_TELLING]:
        if matches[word] <= budget:
            budget -= matches[word]
            chosen += [word] * min(3, counts[word].bit_length())
    return chosen
