"""Tables with a row for each of the user's pairs, which line up beside the data."""

from collections.abc import Sequence

import numpy as np

from xlregress.cells.fitted_data import FittedData
from xlregress.cells.pairs import Pairs
from xlregress.core.numbers import Floats, Indices, where
from xlregress.errors import Refusal
from xlregress.tables.reasons import why_infinite, why_no_scatter
from xlregress.tables.table import Column, ResultTable, undefined

_LEVERAGE_OF_ONE = (
    "The curve must pass through this point (its leverage is 1), so nothing can test it."
)
_OFF_A_PERFECT_CURVE = (
    "The other points lie exactly on a curve, so this one is infinitely far off it."
)


def beside_the_data(
    pairs: Pairs, columns: Sequence[Column], chosen: Indices | slice = slice(None)
) -> ResultTable:
    """The columns Row, X and Y, then `columns`. A pair that is missing shows only its Row."""
    rows = pairs.rows[chosen].astype(np.float64)
    given = Column("Row", rows), Column("X", pairs.x[chosen]), Column("Y", pairs.y[chosen])
    table = ResultTable([*given, *columns])
    if pairs.all_used:
        return table
    return table.with_gaps(dict.fromkeys(where(~pairs.complete[chosen])), spare=["Row"])


def residuals(fit: FittedData) -> ResultTable:
    """Each pair's fitted value, residual and influence (RESIDUAL_TABLE)."""
    pairs, measures = fit.pairs, _measures(fit, slice(None))
    excluded = (pairs.complete & ~pairs.used).nonzero()[0]
    if not pairs.all_used:
        padded = np.zeros((len(measures), len(pairs.used)))
        padded[:, pairs.used] = measures
        padded[0, excluded] = fit.model.fitted(pairs.x[excluded])
        padded[1, excluded] = pairs.y[excluded] - padded[0, excluded]
        measures = list(padded)
    table = beside_the_data(pairs, _columns(fit, measures))
    spare = "Row", "X", "Y", "Fitted", "Residual"
    return table.with_gaps(dict.fromkeys(excluded.tolist()), spare)


def unusual_residuals(fit: FittedData, threshold: float = 2.0) -> ResultTable:
    """The rows of `residuals` whose studentized residual is beyond a size (UNUSUAL_RESIDUALS)."""
    chosen = (np.abs(fit.model.influence.studentized) > threshold).nonzero()[0]
    among_all = chosen if fit.pairs.all_used else fit.pairs.used.nonzero()[0][chosen]
    return beside_the_data(fit.pairs, _columns(fit, _measures(fit, chosen)), among_all)


def _measures(fit: FittedData, chosen: Indices | slice) -> list[Floats]:
    influence = fit.model.influence
    every = influence.studentized, fit.curve.leverage, influence.cooks_distance
    return [*fit.model.fitted_and_residuals(chosen), *(values[chosen] for values in every)]


def _columns(fit: FittedData, measures: Sequence[Floats]) -> list[Column]:
    curve, no_y = fit.curve, why_infinite(fit.form.y_transform)
    fitted, residual, studentized, leverage, cooks_distance = measures
    why = why_no_scatter(curve) if curve.perfect else _LEVERAGE_OF_ONE
    why_unstudentized = (
        why if curve.perfect or curve.df > 1 else "This needs 2 or more residual df."
    )
    off: dict[int, Refusal | None] = {
        row: undefined(_OFF_A_PERFECT_CURVE) for row in where(np.isinf(studentized))
    }
    return [
        Column("Fitted", fitted, why_infinite=no_y),
        Column("Residual", residual, why_infinite=no_y),
        Column(fit.label("Studentized"), studentized, why_unstudentized, gaps=off),
        Column(fit.label("Leverage"), leverage, why),
        Column(fit.label("Cook's D"), cooks_distance, why),
    ]
