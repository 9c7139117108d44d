"""Debates of random words, in which side, party and agreement each leave a noisy trace."""

import random
from dataclasses import replace

from core.records.debates import Answers, Debate, Mention, RecordedDebate, Side, Speech
from core.records.graph import StanceModel
from core.records.progress import silent
from core.stance.predicting import predict_graphs

FILLER = [f"word{number}" for number in range(40)]


def debate(key, corpus="Council", speakers=10, parties=("Blue", "Red"), split=None):
    rng = random.Random(key)
    names = [f"Member {number}" for number in range(speakers)]
    party = {name: parties[place % len(parties)] for place, name in enumerate(names) if parties}
    vote = {name: list(Side)[(place + (place % 5 == 4)) % 2] for place, name in enumerate(names)}
    speeches = []
    for place, name in enumerate([*names, *names[:3]]):
        heard = vote[name] if rng.random() < 0.85 else vote[name].other
        other = rng.choice(names)
        tokens = [
            *["i", heard.value, "this", "bill"],
            *rng.choices(FILLER, k=8),
            *[party.get(name, "our").lower(), "values", "."],
            "thanks" if vote[other] is vote[name] else "shame",
            "colleague",
        ]
        mention = Mention(other, 0, 0, len(tokens))
        speeches.append(Speech(f"{key}-{place}", name, " ".join(tokens), tuple(tokens), (mention,)))
    return RecordedDebate(Debate(key, corpus, tuple(speeches), split=split), Answers(vote, party))


def corpus(size, name="Council", **shape):
    return [debate(f"{name} {number}", name, **shape) for number in range(size)]


def copy_of(recorded, key, **changes):
    """As a second import gives it: in capitals, and without its last speech."""
    speeches = tuple(
        replace(each, key=f"{key}-{each.key}", text=each.text.upper())
        for each in recorded.debate.speeches[:-1]
    )
    return replace(recorded, debate=replace(recorded.debate, key=key, speeches=speeches, **changes))


def without_votes(recorded):
    return replace(recorded, answers=replace(recorded.answers, votes={}))


def graphs(recorded, model=StanceModel.TUNED, true_party=False, progress=silent):
    predicted = predict_graphs(
        recorded, model, true_party=true_party, bill_words=["bill"], seed=0, progress=progress
    )
    return {graph.debate: graph for graph in predicted}
