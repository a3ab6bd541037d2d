"""The record of a calibration run: its rules, its verdict, its results and who signed it."""

from typing import NamedTuple

from xlregress.core.nonlinear.named import NAMED_CURVES
from xlregress.reports import charts, style
from xlregress.reports.axes import Axis
from xlregress.templates import settings
from xlregress.templates.block import Block
from xlregress.templates.book import Book
from xlregress.templates.charts import UNTITLED, Chart, curve_legend, polynomial_equation
from xlregress.templates.expressions import in_brackets, is_whole
from xlregress.templates.headings import COUNT, PERCENT, STATUS
from xlregress.templates.page import ROW_PIXELS, Page, Setting, note
from xlregress.templates.run_results import HIGHEST_ORDER, SLACK, STANDARDS, RunResults
from xlregress.templates.workings import Table, Workings

_PERCENT = {"num_format": "0.0%"}
_BANNER_PIXELS = 56
# At 0.01, one straight run in nine would be doubted if 1/x is fitted to scatter that grows as x.
_BEND_RISK = 0.001
_UNKNOWNS_IN_VIEW = 20
"""With the QC samples and the signatures, so many fill a page."""
_DETAILS = [
    note("analyte", "Analyte", "Synthetic example"),
    note("concentration_unit", "Unit", "ng/mL"),
    note("method_name", "Method"),
    note("run_name", "Run and date"),
]
_ORDERS = [*range(1, HIGHEST_ORDER + 1), *NAMED_CURVES]
_MODEL = [
    Setting("order", "Order (1 is a straight line) or curve", 1, _ORDERS, only_choices=False),
    settings.weights_setting("1/x^2"),
    settings.THROUGH_ORIGIN,
    settings.CONFIDENCE,
    settings.CONCENTRATED,
]
_TOLERANCES = [
    Setting("tolerance", "A standard", 0.15, look=_PERCENT),
    Setting("lowest_tolerance", "The lowest standard in the fit", 0.20, look=_PERCENT),
    Setting("qc_tolerance", "A QC sample", 0.15, look=_PERCENT),
]
_REQUIRED = [
    Setting("required_share", "Non-zero standards that pass", 0.75, look=_PERCENT),
    Setting("required_levels", "Levels with a passing standard", 6),
    Setting("required_qc_share", "QC samples that pass", 2 / 3, look=_PERCENT),
    Setting(
        "required_qc_level_share", "QC samples that pass, at the worst level", 0.5, look=_PERCENT
    ),
]
_INSTRUCTIONS = (
    "Clear the examples on the sheets Standards, QC and Unknowns, and enter your run.",
    "Set the model and the acceptance rules of your method in the yellow cells below.",
    "Read the verdict in the bar below, then print this sheet and sign it.",
)


class _Rule(NamedTuple):
    found: str
    look: style.Style
    is_met: str
    failure: str
    """Words for the verdict, inside a formula's quotes. {found} stands for what was found."""


def lay_out(book: Book) -> None:
    workings = Workings(book, "Run", "Standards", "QC", "Unknowns")
    page = Page(workings, "Run", [130, *[88] * 3, 100, *[84] * 3, 140])
    # The title names the run, and is printed at the top of every page.
    names = f"{_if_filled(': ', 'analyte')}&{_if_filled(', ', 'run_name')}"
    page.introduce(_INSTRUCTIONS, f'="{book.template.title}"&{names}', _BANNER_PIXELS)
    page.sheet.repeat_rows(0)
    rule_rows = _offer_settings(page)
    run = RunResults(workings)
    rules = _rules(run)
    page.shown = run.checks.passed
    verdict = book.name("verdict", _apply_rules(page, run, rule_rows, rules))
    _show_curve(page, run)
    _show_charts(page, run)
    _show_standards(page, run)
    not_shown = _show_unknowns(page, run)
    _show_controls(page, run)
    _show_sign_off(page, run)
    problem = run.unknowns.checks.problem
    page.show_status(run.checks.or_else(f'TRIM({problem}&{not_shown}&" "&{verdict})'))


def _if_filled(separator: str, name: str) -> str:
    return f'IFERROR(IF(TRIM({name})="","","{separator}"&TRIM({name})),"")'


def _offer_settings(page: Page) -> Block:
    """Returns the rows of the rules, which have yet to be judged."""
    book = page.book
    page.section("Run and model")
    area = page.take(rows=len(_MODEL))
    for row, detail in enumerate(_DETAILS):
        page.setting(area.row(row).columns(0, 4), detail)
    for row, setting in enumerate(_MODEL):
        page.setting(area.row(row).columns(5), setting)

    page.section("Acceptance rules")
    area = page.take(rows=len(_REQUIRED) + 2)
    headings = area.row(0)
    book.constant(headings.columns(0, 3), "Rule", style.COLUMN_HEADING)
    for column, heading in enumerate(("At least", "Found", "Met"), start=3):
        align = {"align": "center" if heading == "Met" else "right"}
        book.constant(headings[0, column], heading, style.COLUMN_HEADING, align)
    rows = area.rows(1)
    for row, setting in enumerate(_REQUIRED):
        page.setting(rows.row(row).columns(0, 4), setting)
    book.constant(rows.row(-1).columns(0, 4), "Exclusions that lack a reason", style.TABLE_CELL)
    book.constant(headings.columns(6), "Passes within ±", style.COLUMN_HEADING, {"indent": 1})
    for row, setting in enumerate(_TOLERANCES):
        page.setting(rows.row(row).columns(6), setting, indent=True)
    return rows


def _rules(run: RunResults) -> list[_Rule]:
    """The rules in the order of their rows, after checks of what they require."""
    checks, names = run.checks, run.workings.names
    share, levels, qc_share, qc_level_share = (names[setting.name] for setting in _REQUIRED)
    for cell in (share, qc_share, qc_level_share):
        checks.refuse_when(
            f"NOT(IF(ISNUMBER({cell}),AND({cell}>=0,{cell}<=1),FALSE))",
            '"Each required share must be from 0% to 100%, for example 75%."',
        )
    checks.refuse_when(
        f"NOT({is_whole(levels, 0, STANDARDS)})",
        f'"The required number of levels must be a whole number from 0 to {STANDARDS}."',
    )
    checks.refuse_when(f"NOT({run.controls.checks.passed})", str(run.controls.checks.problem))

    def by_share(found: str, required: Block, words: str) -> _Rule:
        failure = f'{words} pass, and "&ROUND(100*{required},1)&"% must'
        return _Rule(found, PERCENT, f"{{found}}>={required}-{SLACK}", failure)

    standards, passing = f'COUNTIF({run.x},">0")', f"COUNT({run.passing_x})"
    controls = f"COUNT({run.controls.row})"
    passes = f'COUNTIF({run.judged_controls["Status"]},"pass")'
    at_level = run.judged_controls["Share passing at its level"]
    lacks_reason = run.judged_standards["Lacks a reason"]
    unexplained = run.standards.first_row_where(f"{lacks_reason.here}=1")
    plural = 'IF({found}=1,"","s")'
    covered = (
        f'the passing standards cover "&{{found}}&" level"&{plural}&", and must cover "&{levels}&"'
    )
    worst = f'IF(COUNT({at_level})=0,"",MIN({at_level}))'
    return [
        by_share(
            f"{passing}/MAX({standards},1)",
            share,
            f'"&{passing}&" of "&{standards}&" non-zero standards',
        ),
        _Rule(f"SUM({run.judged_standards['New level']})", COUNT, f"{{found}}>={levels}", covered),
        by_share(f"{passes}/{controls}", qc_share, f'"&{passes}&" of "&{controls}&" QC samples'),
        by_share(worst, qc_level_share, 'at one QC level "&ROUND(100*{found},1)&"%'),
        _Rule(
            f"SUM({lacks_reason})",
            COUNT,
            "{found}=0",
            f'"&{unexplained}&" is excluded without a reason',
        ),
    ]


def _apply_rules(page: Page, run: RunResults, rows: Block, rules: list[_Rule]) -> Block:
    """Shows how the run meets each rule, and returns the verdict."""
    value, failures = run.workings.value, []
    for row, rule in enumerate(rules):
        found = value(f"Rule {row + 1}: found", f'IFERROR({rule.found},"")')
        is_met = rule.is_met.format(found=found)
        met = value("Met", f'IF({found}="","not applied",IF({is_met},"yes","no"))', page.shown)
        page.show(rows[row, 4], found, rule.look)
        page.show(rows[row, 5], met, STATUS)
        failures.append(f'IF({met}="no","; {rule.failure.format(found=found)}","")')
    page.flag_unless(rows.column(5), "yes", "not applied")
    page.book.name("rule_results", rows.columns(4, 6))
    page.prose(
        "A standard that is excluded or has no reading counts as one that does not pass. These "
        "rules are yours to set: meeting them is no claim that a regulation is met."
    )
    failed = value("Rules not met", "&".join(failures))
    no_qc = f'IF(COUNT({run.controls.row})=0," No QC samples were entered.","")'
    doubt = (
        '"Check: the rules are met, but the standards bend away from a straight line '
        f'(P < {_BEND_RISK}). Fit order 2 or a curve, or exclude those that level off."'
    )
    accepted = f'IF({_bends(run)},{doubt},"Accepted: every rule that applies is met.")&{no_qc}'
    verdict = f'IF({failed}="",{accepted},"Rejected: "&MID({failed},3,999)&".")'
    return value("Verdict", verdict, page.shown)


def _bends(run: RunResults) -> str:
    """A condition: the model is a line, and Mandel's test finds a bend, as the rules may not."""
    mandel, _, intercept, _ = run.linearity["P"].cells()
    # The test has no P if a quadratic fits exactly, though the line leaves scatter to test by.
    is_exact = f"AND(ISNUMBER({intercept}),SUM({run.judged_standards['New level']})>3)"
    return f"AND({run.order}=1,IF(ISNUMBER({mandel}),{mandel}<{_BEND_RISK},{is_exact}))"


def _show_curve(page: Page, run: RunResults) -> None:
    page.section("Calibration curve")
    body = page.table("coefficient_table", run.coefficients, spans={"Note": 2})
    page.flag_unless(body.column(7), "fixed")
    page.book.name("coefficients", body.column(1))
    area = page.take(rows=2)
    for row, name in enumerate(("R-squared", "Std. error of estimate")):
        live_label, value = run.statistics[name]
        page.result(area.row(row).columns(0, 3), name, value, live_label)
    for row, (word, end) in enumerate({"Lowest": "MIN", "Highest": "MAX"}.items()):
        label, any_pass = f"{word} passing standard", f"COUNT({run.passing_x})>0"
        value = run.workings.value(label, f"{end}({run.passing_x})", when=any_pass)
        page.result(area.row(row).columns(4, 7), label, value)


def _show_charts(page: Page, run: RunResults) -> None:
    area, names, unknowns = page.take(rows=22), page.book.names, run.judged_unknowns
    error, left_out = run.judged_standards["Error"], run.judged_standards["Left-out X"]
    title = f'"Concentration"&{in_brackets(names["concentration_unit"])}'
    # Near a plateau an unknown can lie so far out that it would squeeze the curve into a corner.
    x = unknowns["As measured"]
    near = Table(run.workings, "Near", x.height, f"ABS(N({x.here}))<=1.5*MAX({run.fitted_x})")
    chart = Chart(page, Axis(UNTITLED), Axis("Response"))
    chart.add(run.fitted_x, run.fitted_y, charts.POINTS, '"Standards"')
    fit = run.coefficients["Estimate"], run.order, run.intercept, run.fitted_x, run.fitted_y
    equation = f"IF({run.is_curve},{run.order},{polynomial_equation(page, *fit)})"
    legend = curve_legend(equation, *run.statistics["R-squared"])
    chart.add(run.curve_x, run.curve_y, charts.CURVE, legend)
    chart.add(left_out, run.y, charts.EXCLUDED_POINTS, '"Excluded"')
    chart.add(near.add("X", x.here), unknowns["Mean reading"], charts.MARKED_POINTS, '"Unknowns"')
    chart.title_x(title, f"MAX({run.fitted_x})*0.6")
    chart.draw(area.columns(0, 5), "Curve")

    # A blank has no relative error, so the logarithmic axis meets no zero.
    axes = Axis(UNTITLED, logarithmic=True), Axis("Relative error", number_format="0%")
    chart = Chart(page, *axes)
    plotted = run.workings.numbers(chart.add(run.fitted_x, error, charts.POINTS, '"Standards"'))
    chart.add(left_out, error, charts.EXCLUDED_POINTS, '"Excluded"')
    chart.add(run.controls.nominal, run.judged_controls["Error"], charts.UNKNOWN_POINTS, '"QC"')
    ends = [f"IF(COUNT({plotted})>0,{end}({plotted}),NA())" for end in ("MIN", "MAX")]
    chart.line(ends, [f"{names['tolerance']}"] * 2, charts.OUTER_GUIDE, '"Tolerance"')
    chart.line(ends, [f"-{names['tolerance']}"] * 2, charts.OUTER_GUIDE)
    chart.line(ends, ["0"] * 2, charts.ZERO_LINE)
    chart.title_x(title, f"SQRT({ends[0]}*{ends[1]})")
    chart.draw(area.columns(5), "Read back off the curve")


def _show_standards(page: Page, run: RunResults) -> None:
    page.section("Which weights suit these standards", new_page=True)
    page.table("weighting", run.weighting)
    page.section("Tests of a straight line")
    page.table("linearity", run.linearity, spans={"Test": 4})
    page.section("Standards")
    judged = {name: run.judged_standards[name] for name in ("Found", "Error", "Status")}
    columns = {"Concentration": run.x, "Response": run.y, **judged, "Reason": run.reason}
    body = page.table("standard_results", columns, spans={"Reason": 4})
    page.flag_unless(body.column(4), "pass", "blank")


def _show_unknowns(page: Page, run: RunResults) -> Block:
    """Returns the notice that results are folded out of sight, which is empty if none is."""
    page.section("Unknowns", new_page=True)
    page.banner(_BANNER_PIXELS)
    page.prose(
        "Concentrations are of the sample before dilution. Lower and Upper are confidence limits. "
        "Not bracketed is this template's own rule: outside the lowest and highest standards that "
        "pass."
    )
    body = run.unknowns.show(page, run.judged_unknowns, page.book.names["concentration_unit"])
    folded = body.rows(_UNKNOWNS_IN_VIEW).column(1)
    for cell in folded.cells():
        page.sheet.set_row_pixels(cell.top, ROW_PIXELS, None, {"level": 1, "hidden": True})
    hidden = f"(COUNT({folded})-SUBTOTAL(102,{folded}))"
    remedy = f"Click the + in the margin at row {page.row + 1} of the sheet Run."
    notice = page.line(f'=IF({hidden}>0,"Unknowns not shown: "&{hidden}&". {remedy}","")')
    page.sheet.set_row_pixels(notice.top, ROW_PIXELS, None, {"collapsed": True})
    page.flag_unless(notice)
    return notice


def _show_controls(page: Page, run: RunResults) -> None:
    page.section("QC samples")
    controls, results = run.controls, ("Mean reading", "Replicates", "Found", "Error", "Status")
    columns = {"Sample": controls.name, "Nominal": controls.nominal, "Dilution": controls.dilution}
    columns |= {name: run.judged_controls[name] for name in results}
    body = page.table("qc_results", columns, controls.row, spans={"Status": 2})
    page.flag_unless(body.column(7), "pass")


def _show_sign_off(page: Page, run: RunResults) -> None:
    page.section("Sign-off")
    page.banner(_BANNER_PIXELS)
    listed, ok = f"COUNT({run.unknowns.row})", f'COUNTIF({run.judged_unknowns["Status"]},"ok")'
    page.line(
        f'=IF({page.shown},"Unknowns: "&{listed}&", of which "&{ok}&" are ok.","")', pixels=26
    )
    line = {"bottom": 1, "bottom_color": style.INK, "valign": "bottom"}
    for role in ("Analyst", "Reviewer"):
        row = page.take(pixels=40)
        page.book.constant(row[0], role, {"bold": True, "valign": "bottom"})
        for label, start, stop in (("Name", 1, 4), ("Signature", 4, 7), ("Date", 7, 9)):
            page.book.constant(row.columns(start, stop), label, line, {"font_color": style.MUTED})
