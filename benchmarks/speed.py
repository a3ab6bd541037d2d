"""Times the formulas, the Python API and the command line beside their peers.

Run it as `python -m benchmarks.speed`.

Every call gets new cell objects, as from a host, and every run new data, so that the cache never
answers for an earlier run. Making the cells is not timed. Each figure is a median.
"""

import compileall
import os
import platform
import statistics
import subprocess
import sys
import tempfile
import time
from functools import partial
from importlib.metadata import version
from pathlib import Path

import numpy as np

import xlregress
from xlregress.formulas import evaluate

TABLES = ["POLYFIT_TABLE", "POLYFIT_STATS", "ANOVA_TABLE", "ORDER_TABLE", "UNUSUAL_RESIDUALS"]
NEW_X = ((1.0,), (2.5,), (5.0,), (7.5,), (12.0,))
SIZES = (44, 1000), (300, 300), (10_000, 100), (300_000, 5)
FULL_SHEET = 1_048_576

rng = np.random.default_rng(0)


def new_data(rows):
    x = rng.integers(0, rows // 2, rows) * (20 / rows)
    return 1 + x - 0.05 * x * x + rng.normal(0, 0.3, rows), x


def as_cells(data):
    return [tuple(zip(values.tolist(), strict=True)) for values in data]


def seconds(data, calls, prepare=as_cells):
    total = 0.0
    for call in calls:
        cells = prepare(data)
        start = time.perf_counter()
        call(*cells)
        total += time.perf_counter() - start
    return total


def medians(rows, runs, *contenders, prepare=as_cells):
    """The contenders take turns, so that a busy spell slows them all."""
    timings = [
        [seconds(new_data(rows), calls, prepare) for calls in contenders] for _ in range(runs + 1)
    ]
    return [statistics.median(column) for column in zip(*timings[1:], strict=True)]


def formula(name, *arguments):
    def call(y, x):
        table = evaluate(name, y, x, *arguments)
        if not isinstance(table[0][0], str | float):
            raise SystemExit(f"{name} gave {table[0][0].value}")

    return call


def show(work, ours, peer_name, peer):
    print(f"| {work} | {1000 * ours:,.2f} | {peer_name} | {1000 * peer:,.2f} | {peer / ours:.2f} |")


def read(*ranges):
    """The quickest way that we know for a peer to turn cells into arrays."""
    return [np.array([row[0] for row in rows]) for rows in ranges]


def read_by_numpy(*ranges):
    return list(map(np.ravel, ranges))


def six_tables():
    from benchmarks.peer import Peer

    tables = [getattr(Peer, name.lower()) for name in TABLES]
    tables.append(lambda peer: peer.predict_limits(NEW_X))
    ours = [*map(formula, TABLES), formula("PREDICT_LIMITS", NEW_X)]
    in_each = [lambda y, x, table=table: table(Peer(*read(y, x), 2)) for table in tables]

    def once(read):
        def all_tables(y, x):
            peer = Peer(*read(y, x), 2)
            return [table(peer) for table in tables]

        return [all_tables] + [read] * 5

    peers = {
        "statsmodels in each formula": in_each,
        "statsmodels, one fit, but the cells read for each by numpy": once(read_by_numpy),
        "the same, with the cells unpacked first": once(read),
    }
    for rows, runs in SIZES:
        for name, peer in peers.items():  # apart, or one peer would warm the processor for the next
            our_time, peer_time = medians(rows, runs, ours, peer)
            show(f"Six tables, {rows:,} rows", our_time, name, peer_time)


def filled_down():
    def polyfit(read):
        return [lambda y, x: [[float(np.polyval(np.polyfit(read(x), read(y), 2), 2.5))]]] * 200

    peers = polyfit(np.ravel), polyfit(lambda rows: [row[0] for row in rows])
    ours, plain, tuned = medians(1000, 15, [formula("POLYFIT_VALUE", 2.5)] * 200, *peers)
    show(
        "200 POLYFIT_VALUE cells, 1,000 rows", ours, "`numpy.polyfit`; numpy reads the cells", plain
    )
    show("", ours, "`numpy.polyfit`; cells unpacked first", tuned)


def unknowns_filled_down():
    from scipy import stats

    def peer(y, x):
        y, x = read(y, x)
        return np.roots(np.polyfit(x, y, 2) - [0, 0, 3]), stats.t.ppf(0.975, len(x) - 3)

    for rows in 12, 1000:
        ours, theirs = medians(rows, 50, [formula("CALIB_PREDICT", 3.0, 2.0)] * 200, [peer] * 200)
        work = f"200 CALIB_PREDICT cells, {rows:,} rows"
        show(work, ours, "`polyfit`, `roots` and a t quantile in each", theirs)


def python_api():
    from benchmarks.peer import five_frames

    new_x = np.ravel(NEW_X)

    def ours(y, x):
        fit = xlregress.fit(x=x, y=y, order=2)
        return (
            fit.coefficients(),
            fit.statistics(),
            fit.anova(),
            fit.residuals(),
            fit.predict(new_x),
        )

    for rows, runs in SIZES:
        for name, labelled in ("statsmodels, one fit", True), ("the same, with no labels", False):
            peer = partial(five_frames, new_x=new_x, labelled=labelled)
            our_time, peer_time = medians(rows, runs, [ours], [peer], prepare=tuple)
            show(f"Five DataFrames, {rows:,} rows", our_time, name, peer_time)


def two_methods():
    def positive(data):
        return as_cells(values + 5 for values in data)

    print()
    for name, rows, arguments in (
        ("DEMING_TABLE", 100_000, ()),
        ("DEMING_TABLE", 100_000, (None, None, None, True)),
        ("YORK_TABLE", 100_000, (0.3, 0.3)),
        ("PASSING_BABLOK_TABLE", 5000, ()),
    ):
        [taken] = medians(rows, 3, [formula(name, *arguments)], prepare=positive)
        print(f"{name}{', weighted' * (True in arguments)}: {taken:.2f} s on {rows:,} pairs")


def curves():
    import lmfit

    def four_pl(x, a, d, c, b):
        return d + (a - d) / (1 + (x / c) ** b)

    def plate(rows, doses):
        x = np.resize(np.geomspace(0.01, 100, doses), rows)
        return as_cells([four_pl(x, 0.1, 2, 1.5, 1.2) + rng.normal(0, 0.05, rows), x])

    def peer(y, x):
        y, x = read(y, x)
        fit = lmfit.Model(four_pl).fit(y, x=x, a=y.min(), d=y.max(), c=np.median(x), b=1)
        return fit.conf_interval(sigmas=[0.95])

    ours = [formula("CURVEFIT_TABLE", "4pl")]
    for doses in 12, 96:
        times = medians(96, 15, ours, [peer], prepare=lambda _, doses=doses: plate(96, doses))
        work = f"A 4PL with profile limits, 96 wells at {doses} doses"
        show(work, times[0], "lmfit's `fit` and `conf_interval`", times[1])
    for rows in 10_000, 100_000:
        [taken] = medians(rows, 3, ours, prepare=lambda data: plate(len(data[0]), len(data[0])))
        print(f"A 4PL with profile limits: {taken:.2f} s on {rows:,} distinct X")


def process_medians(runs, *commands):
    compileall.compile_dir(Path(xlregress.__file__).parent, quiet=1)  # as pip did for the peers

    def run(command):
        start = time.perf_counter()
        subprocess.run([sys.executable, *command], check=True, capture_output=True)
        return time.perf_counter() - start

    timings = [list(map(run, commands)) for _ in range(runs)]
    return map(statistics.median, zip(*timings, strict=True))


def command_line():
    script = (
        "import sys, pandas as pd, numpy as np, statsmodels.api as sm;"
        "data = pd.read_csv(sys.argv[1]); fit = sm.OLS(data.y, np.vander(data.x, 3)).fit();"
        "print(fit.summary(), fit.get_influence().cooks_distance[0].max())"
    )
    for rows in 44, 300_000:
        with tempfile.TemporaryDirectory() as folder:
            csv, workbook = str(Path(folder, "data.csv")), str(Path(folder, "report.xlsx"))
            y, x = new_data(rows)
            np.savetxt(csv, np.column_stack([x, y]), "%.6f", ",", header="x,y", comments="")
            report = ["-m", "xlregress", "report", csv, "-o", workbook, "--force"]
            ours, peer = process_medians(5, report, ["-c", script, csv])
        work = f"`xlregress report`, a CSV of {rows:,} rows"
        show(work, ours, "`read_csv`, statsmodels' summary and influence", peer)


def every_report():
    print("\n| Command, s | 24 rows | 100,000 rows | The same from .xlsx |\n|---|--:|--:|--:|")
    commands = {
        "report": [],
        "calibrate": ["--reading", "Sample=3"],
        "compare": ["--method", "deming"],
        "shelf-life": ["--upper", "12"],
    }
    with tempfile.TemporaryDirectory() as folder:
        files = [str(Path(folder, name)) for name in ("short.csv", "long.csv", "long.xlsx")]
        short, long = (rising_line(rows) for rows in (24, 100_000))
        short.to_csv(files[0], index=False)
        long.to_csv(files[1], index=False)
        long.to_excel(files[2], index=False)
        output = ["-o", str(Path(folder, "report.xlsx")), "--force"]
        for name, flags in commands.items():
            runs = (["-m", "xlregress", name, file, *flags, *output] for file in files)
            print(f"| `{name}` |", *(f"{taken:.1f} |" for taken in process_medians(3, *runs)))


def rising_line(rows):
    import pandas as pd

    x = rng.uniform(1, 10, rows)
    return pd.DataFrame({"x": x, "y": x + rng.normal(0, 0.1, rows)}).round(6)


def first_formula():
    data = "y, x = [[2.1], [3.9], [6.2], [7.8]], [[1.0], [2.0], [3.0], [4.0]];"
    programs = (
        "from xlregress.formulas import evaluate; evaluate('POLYFIT_TABLE', y, x, 1.0)",
        "import statsmodels.api as sm; sm.OLS(y, sm.add_constant(x)).fit().conf_int()",
    )
    ours, peer = process_medians(7, *(["-c", data + program] for program in programs))
    show("Start, import and first formula", ours, "statsmodels and one fit", peer)


def every_table(rows):
    """Run in a process of its own, so that the peak memory is this work's alone."""
    import resource

    calls = [formula(name, 10.0) for name in [*TABLES, "RESIDUAL_TABLE"]]
    calls.append(formula("PREDICT_LIMITS", NEW_X, 10.0))
    [taken] = medians(rows, 3, calls)
    kilobytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    print(taken, kilobytes / (2**30 if sys.platform == "darwin" else 2**20))


def full_sheet():
    def measure(rows):
        command = [sys.executable, "-m", "benchmarks.speed", str(rows)]
        return list(map(float, subprocess.check_output(command).split()))

    # One process can be half as slow again as the next, so the sizes take turns.
    runs = [measure(FULL_SHEET // 10) + measure(FULL_SHEET) for _ in range(5)]
    tenth, _, full, peak = map(statistics.median, zip(*runs, strict=True))
    print(
        f"\nSeven tables at order 10: {full:.1f} s on {FULL_SHEET:,} rows, which is "
        f"{full / tenth:.1f} times the {tenth:.2f} s on a tenth of them. Peak memory {peak:.2f} GB."
    )


if __name__ == "__main__":
    if len(sys.argv) > 1:
        every_table(int(sys.argv[1]))
        sys.exit()
    libraries = ", ".join(f"{name} {version(name)}" for name in ("numpy", "scipy", "statsmodels"))
    print(
        f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()},",
        libraries,
    )
    print("\n| Work | Ours, ms | Peer | Peer, ms | Times as fast |\n|---|--:|---|--:|--:|")
    six_tables()
    filled_down()
    unknowns_filled_down()
    python_api()
    command_line()
    first_formula()
    curves()
    two_methods()
    every_report()
    if sys.platform != "win32":  # which has no `resource`
        full_sheet()
