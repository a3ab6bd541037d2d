"""From readings to concentrations."""

import numpy as np

from xlregress.cells.fitted_data import FittedData
from xlregress.cells.new_rows import NewRows
from xlregress.core.calibration import unknowns as calibration
from xlregress.core.calibration.inversion import Status
from xlregress.core.calibration.standards import DEFAULT_TOLERANCES, Tolerances
from xlregress.core.numbers import where
from xlregress.tables.reasons import NO_DEGREES_OF_FREEDOM, why_infinite, why_no_limits
from xlregress.tables.table import Column, Heading, ResultTable, limit_headings, numbers, undefined

TOO_FLAT = "The slope here could be zero, so the reading does not pin X down."
_WHY_NOT = {
    Status.AMBIGUOUS.value: "The curve gives this reading at more than one X.",
    Status.NO_SOLUTION.value: "The curve never reaches this reading.",
    Status.TOO_FLAT.value: TOO_FLAT,
}
_OPEN_ENDED = "On this side the prediction band never leaves the reading, so there is no limit."


def is_exact(fit: FittedData, method: str | None) -> bool:
    """Whether limits are exact and not Wald's. With no method given, a curve's are."""
    return method == "exact" if method else fit.form.order is None


def unknowns(
    fit: FittedData,
    samples: NewRows,
    confidence: float = 0.95,
    exact: bool = False,
    tolerances: Tolerances = DEFAULT_TOLERANCES,
) -> ResultTable:
    """Each sample's X, with its limits and its status (CALIB_PREDICT)."""
    mean, count, *found, status = calibration.estimate_unknowns(
        fit.model, samples.values, confidence, exact, samples.weights, tolerances
    )
    if (dilution := samples.dilution) is not None:
        found = [np.where((v != 0) & (v * dilution == 0), np.inf, v * dilution) for v in found]

    why = why_no_limits(fit.curve), why_infinite(fit.form.x_transform)
    columns = [Column("Mean reading", mean, *why), Column("Replicates", count)]
    headings: list[Heading] = ["X", "Std. error", *limit_headings(confidence)]
    columns += [Column(*named, *why) for named in zip(headings, found, strict=True)]
    _, error, lower, upper = found
    for row in where(np.isnan(lower * upper)):
        if reason := _WHY_NOT.get(status[row], "" if np.isnan(error[row]) else _OPEN_ENDED):
            for column in columns[2:]:
                if np.isnan(column.values[row]):
                    column.gaps[row] = undefined(reason)
    return ResultTable([*columns, Column("Status", status)]).with_gaps(samples.gaps)


def standard_addition(
    line: FittedData, confidence: float = 0.95, dilution: float = 1.0
) -> ResultTable:
    """The amount in the unspiked sample, with its limits (STANDARD_ADDITION)."""
    amount = calibration.standard_addition(line.model, confidence)
    why = TOO_FLAT if line.curve.df else NO_DEGREES_OF_FREEDOM
    row = numbers((value * dilution for value in amount), why)
    return ResultTable.from_rows(["X", "Std. error", *limit_headings(confidence)], [row])
