"""A request's rows: Y with the ranges beside it, to choose among and to split into groups."""

from collections import defaultdict
from dataclasses import replace
from typing import Any, Generic, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

from xlregress.cells.grid import BLANK, WORDS, Grid, flatten
from xlregress.cells.groups import label_of
from xlregress.cells.layout import Layout
from xlregress.cells.ranges import Argument, Place, Range, column_letters
from xlregress.core.numbers import Floats, Indices, Mask
from xlregress.errors import CellError, Refusal, mention
from xlregress.reports.request import Request
from xlregress.wording import listed, quoted

Objects: TypeAlias = NDArray[np.object_]
Asked = TypeVar("Asked", bound=Request)

LABEL = "label"
"""The name under which `Rows.put` holds any other column of labels, one at a time."""


class Rows(Generic[Asked]):
    """Y and each range that lies beside it, by the name of its field.

    Such a range has a cell for each row, each column or each cell of Y. Every mask, and every
    array that a method returns, has the shape of Y. `is_data` leaves out the headings, and the
    rows that `where` does not choose.
    """

    def __init__(self, request: Asked) -> None:
        layout = Layout(request.y.cells, request.x.cells)
        y_name, x_name = layout.names()
        self.request = replace(
            request,
            y=replace(request.y, name=request.y.name or y_name),
            x=replace(request.x, name=request.x.name or x_name),
        )
        self.shape = layout.y.shape
        self.is_data = np.ones(self.shape, dtype=bool)
        self._heading_rows = 0 if request.y.cells.headings else layout.start
        layout.arrange_y(self.is_data)[: self._heading_rows] = False
        self._ranges: dict[str, Range] = {}
        self._cells: dict[str, Objects] = {}
        self._grids: dict[str, Grid] = {}
        self._first_replicates: Indices | None = None
        self.put("known_y", request.y.cells)
        self.put("known_x", request.x.cells)
        for name in request.kind.beside_y(getattr(request, "readings", None) is not None):
            if name != "where" and isinstance(cells := getattr(request, name), Range | list):
                self.put(name, cells)
        if request.blank_x == "replicates":
            self._repeat_x()
        if request.where is not None:
            self._keep_where(request.where)

    def __contains__(self, name: str) -> bool:
        return name in self._cells

    def put(self, name: str, argument: Argument) -> None:
        """Adds a range, or refuses one that does not line up with Y."""
        flat, shape = flatten(name, argument)
        cells = np.array(flat, dtype=object).reshape(shape)
        if 1 in shape and not self._lines_up(shape):
            cells, argument = cells.T, None
        if not self._lines_up(cells.shape):
            raise Refusal(
                f"{mention(name)} is {shape[0]} × {shape[1]} cells, and needs one for each row, "
                f"column or cell of {mention('known_y')}, which is {self.shape[0]} × "
                f"{self.shape[1]}.",
                CellError.NA,
            )
        self._ranges[name] = argument if isinstance(argument, Range) else Range([])
        self.set_cells(name, self._repeated(cells) if name == LABEL else cells)

    def set_cells(self, name: str, cells: Objects) -> None:
        """Gives a range other contents. It keeps its address and its heading."""
        self._cells[name] = cells
        self._grids.pop(name, None)

    def _lines_up(self, shape: tuple[int, ...]) -> bool:
        return all(size in (1, own) for size, own in zip(shape, self.shape, strict=True))

    def shape_of(self, name: str) -> tuple[int, ...]:
        return self._cells[name].shape

    def _repeat_x(self) -> None:
        """Copies each X, and the labels in its row, down to the readings that have none."""
        one_column = self.shape[0], 1
        if self.shape_of("known_x") != one_column:
            raise Refusal(f"{mention('blank_x')} is for an X that is one column.")
        names = [name for name in ("by", "sample_type", "names", "dilution") if name in self]
        names = [name for name in names if self.shape_of(name) == one_column]
        self._first_replicates = _first_replicates(self, names)
        for name in ("known_x", *names):
            self.set_cells(name, self._repeated(self._cells[name]))
        self.note("A reading with no X of its own is a replicate at the X above it.")

    def _repeated(self, column: Objects) -> Objects:
        """The column, with each blank beside a replicate filled from the first replicate's row."""
        if self._first_replicates is None or column.shape != (self.shape[0], 1):
            return column
        is_blank = [[not label_of(cell)] for (cell,) in column]
        return np.where(is_blank, column[self._first_replicates], column)

    def _keep_where(self, where: Range) -> None:
        """Keeps the rows in which every column of `where` holds one of the values given for it."""
        wanted, _ = flatten("where_is", self.request.where_is)
        if len(where.cells[0]) != len(wanted) or None in wanted:
            need = f"needs one column, and a value in {mention('where_is')}."
            raise Refusal(f"{mention('where')} {need}")
        found: dict[str, dict[str, Indices]] = defaultdict(dict)
        for at, value in enumerate(map(label_of, wanted)):
            column = [[row[at]] for row in where.cells]
            self.put(LABEL, Range(column, headings=where.headings[at : at + 1]))
            heading, labels = self.heading(LABEL) or "the label", self.cells_by_label(LABEL)
            same = [labels[label] for label in labels if label.casefold() == value.casefold()]
            if not same:
                held = f"It holds {listed([quoted(label) for label in labels])}." if labels else ""
                raise Refusal(f"{mention('where')}: {heading} is {quoted(value)} in no row. {held}")
            found[heading][value] = same[0]
        for heading, by_value in found.items():
            self.is_data &= self.mask(np.concatenate([*by_value.values()]))
            self.note(f"Only the rows where {heading} is {' or '.join(by_value)} were used.")
        if not self.is_data.any():
            raise Refusal(f"No row meets every condition of {mention('where')}.")

    def cells(self, name: str) -> Objects:
        return np.broadcast_to(self._cells[name], self.shape)

    def _grid(self, name: str) -> Grid:
        if name not in self._grids:
            self._grids[name] = Grid(name, self._cells[name].tolist())
        return self._grids[name]

    def numbers(self, name: str) -> Floats:
        """The range's numbers, with NaN for every other cell."""
        return np.broadcast_to(self._grid(name).values, self.shape)

    def is_filled(self, name: str) -> Mask:
        """Where the range holds anything at all, below the headings."""
        return self.is_data & np.not_equal(self._grid(name).kinds, BLANK)

    def holds_words(self, name: str) -> Mask:
        """Where the range holds text or an error that does not mark a missing number."""
        return self.is_data & (self._grid(name).kinds >= WORDS)

    def labels(self, name: str) -> Objects:
        """The range as text, each label in the spelling in which it first appears."""
        cells, first = self._cells[name], dict[str, str]()
        texts = {cell: label_of(cell) for cell in dict.fromkeys(cells.ravel().tolist())}
        spelled = {cell: first.setdefault(text.casefold(), text) for cell, text in texts.items()}
        labels = np.array([spelled[cell] for cell in cells.ravel().tolist()], dtype=object)
        return np.where(self.is_data, labels.reshape(cells.shape), "")

    def cells_by_label(self, name: str) -> dict[str, Indices]:
        """For each label, in order, the cells that have it, counted row by row."""
        found = defaultdict(list)
        for index, label in enumerate(self.labels(name).ravel().tolist()):
            found[label].append(index)
        return {label: np.array(indices) for label, indices in found.items() if label}

    def mask(self, indices: Indices) -> Mask:
        mask = np.zeros(self.shape, dtype=bool)
        mask.flat[indices] = True
        return mask

    def heading(self, name: str) -> str:
        """The range's heading; empty if it has none."""
        cells, given = self._cells[name], self._ranges[name].headings
        above = cells[: self._heading_rows, 0].tolist() if len(cells) > 1 else []
        return given[0] if given else next(filter(None, map(label_of, above)), "")

    def place(self, index: int) -> str:
        """Where one of Y's cells lies: its row, or its address if X is a block too."""
        y, (row, column) = self._ranges["known_y"], divmod(index, self.shape[1])
        if self._cells["known_x"].shape[1] == 1:
            return f"Row {y.top + row}"
        return f"Cell {column_letters(y.columns[column] if y.columns else column + 1)}{y.top + row}"

    def refusal(self, name: str, index: int | np.intp, fault: str) -> Refusal:
        """A Refusal that names the range's cell beside the cell of Y with this index."""
        (row, column), (height, width) = divmod(int(index), self.shape[1]), self._cells[name].shape
        place = Place.of(mention(name), self._ranges[name], (height, width))
        return place.refusal(row % height * width + column % width, fault)

    def rename_y(self, name: str) -> None:
        self.request = replace(self.request, y=replace(self.request.y, name=name))

    def note(self, sentence: str) -> None:
        """Adds to what the report says about how its source was read."""
        self.request = replace(self.request, notes=[*self.request.notes, sentence])

    def take(self, chosen: Mask, **changes: Any) -> Asked:
        """The request for the chosen cells alone, which keep their addresses."""
        used = np.flatnonzero(chosen.any(axis=1)) if chosen.any() else [0]
        # One row alone would be read as data that runs across.
        top = max(min(int(used[0]), self.shape[0] - 2), 0)
        rows = slice(top, max(int(used[-1]) + 1, top + 2))
        has_replicate_columns = self._cells["known_x"].shape[1] == 1 and chosen.any()
        columns = np.flatnonzero(chosen.any(axis=0) | (not has_replicate_columns))
        taken: dict[str, Any] = {
            name: self._part(name, chosen, rows, columns)
            for name in self._cells.keys() - {LABEL, *changes}
        }
        y = replace(self.request.y, cells=taken.pop("known_y"))
        x = replace(self.request.x, cells=taken.pop("known_x"))
        return replace(self.request, y=y, x=x, **taken, **changes)

    def _part(self, name: str, chosen: Mask, rows: slice, columns: Indices) -> Range:
        cells, whole = self._cells[name], self._ranges[name]
        kept, top, letters = chosen[rows][:, columns], whole.top, whole.columns
        if len(cells) > 1:
            cells, top = cells[rows], top + rows.start
        else:
            kept = np.logical_or.reduce(kept, axis=0, keepdims=True)
        if cells.shape[1] > 1:
            cells, letters = cells[:, columns], letters and [letters[each] for each in columns]
        else:
            kept = np.logical_or.reduce(kept, axis=1, keepdims=True)
        return Range(np.where(kept, cells, None).tolist(), top, letters, [self.heading(name)])  # type: ignore[call-overload]


def without_samples(request: Asked) -> Asked:
    """Blanks the cells of Y or X that have no partner and are given as samples too.

    They would otherwise be counted as pairs that were left out.
    """
    for name, side in ("readings", "y"), ("blanks", "y"), ("new_x", "x"):
        given, variable = getattr(request, name, None), getattr(request, side)
        whole = variable.cells
        if not (isinstance(given, Range) and {*(given.columns or ())} & {*(whole.columns or ())}):
            continue
        layout = Layout(request.y.cells, request.x.cells)
        own, other = (layout.y, layout.x) if side == "y" else (layout.x, layout.y)
        partners = layout.arrange_like(other, other.values)
        indices, is_paired = np.broadcast_arrays(layout.cell_indices(own), ~np.isnan(partners))
        unpaired = np.setdiff1d(indices[layout.start :], indices[is_paired])
        # A range does not know its sheet, so the contents have to match as well as the address.
        samples = {
            (row, column, cell)
            for row, line in enumerate(given.cells, given.top - whole.top)
            for column, cell in zip(given.columns or (), line, strict=True)
        }
        cells = np.array(whole.cells, dtype=object)
        for row, at in zip(*np.unravel_index(unpaired, own.shape), strict=True):
            if (row, whole.columns[at], cells[row, at]) in samples:
                cells[row, at] = None
        blanked: Any = {side: replace(variable, cells=replace(whole, cells=cells.tolist()))}
        request = replace(request, **blanked)
    return request


def _first_replicates(rows: Rows[Any], label_names: list[str]) -> Indices:
    """For each row, the row that it is a replicate of: its own, if it has an X or a new label."""
    has_x, has_y = rows.is_filled("known_x")[:, 0], rows.is_filled("known_y").any(axis=1)
    columns = [rows.labels(name)[:, 0] for name in label_names]
    firsts, first = np.arange(len(has_x)), None
    for row in np.flatnonzero(has_x | has_y).tolist():
        if first is None or has_x[row] or any(c[row] not in ("", c[first]) for c in columns):
            first = row
        firsts[row] = first
    # Unknowns under the last standard would be taken for more of its replicates.
    counts = np.bincount(firsts, minlength=len(firsts))[has_x]
    if len(counts) > 1 and counts[-1] > (usual := counts[:-1].max()):
        surplus = np.flatnonzero(firsts == np.flatnonzero(has_x)[-1])[usual]
        raise rows.refusal(
            "known_x",
            surplus * rows.shape[1],
            "would give the last X more replicates than any other. If the readings from here "
            f"on are samples, name them with {mention('names')}, or else leave them out.",
        )
    return firsts
