"""What a comparison of two methods shows, and what it cannot show."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from xlregress.advice.finding import SIGNIFICANT, STRICT, Finding
from xlregress.cells.pairs import Pairs
from xlregress.core.error_in_x.estimate import Estimate, difference
from xlregress.core.error_in_x.scatter import Scatter
from xlregress.core.lazy import cached_property
from xlregress.core.numbers import Mask
from xlregress.errors import Refusal
from xlregress.tables.table import ResultTable
from xlregress.wording import p_value, percent, without_unit

_USUAL_PAIRS = 40
_FEWEST_TO_TEST = 10
_WIDEST_SLOPE_LIMITS = 0.2


@dataclass(frozen=True)
class Comparison:
    """Two methods' results, and the line that `method` gives."""

    pairs: Pairs
    method: str
    confidence: float
    line: ResultTable

    @property
    def intercept(self) -> Estimate:
        return _estimate_in(self.line, "Intercept")

    @property
    def slope(self) -> Estimate:
        return _estimate_in(self.line, "Slope")

    @cached_property
    def scatter(self) -> Scatter:
        x, y = self.pairs.x[self.pairs.used], self.pairs.y[self.pairs.used]
        return Scatter(x, y, self.intercept.value, self.slope.value)

    @property
    def n(self) -> int:
        return len(self.scatter.residuals)

    @property
    def can_be_tested(self) -> bool:
        return self.n >= _FEWEST_TO_TEST and bool(self.scatter.residuals.any())

    @cached_property
    def scatter_grows(self) -> bool:
        correlation, p = self.scatter.growth()
        return self.can_be_tested and correlation > 0 and p <= STRICT

    @cached_property
    def is_relative(self) -> bool:
        """Whether differences are better seen as fractions of the result."""
        if self.method == "weighted-deming":
            return True
        scatter = self.scatter
        if not (self.scatter_grows and scatter.is_positive):
            return False
        return abs(scatter.growth(relative=True)[0]) < scatter.growth()[0]

    @cached_property
    def curvature_p(self) -> float:
        """NaN where there are too few pairs, or too few distinct results, to test."""
        try:
            return self.scatter.curvature_p(self.is_relative) if self.can_be_tested else math.nan
        except Refusal:
            return math.nan

    @cached_property
    def outliers(self) -> Mask:
        """Among the pairs in use. None is sought beside a bend, or where each has its own SD."""
        if self.curvature_p > SIGNIFICANT and self.method != "york":
            return self.scatter.outliers(SIGNIFICANT)
        return np.zeros(self.n, dtype=bool)

    @property
    def names(self) -> tuple[str, str]:
        """Y's and X's, for sentences."""
        y, x = without_unit(self.pairs.y_name), without_unit(self.pairs.x_name)
        return (y, x) if y != x else (self.pairs.y_name, self.pairs.x_name)


def _estimate_in(table: ResultTable, row: str) -> Estimate:
    """A row's estimate and limits."""
    value, lower, upper = (table.value(row, column) for column in ("Estimate", "Lower", "Upper"))
    return Estimate(value, lower=lower, upper=upper)


def _excludes(estimate: Estimate, value: float) -> bool:
    """Whether a limit shows that the estimate differs from this value."""
    return bool(difference(estimate.lower, value) > 0 or difference(estimate.upper, value) < 0)


def comparison_findings(comparison: Comparison, differences: ResultTable) -> list[Finding]:
    """The findings, in the order to show them. `differences` is the table of Bland and Altman."""
    return [
        _constant(comparison),
        _proportional(comparison),
        _agreement(comparison, differences),
        _enough_pairs(comparison),
        _straightness(comparison),
        *(_stated_deviations if comparison.method == "york" else _scatter)(comparison),
        *_outliers(comparison),
    ]


def _figure(value: float, unlike: float = math.nan) -> str:
    """Three digits, or as many more as show that the value is not `unlike`."""
    rounded = (float(f"{value:.{digits}g}") for digits in range(3, 16))
    shown = next((r for r in rounded if r != unlike or not difference(value, unlike)), value)
    return f"{shown:.15G}".replace("-", "−")


def _difference(
    comparison: Comparison, topic: str, term: str, neutral: float, meaning: str, remedy: str
) -> Finding:
    """Whether the intercept or the slope differs from the value that equal methods would give."""
    estimate = _estimate_in(comparison.line, term.capitalize())
    value, _, lower, upper = (_figure(number, neutral) for number in estimate)
    if math.isnan(estimate.lower + estimate.upper):
        return Finding(topic, f"Cannot tell. The {term} is {value}, but its limits are not known.")
    level = percent(comparison.confidence)
    stated = f"The {term} is {value}, and its {level} limits, {lower} to {upper},"
    if _excludes(estimate, neutral):
        return Finding(topic, f"Yes. {stated} exclude {neutral}. {meaning}", remedy)
    return Finding(topic, f"No evidence of one. {stated} include {neutral}.")


def _constant(comparison: Comparison) -> Finding:
    shift, (y, x) = comparison.intercept.value, comparison.names
    reads = f"{_figure(abs(shift))} {'higher' if shift > 0 else 'lower'}"
    meaning = f"Apart from any proportional difference, {y} reads {reads} than {x}."
    remedy = "Check the blank or zero of each method."
    return _difference(comparison, "Constant difference", "intercept", 0, meaning, remedy)


def _proportional(comparison: Comparison) -> Finding:
    slope, (y, x) = comparison.slope.value, comparison.names
    change = f"{'rises' if slope > 0 else 'falls'} by {_figure(abs(100 * slope), 100)}"
    meaning = f"When {x} rises by 100, {y} {change}."
    remedy = "Check the calibration and the units of each method."
    return _difference(comparison, "Proportional difference", "slope", 1, meaning, remedy)


def _agreement(comparison: Comparison, differences: ResultTable) -> Finding:
    (y, x), mean = comparison.names, _estimate_in(differences, "Mean difference")
    scale, unit = (100, "%") if comparison.is_relative else (1, "")
    _, _, *bounds = differences["Estimate"]
    figures = mean.value, mean.lower, mean.upper, *bounds
    average, lowest, highest, low, high = (_figure(value * scale) + unit for value in figures)
    is_biased = _excludes(mean, 0)
    text = (
        f"{y} minus {x} averages {average}{' of their mean' * bool(unit)} "
        f"({percent(comparison.confidence)} limits {lowest} to {highest}"
        f"{', which exclude 0' * is_biased}). For about 95 samples in 100 it lies between {low} "
        f"and {high}. "
    )
    is_shifted, is_scaled = _excludes(comparison.intercept, 0), _excludes(comparison.slope, 1)
    if is_shifted if comparison.is_relative else is_scaled:
        text += "These are overall figures: the difference is not the same at every level. "
    if not (is_shifted or is_scaled or is_biased):
        text += "Finding no difference does not prove that the methods agree. "
    decide = "Decide whether differences of this size would matter in your work."
    if is_biased:
        return Finding("Agreement", text.strip(), decide)
    return Finding("Agreement", text + decide)


def _enough_pairs(comparison: Comparison) -> Finding:
    topic, n, slope = "Enough pairs", comparison.n, comparison.slope
    if slope.lower == slope.upper and comparison.scatter.residuals.any():
        text = "Cannot tell. So many results tie, as rounded, that the line's limits have no width."
        return Finding(topic, text, "They are too narrow: use results with more digits, or Deming.")
    if n < _USUAL_PAIRS:
        aim = f"rule out a modest difference or a bend: {_USUAL_PAIRS} or more are usual"
    elif not slope.upper - slope.lower <= _WIDEST_SLOPE_LIMITS * abs(slope.value):
        aim = "fix the slope within 10%, with this much scatter over this range"
    else:
        return Finding(topic, f"Yes. There are {n:,} pairs, and they fix the slope within 10%.")
    remedy = "Measure more samples, spread over the whole range that you work in."
    return Finding(topic, f"No. {n:,} pairs are too few to {aim}.", remedy)


def _straightness(comparison: Comparison) -> Finding:
    topic, p = "Straightness", comparison.curvature_p
    if not comparison.scatter.residuals.any():
        text = "Every point lies exactly on the line, which real measurements seldom do."
        return Finding(topic, text, "Check that Y was not calculated from X.")
    if math.isnan(p):
        return Finding(topic, "Cannot tell. There are too few results to test for a bend.")
    if p > SIGNIFICANT:
        return Finding(topic, f"There is no sign of a bend ({p_value(p)}).")
    text = f"The points bend away from the line ({p_value(p)}), so its slope and intercept mislead."
    return Finding(topic, text, "Compare the methods over a range in which the plot is straight.")


def _scatter(comparison: Comparison) -> Iterator[Finding]:
    if comparison.method == "weighted-deming":
        correlation, p = comparison.scatter.growth(relative=True)
        if comparison.can_be_tested and correlation < 0 and p <= STRICT:
            text = (
                "Weighted Deming assumes scatter in proportion to the result, but low results "
                f"scatter more than that ({p_value(p)})."
            )
            yield Finding("Scatter", text, "Try Deming without weights, or Passing-Bablok.")
    elif comparison.scatter_grows:
        p = comparison.scatter.growth()[1]
        text = f"High results scatter more than low ones ({p_value(p)})"
        if comparison.method == "deming":
            remedy = f"Try {'weighted Deming or ' * comparison.scatter.is_positive}Passing-Bablok."
            yield Finding("Scatter", f"{text}, but Deming assumes even scatter.", remedy)
        elif comparison.is_relative:
            yield Finding("Scatter", f"{text}, so agreement is given in percent.")
        else:
            yield Finding("Scatter", f"{text}.", "Judge the agreement of each from the plot.")


def _stated_deviations(comparison: Comparison) -> Iterator[Finding]:
    mswd, p = (comparison.line.value(row, "Estimate") for row in ("MSWD", "P of MSWD"))
    remedy = "Check that they are in the units of the results, not percent, and look for outliers."
    if p <= SIGNIFICANT:
        verdict = "more than the standard deviations explain, and the limits were widened to match"
    elif p >= 1 - SIGNIFICANT:
        verdict = "less than the standard deviations imply, so the limits may be too wide"
    else:
        verdict, remedy = "about as much as the standard deviations imply", ""
    text = f"The points scatter {verdict} (MSWD is {_figure(mswd)}, where 1 is expected)."
    yield Finding("Scatter", text, remedy)


def _outliers(comparison: Comparison) -> Iterator[Finding]:
    pairs, far = comparison.pairs, comparison.outliers
    if far.any():
        what = "is an outlier" if far.sum() == 1 else "are outliers"
        moved = "" if comparison.method == "passing-bablok" else " and can pull the line"
        text = (
            f"There {what} in {pairs.name_rows(pairs.rows[pairs.used][far])}. An outlier widens "
            f"the limits of agreement{moved}."
        )
        yield Finding("Outliers", text, "Leave a pair out only for a known cause.")
