"""Takes a point near a minimum to the last digit, or finds that no true minimum is there.

Newton's method on the exact gradient goes on where the sum of squares no longer shows a change.
"""

from typing import NamedTuple

import numpy as np

from xlregress.core.nonlinear.descent import ROUNDING, Problem, lengths, natural_units
from xlregress.core.numbers import Floats, Mask, all_finite, inaccurate

# Moving the parameters by one natural unit must change the curve by this share of Y.
_FLAT = 1e-10
# The last step must be below this share of a natural unit.
_SETTLED = 1e-7
_MOST_STEPS = 15


class Minimum(NamedTuple):
    values: Floats
    root: Floats
    """The inverse of J′J is root @ root.T, for the problem's weighted Jacobian J."""


class Unsettled(Exception):
    """The minimum is at infinity, or is a valley. `parameters` marks those that can move."""

    def __init__(self, direction: Floats) -> None:
        self.parameters: Mask = np.abs(direction) >= 0.1 * np.abs(direction).max()


def polish(problem: Problem, values: Floats) -> Minimum:
    """The isolated minimum next to these parameter values. Raises Unsettled if there is none."""
    equation = problem.equation
    first_length = lengths(problem.residuals(values[np.newaxis])[0])
    last_move = np.inf
    for _ in range(_MOST_STEPS):
        residuals, jacobian, bending, units = _derivatives(problem, values)
        if not all_finite(jacobian):  # it overflows where X is vast beside Y
            raise inaccurate()
        axes, sizes, basis = np.linalg.svd(jacobian * units[:, np.newaxis], full_matrices=False)
        weakest = axes[:, -1]
        if not (sizes[-1] > _FLAT and np.isfinite(residuals).all()):
            raise Unsettled(weakest)
        root = units[:, np.newaxis] * axes / sizes
        hessian = np.eye(len(values)) - root.T @ bending @ root
        if not (np.isfinite(hessian).all() and np.linalg.eigvalsh(hessian)[0] > 0):
            raise Unsettled(weakest)
        step = root @ np.linalg.solve(hessian, basis @ residuals)
        yardsticks = units + 1e-8 * np.abs(values)
        yardsticks[equation.linear] += np.abs(values[equation.linear])
        move = float(np.abs(step / yardsticks).max())
        values = equation.moved(values, step)
        if move < 1e-13 or last_move / 2 < move < _SETTLED:
            break
        last_move = move
    length = lengths(problem.residuals(values[np.newaxis])[0])
    rounding = 100 * ROUNDING * (1 + lengths(np.abs(values) @ np.abs(jacobian)))
    no_worse = length <= first_length * (1 + 1e-9) + rounding
    if not (move < _SETTLED and no_worse and np.all(equation.admits(values[np.newaxis]))):
        raise Unsettled(weakest)
    return Minimum(values, root)


def _derivatives(problem: Problem, values: Floats) -> tuple[Floats, Floats, Floats, Floats]:
    """The residuals, the Jacobian, Σ residual · second derivative, and the natural units."""
    equation, point = problem.equation, values[np.newaxis]
    residuals = problem.residuals(point)[0]
    jacobian = problem.weighted(equation.gradient(problem.x, point)[0])
    second = problem.weighted(equation.hessian(problem.x, point)[0])
    rows, columns = np.triu_indices(len(values))
    bending = np.empty((len(values), len(values)))
    bending[rows, columns] = bending[columns, rows] = second @ residuals
    first = lengths(jacobian)
    units = natural_units(first, lengths(second[rows == columns]), first)
    units = np.where(equation.keeps_sign, np.fmin(units, abs(values)), units)
    return residuals, jacobian, bending, units
