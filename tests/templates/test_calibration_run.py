"""Numbers are compared with `evaluate`; verdicts follow from runs made to break one rule each."""

import numpy as np
import pytest

from tests.templates.opened import FIRST_ROW, InVba, Viewer, assert_refused, assert_same, column_of
from xlregress.errors import CellError
from xlregress.formulas import evaluate

NAME = "calibration-run"
RESULTS = ["verdict", "coefficients", "standard_results", "qc_results", "unknown_results"]
LEVELS = [1, 2, 5, 10, 20, 50, 100, 200]


@pytest.fixture
def sheet(open_in_calc):
    return open_in_calc(NAME)


def response(level, error=0.0):
    return 0.05 * level * (1 + error)


def enter_run(sheet, levels=LEVELS, errors=None, excluded=None, controls=()):
    """`errors` and `excluded` go by position; a control is its nominal value and its error."""
    errors, excluded = errors or {}, excluded or {}
    sheet.paste(
        standard_x=levels,
        standard_y=[response(x, errors.get(at, (-1) ** at / 100)) for at, x in enumerate(levels)],
        standard_include=["no" if at in excluded else None for at in range(len(levels))],
        standard_reason=[excluded.get(at) for at in range(len(levels))],
        qc_names=[],
        qc_dilutions=[],
        qc_nominal=[nominal for nominal, _ in controls],
        qc_readings=[response(*control) for control in controls],
    )


def assert_matches_the_functions(sheet):
    x, y, flags = (sheet.column(f"standard_{name}") for name in ("x", "y", "include"))
    used = [flag != "no" and "" not in pair for flag, *pair in zip(flags, x, y, strict=True)]
    data = [column_of(v for v, keep in zip(one, used, strict=True) if keep) for one in (y, x)]
    order, confidence, weights = (sheet.value(one) for one in ("order", "confidence", "weights"))
    model = [weights, sheet.value("through_origin") != "yes"]
    terms = sheet.table("coefficient_table")
    if isinstance(order, str):
        table = evaluate("CURVEFIT_TABLE", *data, order, confidence, weights)[1:]
        assert_same([[*row[:3], *row[5:7], row[7] or "ok"] for row in terms], table)
    else:
        table = evaluate("POLYFIT_TABLE", *data, order, confidence, *model)[1:]
        assert_same([row[1:7] for row in terms], [row[1:] for row in table])
    assert_same(sheet.table("weighting"), evaluate("CALIB_WEIGHTING", *data, order)[1:])
    tests = [row[:1] + row[4:] for row in sheet.table("linearity")]
    assert_same(tests, evaluate("CALIB_LINEARITY", *data, weights)[1:])

    def predicted(readings, dilution=None):
        options = [order, confidence, dilution, None, *model]
        return evaluate("CALIB_PREDICT", *data, [readings], *options)[1]

    tolerances = [sheet.value("tolerance"), sheet.value("lowest_tolerance")]
    judged = evaluate("CALIB_STANDARDS", *data, order, *tolerances, *model)[1:]
    standards = sheet.table("standard_results")
    assert_same(
        [row[:5] for row in standards if row[4] not in ("excluded", "no reading")],
        [
            ["" if cell is CellError.NA and row[1] == 0 else cell for cell in row[1:]]
            for row in judged
        ],
    )
    excluded = [row for row in standards if row[4] == "excluded"]
    assert len(excluded) == flags.count("no")
    assert_same([row[2:3] for row in excluded], [predicted([row[1]])[2:3] for row in excluded])

    def samples(prefix):
        typed = zip(
            sheet.rows(f"{prefix}_readings"), sheet.column(f"{prefix}_dilutions"), strict=True
        )
        return [predicted(*one) for one in typed if any(cell != "" for cell in one[0])]

    controls = sheet.table("qc_results")
    assert_same(
        [row[3:7] for row in controls],
        [[*one[:3], one[2] / row[1] - 1] for one, row in zip(samples("qc"), controls, strict=True)],
    )
    unknowns = [row for row in sheet.table("unknown_results") if row[-1] != "no reading"]
    shown = [[*row[2:-1], row[-1].replace("not bracketed", "ok")] for row in unknowns]
    assert_same(shown, samples("unknown"))


def test_stored_values_are_right_before_any_recalculation():
    sheet = Viewer(NAME)
    assert_matches_the_functions(sheet)
    assert sheet.status == "Accepted: every rule that applies is met."
    defaults = ("tolerance", "lowest_tolerance", "required_share", "required_levels")
    assert [sheet.value(name) for name in defaults] == [0.15, 0.2, 0.75, 6]


@pytest.mark.parametrize(
    ("levels", "model"),
    [
        (LEVELS * 5, {"order": 3, "weights": "1/x"}),
        ([0, *LEVELS], {"order": 2, "weights": "none", "confidence": 99}),
        (LEVELS[:3], {"through_origin": "yes"}),
    ],
)
def test_other_runs(sheet, levels, model):
    enter_run(sheet, levels, controls=[(3, 0.01)] * 18)
    sheet.set(**model)
    sheet.paste(
        unknown_readings=[[response(3 * n), None, response(3 * n, 0.02)] for n in range(100)],
        unknown_dilutions=[None, 4],
    )
    assert_matches_the_functions(sheet)


def immunoassay(level, error=0.0):
    return (2.1 - 2 / (1 + (level / 30) ** 1.1)) * (1 + error)


@pytest.mark.parametrize(("curve", "weights"), [("4pl", "1/fit^2"), ("4PL; a=0.1", "none")])
def test_a_curve_in_place_of_the_order(sheet, curve, weights):
    enter_run(sheet, LEVELS * 2)
    sheet.paste(
        standard_y=[
            immunoassay(x, (-1) ** (at + at // 8) / 200) for at, x in enumerate(LEVELS * 2)
        ],
        unknown_readings=[immunoassay(70), 2.5, immunoassay(5000)],
    )
    sheet.set(order=curve, weights=weights)
    assert sheet.status.startswith("Accepted")
    assert_matches_the_functions(sheet)
    found = sheet.table("unknown_results")
    assert (found[0][4], found[1][-1]) == (pytest.approx(70, rel=0.01), "no solution")
    _, drawn, _, unknowns = sheet.charts()[0]
    assert [x for x, _ in unknowns] == [found[0][4]]
    assert [y for _, y in drawn] == pytest.approx([immunoassay(x) for x, _ in drawn], rel=0.01)


def test_a_curve_needs_more_standards_than_parameters(sheet):
    enter_run(sheet, [1, 10, 30, 200])
    sheet.paste(standard_y=[immunoassay(x) for x in (1, 10, 30, 200)])
    sheet.set(order="4pl")
    assert_refused(sheet, "Too few standards", *RESULTS)


def test_with_nothing_excluded_nothing_is_drawn_as_excluded(sheet):
    enter_run(sheet)
    curve, errors = sheet.charts()
    assert (len(curve[0]), curve[2], errors[1], errors[2]) == (len(LEVELS), [], [], [])


def test_include_takes_true_and_false(sheet):
    enter_run(sheet, excluded={2: "Spilt"})
    sheet.type("Standards!C6", "TRUE")
    sheet.type("Standards!C8", "FALSE")
    assert [row[4] for row in sheet.table("standard_results")[:3]] == ["pass", "pass", "excluded"]


def test_gaps_and_deleted_rows(sheet):
    sheet.put("Standards!A6", [[None] * 4, [None] * 4, [1, None, None, None]])
    sheet.put("Unknowns!A7", [[None] * 4])
    for name in ("Standards", "QC", "Unknowns"):
        sheet.delete_rows(name, FIRST_ROW + 4)
    assert_matches_the_functions(sheet)
    standards = sheet.table("standard_results")
    assert standards[0][:5] == [1, "", "", "", "no reading"]
    curve, errors = sheet.charts()
    used = [row for row in standards if row[4] in ("pass", "fail")]
    assert curve[0] == [(row[0], row[1]) for row in used]
    assert errors[0] == [(row[0], row[3]) for row in used]
    assert errors[2] == [(row[1], row[6]) for row in sheet.table("qc_results")]


GOOD, BAD = 0.02, 0.3
VERDICTS = {
    "Accepted: every rule that applies is met. No QC samples were entered.": {
        "excluded": {2: "Spilt", 3: "Spilt"}
    },
    "Rejected: 11 of 16 non-zero standards pass, and 75% must.": {
        "levels": LEVELS * 2,
        "excluded": dict.fromkeys(range(5), "Spilt"),
    },
    "Rejected: the passing standards cover 5 levels, and must cover 6. ": {
        "levels": LEVELS[:5] * 2
    },
    "Rejected: Standards, row 9 is excluded without a reason.": {"excluded": {3: None}},
    "Accepted: every rule that applies is met.": {
        "controls": [(3, GOOD), (3, BAD), (30, GOOD), (30, -BAD), (90, GOOD), (90, GOOD)]
    },
    "Rejected: 3 of 6 QC samples pass, and 66.7% must.": {
        "controls": [(level, error) for level in (3, 30, 90) for error in (GOOD, BAD)]
    },
    "Rejected: at one QC level 0% pass, and 50% must.": {
        "controls": [(3, GOOD), (3, GOOD), (30, GOOD), (30, GOOD), (400, GOOD)]
    },
    "Rejected: 5 of 8 non-zero standards pass, and 75% must; the passing standards cover 5 "
    "levels, and must cover 6.": {"errors": {3: 0.4, 4: -0.4}, "excluded": {6: "Spilt"}},
}


@pytest.mark.parametrize("verdict", VERDICTS)
def test_the_verdict_names_each_rule_that_fails(sheet, verdict):
    enter_run(sheet, **VERDICTS[verdict])
    assert sheet.status == sheet.value("verdict") == verdict.strip()


@pytest.mark.parametrize(
    "loss", [lambda x: x / (900 + x), lambda x: x / 900], ids=["saturating", "an exact quadratic"]
)
def test_standards_that_level_off_are_not_accepted_as_a_line(sheet, loss):
    enter_run(sheet, errors={at: -loss(level) for at, level in enumerate(LEVELS)})
    assert sheet.status.startswith("Check: the rules are met, but the standards bend")
    assert sheet.value("verdict") == sheet.status
    sheet.set(order=2)
    assert sheet.status.startswith("Accepted")


def test_standards_exactly_on_a_line_are_accepted(sheet):
    enter_run(sheet, errors=dict.fromkeys(range(8), 0.0))
    assert sheet.status.startswith("Accepted")


def test_one_level_is_singular(sheet):
    enter_run(sheet, [1, 5, 200], errors={1: 0.9})
    sheet.set(tolerance=0.001, lowest_tolerance=0.5)
    assert "cover 1 level, and must" in sheet.status


def test_the_unit_is_in_the_title_of_each_x_axis(sheet):
    sheet.set(concentration_unit="pg/mL")
    assert [chart.titles for chart in sheet.charts()] == [["Concentration (pg/mL)"]] * 2


def test_concentrations_within_rounding_are_one_level(sheet):
    enter_run(sheet, [0.3, 0.1 + 0.2, 1, 2, 5, 10])
    assert sheet.status == "Rejected: the passing standards cover 5 levels, and must cover 6."


def test_the_rules_can_be_edited(sheet):
    enter_run(sheet, LEVELS[:5] * 2, errors={0: 0.25, 5: -0.1, 2: 0.25})
    assert [row[4] for row in sheet.table("standard_results")[:3]] == ["pass", "pass", "fail"]
    sheet.set(required_levels=5)
    assert sheet.status.startswith("Accepted")
    sheet.set(required_share=1, lowest_tolerance=0.15)
    assert sheet.status == (
        "Rejected: 7 of 10 non-zero standards pass, and 100% must; the passing standards cover "
        "4 levels, and must cover 5."
    )
    sheet.set(tolerance=0.3, lowest_tolerance=0.3)
    assert sheet.status.startswith("Accepted")


def statuses(sheet, *readings):
    sheet.paste(unknown_readings=readings, unknown_dilutions=[9], unknown_names=[])
    return [row[-1] for row in sheet.table("unknown_results")]


def test_the_quantifiable_span_follows_the_sheets_tolerances(sheet):
    enter_run(sheet, errors={7: 0.35})
    readings = [response(60), response(150), response(900), [response(60), response(6)]]
    others = ["above range", "replicates differ"]
    assert statuses(sheet, *readings) == ["ok", "above quantitation limit", *others]
    assert_matches_the_functions(sheet)
    sheet.set(tolerance=0.4)
    assert statuses(sheet, *readings) == ["ok", "ok", *others]
    sheet.set(tolerance=0.001, lowest_tolerance=0.001)
    assert statuses(sheet, *readings) == ["not quantifiable", "not quantifiable", *others]


def test_an_unweighted_line_has_dins_limit_and_needs_passing_standards_too(sheet):
    enter_run(sheet, errors=dict.fromkeys(range(8), 0.0) | {0: 0.4, 1: -0.3})
    sheet.set(weights="none")
    assert statuses(sheet, response(1.1), response(3), response(6)) == [
        "below quantitation limit",
        "not bracketed",
        "ok",
    ]
    assert_matches_the_functions(sheet)


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        ({"Standards!B9": "no peak"}, "Standards, row 9, column B holds text"),
        ({"Standards!C9": "maybe"}, "row 9: Include must be yes or no"),
        ({"Standards!A9": None}, "row 9 has a response but no concentration"),
        ({"Standards!A9": -2}, "row 9: a concentration cannot be negative"),
        ({"Standards!A46": 5}, "below row 45"),
        ({"Standards!C6": "yes"}, "^Concentration, row 6, is 0"),
        ({"QC!D7": "lost"}, "QC, row 7, column D"),
        ({"QC!B7": 0}, "Nominal must be above 0"),
        ({"QC!C7": "NaN"}, "QC, row 7, column C"),
        ({"QC!C7": 70 / 1440}, "QC, row 7: Dilution looks like a ratio"),
        ({"QC!C7": 46397}, "QC, row 7: Dilution looks like a ratio or a fraction"),
        ({"QC!C7": 0.1}, "QC, row 7: Dilution is below 1"),
        ({"order": "4lp"}, "4lp"),
        ({"order": "4pl", "through_origin": "yes"}, "set Through the origin to no"),
        ({"tolerance": 15}, "Each tolerance"),
        ({"required_share": 75}, "Each required share"),
        ({"required_levels": None}, "number of levels"),
        ({"weights": "1/z"}, "weights"),
        ({"order": 0}, "Order must be"),
    ],
)
def test_bad_input_gives_a_message_and_no_verdict(sheet, cells, message):
    for reference, value in cells.items():
        sheet.put(reference, [[value]])
    assert_refused(sheet, message, *RESULTS)


def test_too_few_standards_and_none(sheet):
    enter_run(sheet, [1, 2])
    assert_refused(sheet, "Too few standards", *RESULTS)
    enter_run(sheet, [])
    sheet.paste(unknown_names=[], unknown_dilutions=[], unknown_readings=[])
    assert_refused(sheet, "No standards yet", *RESULTS)
    assert not any(series for chart in sheet.charts() for series in chart)


def test_a_bad_unknown_is_named_before_the_verdict(sheet):
    sheet.put("Unknowns!C106", [[0.4]])
    assert_refused(sheet, "below row 105.*Accepted", "unknown_results")


@pytest.mark.slow
def test_through_the_vba():
    sheet = InVba(NAME)
    standards = [[x, response(x, (-1) ** at / 50), "yes", None] for at, x in enumerate(LEVELS * 3)]
    standards[4] = [None] * 4
    standards[9][2:] = ["no", "Spilt"]
    sheet.put("standard_x", standards)
    sheet.set(order=2)
    assert_matches_the_functions(sheet)
    assert sheet.status.startswith("Rejected: 0 of 6 QC samples pass")


def test_the_chart_gives_the_equation_or_the_curves_name(sheet):
    enter_run(sheet, errors={7: -0.05})
    sheet.set(weights="none")
    y = sheet.column("standard_y")[: len(LEVELS)]
    (slope, intercept), r = np.polyfit(LEVELS, y, 1), np.corrcoef(LEVELS, y)[0, 1]
    assert sheet.charts()[0].names[1] == f"y = {intercept:g} + {slope:g} x, R² = {r**2:.5f}"
    sheet.set(order="4pl")
    assert sheet.charts()[0].names[1].startswith("4pl, R² = ")
