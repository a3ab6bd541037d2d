"""What each power of X adds to a polynomial."""

import math
from typing import NamedTuple

import numpy as np

from xlregress.core.distributions import NO_TEST, FTest, f_test
from xlregress.core.influence import Influence
from xlregress.core.numbers import norm, ratio
from xlregress.core.polynomial.design import NEARLY_FIXED
from xlregress.core.polynomial.fit import PolynomialFit
from xlregress.errors import Refusal


class OrderStep(NamedTuple):
    order: int
    added_length: float
    test: FTest
    r_squared: float
    adjusted_r_squared: float
    leave_one_out_rmse: float


def power_test(fit: PolynomialFit, power: int) -> FTest:
    """What this power adds to the lower ones, against the full model's scatter."""
    return f_test(fit.effects[power - fit.design.first_power], 1, fit.residual_length, fit.df)


def next_power_test(fit: PolynomialFit) -> FTest:
    """What one more power would add; F is infinite if it would leave no scatter."""
    try:
        higher = PolynomialFit(fit.sample, fit.order + 1, fit.intercept)
    except Refusal:
        return NO_TEST
    if higher.perfect and higher.df and not fit.perfect:
        return FTest(math.inf, 1, higher.df, 0.0)
    return power_test(higher, higher.order)


def order_steps(fit: PolynomialFit) -> list[OrderStep]:
    """The models that stop at each order from 1, all from the one factorisation."""
    design, effects = fit.design, fit.effects
    residuals, one_minus_leverage = fit.weighted_residuals, fit.one_minus_leverage
    steps = []
    for order in range(fit.order, 0, -1):
        top = order - design.first_power
        if design.leverage.nearly_fixed and one_minus_leverage.min() < NEARLY_FIXED:
            own = fit if order == fit.order else PolynomialFit(fit.sample, order, fit.intercept)
            leave_one_out = Influence(own).leave_one_out_rmse
        else:
            leave_one_out = norm(residuals / one_minus_leverage) / math.sqrt(fit.n)
        explained = ratio(math.hypot(*effects[fit.intercept : top + 1]), fit.total_length) ** 2
        left = math.hypot(fit.residual_length, *effects[top + 1 :])
        unexplained = ratio(left, fit.total_length) ** 2
        adjusted = 1 - unexplained * ratio(fit.total_df, fit.n - top - 1)
        added = effects[top]
        test = power_test(fit, order)
        steps.append(OrderStep(order, abs(added), test, explained, adjusted, leave_one_out))
        if order > 1:
            residuals = residuals + added * design.q[top]
            one_minus_leverage = one_minus_leverage + np.square(design.q[top])
    return steps[::-1]
