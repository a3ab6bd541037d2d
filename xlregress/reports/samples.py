"""A calibration's unknowns and QCs: their results, in sentences, in tables and on the chart.

A sample that cannot be trusted is never shown as a bare number.
"""

import math
import re
from collections.abc import Sequence

import numpy as np

from xlregress.advice import Finding
from xlregress.cells import parameters
from xlregress.cells.grid import BLANK, flatten
from xlregress.cells.groups import label_of
from xlregress.cells.new_rows import NewRows, read_samples
from xlregress.cells.ranges import Range
from xlregress.core.calibration.inversion import Status
from xlregress.core.calibration.standards import Tolerances
from xlregress.core.calibration.verdict import Basis, Span, quantifiable_span
from xlregress.core.numbers import Floats, Mask
from xlregress.errors import CellError, Refusal, mention
from xlregress.reports import charts
from xlregress.reports.blocks import Block, Note, Remark, Series, listing
from xlregress.reports.kinds import CalibrationRequest
from xlregress.reports.number_formats import NumberFormat, significant, three_digits, to_match
from xlregress.reports.quantity import LONGEST_NAME
from xlregress.reports.report_fit import ReportFit
from xlregress.reports.thinning import MOST_DRAWN, representative
from xlregress.tables.samples import NO_READING, UNREADABLE, results, with_controls
from xlregress.tables.table import Column, ResultTable
from xlregress.tables.unknowns import is_exact, unknowns
from xlregress.wording import counted, listed, percent, shortened

_NAME_OF_A_TIME = re.compile(r"\b(time|age|(year|month|week|day|hour|minute|second)s?)\b", re.I)
_OF_STANDARDS_ONLY = re.compile(r"\b(nominal|expected|theoretical|actual|specified)\b", re.I)
_RESULT_COLUMNS = "Sample", "Readings", "Dilution", "X", "±", "Lower", "Upper", "Status", "CV"
_REMEDIES: dict[str, str] = {
    Status.REPLICATES_DIFFER: "the readings are too far apart. Check them for a slip, or measure "
    "again",
    Status.ABOVE: "dilute and measure again, or add a higher standard",
    Status.ABOVE_LIMIT: "the standards this high fail. Dilute and measure again",
    Status.BELOW: "concentrate the sample, or add a lower standard",
    Status.BELOW_LIMIT: "report as less than the limit, not as a number",
    Status.NOT_QUANTIFIABLE: "improve the calibration first, with more standards or a better model",
    Status.AMBIGUOUS: "the curve gives the reading at more than one X, so narrow the range",
    Status.NO_SOLUTION: "the curve never reaches this reading. If it is beyond the highest "
    "standard's, dilute and measure again",
    Status.TOO_FLAT: "the curve is too flat there to tell one X from another",
    UNREADABLE: "the reason is under the results",
    NO_READING: "there is nothing to calculate from",
}
# An age, a date or a temperature cannot be diluted.
_REMEDIES_UNLESS_AN_AMOUNT: dict[str, str] = {
    Status.ABOVE: "add a higher standard",
    Status.ABOVE_LIMIT: "the standards this high fail",
    Status.BELOW: "add a lower standard",
    Status.NO_SOLUTION: "the curve never reaches this reading",
    Status.BELOW_LIMIT: "too close to zero to give as a number",
}

# The findings that put every result in doubt, whatever its status.
_DOUBTS = {
    "Standards": "some standards fail",
    **dict.fromkeys(["Better curve", "Shape", "Lack of fit", "Origin"], "the curve may be wrong"),
}


class Samples:
    """The request's samples, read from the fit. Each table is RESULTS, or some of its rows."""

    def __init__(self, request: CalibrationRequest, fit: ReportFit, tolerances: Tolerances) -> None:
        self.fit, self.tolerances, x = fit, tolerances, fit.x
        self.is_amount = not (x.is_date_or_time or x.low < 0 or _NAME_OF_A_TIME.search(x.name))
        """Whether X could be diluted, as a date, an age or a temperature could not."""
        self.is_exact = is_exact(fit, parameters.METHOD.read(request.method))
        """Whether the limits are where the prediction band meets the reading."""
        readings = parameters.READINGS.read(request.readings)
        is_filled = (readings.kinds != BLANK).any(axis=1)
        dilution, weights, given = None, None, [""] * len(is_filled)
        if is_filled.any() or request.nominal:
            dilution = parameters.DILUTION.read(request.dilution)
            weights = parameters.NEW_WEIGHTS.read(request.new_weights)
            given = given if request.names is None else _names(request, len(given))
        rows = read_samples(readings, fit.form, dilution, weights)
        rows.refusals.update(request.unreadable)
        self.predicted = unknowns(fit, rows, fit.confidence, self.is_exact, tolerances)
        """CALIB_PREDICT, with a row for each row of readings, empty ones too."""

        cells = request.readings
        word, top = ("Row", cells.top) if isinstance(cells, Range) else ("Sample", 1)
        names = [name or f"{word} {row}" for row, name in enumerate(given, top)]
        table = results(self.predicted, rows, names)
        nominal = np.array(request.nominal or [None] * len(names), dtype=float)
        if (is_qc := ~np.isnan(nominal)).any():
            table = with_controls(table, nominal, _injections(fit, rows, is_qc), tolerances.usual)
        kept = np.flatnonzero(is_filled | [bool(name) for name in given])
        self.all_results = table.take(kept)
        self.unknowns, self.controls = table.take(kept[~is_qc[kept]]), table.take(kept[is_qc[kept]])
        counts = self.unknowns["Replicates"]
        self.spans = {
            count: quantifiable_span(fit.model, count, tolerances)
            for count in np.unique(counts[counts > 0]).astype(int).tolist() or [1]
        }
        """For each number of readings that an unknown has, the X that may be reported."""
        self.widest_span = self.spans[max(self.spans)]
        self.have_replicates = max(self.spans) > 1
        self.are_diluted = bool((np.nan_to_num(self.unknowns["Dilution"], nan=1.0) != 1).any())

    def limit_in_words(self, span: Span, dilution: float = 1.0) -> str:
        """The low end of a span: an estimate gets three digits, and a standard keeps its own."""
        is_estimate = span.basis is Basis.DIN and not self.fit.x.is_date_or_time
        return (three_digits if is_estimate else self.fit.x.text)(span.low * dilution)

    def remarks(self, faults: Sequence[Finding]) -> list[Remark]:
        return [*self.quantitation_remarks(), *self.qc_remarks(), *self._on_unknowns(faults)]

    def quantitation_remarks(self) -> list[Remark]:
        """The limit that was applied and where it comes from, for an X that is an amount."""
        label, best, x = "Quantitation limit", self.widest_span, self.fit.x
        if best.basis is Basis.NONE or not (self.is_amount or best.is_empty):
            return []
        if best.is_empty:
            text = f"No result can be reported: {_why_empty(best)}"
            return [Remark(label if self.is_amount else "Precision", text, needs_attention=True)]
        if best.basis is Basis.STANDARDS:
            passing = " that passes" if self.fit.curve.df else ""
            text = f"{x.text(best.low)}, the lowest standard{passing}."
            if is_capped := best.high < x.high:
                text += f" The upper limit is {x.text(best.high)}, the highest that passes."
            return [Remark(label, text, is_capped)]
        limits = [
            f"{'none' if span.is_empty else self.limit_in_words(span)} for "
            + ("one reading" if count == 1 else f"the mean of {count} readings")
            for count, span in self.spans.items()
        ]
        text = f"{listed(limits)}. Below that, a result is uncertain by more than ±33% (DIN 32645)."
        if is_high := best.low > x.lowest_positive:
            text += f" The limit is above the lowest standard, {x.text(x.lowest_positive)}."
        return [Remark(label, text[0].upper() + text[1:], is_high)]

    def qc_remarks(self) -> list[Remark]:
        """Whether the QCs pass, naming those that do not; nothing if there are none."""
        count, failed = len(self.controls), self.controls["Status"] == "fail"
        if not failed.any():
            text = {1: "The QC passes.", 2: "Both QCs pass."}.get(count, f"All {count:,} QCs pass.")
            return [Remark("QCs", text)] if count else []
        names, errors = self.controls["Sample"][failed], self.controls["Largest error"][failed]
        named = [
            shortened(name, 24) + (f" ({error:+.1%})" if abs(error) > self.tolerances.usual else "")
            for name, error in zip(names, errors, strict=True)
        ]
        text = f"{listed(named)} {'fails' if len(named) == 1 else 'fail'}"
        return [Remark("QCs", f"{text}: deal with that before you report any result.", True)]

    def _on_unknowns(self, faults: Sequence[Finding]) -> list[Remark]:
        """How many unknowns have a result, and what to do about each of the others."""
        if not len(self.unknowns):
            text = "None were given. If the readings with no X are unknowns, give them names."
            return [Remark("Unknowns", text)] if "X is blank" in self.fit.pairs.left_out else []
        status, names, readings = (self.unknowns[name] for name in ("Status", "Sample", "Readings"))
        good, topics = int((status == Status.OK).sum()), {fault.topic for fault in faults}
        text = _how_many(good, len(status))
        doubt = next((_DOUBTS[topic] for topic in _DOUBTS if topic in topics), None)
        if good and doubt:
            text += f" But {doubt}: deal with that before you report any result."
        remarks = [Remark("Unknowns", text, bool(doubt))]
        remedies = _REMEDIES | ({} if self.is_amount else _REMEDIES_UNLESS_AN_AMOUNT)
        # More range is no cure where the quantitation limit would still apply.
        if self.widest_span.is_empty:
            remedies[Status.ABOVE] = remedies[Status.BELOW] = remedies[Status.NOT_QUANTIFIABLE]
        elif self.widest_span.low > self.fit.x.low:
            remedies[Status.BELOW] = remedies[Status.BELOW_LIMIT]
        for flag, remedy in remedies.items():
            differ = flag == Status.REPLICATES_DIFFER
            if named := [
                shortened(names[row], 24) + (f" ({shortened(readings[row], 60)})" if differ else "")
                for row in np.flatnonzero(status == flag)
            ]:
                remarks.append(Remark(flag.capitalize(), f"{listed(named)}: {remedy}.", True))
        return remarks

    def result_listing(self, with_readings: bool = False) -> list[Block]:
        """The table of the unknowns, if there are any. With their readings, it needs no working."""
        fit, table, level = self.fit, self.unknowns, self.fit.level
        if not len(table):
            return []
        status, dilution, counts = table["Status"], table["Dilution"], table["Replicates"]
        withheld, reach = status != Status.OK, table["Upper"] / 2 - table["Lower"] / 2
        shown = np.array(table.columns["X"].cells(), dtype=object)
        for row in np.flatnonzero(withheld & ~np.isnan(table["X"])):
            shown[row] = self._bound(status[row], counts[row], dilution[row])
        blank = dict.fromkeys(np.flatnonzero(withheld | np.isnan(reach)).tolist())
        table = ResultTable(
            [*table.columns.values(), Column("X", shown), Column("±", reach, gaps=blank)]
        )

        is_symmetric = not self.is_exact and fit.form.x_transform.is_identity
        is_wanted = {
            "Readings": with_readings,
            "Dilution": with_readings and self.are_diluted,
            "±": is_symmetric,
            **dict.fromkeys(["Lower", "Upper"], not (with_readings and is_symmetric)),
            "CV": self.have_replicates,
        }
        names = [name for name in _RESULT_COLUMNS if is_wanted.get(name, True)]
        matched: list[NumberFormat] = [to_match(value) for value in reach.tolist()]
        in_x = fit.x.format(self.unknowns["X"]) if fit.x.is_date_or_time else matched
        formats = {"X": in_x, "±": matched, "Lower": in_x, "Upper": in_x}
        headings = {
            "X": _OF_STANDARDS_ONLY.sub("Found", fit.x.name),
            "±": f"± ({level} confidence{', days' * fit.x.is_date_or_time})",
            "Lower": f"Lower {level}",
            "Upper": f"Upper {level}",
            "CV": "CV of readings",
        }
        if not fit.curve.df:
            note = "With so few standards, the results have no limits."
        elif is_symmetric:
            note = (
                f"± is half the width of the {level} confidence interval, not a standard deviation."
            )
        elif self.is_exact:
            note = f"The limits are where the {level} prediction band meets the reading."
        else:
            note = f"The {level} confidence limits are uneven, because X was transformed."
        if self.are_diluted:
            note += " The results include each sample's dilution."
        if withheld.any():
            note += " Where the status is not ok, any limits are only a guide."
        return [*listing(table.select(names), formats, withheld, headings), Note(note)]

    def _bound(self, status: str, replicates: int, dilution: float) -> str:
        """What can be said of a flagged sample in place of its X."""
        x, span = self.fit.x, self.spans[replicates]
        if span.is_empty or status in (Status.TOO_FLAT, Status.REPLICATES_DIFFER):
            return "not reliable"
        if status in (Status.ABOVE, Status.ABOVE_LIMIT):
            return f"> {x.text(min(x.high, span.high) * dilution)}"
        reaches_zero = span.basis is Basis.NONE and not self.fit.form.intercept
        lowest = min(x.low, 0.0) if reaches_zero else x.low
        if span.low > lowest:
            return f"< {self.limit_in_words(span, dilution)}"
        return f"< {x.text(lowest * dilution)}"

    def working_listing(self) -> list[Block]:
        """The table that traces each result to its readings, if there are unknowns."""
        fit, table = self.fit, self.unknowns
        if not len(table):
            return []
        names, withheld = ["Sample", "Readings"], table["Status"] != Status.OK
        note = "The standard error comes from the scatter of the standards."
        if self.have_replicates:
            names += ["Mean reading", "CV"]
            transform = fit.form.y_transform
            scale = "" if transform.is_identity else f" as {transform.applied_to('Y')}"
            note += (
                f" A sample's readings are averaged{scale}. Their CV is their standard deviation "
                "over their mean."
            )
        if self.are_diluted:
            names.append("Dilution")
            note += " X is multiplied by the dilution after its status is decided."
        if withheld.any():
            note += " Do not report the X of a highlighted sample."
        formats = {
            "Mean reading": fit.y.format(table["Mean reading"]),
            "X": fit.x.format(table["X"]) if fit.x.is_date_or_time else significant(5),
            "Std. error": significant(3),
        }
        table = table.select([*names, "X", "Std. error"])
        # The reasons for its gaps are already under the results.
        return [listing(table, formats, withheld, {"X": "Calculated X"})[0], Note(note)]

    def qc_listing(self) -> list[Block]:
        """The table of QCs, if there are any."""
        table, tolerance = self.controls, percent(self.tolerances.usual)
        if not len(table):
            return []
        names = ["Sample", "Readings", "Nominal", "X", "Relative error"]
        note = f"A QC passes when it is found within ±{tolerance} of its nominal value"
        if (abs(table["Largest error"]) > abs(table["Relative error"]) + 1e-9).any():
            names.append("Largest error")
            note += " each time that it is read"
        table, headings = table.select([*names, "Status"]), {"Sample": "QC", "X": "Found"}
        listed = listing(table, {"X": significant(4)}, table["Status"] == "fail", headings)
        return [*listed, Note(f"{note}, and its replicates agree.")]

    def marks(self) -> tuple[list[Series], list[Series], list[Block]]:
        """The unknowns on the curve, those above it where many would hide it, and any note."""
        fit, table = self.fit, self.unknowns
        x, y, is_ok = table["X"] / table["Dilution"], table["Mean reading"], table["Status"] == "ok"
        margin = (fit.x.high - fit.x.low) / 4 or abs(fit.x.high)
        lowest = fit.x.lowest_positive / 3 if fit.has_dose_axis else fit.x.low - margin
        near = np.flatnonzero((x >= lowest) & (x <= fit.x.high + margin))
        drawn = near[representative([x[near]], MOST_DRAWN // 3)]
        on_the_curve, along_x = [], []
        for name, rows, (look, small) in (
            ("Unknowns", drawn[is_ok[drawn]], charts.UNKNOWN_LOOKS),
            ("Unknowns with no result", drawn[~is_ok[drawn]], charts.DOUBTFUL_LOOKS),
        ):
            if len(drawn) <= charts.MOST_LABELS:
                labels = [shortened(name, 16) for name in table["Sample"][rows]]
                on_the_curve.append(Series(name, x[rows], y[rows], look, labels=labels))
            else:
                along_x.append(Series(f"{name} (X only)", x[rows], y[rows], small))
        notes = ["Unknowns are drawn without their dilution factors."] if self.are_diluted else []
        if len(drawn) < len(x):
            notes.append(f"The chart shows {len(drawn):,} of {counted(len(x), 'unknown')}.")
        return on_the_curve, along_x, [Note(" ".join(notes))] if notes else []


def _how_many(good: int, total: int) -> str:
    if total == 1:
        return "The sample has a result." if good else "The sample has no result to report."
    if not good:
        return "No sample has a result to report."
    if good == total:
        return f"{'Both' if total == 2 else f'All {total:,}'} samples have a result to report."
    return f"{good:,} of the {total:,} samples {'has' if good == 1 else 'have'} a result to report."


def _why_empty(span: Span) -> str:
    if span.basis is Basis.STANDARDS:
        return "the standards fail at more than half of their X values."
    where = "at every X"
    if not math.isnan(span.low):
        where = f"up to {three_digits(span.low)}, which is beyond the highest standard"
    return f"a result is uncertain by more than ±33% {where} (DIN 32645)."


def _injections(fit: ReportFit, samples: NewRows, is_qc: Mask) -> Floats:
    """The X of each of a QC's readings. Wells side by side are one measurement, and get none."""
    x = np.full(samples.values.shape, np.nan)
    if fit.pairs.per_row == 1:
        alone = unknowns(fit, NewRows(samples.values[is_qc].reshape(-1, 1)))
        x[is_qc] = alone["X"].reshape(x[is_qc].shape)
    return x if samples.dilution is None else x * samples.dilution[:, np.newaxis]


def _names(request: CalibrationRequest, count: int) -> list[str]:
    cells, _ = flatten("names", request.names)
    if len(cells) != count:
        raise Refusal(
            f"{mention('names')} has {counted(len(cells), 'cell')}, and needs one for each of the "
            f"{counted(count, 'row')} of readings.",
            CellError.NA,
        )
    return [shortened(label_of(cell), LONGEST_NAME) for cell in cells]
