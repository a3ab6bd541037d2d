"""The shelf-life report: how long batches stay within a specification, by ICH Q1E."""

import math
import re

import numpy as np

from xlregress.advice.shelf_life import IN_A_YEAR, StabilityStudy, shelf_life_findings
from xlregress.cells import parameters
from xlregress.cells.fitted_data import fit_pairs
from xlregress.cells.grid import Grid
from xlregress.cells.groups import fit_groups, label_text, require_every_group
from xlregress.cells.layout import Layout
from xlregress.cells.pairs import read_pairs
from xlregress.cells.ranges import Range
from xlregress.core.model import Form
from xlregress.core.polynomial.fit import LINE
from xlregress.core.shelf_life import ONE_LINE, POOLING_P, Specification, Stability
from xlregress.errors import Refusal, mention
from xlregress.reports import charts, examples
from xlregress.reports.blocks import Block, Chart, Charts, Equation, Note, Remark, Sections, listing
from xlregress.reports.equation import polynomial_text, r_squared_text
from xlregress.reports.kinds import ShelfLifeRequest
from xlregress.reports.number_formats import common_format
from xlregress.reports.quantity import named_pairs
from xlregress.reports.report import Report, remarks
from xlregress.reports.run import name_for_all_columns
from xlregress.reports.thinning import thinned
from xlregress.tables import groups
from xlregress.tables.table import Column, ResultTable
from xlregress.wording import listed, percent, shortened

_MOST_BATCHES_DRAWN = 12
_UNIT_WORDS = {
    "months": "months?|mos?|mths?",
    "years": "years?|yrs?|y",
    "weeks": "weeks?|wks?|w",
    "days": "days?|d",
    "hours": "hours?|hrs?|h",
}
_ABOUT_POOLING = Note(
    f"A P of {POOLING_P} or below keeps the batches apart. Slopes are tested first, and "
    "levels only if the slopes are alike. The last row plays no part in the choice."
)


class ShelfLifeReport(Report):
    request: ShelfLifeRequest
    default_title = "Shelf life"

    def __init__(self, request: ShelfLifeRequest) -> None:
        confidence = parameters.CONFIDENCE.read(request.confidence)
        specification = Specification(
            parameters.LOWER.read(request.lower), parameters.UPPER.read(request.upper)
        )
        form = Form(LINE, y_transform=parameters.Y_TRANSFORM.read(request.y_transform))
        self.request, layout = request, Layout(request.y.cells, request.x.cells)
        self.pairs, self.x, self.y = named_pairs(request, read_pairs(layout))
        x, y = self.x, self.y
        self._check(specification, layout)

        if request.by is None:
            batches, fits = None, {"the batch": fit_pairs(self.pairs, form)}
        else:
            batches = fit_groups(layout, Grid(mention("by"), request.by), None, form, x.name)
            named = {label_text(label): fit for label, fit in require_every_group(batches).items()}
            y.name = name_for_all_columns(y.name, named) if layout.per_line > 1 else y.name
            is_self_explaining = any(re.match("(?i)batch|lot", label) for label in named)
            fits = named if is_self_explaining else {f"batch {k}": fit for k, fit in named.items()}
        stability = Stability([fit.model for fit in fits.values()], specification, confidence)
        self.unit = request.time_unit if request.time_unit in IN_A_YEAR else _unit_in(x.name)
        self.study = StabilityStudy(fits, stability, confidence, self.unit or "months")
        self.results = {"SHELF_LIFE": groups.shelf_life(stability, batches)}
        if batches is not None:
            self.results["COMPARE_FITS"] = groups.compare_fits(batches)
            self.results["GROUP_TABLE"] = groups.group_table(batches)
        self.fitted_y = form.y_transform.applied_to("Y")
        limits = [f"{side} specification {at:.15g}" for side, at in specification.sides.items()]
        self.options = [
            f"Straight lines of {self.fitted_y} against time in {self.study.unit}",
            listed(limits),
            f"{'one' if len(limits) == 1 else 'two'}-sided {percent(confidence)} confidence limits",
        ]

    def _check(self, limits: Specification, layout: Layout) -> None:
        request, x, y = self.request, self.x, self.y
        for side, limit in limits.sides.items():
            if "%" in str(getattr(request, side)) and 0 < 10 * abs(limit) < abs(y.values).max():
                raise Refusal(
                    f"{mention(side)} is a percentage, which means {limit:.6g}, but the results "
                    f"are {y.extent}. Type it as they are, without the % sign."
                )
        if x.is_date_or_time or not 0 <= x.low < 0.9 * x.high:
            raise Refusal(
                f"{mention('known_x')} holds values {x.extent}. A shelf life needs the time since "
                "each batch was stored, such as 0, 3 and 6 months: work that out in another column."
            )
        # Batches taken for replicates would hide the worst of them.
        if layout.per_line > 1 and request.by is None and not request.pool:
            raise Refusal(
                f"{mention('known_y')} has {layout.per_line} columns. If they are batches, group "
                f"by their headings ({mention('by')} columns); if they are replicates of one "
                f"batch, say so with {mention('pool')}."
            )

    def result_tables(self) -> dict[str, ResultTable]:
        return self.results

    def opening(self) -> Sections:
        study = self.study
        answer, *findings = remarks(shelf_life_findings(study), with_remedies=True)
        unsure = f"The heading {self.x.name} names no unit, so months were assumed."
        summary = [
            Equation(study.headline),
            answer,
            *[Remark("Unit of time", f"{unsure} The cap depends on that.", True)] * (not self.unit),
            *listing(self.results["SHELF_LIFE"]),
            Note(
                f"Shelf life here is in {study.unit}, before the cap on extrapolation. "
                "Extrapolated means later than that batch's last result."
            ),
            *findings,
            Remark(
                "Assumptions",
                f"{self.fitted_y} changes at a steady rate, with the same normal scatter in every "
                f"batch. The cap of {study.time(study.cap)} is the most that ICH Q1E allows. It "
                "allows less for a product that is stored cold, or that changes significantly in "
                "accelerated storage.",
            ),
        ]
        yield "Summary", summary

    def details(self) -> Sections:
        yield "Batches and specification", self._plot()
        if len(self.study.fits) > 1:
            yield "Pooling tests", [*listing(self.results["COMPARE_FITS"]), _ABOUT_POOLING]
        yield "Data", self._data()

    def _plot(self) -> list[Block]:
        study, stability, x, y = self.study, self.study.stability, self.x, self.y
        sides, fits = stability.specification.sides, list(study.fits.items())
        furthest = study.life if study.life < 2 * study.cap else study.cap
        x_axis = x.axis(0, max(x.high, 1.05 * furthest), ticks=10)
        # Beyond the results and the specification, a line may run off the plot.
        y_axis = y.axis(min(y.low, *sides.values()), max(y.high, *sides.values()))
        times, lives = np.linspace(*x_axis.ends, 61), [one.shelf_life for one in stability.batches]
        drawn = np.sort(np.argsort(lives, kind="stable")[:_MOST_BATCHES_DRAWN])

        series, points, limit = [], [], f"{percent(study.confidence)} confidence limit"
        for place, index in enumerate(drawn):
            (name, fit), line = fits[index], stability.batches[index].line
            name = name[0].upper() + name[1:]
            own, line_look, limit_look = charts.group_looks(place, len(drawn), name, fit.model)
            if stability.pooling == ONE_LINE:
                line_look, limit_look = charts.CURVE, charts.PREDICTION_LIMIT
            fitted, *limits = (stability.curve(line, times, side) for side in ("", *sides))
            series += charts.lines("Fitted line", times, [fitted], line_look, False)
            series += charts.lines(limit, times, limits, limit_look, False)
            points.append(own)
        series += points
        for side, bound in sides.items():
            name = f"{side.capitalize()} specification"
            series += charts.guides(name, x_axis, [bound], charts.OUTER_GUIDE)
        end = [min(study.life, study.cap)] * 2
        series += charts.lines(study.headline, end, [y_axis.ends], charts.ZERO_LINE)
        note = Note(
            "A solid line is a batch's fitted average, and the finely dashed curve beside it is "
            f"its {limit}. A batch's life ends where that curve meets the specification."
        )
        thinning = thinned(len(drawn), len(lives), "batches", "those with the shortest lives")
        chart = Chart(self._chart_title(), x_axis, y_axis, series)
        return [Charts([chart], height=460), note, *thinning]

    def _chart_title(self) -> str:
        """The line of the batch with the shortest life, and the R² of the whole model."""
        stability, fits = self.study.stability, self.study.fits
        line, transform = stability.batches[stability.shortest].line, stability.transform
        text = f"{transform.applied_to('y')} = {polynomial_text([line.intercept, line.slope], 'x')}"
        of_what = ""
        if stability.pooling != ONE_LINE:
            text += f" for {shortened([*fits][stability.shortest], 30)}"
            of_what = " for all the lines together"
        if math.isnan(stability.r_squared):
            return text
        return f"{text}\nR² = {r_squared_text(stability.r_squared)}{of_what}"

    def _data(self) -> list[Block]:
        stability, fits = self.study.stability, self.study.fits
        parts = []
        for fit, batch in zip(fits.values(), stability.batches, strict=True):
            x, y = fit.model.x, fit.model.y
            parts.append([fit.pairs.rows[fit.pairs.used], x, y, stability.curve(batch.line, x)])
        rows, x, y, fitted = np.hstack(parts)
        columns = {"Row": rows}
        if len(fits) > 1:
            labels = np.array([name.removeprefix("batch ") for name in fits], dtype=object)
            columns["Batch"] = labels.repeat([fit.curve.n for fit in fits.values()])
        columns |= {"X": x, "Y": y, "Fitted": fitted, "Residual": y - fitted}
        table = ResultTable(map(Column, columns, columns.values()))
        outside = stability.specification.excludes(y)
        formats = {"Residual": common_format(y - fitted, digits=3)}
        return self.data_listing(table, outside, {"outside": outside}, formats)


def _unit_in(heading: str) -> str | None:
    words = " ".join(re.findall(r"[a-z]+", heading.lower()))
    named = [unit for unit, word in _UNIT_WORDS.items() if re.search(rf"\b({word})\b", words)]
    return named[0] if len(named) == 1 else None


def example_shelf_life() -> ShelfLifeRequest:
    """Three batches of tablets that start at different strengths, and weaken at one rate."""
    noise = examples.seeded_noise(seed=1)
    starts = {"A101": 101.2, "A102": 99.6, "A103": 100.5}
    pulls = [(batch, float(month)) for batch in starts for month in (0, 3, 6, 9, 12, 18, 24)]
    assay = [round(starts[batch] - 0.31 * month + 0.45 * noise(), 1) for batch, month in pulls]
    return ShelfLifeRequest(
        y=examples.variable("Assay (% of label)", assay, column=3),
        x=examples.variable("Months", [month for _, month in pulls], column=2),
        by=Range([["Batch"], *([batch] for batch, _ in pulls)], columns=[1]),
        lower=90.0,
        source="Synthetic stability results, generated by xlregress",
    )
