"""All of least squares that X and the weights settle without Y: basis, QR and leverage.

Raw powers of X are nearly parallel on ordinary data. A Newton basis on weighted Leja points is
what Gaussian elimination with pivoting would make of them, so it is well conditioned wherever the
X values lie. X and the weights are scaled by powers of two, which loses nothing.
"""

import math
from functools import partial
from itertools import starmap
from operator import mul
from typing import cast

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
        column = self.root_weights if self.intercept else self.root_weights * self.x
        for k in range(self.p):
            if k:
                nodes.append(self.x.item(pivots[-1]))
                column = column * (self.x - nodes[-1])
            columns[k] = column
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
    def rough_leverage(self) -> Floats:
        return cast(Floats, np.add.reduce(self.q * self.q))

    @cached_property
    def nearly_fixed(self) -> list[int]:
        """The pairs whose 1 − h has lost digits."""
        return where(self.rough_leverage > 1 - NEARLY_FIXED)

    @cached_property
    def one_minus_leverage(self) -> Floats:
        """1 − h, to full relative accuracy. It is 0 where the curve must pass through the pair."""
        one_minus_leverage = 1.0 - self.rough_leverage
        for index in self.nearly_fixed:
            rest = self.sample.without(index) if self.n > self.p else None
            if rest is None or rest.levels.informative(self.intercept) < self.p:
                one_minus_leverage[index] = 0.0
                continue
            others = Design(rest, self.order, self.intercept)
            spread = column_norms(others.orthonormal(self.sample.x.values[[index]]))
            one_minus_leverage[index] = 1 / (
                1 + (np.sqrt(self.sample.weights[index]) * spread[0]) ** 2
            )
        return one_minus_leverage

    @cached_property
    def leverage(self) -> Floats:
        leverage = self.rough_leverage.copy()
        for index in self.nearly_fixed:
            leverage[index] = 1 - self.one_minus_leverage[index]
        return leverage
