"""Several groups at once: analytes, batches or treatments."""

from typing import Any

import numpy as np
import pandas as pd

from xlregress.api import frames
from xlregress.api.calibration import Calibration
from xlregress.api.frames import Data, as_frame
from xlregress.cells import groups as grouping
from xlregress.cells import parameters
from xlregress.cells.fitted_data import read_form
from xlregress.cells.groups import GroupFits, GroupLabel, require_every_group
from xlregress.core.numbers import ignoring_float_errors
from xlregress.errors import Refusal
from xlregress.tables import groups as tables


class Groups:
    """The curves fitted by `xlregress.fit_groups`. `groups["Caffeine"]` is one group's fit."""

    def __init__(self, fits: GroupFits) -> None:
        self._fits = fits

    def __getitem__(self, label: GroupLabel) -> Calibration:
        """The group's fit, with every table of `calibrate`. Raises Refusal if it has none."""
        if isinstance(fit := self._fits[label], Refusal):
            raise fit
        return Calibration(fit, None)

    @ignoring_float_errors
    def table(self) -> pd.DataFrame:
        """Each group's estimates, and NaN for a group that has no fit (GROUP_TABLE)."""
        return as_frame(tables.group_table(self._fits), labelled=True)

    @ignoring_float_errors
    def compare(self) -> pd.DataFrame:
        """Tests of the same shape, the same level and the same curve (COMPARE_FITS)."""
        return as_frame(tables.compare_fits(require_every_group(self._fits)), labelled=True)


def fit_groups(
    *,
    x: Data,
    y: Data,
    groups: Data,
    order: int | str = 1,
    weights: str | Data | None = None,
    intercept: bool = True,
    y_transform: str | float | None = None,
    x_transform: str | float | None = None,
) -> Groups:
    """Fits each group alone. `groups` has a label for each row, or for each column of y.

    The other arguments are those of `fit`, but the default is a straight line.

    Example:
        >>> lots = fit_groups(x=[0, 1, 2], y=[[1, 1], [3, 4], [5, 7]], groups=["A", "B"])
        >>> lots.table()["Estimate of X"].to_dict()
        {'A': 2.0, 'B': 3.0}
    """
    form = read_form(parameters.GROUP_ORDER.read(order), intercept, y_transform, x_transform)
    frames.common_index(x=x, y=y, groups=groups, weights=weights)
    layout, weighting = frames.read_data(x, y, weights)
    labels = parameters.GROUPS.read(frames.as_range(_dates_as_text(groups)))
    return Groups(grouping.fit_groups(layout, labels, weighting, form, frames.name_of(x)))


def shelf_life(
    *,
    x: Data,
    y: Data,
    lower: float | None = None,
    upper: float | None = None,
    groups: Data | None = None,
    confidence: float = 0.95,
    y_transform: str | float | None = None,
) -> pd.DataFrame:
    """When the confidence limit of y meets `lower` or `upper`, by ICH Q1E (SHELF_LIFE).

    x is the time from 0. The first row is the overall answer, and with `groups` a row for each
    batch follows. ICH's cap on extrapolation is not applied.

    Example:
        >>> table = shelf_life(x=[0, 6, 12, 18], y=[100, 98.1, 95.9, 94], lower=95)
        >>> round(float(table.loc["Overall", "Shelf life"]), 1)
        14.4
    """
    limits = {"lower": lower, "upper": upper, "confidence": confidence}
    return frames.worksheet_table(
        "SHELF_LIFE", x, y, groups=_dates_as_text(groups), y_transform=y_transform, **limits
    )


def _dates_as_text(labels: Any) -> Any:
    """The labels, with a date as "2026-01-31", where a cell would hold its serial number."""
    if np.ndim(labels) != 1 or not pd.api.types.infer_dtype(labels).startswith("date"):
        return labels
    dates = pd.to_datetime(pd.Series(labels))
    return dates.astype(str).where(dates.notna())
