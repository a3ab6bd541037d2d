"""A calibration curve, and the unknowns read from it."""

from typing import Literal

import pandas as pd

from xlregress.api import frames
from xlregress.api.frames import Data, as_frame
from xlregress.api.regression import Regression, order_or_curve
from xlregress.cells import parameters
from xlregress.cells.fitted_data import read_form
from xlregress.cells.new_rows import read_samples
from xlregress.core.calibration.standards import Tolerances
from xlregress.core.model import Form
from xlregress.core.numbers import ignoring_float_errors
from xlregress.core.polynomial.fit import LINE
from xlregress.tables import unknowns, validation


class Calibration(Regression):
    """A regression of signal on concentration, with the calibration functions' tables too."""

    @ignoring_float_errors
    def unknowns(
        self,
        readings: Data,
        confidence: float = 0.95,
        dilution: Data = 1,
        method: Literal["wald", "exact"] | None = None,
        new_weights: Data | None = None,
    ) -> pd.DataFrame:
        """Each sample's X, with its limits and status (CALIB_PREDICT).

        A flat list has one reading for each sample, and a list of lists holds replicates.
        The default method is "wald" for a polynomial and "exact" for a curve.
        """
        index = frames.common_index(readings=readings, dilution=dilution, new_weights=new_weights)
        samples = read_samples(
            parameters.READINGS.read(frames.as_range(readings)),
            self._fit.form,
            parameters.DILUTION.read(frames.as_range(dilution)),
            parameters.NEW_WEIGHTS.read(frames.optional_range(new_weights)),
        )
        table = unknowns.unknowns(
            self._fit,
            frames.without_bad_rows(samples),
            parameters.CONFIDENCE.read(confidence),
            exact=unknowns.is_exact(self._fit, parameters.METHOD.read(method)),
        )
        return frames.indexed_like(as_frame(table), index)

    @ignoring_float_errors
    def standards(self, tolerance: float = 0.15, lowest_tolerance: float = 0.20) -> pd.DataFrame:
        """Each standard read back from the curve, and whether it passes (CALIB_STANDARDS)."""
        tolerances = Tolerances(
            parameters.TOLERANCE.read(tolerance), parameters.LOWEST_TOLERANCE.read(lowest_tolerance)
        )
        table = validation.standards(self._fit, tolerances)
        return frames.indexed_like(as_frame(table), self._index)

    @ignoring_float_errors
    def weighting(self) -> pd.DataFrame:
        """How well each of the usual weights gives the standards back (CALIB_WEIGHTING)."""
        named = ["weights"] if self._fit.model.rule else []
        table = validation.weighting(self._plain("CALIB_WEIGHTING", "order", *named))
        return as_frame(table, labelled=True)

    @ignoring_float_errors
    def linearity(self) -> pd.DataFrame:
        """Tests of a straight line, its intercept and its scatter (CALIB_LINEARITY)."""
        line = self._plain("CALIB_LINEARITY", "order", "weights").refit(Form(LINE))
        return as_frame(validation.linearity(line), notes=True)

    @ignoring_float_errors
    def limits(
        self,
        alpha: float = 0.05,
        beta: float | None = None,
        k: float = 3,
        replicates: int = 1,
        blanks: Data | None = None,
    ) -> pd.DataFrame:
        """The detection and quantitation limits of an unweighted straight line (CALIB_LIMITS)."""
        table = validation.limits(
            self._plain("CALIB_LIMITS"),
            parameters.ALPHA.read(alpha),
            parameters.BETA.read(beta),
            parameters.QUANTITATION_FACTOR.read(k),
            parameters.REPLICATES.read(replicates),
            parameters.BLANKS.read(frames.optional_range(blanks)),
        )
        return as_frame(table, labelled=True)

    @ignoring_float_errors
    def standard_addition(self, confidence: float = 0.95, dilution: float = 1) -> pd.DataFrame:
        """The amount in the unspiked sample, where x is the amount added (STANDARD_ADDITION)."""
        settings = parameters.CONFIDENCE.read(confidence), parameters.ONE_DILUTION.read(dilution)
        return as_frame(unknowns.standard_addition(self._plain("STANDARD_ADDITION"), *settings))


def calibrate(
    *,
    x: Data,
    y: Data,
    order: int | None = None,
    curve: str | None = None,
    weights: str | Data | None = None,
    intercept: bool = True,
    y_transform: str | float | None = None,
    x_transform: str | float | None = None,
) -> Calibration:
    """Fits the signals y of standards to their concentrations x, or raises Refusal.

    The arguments are those of `fit`, but the default is a straight line.

    Example:
        >>> curve = calibrate(x=[0, 2, 4, 6], y=[0.01, 0.20, 0.41, 0.60])
        >>> curve.unknowns([0.305])["X"].round(6).tolist()
        [3.0]
    """
    family = parameters.CALIBRATION_ORDER.read(order_or_curve(order, curve))
    form = read_form(family, intercept, y_transform, x_transform)
    return Calibration.of(x, y, weights, form)
