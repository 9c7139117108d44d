"""How much a label of each speaker would settle, from a debate's links and its labels so far.

The links are read as a Gaussian field over the speakers' sides. A label is worth the variance that
it removes from the sum of the sides, in which a speaker counts for less the surer they are already.
The constants were chosen on ConVote's training debates, and on no others.
"""

from collections.abc import Mapping

import numpy as np
from threadpoolctl import ThreadpoolController

from core.debates.debate import Side
from core.debates.graph import DebateGraph, LinkKind
from core.debates.stance.network import NetworkBuilder

_REFERENCE, _MOST_REFERENCES, _PARTY, _ALONE = 0.3, 2.0, 4.0, 0.1
_TELLING_WORDS, _FEW_WORDS = 300, 50
"""The less that someone says, the less their label tells about the others."""
_SURENESS = 2.0
_THREADS = ThreadpoolController()


def worth_of_labels(graph: DebateGraph, words: Mapping[str, int]) -> dict[str, float]:
    """For each unlabelled speaker, given how many words each says."""
    builder = NetworkBuilder(graph)
    references = np.minimum(builder.weights(LinkKind.REFERENCE, 0.0), _MOST_REFERENCES)
    fellows = builder.weights(LinkKind.PARTY, 0.0) > 0
    links = _REFERENCE * references + _PARTY * fellows / len(graph.nodes)
    noise = np.array([_TELLING_WORDS / (words[who] + _FEW_WORDS) for who in builder.speakers])
    signs = {Side.SUPPORT: 1.0, Side.OPPOSE: -1.0, None: 0.0}
    seen = np.array([signs[graph.labels.get(who)] for who in builder.speakers])

    precision = np.diag(links.sum(axis=1) + _ALONE + np.abs(seen) / noise) - links
    with _THREADS.limit(limits=1):  # more would spin on afterwards, and slow the next label
        covariance = np.linalg.inv(precision)
        doubt = np.exp(-_SURENESS * (covariance @ (seen / noise)) ** 2)
        worth = (covariance @ doubt) ** 2 / (covariance.diagonal() + noise)
    return {who: float(worth[place]) for who, place in builder.places.items() if not seen[place]}
