"""A named curve or typed equation, fitted. Its statistics use the Jacobian in place of a design."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from xlregress.core.curve import Estimate, FittedCurve
from xlregress.core.distributions import t_quantile
from xlregress.core.formula import FEWEST_DIGITS, print_tolerance
from xlregress.core.lazy import cached_property
from xlregress.core.nonlinear import parser, shape
from xlregress.core.nonlinear.descent import Problem, lengths
from xlregress.core.nonlinear.expression import Program, nan_to_zero
from xlregress.core.nonlinear.parameters import Parameter
from xlregress.core.nonlinear.profile import profile_limits
from xlregress.core.nonlinear.specification import Specification
from xlregress.core.nonlinear.spelling import WrittenEquation
from xlregress.core.numbers import (
    EPSILON,
    Floats,
    all_finite,
    column_norms,
    inaccurate,
    norm,
    out_of_range,
    ratio,
)
from xlregress.core.qr import inverse, triangle
from xlregress.core.sample import Sample

# X is taken in blocks of this many, which fit in a processor's cache.
_BLOCK = 20_000


class FittedParameter(NamedTuple):
    """A parameter with its profile limits. A fixed one has NaN for its error and limits."""

    parameter: Parameter
    value: float
    standard_error: float
    lower: float
    upper: float
    is_fixed: bool
    is_poorly_determined: bool


class Quantity(NamedTuple):
    """Something that follows from one parameter, such as a half-life, with its limits."""

    name: str
    value: float
    lower: float
    upper: float


class Plateau(NamedTuple):
    """A level that the curve approaches."""

    parameter: Parameter
    value: float
    share_reached: float
    """The share of the way to this level that the curve covers within the data's X."""


class NonlinearFit(FittedCurve):
    """The equation's x is X less `origin`. With `near`, the fit starts there and does no search."""

    def __init__(
        self, specification: Specification, sample: Sample, origin: float, near: Floats | None
    ) -> None:
        self.specification, self.sample, self.origin = specification, sample, origin
        self.definition, self._equation = specification.definition, specification.equation
        self.n, self.p = len(sample.weights), len(specification.free)
        if sample.levels.count < self.p:
            raise out_of_range(
                f"There are {self.p} parameters to fit in {self.definition.name}, which takes as "
                f"many distinct X, and the data has {sample.levels.count}. Measure at more X, or "
                f'fix a parameter, as in "; {specification.free[0].name}=0".'
            )
        x, y, root_weights = sample.x.values, sample.y.values, np.sqrt(sample.weights)
        self._size = norm(root_weights * y) or 1.0
        # Replicates add the same to every curve's sum of squares, so their means will do.
        all_pairs = Problem(self._equation, x - origin, y, root_weights / self._size)
        self._problem = all_pairs.merged(sample.levels.index)
        self._minimum, self._searched = specification.minimise(self._problem, near)
        self.free_values, root = self._minimum.values, self._minimum.root / self._size
        gradients = self._calculate(self._equation.gradient, x)
        # That root is from before the last step, which in a flat valley is enough to spoil it.
        self._root = root @ inverse(triangle((root.T @ gradients * root_weights).T))
        if not all_finite(self._root):
            raise inaccurate()
        self._profiles: dict[float, list[FittedParameter]] = {}

        residuals = y - self.value(x)
        # Rounding moves Y, X and each parameter by its last digit.
        from_x = np.nan_to_num(np.abs(x * self.slope(x)), posinf=0.0)
        all_sources = np.abs(y) + from_x + np.abs(self.free_values) @ np.abs(gradients)
        rounding = EPSILON * norm(root_weights * all_sources)
        self.perfect = self.n == self.p or norm(root_weights * residuals) <= rounding
        if self.perfect:
            residuals = np.zeros(self.n)
            is_zero = np.abs(self.free_values) <= rounding * lengths(self._root)
            self.free_values = np.where(is_zero & ~self._equation.keeps_sign, 0.0, self.free_values)
        self._keep_residuals(residuals, root_weights * residuals)

    def _calculate(self, program: Program, x: Floats, *, is_derivative: bool = True) -> Floats:
        """The program's expressions (rows) at each X (a column); infinite where there is none."""
        at, point = x.ravel() - self.origin, self.free_values[np.newaxis]
        blocks = range(0, max(len(at), 1), _BLOCK)
        values = np.hstack([program(at[first : first + _BLOCK], point)[0] for first in blocks])
        values = (
            nan_to_zero(values) if is_derivative else np.where(np.isnan(values), np.inf, values)
        )
        if self.definition.takes_doses:
            values[:, at < 0] = np.inf
        values[:, np.isnan(at)] = np.nan
        return values.reshape(len(values), *x.shape)

    def value(self, x: Floats) -> Floats:
        values: Floats = self._calculate(self._equation.value, x, is_derivative=False)[0]
        return values

    def slope(self, x: Floats) -> Floats:
        slopes: Floats = self._calculate(self._equation.slope, x)[0]
        return slopes

    def gradient(self, x: Floats) -> Floats:
        by_parameter = self._calculate(self._equation.gradient, x.ravel())
        return (self._root.T @ by_parameter).reshape(self.p, *x.shape)

    def tangent(self, x: Floats) -> tuple[Floats, Floats, Floats]:
        of_slope = self._root.T @ self._calculate(self._equation.slope_gradient, x)
        return self.slope(x), self.gradient(x), of_slope

    @cached_property
    def stretches(self) -> Floats:
        return shape.stretches(self)

    def solve(self, readings: Floats, lower: Floats, upper: Floats) -> Floats:
        # Between the two sides of a jump the curve passes every reading without giving it.
        is_jump = upper - lower <= 3 * shape.MARGIN * np.abs(upper)
        return np.where(is_jump, np.inf, super().solve(readings, lower, upper))

    def band_crossings(self, x: Floats, t: float, own_spread: Floats) -> tuple[Floats, Floats]:
        return shape.band_crossings(self, x, t, own_spread)

    # The parameters

    @property
    def values(self) -> dict[str, float]:
        """Every parameter's value, by its name in lower case."""
        free = dict(zip(self._equation.parameters, self.free_values.tolist(), strict=True))
        return {**self.specification.fixed, **free}

    @cached_property
    def estimates(self) -> list[Estimate]:
        errors = (self.s * column_norms(self._root.T)).tolist()
        error_of = dict(zip(self._equation.parameters, errors, strict=True))
        pairs = [
            (self.values[p.key], error_of.get(p.key, math.nan)) for p in self.definition.parameters
        ]
        return [Estimate(value, error, ratio(value, error)) for value, error in pairs]

    def parameters(self, confidence: float = 0.95) -> list[FittedParameter]:
        """Each parameter with its profile limits, in the order of their table."""
        if confidence not in self._profiles:
            self._profiles[confidence] = list(self._profiled(t_quantile(1 - confidence, self.df)))
        return self._profiles[confidence]

    def _profiled(self, t: float) -> Iterator[FittedParameter]:
        limits = dict(zip(self._equation.parameters, self._limits(t).tolist(), strict=True))
        ranges = {"range of X": self.sample.x.values, "range of Y": self.sample.y.values}
        for parameter, (value, error, _) in zip(
            self.definition.parameters, self.estimates, strict=True
        ):
            lower, upper = limits.get(parameter.key, (math.nan, math.nan))
            yardstick = np.ptp(ranges.get(parameter.kind.yardstick, [0, value]))
            is_fixed = parameter.key not in limits
            is_poor = not is_fixed and (
                math.isnan(lower + upper) or bool(t * error > yardstick / 2)
            )
            parameter = parameter.counted_from(self.origin)
            yield FittedParameter(parameter, value, error, lower, upper, is_fixed, is_poor)

    def _limits(self, t: float) -> Floats:
        reach = t * self.s * column_norms(self._root.T)
        # ± t·SE is the profile of a linear equation, and of any whose scatter is near rounding.
        if not (self.s > 1e-9 * self._size and len(self._equation.nonlinear)):
            return self.free_values[:, np.newaxis] + np.outer(reach, [-1, 1])
        rise = (t * self.s / self._size) ** 2
        return profile_limits(self._problem, self._minimum, rise, self._searched)

    def derived(self, confidence: float = 0.95) -> list[Quantity]:
        """The half-lives and the like that this curve has. A limit is NaN where there is none."""
        fitted, quantities = {p.parameter.key: p for p in self.parameters(confidence)}, []
        for name, text in self.definition.derived.items():
            expression = parser.parse(text)
            (key,) = expression.variables
            points = np.array([[fitted[key].value], [fitted[key].lower], [fitted[key].upper]])
            values = Program([expression], [key])(np.zeros(1), points).ravel()
            value, *ends = np.where((values > 0) & (values < np.inf), values, np.nan).tolist()
            is_reversed = ends[0] > value or ends[1] < value
            if not math.isnan(value):
                quantities.append(Quantity(name, value, *(ends[::-1] if is_reversed else ends)))
        return quantities

    @cached_property
    def plateaus(self) -> list[Plateau]:
        """The fitted levels that the curve approaches, and how near the data comes to each."""
        fitted = self.value(self.sample.x.values)
        levels = {p: self.values[p.key] for p in self.definition.parameters if p.is_plateau}
        plateaus = []
        for parameter, level in levels.items():
            gaps = np.abs(fitted - level)
            whole_way = max(gaps.max(), *(abs(level - other) for other in levels.values()))
            if parameter in self.specification.free:
                plateaus.append(Plateau(parameter, level, 1 - ratio(gaps.min(), whole_way)))
        return plateaus

    # As text

    @property
    def equation(self) -> str:
        """The equation in x and the parameters' names, as a user would type it."""
        name, otherwise = self.definition.if_negative or ("", "")
        return otherwise if self.values.get(name, 0) < 0 else self.definition.equation

    def spellings(self, x: Floats) -> list[WrittenEquation]:
        return [WrittenEquation(self.equation, self.values, self.origin, parts) for parts in (1, 2)]

    def digits_to_print(self) -> int:
        """The fewest digits of the parameters that give the curve back."""
        x = self.sample.x.values
        wanted = self.value(x)
        allowed = print_tolerance(self, float(np.ptp(wanted) or abs(wanted[0])))
        program = Program([parser.parse(self.equation)], list(self.values))
        for digits in range(FEWEST_DIGITS, 15):
            rounded = [[float(f"{value:.{digits}g}") for value in self.values.values()]]
            if (np.abs(program(x - self.origin, np.array(rounded)) - wanted) <= allowed).all():
                return digits
        return 15
