"""Logs and powers of X or Y, and the way back."""

import math
from dataclasses import dataclass

import numpy as np

from xlregress.core.lazy import cached_property
from xlregress.core.numbers import EPSILON, SMALLEST, Floats, Mask
from xlregress.core.sample import Coordinate


@dataclass(frozen=True)
class Transform:
    power: float
    """0 is a logarithm."""
    decimal_log: bool = False

    @property
    def name(self) -> str:
        return next((n for n, known in NAMED.items() if known == self), f"power {self.power:.15g}")

    @cached_property
    def is_identity(self) -> bool:
        return self.power == 1

    @property
    def reverses(self) -> bool:
        return self.power < 0

    @property
    def keeps_zero(self) -> bool:
        return self.power > 0

    @property
    def log_of_base(self) -> float:
        return math.log(10) if self.decimal_log else 1.0

    @property
    def requirement(self) -> str:
        """What `accepts` asks, as part of a sentence."""
        needs = "of 0 or more" if self.keeps_zero else "above 0"
        return f"the transform {self.name} needs values {needs}"

    def applied_to(self, variable: str) -> str:
        """The transformed variable as a label writes it: ln(weeks), 1/weeks."""
        if self.is_identity:
            return variable
        if self.power in (0, 0.5):
            return f"{self.name}({variable})"
        grouped = variable if variable.isidentifier() else f"({variable})"
        return f"1/{grouped}" if self.power == -1 else f"{grouped}^{self.power:.15g}"

    def accepts(self, values: Floats) -> Mask:
        if self.is_identity:
            return ~np.isnan(values)
        return values >= 0 if self.keeps_zero else values > 0

    def forward(self, values: Floats) -> Floats:
        if self.power == 0:
            return np.log10(values) if self.decimal_log else np.log(values)
        return values if self.is_identity else np.power(values, self.power)

    def backward(self, values: Floats) -> Floats:
        if self.power == 0:
            return np.power(10.0, values) if self.decimal_log else np.exp(values)
        if self.is_identity:
            return values
        return np.where(values < 0, np.inf, np.power(values, 1 / self.power))

    def elasticity(self, values: Floats) -> Floats:
        """|x·g′(x)|: how far a relative change in x moves g(x)."""
        if self.power == 0:
            return np.full(values.shape, 1 / self.log_of_base)
        return np.abs(self.power * self.forward(values))

    def backward_slope(self, values: Floats) -> Floats:
        """1/|g′(x)|, which takes a standard error back to the user's units."""
        if self.power == 0:
            return values * self.log_of_base
        return np.power(values, 1 - self.power) / abs(self.power)

    def difference(self, values: Floats, start: float) -> Floats:
        """g(x) − g(start), accurate however close the two are."""
        rough = np.log(values) - math.log(start)
        log_ratio: Floats = np.select(
            [np.abs(rough) < 0.5, np.abs(rough) < 700],
            [np.log1p((values - start) / start), np.log(values / start)],
            rough,
        )
        if self.power == 0:
            return log_ratio / self.log_of_base
        result: Floats = np.power(start, self.power) * np.expm1(self.power * log_ratio)
        return result

    def log_growth(self, start: Floats, step: Floats) -> Floats:
        """ln(x/start) for the x at which g(x) = g(start) + step."""
        if self.power == 0:
            return step * self.log_of_base
        return np.log1p(step / self.forward(start)) / self.power


IDENTITY = Transform(1)
NAMED = {
    "none": IDENTITY,
    "sqrt": Transform(0.5),
    "ln": Transform(0),
    "reciprocal": Transform(-1),
    "square": Transform(2),
    "log10": Transform(0, decimal_log=True),
}


class Scale:
    """A transform, fixed to one variable's data.

    The logs of a month's dates agree in their first digits. Rounding them would lose as many, so
    crowded values are measured from the transform of the smallest.
    """

    def __init__(self, transform: Transform, data: Floats, may_shift: bool) -> None:
        self.transform = transform
        self._start: float | None = None
        self._rounding_of_zero = 0.0
        if transform.is_identity:
            self.coordinate = Coordinate(data, np.abs(data))
            return
        values, origin = transform.forward(data), 0.0
        largest = float(np.abs(values).max())
        if may_shift and np.ptp(values) < largest / 16:
            self._start = float(data.min())
            origin = float(transform.forward(np.array([self._start]))[0])
            values = transform.difference(data, self._start)
        elif transform.keeps_zero:
            self._rounding_of_zero = 4 * EPSILON * largest
        self.coordinate = Coordinate(values, transform.elasticity(data) + np.abs(values), origin)

    @property
    def floor(self) -> float:
        """The lowest value on the fitted scale that comes from a value of the user's."""
        return -math.inf if self.transform.power in (0, 1) else -self.coordinate.origin

    def to_fitted(self, values: Floats) -> Floats:
        """The values on the fitted scale; infinite where the transform does not take them."""
        if self.transform.is_identity:
            return values
        if self._start is None:
            fitted = self.transform.forward(values)
        else:
            fitted = self.transform.difference(values, self._start)
        return np.where(self.transform.accepts(values) | np.isnan(values), fitted, np.inf)

    def to_user(self, values: Floats) -> Floats:
        """The values in the user's units; infinite where there is no back-transform."""
        if self.transform.is_identity:
            return values
        if self._start is None:
            is_zero = (values <= 0) & (values >= -self._rounding_of_zero)
            user = self.transform.backward(np.where(is_zero, 0.0, values))
        else:
            is_zero = (values == -self.coordinate.origin) & self.transform.keeps_zero
            user = self._start * np.exp(self.transform.log_growth(np.array(self._start), values))
        lost = np.isnan(user) | np.isinf(values) | ((user < SMALLEST) & ~is_zero)
        return np.where(lost & ~np.isnan(values), np.inf, user)

    def limits_to_user(self, lower: Floats, upper: Floats) -> tuple[Floats, Floats]:
        if self.transform.is_identity:
            return lower, upper
        limits = self.to_user(lower), self.to_user(upper)
        return (limits[1], limits[0]) if self.transform.reverses else limits

    def error_to_user(self, at: Floats, standard_error: Floats) -> Floats:
        """The standard errors in the user's units, by the delta method. `at` is in them too."""
        if self.transform.is_identity:
            return standard_error
        moved = np.where(
            standard_error == 0, 0.0, standard_error * self.transform.backward_slope(at)
        )
        return np.where(np.isinf(at) & ~np.isnan(standard_error), np.inf, moved)
