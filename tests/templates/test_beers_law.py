"""Expected values come from `evaluate`, and the sums and absorptivity from their definitions."""

import random

import pytest

from tests.templates.opened import FIRST_ROW, Viewer, assert_refused, assert_same, column_of
from xlregress.formulas import evaluate

NAME = "beers-law"
RESULTS = ["line_slope", "sum_x", "absorptivity", "unknown_results", "standard_results"]
LINE_TABLE = ["standard_count", "mean_x", "mean_y", "s_xx", "s_yy", "s_xy", "line_slope"]
LINE_TABLE += ["line_intercept", "line_s", "slope_error", "intercept_error", "correlation"]


@pytest.fixture
def sheet(open_in_calc):
    return open_in_calc(NAME)


def line(count, slope=0.08, offset=0.0):
    draw = random.Random(count)
    x = [offset + index / 2 for index in range(count)]
    return x, [0.01 + slope * (v - offset) + draw.gauss(0, 0.003) for v in x]


def assert_matches_the_functions(sheet):
    assert sheet.status.startswith(("Ready", "Check")), sheet.status
    data = [column_of(sheet.column(name)) for name in ("standard_y", "standard_x")]
    expected = evaluate("REGLINE_TABLE", *data)[1:]
    assert_same([sheet.rows(name)[0] for name in LINE_TABLE], [row[1:] for row in expected])
    limits = evaluate("CALIB_LIMITS", *data)[5:7]
    names = ("detection_limit", "quantitation_limit")
    assert_same([sheet.rows(name)[0] for name in names], [row[1:2] for row in limits])

    rows = [row for row in evaluate("RESIDUAL_TABLE", *data, 1)[1:] if row[1] != ""]
    steps = [[x, y, x * x, y * y, x * y, fitted, e] for _, x, y, fitted, e, *_ in rows]
    assert_same(sheet.table("standard_results"), steps)
    sums = [sheet.value(f"sum_{name}") for name in ("x", "y", "xx", "yy", "xy")]
    assert sums == pytest.approx([sum(row[at] for row in steps) for at in range(5)], rel=1e-12)

    typed = zip(sheet.rows("unknown_readings"), sheet.column("unknown_dilutions"), strict=True)
    shown = [row for row in sheet.table("unknown_results") if row[-1] != "no reading"]
    expected = [
        evaluate("CALIB_PREDICT", *data, [readings], 1, sheet.value("confidence"), dilution)[1]
        for readings, dilution in typed
        if any(cell != "" for cell in readings)
    ]
    assert_same([row[2:] for row in shown], expected)


def test_stored_values_are_right_before_any_recalculation():
    assert_matches_the_functions(Viewer(NAME))


@pytest.mark.parametrize(
    "standards",
    [line(24), line(3), line(9, slope=-0.08), line(8, offset=1e6), line(6, slope=0.0001)],
    ids=["full", "fewest", "falling", "far from zero", "too flat"],
)
def test_other_standards_and_unknowns(sheet, standards):
    x, y = standards
    middle = (y[0] + y[-1]) / 2
    readings = [[middle], [], [None, middle, None, middle * 1.01, 0, middle], [5], [-5]]
    sheet.paste(standard_x=x, standard_y=y, unknown_readings=readings + [[y[1]]] * 7)
    sheet.paste(unknown_dilutions=[None, 3, 12.5], unknown_names=["=A", "Lost", None, 17])
    sheet.set(confidence=90)
    assert_matches_the_functions(sheet)
    shown = sheet.table("unknown_results")
    assert [row[0] for row in shown[:4]] == ["=A", "Lost", f"Row {FIRST_ROW + 2}", 17]
    assert shown[1][2:] == [""] * 6 + ["no reading"]


def test_cells_formatted_as_dates_lose_no_digits(sheet):
    x, y = line(8, slope=1e-15, offset=45300.123)
    sheet.paste(standard_x=x, standard_y=[v * 1e-12 for v in y], unknown_readings=[1e-14])
    sheet.format_as_dates("standard_x", "standard_y", "unknown_readings")
    assert_matches_the_functions(sheet)
    slope = evaluate(
        "REGSLOPE", column_of(sheet.column("standard_y")), column_of(sheet.column("standard_x"))
    )
    assert_same(sheet.rows("line_slope"), slope, digits=11, floor=0)


def test_a_perfect_line_has_no_scatter(sheet):
    sheet.paste(standard_x=[0.1, 0.2, 0.3, 0.7], standard_y=[0.03, 0.06, 0.09, 0.21])
    sheet.paste(unknown_readings=[[0.21], [0.03]])
    assert_matches_the_functions(sheet)
    assert sheet.value("line_s") == sheet.value("line_intercept") == 0


def statuses(sheet):
    return [row[-1] for row in sheet.table("unknown_results")]


def test_the_quantitation_limit_is_dins_for_the_samples_own_readings(sheet):
    data = [column_of(sheet.column(name)) for name in ("standard_y", "standard_x")]
    one, three = (evaluate("CALIB_LIMITS", *data, None, None, None, m)[4] for m in (1, 3))
    assert sheet.value("din_quantitation_limit") == pytest.approx(one[1], rel=1e-9)
    readings = [[one[2] * 0.999], [one[2] * 1.001], [three[2] * 0.999] * 3, [three[2] * 1.001] * 3]
    sheet.paste(unknown_readings=readings)
    assert statuses(sheet) == ["below quantitation limit", "ok"] * 2


@pytest.mark.parametrize(
    ("x", "y", "readings", "status"),
    [
        (*line(9), [0.212, 0.218, 0.049], "replicates differ"),
        (*line(9), [0.412, 4.18], "replicates differ"),
        ([1, 2, 3, 4, 5], [0.1, 0.26, 0.27, 0.45, 0.47], [0.3], "not quantifiable"),
        ([-2, -1, 0, 1, 2], [0.1, 0.26, 0.27, 0.45, 0.47], [0.3], "ok"),
        ([0, 0, 5, 5], [0.01, -0.01, 0.52, 0.48], [0.02], "ok"),
        ([0, 1, 2, 4], [0, 0.25, 0.5, 1], [0.1], "below quantitation limit"),
    ],
)
def test_each_verdict_is_that_of_calib_predict(sheet, x, y, readings, status):
    sheet.paste(standard_x=x, standard_y=y, unknown_readings=[readings])
    assert statuses(sheet)[0] == status
    assert_matches_the_functions(sheet)


@pytest.mark.parametrize(
    ("x", "y"),
    [
        ([0, 5, 10, 20, 40, 80], [0.002, 0.24, 0.47, 0.91, 1.62, 2.35]),
        ([2, 4, 6, 8, 10], [0.2, 0.401, 0.598, 0.8, 0.86]),
        ([1, 2, 8], [0.2, 0.4, 0.9]),
        ([1, 2, 3, 4, 5, 6], [0.1, 0.2, 0.03, 0.4, 0.5, 0.6]),
        ([2, 4, 6, 8, 10], [0.201, 0.399, 0.601, 0.799, 0.93]),
        ([0, 2, 4, 8], [0.001, 0.199, 0.401, 0.744]),
        ([2, 2, 4, 4, 6, 6, 8, 8], [0.201, 0.199, 0.401, 0.399, 0.601, 0.599, 0.745, 0.743]),
    ],
    ids=["saturating", "the last levels off", "three", "mistyped", "7% low", "of four", "twice"],
)
def test_standards_off_a_line_are_not_ready(sheet, x, y):
    sheet.paste(standard_x=x, standard_y=y)
    assert sheet.status.startswith("Check: ")
    p = evaluate("CALIB_LINEARITY", column_of(y), column_of(x))[1][4]
    if isinstance(p, float) and p < 0.05:
        assert ("P < 0.001" if p < 0.001 else f"P = {round(p, 3)}") in sheet.status


@pytest.mark.parametrize(
    ("x", "y"),
    [
        ([1, 2, 3, 4, 20], [0.1, 0.185, 0.315, 0.41, 1.98]),  # the first four give 2.11 at 20
        ([2, 4, 6, 8, 10], [0.203, 0.398, 0.601, 0.755, 1.002]),
    ],
    ids=["a far top standard", "one in the middle"],
)
def test_a_small_miss_is_not_judged_by_the_others_line(sheet, x, y):
    sheet.paste(standard_x=x, standard_y=y)
    assert sheet.status.startswith("Ready")


def test_the_equation_and_the_unit_are_shown(sheet):
    sheet.paste(standard_x=[1, 2, 3], standard_y=[0.1 / 3 - 0.02, 0.2 / 3 - 0.02, 0.08])
    sheet.set(unit="µmol/L")
    assert sheet.status.startswith("Ready")
    assert sheet.value("equation") == "Absorbance = 0.033333 × concentration (µmol/L) − 0.02"
    assert sheet.charts()[0].names[:2] == ["Standards", "y = 0.033333 x − 0.02, R² = 1"]
    assert [chart.titles for chart in sheet.charts()] == [["Concentration (µmol/L)"]] * 2


def test_the_chart_gives_r_squared(sheet):
    sheet.paste(standard_x=[1, 2, 3], standard_y=[0.1, 0.2, 0.4])
    assert sheet.charts()[0].names[1].endswith(f"R² = {27 / 28:.5f}")  # Sxy²/(Sxx·Syy)


def test_no_molar_mass_is_left_over_from_the_example():
    assert Viewer(NAME).value("molar_mass") == ""


def test_gaps_and_deleted_rows(sheet):
    sheet.put("Standards!A8", [[None, None], [2, None], [4, "NA"]])
    sheet.delete_rows("Standards", FIRST_ROW)
    sheet.delete_rows("Unknowns", FIRST_ROW + 1)
    assert_matches_the_functions(sheet)
    assert "10 standards. Incomplete rows left out: 2." in sheet.status
    calibration, residuals = sheet.charts()
    table = sheet.table("standard_results")
    assert calibration[0] == [(row[0], row[1]) for row in table]
    assert residuals[0] == [(row[0], row[-1]) for row in table]
    assert_same(calibration[1], [[row[0], row[5]] for row in (table[0], table[-1])])
    found = sheet.table("unknown_results")
    assert len(found) == 3
    assert_same(calibration[2], [[row[4] / row[1], row[2]] for row in found])


@pytest.mark.parametrize(
    ("unit", "molar_mass", "moles_per_litre"),
    [("mol/L", None, 1), ("µmol/L", 99, 1e-6), ("umol/l", None, 1e-6), ("mg/L", 250, 4e-6)],
)
def test_molar_absorptivity(sheet, unit, molar_mass, moles_per_litre):
    sheet.set(unit=unit, molar_mass=molar_mass, path_length=0.5)
    for result, source in (("absorptivity", "line_slope"), ("absorptivity_error", "slope_error")):
        assert sheet.value(result) == pytest.approx(sheet.value(source) / 0.5 / moles_per_litre)


@pytest.mark.parametrize(
    ("setting", "need"),
    [
        ({"unit": "ppm"}, "a unit"),
        ({"unit": None}, "a unit"),
        ({"molar_mass": None}, "the molar mass"),
        ({"path_length": "1 cm"}, "the path length"),
    ],
)
def test_absorptivity_says_what_it_needs(sheet, setting, need):
    sheet.set(**{"molar_mass": 480, **setting})
    assert f"Molar absorptivity needs {need}" in sheet.status
    assert sheet.value("absorptivity") == "n/a"


@pytest.mark.parametrize(
    ("lists", "message"),
    [
        ({"standard_x": [], "standard_y": [], "unknown_readings": []}, "No standards yet"),
        ({"standard_x": [1, 2], "standard_y": [0.1, 0.2]}, "Too few standards"),
        ({"standard_x": [5] * 14}, "same concentration"),
        ({"standard_y": [0.5] * 14}, "same absorbance"),
        ({"standard_y": [0.1, "O.2", 0.3, 0.4]}, "Standards, row 7, column B"),
    ],
)
def test_unusable_standards_give_a_message_and_no_number(sheet, lists, message):
    sheet.paste(**lists)
    assert_refused(sheet, message, *RESULTS)
    assert not any(series for chart in sheet.charts() for series in chart)


def test_a_standard_past_the_last_row(sheet):
    sheet.put("Standards!B30", [[0.5]])
    assert_refused(sheet, "below row 29", *RESULTS)


@pytest.mark.parametrize(
    ("cell", "value", "message"),
    [
        ("D7", ">2", "Unknowns, row 7, column D"),
        ("B8", 0, "row 8: Dilution must be above 0"),
        ("B8", "1:10", "row 8, column B"),
        ("C18", 0.3, "below row 17"),
        ("I6", 0.3, "just right of the yellow columns"),
    ],
)
def test_unusable_unknowns_spare_the_line(sheet, cell, value, message):
    sheet.put(f"Unknowns!{cell}", [[value]])
    assert_refused(sheet, message, "unknown_results")
    assert sheet.value("line_slope") == pytest.approx(Viewer(NAME).value("line_slope"))


@pytest.mark.parametrize("unit", ["?g/L", "m*"])
def test_a_unit_is_no_pattern(sheet, unit):
    sheet.set(unit=unit, molar_mass=480)
    assert sheet.value("absorptivity") == "n/a"
    assert "needs a unit from the list" in sheet.status


def test_a_dilution_that_is_missing_or_a_ratio_gives_no_number(sheet):
    for typed in ("=NA()", "NA", "-"):
        sheet.type("Unknowns!B7", typed)
        assert_refused(sheet, "row 7, column B holds text", "unknown_results")
    in_excel = [f"={60 + parts}/1440" for parts in (100, 1500, 2000, 2500)]  # 1:100 and so on
    ratios = ("1:3", "1:10", "1:20", "1:30", "25:1", "1000:1", "100:10", "50:50", "70:30")
    for typed in (*ratios, *in_excel):
        sheet.type("Unknowns!B7", typed)
        assert_refused(sheet, "row 7: Dilution looks like a ratio", "unknown_results")
    sheet.paste(unknown_dilutions=[0.1, 0.125, 10 / 3, 0.3333])
    assert_refused(sheet, "row 6: Dilution is below 1", "unknown_results")
    sheet.set(concentrated="yes")
    assert_matches_the_functions(sheet)
    fractions = [1 / 0.9, 25 / 6, 100 / 3, 25 / 3], [50 / 15, 7 / 3, 25 / 24, 1 / 3]
    for factors in (*fractions, [1.0625, 3.125, 10.0417, 0.025], [50 / 1.0273, 5.03 / 0.3]):
        sheet.paste(unknown_dilutions=factors)
        assert_matches_the_functions(sheet)


def test_a_dilution_that_became_a_date_gives_no_number(sheet):
    # 1/10 month-first and day-first, then 1/25, 1/30 and 1/50.
    for date in ("2027;1;10", "2027;10;1", "2031;1;25", "1930;1;1", "1950;1;1"):
        sheet.type("Unknowns!B7", f"=DATE({date})")
        assert_refused(sheet, "row 7: Dilution looks like a ratio or a fraction", "unknown_results")
    for real in ([12_800, 20_000, 48_000, 50_000], [2**15, 3**10, 6**6, 1e12]):
        sheet.paste(unknown_dilutions=real)
        assert_matches_the_functions(sheet)
