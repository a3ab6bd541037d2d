"""The one door through which every host calls a function."""

from itertools import chain
from typing import TypeAlias, cast

from xlregress.cells.ranges import Argument
from xlregress.core.numbers import ignoring_float_errors
from xlregress.errors import CellError, Refusal
from xlregress.tables.table import Cells, ResultTable
from xlregress.udfs import CATALOGUE
from xlregress.udfs.declaration import Arguments, Extent

__all__ = ["CellError", "evaluate", "explain"]

Values: TypeAlias = list[list[float | str | CellError]]


def evaluate(name: str, *arguments: Argument, decimal_separator: str = ".") -> Values:
    """What the formula shows: always a rectangle of rows, with errors in place of exceptions."""
    return shown(_answer(name, arguments, decimal_separator))


def explain(name: str, *arguments: Argument, at: tuple[int, int] | None = None) -> str | None:
    """The reason for the error at (row, column) of the result, or for its first error."""
    table = _answer(name, arguments, ".")
    cells = chain.from_iterable(table)
    if at is not None:
        cells = chain.from_iterable(row[at[1] : at[1] + 1] for row in table[at[0] : at[0] + 1])
    return next((cell.reason for cell in cells if isinstance(cell, Refusal)), None)


def shown(table: Cells) -> Values:
    """The cells, with each Refusal as the error that it shows."""
    if {Refusal}.isdisjoint(map(type, chain.from_iterable(table))):
        return cast(Values, table)
    return [[cell.error if isinstance(cell, Refusal) else cell for cell in row] for row in table]


@ignoring_float_errors
def _answer(name: str, arguments: tuple[Argument, ...], decimal_separator: str) -> Cells:
    function = CATALOGUE.get(name.upper())
    if function is None:
        return [[Refusal(f"xlregress has no function {name}.", CellError.NAME)]]
    if len(arguments) > len(function.parameters):
        return [[Refusal(f"{function.name} takes at most {len(function.parameters)} arguments.")]]
    cells = dict(zip(function.parameter_names, arguments, strict=False))
    given = Arguments(cells, decimal_separator)
    try:
        result = function.body(given)
        return result.to_cells() if isinstance(result, ResultTable) else result
    except Refusal as refusal:
        # A spill that collapsed would feed 0 to the formulas that read it.
        refusal.__traceback__ = None
        width = _measure(function.columns, given)
        return [[refusal] * width for _ in range(_measure(function.rows, given))]


def _measure(extent: Extent, given: Arguments) -> int:
    try:
        return extent if isinstance(extent, int) else max(extent(given), 1)
    except Refusal:
        return 1
