"""Tables about several groups, each of which has been fitted alone."""

import math

from xlregress.cells.fitted_data import FittedData
from xlregress.cells.groups import (
    GroupFits,
    fitted_groups,
    label_text,
    require_every_group,
    with_one_origin,
)
from xlregress.core.groups import compare_groups
from xlregress.core.shelf_life import ONE_LINE, Batch, Stability
from xlregress.errors import Refusal
from xlregress.tables.reasons import CONSTANT_Y, NO_DEGREES_OF_FREEDOM
from xlregress.tables.table import Heading, Result, ResultTable, number, numbers
from xlregress.wording import Label

_NEVER = "The confidence limit never meets the specification."


def group_table(fits: GroupFits) -> ResultTable:
    """Each group's estimates, or its error (GROUP_TABLE). Raises Refusal if no group has a fit."""
    fits = with_one_origin(fits)
    first = next(iter((fitted_groups(fits) or require_every_group(fits)).values()))
    headings: list[Heading] = [
        "Group",
        "Observations",
        first.label("s"),
        first.label("R-squared", uncentred=True),
    ]
    for term in first.terms:
        while f"Estimate of {term}" in headings:  # X may be headed "Constant"
            term += "′"
        headings += [f"Estimate of {term}", f"Std. error of {term}"]

    def cells(fit: FittedData | Refusal) -> list[Result]:
        if isinstance(fit, Refusal):
            return [fit] * (len(headings) - 1)
        curve = fit.curve
        estimates = []
        for value, error, _ in curve.estimates:
            is_fixed = curve.df and math.isnan(error)
            shown = number(error, NO_DEGREES_OF_FREEDOM)
            estimates += [number(value, NO_DEGREES_OF_FREEDOM), "" if is_fixed else shown]
        return [
            *numbers((curve.n, curve.s), NO_DEGREES_OF_FREEDOM),
            number(curve.r_squared, CONSTANT_Y),
            *estimates,
        ]

    return ResultTable.from_rows(headings, [[label, *cells(fit)] for label, fit in fits.items()])


def compare_fits(fits: GroupFits) -> ResultTable:
    """Whether the groups that have a fit differ (COMPARE_FITS)."""
    models = [fit.model for fit in fitted_groups(with_one_origin(fits)).values()]
    if len(models) < 2:
        why = "A comparison needs two groups or more."
    elif not any(model.curve.residual_length for model in models):
        why = "Each curve passes through all its points, so there is no scatter to test against."
    elif models[0].form.order is None:
        why = "A nonlinear curve is compared only whole, where one curve can be fitted to all."
    else:
        why = "This model has no such term to compare."
    shape = Label("Same shape", "equal slopes" * all(m.form.order == 1 for m in models))
    names = shape, Label("Same level", "given the same shape"), Label("Same curve")
    tests = compare_groups(models)
    rows = [[name, *numbers(test, why)] for name, test in zip(names, tests, strict=True)]
    return ResultTable.from_rows(["Test", "F", "df1", "df2", "P"], rows)


def shelf_life(stability: Stability, fits: GroupFits | None = None) -> ResultTable:
    """The overall shelf life, then that of each batch in `fits` (SHELF_LIFE)."""

    def cells(batch: Batch | Refusal) -> list[Result]:
        if isinstance(batch, Refusal):
            return ["", batch, batch, batch, ""]
        life = batch.shelf_life if batch.shelf_life < math.inf else math.nan
        values = numbers((batch.line.intercept, batch.line.slope, life), _NEVER)
        return [stability.pooling, *values, batch.status]

    batches = iter(stability.batches)
    rows: list[list[Result | Label]] = [
        [label, *cells(fit if isinstance(fit, Refusal) else next(batches))]
        for label, fit in (fits or {}).items()
    ]
    labels = list(fitted_groups(fits or {}))
    set_by = "" if stability.pooling == ONE_LINE else label_text(labels[stability.shortest])
    overall = [Label("Overall", set_by), *cells(stability.batches[stability.shortest])]
    scale = "" if stability.transform.is_identity else stability.transform.applied_to("Y")
    line = Label("Intercept", scale), Label("Slope", scale)
    return ResultTable.from_rows(
        ["Batch", "Model", *line, "Shelf life", "Status"], [overall, *rows]
    )
