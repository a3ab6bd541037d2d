"""The calibration report: the unknowns' results, and the evidence that they can be trusted."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from xlregress.cells import parameters
from xlregress.cells.fitted_data import FittedData
from xlregress.core.calibration.standards import Tolerances
from xlregress.core.lazy import cached_property
from xlregress.core.model import Form
from xlregress.core.polynomial.fit import LINE
from xlregress.errors import Refusal
from xlregress.reports import blocks, charts, examples
from xlregress.reports.axes import linear_axis
from xlregress.reports.blocks import Block, Chart, Charts, Note, Remark, Sections, Series, listing
from xlregress.reports.equation import equation
from xlregress.reports.fit_plots import HALF_WIDTH_TICKS, HOW_TO_READ_RESIDUALS, FitPlots
from xlregress.reports.kinds import CalibrationRequest
from xlregress.reports.number_formats import PERCENTAGE, common_format, significant
from xlregress.reports.report import CurveReport, remarks, side_by_side
from xlregress.reports.samples import Samples
from xlregress.reports.thinning import MOST_DRAWN, representative
from xlregress.tables import residuals, summaries, validation
from xlregress.tables.table import Result, ResultTable, number
from xlregress.wording import counted, percent

_ADVICE_ONLY = Note(
    "This report only advises: it has not changed the model or dropped a point. Your own "
    "procedure decides whether the run is acceptable."
)
_ABOUT_THE_LINE = Note(
    "Sxy = Σw(x − x̄)(y − ȳ), and likewise Sxx and Syy; w is 1 without weights. "
    "Slope = Sxy/Sxx, intercept = ȳ − slope·x̄, and s = √(Σw·residual²/(N − 2))."
)
_ABOUT_ICH_LIMITS = Note("ICH Q2 divides 3.3 or 10 standard deviations by the slope.")
_ABOUT_LIMITS = Note(
    "A result above the critical value is detected. A sample at the detection limit is "
    f"detected 95% of the time. DIN's quantitation limit has k = 3. {_ABOUT_ICH_LIMITS.text}"
)


class CalibrationReport(CurveReport):
    request: CalibrationRequest
    default_title = "Calibration"

    def __init__(self, request: CalibrationRequest) -> None:
        self.tolerances = tolerances = Tolerances(
            parameters.TOLERANCE.read(request.tolerance),
            parameters.LOWEST_TOLERANCE.read(request.lowest_tolerance),
        )
        super().__init__(request, tolerances)
        self.samples = Samples(request, self.fit, tolerances)
        self.blanks = parameters.BLANKS.read(request.blanks)
        self.all_standards = validation.standards(self.fit, tolerances)
        self.standards = self.all_standards.take(np.flatnonzero(self.pairs.complete))
        self.failed = self.standards["Status"] == "fail"
        self.judged = self.failed | (self.standards["Status"] == "pass")
        limits = f"{self.fit.level} limits ({'exact' if self.samples.is_exact else 'Wald'} method)"
        self.options = self.group_options = [self.fit.in_words, limits, f"tolerance {tolerances}"]

    def opening(self) -> Sections:
        next_step = self.advice.next_step
        if not self.advice.faults and "fail" in self.samples.controls["Status"]:
            next_step = "The curve passes its tests. Make up and measure any failing QC again."
        summary = [
            *self._equation(),
            *remarks(self.advice.findings),
            *self.samples.remarks(self.advice.faults),
            Remark("What to try next", next_step),
            self.fit.assumptions(),
            _ADVICE_ONLY,
        ]
        yield "Summary", summary
        yield "Results for the unknowns", self.samples.result_listing()
        yield "Quality controls", self.samples.qc_listing()

    def details(self) -> Sections:
        fit, plots = self.fit, FitPlots(self.fit, self.request.new_weights)
        yield "Calibration curve", self._curve_with_samples(plots)
        found = {name: one for name, one in self.other_fits.items() if isinstance(one, ResultTable)}
        line = found.get("REGLINE_TABLE")
        if line and fit.form == Form(LINE):
            yield "The line", [*blocks.figures(line), _ABOUT_THE_LINE, *fit.estimates()]
        else:
            estimates = [] if fit.form.order is None else fit.estimates()  # or in the summary
            yield "The fitted curve", [*estimates, *blocks.figures(summaries.statistics(fit))]
            if line:
                heading = "A plain straight line, for comparison only"
                yield heading, [*blocks.figures(line), _ABOUT_THE_LINE]
        yield "Residuals and relative errors", self._errors(plots)
        yield "Back-calculated standards", self._standards()
        for name, heading, section in (
            ("CALIB_WEIGHTING", "Comparison of weights", self._weighting),
            ("CALIB_LINEARITY", "Linearity tests", self._linearity),
            ("CALIB_LIMITS", "Detection and quantitation limits", self._limits),
        ):
            yield heading, section(found[name]) if name in found else []
        yield "How the unknowns were calculated", self.samples.working_listing()

    def result_tables(self) -> dict[str, ResultTable | Refusal]:
        samples = self.samples
        return {
            "RESULTS": samples.all_results,
            **self.fit.estimate_tables(),
            **({"CALIB_PREDICT": samples.predicted} if len(samples.all_results) else {}),
            "CALIB_STANDARDS": self.all_standards,
            **self.other_fits,
            "RESIDUAL_TABLE": residuals.residuals(self.fit),
        }

    def concerns(self) -> list[str]:
        """What fails; or else the first finding that needs attention."""
        found = [each.text for each in self.samples.qc_remarks() if each.needs_attention]
        if count := int(self.failed.sum()):
            found.append(f"{counted(count, 'standard')} {'fails' if count == 1 else 'fail'}.")
        if self.samples.widest_span.is_empty:
            found.append("Nothing can be quantified.")
        return found or super().concerns()

    def group_row(self) -> dict[str, Result]:
        samples, x, span = self.samples, self.x, self.samples.widest_span
        low = samples.limit_in_words(span) if span.low > x.low else x.text(x.low)
        are_good = {
            "Standards that pass": ~self.failed[self.judged],
            "QCs that pass": samples.controls["Status"] == "pass",
            "Samples with a result": samples.unknowns["Status"] == "ok",
        }
        high = x.text(min(x.high, span.high))
        return {
            "R-squared": number(self.fit.curve.r_squared, "Y does not vary."),
            "Quantifiable": "none" if span.is_empty else f"{low} to {high}",
            **{name: f"{ok.sum():,} of {len(ok):,}" for name, ok in are_good.items() if len(ok)},
        }

    def group_section(self, has_charts: bool) -> list[Block]:
        section = [*self._equation(), *self.samples.remarks(self.advice.faults)]
        section += self.group_findings()
        if has_charts:
            chart, _ = self._curve(FitPlots(self.fit, self.request.new_weights), "none", [], [])
            section.append(side_by_side(chart, self._relative_error_chart()))
        section += self.samples.result_listing(with_readings=True)
        return section + self.samples.qc_listing() + self._standards()

    def group_tables(self) -> dict[str, ResultTable]:
        return {"RESULTS": self.samples.all_results, "CALIB_STANDARDS": self.standards}

    @cached_property
    def other_fits(self) -> dict[str, ResultTable | Refusal]:
        """The tables that fit the standards in other ways, or why the standards cannot bear one.

        One standard is enough for a line through the origin, but not for a free one.
        """
        fit, line = self.fit, Form(LINE)

        def table_of(
            table: Callable[[FittedData], ResultTable], form: Form, unweighted: bool = False
        ) -> ResultTable | Refusal:
            pairs = fit.pairs.weighted_by(None) if unweighted else fit.pairs
            try:
                return table(fit if form == fit.form and not unweighted else fit.refit(form, pairs))
            except Refusal as refusal:
                return refusal

        weighting = table_of(validation.weighting, Form(fit.form.family))
        if fit.form.order is None:  # a straight line says nothing about a curve
            return {"CALIB_WEIGHTING": weighting}
        limits = partial(validation.limits, blanks=self.blanks)
        return {
            "REGLINE_TABLE": table_of(summaries.line, line),
            "CALIB_WEIGHTING": weighting,
            "CALIB_LINEARITY": table_of(validation.linearity, line),
            "CALIB_LIMITS": table_of(limits, line, unweighted=fit.model.is_weighted),
        }

    def _equation(self) -> list[Block]:
        return equation(self.fit) + (self.fit.estimates() if self.fit.form.order is None else [])

    def _curve(
        self, plots: FitPlots, limits: str, marks: list[Series], along_x: list[Series]
    ) -> tuple[Chart, list[Block]]:
        fit, x, y = self.fit, self.x, self.y
        log_y = x.spans_decades and y.spans_decades and fit.form.order is not None
        marks = [*plots.points.series("Standards", x.values, y.values, "none"), *marks]
        return plots.curve(marks, log_y or fit.has_log_x, log_y, limits, along_x)

    def _curve_with_samples(self, plots: FitPlots) -> list[Block]:
        pairs = self.pairs.take(self.pairs.complete & ~self.pairs.used)
        drawn = representative([pairs.x, pairs.y], MOST_DRAWN // 3)
        excluded = Series("Excluded", pairs.x[drawn], pairs.y[drawn], charts.EXCLUDED_POINTS)
        on_the_curve, along_x, sample_notes = self.samples.marks()
        chart, notes = self._curve(plots, "both", [excluded, *on_the_curve], along_x)
        return [Charts([chart], height=440), *notes, *sample_notes]

    def _errors(self, plots: FitPlots) -> list[Block]:
        studentized = not self.fit.has_plain_residuals and plots.can_studentize
        guides = "On the left, the dashed lines are at ±2 and ±3. " * studentized
        usual, lowest = map(percent, self.tolerances)
        note = Note(
            f"{HOW_TO_READ_RESIDUALS} {guides}On the right, the dashed lines are the tolerance, "
            f"±{usual}; the lowest standard is allowed ±{lowest}. A diamond is an unusual "
            "residual, with its row number, or a standard that fails."
        )
        both = Charts([plots.against_x(studentized), self._relative_error_chart()])
        return [both, note, *plots.points.notes]

    def _relative_error_chart(self) -> Chart:
        judged = self.standards.take(np.flatnonzero(self.judged))
        x, errors = judged["X"], 100 * judged["Relative error"]
        low, high, tolerance = float(x.min()), float(x.max()), 100 * self.tolerances.usual
        log = self.fit.has_dose_axis or 0 < 100 * low <= high
        x_axis = self.x.axis(low, high, ticks=HALF_WIDTH_TICKS, log=log)
        reach = np.nanmax(np.abs(errors), initial=1.1 * tolerance)
        series = [
            *charts.guides("Zero", x_axis, [0], charts.ZERO_LINE),
            *charts.guides("Tolerance", x_axis, [tolerance, -tolerance], charts.OUTER_GUIDE),
            *charts.Points([x, errors], self.failed[self.judged], "Fail").series("Pass", x, errors),
        ]
        y_axis = linear_axis("Relative error (%)", -reach, reach, ticks=8)
        return Chart("Relative error against X", x_axis, y_axis, series, legend=False)

    def _standards(self) -> list[Block]:
        table, x = self.standards, self.x
        # That a blank has no relative error needs no explaining.
        errors, blanks = table.columns["Relative error"], np.flatnonzero(table["X"] == 0).tolist()
        errors = replace(errors, gaps={**errors.gaps, **dict.fromkeys(blanks)})
        table = ResultTable([*table.columns.values(), errors])
        is_wide = not x.is_date_or_time and x.high >= 100 * x.lowest_positive
        formats = {"Back-calculated X": significant(4)} if is_wide else {}
        if self.y.spans_decades:
            formats["Y"] = common_format(table["Y"], finest=self.y.low / 100)
        note = f"A standard passes when it reads back within {self.tolerances}."
        if self.fit.curve.n < len(table):
            note += " An excluded standard has weight 0: it is read back, but is not in the fit."
        return [*self.data_listing(table, self.failed, {}, formats), Note(note)]

    def _weighting(self, table: ResultTable) -> list[Block]:
        model, form = self.fit.model, self.fit.form
        used = model.rule.name if model.rule else "none" if model.has_equal_weights else ""
        note = (
            "Small errors or a high R-squared are no reason to choose weights. Use them only if "
            "the scatter changes with X, which the summary tests: wrong weights give wrong limits."
        )
        if form.is_transformed or not form.intercept:
            used = ""
            note += " These fits have an intercept and no transforms, unlike the model fitted."
        names, *errors, _ = table.columns.values()
        marked = replace(names, notes=["used" if name == used else "" for name in names.values])
        formats = {column.name: PERCENTAGE for column in errors}
        shown = listing(ResultTable([*table.columns.values(), marked]), formats)[0]
        # One sentence serves for all the weights that cannot be used.
        possible = np.flatnonzero(~np.isnan(table["R-squared"]))
        if len(possible) < len(table):
            note += " n/a: these weights cannot be used, for example because a blank has X = 0."
        return [shown, *blocks.reasons(errors[0].take(possible).cells()), Note(note)]

    def _linearity(self, table: ResultTable) -> list[Block]:
        note = (
            "A P below 0.05 means that the line is not straight (first two tests), that it misses "
            "the origin (third), or that the scatter differs between its ends (fourth)."
        )
        if self.fit.form.is_transformed:
            note += " These tests use X and Y as they were measured, without the transforms."
        tests = zip(table.columns["Test"].cells(), table.columns["P"].cells(), strict=True)
        why_not = [one for test, p in tests for one in blocks.reasons([p], f"{test}, n/a:")]
        return [listing(table)[0], *why_not, Note(note)]

    def _limits(self, table: ResultTable) -> list[Block]:
        """The limit that was applied, then the others if they suit the model or have blanks."""
        applied, is_plain = self.samples.quantitation_remarks(), self.fit.model.is_plain_line
        has_blanks = len(self.blanks) > 0
        if not (applied and (is_plain or has_blanks)):
            return []
        text = "Your procedure may ask for one of these limits. They are for one undiluted reading"
        from_blanks = np.isin(table["Limit"], validation.FROM_BLANKS)
        if not is_plain:  # the other limits, and every signal, rest on a line that does not suit
            text += ", and use the slope of an unweighted straight line, not of the model fitted"
            table = table.take(np.flatnonzero(from_blanks)).select(["Limit", "X"])
        elif not has_blanks:
            table = table.take(np.flatnonzero(~from_blanks))
        formats = dict.fromkeys(["X", "Signal"], significant(4))
        return [
            replace(applied[0], label="Quantitation limit applied"),
            blocks.Paragraph(f"{text}."),
            *listing(table, formats),
            _ABOUT_LIMITS if is_plain else _ABOUT_ICH_LIMITS,
        ]


def example_calibration() -> CalibrationRequest:
    """Nitrate by absorbance: duplicate standards, and unknowns in and out of their range."""
    noise = examples.seeded_noise(seed=3)

    def absorbance(nitrate: float) -> float:
        return round(0.004 + 0.0815 * nitrate + 0.006 * noise(), 3) + 0.0  # never −0

    standards = [level for level in (0.0, 1.0, 2.0, 4.0, 6.0, 8.0, 10.0) for _ in range(2)]
    signals = [absorbance(level) for level in standards]
    unknowns = {"Tap": 2.9, "Well": 7.1, "Drain": 4.8, "Spring": 0.3, "Field ditch": 11.6}
    return CalibrationRequest(
        y=examples.variable("Absorbance", signals, column=2),
        x=examples.variable("Nitrate (mg/L)", standards, column=1),
        source="Synthetic nitrate standards, generated by xlregress",
        readings=[[absorbance(level), absorbance(level)] for level in unknowns.values()],
        names=[[name] for name in unknowns],
        dilution=[[5.0 if name == "Drain" else 1.0] for name in unknowns],
    )
