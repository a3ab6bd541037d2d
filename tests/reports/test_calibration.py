import re
from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

from tests.reports.cases import CALIBRATIONS, X, calibration, cells, noise, report_for
from tests.reports.reading import sections, series_of, sheet_of, text_of
from xlregress.cells.ranges import Range
from xlregress.errors import Refusal
from xlregress.formulas import evaluate
from xlregress.reports.calibration import example_calibration


def summary(asked):
    return report_for(asked).summary


def results(asked):
    rows = sections(sheet_of(asked))["Results for the unknowns"]
    # Each row up to its status, which the CV of its readings may follow.
    rows = [row if isinstance(row[-1], str) else row[:-1] for row in rows[1:]]
    return {row[0]: row[1:] for row in rows if len(row) > 1}


def test_a_high_r_squared_does_not_hide_a_bad_low_standard():
    text = summary(CALIBRATIONS["wide"])
    assert "The lowest standard is 252% off although R² is 0.9989" in text
    assert "Weights fix it: with weights 1/x^2, every standard passes" in text
    assert "unweighted" in text
    assert "8 pairs used" in text
    # Under the wrong weights, the top standards look like a bend and two outliers.
    assert "Try order 2" not in text


def test_the_weights_that_are_advised_do_fix_it():
    text = summary(CALIBRATIONS["wide_weighted"])
    assert "Every non-zero standard in the fit reads back within ±15%" in text
    assert "Weights:" not in text


@pytest.mark.parametrize("weights", [None, "1/x"])
def test_one_bad_standard_is_blamed_and_not_the_weights(weights):
    text = summary(replace(CALIBRATIONS["excluded"], weights=weights))
    assert "Likely cause: Fitted without the reading of 6.5 in row 5" in text
    assert "Weights:" not in text


def test_a_result_with_no_flag_is_doubted_when_the_standards_fail():
    assert "some standards fail" in summary(CALIBRATIONS["wide"])
    assert "some standards fail" not in summary(CALIBRATIONS["wide_weighted"])


def test_an_ok_is_doubted_when_the_standards_pass_on_a_curve_of_the_wrong_shape():
    x = np.array([0, 15.6, 31.25, 62.5, 125, 250, 500, 1000])
    y = np.round(2.9 - 2.85 / (1 + (x / 220) ** 1.15), 3)
    text = summary(calibration(x, y, order=3, readings=2.3))
    assert "Every non-zero standard" in text
    assert "The sample has a result. But the curve may be wrong" in text


def test_a_lower_standard_is_advised_only_where_it_would_help():
    assert "add a lower standard" in summary(CALIBRATIONS["wide_weighted"])
    text = summary(CALIBRATIONS["wide"])
    assert "Below range: Sample 1: report as less than the limit" in text
    assert "add a lower standard" not in text


def test_a_temperature_is_not_to_be_diluted():
    text = summary(calibration(X - 10, X + noise(20) / 9, readings=cells([-5, 30])))
    assert "Sample 1: add a lower standard." in text
    assert "Sample 2: add a higher standard." in text


@pytest.mark.parametrize("middle", [0.49, 0.47])
def test_without_a_limit_in_the_range_no_sample_is_said_to_be_below_it(middle):
    """DIN 32645 gives these a limit beyond the highest standard, and none."""
    asked = calibration([1, 5, 10], [0.11, middle, 1.02], readings=cells([0.5, 0.01, 1.05]))
    assert [(row[0], row[-1]) for row in results(asked).values()] == [
        ("not reliable", status) for status in ("not quantifiable", "below range", "above range")
    ]
    assert "less than the limit" not in summary(asked)


def test_a_standard_that_is_the_limit_keeps_its_digits_in_a_bound():
    x = 1.235 * np.arange(8)
    asked = calibration(x, x + noise(8) / 99, order=2, readings=0.5, dilution=10)
    assert results(asked)["Sample 1"][0] == "< 12.35"


@pytest.mark.parametrize("dilution", [1, 3, 7, 49])
def test_the_reading_of_the_lowest_standard_is_not_below_it(dilution):
    asked = calibration([0, 0.1, 0.2, 0.3], [0, 0.7, 1.4, 2.1], readings=0.7, dilution=dilution)
    assert "below" not in summary(asked)


def test_a_line_forced_through_the_wrong_origin_is_pointed_out():
    text = summary(calibration(X, 9 + X + noise(20) / 9, intercept=False))
    assert "Origin: The curve was forced through the origin" in text


@pytest.mark.parametrize("name", CALIBRATIONS)
def test_no_report_claims_compliance(name):
    text = " ".join(map(text_of, sections(sheet_of(CALIBRATIONS[name])).values())).lower()
    assert "only advises" in text
    assert not any(word in text for word in ("complian", "complies", "validated", "conforms"))


def test_a_student_finds_the_sums_and_the_textbook_limits():
    """The formulas are those of any analytical chemistry text, worked here in numpy and scipy."""
    y = 0.1 * X + 0.01 * noise(20)
    line, dx, dy = stats.linregress(X, y), X - X.mean(), y - y.mean()
    s = line.stderr * np.sqrt(dx @ dx)
    asked = calibration(X, y, readings=[[0.80, 0.82]], dilution=10)
    rows = sections(sheet_of(asked))["The line"][:6]
    shown = {row[at]: row[at + 1] for row in rows for at in (0, 2)}
    wanted = {"Sxx": dx @ dx, "Syy": dy @ dy, "Sxy": dx @ dy, "Mean Y": y.mean(), "s": s}
    assert {name: shown[name] for name in wanted} == pytest.approx(wanted)

    x = (0.81 - line.intercept) / line.slope
    error = s / line.slope * np.sqrt(1 / 2 + 1 / 20 + (x - X.mean()) ** 2 / (dx @ dx))
    reach = stats.t.ppf(0.975, 18) * error
    *numbers, status = results(asked)["Sample 1"]
    assert numbers == pytest.approx([10 * x, 10 * reach, 10 * (x - reach), 10 * (x + reach)])
    assert status == "ok"


def test_plus_or_minus_is_labelled_and_given_only_for_even_limits():
    def heading(asked):
        return sections(sheet_of(asked))["Results for the unknowns"][0]

    asked = replace(example_calibration(), confidence=0.99)
    assert "± (99% confidence)" in heading(asked)
    assert "±" not in "".join(heading(replace(asked, method="exact")))
    assert "±" not in "".join(heading(CALIBRATIONS["log_x"]))


def test_a_sample_that_cannot_be_trusted_is_never_a_bare_number():
    found = results(example_calibration())
    assert (found["Field ditch"][0], found["Field ditch"][-1]) == ("> 10", "above range")
    assert (found["Spring"][0], found["Spring"][-1]) == ("< 0.444", "below quantitation limit")
    assert results(CALIBRATIONS["flat"])["Sample 1"][0] == "not reliable"
    turning = results(CALIBRATIONS["turning"])
    assert [(row[0], row[-1]) for row in (turning["Sample 3"], turning["Sample 4"])] == [
        ("n/a", "ambiguous"),
        ("n/a", "no solution"),
    ]


def test_range_and_limit_are_checked_before_dilution_and_bounds_are_diluted():
    found = results(replace(example_calibration(), dilution=100))
    assert found["Tap"][-1] == "ok"
    assert (found["Spring"][0], found["Field ditch"][0]) == ("< 44.4", "> 1000")


def test_a_weighted_curve_is_not_held_to_the_limit_of_an_unweighted_line():
    found = results(CALIBRATIONS["wide_weighted"])
    assert found["Sample 2"][0] == pytest.approx(3, rel=0.02)
    assert found["Sample 1"][0] == "< 1"
    assert results(CALIBRATIONS["wide"])["Sample 1"][0] == "< 100"


def test_no_quantitation_limit_is_applied_to_an_x_that_can_be_negative():
    asked = calibration(X - 10, X + noise(20) / 9, readings=5.0)
    assert results(asked)["Sample 1"][-1] == "ok"


def test_an_unknown_date_is_printed_as_a_date():
    asked = calibration(45000 + X, X + noise(20) / 999, x_format="d/m/y", readings=5.5)
    assert summary(asked).count("2023-03-20") == 3


def test_every_named_or_filled_row_of_readings_is_accounted_for():
    found = results(CALIBRATIONS["excluded"])
    assert [row[-1] for row in found.values()] == ["ok", "cannot be read", *["no reading"] * 2]
    assert list(found)[:3] == ["=A1", "101", "Sample 4"]
    assert '"<LOD"' in summary(CALIBRATIONS["excluded"])


def test_unnamed_samples_from_a_sheet_are_known_by_their_rows():
    asked = calibration(X, X + noise(20) / 9, readings=Range(cells([5, None, 7]), top=31))
    assert list(results(asked)) == ["Row 31", "Row 33"]


def test_an_excluded_standard_is_visible_and_has_no_say():
    asked = CALIBRATIONS["excluded"]
    sheet = sheet_of(asked)
    assert sections(sheet)["Back-calculated standards"][4][-1] == "excluded"
    assert ("Excluded", [4], [6.5]) in series_of(sheet, sheet._charts[0])
    y, x = (v.cells.cells[1:4] + v.cells.cells[5:] for v in (asked.y, asked.x))
    tables = report_for(asked).tables
    assert tables["CALIB_LIMITS"] == evaluate("CALIB_LIMITS", y, x, *[None] * 4, asked.blanks)
    assert tables["CALIB_WEIGHTING"] == evaluate("CALIB_WEIGHTING", y, x)


def test_unknowns_are_marked_on_the_curve_before_dilution():
    sheet = sheet_of(example_calibration())
    marks = {name: x for name, x, _ in series_of(sheet, sheet._charts[0])}
    assert marks["Unknowns"] == pytest.approx([2.9, 7.1, 4.8], abs=0.1)
    assert marks["Unknowns with no result"] == pytest.approx([0.3, 11.6], abs=0.1)


def test_relative_error_has_a_log_axis_where_the_standards_span_decades():
    assert sheet_of(CALIBRATIONS["wide"])._charts[2].x_axis.scaling.logBase == 10
    assert sheet_of(CALIBRATIONS["nitrate"])._charts[2].x_axis.scaling.logBase is None


def test_the_tables_are_the_formulas_own():
    asked = replace(CALIBRATIONS["wide_weighted"], method="exact", tolerance=0.02, dilution=2)
    data, tables = (asked.y.cells, asked.x.cells), report_for(asked).tables
    options = asked.readings, None, None, 2, "exact", "1/x^2"
    formula = evaluate("CALIB_PREDICT", *data, *options)
    assert report_for(replace(asked, tolerance=None)).tables["CALIB_PREDICT"] == formula
    assert tables["CALIB_STANDARDS"] == evaluate("CALIB_STANDARDS", *data, 1, 0.02, None, "1/x^2")
    assert tables["CALIB_LINEARITY"] == evaluate("CALIB_LINEARITY", *data, "1/x^2")
    assert tables["REGLINE_TABLE"] == evaluate("REGLINE_TABLE", *data, "1/x^2")


@pytest.mark.parametrize(
    ("options", "named"),
    [
        ({"names": cells(["one"])}, "names has 1 cell"),
        ({"dilution": -1}, "dilution"),
        ({"tolerance": 15}, "0.15"),
        ({"blanks": cells([0.1, "oops"])}, "oops"),
        ({"order": 0}, "order"),
    ],
)
def test_a_bad_option_is_refused_at_once(options, named):
    with pytest.raises(Refusal, match=named):
        report_for(replace(example_calibration(), **options))


def test_a_slip_among_the_readings_is_shown_and_gives_no_result():
    readings = [0.412, 0.418, 0.049]
    asked = replace(example_calibration(), readings=[readings], names="U", dilution=None)
    report, cv = report_for(asked), np.std(readings, ddof=1) / np.mean(readings)
    assert "Replicates differ: U (0.412, 0.418, 0.049)" in report.summary
    assert (results(asked)["U"][0], results(asked)["U"][-1]) == (
        "not reliable",
        "replicates differ",
    )
    working = sections(sheet_of(asked))["How the unknowns were calculated"][1]
    assert working[:4] == ["U", "0.412, 0.418, 0.049", pytest.approx(0.293), pytest.approx(cv)]


@pytest.mark.parametrize("name", ["nitrate", "wide", "turning", "flat", "single_point", "elisa"])
def test_a_sample_has_one_status_and_one_x_everywhere(name):
    asked = CALIBRATIONS[name]
    options = asked.order, None, asked.dilution, asked.method, asked.weights, asked.intercept
    formula = evaluate("CALIB_PREDICT", asked.y.cells, asked.x.cells, asked.readings, *options)
    heading, *rows = report_for(asked).tables["RESULTS"]
    assert heading[:5] == ["Sample", "X", "Lower", "Upper", "Status"]
    assert [row[1:5] for row in rows] == [[row[2], *row[4:]] for row in formula[1:]]
    assert [row[-1] for row in results(asked).values()] == [row[-1] for row in formula[1:]]


def test_one_standard_through_the_origin_covers_the_range_from_zero():
    asked = calibration([10, 10], [0.49, 0.51], intercept=False, readings=cells([0.48, -0.1, 0.6]))
    assert [row[0] for row in results(asked).values()] == [pytest.approx(9.6), "< 0", "> 10"]


def test_a_sample_above_the_standards_that_pass_is_bounded_by_the_highest_of_those():
    x = np.repeat([1.0, 2, 4, 8, 16], 2)
    y = x * [1, 1.01, 1, 0.99, 1.01, 1, 1, 0.99, 1.3, 0.7]
    asked = calibration(x, y, weights="1/x^2", readings=cells([12, 30]), dilution=10)
    assert [(row[0], row[-1]) for row in results(asked).values()] == [
        ("> 80", "above quantitation limit"),
        ("> 80", "above range"),
    ]
    assert "The upper limit is 8," in summary(asked)


def test_the_limit_applied_is_for_each_samples_own_number_of_readings_and_leads_the_others():
    asked = replace(
        example_calibration(), readings=[[0.3, None], [0.3, 0.3]], names=None, dilution=1
    )
    limits = (
        evaluate("CALIB_LIMITS", asked.y.cells, asked.x.cells, None, None, None, m)[4][1]
        for m in (1, 2)
    )
    label, text = sections(sheet_of(asked))["Detection and quantitation limits"][0]
    assert label == "Quantitation limit applied"
    assert text.startswith("{:.3g} for one reading and {:.3g} for the mean of 2".format(*limits))


@pytest.mark.parametrize(("start", "x_format"), [(45000, "d/m/y"), (0.4, "h:mm")])
def test_nothing_is_said_of_diluting_or_quantifying_a_date_or_time(start, x_format):
    x = start + (X if start > 1 else X / 96)
    asked = calibration(x, X + noise(20) / 9, x_format=x_format, readings=cells([-5, 5, 30]))
    text = " ".join(map(text_of, sections(sheet_of(asked)).values())).lower()
    assert not re.search("dilut|quanti|concentrate", text)


def test_an_age_is_not_to_be_diluted():
    text = summary(calibration(X, X + noise(20) / 9, x_name="Months", readings=cells([-5, 30])))
    assert not re.search("dilut|[Qq]uanti|concentrate", text)


def test_sixty_unknowns_are_drawn_clear_of_the_standards():
    asked = replace(example_calibration(), names=None, dilution=None)
    sheet = sheet_of(replace(asked, readings=cells(np.linspace(0.1, 0.8, 60))))
    drawn = {name: (x, y) for name, x, y in series_of(sheet, sheet._charts[0])}
    x, y = drawn["Unknowns (X only)"]
    assert len(x) == 60
    assert min(y) > 1.04 * max(drawn["Standards"][1])


def test_a_failing_qc_is_the_next_step_where_the_curve_is_sound():
    asked = replace(example_calibration(), nominal=[2.0, None, None, None, None])  # Tap is 2.9
    assert "What to try next: The curve passes its tests. Make up" in summary(asked)


def test_a_weighted_fit_prints_no_limit_from_the_scatter_of_an_unweighted_line():
    asked = replace(CALIBRATIONS["wide_weighted"], blanks=cells([0.001, 0.002, 0.003]))
    slope = np.polyfit(report_for(asked).x.values, report_for(asked).y.values, 1)[0]
    rows = sections(sheet_of(asked))["Detection and quantitation limits"][3:-1]
    assert [x for _, x in rows] == pytest.approx([0.0033 / slope, 0.01 / slope])


@pytest.mark.parametrize(
    ("x", "unknown_rows", "left_out"),
    [
        ([1, 2, 3, 4, 5, None, None], [7, 8], "none"),
        ([None, 1, 2, 3, 4, 5, "NA"], [2, 8], "none"),
        ([1, None, None, None, None, 4, 5], [3, 4, 5, 6], "none"),
        ([1, None, None, None, 4, 5, None], [8], "3"),
    ],
)
def test_readings_with_no_x_are_unknowns_but_for_a_short_gap(x, unknown_rows, left_out):
    y = np.array([1.1, 2, 2.9, 4, 5.2, 5.9, 7.1])
    known = [at for at, value in enumerate(x) if isinstance(value, int)]
    slope, intercept = np.polyfit([x[at] for at in known], y[known], 1)
    report = report_for(calibration(x, y))
    assert {name: found for name, found, *_ in report.tables["RESULTS"][1:]} == pytest.approx(
        {f"Row {row}": (y[row - 2] - intercept) / slope for row in unknown_rows}
    )
    assert f"; {left_out} left out." in report.summary
    assert f"taken as an undiluted unknown: Row {unknown_rows[0]}" in report.summary


@pytest.mark.parametrize("replicates", [(2, 3, 3, 3), (5, 6, 6, 6), (3, 3, 1, 3)])
def test_replicates_under_one_x_are_not_presumed_unknowns(replicates):
    x = [None if at else x for x, count in enumerate(replicates, 1) for at in range(count)]
    y = np.repeat([1.1, 2, 2.9, 4], replicates)
    said = summary(calibration(x, y))
    assert f"4 pairs used, with X from 1 to 4; {sum(replicates) - 4} left out." in said
    assert "no X is taken" not in said


@pytest.mark.parametrize(
    ("x", "blank_x"), [([1, 2, None, 4, 5], None), ([1, 2, 3, 4, None], "missing")]
)
def test_readings_that_are_left_out_are_pointed_out_as_possible_unknowns(x, blank_x):
    said = summary(calibration(x, [1.1, 2, 2.9, 4, 5.2], blank_x=blank_x))
    assert f"Left out, X is blank: row {x.index(None) + 2}" in said
    assert "Unknowns: None were given. If the readings with no X" in said


@pytest.mark.parametrize(("reading", "left_out"), [(2.5, "none"), (2.6, "1")])
def test_unknowns_picked_from_y_are_not_left_out_and_standards_stay(reading, left_out):
    """With another reading at that address, the unknowns are on another sheet."""
    picked = Range([[4.0], [reading]], top=5, columns=[2])
    said = summary(calibration([1, 2, 3, 4, None], [1.1, 2, 2.9, 4, 2.5], readings=picked))
    assert f"4 pairs used, with X from 1 to 4; {left_out} left out." in said
