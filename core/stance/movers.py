"""How speakers vote on a motion, given their own party and the party of whoever moved it."""

import math
from collections import defaultdict
from collections.abc import Iterable

from core.records.debate_scores import Hits
from core.records.debates import Side
from core.records.graph import MoverOdds
from core.stance.answers import mover_party_of, parties_of
from core.stance.learner import Known, Learner

_MOVER, _SAME_PARTY, _OTHER_PARTY = 0.95, 0.75, 0.25
"""The chances of support that are assumed before any vote is seen."""

_PRIOR_VOTES = 4
"""How many votes such an assumption is worth."""


def learn_mover_odds(learner: Learner, known: Known) -> MoverOdds:
    """Learn the odds of support for each pair of a speaker's party and the mover's.

    A rare pair is smoothed towards the mean of all same-party or all cross-party pairs.
    """
    movers = Hits()
    pairs: defaultdict[tuple[str, str], Hits] = defaultdict(Hits)
    for key in sorted(known):
        answers = learner.answers[key]
        parties, mover_party = parties_of(answers), mover_party_of(answers)
        for speaker, vote in answers.votes.items():
            support = Hits(vote is Side.SUPPORT, 1)
            if speaker == learner.debates[key].mover:
                movers += support
            elif mover_party and speaker in parties:
                pairs[parties[speaker], mover_party] += support

    same = _chance((it for (one, other), it in pairs.items() if one == other), _SAME_PARTY)
    unlike = _chance((it for (one, other), it in pairs.items() if one != other), _OTHER_PARTY)
    return MoverOdds(
        mover=_log_odds(_chance([movers], _MOVER)),
        same_party=_log_odds(same),
        other_party=_log_odds(unlike),
        pairs={
            (one, other): _log_odds(_chance([votes], same if one == other else unlike))
            for (one, other), votes in pairs.items()
        },
    )


def _chance(support: Iterable[Hits], prior: float) -> float:
    whole = sum(support, Hits())
    return (whole.right + _PRIOR_VOTES * prior) / (whole.total + _PRIOR_VOTES)


def _log_odds(chance: float) -> float:
    return math.log(chance / (1 - chance))
