"""The kinds of parameter that named curves have, and the values at which to look for each.

Every list of values is taken from the data, so that the search is the same in any units.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from xlregress.core.numbers import Floats


@dataclass(frozen=True)
class Kind:
    trial_values: Callable[[Floats, Floats], Floats] | None = None
    """Given the distinct X in order and the mean Y at each. A linear parameter needs none."""
    sign: Literal["any", "positive", "non-zero"] = "any"
    yardstick: Literal["estimate", "range of X", "range of Y"] = "estimate"
    """What the parameter's uncertainty is compared with."""

    def allows(self, value: float) -> bool:
        return {"any": True, "positive": value > 0, "non-zero": value != 0}[self.sign]


@dataclass(frozen=True)
class Parameter:
    name: str
    meaning: str = ""
    kind: Kind = Kind()
    is_plateau: bool = False
    """Whether the curve approaches this Y, far enough out."""

    @property
    def key(self) -> str:
        """The name as equations and settings are read: in lower case."""
        return self.name.lower()

    def counted_from(self, origin: float) -> "Parameter":
        """The parameter when x counts from this X, which changes what a starting level means."""
        if not origin or self.kind is not LEVEL or self.is_plateau:
            return self
        return replace(self, meaning=f"{self.meaning.removesuffix(' at 0')} at X = {origin:.15g}")

    @property
    def label(self) -> str:
        """The name with its meaning, as in "c (EC50)"."""
        return f"{self.name} ({self.meaning})" if self.meaning else self.name


def _half_range(x: Floats) -> float:
    return float(x[-1] / 2 - x[0] / 2) or abs(float(x[0])) or 1.0


def _logs(x: Floats) -> Floats:
    return np.log(x[x > 0]) if x[-1] > 0 else np.zeros(1)


def _places(x: Floats) -> Floats:
    """At and between the X, and some way beyond them."""
    ranks = np.linspace(0, len(x) - 1, min(2 * len(x) - 1, 41))
    beyond = _half_range(x) * np.array([0.2, 0.5, 1, 2])
    return np.concatenate([x[0] - beyond[::-1], np.interp(ranks, range(len(x)), x), x[-1] + beyond])


def _peaks(x: Floats, y: Floats) -> Floats:
    """A narrow peak can hide between evenly spread places, but not from the extremes of Y."""
    return np.union1d(_places(x), x[[y.argmin(), y.argmax()]])


def _steepnesses(x: Floats) -> Floats:
    return np.geomspace(0.35, 90, 12) / _half_range(x)


def _either_sign(values: Floats) -> Floats:
    return np.concatenate([-values[::-1], values])


def _rates(x: Floats, y: Floats) -> Floats:
    """From hardly any change over all the X, to a change that is over after the first two."""
    fastest = max(150 / _half_range(x), 3 / (2 * _half_range(x[:2])))
    return np.geomspace(0.05 / _half_range(x), fastest, 28)


def _widths(x: Floats, y: Floats) -> Floats:
    return np.geomspace(min(0.01, 0.5 / len(x)), 3, 16) * _half_range(x)


LEVEL = Kind(yardstick="range of Y")
FACTOR = Kind()
DOSE = Kind(lambda x, y: np.exp(_places(_logs(x))), "positive")
HILL_SLOPE = Kind(lambda x, y: _steepnesses(_logs(x)), "positive")
SIGNED_HILL_SLOPE = Kind(lambda x, y: _either_sign(_steepnesses(_logs(x))[1:-1]), "non-zero")
ASYMMETRY = Kind(lambda x, y: np.geomspace(0.1, 10, 5), "positive")
EXPONENT = Kind(lambda x, y: _either_sign(_steepnesses(_logs(x))))
MIDPOINT = Kind(lambda x, y: _places(x), yardstick="range of X")
CENTRE = Kind(_peaks, yardstick="range of X")
STEEPNESS = Kind(lambda x, y: _steepnesses(x), "positive")
RATE = Kind(_rates, "positive")
SIGNED_RATE = Kind(lambda x, y: _either_sign(_rates(x, y)))
WIDTH = Kind(_widths, "positive")
