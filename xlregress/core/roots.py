"""Real roots by bisection, which cannot miss a crossing or stray to another, many at a time."""

from collections.abc import Callable
from functools import partial

import numpy as np

from xlregress.core.numbers import Floats

_SIGN = np.int64(np.iinfo(np.int64).min)
_FEW_ROOTS = 24
_PARTS = np.arange(1, 256, dtype=np.uint64)


def _ranks(values: Floats) -> "np.typing.NDArray[np.int64]":
    """Doubles numbered in order, so that 64 halvings reach neighbours at any scale."""
    bits = np.ascontiguousarray(values).view(np.int64)
    return np.where(bits < 0, _SIGN - bits, bits)


def _doubles(ranks: "np.typing.NDArray[np.int64]") -> Floats:
    return np.where(ranks < 0, _SIGN - ranks, ranks).view(np.float64)


def bisect(
    function: Callable[[Floats], Floats], lower: Floats, upper: Floats, stacks: bool = False
) -> Floats:
    """Where `function` is 0 between each pair of bounds; NaN where it keeps one sign.

    `stacks` says that `function` also takes many points for each root, along a new first axis.
    A few roots are then found in 8 steps of 255 points, which is quicker than 64 halvings.
    """
    at_lower, at_upper = np.sign(function(lower)), np.sign(function(upper))
    below, above = _ranks(lower), _ranks(upper)
    for _ in range(8 if stacks and lower.size <= _FEW_ROOTS else 0):
        if not (below + 1 < above).any():
            break
        width = (above - below).view(np.uint64)  # may wrap round, which the view undoes
        part = (width >> np.uint64(8)) + np.uint64(1)
        offsets = np.minimum(np.multiply.outer(_PARTS, part), width).view(np.int64)
        unchanged = np.sign(function(_doubles(below + offsets))) == at_lower
        passed = np.logical_and.accumulate(unchanged).sum(axis=0, dtype=np.uint64)
        above = below + np.minimum((passed + np.uint64(1)) * part, width).view(np.int64)
        below = below + np.minimum(passed * part, width).view(np.int64)
    while (below + 1 < above).any():
        middle = (below >> 1) + (above >> 1) + (below & above & 1)
        unchanged = np.sign(function(_doubles(middle))) == at_lower
        below, above = np.where(unchanged, middle, below), np.where(unchanged, above, middle)
    left, right = _doubles(below), _doubles(above)
    root = np.where(np.abs(function(left)) < np.abs(function(right)), left, right)
    root = np.where(at_lower == 0, lower, root)
    return np.where((at_lower * at_upper <= 0) & (at_lower != at_upper), root, np.nan)


def real_roots(
    derivative: Callable[[int, Floats], Floats], degree: int, lower: Floats, upper: Floats
) -> Floats:
    """Row i holds, in order and among NaN, where polynomial i crosses 0 between its bounds.

    `derivative(k, x)` is any positive multiple of the kth derivative. Between two roots of its
    derivative a polynomial crosses 0 at most once.
    """
    lower, upper = lower[:, np.newaxis], upper[:, np.newaxis]
    roots = np.empty((len(lower), 0))
    for k in reversed(range(degree)):
        bounds = np.fmax.accumulate(np.hstack([lower, roots, upper]), axis=1)
        roots = bisect(partial(derivative, k), bounds[:, :-1], bounds[:, 1:], stacks=True)
    return roots
