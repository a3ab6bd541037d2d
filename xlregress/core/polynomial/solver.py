"""Least squares on a design: one solve in doubles, then one correction in double-double."""

import math
from operator import mul
from typing import NamedTuple

import numpy as np

from xlregress.core.numbers import (
    EPSILON,
    Floats,
    exponent_of,
    extremes,
    inaccurate,
    largest_size,
    norm,
    rescale,
)
from xlregress.core.polynomial import newton
from xlregress.core.polynomial.design import Design
from xlregress.core.polynomial.double_double import factor, sum_in_parts, times, two_sum
from xlregress.core.polynomial.elementwise import blocks

# The solver's own error must be this far below the scatter that it reports.
_MARGIN = 2.0**-24
# And at every pair, this far below the largest Y.
_FITTED_ERROR = 2.0**-44
# A bound on the slope of each basis polynomial, since no scaled X is 4 from a node.
_STEEPEST = [power * 4.0 ** (power - 1) for power in range(32)]


class Solution(NamedTuple):
    """In the design's scaled units, with Y divided by 2^y_exponent."""

    y_exponent: int
    polynomial: newton.NewtonForm
    residuals: Floats
    noise: float
    """A bound on the solver's own error, as a length among weighted residuals."""
    accurate: bool
    perfect: bool = False
    through_every_pair: bool = False


def solve(design: Design, simplify: bool) -> Solution:
    """A perfect fit has no residuals. `simplify` gives it at the lowest order that is perfect."""
    solution = _solve(design)
    while ((simplify and solution.perfect) or not solution.accurate) and design.p > 1:
        design = Design(design.sample, design.order - 1, design.intercept)
        lower = _solve(design)
        if lower.accurate and not lower.perfect:
            break
        # Heavy pairs alone can make a fit perfect, which says nothing of a higher order.
        if lower.accurate and (solution.accurate or lower.through_every_pair):
            solution = lower
    if not solution.accurate:
        raise inaccurate()
    return solution


def _solve(design: Design) -> Solution:
    y_exponent = exponent_of(largest_size(design.sample.y.values))
    if abs(y_exponent + design.root_weight_exponent) > 940 or y_exponent < -940:
        raise inaccurate()
    y = np.ldexp(design.sample.y.values, -y_exponent)
    weighted_y = design.root_weights * y
    no_constant = [0.0] * design.first_power

    rough = no_constant + design.r_inverse.dot(design.q.dot(weighted_y)).tolist()
    residuals, gradient = _residuals_and_gradient(design, y, rough)
    step = design.r_inverse.T.dot(gradient)
    correction = no_constant + design.r_inverse.dot(step).tolist()
    high, low = zip(*map(two_sum, rough, correction), strict=True)
    polynomial = newton.NewtonForm(design.nodes, high, low)
    residuals -= step.dot(design.q) / design.root_weights  # the correction's value at each pair

    weighted = design.root_weights * residuals
    scatter = norm(weighted)
    first_error = norm(step) + EPSILON * (norm(weighted_y) + 256 * scatter)
    noise = 4 * EPSILON * design.condition * first_error
    accurate = True
    if extremes(np.abs(weighted))[0] <= noise or noise > _FITTED_ERROR * design.least_root_weight:
        # A very light pair counts for nothing in `noise`, yet the curve may hang on it alone.
        fitted_errors = noise * np.linalg.norm(design.q, axis=0) / design.root_weights
        accurate = bool(fitted_errors.max() <= _FITTED_ERROR)
        residuals[np.abs(residuals) <= fitted_errors] = 0.0

    solution = Solution(y_exponent, polynomial, residuals, noise, accurate)
    detail = scatter
    if scatter <= noise + _most_rounding(design, solution):
        solution, detail = _tested_for_perfection(design, solution, scatter, weighted_y)
    return solution if noise <= _MARGIN * detail < math.inf else solution._replace(accurate=False)


def _tested_for_perfection(
    design: Design, solution: Solution, scatter: float, weighted_y: Floats
) -> tuple[Solution, float]:
    """The solution, perfect if rounding explains its scatter, and the finest detail to keep."""
    rounding = residual_rounding(design, solution)
    allowance = norm(rounding)
    if scatter <= allowance + solution.noise:
        allowance = norm(rounding * np.sqrt(design.leverage.rest))
    if not scatter <= allowance + solution.noise:
        return solution, scatter
    misses = design.root_weights * np.abs(solution.residuals)
    solution = solution._replace(
        residuals=np.zeros(design.n),
        perfect=True,
        through_every_pair=bool((misses <= 4 * rounding).all()),
    )
    if allowance:
        return solution, max(scatter, allowance)
    # With nothing to scatter, the finest detail is the smallest Y.
    return solution, float(np.abs(weighted_y).min(where=weighted_y != 0, initial=1.0))


def residual_rounding(design: Design, solution: Solution) -> Floats:
    """How far the rounding of the data may have moved each weighted residual."""
    rounding = np.ldexp(design.sample.y.rounding, -solution.y_exponent)
    if design.order:
        slopes = np.abs(solution.polynomial.value_and_slope(design.x)[1])
        rounding += design.scale_x(design.sample.x.rounding) * slopes
    return EPSILON * design.root_weights * rounding


def _most_rounding(design: Design, solution: Solution) -> float:
    """A quick bound on the length of `residual_rounding`."""
    steepest = sum(map(mul, _STEEPEST, map(abs, solution.polynomial.high)))
    of_x = rescale(norm(design.sample.x.rounding), -design.x_exponent)
    of_y = rescale(norm(design.sample.y.rounding), -solution.y_exponent)
    # No scaled root weight reaches 2.
    return 2 * EPSILON * (of_y + (of_x * steepest if steepest else 0.0))


def _residuals_and_gradient(
    design: Design, y: Floats, coefficients: list[float]
) -> tuple[Floats, Floats]:
    """y − f(x), and its weighted sum against each basis polynomial, both free of cancellation."""
    polynomial = newton.NewtonForm(design.nodes, coefficients, [0.0] * len(coefficients))
    unequal_weights = not design.sample.has_equal_weights
    residuals = np.empty(design.n)
    parts: list[list[float]] = [[] for _ in coefficients]
    for rows in blocks(design.n):
        fitted, fitted_low, offsets = polynomial.precisely(design.x[rows])
        difference, lost = two_sum(y[rows], -fitted)
        terms = two_sum(difference, lost - fitted_low)
        residuals[rows] = terms[0]
        if unequal_weights:
            terms = times(factor(design.weights[rows], 0.0), factor(*terms))
        parts[0] += sum_in_parts(*terms)
        for power, offset in enumerate(offsets, 1):
            terms = times(offset, factor(*terms))
            parts[power] += sum_in_parts(*terms)
    if not math.isfinite(sum(map(sum, parts))):
        raise inaccurate()
    gradient = np.array(list(map(math.fsum, parts[design.first_power :])))
    return residuals, gradient if unequal_weights else gradient * design.weights[0]
