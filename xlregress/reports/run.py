"""A whole run in one table, as one plain request for each group: its standards and its samples."""

import re
from collections import defaultdict
from collections.abc import Iterable
from typing import Any

import numpy as np

from xlregress.cells import parameters
from xlregress.cells.grid import BLANK, MARKED_MISSING, Grid
from xlregress.cells.groups import label_of
from xlregress.cells.ranges import Range
from xlregress.core.numbers import Indices, Mask
from xlregress.errors import CellError, Refusal, mention
from xlregress.reports.kinds import CalibrationRequest
from xlregress.reports.request import FitRequest
from xlregress.reports.rows import Objects, Rows
from xlregress.reports.sample_types import SampleType, sample_type
from xlregress.wording import counted, listed, quoted, shortened

_MOST_GROUPS = 1000
_LONGEST_GAP = 3  # a standard in triplicate whose X was forgotten
_NOT_POSITIVE = "must be a number above 0."
_SCATTER = re.compile(
    r"\b(r?sd|s\.d|st(an)?d(ard)?\W*(dev|err)\w*|stdev\w*|sem?|sigma|σ|err(or)?|uncertainty|"
    r"variance|cv)\b"
)
_INVERSE = re.compile(r"1\s*/|\^\s*-|weight|inv")
_FACTORS = "dilution", "new_weights"
_NOT_TOGETHER = (
    ("readings", "by"),
    ("readings", "internal_standard"),
    ("readings", "sample_type"),
    ("blanks", "by"),
    ("blanks", "internal_standard"),
)


class Run(Rows[FitRequest]):
    """Carries out `by`, `sample_type`, `internal_standard` and `sd`."""

    def __init__(self, request: FitRequest) -> None:
        _check_combination(request)
        super().__init__(request)
        if "weights" in self:
            _check_weights_heading(self.heading("weights"))
        if "by" in self and self.shape_of("by")[0] == 1 and self.shape[1] > 1:
            labels = self.cells_by_label("by")
            self.rename_y(name_for_all_columns(self.request.y.name or "", labels))
        self.x, self.y = self.numbers("known_x"), self.numbers("known_y")
        self._names = self.labels("names") if "names" in self else np.full(self.shape, "")
        self.is_presumed_unknown = np.zeros(self.shape, dtype=bool)
        """The readings that are unknowns only because they have no X."""
        self._types = self._types_as_marked() if "sample_type" in self else self._types_by_x()
        self.is_standard: Mask = self._types == SampleType.STANDARD
        self._has_pair = ~np.isnan(self.x) & ~np.isnan(self.y)
        self._has_words = self.holds_words("known_y")
        self._faults = {
            name: self.is_data & ~np.isnan(self.y) & ~(self.numbers(name) > 0)
            for name in ("internal_standard", "sd", "dilution")
            if name in self
        }
        """For each of these ranges, the readings beside which it holds no number above 0."""
        if "internal_standard" in self:
            self._divide_by_internal_standard()
        if "sd" in self:
            self.put("weights", (1 / self.numbers("sd") ** 2).tolist())
            self.note("Each weight is 1/SD², from the standard deviations given.")

    @property
    def is_fitted(self) -> Mask:
        return self.is_standard & self._has_pair

    def groups(self) -> dict[str, Indices]:
        """The cells of each group; without `by`, all of them under an empty label."""
        if "by" not in self:
            return {"": np.flatnonzero(self.is_data)}
        if (unlabelled := self.is_data & ~np.isnan(self.y) & (self.labels("by") == "")).any():
            raise self.refusal("by", unlabelled.argmax(), "is empty. Fill in each reading's group.")
        is_filled = self.is_filled("known_y").ravel() | (self._names != "").ravel()
        labelled = self.cells_by_label("by")
        groups = {name: own for name, own in labelled.items() if is_filled[own].any()}
        if not 0 < len(groups) <= _MOST_GROUPS:
            raise Refusal(
                f"{mention('by')} holds {counted(len(groups), 'label')}, and a report takes from "
                f"1 to {_MOST_GROUPS:,} groups."
            )
        return groups

    def request_for(self, cells: Indices) -> FitRequest:
        """The request for one group, or the Refusal of a cell among its standards."""
        standards = self.mask(cells) & self.is_standard
        for name, faulty in self._faults.items():
            if name != "dilution" and (own := faulty & standards & self._has_pair).any():
                raise self.refusal(name, own.argmax(), _NOT_POSITIVE)
        spent = dict.fromkeys(("by", "sample_type", "internal_standard", "sd"))
        return self.take(standards, **spent, **self.samples(cells))

    def samples(self, cells: Indices) -> dict[str, Any]:
        """The request's fields for a group's QCs, unknowns and blanks, in the file's order."""
        types = self._types.flat[cells]
        if not isinstance(self.request, CalibrationRequest) or self.request.readings is not None:
            return {}
        is_sample = (types == SampleType.QC) | (types == SampleType.UNKNOWN)
        cells, blanks = cells[is_sample], self.y.flat[cells[types == SampleType.BLANK]]
        is_qc = types[is_sample] == SampleType.QC
        nominal = np.where(is_qc, self.x.flat[cells], 0)
        columns: dict[str, Any] = {
            "names": [self._names.item(index) or self._name(index) for index in cells.tolist()],
            "nominal": [value if value > 0 else None for value in nominal.tolist()],
            **{name: self.cells(name).flat[cells] for name in _FACTORS if name in self},
        }
        if "dilution" in self and self.shape_of("dilution") == (1, 1):  # the unknowns' alone
            columns["dilution"] = np.where(is_qc, 1.0, columns["dilution"])
        # Rows of one name are replicates, unless their nominal X or their dilution differs.
        samples = defaultdict(list)
        for index, *key in zip(cells.tolist(), *columns.values(), strict=True):
            samples[tuple(key)].append(index)

        fields: dict[str, Any] = dict.fromkeys(columns.keys() - {"nominal"})
        if samples:
            y, width = self.cells("known_y").flat, max(map(len, samples.values()))
            fields = {name: [[key[at]] for key in samples] for at, name in enumerate(columns)}
            fields["nominal"] = [nominal for _, nominal, *_ in samples]
            fields["readings"] = [
                [*y[own], *[None] * (width - len(own))] for own in samples.values()
            ]
            fields["unreadable"] = {
                row: why
                for row, own in enumerate(samples.values())
                for index in own
                if (why := self._why_unreadable(index))
            }
        if len(blanks := blanks[~np.isnan(blanks)]) > 1 and self.request.blanks is None:
            fields["blanks"] = blanks[:, np.newaxis].tolist()
        return fields

    def _name(self, index: int) -> str:
        """A sample's place; with its row's labels, if it may be no sample at all."""
        row = self._ranges["known_y"].top + index // self.shape[1]
        place, columns = self.place(index), getattr(self.request, "labels", None) or ()
        label = ", ".join(filter(None, (label_of(c.cells[row - c.top][0]) for c in columns)))
        is_shown = label and self.is_presumed_unknown.flat[index]
        return f"{shortened(label, 40)} (row {row})" if is_shown else place

    def _why_unreadable(self, index: int) -> Refusal | None:
        """What is wrong with a sample's reading, naming the cell in the user's own table."""
        if self._has_words.flat[index]:
            cell = self.cells("known_y").flat[index]
            held = quoted(cell.value if isinstance(cell, CellError) else str(cell))
            return self.refusal("known_y", index, f"holds {held}, which is not a number.")
        for name, faulty in self._faults.items():
            if name != "sd" and faulty.flat[index]:
                return self.refusal(name, index, _NOT_POSITIVE)
        return None

    def _types_by_x(self) -> Objects:
        """Standards; and in a calibration that looks for them, unknowns where there is no X."""
        types = np.full(self.shape, None)
        types[self.is_data] = SampleType.STANDARD
        is_filled = self.is_filled("known_y") | (self._names != "")
        is_unknown = is_filled & np.isnan(self.x) & ~self.holds_words("known_x")
        if _asks_for_unknowns(self.request):
            types[is_unknown] = SampleType.UNKNOWN
            if getattr(self.request, "unknowns_have_no_x", False) and not is_unknown.any():
                raise Refusal(
                    f"{mention('where')} leaves none of {mention('readings')}. To fit only the "
                    f"standards, mark them with {mention('sample_type')}."
                )
        elif _may_presume_unknowns(self.request):
            self.is_presumed_unknown = presumed = is_unknown & ~self._may_be_standard(is_unknown)
            types[presumed] = SampleType.UNKNOWN
            if places := [*dict.fromkeys(map(self.place, np.flatnonzero(presumed).tolist()))]:
                what = "an unknown" if "dilution" in self else "an undiluted unknown"
                self.note(f"A reading with no X is taken as {what}: {listed(places)}.")
        return types

    def _may_be_standard(self, lacks_x: Mask) -> Mask:
        """Short gaps between standards; or all readings, if most X seem to head replicates."""
        height, width = self.shape_of("known_x")
        has_x = ~np.isnan(self.x[:height, :width])
        if min(height, width) > 1 or "by" in self:  # wells and groups come in no order
            return np.zeros(self.shape, dtype=bool)
        stretch = has_x.cumsum().reshape(has_x.shape)
        above_readings = np.broadcast_to(stretch, self.shape)[lacks_x]
        is_followed = np.isin(np.arange(1, has_x.sum()), above_readings)
        if 2 * is_followed.sum() > len(is_followed):
            return lacks_x
        is_short = np.bincount(stretch[~has_x], minlength=has_x.sum() + 1) <= _LONGEST_GAP
        is_gap: Mask = is_short[stretch] & (stretch > 0) & (stretch < has_x.sum())
        return is_gap

    def _types_as_marked(self) -> Objects:
        types = np.full(self.shape, None)
        for label, cells in self.cells_by_label("sample_type").items():
            types.flat[cells] = sample_type(label)
        has_reading = self.is_data & ~np.isnan(self.y)
        has_reading |= self.is_filled("known_y") & self.is_filled("sample_type")
        if (untyped := has_reading & ~types.astype(bool)).any():
            label = self.labels("sample_type")[untyped][0]
            held = f"holds {quoted(label)}" if label else "is empty"
            why = (
                f"{held}. A sample's type is Standard, QC, Blank or Unknown: change it, or choose "
                f"rows with {mention('where')}."
            )
            raise self.refusal("sample_type", untyped.argmax(), why)
        if not (types == SampleType.STANDARD).any():
            raise Refusal(f"{mention('sample_type')} marks no row as a standard.")
        self.note("Only the rows marked as standards were fitted.")
        is_calibration = isinstance(self.request, CalibrationRequest)
        if is_calibration and ((types == SampleType.QC) & ~(self.x > 0)).any():
            self.note("A QC with no concentration in X cannot be judged, and is listed as unknown.")
        return types

    def _divide_by_internal_standard(self) -> None:
        ratios = self.y / self.numbers("internal_standard")
        self.y = np.where(self._faults["internal_standard"], np.nan, ratios)
        cells = np.where(np.isnan(self.y), self.cells("known_y"), self.y)
        cells[self._faults["internal_standard"]] = "no internal standard"
        self.set_cells("known_y", cells)
        divisor = self.heading("internal_standard") or "internal standard"
        self.rename_y(f"{self.request.y.name} / {divisor}")


def is_one_fit(request: FitRequest) -> bool:
    """Whether the request is already plain, and needs no `Run`."""
    own = request.by, request.sample_type, request.internal_standard, request.sd
    is_plain = all(cells is None for cells in own) and not isinstance(request.weights, Range)
    return is_plain and not (_asks_for_unknowns(request) or _may_presume_unknowns(request))


def _may_presume_unknowns(request: FitRequest) -> bool:
    """Whether a calibration lacks an X, and is told neither its unknowns nor what that means."""
    if not isinstance(request, CalibrationRequest) or request.readings is not None:
        return False
    kinds = Grid("known_x", request.x.cells).kinds
    lacks_x = bool(np.isin(kinds, (BLANK, MARKED_MISSING)).any())
    # Only its label can tell a footer such as "Mean" from a sample.
    return lacks_x and not request.blank_x and request.labels is not None


def _asks_for_unknowns(request: FitRequest) -> bool:
    """Whether an option makes every reading that has no X one of a calibration's unknowns."""
    if not isinstance(request, CalibrationRequest) or request.readings is not None:
        return False
    return request.unknowns_have_no_x or request.names is not None


def name_for_all_columns(name: str, groups: Iterable[str]) -> str:
    """Y's name, unless that is made of the headings that name the groups."""
    return "Y" if sum(label in name for label in groups) > 1 else name


def _check_weights_heading(heading: str) -> None:
    words = heading.casefold().replace("_", " ")
    if _SCATTER.search(words) and not _INVERSE.search(words):
        raise Refusal(
            f"{mention('weights')} is headed {quoted(heading)}, but a weight is 1/variance: the "
            f"least certain points would count most. Give standard deviations as {mention('sd')}."
        )


def _check_combination(request: FitRequest) -> None:
    """Refuses options that would be applied to some of the readings only."""
    if request.sd is not None:
        is_rescaled = not parameters.Y_TRANSFORM.read(request.y_transform).is_identity
        if request.weights is not None:
            raise Refusal(f"Give {mention('sd')} or {mention('weights')}, not both.")
        if is_rescaled or request.internal_standard is not None:
            raise Refusal(
                f"{mention('sd')} is in the units of Y, which is not what is fitted here. Give "
                f"{mention('weights')} as 1/variance of the values that are fitted."
            )
    for own, name in _NOT_TOGETHER:
        if getattr(request, own, None) is not None and getattr(request, name) is not None:
            raise Refusal(
                f"{mention(name)} applies to the rows of {mention('known_y')}, so "
                f"{mention(own)} cannot be given apart. Put those samples in the same table, "
                f"and mark them with {mention('sample_type')}."
            )
