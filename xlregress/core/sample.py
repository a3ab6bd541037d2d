"""The pairs as the solver sees them: on the fitted scale, with positive weights."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from xlregress.core.levels import Levels
from xlregress.core.numbers import Floats, extremes


class Coordinate(NamedTuple):
    """One variable on the fitted scale."""

    values: Floats
    rounding: Floats
    """How far storing the user's number as a double may have moved each value, in units of 2⁻⁵²."""
    origin: float = 0.0
    """What `values` are measured from, where a transform would otherwise crowd them together."""

    def without(self, index: int) -> "Coordinate":
        values, rounding = np.delete(self.values, index), np.delete(self.rounding, index)
        return Coordinate(values, rounding, self.origin)


@dataclass
class Sample:
    x: Coordinate
    y: Coordinate
    weights: Floats
    levels: Levels

    def __post_init__(self) -> None:
        self.weight_range = lightest, heaviest = extremes(self.weights)
        self.has_equal_weights = lightest == heaviest

    def without(self, index: int) -> "Sample":
        return Sample(
            self.x.without(index),
            self.y.without(index),
            np.delete(self.weights, index),
            Levels(np.delete(self.levels.x, index)),
        )
