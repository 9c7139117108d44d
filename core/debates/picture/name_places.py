"""Finding room for names: inside the speaker's lane, and clear of every mark and other name."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from core.statistics.bootstrap import Floats, Integers, Mask

ROOM_FOR_EVERYONE = 2600
"""Square pixels for each speaker, below which naming everyone would be clutter."""
ROOM_IN_A_CROWD = 4500
"""Square pixels for each name of someone who matters."""

_RIM = 3.5
"""How far the ring of a wrong speaker stands out from their mark."""
_ELBOW_ROOM = 4
"""A name with no line keeps this far from other marks, so that it can't read as theirs."""
_DISTANCES = (0.0, 7.0, 16.0, 28.0, 44.0, 64.0)
_ANGLES = np.radians([0, 180, 90, 270, *(at for at in range(18, 360, 18) if at % 90)])
_WAYS = np.tile(np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)]), (len(_DISTANCES), 1))
_GAPS = np.repeat(_DISTANCES, len(_ANGLES))
"""With `_WAYS`, the distance and direction of each position to try, the nearest first."""

Box = tuple[float, float, float, float]
"""Left, top, right and bottom."""


@dataclass(frozen=True, slots=True)
class NameSpot:
    box: Box
    leader: Box | None
    """The two ends of a line from the mark, for a name that stands apart from it."""


@dataclass(frozen=True, slots=True)
class _Options:
    """The places for one name that are inside its lane. Those that cover no mark come first."""

    boxes: Floats
    leaders: Floats
    clear: list[list[int]]
    """For each that covers no mark, the pixels of its box and then of the box around its line."""


class NameSpots:
    """Places the names. Each speaker's options are cached, so that this fits in a slider's step."""

    def __init__(
        self,
        points: Floats,
        radii: Floats,
        bounds: Sequence[Box],
        size_of: Callable[[int], tuple[float, float]],
        area: float,
        titles: Sequence[Box] = (),
    ) -> None:
        """`bounds` has each speaker's lane, and `size_of` measures the name at a place."""
        self._points, self._radii, self._reach = points, radii, radii + _RIM
        self._bounds, self._size_of = np.array(bounds), size_of
        self._is_roomy = area / len(points) >= ROOM_FOR_EVERYONE
        self._most = max(int(area / ROOM_IN_A_CROWD), 3)
        width, height = np.maximum(self._bounds[:, 2:].max(axis=0), 0).astype(int) + 1
        self._titled = np.zeros((height, width), dtype=bool)
        for left, top, right, bottom in _pixels(np.array(titles).reshape(-1, 4)).tolist():
            self._titled[top:bottom, left:right] = True
        self._known: dict[int, _Options] = {}
        self._last: tuple[Sequence[int], dict[int, NameSpot]] | None = None

    def assign(self, wanted: Sequence[int], is_first_needed: bool = False) -> dict[int, NameSpot]:
        """Name those who are wanted and then, unless it is crowded, the most talkative.

        A name that is needed may cover a mark, if there is no other way. Where there is room
        for everyone, names stay where they were unless a newly wanted one is missing.
        """
        if self._last:
            before, spots = self._last
            is_enough = self._is_roomy and {*wanted[:1], *{*wanted} - {*before}} <= spots.keys()
            if wanted == before or is_enough:
                return spots
        order = wanted[: self._most]
        if self._is_roomy:
            talkative = np.argsort(-self._radii, kind="stable").tolist()
            order = list(dict.fromkeys([*wanted, *talkative]))
        spots, taken = {}, self._titled.copy()
        for place in order:
            if spot := self._take(place, taken, is_first_needed and place in wanted[:1]):
                spots[place] = spot
        self._last = wanted, spots
        return spots

    def _take(self, place: int, taken: Mask, is_needed: bool) -> NameSpot | None:
        if place not in self._known:
            self._known[place] = self._options(place)
        options = self._known[place]
        free = (
            index
            for index, (left, top, right, bottom, x, y, far_x, far_y) in enumerate(options.clear)
            if not (taken[top:bottom, left:right].any() or taken[y:far_y, x:far_x].any())
        )
        if (best := next(free, 0 if is_needed and len(options.boxes) else None)) is None:
            return None
        box, leader = options.boxes[best : best + 1], options.leaders[best : best + 1]
        has_line = bool((leader[0, :2] != leader[0, 2:]).any())
        for left, top, right, bottom in _pixels(np.vstack([box, leader])).tolist():
            taken[top:bottom, left:right] = True
        return NameSpot(tuple(box[0].tolist()), tuple(leader[0].tolist()) if has_line else None)

    def _options(self, place: int) -> _Options:
        point, lane, half = (
            self._points[place],
            self._bounds[place],
            np.array(self._size_of(place)) / 2,
        )
        ends = point + _WAYS * (self._reach[place] + _GAPS)[:, None]
        centres = ends + np.sign(_WAYS.round(6)) * half
        is_in_view = np.all(lane[:2] <= point) and np.all(point <= lane[2:])
        fits = np.hstack([centres - half >= lane[:2], centres + half <= lane[2:]])
        inside = np.flatnonzero(np.logical_and(fits.all(axis=1), is_in_view))
        is_clear = self._is_clear(place, centres[inside], half, inside)
        inside = inside[np.argsort(~is_clear, kind="stable")]

        starts = point + _WAYS * (self._reach[place] - _RIM / 2 * (_GAPS > 0))[:, None]
        boxes = np.hstack([centres - half, centres + half])[inside]
        leaders = np.hstack([starts, ends])[inside]
        pixels = np.hstack([_pixels(boxes), _pixels(leaders)])
        return _Options(boxes, leaders, pixels[: is_clear.sum()].tolist())

    def _is_clear(self, place: int, centres: Floats, half: Floats, tried: Integers) -> Mask:
        """Whether each name covers no other mark, and its line runs through none."""
        offsets, ways, gaps = self._points - self._points[place], _WAYS[tried], _GAPS[tried]
        span = self._reach[place] + _GAPS[-1] + 2 * half + self._reach.max() + _ELBOW_ROOM
        near = np.flatnonzero(np.all(np.abs(offsets) < span, axis=1))
        near = near[near != place]
        across, down = (
            np.maximum(np.abs(self._points[near, axis] - centres[:, [axis]]) - half[axis], 0)
            for axis in (0, 1)
        )
        least = self._reach[near] + np.where(gaps, 0, _ELBOW_ROOM)[:, None]
        along, aside = ways @ offsets[near].T, (ways[:, ::-1] * [1, -1]) @ offsets[near].T
        is_passed = (along > 0) & (along < (self._reach[place] + gaps)[:, None])
        is_crossed = is_passed & (np.abs(aside) < self._radii[near] + 0.5)
        return np.asarray(~np.any((across**2 + down**2 < least**2) | is_crossed, axis=1))


def _pixels(corners: Floats) -> Integers:
    """The whole pixels around each pair of opposite corners."""
    ends = corners[:, :2], corners[:, 2:]
    around = np.hstack([np.floor(np.minimum(*ends)), np.ceil(np.maximum(*ends))])
    return np.asarray(np.maximum(around, 0), dtype=np.int64)
