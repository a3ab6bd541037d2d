"""Where does the prediction band meet a reading? (Fieller's limits, for any order.)"""

import math

import numpy as np

from xlregress.core.curve import FAR
from xlregress.core.numbers import Floats
from xlregress.core.polynomial.design import Design
from xlregress.core.polynomial.newton import NewtonForm
from xlregress.core.roots import real_roots


def steps_to_band(
    design: Design, polynomial: NewtonForm, x: Floats, reach: float, own_spread: Floats
) -> tuple[Floats, Floats]:
    """The nearest steps δ down and up from x at which |f(x + δ) − f(x)| leaves the band.

    The band is reach·√(own_spread² + v(x + δ)). Squared, both sides are polynomials in δ. Steps
    and `reach` are in the design's scaled units.
    """
    terms, at = design.order + 1, design.scale_x(x)
    rise = np.array([polynomial.taylor(at, power) for power in range(terms)])
    rise[0] = 0.0
    band = reach * design.orthonormal_taylor(x)
    gap = np.zeros((2 * terms - 1, len(x)))
    for power in range(terms):
        gap[power : power + terms] += rise[power] * rise - (band[:, [power]] * band).sum(axis=0)
    gap[0] -= np.square(reach * own_spread)
    degree = len(gap) - 1

    def derivative(k: int, step: Floats) -> Floats:
        total = np.zeros(step.shape)
        for power in range(degree, k - 1, -1):
            total = total * step + (math.comb(power, k) * gap[power])[:, np.newaxis]
        return total

    far = np.full(len(x), FAR)
    roots = real_roots(derivative, degree, -far, far)
    below = np.fmax.reduce(np.where(roots < 0, roots, np.nan), axis=1)
    return below, np.fmin.reduce(np.where(roots > 0, roots, np.nan), axis=1)
