"""Anything that a cell can hold, in any shape, for every function.

XLREGRESS_EXAMPLES sets how many examples each test draws, with a new seed, for a long run.
"""

import math
import os
import warnings

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tests.support import exact_tables as expected
from tests.support.cells import column
from tests.support.exact import ExactFit
from xlregress.core.nonlinear.named import NAMED_CURVES
from xlregress.errors import Refusal
from xlregress.formulas import CellError, evaluate, explain
from xlregress.udfs import CATALOGUE

EXAMPLES = int(os.environ.get("XLREGRESS_EXAMPLES", "0"))


def drawing(quick):
    return settings(
        max_examples=EXAMPLES or quick,
        derandomize=not EXAMPLES,
        database=None,
        deadline=None,
        suppress_health_check=list(HealthCheck),
    )


any_double = st.floats(allow_nan=False, allow_infinity=False)
typed = st.integers(-500, 500).map(lambda n: n / 10) | st.integers(0, 6).map(float)
words = st.sampled_from(
    [
        *(
            "",
            " ",
            "NA",
            "-",
            "<LOD",
            "=1+1",
            "1,234",
            "1.000",
            "3,5",
            "−4",
            "5%",
            "1e999",
            "1e-999",
        ),
        *("none", "1/x", "1/x^2", "1/y", "1/Y²", "ln", "log10", "sqrt", "square", "reciprocal"),
        *("exact", "wald", "TRUE", "B2", "x" * 400, "9" * 400, "١٢٣", "\x00", "\ud800"),
    ]
)
cells = st.one_of(
    typed,
    any_double,
    words,
    st.text(max_size=6),
    st.none(),
    st.booleans(),
    st.sampled_from(CellError),
)
curves = st.sampled_from([*NAMED_CURVES, "a*x/(b+x)"])
SENSIBLE = {
    "order": st.integers(0, 4).map(float) | st.just(10.0) | curves,
    "curve": curves,
    "confidence": st.sampled_from([0.5, 99.0, 1 - 2**-53]),
    "weights": st.sampled_from(["1/x", "1/x^2", "1/y", "1/y^2"]),
    "intercept": st.booleans(),
    "y_transform": st.sampled_from(["ln", "log10", "sqrt", "square", "reciprocal"]) | any_double,
    "x_transform": st.sampled_from(["ln", "log10", "sqrt", "square", "reciprocal"]) | any_double,
    "method": st.just("exact"),
    "cell": st.just("B2"),
}


def block(elements, rows, columns):
    row = st.lists(elements, min_size=columns, max_size=columns)
    return st.lists(row, min_size=rows, max_size=rows)


def takes_range(parameter):
    try:
        parameter.read([[1.0], [2.0]])
    except Refusal:
        return False
    return True


@st.composite
def calls(draw, function, rows):
    """Mostly near a call that works, or nearly every example would stop at the first check."""
    numbers = draw(st.sampled_from([typed, typed.map(abs), any_double, any_double.map(abs)]))
    anything = cells | block(cells, draw(st.integers(0, 4)), draw(st.integers(0, 3)))
    arguments = []
    for parameter in function.parameters:
        kind = draw(st.integers(0, 29))
        if kind == 29:
            choice = anything
        elif parameter.optional and kind < 16:
            choice = st.none()
        elif parameter.name == "groups" and kind % 4:
            choice = st.just(column("AB"[row % 2] for row in range(rows)))
        elif takes_range(parameter) and not (parameter.name == "weights" and kind % 2):
            width = 2 if kind in (20, 21) else 1
            choice = block(numbers | cells if kind > 26 else numbers, rows, width)
        else:
            choice = SENSIBLE.get(parameter.name, numbers.map(abs))
        arguments.append(draw(choice))
    return arguments


@pytest.mark.parametrize("name", CATALOGUE)
@drawing(quick=60)
@given(data=st.data())
def test_any_call_gives_a_rectangle_of_finite_cells_with_reasons(name, data):
    rows = data.draw(st.integers(1, 12))
    check_cells(name, data.draw(calls(CATALOGUE[name], rows)))


@pytest.mark.parametrize("name", CATALOGUE)
@drawing(quick=15)
@given(data=st.data())
def test_a_call_that_works_stays_sound_with_any_one_argument_changed(name, data):
    """Wholly random calls seldom get past the refusals of a curve or a calibration."""
    function = CATALOGUE[name]
    x = np.repeat([1.0, 2, 4, 8, 16, 32], 2)
    noise = np.random.default_rng(data.draw(st.integers(0, 999))).normal(1, 0.02, len(x))
    ordinary = {
        "known_y": column((10 * x / (8 + x) * noise).tolist()),
        "known_x": column(x.tolist()),
        "groups": column("AB" * 6),
        **dict.fromkeys(["new_x", "readings", "upper"], 5.0),
        **dict.fromkeys(["sd_y", "sd_x", "threshold"], 0.5),
        "curve": data.draw(st.sampled_from(["4pl", "a*x/(b+x)"])),
    }
    if not name.startswith(("POLYFIT", "ORDER", "TRANSFORM")):
        ordinary["order"] = data.draw(st.sampled_from([2.0, ordinary["curve"]]))
    arguments = [ordinary.get(parameter.name) for parameter in function.parameters]
    assert not isinstance(check_cells(name, arguments)[0][0], CellError)

    changed = data.draw(st.integers(0, len(arguments) - 1))
    arguments[changed] = data.draw(calls(function, len(x)))[changed]
    check_cells(name, arguments)


def check_cells(name, arguments):
    with warnings.catch_warnings(action="error"):
        table = evaluate(name, *arguments)
    assert len({len(row) for row in table}) == 1
    assert table[0]
    for r, row in enumerate(table):
        for c, cell in enumerate(row):
            assert type(cell) in (float, str, CellError)
            assert not isinstance(cell, float) or math.isfinite(cell)
            # Excel takes a longer text only as a lone value.
            assert not isinstance(cell, str) or len(cell) <= 255 or table == [[cell]]
            if isinstance(cell, CellError) and r < 3:
                assert name != "REGCHECK"
                assert explain(name, *arguments, at=(r, c)).endswith(".")
    return table


@st.composite
def numbers(draw, count):
    """Of one scale and offset, or each of its own."""
    if draw(st.integers(0, 5)) == 5:
        return draw(st.lists(any_double | typed, min_size=count, max_size=count))
    elements = draw(st.sampled_from([typed, st.floats(-1, 1)]))
    values = draw(st.lists(elements, min_size=count, max_size=count))
    offset = draw(st.sampled_from([0, 0, 45000, -1e9]))
    scale = draw(st.sampled_from([1, 1, 1e-9, -1e9, 1e-140, 1e200]))
    return [(value + offset) * scale for value in values]


def has_near_twins(x):
    """Values within 4 ulp are one level by convention, where exact arithmetic sees two."""
    ordered = np.unique(x) / 2
    return (
        np.diff(ordered) <= 4 * np.spacing(np.maximum(abs(ordered[1:]), abs(ordered[:-1])))
    ).any()


@drawing(quick=120)
@given(data=st.data())
def test_any_number_given_agrees_with_exact_arithmetic(data):
    n, order = data.draw(st.integers(2, 8)), data.draw(st.integers(0, 3))
    x, y, new = (data.draw(numbers(count)) for count in (n, n, 2))
    positive = st.floats(1e-300, 1e300) | st.integers(1, 5).map(float)
    weights = data.draw(st.none() | st.lists(positive, min_size=n, max_size=n))
    intercept = data.draw(st.booleans()) or order == 0
    known, given_weights = (column(y), column(x)), weights and column(weights)
    model = given_weights, intercept

    coefficients = evaluate("POLYFIT_TABLE", *known, order, None, *model)
    if coefficients[0][0] is CellError.NUM or has_near_twins(x):
        return
    fit = ExactFit(x, y, weights, order, intercept)
    if fit.sse <= 4 * fit.rounding:
        # Perfect, or nearly: by convention the rounding of the data is not reported as scatter.
        fitted = evaluate("POLYFIT_VALUE", *known, column(x), order, *model)
        size = max(abs(v) + abs(at * fit.slope(at)) for at, v in fit.pairs)
        wanted = [[lambda v=v: (v, size)] for v in y]
        assert weights or expected.disagreements(fitted, wanted, digits=12) == []
        return
    if fit.df:
        assert evaluate("POLYFIT_STATS", *known, order, *model)[6][1] != 0

    def check(name, arguments, wanted):
        table = evaluate(name, *known, *arguments)
        if table[0][0] is not CellError.NUM:
            wanted = wanted(table) if callable(wanted) else wanted
            assert expected.disagreements(table, wanted, digits=8) == [], name

    check("POLYFIT_TABLE", (order, None, *model), expected.polyfit_table(fit))
    check("POLYFIT_STATS", (order, *model), expected.polyfit_stats(fit))
    check("ANOVA_TABLE", (order, *model), expected.anova_table(fit))
    check("ORDER_TABLE", (order, *model), expected.order_table(fit))
    check("RESIDUAL_TABLE", (order, *model), expected.residual_table(fit))
    check(
        "PREDICT_LIMITS",
        (column(new), order, None, None, *model, None, None, 1.0),
        expected.predict_limits(fit, new),
    )
    if order:
        samples = [y[:2], new]
        check(
            "CALIB_PREDICT",
            (samples, order, None, None, None, *model, None, None, 1.0),
            lambda table: expected.calib_predict(fit, table, samples),
        )
        check(
            "CALIB_STANDARDS",
            (order, None, None, *model),
            lambda table: expected.calib_standards(fit, table),
        )
    if order == 1 and intercept:
        check("REGLINE_TABLE", (given_weights,), expected.regline_table(fit))
        check("CALIB_LINEARITY", (given_weights,), expected.calib_linearity(fit))
        if weights is None:
            check("CALIB_LIMITS", (), expected.calib_limits(fit))
            check("STANDARD_ADDITION", (), lambda table: expected.standard_addition(fit, table))
