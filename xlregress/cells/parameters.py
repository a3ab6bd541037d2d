"""Every argument that a function can take: its help, its default and its reader, written once."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, TypeVar

import numpy as np

from xlregress.cells import options
from xlregress.cells.grid import BLANK, NUMBER, WORDS, Grid
from xlregress.cells.ranges import Argument
from xlregress.core.calibration.standards import DEFAULT_TOLERANCES
from xlregress.core.curve import Family
from xlregress.core.lazy import cached_property
from xlregress.core.nonlinear.named import NAMED_CURVES
from xlregress.core.numbers import Floats
from xlregress.core.polynomial.fit import HIGHEST_ORDER, Polynomial
from xlregress.core.transforms import IDENTITY
from xlregress.errors import Refusal, mention

Value = TypeVar("Value", covariant=True)
Setting = TypeVar("Setting")


@dataclass(frozen=True)
class Parameter(Generic[Value]):
    name: str
    help: str
    reader: Callable[[str, Argument], Value]
    optional: bool = True

    def read(self, argument: Argument) -> Value:
        """The argument's meaning, or a Refusal."""
        if argument is None and self.optional:
            return self._default
        return self.reader(mention(self.name), argument)

    @cached_property
    def _default(self) -> Value:
        return self.reader(mention(self.name), None)


def _setting(
    name: str, default: Setting, read: Callable[[str, object], Setting], help_text: str
) -> Parameter[Setting]:
    def reader(name: str, argument: Argument) -> Setting:
        cell = options.only_cell(name, argument)
        return default if cell is None else read(name, cell)

    return Parameter(name, help_text, reader)


def _data(name: str, help_text: str) -> Parameter[Grid]:
    return Parameter(name, help_text, Grid, optional=False)


def _optional_data(name: str, help_text: str) -> Parameter[Grid | None]:
    def reader(name: str, argument: Argument) -> Grid | None:
        grid = None if argument is None else Grid(name, argument)
        return None if grid is None or (grid.kinds == BLANK).all() else grid

    return Parameter(name, help_text, reader)


def _order(lowest: int, default: int) -> Parameter[Polynomial]:
    return _setting(
        "order",
        Polynomial(default),
        options.polynomial(lowest),
        f"The highest power of X, {lowest} to {HIGHEST_ORDER}: 1 is a straight line and "
        f"2 a quadratic. Default {default}.",
    )


def order_or_curve(lowest: int, default: int) -> Parameter[Family]:
    """An `order` that also takes a curve."""
    family: Family = Polynomial(default)
    help_text = f'{_order(lowest, default).help} Or a curve, such as "4pl" or "a*EXP(-x/tau)".'
    return _setting("order", family, options.family(lowest), help_text)


def _curve(name: str, argument: Argument) -> Family:
    cell = options.only_cell(name, argument)
    if cell is None:
        raise Refusal(f"{name} is missing. Give {_CURVES}.")
    return options.family(0)(name, cell)


def _blanks(name: str, argument: Argument) -> Floats:
    """The numbers in a range, which may have a heading."""
    grid = Grid(name, argument)
    rows = np.flatnonzero((grid.kinds == NUMBER).any(axis=1))
    for index, refusal in grid.refusals().items():
        row = index // grid.shape[1]
        is_heading = grid.kinds.flat[index] == WORDS and len(rows) and row < rows[0]
        if not is_heading:
            raise refusal
    return grid.values[~np.isnan(grid.values)]


_CURVES = f'one of {", ".join(NAMED_CURVES)}, or an equation such as "a*EXP(-x/tau)"'
_TRANSFORMS = '"none" (default), "ln", "log10", "sqrt", "square", "reciprocal" or a power.'

KNOWN_Y = _data(
    "known_y",
    "The measured values: a column, a row, or replicates side by side. Headings may be included.",
)
KNOWN_X = _data("known_x", "The X values, one for each Y or for each row of replicates.")
NEW_X = _data("new_x", "The X values to predict at, without a heading.")
READINGS = _data(
    "readings", "The unknowns' signals: one row for each sample, its replicates side by side."
)
CURVE = Parameter(
    "curve",
    f'In quotes, {_CURVES}. "4pl; a=0" fixes a parameter.',
    _curve,
    optional=False,
)
ORDER = order_or_curve(lowest=0, default=2)
POLYNOMIAL_ORDER = _order(lowest=0, default=2)
TRANSFORM_ORDER = _order(lowest=0, default=1)
CALIBRATION_ORDER = order_or_curve(lowest=1, default=1)
CONFIDENCE = _setting(
    "confidence", 0.95, options.confidence, "The level of the limits, as 0.95 (default) or 95."
)
WEIGHTS = Parameter(
    "weights",
    '"none" (default), "1/x", "1/x^2", "1/y", "1/y^2", "1/fit", "1/fit^2", or a range of '
    "1/variance shaped like Y or X. A weight of 0 or FALSE leaves its pair out.",
    options.weights,
)
INTERCEPT = _setting(
    "intercept", True, options.switch, "FALSE forces the curve through the origin. Default TRUE."
)
Y_TRANSFORM = _setting(
    "y_transform", IDENTITY, options.transform, f"What to fit in place of Y: {_TRANSFORMS}"
)
X_TRANSFORM = _setting(
    "x_transform", IDENTITY, options.transform, f"What to use in place of X: {_TRANSFORMS}"
)
NEW_WEIGHTS = _optional_data(
    "new_weights",
    "The weight of a new reading: one number, or one for each row. Needed only when weights is "
    "a range of unequal numbers.",
)
MEAN_OF = _setting(
    "k",
    1,
    options.whole_number(1),
    "Prediction limits are for the mean of this many new readings. Default 1.",
)
THRESHOLD = _setting(
    "threshold",
    2.0,
    options.positive,
    "List a pair when its studentized residual is larger than this. Default 2.",
)
CELL = _setting(
    "cell", "A1", options.cell_address, 'The cell that will hold X, in quotes. Default "A1".'
)
DILUTION = _optional_data(
    "dilution", "Multiplies each result: one number, or one for each sample. Default 1."
)
ONE_DILUTION = _setting("dilution", 1.0, options.positive, "Multiplies the result. Default 1.")
METHOD: Parameter[str | None] = _setting(
    "method",
    None,
    options.method,
    '"wald" gives X ± t standard errors. "exact" gives where the prediction band meets the '
    'reading. Default "wald" for a polynomial and "exact" for a curve.',
)
TOLERANCE = _setting(
    "tolerance",
    DEFAULT_TOLERANCES.usual,
    options.fraction_below(1),
    "The largest relative error that passes. Default 0.15, which is 15%.",
)
LOWEST_TOLERANCE = _setting(
    "lowest_tolerance",
    DEFAULT_TOLERANCES.lowest,
    options.fraction_below(1),
    "The largest relative error that passes at the lowest non-zero standard. Default 0.20.",
)
ALPHA = _setting(
    "alpha", 0.05, options.fraction_below(0.5), "The risk of a false positive. Default 0.05."
)
BETA: Parameter[float | None] = _setting(
    "beta", None, options.fraction_below(0.5), "The risk of a false negative. Default: alpha."
)
QUANTITATION_FACTOR = _setting(
    "k",
    3.0,
    options.positive,
    "At the DIN 32645 quantitation limit, the uncertainty is 1/k of the result. Default 3.",
)
REPLICATES = _setting(
    "replicates", 1, options.whole_number(1), "How many readings a sample gets. Default 1."
)
BLANKS = Parameter("blanks", "Readings of blank samples, for the limits that use them.", _blanks)
GROUP_ORDER = order_or_curve(lowest=0, default=1)
GROUPS = _data("groups", "A label for each row, or one for each column of a block of Y.")
BATCHES = _optional_data("groups", "The batch of each row, or of each column of a block of Y.")
LOWER: Parameter[float | None] = _setting(
    "lower", None, options.number, "The lowest Y that meets the specification."
)
UPPER: Parameter[float | None] = _setting(
    "upper", None, options.number, "The highest Y that meets it. Give lower, upper or both."
)
SD_Y: Parameter[float | None] = _setting(
    "sd_y", None, options.not_negative, "The standard deviation of repeated Y results."
)
SD_X: Parameter[float | None] = _setting(
    "sd_x", None, options.not_negative, "That of X. Give both, or neither if they are equal."
)
EACH_SD_Y = _data("sd_y", "The standard deviation of Y: one number, or one for each pair.")
EACH_SD_X = _data("sd_x", "The standard deviation of X: one number, or one for each pair.")
CORRELATION = _optional_data(
    "correlation", "Of the errors in X and Y: one number, or one for each pair. Default 0."
)
PROPORTIONAL = _setting(
    "proportional",
    False,
    options.switch,
    "TRUE if scatter grows in proportion to the value, so that it is relative. Default FALSE.",
)
AT = _optional_data("at", "Decision levels: the X values at which to give the bias.")

DATA = (KNOWN_Y, KNOWN_X)
MODEL = (WEIGHTS, INTERCEPT, Y_TRANSFORM, X_TRANSFORM)
