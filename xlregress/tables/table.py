"""A result as a table of named columns. A cell without a value carries its reason."""

import gc
import math
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any, Self, TypeAlias, cast

import numpy as np
from numpy.typing import NDArray

from xlregress.core.lazy import cached_property
from xlregress.core.numbers import LARGEST, SMALLEST, Floats, Mask, out_of_range, where
from xlregress.errors import CellError, Refusal
from xlregress.tables.reasons import BEYOND_RANGE
from xlregress.wording import Label, percent

Result: TypeAlias = float | str | Refusal
"""What one cell shows. Empty text is a cell that never has a value."""
Cells: TypeAlias = list[list[Result]]
Heading: TypeAlias = str | Label
Row: TypeAlias = Sequence[Result | Label]


def undefined(reason: str) -> Refusal:
    """The #N/A of a statistic that the data does not define."""
    return Refusal(reason, CellError.NA)


def number(value: float, why_undefined: str, why_infinite: str = BEYOND_RANGE) -> Result:
    """The cell for one of the core's numbers: #N/A for NaN, and #NUM! for what no cell holds."""
    if SMALLEST <= abs(value) < math.inf or value == 0:
        return float(value) + 0.0  # never −0
    return undefined(why_undefined) if math.isnan(value) else out_of_range(why_infinite)


def numbers(
    values: Iterable[float], why_undefined: str, why_infinite: str = BEYOND_RANGE
) -> list[Result]:
    cells: list[Result] = []
    for value in values:
        is_plain = SMALLEST <= abs(value) <= LARGEST
        cells.append(float(value) if is_plain else number(value, why_undefined, why_infinite))
    return cells


@dataclass(slots=True)
class Column:
    """An array of floats, or of objects for text, with the reasons for its gaps."""

    heading: Heading
    values: NDArray[Any]
    why_undefined: str = ""
    """The reason for a NaN."""
    why_infinite: str = BEYOND_RANGE
    gaps: dict[int, Refusal | None] = field(default_factory=dict)
    """Rows that show this Refusal, or nothing for None, whatever their value."""
    notes: Sequence[str] = ()
    """For a column of labels, the note that each shows in brackets."""

    @classmethod
    def of(cls, heading: Heading, cells: Sequence[Result | Label]) -> Self:
        """The column that shows these cells."""
        gaps: dict[int, Any] = {}
        values = list(cells)
        for row, cell in enumerate(cells):
            if type(cell) is not float and (cell == "" or isinstance(cell, Refusal)):
                gaps[row], values[row] = cell or None, math.nan
        if set(map(type, values)) <= {float}:
            return cls(heading, np.array(values), gaps=gaps)
        names = [cell.name if isinstance(cell, Label) else cell for cell in cells]
        notes = [cell.note if isinstance(cell, Label) else "" for cell in cells]
        return cls(heading, np.array(names, dtype=object), gaps=gaps, notes=notes)

    @property
    def name(self) -> str:
        """The heading without what depends on the options: "Lower" for "Lower 95%"."""
        return self.heading.name if isinstance(self.heading, Label) else self.heading

    @property
    def is_text(self) -> bool:
        return self.values.dtype.hasobject

    def array(self) -> NDArray[Any]:
        """The values that the cells show: NaN, or empty text, wherever they show none."""
        if not self.is_text:
            return cast(Floats, shown_numbers([self])[0])
        values = self.values.copy()
        for row in self.gaps:
            values[row] = ""
        return values

    def cells(self) -> list[Result]:
        cells: list[Result]
        if self.values.dtype.hasobject:
            cells = self.values.tolist()
            for row, note in enumerate(self.notes):
                cells[row] = f"{cells[row]} ({note})" if note else cells[row]
        elif len(self.values) < 16:  # quicker one by one
            cells = numbers(self.values.tolist(), self.why_undefined, self.why_infinite)
        else:
            cells = (self.values + 0.0).tolist()
            no_value, no_room = undefined(self.why_undefined), out_of_range(self.why_infinite)
            for row in where(_no_cell_holds(self.values)):
                cells[row] = no_value if math.isnan(self.values[row]) else no_room
        for row, refusal in self.gaps.items():
            cells[row] = refusal or ""
        return cells

    def take(self, rows: Sequence[int] | NDArray[np.intp]) -> Self:
        """The column of these rows alone."""
        chosen = np.asarray(rows, dtype=np.intp)
        places = enumerate(chosen.tolist()) if self.gaps else ()
        gaps = {place: self.gaps[row] for place, row in places if row in self.gaps}
        notes = [self.notes[row] for row in chosen] if self.notes else ()
        return replace(self, values=self.values[chosen], gaps=gaps, notes=notes)


def shown_numbers(columns: Collection[Column]) -> Floats:
    """A row for each column of numbers, with NaN wherever its cells show none."""
    values = np.array([column.values for column in columns], dtype=np.float64)
    values[_no_cell_holds(values)] = np.nan
    for place, column in enumerate(columns):
        for row in column.gaps:
            values[place, row] = np.nan
    return values


def _no_cell_holds(values: Floats) -> Mask:
    """Whether each value is NaN, infinite or too near 0."""
    is_tiny = (values < SMALLEST) & (values > -SMALLEST) & (values != 0)
    return cast(Mask, is_tiny | ~np.isfinite(values))


class ResultTable:
    """Columns of one length, found by name. The first column's labels name the rows.

    `table["P"]` is a column's array, and `table.value("Lack of fit", "P")` is one number.
    """

    def __init__(self, columns: Iterable[Column]) -> None:
        self.columns = {column.name: column for column in columns}

    @staticmethod
    def from_rows(headings: Sequence[Heading], rows: Sequence[Row]) -> "ResultTable":
        """A small table, written as it reads. Only a row's first cell may be a Label."""
        return _WrittenTable(headings, rows)

    def __len__(self) -> int:
        return len(self.first_column.values)

    def __bool__(self) -> bool:
        return True  # a table with no rows still has its headings

    def __getitem__(self, column: str) -> NDArray[Any]:
        return self.columns[column].array()

    @property
    def first_column(self) -> Column:
        return next(iter(self.columns.values()))

    def value(self, row: str, column: str) -> float:
        """The number in the row with this label; NaN if it has none."""
        return float(self[column][self.first_column.values.tolist().index(row)])

    def take(self, rows: Sequence[int] | NDArray[np.intp]) -> "ResultTable":
        """The table of these rows alone."""
        return ResultTable(column.take(rows) for column in self.columns.values())

    def select(self, names: Iterable[str]) -> "ResultTable":
        """The table of these columns alone, in this order."""
        return ResultTable(self.columns[name] for name in names)

    def with_gaps(
        self, gaps: Mapping[int, Refusal | None], spare: Sequence[str] = ()
    ) -> "ResultTable":
        """The table with no values in these rows, but in the `spare` columns.

        Numbers give way to the row's Refusal, and text is left empty.
        """
        if not gaps:
            return self
        empty = dict.fromkeys(gaps)
        return ResultTable(
            replace(column, gaps={**column.gaps, **(empty if column.is_text else gaps)})
            if name not in spare
            else column
            for name, column in self.columns.items()
        )

    def to_cells(self) -> Cells:
        """The heading row, then the rows, as a formula shows them."""
        headings: list[Result] = [str(column.heading) for column in self.columns.values()]
        columns = list(map(Column.cells, self.columns.values()))
        # The cycle collector would search a million new rows over and over, and they hold no cycle.
        was_collecting = gc.isenabled()
        gc.disable()
        try:
            return [headings, *map(list, zip(*columns, strict=True))]
        finally:
            if was_collecting:
                gc.enable()


class _WrittenTable(ResultTable):
    """Keeps its rows, so that a formula need not make columns only to turn them back."""

    def __init__(self, headings: Sequence[Heading], rows: Sequence[Row]) -> None:
        self._headings, self._rows = headings, rows

    @cached_property
    def columns(self) -> dict[str, Column]:  # type: ignore[override]
        cells = zip(*self._rows, strict=True) if self._rows else [()] * len(self._headings)
        return ResultTable(map(Column.of, self._headings, cells)).columns

    def to_cells(self) -> Cells:
        cells: list[list[Any]] = [list(map(str, self._headings)), *map(list, self._rows)]
        for row in cells:
            if isinstance(row[0], Label):
                row[0] = str(row[0])
        return cells


@lru_cache(maxsize=64)
def limit_headings(confidence: float, kind: str = "", note: str = "") -> tuple[Label, ...]:
    """The headings "Lower 95%" and "Upper 95%", whose names are "Lower" and "Upper"."""
    level = percent(confidence)
    return tuple(
        Label(f"{side} {kind}".strip(), note, f"{side} {level} {kind}".strip())
        for side in ("Lower", "Upper")
    )
