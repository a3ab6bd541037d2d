"""Runs arithmetic that is written once on a few numbers as plain floats, and on many as arrays.

An operation on a float takes a tenth of the time that numpy needs to start on an array, and a
formula that is filled down has one number. Unlike an array, a float raises an exception where it is
divided by 0 or where a power overflows, so that arithmetic must do neither.
"""

from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np

from xlregress.core.numbers import Floats, Mask

Real = TypeVar("Real", float, Floats)

# Rows are taken in blocks that stay in the processor's cache.
BLOCK = 4096
_FEW = 8


def blocks(length: int) -> list[slice]:
    return [slice(start, start + BLOCK) for start in range(0, length, BLOCK)]


def elementwise(function: Callable[..., Any], *arrays: Floats) -> Floats:
    """The function's result for each element of the arrays; of a list of results, each is a row."""
    if 0 < len(arrays[0]) <= _FEW:
        return np.array(list(map(function, *map(np.ndarray.tolist, arrays)))).T
    pieces = [function(*(array[rows] for array in arrays)) for rows in blocks(len(arrays[0]) or 1)]
    return np.concatenate(pieces, axis=-1)


def ones_like(x: Real) -> Real:
    return x**0


def choose(condition: bool | Mask, if_true: Real | float, if_false: Real | float) -> Any:
    """`np.where`, which keeps a float a float."""
    if condition is False:
        return if_false
    return if_true if condition is True else np.where(condition, if_true, if_false)


def anywhere(condition: bool | Mask) -> bool:
    return condition if type(condition) is bool else bool(condition.any())
