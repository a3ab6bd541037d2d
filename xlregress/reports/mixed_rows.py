"""Signs, in a table's other columns, that its rows do not belong in one fit."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from xlregress.cells.fitted_data import read_form
from xlregress.cells.grid import Grid
from xlregress.cells.groups import is_batch_heading
from xlregress.cells.ranges import Range, column_letters
from xlregress.core.groups import p_of_same_curve
from xlregress.core.numbers import Floats, Indices, Mask, ignoring_float_errors
from xlregress.errors import mention
from xlregress.reports import kinds
from xlregress.reports.report_fit import family_of
from xlregress.reports.request import FitRequest, Request
from xlregress.reports.rows import LABEL, Objects, without_samples
from xlregress.reports.run import Run
from xlregress.reports.sample_types import SampleType, sample_type
from xlregress.wording import counted, listed, quoted

RISK = 0.001
"""Of calling groups different when they are not."""
_MOST_LABELS = 5000
_GROUPS_TESTED, _PAIRS_TESTED = 12, 2000
_ANALYTE_HEADING = re.compile(
    r"(?i)\W*(analyte|assay|comp(ound|onent)|element|measurand|parameter|test)[\W_]*(name|code)?\W*"
)
_STATISTIC = re.compile(
    r"(?i)\b(mean|average|avg|median|r?sd|st\w*\W*dev\w*|slope|intercept|r\W?squared?|lo[dq])\b"
    r"|^r\^?[2²]\W*(value)?$"
)


class _LabelColumn(NamedTuple):
    heading: str
    labels: Objects


@ignoring_float_errors
def reasons_not_to_fit(request: Request, label_columns: Sequence[Range]) -> list[str]:
    """A sentence on each cause, with its cure, ready for a Refusal. A plain table has none.

    `label_columns` are the table's columns of text or dates, in the rows of Y.
    """
    asked = request = without_samples(request)
    if not isinstance(request, FitRequest):  # its rows are judged by a straight line
        shared = "y", "x", "source", "where", "where_is", "blank_x", "by", "pool", "y_transform"
        given = {name: value for name, value in vars(asked).items() if name in shared}
        request = kinds.StatletRequest(order=1.0, **given)
    if not (label_columns or np.isnan(Grid("known_x", request.x.cells).values).any()):
        return []
    run, columns = Run(request), []
    for cells in label_columns:
        if len({row[0] for row in cells.cells}) <= _MOST_LABELS:
            run.put(LABEL, cells)
            heading = run.heading(LABEL)
            name = quoted(heading) if heading else column_letters((cells.columns or [1])[0])
            columns.append(_LabelColumn(name, run.labels(LABEL)))
    cure = f"choose one with {mention('where')}, or insist with {mention('pool')}."
    named = _named_groups(asked, run, columns)
    if isinstance(asked, kinds.ComparisonRequest):
        # The test takes X as exact, so here it needs far stronger evidence.
        found = next(chain(named, _different_curves(run, columns, RISK**2)), "")
        return [f"{found}: {cure}"] if found else []
    groups = chain(named, _different_curves(run, columns, RISK))
    causes = [
        _samples_among_standards(run, columns),
        (f"{found}: fit each alone with {mention('by')}, {cure}" for found in groups),
        chain(_replicates_without_x(run, columns), _doubtful_unknowns(run, columns)),
    ]
    return [first for each in causes if (first := next(each, ""))]


def _marked(column: _LabelColumn, among: Mask, *types: SampleType) -> Mask:
    """The cells whose label, or its first word, stands for one of these types."""
    found = {
        label
        for label in set(column.labels[among].tolist())
        if (sample_type(label) or sample_type(re.split(r"[\W_]", label)[0])) in types
    }
    marked: Mask = among & np.reshape([label in found for label in column.labels.flat], among.shape)
    return marked


def _samples_among_standards(run: Run, columns: Sequence[_LabelColumn]) -> Iterator[str]:
    if "sample_type" in run:
        return
    fitted = run.is_fitted & (run.x != 0)
    # A column of types has fewer labels than one of names, and is the one to point to.
    for column in sorted(columns, key=lambda each: len(set(each.labels.flat))):
        # Instruments write an X of 0 for an unknown, but a control at 0 is a true point.
        unknowns = _marked(column, run.is_fitted, SampleType.UNKNOWN)
        controls = _marked(column, fitted, SampleType.QC)
        # Where nothing else would be left to fit, Sample is what the standards are called.
        samples = controls | unknowns if (fitted & ~controls & ~unknowns).any() else controls
        standards = fitted & ~samples
        # Outside a calibration, Control and Unknown are ordinary labels.
        if not isinstance(run.request, kinds.CalibrationRequest):
            standards = _marked(column, fitted, SampleType.STANDARD)
        if samples.any() and standards.any():
            yield (
                f"The rows marked {_some(column.labels[samples])} in column {column.heading} would "
                f"be fitted as standards: name the column of sample types with "
                f"{mention('sample_type')}, or choose rows with {mention('where')} or a range."
            )


def _named_groups(asked: Request, run: Run, columns: Sequence[_LabelColumn]) -> Iterator[str]:
    """Batches and analytes, which a heading is enough to keep apart.

    ICH Q1E parts batches on far weaker evidence than `RISK`, and analytes seldom overlap in X.
    """
    is_one_batch = isinstance(asked, kinds.ShelfLifeRequest) and not asked.by
    for heading, cells in () if run.request.pool else columns:
        if len(set(labels := cells[run.is_fitted]) - {""}) > 1:
            held = f"Column {heading} holds {_some(labels)}"
            if is_one_batch and is_batch_heading(heading):
                yield f"{held}, and the worst batch sets a shelf life"
            if isinstance(asked, kinds.ComparisonRequest) and _ANALYTE_HEADING.fullmatch(heading):
                yield f"{held}, and methods are compared for one analyte at a time"


def _different_curves(run: Run, columns: Sequence[_LabelColumn], risk: float) -> Iterator[str]:
    request = run.request
    if request.pool or not columns:
        return
    settings = request.intercept, request.y_transform, request.x_transform
    form = read_form(family_of(request), *settings)
    x, y, is_fitted = run.x.ravel(), run.y.ravel(), run.is_fitted.ravel()
    fits = [cells[is_fitted[cells]] for cells in run.groups().values()]
    for cells in fits:
        clearest, lowest = None, risk / len(fits)
        for column in columns:
            groups = _overlapping_groups(x, cells, _filled_down(column.labels.flat[cells]))
            if len(groups) > 1 and (p := p_of_same_curve(x, y, groups, form)) < lowest:
                clearest, lowest = column, p
        if clearest:
            split = f"splits the rows into {_some(clearest.labels.flat[cells])}"
            yield f"Column {clearest.heading} {split}, which follow different curves (P < {RISK})"


def _filled_down(labels: Objects) -> Objects:
    """The labels for every row, where each is written only once, at the top of its rows."""
    written = labels[labels != ""]
    if len(set(written)) < len(written) or not labels[:1].any():
        return labels
    filled: Objects = written[np.cumsum(labels != "") - 1]
    return filled


def _overlapping_groups(x: Floats, cells: Indices, labels: Objects) -> list[Indices]:
    """The groups that span much of the same X, if they hold most of the rows."""
    members: dict[str, list[int]] = {}
    for cell, label in zip(cells.tolist(), labels.tolist(), strict=True):
        members.setdefault(label, []).append(cell)
    groups = [np.array(own) for own in members.values() if len(own) > 2]
    groups = [own for own in groups if np.ptp(x[own]) > 0]
    if 2 * sum(map(len, groups)) <= len(cells):
        return []
    widest = x[max(groups, key=lambda own: float(np.ptp(x[own])))]
    shared = [np.ptp(np.clip(x[own], widest.min(), widest.max())) for own in groups]
    groups = [own for own, span in zip(groups, shared, strict=True) if 2 * span > np.ptp(x[own])]
    return [own[:: len(own) // _PAIRS_TESTED + 1] for own in groups[:_GROUPS_TESTED]]


def _replicates_without_x(run: Run, columns: Sequence[_LabelColumn]) -> Iterator[str]:
    request = run.request
    if request.blank_x or run.shape_of("known_x")[1] > 1:
        return
    if isinstance(request, kinds.CalibrationRequest) and request.unknowns_have_no_x:
        return
    has_x = run.is_filled("known_x")
    bare = run.is_filled("known_y") & ~has_x
    if "sample_type" in run:
        bare, has_x = bare & run.is_standard, has_x & run.is_standard
    if "names" in run:
        names = run.labels("names")
        bare &= np.isin(names, list({"", *names[has_x]}))
    for column in columns:
        bare &= ~_marked(column, bare, SampleType.UNKNOWN, SampleType.QC, SampleType.BLANK)
    lines = np.flatnonzero((bare | has_x).any(axis=1))
    starts = np.flatnonzero(has_x[lines, 0])
    following = np.diff(starts, append=len(lines)) - 1
    # Unknowns may stand under the last X of a series.
    if len(starts) > 1 and 0 < following.min() == np.median(following):
        yield (
            f"Every X is followed by {counted(int(following.min()), 'row')} with a reading but no "
            f"X: say with {mention('blank_x')} whether those are replicates or missing."
        )


def _doubtful_unknowns(run: Run, columns: Sequence[_LabelColumn]) -> Iterator[str]:
    """Standards and statistics with no X, which would be given a concentration."""
    presumed = run.is_presumed_unknown
    for column in columns:
        statistics = [label for label in column.labels[presumed] if _STATISTIC.search(label)]
        labels = np.array(
            [*column.labels[_marked(column, presumed, SampleType.STANDARD)], *statistics], object
        )
        if len(labels):
            yield (
                f"The rows marked {_some(labels)} in column {column.heading} have no X, and would "
                f"be read as unknowns: fill in X, leave them out, or set {mention('blank_x')} to "
                f"missing. If they are unknowns, name them with {mention('names')}."
            )


def _some(labels: Objects) -> str:
    return listed([quoted(label) for label in dict.fromkeys(labels.tolist()) if label])
