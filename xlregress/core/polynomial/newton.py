"""Polynomials in Newton form: c₀ + (x − z₀)(c₁ + (x − z₁)(c₂ + …)), on nodes z."""

from collections.abc import Sequence
from fractions import Fraction
from itertools import pairwise
from typing import Any, TypeVar, cast

import numpy as np

from xlregress.core.numbers import Floats
from xlregress.core.polynomial.double_double import Factor, factor, multiply_add, two_sum
from xlregress.core.polynomial.elementwise import Real, ones_like

Number = TypeVar("Number", float, Floats, Fraction)


def basis(nodes: Sequence[float], x: Real) -> list[Real]:
    """Element k is (x − z₀)…(x − zₖ₋₁)."""
    values = [ones_like(x)]
    for node in nodes:
        values.append(values[-1] * (x - node))
    return values


def basis_and_slopes(nodes: Sequence[float], x: Real) -> list[Real]:
    """`basis`, and after it the derivative of each element."""
    values = basis(nodes, x)
    slopes = [0.0 * values[0]]
    for k, node in enumerate(nodes):
        slopes.append(slopes[k] * (x - node) + values[k])
    return values + slopes


def basis_taylor(nodes: Sequence[Any], x: Number) -> list[list[Number]]:
    """Element [k][j] is basis polynomial k's coefficient of δʲ at x + δ."""
    one: Any = x**0
    rows: list[list[Any]] = [[one, *[0 * one] * len(nodes)]]
    for node in nodes:
        rows.append([(x - node) * own + lower for lower, own in pairwise([0, *rows[-1]])])
    return rows


class NewtonForm:
    """Each coefficient is a double-double: its part in `high`, and the rest in `low`."""

    def __init__(self, nodes: Sequence[float], high: Sequence[float], low: Sequence[float]) -> None:
        self.nodes, self.high, self.low = nodes, high, low
        self._inner_first = list(zip(nodes, high, low, strict=False))[::-1]

    def precisely(self, x: Real) -> tuple[Real | float, Real | float, list[Factor[Real]]]:
        """The value as a double-double, and each x − z exactly."""
        high: Real | float = self.high[-1]
        low: Real | float = self.low[-1]
        offsets: list[Factor[Real]] = []
        for node, own_high, own_low in self._inner_first:
            offsets.insert(0, factor(*two_sum(x, -node)))
            high, low = multiply_add(offsets[0], high, low, own_high, own_low)
        return high, low, offsets

    def residual(self, negligible: float, x: Real, y: Real) -> Real:
        """y less the polynomial at x, to the last digit of the difference; 0 if negligible."""
        high, low, _ = self.precisely(x)
        difference, lost = two_sum(y, -high)
        residual = difference + (lost - low)
        return residual * (abs(residual) > negligible)

    def value_and_slope(self, x: Real) -> tuple[Real, Real]:
        """The first two terms of `taylor`, in one pass."""
        value: Any = self.high[-1]
        slope: Any = 0.0
        for node, coefficient, _ in self._inner_first:
            offset = x - node
            value, slope = value * offset + coefficient, slope * offset + value
        return value, slope

    def taylor(self, x: Real, power: int) -> Real:
        """The coefficient of δ^power at x + δ: the value at 0, the slope at 1."""
        terms: list[Any] = [self.high[-1], *[0.0] * power]
        for node, coefficient, _ in self._inner_first:
            offset = x - node
            for j in range(power, 0, -1):
                terms[j] = terms[j] * offset + terms[j - 1]
            terms[0] = terms[0] * offset + coefficient
        return cast(Real, terms[power] if self.nodes else np.full(np.shape(x), terms[power]))

    def in_powers(self, centre: float) -> tuple[list[float], list[float]]:
        """The high and the low parts of the coefficients of the powers of x − centre."""
        high, low, degree = list(self.high), list(self.low), len(self.nodes)
        for k in reversed(range(degree)):
            offset = factor(*two_sum(centre, -self.nodes[k]))
            for j in range(k, degree):
                high[j], low[j] = multiply_add(offset, high[j + 1], low[j + 1], high[j], low[j])
        return high, low
