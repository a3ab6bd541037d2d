"""Scatter charts that follow the workings.

A spreadsheet starts an automatic axis at 0, which flattens a fit, and LibreOffice cannot take an
axis title from a cell. So a chart with `LiveAxis` axes has fixed, unlabelled ones, and plots each
value as a number of steps from the first tick. Each tick and title is a point that shows its name.
"""

from collections.abc import Sequence
from typing import Any

from xlregress.reports import charts, style
from xlregress.reports.axes import Axis
from xlregress.reports.number_formats import LAST_DATE
from xlregress.templates.block import INDEX, Block
from xlregress.templates.expressions import largest, rounded
from xlregress.templates.page import Page
from xlregress.templates.workings import Table

UNTITLED = "\N{NO-BREAK SPACE}"
"""The title of an axis that leaves room for `title_x`."""

_ROUND_STEPS = (1, 1.5, 2, 2.5, 3, 4, 5, 6, 8, 10, 15, 20)
_TITLE = {"size": 9, "bold": True, "color": style.INK}
# LibreOffice would ignore a deleted axis.
_UNSEEN_AXIS = {"min": 0, "max": 1, "label_position": "none", "line": {"none": True}}
_CLEAR_OF_TICKS = '" "&CHAR(10)&" "&CHAR(10)'  # two blank lines
# Pixels around the plot.
_LEFT, _RIGHT, _TOP, _BOTTOM, _LEGEND = 76, 30, 38, 58, 70


class LiveAxis:
    """An axis of so many round steps that covers some numbers. `dates` is a condition."""

    def __init__(
        self, page: Page, title: str, numbers: str, steps: int, dates: str = "FALSE"
    ) -> None:
        workings, value = page.workings, page.workings.value
        self.title, self.steps = title, steps
        any_numbers = f"AND({page.shown},COUNT({numbers})>0)"
        low = value("Axis: lowest", f"IF({any_numbers},MIN({numbers}),NA())")
        high = value("Axis: highest", f"IF({any_numbers},MAX({numbers}),NA())")
        span = f"IF({high}>{low},{high}-{low},MAX(ABS({low}),1))"
        power = value("Axis: power of ten", f"IFERROR(INT(LOG({span}/{steps})),0)")
        tried = Table(workings, "Axis: steps", len(_ROUND_STEPS))
        size = tried.add("Step", [f"{step}*10^{power}" for step in _ROUND_STEPS]).here
        covers = f"{high}/{size}-INT({low}/{size})<={steps}+10^-9"
        fitting = tried.add("If it covers them", f'IFERROR(IF({covers},{size},""),"")')
        self.step = step = value("Axis: step", f"IF(COUNT({fitting})>0,MIN({fitting}),NA())")
        spare = f"INT(({steps}+INT({low}/{step})+INT(-{high}/{step}))/2)"
        centred = f"(INT({low}/{step})-MAX({spare},0))*{step}"
        self.first = value("Axis: first tick", f"IF({low}<0,{centred},MAX({centred},0))")
        self.ends = str(self.first), f"{self.first}+{steps}*{step}"
        ticks = Table(workings, "Axis: ticks", steps + 1)
        tick = ticks.add("Value", f"ROUND({self.first}+{INDEX}*{step},1-{power})").here
        date = f'YEAR({tick})&"-"&MID(100+MONTH({tick}),2,2)&"-"&MID(100+DAY({tick}),2,2)'
        is_date = f"AND({dates},{tick}>60,{tick}<={LAST_DATE})"
        self.ticks = ticks.add("Text", f'IFERROR(IF({is_date},{date},{tick}&"")," ")')


def polynomial_equation(
    page: Page, estimates: Block, order: Block, intercept: Block | int, x: Block, y: Block
) -> Block:
    """Up to a cubic, as "y = 1 + 2 x". Empty if six digits would miss the curve, as on dates."""
    power = f"({INDEX}+1-{intercept})"
    terms = Table(page.workings, "Equation", 4, f"AND({page.shown},{power}<={order})")
    printed = terms.add("Rounded", rounded(estimates.here, 6)).here
    miss = terms.add("Largest effect", f"ABS({printed}-{estimates.here})*{largest(x)}^{power}")
    factor = f'IF({power}=0,""," x"&TRIM(MID(" ²³",{power},1)))'
    texts = terms.add("Term", f'IF({printed}<0," − "," + ")&ABS({printed})&{factor}')
    right = "&".join(map(str, texts.cells()))
    text = f'"y = "&IF({estimates[0]}<0,"−","")&MID({right},4,200)'
    is_accurate = f"AND({order}<=3,SUM({miss})<=(MAX({y})-MIN({y}))/1000)"
    return page.workings.value("Equation", f'IFERROR(IF({is_accurate},{text},""),"")')


def curve_legend(equation: Block | str, label: Block | None, r_squared: Block) -> str:
    """A formula: the equation if there is one, then R², under its exact label if it has one."""
    name = f'SUBSTITUTE({label},"R-squared","R²")' if label else '"R²"'
    figure = f'IF(ISNUMBER({r_squared}),", "&{name}&" = "&ROUND({r_squared},5),"")'
    return f'IF({equation}="","Fitted",{equation})&{figure}'


class Chart:
    def __init__(self, page: Page, x: Axis | LiveAxis, y: Axis | LiveAxis) -> None:
        self._page, self._workings, self._axes = page, page.workings, (x, y)
        self._series: list[charts.Plotted] = []
        self._columns: list[Block] = []

    def add(self, x: Block, y: Block, look: style.Style, legend: str = "") -> Block:
        """Plots the rows that hold two numbers, and returns their X. `legend` is a formula."""
        # A chart draws text as 0. With no X at all, LibreOffice would plot Y against 1, 2, 3.
        is_point = f"AND({self._page.shown},ISNUMBER({x.here}),ISNUMBER({y.here}))"
        points = Table(self._workings, "Chart", x.height, is_point, "NA()")
        for heading, axis, value in zip("XY", self._axes, (x.here, y.here), strict=True):
            if isinstance(axis, LiveAxis):
                value = f"MAX(0,MIN({axis.steps},({value}-{axis.first})/{axis.step}))"
            points.add(heading, value)
        self._plot(points, look, legend or '" "', in_legend=bool(legend))
        return points["X"]

    def line(self, x: Sequence[str], y: Sequence[str], look: style.Style, legend: str = "") -> None:
        """Draws a straight line between two points, given as formulas."""
        ends = Table(self._workings, "Line", 2, self._page.shown)
        self.add(ends.add("X", x), ends.add("Y", y), look, legend)

    def title_x(self, text: str, x: str) -> None:
        """Titles an `UNTITLED` X axis with a formula's text, centred under the X given.

        The title is a point at the foot of a second, unseen Y axis.
        """
        at = f"IF({self._page.shown},{x},NA())"
        self._label(f"{_CLEAR_OF_TICKS}&{text}", at, 0, "below", **_TITLE)

    def draw(self, area: Block, title: str) -> None:
        book, (x, y) = self._page.book, self._axes
        if isinstance(x, LiveAxis) and isinstance(y, LiveAxis):
            self._label_axes(x, y)
        shown = [a if isinstance(a, Axis) else Axis("", 0, a.steps, 1, ";;;") for a in self._axes]
        chart = charts.scatter_chart(book.workbook, title, shown[0], shown[1], self._series)
        # Left to itself, XlsxWriter caches #N/A as 0 and takes an X range that holds it for text.
        for column in self._columns:
            values = (book.values.get(cell.place) for cell in column.cells())
            numbers = [value if isinstance(value, float) else None for value in values]
            chart.formula_data[chart.formula_ids[str(column)]] = numbers
        width, height = self._page.size(area)
        chart.set_size({"width": width, "height": height})
        chart.set_y2_axis(_UNSEEN_AXIS)
        if isinstance(x, LiveAxis):
            bottom = _BOTTOM + _LEGEND * (sum(one.in_legend for one in self._series) > 1)
            layout = {"x": _LEFT / width, "width": 1 - (_LEFT + _RIGHT) / width}
            layout |= {"y": _TOP / height, "height": 1 - (_TOP + bottom) / height}
            chart.set_plotarea({"border": {"color": style.RULE}, "layout": layout})
        placement = {"x_offset": 2, "y_offset": 2, "object_position": 2, "description": title}
        self._page.sheet.insert_chart(area.top, area.left, chart, placement)

    def _label_axes(self, x: LiveAxis, y: LiveAxis) -> None:
        for at, tick in enumerate(x.ticks.cells()):
            self._label(tick, at, 0, "below")
        for at, tick in enumerate(y.ticks.cells()):
            self._label(tick, 0, at, "left")
        self._label(f"{_CLEAR_OF_TICKS}&{x.title}", x.steps / 2, 0, "below", **_TITLE)
        y_title = f'{y.title}&REPT(CHAR(10)&" ",3)'
        self._label(y_title, 0, y.steps / 2, "left", **_TITLE, rotation=-90)

    def _label(self, text: Block | str, x: float | str, y: float, side: str, **font: Any) -> None:
        point = Table(self._workings, "Label", 1)
        point.add("X", str(x))
        point.add("Y", str(y))
        font = {"name": style.FONT, "size": 8, "color": style.MUTED, **font}
        labels = {"series_name": True, "position": side, "font": font}
        look = {"data_labels": labels, "y2_axis": not isinstance(self._axes[1], LiveAxis)}
        self._plot(point, charts.INVISIBLE | look, text, in_legend=False)

    def _plot(self, points: Table, look: style.Style, name: Block | str, in_legend: bool) -> None:
        self._columns += points.values()
        blocks = self._workings.value("Name of a series", name), *points.values()
        label, x, y = ((block.sheet, *block.corners) for block in blocks)
        self._series.append(charts.Plotted(label, x, y, look, in_legend))
