"""Is a straight line with constant scatter good enough?"""

import numpy as np

from xlregress.core import anova
from xlregress.core.distributions import NO_TEST, FTest, f_test
from xlregress.core.model import Model


def mandel(line: Model) -> FTest:
    """What a quadratic adds to the line."""
    return line.next_power if line.next_power.f < np.inf else NO_TEST


def lack_of_fit(line: Model) -> FTest:
    return NO_TEST if line.lack_of_fit is None else line.lack_of_fit.test


def intercept_is_zero(line: Model) -> FTest:
    curve = line.curve
    return NO_TEST if curve.perfect else f_test(curve.estimates[0].t, 1, curve.df**0.5, curve.df)


def variance_ratio(line: Model) -> FTest:
    """The unweighted variance at the highest X over that at the lowest, with a two-sided P."""
    curve, levels = line.curve, line.curve.sample.levels
    replicates = anova.Replicates(curve, np.ones(curve.n))
    high, low = (
        (replicates.scatter(chosen), int(chosen.sum()) - 1)
        for chosen in (levels.index == levels.count - 1, levels.index == 0)
    )
    test, reverse = f_test(*high, *low), f_test(*low, *high)
    if curve.perfect or NO_TEST in (test, reverse):
        return NO_TEST
    return test._replace(p=min(2 * test.p, 2 * reverse.p, 1.0))
