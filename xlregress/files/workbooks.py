"""Workbooks: .xlsx and .xlsm by openpyxl and their sheets' XML, .xls by xlrd, and .ods by its XML.

No library shows errors, merges, hidden rows and formulas without values in one quick pass.
"""

import datetime
import io
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from itertools import product
from typing import IO, Any, TypeAlias
from xml.etree import ElementTree
from zipfile import ZipFile

import xlrd
from openpyxl.reader.excel import ExcelReader
from openpyxl.styles.numbers import BUILTIN_FORMATS, is_date_format, is_timedelta_format
from openpyxl.utils import column_index_from_string
from openpyxl.worksheet.cell_range import CellRange

from xlregress.errors import Refusal
from xlregress.files.dates import DAY_ZERO, Date, Duration, read_moment
from xlregress.files.sheet import ERRORS, UNCALCULATED, FileCell, Sheet, check_size

_Rows: TypeAlias = dict[int, list[FileCell]]
"""The rows that are in use, by number, each up to its last entry."""
_Tab: TypeAlias = tuple[str, bool, Callable[[], Sheet]]
"""A sheet's name, whether it is visible, and a function that reads it."""
_XLSX = "{http://schemas.openxmlformats.org/spreadsheetml/2006/main}"
_ROW, _MERGE, _VALUE, _FORMULA = (_XLSX + tag for tag in ("row", "mergeCell", "v", "f"))
# Built into Chinese, Japanese and Korean Excel, and so not spelled out in the file.
_ASIAN_DATES = dict.fromkeys([*range(27, 37), *range(50, 59)], "m-d")
_TABLE, _OFFICE, _TEXT = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{part}:1.0}}" for part in ("table", "office", "text")
)


def open_workbook(name: str, content: bytes) -> tuple[dict[str, Callable[[], Sheet]], list[str]]:
    """A function that reads each sheet, by its name; and the names of those that are visible."""
    with _refusing_damage(name):
        tabs = list((_packed_tabs if content.startswith(b"PK") else _xls_tabs)(content))
        readers = {tab: _refusing_damage(name)(read) for tab, _, read in tabs}
        return readers, [tab for tab, is_visible, _ in tabs if is_visible]


@contextmanager
def _refusing_damage(name: str) -> Iterator[None]:
    try:
        with warnings.catch_warnings(action="ignore"):  # of features that would be lost on saving
            yield
    except (Refusal, MemoryError):
        raise
    except Exception as error:  # damaged bytes can make a reader fail in any way at all
        raise Refusal(
            f"{name} is damaged, encrypted, binary (.xlsb) or not a spreadsheet: "
            "open it and save it as .xlsx, with no password."
        ) from error


def _put(rows: _Rows, row: int, column: int, cell: FileCell) -> None:
    line = rows.setdefault(row, [])
    while len(line) <= column:
        line.append("")
    line[column] = cell


def _sheet(name: str, rows: _Rows, merges: list[tuple[range, int]], hidden: set[int]) -> Sheet:
    """Each merge is its rows and its first column."""
    height = max(rows, default=-1) + 1
    check_size(f"Sheet {name}", rows=height)
    sheet = Sheet([rows.get(row, ()) for row in range(height)], name, hidden=frozenset(hidden))
    merged = {(r, c): sheet.cell(span[0], c) for span, c in merges for r in span[1:height]}
    return replace(sheet, merged=merged)


def _date_or_time(number: float, code: str, counts_from_1904: bool) -> Date:
    """A Date, or a Duration. A time past 24 hours is stored like a date in the first year."""
    may_be_date = number > 366 or (number >= 1 and "y" in code.lower())
    is_date = may_be_date and not is_timedelta_format(code)
    return Date(number + 1462 * counts_from_1904) if is_date else Duration(number)


def _packed_tabs(content: bytes) -> Iterator[_Tab]:
    package = ZipFile(io.BytesIO(content))
    check_size("The file", MB_unpacked=sum(part.file_size for part in package.infolist()) / 2**20)
    return _ods_tabs(package) if "content.xml" in package.namelist() else _xlsx_tabs(content)


def _xlsx_tabs(content: bytes) -> Iterator[_Tab]:
    # Not load_workbook, which fails on the fonts and fills that some instruments write.
    reader: Any = ExcelReader(io.BytesIO(content), keep_links=False)
    reader.read_manifest()
    reader.read_strings()
    reader.read_workbook()
    for tab, link in reader.parser.find_sheets():
        if link.Type.endswith("/worksheet"):
            read = partial(_read_xlsx, reader, tab.name, link.target)
            yield tab.name, tab.state == "visible", read


def _date_formats(package: ZipFile) -> dict[str, str]:
    """The number format of each style that shows a date or a time."""
    if "xl/styles.xml" not in package.namelist():
        return {}
    styles = ElementTree.parse(package.open("xl/styles.xml"))
    own = {int(f.attrib["numFmtId"]): f.get("formatCode") for f in styles.iterfind("{*}numFmts/*")}
    known = BUILTIN_FORMATS | _ASIAN_DATES | own
    numbers = (int(style.get("numFmtId", 0)) for style in styles.iterfind("{*}cellXfs/*"))
    codes = (known.get(number) or "" for number in numbers)
    return {str(style): code for style, code in enumerate(codes) if is_date_format(code)}


def _read_xlsx(reader: Any, name: str, part: str) -> Sheet:
    date_formats, counts_from_1904 = _date_formats(reader.archive), reader.wb.epoch.year == 1904

    def value_of(element: ElementTree.Element) -> Any:
        stored = element.findtext(_VALUE)
        match element.get("t", "n"):
            case "n" if stored and (code := date_formats.get(element.get("s", "0"))):
                return _date_or_time(float(stored), code, counts_from_1904)
            case "n" if stored:
                return float(stored)
            case "s" if stored:
                return reader.shared_strings[int(stored)]
            case "b" if stored:
                return "FALSE" if stored in ("0", "false") else "TRUE"
            case "e":
                return stored if stored in ERRORS else "#VALUE!"
            case "str" if stored is not None:
                return stored
        if (inline := element.find(_XLSX + "is")) is not None:  # not its phonetic guide, in rPh
            runs = inline, *inline.findall(_XLSX + "r")
            return "".join(run.findtext(_XLSX + "t", "") for run in runs)
        return stored or ("" if element.find(_FORMULA) is None else UNCALCULATED)

    rows: _Rows = {}
    formulas, merges, hidden, row = {}, [], set(), -1
    for line in _rows_and_merges(reader.archive.open(part)):
        if line.tag == _ROW:
            row, column = int(float(line.get("r", row + 2))) - 1, -1
            for element in line:
                letters = element.get("r", "").rstrip("0123456789")
                column = column_index_from_string(letters) - 1 if letters else column + 1
                if (cell := value_of(element)) != "":
                    _put(rows, row, column, cell)
                if len(element) > 1 and element.find(_FORMULA) is not None:
                    formulas[row, column] = cell
            if line.get("hidden") in ("1", "true"):
                hidden.add(row)
        elif line.tag == _MERGE:
            merge = CellRange(line.attrib["ref"])
            merges.append((range(merge.min_row - 1, merge.max_row), merge.min_col - 1))
    # Libraries that cannot calculate store 0 for every formula, and ask for a calculation.
    is_stale = reader.wb.calculation and reader.wb.calculation.fullCalcOnLoad
    if is_stale and all(cell == 0 for cell in formulas.values()):
        for row, column in formulas:
            rows[row][column] = UNCALCULATED
    return _sheet(name, rows, merges, hidden)


def _rows_and_merges(part: IO[bytes]) -> Iterator[ElementTree.Element]:
    """Takes rows from the tree as it grows, which is quicker than an event for every element."""
    builder = ElementTree.TreeBuilder()
    tree, parser = builder.start("part", {}), ElementTree.XMLParser(target=builder)
    while chunk := part.read(2**13):
        parser.feed(chunk)
        for rows in tree.iterfind(f"*/{_XLSX}sheetData"):
            yield from rows[:-1]  # the last may be unfinished
            del rows[:-1]
    yield from parser.close().iter()


def _xls_tabs(content: bytes) -> Iterator[_Tab]:
    book = xlrd.open_workbook(
        file_contents=content, logfile=io.StringIO(), formatting_info=True, ragged_rows=True
    )
    return ((tab.name, not tab.visibility, partial(_read_xls, tab)) for tab in book.sheets())


def _read_xls(tab: Any) -> Sheet:
    def value_of(cell: Any) -> Any:
        match cell.ctype:
            case xlrd.XL_CELL_DATE:
                code = tab.book.format_map[tab.book.xf_list[cell.xf_index].format_key].format_str
                return _date_or_time(cell.value, code or "", tab.book.datemode)
            case xlrd.XL_CELL_BOOLEAN:
                return "TRUE" if cell.value else "FALSE"
            case xlrd.XL_CELL_ERROR:
                return xlrd.error_text_from_code[cell.value]
        return float(cell.value) if cell.ctype == xlrd.XL_CELL_NUMBER else cell.value

    rows: _Rows = {}
    for row, line in enumerate(tab.get_rows()):
        for column, cell in enumerate(map(value_of, line)):
            if cell != "":
                _put(rows, row, column, cell)
    merges = [(range(top, stop), column) for top, stop, column, _ in tab.merged_cells]
    hidden = {row for row, settings in tab.rowinfo_map.items() if settings.hidden}
    return _sheet(tab.name, rows, merges, hidden)


def _ods_tabs(package: ZipFile) -> Iterator[_Tab]:
    content = ElementTree.parse(package.open("content.xml"))
    styles = content.iterfind(f"{_OFFICE}automatic-styles/*/*[@{_TABLE}display='false']/..")
    hidden = [name for style in styles for key, name in style.items() if key.endswith("}name")]
    for table in content.findall(f"{_OFFICE}body/{_OFFICE}spreadsheet/{_TABLE}table"):
        name, style = table.get(f"{_TABLE}name", ""), table.get(f"{_TABLE}style-name")
        yield name, style not in hidden, partial(_read_ods, name, table)


def _read_ods(name: str, table: ElementTree.Element) -> Sheet:
    def spans(elements: Iterable[Any], repeats: str) -> Iterator[tuple[range, Any]]:
        span = range(0)
        for element in elements:
            span = range(span.stop, span.stop + int(element.get(_TABLE + repeats, 1)))
            yield span, element

    cells: _Rows = {}
    merges, hidden, count = [], set[int](), 0
    for rows, line in spans(table.iter(f"{_TABLE}table-row"), "number-rows-repeated"):
        is_visible = line.get(f"{_TABLE}visibility", "visible") == "visible"
        for columns, element in spans(line, "number-columns-repeated"):
            if (cell := _ods_cell(element)) != "":
                check_size(f"Sheet {name}", cells=(count := count + len(rows) * len(columns)))
                for row, column in product(rows, columns):
                    _put(cells, row, column, cell)
                hidden.update(() if is_visible else rows)
            if height := element.get(f"{_TABLE}number-rows-spanned"):
                merges.append((range(rows.start, rows.start + int(height)), columns.start))
    return _sheet(name, cells, merges, hidden)


def _ods_cell(element: ElementTree.Element) -> FileCell:
    match kind := element.get(f"{_OFFICE}value-type"):
        case "float" | "percentage" | "currency":
            return float(element.attrib[f"{_OFFICE}value"])
        case "boolean":
            return element.attrib[f"{_OFFICE}boolean-value"].upper()
        case "date":
            moment = datetime.datetime.fromisoformat(element.attrib[f"{_OFFICE}date-value"])
            return Date((moment.replace(tzinfo=None) - DAY_ZERO) / datetime.timedelta(days=1))
        case "time" if duration := read_moment(element.attrib[f"{_OFFICE}time-value"]):
            return Duration(duration.seconds / 86_400)
    lines = ["".join(line.itertext()) for line in element.findall(f"{_TEXT}p")]
    is_uncalculated = f"{_TABLE}formula" in element.attrib and not (kind or lines)
    return UNCALCULATED if is_uncalculated else " ".join(lines)
