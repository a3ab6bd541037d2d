"""Arithmetic to about 32 digits, on pairs of doubles whose sum is the value.

The error-free sum is Knuth's, the product Dekker's, and the extraction in `sum_in_parts` is from
Rump, Ogita and Oishi. `longdouble` is no substitute: on Windows it is a double.
"""

from typing import Any, TypeAlias

import numpy as np

from xlregress.core.numbers import Floats
from xlregress.core.polynomial.elementwise import BLOCK, Real

Factor: TypeAlias = tuple[Real, Real | float, Real, Real]
"""A double-double, then its high part as two numbers of 26 bits each, whose products are exact."""

_SPLITTER = 2.0**27 + 1
_ONES = np.ones(BLOCK)
_SHORT = 64


def two_sum(first: Real, second: Real | float) -> tuple[Real, Real]:
    """The rounded sum, and exactly what rounding lost."""
    total = first + second
    from_second = total - first
    return total, (first - (total - from_second)) + (second - from_second)


def factor(high: Real, low: Real | float) -> Factor[Real]:
    """The double-double, split once for use in several products."""
    stretched = high * _SPLITTER
    top = stretched - (stretched - high)
    return high, low, top, high - top


def times(first: Factor[Real], second: Factor[Any]) -> tuple[Real, Real]:
    (high, low, top, bottom), (by_high, by_low, by_top, by_bottom) = first, second
    rounded = high * by_high
    lost = top * by_top
    lost -= rounded
    lost += top * by_bottom
    lost += bottom * by_top
    lost += bottom * by_bottom
    lost += high * by_low
    lost += low * by_high
    return rounded, lost


def multiply_add(
    by: Factor[Real], high: Any, low: Any, added_high: float, added_low: float
) -> tuple[Real, Real]:
    """One step of Horner's rule."""
    term, term_low = times(by, factor(high, low))
    total, lost = two_sum(term, added_high)
    return total, lost + (term_low + added_low)


def sum_in_parts(high: Floats, low: Floats) -> list[float]:
    """A few numbers whose `math.fsum` is the sum of a block of double-doubles."""
    ones = _ONES[: len(high)]  # a product with these is a quicker sum
    if len(high) < _SHORT:
        return [*high.tolist(), float(low.dot(ones))]
    # Adding this rounds every number to a spacing so coarse that their sum is exact in any order.
    grid = 4 * np.abs(high).dot(ones)
    on_grid = high + grid
    on_grid -= grid
    exact = float(on_grid.dot(ones))
    on_grid -= high
    on_grid -= low
    return [exact, -float(on_grid.dot(ones))]
