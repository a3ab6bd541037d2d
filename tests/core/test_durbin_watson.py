"""The P value against Imhof's integral, from the n × n matrices and mpmath's quadrature."""

import math

import mpmath
import numpy as np
import pytest
from scipy import linalg, signal

from tests.support.cells import column
from xlregress.core.durbin_watson import EXACT_UP_TO
from xlregress.formulas import CellError, evaluate


def product(y, x, order, weights=None, intercept=True):
    given = None if weights is None else column(weights.tolist())
    table = evaluate(
        "POLYFIT_STATS", column(y.tolist()), column(x.tolist()), order, given, intercept
    )
    return table[8][1], table[9][1], table[9][0]


def eigenvalues(design):
    steps = np.diff(linalg.null_space(design.T), axis=0)
    return np.linalg.eigvalsh(steps.T @ steps)


def imhof(factors, digits=15):
    def integrand(u):
        angle = sum(mpmath.atan(a * u) for a in factors) / 2
        return mpmath.sin(angle) / u / mpmath.fprod(1 + (a * u) ** 2 for a in factors) ** 0.25

    with mpmath.workdps(digits):
        return float(0.5 - mpmath.quad(integrand, [0, 0.1, 1, 10, 1e3, mpmath.inf]) / mpmath.pi)


@pytest.mark.parametrize(
    ("n", "order", "intercept"),
    [(4, 1, True), (5, 1, True), (4, 1, False), (12, 3, True), (40, 2, True)],
)
@pytest.mark.parametrize("seed", range(2))
def test_exact_p(n, order, intercept, seed):
    rng = np.random.default_rng([n, seed])
    x, y, weights = rng.uniform(1, 3, n), rng.normal(size=n), rng.uniform(1, 5, n)
    statistic, p, _ = product(y, x, order, weights, intercept)
    design = np.sqrt(weights)[:, None] * x[:, None] ** np.arange(not intercept, order + 1)
    assert p == pytest.approx(imhof((eigenvalues(design) - statistic).tolist()), abs=1e-9)


@pytest.mark.parametrize(("order", "intercept"), [(0, True), (3, False), (7, True)])
@pytest.mark.parametrize("carried", [-0.7, 0, 0.7, 1.1])
def test_p_keeps_its_digits_from_the_middle_to_both_tails(order, intercept, carried):
    x, noise = np.linspace(-1, 1, 30), np.random.default_rng(order).normal(size=30)
    statistic, p, _ = product(signal.lfilter([1], [1, -carried], noise), x, order, None, intercept)
    design = x[:, None] ** np.arange(not intercept, order + 1)
    wanted = imhof((eigenvalues(design) - statistic).tolist(), digits=40)
    assert p == pytest.approx(wanted, rel=1e-10, abs=0)


def test_a_tiny_p_keeps_its_digits():
    x = np.arange(24.0)
    statistic, p, _ = product(np.sin(x / 3), x, 1)
    assert p < 1e-15
    wanted = imhof((eigenvalues(np.vander(x, 2)) - statistic).tolist(), digits=40)
    assert p == pytest.approx(wanted, rel=1e-7, abs=0)


@pytest.mark.parametrize("share", [1e-9, 0.3, 1 - 1e-6])
def test_two_df_have_a_closed_form(share):
    x = np.array([1.0, 2, 4, 8])
    basis = linalg.null_space(np.vander(x, 2).T)
    steps = np.diff(basis, axis=0)
    y = basis @ np.linalg.eigh(steps.T @ steps)[1] @ np.sqrt([1 - share, share])
    assert product(y, x, 1)[1] == pytest.approx(2 * math.asin(share**0.5) / math.pi, rel=1e-5)


@pytest.mark.parametrize("carried", [0, 0.1])
def test_the_approximation_is_labelled_and_close(carried):
    n = EXACT_UP_TO + 1
    x, noise = np.linspace(-1, 1, n), np.random.default_rng(1).normal(size=n + 1)
    statistic, p, label = product(noise[1:] + carried * noise[:-1], x, 2)
    assert "approximate" in label
    assert p == pytest.approx(imhof((eigenvalues(np.vander(x, 3)) - statistic).tolist()), abs=1e-4)


def test_a_curve_in_a_flat_valley_has_the_p_of_its_own_jacobian():
    x = np.geomspace(0.001, 100, 12)
    y = np.array([8.1, 1.4, 2.0, -0.6, -3.5, -5.6, -1.7, -6.8, 2.1, -0.2, 0.04, 1e6]) / 1e6
    cells = column(y.tolist()), column(x.tolist()), "a+b*x^c"
    power = (x / 100) ** evaluate("CURVEFIT_TABLE", *cells)[3][1]
    jacobian = np.column_stack([np.ones(12), power, 1e6 * power * np.log(x / 100)])
    (_, statistic), (_, p) = evaluate("CURVEFIT_STATS", *cells)[8:10]
    assert p == pytest.approx(imhof((eigenvalues(jacobian) - statistic).tolist()), rel=1e-5)


def test_one_df_has_no_p():
    assert product(np.array([1.0, 3, 4]), np.array([1.0, 2, 3]), 1)[1] is CellError.NA
