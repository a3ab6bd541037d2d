"""The parameters of any curve, and the ranking of all the models that have a name."""

import math
from typing import NamedTuple

from xlregress.cells.fitted_data import FittedData, fit_pairs
from xlregress.cells.pairs import Pairs
from xlregress.core.comparison import corrected_aic
from xlregress.core.curve import Family
from xlregress.core.distributions import t_quantile
from xlregress.core.model import Form
from xlregress.core.nonlinear.family import read_curve
from xlregress.core.nonlinear.fit import FittedParameter, NonlinearFit
from xlregress.core.nonlinear.named import NAMED_CURVES
from xlregress.core.nonlinear.parameters import Parameter
from xlregress.core.polynomial.fit import Polynomial
from xlregress.errors import Refusal
from xlregress.tables.reasons import NO_DEGREES_OF_FREEDOM, NO_REPLICATES, why_no_scatter
from xlregress.tables.table import Result, ResultTable, limit_headings, number, numbers, undefined
from xlregress.wording import Label

CANDIDATES: list[Family] = [*map(Polynomial, (1, 2, 3)), *map(read_curve, NAMED_CURVES)]

_NO_LIMIT = "However far the parameter goes on this side, the curve can still fit nearly as well."
_TOO_FEW = "To be ranked, a model needs three more pairs than it has parameters."
_OUTCLASSED = "Another model fits perfectly, so this one is infinitely far behind."


def parameters(
    fit: FittedData, confidence: float = 0.95, with_derived: bool = False
) -> ResultTable:
    """Each parameter with its standard error, profile limits and status (CURVEFIT_TABLE).

    `with_derived` adds a row for each half-life or the like.
    """
    why = _NO_LIMIT if fit.curve.df else NO_DEGREES_OF_FREEDOM
    rows: list[list[Result | Label]] = []
    for fitted in _fitted_parameters(fit, confidence):
        label = Label(fitted.parameter.name, fitted.parameter.meaning)
        if fitted.is_fixed:
            rows.append([label, fitted.value, "", "", "", "fixed"])
        else:
            values = fitted.value, fitted.standard_error, fitted.lower, fitted.upper
            status = "poorly determined" if fitted.is_poorly_determined else "ok"
            rows.append([label, *numbers(values, why), status])
    if with_derived and isinstance(fit.curve, NonlinearFit):
        for name, value, *limits in fit.curve.derived(confidence):
            rows.append([name, number(value, why), "", *numbers(limits, why), ""])
    return ResultTable.from_rows(
        ["Parameter", fit.label("Estimate"), "Std. error", *limit_headings(confidence), "Status"],
        rows,
    )


def _fitted_parameters(fit: FittedData, confidence: float) -> list[FittedParameter]:
    if isinstance(fit.curve, NonlinearFit):
        return fit.curve.parameters(confidence)
    # A polynomial's sum of squares is a parabola in each coefficient, so ± t·SE is its profile.
    t = t_quantile(1 - confidence, fit.curve.df)
    return [
        FittedParameter(
            Parameter(term),
            value,
            error,
            value - t * error,
            value + t * error,
            is_fixed=False,
            is_poorly_determined=not t * error <= abs(value) / 2,
        )
        for term, (value, error, _) in zip(fit.terms, fit.curve.estimates, strict=True)
    ]


class RankedCurve(NamedTuple):
    family: Family
    fit: FittedData | Refusal
    aicc: float
    """NaN for a model that is refused or has too few pairs, and −∞ for a perfect fit."""


def rank_curves(pairs: Pairs) -> list[RankedCurve]:
    """Orders 1 to 3 and the named curves, each fitted to the pairs, best first."""
    ranked = []
    for family in CANDIDATES:
        try:
            fit = fit_pairs(pairs, Form(family))
            ranked.append(RankedCurve(family, fit, corrected_aic(fit.model)))
        except Refusal as refusal:
            ranked.append(RankedCurve(family, refusal.with_traceback(None), math.nan))
    return sorted(ranked, key=lambda each: math.inf if math.isnan(each.aicc) else each.aicc)


def ranking(pairs: Pairs) -> ResultTable:
    """The models of `rank_curves`, with how far each is behind the best (CURVE_RANKING)."""
    ranked = rank_curves(pairs)
    best, rows = ranked[0].aicc, []
    for family, fit, aicc in ranked:
        count = len(family.parameter_names("X", Form(family).x_transform, intercept=True))
        row: list[Result] = [family.argument, float(count)]
        if isinstance(fit, Refusal) or math.isnan(aicc):
            row += [undefined(fit.marked_reason if isinstance(fit, Refusal) else _TOO_FEW)] * 3
        else:
            behind = 0.0 if aicc == best else aicc - best if best > -math.inf else math.nan
            row += [*numbers((fit.curve.s, behind), _OUTCLASSED), _lack_of_fit_p(fit)]
        rows.append(row)
    return ResultTable.from_rows(["Model", "Parameters", "s", "ΔAICc", "Lack-of-fit P"], rows)


def _lack_of_fit_p(fit: FittedData) -> Result:
    split = fit.model.lack_of_fit
    if split is None:
        return undefined(NO_REPLICATES)
    untestable = "This test needs replicates that differ, and more distinct X than parameters."
    return number(split.test.p, why_no_scatter(fit.curve) if fit.curve.perfect else untestable)
