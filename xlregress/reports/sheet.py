"""Lays a report's sections down one sheet, and breaks it into printed pages.

The sheet is copied into the user's workbook, so it refers to nothing outside itself and has no
defined names, not even a print area. The charts' numbers sit in hidden rows, which do not print.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from io import BytesIO
from itertools import accumulate, chain, pairwise, repeat, starmap
from typing import Any, NamedTuple

import numpy as np
import xlsxwriter

from xlregress.errors import Refusal
from xlregress.reports import blocks, style
from xlregress.reports.blocks import Block, Chart, Listing, Note, Remark, Sections, Series
from xlregress.reports.charts import Plotted, Reference, scatter_chart
from xlregress.reports.labels import label_series
from xlregress.reports.style import Style
from xlregress.version import VERSION
from xlregress.wording import shortened

# In pixels. Scaled to the paper's width, a page of this height fits A4.
COLUMN_WIDTHS = (58, 128, *[89] * 7)
PAGE_HEIGHT = 1150
_ROW_HEIGHT = 19
_TALLEST_ROW = 540
_CHART_ROWS, _LOWEST_CHART = 10, 230
_COLUMNS = len(COLUMN_WIDTHS)
_EDGES = (0, *accumulate(COLUMN_WIDTHS))
_HIDDEN_COLUMNS = 6  # a name in a later one could run past the edge of the page
_A4 = 9
_LEFT: Style = {"align": "left", "indent": 1}
_MOST_ROWS = 900_000  # which leaves room for the numbers of the charts


class _Cell(NamedTuple):
    value: float | str
    columns: range
    style: Style
    is_merged: bool = True
    """If not, the value stands at the end that it is aligned to, beside blank cells."""
    formula: str = ""
    """{x} in it stands for the first cell of the row. `value` is the result to store."""


@dataclass
class _Row:
    height: int
    cells: Sequence[_Cell] = ()
    may_end_page: bool = False
    charts: Sequence[Chart] = ()
    """The charts that start in this row, and cover `_CHART_ROWS` rows."""
    give: int = 0
    """Pixels that it can lose to save its section from moving to the next page."""
    continues: "_Row | None" = None
    """The table heading to repeat if this row starts a page."""


def write_workbook(title: str, sections: Sections, sheet_name: str, date1904: bool) -> bytes:
    rows, breaks = _paginate([_prose(title, style.TITLE | {"text_wrap": True}, 6)], sections)
    if len(rows) > _MOST_ROWS:
        raise Refusal("The report has more rows than a sheet holds. Give fewer samples at a time.")
    output = BytesIO()
    with xlsxwriter.Workbook(output, {"in_memory": True, "date_1904": date1904}) as workbook:
        workbook.set_properties({"title": title, "comments": f"Made by xlregress {VERSION}"})
        sheet = workbook.add_worksheet(sheet_name)
        _write_rows(sheet, rows, style.Formats(workbook))
        _draw_charts(workbook, sheet, rows)
        sheet.set_h_pagebreaks(breaks)
        set_up_page(sheet, title)
    return output.getvalue()


def set_up_page(sheet: Any, title: str = "") -> None:
    """Makes the sheet print one page wide, with page numbers and no gridlines."""
    sheet.hide_gridlines(2)
    sheet.set_paper(_A4)
    sheet.fit_to_pages(1, 0)
    sheet.center_horizontally()
    sheet.set_margins(left=0.6, right=0.6, top=0.55, bottom=0.7)
    font = f'&"{style.FONT},Regular"&8'
    # A footer holds 255 characters, and reads & as a code. The space ends the font's size.
    centre = f"&C{font} {shortened(title, 60).replace('&', '&&')}" * bool(title)
    footer = f"&L{font}xlregress {VERSION}{centre}&R{font}Page &P of &N"
    sheet.set_footer(footer, {"margin": 0.35})


def _paginate(rows: list[_Row], sections: Sections) -> tuple[list[_Row], list[int]]:
    """The rows followed by those of the sections, and the rows that start a page."""
    breaks, room = [], PAGE_HEIGHT - _height(rows)
    for heading, contents in sections:
        for group in _groups_to_keep_whole(_section_rows(heading, contents), room):
            excess, give = _height(group) - room, sum(row.give for row in group)
            if 0 < excess <= give:
                for row in group:
                    row.height -= math.ceil(row.give * excess / give)
            elif excess > 0:
                breaks.append(len(rows))
                room = PAGE_HEIGHT
                if group[0].continues:
                    group = [group[0].continues, *group]
            rows += group
            room -= _height(group)
    return rows, breaks


def _height(rows: Sequence[_Row]) -> int:
    return sum(row.height for row in rows)


def _groups_to_keep_whole(rows: list[_Row], room: int) -> list[list[_Row]]:
    """The section whole, or in pieces if moving it whole would leave much of a page empty."""
    fits_here = _height(rows) - sum(row.give for row in rows) <= room
    if fits_here or (_height(rows) <= PAGE_HEIGHT and room < 0.45 * PAGE_HEIGHT):
        return [rows]
    ends = [end for end, row in enumerate(rows, 1) if row.may_end_page]
    return [rows[start:end] for start, end in pairwise([0, *ends])]


def _section_rows(heading: str, contents: Sequence[Block]) -> list[_Row]:
    rows = [_Row(10), _Row(24, [_Cell(heading, range(_COLUMNS), style.HEADING)])]
    for previous, block in zip([None, *contents], contents, strict=False):
        if isinstance(block, Note):
            rows[-1].may_end_page = False
        if not (isinstance(block, Remark | Note) and type(previous) is type(block)):
            rows.append(_Row(4 if isinstance(block, Note) else 10 if previous else 6))
        rows += _block_rows(block)
        rows[-1].may_end_page = True
    return rows


def _block_rows(block: Block) -> list[_Row]:
    match block:
        case blocks.Equation(text):
            return [_prose(text, style.EQUATION, 14)]
        case blocks.Paragraph(text):
            return [_prose(text, style.NOTE if isinstance(block, Note) else style.PROSE, 2)]
        case Remark(label, text, needs_attention):
            alert = {"bold": True, "font_color": style.ALERT} if needs_attention else {}
            left = _Cell(label, range(2), style.LABEL | alert)
            return [_fitted_row([left, _Cell(text, range(2, _COLUMNS), style.PROSE)])]
        case Listing(headings=()):
            return _figure_rows(block)
        case blocks.Calculator():
            return _calculator_rows(block)
        case Listing():
            return _listing_rows(block)
        case blocks.Charts(charts, height):
            # Several short rows scroll more smoothly than a tall one.
            give = min(height // 4, height - _LOWEST_CHART)
            row = _Row(height // _CHART_ROWS, give=give // _CHART_ROWS)
            return [replace(row, charts=() if index else charts) for index in range(_CHART_ROWS)]


def _prose(text: str, look: Style, padding: int) -> _Row:
    return _fitted_row([_Cell(text, range(_COLUMNS), look)], padding)


def _fitted_row(cells: Sequence[_Cell], padding: int = 2) -> _Row:
    height = _ROW_HEIGHT - 2
    for text, columns, look, _, _ in cells:
        if "text_wrap" in look:
            width = _width(columns) - 10 * look.get("indent", 0)
            size = look.get("font_size", style.FONT_SIZE)
            height = max(height, style.text_height(str(text), width, size))
    return _Row(min(height + padding, _TALLEST_ROW), cells)


def _width(columns: range) -> int:
    return _EDGES[columns.stop] - _EDGES[columns.start]


def _table_cell(cell: blocks.Printed, is_text: bool, columns: range, flagged: bool) -> _Cell:
    """The cell with its look. Merging is slow, so only text that has to wrap is merged."""
    value, code = cell
    if value == blocks.NOT_DEFINED and not is_text:
        return _Cell(value, columns, _look(False, flagged, font_color=style.MUTED), False)
    if not is_text or _fits(text := str(value), columns):
        return _Cell(value, columns, _look(is_text, flagged, num_format=code), is_merged=False)
    fitting = "shrink" if len(text) < 16 and " " not in text else "text_wrap"
    return _Cell(value, columns, _look(True, flagged, **{fitting: True}))


def _fits(text: str, columns: range) -> bool:
    return 1.1 * style.text_width(text) + 20 < _width(columns)  # even in bold


@cache
def _look(is_text: bool, flagged: bool, **more: Any) -> Style:
    look = style.TABLE_CELL | (_LEFT if is_text else style.NUMBER)
    return look | (style.FLAGGED if flagged else {}) | more


def _heading_row(listing: Listing, places: Sequence[range]) -> _Row:
    sides = [_LEFT if is_text else {"align": "right"} for is_text in listing.are_text]
    looks = [style.COLUMN_HEADING | side for side in sides]
    return _fitted_row(list(map(_Cell, listing.headings, places, looks)), 4)


def _places(listing: Listing) -> list[range]:
    """The sheet's columns that each column takes. Spare ones go to the most cramped."""
    needs = []
    for column, heading in enumerate(listing.headings):
        texts = [text for row in listing.rows if isinstance(text := row[column][0], str)]
        longest = style.text_width(max(texts, key=len, default="")) + 20
        needs.append(max(min(longest, 300), style.text_width(heading) * 0.8, 30))
    needs[0] = max(needs[0], 150 * listing.are_text[0])  # labels take what no other column needs
    edges = np.arange(len(needs) + 1)
    # The sheet's first column is only wide enough for a row's number.
    if listing.headings[0] in ("Row", "Order"):
        needs[0] = 0
    elif len(needs) < _COLUMNS:
        edges[1:] += 1
    while edges[-1] < _COLUMNS:
        edges[(needs / np.diff(np.take(_EDGES, edges))).argmax() + 1 :] += 1
    return list(starmap(range, pairwise(edges)))


def _listing_rows(listing: Listing) -> list[_Row]:
    places = _places(listing)
    rows, last = [_heading_row(listing, places)], len(listing.rows) - 1
    for index, cells in enumerate(listing.rows):
        flagged = repeat(index in listing.flagged)
        row = _fitted_row(list(map(_table_cell, cells, listing.are_text, places, flagged)))
        row.continues, row.may_end_page = rows[0], 5 <= index <= last - 6
        rows.append(row)
    return rows


def _figure_rows(block: Listing) -> list[_Row]:
    half, places = (len(block.rows) + 1) // 2, (range(3), range(3, 4), range(5, 8), range(8, 9))
    lines = [chain(*block.rows[line::half]) for line in range(half)]
    are_text, flagged = [True, False] * 2, repeat(False)
    return [_fitted_row(list(map(_table_cell, line, are_text, places, flagged))) for line in lines]


def _calculator_rows(block: blocks.Calculator) -> list[_Row]:
    places = range(2), range(2, 4), range(4, _COLUMNS)
    (x, x_code), (y, y_code), (status, _) = block.rows[0]
    typed = _look(False, False, num_format=x_code, bottom_color=style.MUTED) | style.INPUT
    looks = typed, _look(False, False, num_format=y_code, bold=True), _look(True, False)
    cells = map(_Cell, (x, y, status), places, looks, repeat(True), ["", *block.formulas])
    return [_heading_row(block, places), _Row(24, list(cells))]


def _write_rows(sheet: Any, rows: Sequence[_Row], formats: style.Formats) -> None:
    for column, width in enumerate(COLUMN_WIDTHS):
        sheet.set_column_pixels(column, column, width)
    # A name or heading may be text that looks like a number, and is meant to be.
    sheet.ignore_errors({"number_stored_as_text": f"A1:I{len(rows)}"})
    made: dict[int, Any] = {}  # most cells share a few styles, which are quicker to find by id
    for index, row in enumerate(rows):
        sheet.set_row_pixels(index, row.height)
        for value, columns, look, is_merged, formula in row.cells:
            form = made.get(id(look)) or made.setdefault(id(look), formats(look))
            at = columns[-1 if not is_merged and look["align"] == "right" else 0]
            if is_merged and len(columns) > 1:
                sheet.merge_range(index, at, index, columns[-1], "", form)
            else:
                for column in columns:
                    if column != at or value == "":
                        sheet.write_blank(index, column, None, form)
            if formula:
                sheet.write_formula(index, at, formula.format(x=f"A{index + 1}"), form, value)
            elif isinstance(value, float):
                sheet.write_number(index, at, value, form)
            elif value:
                sheet.write_string(index, at, value, form)


def _draw_charts(workbook: Any, sheet: Any, rows: Sequence[_Row]) -> None:
    free_rows = [len(rows) + 1] * _HIDDEN_COLUMNS

    @cache
    def hidden(*values: float | str) -> Reference:
        """The hidden cells that hold these values. Series that share values share the cells."""
        column = free_rows.index(top := min(free_rows))
        write = sheet.write_string if isinstance(values[0], str) else sheet.write_number
        for row, value in enumerate(values, top):
            write(row, column, value)
        free_rows[column] = row + 1
        return sheet.name, top, column, row, column

    def plotted(chart: Chart, series: Series, labels: Sequence[str] = ()) -> Plotted:
        x, y = chart.x_axis.drawn_at(series.x).tolist(), chart.y_axis.drawn_at(series.y).tolist()
        cells = hidden(series.name), hidden(*x), hidden(*y)
        return Plotted(*cells, series.look, chart.legend and series.in_legend, labels)

    for index, row in enumerate(rows):
        for position, chart in enumerate(row.charts):
            room, height = (_EDGES[-1] - 4) // len(row.charts), row.height * _CHART_ROWS
            width = min(room, height - 85) if chart.is_square else room
            labels = label_series(chart, width, height)
            series = [plotted(chart, one) for one in chart.series if len(one.x)]
            series += [plotted(chart, labels, labels.labels)] if labels.labels else []
            drawn = scatter_chart(workbook, chart.title, chart.x_axis, chart.y_axis, series)
            drawn.set_size({"width": width, "height": height - 2})
            place = {"x_offset": position * room + (room - width) // 2 + 1, "y_offset": 1}
            description = f"{chart.y_axis.title} against {chart.x_axis.title}"
            sheet.insert_chart(index, 0, drawn, place | {"description": description})
    for index in range(len(rows) + 1, max(free_rows)):
        sheet.set_row(index, None, None, {"hidden": True})
