"""How the residuals divide into lack of fit and pure error."""

from typing import NamedTuple, cast

import numpy as np

from xlregress.core.curve import FittedCurve
from xlregress.core.distributions import FTest, f_test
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


class Replicates:
    """A curve's pairs, gathered by their level of X."""

    def __init__(self, curve: FittedCurve, weights: Floats) -> None:
        self._curve, self._index = curve, curve.sample.levels.index
        self._root_weights = np.sqrt(weights)
        relative = weights / largest_size(weights)
        self._shares = relative / np.bincount(self._index, relative)[self._index]

    def _means(self, values: Floats) -> Floats:
        """For each pair, the weighted mean of the values at its X."""
        return cast(Floats, np.bincount(self._index, self._shares * values)[self._index])

    def scatter(self, chosen: Mask | slice = slice(None)) -> float:
        """The length of the chosen pairs' weighted distances from the mean at their X."""
        y = self._curve.sample.y.values
        for _ in range(2):  # the second pass takes out the rounding of the first mean
            y = y - self._means(y)
        length = norm((self._root_weights * y)[chosen])
        rounding = 8 * EPSILON * self._root_weights * self._curve.sample.y.rounding
        if length > norm(rounding[chosen]):
            return length
        # Replicates of 0.35 − 0.05 and 0.4 − 0.1 are identical, unless all scatter is that faint.
        rounding *= np.bincount(self._index)[self._index] > 1
        overall = norm(self._root_weights * self._curve.residuals)
        return 0.0 if length <= min(norm(rounding[chosen]), 1e-6 * overall) else length

    def misfit(self) -> float:
        """The length of the weighted distances of the means from the curve."""
        length = norm(self._root_weights * self._means(self._curve.residuals))
        return 0.0 if length <= 4 * EPSILON * self._curve.residual_length else length


def lack_of_fit(curve: FittedCurve) -> LackOfFit | None:
    """The split of the residual, or None without replicates."""
    count = curve.sample.levels.count
    if count == curve.n:
        return None
    df, pure_error_df = count - curve.p, curve.n - count
    if curve.perfect:
        return LackOfFit(0.0, df, 0.0, pure_error_df)
    replicates = Replicates(curve, curve.sample.weights)
    return LackOfFit(replicates.misfit() if df else 0.0, df, replicates.scatter(), pure_error_df)
