"""Arguments with a row for each new X or unknown sample. A bad cell spoils only its own row."""

from dataclasses import dataclass, field

import numpy as np

from xlregress.cells.grid import Grid
from xlregress.core.model import Form
from xlregress.core.numbers import Floats, Mask, where
from xlregress.core.transforms import Transform
from xlregress.errors import CellError, Refusal


@dataclass
class NewRows:
    """X values to predict at, or samples' readings. From plain numbers: `NewRows(x[:, None])`."""

    values: Floats
    """One row for each result; all NaN in a row that is missing or refused."""
    refusals: dict[int, Refusal] = field(default_factory=dict)
    weights: Floats | None = None
    dilution: Floats | None = None

    @property
    def present(self) -> Mask:
        return ~np.asarray(np.isnan(self.values).all(axis=1))

    @property
    def gaps(self) -> dict[int, Refusal | None]:
        """Each row without an answer: its Refusal, or None if it is missing."""
        unread = where(np.isnan(self.values[:, 0]))
        return {row: self.refusals.get(row) for row in unread if np.isnan(self.values[row]).all()}


def read_new_x(new_x: Grid, form: Form, new_weights: Grid | None = None) -> NewRows:
    """One row for each cell of `new_x`."""
    rows = _read(new_x, form.x_transform, per_row=1)
    x = rows.values[:, 0]
    for row in where(~(form.family.accepts(x) | np.isnan(x))):
        why = f"is {x[row]:.6g}, where {form.family.name} cannot be calculated."
        _refuse(rows, row, new_x.place.refusal(row, why, CellError.NUM))
    rows.weights = _factors(rows, new_weights, required=False)
    return rows


def read_samples(
    readings: Grid, form: Form, dilution: Grid | None = None, new_weights: Grid | None = None
) -> NewRows:
    """One row for each row of `readings`, whose columns are replicates."""
    rows = _read(readings, form.y_transform, per_row=readings.shape[1])
    rows.dilution = _factors(rows, dilution, required=True)
    rows.weights = _factors(rows, new_weights, required=False)
    return rows


def _read(grid: Grid, transform: Transform, per_row: int) -> NewRows:
    by_cell = grid.refusals()
    if not transform.is_identity:
        refused = ~(transform.accepts(grid.values) | np.isnan(grid.values))
        for index in where(refused):
            why = f"is {grid.values.flat[index]:.6g}, and {transform.requirement}."
            by_cell[index] = grid.place.refusal(index, why, CellError.NUM)
    rows = NewRows(grid.values.reshape(-1, per_row).copy())
    for index in sorted(by_cell):
        _refuse(rows, index // per_row, by_cell[index])
    return rows


def _refuse(rows: NewRows, row: int, refusal: Refusal) -> None:
    rows.refusals.setdefault(row, refusal)
    rows.values[row] = np.nan


def _factors(rows: NewRows, grid: Grid | None, *, required: bool) -> Floats | None:
    """A positive number for each row, from one for all or one each."""
    if grid is None:
        return None
    count, values = len(rows.values), grid.values.ravel()
    if len(values) != 1 and not (grid.is_vector and len(values) == count):
        raise Refusal(
            f"{grid.name} is {grid.shape[0]} × {grid.shape[1]} cells, and needs one number, "
            f"or one for each of the {count} rows.",
            CellError.NA,
        )
    by_cell = grid.refusals()
    for index in where(values <= 0):
        by_cell[index] = grid.place.refusal(index, "must be above 0.", CellError.NUM)
    for index in where(np.isnan(values) & required):
        by_cell.setdefault(index, grid.place.refusal(index, "is missing."))
    if len(values) == 1 and by_cell:
        raise by_cell[0]
    present = rows.present
    for row, refusal in by_cell.items():
        if present[row]:
            _refuse(rows, row, refusal)
    return np.broadcast_to(np.where(values > 0, values, np.nan), count)
