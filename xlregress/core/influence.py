"""What leaving each pair out would change."""

import math

import numpy as np

from xlregress.core.curve import FittedCurve
from xlregress.core.distributions import t_quantile
from xlregress.core.lazy import cached_property
from xlregress.core.numbers import Floats, norm, where


class Influence:
    """The leave-one-out diagnostics of a curve, which all follow from its deleted residuals."""

    def __init__(self, curve: FittedCurve) -> None:
        self._curve, self._deleted = curve, curve.deleted_residuals

    @property
    def leave_one_out_rmse(self) -> float:
        return norm(self._deleted) / math.sqrt(self._curve.n)

    @cached_property
    def studentized(self) -> Floats:
        """Each residual over its standard error from the other pairs; infinite if that is 0."""
        curve, rest = self._curve, self._curve.one_minus_leverage
        if curve.df < 2 or curve.perfect:
            return np.full(curve.n, np.nan)
        share = self._deleted * np.sqrt(rest) / curve.residual_length
        remaining = 1 - share * share
        kept = np.sqrt(remaining)
        # Where one pair holds nearly all the scatter, that subtraction has lost its digits.
        for index in where(remaining * np.maximum(rest, 0.1) < 1e-3):
            kept[index] = curve.residual_length_without(index) / curve.residual_length
        studentized: Floats = share / kept * math.sqrt(curve.df - 1)
        return studentized

    @cached_property
    def cooks_distance(self) -> Floats:
        curve = self._curve
        if curve.perfect:
            return np.full(curve.n, np.nan)
        return np.square(self._deleted / curve.s) * curve.leverage / curve.p

    def outlier_threshold(self, risk: float) -> float:
        """The studentized residual that any of n good pairs exceeds with this risk (Bonferroni)."""
        return t_quantile(risk / self._curve.n, self._curve.df - 1)
