"""The rows of one unbroken table: below titles and headings, above summaries and notes.

A table's layout has a letter for what each row of the sheet holds in X and Y:

    p  a pair                      h  half of one, or only marks for missing values
    m  a number mixed with text    w  words and no number    W  words in every column
    .  nothing                     _  a row that is skipped
"""

import re
from collections.abc import Sequence
from itertools import count, product, takewhile

import numpy as np

from xlregress.cells.groups import is_batch_heading
from xlregress.core.numbers import Indices
from xlregress.errors import Refusal
from xlregress.files import headings, summaries
from xlregress.files.block import Block, Table
from xlregress.files.dates import is_moment
from xlregress.files.delimited import check_fields
from xlregress.files.sheet import BLANK, TEXT, VALUE, NotFound, Sheet, is_censored, kind_of
from xlregress.wording import listed, quoted

_OVER_HALVES = re.compile(r"[wW.]+h[h._]*([wW]|$)")
# Not an error such as #DIV/0!, nor a sample's number such as #3.
_COMMENT = re.compile(r"#(?![^\s\da-z][^\sa-z]*$)")
_WORD = re.compile(r"(?!(inf|true|false)\b)[^\w<>#]*[^\W\d]{3}.*|[^\W\d].*[:=]", re.IGNORECASE)


def layout(table: Table) -> str:
    """The letters above, one for each row of the sheet down to the last entry in X or Y."""
    sheet, x = table.y.sheet, table.x.columns
    by_column = [sheet.column(column).kinds for column in table.columns]
    height = max(map(len, by_column))
    kinds = np.array([np.frombuffer(each.ljust(height).encode(), np.uint8) for each in by_column])
    values, texts = kinds == ord(VALUE), kinds == ord(TEXT)
    conditions = {
        "p": values[: len(x)].any(axis=0) & values[len(x) :].any(axis=0),
        "m": values.any(axis=0) & texts.any(axis=0),
        "W": texts.all(axis=0),
        "w": texts.any(axis=0),
        "h": (kinds != ord(BLANK)).any(axis=0),
        "_": np.isin(np.arange(height), list(sheet.skipped)),
    }
    letters = np.select(list(conditions.values()), list(map(ord, conditions)), ord("."))
    return letters.astype(np.uint8).tobytes().decode()


def find_rows(table: Table) -> Table:
    """The table under its row of headings; without one, the only table in its columns."""
    table = _without_comments(table)
    sheet, named_row, rows = table.y.sheet, table.y.heading_row, layout(table)
    start = _below_settings(rows) if named_row is None else named_row + 1
    if _find("[pm]", rows, start) == len(rows):
        raise no_pairs(sheet)
    rows, titles = _past_harmless_words(table, rows, start)
    top = _find("[phm]", rows, start)
    stop = _stop(table, rows, top)
    for row, column in product({top - 1, stop} - {named_row}, table.columns):
        if rows[row : row + 1] == "W" and is_censored(text := sheet.text(row, column)):
            advice = f"--skip {row + 1} leaves the row out"
            raise Refusal(f"Row {row + 1} holds {quoted(text)}, which is not a number ({advice}).")
    if named_row is None:
        heading_row = headings.row_above(sheet, top, table.columns)
        if heading_row is None and _is_heading_of_numbers(table, rows, top):
            table.notes.append(f"Row {top + 1} is read as headings.")
            heading_row, top = top, top + 1
        if "p" in rows[: heading_row or top]:
            table.notes.append(f"The data starts at row {top + 1}; numbers above it are not read.")
        table = table.changed(heading_row=heading_row)

    pairs = top + np.flatnonzero(np.frombuffer(rows[top:stop].encode(), np.uint8) == ord("p"))
    stop = summaries.first_summary(table, range(top, stop), pairs)
    if len(pairs := pairs[pairs < stop]):
        stop = _first_note(table, rows, range(pairs[-1] + 1, stop))
        summaries.check_no_group_means(table, range(top, pairs[-1] + 1))
        check_fields(table, pairs, is_by_heading=named_row is not None)
        _check_ends_belong(table, rows, pairs)
    stop = max(top + 1, len(rows[:stop].rstrip("._")))
    if re.search("[pmh]", rows[stop:]):
        first = _find("[^._]", rows, stop)
        label = sheet.label(first) or sheet.text(first, table.x.columns[0])
        rest = f"what stands from row {first + 1} ({quoted(label)}) down"
        table.notes.append(f"The data ends at row {stop}; {rest} is not fitted.")
    return table.changed(rows=range(top, stop), skipped_rows=titles)


def _find(pattern: str, rows: str, start: int) -> int:
    """The first row from `start` whose letter matches, or else the layout's end."""
    match = re.compile(pattern).search(rows, start)
    return match.start() if match else len(rows)


def _below_settings(rows: str) -> int:
    """The row from which to look for the data when no heading was named."""
    # Up to two pairs above the headings of a longer table are an instrument's settings.
    if headed := re.match(r"(?:[^p]*p){0,2}[^p]*W[w.]{0,2}(?=(?:[^pwW]*p){3})", rows):
        return headed.end()
    first = max(rows.find("p" if "p" in rows else "m"), 0)
    start = len(rows[:first].rstrip("hm._"))
    # So are rows such as "Wavelength, 595" above an empty row, where the data has no headings.
    settings = re.match(r"[mh.]*m[h.]*\.", rows[start:first])
    return start + settings.end() if settings and not rows[:start].endswith("W") else start


def _without_comments(table: Table) -> Table:
    """The table without its lines that start with #, unless they are samples so numbered."""
    sheet, has_labels = table.y.sheet, 0 not in table.columns
    comments = [
        row
        for row, cells in enumerate(sheet.head if sheet.delimiter else ())
        if (cells and "#" in str(cells[0]))
        and _COMMENT.match(text := sheet.text(row, 0))
        and (VALUE in sheet.kinds(row) or VALUE in sheet.column(table.y.columns[0]).kinds[:row])
        and not (has_labels and re.fullmatch(r"#\s*\d+\w?", text))
    ]
    if comments:
        rows = listed([row + 1 for row in comments])
        table.notes.append(f"Rows that start with # are comments, and not read: {rows}.")
    return table.changed(sheet=sheet.without(comments))


def _past_harmless_words(table: Table, rows: str, top: int) -> tuple[str, list[int]]:
    """The layout, changed where words do not end the table; and the rows of titles to skip.

    A reading such as "N/F" with no X becomes an h. A title over readings with no X becomes a _.
    """
    sheet, x, y = table.y.sheet, table.x.columns, table.y.columns
    letters, titles, last_pair = bytearray(rows.encode()), [], rows.rfind("p")
    for row in (match.start() for match in re.compile("[wW]").finditer(rows, top)):
        kinds = sheet.kinds(row)
        is_first = _find("[^wW]", rows, top) > row and not headings.is_heading_row(sheet, row)
        is_sample = letters[row - 1] in b"phm" or kinds.count(VALUE) > 1
        is_sample = is_sample or (is_first and not headings.is_units(sheet, row, table.columns))
        has_no_x = VALUE in kinds or all(sheet.kind(row, column) != TEXT for column in x)
        is_over_readings = row > last_pair and _OVER_HALVES.match(rows, row)
        is_title = kinds.strip() == TEXT and not is_censored(sheet.text(row, y[0]))
        if is_sample and has_no_x and not is_title:
            letters[row] = ord("h")
        elif is_over_readings and sheet.text(row, y[0]) in ("", sheet.text(top - 1, y[0])):
            letters[row] = ord("_")
            titles.append(row)
    return letters.decode(), titles


def _stop(table: Table, rows: str, top: int) -> int:
    """The row where words end the table. Refuses if pairs below them might belong to it."""
    sheet, stop = table.y.sheet, _find("[wW]", rows, top)
    # A title such as "Samples" may stand to the left of X and Y, under an empty row.
    for gap in re.compile(r"\.(?=\.+[_h]*p)").finditer(rows, top, min(stop, top + 10_000)):
        if not sheet.kinds(gap.start()) and sheet.kinds(gap.end()).strip() == TEXT:
            stop = min(stop, gap.end())
    resumed = rows.find("p", stop)
    is_another_table = rows[stop - 1] == "." and "W" in rows[stop:resumed]
    if resumed < 0 or (is_another_table and table.y.heading_row is not None):
        return stop
    upper = range(top, max(len(rows[:stop].rstrip(".")), top + 1))
    lower = range(resumed, rows.rfind("p", resumed, _find("[wW]", rows, resumed)) + 1)
    raise Refusal(
        f"Row {stop + 1} ({quoted(sheet.label(stop))}) divides the data in two: give "
        f"{table.as_flags(upper)} for the upper part, {table.as_flags(lower)} for the lower, "
        f"or --skip {f'{stop + 1}-{resumed}' if resumed > stop + 1 else resumed} for both."
    )


def _first_note(table: Table, rows: str, below_pairs: range) -> int:
    """The first note under the pairs: a row that opens with a word in X, or after a gap in Y."""
    sheet, x = table.y.sheet, table.x.columns[0]
    for row in (row for row in below_pairs if rows[row] == "m"):
        column = min(x, *table.y.columns) if "." in rows[below_pairs.start : row] else x
        if not sheet.kinds(row)[:column].strip() and _WORD.fullmatch(sheet.text(row, column)):
            return row
    return below_pairs.stop


def _is_heading_of_numbers(table: Table, rows: str, top: int) -> bool:
    """Whether the top row is headings despite its numbers: "conc,450", or pandas' ",0,1"."""
    sheet, kinds = table.y.sheet, table.y.sheet.kinds(top)
    texts = [sheet.text(top, column) for column, kind in enumerate(kinds) if kind == VALUE]
    if not all(map(str.isdecimal, texts)) or rows.count("p", top + 1) < 2:
        return False
    if sheet.text(top, table.x.columns[0])[:1].isalpha():
        name, *readings = table.numbers(range(top, min(len(rows), top + 200)))[1]
        return bool(abs(name - np.nanmean(readings)) > 3 * np.ptp(np.nan_to_num(readings)))
    corner = len(kinds) - len(kinds.lstrip(BLANK)) - 1
    is_counting = [int(text) - int(texts[0]) for text in texts] == list(range(len(texts)))
    return is_counting and BLANK not in (sheet.kind(top + 1, corner), sheet.kind(top + 2, corner))


def _check_ends_belong(table: Table, rows: str, pairs: Indices) -> None:
    """Refuses settings, numbers as headings and LINEST's output, which would pass for pairs."""
    if len(pairs) < 4:
        return
    first, everything = pairs[0], range(pairs[0], pairs[-1] + 1)
    x, y = table.numbers(range(everything.stop))

    def is_out_of_step(row: int, others: Indices) -> bool:
        """Whether the row neither lies among the others nor leads up to them."""
        for own, rest in (x[row], x[others]), (y[row], y[others]):
            step, trend = rest[0] - own, rest[-1] - rest[0]
            if abs(step) > (10 * np.ptp(rest) if step * trend > 0 else max(abs(np.diff(rest)))):
                return True
        return False

    is_whole = all(table.y.sheet.text(first, column).isdecimal() for column in table.columns)
    is_odd = is_whole or rows[first + 1] == "."
    if table.y.heading_row is None and is_odd and is_out_of_step(first, pairs[1:200]):
        raise table.doubt(first, "is unlike the rest", range(pairs[1], everything.stop), everything)
    gap = rows.rfind(".", first, pairs[-1])
    last, above = pairs[pairs > gap], pairs[pairs < gap][-200:]
    if len(last) <= min(5, len(above) - 2) and is_out_of_step(row := last[0], above[::-1]):
        is_replicate = (x[above] == x[row]) & (abs(y[above] - y[row]) < np.ptp(y[above]) / 4)
        is_next = 0 < (x[row] - x[above[-1]]) / (np.ptp(x[above]) or 1) <= 1
        if not (is_next or is_replicate.any()):
            finding = "is set apart, and unlike the pairs above it"
            raise table.doubt(row, finding, range(first, above[-1] + 1), everything)


def label_columns(y: Block, x: Sequence[int] = ()) -> list[int]:
    """The columns of text or dates beside Y and X, up to an empty column; none beside a range."""
    sheet, chosen, sample = y.sheet, [*y.columns, *x], y.rows[:: len(y.rows) // 500 + 1]
    top = -1 if y.heading_row is None else y.heading_row

    def is_used(column: int) -> bool:
        return any(sheet.kind(row, column) != BLANK for row in (top, *sample))

    def holds_labels(column: int) -> bool:
        cells = [sheet.cell(row, column) for row in sample]
        if len(y.rows) > 10 * len(sample) and len(set(cells)) > 0.9 * len(sample):
            return False  # In a long table, identifiers and time stamps are slow to read.
        kinds = [TEXT if is_moment(cell) else kind_of(cell) for cell in cells]
        return kinds.count(TEXT) > kinds.count(VALUE) or is_batch_heading(sheet.text(top, column))

    left = min(takewhile(is_used, range(min(chosen) - 1, -1, -1)), default=min(chosen))
    columns = [*range(left, max(chosen)), *takewhile(is_used, count(max(chosen)))]
    return [] if y.is_exact else [c for c in columns if c not in chosen and holds_labels(c)]


def no_pairs(sheet: Sheet) -> NotFound:
    """A refusal that shows a row, if possible one with a number, as the file was read."""
    row = max(range(100), key=lambda r: (VALUE in sheet.kinds(r), bool(sheet.kinds(r)), r))
    held = listed([quoted(sheet.text(row, c)) for c in range(len(sheet.kinds(row)) or 1)])
    return NotFound(f"No row holds two numbers, an X and a Y: row {row + 1} holds {held}.")
