"""Columns with rows of their own: unknowns, blanks and X values to predict at."""

from collections.abc import Sequence
from dataclasses import replace

from xlregress.errors import Refusal
from xlregress.files import headings, summaries
from xlregress.files.block import Block, Table
from xlregress.files.references import Reference, block_of
from xlregress.files.sheet import BLANK, TEXT, VALUE, Sheet, is_censored
from xlregress.wording import listed, quoted


def find_own_rows(sheet: Sheet, flag: str, references: Sequence[Reference], data: Table) -> Block:
    """The block of a flag's readings. In X's or Y's column, they are the unpaired rows."""
    text, places, columns, _ = references[0]
    if any(reference.rows for reference in references):
        return block_of(sheet, flag, references, range(0))
    tops = [row + 1 for row, _ in places] or [_top(sheet, columns[0], data.y)]
    blocks = [block_of(sheet, flag, references, range(top, len(sheet.rows))) for top in tops]
    highest = {tuple(block.columns): block for block in reversed(blocks)}.values()
    found = [own for block in highest if (own := _readings(block, data))]
    if not found:
        raise Refusal(f"{flag} {quoted(text)} holds no numbers apart from the data that is fitted.")
    choices = listed([block.as_flag() for block in found], "or")
    if found[1:]:
        raise Refusal(f"{flag} {quoted(text)} heads several columns: give {choices}.")
    what = {"--new-x": "X values to predict at"}.get(flag, flag[2:].replace("-", " "))
    data.notes.append(f"The {what} are read from {choices.replace(f'{flag} ', '')}.")
    return found[0]


def _top(sheet: Sheet, column: int, y: Block) -> int:
    """The row where a column that was given by its letter starts: under its heading."""
    top = max(sheet.column(column).kinds.find(VALUE, y.rows.start if sheet is y.sheet else 0), 0)
    while sheet.kind(top - 1, column) == VALUE or is_censored(sheet.text(top - 1, column)):
        top -= 1
    return top


def _readings(block: Block, data: Table) -> Block | None:
    """Every reading from the block's top down, short of statistics that end the column."""
    sheet, columns, top = block.sheet, block.columns, block.rows.start
    own_heading, other_heading, rows = sheet.text(top - 1, columns[0]), None, list[int]()
    is_in_data = top < data.y.rows.stop
    for row in range(top, max(len(sheet.column(column).kinds) for column in columns)):
        kinds, text = {sheet.kind(row, column) for column in columns}, sheet.text(row, columns[0])
        is_words, is_set_apart = not (VALUE in kinds or is_censored(text)), not sheet.kinds(row - 1)
        is_title = is_set_apart and sheet.kinds(row).strip() == TEXT
        is_heading = text == own_heading or (is_set_apart and headings.is_heading_row(sheet, row))
        if kinds == {BLANK} or ((is_in_data or row in data.y.rows) and _is_pair(block, row, data)):
            continue
        if is_words and is_heading:
            is_other = text != own_heading and (rows or block.heading_row is not None)
            other_heading = row if is_other else None
            is_in_data &= text == own_heading
        elif not (is_words and (is_title or (not rows and headings.is_units(sheet, row, columns)))):
            if other_heading is not None:
                raise _doubt(block, other_heading, "heads other numbers", rows or [row])
            rows.append(row)
    if not any(sheet.kind(row, column) == VALUE for row in rows for column in columns):
        return None
    rows = _without_summaries(block, rows, data.notes)
    span = range(rows[0], rows[-1] + 1)
    return replace(block, rows=span, skipped_rows={*span} - {*rows})


def _is_pair(block: Block, row: int, data: Table) -> bool:
    """In Y's column, whether the row has an X; in X's column, whether it has a Y."""
    for own, other in (data.y, data.x), (data.x, data.y):
        if own.sheet is block.sheet and set(block.columns) & set(own.columns):
            if other.is_typed and len(other.rows) > 1:
                return other.sheet.kind(row - own.rows.start, 0) == VALUE
            if other.is_typed or own.rows != other.rows:
                return row in own.rows
            return any(own.sheet.kind(row, column) == VALUE for column in other.columns)
    return False


def _without_summaries(block: Block, rows: list[int], notes: list[str]) -> list[int]:
    """The rows above statistics that end the column. Refuses one that may be a sample."""
    sheet, column = block.sheet, block.columns[:1]

    def is_summary(row: int, first: int) -> bool:
        tops = {block.rows.start, rows[0]}
        return any(summaries.is_borne_out(sheet, row, range(top, first), column) for top in tops)

    for index, row in enumerate(rows):
        if summaries.OF_A_FIT.match(label := sheet.label(row)) or is_summary(row, row):
            # Total is a usual name for a sample, and it may well be the sum of Free and Bound.
            is_total = summaries.SUM in summaries.statistics_named(sheet, row)
            if is_total or not index or not all(is_summary(each, row) for each in rows[index:]):
                raise _doubt(block, row, "may be a sample or a summary of the rows above", rows)
            notes.append(f"Row {row + 1} ({quoted(label)}) sums up the readings, and ends them.")
            return rows[:index]
    return rows


def _doubt(block: Block, row: int, finding: str, readings: Sequence[int]) -> Refusal:
    return Refusal(
        f"Row {row + 1} ({quoted(block.sheet.label(row))}) {finding}: give --skip {row + 1}, "
        f"or a range such as {replace(block, rows=range(readings[0], readings[-1] + 1)).as_flag()}."
    )
