"""What the kinds of report in kinds.py are given in common, with the options that set it.

A field's value is cells, read by the same rules as a formula's argument; None is the default.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, ClassVar, Literal

from xlregress.reports.declaration import AUTOMATIC, Cells, Choice, Choices, Switch, Typed, named

if TYPE_CHECKING:  # `xlregress --help` reads this file, and need not wait for numpy
    from xlregress.cells.ranges import Argument, Range
    from xlregress.reports.declaration import ReportKind

CONFIDENCE = Typed(
    "Confidence %",
    "The level of every limit, from 50 to below 100, as 95 or 0.95.",
    default="95",
    placeholder="LEVEL",
)
POOL = Switch(
    "Pool groups",
    "Fit all rows together, even where a column of labels sets them apart.",
    key="{}_pool",
)
Y_TRANSFORM = Choice(
    "Y transform",
    "Fit this function of Y: none, ln, log10, sqrt, square or reciprocal. Results come back in Y's "
    "units.",
    default="none",
    placeholder="NAME|POWER",
    choices=named(
        none="None",
        ln="ln",
        log10="log10",
        sqrt="Square root",
        square="Square",
        reciprocal="Reciprocal",
    ),
)
_WEIGHT_CELLS = Cells(
    "Weight cells",
    "The weights (1/variance), in the same rows as Y. 0 leaves a point out.",
    key="weight_cells",
    has_flag=False,
    default="",
    needs=("weights", "cells"),
    beside="y",
)
NEW_WEIGHTS = Cells(
    "New weights",
    "The weight of a new reading, where the weights are a column: one, or one for each row.",
    default="",
    needs=("weights", "cells", "sd"),
    can_be_typed=True,
)


def _curves() -> Choices:
    from xlregress.core.nonlinear.named import NAMED_CURVES

    curves = {name: (f"{name}: {each.description}", name) for name, each in NAMED_CURVES.items()}
    return {AUTOMATIC: ("Polynomial", None), **curves, "typed": ("My own equation", None)}


_CURVE = Choice(
    "Curve",
    "In place of a polynomial: a name such as 4pl or michaelis-menten, or an equation such as "
    '"a*EXP(-x/tau)".',
    default=AUTOMATIC,
    key="{}_curve",
    flags=("--curve",),
    placeholder="NAME|EQUATION",
    choices=_curves,
)
_EQUATION = Typed(
    "My own equation",
    "An equation in x, such as a*EXP(-x/tau), or a named curve with a parameter fixed, such as "
    "4pl; d=0.",
    key="{}_equation",
    has_flag=False,
    needs=("{}_curve", "typed"),
)


def order_or_curve(lowest: int, default: int, order_key: str) -> Any:
    """The field that holds a polynomial's order, a curve's name or an equation."""
    names = {0: " (constant)", 1: " (line)", 2: " (quadratic)", 3: " (cubic)"}
    return Choice(
        "Order",
        f"The polynomial's highest power of X, {lowest} to 10.",
        default=str(default),
        key=order_key,
        placeholder="N",
        needs=("{}_curve", AUTOMATIC),
        choices={str(n): (f"{n}{names.get(n, '')}", float(n)) for n in range(lowest, 11)},
    ).as_field(_CURVE, _EQUATION)


@dataclass(frozen=True, kw_only=True)
class Variable:
    cells: Range
    name: str | None = None
    """Taken from the heading among the cells when not given."""
    number_format: str = "General"
    """The cells' Excel number format, which tells dates and times from plain numbers."""


@dataclass(frozen=True, kw_only=True)
class Request:
    """What every kind of report is given."""

    kind: ClassVar[ReportKind]
    y: Variable
    x: Variable
    source: str
    """Where the data came from, as the report should print it."""
    notes: Sequence[str] = ()
    """Sentences on how the source was read."""
    date1904: bool = False
    """Whether the dates given, and the workbook that receives the sheet, count from 1904."""
    where: Range | None = Cells(
        "Only rows where",
        "A column of labels, in the same rows as Y, of which one value marks the rows to use.",
        key="{}_where",
        placeholder="COLUMN=VALUE",
        holds="labels",
        beside="y",
    ).as_field()
    where_is: Argument = Typed(
        "… the label is",
        "The label of the rows to use, in any case.",
        key="{}_where_is",
        has_flag=False,
    ).as_field()
    blank_x: Literal["missing", "replicates"] | None = Choice(
        "Blank X means",
        "What a reading with no X is, under one that has: missing its X, or one more of the "
        "replicates.",
        default=AUTOMATIC,
        key="{}_blank_x",
        choices={
            AUTOMATIC: ("Automatic", None),
            **named(missing="Missing", replicates="Replicates of the X above"),
        },
    ).as_field()
    title: str | None = Typed(
        "Title", "A title of your own.", key="{}_title", placeholder="TEXT"
    ).as_field()
    analyst: str | None = Typed("Analyst", "Who signs the report.", placeholder="TEXT").as_field()


@dataclass(frozen=True, kw_only=True)
class GroupedRequest(Request):
    by: Argument = Cells(
        "Groups",
        "The label of each row's analyte or batch, or else the headings of Y's columns, to fit "
        "each alone.",
        key="{}_by",
        placeholder="COLUMN|columns",
        holds="labels",
        beside="y",
    ).as_field()


@dataclass(frozen=True, kw_only=True)
class FitRequest(GroupedRequest):
    """What the regression and calibration reports are both given."""

    order: Argument = None
    confidence: Argument = CONFIDENCE.as_field()
    weights: Argument = Choice(
        "Weights",
        "For scatter that grows with the signal: none, 1/x, 1/x^2, 1/y, 1/y^2, 1/fit, 1/fit^2, "
        "or a column of inverse variances.",
        default="none",
        placeholder="RULE|COLUMN",
        choices={
            "none": ("None", None),
            "x": ("1/x", "1/x"),
            "x2": ("1/x²", "1/x^2"),
            "y": ("1/y", "1/y"),
            "y2": ("1/y²", "1/y^2"),
            "fit": ("1/fit", "1/fit"),
            "fit2": ("1/fit²", "1/fit^2"),
            "cells": ("From cells", None),
            "sd": ("From SDs in cells", None),
        },
    ).as_field(_WEIGHT_CELLS)
    sd: Argument = Cells(
        "SD cells",
        "The standard deviation of each Y, in the same rows. The weights are 1/SD².",
        default="",
        needs=("weights", "sd"),
        beside="y",
    ).as_field()
    y_transform: Argument = Y_TRANSFORM.as_field()
    x_transform: Argument = replace(
        Y_TRANSFORM, label="X transform", help="Fit against such a function of X."
    ).as_field()
    intercept: Argument = Switch(
        "Through the origin",
        "Force the curve through X = 0, Y = 0.",
        key="origin",
        flags=("--through-origin", "--no-intercept"),
        when_on=False,
        off_flag="--intercept",
    ).as_field()
    sample_type: Argument = Cells(
        "Sample types",
        "The column that marks each row as Standard, QC, Blank or Unknown. Only standards are "
        "fitted.",
        key="{}_type",
        flags=("--type",),
        holds="labels",
        beside="y",
    ).as_field()
    internal_standard: Argument = Cells(
        "Internal standard",
        "The signals of the internal standard, in the same rows as Y, which is divided by them.",
        key="{}_internal_standard",
        beside="y",
    ).as_field()
    pool: bool | None = POOL.as_field()
