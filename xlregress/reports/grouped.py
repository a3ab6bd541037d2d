"""Makes a request's report: one for all its rows, or one that has a part for each group."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any, cast

import numpy as np

from xlregress.cells.fitted_data import FittedData
from xlregress.cells.groups import GroupLabel
from xlregress.core.numbers import ignoring_float_errors
from xlregress.errors import Refusal
from xlregress.reports import blocks, charts
from xlregress.reports.blocks import Block, Chart, Charts, Note, Remark, Sections, listing
from xlregress.reports.equation import chart_title
from xlregress.reports.quantity import Quantity
from xlregress.reports.report import CurveReport, Report
from xlregress.reports.request import FitRequest, Request
from xlregress.reports.rows import Rows, without_samples
from xlregress.reports.run import Run, is_one_fit
from xlregress.reports.thinning import thinned
from xlregress.tables.groups import compare_fits, group_table
from xlregress.tables.table import Column, Result, ResultTable
from xlregress.wording import counted, listed, p_value, shortened

NO_CURVE = "no curve"
_MOST_IN_CHART = 120  # two series each, and Excel draws 255
_MOST_IN_LEGEND = 24
_MOST_WITH_CHARTS = 30
_LONGEST_TITLE = 255  # of a chart in Excel
_CURVE_POINTS = 41


@ignoring_float_errors
def make_report(kind: Callable[[Any], Any], request: Request) -> Report:
    """The report of this kind on the rows that the request chooses, by group if it has any."""
    request = without_samples(request)
    if request.blank_x == "replicates" or request.where is not None:
        rows = Rows(request)
        request = rows.take(rows.is_data, where=None, blank_x=request.blank_x and "missing")
    if isinstance(request, FitRequest) and not is_one_fit(request):
        run = Run(request)
        if request.by is not None:
            return GroupedReport(run, kind)
        request = run.request_for(run.groups()[""])
    return cast(Report, kind(request))


class GroupedReport(Report):
    """A summary of all groups, then a section for each. One that fails does not stop the rest."""

    def __init__(self, run: Run, kind: Callable[[FitRequest], CurveReport]) -> None:
        self.request = request = run.request
        self.heading = run.heading("by") or "Group"
        self.parts: dict[str, CurveReport] = {}
        self.failed: dict[str, Refusal] = {}
        self.lost: dict[str, list[str]] = {}
        """The samples of each group that failed, which still get a row each."""
        self.fits: dict[GroupLabel, FittedData | Refusal] = {}
        for label, cells in run.groups().items():
            try:
                self.parts[label] = kind(run.request_for(cells))
                self.fits[label] = self.parts[label].fit
            except Refusal as why:
                self.fits[label] = self.failed[label] = why
                self.lost[label] = [name for (name,) in run.samples(cells).get("names") or ()]
        self.estimates, self.comparison = group_table(self.fits), compare_fits(self.fits)
        self.first = first = next(iter(self.parts.values()))
        self.default_title = f"{request.kind.sheet_name} by group"
        self.options = first.group_options
        x, y = np.hstack([[part.x.values, part.y.values] for part in self.parts.values()])
        self.x = Quantity(first.x.name, x, request.x, request.date1904)
        self.y = Quantity(first.y.name, y, request.y, request.date1904)

    def data_in_words(self) -> list[str]:
        groups = counted(len(self.parts), "group")
        return [f"{counted(len(self.x.values), 'pair')} used, in {groups} fitted one by one."]

    def opening(self) -> Sections:
        rows, concerns = [], []
        for label in map(str, self.fits):
            if part := self.parts.get(label):
                text = " ".join(part.concerns())
                row = part.group_row() | {"Status": "check" if text else "ok"}
            else:
                text = f"Cannot be fitted. {blocks.in_plain_words(self.failed[label])}"
                if self.lost[label]:
                    text += f" There is no result for {listed(self.lost[label])}."
                row = {"Status": NO_CURVE}
            rows.append({"Group": label, **row})
            concerns += [Remark(label, text, needs_attention=True)] if text else []
        names = [*dict.fromkeys(name for row in rows for name in row if name != "Status"), "Status"]
        table = ResultTable(Column.of(name, [row.get(name, "") for row in rows]) for name in names)
        r_squared = str(self.first.fit.label("R²", uncentred=True))
        headings = {"Group": self.heading, "R-squared": r_squared}
        overview = listing(table, None, table["Status"] != "ok", headings)
        yield "Summary", [*overview, *concerns, self.first.fit.assumptions()]
        yield "Do the groups differ?", [*_verdict(self.comparison), *listing(self.comparison)]

    def details(self) -> Sections:
        has_charts = len(self.parts) <= _MOST_WITH_CHARTS
        note = Note(f"Only up to {_MOST_WITH_CHARTS} groups get charts of their own.")
        yield "All groups", self._chart() if has_charts else [*self._chart(), note]
        for label, part in self.parts.items():
            yield label, [_naming(label, block) for block in part.group_section(has_charts)]

    def result_tables(self) -> dict[str, ResultTable]:
        own = {label: part.group_tables() for label, part in self.parts.items()}
        tables = {"GROUP_TABLE": self.estimates, "COMPARE_FITS": self.comparison}
        for label, samples in self.lost.items():
            rows: list[list[Result]] = [[s, *[self.failed[label]] * 3, NO_CURVE] for s in samples]
            headings = "Sample", "X", "Lower", "Upper", "Status"
            own[label] = {"RESULTS": ResultTable.from_rows(headings, rows)}
        for name in self.first.group_tables():
            labels = [label for label in map(str, self.fits) if name in own[label]]
            tables[name] = _stacked({label: own[label][name] for label in labels})
        return tables

    def _chart(self) -> list[Block]:
        """Every group's points and curve, on log axes if all the data spans decades."""
        x, y, has_dose_axis = self.x, self.y, self.first.fit.has_dose_axis
        drawn, log_x = list(self.parts)[:_MOST_IN_CHART], x.spans_decades or has_dose_axis
        curves, points = [], []
        for index, label in enumerate(drawn):
            model = self.parts[label].fit.model
            own, curve_look, _ = charts.group_looks(index, len(drawn), label, model)
            low, high = model.lowest_x, model.highest_x
            along = np.linspace(low, high, _CURVE_POINTS)
            if log_x:
                along = np.geomspace(low or x.lowest_positive, high, _CURVE_POINTS)
            curves += charts.lines(label, along, [model.fitted(along)], curve_look, False)
            points.append(own)
        heights = np.hstack([series.y for series in (*curves, *points)])
        log_y = log_x and y.spans_decades and heights.min() > 0 and not has_dose_axis
        x_axis = x.axis(x.low, x.high, ticks=10, log=log_x)
        y_axis = y.axis(heights.min(), heights.max(), log=log_y)
        equations = self._equations()
        title, has_legend = "\n".join(equations), len(drawn) <= _MOST_IN_LEGEND
        chart = Chart(title, x_axis, y_axis, [*curves, *points], has_legend)
        return [
            Charts([chart], height=420 + 20 * len(equations)),
            *thinned(len(drawn), len(self.parts), "groups", "the first ones"),
            *thinned(sum(len(series.x) for series in points), len(x.values), "points"),
        ]

    def _equations(self) -> list[str]:
        """Each group's equation and R², or none if they would not fit in the chart's title."""
        lines = [
            f"{shortened(label, 24)}: {chart_title(part.fit, ',  ')}"
            for label, part in self.parts.items()
        ]
        return lines if len("\n".join(lines)) <= _LONGEST_TITLE else []


def _naming(group: str, block: Block) -> Block:
    """The block, with the group's name in a table's heading, which later pages repeat."""
    if not isinstance(block, blocks.Listing):
        return block
    first, *others = block.headings
    return replace(block, headings=[f"{first} ({shortened(group, 24)})", *others])


def _verdict(comparison: ResultTable) -> list[Remark]:
    p, shape = comparison.value("Same curve", "P"), comparison.value("Same shape", "P")
    if np.isnan(p):
        return []
    if p > 0.05:
        text = f"One curve could serve them all ({p_value(p)}), though that is no proof."
    else:
        text = f"The groups follow different curves ({p_value(p)})."
        if shape > 0.05:
            text += f" They could be parallel, and differ only in level ({p_value(shape)})."
    return [Remark("Comparison", text)]


def _stacked(tables: Mapping[str, ResultTable]) -> ResultTable:
    """Each group's rows in turn, after a Group column. A column that a group lacks is blank."""
    headings = {name: c.heading for table in tables.values() for name, c in table.columns.items()}
    columns = [Column.of("Group", [g for g, table in tables.items() for _ in range(len(table))])]
    for name, heading in headings.items():
        cells: list[Result] = []
        for table in tables.values():
            cells += table.columns[name].cells() if name in table.columns else [""] * len(table)
        columns.append(Column.of(heading, cells))
    return ResultTable(columns)
