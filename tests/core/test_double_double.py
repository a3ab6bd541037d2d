"""Sums of double-doubles against exact fractions."""

import math
from fractions import Fraction

import numpy as np
import pytest

from xlregress.core.polynomial.double_double import sum_in_parts
from xlregress.core.polynomial.elementwise import BLOCK


@pytest.mark.parametrize("count", [2, 44, 63, 64, 1000, BLOCK])
@pytest.mark.parametrize("scale", [1e-200, 1, 3e200])
def test_a_sum_that_cancels_keeps_about_28_digits_of_its_terms(count, scale):
    rng = np.random.default_rng(count)
    high = scale * np.sort(rng.normal(size=count))
    high[-1] = -math.fsum(high[:-1])
    low = high * rng.uniform(-1e-16, 1e-16, count)
    wanted = sum(map(Fraction, [*high, *low]))
    assert abs(Fraction(math.fsum(sum_in_parts(high, low))) - wanted) < 1e-28 * np.abs(high).sum()
