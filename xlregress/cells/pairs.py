"""The pairs in known_y and known_x, their weights, and which of them a fit uses."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import NDArray

from xlregress.cells.grid import BLANK, MARKED_MISSING, WORDS, Grid
from xlregress.cells.layout import Layout, PairCells
from xlregress.core.lazy import cached_property
from xlregress.core.numbers import Floats, Indices, Mask, ignoring_float_errors, out_of_range
from xlregress.core.weighting import WeightRule
from xlregress.errors import CellError, Refusal, mention
from xlregress.wording import listed


@dataclass
class Pairs:
    """Every pair from below the headings to the last number, with NaN for what is missing."""

    x: Floats
    y: Floats
    weights: Floats
    rule: WeightRule | None
    """The rule that the weights follow, if they were named."""
    positions: Indices
    """Each pair's place among all those in the ranges, which `take` keeps."""
    x_kinds: NDArray[np.int8]
    y_kinds: NDArray[np.int8]
    x_cells: PairCells
    y_cells: PairCells
    first_data_row: int
    row_word: str
    """The word "row", or "column" for data that runs across."""
    y_name: str
    x_name: str
    notes_below: Indices
    """The rows of text under the data."""
    text_numbers: int
    """How many cells held a number as text."""

    def __post_init__(self) -> None:
        self.complete: Mask = ~(np.isnan(self.x) | np.isnan(self.y))
        self.used: Mask = self.complete & (self.weights > 0.0)
        self.all_used = bool(np.count_nonzero(self.used) == len(self.x))

    @property
    def per_row(self) -> int:
        """How many pairs each row of the ranges holds: more than one for replicates."""
        return self.y_cells.per_line

    @cached_property
    def rows(self) -> Indices:
        """The row of each pair, as the user counts them."""
        lines = self.positions if self.per_row == 1 else self.positions // self.per_row
        return lines + self.first_data_row

    @cached_property
    def left_out(self) -> dict[str, Indices]:
        """For each reason, the row of each pair that it applies to. Blank pairs have none."""
        if self.all_used:
            return {}
        marked = (self.y_kinds == MARKED_MISSING) | (self.x_kinds == MARKED_MISSING)
        reasons = {
            "Y is blank": (self.y_kinds == BLANK) & (self.x_kinds != BLANK) & ~marked,
            "X is blank": (self.x_kinds == BLANK) & (self.y_kinds != BLANK) & ~marked,
            "marked as missing": marked,
            "the weight is 0": self.complete & ~self.used,
        }
        return {reason: self.rows[mask] for reason, mask in reasons.items() if mask.any()}

    @property
    def left_out_count(self) -> int:
        return sum(map(len, self.left_out.values()))

    def take(self, chosen: Mask | Indices) -> Self:
        """These pairs alone, as one group of a larger table. They keep their row numbers."""
        arrays = "x", "y", "weights", "positions", "x_kinds", "y_kinds"
        return replace(self, **{name: getattr(self, name)[chosen] for name in arrays})

    def excluding(self, excluded: Mask) -> Self:
        """The same pairs, with weight 0 for those excluded."""
        return replace(self, weights=np.where(excluded, 0.0, self.weights))

    @ignoring_float_errors
    def weighted_by(self, rule: WeightRule | None) -> Self:
        """The same pairs under a named rule, or with equal weights. Excluded pairs stay so."""
        weights = np.ones(len(self.x)) if rule is None else rule.to_start_from(self.x, self.y)
        if rule is not None and (impossible := self.used & np.isnan(weights)).any():
            value = (self.x if rule.variable == "x" else self.y)[impossible.argmax()]
            usual = ", as is usual for a blank standard" if value == 0 else ""
            raise self.refusal(
                rule.variable,
                impossible,
                f"which has no weight {rule.name}. Leave that row out{usual}, or choose other "
                "weights.",
            )
        return replace(self, weights=np.where(self.used, weights, 0.0), rule=rule)

    def refusal(self, variable: str, faulty: Mask, why: str) -> Refusal:
        """A #NUM! that names the first faulty "x" or "y": "known_x, row 3, is 0, " and `why`."""
        first = int(faulty.argmax())
        cells, values = (self.x_cells, self.x) if variable == "x" else (self.y_cells, self.y)
        index = cells.cell_of(int(self.positions[first]))
        return cells.place.refusal(index, f"is {values[first]:.6g}, {why}", CellError.NUM)

    def name_rows(self, rows: Indices) -> str:
        """The rows in words: "rows 11 and 18 (rows 10 and 17 of the data)" under a heading."""
        numbers = np.unique(rows)
        word = self.row_word + ("s" if len(numbers) > 1 else "")
        named, headings = f"{word} {listed(numbers.tolist())}", self.first_data_row - 1
        # A count from the first pair helps only just under the headings, and with no empty rows.
        has_gaps = ((self.x_kinds == BLANK) & (self.y_kinds == BLANK)).any()
        if headings not in (1, 2) or has_gaps or len(numbers) > 4 or numbers[-1] > self.rows[-1]:
            return named
        return f"{named} ({word} {listed((numbers - headings).tolist())} of the data)"


def read_pairs(
    layout: Layout, weights: WeightRule | Grid | None = None, names: tuple[str, str] = ("", "")
) -> Pairs:
    """The pairs that the ranges hold. Raises Refusal for a cell or weight that cannot be used.

    `names`, of Y and X, take the place of the headings unless they are empty.
    """
    layout.require_readable_cells()
    count, (y_name, x_name) = layout.pair_count, layout.names()
    pairs = Pairs(
        x=layout.for_each_pair(layout.x, layout.x.values),
        y=layout.for_each_pair(layout.y, layout.y.values),
        weights=np.ones(count),
        rule=None,
        positions=np.arange(count),
        x_kinds=layout.listed(layout.x_kinds),
        y_kinds=layout.listed(layout.y_kinds),
        x_cells=layout.pair_cells(layout.x),
        y_cells=layout.pair_cells(layout.y),
        first_data_row=layout.start + layout.top,
        row_word="column" if layout.runs_across else "row",
        y_name=names[0] or y_name,
        x_name=names[1] or x_name,
        notes_below=layout.notes_below(),
        text_numbers=layout.y.text_numbers + layout.x.text_numbers,
    )
    if not np.count_nonzero(pairs.complete):
        raise out_of_range(
            f"{mention('known_y')} and {mention('known_x')} hold no row with both a Y and an X."
        )
    if isinstance(weights, Grid):
        return replace(pairs, weights=_given_weights(layout, weights, pairs.complete))
    return pairs if weights is None else pairs.weighted_by(weights)


def _given_weights(layout: Layout, grid: Grid, complete: Mask) -> Floats:
    """The weight of each pair. One beside an incomplete pair is not read: =1/B3^2 fails there."""
    kinds, weights = layout.for_each_pair(grid, grid.kinds), layout.for_each_pair(grid, grid.values)

    def first(faulty: Mask) -> int:
        return layout.pair_cells(grid).cell_of(int(faulty.argmax()))

    if (faulty := complete & (kinds >= WORDS)).any():
        raise grid.refusal(first(faulty))
    if (missing := complete & np.isnan(weights)).any():
        why = "has no weight for its pair. Give one, or 0 to leave the pair out."
        raise grid.place.refusal(first(missing), why)
    if (negative := complete & (weights < 0)).any():
        why = "is negative. A weight is 1/variance, or 0 to leave a pair out."
        raise grid.place.refusal(first(negative), why, CellError.NUM)
    if not (weights[complete] > 0).any():
        raise out_of_range("All weights are 0, which leaves no pair to fit.")
    return weights
