"""May a sample's X be reported? Formulas, reports and the Python API all take this verdict."""

import math
from enum import Enum
from typing import NamedTuple

import numpy as np

from xlregress.core.calibration import detection
from xlregress.core.calibration.inversion import Status
from xlregress.core.calibration.standards import Tolerances, back_calculate, passes
from xlregress.core.distributions import f_tail
from xlregress.core.model import Model, once_for_each_model
from xlregress.core.numbers import Floats, Mask

# Replicates differ when both hold: chance alone would rarely part them so far, and it matters.
REPLICATES_RISK = 0.001
REPLICATES_RANGE = 0.15
# A standard's own reading must not fall outside the span for the sake of a last digit.
_ROUNDING = 1e-12


class Basis(Enum):
    """What sets the quantifiable span."""

    NONE = "X is not an amount, or there is one non-zero level, so everything is quantifiable"
    DIN = "the quantitation limit of DIN 32645"
    STANDARDS = "the levels at which at least half the standards pass"


class Span(NamedTuple):
    """The X values, before dilution, that may be reported."""

    low: float
    high: float
    basis: Basis
    is_empty: bool = False
    """If so, `low` is DIN's limit where it has one, and else NaN."""


@once_for_each_model
def quantifiable_span(model: Model, replicates: int, tolerances: Tolerances) -> Span:
    """The span for a sample that was read this many times."""
    levels = model.curve.sample.levels
    if model.lowest_x < 0 or levels.informative(intercept=False) < 2:
        return Span(-math.inf, math.inf, Basis.NONE)
    if model.is_plain_line and not model.curve.perfect:
        limit = detection.din_quantitation_limit(model, replicates)
        return Span(limit, math.inf, Basis.DIN, is_empty=not limit < model.highest_x)
    return _span_of_standards(model, tolerances)


@once_for_each_model
def _span_of_standards(model: Model, tolerances: Tolerances) -> Span:
    levels, x = model.curve.sample.levels, model.x
    _, errors = back_calculate(model, x, model.y, np.ones(len(x), dtype=bool))
    passed = passes(model, x, errors, tolerances).astype(np.float64)
    good = 2 * np.bincount(levels.index, passed) >= np.bincount(levels.index)
    if 2 * good.sum() < levels.informative(intercept=False):
        return Span(math.nan, math.nan, Basis.STANDARDS, is_empty=True)
    passing = x[good[levels.index]]
    return Span(float(passing.min()), float(passing.max()), Basis.STANDARDS)


def replicates_differ(model: Model, readings: Floats, count: Floats, own_weights: Floats) -> Mask:
    """Whether each row's readings, in the user's units, scatter too much to be one sample's."""
    if readings.shape[1] < 2 or not model.curve.s > 0:
        return np.zeros(len(readings), dtype=bool)
    curve, fitted = model.curve, model.y_scale.to_fitted(readings)
    fitted = (fitted - np.fmin.reduce(fitted, axis=1, keepdims=True)) / curve.s
    deviations = fitted - (np.nansum(fitted, axis=1) / count)[:, np.newaxis]
    f = own_weights * np.nansum(np.square(deviations), axis=1) / (count - 1)
    width = np.fmax.reduce(readings, axis=1) - np.fmin.reduce(readings, axis=1)
    is_wide = width > REPLICATES_RANGE * np.abs(np.nansum(readings, axis=1) / count)
    differ: Mask = is_wide & (f_tail(f, count - 1, curve.df) < REPLICATES_RISK)
    return differ


def verdict(
    model: Model,
    tolerances: Tolerances,
    status: str,
    x: float,
    replicates: float,
    is_too_flat: bool,
    differs: bool,
) -> str:
    """A sample's final status, from the one that inverting the curve gave it."""
    if math.isnan(x):
        return status
    if is_too_flat:
        return Status.TOO_FLAT.value
    if differs:
        return Status.REPLICATES_DIFFER.value
    if status != Status.OK:
        return status
    span = quantifiable_span(model, int(replicates), tolerances)
    if span.is_empty:
        return Status.NOT_QUANTIFIABLE.value
    if x < span.low * (1 - _ROUNDING):
        return Status.BELOW_LIMIT.value
    return Status.ABOVE_LIMIT.value if x > span.high * (1 + _ROUNDING) else status
