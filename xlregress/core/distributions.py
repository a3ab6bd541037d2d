"""Tail areas and quantiles. NaN goes in where a test cannot be made, and comes out."""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from scipy import special
from scipy.special import cython_special as one_number  # the same functions, with no arrays to make

from xlregress.core.numbers import SMALLEST, Floats, Indices


class FTest(NamedTuple):
    f: float
    df1: float
    df2: float
    p: float


NO_TEST = FTest(math.nan, math.nan, math.nan, math.nan)


def f_test(effect: float, df1: int, error: float, df2: int) -> FTest:
    """Compares two root sums of squares."""
    if not (df1 and df2 and error):
        return NO_TEST
    size = effect / error
    f = size * size * df2 / df1
    return FTest(
        f, df1, df2, f if math.isinf(f) else _flush(one_number.fdtrc(float(df1), float(df2), f))
    )


def f_tail(f: Floats, df1: Floats | Indices, df2: int) -> Floats:
    """The chance of each F or more."""
    return np.asarray(special.fdtrc(df1, df2, f), dtype=np.float64)


def two_sided_p(t: float, df: int) -> float:
    return _flush(2 * one_number.stdtr(float(df), -abs(t)))


@lru_cache(maxsize=256)
def t_quantile(two_sided_tail: float, df: int) -> float:
    """The t that leaves this much probability in both tails together."""
    if not df:
        return math.nan
    # Both beta quantiles, since one minus the other would lose digits.
    beyond = float(special.betaincinv(df / 2, 0.5, two_sided_tail))
    within = float(special.betainccinv(0.5, df / 2, two_sided_tail))
    return math.sqrt(df * within / beyond) if beyond > SMALLEST else math.inf


def normal_quantile(two_sided_tail: float) -> float:
    return -float(special.ndtri(two_sided_tail / 2))


def chi_squared_p(chi_squared: float, df: int) -> float:
    return _flush(float(special.chdtrc(df, chi_squared)))


def _flush(probability: float) -> float:
    """Spreadsheets hold no subnormal numbers."""
    return 0.0 if probability < SMALLEST else probability
