"""Several analytes, QCs and plates in one table. Expected values come from numpy.polyfit."""

from pathlib import Path

import numpy as np
import openpyxl
import pytest

LEVELS = np.array([1.0, 2, 5, 10, 20, 50])
ERRORS = np.array([1.01, 0.99, 1.0, 1.02, 0.98, 1.0])
SLOPES = {"Nitrate": 3.0, "Sulfate": 7.0}
DATA = "run.csv", "--y", "Area", "--x", "Conc"
TYPED = *DATA, "--by", "Analyte", "--type", "Type", "--names", "Name"
# Name, type, nominal X, true X and dilution.
SAMPLES = [
    ("River", "Unknown", "", 12.0, 10),
    ("Check", "Quality Control", 8, 8.4, 1),
    ("river", "Sample", "", 12.4, 10),
    ("Drift", "QC", 30, 36.0, 1),
    ("Solvent", "Blank", "", 0.01, 1),
    ("River", "Unknown", "", 30.0, 4),
]


def export(changes=()):
    """Two analytes, injection by injection, with an internal standard that drifts."""
    standards = [(f"Cal {x:g}", "Std", x, x * e, 1) for x, e in zip(LEVELS, ERRORS, strict=True)]
    lines = ["Name,Type,Analyte,Conc,Area,IS,Dilution"]
    for injection, (name, kind, nominal, true, dilution) in enumerate([*standards, *SAMPLES]):
        for analyte, slope in SLOPES.items():
            internal = 100 + injection
            area = slope * true * internal
            lines.append(f"{name},{kind},{analyte},{nominal},{area:.12g},{internal},{dilution}")
    rows = [line.split(",") for line in lines]
    for cell, text in dict(changes).items():
        rows[int(cell[1:]) - 1][ord(cell[0]) - ord("A")] = text
    Path("run.csv").write_text("\n".join(map(",".join, rows)))


def records(table):
    return [dict(zip(table[0], row, strict=True)) for row in table[1:]]


def read_back(true):
    slope, intercept = np.polyfit(LEVELS, LEVELS * ERRORS, 1, w=1 / LEVELS)
    return (true - intercept) / slope


@pytest.fixture
def calibrate(xlregress):
    def run(*flags, **changes):
        export(changes)
        own = "--internal-standard", "IS", "--dilution", "Dilution", "--weights", "1/x^2"
        return xlregress("calibrate", *TYPED, *own, *flags)

    return run


def test_results_run_through_the_groups_with_qcs_and_replicates(calibrate):
    tables = calibrate("--json").tables
    expected = [
        ("River", pytest.approx(10 * read_back(12.2)), "ok"),
        ("Check", pytest.approx(read_back(8.4)), "pass"),
        ("Drift", pytest.approx(read_back(36)), "fail"),
        ("River", pytest.approx(4 * read_back(30)), "ok"),
    ]
    found = [(r["Group"], r["Sample"], r["X"], r["Status"]) for r in records(tables["RESULTS"])]
    assert found == [(analyte, *row) for analyte in SLOPES for row in expected]
    assert [row[:2] for row in tables["GROUP_TABLE"][1:]] == [["Nitrate", 6], ["Sulfate", 6]]
    assert tables["COMPARE_FITS"][3][-1] < 1e-6
    assert [r["Row"] for r in records(tables["CALIB_STANDARDS"])][5:7] == [12, 3]


@pytest.mark.parametrize("choice", [("--by", "Analyte"), ("--where", "Analyte=Nitrate")])
def test_one_typed_dilution_multiplies_the_unknowns_and_not_the_qcs(xlregress, choice):
    export()
    flags = "--type", "Type", "--names", "Name", "--internal-standard", "IS", "--weights", "1/x^2"
    tables = xlregress("calibrate", *DATA, *choice, *flags, "--dilution", "5", "--json").tables
    found = {row["Sample"]: (row["X"], row["Dilution"]) for row in records(tables["RESULTS"])}
    assert found["River"] == (pytest.approx(5 * read_back((12 + 12.4 + 30) / 3)), 5)
    assert found["Check"] == (pytest.approx(read_back(8.4)), 1)


def test_results_are_not_headed_as_the_standards_nominal_values(xlregress):
    export()
    flags = "--type", "Type", "--where", "Analyte=Nitrate", "--x-name", "Nominal (mg/L)"
    text = xlregress("calibrate", *DATA, *flags).out
    assert "Found (mg/L)" in text


def test_the_tolerance_judges_the_qcs(calibrate):
    results = records(calibrate("--json", "--tolerance", "25%").tables["RESULTS"])
    assert {row["Status"] for row in results if row["Sample"] == "Drift"} == {"pass"}


def test_a_qc_whose_replicates_disagree_fails_though_their_mean_is_right(calibrate):
    # Rows 16 and 20 become one QC of 8, read as 4 and as 12.
    run = calibrate("--json", E16=str(3 * 4 * 107), A20="Check", D20="8", E20=str(3 * 12 * 109))
    (check,) = [row for row in records(run.tables["RESULTS"])[:3] if row["Sample"] == "Check"]
    assert (check["X"], check["Status"]) == (pytest.approx(8, rel=0.02), "fail")


def test_a_qc_that_drifts_out_of_tolerance_fails_though_its_mean_is_within(calibrate):
    # Rows 16 and 20 become one QC of 8, read as 8.4 and later as 9.4.
    changes = {"A20": "Check", "D20": "8", "E20": str(3 * 9.4 * 109)}
    check = records(calibrate("--json", **changes).tables["RESULTS"])[1]
    assert (check["X"], check["Status"]) == (pytest.approx(read_back(8.9)), "fail")
    assert f"Check ({read_back(9.4) / 8 - 1:+.1%}) fails" in calibrate(**changes).out


def test_typed_x_goes_to_each_analytes_standards_by_their_names(xlregress, calibrate):
    expected = calibrate("--json").tables["GROUP_TABLE"][1:]
    flags = "--by", "Analyte", "--type", "Type", "--internal-standard", "IS", "--weights", "1/x^2"
    typed = "--y", "Area", "--x", "1 2 5 10 20 50", "--json"
    assert xlregress("calibrate", "run.csv", *typed, *flags).tables["GROUP_TABLE"][1:] == expected


def test_the_report_opens_with_the_summary_and_names_the_failing_qc(calibrate):
    assert (
        f"Sulfate: Drift ({read_back(36) / 30 - 1:+.1%}) fails" in calibrate("-o", "run.xlsx").out
    )
    sheet = openpyxl.load_workbook("run.xlsx").active
    order = ["Summary", "Do the groups differ?", "All groups", "Nitrate", "Sulfate"]
    first_column = [cell.value for cell in sheet["A"]]
    last_rows = [len(first_column) - first_column[::-1].index(heading) for heading in order[:3]]
    assert last_rows == sorted(last_rows)
    assert all(first_column[last_rows[-1] :].count(analyte) for analyte in order[3:])
    assert len(sheet._charts) == 1 + 2 * len(SLOPES)
    river = next(row for row in sheet.values if row[0] == "River")
    assert [cell for cell in river if cell][1:3] == ["36, 37.2", 10]  # its readings and dilution


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"E4": "No Peak"}, '--y, cell E4, holds the text "No Peak"'),
        ({"F4": "0"}, "--internal-standard, cell F4, must be a number above 0"),
    ],
)
def test_a_group_that_fails_keeps_its_samples_and_does_not_stop_the_rest(
    calibrate, changes, reason
):
    run = calibrate("--json", **changes)
    statuses = [row["Status"] for row in records(run.tables["RESULTS"])]
    assert statuses == ["no curve"] * 4 + ["ok", "pass", "fail", "ok"]
    assert f"Nitrate cannot be fitted. {reason}" in run.err


@pytest.mark.parametrize("cell", ["E24", "F24", "G24"])
def test_an_unknown_that_cannot_be_read_is_named_by_its_own_cell(calibrate, cell):
    results = records(calibrate("--json", **{cell: "N/F"}).tables["RESULTS"])
    assert [row["Status"] for row in results[3::4]] == ["cannot be read", "ok"]
    calibrate("-o", "run.xlsx", **{cell: "N/F"})
    texts = [str(row[0]) for row in openpyxl.load_workbook("run.xlsx").active.values]
    assert any(f"cell {cell}," in text for text in texts)


@pytest.mark.parametrize(
    ("flags", "changes", "reason"),
    [
        ((), {"B5": "Spike"}, '--type, cell B5, holds "Spike"'),
        ((), {"B5": ""}, "--type, cell B5, is empty"),
        ((), {"C5": ""}, "--by, cell C5, is empty"),
        (("--blanks", "1 2"), {}, "--blanks cannot be given apart"),
        (("--where", "Analyte=Iron"), {}, 'It holds "Nitrate" and "Sulfate"'),
        (("--where", "Analyte"), {}, "Type=Standard"),
        (("--sd", "IS"), {}, "--sd or --weights"),
    ],
)
def test_bad_input_gets_one_line(calibrate, flags, changes, reason):
    assert reason in calibrate(*flags, **changes).refusal


def test_a_typed_reading_is_never_compared_with_ratios(xlregress):
    export()
    flags = "--where", "type=std", "--pool", "--internal-standard", "IS", "--reading", "5000"
    assert "cannot be given apart" in xlregress("calibrate", *DATA, *flags).refusal


def test_conditions_on_one_column_add_up_and_those_on_two_must_both_hold(xlregress):
    export()
    flags = "--where", "analyte=SULFATE", "--where", "Type=std", "--where", "Type=Sample"
    tables = xlregress("calibrate", *DATA, *flags, "--unknowns", "Area", "--json").tables
    line = np.polyfit(LEVELS, 7 * LEVELS * ERRORS * (100 + np.arange(6)), 1)
    assert [row[1] for row in tables["POLYFIT_TABLE"][1:]] == pytest.approx(line[::-1])
    assert [row["Sample"] for row in records(tables["RESULTS"])] == ["Row 19"]
    refusal = xlregress("calibrate", *DATA, *flags[:4], "--unknowns", "Area").refusal
    assert "leaves none of --unknowns" in refusal


def test_each_column_of_y_as_a_group(xlregress):
    Path("run.csv").write_text("Month,A,B\n0,100,99\n3,99.2,97\n6,98.1,95.2\n9,97,\n")
    flags = "--x", "Month", "--y", "B:C", "--by", "columns", "--order", 1, "--json"
    _, a, b = xlregress("report", "run.csv", *flags).tables["GROUP_TABLE"]
    assert (a[:2], b[:2]) == (["A", 4], ["B", 3])
    assert b[4::2] == pytest.approx(np.polyfit([0, 3, 6], [99, 97, 95.2], 1)[::-1])


PLATE = """\
0.05,0.06,0.52,0.54
0.25,0.24,0.31,
0.45,0.46,0.30,0.20

0,0,,
10,10,,
20,20,,

S0,S0,Tap,Tap
S1,S1,Well,
S2,S2,well,
"""


def test_a_plate_as_three_blocks(xlregress):
    blocks = "plate.csv", "--y", "A1:D3", "--x", "A5:D7", "--names", "A9:D11", "--json"
    Path("plate.csv").write_text(PLATE)
    results = records(xlregress("calibrate", *blocks).tables["RESULTS"])
    slope, intercept = np.polyfit([0, 0, 10, 10, 20, 20], [0.05, 0.06, 0.25, 0.24, 0.45, 0.46], 1)
    assert {row["Sample"]: row["X"] for row in results} == pytest.approx(
        {
            name: (y - intercept) / slope
            for name, y in (("Tap", 0.53), ("Well", 0.305), ("Cell D3", 0.2))
        }
    )
    Path("plate.csv").write_text(PLATE.replace("S1,S1", "S1,QC"))
    assert '"QC"' in xlregress("calibrate", *blocks).refusal


X_ONCE = "Name,Dose,Signal\nS1,0,0.1\n,,0.2\nS2,5,1.1\n,,1.0\nS3,10,2.1\n,,2.2\n"


def test_an_x_written_once(xlregress):
    flags = "calibrate", "run.csv", "--y", "Signal", "--x", "Dose", "--json"
    Path("run.csv").write_text(X_ONCE)
    assert "--blank-x" in xlregress(*flags).refusal
    assert "--blank-x" in xlregress(*flags, "--names", "Name").refusal
    for meaning, count in ("missing", 3), ("replicates", 6):
        assert xlregress(*flags, "--blank-x", meaning).tables["POLYFIT_STATS"][1][1] == count


def test_a_label_written_once_with_its_x_holds_for_the_replicates(xlregress):
    Path("run.csv").write_text(X_ONCE)
    flags = "--blank-x", "replicates", "--where", "Name=S1", "--where", "Name=S3", "--json"
    tables = xlregress("calibrate", "run.csv", "--y", "Signal", "--x", "Dose", *flags).tables
    assert tables["POLYFIT_STATS"][1][1] == 4


def test_a_first_injection_with_no_peak_is_a_sample_and_not_a_row_of_units(xlregress):
    standards = "".join(f"c{x},Std Bracket Sample,{y},9,{x}\n" for x, y in enumerate([1, 3, 5.1]))
    Path("run.csv").write_text(
        f"Name,Type,Area,IS Area,Conc\nTap,Unknown Sample,NF,NF,\nb,Blank,NF,9,\n{standards}"
    )
    results = xlregress("calibrate", *DATA, "--type", "Type", "--names", "Name", "--json").tables
    assert [(r["Sample"], r["Status"]) for r in records(results["RESULTS"])] == [
        ("Tap", "cannot be read")
    ]


def test_rows_can_be_chosen_by_true_or_false(xlregress):
    book = openpyxl.Workbook()
    for row in ("x", "y", "Used"), (1, 2, True), (2, 9, False), (3, 6, True), (4, 8.1, True):
        book.active.append(row)
    book.save("run.xlsx")
    flags = "--y", "y", "--x", "x", "--where", "Used=true", "--json"
    assert xlregress("calibrate", "run.xlsx", *flags).tables["POLYFIT_STATS"][1][1] == 3


def test_samples_under_the_last_x_are_not_its_replicates(xlregress):
    flags = "calibrate", "run.csv", "--y", "Signal", "--x", "Dose", "--blank-x", "replicates"
    Path("run.csv").write_text(X_ONCE + "Tap,,1.5\n,,1.6\n")
    assert "--blank-x" in xlregress(*flags[:-2]).refusal
    assert "cell B8" in xlregress(*flags).refusal
    tables = xlregress(*flags, "--names", "Name", "--json").tables
    assert tables["POLYFIT_STATS"][1][1] == 6
    assert [(row["Sample"], row["Replicates"]) for row in records(tables["RESULTS"])] == [
        ("Tap", 2)
    ]


def test_every_cause_is_named_and_ranges_mean_exactly_those_cells(xlregress):
    export()
    refusal = xlregress("calibrate", *DATA).refusal
    for words in ('"Quality Control" and "QC" in column "Type"', "--type", '"Analyte"', "--by"):
        assert words in refusal
    assert "--by" not in xlregress("calibrate", *DATA, "--pool").refusal
    assert xlregress("calibrate", *DATA, "--pool", "--type", "Type", "--json").tables
    assert xlregress("calibrate", "run.csv", "--y", "E2:E25", "--x", "D2:D25", "--json").tables


@pytest.mark.parametrize("heading", ["SD", "Std. Dev.", "abs_sd", "SEM", "Variance", "σ"])
def test_standard_deviations_are_not_taken_for_weights(xlregress, heading):
    x, y, sd = [1, 2, 4, 8], [0.1, 0.21, 0.39, 0.82], np.array([0.002, 0.004, 0.01, 0.03])
    rows = "".join(f"{a},{b},{c}\n" for a, b, c in zip(x, y, sd, strict=True))
    Path("run.csv").write_text(f"conc,signal,{heading}\n{rows}", encoding="utf-8")
    flags = "report", "run.csv", "--y", "signal", "--x", "conc", "--order", 1, "--json"
    for column in heading, "C":
        refusal = xlregress(*flags, "--weights", column).refusal
        assert heading in refusal
        assert "--sd" in refusal
    estimates = [row[1] for row in xlregress(*flags, "--sd", heading).tables["POLYFIT_TABLE"][1:]]
    assert estimates == pytest.approx(np.polyfit(x, y, 1, w=1 / sd)[::-1])


def test_weights_headed_as_inverse_variances_are_taken_and_a_zero_sd_is_not(xlregress):
    Path("run.csv").write_text("x,y,1/SD^2\n1,2,1\n2,4.1,0\n3,5.9,2\n4,8,1\n")
    flags = "report", "run.csv", "--y", "y", "--x", "x", "--order", 1, "--json"
    assert xlregress(*flags, "--weights", "C").tables["POLYFIT_STATS"][1][1] == 3
    assert "--sd, cell C3" in xlregress(*flags, "--sd", "C").refusal
    assert "units of Y" in xlregress(*flags, "--sd", "C", "--y-transform", "ln").refusal


STANDARDS = "Name,Dose,Signal\nStd 1,1,0.11\nStd 2,2,0.2\nStd 3,4,0.41\nStd 4,8,0.8\n"


@pytest.mark.parametrize(
    "label", ["Std 5", "Mean", "R²", "Avg", "Tap mean", "Slope (m)", "R2 value"]
)
def test_a_standard_or_a_statistic_with_no_x_is_not_presumed_an_unknown(xlregress, label):
    Path("run.csv").write_text(f"{STANDARDS}Tap,,0.3\n{label},,0.5\n", encoding="utf-8")
    assert f'marked "{label}" in column "Name"' in xlregress("calibrate", "run.csv").refusal
    run = xlregress("calibrate", "run.csv", "--skip", 7, "--json")
    assert [row["Sample"] for row in records(run.tables["RESULTS"])] == ["Tap (row 6)"]
    assert "taken as an undiluted unknown: Row 6." in run.err


@pytest.mark.parametrize("by", [[], ["--by", "Analyte"]])
def test_a_footer_is_never_a_nameless_unknown(xlregress, by):
    rows = "Analyte,Name,Dose,Signal\nA,S1,1,0.1\nA,S2,2,0.2\nA,S3,4,0.4\nA,{},,0.25\n"
    flags = "calibrate", "run.csv", "--json", *by
    Path("run.csv").write_text(rows.format("Mean"))
    assert 'marked "Mean" in column "Name"' in xlregress(*flags).refusal
    Path("run.csv").write_text(rows.format("Path length"))
    (result,) = records(xlregress(*flags).tables["RESULTS"])
    assert result["Sample"] == "A, Path length (row 5)"
    ranges = "--y", "D2:D5", "--x", "C2:C5"
    assert xlregress(*flags, *ranges).tables.get("RESULTS", [])[1:] == []
    (result,) = records(xlregress(*flags, *ranges, "--names", "B2:B5").tables["RESULTS"])
    assert (result["Sample"], result["X"]) == ("Path length", pytest.approx(2.5))


@pytest.mark.parametrize("flags", [[], ["--where", "Day=Mon"]])
def test_a_presumed_unknown_shows_its_label_and_is_no_replicate(xlregress, flags):
    Path("run.csv").write_text(
        "Day,Name,Dose,Signal\nTue,S0,0,0\nMon,S1,1,0.1\nMon,S2,2,0.2\nMon,S3,4,0.4\n"
        "Mon,Tap,,0.3\nMon,Tap,,0.25\nMon,Path length,,0.2\n"
    )
    run = xlregress("calibrate", "run.csv", "--json", *flags)
    assert {row["Sample"]: row["X"] for row in records(run.tables["RESULTS"])} == pytest.approx(
        {"Mon, Tap (row 6)": 3, "Mon, Tap (row 7)": 2.5, "Mon, Path length (row 8)": 2}
    )


@pytest.mark.parametrize(
    ("rows", "flags"),
    [
        ("b,,0.002\nb,,0.003\n", ["calibrate", "--blanks", "Signal"]),
        ("a,,0.3\nb,,0.5\n", ["calibrate", "--unknowns", "Signal"]),
        ("a,3,\nb,5,\n", ["report", "--predict", "Dose"]),
    ],
)
def test_samples_in_the_columns_of_the_data_are_not_left_out(xlregress, rows, flags):
    Path("run.csv").write_text(STANDARDS + rows)
    said = xlregress(*flags, "run.csv", "--y", "Signal", "--x", "Dose").out
    assert "4 pairs used, with X from 1 to 8; none left out." in said
    assert "no X is taken" not in said


@pytest.mark.parametrize("readings", [["<LOD", "0.25"], ["0.25", "<LOD"]])
def test_a_reading_below_a_limit_does_not_end_the_unknowns(xlregress, readings):
    Path("run.csv").write_text("\n,".join(["Dose,Signal\n1,0.1\n2,0.2\n3,0.3\n4,0.4", *readings]))
    results = records(xlregress("calibrate", "run.csv", "--json").tables["RESULTS"])
    assert [row["Sample"] for row in results] == ["Row 6", "Row 7"]
    assert results[readings.index("0.25")]["X"] == pytest.approx(2.5)  # the line is 0.1·x


def test_readings_below_a_word_are_said_not_to_be_used(xlregress):
    Path("run.csv").write_text("Dose,Signal\n1,0.1\n2,0.21\n3,0.3\n4,0.4\n,overflow\n,0.25\n")
    assert 'from row 6 ("overflow") down' in xlregress("calibrate", "run.csv").out
