"""Why a sentence got its label."""

from collections.abc import Mapping
from dataclasses import replace

from core.coding.codebook.labels import Coarse, Meaning
from core.coding.codebook.questions import Question
from core.models.opinion.cues import FAMILIES, WORDING, measure, own_words, words_behind
from core.models.opinion.orientation import Lexicon, valences_in
from core.models.opinion.regression import OPINION, POLARITY, CueTask, NamedWeights
from core.models.opinion.starter import starter, wording
from core.models.predictions import POLARITIES, Cue, Explanation, OrientedWord
from core.models.settings import WordClasses
from core.statistics.bootstrap import Floats
from core.text.tagging import Tagged, quoted

MOST_SIDES = 5
"""The most labels of a set to explain."""
MOST_CUES = 5
_MOST_WORDS = 4
_LEAST_WEIGHT = 0.02
_LEAST_VALENCE = 0.25

_NAMES_WHEN_LOW = {
    WORDING: "news wording",
    "length": "shortness",
    "positive balance": "negative balance",
}


def explain_by_cues(sentence: Tagged, weights: NamedWeights, meaning: str | None) -> Explanation:
    """Explain a label.

    A cue's weight is how far it moves the log-odds from the average sentence.
    """
    opinion = _Pulls(OPINION, sentence, weights)
    cues: dict[str, tuple[Cue, ...]] = {
        Coarse.OPINION: opinion.towards(1),
        Coarse.FACT: opinion.towards(0),
    }
    if meaning == Meaning.FACT:
        cues = dict(reversed(cues.items()))
    elif meaning in POLARITIES:
        cues[meaning] = _Pulls(POLARITY, sentence, weights).towards(POLARITIES.index(meaning))[:1]
    scores = {at: found.vader or found.textblob for at, found in valences_in(sentence).items()}
    oriented = {at: score for at, score in scores.items() if abs(score) >= _LEAST_VALENCE}
    return Explanation(cues, _located(sentence, oriented))


def explain_by_lexicon(
    model: str, sentence: Tagged, lexicon: Lexicon, classes: WordClasses, meaning: str | None
) -> Explanation:
    entries = {at: entry for at, entry in enumerate(lexicon.entries_in(sentence)) if entry}
    sign = (meaning == Meaning.POSITIVE) - (meaning == Meaning.NEGATIVE)
    cues = {
        Cue(f"{meaning} {entry.word_class}", sign * entry.orientation, (entry.word,))
        for entry in entries.values()
        if entry.word_class in classes.members
    }
    oriented = {at: entry.orientation for at, entry in entries.items() if entry.polarity}
    return Explanation(
        {str(meaning): weightiest(list(cues))[:1]} if sign else {},
        _located(sentence, oriented),
        note=f"The study doesn't keep the millions of features by which {model} tells fact from "
        "opinion. The oriented words are those of the study's lexicon.",
    )


def in_labels(why: Explanation, question: Question, predicted: str) -> Explanation:
    """Put the cues for each meaning under its label. Where none fits, under the predicted one."""
    cues: dict[str, tuple[Cue, ...]] = {}
    for meaning, found in why.cues.items():
        label = question.from_meaning(meaning) or predicted
        if question.meaning(label) != Meaning.FACT or meaning == Meaning.FACT:
            cues[label] = cues.get(label, ()) + found
    return replace(why, cues=cues)


class _Pulls:
    def __init__(self, task: CueTask, sentence: Tagged, weights: NamedWeights) -> None:
        measures = measure([sentence], wording())
        self._sentence = sentence
        self._cues = task.cues
        self._families: dict[str, list[int]] = {}
        for row, cue in enumerate(task.cues):
            self._families.setdefault(FAMILIES.get(cue, cue), []).append(row)
        self._values = task.select(measures)[0]
        self._terms = starter(task).terms(measures)[0]
        self._pulls: Floats = self._terms[:, None] * task.unnamed(weights)

    def towards(self, column: int) -> tuple[Cue, ...]:
        """The cues for one class against the mean of the others."""
        own = self._pulls[:, column]
        others = (self._pulls.sum(axis=1) - own) / (self._pulls.shape[1] - 1)
        pulls = own - others
        return weightiest(
            [self._cue(name, rows, pulls[rows].sum()) for name, rows in self._families.items()]
        )

    def _cue(self, name: str, rows: list[int], weight: float) -> Cue:
        is_high = self._terms[rows].sum() > 0
        if name == WORDING:
            words = self._worded(1 if is_high else -1)
        else:
            found = (word for row in rows for word in words_behind(self._cues[row], self._sentence))
            words = tuple(dict.fromkeys(found))
        if not self._values[rows].any():
            name = f"{name}: none"
        elif not is_high:
            name = _NAMES_WHEN_LOW.get(name, f"{name}: below average")
        return Cue(name, float(weight), words[:_MOST_WORDS])

    def _worded(self, sign: int) -> tuple[str, ...]:
        words = own_words(self._sentence, quoted(self._sentence))
        pulls = {word: sign * wording().get(word, 0) for word in words}
        return tuple(sorted((word for word in words if pulls[word] > 0), key=lambda w: -pulls[w]))


def weightiest(cues: list[Cue], least: float = _LEAST_WEIGHT) -> tuple[Cue, ...]:
    cues.sort(key=lambda cue: (-cue.weight, cue.words))
    return tuple(cue for cue in cues[:MOST_CUES] if cue.weight >= least)


def _located(sentence: Tagged, scores: Mapping[int, float]) -> tuple[OrientedWord, ...]:
    spans = sentence.spans()
    return tuple(OrientedWord(*spans[at], score) for at, score in scores.items())
