"""The inputs and the results page that both polynomial templates share."""

from collections.abc import Mapping

from xlregress.reports import charts, style
from xlregress.reports.axes import Axis
from xlregress.reports.number_formats import LAST_DATE, Scale
from xlregress.reports.regression import example_statlet
from xlregress.templates import settings
from xlregress.templates.block import NUMBER, Block
from xlregress.templates.book import Book
from xlregress.templates.charts import Chart, LiveAxis, curve_legend, polynomial_equation
from xlregress.templates.expressions import is_whole, largest
from xlregress.templates.headings import STATISTICS
from xlregress.templates.inputs import Column, InputList, ListSheet
from xlregress.templates.page import Page, Setting
from xlregress.templates.workings import Checks, Columns, Table, Workings

CAPACITY = 500
UNUSUAL_LISTED = 15
CURVE_POINTS = 101

_PIXELS = [150, *[94] * 7]
_INSTRUCTIONS = (
    "On the sheet Data, clear the example, paste your X and Y, and retype their two headings.",
    "Choose the settings in the yellow cells below. List X values to predict on the sheet New X.",
    "Read the results here and on the sheet Residuals. The bar below says if anything is wrong.",
)
_NEW_X = ListSheet(
    "New X",
    "The X values at which to predict Y. The predictions are on the sheet Results.",
    [Column("X", "new_x")],
    25,
    [[3], [9], [15], [21], [27]],
)
_X_STEPS, _Y_STEPS, _CHART_ROWS = 5, 6, 16
_RESIDUALS_ON_A_PAGE = 52
_STUDENTIZED = "Studentized residual"


def _data_sheet() -> ListSheet:
    example = example_statlet()
    pairs = zip(example.x.cells.cells, example.y.cells.cells, strict=True)
    (x_name, y_name), *rows = ([*x, *y] for x, y in pairs)
    hint = "X goes on the left and Y on the right, one pair a row. The headings name them."
    columns = [Column(str(x_name), "data_x"), Column(str(y_name), "data_y")]
    return ListSheet("Data", f"{hint} The example is synthetic.", columns, CAPACITY, rows)


class Statlet:
    """A template adds its own checks, and then calls each `show_` method in turn."""

    def __init__(self, book: Book, highest_order: int, more_settings: list[Setting]) -> None:
        self.workings = workings = Workings(book, "Results", "Data", "New X", "Residuals")
        self.book, self.page = book, Page(workings, "Results", _PIXELS)
        self.page.introduce(_INSTRUCTIONS)
        self.data, new_x = InputList(workings, _data_sheet()), InputList(workings, _NEW_X)
        offered = [
            settings.order_setting(2, highest_order),
            settings.CONFIDENCE,
            Setting("mean_of_k", "Predict the mean of k readings", 1, range(1, 11), False),
            *more_settings,
            Setting("show_x_as", "Show X as", "number", ("number", "date")),
        ]
        self.page.section("Settings and statistics")
        screen = self.page.take(rows=max(len(offered) + 1 + len(STATISTICS), 21))
        for row, setting in enumerate(offered):
            self.page.setting(screen.row(row).columns(0, 3), setting)
        self._for_statistics = screen.rows(len(offered) + 1).columns(0, 3)
        self._for_chart = screen.columns(3)
        self.order, self.k = book.names["order"], book.names["mean_of_k"]

        self.checks = checks = Checks(workings)
        self.data.check(checks)
        self.x, self.y = self.data.complete_pairs()
        self.count = workings.value("Complete pairs", f"COUNT({self.x})")
        self.low = workings.value("Smallest X", f"MIN({self.x})")
        self.high = workings.value("Largest X", f"MAX({self.x})")
        self.data.check_any(checks, self.count, "points")
        settings.check_order(checks, highest_order)
        self.confidence = settings.read_confidence(checks)
        message = '"k must be a whole number, 1 or more."'
        checks.refuse_when(f"NOT({is_whole(self.k, 1, 10**9)})", message)
        self._new_x_checks = Checks(workings)
        new_x.check(self._new_x_checks)
        table = Table(workings, "X to predict", _NEW_X.capacity, self._new_x_checks.passed)
        self.new_x = table.add("X", new_x.read.here)

    def show_fit(
        self,
        statistics: Mapping[str, tuple[Block | None, Block]],
        curve: Columns,
        estimates: Block,
        intercept: Block | int = 1,
        untransformed: str = "TRUE",
    ) -> None:
        """Each statistic has a value, and may have a cell that names it more exactly.

        `untransformed` is a condition, without which the chart gives no equation.
        """
        page, numbers = self.page, self.workings.numbers
        page.shown = self.checks.passed
        for row, (name, (label, value)) in enumerate(statistics.items()):
            page.result(self._for_statistics.row(row), name, value, live_label=label)
        self.book.name("statistics", self._for_statistics.rows(0, len(statistics)).column(2))
        _, self._fitted = statistics["Observations"]
        _, self._left_out = statistics["Pairs left out"]

        x_name, y_name = self.data.heading(0, "X"), self.data.heading(1, "Y")
        self._x_axis = LiveAxis(page, x_name, f"{self.x}", _X_STEPS, dates='show_x_as="date"')
        lower, upper = (numbers(curve[f"{end}\nprediction"]) for end in ("Lower", "Upper"))
        y_axis = LiveAxis(page, y_name, f"{self.y},{lower},{upper}", _Y_STEPS)
        chart = Chart(page, self._x_axis, y_axis)
        chart.add(self.x, self.y, charts.POINTS, '"Data"')
        equation = polynomial_equation(page, estimates, self.order, intercept, self.x, self.y)
        legend = curve_legend(f'IF({untransformed},{equation},"")', *statistics["R-squared"])
        chart.add(curve["X"], curve["Fitted"], charts.CURVE, legend)
        looks = {"confidence": charts.CONFIDENCE_LIMIT, "prediction": charts.PREDICTION_LIMIT}
        for kind, look in looks.items():
            chart.add(curve["X"], curve[f"Lower\n{kind}"], look, f'"{kind.title()} limits"')
            chart.add(curve["X"], curve[f"Upper\n{kind}"], look)
        chart.draw(self._for_chart, "Fitted model")

    def show_tests(self, coefficients: Columns, anova: Columns, orders: Columns) -> None:
        page = self.page
        page.section(
            "Coefficients",
            "Cells hold more digits than they show. To predict, use the sheet New X: rounded "
            "coefficients can be far off. The fit assumes that X is known accurately, and that "
            "the errors in Y are independent and normal.",
        )
        self.book.name("coefficients", page.table("coefficient_table", coefficients).column(1))
        page.section(
            "Analysis of variance",
            "Lack of fit needs repeated X values. If its P is below 0.05, the curve misses the "
            "data by more than the repeats scatter.",
        )
        page.table("anova", anova)
        page.section(
            "What each order adds", "If P in the last row is above 0.05, try a lower order."
        )
        page.table("order_table", orders)

    def show_predictions(self, predictions: Columns) -> None:
        self.page.section(
            "Predictions",
            "For the X values on the sheet New X. Prediction limits are for the mean of k new "
            "readings; confidence limits are for the curve itself.",
            new_page=True,
        )
        body = self.page.table("predictions", predictions)
        self._dates_on_request(body.column(0))
        self.page.flag_unless(body.column(-1), "ok")

    def show_residuals(self, residuals: Columns, unusual: Columns, count: str) -> None:
        """`count` is a formula for the number of unusual residuals, listed or not."""
        page, numbers = self.page, self.workings.numbers
        page.section("Residuals")
        upper, lower = page.take(rows=_CHART_ROWS), page.take(rows=_CHART_ROWS)
        x, fitted, row = residuals["X"], numbers(residuals["Fitted"]), numbers(residuals["Row"])
        along = {
            "X": (x, self._x_axis),
            "fitted value": (fitted, LiveAxis(page, '"Fitted value"', f"{fitted}", _X_STEPS)),
            "row order": (row, LiveAxis(page, '"Row"', f"{row}", _X_STEPS)),
        }
        plain, studentized = numbers(residuals["Residual"]), numbers(residuals["Studentized"])
        for area, y_title, y, against in (
            (upper.columns(0, 4), "Residual", plain, "X"),
            (upper.columns(4), _STUDENTIZED, studentized, "X"),
            (lower.columns(0, 4), _STUDENTIZED, studentized, "fitted value"),
            (lower.columns(4), _STUDENTIZED, studentized, "row order"),
        ):
            chart = self._residual_chart(*along[against], y, y_title)
            chart.draw(area, f"{y_title}s against {against}")

        page.section("Normal probability plot", new_page=True)
        self._normal_plot(page.take(rows=13).columns(0, 4), studentized)
        page.section("Unusual residuals")
        page.line(
            f'=IF({page.shown},{count}&IF({count}=1," point has"," points have")&'
            '" a studentized residual beyond ±2. "&'
            f'IF({count}>{UNUSUAL_LISTED},"The first {UNUSUAL_LISTED} follow; the sheet Residuals '
            'has the rest. ","")&"Chance alone puts 1 in 20 there. Beyond ±3 is marked.","")',
            style.NOTE | {"valign": "vcenter"},
        )
        self._residual_table(page, "unusual_residuals", unusual)
        self._list_residuals(residuals)

    def show_status(self, doubt: str, remark: str) -> None:
        """Takes formulas for what keeps the bar from being green and for its last words, or ""."""
        doubtful, left_out = self.workings.value("Doubt", doubt), self._left_out
        fitted = f'"order "&{self.order}&" fitted to "&{self._fitted}&" points."'
        ready = (
            f'IF({doubtful}="","Ready: "&{fitted},"Check: "&{fitted}&" "&{doubtful})'
            f'&IF({left_out}>0," Incomplete rows left out: "&{left_out}&".","")&{remark}'
        )
        self.page.show_status(self.checks.or_else(self._new_x_checks.or_else(ready)))

    def _list_residuals(self, residuals: Columns) -> None:
        listing = Page(self.workings, "Residuals", _PIXELS)
        listing.shown = self.page.shown
        listing.line("Residuals", style.TITLE, pixels=32)
        # A print area cannot follow the list's length, and would else add up to eight empty pages.
        unprinted = f"COUNT({residuals['Row'].rows(_RESIDUALS_ON_A_PAGE)})>0"
        listing.line(
            f'="Row is the row on the sheet Data. Beyond ±3 is marked."&IF({unprinted}," Only the '
            f'first {_RESIDUALS_ON_A_PAGE} rows print, unless you clear the print area.","")',
            style.LABEL,
        )
        listing.banner(40)
        listing.take(pixels=8)
        body = self._residual_table(listing, "residuals", residuals)
        listing.sheet.freeze_panes(body.top, 0)
        listing.sheet.repeat_rows(body.top - 1)
        listing.sheet.print_area(0, 0, body.top + _RESIDUALS_ON_A_PAGE - 1, body.width - 1)

    def _residual_table(self, page: Page, name: str, residuals: Columns) -> Block:
        body = page.table(name, residuals)
        self._dates_on_request(body.column(1))
        cell = body.column(5).relative
        self.book.format_when(body.column(5), f"IF(ISNUMBER({cell}),ABS({cell})>=3)", style.FLAGGED)
        return body

    def _residual_chart(self, x: Block, x_axis: LiveAxis, y: Block, y_title: str) -> Chart:
        levels, reach, steps = {0: charts.ZERO_LINE}, largest(y), _Y_STEPS
        if y_title == _STUDENTIZED:
            levels |= dict.fromkeys((-2, 2), charts.INNER_GUIDE)
            levels |= dict.fromkeys((-3, 3), charts.OUTER_GUIDE)
            reach, steps = f"MAX(4,{reach})", 8
        y_axis = LiveAxis(self.page, f'"{y_title}"', f"-{reach},{reach}", steps)
        chart = Chart(self.page, x_axis, y_axis)
        chart.add(x, y, charts.POINTS)
        for level, look in levels.items():
            chart.line(x_axis.ends, [str(level)] * 2, look)
        return chart

    def _normal_plot(self, area: Block, studentized: Block) -> None:
        count = self.workings.value("Studentized residuals", f"COUNT({studentized})")
        table = Table(self.workings, "Normal probability", CAPACITY, f"{NUMBER}<={count}")
        score = table.add("Blom's score", f"NORMSINV(({NUMBER}-0.375)/({count}+0.25))")
        chart = Chart(self.page, Axis("Normal score"), Axis(_STUDENTIZED))
        chart.add(score, table.add("In order", f"SMALL({studentized},{NUMBER})"), charts.POINTS)
        ends = f"{score[0]}", f"-{score[0]}"
        chart.line(ends, ends, charts.ZERO_LINE)
        chart.draw(area, "If errors are normal, points follow the line")

    def _dates_on_request(self, column: Block) -> None:
        cell = column.relative
        is_date = f'IF(ISNUMBER({cell}),AND(show_x_as="date",{cell}>=0,{cell}<={LAST_DATE}))'
        self.book.format_when(column, is_date, {"num_format": Scale.DATE.value})
