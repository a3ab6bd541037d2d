"""The data that the flags chose, as the cells that a report takes."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from xlregress.cells.number_text import DecimalMark, proven_marks
from xlregress.cells.ranges import Range
from xlregress.errors import Refusal
from xlregress.files import serials
from xlregress.files.block import Block, Table
from xlregress.files.dates import DateOrder, is_moment
from xlregress.files.headings import column_name
from xlregress.files.numbers import check_no_logger_code, read_amounts, read_numbers
from xlregress.files.references import block_of, resolve, split_sheet
from xlregress.files.sheet import VALUE, Sheet, letters
from xlregress.files.table import label_columns
from xlregress.files.unknowns import find_own_rows
from xlregress.reports.request import Variable
from xlregress.wording import listed


@dataclass(frozen=True, kw_only=True)
class Spelling:
    """What the user says about how a file is written, where the file cannot say it."""

    encoding: str | None = None
    delimiter: str | None = None
    decimal: DecimalMark | None = None
    dates: DateOrder | None = None
    missing: Sequence[str] = ()
    """Words and numbers that stand for no reading."""


class Data:
    """Y and X as read. Its methods find and read the cells of other flags in the same file."""

    def __init__(
        self, file: str, table: Table, spelling: Spelling, sheet: Callable[[str], Sheet]
    ) -> None:
        y, x, self.notes, self._table = table.y, table.x, table.notes, table
        self.y_block, self._spelling, self._sheet = y, spelling, sheet
        self.source = f"{file}, sheet {y.sheet.name}" if y.sheet.name else file
        marks = proven_marks(x.first_texts() + y.first_texts())
        self.decimal_mark = next(iter(marks)) if len(marks) == 1 else None
        # A text file has one decimal mark, but a workbook's texts may come from anywhere.
        self._marks = marks if y.sheet.delimiter else set()
        if spelling.decimal is None:
            serials.check_is_not_day_and_month(x)
        is_split = table.x_is_date_and_time
        self.x = self._date_and_time(x) if is_split else self._variable(x, is_x=True)
        if self.x.number_format == serials.ELAPSED and len(x.columns) == 1:
            serials.check_does_not_pass_midnight(x, np.array(self.x.cells.cells, object).ravel())
        self.y = self._variable(y)
        self.y_headings = [self._heading(column) for column in y.columns]
        self._noted_rows: set[tuple[str | None, int]] = set()
        self._note_hidden_rows(y)
        for block in y, x:
            check_no_logger_code(block, table.as_flags(y.rows))

    def beside(
        self, block: Block, flag: str, texts: Sequence[str], *, of_text: bool = False
    ) -> Block:
        """The columns that a flag names, in the rows of `block` unless they are ranges."""
        sheet = self._sheet_of(flag, texts, block.sheet)
        references = [resolve(sheet, flag, t, block.rows[0] if of_text else None) for t in texts]
        found = block_of(sheet, flag, references, block.rows)
        if found.heading_row is None and found.rows == self.y_block.rows:
            found = replace(found, heading_row=self.y_block.heading_row)
        if not of_text:
            check_no_logger_code(found, found.as_flag())
        return replace(found, skipped_rows=block.skipped_rows if found.rows == block.rows else ())

    def find(self, flag: str, texts: Sequence[str]) -> Block:
        """The columns that a flag names, in rows of their own."""
        sheet = self._sheet_of(flag, texts, self.y_block.sheet)
        block = find_own_rows(sheet, flag, [resolve(sheet, flag, t) for t in texts], self._table)
        if flag in ("--unknowns", "--blanks"):
            check_no_logger_code(block, block.as_flag(), alike=self.y_block)
        self._note_hidden_rows(block)
        return block

    def numbers(self, block: Block) -> Range:
        return read_amounts(block, self._marks)

    def like_x(self, block: Block) -> Range:
        """The block's numbers; and its dates and times, where X has them."""
        if self.x.number_format == serials.GENERAL and not is_moment(*self._table.x.cells([0])):
            return self.numbers(block)
        return self._variable(block, is_x=True).cells

    def labels(self, block: Block) -> Range:
        """The block as text, dates included. A label merged down several rows is that of each."""
        block = replace(block, sheet=block.sheet.unmerged(block.columns))
        return block.as_range(np.array(block.cells(), object))

    def label_columns(self) -> list[Range]:
        """The table's other columns of text or dates, in Y's rows; none if ranges chose those."""
        y, x = self.y_block, self._table.x
        return [
            replace(self.labels(replace(y, columns=[column])), headings=[self._heading(column)])
            for column in label_columns(y, () if x.is_typed else x.columns)
        ]

    def _heading(self, column: int) -> str:
        name = column_name(self.y_block.sheet, self.y_block.heading_row, column)
        return name or f"Column {letters(column)}"

    def _note_hidden_rows(self, block: Block) -> None:
        sheet, columns = block.sheet, block.columns
        hidden = sheet.hidden.intersection(block.rows).difference(block.skipped_rows)
        used = {(sheet.name, r) for r in hidden if any(sheet.kind(r, c) == VALUE for c in columns)}
        if new := sorted(row + 1 for _, row in used - self._noted_rows):
            self._noted_rows |= used
            rows = f"Rows {listed(new)} are" if new[1:] else f"Row {new[0]} is"
            self.notes.append(f"{rows} hidden or filtered out, and used like the others.")

    def _sheet_of(self, flag: str, texts: Sequence[str], usual: Sheet) -> Sheet:
        names = (split_sheet(text)[0] for text in texts)
        sheet, *others = {self._sheet(name) if name else usual for name in names}
        if others:
            raise Refusal(f"The columns of {flag} must be in one sheet.")
        return self.y_block.sheet if sheet.name == self.y_block.sheet.name else sheet

    def _variable(self, block: Block, *, is_x: bool = False) -> Variable:
        """The block's numbers, dates or times. In X, 20260131 is a date too."""
        if (days := serials.read_logged_times(block)) is not None:
            shown_as = serials.DATE_AND_TIME if (days % 1).any() else serials.DATE
            return Variable(cells=block.as_range(days), name=block.name(), number_format=shown_as)
        cells = read_numbers(block, self._marks)
        if is_x and (spelled_out := serials.spell_out_compact_dates(cells)) is not None:
            cells = spelled_out
            self.notes.append("In X, numbers such as 20260131 are read as dates.")
        cells, number_format = serials.read_serials(block, cells, self._spelling.dates, self.notes)
        return Variable(cells=block.as_range(cells), name=block.name(), number_format=number_format)

    def _date_and_time(self, both: Block) -> Variable:
        parts = [self._variable(replace(both, columns=[c]), is_x=True) for c in both.columns]
        if sorted(part.number_format for part in parts) != [serials.ELAPSED, serials.DATE]:
            raise Refusal("Give --x once, or twice for a column of dates and a column of times.")
        sums = []
        for (a,), (b,) in zip(*(part.cells.cells for part in parts), strict=True):
            faults = [cell for cell in (a, b) if not isinstance(cell, float)]
            sums.append(faults[:1] or [a + b])
        cells = replace(parts[0].cells, cells=sums)
        return Variable(cells=cells, name=both.name(), number_format=serials.DATE_AND_TIME)
