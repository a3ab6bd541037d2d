"""Reads the arguments that are one setting. Each reader takes the argument's name and its cell."""

import math
import re
from collections.abc import Callable
from typing import TypeAlias

import numpy as np

from xlregress.cells import number_text
from xlregress.cells.grid import NUMBER, Grid, flatten
from xlregress.cells.ranges import Argument
from xlregress.core.curve import Family
from xlregress.core.nonlinear.family import read_curve
from xlregress.core.numbers import out_of_range
from xlregress.core.polynomial.fit import HIGHEST_ORDER, Polynomial
from xlregress.core.transforms import NAMED, Transform
from xlregress.core.weighting import RULES, WeightRule
from xlregress.errors import CellError, Refusal
from xlregress.wording import quoted

NumberReader: TypeAlias = Callable[[str, object], float]

_SHEET = r"(?:(?:'[^'\r\n]+'|\$?[^\W\d][\w]*)[!.])?"
_CELL_OR_NAME = re.compile(_SHEET + r"(?:\$?[A-Za-z]{1,3}\$?[1-9][0-9]{0,6}|[^\W\d]\w*)")


def only_cell(name: str, argument: Argument) -> object:
    """The argument's one cell, or None if it is blank."""
    if argument is None or type(argument) is float:
        return argument
    if type(argument) is int and abs(argument) < 2**53:
        return float(argument)
    cells, (rows, columns) = flatten(name, argument)
    if len(cells) > 1:
        raise Refusal(
            f"{name} takes one value, and was given {rows} × {columns} cells. "
            "Check the order of the arguments."
        )
    cell = cells[0]
    if isinstance(cell, CellError):
        raise Refusal(f"{name} holds the error {cell.value}.", cell)
    return None if isinstance(cell, str) and not cell.strip() else cell


def number(name: str, cell: object) -> float:
    if type(cell) is float and math.isfinite(cell):
        return cell
    grid = Grid(name, cell)  # type: ignore[arg-type]
    if grid.kinds[0, 0] != NUMBER:
        raise grid.refusal(0)
    return float(grid.values[0, 0])


def whole_number(lowest: int, highest: float = math.inf) -> Callable[[str, object], int]:
    def read(name: str, cell: object) -> int:
        value = number(name, cell)
        if not (value.is_integer() and lowest <= value <= highest):
            span = f"from {lowest} to {highest}" if highest < math.inf else f"of {lowest} or more"
            raise out_of_range(f"{name} is {value:.15g}, and must be a whole number {span}.")
        return int(value)

    return read


def polynomial(lowest: int) -> Callable[[str, object], Polynomial]:
    read_order = whole_number(lowest, HIGHEST_ORDER)

    def read(name: str, cell: object) -> Polynomial:
        if _is_words(cell):
            raise Refusal(
                f"{name} is {quoted(str(cell))}, and here it must be a whole number. For a curve, "
                "use CURVEFIT_TABLE and the other CURVEFIT functions."
            )
        return Polynomial(read_order(name, cell))

    return read


def family(lowest: int) -> Callable[[str, object], Family]:
    read_polynomial = polynomial(lowest)

    def read(name: str, cell: object) -> Family:
        return read_curve(str(cell)) if _is_words(cell) else read_polynomial(name, cell)

    return read


def _is_words(cell: object) -> bool:
    return isinstance(cell, str) and not number_text.is_number(cell)


def positive(name: str, cell: object) -> float:
    value = number(name, cell)
    if value <= 0:
        raise out_of_range(f"{name} is {value:.15g}, and must be above 0.")
    return value


def not_negative(name: str, cell: object) -> float:
    value = number(name, cell)
    if value < 0:
        raise out_of_range(f"{name} is {value:.15g}, and must be 0 or more.")
    return value


def fraction_below(limit: float) -> NumberReader:
    def read(name: str, cell: object) -> float:
        value = number(name, cell)
        if 0 < value < limit:
            return value
        hint = f" For {value:g}%, write {value / 100:g}." if 1 <= value < 100 * limit else ""
        raise out_of_range(f"{name} is {value:.15g}, and must be above 0 and below {limit}.{hint}")

    return read


def confidence(name: str, cell: object) -> float:
    value = number(name, cell)
    if 0.5 <= value < 1 or 50 <= value < 100:
        return value if value < 1 else value / 100
    hint = f" For alpha = {value:g}, write {1 - value:g}." if 0 < value < 0.5 else ""
    raise out_of_range(
        f"{name} is {value:.15g}, and must be from 0.5 to below 1, or from 50 to below 100.{hint}"
    )


def switch(name: str, cell: object) -> bool:
    if isinstance(cell, str):
        cell = {"true": True, "false": False}.get(cell.strip().lower(), cell)
    if isinstance(cell, bool | np.bool_):
        return bool(cell)
    if (not isinstance(cell, str) or number_text.is_number(cell)) and number(name, cell) in (0, 1):
        return bool(number(name, cell))
    raise Refusal(f"{name} must be TRUE or FALSE. Check the order of the arguments.")


def transform(name: str, cell: object) -> Transform:
    if not isinstance(cell, str) or number_text.is_number(cell):
        return Transform(number(name, cell) + 0.0)
    word = "".join(cell.lower().split())
    if word in NAMED:
        return NAMED[word]
    if word == "log":
        raise Refusal(f'{name} is "log". Say which: "ln" or "log10".')
    raise Refusal(f"{name} is {quoted(cell)}. Use {', '.join(NAMED)}, or a power as a number.")


def weights(name: str, argument: Argument) -> WeightRule | Grid | None:
    if argument is None:
        return None
    if not isinstance(argument, str) and (grid := Grid(name, argument)).shape != (1, 1):
        grid.read_logicals_as_numbers()
        return grid
    cell = only_cell(name, argument)
    choices = f"Use none, {', '.join(RULES)}, or a range with one weight for each row."
    if cell is None:
        return None
    if not isinstance(cell, str):
        raise Refusal(f"{name} is one lone value, so the arguments may have slipped. {choices}")
    word = "".join(cell.lower().split()).replace("²", "^2")
    if word != "none" and word not in RULES:
        raise Refusal(f"{name} is {quoted(cell)}. {choices}")
    return RULES.get(word)


def method(name: str, cell: object) -> str:
    if isinstance(cell, str) and cell.strip().lower() in ("wald", "exact"):
        return cell.strip().lower()
    raise Refusal(f'{name} must be "wald" or "exact". Check the order of the arguments.')


def cell_address(name: str, cell: object) -> str:
    if isinstance(cell, str) and len(cell) < 100 and _CELL_OR_NAME.fullmatch(cell.strip()):
        return cell.strip()
    raise Refusal(f'{name} must be the address or name of one cell, in quotes, such as "A1".')
