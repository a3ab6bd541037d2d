"""The regression report: one fit, with its tests, plots and predictions."""

import numpy as np

from xlregress.advice.alternatives import CLEARLY_BETTER
from xlregress.advice.points import UNUSUAL
from xlregress.advice.transforms import better_transforms, is_ranked
from xlregress.cells import parameters
from xlregress.cells.grid import BLANK
from xlregress.cells.new_rows import read_new_x
from xlregress.core.formula import curve_formula
from xlregress.core.numbers import Mask
from xlregress.errors import Refusal
from xlregress.reports import blocks, examples
from xlregress.reports.axes import round_values
from xlregress.reports.blocks import Block, Chart, Note, Paragraph, Remark, Sections, listing
from xlregress.reports.equation import equation
from xlregress.reports.fit_plots import FitPlots
from xlregress.reports.kinds import StatletRequest
from xlregress.reports.number_formats import common_format, decimals, significant
from xlregress.reports.report import CurveReport, remarks, side_by_side
from xlregress.reports.thinning import MOST_UNUSUAL, thinned
from xlregress.tables import residuals, summaries
from xlregress.tables.predictions import predictions
from xlregress.tables.table import Column, Result, ResultTable, number
from xlregress.wording import shortened

_VERY_UNUSUAL, _MARK = 3.0, "3 or more"
_MOST_ESTIMATES_IN_A_ROW = 4
_ERROR_IN_X = (
    "If X is as uncertain as Y, as when you compare two methods, use the method comparison report."
)
_ABOUT_ANOVA = Note(
    "The residual has two parts: pure error is the scatter among replicates, and lack of fit "
    "is the rest. A P below 0.05 for lack of fit means that the curve has the wrong shape."
)
_ABOUT_ORDERS = Note(
    "A P below 0.05 means that this power of X improves the fit. The last three columns are "
    "for the polynomial of that order; the one with the smallest leave-one-out RMSE predicts "
    "new points best."
)
_ABOUT_TRANSFORMS = Note(
    "These are the best transforms at the same order. Compare them by ΔAIC, where lower by "
    f"{CLEARLY_BETTER:g} is clearly better. R-squared cannot compare different transforms of Y."
)


class StatletReport(CurveReport):
    request: StatletRequest

    def __init__(self, request: StatletRequest) -> None:
        self.k = k = parameters.MEAN_OF.read(request.k)
        super().__init__(request)
        fit, new_x = self.fit, parameters.NEW_X.read(request.new_x)
        if (new_x.kinds == BLANK).all():
            new_x = parameters.NEW_X.read([self._across_the_range()])
        self.new_x = read_new_x(new_x, fit.form, parameters.NEW_WEIGHTS.read(request.new_weights))
        self.predicted = predictions(fit, self.new_x, fit.confidence, k)
        self.new_readings = "one new reading" if k == 1 else f"the mean of {k:,} new readings"
        self.default_title = "Curve fit" if fit.form.order is None else "Polynomial regression"
        self.options = [fit.in_words, f"{fit.level} limits", f"predictions for {self.new_readings}"]
        self.group_options = self.options if request.new_x is not None else self.options[:2]

    def opening(self) -> Sections:
        fit = self.fit
        summary = [
            *equation(fit),
            *fit.estimates(),
            *blocks.figures(summaries.statistics(fit)),
            *remarks(self.advice.findings),
            Remark("What to try next", self.advice.next_step),
            fit.assumptions(_ERROR_IN_X),
        ]
        yield "Summary", summary

    def details(self) -> Sections:
        fit, plots = self.fit, FitPlots(self.fit, self.request.new_weights, self.k)
        chart, notes = self._curve(plots)
        yield "Fitted model", [blocks.Charts([chart], height=440), *notes]
        yield "Analysis of variance", [*listing(summaries.anova(fit)), _ABOUT_ANOVA]
        if fit.form.order:
            yield "What each order adds", [*listing(summaries.orders(fit)), _ABOUT_ORDERS]
        if better := better_transforms(fit, self.context):
            table = summaries.ranked_transforms(better)
            which = Column.of("", [*[""] * (len(better) - 1), "the model fitted"])
            listed = listing(ResultTable([*table.columns.values(), which]))
            yield "Transforms that fit better", [*listed, _ABOUT_TRANSFORMS]
        yield "Residual plots", plots.all_residuals(self.request.residuals or "default")
        yield "Unusual residuals", self._unusual_residuals()
        yield "Predictions", self._predictions()
        yield "Data and residuals", self._data()

    def result_tables(self) -> dict[str, ResultTable]:
        fit = self.fit
        return {
            **fit.estimate_tables(),
            "ANOVA_TABLE": summaries.anova(fit),
            **({} if fit.form.order is None else {"ORDER_TABLE": summaries.orders(fit)}),
            **({"TRANSFORM_TABLE": summaries.transforms(fit)} if is_ranked(fit) else {}),
            "PREDICT_LIMITS": self.predicted,
            "UNUSUAL_RESIDUALS": residuals.unusual_residuals(fit, UNUSUAL),
            "RESIDUAL_TABLE": residuals.residuals(fit),
        }

    def group_row(self) -> dict[str, Result]:
        curve = self.fit.curve
        values = {"Observations": float(curve.n), "R-squared": curve.r_squared}
        if len(curve.estimates) < _MOST_ESTIMATES_IN_A_ROW:
            values["s"] = curve.s
        if len(curve.estimates) <= _MOST_ESTIMATES_IN_A_ROW:
            # "Estimate of dose" would read as a dose.
            word = "Estimate" if self.fit.form.order is None else "Coefficient"
            names = [f"{word} of {term}" for term in self.fit.terms]
            if self.fit.form.order is not None and self.fit.form.intercept:
                names[0] = "Constant"
            values |= {name: one.value for name, one in zip(names, curve.estimates, strict=True)}
        return {name: number(one, "This group has too few pairs.") for name, one in values.items()}

    def group_section(self, has_charts: bool) -> list[Block]:
        section = [*equation(self.fit), *self.fit.estimates(), *self.group_findings()]
        if has_charts:
            plots = FitPlots(self.fit, self.request.new_weights, self.k)
            against_x = plots.against_x(studentized=self.request.residuals != "ordinary")
            section.append(side_by_side(self._curve(plots)[0], against_x))
        return section if self.request.new_x is None else section + self._predictions()

    def group_tables(self) -> dict[str, ResultTable]:
        return {"PREDICT_LIMITS": self.predicted}

    def _curve(self, plots: FitPlots) -> tuple[Chart, list[Block]]:
        fit, request = self.fit, self.request
        log_y = (fit.has_log_x or fit.y.spans_decades) and fit.form.y_transform.power <= 0
        data = plots.points.series("Data", fit.x.values, fit.y.values)
        return plots.curve(data, fit.has_log_x, log_y, request.limits or "both", along_x=[])

    def _unusual_residuals(self) -> list[Block]:
        table = residuals.unusual_residuals(self.fit, UNUSUAL)
        if self.fit.curve.perfect and not len(table):
            return [Paragraph("There are none: the curve passes through every point.")]
        if np.isnan(self.fit.model.influence.studentized).all():
            return [Paragraph("There are too few pairs to tell which residuals are unusual.")]
        if not len(table):
            return [Paragraph(f"No studentized residual is beyond ±{UNUSUAL:g}.")]
        sizes = np.abs(table.columns["Studentized"].values)  # infinite off a perfect curve
        chosen = np.sort(np.argsort(-sizes, kind="stable")[:MOST_UNUSUAL])
        note = Note(
            "A studentized residual is a point's distance from the curve fitted without it, in "
            f"standard deviations. Those beyond ±{UNUSUAL:g} are listed; 3 or more is marked."
        )
        listed = self._residual_listing(table.take(chosen), {_MARK: sizes[chosen] >= _VERY_UNUSUAL})
        thinning = thinned(len(chosen), len(table), "unusual residuals", "the largest")
        return [*thinning, *listed, note]

    def _data(self) -> list[Block]:
        pairs, table = self.pairs, residuals.residuals(self.fit)
        # Wholly blank rows say nothing. The others that were left out are listed, to show that.
        left_out = np.isin(pairs.rows, np.concatenate([pairs.rows[:0], *pairs.left_out.values()]))
        rows = np.flatnonzero(pairs.complete | left_out)
        sizes = np.abs(table.columns["Studentized"].values[rows])
        notes = {"left out": ~pairs.complete[rows], "weight 0": ~pairs.used[rows]}
        notes |= {_MARK: sizes >= _VERY_UNUSUAL, "unusual": sizes > UNUSUAL}
        return self._residual_listing(table.take(rows) if len(rows) < len(table) else table, notes)

    def _residual_listing(self, table: ResultTable, notes: dict[str, Mask]) -> list[Block]:
        places = decimals(max(len(str(self.fit.curve.n)) + 1, 3))
        formats = {"Leverage": places, "Cook's D": places}
        return self.data_listing(table, notes[_MARK], notes, formats)

    def _across_the_range(self) -> list[float]:
        x = self.x
        if not self.fit.has_log_x:
            return round_values(x.low, x.high, x.scale)
        return [0.0] * (x.low == 0) + round_values(x.lowest_positive, x.high, x.scale, log=True)

    def _predictions(self) -> list[Block]:
        new_x = self.new_x
        table = self.predicted.take(sorted({*np.flatnonzero(new_x.present), *new_x.refusals}))
        in_y = [name for name in table.columns if name.startswith(("Fitted", "Lower", "Upper"))]
        formats = dict.fromkeys(in_y, self.y.format(np.concatenate([table[name] for name in in_y])))
        formats["X"] = self.x.format(table["X"])
        formats["Std. error of fit"] = common_format(table["Std. error of fit"], digits=3)
        note = (
            f"Expect {self.new_readings} to fall within the prediction limits, and the true curve "
            "to lie within the confidence limits."
        )
        if "extrapolated" in table["Status"]:
            note += " Beyond the data, nothing shows that the curve or its limits still hold."
        listed = listing(table, formats, table["Status"] != "ok", {"X": self.x.name})
        return [*listed, Note(note), *self._calculator()]

    def _calculator(self) -> list[Block]:
        x, y, across = self.x, self.y, self._across_the_range()
        try:
            formula = curve_formula(self.fit.model, "{x}").removeprefix("=")
        except Refusal as why:
            return [Paragraph(f"There is no cell to try an X in. {blocks.in_plain_words(why)}")]
        middle = across[len(across) // 2]
        fitted = number(self.fit.model.fitted(np.array([middle]))[0], "")
        outside = f"OR({{x}}<{x.low:.15G},{{x}}>{x.high:.15G})"
        formulas = [
            f'=IF(ISNUMBER({{x}}),IFERROR({formula},"{blocks.NOT_DEFINED}"),"")',
            f'=IF(ISNUMBER({{x}}),IF({outside},"extrapolated","ok"),"type a number")',
        ]
        names = f"Type a value of {shortened(x.name)}", f"Fitted {shortened(y.name)}", "Status"
        y_format = y.scale.value if y.is_date_or_time else significant(7)
        row = [(middle, x.scale.value), blocks.printed(fitted, y_format), blocks.printed("ok")]
        note = "Type in the yellow cell to get the fitted value. Nothing else here recalculates."
        calculator = blocks.Calculator(names, [False, False, True], [row], formulas=formulas)
        return [calculator, Note(note)]


def example_statlet() -> StatletRequest:
    """A vitamin drink losing its vitamin C on the shelf: three bottles every two months."""
    noise = examples.seeded_noise(seed=5)
    months = [float(month) for month in range(0, 25, 2) for _ in range(3)]
    vitamin_c = [round(60 - 1.7 * month + 0.031 * month**2 + 0.9 * noise(), 1) for month in months]
    return StatletRequest(
        y=examples.variable("Vitamin C (mg)", vitamin_c, column=2),
        x=examples.variable("Months", months, column=1),
        source="Synthetic shelf-life data, generated by xlregress",
    )
