"""Tables that sum up a fit, with a row for each term, statistic or source of variation."""

import math

import numpy as np

from xlregress.cells.fitted_data import FittedData
from xlregress.core.comparison import Ranked, rank_transforms
from xlregress.core.curve import FittedCurve
from xlregress.core.distributions import FTest, t_quantile, two_sided_p
from xlregress.core.durbin_watson import EXACT_UP_TO
from xlregress.core.line import line_sums
from xlregress.core.numbers import largest_size, ratio, square
from xlregress.tables.reasons import (
    CONSTANT_Y,
    NO_DEGREES_OF_FREEDOM,
    NO_REPLICATES,
    why_no_scatter,
)
from xlregress.tables.table import Result, ResultTable, limit_headings, number, numbers, undefined
from xlregress.wording import Label

_CANNOT_LEAVE_OUT = "Without one of the pairs, too few distinct X are left to fit this order."
_NO_MODEL_TEST = "The F test of the model holds for polynomials only. See the test for lack of fit."
_NO_DF = "This source has no degrees of freedom."


def line(fit: FittedData) -> ResultTable:
    """The sums and standard errors of a straight line with an intercept (REGLINE_TABLE)."""
    curve, sums = fit.curve, line_sums(fit.model)
    constant, slope = curve.estimates
    quantities = {
        "Mean X": sums.mean_x,
        "Mean Y": sums.mean_y,
        "Sxx": sums.sxx,
        "Syy": sums.syy,
        "Sxy": sums.sxy,
        "Slope": slope.value,
        "Intercept": constant.value,
        "s": curve.s,
        "Std. error of slope": slope.standard_error,
        "Std. error of intercept": constant.standard_error,
    }
    rows = [(fit.label(name), number(v, NO_DEGREES_OF_FREEDOM)) for name, v in quantities.items()]
    return ResultTable.from_rows(
        ["Quantity", "Value"],
        [("N", float(curve.n)), *rows, (fit.label("r"), number(sums.r, CONSTANT_Y))],
    )


def coefficients(fit: FittedData, confidence: float = 0.95) -> ResultTable:
    """A polynomial's coefficients, with their tests and limits (POLYFIT_TABLE)."""
    curve = fit.model.polynomial
    t, no_scatter, rows = t_quantile(1 - confidence, curve.df), why_no_scatter(curve), []
    for term, (value, error, t_value) in zip(fit.terms, curve.estimates, strict=True):
        reach = t * error
        limits = (math.inf,) * 2 if math.isinf(value + reach) else (value - reach, value + reach)
        row = value, error, t_value, two_sided_p(t_value, curve.df), *limits
        rows.append([term, *numbers(row, no_scatter)])
    return ResultTable.from_rows(
        ["Term", fit.label("Estimate"), "Std. error", "t", "P", *limit_headings(confidence)], rows
    )


def statistics(fit: FittedData) -> ResultTable:
    """How well the curve fits (POLYFIT_STATS)."""
    curve, label = fit.curve, fit.label
    no_scatter, sizes = why_no_scatter(curve), np.abs(curve.residuals)
    statistic, p = fit.model.durbin_watson
    why_no_p = no_scatter if curve.perfect else "This test needs 2 or more residual df."
    approximate = "approximate" if curve.n > EXACT_UP_TO else ""
    leave_one_out, mean_size = fit.model.influence.leave_one_out_rmse, (sizes / curve.n).sum()
    rows: list[tuple[str | Label, Result]] = [
        ("Observations", float(curve.n)),
        ("Pairs left out", float(fit.pairs.left_out_count)),
        ("Residual df", float(curve.df)),
        (label("R-squared", uncentred=True), number(curve.r_squared, CONSTANT_Y)),
        (label("Adjusted R-squared", uncentred=True), _adjusted(curve, curve.adjusted_r_squared)),
        (label("Std. error of estimate"), number(curve.s, no_scatter)),
        (label("Mean absolute error", weighted=False), number(mean_size, no_scatter)),
        (label("Durbin-Watson"), number(statistic, no_scatter)),
        (label("Durbin-Watson P", approximate), number(p, why_no_p)),
        (label("Leave-one-out RMSE"), number(leave_one_out, _CANNOT_LEAVE_OUT)),
        (
            label("Largest absolute residual", weighted=False),
            number(largest_size(sizes), no_scatter),
        ),
    ]
    return ResultTable.from_rows(["Statistic", "Value"], rows)


def _adjusted(curve: FittedCurve, value: float) -> Result:
    return number(value, NO_DEGREES_OF_FREEDOM if curve.total_length else CONSTANT_Y)


def anova(fit: FittedData) -> ResultTable:
    """The analysis of variance, with the test for lack of fit (ANOVA_TABLE)."""
    curve, split = fit.curve, fit.model.lack_of_fit

    def source(length: float, df: int) -> list[Result]:
        return numbers((square(length), df, square(ratio(length, math.sqrt(df)))), _NO_DF)

    def tested(test: FTest, df: int, why: str) -> list[Result]:
        return numbers((test.f, test.p), why if df else _NO_DF)

    if split is None:
        unknown: list[Result] = [undefined(NO_REPLICATES)]
        lack_of_fit, pure_error = unknown * 5, unknown * 3
    else:
        identical = "The replicates are identical, so there is no pure error to test against."
        lack_of_fit = source(split.length, split.df) + tested(split.test, split.df, identical)
        pure_error = source(split.pure_error_length, split.pure_error_df)
    explained, model_df = curve.model_sum_of_squares, curve.total_df - curve.df
    model = numbers((explained, model_df, ratio(explained, model_df)), _NO_DF)
    if fit.form.order is None and not model_df:
        model = [undefined(_NO_DF)] * 3
    why_untested = _NO_MODEL_TEST if fit.form.order is None else why_no_scatter(curve)
    total = Label("Total", "" if curve.intercept else "uncentred")
    return ResultTable.from_rows(
        ["Source", fit.label("Sum of squares"), "df", "Mean square", "F", "P"],
        [
            ["Model", *model, *tested(curve.model_test, model_df, why_untested)],
            ["Residual", *source(curve.residual_length, curve.df), "", ""],
            ["Lack of fit", *lack_of_fit],
            ["Pure error", *pure_error, "", ""],
            [total, *source(curve.total_length, curve.total_df)[:2], "", "", ""],
        ],
    )


def orders(fit: FittedData) -> ResultTable:
    """What each power of X adds to a polynomial (ORDER_TABLE)."""
    curve, label, rows = fit.curve, fit.label, []
    for step in fit.model.order_steps:
        added = step.order, square(step.added_length), step.test.f, step.test.p
        rows.append(
            [
                *numbers(added, why_no_scatter(curve)),
                number(step.r_squared, CONSTANT_Y),
                _adjusted(curve, step.adjusted_r_squared),
                number(step.leave_one_out_rmse, _CANNOT_LEAVE_OUT),
            ]
        )
    fits = [label(name, uncentred=True) for name in ("R-squared", "Adjusted R-squared")]
    return ResultTable.from_rows(
        ["Order", label("Sum of squares"), "F", "P", *fits, label("Leave-one-out RMSE")], rows
    )


def transforms(fit: FittedData) -> ResultTable:
    """The 25 pairs of transforms at this order, with an intercept, best first (TRANSFORM_TABLE)."""
    return ranked_transforms(rank_transforms(fit.model))


def ranked_transforms(ranking: list[Ranked]) -> ResultTable:
    """Some rows of the table of transforms."""
    ruled_out = (
        "The data holds a zero, negative or extreme value that these transforms cannot take."
    )
    outclassed = "Another pair fits perfectly, so this one is infinitely far behind."
    rows = [
        [
            ranked.y_transform.name,
            ranked.x_transform.name,
            number(ranked.r_squared, CONSTANT_Y if ranked.possible else ruled_out),
            number(ranked.delta_aic, outclassed if ranked.possible else ruled_out),
        ]
        for ranked in ranking
    ]
    return ResultTable.from_rows(["Y transform", "X transform", "R-squared", "ΔAIC"], rows)
