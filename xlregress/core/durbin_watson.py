"""The Durbin-Watson statistic, and the chance of one so small from independent errors."""

import math

import numpy as np
from scipy import special
from scipy.linalg import blas, lapack

from xlregress.core.curve import FittedCurve
from xlregress.core.numbers import Floats, norm, ratio

EXACT_UP_TO = 300

# The integral is summed at heights of sinh(0), sinh(_STEP), …, as far as two factors need.
_STEP = 0.125
_ALONG = np.arange(0, 65, _STEP)
_SINH, _COSH = np.sinh(_ALONG), np.cosh(_ALONG)
# The saddle lies between the pole at 0 and the branch point at 1, and for m factors
# at least 1/(m + 2) from each.
_CANDIDATES = 1 / (1 + np.exp(np.linspace(-6, 6, 25)))[:, np.newaxis]
_LOG_CANDIDATES = np.log(_CANDIDATES[:, 0])
# A product with these is −½ of a sum, and quicker than the sum.
_MINUS_HALVES = np.full(EXACT_UP_TO + 2, -0.5)
# The covariance of the steps between independent errors. LAPACK reads only the upper triangle.
_OF_STEPS = 2 * np.eye(EXACT_UP_TO, order="F") - np.eye(EXACT_UP_TO, k=1, order="F")


def statistic(curve: FittedCurve) -> float:
    residuals = curve.weighted_residuals
    return ratio(norm(residuals[1:] - residuals[:-1]), curve.residual_length) ** 2


def probability(curve: FittedCurve, observed: float) -> float:
    if curve.df < 2 or curve.perfect:
        return math.nan
    steps = curve.basis[:, 1:] - curve.basis[:, :-1]
    if curve.n > EXACT_UP_TO:
        return _by_beta(steps, curve.df, observed)
    # The statistic is distributed as Σλz²/Σz², for these eigenvalues λ and normal z.
    excess = _eigenvalues(steps)[-curve.df :] - observed
    lowest, highest = excess.item(0), excess.item(-1)
    if highest < 1e-14:
        return 1.0
    if lowest > -1e-14:
        return 0.0
    if sum(excess.tolist()) > 0:  # the tail away from the mean is the one to integrate
        return _chance_negative(excess / -lowest)
    return 1 - _chance_negative(excess / -highest)


def _eigenvalues(steps: Floats) -> Floats:
    """Of _OF_STEPS − stepsᵀ·steps, in rising order, by way of a tridiagonal matrix."""
    size = steps.shape[1]
    covariance = blas.dsyrk(-1.0, steps.T, 1.0, _OF_STEPS[:size, :size])
    _, diagonal, beside_it, _, _ = lapack.dsytrd(covariance, overwrite_a=True)
    eigenvalues: Floats = lapack.dsterf(diagonal, beside_it)[0]
    return eigenvalues


def _chance_negative(factors: Floats) -> float:
    """P(Σaz² < 0), by inverting the moment generating function along a line through its saddle.

    On that line the integrand hardly oscillates, so a small P keeps its relative accuracy. The
    lowest factor must be −1.
    """
    # The function is M(c) = Π(1 + ac)^−½, and the saddle is where M(c)/c is lowest.
    bases = 1.0 + _CANDIDATES.dot(factors[np.newaxis])
    log_moments = np.log(bases).dot(_MINUS_HALVES[: len(factors)])
    best = (log_moments - _LOG_CANDIDATES).argmin()
    pole = 1 / _CANDIDATES.item(best)  # it turns the integrand as two more factors would
    rates = np.concatenate((factors / bases[best], (pole, pole)))
    width = math.sqrt(2 / rates.dot(rates))

    # At height h above the saddle, the integrand is the real part of Π(1 + i·rate·h)^−½.
    points = math.ceil((5 + 120 / len(factors)) / _STEP)
    turns = (width * rates)[:, np.newaxis].dot(_SINH[np.newaxis, :points])
    angles = _MINUS_HALVES[: len(rates)].dot(np.arctan(turns))
    terms = np.cos(angles) / np.sqrt(np.sqrt((1.0 + turns * turns).prod(axis=0)))
    total = float(terms.dot(_COSH[:points])) - 0.5  # the first term is 1, and counts half
    integral = total * pole * width * _STEP / math.pi
    return min(max(math.exp(log_moments[best]) * integral, 0.0), 1.0)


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
