"""Requests for every awkward kind of fit. All the data is generated or typed here."""

from dataclasses import replace

import numpy as np

from xlregress.cells.ranges import Range
from xlregress.formulas import CellError
from xlregress.reports.calibration import example_calibration
from xlregress.reports.comparison import example_comparison
from xlregress.reports.kinds import (
    CalibrationRequest,
    ComparisonRequest,
    ShelfLifeRequest,
    StatletRequest,
)
from xlregress.reports.regression import example_statlet
from xlregress.reports.request import Variable
from xlregress.reports.shelf_life import example_shelf_life

WIDE_X = [1, 2, 5, 10, 50, 100, 500, 1000]
WIDE_Y = [0.0104, 0.0197, 0.051, 0.098, 0.51, 0.97, 5.2, 9.7]


def cells(values):
    return [[float(v) if isinstance(v, int | np.number) else v] for v in values]


def request(kind, x, y, x_name="dose", y_name="response", x_format="General", **options):
    return kind(
        y=Variable(cells=Range(cells([y_name, *y]), columns=[2])),
        x=Variable(cells=Range(cells([x_name, *x]), columns=[1]), number_format=x_format),
        **{"source": "test data", **options},
    )


def statlet(x, y, **options):
    return request(StatletRequest, x, y, **options)


def calibration(x, y, **options):
    return request(CalibrationRequest, x, y, labels=(), **options)


def comparison(x, y, **options):
    return request(ComparisonRequest, x, y, "old", "new", **options)


def shelf_life(x, y, x_name="Month", **options):
    return request(ShelfLifeRequest, x, y, x_name, **options)


def report_for(asked):
    return asked.kind.make(asked)


def noise(count, seed=0):
    return np.random.RandomState(seed).normal(size=count)


X = np.arange(1.0, 21)
TWICE = np.arange(1.0, 11).repeat(2)
DAYS = 45000 + 9 * np.arange(60.0)
MINUTES = 45000.375 + np.arange(30) / 144
CURVED = 3 + 2 * X - 0.06 * X**2 + 0.4 * noise(20)
SEASON = 20 + 5 * np.sin((DAYS - 45000) / 58) + 0.5 * noise(60)
HUMP = 10 * TWICE - 0.7 * TWICE**2 + 0.3 * noise(20)
DOSES = np.repeat([0, 4, 12, 40, 120, 400, 1200, 4000.0], 2)
ELISA = 2.9 - 2.85 / (1 + (DOSES / 220) ** 1.15) + 0.004 * noise(16)
DECAY = 2 + 8 * np.exp(-X / 5) + 0.05 * noise(20)

STATLETS = {
    "example": example_statlet(),
    "dates": statlet(DAYS, SEASON, x_name="Date", x_format="d/m/yyyy", order=6),
    "decades": statlet(21000 + 400 * np.arange(60), SEASON, x_format="d/m/yyyy", order=8),
    "dates_1904": statlet(DAYS, SEASON, x_format="d/m/yyyy", order=1, date1904=True),
    "clock": statlet(MINUTES, 7 + noise(30), x_name="Logged", x_format="d/m/yy h:mm"),
    "elapsed": statlet(X / 96, CURVED, x_name="Elapsed", x_format="h:mm", limits="confidence"),
    "weighted": statlet(TWICE, 2 * TWICE * (1 + 0.06 * noise(20)), order=1, weights="1/x^2", k=3),
    "given_weights": statlet(
        X, CURVED, weights=cells(["w", 0, *X[1:]]), new_x=cells([5, None, "soon", 30])
    ),
    "transformed": statlet(
        2**TWICE, 3 * 1.6**TWICE * np.exp(0.1 * noise(20)), y_transform="ln", x_transform="log10"
    ),
    "reciprocal": statlet(X, 1 / (X + 0.6 * noise(20)), order=1, y_transform="reciprocal"),
    "wants_a_log": statlet(TWICE, np.exp(0.4 * TWICE + 0.05 * noise(20)), order=1),
    "origin": statlet(X, CURVED, intercept=False, residuals="ordinary", limits="none"),
    "order_0": statlet(X, 5 + noise(20), order=0),
    "one_x": statlet([3] * 6, 5 + noise(6), order=0),
    "order_10": statlet(np.linspace(-9, -3, 60), SEASON, order=10, residuals="studentized"),
    "inhibition": statlet(DOSES * 1e-9, 3 - ELISA, order="4pl; d=0.1"),
    "dated_decay": statlet(45000 + X, DECAY, x_format="d/m/yyyy", order="plateau"),
    "perfect": statlet(X, 1 + 2 * X),
    "constant": statlet(X, [4.5] * 20),
    "zeros": statlet(X, [0] * 20),
    "one_off_perfect": statlet(X, 1 + 2 * X + (X == 7), order=1),
    "no_df": statlet([1, 2, 4], [3, 1, 8]),
    "one_df": statlet([1, 2, 4], [3, 4, 8], order=1),
    "one_pair": statlet([2], [3], order=0),
    "tiny": statlet(X * 1e-9, CURVED * 1e-9),
    "huge": statlet(X * 1e9, CURVED * 1e9),
    "extreme": statlet(X * 1e-120, CURVED * 1e170),
    "offset": statlet(1e9 + X, 1e9 + CURVED / 100),
    "hostile": statlet(
        [*X, 21, None, 23, None, 25],
        [*(CURVED + 6 * (X == 9)), None, 4, "n.a.", None, CellError.NA],
        x_name="=1+1",
        y_name='R&D "yield" <b>Run!A1</b>, measured at the outlet of the second reactor 温度 (%)',
        source="=HYPERLINK(\"x\") & 'co'\x07 " + "very_long_folder/" * 12,
        notes=["The data ends at row 26."],
    ),
}

CALIBRATIONS = {
    "nitrate": example_calibration(),
    "wide": calibration(WIDE_X, WIDE_Y, readings=cells([0.03, 3.1])),
    "wide_weighted": calibration(
        WIDE_X, WIDE_Y, weights="1/x^2", readings=cells([0.005, 0.03, 3.1, 11])
    ),
    "excluded": calibration(
        X[:8],
        [1.1, 2.0, 2.9, 6.5, 5.1, 6.0, 6.9, 8.1],
        weights=cells(["w", 1, 1, 1, 0, 1, 1, 1, 1]),
        readings=[[4.0, 4.2], [None, None], ["<LOD", 2.0], ["NA", None], [None, None]],
        names=cells(["=A1", None, 101, None, "Lost " * 14]),
        blanks=cells([0.01, 0.05, -0.02]),
    ),
    "turning": calibration(TWICE, HUMP, order=2, readings=cells([5, 15, 33, 50]), method="exact"),
    "falling": calibration(TWICE, 50 - 4 * TWICE + noise(20), readings=cells([5, 30, 49])),
    "log_x": calibration(
        10 ** -TWICE[:14], 59 * TWICE[:14] + noise(14), x_transform="log10", readings=150.0
    ),
    "flat": calibration(X, noise(20, seed=3), readings=0.2),
    "exact_line": calibration(X[:5], 2 * X[:5], readings=5.0),
    "two_standards": calibration([1, 5], [0.2, 1.1], readings=0.6),
    "single_point": calibration([5, 5, 5], [1.0, 1.1, 1.05], intercept=False, readings=0.6),
    "elisa": calibration(DOSES, ELISA, order="4pl", readings=cells([0.01, 0.06, 1.5, 2.85])),
    "no_unknowns": replace(example_calibration(), readings=None, names=None, dilution=None),
}

OTHERS = {
    "comparison": example_comparison(),
    "comparison of three pairs": comparison([-1, 2, 3], [-1.2, 2.2, 2.9]),
    "comparison with itself": comparison(WIDE_X, WIDE_X, method="deming", at=[[5.0, "high"]]),
    "shelf life": example_shelf_life(),
    "shelf life never reached": shelf_life([0, 6, 12], [0.1, 0.1, 0.1], upper=0.5),
    "shelf life out at start": shelf_life([0, 6, 12], [9, 1, 5], lower=4.0, y_transform=-1.0),
}
