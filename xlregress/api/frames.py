"""Python's data as cells, and result tables as DataFrames."""

import math
from collections.abc import Hashable, Mapping, Sequence, Set
from functools import lru_cache
from itertools import zip_longest
from typing import Any, TypeAlias, cast

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from pandas.api.types import is_list_like

from xlregress.cells import parameters
from xlregress.cells.grid import Grid
from xlregress.cells.layout import NAME_LENGTH, Layout
from xlregress.cells.new_rows import NewRows
from xlregress.cells.ranges import Cell, Range
from xlregress.core.numbers import ignoring_float_errors
from xlregress.core.weighting import WeightRule
from xlregress.errors import Refusal
from xlregress.tables.table import Column, ResultTable, shown_numbers
from xlregress.udfs import CATALOGUE
from xlregress.udfs.declaration import Arguments
from xlregress.wording import shortened

Data: TypeAlias = ArrayLike | pd.DataFrame | Sequence[Any]

_COUNTS = "Row", "Order"
_DAY = pd.Timedelta(days=1)
_EXCEL_EPOCH = pd.Timestamp("1899-12-30")


def as_range(data: Data) -> Range:
    """The data as a range of cells. A number is one row, and a flat sequence is a column."""
    if isinstance(data, Mapping | Set):
        raise Refusal("A dict or set has no rows. Pass a list, an array, a Series or a DataFrame.")
    rows: Any = data if is_list_like(data) else [data]
    if isinstance(rows, list | tuple) and set(map(type, rows)) <= {float, int}:
        rows = np.array(rows)
    is_plain = type(rows) in (np.ndarray, pd.Series, pd.DataFrame) and rows.ndim in (1, 2)
    if is_plain and rows.size and (numbers := np.asarray(rows)).dtype.kind in "iuf":
        return Range(numbers.astype(np.float64, copy=False).reshape(len(numbers), -1))
    if isinstance(rows, list | tuple) and any(map(is_list_like, rows)):
        replicates = [row if is_list_like(row) else [row] for row in rows]
        rows = list(zip(*zip_longest(*replicates), strict=True))  # samples may differ in number
    columns = [_as_cells(values) for _, values in pd.DataFrame(rows).items()]
    return Range(list(zip(*columns, strict=True)))


def read_data(
    x: Data, y: Data, weights: str | Data | None = None
) -> tuple[Layout, WeightRule | Grid | None]:
    """The data and its weights as cells, which must have the same number of rows."""
    ranges = {"y": as_range(y), "x": as_range(x)}
    if weights is None or isinstance(weights, str | int | float):
        weighting = parameters.WEIGHTS.read(weights)
    else:
        ranges["weights"] = as_range(weights)
        weighting = parameters.WEIGHTS.read(ranges["weights"])
    if len({len(given.cells) for given in ranges.values()}) > 1:
        counts = ", ".join(f"{name} has {len(given.cells)}" for name, given in ranges.items())
        raise Refusal(f"The numbers of rows differ: {counts}.")
    return Layout(ranges["y"], ranges["x"]), weighting


def optional_range(data: Data | None) -> Range | None:
    return None if data is None else as_range(data)


def _as_cells(values: "pd.Series[Any]") -> list[Cell]:
    kind = pd.api.types.infer_dtype(values)
    if kind in ("date", "datetime", "datetime64"):
        moments = pd.to_datetime(values)
        if moments.dt.tz is not None:  # as UTC, or the hour at a change of clocks would be lost
            moments = moments.dt.tz_convert(None)
        values = (moments - _EXCEL_EPOCH) / _DAY
    elif kind in ("timedelta", "timedelta64"):
        values = pd.to_timedelta(values) / _DAY
    return [
        math.nan if gap else cell for cell, gap in zip(values.tolist(), values.isna(), strict=True)
    ]


def name_of(data: Data) -> str:
    """A Series' name, or empty text if it has none that can name a variable."""
    name = getattr(data, "name", None)
    return shortened(name, NAME_LENGTH) if isinstance(name, str) else ""


def common_index(**data: object) -> "pd.Index[Any] | None":
    """The index that the Series share. Unequal ones are refused, as rows pair by position."""
    indexed = {k: v.index for k, v in data.items() if isinstance(v, pd.Series | pd.DataFrame)}
    first = next(iter(indexed.values()), None)
    if not all(index.equals(first) for index in indexed.values()):
        raise Refusal(
            f"{' and '.join(indexed)} have different indexes. Align them, or pass arrays to pair "
            "them by position."
        )
    return first


def indexed_like(frame: pd.DataFrame, index: "pd.Index[Any] | None") -> pd.DataFrame:
    """The frame under its input's labels, so that a column can be assigned back to the input."""
    if index is None:
        return frame
    if "Row" in frame:
        return frame.set_axis(index[frame["Row"].to_numpy() - 1])
    return frame.set_axis(index.repeat(len(frame) // len(index))) if len(index) else frame[:0]


def as_frame(table: ResultTable, *, labelled: bool = False, notes: bool = False) -> pd.DataFrame:
    """The table under its columns' names, with NaN for no value.

    `labelled` makes the first column the index, and `notes` adds its labels' notes as Note.
    """
    labels, columns, index = table.first_column, list(table.columns.items()), None
    if labelled or notes:
        index = _row_index(labels)
        del columns[0]
    # One block of floats and a column or two put in is twice as quick as a column at a time.
    floats: dict[str, Column] = {}
    others: list[tuple[int, str, Any]] = []
    for place, (name, column) in enumerate(columns):
        if column.is_text or name in _COUNTS:
            others.append((place, name, _values(column)))
        else:
            floats[name] = column
    if notes:
        others.append((len(columns), "Note", _remembered(tuple(labels.notes)).array))
    names = _remembered(tuple(floats))
    if not others:  # else `insert` makes the copy
        names = _copy(names)
    frame = pd.DataFrame(shown_numbers(floats.values()).T, index, names, copy=False)
    for place, name, values in others:
        frame.insert(place, name, values, allow_duplicates=True)
    return frame


def _values(column: Column) -> NDArray[Any]:
    return column.values.astype(int) if column.name in _COUNTS else column.array()


def _row_index(labels: Column) -> "pd.Index[Any]":
    if labels.is_text:
        return _copy(_remembered(tuple(labels.array().tolist()), labels.name))
    return cast("pd.Index[Any]", pd.Index(_values(labels), name=labels.name))


@lru_cache(maxsize=128)
def _remembered(labels: tuple[Hashable, ...], name: str | None = None) -> "pd.Index[Any]":
    """An index that is slow to make. No frame may keep it, since users write into their labels."""
    return pd.Index(labels, name=name)


def _copy(index: "pd.Index[Any]") -> "pd.Index[Any]":
    """The same as `index.copy(deep=True)`, in a third of the time."""
    return index.repeat(1)


@ignoring_float_errors
def worksheet_table(name: str, x: Data, y: Data, **arguments: Any) -> pd.DataFrame:
    """The table of a worksheet function that shares no fit with another."""
    common_index(x=x, y=y, **{key: value for key, value in arguments.items() if key != "at"})
    cells = {
        key: as_range(value) if is_list_like(value) else value for key, value in arguments.items()
    }
    given = Arguments({"known_y": as_range(y), "known_x": as_range(x), **cells})
    return as_frame(cast(ResultTable, CATALOGUE[name].body(given)), labelled=True)


def without_bad_rows(rows: NewRows) -> NewRows:
    """The rows, or the Refusal of the first bad one, where a sheet would show an error in it."""
    if rows.refusals:
        raise rows.refusals[min(rows.refusals)]
    return rows
