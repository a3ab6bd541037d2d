import subprocess
import sys

import numpy as np

from tests.support.cells import column, value
from xlregress.cells.cache import Cache, content_key
from xlregress.cells.fitted_data import fit_cells
from xlregress.core.polynomial.fit import CONSTANT, LINE
from xlregress.formulas import CellError


def test_equal_cells_in_new_objects_share_one_fit():
    def cells():
        return column(float(text) for text in ("1.5", "3.5", "7.25")), column([0, 1, 3])

    assert fit_cells(*cells(), LINE) is fit_cells(*cells(), LINE)
    assert fit_cells(*cells(), LINE) is not fit_cells(*cells(), CONSTANT)


def test_cells_that_python_calls_equal_have_different_keys():
    alike = [1.0, True, "1", "1.0", 0.0, -0.0, False, None, "", CellError.NA, "#N/A"]
    assert len({content_key([[cell]]) for cell in alike}) == len(alike)
    assert content_key([[1.0, 2.0]]) != content_key([[1.0], [2.0]])


def test_a_key_that_fails_leaves_nothing_in_the_next():
    before = content_key([[1.0]])
    assert content_key(column(range(20_000)), lambda: None) is None
    assert content_key([[1.0]]) == before


def test_a_range_edited_in_place_is_read_again():
    y, x = [[1.0], [3.0], [5.0]], column([0, 1, 2])
    assert value("REGINTERCEPT", y, x) == 1
    y[0][0] = True
    assert value("REGINTERCEPT", y, x) is CellError.VALUE


def test_a_long_array_edited_in_place_is_read_again():
    y, x = np.zeros((20_000, 1)), np.arange(20_000.0)[:, np.newaxis]
    assert value("POLYFIT_VALUE", y, x, 0.0, 0) == 0
    y[10_000] = 20_000
    assert value("POLYFIT_VALUE", y, x, 0.0, 0) == 1


def test_one_changed_cell_anywhere_in_a_long_range_is_seen():
    x = column(range(3000))
    for row in range(0, 3000, 97):
        y = column(3000.0 * row * (at == row) for at in range(3000))
        assert value("POLYFIT_VALUE", y, x, 0.0, 0) == row


def test_the_least_recently_used_goes_when_the_bytes_run_out():
    cache = Cache(capacity=100)
    size = 40 - len(content_key(b"a")[0])  # with its key, each takes 40 bytes
    cache.put(content_key(b"a"), "first", size)
    cache.put(content_key(b"b"), "second", size)
    cache.get(content_key(b"a"))
    cache.put(content_key(b"c"), "third", size)
    cache.put(content_key(b"d"), "too large to keep", 100)
    assert [cache.get(content_key(key)) for key in (b"a", b"b", b"c", b"d")] == [
        "first",
        None,
        "third",
        None,
    ]
    assert cache.size == 80


def test_a_formula_loads_none_of_the_slow_libraries():
    program = (
        "import sys; from xlregress.formulas import evaluate;"
        "evaluate('POLYFIT_TABLE', [[1.], [4.], [8.], [17.]], [[1.], [2.], [3.], [4.]]);"
        "print(*{'pandas', 'scipy.stats', 'click', 'xlsxwriter'} & set(sys.modules))"
    )
    done = subprocess.run(
        [sys.executable, "-c", program], capture_output=True, check=True, stdin=subprocess.DEVNULL
    )
    assert done.stdout.strip() == b""
