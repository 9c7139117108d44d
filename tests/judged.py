"""Small studies whose judgments are written as the keys that were pressed."""

from core.coding.judgments import Answer
from core.coding.rounds.protocol import Protocol
from core.coding.standards.gold import gold_labels
from core.coding.standards.settling import judged_sentences
from core.coding.store import blocks, rounds
from core.coding.store.codebook import load_codebook
from core.coding.store.evaluators import ensure_evaluator
from core.coding.store.judgments import add_answer
from core.corpus.documents import Article
from core.corpus.store.documents import add_articles, sentences_of

ONE_EACH = Protocol(topics=("ferry",), sentences=1, seed=41)


def judged_round(study, keys, protocol=ONE_EACH, guidelines="Be *brief*."):
    """Draw a round from new articles, and return the ids of its sentences.

    `keys` has a string for each evaluator, with a character for each sentence: a label's key,
    0 the flag, `?` still to be judged, and `-` not in their block.
    """
    with study.transaction():
        team = [ensure_evaluator(study, name) for name in keys]
        number = rounds.add_round(study, protocol, guidelines, team)
        articles = [_article(number, index) for index in range(len(next(iter(keys.values()))))]
        ids = [sentences_of(study, document)[1].id for document in add_articles(study, articles)]
        for sentence_id in ids:
            rounds.add_draw(study, number, sentence_id, "ferry")
        for evaluator_id, (name, pressed) in zip(team, keys.items(), strict=True):
            theirs = {id: key for id, key in zip(ids, pressed, strict=True) if key != "-"}
            blocks.assign(study, number, evaluator_id, theirs)
            for sentence_id, key in theirs.items():
                if key != "?":
                    judge(study, name, sentence_id, key)
    return ids


def judge(study, evaluator, sentence_id, key, note="", seconds=None):
    answer = Answer(load_codebook(study).parse(key), key == "0", note, seconds)
    add_answer(study, ensure_evaluator(study, evaluator), sentence_id, answer)


def sentence_text(index, round=1):
    return f"Ferry {round}{index:03} sails <b>late</b> & full."


def _article(round, index):
    return Article(
        key=f"doc-{round}-{index}",
        text=f"The 🚢 is in. {sentence_text(index, round)}",
        title="A licensed headline",
        source="Harbour Post",
        extra={"summary": "A licensed summary", "label": "a clash"},
    )


def standard_labels(study, standard, level):
    return gold_labels(judged_sentences(study), standard, level)
