"""Y at new values of X."""

import numpy as np

from xlregress.cells.fitted_data import FittedData
from xlregress.cells.new_rows import NewRows
from xlregress.tables.reasons import why_infinite, why_no_limits
from xlregress.tables.table import Column, Heading, ResultTable, limit_headings
from xlregress.wording import Label

_STATUSES = np.array(["ok", "extrapolated"], dtype=object)


def predictions(
    fit: FittedData, new_x: NewRows, confidence: float = 0.95, k: int = 1
) -> ResultTable:
    """Y at each X, with limits for a mean of k new readings and for the curve (PREDICT_LIMITS)."""
    x = new_x.values[:, 0]
    *values, extrapolated = fit.model.predict(x, confidence, k, new_x.weights)
    mean_of = f"mean of {k:.15g}" if k > 1 else ""
    headings: tuple[Heading, ...] = (
        "X",
        Label("Fitted", fit.form.family.name),
        *limit_headings(confidence, "prediction", mean_of),
        *limit_headings(confidence, "confidence"),
        Label("Std. error of fit", "weighted" if fit.model.is_weighted else ""),
    )
    why = why_no_limits(fit.curve), why_infinite(fit.form.y_transform)
    columns = [Column(*named, *why) for named in zip(headings, (x, *values), strict=True)]
    status = Column("Status", _STATUSES[extrapolated.astype(np.intp)])
    return ResultTable([*columns, status]).with_gaps(new_x.gaps)


def fitted_values(fit: FittedData, new_x: NewRows) -> Column:
    """Y at each X (POLYFIT_VALUE)."""
    values = fit.model.fitted(new_x.values[:, 0])
    return Column("Fitted", values, "", why_infinite(fit.form.y_transform), new_x.gaps)
