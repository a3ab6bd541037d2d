"""The polynomial template that needs no add-in: the statlet's tables in classic formulas."""

from functools import partial

from xlregress.templates import settings
from xlregress.templates.block import INDEX, NUMBER, Block
from xlregress.templates.book import Book
from xlregress.templates.expressions import (
    EPSILON,
    first_of,
    largest,
    p_in_words,
    p_of_one_more_term,
    rounding_of,
)
from xlregress.templates.orthogonal import HIGHEST_ORDER, TERMS, OrthogonalFit
from xlregress.templates.statlet_page import CAPACITY, CURVE_POINTS, UNUSUAL_LISTED, Statlet
from xlregress.templates.workings import Columns, Table

# Up to this loss of orthogonality, the coefficients keep about ten digits.
_LARGEST_LOSS = "10^-10"
# A quantity is given only when it is this many times its own rounding error.
_MARGIN = "10^5"


def lay_out(book: Book) -> None:
    statlet = Statlet(book, HIGHEST_ORDER, more_settings=[])
    fit = _Formulas(statlet)
    orders, anova, (residuals, flagged) = fit.orders(), fit.anova(), fit.residuals()
    curve_x = statlet.workings.curve_x(fit.ok, statlet.low, statlet.high, CURVE_POINTS)
    unusual = Table(statlet.workings, "Unusual", UNUSUAL_LISTED, f"COUNT({flagged})>{INDEX}")
    for heading, column in residuals.items():
        unusual.add(heading, f"INDEX({column},SMALL({flagged},{NUMBER}))")

    curve, coefficients = fit.predictions("Limits along the curve", curve_x), fit.coefficients()
    statlet.show_fit(fit.statistics(), curve, coefficients["Estimate"])
    statlet.show_tests(coefficients, anova, orders)
    statlet.show_predictions(fit.predictions("Predictions", statlet.new_x))
    statlet.show_residuals(residuals, unusual, f"COUNT({flagged})")
    remarks = {
        f"{fit.perfect}": " The curve passes through every point, so there is nothing to test.",
        f"{fit.blurred}": " The points are so near the curve that rounding would decide the errors "
        "and tests, so those show n/a.",
    }
    statlet.show_status(fit.doubt(anova["P"][2], residuals["Studentized"]), first_of(remarks, '""'))


class _Formulas:
    def __init__(self, statlet: Statlet) -> None:
        self.statlet, self.workings, self.n = statlet, statlet.workings, statlet.count
        checks, value, x, y = statlet.checks, statlet.workings.value, statlet.x, statlet.y
        statlet.data.check_enough(checks, self.n, f"{statlet.order}+2", "points")
        settings.check_sizes(checks, x, y)
        self._group_repeats()
        checks.refuse_when(
            f"{self.levels}<={statlet.order}",
            f'"Too few different X values: order "&{statlet.order}&" needs "&({statlet.order}+1)&'
            f'", and the data has "&{self.levels}&"."',
        )
        self.fit = fit = OrthogonalFit(self.workings, checks.passed, statlet.order, x, y)
        self.estimates, self.unit_errors = fit.raw_powers()
        loss = fit.orthogonality_loss()
        checks.refuse_when(
            f"OR({loss}>{_LARGEST_LOSS},COUNT({self.estimates},{self.unit_errors})<{2 * TERMS})",
            f'"These X values are too unevenly spread for this workbook to fit order "&'
            f'{statlet.order}&" accurately. Lower the order, look for a mistyped X, or use the '
            'xlregress add-in."',
        )
        self.ok, self.order, self.total, sse = checks.passed, fit.order, fit.sse[0], fit.sse[-1]
        self.value = partial(value, when=self.ok)
        self.df = value("Residual df", f"{self.n}-{self.order}-1")
        rounding = rounding_of(y, x, f"IFERROR({self.total}/DEVSQ({x}),0)")
        self.rounding = value("Residual SS that rounding explains", rounding)
        self.perfect = value("Perfect fit", f"{sse}<={self.rounding}")
        self.floor = value("Least relative size to trust", f"{_MARGIN}*MAX({EPSILON},{loss})")
        blurred = f"AND(NOT({self.perfect}),{sse}<{self.floor}^2*SUMSQ({fit.centred_y}))"
        self.blurred = value("Scatter is lost in rounding", blurred)
        keep = f"IF({self.blurred},NA(),IF({self.perfect},0,1))"
        self.keep = value("Residuals count (1) or are rounding (0)", keep)
        self.sse = self.value("Residual SS", f"{self.keep}*{sse}")
        self.variance = self.value("s²", f"{self.sse}/{self.df}")
        self.s = self.value("s", f"SQRT({self.variance})")
        self.t = self.value("t", f"TINV(1-{statlet.confidence},{self.df})")
        self.leave_one_out = [self._leave_one_out(order) for order in range(1, TERMS)]

    def _group_repeats(self) -> None:
        """X values within rounding of each other, such as 0.3 and 0.1 + 0.2, are repeats."""
        statlet = self.statlet
        is_used = f"AND({statlet.checks.passed},ISNUMBER({statlet.x.here}))"
        add = Table(self.workings, "Repeats", CAPACITY, is_used, otherwise="0").add
        used, x, y = add("In use", "1"), add("X", statlet.x.here), add("Y", statlet.y.here)
        same = f"{used}*(ABS({x}-{x.here})<=4*{EPSILON}*ABS({x.here}))"
        share = add("Share of its level", f"1/SUMPRODUCT({same})")
        deviation = f"SUMPRODUCT({same}*({y.here}-{y}))*{share.here}"
        self.deviation = add("Y less its level's mean", deviation)
        self.levels = self.workings.value("Different X values", f"ROUND(SUM({share}),0)")

    def doubt(self, lack_of_fit: Block, studentized: Block) -> str:
        """A sentence if the curve misses the data or a point is an outlier, and else empty text."""
        following = self.fit.next_polynomial()
        explained = f"SUMPRODUCT({following},{self.fit.residuals[-1]})^2/SUMSQ({following})"
        added = self.value(
            "SS of the next order", f"IF({self.levels}>{self.order}+1,{explained},NA())"
        )
        test = p_of_one_more_term(added, self.sse, f"{self.df}-1")
        bend = self.value("P of the next order", f"IF({self.perfect},1,{test})")
        test = f"TDIST({largest(self.workings.numbers(studentized))},{self.df}-1,2)"
        outlier = self.value("P of the largest studentized residual, times n", f"{self.n}*{test}")
        doubts = {
            "The curve misses by more than the repeats scatter ({}). Try another order.": (
                lack_of_fit,
                0.05,
            ),
            "The residuals bend ({}). Try the next order.": (bend, 0.01),
            "A point is an outlier ({}). See Unusual residuals.": (outlier, 0.05),
        }
        sentences = {
            f"IF(ISNUMBER({p}),{p}<{risk},FALSE)": sentence.format(f'"&{p_in_words(p)}&"')
            for sentence, (p, risk) in doubts.items()
        }
        return first_of(sentences, '""')

    def coefficients(self) -> Columns:
        table = Table(self.workings, "Coefficients", TERMS, f"AND({self.ok},{INDEX}<={self.order})")
        raw, unit_error = self.estimates.here, self.unit_errors.here
        is_rounding = f"AND({self.perfect},ABS({raw})<=SQRT({self.rounding})*{unit_error})"
        table.add("Term", ['"Constant"', '"X"', *(f'"X^{power}"' for power in range(2, TERMS))])
        estimate = table.add("Estimate", f"IF({is_rounding},0,{raw})").here
        error = table.add("Std. error", f"{self.s}*{unit_error}").here
        t = table.add("t", f"{estimate}/{error}").here
        table.add("P", f"TDIST(ABS({t}),{self.df},2)")
        table.add("Lower", f"{estimate}-{self.t}*{error}")
        table.add("Upper", f"{estimate}+{self.t}*{error}")
        return table

    def _added(self, first: int, last: int) -> str:
        """The sum of squares that these powers add, without subtracting large numbers."""
        fit = self.fit
        coefficients, norms = fit.coefficient.rows(first, last + 1), fit.norm.rows(first, last + 1)
        added = f"SUMPRODUCT({coefficients},{coefficients},{norms})"
        return f"IF(AND({self.perfect},{added}<={self.rounding}),0,{added})"

    def _r_squared(self, order: int) -> str:
        return f"IF({self.total}<={self.rounding},NA(),{self._added(1, order)}/{self.total})"

    def _adjusted(self, r_squared: str, order: str | Block) -> str:
        return f"1-(1-{r_squared})*({self.n}-1)/({self.n}-{order}-1)"

    def _leave_one_out(self, order: int) -> str:
        fit, value = self.fit, self.workings.value
        leverage = fit.variance([str(p) for p in fit.basis[: order + 1]])
        highest = value(f"Highest leverage, order {order}", f"SUMPRODUCT(MAX({leverage}))")
        press = f"SUMPRODUCT(({fit.residuals[order]}/(1-({leverage})))^2)"
        total = value(f"Leave-one-out SS, order {order}", press)
        scale = f"IF({fit.sse[order]}<={fit.sse[-1]}+{self.rounding},{self.keep},1)"
        return f"IF(1-{highest}>{self.floor},{scale}*SQRT({total}/{self.n}),NA())"

    def orders(self) -> Columns:
        is_fitted, orders = f"AND({self.ok},{NUMBER}<={self.order})", range(1, TERMS)
        table = Table(self.workings, "Orders", HIGHEST_ORDER, is_fitted)
        table.add("Order", NUMBER)
        added = table.add("Sum of squares", [self._added(order, order) for order in orders]).here
        f = table.add("F", f"{added}/{self.variance}").here
        table.add("P", f"FDIST({f},1,{self.df})")
        r_squared = table.add("R-squared", [self._r_squared(order) for order in orders]).here
        table.add("Adjusted\nR-squared", self._adjusted(r_squared, NUMBER))
        table.add("Leave-one-out\nRMSE", self.leave_one_out)
        return table

    def statistics(self) -> dict[str, tuple[Block | None, Block]]:
        residual, used = self.fit.residuals[-1], self.fit.used.here
        table = Table(self.workings, "Durbin-Watson", CAPACITY, f"{used}=1", otherwise="0")
        before = f"MAX({table.add('Position', NUMBER).above})"
        change = f"IF({before}>0,({residual.here}-INDEX({residual},{before})),0)"
        step = table.add("Step from the residual before", change)
        formulas: dict[str, str | Block] = {
            "Observations": self.n,
            "Pairs left out": self.statlet.data.incomplete_pairs(self.n),
            "Residual df": self.df,
            "R-squared": self._r_squared(HIGHEST_ORDER),
            "Adjusted R-squared": self._adjusted(self._r_squared(HIGHEST_ORDER), self.order),
            "Std. error of estimate": self.s,
            "Mean absolute error": f"{self.keep}*SUMPRODUCT(ABS({residual}))/{self.n}",
            "Durbin-Watson": f"SUMSQ({step})/{self.sse}",
            "Leave-one-out RMSE": self.leave_one_out[-1],
            "Largest absolute residual": f"{self.keep}*{largest(residual)}",
        }
        return {name: (None, self.value(name, formula)) for name, formula in formulas.items()}

    def anova(self) -> Columns:
        table = Table(self.workings, "Analysis of variance", 5, self.ok)
        repeated = f"IF({self.levels}<{self.n},{{}},NA())".format
        lack_df = repeated(f"{self.levels}-{self.order}-1")
        missed = f"{self.keep}*SUMXMY2({self.fit.residuals[-1]},{self.deviation})"
        pure_error = f"IF({self.perfect},0,SUMSQ({self.deviation}))"
        sources = {  # each with its sum of squares and df
            "Model": (self._added(1, HIGHEST_ORDER), f"{self.order}"),
            "Residual": (f"{self.sse}", f"{self.df}"),
            "Lack of fit": (f"IF({lack_df}=0,0,{missed})", lack_df),
            "Pure error": (repeated(pure_error), repeated(f"{self.n}-{self.levels}")),
            "Total": (f"IF({self.total}<={self.rounding},0,{self.total})", f"{self.n}-1"),
        }
        table.add("Source", [f'"{source}"' for source in sources])
        squares = table.add("Sum of squares", [squares for squares, _ in sources.values()])
        df = table.add("df", [df for _, df in sources.values()])
        mean = table.add("Mean square", [*[f"{squares.here}/{df.here}"] * 4, '""'])
        # Model and Lack of fit are each tested against the row below.
        f = table.add("F", [f"{mean[0]}/{mean[1]}", '""', f"{mean[2]}/{mean[3]}", '""', '""'])
        model, lack = (f"FDIST({f[row]},{df[row]},{df[row + 1]})" for row in (0, 2))
        table.add("P", [model, '""', lack, '""', '""'])
        return table

    def predictions(self, title: str, x: Block) -> Columns:
        statlet, (curve, variance) = self.statlet, self.fit.at(f"{title}: polynomials", x)
        table = Table(self.workings, title, x.height, f"AND({self.ok},ISNUMBER({x.here}))")
        table.add("X", x.here)
        fitted, error = table.add("Fitted", curve).here, f"{self.s}*SQRT({variance})"
        spreads = {"prediction": f"{self.s}*SQRT(1/{statlet.k}+{variance})", "confidence": error}
        for kind, spread in spreads.items():
            table.add(f"Lower\n{kind}", f"{fitted}-{self.t}*{spread}")
            table.add(f"Upper\n{kind}", f"{fitted}+{self.t}*{spread}")
        table.add("Std. error\nof fit", error)
        is_outside = f"OR({x.here}<{statlet.low},{x.here}>{statlet.high})"
        table.add("Status", f'IF({is_outside},"extrapolated","ok")')
        return table

    def residuals(self) -> tuple[Columns, Block]:
        """The table, and the positions of its unusual rows."""
        statlet, fit, raw = self.statlet, self.fit, self.fit.residuals[-1].here
        is_used = f"AND({self.ok},{fit.used.here}=1)"
        deleted = Table(self.workings, "Without this row", CAPACITY, is_used)
        h = deleted.add("Leverage", fit.variance([p.here for p in fit.basis])).here
        room = deleted.add("1 − leverage", f"IF(1-{h}>{self.floor},1-{h},NA())").here
        rest = deleted.add("Residual SS", f"{self.sse}-({self.keep}*{raw})^2/{room}").here
        table = Table(self.workings, "Residual table", CAPACITY, is_used)
        table.add("Row", statlet.data.row)
        table.add("X", statlet.x.here)
        table.add("Y", statlet.y.here)
        table.add("Fitted", f"{statlet.y.here}-IF({self.perfect},0,{raw})")
        e = table.add("Residual", f"{self.keep}*{raw}").here
        # Subtraction leaves only rounding when the other points lie exactly on a curve.
        others_scatter = f"{rest}>{self.floor}*{self.sse}/{room}+{self.rounding}"
        t = table.add(
            "Studentized", f"IF({others_scatter},{e}/SQRT({rest}/({self.df}-1)*{room}),NA())"
        )
        table.add("Leverage", h)
        table.add("Cook's D", f"{e}^2*{h}/(({self.order}+1)*{self.variance}*{room}^2)")
        lone_outlier = f"IFERROR(AND({self.df}>1,{self.sse}>0,ISNUMBER({rest})),FALSE)"
        is_unusual = f"IF(ISNUMBER({t.here}),ABS({t.here})>2,{lone_outlier})"
        return table, Table(self.workings, "Unusual", CAPACITY, is_unusual).add("Position", NUMBER)
