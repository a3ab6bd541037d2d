"""Curves through the worksheet functions, judged by scipy and by formulas written out here."""

import numpy as np
import pytest
from scipy import stats

import xlregress
from tests.support.cells import column, down, errors_in, value
from tests.support.curves import FORMULAS, by_scipy
from xlregress.formulas import CellError, evaluate, explain

NA, NUM, VALUE = CellError.NA, CellError.NUM, CellError.VALUE
DOSES = np.repeat([0, 0.1, 0.3, 1, 3, 10, 30, 100], 2)
NOISE = np.random.default_rng(4).normal(size=16)
# A competitive ELISA, whose signal falls.
SIGNALS = (FORMULAS["4pl"](DOSES, 2, 0.08, 4, 1.1) * (1 + 0.02 * NOISE)).round(3)
ELISA = column(SIGNALS.tolist()), column(DOSES.tolist())
DAYS = np.arange(0, 32, 2.0)
DECAY = (FORMULAS["plateau"](DAYS, 90, 20, 0.12) + NOISE).round(1)


def cells(y, x):
    return column(y.tolist()), column(x.tolist())


def test_estimates_and_errors_are_scipys():
    fit = by_scipy(FORMULAS["4pl"], DOSES, SIGNALS, [2, 0, 4, 1])
    errors = np.sqrt(np.diag(np.linalg.inv(fit.jac.T @ fit.jac)) * 2 * fit.cost / 12)
    table = evaluate("CURVEFIT_TABLE", *ELISA, " 4PL ")
    assert down(table, 0) == ["a (Y at 0)", "d (Y at infinity)", "c (EC50)", "b (Hill slope)"]
    assert down(table, 1) == pytest.approx(fit.x, rel=1e-6)
    assert down(table, 2) == pytest.approx(errors, rel=1e-5)
    assert down(table, 5) == ["ok"] * 4


@pytest.mark.parametrize("text", ["Lo + (hi - LO)/(1 + (x/mid)^n)", "=Lo+(hi-Lo)/(1+(mid/X)^(-n))"])
@pytest.mark.parametrize(("x_unit", "y_unit"), [(1, 1), (1e-9, 1e9)])
def test_an_equation_gives_what_its_name_does(text, x_unit, y_unit):
    data = cells(SIGNALS * y_unit, DOSES * x_unit)
    typed, named = (evaluate("CURVEFIT_TABLE", *data, curve) for curve in (text + ";n~1", "4pl"))
    assert down(typed, 0) == ["hi", "Lo", "mid", "n"]
    for index in 1, 2, 3, 4:
        assert down(typed, index) == pytest.approx(down(named, index), rel=1e-6, abs=0)


def test_a_fixed_parameter_costs_no_degree_of_freedom():
    table = evaluate("CURVEFIT_TABLE", *ELISA, "4pl; d = 0,08")
    fit = by_scipy(lambda x, a, c, b: FORMULAS["4pl"](x, a, 0.08, c, b), DOSES, SIGNALS, [2, 4, 1])
    assert table[2][1:] == [0.08, "", "", "", "fixed"]
    assert table[3][1] == pytest.approx(fit.x[1], rel=1e-6)
    assert down(evaluate("CURVEFIT_STATS", *ELISA, "4pl; d=0.08"), 1)[2] == 13


def test_a_start_chooses_among_equal_minima():
    data = cells(FORMULAS["gaussian"](DAYS, 0, 50, 14, 4) + NOISE, DAYS)
    widths = [
        evaluate("CURVEFIT_TABLE", *data, "a*EXP(-(((x-m)/w)^2)/2)" + start)[3][1]
        for start in ("", "; w~-3")
    ]
    assert widths == pytest.approx([4, -4], rel=0.05)


def test_a_missing_plateau_leaves_limits_open():
    x = np.repeat([0, 1, 3, 10, 30], 2)
    y = np.array([0.12, 0.09, 0.13, 0.16, 0.27, 0.22, 0.5, 0.56, 0.93, 1.01])
    start, plateau, *_ = evaluate("CURVEFIT_TABLE", *cells(y, x), "4pl")[1:]
    assert (start[5], plateau[5]) == ("ok", "poorly determined")
    assert plateau[3] > plateau[1] - 2 * plateau[2]
    assert plateau[4] is NA


def test_dates_count_from_the_first():
    dated, plain = (
        evaluate("CURVEFIT_TABLE", *cells(DECAY, DAYS + x), "plateau") for x in (46000, 0)
    )
    assert dated[1][0] == "a (Y at X = 46000)"
    assert down(dated, 1) == pytest.approx(down(plain, 1), rel=1e-12)
    assert "(x - 46000)" in explain("CURVEFIT_TABLE", *cells(DECAY, DAYS + 46000), "d+a*EXP(-k*x)")


def test_a_perfect_curve_has_no_scatter():
    table = evaluate("CURVEFIT_TABLE", *cells(20 + 70 * np.exp(-DAYS / 8), DAYS), "plateau")
    assert down(table, 1) == pytest.approx([90, 20, 0.125], rel=1e-14)
    assert down(table, 2) == [0, 0, 0]
    assert down(table, 3) == down(table, 4) == down(table, 1)


@pytest.mark.parametrize(
    ("y", "x", "curve", "words"),
    [
        (3 + 2 * DAYS, DAYS, "4pl", "does not settle"),
        (0 * DAYS + 3, DAYS, "plateau", "does not settle k (rate)"),
        (DECAY, DAYS, "a*b*x", "does not settle a and b"),
        (DECAY, DAYS, "a*e^(-k*x)", "write EXP"),
        (SIGNALS[:6], DOSES[:6], "4pl", "the data has 3"),
        (DECAY, DAYS - 1, "4pl", "known_x, row 1, is -1"),
        (DECAY, DAYS[::-1], "a + b*LN(x)", "known_x, row 16, is 0"),
    ],
)
def test_what_the_data_cannot_settle_is_refused_with_the_reason(y, x, curve, words):
    assert errors_in(evaluate("CURVEFIT_TABLE", *cells(y, x), curve)) == {NUM}
    assert words in explain("CURVEFIT_TABLE", *cells(y, x), curve)


def test_curves_and_polynomial_options_do_not_mix():
    for name in "POLYFIT_TABLE", "POLYFIT_STATS", "ORDER_TABLE", "TRANSFORM_TABLE":
        assert errors_in(evaluate(name, *ELISA, "4pl")) == {VALUE}
        assert "CURVEFIT" in explain(name, *ELISA, "4pl")
    for model in (None, False), (None, None, None, "ln"):
        assert errors_in(evaluate("ANOVA_TABLE", *ELISA, "4pl", *model)) == {VALUE}


def test_a_number_as_the_curve_is_that_polynomial():
    ours, polynomial = (evaluate(name, *ELISA, 2) for name in ("CURVEFIT_TABLE", "POLYFIT_TABLE"))
    assert [row[:5] for row in ours[1:]] == [[*row[:3], *row[5:]] for row in polynomial[1:]]


def test_the_model_row_of_a_curve_has_no_f_test():
    _, model, residual, *_, total = evaluate("ANOVA_TABLE", *ELISA, "4pl")
    explained = pytest.approx(total[1] - residual[1])
    assert model[1:3] + model[4:] == [explained, 3, NA, NA]
    assert evaluate("ANOVA_TABLE", *ELISA, "4pl; a=2; d=0; b=1")[1][1:] == [NA] * 5


def test_unknowns_are_read_back_with_exact_limits_by_default():
    a, d, c, b = down(evaluate("CURVEFIT_TABLE", *ELISA, "4pl"), 1)
    readings = [1.0, d + 0.03, d - 0.01, a + 0.01]
    inside, beyond, *unreached = evaluate("CALIB_PREDICT", *ELISA, column(readings), "4pl")[1:]
    for row in inside, beyond:
        assert row[2] == pytest.approx(c * ((a - d) / (row[0] - d) - 1) ** (1 / b), rel=1e-12)
    assert [row[6] for row in (inside, beyond, *unreached)] == ["ok", "above range"] + [
        "no solution"
    ] * 2
    at_lower, at_upper = evaluate("PREDICT_LIMITS", *ELISA, column(inside[4:6]), "4pl")[1:]
    assert [at_lower[2], at_upper[3]] == pytest.approx([1, 1], rel=1e-12)
    assert beyond[5] is NA


@pytest.mark.parametrize("curve", ["exponential", "plateau; d=0"])
def test_a_curve_never_reaches_its_asymptote(curve):
    assert evaluate("CALIB_PREDICT", *cells(DECAY, DAYS), 0.0, curve)[1][6] == "no solution"


def test_a_curve_is_followed_over_a_turn_but_not_through_a_pole():
    rates = 10 * DAYS / (3 + DAYS + DAYS**2 / 20) + 0.02 * NOISE
    table = evaluate("CALIB_PREDICT", *cells(rates, DAYS), [[5], [7], [3]], "v*x/(k + x + x^2/ki)")
    assert down(table, 6)[:2] == ["ambiguous", "no solution"]
    k, ki, v = down(evaluate("CURVEFIT_TABLE", *cells(rates, DAYS), "v*x/(k + x + x^2/ki)"), 1)
    assert table[3][2] == pytest.approx(min(np.roots([3 / ki, 3 - v, 3 * k])), rel=1e-12)


def test_a_new_x_that_the_curve_cannot_take_spoils_only_its_own_cell():
    plateau = evaluate("CURVEFIT_TABLE", *ELISA, "4pl")[1][1]
    assert evaluate("CURVEFIT_VALUE", *ELISA, [[0, -1]], "4pl") == [[plateau, NUM]]


def test_a_point_that_the_equation_pins_has_no_error():
    row = evaluate("PREDICT_LIMITS", *cells(DECAY, DAYS + 8), 8, "a + (90 - a)*EXP(-b*(x - 8))")[1]
    assert row[4:7] == pytest.approx([90, 90, 0], abs=1e-12)


@pytest.mark.parametrize(
    ("y", "x", "curve"),
    [
        (SIGNALS, DOSES, "4pl"),
        (FORMULAS["5pl"](DOSES + 1e-99, 0.1, 2, 3, -1.5, 0.5) + NOISE / 1e3, DOSES, "5pl"),
        (DECAY, DAYS + 46000, "plateau"),
        (DECAY, DAYS, "a - b*sqrt(x + 0,5)/PI()"),
    ],
)
def test_the_formula_reproduces_the_curve(y, x, curve):
    text = value("CURVEFIT_FORMULA", *cells(y, x), curve, "B2")
    names = {"B2": x, "EXP": np.exp, "PI": lambda: np.pi}
    with np.errstate(all="raise"):
        calculated = eval(text[1:].replace("^", "**"), names)
    wanted = evaluate("CURVEFIT_VALUE", *cells(y, x), [x.tolist()], curve)[0]
    assert calculated == pytest.approx(wanted, rel=1e-10)
    with_commas = evaluate("CURVEFIT_FORMULA", *cells(y, x), curve, "B2", decimal_separator=",")
    assert with_commas == [[text.replace(".", ",")]]


def test_the_ranking_is_by_aicc_and_its_models_can_be_given_as_order():
    _, best, *others = evaluate("CURVE_RANKING", *ELISA)
    assert best[:2] + best[3:4] == ["4pl", 4, 0]

    def aicc(model):
        _, _, residual, lack_of_fit, *_ = evaluate("ANOVA_TABLE", *ELISA, model)
        k = 16 - residual[2] + 1
        return 16 * np.log(residual[1] / 16) + 2 * k * 16 / (16 - k - 1), lack_of_fit[5]

    ranked = [row for row in others if row[3] is not NA]
    for model, _, _, behind, p in ranked:
        assert [behind, p] == pytest.approx([aicc(model)[0] - aicc("4pl")[0], aicc(model)[1]])
    assert ranked == sorted(ranked, key=lambda row: row[3]) == others[: len(ranked)]
    assert len(others) == 11 > len(ranked) > 4


@pytest.mark.parametrize("power", [1, 2])
@pytest.mark.parametrize("curve", [1, "plateau"])
def test_weights_from_the_fit_are_those_of_the_fit_that_they_give(curve, power):
    data, rule = cells(DECAY, DAYS), "1/fit" + "^2" * (power == 2)
    fitted = np.array(evaluate("CURVEFIT_VALUE", *data, [DAYS.tolist()], curve, rule)[0])
    numbers = column((fitted**-power).tolist())
    named, given = (evaluate("CURVEFIT_TABLE", *data, curve, None, w) for w in (rule, numbers))
    for index in 1, 2, 3, 4:
        assert down(named, index) == pytest.approx(down(given, index), rel=1e-7)
    row = evaluate("PREDICT_LIMITS", *data, 5, curve, None, None, rule)[1]
    df, s = (down(evaluate("CURVEFIT_STATS", *data, curve, rule), 1)[i] for i in (2, 5))
    reach = stats.t.ppf(0.975, df) * np.hypot(s * row[1] ** (power / 2), row[6])
    assert row[3] - row[1] == pytest.approx(reach)


def test_a_fitted_y_below_zero_has_no_weight():
    arguments = *cells(DAYS - 3, DAYS), 1, None, "1/fit"
    assert errors_in(evaluate("POLYFIT_TABLE", *arguments)) == {NUM}
    assert "-3 at X = 0" in explain("POLYFIT_TABLE", *arguments)


def test_python_gives_the_formulas_tables():
    fit = xlregress.calibrate(x=DOSES, y=SIGNALS, curve="4pl")
    assert fit.parameters().loc["c", "Upper"] == evaluate("CURVEFIT_TABLE", *ELISA, "4pl")[3][4]
    assert fit.unknowns([1.0])["Lower"][0] == evaluate("CALIB_PREDICT", *ELISA, 1.0, "4pl")[1][4]
    assert fit.ranking()["Model"].tolist() == down(evaluate("CURVE_RANKING", *ELISA), 0)
    for polynomial_only in fit.coefficients, fit.orders, fit.transforms, fit.line, fit.limits:
        with pytest.raises(xlregress.Refusal):
            polynomial_only()
    with pytest.raises(xlregress.Refusal, match="not both"):
        xlregress.fit(x=DOSES, y=SIGNALS, order=2, curve="4pl")


def test_x_whose_range_overflows_is_ranked_like_any_other():
    y, x = column([5.0] * 6), column([-1.5e308, -1e308, 0, 5e307, 1e308, 1.5e308])
    _, best, *_ = evaluate("CURVE_RANKING", y, x)
    assert best[:3] == [1, 2, 0]  # a level line passes through every pair


def test_a_curve_whose_errors_overflow_is_refused():
    data = cells(np.array([1.1, 1.9, 3.2, 3.9, 5.1, 6.0]) * 1e-150, np.arange(1, 7) * 1e-150)
    weights = column([1e-300] * 6)
    assert "rescale the data" in explain("CURVEFIT_STATS", *data, "a+b*x+c*x^2", weights)


def test_a_curve_whose_derivatives_overflow_is_refused():
    y = np.array([1.1, 1.9, 3.2, 3.9, 5.1, 6.2, 6.8, 8.1])
    data = cells(y * 1e-300, np.arange(1, 9) * 1e307)  # no cell can hold a slope of 1e-607
    assert down(evaluate("CURVE_RANKING", *data), 2) == [NA] * 12
    assert "rescale the data" in explain("CURVEFIT_TABLE", *data, "plateau")


@pytest.mark.parametrize(("name", "row"), [("CURVEFIT_TABLE", 2), ("RESIDUAL_TABLE", 8)])
def test_limits_and_an_outliers_residual_survive_squares_that_overflow(name, row):
    """Neither the exponent's limits nor a studentized residual has a unit."""
    x = np.arange(1.0, 17)
    y = 3 * x**0.7 + 0.003 * NOISE + (x == 8)
    plain, huge = (evaluate(name, *cells(y * unit**2, x * unit), "power") for unit in (1, 1e100))
    unitless = slice(3, 5) if name == "CURVEFIT_TABLE" else slice(5, 8)
    assert huge[row][unitless] == pytest.approx(plain[row][unitless], rel=1e-6)
