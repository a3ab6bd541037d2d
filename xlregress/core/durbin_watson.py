"""The Durbin-Watson statistic, and the chance of one so small from independent errors.

Taken as a sum of cosine waves, the residuals have the statistic Σνz²/Σz², where ν is each wave's
roughness and the normal z are at right angles to the fit. So P is the chance that Σ(ν − d)z² < 0.
"""

import math
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray
from scipy import special

from xlregress.core.curve import FittedCurve
from xlregress.core.numbers import Floats, norm, ratio

EXACT_UP_TO = 300
# With fewer df, the eigenvalues are quicker to find than a determinant is, and keep more digits.
_FEWEST_DF = 20

# The integral is summed at heights of sinh(0), sinh(_STEP), …, as far as 2 df need.
_STEP = 0.125
_ALONG = np.arange(0, 52, _STEP)
_HEIGHTS, _SPACINGS = np.sinh(_ALONG), np.cosh(_ALONG) * np.where(_ALONG, _STEP, _STEP / 2)
# The saddle lies between the pole at 0 and the branch point at 1, and for m factors
# at least 1/(m + 2) from each.
_CANDIDATES = 1 / (1 + np.exp(np.linspace(-6, 6, 25)))[:, np.newaxis]
_LOG_CANDIDATES = np.log(_CANDIDATES[:, 0])
# A product with these is half of a sum, and quicker than the sum.
_HALVES = np.full(EXACT_UP_TO + 2, 0.5)


def statistic(curve: FittedCurve) -> float:
    residuals = curve.weighted_residuals
    return ratio(norm(residuals[1:] - residuals[:-1]), curve.residual_length) ** 2


def probability(curve: FittedCurve, observed: float) -> float:
    if curve.df < 2 or curve.perfect:
        return math.nan
    if curve.n > EXACT_UP_TO:
        return _by_beta(np.diff(curve.basis), curve.df, observed)
    waves, roughness = _cosine_waves(curve.n)
    basis = curve.basis.dot(waves)
    if curve.df >= _FEWEST_DF:
        chance, has_converged = _chance_negative(roughness - observed, basis)
        if has_converged:
            return chance
    # The eigenvalues are the roughness of waves that are free of the fit. They cost n³.
    steps = basis * np.sqrt(roughness)
    eigenvalues = np.linalg.eigvalsh(np.diag(roughness) - steps.T.dot(steps))[-curve.df :]
    return _chance_negative(eigenvalues - observed, basis[:0])[0]


@lru_cache(maxsize=8)
def _cosine_waves(n: int) -> tuple[Floats, Floats]:
    """Orthonormal columns whose steps are orthogonal too, and each one's sum of squared steps."""
    angles = np.pi / (2 * n) * np.arange(4 * n)
    waves = np.cos(angles)[np.outer(np.arange(1, 2 * n, 2), np.arange(n)) % (4 * n)]
    return waves / np.linalg.norm(waves, axis=0), np.square(2 * np.sin(angles[:n]))


def _chance_negative(factors: Floats, basis: Floats) -> tuple[float, bool]:
    """P(Σaz² < 0) for z at right angles to the rows of `basis`, and whether it converged.

    The factors a are in rising order.
    """
    lowest, highest = factors.item(0), factors.item(-1)
    if highest < 1e-14 or lowest > -1e-14:
        return float(highest < 1e-14), True
    if sum(factors.tolist()) > 0:  # the tail away from the mean is the one to integrate
        return _tail(factors / -lowest, basis)
    chance, has_converged = _tail(factors / -highest, basis)
    return 1 - chance, has_converged


def _tail(factors: Floats, basis: Floats) -> tuple[float, bool]:
    """`_chance_negative` where the lowest factor is −1, from the moment generating function.

    That is inverted along a line through its saddle, where the integrand hardly oscillates, so a
    small P keeps its digits. The saddle ignores `basis`, and so can be missed far in a tail.
    """
    # For free z the function is M(c) = Π(1 + ac)^−½, and the saddle is where M(c)/c is lowest.
    bases = 1.0 + _CANDIDATES.dot(factors[np.newaxis])
    log_roots = np.log(bases).dot(_HALVES[: len(factors)])
    best = (log_roots + _LOG_CANDIDATES).argmax()
    pole = 1 / _CANDIDATES.item(best)  # it turns the integrand as two more factors would
    rates = np.concatenate((factors / bases[best], (pole, pole)))
    width = math.sqrt(2 / rates.dot(rates))

    # At h below the saddle, the integrand is the real part of Π(1 − i·rate·h)^−½.
    df = len(factors) - len(basis)
    # It falls as h^(−df/2), once h is past the smallest rates, which are about 1/df.
    points = math.ceil((1 + math.log(df) + 100 / df) / _STEP)
    turns = (width * rates)[:, np.newaxis].dot(_HEIGHTS[np.newaxis, :points])
    angles = _HALVES[: len(rates)].dot(np.arctan(turns))
    shrinks = turns * turns
    shrinks += 1.0
    np.reciprocal(shrinks, shrinks)
    terms = np.sqrt(np.sqrt(np.multiply.reduce(shrinks))) * np.exp(1j * angles)
    if len(basis):
        # Holding z at right angles to these rows F divides by √det(F·diag(1 + ac − iah)⁻¹·Fᵀ).
        turns *= shrinks
        products = (basis[:, np.newaxis] * (basis / bases[best])).reshape(-1, len(factors))
        matrices = products.dot(shrinks[:-2]).astype(complex)
        matrices.imag = products.dot(turns[:-2])
        terms /= _root_of_determinant(matrices.reshape(len(basis), -1, points))

    parts = (terms.real * _SPACINGS[:points]).tolist()
    total, at_double_step = sum(parts), 2 * sum(parts[::2])
    chance = total * pole * width / math.pi * math.exp(-log_roots[best])
    # Halving the step squares the error. Near 1, taking the chance from 1 would cancel.
    return chance, abs(total - at_double_step) < 1e-6 * total and chance < 0.9


def _root_of_determinant(matrices: NDArray[np.complex128]) -> NDArray[np.complex128]:
    """Of each [:, :, k]. Every pivot has a positive real part, so its root has the right sign."""
    pivot = matrices[0, 0]
    root: NDArray[np.complex128] = np.sqrt(pivot)
    if len(matrices) > 1:
        root *= _root_of_determinant(
            matrices[1:, 1:] - matrices[1:, :1] * (matrices[0, 1:] / pivot)
        )
    return root


def _by_beta(steps: Floats, df: int, observed: float) -> float:
    """A beta distribution on 0 to 4 with the statistic's exact mean and variance."""
    size = steps.shape[1]
    overlaps = np.array([steps.dot(row) for row in steps])
    # The sum of squares of the steps' own differences, with a step of 0 beyond each end.
    bending = 2 * (overlaps.trace() - sum(row[1:].dot(row[:-1]) for row in steps))
    trace = 2 * size - overlaps.trace()
    trace_of_square = 6 * size - 2 - 2 * bending + np.square(overlaps).sum()
    mean = trace / df
    variance = 2 * (trace_of_square - trace * mean) / (df * (df + 2))
    total = mean * (4 - mean) / variance - 1
    return float(special.betainc(total * mean / 4, total * (1 - mean / 4), min(observed / 4, 1)))
