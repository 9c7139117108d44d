"""Minimum cuts of directed graphs, by SciPy's maximum flow.

SciPy takes 32-bit integers, and overflows in silence. One scale for all capacities would fit them,
but a single huge strength would then round the rest to nothing. So the flow is pushed in rounds:
each counts what is left in the finest unit that fits, until the cut is beyond doubt.

A call to SciPy costs more than a small graph's flow, so graphs of one size are solved as a stack.
Every array here has the graphs along its first axis.
"""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.sparse.csgraph import maximum_flow

from core.statistics.bootstrap import Floats, Mask

_Whole = NDArray[np.int32]

SOURCE, SINK = -2, -1
"""The terminals are a graph's last two nodes."""

RESOLUTION = 1e-9
"""Capacities are whole multiples of this. It is decimal, so that 0.1 + 0.2 ties with 0.3."""

_BITS = 29
_CEILING = 2 ** (_BITS + 1) - 1  # an edge and its reverse must fit in 31 bits together


def source_sides(capacities: Floats, guesses: Mask) -> Mask:
    """The smallest source side among each graph's minimum cuts: the same in any order of nodes.

    A guess is the source side of any cut. A cheap one saves rounds.
    """
    residual = np.rint(capacities / RESOLUTION)
    still_to_flow = _across(residual, guesses)
    while True:
        # No further flow can fill these edges, so no minimum cut crosses one.
        roomy = residual > still_to_flow
        sides = _reached(roomy, SOURCE)
        is_settled = (sides | _reached(roomy.mT, SINK)).all(axis=1)
        if (is_settled | (still_to_flow.ravel() == 0)).all():
            return sides

        units = 2.0 ** np.maximum(np.frexp(still_to_flow)[1] - _BITS, 0)
        coarse = np.minimum(residual / units, _CEILING).astype(np.int32)
        flows = _maximum_flows(coarse)
        cuts = _reached(coarse > flows, SOURCE)
        if (_across(coarse, cuts).ravel() != flows[:, SOURCE].sum(axis=1)).any():
            raise ArithmeticError("A cut's cost differs from its flow.")
        residual -= flows * units
        still_to_flow = _across(residual, cuts)


def _maximum_flows(capacities: _Whole) -> _Whole:
    """The flow along each edge, and its negative against it."""
    count, size, _ = capacities.shape
    joined = _joined(capacities)
    nodes = joined.shape[0]
    flow = maximum_flow(joined, nodes + SOURCE, nodes + SINK).flow

    used = np.flatnonzero(flow.data[: flow.indptr[count * size]] > 0)
    graphs, tails = np.divmod(np.searchsorted(flow.indptr, used, side="right") - 1, size)
    heads = flow.indices[used] % size
    flows = np.zeros_like(capacities)
    flows[graphs, tails, heads] = flow.data[used]
    flows[graphs, heads, tails] = -flow.data[used]
    return flows


def _joined(capacities: _Whole) -> csr_array:
    """The graphs side by side, then an empty one whose terminals serve them all.

    Built by hand, since SciPy's conversions would take as long as the flow.
    """
    count, size, _ = capacities.shape
    nodes = (count + 1) * size
    places = np.flatnonzero(capacities > 0).astype(np.int32)
    tails = places // size
    heads = places - tails * size
    heads += np.where(heads == size + SINK, count, tails // size) * size

    amounts = np.append(capacities.ravel()[places], np.full(count, _CEILING, dtype=np.int32))
    heads = np.append(heads, np.arange(1, count + 1) * size + SOURCE)
    starts = np.searchsorted(tails, np.arange(nodes + 1, dtype=np.int32))
    starts[nodes + SINK :] += count
    structure = heads.astype(np.int32), starts.astype(np.int32)
    return csr_array((amounts, *structure), shape=(nodes, nodes))


def _across(capacities: Floats | _Whole, sides: Mask) -> Floats:
    """What each cut costs, in a shape that broadcasts against the capacities."""
    inside = sides.astype(np.float64)
    return inside[:, np.newaxis, :] @ capacities @ (1 - inside)[:, :, np.newaxis]


def _reached(edges: Mask, start: int) -> Mask:
    reached = np.zeros(edges.shape[:2], dtype=bool)
    reached[:, start] = True
    newest = edges[:, start]
    while (newest := newest & ~reached).any():
        reached |= newest
        newest = np.logical_or.reduce(edges & newest[:, :, np.newaxis], axis=1)
    return reached
