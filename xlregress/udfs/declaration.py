"""A function is declared once. Hosts, help and the reference page are generated from that."""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import TypeAlias, TypeVar

from xlregress.cells.fitted_data import FittedData, fit_cells
from xlregress.cells.layout import Layout
from xlregress.cells.parameters import DATA, MODEL, Parameter
from xlregress.cells.ranges import Argument
from xlregress.core.curve import Family
from xlregress.core.lazy import cached_property
from xlregress.tables.table import Cells, ResultTable

Value = TypeVar("Value")

_FITTED = [parameter.name for parameter in (*DATA, *MODEL)]


@dataclass(slots=True)
class Arguments:
    """The arguments of one call. `given[ORDER]` reads one, or raises Refusal."""

    cells: Mapping[str, Argument]
    decimal_separator: str = "."

    def __getitem__(self, parameter: Parameter[Value]) -> Value:
        return parameter.read(self.cells.get(parameter.name))

    @property
    def layout(self) -> Layout:
        return Layout(*(self.cells.get(parameter.name) for parameter in DATA))

    def fit(self, family: Family) -> FittedData:
        """The fit to the call's data, with whatever weights and transforms it gives."""
        known_y, known_x, *model = map(self.cells.get, _FITTED)
        return fit_cells(known_y, known_x, family, *model)


Body: TypeAlias = Callable[[Arguments], ResultTable | Cells]
Extent: TypeAlias = int | Callable[[Arguments], int]


def row_for_each_pair(given: Arguments) -> int:
    """The height of a table that lines up beside the data."""
    return 1 + given.layout.pair_count


@dataclass(frozen=True)
class Function:
    """A worksheet function, as the hosts, the help and the reference page see it."""

    name: str
    group: str
    summary: str
    details: str
    parameters: tuple[Parameter[object], ...]
    body: Body
    rows: Extent
    """With `columns`, the size that a failed result keeps; the heading counts."""
    columns: Extent

    @cached_property
    def parameter_names(self) -> list[str]:
        return [parameter.name for parameter in self.parameters]

    @property
    def is_table(self) -> bool:
        return (self.rows, self.columns) != (1, 1)


DECLARED: dict[str, Function] = {}


def worksheet_function(
    group: str, *parameters: Parameter[object], rows: Extent = 1, columns: Extent = 1
) -> Callable[[Body], Body]:
    """Adds a function to the catalogue, under its name in capitals. Its docstring is the help."""

    def declare(body: Body) -> Body:
        summary, _, details = inspect.cleandoc(body.__doc__ or "").partition("\n\n")
        name = body.__name__.upper()
        summary, details = " ".join(summary.split()), " ".join(details.split())
        DECLARED[name] = Function(name, group, summary, details, parameters, body, rows, columns)
        return body

    return declare
