"""Each kind of report and its options, declared once.

The ribbon, Calc's menu and dialog, the flags and docs/options.md are all made from these classes.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, Literal

from xlregress.reports import request as shared
from xlregress.reports.declaration import AUTOMATIC, ON, Cells, Choice, ReportKind, Typed, named
from xlregress.reports.declaration import REPORTS as REPORTS

if TYPE_CHECKING:
    from xlregress.cells.ranges import Argument, Range
    from xlregress.errors import Refusal


@ReportKind(
    key="statlet",
    command="report",
    title="Statlet Report",
    icon="ChartTrendline",
    summary="Fit a curve to Y against X, and write a report with charts.",
    sheet_name="Regression",
    file_suffix="report",
    y=Cells(
        "Y values",
        "The Y values (the response), with their heading if they have one. Columns side by side "
        "are replicates.",
    ),
    x=Cells("X values", "The X values, in the same rows as Y."),
    report="regression:StatletReport",
)
@dataclass(frozen=True, kw_only=True)
class StatletRequest(shared.FitRequest):
    order: Argument = shared.order_or_curve(lowest=0, default=2, order_key="order")
    limits: Literal["both", "confidence", "prediction", "none"] | None = Choice(
        "Limits",
        "Which limits the plot of the fitted model draws.",
        default="both",
        choices=named(both="Both", confidence="Confidence", prediction="Prediction", none="None"),
    ).as_field()
    residuals: Literal["default", "studentized", "ordinary"] | None = Choice(
        "Residuals",
        "Which to plot: by default studentized ones, and ordinary ones against X.",
        default="default",
        choices=named(default="Both", studentized="Studentized", ordinary="Ordinary"),
    ).as_field()
    k: Argument = Typed(
        "Mean of k",
        "Prediction limits are for the mean of this many new readings.",
        default="1",
        flags=("--k", "-k"),
        placeholder="N",
    ).as_field()
    new_x: Argument = Cells(
        "Predict at X",
        "The X values or dates to predict at, without a heading. Otherwise the predictions "
        "span the data.",
        flags=("--new-x", "--predict"),
        holds="x",
        can_be_typed=True,
    ).as_field()
    new_weights: Argument = replace(shared.NEW_WEIGHTS, beside="new_x").as_field()


@ReportKind(
    key="calibration",
    command="calibrate",
    title="Calibration Report",
    icon="ChartTypeXYScatterInsertGallery",
    summary="Fit the standards, turn readings into concentrations, and write a report.",
    sheet_name="Calibration",
    file_suffix="calibration",
    y=Cells(
        "Signals (Y)",
        "The signals of the standards (Y), with their heading if they have one. Columns side by "
        "side are replicates.",
    ),
    x=Cells("Standards (X)", "The concentrations of the standards (X), in the same rows as Y."),
    report="calibration:CalibrationReport",
)
@dataclass(frozen=True, kw_only=True)
class CalibrationRequest(shared.FitRequest):
    order: Argument = shared.order_or_curve(lowest=1, default=1, order_key="calibration_order")
    method: Argument = Choice(
        "Limits",
        "For the unknowns: wald is X ± t standard errors, and exact is where the prediction "
        "band meets the reading. By default wald for a polynomial, else exact.",
        default=AUTOMATIC,
        choices={
            AUTOMATIC: ("To suit the curve", None),
            **named(wald="Textbook (Wald)", exact="Exact"),
        },
    ).as_field()
    tolerance: Argument = Typed(
        "Tolerance",
        "The relative error that a standard or a QC passes within, as 15% or 0.15.",
        default="15%",
        placeholder="FRACTION",
    ).as_field()
    lowest_tolerance: Argument = Typed(
        "At the lowest",
        "The tolerance at the lowest non-zero standard.",
        default="20%",
        placeholder="FRACTION",
    ).as_field()
    readings: Argument = Cells(
        "Unknowns",
        "The readings of the unknowns, without a heading: one row for each sample, replicates "
        "side by side.",
        default=ON,
        flags=("--unknowns", "--readings"),
        replaced_by="sample_type",
    ).as_field()
    names: Argument = Cells(
        "Their names",
        "The names of the unknowns: one for each row of readings, or else beside Y, to name "
        "the readings that have no X.",
        holds="labels",
        beside="readings",
    ).as_field()
    dilution: Argument = Cells(
        "Their dilutions",
        "The factors that multiply the results: one for each row of readings, or one for all the "
        "unknowns, which leaves the QCs as they are.",
        beside="readings",
        can_be_typed=True,
    ).as_field()
    blanks: Argument = Cells(
        "Blanks",
        "The readings of blanks, without a heading, for the detection limit.",
        can_be_typed=True,
    ).as_field()
    new_weights: Argument = replace(shared.NEW_WEIGHTS, beside="readings").as_field()
    unknowns_have_no_x: bool = False
    """Whether the unknowns are the rows of Y that have no X, in place of `readings`."""
    labels: Sequence[Range] | None = None
    """The table's columns of text, which show what a reading with no X is. None beside ranges."""
    nominal: Sequence[float | None] = ()
    """For each row of readings, the concentration of a QC, or None for an unknown."""
    unreadable: Mapping[int, Refusal] = field(default_factory=dict)
    """For rows of readings that were gathered from a table, why they cannot be read."""


METHODS = {
    "passing-bablok": "Passing-Bablok",
    "deming": "Deming",
    "weighted-deming": "Weighted Deming",
    "york": "York",
}
_YORK = ("comparison_method", "york")
_DEMING = ("comparison_method", "deming", "weighted-deming")


def _deviation(of: str) -> Any:
    help_text = (
        f"The standard deviation of {of}'s results. Deming uses only the ratio of the "
        "two, by default 1. York takes one, or one for each pair, in the results' units."
    )
    typed = Typed(f"SD of {of}", help_text, default="1", needs=_DEMING, has_flag=False)
    key = f"sd_{of.lower()}_cells"
    cells = Cells(
        f"SDs of {of}", help_text, default="", key=key, needs=_YORK, beside="y", can_be_typed=True
    )
    return cells.as_field(typed)


@ReportKind(
    key="comparison",
    command="compare",
    title="Method Comparison",
    icon="ChartErrorBars",
    summary="Compare two methods that measured the same samples, and write a report.",
    sheet_name="Comparison",
    file_suffix="comparison",
    y=Cells(
        "New method (Y)",
        "The results of the new method (Y), one for each sample, with their heading if they have "
        "one.",
    ),
    x=Cells(
        "Old method (X)", "The results of the method to compare with (X), in the same rows as Y."
    ),
    report="comparison:ComparisonReport",
)
@dataclass(frozen=True, kw_only=True)
class ComparisonRequest(shared.Request):
    method: str | None = Choice(
        "Method",
        "How to fit the line. Passing-Bablok needs no standard deviations; Deming is for even "
        "scatter, and weighted Deming for scatter in proportion to the result; York takes each "
        "pair's own.",
        default="passing-bablok",
        key="comparison_method",
        choices=named(**METHODS),
    ).as_field()
    confidence: Argument = shared.CONFIDENCE.as_field()
    sd_y: Argument = _deviation("Y")
    sd_x: Argument = _deviation("X")
    correlation: Argument = Cells(
        "Correlation",
        "The correlation of the errors in X and Y, for York: one number, or one for each pair.",
        needs=_YORK,
        beside="y",
        can_be_typed=True,
    ).as_field()
    at: Argument = Cells(
        "Decision levels",
        "The X values at which Deming gives the bias, without a heading.",
        needs=_DEMING,
        can_be_typed=True,
    ).as_field()
    pool: bool | None = shared.POOL.as_field()


@ReportKind(
    key="shelf_life",
    command="shelf-life",
    title="Shelf Life",
    icon="InsertTimeline",
    summary="Find how long batches stay within a specification, by ICH Q1E, and write a report.",
    sheet_name="Shelf life",
    file_suffix="shelf-life",
    y=Cells(
        "Results (Y)",
        "The results of the stability study (Y), with their heading if they have one.",
    ),
    x=Cells("Times (X)", "The time of each result (X), counted from 0, in the same rows as Y."),
    report="shelf_life:ShelfLifeReport",
)
@dataclass(frozen=True, kw_only=True)
class ShelfLifeRequest(shared.GroupedRequest):
    lower: Argument = Typed(
        "Lower limit", "The lowest Y that meets the specification.", placeholder="Y"
    ).as_field()
    upper: Argument = Typed(
        "Upper limit", "The highest Y that meets it. Give one limit or both.", placeholder="Y"
    ).as_field()
    time_unit: str | None = Choice(
        "Time is in",
        "The unit of X, for the cap on extrapolation: by default the one in its heading, or "
        "else months.",
        default="heading",
        choices=named(
            heading="As headed",
            months="Months",
            years="Years",
            weeks="Weeks",
            days="Days",
            hours="Hours",
        ),
    ).as_field()
    confidence: Argument = shared.CONFIDENCE.as_field()
    y_transform: Argument = replace(shared.Y_TRANSFORM, key="shelf_life_transform").as_field()
    pool: bool | None = replace(
        shared.POOL,
        label="One batch",
        help="Take all results as one batch, even where they lie in several columns or a column of "
        "labels sets them apart.",
    ).as_field()
