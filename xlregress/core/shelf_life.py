"""Shelf life by ICH Q1E: when the confidence limit of a batch's line meets the specification."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from xlregress.core.distributions import t_quantile
from xlregress.core.groups import GroupTests, compare_groups, pooled_model
from xlregress.core.model import Model
from xlregress.core.numbers import Floats, Mask, norm, out_of_range
from xlregress.core.roots import bisect
from xlregress.core.transforms import Transform
from xlregress.errors import Refusal, mention

POOLING_P = 0.25
"""Batches differ, and are not pooled, at this P or below."""

SEPARATE_LINES, COMMON_SLOPE, ONE_LINE = "separate lines", "common slope", "one line"


class Specification(NamedTuple):
    """The limits of Y, in the user's units. One may be None."""

    lower: float | None
    upper: float | None

    @property
    def sides(self) -> dict[str, float]:
        """The limits that are given, by name."""
        return {side: limit for side, limit in self._asdict().items() if limit is not None}

    def excludes(self, y: Floats) -> Mask:
        """Whether each result is outside the limits."""
        outside: Mask = y != np.clip(y, self.lower, self.upper)
        return outside


@dataclass(frozen=True)
class BatchLine:
    """A batch's line on the fitted scale, with what its confidence limits depend on."""

    intercept: float
    slope: float
    n: int
    mean_x: float
    x_length: float
    """√Sxx of the pairs that give the slope."""

    @classmethod
    def of(cls, model: Model) -> "BatchLine":
        intercept, slope = (estimate.value for estimate in model.curve.estimates)
        mean_x = float(model.x.mean())
        return cls(intercept, slope, model.curve.n, mean_x, norm(model.x - mean_x))

    def limit(self, x: Floats, reach: float) -> Floats:
        """The line plus `reach`·√v(x): its upper confidence limit when `reach` is t·s."""
        spread = np.hypot(1 / math.sqrt(self.n), (x - self.mean_x) / self.x_length)
        values: Floats = self.intercept + self.slope * x + reach * spread
        return values


class Batch(NamedTuple):
    line: BatchLine
    last_time: float
    shelf_life: float
    """Infinite if the specification is never met."""
    side: str
    """Which limit is met first: "lower" or "upper"."""

    @property
    def status(self) -> str:
        if self.shelf_life in (0, math.inf):
            return "never" if self.shelf_life else "out at start"
        return "extrapolated" if self.shelf_life > self.last_time else "ok"


class Stability:
    """The shelf life of each batch, from its own unweighted straight line in `models`."""

    def __init__(
        self, models: Sequence[Model], specification: Specification, confidence: float
    ) -> None:
        self.specification, self.transform = specification, models[0].form.y_transform
        _check(specification, self.transform)
        self.tests = compare_groups(models)
        self.pooling = ONE_LINE if len(models) == 1 else _pooling(self.tests)
        lines, self.s, self.df = _pooled_lines(models, self.pooling)
        if not self.df:
            raise out_of_range(
                "A line passes exactly through two results, which leaves no scatter to set a "
                "confidence limit by. A batch needs at least three."
            )
        y = self.transform.forward(np.hstack([model.y for model in models]))
        total = norm(y - y.mean()) if np.ptp(y) else math.nan
        self.r_squared = 1 - self.df * (self.s / total) ** 2
        """Of all the batches' lines together."""
        tails = (1 - confidence) * 2 / len(specification.sides)
        self._reach = t_quantile(tails, self.df) * self.s
        self.batches = [
            Batch(
                line, model.highest_x, *min((self._life(line, s), s) for s in specification.sides)
            )
            for line, model in zip(lines, models, strict=True)
        ]

    @property
    def shortest(self) -> int:
        """The index of the first batch with the shortest life."""
        return int(np.argmin([batch.shelf_life for batch in self.batches]))

    def curve(self, line: BatchLine, x: Floats, side: str = "") -> Floats:
        """The line, or its "lower" or "upper" confidence limit, in the user's units."""
        return self.transform.backward(line.limit(x, self._outward(side) * self._reach))

    def _outward(self, side: str) -> int:
        """1 if this side lies above the line on the fitted scale, and −1 if below."""
        return {"lower": -1, "": 0, "upper": 1}[side] * (-1 if self.transform.reverses else 1)

    def _life(self, line: BatchLine, side: str) -> float:
        outward = self._outward(side)
        bound = self.transform.forward(np.array([self.specification.sides[side]]))

        def margin(x: Floats) -> Floats:
            return outward * (bound - line.limit(x, outward * self._reach))

        # The margin is concave, so once inside at the start it crosses 0 at most once.
        start, far = np.zeros(1), np.array([1e15 * (abs(line.mean_x) + line.x_length)])
        if margin(start)[0] <= 0:
            return 0.0
        if margin(far)[0] > 0:
            return math.inf
        return float(f"{bisect(margin, start, far)[0]:.13g}")  # 29.99999999999998 is not 29 months


def _check(specification: Specification, transform: Transform) -> None:
    lower, upper = specification
    if not specification.sides:
        raise Refusal(f"Give the specification as {mention('lower')}, {mention('upper')} or both.")
    if lower is not None and upper is not None and lower >= upper:
        raise out_of_range(
            f"{mention('lower')} is {lower:.15g}, and must be below {mention('upper')}, which is "
            f"{upper:.15g}."
        )
    for side, limit in specification.sides.items():
        if not transform.accepts(np.array(limit)):
            raise out_of_range(f"{mention(side)} is {limit:.15g}, and {transform.requirement}.")


def _pooling(tests: GroupTests) -> str:
    """The simplest model that the tests allow. A test that is undefined does not pool."""
    if not tests.same_shape.p > POOLING_P:
        return SEPARATE_LINES
    return ONE_LINE if tests.same_level.p > POOLING_P else COMMON_SLOPE


def _pooled_lines(models: Sequence[Model], pooling: str) -> tuple[list[BatchLine], float, int]:
    """Each batch's line under this pooling, then s and its degrees of freedom."""
    if pooling == ONE_LINE:
        pooled = pooled_model(models)
        return [BatchLine.of(pooled)] * len(models), pooled.curve.s, pooled.curve.df
    lines = [BatchLine.of(model) for model in models]
    length = math.hypot(*(model.curve.residual_length for model in models))
    df = sum(model.curve.df for model in models)
    if pooling == COMMON_SLOPE:
        x_length = math.hypot(*(line.x_length for line in lines))
        slope = sum(line.slope * (line.x_length / x_length) ** 2 for line in lines)
        length = math.hypot(length, *((line.slope - slope) * line.x_length for line in lines))
        df += len(lines) - 1
        lines = [
            replace(
                line,
                intercept=line.intercept + (line.slope - slope) * line.mean_x,
                slope=slope,
                x_length=x_length,
            )
            for line in lines
        ]
    return lines, length / math.sqrt(df) if df else math.nan, df
