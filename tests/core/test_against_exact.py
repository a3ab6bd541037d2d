"""Seeded awkward data against exact rational arithmetic (tests/support/exact.py)."""

import numpy as np
import pytest

from tests.support import exact_tables as expected
from tests.support.cells import column, down
from tests.support.exact import ExactFit, mp, real
from xlregress.formulas import CellError, evaluate

X_KINDS = {
    "plain": lambda rng, n: rng.uniform(-3, 9, n),
    "dates": lambda rng, n: 45000.0 + rng.permutation(3 * n)[:n],
    "unix time": lambda rng, n: 1.7e9 + 60.0 * rng.permutation(n),
    "offset by 1e12": lambda rng, n: -1e12 + rng.permutation(n),
    "tiny": lambda rng, n: rng.uniform(1, 9, n) * 1e-15,
    "huge": lambda rng, n: rng.uniform(-9, 9, n) * 1e15,
    "six decades": lambda rng, n: 10 ** rng.uniform(-3, 3, n),
    "replicated": lambda rng, n: np.resize(np.arange(1, n // 2 + 2) * 0.25, n),
    "one far away": lambda rng, n: np.append(rng.uniform(0, 1, n - 1), 1e4),
    "two clusters": lambda rng, n: rng.uniform(0, 1e-3, n) + np.arange(n) % 2,
}


def awkward(kind, seed):
    rng = np.random.default_rng([seed, list(X_KINDS).index(kind)])
    order = int(rng.integers(1, 11 if seed == 0 else 5))
    n = 2 * order + int(rng.integers(4, 9))
    x = X_KINDS[kind](rng, n)
    shape = np.sin(3 * (x - x.min()) / np.ptp(x))
    y = shape + rng.normal(0, 10.0 ** -rng.integers(0, 7), n) + rng.choice([0, 1e6])
    y *= rng.choice([1, -1e-30, 1e30])
    weights = 10 ** rng.uniform(-6, 6, n) if seed % 2 else None
    return x, y, weights, order, seed != 2


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("kind", X_KINDS)
def test_every_table_agrees_with_exact_arithmetic(kind, seed):
    x, y, weights, order, intercept = awkward(kind, seed)
    fit = ExactFit(x, y, weights, order, intercept)
    data = column(y.tolist()), column(x.tolist())
    model = None if weights is None else column(weights.tolist()), intercept
    new_x = [float(x.mean()), float(x[0]), float(x.max() + np.ptp(x))]
    checks = {
        "POLYFIT_TABLE": ((order, None, *model), expected.polyfit_table(fit)),
        "POLYFIT_STATS": ((order, *model), expected.polyfit_stats(fit)),
        "ANOVA_TABLE": ((order, *model), expected.anova_table(fit)),
        "ORDER_TABLE": ((order, *model), expected.order_table(fit)),
        "RESIDUAL_TABLE": ((order, *model), expected.residual_table(fit)),
        "PREDICT_LIMITS": (
            (column(new_x), order, 0.9, 3, *model, None, None, 2.0),
            expected.predict_limits(fit, new_x, new_weight=2, k=3, confidence=0.9),
        ),
    }
    for name, (arguments, wanted) in checks.items():
        table = evaluate(name, *data, *arguments)
        may_lack = {"ANOVA_TABLE": {CellError.NA}}.get(name, set())
        assert {cell for row in table for cell in row if isinstance(cell, CellError)} <= may_lack
        assert expected.disagreements(table, wanted, digits=10) == [], name

    coefficients = evaluate("POLYFIT_TABLE", *data, order, None, *model)
    estimates = [row and [*row[:3], None, None, None, None] for row in expected.polyfit_table(fit)]
    assert expected.disagreements(coefficients, estimates, digits=13) == []


@pytest.mark.parametrize("kind", X_KINDS)
def test_the_line_table_agrees_with_exact_arithmetic(kind):
    x, y, weights, _, _ = awkward(kind, seed=1)
    table = evaluate("REGLINE_TABLE", *(column(values.tolist()) for values in (y, x, weights)))
    assert all(isinstance(cell, float) for cell in down(table, 1))
    wanted = expected.regline_table(ExactFit(x, y, weights))
    assert expected.disagreements(table, wanted, digits=13) == []


def test_the_comparison_notices_an_error_in_the_twelfth_digit():
    x, y = [1, 2, 3, 5], [2.1, 3.9, 6.2, 9.7]
    table = evaluate("POLYFIT_TABLE", column(y), column(x), 1)
    table[2][1] *= 1 + 1e-12
    assert len(expected.disagreements(table, expected.polyfit_table(ExactFit(x, y)), 13)) == 1


def test_many_rows_cross_the_solver_blocks():
    rng = np.random.default_rng(5)
    x = 45000.0 + rng.integers(0, 400, 20_000)
    y = np.round(64 * (np.sin(x / 90) + rng.normal(0, 0.1, len(x)))) / 64
    table = evaluate("POLYFIT_TABLE", column(y.tolist()), column(x.tolist()), 3)
    wanted = ExactFit(x, y, order=3)
    assert down(table, 1) == pytest.approx([*map(float, wanted.coefficients)], rel=1e-14, abs=0)
    assert down(table, 2) == pytest.approx([*map(float, wanted.standard_errors)], rel=1e-13, abs=0)


@pytest.mark.parametrize("seed", range(5))
def test_row_order_signs_and_powers_of_two_change_only_what_they_should(seed):
    rng = np.random.default_rng(seed)
    x, y, weights = 45000 + rng.uniform(0, 90, 15), rng.normal(5, 1, 15), rng.uniform(1, 9, 15)

    def coefficients(x, y, weights):
        given = [column(values.tolist()) for values in (y, x, weights)]
        table = evaluate("POLYFIT_TABLE", given[0], given[1], 4, None, given[2])
        return np.array([row[1:5] for row in table[1:]])

    original, shuffled = coefficients(x, y, weights), rng.permutation(15)
    assert coefficients(x[shuffled], y[shuffled], weights[shuffled]) == pytest.approx(
        original, rel=1e-12, abs=0
    )
    moved = coefficients(-x * 2.0**40, y * 2.0**-300, weights * 2.0**500)
    factors = 2.0**-300 / (-(2.0**40)) ** np.arange(5)
    assert moved[:, 0] == pytest.approx(original[:, 0] * factors, rel=1e-13, abs=0)
    assert moved[:, 1] == pytest.approx(original[:, 1] * abs(factors), rel=1e-13, abs=0)
    assert moved[:, 3] == pytest.approx(original[:, 3], rel=1e-12, abs=0)


TRANSFORMS = {
    "ln": mp.log,
    "log10": mp.log10,
    "sqrt": mp.sqrt,
    "square": lambda value: value**2,
    "reciprocal": lambda value: 1 / value,
    1e-6: lambda value: value ** mp.mpf(1e-6),
}


@pytest.mark.parametrize("offset", [0, 1e9])
@pytest.mark.parametrize("transform", TRANSFORMS)
def test_transforms_lose_no_digits_on_crowded_values(transform, offset):
    rng = np.random.default_rng(3)
    x = offset + np.arange(1.0, 13)
    y = offset + 2 + np.sqrt(np.arange(12)) + rng.normal(0, 0.1, 12)
    forward = TRANSFORMS[transform]
    fit = ExactFit([forward(real(v)) for v in x], [forward(real(v)) for v in y], order=2)
    data, model = (column(y.tolist()), column(x.tolist())), (None, None, transform, transform)

    table = evaluate("POLYFIT_TABLE", *data, 2, None, *model)
    assert down(table, 1) == pytest.approx([*map(float, fit.coefficients)], rel=1e-11, abs=0)
    assert down(table, 2) == pytest.approx([*map(float, fit.standard_errors)], rel=1e-11, abs=0)

    # In the user's units, y − residual is the value whose transform is the fitted value.
    residuals = down(evaluate("RESIDUAL_TABLE", *data, 2, *model), 4)
    moved = [forward(real(v)) - forward(real(v) - e) for v, e in zip(y, residuals, strict=True)]
    assert [*map(float, moved)] == pytest.approx([*map(float, fit.residuals)], rel=1e-10, abs=0)


def test_an_origin_beyond_the_range_of_the_scaled_x_spoils_no_constant():
    data = column([2, 3, 7]), column([1e9, 1e9 + 1, 1e9 + 2])
    options = None, None, None, None, 1e-300  # X to this power is 1, plus steps of 1e-309
    assert evaluate("POLYFIT_TABLE", *data, 0, *options)[1][1] == 4
    assert evaluate("POLYFIT_FORMULA", *data, 0, *options) == [["=4"]]
    assert evaluate("POLYFIT_FORMULA", *data, 1, *options) == [[CellError.NUM]]
