"""What every kind of curve provides. Limits, inversion and diagnostics use nothing else.

A new kind of curve implements `Family` and the abstract members of `FittedCurve`, and calls
`_keep_residuals` once it is fitted. The other members have defaults, which a curve replaces only
where it can be more exact.

Sums of squares are kept as their square roots ("lengths"), which cannot overflow where the data
does not.
"""

import math
from abc import abstractmethod
from collections.abc import Iterable, Sequence
from typing import NamedTuple, Protocol

import numpy as np

from xlregress.core.distributions import NO_TEST, FTest
from xlregress.core.lazy import cached_property
from xlregress.core.numbers import EPSILON, Floats, Mask, column_norms, norm, ratio, square
from xlregress.core.qr import triangle
from xlregress.core.roots import bisect
from xlregress.core.sample import Sample
from xlregress.core.transforms import Transform

# How far from the data a curve is followed, in multiples of the span of X.
FAR = 2.0**60


class Estimate(NamedTuple):
    """A fitted coefficient or parameter."""

    value: float
    standard_error: float
    t: float


class Spelling(Protocol):
    """One way to write a fitted curve as a spreadsheet formula."""

    def value(self, x: Floats) -> Floats:
        """What a spreadsheet would calculate from the text."""

    def text(self, x: str, decimal_separator: str) -> str:
        """The formula, without its equals sign, given the text that stands for X."""


class Family(Protocol):
    """The curves among which least squares chooses, such as all quadratics."""

    @property
    def argument(self) -> float | str:
        """What a user gives as `order` to get exactly this family: 2, or "4pl; a=0"."""

    @property
    def name(self) -> str:
        """The short name for headings: "order 2" or "4pl"."""

    @property
    def description(self) -> str:
        """The name for sentences: "quadratic" or "four-parameter logistic curve"."""

    def accepts(self, x: Floats) -> Mask:
        """Whether the curves can be calculated at each X."""

    def anchored(self, x: Floats) -> "Family":
        """The family with whatever it takes from the X settled, such as the date it counts from."""

    def parameter_names(self, x_name: str, x_transform: Transform, intercept: bool) -> list[str]:
        """A label for each of a fitted curve's `estimates`."""

    def fit(
        self, sample: Sample, intercept: bool, near: "FittedCurve | None" = None
    ) -> "FittedCurve":
        """The least-squares curve. Raises Refusal if it cannot be given accurately.

        A family that has to search may instead take the minimum next to `near`.
        """


class FittedCurve(Protocol):
    """A least-squares curve on the fitted scale, that is, after any transforms."""

    sample: Sample
    n: int
    p: int
    """The number of parameters that were fitted."""
    residuals: Floats
    """Y less the curve, for each pair."""
    weighted_residuals: Floats
    residual_length: float
    df: int
    s: float
    perfect: bool
    """Whether the residuals are no larger than the rounding of the data. They are then 0."""
    intercept: bool = True
    """False for a polynomial through the origin, whose totals are taken about 0."""

    # The curve

    @abstractmethod
    def value(self, x: Floats) -> Floats:
        """The curve's Y at each X: infinite where it cannot be given, and NaN for NaN."""

    @abstractmethod
    def slope(self, x: Floats) -> Floats:
        """The curve's derivative at each X."""

    @property
    @abstractmethod
    def estimates(self) -> Sequence[Estimate]:
        """The parameters, in the order of their table."""

    @abstractmethod
    def spellings(self, x: Floats) -> Iterable[Spelling]:
        """Ways to write the curve for use near these X, the simplest first."""

    # Its uncertainty

    @abstractmethod
    def gradient(self, x: Floats) -> Floats:
        """How the curve at each X (a column) moves with each orthonormal parameter (a row).

        Orthonormal parameters are uncorrelated, and each has the standard error s.
        """

    @abstractmethod
    def tangent(self, x: Floats) -> tuple[Floats, Floats, Floats]:
        """At each X: `slope`, `gradient`, and how the slope moves with the same parameters."""

    @abstractmethod
    def band_crossings(self, x: Floats, t: float, own_spread: Floats) -> tuple[Floats, Floats]:
        """The nearest X on each side of x at which |f(X) − f(x)| = t·s·√(own_spread² + v(X)).

        NaN where the prediction band never leaves the reading f(x).
        """

    def spread(self, x: Floats) -> Floats:
        """√v(x): the curve's standard error at each X, divided by s."""
        return column_norms(self.gradient(x))

    def data_rounding(self, gradients: Floats) -> Floats:
        """How far the rounding of the data may have moved the quantities with these gradients."""
        factor = self.rounding_factor
        return column_norms(factor.dot(gradients[: factor.shape[1]]))

    @cached_property
    def largest_rounding(self) -> float:
        """A bound on `data_rounding` for a gradient of length 1."""
        return norm(self.rounding_factor.ravel())

    @cached_property
    def rounding_factor(self) -> Floats:
        """A root of the covariance that rounding gives the first orthonormal parameters."""
        x, y = self.sample.x, self.sample.y
        moved = y.rounding + np.nan_to_num(x.rounding * np.abs(self.slope(x.values)), posinf=0.0)
        return 2 * EPSILON * triangle((self.basis * np.sqrt(self.sample.weights) * moved).T)

    # Reading X from Y

    @property
    @abstractmethod
    def stretches(self) -> Floats:
        """The X values, in order, between which the curve is continuous and only rises or falls.

        The first and last are where the search for a reading ends: the limits of the curve's
        domain, or `FAR` from the data.
        """

    @property
    def is_flat(self) -> bool:
        """Whether the curve is level as the data was typed."""
        return bool(np.ptp(self.value(self.sample.x.values)) == 0 and self.sample.levels.count > 1)

    def solve(self, readings: Floats, lower: Floats, upper: Floats) -> Floats:
        """The X at which the curve gives each reading, between bounds within one stretch."""
        return bisect(lambda x: readings - self.value(x), lower, upper, stacks=True)

    # Its residuals

    def _keep_residuals(self, plain: Floats, weighted: Floats) -> None:
        self.residuals, self.weighted_residuals = plain, weighted
        self.residual_length, self.df = norm(weighted), self.n - self.p
        self.s = ratio(self.residual_length, math.sqrt(self.df))

    @cached_property
    def basis(self) -> Floats:
        """Orthonormal rows that span the weighted gradients at the pairs."""
        return self.gradient(self.sample.x.values) * np.sqrt(self.sample.weights)

    @cached_property
    def leverage(self) -> Floats:
        return 1 - self.one_minus_leverage

    @cached_property
    def one_minus_leverage(self) -> Floats:
        """1 − h for each pair: exactly 0 where the curve must pass through it."""
        rest = 1 - np.square(self.basis).sum(axis=0)
        return np.where(rest > 1e-10, rest, 0.0)

    @cached_property
    def deleted_residuals(self) -> Floats:
        """√w times the error of predicting each pair from the others; NaN at a leverage of 1."""
        rest = self.one_minus_leverage
        return np.where(rest > 0, self.weighted_residuals / rest, np.nan)

    def residual_length_without(self, index: int) -> float:
        """The length of the residuals if this pair were left out."""
        length = self.residual_length
        share = (self.weighted_residuals[index] / length) * (self.deleted_residuals[index] / length)
        return length * math.sqrt(max(1 - share, 0.0))

    # How well it fits

    @property
    def total_df(self) -> int:
        return self.n - self.intercept

    @cached_property
    def total_length(self) -> float:
        """The length of Y about its weighted mean."""
        y, weights = self.sample.y.values - self.sample.y.values[0], self.sample.weights
        return norm(np.sqrt(weights) * (y - np.average(y, weights=weights)))

    @property
    def model_sum_of_squares(self) -> float:
        return square(self.total_length) - square(self.residual_length)

    @property
    def model_test(self) -> FTest:
        """The F test of the curve against a constant, which only a linear model has."""
        return NO_TEST

    @property
    def r_squared(self) -> float:
        return 1 - ratio(self.residual_length, self.total_length) ** 2

    @property
    def adjusted_r_squared(self) -> float:
        unexplained = ratio(self.residual_length, self.total_length) ** 2
        return 1 - unexplained * ratio(self.total_df, self.df)
