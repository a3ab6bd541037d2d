"""Tables that say whether a calibration is fit for use."""

import math

import numpy as np

from xlregress.cells.fitted_data import FittedData
from xlregress.core.calibration import detection
from xlregress.core.calibration import linearity as tests
from xlregress.core.calibration.standards import Tolerances, back_calculate, passes
from xlregress.core.model import Form
from xlregress.core.numbers import Floats, where
from xlregress.core.weighting import RULES
from xlregress.errors import Refusal
from xlregress.tables.reasons import CONSTANT_Y, NO_BACK_TRANSFORM, why_no_scatter
from xlregress.tables.residuals import beside_the_data
from xlregress.tables.table import Column, Result, ResultTable, number, numbers, undefined
from xlregress.wording import Label

MANDEL = "Mandel: line against quadratic"
VARIANCE_RATIO = "Variance ratio: highest X over lowest"

_NO_SINGLE_X = "The curve never reaches this reading, or reaches it at more than one X."
_BLANK = "A blank has no relative error, since its X is 0."
_STATUSES = np.array(["excluded", "blank", "pass", "fail"], dtype=object)
_COMPARED_WEIGHTS = "none", "1/x", "1/x^2", "1/y", "1/y^2"
_LIMIT_NAMES = (
    "Critical value (DIN 32645)",
    "Detection limit (DIN 32645)",
    "Detection limit (Hubaux-Vos)",
    "Quantitation limit (DIN 32645)",
    "Detection limit (ICH Q2, from s)",
    "Quantitation limit (ICH Q2, from s)",
    "Detection limit (ICH Q2, from the intercept)",
    "Quantitation limit (ICH Q2, from the intercept)",
    "Detection limit (ICH Q2, from blanks)",
    "Quantitation limit (ICH Q2, from blanks)",
)
FROM_BLANKS = _LIMIT_NAMES[-2:]


def standards(fit: FittedData, tolerances: Tolerances) -> ResultTable:
    """Each standard read back from the curve, and whether it passes (CALIB_STANDARDS)."""
    pairs = fit.pairs
    back, error = back_calculate(fit.model, pairs.x, pairs.y, pairs.used)
    passing = passes(fit.model, pairs.x, error, tolerances)
    status = _STATUSES[np.select([~pairs.used, pairs.x == 0, passing], [0, 1, 2], 3)]
    blanks = dict.fromkeys(where(pairs.x == 0), undefined(_BLANK))
    columns = (
        Column("Back-calculated X", back, _NO_SINGLE_X, NO_BACK_TRANSFORM),
        Column("Relative error", error, _NO_SINGLE_X, NO_BACK_TRANSFORM, {**blanks}),
        Column("Status", status),
    )
    return beside_the_data(pairs, columns)


def weighting(fit: FittedData) -> ResultTable:
    """How well this kind of curve gives the standards back under each weight (CALIB_WEIGHTING).

    Each trial has an intercept and no transforms, whatever `fit` has.
    """
    rows: list[list[Result]] = []
    for name in _COMPARED_WEIGHTS:
        try:
            model = fit.refit(Form(fit.form.family), fit.pairs.weighted_by(RULES.get(name))).model
        except Refusal as refusal:
            rows.append([name, *[undefined(refusal.marked_reason)] * 3])
            continue
        non_zero = model.x != 0
        sizes = np.abs(back_calculate(model, model.x, model.y, non_zero)[1][non_zero])
        errors = numbers((sizes.sum(), sizes.max()), _NO_SINGLE_X)
        rows.append([name, *errors, number(model.curve.r_squared, CONSTANT_Y)])
    headings = "Weights", "Sum of |relative error|", "Largest |relative error|", "R-squared"
    return ResultTable.from_rows(headings, rows)


def linearity(line: FittedData) -> ResultTable:
    """Four tests of a straight line that has an intercept and no transforms (CALIB_LINEARITY)."""
    model, label = line.model, line.label
    found = {
        label(MANDEL): (
            tests.mandel(model),
            "This test needs 4 or more pairs at 3 or more X, with scatter about the quadratic.",
        ),
        label("Lack of fit of the line"): (
            tests.lack_of_fit(model),
            "This test needs 3 or more X values, and replicates that differ.",
        ),
        label("Intercept is zero"): (tests.intercept_is_zero(model), why_no_scatter(line.curve)),
        Label(VARIANCE_RATIO): (
            tests.variance_ratio(model),
            "This test needs replicates that differ at both the lowest and the highest X.",
        ),
    }
    rows = [(name, *numbers(test, why)) for name, (test, why) in found.items()]
    return ResultTable.from_rows(["Test", "F", "df1", "df2", "P"], rows)


def limits(
    line: FittedData,
    alpha: float = 0.05,
    beta: float | None = None,
    k: float = 3.0,
    replicates: int = 1,
    blanks: Floats | None = None,
) -> ResultTable:
    """The detection and quantitation limits of an unweighted straight line (CALIB_LIMITS)."""
    model, curve = line.model, line.curve
    readings = np.empty(0) if blanks is None else blanks
    found = detection.detection_limits(model, alpha, beta or alpha, k, replicates, readings)
    rows = []
    for name, x, signal in zip(_LIMIT_NAMES, found, model.fitted(np.array(found)), strict=True):
        if not math.isnan(x):
            why = ""
        elif curve.df and not detection.slope_is_established(model):
            why = "The slope could be zero, so no amount can be told from a blank."
        elif name in FROM_BLANKS and curve.df:
            why = "This limit needs two or more blanks that differ."
        elif curve.perfect:
            why = why_no_scatter(curve)
        else:
            why = "The line is too uncertain to reach this limit at any X."
        rows.append([name, *numbers((x, signal), why)])
    return ResultTable.from_rows(["Limit", "X", "Signal"], rows)
