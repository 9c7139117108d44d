"""A minimum cut of any directed graph, by SciPy's maximum flow.

SciPy takes 32-bit integers, and overflows in silence. One scale for all capacities would fit them,
but a single huge strength would then round the rest to nothing. So the flow is pushed in rounds:
each counts what is left in the finest unit that fits, until the cut is beyond doubt.
"""

import math

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.sparse.csgraph import maximum_flow

Floats = NDArray[np.float64]
Mask = NDArray[np.bool_]

SOURCE, SINK = -2, -1
"""The terminals are the last two nodes."""

RESOLUTION = 1e-9
"""Capacities are whole multiples of this. It is decimal, so that 0.1 + 0.2 ties with 0.3."""

_BITS = 29
_CEILING = 2 ** (_BITS + 1) - 1  # an edge and its reverse must fit in 31 bits together


def source_side(capacities: Floats, any_side: Mask) -> Mask:
    """The smallest source side among the minimum cuts. There is only one, whatever the order.

    `any_side` is the source side of some cut of finite cost. Other capacities may be infinite.
    """
    residual = np.rint(capacities / RESOLUTION)
    still_to_flow = _across(residual, any_side)
    while True:
        # No further flow can fill these edges, so no minimum cut crosses one.
        roomy = residual > still_to_flow
        side = _reached(roomy, SOURCE)
        if still_to_flow == 0 or (side | _reached(roomy.T, SINK)).all():
            return side

        unit = 2.0 ** max(math.frexp(still_to_flow)[1] - _BITS, 0)
        flow, cut = _push(np.minimum(residual / unit, _CEILING).astype(np.int32))
        residual -= flow * unit
        still_to_flow = _across(residual, cut)


def _push(capacities: NDArray[np.int32]) -> tuple[NDArray[np.int32], Mask]:
    """A maximum flow, and the source side of the cut that it fills."""
    size = len(capacities)
    result = maximum_flow(_sparse(capacities), size + SOURCE, size + SINK)
    flow = result.flow.toarray()
    cut = _reached(capacities > flow, SOURCE)
    if _across(capacities, cut) != result.flow_value:
        raise ArithmeticError("The cut's cost differs from the flow.")
    return flow, cut


def _sparse(dense: NDArray[np.int32]) -> csr_array:
    """Several times as fast as SciPy's own conversion, which would take as long as the flow."""
    size = len(dense)
    places = np.flatnonzero(dense > 0)
    row_starts = np.searchsorted(places, np.arange(size + 1) * size)
    structure = (places % size).astype(np.int32), row_starts.astype(np.int32)
    return csr_array((dense.ravel()[places], *structure), shape=dense.shape)


def _across(capacities: Floats | NDArray[np.int32], side: Mask) -> float:
    return float(capacities[side][:, ~side].sum(dtype=np.float64))


def _reached(edges: Mask, start: int) -> Mask:
    reached = np.zeros(len(edges), dtype=bool)
    reached[start] = True
    newest = reached
    while (newest := edges[newest].any(axis=0) & ~reached).any():
        reached |= newest
    return reached
