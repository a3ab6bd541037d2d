"""Which X values are the same: 0.3 and 0.1 + 0.2 are one level."""

import math
from itertools import pairwise

import numpy as np

from xlregress.core.lazy import cached_property
from xlregress.core.numbers import Floats, Indices, Mask


def same_level(first: Floats, second: Floats | float) -> Mask:
    """Whether two values are within 4 units in the last place of each other."""
    half_of_larger = np.maximum(np.abs(first), np.abs(second)) / 2  # the largest has no spacing
    result: Mask = np.abs(first - second) <= 8 * np.spacing(half_of_larger)
    return result


def beyond(x: Floats, lowest: float, highest: float) -> Mask:
    """Whether each X lies outside this range, and is not at the level of either end."""
    return (x < lowest - 4 * math.ulp(lowest)) | (x > highest + 4 * math.ulp(highest))


class Levels:
    """The distinct X values among the pairs. They are sorted only when that is needed."""

    def __init__(self, x: Floats) -> None:
        self.x = x

    @cached_property
    def index(self) -> Indices:
        """Each pair's level, from 0 at the lowest X."""
        order = self.x.argsort()
        ordered = self.x[order]
        gaps = ordered[1:] - ordered[:-1]
        starts = gaps > 4 * math.ulp(max(-ordered.item(0), ordered.item(-1)))
        if np.count_nonzero(starts) < np.count_nonzero(gaps):  # some are tiny, but not 0
            close = gaps.astype(bool) & ~starts
            starts[close] = ~same_level(ordered[:-1][close], ordered[1:][close])
        index = np.zeros(len(order), np.intp)
        index[order[1:]] = np.add.accumulate(starts.astype(np.intp))
        return index

    @cached_property
    def count(self) -> int:
        return self.index.item(self.x.argmax()) + 1

    def surely_differ(self, pairs: list[int]) -> bool:
        """Whether a glance shows each of these pairs to be at a level of its own."""
        ordered = sorted(map(self.x.item, pairs))
        return all(high - low > 1e-9 * abs(high) for low, high in pairwise(ordered))

    def informative(self, intercept: bool) -> int:
        """How many coefficients these levels can settle. Through the origin, X = 0 settles none."""
        return self.count if intercept else self.count - (not self.x.all())
