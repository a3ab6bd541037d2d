"""A template as a user has it open: in LibreOffice, beside the add-in's VBA, or in a viewer."""

import math
import re
import shutil
from functools import cache

import numpy as np
import openpyxl

from xlregress.errors import CellError
from xlregress.templates import TEMPLATES

FIRST_ROW = 6
"""Of every input list."""

_CONTENTS = 1 | 2 | 4 | 16  # LibreOffice's flags for numbers, dates, text and formulas
_DATE_TIME = 6  # and its kind of number format


@cache
def stored_workbook(name):
    return openpyxl.load_workbook(TEMPLATES[name].path, data_only=True)


class Opened:
    """Cells are named by a defined name, or as `Sheet!A1:B2`. An empty cell reads as ""."""

    def value(self, reference):
        return self.rows(reference)[0][0]

    def column(self, reference):
        return [row[0] for row in self.rows(reference)]

    def table(self, reference):
        """The rows that show something."""
        return [row for row in self.rows(reference) if any(cell != "" for cell in row)]

    @property
    def status(self):
        return self.value("status")

    def set(self, **settings):
        for name, value in settings.items():
            self.put(name, [[value]])

    def paste(self, **lists):
        """Clears each list, and pastes a column or rows at its top."""
        for name, values in lists.items():
            rows = [list(row) if isinstance(row, list | tuple) else [row] for row in values]
            self.clear(name)
            if rows:
                width = max(map(len, rows))
                self.put(name, [row + [None] * (width - len(row)) for row in rows])


class Viewer(Opened):
    """Shows the stored values and calculates nothing."""

    def __init__(self, name):
        self.book = stored_workbook(name)

    def rows(self, reference):
        [(sheet, address)] = self.book.defined_names[reference].destinations
        cells = self.book[sheet][address]
        rows = cells if isinstance(cells, tuple) else [[cells]]
        return [["" if cell.value is None else cell.value for cell in row] for row in rows]


class InCalc(Opened):
    """Opening takes seconds, so `restore` puts the cells back wherever that is enough."""

    def __init__(self, office, name, folder):
        self.office, self.name, self._folder = office, name, folder
        self._before, self._is_reshaped = {}, False
        # LibreOffice leaves a lock file beside what it opens.
        office.open(shutil.copy(TEMPLATES[name].path, str(folder)), Hidden=True)

    def reopen(self):
        self.__init__(self.office, self.name, self._folder)

    def restore(self):
        if self._is_reshaped:
            self.reopen()
        for reference, rows in reversed(self._before.items()):
            self.office.put(reference, rows)
        self._before = {}

    def rows(self, reference):
        return self.office.read(reference.replace("!", "."))

    def put(self, reference, rows):
        self.office.put(self._remember(reference), rows)

    def type(self, reference, text):
        self.office.type(self._remember(reference), text)
        self._is_reshaped = True

    def clear(self, reference):
        self.office.do(f"cells({self._remember(reference)!r}).clearContents({_CONTENTS})")

    def delete_rows(self, sheet, row, count=1):
        self.reshape(f"document.Sheets[{sheet!r}].Rows.removeByIndex({row - 1}, {count})")

    def insert_row(self, sheet, row):
        self.reshape(f"document.Sheets[{sheet!r}].Rows.insertByIndex({row - 1}, 1)")

    def format_as_dates(self, *references):
        locale = "uno.createUnoStruct('com.sun.star.lang.Locale')"
        code = f"document.NumberFormats.getStandardFormat({_DATE_TIME}, {locale})"
        for reference in references:
            self.reshape(f"cells({reference!r}).setPropertyValue('NumberFormat', {code})")

    def reshape(self, expression):
        self._is_reshaped = True
        self.office.do(expression)

    def charts(self):
        """For each chart of the first sheet, each series as the points that a reader sees."""
        found = self.office.ask(
            "[[[list(values.Values.getData()) for values in series.DataSequences]"
            " + [[values.Label.getData()[0] for values in series.DataSequences if values.Label]]"
            " for series in chart.EmbeddedObject.FirstDiagram.CoordinateSystems[0]"
            ".ChartTypes[0].DataSeries] for chart in document.Sheets[0].Charts]"
        )
        return [Chart(series) for series in found]

    def _remember(self, reference):
        reference = reference.replace("!", ".")
        if reference not in self._before:
            self._before[reference] = self.office.read(reference)
        return reference


class Chart(list):
    """Each series' points. Where series of one point label the axes, values are read off those."""

    def __init__(self, found):
        names = [name for *_, [name] in found]
        points = [list(zip(x, y, strict=True)) for y, x, _ in found]
        labels = [(name, *one[0]) for name, one in zip(names, points, strict=True) if len(one) == 1]
        drawn = [[p for p in one if all(map(_is_number, p))] for one in points if len(one) > 1]
        self.names, self.titles = names, [name.strip() for name, _, _ in labels[-2:]]
        has_ticks = len(labels) > 2
        if has_ticks:
            first_y = next(at for at, (_, x, _) in enumerate(labels) if at and x == 0)
            self.ticks = [
                [name for name, *_ in one] for one in (labels[:first_y], labels[first_y:-2])
            ]
        if has_ticks and any(drawn) and "-" not in self.ticks[0][0][3:5]:
            x_ticks, y_ticks = ([float(tick) for tick in one] for one in self.ticks)
            drawn = [
                [(_read_off(x_ticks, x), _read_off(y_ticks, y)) for x, y in one] for one in drawn
            ]
        super().__init__(drawn)


def _read_off(ticks, position):
    return float(np.interp(position, range(len(ticks)), ticks))


class InVba(Opened):
    """A fresh copy from the ribbon's menu, whose formulas go through the built add-in's VBA."""

    def __init__(self, name):
        from tests.support.vba import Excel

        self.excel = Excel()
        assert self.excel.click(name) == ""

    def rows(self, reference):
        return [
            [
                cell.value if isinstance(cell, CellError) else "" if cell is None else cell
                for cell in row
            ]
            for row in self.excel.rows(reference)
        ]

    def put(self, reference, rows):
        self.excel.put(reference, rows)

    def clear(self, reference):
        self.excel.cells(reference).vba_get("ClearContents")


def _is_number(value):
    return isinstance(value, float) and math.isfinite(value)


def column_of(values):
    return [[None if value == "" else value] for value in values]


def is_same_formula(shown, wanted):
    """Whether two texts agree but for a curve's last digits, which depend on the processor."""
    first, second = (re.split(r"(\d+\.\d+)", str(text)) for text in (shown, wanted))
    numbers = zip(map(float, first[1::2]), map(float, second[1::2]), strict=True)
    return first[::2] == second[::2] and all(math.isclose(*two, rel_tol=1e-13) for two in numbers)


def assert_same(shown, expected, digits=9, floor=1e-12):
    """A table on a page against rows from `evaluate`. A page shows an error as n/a."""
    assert len(shown) == len(expected), (shown, expected)
    for shown_row, expected_row in zip(shown, expected, strict=True):
        for cell, wanted in zip(shown_row, expected_row, strict=True):
            if isinstance(wanted, float):
                same = isinstance(cell, float | int) and math.isclose(
                    cell, wanted, rel_tol=10.0**-digits, abs_tol=floor
                )
            elif str(wanted).startswith("="):
                same = is_same_formula(cell, wanted)
            else:
                same = cell == ("n/a" if isinstance(wanted, CellError) else wanted)
            assert same, f"{cell!r} is not {wanted!r} in\n{shown_row}\n{expected_row}"


def assert_refused(sheet, words, *results):
    assert re.search(words, sheet.status), sheet.status
    assert not sheet.status.startswith(("Ready", "Accepted"))
    for name in results:
        assert sheet.table(name) == [], name
