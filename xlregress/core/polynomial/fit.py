"""The least-squares polynomial, as a `FittedCurve`.

Its sums of squares are built up from parts, never by subtraction.
"""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from operator import add, mul
from typing import cast

import numpy as np

from xlregress.core.curve import FAR, Estimate, FittedCurve, Spelling
from xlregress.core.distributions import FTest, f_test
from xlregress.core.lazy import cached_property
from xlregress.core.numbers import (
    EPSILON,
    Floats,
    Mask,
    column_norms,
    inaccurate,
    largest_size,
    ratio,
    rescale,
    rescale_all,
    square,
    where,
)
from xlregress.core.polynomial import newton
from xlregress.core.polynomial.band import steps_to_band
from xlregress.core.polynomial.design import Design
from xlregress.core.polynomial.double_double import two_sum
from xlregress.core.polynomial.elementwise import Real, blocks, choose, elementwise, ones_like
from xlregress.core.polynomial.formula import nested_spellings, round_middle
from xlregress.core.polynomial.inverse import monotonic_stretches, newton_root
from xlregress.core.polynomial.solver import residual_rounding, solve
from xlregress.core.qr import triangle
from xlregress.core.roots import bisect
from xlregress.core.sample import Sample
from xlregress.core.transforms import Transform

HIGHEST_ORDER = 10


@dataclass(frozen=True)
class Polynomial:
    """The family of polynomials of one order."""

    order: int

    @property
    def argument(self) -> float:
        return float(self.order)

    @property
    def name(self) -> str:
        return f"order {self.order}"

    @property
    def description(self) -> str:
        names = "constant", "straight line", "quadratic", "cubic"
        return names[self.order] if self.order < len(names) else f"polynomial of {self.name}"

    def accepts(self, x: Floats) -> Mask:
        return np.isfinite(x)

    def anchored(self, x: Floats) -> "Polynomial":
        return self

    def parameter_names(self, x_name: str, x_transform: Transform, intercept: bool) -> list[str]:
        x = x_transform.applied_to(x_name)
        base = x if x.isidentifier() or x_transform.power in (0, 0.5) else f"({x})"
        names = ["Constant", x, *(f"{base}^{power}" for power in range(2, self.order + 1))]
        return names[0 if intercept else 1 : self.order + 1]

    def fit(
        self, sample: Sample, intercept: bool, near: FittedCurve | None = None
    ) -> "PolynomialFit":
        return PolynomialFit(sample, self.order, intercept)


CONSTANT, LINE = Polynomial(0), Polynomial(1)


class PolynomialFit(FittedCurve):
    """A fitted polynomial. X and Y count from their coordinates' origins, but in `estimates`."""

    def __init__(self, sample: Sample, order: int, intercept: bool, simplify: bool = True) -> None:
        self.sample, self.order, self.intercept = sample, order, intercept
        self.design = design = Design(sample, order, intercept)
        self._solution = solution = solve(design, simplify)
        self.n, self.p, self.basis = design.n, design.p, design.q
        self.polynomial, self.perfect = solution.polynomial, solution.perfect
        self.y_exponent = solution.y_exponent
        self._length_exponent = self.y_exponent + design.root_weight_exponent
        self._keep_residuals(
            rescale_all(solution.residuals, self.y_exponent),
            rescale_all(design.root_weights * solution.residuals, self._length_exponent),
        )
        self._negligible = solution.noise if intercept else 0.0
        # Fewer than p if a lower order is perfect. The others are exactly 0, and carry no error.
        self._terms_solved = len(self.polynomial.high) - design.first_power

    @property
    def degree(self) -> int:
        """The highest power that is not 0: below the order if a lower one fits perfectly."""
        return len(self.polynomial.nodes)

    def _without(self, index: int) -> "PolynomialFit":
        return PolynomialFit(self.sample.without(index), self.order, self.intercept, simplify=False)

    @property
    def leverage(self) -> Floats:
        return self.design.leverage.h

    @property
    def one_minus_leverage(self) -> Floats:
        return self.design.leverage.rest

    @cached_property
    def deleted_residuals(self) -> Floats:
        (_, rest, nearly_fixed), sample = self.design.leverage, self.sample
        deleted = self.weighted_residuals / rest
        for index in nearly_fixed:
            if self.perfect or not rest[index]:
                deleted[index] = 0.0 if rest[index] else np.nan
                continue
            # The division has lost digits here, so the fit is made again without the pair.
            x, y = sample.x.values[[index]], sample.y.values[[index]]
            others, root_weight = self._without(index), math.sqrt(sample.weights[index])
            deleted[index] = root_weight * others.residual_at(x, y)[0]
            doubt = root_weight * others.solver_error(x)[0]
            if not doubt <= 1e-9 * max(abs(deleted[index]), self.residual_length):
                raise inaccurate()
        return deleted

    def residual_length_without(self, index: int) -> float:
        return self._without(index).residual_length

    @cached_property
    def effects(self) -> list[float]:
        """The length of Y along each orthonormal polynomial: its square is what that power adds."""
        coefficients, effects = self.polynomial.high[self.design.first_power :], []
        for row in self.design.r.tolist():
            parts = list(map(mul, row, coefficients))
            effect, rounding = sum(parts), self._solution.noise + 4 * EPSILON * sum(map(abs, parts))
            effects.append(math.ldexp(effect * (abs(effect) > rounding), self._length_exponent))
        return effects

    @cached_property
    def model_length(self) -> float:
        return math.hypot(*self.effects[self.intercept :])

    @cached_property
    def total_length(self) -> float:
        return math.hypot(self.model_length, self.residual_length)

    @property
    def model_sum_of_squares(self) -> float:
        return square(self.model_length)

    @property
    def model_test(self) -> FTest:
        return f_test(self.model_length, self.order, self.residual_length, self.df)

    @property
    def r_squared(self) -> float:
        return ratio(self.model_length, self.total_length) ** 2

    @cached_property
    def estimates(self) -> list[Estimate]:
        """The coefficients of the raw powers. Converting cancels heavily, so it keeps 32 digits."""
        design, first = self.design, self.design.first_power
        zero = rescale(-self.sample.x.origin, -design.x_exponent)
        high, low = self.polynomial.in_powers(zero)
        high[0], lost = two_sum(high[0], rescale(self.sample.y.origin, -self.y_exponent))
        low[0] += lost
        estimates = [*map(add, high, low), *[0.0] * (self.order - self.degree)]
        basis_in_powers = np.array(newton.basis_taylor(design.nodes, zero))
        in_orthonormal = basis_in_powers[first:, first:].T.dot(design.r_inverse)
        s = math.ldexp(self.s, -self._length_exponent)
        coefficients = []
        for power, row in enumerate(in_orthonormal.tolist(), first):
            spread, estimate = math.hypot(*row), estimates[power]
            if not (math.isfinite(spread) and math.isfinite(estimate)):
                raise inaccurate()
            if abs(estimate) <= self._solution.noise * math.hypot(*row[: self._terms_solved]):
                estimate = 0.0
            exponent = self.y_exponent - power * design.x_exponent
            in_units = rescale(estimate, exponent), rescale(s * spread, exponent)
            coefficients.append(Estimate(*in_units, ratio(estimate, s * spread)))
        return coefficients

    def spellings(self, x: Floats) -> Iterable[Spelling]:
        middle = round_middle(float(x.min()), float(x.max())) if self.intercept else 0.0
        nodes = np.ldexp(np.array(self.polynomial.nodes), self.design.x_exponent)
        powers = self.about(0.0)[: self.degree + 1]
        return nested_spellings(powers, middle, (nodes + self.sample.x.origin).tolist())

    def about(self, centre: float) -> list[Fraction]:
        """The exact coefficients of the powers of (x − centre), origins included."""
        x_unit, y_unit = Fraction(2) ** self.design.x_exponent, Fraction(2) ** self.y_exponent
        at = (Fraction(centre) - Fraction(self.sample.x.origin)) / x_unit
        basis = newton.basis_taylor(list(map(Fraction, self.design.nodes)), at)
        parts = zip(self.polynomial.high, self.polynomial.low, strict=True)
        own = [y_unit * (Fraction(high) + Fraction(low)) for high, low in parts]
        powers = [
            sum(map(mul, own, shares)) / x_unit**power
            for power, shares in enumerate(zip(*basis, strict=True))
        ]
        powers[0] += Fraction(self.sample.y.origin)
        return powers

    def value(self, x: Floats) -> Floats:
        values = -self.residual_at(x, np.zeros(len(x)))
        if not self.intercept:  # so near the origin, scaling has lost the digits of X
            values[(x != 0) & (np.abs(self.design.scale_x(x)) < 1e-290)] = np.inf
        elif faint := where(np.abs(values) < math.ldexp(EPSILON, self.y_exponent)):
            # Our own error grows away from the data, where a true 0 would come out as a speck.
            values[faint] *= np.abs(values[faint]) > self.solver_error(x[faint])
        return values + 0.0

    def value_at(self, x: float) -> float:
        """`value` for one X, in plain floats, which are far quicker. Not finite if extreme."""
        scaled = self.polynomial.residual(
            self._negligible, rescale(x, -self.design.x_exponent), 0.0
        )
        if 0 < abs(scaled) < EPSILON:
            return float(self.value(np.array([x]))[0])
        return rescale(-scaled, self.y_exponent) + 0.0

    def residual_at(self, x: Floats, y: Floats) -> Floats:
        """y − f(x), correct to the last digit of the difference."""
        x, y = self.design.scale_x(x), np.ldexp(y, -self.y_exponent)
        scaled = elementwise(partial(self.polynomial.residual, self._negligible), x, y)
        if overflowed := where(np.isnan(scaled)):
            scaled[overflowed] = (y - self.polynomial.taylor(x, 0))[overflowed]
        return rescale_all(scaled, self.y_exponent)

    def slope(self, x: Floats) -> Floats:
        scaled = elementwise(self._scaled_slope, self.design.scale_x(x))
        return np.ldexp(scaled, self.y_exponent - self.design.x_exponent)

    def _scaled_slope(self, x: Real) -> Real:
        return self.polynomial.value_and_slope(x)[1] * ones_like(x)  # an array, at order 0 too

    def gradient(self, x: Floats) -> Floats:
        return self.design.orthonormal(x)

    def tangent(self, x: Floats) -> tuple[Floats, Floats, Floats]:
        design, terms = self.design, self.order + 1
        rows = elementwise(partial(newton.basis_and_slopes, design.nodes), design.scale_x(x))
        basis, slopes = rows[:terms], rows[terms:]
        scaled_slope = np.array(self.polynomial.high).dot(slopes[: self.degree + 1])
        return (
            np.ldexp(scaled_slope, self.y_exponent - design.x_exponent),
            design.from_basis(basis),
            design.from_basis(slopes, -design.x_exponent),
        )

    def band_crossings(self, x: Floats, t: float, own_spread: Floats) -> tuple[Floats, Floats]:
        if self.s == 0:
            return x + own_spread * 0.0, x + own_spread * 0.0
        reach, steps = math.ldexp(t * self.s, -self.y_exponent), np.empty((2, len(x)))
        for rows in blocks(len(x)):
            steps[:, rows] = steps_to_band(
                self.design, self.polynomial, x[rows], reach, own_spread[rows]
            )
        lower, upper = x + np.ldexp(steps, self.design.x_exponent)
        return lower, upper

    @cached_property
    def stretches(self) -> Floats:
        design = self.design
        if abs(self.y_exponent - design.x_exponent) > 800 or abs(design.x_exponent) > 800:
            raise inaccurate()
        ends = design.x.min() - FAR, design.x.max() + FAR
        return rescale_all(monotonic_stretches(self.polynomial, *ends), design.x_exponent)

    def solve(self, readings: Floats, lower: Floats, upper: Floats) -> Floats:
        x = elementwise(self._newton, readings, lower, upper)
        if astray := where(np.isnan(x)):
            missed = readings[astray]
            found = bisect(lambda x: self.residual_at(x, missed), lower[astray], upper[astray])
            x[astray] = self._if_accurate(found)
        return x

    def _newton(self, reading: Real, lower: Real, upper: Real) -> Real:
        """The X that Newton's method finds between the bounds, or NaN."""
        start = lower / 2 + upper / 2
        if self.degree == 1:  # a root of 0 is then met exactly
            start = 0.0 * start
        else:  # the middle of an outer stretch is far from the data, unlike its inner end
            start = choose(abs(start) <= self._largest_x, start, choose(start > 0, lower, upper))
        x_unit, y = 2.0**self.design.x_exponent, reading * 2.0**-self.y_exponent
        x = x_unit * newton_root(self.polynomial, self._negligible, start / x_unit, y)
        return cast(Real, choose((lower <= x) & (x <= upper), self._if_accurate(x), math.nan))

    def _if_accurate(self, x: Real) -> Real:
        """Each root, or infinity if this program's own error could move its tenth digit."""
        x_unit = 2.0**self.design.x_exponent
        reach = 1e-10 * choose(abs(x) > self._largest_x, abs(x), self._largest_x) / x_unit
        is_vague = self._scaled_error(x / x_unit) > reach * abs(self._scaled_slope(x / x_unit))
        return cast(Real, choose(is_vague, math.inf, x))

    @cached_property
    def _largest_x(self) -> float:
        return largest_size(self.sample.x.values)

    def solver_error(self, x: Floats) -> Floats:
        """A bound on this program's own error in f(x). It counts only far outside the data."""
        return rescale_all(elementwise(self._scaled_error, self.design.scale_x(x)), self.y_exponent)

    def _scaled_error(self, x: Real) -> Real:
        sizes = map(abs, newton.basis(self.polynomial.nodes, x))
        return cast(Real, sum(map(mul, self._coefficient_errors, sizes)))

    @cached_property
    def _coefficient_errors(self) -> list[float]:
        """A bound on this program's own error in each coefficient of the Newton form."""
        solved = self.design.r_inverse[: self._terms_solved, : self._terms_solved]
        errors = self._solution.noise * column_norms(solved.T)
        return [*[0.0] * self.design.first_power, *errors.tolist()]

    @cached_property
    def rounding_factor(self) -> Floats:
        rounding = residual_rounding(self.design, self._solution)
        moved = (self.design.q[: self._terms_solved] * rounding).T
        return rescale_all(2 * triangle(moved), self._length_exponent)

    @cached_property
    def is_flat(self) -> bool:
        sloping = np.abs(self.effects) > self.data_rounding(np.eye(self.p))
        return not sloping[self.intercept :].any()
