"""How the residuals divide into lack of fit and pure error."""

from collections.abc import Callable
from typing import NamedTuple, cast

import numpy as np

from xlregress.core.curve import FittedCurve
from xlregress.core.distributions import FTest, f_test
from xlregress.core.levels import Levels
from xlregress.core.numbers import EPSILON, Floats, Mask, largest_size, norm


class LackOfFit(NamedTuple):
    """The two parts of the residual, each as the root of its sum of squares."""

    length: float
    df: int
    pure_error_length: float
    pure_error_df: int

    @property
    def test(self) -> FTest:
        return f_test(*self)


def _level_means(levels: Levels, weights: Floats) -> Callable[[Floats], Floats]:
    """A function that gives each pair the weighted mean of some values at its X."""
    index, relative = levels.index, weights / largest_size(weights)
    shares = relative / np.bincount(index, relative)[index]
    return lambda values: cast(Floats, np.bincount(index, shares * values)[index])


def scatter_within_levels(
    curve: FittedCurve, weights: Floats, chosen: Mask | slice = slice(None)
) -> float:
    """The length of the chosen pairs' weighted distances from the mean at their X."""
    levels, y = curve.sample.levels, curve.sample.y.values
    means = _level_means(levels, weights)
    for _ in range(2):  # the second pass takes out the rounding of the first mean
        y = y - means(y)
    root_weights = np.sqrt(weights)
    length = norm((root_weights * y)[chosen])
    rounding = 8 * EPSILON * root_weights * curve.sample.y.rounding
    if length > norm(rounding[chosen]):
        return length
    # Replicates of 0.35 − 0.05 and 0.4 − 0.1 are identical, unless all scatter is that faint.
    rounding *= np.bincount(levels.index)[levels.index] > 1
    overall = norm(root_weights * curve.residuals)
    return 0.0 if length <= min(norm(rounding[chosen]), 1e-6 * overall) else length


def lack_of_fit(curve: FittedCurve) -> LackOfFit | None:
    """The split of the residual, or None without replicates."""
    levels = curve.sample.levels
    if levels.count == curve.n:
        return None
    df, pure_error_df = levels.count - curve.p, curve.n - levels.count
    if curve.perfect:
        return LackOfFit(0.0, df, 0.0, pure_error_df)
    weights = curve.sample.weights
    pure_error, means = scatter_within_levels(curve, weights), _level_means(levels, weights)
    length = norm(np.sqrt(weights) * means(curve.residuals)) if df else 0.0
    if length <= 4 * EPSILON * curve.residual_length:
        length = 0.0
    return LackOfFit(length, df, pure_error, pure_error_df)
