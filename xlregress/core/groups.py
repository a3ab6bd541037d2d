"""Whether groups that were fitted alone could share a shape, a level or one whole curve."""

import math
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from xlregress.core.distributions import NO_TEST, FTest, f_test
from xlregress.core.model import Form, Model
from xlregress.core.numbers import EPSILON, Floats, Indices, norm, square
from xlregress.errors import Refusal

# The variance may grow away from the smallest signal, as hypot(floor, distance) ** power.
# The rules whose log-likelihood is this near the best are all plausible.
_FLOORS_AND_POWERS = ((1, 0), (0.3, 2), (0.1, 2), (0.03, 2), (0.001, 2), (0.003, 1))
_PLAUSIBLE = 3.0


class GroupTests(NamedTuple):
    """Each F is over the mean square of the separate fits."""

    same_shape: FTest = NO_TEST
    same_level: FTest = NO_TEST
    same_curve: FTest = NO_TEST


def pooled_model(models: Sequence[Model]) -> Model:
    """One curve through every group's pairs, with the weights of the separate fits."""
    x, y, weights = np.hstack([[model.x, model.y, model.weights] for model in models])
    return Model(x, y, weights, models[0].form)


def compare_groups(models: Sequence[Model]) -> GroupTests:
    """The tests of an analysis of covariance. A nonlinear curve has only the last."""
    if len(models) < 2:
        return GroupTests()
    try:
        pooled = pooled_model(models)
    except Refusal:
        return GroupTests()
    curve, others = pooled.curve, len(models) - 1
    separate = np.concatenate([model.curve.weighted_residuals for model in models])
    error, df = norm(separate), sum(model.curve.df for model in models)

    def test(gain: float, parameters: int) -> FTest:
        is_rounding = gain <= 64 * EPSILON * curve.total_length
        return f_test(0.0 if is_rounding else gain, parameters * others, error, df)

    if pooled.form.order is None:
        excess = max(curve.residual_length - error, 0.0)
        gain = math.sqrt(excess) * math.sqrt(curve.residual_length + error)
        return GroupTests(same_curve=test(gain, curve.p))
    # Nested linear models differ by the distance between their residuals, which cannot cancel.
    common = curve.weighted_residuals
    parallel = _parallel_residuals(pooled, models) if curve.intercept else common
    return GroupTests(
        test(norm(parallel - separate), curve.p - curve.intercept),
        test(norm(common - parallel), int(curve.intercept)),
        test(norm(common - separate), curve.p),
    )


def _parallel_residuals(pooled: Model, models: Sequence[Model]) -> Floats:
    """The weighted residuals when each group has its own constant, and shares the other terms."""
    rows = np.vstack([pooled.curve.weighted_residuals, pooled.curve.basis[1:]])
    ends = np.cumsum([model.curve.n for model in models])
    for model, block in zip(models, np.split(rows, ends[:-1], axis=1), strict=True):
        constant = model.curve.basis[0]
        block -= np.outer(block @ constant, constant)
    shared = np.linalg.qr(rows[1:].T).Q
    residuals: Floats = rows[0] - shared @ (rows[0] @ shared)
    return residuals


def p_of_same_curve(x: Floats, y: Floats, groups: Sequence[Indices], form: Form) -> float:
    """The largest P under any plausible rule for the scatter; NaN if there is no test.

    With equal weights alone, duplicate series of standards would differ by their top points.
    """
    cells = np.concatenate(groups)
    distance = np.abs(x - x[cells[np.abs(y[cells]).argmin()]]) / np.ptp(x[cells])
    tests = []
    for floor, power in _FLOORS_AND_POWERS:
        models = []
        for own in groups:
            with suppress(Refusal):
                models.append(Model(x[own], y[own], np.hypot(floor, distance[own]) ** -power, form))
        if len(models) > 1 and any(model.curve.df for model in models):
            tests.append((_restricted_likelihood(models), compare_groups(models).same_curve.p))
    best = max((likelihood for likelihood, _ in tests), default=np.nan)
    return max((p for likelihood, p in tests if likelihood >= best - _PLAUSIBLE), default=np.nan)


def _restricted_likelihood(models: Sequence[Model]) -> float:
    """The REML log-likelihood of the separate fits' weights, less a constant."""
    total = 0.0
    for model in models:
        powers = np.vander((model.x - model.x.mean()) / np.ptp(model.x), model.curve.p)
        information = powers.T * model.weights @ powers
        total += np.log(model.weights).sum() - np.linalg.slogdet(information).logabsdet
    squares = sum(square(model.curve.residual_length) for model in models)
    df = sum(model.curve.df for model in models)
    return float(total - df * np.log(squares)) / 2
