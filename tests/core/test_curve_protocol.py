"""What every kind of curve must do, judged by finite differences and by definition."""

import numpy as np
import pytest

from xlregress.core.calibration.inversion import invert
from xlregress.core.model import Form, Model
from xlregress.core.nonlinear.family import read_curve
from xlregress.core.nonlinear.named import NAMED_CURVES
from xlregress.core.polynomial.fit import Polynomial

X = np.repeat(np.linspace(0.5, 10, 20), 2)
TRUTHS = {
    1: 1 + 2 * X,
    3: 1 + 2 * X - 0.1 * X**2 + 0.004 * X**3,
    "4pl": 5 - 4 / (1 + (X / 3) ** 2),
    "5pl": 5 - 4 / (1 + (X / 2.5) ** 4) ** 0.5,
    "logistic": 1 + 4 / (1 + np.exp(5 - X)),
    "michaelis-menten": 5 * X / (2 + X),
    "exponential": 2 * np.exp(0.1 * X),
    "plateau": 1 + 4 * np.exp(-0.3 * X),
    "two-phase": 1 + 4 * np.exp(-1.5 * X) + 3 * np.exp(-0.2 * X),
    "power": 2 * X**0.6,
    "gaussian": 1 + 4 * np.exp(-(((X - 9) / 3) ** 2) / 2),
    "a*LN(x) + b": 3 + np.log(X),
}
AT = np.array([1.3, 4.1, 6.2])


def test_every_named_curve_is_tried():
    assert NAMED_CURVES.keys() <= TRUTHS.keys()


@pytest.fixture(scope="module", params=TRUTHS)
def model(request):
    family = Polynomial(request.param) if request.param in (1, 3) else read_curve(request.param)
    y = TRUTHS[request.param] + np.random.default_rng(0).normal(0, 0.005, len(X))
    with np.errstate(all="ignore"):
        yield Model(X, y, 1 / X, Form(family))


def test_residuals_are_y_less_the_curve_and_orthogonal_to_an_orthonormal_basis(model):
    curve = model.curve
    assert curve.residuals == pytest.approx(model.y - curve.value(X), abs=1e-13)
    assert curve.basis @ curve.basis.T == pytest.approx(np.eye(curve.p), abs=1e-9)
    assert curve.basis @ curve.weighted_residuals == pytest.approx(0, abs=1e-9 * curve.s)


def test_leverage_is_the_weight_times_the_variance_of_the_curve(model):
    assert model.curve.leverage == pytest.approx(model.curve.spread(X) ** 2 / X, rel=1e-8)


def test_slopes_are_derivatives(model):
    curve, step = model.curve, 1e-5

    def derivative(function):
        return (function(AT + step) - function(AT - step)) / (2 * step)

    assert curve.slope(AT) == pytest.approx(derivative(curve.value), rel=1e-6)
    slope, gradient, slope_gradient = curve.tangent(AT)
    assert slope == pytest.approx(derivative(curve.value), rel=1e-6)
    assert gradient == pytest.approx(curve.gradient(AT), rel=1e-12)
    assert slope_gradient == pytest.approx(derivative(curve.gradient), abs=1e-6)


def test_inverting_gives_x_back(model):
    assert invert(model, model.curve.value(AT)).x == pytest.approx(AT, rel=1e-12)


def test_the_band_meets_the_reading_at_its_crossings(model):
    curve = model.curve
    lower, upper = curve.band_crossings(AT, 2.0, np.ones(3))
    assert ((lower < AT) & (upper > AT)).all()
    for end in lower, upper:
        gap = np.abs(curve.value(end) - curve.value(AT))
        assert gap == pytest.approx(2 * curve.s * np.hypot(1, curve.spread(end)), rel=1e-8)
