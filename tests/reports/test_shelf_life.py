"""What the shelf-life report says and draws."""

from dataclasses import replace

import numpy as np
import pytest

from tests.reports.cases import cells, report_for, shelf_life
from tests.reports.reading import series_of, sheet_of, title_of
from xlregress.cells.ranges import Range
from xlregress.errors import Refusal
from xlregress.formulas import evaluate
from xlregress.reports.mixed_rows import reasons_not_to_fit
from xlregress.reports.request import Variable

MONTHS = np.tile([0.0, 3, 6, 9, 12, 18, 24], 3)
LOTS = cells(["Lot", *np.repeat(["A", "B", "C"], 7).tolist()])
NOISE = np.random.default_rng(1).normal(0, 0.3, 21)
ASSAY = 100 - np.repeat([0.2, 0.4, 0.3], 7) * MONTHS + NOISE


def said(x=MONTHS, y=ASSAY, by=LOTS, **options):
    """The summary's sentences, by their label."""
    lines = report_for(shelf_life(x, y, by=by, **options)).summary.splitlines()
    return dict(line.strip().split(": ", 1) for line in lines if ": " in line)


def life(lower):
    return evaluate("SHELF_LIFE", cells(ASSAY), cells(MONTHS), lower, None, LOTS[1:])[1][4]


def test_the_tables_are_the_formulas():
    options = {"lower": 90.0, "upper": 110.0, "confidence": 90.0, "y_transform": "ln"}
    tables = report_for(shelf_life(MONTHS, ASSAY, by=LOTS, **options)).tables
    data = cells(["response", *ASSAY]), cells(["Month", *MONTHS])
    assert tables["SHELF_LIFE"] == evaluate("SHELF_LIFE", *data, 90, 110, LOTS, 90, "ln")
    for function in "COMPARE_FITS", "GROUP_TABLE":
        assert tables[function] == evaluate(function, *data, LOTS, 1, None, None, "ln")


def test_the_answer_names_the_batch_that_sets_it_and_how_far_it_extrapolates():
    assert said(lower=88.0)["Answer"] == (
        f"{life(88):.1f} months, when the 95% confidence limit of batch B meets the lower "
        f"specification of 88. That extrapolates {life(88) - 24:.1f} months beyond the 24 months "
        "studied."
    )
    assert said(lower=95.0)["Answer"].endswith("That is within the 24 months studied.")


@pytest.mark.parametrize(
    ("x", "options", "cap"),
    [
        (MONTHS, {}, "36 months"),
        (MONTHS / 4, {}, "12 months"),
        (MONTHS / 12, {"x_name": "Age (years)"}, "3 years"),
        (MONTHS * 30, {"x_name": "time_d"}, "1085 days"),
        (MONTHS * 4, {"time_unit": "weeks"}, "148 weeks"),
    ],
)
def test_past_the_cap_the_answer_leads_with_it(x, options, cap):
    found = said(x, lower=50.0, **options)
    assert found["Shelf life"] == f"at most {cap}"
    assert found["Answer"].startswith(f"At most {cap}, by ICH Q1E's cap")
    assert "Unit of time" not in found


def test_the_cap_holds_when_no_limit_is_met_and_follows_the_youngest_batch():
    assert said(upper=110.0)["Answer"].startswith("At most 36 months")
    answer = said(MONTHS[:-3], ASSAY[:-3], LOTS[:-3], lower=90.0)["Answer"]
    assert answer.startswith("At most 18 months")
    assert "9 months for which batch C has been studied" in answer


def test_a_shelf_life_is_never_rounded_up_to_a_whole_month():
    assert said(y=100 - MONTHS, lower=76.03)["Shelf life"].startswith("23.9")


def test_what_needs_a_look_is_said():
    assert said(lower=100.5)["Answer"].startswith("No shelf life can be claimed")
    assert "within the shelf life" not in said(lower=100.5)["Results"]
    assert "months were assumed" in said(lower=90.0, x_name="Time")["Unit of time"]
    assert "results bend" in said(y=ASSAY - 0.01 * MONTHS**2, lower=80.0)["Straightness"]
    assert said(lower=90.0)["Straightness"].startswith("There is no sign")
    assert "batch B at 24 months" in said(lower=92.0)["Results"]
    assert "one batch" in said(by=None, lower=90.0)["Batches"]


def test_a_specification_in_percent_is_not_read_on_the_wrong_scale():
    with pytest.raises(Refusal, match=r"means 0\.9, but the results are from 9"):
        said(lower="90%")
    assert said(y=ASSAY / 100, lower="90%")["Shelf life"] == said(lower="90")["Shelf life"]
    impurity = (101 - ASSAY) / 2000  # cells that show 0.05% to 0.5%
    assert "Check its units" in said(y=impurity, upper=1.0)["Results"]
    assert "Check its units" not in said(y=impurity, upper="1%")["Results"]


def test_the_drawn_limit_meets_the_specification_at_the_shelf_life():
    sheet = sheet_of(shelf_life(MONTHS, ASSAY, by=LOTS, lower=90.0))
    series = series_of(sheet, sheet._charts[0])
    limits = [np.interp(life(90), x, y) for name, x, y in series if "confidence limit" in name]
    assert len(limits) == 3
    assert min(limits) == pytest.approx(90, abs=1e-3)
    assert {"Batch A", "Batch B", "Batch C", "Lower specification"} <= {
        name for name, _, _ in series
    }


@pytest.mark.parametrize("number_format", ["yyyy-mm-dd", "General"])
def test_dates_are_not_taken_for_months(number_format):
    with pytest.raises(Refusal, match="time since each batch was stored"):
        said(46_000 + 30 * MONTHS, lower=90.0, x_format=number_format)


def test_batches_are_not_pooled_in_silence():
    asked = shelf_life(MONTHS, 100 - MONTHS / 4 + NOISE, lower=90.0)
    (reason,) = reasons_not_to_fit(asked, [Range(LOTS)])
    assert "the worst batch sets a shelf life" in reason
    assert not reasons_not_to_fit(replace(asked, by=Range(LOTS)), [Range(LOTS)])
    columns = Variable(cells=Range([["A", "B", "C"], *ASSAY.reshape(3, 7).T.tolist()]))
    side_by_side = replace(shelf_life(MONTHS[:7], ASSAY[:7], lower=90.0), y=columns)
    with pytest.raises(Refusal, match="has 3 columns"):
        report_for(side_by_side)
    assert "All results" in report_for(replace(side_by_side, pool=True)).summary
    assert "Y variable: Y\n" in report_for(replace(side_by_side, by=[["A", "B", "C"]])).summary


@pytest.mark.parametrize("pooling", ["separate lines", "common slope", "one line"])
def test_the_chart_gives_the_worst_batchs_line_and_the_models_r_squared(pooling):
    lots, scatter = np.eye(3).repeat(7, axis=0), np.tile(NOISE[:7], 3)
    y, columns = {
        "separate lines": (ASSAY, [lots, lots * MONTHS[:, np.newaxis]]),
        "common slope": (lots @ [100, 98, 99] - 0.3 * MONTHS + scatter, [lots, MONTHS]),
        "one line": (100 - 0.3 * MONTHS + scatter, [np.ones(21), MONTHS]),
    }[pooling]
    estimates, (squares,), *_ = np.linalg.lstsq(np.column_stack(columns), y)
    of_lot_b = {"separate lines": [1, 4], "common slope": [1, 3], "one line": [0, 1]}[pooling]
    intercept, slope = estimates[of_lot_b]
    [chart] = sheet_of(shelf_life(MONTHS, y, by=LOTS, lower=90.0))._charts
    line, r_squared = title_of(chart).splitlines()
    named = " for batch B" * (pooling != "one line")
    assert line == f"y = {intercept:.6g} − {-slope:.6g}·x{named}"
    assert r_squared.startswith(f"R² = {1 - squares / (21 * y.var()):.4f}")
