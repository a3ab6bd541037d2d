"""Workbooks written by openpyxl and XlsxWriter, and saved again by LibreOffice."""

import re
import zipfile
from datetime import datetime, time

import openpyxl
import pytest
import xlsxwriter
from openpyxl.utils.datetime import to_excel

from tests.files.reading import STANDARDS, read, reason
from tests.support.office import convert
from xlregress.errors import Refusal
from xlregress.files import read_data

CLEAN = [("conc", "abs"), *STANDARDS]
DAYS = [datetime(2024, 1, 31), datetime(2024, 2, 5, 6), datetime(2024, 3, 1)]
HOURS = [-6, 0, 12, 36]
SHEET, STYLES = "xl/worksheets/sheet1.xml", "xl/styles.xml"
FORMATS = ["xlsx", "xls", "ods"]


def workbook(path, hidden=(), **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        sheet.sheet_state = "hidden" if name in hidden else "visible"
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


def edit(path, part, pattern, replacement):
    """Changes the XML of a saved workbook, to what another program would have written."""
    with zipfile.ZipFile(path) as package:
        parts = {name: package.read(name).decode() for name in package.namelist()}
    parts[part], count = re.subn(pattern, replacement, parts[part])
    assert count
    with zipfile.ZipFile(path, "w") as package:
        for name, text in parts.items():
            package.writestr(name, text)
    return path


@pytest.fixture
def path(tmp_path):
    return tmp_path / "lab.xlsx"


@pytest.fixture(scope="module")
def saved_as(tmp_path_factory):
    """One workbook that counts from 1904, as LibreOffice saves it in each format."""
    folder = tmp_path_factory.mktemp("workbooks")
    with xlsxwriter.Workbook(folder / "mac.xlsx", {"date_1904": True}) as book:
        sheet = book.add_worksheet("offset")
        for row, cells in enumerate(CLEAN, 3):
            sheet.write_row(row, 2, cells)
        sheet.merge_range("C2:D2", "Iron")
        sheet.set_row(5, options={"hidden": True})
        sheet = book.add_worksheet("dates")
        for row, day in enumerate(DAYS):
            sheet.write_datetime(row, 0, day, book.add_format({"num_format": "dd/mm/yy"}))
            sheet.write(row, 1, row)
        for name, code in ("clock", "hh:mm"), ("elapsed", "[h]:mm"):
            sheet = book.add_worksheet(name)
            sheet.write_column("A1", [h / 24 for h in HOURS], book.add_format({"num_format": code}))
            sheet.write_column("B1", HOURS)
        sheet = book.add_worksheet("merged")
        sheet.write_row("A1", ["conc", "abs", "mean"])
        for row, (x, y) in zip(range(1, 13, 2), STANDARDS, strict=True):
            sheet.write_column(row, 1, [y, y])
            for column, number in (0, x), (2, y):
                sheet.merge_range(row, column, row + 1, column, number)
        for name, formula in ("error", "=1/0"), ("missing", "=NA()"), ("empty", '=""'):
            sheet = book.add_worksheet(name)
            sheet.write_column("A1", [1, 2, 3])
            sheet.write_column("B1", ["=A1*2", formula, "=A3*2"])

    def saved_as(extension):
        if not (folder / extension).exists():
            convert([folder / "mac.xlsx"], extension, folder / extension)
        return folder / extension / f"mac.{extension}"

    return saved_as


@pytest.mark.parametrize("extension", FORMATS)
@pytest.mark.office
class TestEachFormat:
    def test_cells_keep_their_addresses(self, saved_as, extension):
        for flags in [("abs", "conc"), ("D", "C"), ("D5:D10", "C5:C10"), ()]:
            result = read(saved_as(extension), *flags, sheet="offset")
            assert (result.pairs, result.rows[0]) == (STANDARDS, 5)

    def test_a_hidden_row_is_used_and_said_to_be(self, saved_as, extension):
        assert "Row 6 is hidden" in read(saved_as(extension), sheet="offset").notes

    def test_dates_count_from_1900(self, saved_as, extension):
        assert read(saved_as(extension), sheet="dates").x == [to_excel(day) for day in DAYS]

    @pytest.mark.parametrize("sheet", ["clock", "elapsed"])
    def test_times_may_be_negative_or_pass_a_day(self, saved_as, extension, sheet):
        result = read(saved_as(extension), sheet=sheet)
        assert (result.x, result.x_format) == ([hours / 24 for hours in HOURS], "[h]:mm:ss")

    @pytest.mark.parametrize("flags", [("abs", "conc"), ("B2:B13", "A2:A13")])
    def test_a_merged_x_belongs_to_each_replicate(self, saved_as, extension, flags):
        path = saved_as(extension)
        assert read(path, *flags, sheet="merged").pairs == sorted(STANDARDS * 2)
        assert read(path, *flags, sheet="merged", skip=[range(1, 2)]).pairs[0] == STANDARDS[0]

    def test_a_merged_y_is_one_reading(self, saved_as, extension):
        assert read(saved_as(extension), "mean", "conc", sheet="merged").pairs == STANDARDS

    def test_an_error_stays_an_error(self, saved_as, extension):
        assert "B2, holds the error #DIV/0!" in reason(saved_as(extension), sheet="error")

    @pytest.mark.parametrize("sheet", ["missing", "empty"])
    def test_formulas_that_give_nothing_are_gaps(self, saved_as, extension, sheet):
        assert read(saved_as(extension), sheet=sheet).pairs == [(1, 2), (3, 6)]

    def test_a_file_cut_short(self, saved_as, extension, save):
        content = saved_as(extension).read_bytes()
        for length in (8, len(content) // 2, len(content) - 700):
            assert "damaged" in reason(save(content[:length], f"cut.{extension}"), sheet="offset")


def test_only_hidden_rows_that_are_used_are_mentioned(path):
    with xlsxwriter.Workbook(path) as book:
        sheet = book.add_worksheet()
        for row, cells in enumerate(CLEAN):
            sheet.write_row(row, 0, cells)
        for row in 2, 3, 20:
            sheet.set_row(row, options={"hidden": True})
    assert "Rows 3 and 4 are hidden" in read(path).notes
    data = read_data(path, ["B2:B5"], ["A2:A5"])
    data.find("--unknowns", ["B4:B7"])
    assert sum("hidden" in note for note in data.notes) == 1
    assert "hidden" not in read(path, "B5:B7", "A5:A7").notes


def test_a_sheet_that_is_parsed_in_many_pieces(path):
    pairs = [(row / 8, row % 7 + 0.5) for row in range(2000)]
    with xlsxwriter.Workbook(path) as book:
        sheet = book.add_worksheet()
        for row, cells in enumerate([("x", "y"), *pairs]):
            sheet.write_row(row, 0, cells)
        for row in 700, 2000:
            sheet.set_row(row, options={"hidden": True})
    assert read(path).pairs == pairs
    assert "Rows 701 and 2001 are hidden" in read(path).notes
    assert "damaged" in reason(edit(path, SHEET, '<row r="1500".*', ""))


def test_inline_text_and_cells_without_addresses(path):
    """As streaming writers save them."""
    with xlsxwriter.Workbook(path, {"constant_memory": True}) as book:
        sheet = book.add_worksheet()
        for row, cells in enumerate(CLEAN):
            sheet.write_row(row, 0, cells)
    assert read(edit(path, SHEET, r' r="\w+"', ""), "abs", "conc").pairs == STANDARDS


@pytest.mark.parametrize(
    "cell",
    [
        't="inlineStr"><is><t>0.251</t><rPh sb="0" eb="1"><t>9</t></rPh></is>',
        't="inlineStr"><is><r><t>0.2</t></r><r><rPr><b/></rPr><t>51</t></r></is>',
        't="inlineStr"><v>0.251</v>',
        "><is><t>0.251</t></is>",
        't="str"><f>TEXT(C4,"0.000")</f><v>0.251</v>',
    ],
)
def test_each_way_to_store_text(path, cell):
    edit(workbook(path, data=CLEAN), SHEET, '<c r="B4".*?</c>', f'<c r="B4" {cell}</c>')
    assert read(path).pairs == STANDARDS


def test_a_text_formula_with_no_stored_value(path):
    cell = '<c r="B4" t="str"><f>A4/16</f></c>'
    message = reason(edit(workbook(path, data=CLEAN), SHEET, '<c r="B4".*?</c>', cell))
    assert "no stored value" in message


def test_a_date_format_of_japanese_excel(path):
    workbook(path, data=[(1, 0.5), (2, time(12)), (3, 2.25)])
    assert "mixes" in reason(edit(path, STYLES, 'numFmtId="21"', 'numFmtId="33"'), "B", "A")


def test_a_conditional_format_makes_no_dates(path):
    with xlsxwriter.Workbook(path) as book:
        sheet = book.add_worksheet()
        sheet.write_column("A1", [1, 2, 3], book.add_format({"num_format": "0.0000"}))
        sheet.write_column("B1", [2, 4, 7])
    rule = '<dxfs><dxf><numFmt numFmtId="164" formatCode="yyyy-mm-dd"/></dxf></dxfs>'
    assert read(edit(path, STYLES, "<dxfs[^>]*/>", rule)).x_format == "General"


def test_ratios_that_excel_made_times(path):
    workbook(path, data=[(time(1, 10), 0.9), (time(1, 20), 0.5), (time(1, 40), 0.2)])
    assert "may be a ratio" in reason(path)
    assert read(path, "B1:B3", "A1:A3").x == pytest.approx([70 / 1440, 80 / 1440, 100 / 1440])


def test_a_label_with_no_stored_value(path):
    cells = [("conc", "abs", "batch"), *((*pair, '="A"') for pair in STANDARDS)]
    data = read_data(workbook(path, data=cells), ["abs"], ["conc"])
    with pytest.raises(Refusal, match=r"C2.* no stored value"):
        data.labels(data.beside(data.y_block, "--by", ["batch"], of_text=True))


def test_real_dates_in_1900(path):
    days = [datetime(1900, 6, 1), datetime(1901, 6, 1), datetime(1902, 6, 1)]
    assert read(workbook(path, data=zip(days, [1, 2, 4], strict=True))).x == [153, 518, 883]


def test_a_macro_workbook(tmp_path):
    assert read(workbook(tmp_path / "lab.XLSM", data=CLEAN)).pairs == STANDARDS


@pytest.mark.parametrize("rows", [[3], [7], [2, 3, 4, 5, 6, 7]])
def test_a_formula_with_no_stored_value_is_not_a_gap(path, rows):
    cells = [(x, "=1+1" if row in rows else y) for row, (x, y) in enumerate(CLEAN, 1)]
    message = reason(workbook(path, data=cells), "abs", "conc")
    assert f'B{rows[0]}, holds "=…", a formula with no stored value' in message


def test_nor_is_it_the_zero_that_a_library_stores(path):
    with xlsxwriter.Workbook(path) as book:
        sheet = book.add_worksheet()
        sheet.write_column("A1", [1, 2, 3])
        sheet.write_column("B1", [2.1, "=A2*2", 6.2])
    assert 'B2, holds "=…", a formula with no stored value' in reason(path)


def test_a_formula_that_gives_zero_is_zero(path):
    with xlsxwriter.Workbook(path) as book:
        sheet = book.add_worksheet()
        for row in range(3):
            sheet.write(row, 0, row)
            sheet.write_formula(row, 1, f"=A{row + 1}*2", None, row * 2)
    assert read(path).y == [0, 2, 4]


def test_an_uncalculated_formula_in_an_ods(tmp_path):
    number = '<table:table-cell office:value-type="float" office:value="1"/>'
    rows = [number * 2, number + '<table:table-cell table:formula="of:=1+1"/>', number * 2]
    prefix = "urn:oasis:names:tc:opendocument:xmlns"
    with zipfile.ZipFile(tmp_path / "lab.ods", "w") as package:
        package.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        package.writestr("META-INF/manifest.xml", "<manifest/>")
        package.writestr(
            "content.xml",
            f'<office:document-content xmlns:office="{prefix}:office:1.0" '
            f'xmlns:table="{prefix}:table:1.0"><office:body><office:spreadsheet>'
            '<table:table table:name="data">'
            + "".join(f"<table:table-row>{row}</table:table-row>" for row in rows)
            + "</table:table></office:spreadsheet></office:body></office:document-content>",
        )
    assert 'B2, holds "=…", a formula with no stored value' in reason(tmp_path / "lab.ods")


def test_what_lies_outside_the_chosen_cells_does_no_harm(path):
    cells = [(*pair, "=1+1", "#REF!", True) for pair in STANDARDS]
    assert (
        read(workbook(path, data=[("conc", "abs", "c", "d", "e"), *cells]), "abs", "conc").pairs
        == STANDARDS
    )


def test_times_keep_their_microseconds(path):
    stored = [1.23456789e-6, 2.5e-6, 3.75e-6]
    with xlsxwriter.Workbook(path) as book:
        sheet = book.add_worksheet()
        sheet.write_column("A1", stored, book.add_format({"num_format": "mm:ss.000"}))
        sheet.write_column("B1", [1, 2, 3])
    assert read(path).x == stored


def test_a_number_that_excel_made_a_date(path):
    cells = [(1, 0.5), (2, datetime(2024, 5, 1)), (3, 2.25)]
    assert 'B2, holds "2024-05-01", but the column mixes' in reason(
        workbook(path, data=cells), "B", "A"
    )


def test_dates_that_excel_converted_by_halves(path):
    cells = [(datetime(2024, 11, 1), 1), (datetime(2024, 12, 1), 2), ("13/01/2024", 3)]
    assert "swapped" in reason(workbook(path, data=cells))


def test_real_dates_and_text_dates_together(path):
    cells = [(DAYS[0], 1), ("2024-02-05 06:00", 2), (DAYS[2], 3)]
    assert read(workbook(path, data=cells)).x == [to_excel(day) for day in DAYS]
    assert 'A4, holds "45400", but the column mixes' in reason(
        workbook(path, data=[*cells, (45400, 4)])
    )


@pytest.mark.parametrize("flags", [("abs", "conc"), ("B", "A"), ("B2:B7", "A2:A7"), ()])
def test_the_one_sheet_with_the_data_is_found(path, flags):
    workbook(path, hidden=["old"], notes=[("Read me",)], old=CLEAN[:4], data=CLEAN, spare=[])
    assert read(path, *flags).pairs == STANDARDS


def test_several_sheets_with_the_data_need_the_flag(path):
    workbook(path, Monday=[*CLEAN[:3], ("O.4", 1)], Tuesday=CLEAN)
    assert '--sheet "Monday" or "Tuesday"' in reason(path, "abs", "conc")
    assert '--sheet "Monday" or "Tuesday"' in reason(path, sheet="Friday")
    for sheet in ("Tuesday", " tuesday", "2"):
        assert read(path, sheet=sheet).pairs == STANDARDS
    assert read(path, "Tuesday!B2:B7", "'Tuesday'!A2:A7").pairs == STANDARDS
    assert "one sheet" in reason(path, "Tuesday!B2:B7", "Monday!A2:A7")


def test_an_unknown_heading_lists_those_of_the_likeliest_sheet(path):
    message = reason(workbook(path, notes=[("Read me",)], data=CLEAN), "signal", "conc")
    assert message.startswith('Sheet "data"')
    assert '"conc" (A) and "abs" (B)' in message


def test_a_date_of_zero_among_dates(path):
    """What a formula gives for an empty cell."""
    cells = [(DAYS[0], 1), (time(0), 2), (DAYS[2], 3)]
    assert 'A2, holds "00:00:00", a time without a date' in reason(workbook(path, data=cells))
