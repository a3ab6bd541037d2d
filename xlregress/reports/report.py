"""The base classes of reports: an opening, details and tables, as text, a sheet or JSON."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from dataclasses import replace
from datetime import date
from typing import TYPE_CHECKING, cast

import numpy as np

from xlregress.advice import Context, Finding, advise
from xlregress.advice.notes import data_notes, row_notes
from xlregress.cells.pairs import Pairs
from xlregress.core.calibration.standards import Tolerances
from xlregress.core.lazy import cached_property
from xlregress.core.numbers import Mask, ignoring_float_errors
from xlregress.errors import Refusal
from xlregress.reports.blocks import Block, Chart, Charts, Formats, Remark, Sections, listing
from xlregress.reports.number_formats import common_format
from xlregress.reports.quantity import Quantity
from xlregress.reports.report_fit import fit_request
from xlregress.reports.request import FitRequest, Request
from xlregress.reports.terminal import write_text
from xlregress.reports.thinning import MOST_LISTED, representative, thinned
from xlregress.tables.table import Column, Result, ResultTable
from xlregress.version import VERSION
from xlregress.wording import counted, shortened

if TYPE_CHECKING:
    from xlregress.formulas import Values

_LONGEST_TITLE, _LONGEST_SOURCE = 100, 400
_WITH_EXTREMES = "X", "Y", "Residual", "Studentized", "Relative error", "Difference"


class Report(ABC):
    """Making one from a request raises Refusal if its data or an option is unusable.

    It sets the attributes below. The sections and tables are made only when they are asked for.
    """

    request: Request
    default_title: str
    pairs: Pairs
    x: Quantity
    y: Quantity
    options: list[str]
    """Phrases on the model and its limits."""

    @abstractmethod
    def opening(self) -> Sections:
        """The sections that the terminal prints too."""

    @abstractmethod
    def details(self) -> Sections:
        """The sections that only the sheet has."""

    @abstractmethod
    def result_tables(self) -> Mapping[str, ResultTable | Refusal]:
        """Whole tables, under the names of the worksheet functions that give them."""

    @property
    def title(self) -> str:
        return shortened(self.request.title or self.default_title, _LONGEST_TITLE)

    @property
    def summary(self) -> str:
        """The opening sections, as text for a terminal."""
        return write_text(self.title, self._opening, self.request.date1904)

    @cached_property
    @ignoring_float_errors
    def tables(self) -> dict[str, "Values"]:
        """The cells of each result table."""
        return {name: _values(name, table) for name, table in self.result_tables().items()}

    @ignoring_float_errors
    def workbook(self, sheet_name: str | None = None) -> bytes:
        """An .xlsx file of one sheet, which refers to nothing outside itself."""
        from xlregress.reports.sheet import write_workbook  # XlsxWriter is slow to import

        sections = [*self._opening, *(section for section in self.details() if section[1])]
        sheet_name = sheet_name or self.request.kind.sheet_name
        return write_workbook(self.title, sections, sheet_name, self.request.date1904)

    @cached_property
    @ignoring_float_errors
    def _opening(self) -> Sections:
        request = self.request
        first, *more = *self.data_in_words(), *request.notes
        what_was_fitted = [
            Remark("Y variable", self.y.name),
            Remark("X variable", self.x.name),
            Remark("Source", shortened(request.source, _LONGEST_SOURCE)),
            Remark("Options", "; ".join(self.options) + "."),
            Remark("Data", first),
            *(Remark("", shortened(note, _LONGEST_SOURCE)) for note in more),
            *([Remark("Analyst", shortened(request.analyst, 80))] if request.analyst else []),
            Remark("Made", f"{date.today().isoformat()}, by xlregress {VERSION}"),
        ]
        return [("What was fitted", what_was_fitted), *(each for each in self.opening() if each[1])]

    def data_in_words(self) -> list[str]:
        """Sentences on the pairs that were used, and on those that were not."""
        left_out = f"{self.pairs.left_out_count:,}" if self.pairs.left_out_count else "none"
        used = f"{counted(len(self.x.values), 'pair')} used, with X {self.x.extent}"
        return [f"{used}; {left_out} left out.", *row_notes(self.pairs)]

    def data_listing(
        self, table: ResultTable, flagged: Mask, notes: Mapping[str, Mask], formats: Formats
    ) -> list[Block]:
        """A table with X and Y, thinned if it is long. A row gets the first note that holds."""
        columns = [one.values for name, one in table.columns.items() if name in _WITH_EXTREMES]
        chosen, total = representative(columns, MOST_LISTED), len(table)
        table = table.take(chosen)
        if any(holds.any() for holds in notes.values()):
            texts = np.select([holds[chosen] for holds in notes.values()], list(notes), "")
            table = ResultTable([*table.columns.values(), Column("Note", texts.astype(object))])
        in_x, in_y = self.x.format, self.y.format
        rules = {"X": in_x, "Back-calculated X": in_x, "Mean": in_x, "Y": in_y, "Fitted": in_y}
        usual = {name: rule(table[name]) for name, rule in rules.items() if name in table.columns}
        if "Residual" in table.columns:
            usual["Residual"] = common_format(table["Residual"], digits=4)
        headings = {"X": self.x.name, "Y": self.y.name}
        listed = listing(table, {**usual, **formats}, flagged[chosen], headings)
        return [*thinned(len(chosen), total, "rows"), *listed]


class CurveReport(Report):
    """A report on one curve, which can also be a group's part of a larger report."""

    group_options: list[str]
    """The `options` that still hold for a group's part."""

    def __init__(self, request: FitRequest, tolerances: Tolerances | None = None) -> None:
        self.request, self.fit = request, fit_request(request)
        self.pairs, self.x, self.y = self.fit.pairs, self.fit.x, self.fit.y
        texts = self.x.text, self.y.text
        self.context = Context(self.x.is_date_or_time, *texts, tolerances, self.fit.confidence)
        self.advice = advise(self.fit, self.context)

    def concerns(self) -> list[str]:
        """Sentences for the summary of all groups: the first finding that needs attention."""
        return [fault.text for fault in self.advice.faults[:1]]

    def group_findings(self) -> list[Remark]:
        """The rows left out, and the findings that need attention with their next step."""
        if faults := remarks(self.advice.faults):
            faults.append(Remark("What to try next", self.advice.next_step))
        return [*(Remark("Data", note) for note in data_notes(self.fit)[1:]), *faults]

    @abstractmethod
    def group_row(self) -> dict[str, Result]:
        """The group's cells in the summary table, by heading."""

    @abstractmethod
    def group_section(self, has_charts: bool) -> list[Block]:
        """The group's own section."""

    @abstractmethod
    def group_tables(self) -> dict[str, ResultTable]:
        """The group's rows of the tables that run through all the groups."""


def side_by_side(curve: Chart, other: Chart) -> Charts:
    """A group's two charts."""
    return Charts([replace(curve, legend=False), other])


def remarks(findings: Iterable[Finding], with_remedies: bool = False) -> list[Remark]:
    return [
        Remark(topic, f"{text} {remedy}".strip() if with_remedies else text, bool(remedy))
        for topic, text, remedy in findings
    ]


def _values(function: str, table: ResultTable | Refusal) -> "Values":
    """The table's cells. A table of fixed size that is refused keeps its size, as in a sheet."""
    from xlregress.formulas import shown  # a report without --json needs no worksheet function
    from xlregress.udfs import CATALOGUE

    if isinstance(table, ResultTable):
        return shown(table.to_cells())
    declared = CATALOGUE[function]
    return [[table.error] * cast(int, declared.columns) for _ in range(cast(int, declared.rows))]
