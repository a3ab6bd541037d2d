"""A calibration's results, with a row for each named sample."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from xlregress.cells.new_rows import NewRows
from xlregress.core.calibration.inversion import Status
from xlregress.core.calibration.standards import is_within
from xlregress.core.numbers import Floats, where
from xlregress.tables.table import Column, ResultTable

NO_READING = "no reading"
UNREADABLE = "cannot be read"


def results(found: ResultTable, samples: NewRows, names: Sequence[str]) -> ResultTable:
    """What `unknowns` found for these samples, with their names and readings (RESULTS).

    X is the calculated number, dilution included, whatever the status. CV is the standard
    deviation of a sample's readings over the size of their mean.
    """
    status = found["Status"]
    for row, refusal in samples.gaps.items():
        status[row] = UNREADABLE if refusal else NO_READING
    readings = [
        ", ".join(f"{value:.7G}" for value in row if value == value)
        for row in samples.values.tolist()
    ]
    dilution = np.ones(len(names)) if samples.dilution is None else samples.dilution
    return ResultTable(
        [
            Column("Sample", np.array(names, dtype=object)),
            *(replace(found.columns[name], heading=name) for name in ("X", "Lower", "Upper")),
            Column("Status", status),
            found.columns["Std. error"],
            _blank_where_undefined("Dilution", dilution),
            Column("Readings", np.array(readings, dtype=object)),
            found.columns["Replicates"],
            found.columns["Mean reading"],
            _blank_where_undefined("CV", _coefficient_of_variation(samples.values)),
        ]
    )


def with_controls(
    table: ResultTable, nominal: Floats, injections: Floats, tolerance: float
) -> ResultTable:
    """RESULTS, where each sample that has a nominal X is a QC, whose status is pass or fail.

    Each X in a QC's row of `injections` must be within the tolerance too: their mean would hide a
    run that drifts.
    """
    status, errors = table["Status"], (table["X"] - nominal) / nominal
    each = np.column_stack([errors, injections / nominal[:, np.newaxis] - 1])
    largest = each[np.arange(len(each)), np.nan_to_num(np.abs(each)).argmax(axis=1)]
    is_sound = ~np.isin(status, [Status.TOO_FLAT.value, Status.REPLICATES_DIFFER.value])
    passes = is_sound & is_within(errors, tolerance) & is_within(largest, tolerance)
    verdicts = np.where(passes, "pass", "fail")
    return ResultTable(
        [
            *table.columns.values(),
            Column("Status", np.where(np.isnan(nominal), status, verdicts)),
            _blank_where_undefined("Nominal", nominal),
            _blank_where_undefined("Relative error", errors),
            _blank_where_undefined("Largest error", largest),
        ]
    )


def _coefficient_of_variation(readings: Floats) -> Floats:
    count = (~np.isnan(readings)).sum(axis=1)
    relative = readings / (np.nansum(readings, axis=1) / count)[:, np.newaxis] - 1
    cv: Floats = np.sqrt(np.nansum(np.square(relative), axis=1) / (count - 1))
    return np.where((count > 1) & ~np.isnan(relative).all(axis=1), cv, np.nan)


def _blank_where_undefined(heading: str, values: Floats) -> Column:
    return Column(heading, values, gaps=dict.fromkeys(where(~np.isfinite(values))))
