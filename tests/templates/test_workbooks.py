"""What holds for every committed workbook."""

import io
import math
import re
import shutil
import subprocess
import zipfile

import pytest
from openpyxl.worksheet.cell_range import CellRange

from tests.support import ooxml
from tests.support.needs import require
from tests.templates.opened import assert_refused, is_same_formula, stored_workbook
from xlregress.errors import CellError
from xlregress.templates import FOLDER, TEMPLATES
from xlregress.templates.generate import generate, lay_out
from xlregress.udfs import CATALOGUE

STALE = "is out of date: run python -m xlregress.templates"
# A stored value, or a constant in the text of a formula.
NUMBER = re.compile(r"((?<=[<:]v>)-?\d[\d.eE+-]*(?=<)|\d\.\d{9,}(?:E[+-]\d+)?)")
WITH_ADDIN = [name for name, template in TEMPLATES.items() if template.needs_addin]
# All in Excel 2007, and none of them volatile.
CLASSIC = set(
    """ABS AND AVERAGE CHAR COLUMNS COUNT COUNTA COUNTIF DATE DAY DEVSQ EXACT FDIST IF IFERROR INDEX
    INT ISERROR ISLOGICAL ISNA ISNUMBER ISTEXT LOG LOWER MATCH MAX MEDIAN MID MIN MOD MONTH N NA
    NORMSINV NOT OR REPT ROUND ROW SMALL SQRT SUBSTITUTE SUBTOTAL SUM SUMPRODUCT SUMSQ SUMXMY2
    TDIST TINV TRIM UPPER YEAR""".split()  # noqa: SIM905
)


def parts(workbook):
    with zipfile.ZipFile(io.BytesIO(workbook)) as package:
        return {name: package.read(name).decode() for name in package.namelist()}


def stored_values(name):
    def plain(cell):
        if cell.data_type == "e":
            return CellError(cell.value)
        if cell.value is None:
            return "" if cell.data_type in ("s", "str") else None
        return float(cell.value) if cell.data_type == "n" else cell.value

    return {
        (sheet.title, cell.row - 1, cell.column - 1): plain(cell)
        for sheet in stored_workbook(name)
        for row in sheet.iter_rows()
        for cell in row
        if cell.value is not None or cell.data_type != "n"
    }


def assert_same_files(fresh, name):
    """Numbers may differ in their last digits, as they do from one computer to another."""
    fresh, committed = parts(fresh), parts(TEMPLATES[name].workbook())
    assert list(fresh) == list(committed), f"{name} {STALE}"
    tolerance = 1e-6 if name == "function-tour" else 1e-9  # it has nonlinear fits
    for part in fresh:
        pieces = (NUMBER.split(one[part]) for one in (fresh, committed))
        for at, (new, old) in enumerate(zip(*pieces, strict=False)):
            same = (
                math.isclose(float(new), float(old), rel_tol=tolerance, abs_tol=1e-12)
                if at % 2
                else new == old
            )
            assert same, f"{name} {STALE} ({part})"


def test_the_folder_holds_the_templates_and_nothing_else():
    assert {path.stem for path in FOLDER.glob("[!.~]*")} == set(TEMPLATES)


@pytest.mark.slow
@pytest.mark.parametrize("name", TEMPLATES)
def test_it_is_what_the_code_writes(name):
    """Calculating the large ones takes minutes, so their stored values are checked apart."""
    if name in ("beers-law", "function-tour"):
        assert_same_files(generate(TEMPLATES[name]), name)
    else:
        assert_same_files(lay_out(TEMPLATES[name], stored_values(name)).close(), name)


@pytest.mark.parametrize("name", TEMPLATES)
def test_libreoffice_calculates_every_stored_value(open_in_calc, name):
    office = open_in_calc(name).office
    office.recalculate()
    sheets = {
        sheet.title: office.ask(f"cells('{sheet.title}.{sheet.dimensions}').getDataArray()")
        for sheet in stored_workbook(name)
    }
    for (sheet, row, column), stored in stored_values(name).items():
        calculated = sheets[sheet][row][column]
        if isinstance(stored, float | bool):
            same = math.isclose(calculated, stored, rel_tol=1e-9, abs_tol=1e-12)
        elif str(stored).startswith("="):
            same = is_same_formula(calculated, stored)
        else:
            same = calculated == (None if isinstance(stored, CellError) else stored)
        assert same, (sheet, row + 1, column + 1, stored, calculated)


@pytest.mark.parametrize("name", TEMPLATES)
def test_formulas_are_classic_and_within_the_limits_of_excel(name):
    package = parts(TEMPLATES[name].workbook())
    sheets = "".join(text for part, text in package.items() if part.startswith("xl/worksheets/"))
    formulas = re.findall(r"<f(?: [^>]*)?>([^<]*)</f>", sheets)
    assert max(map(len, formulas)) < 8192
    everything = "\n".join(formulas)
    assert max(map(len, re.findall(r'"([^"]*)"', everything))) <= 255
    used = set(re.findall(r"([\w.]+)\(", re.sub(r'"[^"]*"', "", everything)))
    assert used - CLASSIC <= set(CATALOGUE)
    assert bool(used - CLASSIC) == (' cm="1"' in sheets) == TEMPLATES[name].needs_addin
    assert not [part for part in package if "external" in part or "vba" in part.lower()]
    assert 'type="list"' in sheets


@pytest.mark.parametrize("name", TEMPLATES)
def test_charts_read_only_numbers_and_not_available(name):
    values = stored_values(name)
    charts = [
        text for part, text in parts(TEMPLATES[name].workbook()).items() if "/charts/" in part
    ]
    for sheet, address in re.findall(r"<c:[xy]Val><c:\w+><c:f>(\w+)!([^<]*)", "".join(charts)):
        cells = [values[sheet, row - 1, column - 1] for [(row, column)] in CellRange(address).rows]
        assert all(isinstance(cell, float) or cell is CellError.NA for cell in cells)
    assert "<c:xVal><c:strRef>" not in "".join(charts)
    assert bool(charts) == (name != "function-tour")


@pytest.mark.slow
@pytest.mark.parametrize("name", WITH_ADDIN)
def test_no_spill_can_reach_another_cell(name):
    book = lay_out(TEMPLATES[name], stored_values(name))
    taken = [cell.place for call in book.calls for cell in call.output.cells()]
    assert len(set(taken)) == len(taken)
    assert not set(taken) & {cell.place for cell in book.formulas}


@pytest.mark.parametrize("name", WITH_ADDIN)
def test_without_the_addin_it_says_so(open_in_calc, name):
    sheet = open_in_calc(name, with_extension=False)
    sheet.office.recalculate()
    assert_refused(
        sheet, "needs the xlregress add-in", *["coefficients"] * (name != "function-tour")
    )


@pytest.mark.parametrize(
    ("name", "cell", "value"),
    [
        ("calibration-run", "Unknowns!C6", 3),
        ("calibration-run", "QC!B6", 3.1),
        ("calibration-run", "required_levels", 5),
        ("polynomial-statlet", "weights", "1/y"),
        ("polynomial-statlet", "New X!A6", 4),
        ("polynomial-statlet", "mean_of_k", 2),
        ("function-tour", "Readings!A6", 0.5),
    ],
)
def test_without_the_addin_stored_results_do_not_outlive_an_edit(open_in_calc, name, cell, value):
    sheet = open_in_calc(name, with_extension=False)
    sheet.reopen()
    assert sheet.status.startswith(("Ready", "Accepted"))
    sheet.put(cell, [[value]])
    results = ["coefficients"] * (name != "function-tour")
    assert_refused(sheet, "needs the xlregress add-in", *results)


def printed_pages(sheet, path):
    """The text of each page, without its footer."""
    require(shutil.which("pdftotext"), "needs Poppler (pdftotext)")
    sheet.office.save(str(path))
    text = subprocess.run(
        ["pdftotext", "-layout", path, "-"], capture_output=True, text=True
    ).stdout
    return [re.sub(r"xlregress \S+ +Page.*", "", page).strip() for page in text.split("\f")[:-1]]


@pytest.mark.parametrize("name", TEMPLATES)
def test_no_printed_page_is_blank(open_in_calc, tmp_path, name):
    pages = printed_pages(open_in_calc(name), tmp_path / "printed.pdf")
    counts = {"beers-law": 1, "calibration-run": 3, "function-tour": 1 + len(CATALOGUE)}
    assert len(pages) == counts.get(name, 4)
    assert all(len(page.split()) > 30 and "###" not in page for page in pages)


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("beers-law", "Quantitation limit applied (DIN)"),
        ("polynomial-statlet-portable", "2 points have a studentized residual beyond ±2."),
    ],
)
def test_the_example_is_summed_up_in_plain_words(name, words):
    cells = stored_workbook(name).worksheets[0].values
    assert any(str(cell).startswith(words) for row in cells for cell in row)


def test_every_page_names_the_run_and_the_signatures_come_last(open_in_calc, tmp_path):
    sheet = open_in_calc("calibration-run")
    sheet.set(analyte="Caffeine", run_name="Run 17")
    sheet.paste(unknown_readings=[1.0] * 100)
    first, *_, last = printed_pages(sheet, tmp_path / "folded.pdf")
    assert sheet.status.startswith("Unknowns not shown: 80. Click the +")
    assert "not shown: 80" in first
    assert "not shown: 80" in last.partition("Sign-off")[2]
    sheet.reshape(
        "document.Sheets[0].showLevel(2, uno.Enum('com.sun.star.table.TableOrientation', 'ROWS'))"
    )
    pages = printed_pages(sheet, tmp_path / "printed.pdf")
    assert "not shown" not in "".join(pages)
    assert all(page.startswith("Calibration run: Caffeine, Run 17") for page in pages)
    assert re.search(r"Row 105 .*QC samples.*Sign-off.*Reviewer", pages[-1], re.DOTALL)


@pytest.mark.slow
def test_the_open_xml_validator_finds_nothing():
    assert ooxml.validate([template.path for template in TEMPLATES.values()]) == []
