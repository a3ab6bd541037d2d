"""What each cell of a range means. Formulas, the ribbon and files all read cells here."""

import math
import struct
from collections.abc import Sequence
from decimal import Decimal
from itertools import chain
from numbers import Real
from operator import countOf
from typing import Final

import numpy as np
from numpy.typing import NDArray

from xlregress.cells import number_text
from xlregress.cells.ranges import Argument, Place, Range
from xlregress.core.numbers import Floats, Mask, all_finite, where
from xlregress.errors import CellError, Refusal
from xlregress.wording import quoted

NUMBER: Final = 0
BLANK: Final = 1
MARKED_MISSING: Final = 2
WORDS: Final = 3
"""A heading or note outside the data, and a fault inside it."""
DOUBTFUL_NUMBER: Final = 4
FAULT: Final = 5

_ROW_TYPES = (list, tuple, np.ndarray)


def flatten(name: str, argument: Argument) -> tuple[Sequence[object], tuple[int, int]]:
    """The cells row by row, and the number of rows and columns."""
    rows: object = argument.cells if isinstance(argument, Range) else argument
    if not isinstance(rows, _ROW_TYPES):
        return [rows], (1, 1)
    if not len(rows):
        return [None], (1, 1)
    if isinstance(rows, np.ndarray) and rows.dtype == np.float64 and rows.ndim == 2 and rows.size:
        return rows.ravel(), rows.shape  # type: ignore[return-value]
    if not isinstance(rows[0], _ROW_TYPES):
        return list(rows), (1, len(rows))
    if len(rows[0]) == 1:
        try:
            return [cell for (cell,) in rows], (len(rows), 1)
        except ValueError:
            pass
    if len(set(map(len, rows))) > 1:
        raise Refusal(f"The rows of {name} differ in length.")
    cells = list(chain.from_iterable(rows))
    return (cells, (len(rows), len(rows[0]))) if cells else ([None], (1, 1))


class Grid:
    """A range's `values`, NaN where there is no number, and the `kinds` of its cells."""

    def __init__(self, name: str, argument: Argument) -> None:
        self.name = name
        self.text_numbers = 0
        self._doubts: dict[str, str] = {}
        self.shape: tuple[int, int]
        self._cells: Sequence[object]
        self._cells, self.shape = flatten(name, argument)
        self.place = Place.of(name, argument, self.shape)
        kinds = np.zeros(len(self._cells), np.int8)
        values = _only_numbers(self._cells)
        if values is None:
            values = self._read_mixed(kinds)
        self.all_numbers = all_finite(values)
        if not self.all_numbers:
            kinds[np.isnan(values) & (kinds == NUMBER)] = MARKED_MISSING
            kinds[np.isinf(values)] = FAULT
            values[np.isinf(values)] = np.nan
        self.values: Floats = values.reshape(self.shape)
        self.kinds: NDArray[np.int8] = kinds.reshape(self.shape)

    def _read_mixed(self, kinds: NDArray[np.int8]) -> Floats:
        cells = self._cells
        values = np.array([cell if type(cell) is float else math.nan for cell in cells])
        texts: dict[int, str] = {}
        kinds[np.isnan(values)] = BLANK
        for index in np.flatnonzero(kinds).tolist():
            cell = cells[index]
            if cell is None:
                continue
            if isinstance(cell, str):
                if cell.strip():
                    texts[index] = cell
            elif isinstance(cell, Real | Decimal) and not isinstance(cell, bool):
                kinds[index], values[index] = NUMBER, float(cell)
            else:
                kinds[index] = MARKED_MISSING if cell is CellError.NA else FAULT
        if any(map(number_text.is_number, set(texts.values()))):
            stored = values[np.isfinite(values)].tolist()
            numbers, self._doubts = number_text.read_range(texts.values(), stored)
        else:
            numbers = {}
        for index, text in texts.items():
            if text in numbers:
                kinds[index], values[index] = NUMBER, numbers[text]
                self.text_numbers += 1
            elif text in self._doubts:
                kinds[index] = DOUBTFUL_NUMBER
            else:
                kinds[index] = MARKED_MISSING if number_text.is_missing_mark(text) else WORDS
        return values

    @property
    def is_vector(self) -> bool:
        return 1 in self.shape

    def cell(self, index: int) -> object:
        """The cell at this index, when the range is read row by row."""
        return self._cells[index]

    def holds(self, logical: bool) -> Mask:
        """Which cells hold TRUE, or which FALSE."""
        found = self.kinds == FAULT
        faults = map(self.cell, where(found))
        found[found] = [isinstance(cell, bool | np.bool_) and cell == logical for cell in faults]
        return np.asarray(found)

    def read_logicals_as_numbers(self) -> None:
        """Makes TRUE 1 and FALSE 0."""
        for logical in () if self.all_numbers else (True, False):
            chosen = self.holds(logical)
            self.kinds[chosen], self.values[chosen] = NUMBER, logical

    def refusal(self, index: int) -> Refusal:
        """Why a cell of kind WORDS, DOUBTFUL_NUMBER or FAULT cannot be used."""
        cell, error = self._cells[index], CellError.VALUE
        if isinstance(cell, CellError):
            held, error = f"the error {cell.value}", cell
        elif isinstance(cell, bool | np.bool_):
            held = f"{str(cell).upper()}, which is not a number"
        elif isinstance(cell, str) and cell in self._doubts:
            held = f"the text {quoted(cell)}, {self._doubts[cell]}"
        elif isinstance(cell, str) and not number_text.is_number(cell):
            held = f"the text {quoted(cell)}, which is not a number"
        elif isinstance(cell, str | Real | Decimal):
            held, error = "a number too large or small to use", CellError.NUM
        else:
            held = f"a {type(cell).__name__}, which is not a number"
        return self.place.refusal(index, f"holds {held}.", error)

    def refusals(self) -> dict[int, Refusal]:
        """The Refusal for each cell that is neither a number nor missing, by its index."""
        if self.all_numbers:
            return {}
        return {i: self.refusal(i) for i in where(self.kinds >= WORDS)}


def _only_numbers(cells: Sequence[object]) -> Floats | None:
    """The values of a range that holds only numbers. Of a long one, few cells' types are read."""
    if isinstance(cells, np.ndarray):
        return cells.copy()
    if len(cells) < 100:
        all_floats = countOf(map(type, cells), float) == len(cells)
        return np.fromiter(cells, np.float64, len(cells)) if all_floats else None
    values = np.empty(len(cells))
    try:
        struct.pack_into(f"{len(cells)}d", values.data, 0, *cells)
    except struct.error:
        return None
    for index in where(values == values.astype(bool)):  # 0 and 1 may have been FALSE and TRUE
        if type(cells[index]) is not float:
            return None
    return values
