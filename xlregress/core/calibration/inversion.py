"""At which X does the curve give this reading, and is that the only one?"""

import sys
from enum import StrEnum
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from xlregress.core.curve import FAR, FittedCurve
from xlregress.core.model import Model, once_for_each_model
from xlregress.core.numbers import EPSILON, Floats, Mask, column_norms, extremes, inaccurate

# Sheets pass numbers on at 15 digits, which must not put an end of the range outside it.
_FIFTEENTH_DIGIT = 5e-15


class Status(StrEnum):
    """What may be said of a sample's X. Inverting the curve gives one of the first five."""

    OK = "ok"
    BELOW = "below range"
    ABOVE = "above range"
    AMBIGUOUS = "ambiguous"
    NO_SOLUTION = "no solution"
    TOO_FLAT = "too flat"
    REPLICATES_DIFFER = "replicates differ"
    NOT_QUANTIFIABLE = "not quantifiable"
    BELOW_LIMIT = "below quantitation limit"
    ABOVE_LIMIT = "above quantitation limit"


class Inversion(NamedTuple):
    x: Floats
    """On the fitted scale; NaN without a single solution."""
    status: NDArray[np.object_]


class _Marks(NamedTuple):
    """Points on the curve, with how far rounding may have moved their heights."""

    x: Floats
    heights: Floats
    rounding: Floats

    @property
    def edges(self) -> Floats:
        """For each point, the lowest reading that is on it, and the lowest that is above it."""
        above = np.nextafter(self.heights + self.rounding, np.inf)
        return np.array([self.heights - self.rounding, above])

    def sides(self, readings: Floats) -> Floats:
        """For each reading and point: 1 above the curve, −1 below, 0 on it but for rounding."""
        readings, (on, above) = readings[:, np.newaxis], self.edges
        return np.where((on <= readings) & (readings < above), 0, np.sign(readings - self.heights))


class _Intervals(NamedTuple):
    """All readings, divided so that in each interval X has one status and one pair of bounds."""

    edges: Floats
    """The lowest reading of each interval but the first."""
    status: NDArray[np.object_]
    lower: Floats
    upper: Floats
    """Equal to `lower` where the reading is met on a bound. Both are NaN without one solution."""


def invert(model: Model, readings: Floats) -> Inversion:
    """The X and the status of each reading, which is on the fitted scale."""
    intervals = _intervals(model)
    interval = intervals.edges.searchsorted(readings, "right")
    x, upper = intervals.lower[interval], intervals.upper[interval]
    between = x < upper
    x[between] = model.curve.solve(readings[between], x[between], upper[between])
    return Inversion(x, intervals.status[interval])


def steepness_and_spread(curve: FittedCurve, x: Floats, t: float) -> tuple[Floats, Floats]:
    """The size of the slope at each X, and the curve's spread there.

    The size is NaN if it is within t standard errors, or rounding, of 0.
    """
    slope, gradient, of_slope = curve.tangent(x)
    size = np.abs(slope)
    doubt = t * curve.s * column_norms(of_slope)
    if not t * curve.s > curve.largest_rounding:  # or else the scatter hides any rounding
        doubt = np.fmax(doubt, curve.data_rounding(of_slope))
    size[size <= doubt] = np.nan
    return size, column_norms(gradient)


@once_for_each_model
def _intervals(model: Model) -> _Intervals:
    """Judges the lowest reading of each interval, which stands for the rest."""
    bounds, floor = _bounds(model), None
    if model.x_scale.floor > bounds.x[0]:  # the curve goes on to where the user has no X
        floor = _marks(model.curve, np.array([model.x_scale.floor]))
    # A reading that is infinite or missing has an interval of its own, at the end.
    edges = np.sort(np.hstack([*bounds.edges, *(floor.edges if floor else ()), np.inf, np.nan]))
    readings = np.append(-sys.float_info.max, edges)
    if model.curve.is_flat:  # it meets a reading everywhere or nowhere
        count = np.where(bounds.sides(readings)[:, 1] == 0, np.inf, 0)
        place = np.zeros(len(readings), np.intp)
    else:
        solutions = _solutions(readings, bounds, floor)
        count, place = solutions.sum(axis=1), solutions.argmax(axis=1)
    # Place 2k is on bound k, and place 2k + 1 is between that and the next.
    left, right = place // 2, (place + 1) // 2
    below, above = left == 0, right == len(bounds.x) - 1
    if model.form.x_transform.reverses:
        below, above = above, below
    status = np.select(
        [count == 0, count > 1, below, above],
        [Status.NO_SOLUTION, Status.AMBIGUOUS, Status.BELOW, Status.ABOVE],
        Status.OK,
    )
    lower, upper = np.where(count == 1, bounds.x[[left, right]], np.nan)
    return _Intervals(edges, status.astype(object), lower, upper)


def _bounds(model: Model) -> _Marks:
    """The points between which the curve is monotonic. The outer stretches are out of range."""
    curve, x = model.curve, model.curve.sample.x.values
    lowest, highest = extremes(x)
    if not curve.intercept and curve.sample.levels.count == 1:  # the origin is its second point
        lowest, highest = min(lowest, 0.0), max(highest, 0.0)
    far_below, turns, far_above = curve.stretches[0], curve.stretches[1:-1], curve.stretches[-1]
    below, above = turns[turns <= lowest], turns[turns >= highest]
    within = [lowest, *turns[(turns > lowest) & (turns < highest)], highest]
    return _marks(
        curve, np.array([below.max(initial=far_below), *within, above.min(initial=far_above)])
    )


def _marks(curve: FittedCurve, x: Floats) -> _Marks:
    heights = curve.value(x)
    rounding = _FIFTEENTH_DIGIT * np.abs(heights) + EPSILON * np.abs(x * curve.slope(x))
    rounding += curve.data_rounding(curve.gradient(x))
    data_x, data_y = curve.sample.x.values, curve.sample.y.values
    within = (x >= data_x.min()) & (x <= data_x.max())
    if (rounding[within] > np.abs(data_y).max() / 100).any():
        raise inaccurate()  # the curve is so steep that the last digit of X decides the reading
    return _Marks(x, heights, np.where(rounding < np.inf, rounding, 0.0))


def _solutions(readings: Floats, bounds: _Marks, floor: _Marks | None) -> Mask:
    """For each reading, whether it is met on bound 0, between bounds 0 and 1, on bound 1, …"""
    sides = bounds.sides(readings)
    solutions = np.zeros((len(readings), 2 * len(bounds.x) - 1), dtype=bool)
    solutions[:, 0::2] = sides == 0
    solutions[:, 1::2] = sides[:, :-1] * sides[:, 1:] < 0
    # A curve that is within rounding of the reading so far out has only neared its asymptote.
    span = bounds.x[-2] - bounds.x[1] or abs(bounds.x[1])
    solutions[:, [0, -1]] &= np.abs(bounds.x[[0, -1]] - bounds.x[1]) < span * FAR / 2
    # Neighbouring bounds at one height are one place, such as a turn at the lowest standard.
    solutions[:, 4:-2:2] &= sides[:, 1:-2] != 0
    within = solutions[:, 2:-2].any(axis=1)
    solutions[within, :2] = solutions[within, -2:] = False
    if floor:  # a solution at √x < 0 is no rival
        unreal = floor.sides(readings)[:, 0] == sides[:, 1]
        solutions[unreal & solutions[:, -2:].any(axis=1), :2] = False
    return solutions
