"""A calibration run's workings: the fit, and each standard, QC sample and unknown against it."""

from xlregress.core.calibration.inversion import Status
from xlregress.templates import examples, settings
from xlregress.templates.block import Block
from xlregress.templates.expressions import as_text, first_of, is_between, is_whole
from xlregress.templates.headings import STATISTICS
from xlregress.templates.inputs import Column, InputList, ListSheet, pairs_for_addin
from xlregress.templates.samples import Samples, sample_sheet
from xlregress.templates.workings import Checks, Columns, Table, Workings

STANDARDS = 40
HIGHEST_ORDER = 3
MOST_PARAMETERS = 6
SLACK = "10^-12"
"""Keeps a value that is exactly at its limit from failing by rounding."""

_CURVE_POINTS = 61
_YES, _NO = '{"","YES","Y","TRUE","1"}', '{"NO","N","FALSE","0"}'
_WITHIN_RANGE = (Status.OK, Status.NOT_QUANTIFIABLE, Status.BELOW_LIMIT, Status.ABOVE_LIMIT)
_STANDARDS = ListSheet(
    "Standards",
    "One response a row. To leave a standard out, set Include to no and give the reason. "
    "The example is synthetic.",
    [
        Column("Concentration", "standard_x"),
        Column("Response", "standard_y"),
        Column(
            "Include", "standard_include", True, 70, {"validate": "list", "source": ["yes", "no"]}
        ),
        Column("Reason", "standard_reason", True, 330),
    ],
    STANDARDS,
    examples.run_standards(),
)
_QC_HINT = "One QC sample a row, with its nominal concentration before any dilution."
_UNKNOWNS_HINT = "One sample a row, with its replicate responses side by side."
_CONTROLS = sample_sheet("QC", _QC_HINT, 18, examples.run_controls())
_UNKNOWNS = sample_sheet("Unknowns", _UNKNOWNS_HINT, 100, examples.run_unknowns())


class RunResults:
    """Reads the settings by their defined names."""

    def __init__(self, workings: Workings) -> None:
        self.workings, self._names, self.checks = workings, workings.names, Checks(workings)
        self._read_standards()
        self.controls, self.unknowns = Samples(workings, _CONTROLS), Samples(workings, _UNKNOWNS)
        self._read_model()
        self._fit()
        self.judged_standards = self._judge_standards()
        self.judged_controls = self._judge_controls()
        self.judged_unknowns = self._judge_unknowns()

    def _read_standards(self) -> None:
        workings, checks = self.workings, self.checks
        self.standards = typed = InputList(workings, _STANDARDS)
        self.x, self.y, flags, self.reason = typed.read.split()
        x, y, answer = self.x.here, self.y.here, f"UPPER({flags.here})"
        included = f"IF(OR({answer}={_YES}),1,IF(OR({answer}={_NO}),0,-1))"
        self.included = Table(workings, "Include", STANDARDS).add("Yes (1) or no (0)", included)
        self.fitted_x, self.fitted_y = typed.complete_pairs(when=f"{self.included.here}=1")
        self.count = workings.value("Standards in the fit", f"COUNT({self.fitted_x})")
        typed.check(checks)
        for condition, words in {
            f"{self.included.here}=-1": ": Include must be yes or no.",
            f'AND({x}="",ISNUMBER({y}))': " has a response but no concentration.",
            f"N({x})<0": ": a concentration cannot be negative.",
        }.items():
            typed.refuse_row(checks, condition, words)
        typed.check_any(checks, self.count, "standards")

    def _read_model(self) -> None:
        workings, checks, typed = self.workings, self.checks, self._names["order"]
        is_curve = f"AND(ISTEXT({typed}),ISERROR({typed}*1))"
        self.is_curve = workings.value("The model is a curve", is_curve)
        checks.refuse_when(
            f"NOT(OR({self.is_curve},{is_whole(typed, 1, HIGHEST_ORDER)}))",
            f'"Order must be a whole number from 1 to {HIGHEST_ORDER}, or a curve such as 4pl."',
        )
        self.confidence = settings.read_confidence(checks)
        self.intercept = intercept = settings.read_intercept(checks)
        checks.refuse_when(
            f"AND({self.is_curve},{intercept}=0)",
            '"For a curve, set Through the origin to no. To fix a parameter, write 4pl; a=0."',
        )
        needed = f"IF({self.is_curve},2,{typed}+{intercept}+1)"
        self.standards.check_enough(checks, self.count, needed, "standards")
        message = '"Each tolerance must be above 0% and below 100%, for example 15%."'
        for name in ("tolerance", "lowest_tolerance", "qc_tolerance"):
            checks.refuse_when(f"NOT({is_between(self._names[name], 0, 1)})", message)
        self.order = workings.value("Order in use", f"IF({checks.passed},{typed},1)")
        self._model = [settings.read_choice(workings, "weights"), intercept]
        self._data = pairs_for_addin(checks, self.fitted_x, self.fitted_y)

    def _fit(self) -> None:
        workings, checks, call = self.workings, self.checks, self.workings.call_table
        fit, model, weights = [*self._data, self.order], self._model, self._model[0]
        low = workings.value("Lowest standard in the fit", f"MIN({self.fitted_x})")
        high = workings.value("Highest standard in the fit", f"MAX({self.fitted_x})")
        self.curve_x = workings.curve_x(checks.passed, low, high, _CURVE_POINTS, power=3)
        along = [*self._data, self.curve_x, self.order, None, None, *model]
        self.curve_y = call("PREDICT_LIMITS", along, _CURVE_POINTS)["Fitted"]
        self.weighting = call("CALIB_WEIGHTING", fit, 5)
        self.linearity = call("CALIB_LINEARITY", [*self._data, weights], 4)

        # Only POLYFIT_* can pass through the origin, and only CURVEFIT_* take a curve.
        terms = call("POLYFIT_TABLE", [*fit, self.confidence, *model], MOST_PARAMETERS)
        parameters = call("CURVEFIT_TABLE", [*fit, self.confidence, weights], MOST_PARAMETERS)
        self.coefficients = self._either("Coefficients", parameters, terms)
        note = f'IF({as_text(parameters["Status"].here)}="ok","",{parameters["Status"].here})'
        self.coefficients.add("Note", f'IF({self.is_curve},{note},"")')
        labels, values = self._either(
            "Statistics",
            call("CURVEFIT_STATS", [*fit, weights], len(STATISTICS)),
            call("POLYFIT_STATS", [*fit, *model], len(STATISTICS)),
        ).values()
        self.statistics = {name: (labels[row], values[row]) for row, name in enumerate(STATISTICS)}

        sentences = workings.call("REGCHECK", [*fit, *model], settings.SENTENCES)
        words = {"known_x": "Concentration", "known_y": "Response"}
        settings.check_addin(checks, sentences, self.coefficients["Estimate"][0], words)
        _, residual_df = self.statistics["Residual df"]
        checks.refuse_when(
            f"{self.count}-{residual_df}>{MOST_PARAMETERS}",
            f'"This workbook takes a curve of up to {MOST_PARAMETERS} parameters."',
        )
        checks.refuse_when(
            f"{residual_df}<1",
            '"Too few standards: a curve and its errors need one more than it has parameters."',
        )
        self._has_fit = checks.passed

    def _either(self, title: str, of_curve: Columns, of_polynomial: Columns) -> Table:
        """The polynomial's columns, holding the curve's values if the model is a curve."""
        curve = dict.fromkeys(of_polynomial, '""') | {h: c.here for h, c in of_curve.items()}
        either = {
            heading: f"IF({self.is_curve},{curve[heading]},{column.here})"
            for heading, column in of_polynomial.items()
        }
        # In Excel the cells below a short table are empty, and would be copied as 0.
        first = next(iter(either))
        is_used = f'IFERROR({either[first]}<>"",FALSE)'
        table = Table(self.workings, title, of_curve[first].height, is_used)
        for heading, formula in either.items():
            table.add(heading, formula)
        return table

    def _predict(self, readings: Block, dilution: Block | None) -> Columns:
        arguments = [*self._data, readings, self.order, self.confidence, dilution, None]
        return self.workings.call_table(
            "CALIB_PREDICT", [*arguments, *self._model], readings.height
        )

    def _judge_standards(self) -> Columns:
        workings, x, y = self.workings, self.x.here, self.y.here
        tolerances = [self._names["tolerance"], self._names["lowest_tolerance"]]
        arguments = [*self._data, self.order, *tolerances, *self._model]
        judged = workings.call_table("CALIB_STANDARDS", arguments, STANDARDS)
        # A standard that is left out is still read off the curve, for the record.
        read_off = self._predict(self.y, None)["Found"].here
        left_out, used = f"{self.included.here}=0", f"ISNUMBER({self.fitted_x.here})"
        is_listed = f"AND({self._has_fit},ISNUMBER({x}))"
        table = Table(workings, "Standards, judged", STANDARDS, is_listed)
        found = table.add("Found", f'IF({y}="","",IF({used},{judged["Found"].here},{read_off}))')
        table.add("Error", f'IF(OR({x}=0,{y}=""),"",{found.here}/{x}-1)')
        in_fit = f'IF({used},{as_text(judged["Status"].here)},"no reading")'
        status = table.add("Status", f'IF({left_out},"excluded",{in_fit})')
        self.passing_x = passing = table.add("Passing X", f'IF({status.here}="pass",{x},"")')
        # Excel's MATCH would count 0.3 and 0.1 + 0.2 as two levels; its = does not.
        is_first = f"SUMPRODUCT(1*({passing.above}={passing.here}))=0"
        table.add("New level", f"IF(AND(ISNUMBER({passing.here}),{is_first}),1,0)")
        table.add("Lacks a reason", f'IF(AND({left_out},{self.reason.here}=""),1,0)')
        table.add("Left-out X", f'IF({left_out},{x},"")')
        self.checks.refuse_when(
            f"SUMPRODUCT(--ISERROR({status}))>0",
            '"The standards could not be read back off this curve. Try a lower order."',
        )
        return table

    def _judge_controls(self) -> Columns:
        controls, nominal = self.controls, self.controls.nominal.here
        results = self._predict(controls.readings, controls.dilution)
        is_listed = f"AND({self._has_fit},ISNUMBER({controls.row.here}))"
        table = Table(self.workings, "QC, judged", controls.row.height, is_listed)
        error = table.add("Error", f'IFERROR({results["Found"].here}/{nominal}-1,"")').here
        given = as_text(results["Status"].here)
        by_error = f'IF(ABS({error})<={self._names["qc_tolerance"]}+{SLACK},"pass","fail")'
        judged = f'IFERROR(IF({_is_within_range(given)},{by_error},{given}),"fail")'
        lacks = {f'{nominal}=""': "no nominal", f"COUNT({controls.readings.here})=0": "no reading"}
        status = table.add("Status", first_of(lacks, judged))
        same = f"({controls.nominal}={nominal})"
        share = f'SUMPRODUCT({same}*({status}="pass"))/SUMPRODUCT(1*{same})'
        table.add("Share passing at its level", f'IF({nominal}="","",{share})')
        return results | table

    def _judge_unknowns(self) -> Columns:
        unknowns = self.unknowns
        results = self._predict(unknowns.readings, unknowns.dilution)
        found, dilution = results["Found"].here, unknowns.dilution.here
        table = Table(self.workings, "Unknowns, judged", unknowns.row.height)
        x = table.add("As measured", f'IF(ISNUMBER({found}),{found}/{dilution},"")').here
        status_text = f'IFERROR({as_text(results["Status"].here)},"")'
        given = table.add("The function's status", status_text).here
        status = table.add("With these tolerances", self._by_passing_levels(x, given)).here
        outside = f"OR({x}<MIN({self.passing_x})*(1-{SLACK}),{x}>MAX({self.passing_x})*(1+{SLACK}))"
        own_words = {
            f"COUNT({unknowns.readings.here})=0": "no reading",
            f'{status}=""': "no result",
            f'AND({status}="ok",{outside})': "not bracketed",
        }
        table.add("Status", first_of(own_words, status))
        return results | table

    def _by_passing_levels(self, found: str, given: str) -> str:
        """CALIB_PREDICT's status, with the passing levels judged by this sheet's tolerances."""
        x, same = self.fitted_x.here, f"({self.fitted_x}={self.fitted_x.here})"
        table = Table(self.workings, "Levels", STANDARDS, f"N({x})>0")
        share = table.add("Share of its level", f"1/SUMPRODUCT(1*{same})")
        passing = f'SUMPRODUCT({same}*({self.judged_standards["Status"]}="pass"))*{share.here}'
        is_good = f"IFERROR({passing},0)>=0.5-{SLACK}"
        good_x = table.add("X, if half of its level passes", f'IF({is_good},{x},"")')
        good_share = table.add("Its share, if so", f'IF({good_x.here}="","",{share.here})')
        levels = self.workings.value("Non-zero levels", f"ROUND(SUM({share}),0)")
        (weights, intercept), (_, s) = self._model, self.statistics["Std. error of estimate"]
        has_din_limit = self.workings.value(
            "An unweighted line with an intercept and some scatter",
            f'IFERROR(AND({self.order}=1,LOWER(TRIM({weights}))="none",{intercept}=1,{s}>0),FALSE)',
        )
        by_span = {
            f"2*ROUND(SUM({good_share}),0)<{levels}": Status.NOT_QUANTIFIABLE,
            f"{found}<MIN({good_x})*(1-{SLACK})": Status.BELOW_LIMIT,
            f"{found}>MAX({good_x})*(1+{SLACK})": Status.ABOVE_LIMIT,
        }
        judged = first_of(by_span, '"ok"')
        return (
            f"IF(AND({levels}>1,NOT({has_din_limit}),{_is_within_range(given)}),{judged},{given})"
        )


def _is_within_range(status: str) -> str:
    """A condition: CALIB_PREDICT found one sound X between the lowest and highest standards."""
    words = ",".join(f'"{one}"' for one in _WITHIN_RANGE)
    return f"OR({status}={{{words}}})"
