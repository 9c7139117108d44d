"""Why a sentence got its label."""

from collections.abc import Mapping

from core.opinion.cues import FAMILIES, WORDING, measure, own_words, words_behind
from core.opinion.orientation import Lexicon
from core.opinion.regression import OPINION, POLARITY, NamedWeights, Question
from core.opinion.settings import WordClasses
from core.opinion.starter import starter, wording
from core.opinion.valence import valences_in
from core.records.arrays import Floats
from core.records.labels import Label
from core.records.opinions import POLARITIES, Cue, Explanation, OrientedWord
from core.text.tagging import Tagged, quoted

_MOST_CUES = 5
_MOST_WORDS = 4
_LEAST_WEIGHT = 0.02
_LEAST_VALENCE = 0.25

_NAMES_WHEN_LOW = {
    WORDING: "news wording",
    "length": "shortness",
    "positive balance": "negative balance",
}


def explain_by_cues(
    model: str, sentence: Tagged, weights: NamedWeights, predicted: Label | None
) -> Explanation:
    """A cue's weight is how far it moves the log-odds from those of an average sentence."""
    opinion, polarity = (_Pulls(question, sentence, weights) for question in (OPINION, POLARITY))
    side = POLARITIES.index(predicted) if predicted in POLARITIES else polarity.likeliest
    scores = {at: found.vader or found.textblob for at, found in valences_in(sentence).items()}
    return Explanation(
        model,
        for_opinion=opinion.towards(1),
        for_fact=opinion.towards(0),
        for_polarity=polarity.towards(side),
        oriented=_located(
            sentence, {at: s for at, s in scores.items() if abs(s) >= _LEAST_VALENCE}
        ),
    )


def explain_by_lexicon(
    model: str, sentence: Tagged, lexicon: Lexicon, classes: WordClasses, predicted: Label | None
) -> Explanation:
    entries = {at: entry for at, entry in enumerate(lexicon.entries_in(sentence)) if entry}
    sign = {Label.POSITIVE: 1, Label.NEGATIVE: -1, None: 0}.get(predicted, 0)
    cues = {
        Cue(f"{predicted} {entry.word_class}", sign * entry.orientation, (entry.word,))
        for entry in entries.values()
        if entry.word_class in classes.members
    }
    oriented = {at: entry.orientation for at, entry in entries.items() if entry.polarity}
    return Explanation(
        model,
        for_polarity=_weightiest(list(cues)),
        oriented=_located(sentence, oriented),
        note=f"The study doesn't keep the millions of features by which {model} tells fact from "
        "opinion. The oriented words are those of the study's lexicon.",
    )


class _Pulls:
    def __init__(self, question: Question, sentence: Tagged, weights: NamedWeights) -> None:
        measures = measure([sentence], wording())
        self._sentence = sentence
        self._cues = question.cues
        self._families: dict[str, list[int]] = {}
        for row, cue in enumerate(question.cues):
            self._families.setdefault(FAMILIES.get(cue, cue), []).append(row)
        self._values = question.select(measures)[0]
        self._terms = starter(question).terms(measures)[0]
        self._pulls: Floats = self._terms[:, None] * question.unnamed(weights)
        self.likeliest = int(self._pulls.sum(axis=0).argmax())

    def towards(self, column: int) -> tuple[Cue, ...]:
        """The cues for one class against the mean of the others."""
        own = self._pulls[:, column]
        others = (self._pulls.sum(axis=1) - own) / (self._pulls.shape[1] - 1)
        pulls = own - others
        return _weightiest(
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


def _weightiest(cues: list[Cue]) -> tuple[Cue, ...]:
    cues.sort(key=lambda cue: (-cue.weight, cue.words))
    return tuple(cue for cue in cues[:_MOST_CUES] if cue.weight >= _LEAST_WEIGHT)


def _located(sentence: Tagged, scores: Mapping[int, float]) -> tuple[OrientedWord, ...]:
    spans = sentence.spans()
    return tuple(OrientedWord(*spans[at], score) for at, score in scores.items())
