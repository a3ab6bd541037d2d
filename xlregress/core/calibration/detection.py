"""How little can be detected, and how little measured? For an unweighted line."""

import math
from typing import NamedTuple

import numpy as np

from xlregress.core.calibration.inversion import steepness_and_spread
from xlregress.core.distributions import t_quantile
from xlregress.core.model import Form, Model
from xlregress.core.numbers import Floats
from xlregress.core.polynomial.fit import CONSTANT

_ICH_DETECTION, _ICH_QUANTITATION = 3.3, 10.0


class Limits(NamedTuple):
    din_critical_value: float
    din_detection: float
    hubaux_vos_detection: float
    din_quantitation: float
    detection_from_s: float
    quantitation_from_s: float
    detection_from_intercept: float
    quantitation_from_intercept: float
    detection_from_blanks: float
    quantitation_from_blanks: float


def slope_is_established(line: Model) -> bool:
    curve = line.curve
    steepness, _ = steepness_and_spread(curve, np.zeros(1), t_quantile(0.05, curve.df))
    return curve.df > 0 and bool(steepness[0] > 0)


def detection_limits(
    line: Model, alpha: float, beta: float, k: float, replicates: float, blanks: Floats
) -> Limits:
    if not slope_is_established(line):
        return Limits(*[math.nan] * len(Limits._fields))
    curve = line.curve
    constant, slope = curve.estimates
    sensitivity = abs(slope.value)
    own_spread = 1 / math.sqrt(replicates * line.weights[0])
    at_zero = curve.s / sensitivity * float(np.hypot(own_spread, curve.spread(np.zeros(1)))[0])
    t_alpha, t_beta = t_quantile(2 * alpha, curve.df), t_quantile(2 * beta, curve.df)

    critical = t_alpha * at_zero
    limits = [
        critical,
        (t_alpha + t_beta) * at_zero,
        _band_clears(line, critical, t_beta, replicates),
        din_quantitation_limit(line, replicates, alpha, k),
    ]
    for sigma in curve.s, constant.standard_error, _standard_deviation(blanks):
        limits += [_ICH_DETECTION * sigma / sensitivity, _ICH_QUANTITATION * sigma / sensitivity]
    return Limits(*[limit or math.nan for limit in limits])


def din_quantitation_limit(
    line: Model, replicates: float, alpha: float = 0.05, k: float = 3
) -> float:
    """The smallest X whose uncertainty is 1/k of it; NaN if there is none."""
    if not slope_is_established(line):
        return math.nan
    return _band_clears(line, 0.0, k * t_quantile(alpha, line.curve.df), replicates)


def _band_clears(line: Model, x: float, t: float, replicates: float) -> float:
    """The smallest X above x for which X − x = t·u(X)."""
    own_spread = np.array([1 / math.sqrt(replicates * line.weights[0])])
    return float(line.curve.band_crossings(np.array([x]), t, own_spread)[1][0])


def _standard_deviation(values: Floats) -> float:
    if len(values) < 2:
        return math.nan
    return Model(np.zeros(len(values)), values, np.ones(len(values)), Form(CONSTANT)).curve.s
