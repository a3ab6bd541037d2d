"""All of least squares that X and the weights settle without Y: basis, QR and leverage.

Raw powers of X are nearly parallel on ordinary data. A Newton basis on weighted Leja points is
what Gaussian elimination with pivoting would make of them, so it is well conditioned wherever the
X values lie. X and the weights are scaled by powers of two, which loses nothing.
"""

import math
from functools import partial
from itertools import starmap
from operator import mul
from typing import NamedTuple

import numpy as np

from xlregress.core.lazy import cached_property
from xlregress.core.numbers import (
    Floats,
    column_norms,
    exponent_of,
    extremes,
    inaccurate,
    out_of_range,
    rescale_all,
    where,
)
from xlregress.core.polynomial import newton
from xlregress.core.polynomial.elementwise import blocks, elementwise
from xlregress.core.qr import inverse, triangle
from xlregress.core.sample import Sample
from xlregress.errors import mention

# At a pair whose 1 − h is below this, it has lost digits and is found by leaving the pair out.
NEARLY_FIXED = 1e-3
_SMALLEST_PIVOT = 2.0**-400


class Leverage(NamedTuple):
    h: Floats
    rest: Floats
    """1 − h, to full relative accuracy. It is 0 where the curve must pass through the pair."""
    nearly_fixed: list[int]
    """The pairs at which that subtraction would lose digits."""


class Design:
    """The basis polynomials at the pairs, and their QR factorisation."""

    def __init__(self, sample: Sample, order: int, intercept: bool) -> None:
        self.sample, self.order, self.intercept = sample, order, intercept
        self.first_power = 0 if intercept else 1
        self.n, self.p = len(sample.weights), order + 1 - self.first_power

        x = sample.x.values
        lowest, highest = extremes(x)
        half_span = highest / 2 - lowest / 2 if intercept else max(-lowest, highest) / 2
        self.x_exponent = exponent_of(half_span)
        self.x: Floats = np.ldexp(x, -self.x_exponent)

        lightest, heaviest = sample.weight_range
        self.root_weight_exponent = exponent_of(heaviest) // 2
        self.weights = rescale_all(sample.weights, -2 * self.root_weight_exponent)
        self.root_weights: Floats = np.sqrt(self.weights)
        self.least_root_weight = math.ldexp(math.sqrt(lightest), -self.root_weight_exponent)
        if self.least_root_weight < _SMALLEST_PIVOT:
            raise inaccurate()

        self.nodes, columns = self._leja_basis()
        triangles = [triangle(columns[:, rows].T) for rows in blocks(self.n)]
        self.r = triangles[0] if len(triangles) == 1 else triangle(np.vstack(triangles))
        self.r_inverse = inverse(self.r)
        # One orthonormal polynomial in each row, at the weighted pairs.
        self.q: Floats = self.r_inverse.T.dot(columns)

    def _require_enough_levels(self) -> None:
        if (have := self.sample.levels.informative(self.intercept)) < self.p:
            kind = "distinct X values" if self.intercept else "distinct X values other than 0"
            advice = "Lower the order or add data." if self.p > 2 else "Add data at other X values."
            raise out_of_range(
                f"Order {self.order} needs at least {self.p} {kind}, and "
                f"{mention('known_x')} has {have}. {advice}"
            )

    def _leja_basis(self) -> tuple[list[float], Floats]:
        """Each node is the X at which the weighted basis polynomial before it is largest."""
        nodes = [] if self.intercept else [0.0]
        pivots: list[int] = []
        columns = np.empty((self.p, self.n))
        column = columns[0] = self.root_weights if self.intercept else self.root_weights * self.x
        for k in range(self.p):
            if k:
                nodes.append(self.x.item(pivots[-1]))
                column = np.multiply(column, self.x - nodes[-1], columns[k])
            pivots.append(int(np.abs(column).argmax()))
            if not abs(column.item(pivots[-1])) > _SMALLEST_PIVOT:
                self._require_enough_levels()
                raise inaccurate()
        # Pivots at p different levels show that there are enough, without sorting all the X.
        if not self.sample.levels.surely_differ(pivots):
            self._require_enough_levels()
        return nodes, columns

    @property
    def condition(self) -> float:
        """Of the basis, with its columns scaled to length 1."""
        column_lengths = map(math.hypot, *self.r.tolist())
        inverse_row_lengths = starmap(math.hypot, self.r_inverse.tolist())
        return math.sqrt(self.p) * math.hypot(*map(mul, column_lengths, inverse_row_lengths))

    def scale_x(self, x: Floats) -> Floats:
        return np.ldexp(x, -self.x_exponent)

    def orthonormal(self, x: Floats) -> Floats:
        """Row k holds orthonormal polynomial k at each X."""
        return self.from_basis(elementwise(partial(newton.basis, self.nodes), self.scale_x(x)))

    def orthonormal_taylor(self, x: Floats) -> Floats:
        """Element [k, j] is orthonormal polynomial k's coefficient of δʲ, for δ in scaled X."""
        table = np.array(newton.basis_taylor(self.nodes, self.scale_x(x)))
        return self.from_basis(table.reshape(len(table), -1)).reshape(self.p, len(table), -1)

    def from_basis(self, rows: Floats, exponent: int = 0) -> Floats:
        """Rows for the orthonormal polynomials, times 2^exponent, from those for the basis."""
        combined = self.r_inverse.T.dot(rows[self.first_power :])
        return rescale_all(combined, exponent - self.root_weight_exponent)

    @cached_property
    def leverage(self) -> Leverage:
        h = np.add.reduce(self.q * self.q)
        rest, nearly_fixed = 1.0 - h, where(h > 1 - NEARLY_FIXED)
        for index in nearly_fixed:
            rest[index] = self._one_minus_leverage(index)
            h[index] = 1 - rest[index]
        return Leverage(h, rest, nearly_fixed)

    def _one_minus_leverage(self, index: int) -> float:
        """From the design of the other pairs, which needs no subtraction."""
        others = self.sample.without(index) if self.n > self.p else None
        if others is None or others.levels.informative(self.intercept) < self.p:
            return 0.0
        design = Design(others, self.order, self.intercept)
        spread = column_norms(design.orthonormal(self.sample.x.values[[index]]))
        return float(1 / (1 + (np.sqrt(self.sample.weights[index]) * spread[0]) ** 2))
