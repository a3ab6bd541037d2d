"""The fit that a report is about."""

from dataclasses import dataclass

import numpy as np

from xlregress.cells import parameters
from xlregress.cells.fitted_data import FittedData, fit_cells
from xlregress.core.curve import Family
from xlregress.core.lazy import cached_property
from xlregress.core.nonlinear.fit import NonlinearFit
from xlregress.core.polynomial.rounding import Rounded, rounded_polynomial
from xlregress.reports.blocks import Block, Note, Remark, listing
from xlregress.reports.kinds import CalibrationRequest
from xlregress.reports.number_formats import Scale, exponent
from xlregress.reports.quantity import Quantity, named_pairs
from xlregress.reports.request import FitRequest
from xlregress.tables import curves, summaries
from xlregress.tables.table import ResultTable
from xlregress.wording import percent


@dataclass
class ReportFit(FittedData):
    """A fit that any table function takes, with what a report needs to show its numbers."""

    x: Quantity
    y: Quantity
    confidence: float

    @property
    def level(self) -> str:
        """The confidence level in words: "95%"."""
        return percent(self.confidence)

    @property
    def has_dose_axis(self) -> bool:
        """Whether X is a dose, which plots show on a log axis that has a place for 0."""
        if not (isinstance(self.curve, NonlinearFit) and self.curve.definition.takes_doses):
            return False
        # People expect an S of a dose-response curve, but a hyperbola of enzyme kinetics.
        least_span = 10 if self.form.family.name in ("4pl", "5pl") else 300
        return self.x.high >= least_span * self.x.lowest_positive

    @property
    def has_log_x(self) -> bool:
        """Whether plots show X on a log axis."""
        return self.has_dose_axis or (self.x.spans_decades and self.form.x_transform.power <= 0)

    @property
    def has_plain_residuals(self) -> bool:
        """Whether the residuals in Y's own units are the ones that should scatter equally."""
        return self.model.has_equal_weights and self.form.y_transform.is_identity

    @cached_property
    def rounded(self) -> Rounded | None:
        """A polynomial's coefficients for print: if need be, about a round X amid the data."""
        x = self.form.x_transform.forward(self.model.x)
        low, high = float(x.min()), float(x.max())
        middle = round(low / 2 + high / 2, 1 - exponent(high / 2 - low / 2))
        if self.x.scale is Scale.DATE and self.form.x_transform.is_identity:
            middle = float(round(middle))
        return rounded_polynomial(self.model.polynomial, x, middle)

    @property
    def in_words(self) -> str:
        """The model as "Quadratic (order 2), through the origin, unweighted"."""
        form, model = self.form, self.model
        curve, name = form.family.description, form.family.name
        words = [
            curve[0].upper() + curve[1:] + ("" if name.lower() in curve.lower() else f" ({name})")
        ]
        if not form.intercept:
            words.append("through the origin")
        if form.is_transformed:
            y, x = form.y_transform.applied_to("Y"), form.x_transform.applied_to("X")
            words.append(f"{y} against {x}")
        given = "weights as given" if model.is_weighted else "unweighted"
        return ", ".join([*words, f"weights {model.rule.name}" if model.rule else given])

    def assumptions(self, *more: str) -> Remark:
        y, is_equal = self.form.y_transform.applied_to("Y"), self.model.has_equal_weights
        size = "are of the same size at every X" if is_equal else "vary in size as the weights say"
        text = f"The errors in {y} are independent, follow a normal distribution and {size}."
        return Remark("Assumptions", " ".join(["X is known accurately.", text, *more]))

    def estimates(self) -> list[Block]:
        """The table of coefficients, or of a curve's parameters and what follows from them."""
        if self.form.order is not None:
            return listing(summaries.coefficients(self, self.confidence))
        table = curves.parameters(self, self.confidence, with_derived=True)
        note = Note(
            "The limits show how far each value can move before the curve fits clearly worse "
            "(profile limits), so they can be uneven."
        )
        return [*listing(table, flagged=table["Status"] == "poorly determined"), note]

    def estimate_tables(self) -> dict[str, ResultTable]:
        """The estimates and statistics, under the names of the functions that give them."""
        if self.form.order is None:
            name, table = "CURVEFIT", curves.parameters(self, self.confidence)
        else:
            name, table = "POLYFIT", summaries.coefficients(self, self.confidence)
        return {f"{name}_TABLE": table, f"{name}_STATS": summaries.statistics(self)}


def family_of(request: FitRequest) -> Family:
    """The curve or polynomial that the request asks for."""
    is_calibration = isinstance(request, CalibrationRequest)
    order = parameters.CALIBRATION_ORDER if is_calibration else parameters.ORDER
    return order.read(request.order)


def fit_request(request: FitRequest) -> ReportFit:
    """The fit that the request asks for, under the names that it gives."""
    family = family_of(request)
    confidence = parameters.CONFIDENCE.read(request.confidence)
    form = request.intercept, request.y_transform, request.x_transform
    fit = fit_cells(request.y.cells, request.x.cells, family, request.weights, *form)
    scatter = float(np.abs(fit.curve.residuals).max()) * fit.form.y_transform.is_identity
    pairs, x, y = named_pairs(request, fit.pairs, scatter)
    return ReportFit(pairs, fit.model, x, y, confidence)
