"""Why a sentence got its label.

A regression's single weights offset each other, and many go to words that mean nothing alone. So a
cue is named only where it is in the sentence and pulls the way that a reader would expect. The
others are summed as one with the intercept, so that all the cues add up to the log-odds.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from math import sqrt

from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

from core.coding.codebook.labels import Coarse, Meaning
from core.coding.codebook.questions import Question
from core.models.opinion.cues import CHARGED, FAMILIES, WORDING, measure, own_words, words_behind
from core.models.opinion.orientation import Lexicon, valences, valences_in
from core.models.opinion.regression import OPINION, POLARITY, CueTask, NamedWeights
from core.models.opinion.starter import starter, wording
from core.models.opinion.vocabulary import WORD_LISTS
from core.models.predictions import POLARITIES, Cue, Explanation, OrientedWord
from core.models.settings import WordClasses
from core.text.tagging import Tagged, quoted

MOST_SIDES = 5
"""The most labels of a set to explain."""
MOST_CUES = 5
_MOST_WORDS = 4
_LEAST_WEIGHT = 0.02
_LEAST_VALENCE = 0.25
_LEAST_LEAN = 0.05
"""In log-odds, of a word that is commoner in editorials or in news."""

THE_REST = "all else, with the model's own lean"
_QUOTED = "share in quotation marks"
_STANCE = ("obligation", "hypothetical modals", "I and me", "we and us", "you", "negation")
_EMPHASIS = ("hedges", "stance adverbs", "degree", "universals")
_SPEAKS_FOR = {
    Coarse.OPINION: {*_STANCE, *_EMPHASIS, "question marks", "exclamation marks", "adjectives"},
    Coarse.FACT: {"reporting verbs", "dates", "amounts", "numbers", "names", "past tense"},
}
"""The counted cues that a reader takes as signs of each side."""

_STOP_WORDS = frozenset[str](ENGLISH_STOP_WORDS) - {"bill", "fire", "interest", "system", "serious"}
_STOP_WORDS |= {"s", "t", "did", "does", "just", "like"}
SMALL_WORDS = _STOP_WORDS.difference(*(WORD_LISTS[it] for it in (*_STANCE, *_EMPHASIS)))
"""English words that say nothing of a sentence's subject or of its writer's stance."""


def explain_by_cues(sentence: Tagged, weights: NamedWeights, meaning: str | None) -> Explanation:
    """Explain a label. A cue's weight is how far it moves the log-odds from an average sentence."""
    scores = {at: found.vader or found.textblob for at, found in valences_in(sentence).items()}
    oriented = {
        at: score
        for at, score in sorted(scores.items(), key=lambda it: -abs(it[1]))
        if abs(score) >= _LEAST_VALENCE and sentence.words[at] not in _STOP_WORDS
    }
    cues = _for_and_against(sentence, weights, [sentence.words[at] for at in oriented])
    if meaning == Meaning.FACT:
        cues = dict(reversed(cues.items()))
    elif meaning in POLARITIES:
        pulls = _pulls(POLARITY, sentence, weights, meaning)
        cues[meaning] = weightiest([_for_polarity(sentence, meaning, pulls[CHARGED], oriented)])
    return Explanation(cues, _located(sentence, dict(sorted(oriented.items()))))


def _pulls(task: CueTask, sentence: Tagged, weights: NamedWeights, own: str) -> dict[str, float]:
    """How far each family of cues pulls towards one class, against the mean of the others."""
    terms = starter(task).terms(measure([sentence], wording()))[0]
    contrast = [1 if each == own else -1 / (len(task.classes) - 1) for each in task.classes]
    pulls: dict[str, float] = {}
    for cue, pull in zip(task.terms, terms * (task.unnamed(weights) @ contrast), strict=True):
        family = FAMILIES.get(cue, cue)
        pulls[family] = pulls.get(family, 0) + float(pull)
    return pulls


def _for_and_against(
    sentence: Tagged, weights: NamedWeights, charged: Sequence[str]
) -> dict[str, tuple[Cue, ...]]:
    """The cues for opinion and for fact. No word stands on both sides."""
    pulls, leans = _pulls(OPINION, sentence, weights, Coarse.OPINION), _leans(sentence, weights)
    total = sum(pulls.values())
    side_of: dict[str, Coarse] = {}
    if (net := pulls.pop(CHARGED) + sum(leans.get(it, 0) for it in {*charged})) > 0 or not charged:
        pulls, side_of = {CHARGED: net, **pulls}, dict.fromkeys(charged, Coarse.OPINION)
        leans = {word: lean for word, lean in leans.items() if word not in charged}
    sides: dict[str, list[Cue]] = {Coarse.OPINION: [], Coarse.FACT: []}

    def free(side: Coarse, words: Iterable[str]) -> list[str]:
        return [word for word in words if side_of.setdefault(word, side) is side]

    for family, pull in pulls.items():
        side = Coarse.OPINION if pull > 0 else Coarse.FACT
        counted = words_behind(family, sentence) if family in _SPEAKS_FOR[side] else []
        if words := free(side, charged if family == CHARGED else counted):
            sides[side].append(Cue(family, abs(pull), _spelled(sentence, words)))
        elif side is Coarse.FACT and family == CHARGED and not charged:
            sides[side].append(Cue("no strongly charged word", -pull))
        elif side is Coarse.FACT and family == _QUOTED and any(quoted(sentence)):
            sides[side].append(Cue("a quotation", -pull))
    least = _LEAST_LEAN / (len(sentence.sentences) or 1)
    for side, sign, genre in ((Coarse.OPINION, 1, "editorials"), (Coarse.FACT, -1, "news")):
        ranked = sorted(leans, key=lambda word: -abs(leans[word]))
        if words := free(side, (word for word in ranked if sign * leans[word] >= least)):
            weight = sign * sum(leans[word] for word in words)
            sides[side].append(Cue(f"words commoner in {genre}", weight, _spelled(sentence, words)))

    sides = {side: list(weightiest(cues)[: MOST_CUES - 1]) for side, cues in sides.items()}
    for_opinion, for_fact = (sum(cue.weight for cue in cues) for cues in sides.values())
    rest = total - for_opinion + for_fact
    sides[Coarse.OPINION if rest > 0 else Coarse.FACT].append(Cue(THE_REST, abs(rest)))
    return {side: weightiest(cues) for side, cues in sides.items()}


def _leans(sentence: Tagged, weights: NamedWeights) -> dict[str, float]:
    """Each word's part in the pull of the wording towards opinion, but for the small words."""
    slope = weights[Coarse.OPINION][WORDING] - weights[Coarse.FACT][WORDING]
    slope /= starter(OPINION).deviations[OPINION.cues.index(WORDING)]
    parts, leans = sentence.sentences or [sentence], defaultdict[str, float](float)
    for part in parts:
        known = [word for word in own_words(part, quoted(part)) if word in wording()]
        for word in known:
            leans[word] += float(slope) * wording()[word] / sqrt(len(known)) / len(parts)
    return {word: lean for word, lean in leans.items() if word not in _STOP_WORDS}


def _for_polarity(sentence: Tagged, side: str, weight: float, oriented: Mapping[int, float]) -> Cue:
    """A word that a negation has turned round is shown with one."""
    sign, words = (side == Meaning.POSITIVE) - (side == Meaning.NEGATIVE), []
    for at, score in oriented.items():
        if sign * score > 0:
            usual = valences()[word := sentence.words[at]]
            words.append("not " * (score * (usual.vader or usual.textblob) < 0) + word)
    if not sign:
        return Cue("little praise or blame on balance", weight)
    return Cue(
        f"{side} words" if words else f"mildly {side} wording", weight, _spelled(sentence, words)
    )


def _spelled(sentence: Tagged, words: Iterable[str]) -> tuple[str, ...]:
    """The first few, with the capitals that they have in the text."""
    spans = dict(zip(sentence.words, sentence.spans(), strict=True))
    found = (sentence.text[slice(*spans[it])] if it in spans else it for it in words)
    return tuple(dict.fromkeys(found))[:_MOST_WORDS]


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


def weightiest(cues: list[Cue], least: float = _LEAST_WEIGHT) -> tuple[Cue, ...]:
    cues.sort(key=lambda cue: (-cue.weight, cue.words))
    return tuple(cue for cue in cues[:MOST_CUES] if cue.weight >= least)


def _located(sentence: Tagged, scores: Mapping[int, float]) -> tuple[OrientedWord, ...]:
    spans = sentence.spans()
    return tuple(OrientedWord(*spans[at], score) for at, score in scores.items())
