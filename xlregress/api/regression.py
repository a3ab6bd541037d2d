"""A fitted curve and its tables."""

from typing import Any, Self

import pandas as pd

from xlregress.advice import check_sentences
from xlregress.api import frames
from xlregress.api.frames import Data, as_frame
from xlregress.cells import parameters
from xlregress.cells.fitted_data import FittedData, fit_pairs, read_form
from xlregress.cells.new_rows import read_new_x
from xlregress.cells.pairs import read_pairs
from xlregress.core.formula import curve_formula
from xlregress.core.model import Form
from xlregress.core.numbers import ignoring_float_errors
from xlregress.errors import Refusal
from xlregress.tables import curves, predictions, residuals, summaries


class Regression:
    """A curve fitted by `xlregress.fit`. Each method gives one worksheet function's table."""

    def __init__(self, fitted: FittedData, index: "pd.Index[Any] | None") -> None:
        self._fit, self._index = fitted, index

    @classmethod
    def of(cls, x: Data, y: Data, weights: str | Data | None, form: Form) -> Self:
        """The fit of this form to Python's data."""
        index = frames.common_index(x=x, y=y, weights=weights)
        names = frames.name_of(y), frames.name_of(x)
        return cls(fit_pairs(read_pairs(*frames.read_data(x, y, weights), names), form), index)

    def __repr__(self) -> str:
        fit = self._fit
        model = f"{fit.fitted_y_name} against {fit.fitted_x_name}, {fit.form.family.name}"
        return f"<{type(self).__name__} of {model}, {fit.curve.n} pairs>"

    def _plain(self, function: str, *allowed: str) -> FittedData:
        """The fit, unless it has a setting that is not `allowed`, which `function` ignores."""
        fit, form = self._fit, self._fit.form
        settings = {
            "order": form.order != 1,
            "weights": fit.model.is_weighted or fit.curve.n < fit.pairs.complete.sum(),
            "intercept": not form.intercept,
            "y_transform": not form.y_transform.is_identity,
            "x_transform": not form.x_transform.is_identity,
        }
        if ignored := [name for name, is_set in settings.items() if is_set and name not in allowed]:
            raise Refusal(f"{function} does not apply with this fit's {' and '.join(ignored)}.")
        return fit

    @ignoring_float_errors
    def coefficients(self, confidence: float = 0.95) -> pd.DataFrame:
        """The coefficients, with their tests and limits (POLYFIT_TABLE)."""
        table = summaries.coefficients(self._fit, parameters.CONFIDENCE.read(confidence))
        return as_frame(table, labelled=True)

    @ignoring_float_errors
    def parameters(self, confidence: float = 0.95) -> pd.DataFrame:
        """A curve's parameters, with their profile limits and status (CURVEFIT_TABLE)."""
        table = curves.parameters(self._fit, parameters.CONFIDENCE.read(confidence))
        return as_frame(table, notes=True)

    @ignoring_float_errors
    def ranking(self) -> pd.DataFrame:
        """Orders 1 to 3 and the named curves on the same data, best first (CURVE_RANKING)."""
        return as_frame(curves.ranking(self._plain("CURVE_RANKING", "order", "weights").pairs))

    @ignoring_float_errors
    def statistics(self) -> pd.DataFrame:
        """R-squared, s, Durbin-Watson and more (POLYFIT_STATS)."""
        return as_frame(summaries.statistics(self._fit), notes=True)

    @ignoring_float_errors
    def line(self) -> pd.DataFrame:
        """The sums and standard errors of a straight line (REGLINE_TABLE)."""
        return as_frame(summaries.line(self._plain("REGLINE_TABLE", "weights")), notes=True)

    @ignoring_float_errors
    def anova(self) -> pd.DataFrame:
        """The analysis of variance, with lack of fit (ANOVA_TABLE)."""
        return as_frame(summaries.anova(self._fit), notes=True)

    @ignoring_float_errors
    def orders(self) -> pd.DataFrame:
        """What each power of X adds (ORDER_TABLE)."""
        return as_frame(summaries.orders(self._fit), labelled=True)

    @ignoring_float_errors
    def residuals(self) -> pd.DataFrame:
        """Each pair's fitted value, residual and influence (RESIDUAL_TABLE)."""
        return frames.indexed_like(as_frame(residuals.residuals(self._fit)), self._index)

    @ignoring_float_errors
    def unusual_residuals(self, threshold: float = 2) -> pd.DataFrame:
        """The pairs whose studentized residual is beyond the threshold (UNUSUAL_RESIDUALS)."""
        table = residuals.unusual_residuals(self._fit, parameters.THRESHOLD.read(threshold))
        return frames.indexed_like(as_frame(table), self._index)

    @ignoring_float_errors
    def predict(
        self, x: Data, confidence: float = 0.95, k: int = 1, new_weights: Data | None = None
    ) -> pd.DataFrame:
        """Y at each x, with limits for the curve and for a mean of k readings (PREDICT_LIMITS)."""
        index = frames.common_index(x=x, new_weights=new_weights)
        new_x = read_new_x(
            parameters.NEW_X.read(frames.as_range(x)),
            self._fit.form,
            parameters.NEW_WEIGHTS.read(frames.optional_range(new_weights)),
        )
        settings = parameters.CONFIDENCE.read(confidence), parameters.MEAN_OF.read(k)
        table = predictions.predictions(self._fit, frames.without_bad_rows(new_x), *settings)
        return frames.indexed_like(as_frame(table), index)

    @ignoring_float_errors
    def transforms(self) -> pd.DataFrame:
        """The 25 pairs of transforms, best first (TRANSFORM_TABLE)."""
        fit = self._plain("TRANSFORM_TABLE", "order", "y_transform", "x_transform")
        return as_frame(summaries.transforms(fit))

    def formula(self, cell: str = "A1") -> str:
        """The curve as a spreadsheet formula in `cell` (POLYFIT_FORMULA)."""
        return curve_formula(self._fit.model, parameters.CELL.read(cell))

    def check(self) -> list[str]:
        """What was used and what deserves a look, in sentences (REGCHECK)."""
        return check_sentences(self._fit)


def fit(
    *,
    x: Data,
    y: Data,
    order: int | None = None,
    curve: str | None = None,
    weights: str | Data | None = None,
    intercept: bool = True,
    y_transform: str | float | None = None,
    x_transform: str | float | None = None,
) -> Regression:
    """Fits a curve to y against x, or raises Refusal with the reason.

    Args:
        x: A list, array or Series of numbers or dates.
        y: One value for each x, or a row of replicates for each. NaN and None are missing.
        order: The polynomial's highest power, 0 to 10. The default is 2.
        curve: In place of an order, a name such as "4pl" or an equation such as "a*EXP(-x/tau)".
        weights: "1/x", "1/x^2", "1/y", "1/y^2", "1/fit", "1/fit^2", or 1/variance for each pair.
        intercept: False forces the curve through the origin.
        y_transform: "ln", "log10", "sqrt", "square", "reciprocal" or a power.
        x_transform: The same, for x.

    Example:
        >>> line = fit(x=[1, 2, 3, 4, 5], y=[2, 4, 5, 4, 5], order=1)
        >>> line.coefficients()["Estimate"].round(6).tolist()
        [2.2, 0.6]
    """
    family = parameters.ORDER.read(order_or_curve(order, curve))
    return Regression.of(x, y, weights, read_form(family, intercept, y_transform, x_transform))


def order_or_curve(order: int | None, curve: str | None) -> int | str | None:
    """Whichever of the two was given."""
    if order is not None and curve is not None:
        raise Refusal("Give order or curve, not both.")
    return order if curve is None else curve
