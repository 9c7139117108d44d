"""A made-up corpus in which opinions and facts are easy to tell apart."""

import random

from core.base.progress import silent
from core.coding.codebook.questions import DEFAULT_QUESTION
from core.models.opinion.articles import training_sample
from core.models.opinion.orientation import MeetingTotals, bundled_adjectives, count_meetings
from core.models.settings import DEFAULTS
from core.models.training_data import LabelledSentence, TaggedSentence, TrainingData, TypedArticle
from core.text.tagging import tag

THINGS = ["ferry", "bridge", "harbour", "library", "levy", "tram", "school", "market"]
DAYS = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday"]
GOOD = ["good", "wonderful", "excellent", "great"]
BAD = ["bad", "terrible", "awful", "cruel"]


def fact(chooser):
    thing, day, count = chooser.choice(THINGS), chooser.choice(DAYS), chooser.randrange(10**6)
    return f"Officials said on {day} that the {thing} plan had cost {count} dollars."


def opinion(chooser, is_positive=None):
    is_positive = chooser.random() < 0.5 if is_positive is None else is_positive
    first, second = chooser.sample(GOOD if is_positive else BAD, 2)
    verb = "cherish" if is_positive else "scrap"
    thing, other, third = chooser.sample(THINGS, 3)
    return (
        f"Surely we should {verb} this {first} and {second} {thing} plan, "
        f"whatever our {other} or {third} needs."
    )


def article_sentences(number, count=6):
    """Odd numbers are opinions."""
    chooser = random.Random(number)
    return [(opinion if number % 2 else fact)(chooser) for _ in range(count)]


def typed_articles(count=30):
    return [
        TypedArticle(number, bool(number % 2), list(map(tag, article_sentences(number))))
        for number in range(1, count + 1)
    ]


def to_classify(text, id=0, document=0, topic=""):
    return TaggedSentence(id, document, text, topic)


def examples(pairs):
    """From (text, label), each in a document of its own."""
    return [
        LabelledSentence(to_classify(text, id, 1000 + id), (label,))
        for id, (text, label) in enumerate(pairs, 1)
    ]


class MadeUpData(TrainingData):
    def __init__(self, articles=None, labelled=(), settings=DEFAULTS, question=DEFAULT_QUESTION):
        super().__init__(labelled, question, settings, silent)
        self._articles = typed_articles() if articles is None else articles
        self._sentences = [s for article in self._articles for s in article.sentences]

    def articles(self):
        return training_sample(self._articles, (), seed=0).articles

    def lexicon(self):
        return self.shared(MadeUpData._learn)

    def _learn(self):
        return learn_lexicon(self._sentences, bundled_adjectives())

    def opinions(self):
        return self._sentences

    def search(self, phrase):
        return [a.id for a in self._articles if any(phrase in s.text for s in a.sentences)]


def learn_lexicon(sentences, seeds, skip_negated=False):
    totals = MeetingTotals([seeds])
    totals.add(count_meetings(sentences, [seeds], skip_negated))
    return totals.lexicon()
