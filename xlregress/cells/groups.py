"""Which group each pair belongs to, and a fit for each group."""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import TypeAlias

import numpy as np

from xlregress.cells.fitted_data import FittedData, fit_pairs
from xlregress.cells.grid import BLANK, NUMBER, Grid
from xlregress.cells.layout import Layout
from xlregress.cells.pairs import Pairs, read_pairs
from xlregress.core.model import Form
from xlregress.core.numbers import Indices, out_of_range
from xlregress.core.weighting import WeightRule
from xlregress.errors import CellError, Refusal, mention
from xlregress.wording import quoted, shortened

GroupLabel: TypeAlias = str | float
GroupFits: TypeAlias = Mapping[GroupLabel, FittedData | Refusal]
"""Each group's fit, or why it has none, in the order in which the groups first appear."""

_LONGEST_LABEL = 200
_EMPTY = "This group has no pair to fit."


def is_batch_heading(heading: object) -> bool:
    """Whether a column so headed holds labels, even if they are numbers."""
    return bool(re.fullmatch(r"(?i)\W*(batch|lot)[\W_]*(no|nr|number|id|code)?\W*", str(heading)))


def label_text(label: GroupLabel) -> str:
    return label if isinstance(label, str) else f"{label:.15g}"


def label_of(cell: object) -> str:
    """A cell as a label: empty for a blank or an error."""
    if isinstance(cell, str | bool):
        return shortened(str(cell), _LONGEST_LABEL)
    return label_text(cell) if isinstance(cell, float) and not np.isnan(cell) else ""


def _label_in(grid: Grid, index: int) -> GroupLabel | None:
    """The label in a cell; None for a blank or an error. "Na" and "01" are text like any other."""
    cell = grid.cell(index)
    if isinstance(cell, str):
        return label_of(cell) or None
    if isinstance(cell, bool):
        return str(cell).upper()
    return float(grid.values.flat[index]) if grid.kinds.flat[index] == NUMBER else None


def read_groups(layout: Layout, grid: Grid) -> dict[GroupLabel, Indices]:
    """The positions of each group's pairs, under its label as that is first spelt."""
    y_kinds, x_kinds = layout.listed(layout.y_kinds), layout.listed(layout.x_kinds)
    complete = (y_kinds == NUMBER) & (x_kinds == NUMBER)
    present = np.flatnonzero((y_kinds != BLANK) | (x_kinds != BLANK))
    found: dict[str, tuple[GroupLabel, list[int]]] = {}
    cells = _label_cells(layout, grid)[present]
    by_cell: dict[tuple[type, object], list[int]] = {}  # the type, since TRUE equals 1
    for pair, index in zip(present.tolist(), cells.tolist(), strict=True):
        cell = grid.cell(index)
        if members := by_cell.get((type(cell), cell)):
            members.append(pair)
        elif (label := _label_in(grid, index)) is not None:
            _, members = found.setdefault(label_text(label).casefold(), (label, []))
            by_cell[type(cell), cell] = members
            members.append(pair)
        elif complete[pair]:
            if isinstance(cell, CellError) and cell is not CellError.NA:
                raise grid.refusal(index)
            raise grid.place.refusal(index, "names no group for its pair. Give every pair a label.")
    return {label: np.array(members) for label, members in found.values()}


def _label_cells(layout: Layout, grid: Grid) -> Indices:
    """For each pair, the index of the cell that holds its label."""
    shape = layout.lines, layout.per_line
    cells = layout.arrange_y(np.arange(grid.values.size).reshape(grid.shape))
    is_lone_number = cells.size == 1 and not isinstance(grid.cell(0), str | CellError)
    for arranged in (cells, cells.T) if grid.is_vector else (cells,):
        if arranged.shape in (shape, (shape[0], 1), (1, shape[1])) and not is_lone_number:
            return layout.listed(np.broadcast_to(arranged, shape))
    raise Refusal(
        f"{grid.name} is {grid.shape[0]} × {grid.shape[1]} cells, and needs a label for each row "
        f"of {mention('known_y')}, or for each of its columns.",
        CellError.VALUE if is_lone_number else CellError.NA,
    )


def fit_groups(
    layout: Layout, labels: Grid, weights: WeightRule | Grid | None, form: Form, x_name: str = ""
) -> GroupFits:
    """Each group fitted alone. Raises Refusal only for a cell that cannot be read."""
    rule = weights if isinstance(weights, WeightRule) else None
    pairs = read_pairs(layout, None if rule else weights)
    pairs, groups = replace(pairs, x_name=x_name or pairs.x_name), read_groups(layout, labels)
    return {label: _fit_group(pairs.take(own), rule, form) for label, own in groups.items()}


def _fit_group(pairs: Pairs, rule: WeightRule | None, form: Form) -> FittedData | Refusal:
    if not pairs.used.any():
        return out_of_range(_EMPTY)
    try:
        return fit_pairs(pairs.weighted_by(rule) if rule else pairs, form)
    except Refusal as refusal:
        return refusal.with_traceback(None)


def fitted_groups(fits: GroupFits) -> dict[GroupLabel, FittedData]:
    """The groups that have a fit."""
    return {label: fit for label, fit in fits.items() if isinstance(fit, FittedData)}


def with_one_origin(fits: GroupFits) -> GroupFits:
    """The fits, all counting dates from the same day, so that their parameters can be compared."""
    fitted = fitted_groups(fits)
    all_x = np.concatenate([[], *(fit.model.x for fit in fitted.values())])
    refitted = {
        label: _fit_group(fit.pairs, None, replace(fit.form, family=shared))
        for label, fit in fitted.items()
        if (shared := fit.form.family.anchored(all_x)) != fit.form.family.anchored(fit.model.x)
    }
    return {**fits, **refitted}


def require_every_group(fits: GroupFits) -> dict[GroupLabel, FittedData]:
    """The fits, or the Refusal of the first group that has pairs but no fit."""
    for label, fit in fits.items():
        if isinstance(fit, Refusal) and fit.reason != _EMPTY:
            reason = f"Group {quoted(label_text(label))} cannot be fitted. {fit.marked_reason}"
            raise Refusal(reason, fit.error, fit.row)
    return fitted_groups(fits)
