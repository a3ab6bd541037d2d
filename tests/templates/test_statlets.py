"""Both polynomial templates. Expected values come from `evaluate`."""

import math
import random
import re

import numpy as np
import pytest

from tests.templates.opened import (
    FIRST_ROW,
    InVba,
    Viewer,
    assert_refused,
    assert_same,
    column_of,
)
from xlregress.formulas import evaluate

PORTABLE, WITH_ADDIN = "polynomial-statlet-portable", "polynomial-statlet"
RESULTS = ["coefficient_table", "statistics", "anova", "order_table", "predictions", "residuals"]


@pytest.fixture(scope="module", params=[PORTABLE, WITH_ADDIN])
def name(request):
    return request.param


@pytest.fixture
def sheet(open_in_calc, name):
    return open_in_calc(name)


def curve(count, seed=1):
    draw = random.Random(seed)
    x = [round(draw.uniform(-3, 9), 1) for _ in range(count)]
    return x, [4 + 2 * v - 0.3 * v * v + draw.gauss(0, 0.5) for v in x]


def test_the_chart_gives_the_equation_unless_its_digits_would_mislead(sheet):
    x, y = np.array([1, 2, 3, 4, 5]), [1.1, 4.3, 8.7, 16.4, 24.6]
    sheet.paste(data_x=x.tolist(), data_y=y)
    (c, b, a), (squares,), *_ = np.polyfit(x, y, 2, full=True)
    r_squared = f"R² = {1 - squares / (5 * np.var(y)):.5f}"
    assert sheet.charts()[0].names[1] == f"y = −{-a:g} + {b:g} x + {c:g} x², {r_squared}"
    sheet.paste(data_x=(x + 45_000).tolist())
    assert sheet.charts()[0].names[1] == f"Fitted, {r_squared}"


def test_the_charts_legend_follows_the_model(open_in_calc):
    sheet = open_in_calc(WITH_ADDIN)
    sheet.paste(data_x=[1, 2, 3], data_y=[1, 2, 4])
    sheet.set(order=1, through_origin="yes")
    legend = sheet.charts()[0].names[1]  # Σxy = 17, Σx² = 14 and Σy² = 21
    assert legend == f"y = {17 / 14:g} x, R² (uncentred) = {17**2 / 14 / 21:.5f}"
    sheet.set(through_origin="no", y_transform="ln")
    assert re.fullmatch(r"Fitted, R².* = 1", sheet.charts()[0].names[1])


def assert_matches_the_functions(sheet, name, x=None, y=None, digits=9, floor=1e-12):
    assert sheet.status.startswith(("Ready", "Check")), sheet.status
    above = [[None]] * (FIRST_ROW - 2)
    x, y = x or sheet.column("data_x"), y or sheet.column("data_y")
    data = [[*above, ["Y"], *column_of(y)], [*above, ["X"], *column_of(x)]]
    order, confidence, k = (sheet.value(one) for one in ("order", "confidence", "mean_of_k"))
    model = []
    if name == WITH_ADDIN:
        model = [
            sheet.value(one) for one in ("weights", "through_origin", "y_transform", "x_transform")
        ]
        model[1] = model[1] != "yes"

    def same(table, expected):
        assert_same(sheet.table(table), expected, digits, floor)

    coefficients = evaluate("POLYFIT_TABLE", *data, order, confidence, *model)[1:]
    assert_same(
        [row[1:] for row in sheet.table("coefficient_table")],
        [row[1:] for row in coefficients],
        digits,
        floor,
    )
    same("coefficients", [row[1:2] for row in coefficients])
    statistics = evaluate("POLYFIT_STATS", *data, order, *model)[1:]
    if name == PORTABLE:
        statistics = [row for row in statistics if not row[0].startswith("Durbin-Watson P")]
    same("statistics", [row[1:] for row in statistics])
    same("anova", evaluate("ANOVA_TABLE", *data, order, *model)[1:])
    same("order_table", evaluate("ORDER_TABLE", *data, order, *model)[1:])
    new_x = sheet.table("new_x")
    limits = (
        evaluate("PREDICT_LIMITS", *data, new_x, order, confidence, k, *model)[1:] if new_x else []
    )
    same("predictions", limits)
    residuals = evaluate("RESIDUAL_TABLE", *data, order, *model)[1:]
    shown = [row for row in sheet.table("residuals") if row[1] != ""]
    assert_same(shown, [row for row in residuals if row[1] != ""], digits, floor)
    same("unusual_residuals", evaluate("UNUSUAL_RESIDUALS", *data, order, None, *model)[1:16])
    if name == WITH_ADDIN:
        findings = evaluate("REGCHECK", *data, order, *model)
        same("findings", findings)
        assert sheet.status.startswith("Ready") == (findings[-1] == ["Nothing else stands out."])
        if order:
            same("transforms", evaluate("TRANSFORM_TABLE", *data, order)[1:6])


def test_stored_values_are_right_before_any_recalculation(name):
    assert_matches_the_functions(Viewer(name), name)


@pytest.mark.parametrize(("count", "order"), [(500, 8), (60, 3), (5, 2), (4, 2), (9, 1), (7, 0)])
def test_more_rows_or_fewer(sheet, name, count, order):
    x, y = curve(count)
    sheet.paste(data_x=x, data_y=y, new_x=[0, None, 2.5, 40])
    sheet.set(order=order, confidence=99, mean_of_k=3)
    assert_matches_the_functions(sheet, name)


def test_gaps_and_missing_marks_are_left_out_and_counted(sheet, name):
    x, y = curve(30)
    x[0] = y[0] = x[7] = y[7] = x[3] = y[11] = None
    y[14], y[15], y[16], x[17] = "NA", " ", "n/a", "-"
    sheet.paste(data_x=x, data_y=y)
    sheet.type(f"Data!B{FIRST_ROW + 20}", "=NA()")
    y[20] = y[14] = y[15] = y[16] = x[17] = None
    assert_matches_the_functions(sheet, name, x, y)
    assert "21 points. Incomplete rows left out: 7." in sheet.status


def test_deleted_inserted_and_moved_rows(sheet, name):
    x, y = curve(20)
    sheet.paste(data_x=x, data_y=y)
    for row in (10, 0):
        sheet.delete_rows("Data", FIRST_ROW + row)
        del x[row], y[row]
    sheet.insert_row("Data", FIRST_ROW)
    sheet.put(f"Data!A{FIRST_ROW}", [[1.5, 7.0]])
    x, y = [1.5, *x], [7.0, *y]
    assert_matches_the_functions(sheet, name, x, y)
    move = "moveRange(cells('Data.A40').CellAddress, cells('Data.A6:B8').RangeAddress)"
    sheet.reshape(f"document.Sheets['Data'].{move}")
    gap = [None] * (40 - FIRST_ROW - len(x))
    x, y = ([None] * 3 + values[3:] + gap + values[:3] for values in (x, y))
    assert_matches_the_functions(sheet, name, x, y)

    sheet.delete_rows("Data", FIRST_ROW, 600)
    assert_refused(sheet, "No points yet", *RESULTS)
    x, y = curve(8)
    sheet.put(f"Data!A{FIRST_ROW}", list(zip(x, y, strict=True)))
    assert_matches_the_functions(sheet, name, x, y)
    sheet.reshape("document.Sheets['Data'].Columns.insertByIndex(1, 1)")
    assert_refused(sheet, "deleted or inserted", *RESULTS)
    sheet.reshape("document.Sheets['Data'].Columns.removeByIndex(0, 3)")
    assert_refused(sheet, "deleted or inserted", *RESULTS)


def test_the_charts_follow_the_data(sheet):
    x, y = curve(12)
    x[4] = None
    sheet.paste(data_x=x, data_y=y)
    fitted, residual, *others = sheet.charts()
    assert_same(fitted[0], [pair for pair in zip(x, y, strict=True) if None not in pair])
    ends = [fitted[1][0][0], fitted[1][-1][0]]
    assert ends == pytest.approx([min(fitted[0])[0], max(fitted[0])[0]])
    at = column_of([point[0] for point in fitted[1]])
    limits = evaluate("PREDICT_LIMITS", column_of(y), column_of(x), at)[1:]
    for series, column in zip(fitted[1:], (1, 4, 5, 2, 3), strict=True):
        assert_same(series, [[row[0], row[column]] for row in limits])
    table = [row for row in sheet.table("residuals") if row[1] != ""]
    assert_same(residual[0], [(row[1], row[4]) for row in table])
    for chart, along in zip(others, (1, 3, 0), strict=False):
        assert_same(chart[0], [(row[along], row[5]) for row in table])
    assert [point[1] for point in others[3][0]] == sorted(row[5] for row in table)


@pytest.mark.parametrize(
    ("unit", "offset"), [(1, 40), (1e-9, 4e-8), (1e6, -9e7), (0.01, 1e6)], ids=str
)
def test_the_axes_take_the_headings_and_the_range_of_the_data(sheet, unit, offset):
    x, y = curve(12)
    y = [offset + unit * value for value in y]
    sheet.paste(data_x=[2000 + value for value in x], data_y=y)
    sheet.put("Data!A5", [["Year", "Chlorine (%)"]])
    fitted, residual, *_ = sheet.charts()
    assert (fitted.titles, residual.titles) == (["Year", "Chlorine (%)"], ["Year", "Residual"])
    assert_same(fitted[0], [[2000 + a, b] for a, b in zip(x, y, strict=True)], floor=0)
    drawn = [point[1] for series in fitted for point in series]
    assert max(drawn) - min(drawn) > (float(fitted.ticks[1][-1]) - float(fitted.ticks[1][0])) / 2


def test_an_axis_of_dates(sheet):
    sheet.paste(data_x=[45300, 45310, 45330, 45340, 45350], data_y=[1, 3, 2, 5, 4])
    sheet.set(show_x_as="date")
    assert sheet.charts()[0].ticks[0][::5] == ["2024-01-09", "2024-02-28"]


BENT = [1.0, 4.1, 8.9, 16.2, 24.8, 36.1, 49.0, 63.8]
DOUBTFUL = {
    "misses by more than the repeats scatter (P = 0.039)": (
        [1, 1, 2, 2, 3, 3, 4, 4],
        [0.9, 1.1, 2.35, 2.55, 2.9, 3.1, 4.35, 4.55],
    ),
    "The residuals bend (P < 0.001)": (list(range(1, 9)), BENT),
    "A point is an outlier": (list(range(1, 9)), [1.1, 1.9, 3.05, 7, 4.9, 6.1, 6.95, 8]),
}


@pytest.mark.parametrize("doubt", DOUBTFUL)
def test_the_bar_is_not_green_over_a_poor_fit(sheet, name, doubt):
    x, y = DOUBTFUL[doubt]
    sheet.paste(data_x=x, data_y=y)
    sheet.set(order=1)
    assert sheet.status.startswith("Check: order 1 fitted to 8 points.")
    assert name == WITH_ADDIN or doubt in sheet.status


def test_a_list_that_is_too_long_to_print_says_so(sheet):
    assert "print" not in sheet.value("Residuals!A2")
    x, y = curve(53)
    sheet.paste(data_x=x, data_y=y)
    assert "Only the first 52 rows print" in sheet.value("Residuals!A2")


def test_everything_cleared(sheet):
    sheet.paste(data_x=[], data_y=[], new_x=[], order=[], confidence=[], mean_of_k=[])
    assert_refused(sheet, "No points yet", *RESULTS)
    assert not any(series for chart in sheet.charts() for series in chart)
    cells = [cell for row in sheet.office.used_cells("Results") for cell in row]
    assert not [cell for cell in cells if cell != "" and not is_words(cell)]


def is_words(cell):
    return isinstance(cell, str) and not cell.startswith(("#", "Err:"))


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        ({"Data!B12": "<LOD"}, "Data, row 12, column B holds text"),
        ({"Data!A6": "3,5"}, "Data, row 6, column A holds text"),
        ({"Data!B44": "*"}, "Data, row 44, column B holds text"),
        ({"Data!A506": 1, "Data!B506": 2}, "below row 505"),
        ({"Data!B90000": 2}, "below row 505"),
        ({"Data!A5": 1, "Data!B5": 2}, "row 5 is for the headings"),
        ({"Data!C8": 2}, "just right of the yellow columns"),
        ({"order": 2.5}, "Order must be a whole number"),
        ({"order": None}, "Order must be a whole number"),
        ({"order": 11}, "Order must be a whole number"),
        ({"confidence": 0.05}, "Confidence must be"),
        ({"confidence": "high"}, "Confidence must be"),
        ({"mean_of_k": 0}, "k must be"),
    ],
)
def test_bad_input_gives_a_message_and_no_number(sheet, cells, message):
    for reference, value in cells.items():
        sheet.put(reference, [[value]])
    assert_refused(sheet, message, *RESULTS)


def test_an_error_or_a_truth_value_is_no_number(sheet):
    for typed in ("=1/0", "=TRUE()"):
        sheet.type("Data!B9", typed)
        assert_refused(sheet, "row 9, column B", *RESULTS)


def test_too_few_points(sheet):
    sheet.paste(data_x=[1, 2, 3], data_y=[2, 5, 4])
    assert_refused(sheet, "Too few points.*at least 4.*gives 3", *RESULTS)
    sheet.paste(data_x=[0.3, 0.1 + 0.2, 1, 1, 1], data_y=[2, 5, 4, 6, 7])
    assert_refused(sheet, "(different|distinct) X", *RESULTS)


def test_text_among_the_x_to_predict_spares_the_fit(sheet):
    sheet.paste(new_x=[1, "two"])
    assert_refused(sheet, "New X, row 7", "predictions")
    assert len(sheet.table("coefficients")) == 3


AWKWARD = {
    "perfect line at order 2": ([0.1, 0.2, 0.3, 0.4, 0.7], [0.3, 0.6, 0.9, 1.2, 2.1], 2),
    "constant Y": ([1, 2, 3, 4, 4], [0.1] * 5, 1),
    "one X at order 0": ([2, 2, 2, 2], [1, 2, 4, 8], 0),
    "one point off a perfect line": ([1, 2, 3, 4, 5, 6], [2, 4, 6, 9, 10, 12], 1),
    "leverage 1": ([1, 1, 1, 1, 5], [1, 2, 3, 5, 9], 1),
    "identical repeats": ([1, 1, 2, 2, 3, 3], [1, 1, 5, 5, 4, 4], 1),
    "as many levels as terms": ([1, 1, 2, 2, 3, 3], [1, 2, 5, 7, 4, 4.5], 2),
    "repeats within rounding": ([0.3, 0.1 + 0.2, 1, 2, 3], [1, 1.4, 3, 4, 8], 1),
    "a large offset in Y": ([1, 2, 3, 4, 5, 6], [1e9 + v for v in (1, 3.5, 2, 7, 5.25, 9)], 1),
}


@pytest.mark.parametrize("case", AWKWARD)
def test_awkward_fits(sheet, name, case):
    x, y, order = AWKWARD[case]
    sheet.paste(data_x=x, data_y=y)
    sheet.set(order=order)
    assert_matches_the_functions(sheet, name)


def test_tiny_units(sheet, name):
    x, y = curve(20)
    sheet.paste(data_x=[v * 1e-9 for v in x], data_y=[v * 1e-12 for v in y], new_x=[2e-9])
    assert_matches_the_functions(sheet, name, floor=0)


class TestPortable:
    @pytest.fixture
    def sheet(self, open_in_calc):
        return open_in_calc(PORTABLE)

    @pytest.mark.parametrize(("count", "days_apart"), [(500, 1), (40, 600), (200, 1 / 24)])
    def test_eleven_digits_on_dates_at_order_8(self, sheet, count, days_apart):
        draw = random.Random(count)
        x = [45300 + days_apart * index for index in range(count)]
        y = [420 + 3 * math.sin(9 * index / count) + draw.gauss(0, 0.2) for index in range(count)]
        sheet.paste(data_x=x, data_y=y, new_x=[x[3] + 0.01, x[-1] + days_apart])
        sheet.format_as_dates("data_x", "new_x")
        sheet.set(order=8, show_x_as="date")
        exact = evaluate("POLYFIT_TABLE", column_of(y), column_of(x), 8)[1:]
        shown = sheet.table("coefficient_table")
        assert_same([row[1:3] for row in shown], [row[1:3] for row in exact], digits=11, floor=0)
        assert_matches_the_functions(sheet, PORTABLE)

    def test_unevenly_spread_x_is_right_or_refused(self, sheet):
        draw, refused = random.Random(4), 0
        sheet.paste(new_x=[])
        for far in (3, 30, 1e3, 1e6):
            x = [*(draw.random() for _ in range(14)), far]
            y = [math.sin(v) + draw.gauss(0, 0.05) for v in x]
            sheet.paste(data_x=x, data_y=y)
            for order in (2, 4, 8):
                sheet.set(order=order)
                if not sheet.status.startswith(("Ready", "Check")):
                    assert_refused(sheet, "too unevenly spread", *RESULTS)
                    refused += 1
                    continue
                exact = evaluate("POLYFIT_TABLE", column_of(y), column_of(x), order)[1:]
                shown = sheet.table("coefficient_table")
                assert_same([row[1:3] for row in shown], [row[1:3] for row in exact], floor=0)
        assert 0 < refused < 9

    def test_scatter_that_is_lost_in_rounding_is_not_reported(self, sheet):
        x = list(range(1, 11))
        sheet.paste(data_x=x, data_y=[round(1 / 3 + v / 7, 13) for v in x])
        sheet.set(order=1)
        assert "rounding would decide" in sheet.status
        table = sheet.table("coefficient_table")
        assert [row[1] for row in table] == pytest.approx([1 / 3, 1 / 7], rel=1e-11)
        assert {cell for row in table for cell in row[2:]} == {"n/a"}

    @pytest.mark.parametrize(
        ("x_unit", "y_unit", "x_offset", "message"),
        [
            (1, 1e-170, 0, "Change their unit"),
            (1e60, 1, 0, "Change their unit"),
            (1, 1, 1e13, "last digits"),
        ],
    )
    def test_sizes_beyond_its_arithmetic(self, sheet, x_unit, y_unit, x_offset, message):
        x, y = curve(10)
        sheet.paste(data_x=[x_offset + v * x_unit for v in x], data_y=[v * y_unit for v in y])
        assert_refused(sheet, message, *RESULTS)


class TestWithAddin:
    @pytest.mark.parametrize(
        "settings",
        [
            {"order": 10},
            {"y_transform": "ln", "x_transform": "sqrt", "order": 1},
            {"weights": "1/y^2", "y_transform": 0.5},
            {"through_origin": "yes", "order": 3},
        ],
    )
    def test_models(self, open_in_calc, settings):
        sheet = open_in_calc(WITH_ADDIN)
        sheet.set(**settings)
        assert_matches_the_functions(sheet, WITH_ADDIN)

    def test_a_refusal_gives_its_reason_and_the_row_on_the_sheet(self, open_in_calc):
        sheet = open_in_calc(WITH_ADDIN)
        sheet.set(x_transform="ln")
        assert_refused(sheet, f"^X, row {FIRST_ROW}", *RESULTS)
        assert "_" not in sheet.status

    @pytest.mark.slow
    def test_through_the_vba(self):
        sheet = InVba(WITH_ADDIN)
        x, y = curve(45)
        y[3] = x[9] = None
        sheet.put("data_x", list(zip(x, y, strict=True)))
        sheet.set(order=3)
        assert_matches_the_functions(sheet, WITH_ADDIN, x, y)
