"""A reader who types in the printed equation has to get the curve."""

import math
import re
import shutil
import subprocess

import numpy as np
import pytest

from tests.reports.cases import (
    CURVED,
    DAYS,
    DECAY,
    DOSES,
    ELISA,
    SEASON,
    STATLETS,
    X,
    noise,
    report_for,
    statlet,
)
from tests.reports.reading import sheet_of, title_of
from tests.support.needs import require
from xlregress.formulas import evaluate
from xlregress.reports.equation import equation as equation_blocks
from xlregress.reports.equation import equation_as_code
from xlregress.reports.report_fit import fit_request

FUNCTIONS = {"exp": math.exp, "ln": math.log, "log10": math.log10, "sqrt": math.sqrt}
POWERS = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹", "0123456789")


def printed(asked):
    with np.errstate(all="ignore"):
        return equation_blocks(fit_request(asked))[0].text


def typed_in(equation, x):
    def calculate(text, **names):
        text = re.sub("[⁰¹²³⁴⁵⁶⁷⁸⁹]+", lambda power: "**" + power[0].translate(POWERS), text)
        return eval(text.replace("−", "-").replace("·", "*").replace("^", "**"), FUNCTIONS | names)

    curve, _, centring = equation.partition(",  where u = ")
    return calculate(curve.partition(" = ")[2], dose=x, u=calculate(centring or "0", dose=x))


@pytest.mark.parametrize("order", range(11))
@pytest.mark.parametrize(
    ("x", "options"),
    [
        (DAYS, {}),
        (DAYS, {"x_transform": "ln"}),
        (45000 + np.arange(60) / 1440, {}),
        (np.linspace(-9, -3, 60), {}),
        (np.arange(1, 61) * 1e-9, {"x_transform": "sqrt"}),
        (np.linspace(1, 3, 60), {"x_transform": "reciprocal", "weights": "1/x^2"}),
    ],
)
def test_the_printed_equation_gives_the_curve(x, options, order):
    asked = statlet(x, SEASON, order=order, **options)
    model = asked.weights, None, None, asked.x_transform
    [fitted] = evaluate("POLYFIT_VALUE", asked.y.cells, asked.x.cells, [x.tolist()], order, *model)
    equation = printed(asked)
    assert [typed_in(equation, value) for value in x.tolist()] == pytest.approx(fitted, abs=2e-3)


def test_precise_data_gets_the_digits_that_its_scatter_deserves():
    y = math.pi * X + 1e-7 * noise(20)
    equation = printed(statlet(X, y, order=1))
    assert [typed_in(equation, x) for x in X] == pytest.approx(y, abs=3e-7)


def test_the_reader_is_warned_off_rounded_estimates_only_where_they_fail():
    warning = "too few digits to give this curve"
    assert warning in report_for(STATLETS["dates"]).summary
    assert warning not in report_for(statlet(X, CURVED)).summary


def test_a_date_is_explained_as_a_number():
    assert "2023-03-15 is 45000" in report_for(STATLETS["dates"]).summary


@pytest.mark.parametrize(
    ("asked", "equation"),
    [
        (statlet(X, 1 + 2 * X), "response = 1 + 2·dose"),
        (statlet(X, -0.5 * X**2, intercept=False), "response = −0.5·dose²"),
        (statlet(X, [0] * 20), "response = 0"),
        (
            statlet(X, np.exp(1 + 2 / X), y_transform="ln", x_transform=-1),
            "ln(response) = 1 + 2·(1/dose)",
        ),
        (statlet(X, 3 * X, x_name="a - b (mg/L)"), "response = 3·X,  where X is a - b (mg/L)"),
    ],
)
def test_exact_curves_print_plainly(asked, equation):
    assert printed(asked) == equation


CURVES = [
    statlet(DOSES, ELISA, order="4pl"),
    statlet(DOSES[2:], 3 - ELISA[2:], order="5pl"),
    statlet(45000 + X, DECAY, order="plateau"),
    statlet(X, -DECAY, order="exponential"),
    statlet(1e6 + X, 5 * np.exp(-((X - 9.3) ** 2) / 8) + noise(20) / 50, order="gaussian"),
    statlet(X, DECAY, order="Base - A/SQRT(X) + 2e-1*LN(x)"),
]
POLYNOMIALS = [STATLETS[name] for name in ("decades", "order_10", "transformed", "reciprocal")]


def x_and_fitted(asked):
    x = asked.x.cells.cells[1:]
    model = asked.weights, asked.intercept, asked.y_transform, asked.x_transform
    table = evaluate(
        "PREDICT_LIMITS", asked.y.cells, asked.x.cells, x, asked.order, None, 1, *model
    )
    return [row[0] for row in table[1:]], [row[1] for row in table[1:]]


@pytest.mark.parametrize("asked", CURVES, ids=lambda asked: asked.order)
def test_the_printed_equation_of_a_curve_gives_the_curve(asked):
    x, fitted = x_and_fitted(asked)
    equation = printed(asked)
    assert [typed_in(equation, value) for value in x] == pytest.approx(fitted, abs=1e-3)


@pytest.mark.parametrize("asked", CURVES + POLYNOMIALS)
def test_the_python_function_gives_the_curve(asked):
    x, fitted = x_and_fitted(asked)
    exec(equation_as_code(report_for(asked).fit, "python"), program := {})
    assert list(map(program["fitted"], x)) == pytest.approx(fitted, rel=1e-9, abs=1e-10)


@pytest.mark.slow
@pytest.mark.parametrize("asked", [*CURVES[::2], *POLYNOMIALS[::2], STATLETS["hostile"]])
def test_the_c_function_compiles_cleanly_and_gives_the_curve(asked, tmp_path):
    require(shutil.which("cc"), "needs a C compiler (cc)")
    x, fitted = (values[:16] for values in x_and_fitted(asked))
    calls = "".join(f'printf("%.17g ", fitted({value!r}));' for value in x)
    code = equation_as_code(report_for(asked).fit, "c")
    (tmp_path / "fit.c").write_text(f"#include <stdio.h>\n{code}\nint main(void) {{{calls}}}")
    subprocess.run(["cc", "-Wall", "-Werror", "fit.c", "-lm"], cwd=tmp_path, check=True)
    output = subprocess.run(tmp_path / "a.out", capture_output=True, check=True).stdout
    assert list(map(float, output.split())) == pytest.approx(fitted, rel=1e-9)


def in_groups(count):
    """Each is a multiple of (1, 1), (2, 2) and (3, 4), whose R² is 27/28."""
    y = np.outer(6 * np.arange(1, count + 1), [1, 2, 4]).ravel()
    by = [["Lot"], *([f"L{group}"] for group in range(count) for _ in range(3))]
    return statlet([1, 2, 3] * count, y, order=1, by=by)


def test_the_chart_of_all_groups_gives_each_equation_while_they_fit():
    few, many = (title_of(sheet_of(in_groups(count))._charts[0]) for count in (2, 12))
    assert few == "L0: y = −4 + 9·x,  R² = 0.9643\nL1: y = −8 + 18·x,  R² = 0.9643"
    assert many is None


def test_the_table_of_groups_does_not_call_a_slope_an_estimate_of_x():
    assert re.search(r"Constant +Coefficient of dose", report_for(in_groups(2)).summary)
