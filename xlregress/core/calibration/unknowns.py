"""How much is in this sample? (Massart et al., Handbook of Chemometrics, part A, chapter 8.)"""

from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from xlregress.core.calibration.inversion import invert, steepness_and_spread
from xlregress.core.calibration.standards import Tolerances
from xlregress.core.calibration.verdict import replicates_differ, verdict
from xlregress.core.distributions import t_quantile
from xlregress.core.model import Model
from xlregress.core.numbers import Floats
from xlregress.core.transforms import Scale


class Unknowns(NamedTuple):
    mean_reading: Floats
    replicates: Floats
    x: Floats
    standard_error: Floats
    lower: Floats
    upper: Floats
    status: NDArray[np.object_]


class Amount(NamedTuple):
    x: float
    standard_error: float
    lower: float
    upper: float


def estimate_unknowns(
    model: Model,
    readings: Floats,
    confidence: float,
    exact: bool,
    new_weights: Floats | None,
    tolerances: Tolerances,
) -> Unknowns:
    """Each sample's X, limits and verdict. A row of `readings` holds its replicates, or NaN."""
    curve, x_scale = model.curve, model.x_scale
    replicates, mean, mean_reading = _means(readings, model.y_scale)
    found, status = invert(model, mean)
    x, t = x_scale.to_user(found), t_quantile(1 - confidence, curve.df)
    slope, spread = steepness_and_spread(curve, found, t)
    own_weights = model.new_weights(x, mean_reading, new_weights)
    flat, differ = np.isnan(slope), replicates_differ(model, readings, replicates, own_weights)
    each_sample = map(np.ndarray.tolist, (status, x, replicates, flat, differ))
    status[:] = list(map(partial(verdict, model, tolerances), *each_sample))

    own_spread = np.reciprocal(np.sqrt(replicates) * np.sqrt(own_weights))
    error = curve.s * np.hypot(own_spread, spread) / slope
    error[np.isnan(own_spread)] = np.nan
    if exact:
        own_spread[flat] = np.nan
        lower, upper = curve.band_crossings(found, t, own_spread)
    else:
        reach = t * error
        lower, upper = found - reach, found + reach
    limits = x_scale.limits_to_user(lower, upper)
    return Unknowns(mean_reading, replicates, x, x_scale.error_to_user(x, error), *limits, status)


def _means(readings: Floats, scale: Scale) -> tuple[Floats, Floats, Floats]:
    """Each row's count, and its mean on the fitted scale and in the user's units."""
    values = scale.to_fitted(readings)
    if readings.shape[1] == 1:
        return np.isfinite(readings[:, 0]).astype(np.float64), values[:, 0], readings[:, 0]
    counts = np.isfinite(readings).sum(axis=1, dtype=np.float64)
    anchor = np.fmin.reduce(values, axis=1)  # halves of the way from it cannot overflow
    halves = np.nansum((values / 2 - anchor[:, np.newaxis] / 2) / counts[:, np.newaxis], axis=1)
    mean, lowest = anchor + halves + halves, np.fmin.reduce(readings, axis=1)
    identical = lowest == np.fmax.reduce(readings, axis=1)
    return counts, mean, np.where(identical, lowest, scale.to_user(mean))


def standard_addition(line: Model, confidence: float) -> Amount:
    """The amount in the unspiked sample: how far left of 0 the line crosses the X axis."""
    curve = line.curve
    crossing = invert(line, np.zeros(1)).x
    t = t_quantile(1 - confidence, curve.df)
    x = -float(crossing[0]) + 0.0
    slope, spread = steepness_and_spread(curve, crossing, t)
    error = float((curve.s * spread / slope)[0])
    return Amount(x, error, x - t * error, x + t * error)
