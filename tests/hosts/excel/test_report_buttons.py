"""The report buttons. The copy of a sheet with charts is the harness's stand-in."""

import csv

import pytest

from tests.support import ooxml
from tests.support.needs import shared
from tests.support.vba import ACCEPT, CANCEL, NO, YES, Excel
from tests.support.vba_windows import CALL_FAILED
from xlregress.hosts import reports
from xlregress.reports.kinds import CalibrationRequest


def test_the_report_arrives_as_a_new_sheet(excel, made, tmp_path):
    before = excel.rows("A1:F10")
    excel.choose("order", "1 (line)")
    assert excel.click("statlet", ACCEPT, ACCEPT) == ""
    assert [default for _, default in excel.questions] == ["B1:B6", "A1:A6"]
    assert (excel.books, excel.sheets) == (["Book1"], ["Sheet1", "Regression"])
    assert pytest.approx(0.6) in excel.filled_cells()
    assert pytest.approx(2.2) in excel.filled_cells()
    assert any("Sheet1!B1:B6" in str(cell) for cell in excel.filled_cells())
    assert excel.rows("Sheet1!A1:F10") == before
    assert not excel.files_opened[0].parent.exists()
    (tmp_path / "report.xlsx").write_bytes(made[0][1])
    assert ooxml.validate([tmp_path / "report.xlsx"]) == []


def test_the_chlorine_report(excel):
    with shared("reference/chlorine.csv").open() as file:
        rows = [[float(row["weeks"]), float(row["chlorine"])] for row in csv.DictReader(file)]
    excel.put("A1", [["weeks", "chlorine"], *rows])
    assert excel.click("statlet", ACCEPT, ACCEPT) == ""
    cells = excel.filled_cells()
    # The quadratic as printed for Smith and Dubey's data, to six digits.
    for estimate in (0.540367, -0.00826602, 0.000117085):
        assert pytest.approx(estimate, rel=5e-6) in cells


@pytest.mark.parametrize(
    ("statements", "is_said"),
    [
        (['Range("A1:B6").AutoFilter 2, "<5"'], True),
        (["Rows(2).Hidden = True", "ActiveSheet.Protect"], True),
        (["Rows(1).Hidden = True", "Rows(8).Hidden = True"], False),
    ],
)
def test_a_report_says_when_it_used_hidden_or_filtered_rows(excel, statements, is_said):
    excel.enter("B9", "=NA()")
    excel.do(*statements)
    assert excel.click("statlet", "B1:B9", "A1:A9") == ""
    assert any("hidden or filtered" in str(cell) for cell in excel.filled_cells()) == is_said


def test_a_second_report_gets_a_name_of_its_own(excel):
    excel.do('Worksheets.Add(, Worksheets(1)).Name = "REGRESSION"', "Worksheets(1).Activate")
    excel.click("statlet", ACCEPT, ACCEPT)
    excel.click("statlet", "Sheet1!B1:B6", "Sheet1!A1:A6")
    assert excel.sheets == ["Sheet1", "REGRESSION", "Regression 2", "Regression 3"]


@pytest.mark.parametrize(
    ("selection", "y", "x"),
    [
        ("B3", "B1:B6", "A1:A6"),
        ("C3", "C1:C6", "A1:A6"),
        ("B2:C5", "C2:C5", "B2:B5"),
        ("C2:C6,A2:A6", "C2:C6", "A2:A6"),
        ("A:B", "B:B", "A:A"),
        ("H20", "", ""),
    ],
)
def test_y_and_x_are_proposed_from_the_selection(excel, selection, y, x):
    excel.put("C1", [["other"], [7], [8], [9], [9], [12]])
    excel.select(selection)
    excel.click("statlet", "B1:B6", CANCEL)
    assert [default for _, default in excel.questions] == [y, x]


def test_a_protected_sheet_still_gets_a_proposal_and_a_report(excel):
    excel.do("ActiveSheet.Protect")
    excel.click("statlet", ACCEPT, ACCEPT)
    assert excel.sheets == ["Sheet1", "Regression"]


def test_proposals_follow_the_reference_style_on_screen(excel):
    excel.reference_style = -4150
    excel.click("statlet", CANCEL)
    assert excel.questions[0][1] == "R1C2:R6C2"


def test_whole_columns_give_the_same_report(excel, made):
    excel.put("F40", [["a note"]])
    excel.click("statlet", "B:B", "A:A")
    assert list(made[0][0].y.cells.cells) == [("signal",), (2,), (4,), (5,), (4,), (5,)]
    assert excel.sheets == ["Sheet1", "Regression"]


def test_a_report_is_told_of_dates_and_their_epoch(excel, made):
    excel.cells("A2:A6").vba_set("NumberFormat", "yyyy-mm-dd")
    excel.do("ActiveWorkbook.Date1904 = True")
    excel.click("statlet", ACCEPT, ACCEPT)
    [(request, _)] = made
    assert (request.x.number_format, request.y.number_format) == ("yyyy-mm-dd", "General")
    assert request.date1904


def test_a_calibration_is_a_line_with_named_and_diluted_unknowns(excel, made):
    excel.put("B2", [[2.01], [3.98], [6.02], [7.98], [10.01]])  # exactly 2·x by least squares
    excel.put("D1", [["river", 4.9, 5.1, 10], ["=tap", 7, None, 1]])
    excel.choose("names", True)
    excel.choose("dilution", True)
    assert excel.click("calibration", ACCEPT, ACCEPT, "E1:F2", "D1:D2", "G1:G2") == ""
    [(request, _)] = made
    assert isinstance(request, CalibrationRequest)
    assert request.order == 1
    assert excel.sheets == ["Sheet1", "Calibration"]
    for expected in ("river", "=tap", pytest.approx(25), pytest.approx(3.5)):
        assert expected in excel.filled_cells()


def test_a_calibration_needs_no_unknowns(excel):
    excel.choose("readings", False)
    assert excel.click("calibration", ACCEPT, ACCEPT) == ""
    assert excel.sheets == ["Sheet1", "Calibration"]


def test_a_reading_with_no_x_is_an_unknown_only_once_it_is_named(excel):
    standards = [[f"S{x}", x, x / 10] for x in (1, 2, 4, 8)]
    excel.put("H1", [["Name", "Dose", "Signal"], *standards, ["Path length", None, 0.37]])
    excel.choose("readings", False)
    assert excel.click("calibration", "J1:J6", "I1:I6") == ""
    assert pytest.approx(3.7) not in excel.filled_cells()
    assert any("give them names" in str(cell) for cell in excel.filled_cells())
    excel.choose("names", True)
    assert excel.click("calibration", "Sheet1!J1:J6", "Sheet1!I1:I6", "Sheet1!H1:H6") == ""
    for expected in ("Path length", pytest.approx(3.7)):
        assert expected in excel.filled_cells()


def test_a_footer_labelled_in_the_column_of_x_is_refused(excel):
    excel.put("A7", [["Mean", 4]])
    excel.choose("readings", False)
    assert 'A7, holds the text "Mean"' in excel.click("calibration", ACCEPT, ACCEPT)


def test_weights_can_come_from_cells(excel, made):
    excel.put("C1", [["w"], [1], [1], [0], [2], [2]])
    excel.choose("weights", "From cells")
    assert excel.click("statlet", ACCEPT, ACCEPT, "C1:C6") == ""
    assert made[0][0].weights.cells[3] == (0,)


@pytest.mark.parametrize("replies", [[CANCEL], [ACCEPT, CANCEL], [ACCEPT, ACCEPT, CANCEL]])
def test_cancelling_ends_without_a_word(excel, replies):
    assert excel.click("calibration", *replies) == ""
    assert (excel.books, excel.sheets) == (["Book1"], ["Sheet1"])


def test_bad_data_is_named_by_its_cell(excel):
    excel.put("B4", [["<LOD"]])
    message = excel.click("statlet", ACCEPT, ACCEPT)
    assert "B4" in message
    assert "<LOD" in message
    assert excel.sheets == ["Sheet1"]


def test_several_areas_are_refused(excel):
    assert "one block" in excel.click("statlet", "B2:B3,B5:B6")


@pytest.mark.parametrize("button", ["statlet", "calibration", "why", "share", "repair"])
def test_with_no_workbook_open(excel, button):
    excel.do("ActiveWorkbook.Close False")
    assert "Open a workbook" in excel.click(button)


@pytest.mark.parametrize("button", ["statlet", "calibration", "why"])
def test_with_a_chart_selected(excel, button):
    excel.chart_selected = True
    assert "Click a cell" in excel.click(button)


@pytest.mark.parametrize(
    ("prepare", "cause"),
    [
        (lambda excel: excel.do("ActiveWorkbook.Protect , True"), "protected"),
        (lambda excel: excel.do("ActiveWorkbook.PrecisionAsDisplayed = True"), "round"),
        (lambda excel: setattr(excel.book, "name", "old.xls"), "file format"),
        (lambda excel: setattr(excel.book, "name", "export.csv"), "file format"),
        (lambda excel: setattr(excel, "copy_leaves_a_link", True), "charts"),
    ],
)
def test_a_workbook_that_cannot_take_the_report_leaves_it_open_on_its_own(excel, prepare, cause):
    prepare(excel)
    target = excel.book
    assert cause in excel.click("statlet", ACCEPT, ACCEPT)
    assert [sheet.name for sheet in target.sheets_] == ["Sheet1"]
    assert (excel.book.name, excel.sheets) == ("Report1", ["Regression"])
    assert not excel.files_opened[0].parent.exists()


def test_a_report_waits_for_calculation(excel):
    excel.awaits_calculation = True
    excel.click("statlet", CANCEL)
    assert not excel.awaits_calculation


def test_manual_calculation_is_not_overridden_without_asking(excel):
    excel.do("Application.Calculation = xlCalculationManual")
    excel.awaits_calculation = True
    excel.click("statlet", NO)
    assert excel.awaits_calculation
    excel.click("statlet", YES, CANCEL)
    assert not excel.awaits_calculation


def test_python_dying_in_the_middle_restores_the_screen(excel, monkeypatch):
    original = reports.report_workbook

    def then_die(kind, request, sheet_name):
        excel.windows.failure_in_call = CALL_FAILED
        return original(kind, request, sheet_name)

    monkeypatch.setattr(reports, "report_workbook", then_die)
    assert "not answering" in excel.click("statlet", ACCEPT, ACCEPT)


def test_an_excel_without_spills_makes_reports():
    excel = Excel(spills=False)
    excel.put("A1", [[1, 2], [2, 4], [3, 5], [4, 4], [5, 5]])
    excel.click("statlet", ACCEPT, ACCEPT)
    assert excel.sheets == ["Sheet1", "Regression"]


RUN = [
    ["Analyte", "Type", "Name", "Conc", "Area"],
    *(["A", "Std", f"S{x}", x, 10 * x + (-1) ** x / 10] for x in (1, 2, 3, 4, 5)),
    *(["B", "Std", f"S{x}", x, 20 * x + (-1) ** x / 10] for x in (1, 2, 3, 4, 5)),
    ["B", "QC", "check", 2, 50],
    ["B", "Unknown", "river", None, 60.0 - 0.02],  # on B's line, at its mean X of 3
]


def test_the_ribbon_asks_before_it_fits_qcs_and_two_analytes_as_one_curve(excel):
    excel.put("H1", RUN)
    excel.choose("readings", False)
    question = excel.click("calibration", "L1:L13", "K1:K13", NO)
    for words in ('"QC" in column "Type"', "“Sample types”", '"A" and "B"', "“Groups”"):
        assert words in question
    assert excel.sheets == ["Sheet1"]
    excel.click("calibration", "L1:L13", "K1:K13", YES)
    assert excel.sheets == ["Sheet1", "Calibration"]


@pytest.mark.parametrize("rows", ["{0}1:{0}13", "{0}:{0}"])
def test_a_whole_run_from_the_ribbon(excel, made, rows):
    excel.put("H1", RUN)
    for switch in ("calibration_by", "calibration_type", "names"):
        excel.choose(switch, True)
    assert excel.click("calibration", *map(rows.format, "LKIHJ")) == ""
    for expected in ("Analyte", "river", pytest.approx(3), "fail"):
        assert expected in excel.filled_cells()


def test_a_curve_and_standard_deviations_from_the_ribbon(excel, made):
    excel.put("C1", [["SD"], [1], [1], [2], [2], [4]])
    excel.choose("statlet_curve", "My own equation")
    assert "is empty" in excel.click("statlet")
    excel.choose("statlet_equation", "a*x^b")
    excel.choose("weights", "From cells")
    assert "“SD cells”" in excel.click("statlet", ACCEPT, ACCEPT, "C1:C6")
    excel.choose("weights", "From SDs in cells")
    assert excel.click("statlet", ACCEPT, ACCEPT, "C1:C6") == ""
    assert (made[0][0].order, made[0][0].weights) == ("a*x^b", None)


def test_groups_that_are_dates_are_named_as_dates(excel):
    excel.put(
        "H1",
        [
            [day, x, slope * x + x % 2]
            for day, slope in ((46023, 10), (46024, 20))
            for x in range(4)
        ],
    )
    excel.cells("H1:H8").vba_set("NumberFormat", "yyyy-mm-dd")
    excel.choose("statlet_by", True)
    assert excel.click("statlet", "J1:J8", "I1:I8", "H1:H8") == ""
    assert "2026-01-02" in excel.filled_cells()


def test_a_method_comparison(excel):
    # All but one pair lie on Y = 1 + 2·X, so that is the line of the median slope.
    pairs = [[x, 1 + 2 * x + (x == 6)] for x in range(1, 13)]
    excel.put("H1", [["old", "new"], *pairs])
    excel.select("H2")
    assert excel.click("comparison", ACCEPT, ACCEPT) == ""
    assert excel.sheets == ["Sheet1", "Comparison"]
    [slope] = [row for row in excel.rows("A1:Z99") if "Slope" in row]
    assert next(cell for cell in slope if isinstance(cell, float)) == pytest.approx(2)


def test_a_shelf_life_by_batch(excel):
    with shared("reference/lines/potency.csv").open() as file:
        heading, *rows = csv.reader(file)
    kept = [[batch, float(x), float(y)] for batch, x, y in rows if batch in ("b3", "b4", "b5")]
    excel.put("H1", [heading, *kept])
    excel.choose("lower", "95")
    excel.choose("shelf_life_by", True)
    assert excel.click("shelf_life", "J:J", "I:I", "H:H") == ""
    assert excel.sheets == ["Sheet1", "Shelf life"]
    # LeBlond et al. (2011), for these batches with a common slope.
    assert pytest.approx(23.4, abs=0.05) in excel.filled_cells()


def test_a_4pl_calibration(excel):
    # Each level is read once either side of 2 − 1.9/(1 + (x/6)^1.5), which is 1.05 at x = 6.
    levels = [(x, error) for x in (0.5, 1, 2, 4, 8, 16, 32, 64) for error in (-0.002, 0.002)]
    excel.put("H1", [[x, 2 - 1.9 / (1 + (x / 6) ** 1.5) + error] for x, error in levels])
    excel.put("K1", [[1.05]])
    excel.choose("calibration_curve", "4pl: four-parameter logistic curve")
    assert excel.click("calibration", "I1:I16", "H1:H16", "K1") == ""
    sample = next(row for row in excel.rows("A1:Z250") if row[0] == "Row 1")
    assert pytest.approx(6) in sample
    assert "ok" in sample
