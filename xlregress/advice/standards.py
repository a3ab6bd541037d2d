"""Checks of a calibration's standards, read back from its curve."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from xlregress.advice.evidence import Evidence
from xlregress.advice.finding import Finding
from xlregress.advice.notes import is_reweighted, weights_in_words
from xlregress.cells.fitted_data import FittedData
from xlregress.core.calibration.standards import Tolerances, back_calculate, passes
from xlregress.core.levels import same_level
from xlregress.core.model import Model, once_for_each_model
from xlregress.core.numbers import Floats, Mask
from xlregress.wording import counted, listed, places_past_nines

_HIGH_R_SQUARED = 0.99


class ReadBack(NamedTuple):
    sizes: Floats
    """Each standard's |relative error|: 0 for a blank, and infinite where it has no single X."""
    failed: Mask


@once_for_each_model
def _read_back(model: Model, tolerances: Tolerances) -> ReadBack:
    judged = model.x != 0
    _, errors = back_calculate(model, model.x, model.y, judged)
    sizes = np.where(judged, np.nan_to_num(np.abs(errors), nan=np.inf, posinf=np.inf), 0.0)
    return ReadBack(sizes, judged & ~passes(model, model.x, errors, tolerances))


def _percent(fraction: float) -> str:
    return f"{fraction:,.0%}" if fraction >= 1 else f"{fraction:.1%}"


def _r_squared(fit: FittedData) -> str:
    value = fit.curve.r_squared
    if np.isnan(value):
        return "R² has no value"
    return f"{fit.label('R²', uncentred=True)} is {value:.{places_past_nines(value)}f}"


def read_back(evidence: Evidence) -> Iterator[Finding]:
    fit, context = evidence.fit, evidence.context
    if (tolerances := context.tolerances) is None or not fit.curve.df:
        return
    x, (sizes, failed) = fit.model.x, _read_back(fit.model, tolerances)
    if not failed.any():
        text = (
            f"Every non-zero standard in the fit reads back within {tolerances}. "
            f"The largest error is {_percent(sizes.max())}, and {_r_squared(fit)}."
        )
        if not context.x_is_date:  # a percentage of a date means nothing
            yield Finding("Standards", text)
        return
    worst = int(np.where(failed, sizes, -1).argmax())
    is_lowest = same_level(x[[worst]], float(x[x != 0].min()))[0]
    which = "The lowest standard" if is_lowest else f"The standard at {context.x_text(x[worst])}"
    remedy = "Make up and measure the failing standards again, or keep to the range that passes."
    if np.isinf(sizes[worst]):
        text = f"{counted(int(np.isinf(sizes).sum()), 'standard')} cannot be read back to one X."
        remedy = "Keep to a range in which the curve only rises or only falls."
    elif fit.curve.r_squared >= _HIGH_R_SQUARED:
        text = (
            f"{which} is {_percent(sizes[worst])} off although {_r_squared(fit)}: "
            "R² says little about the error of any one standard."
        )
    else:
        text = f"{which} is {_percent(sizes[worst])} off."
    text += (
        f" Outside {tolerances}: {failed.sum():,} of {counted(int((x != 0).sum()), 'standard')}, "
        f"in {evidence.name_rows(failed)}."
    )
    yield Finding("Standards", text, remedy)


def cause_of_failures(evidence: Evidence) -> Iterator[Finding]:
    """Says whether weights, or leaving out the outliers, would mend the failing standards.

    Weights are never chosen by the standards that pass: with constant scatter, 1/x^2 often lets
    them all pass, and then gives limits that are far too narrow at the low end.
    """
    fit, context, tolerances = evidence.fit, evidence.context, evidence.context.tolerances
    if tolerances is None or not _read_back(fit.model, tolerances).failed.any():
        return
    other = evidence.change.fit if evidence.scatter_is_unequal and evidence.change else None
    if other and other.form == fit.form and is_reweighted(fit, other):
        how = f"with {listed(weights_in_words(fit, other, context))}"
        sizes, failed = _read_back(other.model, tolerances)
        if failed.any():
            remaining = counted(int(failed.sum()), "standard")
            text = f"The scatter calls for a fit {how}, though {remaining} would still fail."
        else:
            text = (
                f"{'Weights fix' if other.model.rule else 'Dropping the weights fixes'} it: {how}, "
                f"every standard passes, and the largest error is {_percent(sizes.max())}."
            )
        yield Finding("Weights", text, f"Fit it again {how}.")
    elif (rest := evidence.without_suspects) and evidence.outliers.any() and not evidence.change:
        if _read_back(rest.model, tolerances).failed.any():
            return
        readings = [context.y_text(y) for y in fit.model.y[evidence.suspects].tolist()]
        text = (
            f"Fitted without the reading{'s' * (len(readings) > 1)} of {listed(readings)} in "
            f"{evidence.name_rows(evidence.suspects)}, the other standards all pass."
        )
        yield Finding("Likely cause", text, "Check that before you change the model.")
    elif not (evidence.change or evidence.scatter_is_unequal) and fit.model.has_equal_weights:
        if rivals := evidence.scatter.as_good_as("none"):
            text = (
                f"The data cannot tell whether weights would help: {rivals[0]} and no weights "
                "explain the scatter about equally well."
            )
            remedy = (
                "Measure the lowest and the highest standard about five times each, which will "
                "show whether weights are needed. Until then, keep to the range that passes."
            )
            yield Finding("Weights", text, remedy)
        else:
            text = "Weights are no cure: they would not suit the scatter of these standards."
            yield Finding("Weights", text)
