"""Debates of random words, in which side, party and agreement each leave a noisy trace."""

import random
from dataclasses import replace

from core.base.progress import silent
from core.debates.debate import Debate, GroundTruth, Mention, RecordedDebate, Side, Speech
from core.debates.stance.examples import classified
from core.debates.stance.graphs import link_scores, predict_graphs
from core.debates.stance.registry import STANCE_MODELS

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
    return RecordedDebate(
        Debate(key, corpus, tuple(speeches), split=split), GroundTruth(vote, party)
    )


def moved(key, side, speakers=6):
    """Member 0 (Blue) or 1 (Red) moves, and their party supports. The words tell only party."""
    recorded = debate(key, speakers=speakers)
    parties, mover = recorded.ground_truth.parties, f"Member {side}"
    votes = {
        who: Side.SUPPORT if it == parties[mover] else Side.OPPOSE for who, it in parties.items()
    }
    speeches = tuple(
        replace(it, tokens=(parties[it.speaker].lower(), "values"), mentions=())
        for it in recorded.debate.speeches
    )
    return RecordedDebate(
        replace(recorded.debate, speeches=speeches, mover=mover),
        GroundTruth(votes, parties, parties[mover]),
    )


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
    return replace(recorded, ground_truth=replace(recorded.ground_truth, votes={}))


def noisy_scores(recorded, noise=1.5):
    """Log-odds from a model that is right about three times in four."""
    rng = random.Random(0)
    return {
        each.debate.key: {
            speaker: rng.gauss(1 if vote is Side.SUPPORT else -1, noise)
            for speaker, vote in each.ground_truth.votes.items()
        }
        for each in recorded
    }


def _keyword_scores(recorded):
    """What an imported model might say, having read only the words."""
    scores = {}
    for each in recorded:
        for speech in classified(each.debate):
            score = speech.tokens.count("support") - speech.tokens.count("oppose")
            scores.setdefault(each.debate.key, {})[speech.speaker] = float(score)
    return scores


def graphs(recorded, model="tuned", true_party=False, progress=silent, scores=None, **more):
    """A model that is not registered is an imported one."""
    options = {"true_party": true_party, "bill_words": ["bill"], "seed": 0, "progress": progress}
    if model in STANCE_MODELS:
        predicted = predict_graphs(recorded, model, **options, **more)
    else:
        predicted = link_scores(recorded, model, scores or _keyword_scores(recorded), **options)
    return {graph.debate: graph for graph in predicted}
