"""Both reports, made through the menu and its dialog."""

import io
import math
from itertools import pairwise

import openpyxl
import pytest

from tests.hosts.calc.sheets import X, Y, put_data
from tests.reports.cases import report_for
from xlregress.cells.ranges import Range
from xlregress.reports.kinds import (
    REPORTS,
    CalibrationRequest,
    ComparisonRequest,
    ShelfLifeRequest,
    StatletRequest,
)
from xlregress.reports.request import Variable

STATLET, CALIBRATION = "Statlet Report…", "Calibration Report…"
UNKNOWNS = [["Tap", 5.0, 5.2, 1.0], ["=Well", 9.0, None, 10.0], ["Drain", 30.0, 31.0, 1.0]]
WEIGHTS = [["Weight"], *([1.0 + row % 3] for row in range(10))]


@pytest.fixture
def sheet(calc):
    put_data(calc)
    calc.select("A3")
    return calc


def make(calc, command, fields):
    """The message that follows OK, if any."""
    assert calc.choose(command) == command.rstrip("…")
    defaults = {"Weights": "None", "Through the origin": False, "Confidence %": "95"}
    defaults["Order"] = "2 (quadratic)" if command == STATLET else "1 (line)"
    defaults["Y transform"] = "None"
    calc.fill_in({**defaults, **fields})
    return calc.press("OK")


def data_of(calc, x=X, x_format="General"):
    title = calc.ask("document.getTitle()")
    return {
        "y": Variable(cells=Range(Y, 1, [2])),
        "x": Variable(cells=Range(x, 1, [1]), number_format=x_format),
        "source": f"{title}: Y in Sheet1.B1:B11, X in Sheet1.A1:A11",
    }


def assert_holds(calc, name, report):
    """Every value of the report's own file is in the same cell of the new sheet."""
    [written] = openpyxl.load_workbook(io.BytesIO(report.workbook(name)), data_only=True)
    shown = calc.used_cells(name)
    numbers = 0
    for row in written.iter_rows():
        for cell in row:
            if cell.value not in (None, "") and not cell.is_date:
                is_number = cell.data_type == "n"
                numbers += is_number
                want = pytest.approx(cell.value, rel=1e-12) if is_number else cell.value
                assert shown[cell.row - 1][cell.column - 1] == want, cell.coordinate
    assert numbers > 100


def sheet_names(calc):
    return list(calc.ask("document.Sheets.getElementNames()"))


def test_the_statlet_report_from_the_data_around_the_cursor(sheet):
    before = sheet.used_cells("Sheet1")
    assert make(sheet, STATLET, {}) is None
    assert sheet.ask("sheet.getName()") == "Regression"
    assert_holds(sheet, "Regression", report_for(StatletRequest(**data_of(sheet))))
    assert sheet.used_cells("Sheet1") == before
    assert sheet.documents() == []


@pytest.mark.parametrize("extension", ["ods", "xlsx"])
def test_charts_are_live_and_survive_saving(sheet, tmp_path, extension):
    make(sheet, STATLET, {})
    sheet.save(path := str(tmp_path / f"report.{extension}"))
    made = sheet.charts()
    sheet.open(path)
    pairs = {(x, y) for [x], [y] in zip(X[1:], Y[1:], strict=True)}
    for charts in (made, sheet.charts()):
        assert len(charts) >= 5
        assert pairs <= {point for series in charts[0] for point in zip(*series, strict=True)}
        drawn = [values for chart in charts for series in chart for values in series]
        assert all(any(map(math.isfinite, values)) for values in drawn)
    assert sheet.ask("{place.Sheet for place in sheet.Charts[0].Ranges}") == {1}
    for row, values in enumerate(sheet.used_cells("Regression")):
        if Y[-1][0] in values:
            sheet.do(f"sheet[{row}, {values.index(Y[-1][0])}].setValue(99)")
    assert any(99 in values for series in sheet.charts()[0] for values in series)


def test_charts_sit_where_the_reports_own_file_has_them(sheet, tmp_path):
    own_file = tmp_path / "report.xlsx"
    own_file.write_bytes(report_for(StatletRequest(**data_of(sheet))).workbook("Regression"))
    corners = "(s.Position.X, s.Position.Y, s.Size.Width, s.Size.Height)"
    places = f"[(s.Anchor.AbsoluteName, *{corners}) for s in sheet.DrawPage]"
    make(sheet, STATLET, {})
    added = sheet.ask(places)
    sheet.open(str(own_file))
    for (anchor, *corner), (own_anchor, *own_corner) in zip(added, sheet.ask(places), strict=True):
        assert anchor == own_anchor
        assert corner == pytest.approx(own_corner, abs=10)  # hundredths of a millimetre


def test_the_report_prints_one_page_wide_and_leaves_other_sheets_as_they_print(sheet):
    make(sheet, STATLET, {})
    styles = "document.StyleFamilies['PageStyles']"
    widths = sheet.ask(f"[{styles}[each.PageStyle].ScaleToPagesX for each in document.Sheets]")
    assert widths == [0, 1]


def test_options_and_further_ranges_reach_the_statlet_report(sheet):
    sheet.put("D1", WEIGHTS)
    sheet.put("F1", [[3.0, 2.0], [7.5, None]])
    fields = {
        "Order": "1 (line)",
        "Weights": "From cells",
        "Weight cells": "D1:D11",
        "New weights": "G1",
        "Predict at X": "$Sheet1.$F$1:$F$2",
        "Confidence %": "99,5",
        "Y transform": "Square root",
        "Through the origin": True,
    }
    assert make(sheet, STATLET, fields) is None
    request = StatletRequest(
        **data_of(sheet),
        order=1.0,
        weights=Range(WEIGHTS, 1, [4]),
        new_weights=2.0,
        new_x=Range([[3.0], [7.5]], 1, [6]),
        confidence=99.5,
        y_transform="sqrt",
        intercept=False,
    )
    assert_holds(sheet, "Regression", report_for(request))


def test_the_calibration_report_with_unknowns_on_another_sheet(sheet):
    sheet.do("document.Sheets.insertNewByName('Run 1', 1)")
    sheet.put("Run 1.A1", UNKNOWNS)
    sheet.define("who", "$'Run 1'.$A$1:$A$3")
    fields = {
        "Unknowns": "$'Run 1'.B1:C3",
        "Their names": "who",
        "Their dilutions": "'Run 1'!D1:D3",
        "Weights": "1/x",
    }
    assert make(sheet, CALIBRATION, fields) is None
    request = CalibrationRequest(
        **data_of(sheet),
        readings=Range([row[1:3] for row in UNKNOWNS], 1, [2, 3]),
        names=[row[:1] for row in UNKNOWNS],
        dilution=[row[3:] for row in UNKNOWNS],
        weights="1/x",
    )
    assert_holds(sheet, "Calibration", report_for(request))


def test_a_label_follows_the_range_that_it_continues(sheet):
    sheet.choose(CALIBRATION)
    assert ("Only rows where", "… the label is") in pairwise(sheet.fields())


def test_a_second_report_gets_its_own_sheet_and_the_same_options(sheet):
    make(sheet, STATLET, {"Order": "3 (cubic)"})
    sheet.select("Sheet1.B2")
    sheet.choose(STATLET)
    assert sheet.fields()["Order"] == "3 (cubic)"
    sheet.fill_in({"Y values": "B:B", "X values": "A:A"})
    assert sheet.press("OK") is None
    assert sheet_names(sheet) == ["Sheet1", "Regression", "Regression 2"]


@pytest.mark.parametrize(
    ("selection", "y", "x"),
    [("A3", "B1:B11", "A1:A11"), ("A2:B6", "B2:B6", "A2:A6"), ("H20", "", "")],
)
def test_the_proposal_and_cancelling(sheet, selection, y, x):
    sheet.select(selection)
    sheet.choose(STATLET)
    fields = sheet.fields()
    assert (fields["Y values"], fields["X values"]) == (y, x)
    assert sheet.press("Cancel") is None
    assert sheet_names(sheet) == ["Sheet1"]


@pytest.mark.parametrize(
    ("fields", "reason"),
    [
        ({"X values": ""}, "Give the cells for “X values”"),
        ({"Y values": "no such thing"}, "is not one range"),
        ({"Y values": "B1:B5;B7:B11"}, "is not one range"),
        ({"Y values": "$Gone.B1:B11"}, "is not one range"),
        ({"Predict at X": "5"}, "is not one range"),
        ({"Weights": "From cells"}, "Give the cells for “Weight cells”"),
        ({"Order": "7"}, "distinct"),
        ({"Confidence %": "5"}, "“Confidence %” is 5"),
    ],
)
def test_a_refusal_is_explained_and_the_dialog_keeps_its_entries(sheet, fields, reason):
    assert reason in make(sheet, STATLET, fields)
    assert sheet.press("OK") == "Statlet Report"
    assert fields.items() <= sheet.fields().items()
    assert sheet_names(sheet) == ["Sheet1"]


@pytest.mark.parametrize(("day_zero", "date1904"), [("30, 12, 1899", False), ("1, 1, 1904", True)])
def test_dates_show_as_the_same_days(sheet, day_zero, date1904):
    date = f"uno.createUnoStruct('com.sun.star.util.Date', {day_zero})"
    sheet.do(f"document.setPropertyValue('NullDate', {date})")
    for row, [day] in enumerate(X[1:], 2):
        sheet.type(f"A{row}", f"2024-03-{day:02.0f}")
    data = data_of(sheet, sheet.read("A1:A11"), "yyyy-mm-dd")
    assert make(sheet, STATLET, {}) is None
    assert_holds(sheet, "Regression", report_for(StatletRequest(**data, date1904=date1904)))
    texts = sheet.ask("{cell.String for cell in sheet.queryContentCells(2).Cells}")
    assert {"2024-03-01", "2024-03-09"} <= texts


def test_dates_counted_from_another_day_are_refused(sheet):
    date = "uno.createUnoStruct('com.sun.star.util.Date', 1, 1, 1900)"
    sheet.do(f"document.setPropertyValue('NullDate', {date})")
    sheet.type("A2", "2024-03-01")
    assert "counts dates" in make(sheet, STATLET, {})


@pytest.mark.parametrize(
    "obstacle", ["document.protect('')", "document.setPropertyValue('CalcAsShown', True)"]
)
def test_where_a_sheet_cannot_be_added_the_report_opens_on_its_own(sheet, obstacle):
    sheet.do(obstacle)
    request = StatletRequest(**data_of(sheet))
    assert make(sheet, STATLET, {}) is None
    assert sheet_names(sheet) == ["Sheet1"]
    sheet.turn_to("Regression")
    assert_holds(sheet, "Regression", report_for(request))


def test_data_that_waits_for_a_manual_recalculation_is_calculated_first(sheet):
    sheet.type("B11", "=D1")
    sheet.do("document.enableAutomaticCalculation(False)")
    sheet.put("D1", Y[-1:])
    assert make(sheet, STATLET, {}) is None
    assert_holds(sheet, "Regression", report_for(StatletRequest(**data_of(sheet))))


HIDE = "cells('{}').Rows.setPropertyValue('IsVisible', False)"
FILTER = """(
    rule := cells('A1:B11').createFilterDescriptor(True),
    rule.setFilterFields([uno.createUnoStruct(
        'com.sun.star.sheet.TableFilterField',
        Connection=uno.Enum('com.sun.star.sheet.FilterConnection', 'AND'),
        Operator=uno.Enum('com.sun.star.sheet.FilterOperator', 'LESS'),
        Field=0, IsNumeric=True, NumericValue=5, StringValue='',
    )]),
    rule.setPropertyValue('ContainsHeader', True),
    cells('A1:B11').filter(rule),
)"""


@pytest.mark.parametrize(
    ("step", "is_told"),
    [(HIDE.format("A4:A5"), True), (FILTER, True), (HIDE.format("A12:A20"), False)],
    ids=["hidden", "filtered", "empty rows hidden"],
)
def test_the_report_says_when_it_used_hidden_rows(sheet, step, is_told):
    sheet.do(step)
    assert make(sheet, STATLET, {"Y values": "B1:B20", "X values": "A1:A20"}) is None
    texts = [str(cell).lower() for row in sheet.used_cells("Regression") for cell in row]
    assert any("hidden" in text for text in texts) == is_told


def test_two_analytes_are_queried_as_one_curve_and_fitted_as_groups(sheet):
    rows = [
        [name, float(x), slope * x + (-1) ** x / 10]
        for name, slope in (("A", 10), ("B", 20))
        for x in range(1, 6)
    ]
    sheet.put("H1", [["Analyte", "Conc", "Area"], *rows])
    data = {"Signals (Y)": "J1:J11", "Standards (X)": "I1:I11"}
    assert '"A" and "B", which follow different curves' in make(sheet, CALIBRATION, data)
    assert sheet.press("Cancel") is None
    assert sheet_names(sheet) == ["Sheet1"]
    assert make(sheet, CALIBRATION, {**data, "Groups": "H1:H11"}) is None
    assert "Calibration by group" in sheet.used_cells("Calibration")[0]


def test_a_footer_with_no_x_is_no_unknown(sheet):
    standards = [[f"S{x}", x, x / 10] for x in (1.0, 2.0, 4.0, 8.0)]
    sheet.put("H1", [["Name", "Dose", "Signal"], *standards, ["Path length", None, 0.37]])
    assert make(sheet, CALIBRATION, {"Signals (Y)": "J1:J6", "Standards (X)": "I1:I6"}) is None
    cells = [cell for row in sheet.used_cells("Calibration") for cell in row]
    assert pytest.approx(3.7) not in cells
    assert any("give them names" in str(cell) for cell in cells)


def test_the_method_comparison_takes_typed_deviations_and_levels_from_cells(sheet):
    sheet.put("F1", [[3.0], [7.5]])
    sheet.choose("Method Comparison…")
    fields = {"Method": "Deming", "SD of Y": "0.4", "SD of X": "0.2", "Decision levels": "F1:F2"}
    sheet.fill_in({"Confidence %": "95", **fields})
    assert sheet.press("OK") is None
    request = ComparisonRequest(
        **data_of(sheet), method="deming", sd_y=0.4, sd_x=0.2, at=[[3.0], [7.5]]
    )
    assert_holds(sheet, "Comparison", REPORTS["comparison"].make(request))


def test_the_shelf_life_report_takes_its_batches_from_cells(sheet):
    sheet.put("D1", lots := [["Lot"], *(["AB"[row % 2]] for row in range(10))])
    sheet.choose("Shelf Life…")
    sheet.fill_in({"Confidence %": "95", "Groups": "D1:D11", "Upper limit": "30"})
    assert sheet.press("OK") is None
    request = ShelfLifeRequest(**data_of(sheet), by=Range(lots, 1, [4]), upper=30.0)
    assert_holds(sheet, "Shelf life", REPORTS["shelf_life"].make(request))
