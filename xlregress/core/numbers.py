"""How the core marks a missing answer, and arithmetic that keeps those marks.

NaN is a statistic that the data does not define. Infinity is a value that exists but cannot be
given: it is beyond a double's range, or has no back-transform.
"""

import math
import sys
from collections.abc import Callable
from contextvars import Context
from functools import wraps
from typing import Any, TypeAlias, TypeVar, cast

import numpy as np
from numpy.typing import NDArray

from xlregress.errors import CellError, Refusal

Floats: TypeAlias = NDArray[np.float64]
Indices: TypeAlias = NDArray[np.intp]
Mask: TypeAlias = NDArray[np.bool_]

EPSILON = sys.float_info.epsilon
SMALLEST, LARGEST = sys.float_info.min, sys.float_info.max

Function = TypeVar("Function", bound=Callable[..., Any])

# numpy keeps this setting in the context. Copying one is five times as quick as `np.errstate`.
_IGNORING = Context()
_IGNORING.run(np.seterr, all="ignore")


def ignoring_float_errors(function: Function) -> Function:
    """Overflow and 0/0 are how the marks arise, so they are no cause for a warning.

    The ways into the core apply this: formulas, fitting, the API, advice and reports.
    """

    @wraps(function)
    def ignoring(*arguments: Any, **named: Any) -> Any:
        return _IGNORING.copy().run(function, *arguments, **named)

    return cast(Function, ignoring)


def out_of_range(reason: str) -> Refusal:
    return Refusal(reason, CellError.NUM)


def inaccurate() -> Refusal:
    return out_of_range(
        "This fit cannot be given accurately: the values or weights span too many powers of ten "
        "for this order. Check for a stray value, rescale the data or lower the order."
    )


def ratio(numerator: float, denominator: float) -> float:
    return numerator / denominator if denominator else math.nan


def product(first: float, second: float) -> float:
    """A product that never passes off underflow as 0."""
    result = first * second
    return math.inf if first and second and abs(result) < SMALLEST else result


def square(value: float) -> float:
    return product(value, value)


def rescale(value: float, exponent: int) -> float:
    """value · 2^exponent."""
    try:
        result = math.ldexp(value, exponent)
    except OverflowError:
        return math.inf
    return math.inf if value and abs(result) < SMALLEST else result


def rescale_all(values: Floats, exponent: int) -> Floats:
    """Each value · 2^exponent. For an exponent of 0, this is the same array."""
    return np.ldexp(values, exponent) if exponent else values


def exponent_of(value: float) -> int:
    return math.frexp(value)[1]


def where(condition: Mask) -> list[int]:
    """The indices at which a condition holds, which are usually none."""
    indices: list[int] = condition.ravel().nonzero()[0].tolist()
    return indices


def all_finite(values: Floats) -> bool:
    """Whether none is NaN or infinite. Counting is quicker than `all`."""
    return bool(np.count_nonzero(np.isfinite(values)) == values.size)


def extremes(values: Floats) -> tuple[float, float]:
    """The lowest and the highest value. Finding their places is quicker than `min` and `max`."""
    return values.item(values.argmin()), values.item(values.argmax())


def largest_size(values: Floats) -> float:
    lowest, highest = extremes(values)
    return max(highest, -lowest)


def norm(values: Floats) -> float:
    """The root sum of squares, also where the squares would overflow or vanish."""
    total = float(values.dot(values))
    if 1e-250 < total < 1e250:
        return math.sqrt(total)
    largest = float(np.abs(values).max(initial=0.0))
    if not 0 < largest < math.inf:
        return largest
    scaled = values / largest
    return largest * math.sqrt(scaled @ scaled)


def column_norms(matrix: Floats) -> Floats:
    result: Floats = np.hypot.reduce(matrix)
    return result
