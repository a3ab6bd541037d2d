"""The Beer's law page: a straight-line calibration with every step that a student must show."""

from xlregress.reports import charts, style
from xlregress.reports.axes import Axis
from xlregress.templates import examples, settings
from xlregress.templates.block import Block
from xlregress.templates.book import Book
from xlregress.templates.charts import UNTITLED, Chart, curve_legend
from xlregress.templates.expressions import in_brackets, is_between, rounded
from xlregress.templates.headings import ALIKE, AS_TYPED
from xlregress.templates.inputs import Column, InputList, ListSheet
from xlregress.templates.page import Page, Setting, note
from xlregress.templates.samples import Samples, sample_sheet
from xlregress.templates.straight_line import StraightLine
from xlregress.templates.workings import Checks, Columns, Table, Workings

_STANDARDS = ListSheet(
    "Standards",
    "One reading a row; a replicate repeats the concentration. The example is synthetic.",
    [Column("Concentration", "standard_x"), Column("Absorbance", "standard_y")],
    24,
    examples.dye_standards(),
)
_UNKNOWNS = sample_sheet(
    "Unknowns", "One sample a row, with its absorbances side by side.", 12, examples.dye_unknowns()
)
_MOLES = {"mol/L": 1, "mmol/L": 1e-3, "µmol/L": 1e-6, "nmol/L": 1e-9}
_UNITS = _MOLES | {"g/L": 1, "mg/mL": 1, "mg/L": 1e-3, "µg/mL": 1e-3, "µg/L": 1e-6}
_SETTINGS = [
    Setting("unit", "Unit of concentration", "mg/L", list(_UNITS), only_choices=False),
    Setting("molar_mass", "Molar mass (g/mol), for mass units", None),
    Setting("path_length", "Path length (cm)", 1, only_choices=False),
    settings.CONFIDENCE,
    settings.CONCENTRATED,
]
_NOTES = [note("analyst", "Name"), note("run_date", "Date"), note("analyte", "Substance")]
_INSTRUCTIONS = (
    "Clear the example on the sheet Standards, and enter each concentration and its absorbance.",
    "Enter your samples on the sheet Unknowns, and set the yellow cells below.",
    "Print this page, which shows it all. The bar below says if anything is wrong.",
)


def lay_out(book: Book) -> None:
    workings = Workings(book, "Results", "Standards", "Unknowns")
    page = Page(workings, "Results", [120, *[88] * 3, 104, *[84] * 3, 140])
    page.sheet.fit_to_pages(1, 1)
    page.introduce(_INSTRUCTIONS)
    page.take(pixels=8)
    places = _in_three_columns(page, len(_NOTES))
    for index, (setting, cells) in enumerate(zip([*_NOTES, *_SETTINGS], places, strict=False)):
        page.setting(cells, setting, indent=index >= len(_NOTES))

    standards, unknowns = InputList(workings, _STANDARDS), Samples(workings, _UNKNOWNS)
    line = StraightLine(standards)
    page.shown = line.checks.passed
    steps = {
        "x²": line.steps.add("x²", f"{line.x.here}^2"),
        "y²": line.steps.add("y²", f"{line.y.here}^2"),
        "xy": line.steps.add("xy", f"{line.x.here}*{line.y.here}"),
        "Fitted y": line.steps.add("Fitted", f"{line.y.here}-{line.residual.here}"),
        "Residual": line.residual,
    }
    doubt, found = line.doubt(), line.read_off(unknowns)
    divisor, remark = _absorptivity(workings)
    _show_line(page, line, divisor)
    _show_charts(page, line, found)
    page.section(
        "Unknowns",
        "Concentrations are of the sample before dilution. Lower and Upper are confidence "
        "limits. Status uses the quantitation limit of DIN 32645, which is shown above for a "
        "single reading; more readings lower it.",
    )
    unknowns.show(page, found, book.names["unit"])
    page.section("Standards")
    typed = {f'="x"&{in_brackets(book.names["unit"])}': line.x, "Absorbance, y": line.y}
    looks = dict.fromkeys(typed, AS_TYPED) | dict.fromkeys(steps, ALIKE)
    page.table("standard_results", typed | steps, looks=looks)

    left_out = standards.incomplete_pairs(line.n)
    doubtful = f'COUNT({unknowns.row})-COUNTIF({found["Status"]},"ok")'
    ready = (
        f'IF({doubt}="","Ready: a line through "&{line.n}&" standards.","Check: "&{doubt})'
        f'&IF({left_out}>0," Incomplete rows left out: "&({left_out})&".","")'
        f'&IF({doubtful}>0," Unknowns that need a look: "&({doubtful})&".","")&{remark}'
    )
    page.show_status(line.checks.or_else(unknowns.checks.or_else(ready)))


def _in_three_columns(page: Page, rows: int) -> list[Block]:
    """Places for a label and its value, down each third of the page in turn."""
    area = page.take(rows=rows)
    return [area.row(row).columns(left, left + 3) for left in (0, 3, 6) for row in range(rows)]


def _absorptivity(workings: Workings) -> tuple[Block, Block]:
    """The divisor that turns the slope into molar absorptivity, and why it is not known."""
    table = Table(workings, "Units", len(_UNITS))
    units = table.add("Unit", [f'"{unit}"' for unit in _UNITS])
    sizes = table.add("In mol/L or g/L", [f"{size:.9f}" for size in _UNITS.values()])
    unit, mass, path = (workings.names[name] for name in ("unit", "molar_mass", "path_length"))
    typed = f'SUBSTITUTE(SUBSTITUTE(TRIM({unit}),"u","µ"),"μ","µ")'
    at = workings.value("Row of the unit", f"MATCH({typed},{units},0)")
    is_mass, checks = f"{at}>{len(_MOLES)}", Checks(workings)
    for need, is_lacking in {
        # MATCH takes ? for any character, and ?g/L is how µg/L often arrives.
        "a unit from the list": f"INDEX({units},{at})<>{typed}",
        "the path length": f"NOT({is_between(path, 0, 10**9)})",
        "the molar mass": f"AND({is_mass},NOT({is_between(mass, 0, 10**12)}))",
    }.items():
        checks.refuse_when(is_lacking, f'" Molar absorptivity needs {need}."')
    divisor = f"IF({checks.passed},{path}*INDEX({sizes},{at})/IF({is_mass},{mass},1),NA())"
    return workings.value("Path length times mol/L in one unit", divisor), checks.problem


def _show_line(page: Page, line: StraightLine, divisor: Block) -> None:
    r = f"({line.sxy}/SQRT({line.sxx})/SQRT({line.syy}))"
    intercept_error = f"{line.s}*SQRT(1/{line.n}+{line.mean_x}^2/{line.sxx})"
    figures: dict[str, tuple[str, Block | str]] = {
        "standard_count": ("Standards, N", line.n),
        "sum_x": ("Σx", f"SUM({line.x})"),
        "sum_y": ("Σy", f"SUM({line.y})"),
        "sum_xx": ("Σx²", f"SUM({line.steps['x²']})"),
        "sum_yy": ("Σy²", f"SUM({line.steps['y²']})"),
        "sum_xy": ("Σxy", f"SUM({line.steps['xy']})"),
        "mean_x": ("Mean x", line.mean_x),
        "mean_y": ("Mean y", line.mean_y),
        "s_xx": ("Sxx = Σ(x − mean x)²", line.sxx),
        "s_yy": ("Syy = Σ(y − mean y)²", line.syy),
        "s_xy": ("Sxy", line.sxy),
        "correlation": ("Correlation, r", r),
        "r_squared": ("R-squared", f"{r}^2"),
        "line_s": ("Scatter about the line, s", line.s),
        "detection_limit": ("Detection limit, 3.3 s/m", line.multiple_of_scatter(3.3)),
        "quantitation_limit": ("Quantitation limit, 10 s/m", line.multiple_of_scatter(10)),
        "line_slope": ("Slope, m = Sxy/Sxx", line.slope),
        "slope_error": ("Std. error of slope", line.slope_error),
        "line_intercept": ("Intercept, b", line.intercept),
        "intercept_error": ("Std. error of intercept", intercept_error),
        "student_t": ("Student's t, N − 2 df", line.t),
        "absorptivity": ("Molar absorptivity, L/(mol·cm)", f"{line.slope}/{divisor}"),
        "absorptivity_error": ("Its std. error", f"{line.slope_error}/{divisor}"),
        "din_quantitation_limit": (
            "Quantitation limit applied (DIN)",
            line.quantitation_limit("1"),
        ),
    }
    page.section("The line: absorbance y = m × concentration x + b")
    unit = in_brackets(page.book.names["unit"])
    equation = _equation(line, "Absorbance", f'" × concentration"&{unit}')
    page.book.name("equation", page.line(f"={equation}", style.EQUATION, pixels=28))
    places = _in_three_columns(page, len(figures) // 3)
    for (name, (label, formula)), cells in zip(figures.items(), places, strict=True):
        shown = page.result(cells, label, line.value(label, formula), indent=cells.left > 0)
        page.book.name(name, shown)


def _equation(line: StraightLine, y: str, times_x: str) -> str:
    """A formula for the line's equation. `times_x` is a formula too."""
    slope, size = rounded(line.slope, 5), rounded(f"ABS({line.intercept})", 5)
    sign = f'IF({line.intercept}<0," − "," + ")'
    return f'IF({line.checks.passed},"{y} = "&{slope}&{times_x}&{sign}&{size},"")'


def _show_charts(page: Page, line: StraightLine, found: Columns) -> None:
    area, ends = page.take(rows=17), (str(line.low), str(line.high))
    title = f'"Concentration"&{in_brackets(page.book.names["unit"])}'
    middle = f"{line.low}+({line.high}-{line.low})*0.6"
    chart = Chart(page, Axis(UNTITLED), Axis("Absorbance"))
    chart.add(line.x, line.y, charts.POINTS, '"Standards"')
    fitted = [f"{line.mean_y}+{line.slope}*({end}-{line.mean_x})" for end in ends]
    legend = curve_legend(_equation(line, "y", '" x"'), None, page.book.names["r_squared"])
    chart.line(ends, fitted, charts.CURVE, legend)
    unknowns = found["As measured"], found["Mean reading"]
    chart.add(*unknowns, charts.MARKED_POINTS, '"Unknowns, as measured"')
    chart.title_x(title, middle)
    chart.draw(area.columns(0, 5), "Calibration line")
    chart = Chart(page, Axis(UNTITLED), Axis("Residual"))
    chart.add(line.x, line.residual, charts.POINTS)
    chart.line(ends, ("0", "0"), charts.ZERO_LINE)
    chart.title_x(title, middle)
    chart.draw(area.columns(5), "Residuals: look for a bend or a fan")
