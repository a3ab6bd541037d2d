"""The fitted equation in print."""

import math
import re
from collections.abc import Sequence

from xlregress.core.formula import FEWEST_DIGITS
from xlregress.core.nonlinear import parser
from xlregress.core.nonlinear.fit import NonlinearFit
from xlregress.core.source_code import source_code
from xlregress.reports.blocks import Block, Equation, Note, Paragraph
from xlregress.reports.number_formats import Scale, near_one, shown
from xlregress.reports.report_fit import ReportFit

_SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
_SIGNS = {"*": "·", "-": "−"}
_LONGEST_ON_A_CHART = 190
_TABLE_IS_ROUNDED = (
    "Use the equation as it is printed here: the table of estimates has too few digits to give "
    "this curve."
)


def equation(fit: ReportFit) -> list[Block]:
    """The equation in the variables' own names, with any notes on how to use it."""
    x, meanings = fit.x.name, []
    # A name with spaces or signs would read as arithmetic.
    if fit.form.order != 0 and not (x.isidentifier() and len(x) <= 16 and x != "u"):
        x = "t" if fit.y.name.upper() == "X" else "X"
        meanings.append(f"{x} is {fit.x.name}")
    y = fit.y.name if len(fit.y.name) <= 30 and ", " not in fit.y.name else "Y"  # "OD 1, OD 2"
    text, notes = _printed(fit, y, x, meanings)
    if not text:
        return [Paragraph("No equation of 15-digit numbers gives this curve accurately.")]
    notes = _date_notes(fit) + notes
    return [Equation(text), *([Note(" ".join(notes))] if notes else [])]


def chart_title(fit: ReportFit, separator: str = "\n") -> str:
    """The equation in x and y, or the model in words if that is too long, then R²."""
    text, _ = _printed(fit, "y", "x", [])
    if not 0 < len(text) <= _LONGEST_ON_A_CHART:
        text = fit.in_words
    if math.isnan(r_squared := fit.curve.r_squared) or fit.form.order == 0:
        return text
    return f"{text}{separator}{fit.label('R²', uncentred=True)} = {r_squared_text(r_squared)}"


def r_squared_text(r_squared: float) -> str:
    return shown(r_squared, near_one(r_squared))


def equation_as_code(fit: ReportFit, language: str) -> str:
    """The curve as a function in "c" or "python", under comments that say what it is."""
    comments = [
        f"Returns {fit.y.name}, given x as {fit.x.name}.",
        f"{fit.in_words}. It was fitted for x {fit.x.extent}.",
        *_date_notes(fit),
    ]
    return source_code(fit.model, language, comments)


def _printed(fit: ReportFit, y: str, x: str, meanings: list[str]) -> tuple[str, list[str]]:
    """The equation in these symbols, and its notes. It is empty if no spelling is accurate."""
    if isinstance(curve := fit.curve, NonlinearFit):
        digits, centre = curve.digits_to_print(), curve.origin
        right = _curve(curve, "u" if centre else x, digits)
        notes = [f"The curve has the form {_curve(curve, 'u' if centre else x)}."]
        is_rounded = digits > FEWEST_DIGITS
    else:
        if fit.rounded is None:
            return "", []
        (coefficients, centre, digits), x = fit.rounded, fit.form.x_transform.applied_to(x)
        right = polynomial_text(coefficients, "u" if centre else x, digits)
        notes = [f"The table of estimates is for the powers of {x}, not of u."] * bool(centre)
        is_rounded = digits > FEWEST_DIGITS or bool(centre)
    meanings = [f"u = {x}{_signed(-centre, 15)}"] * bool(centre) + meanings
    where = f",  where {' and '.join(meanings)}" if meanings else ""
    text = f"{fit.form.y_transform.applied_to(y)} = {right}{where}"
    return text, notes + [_TABLE_IS_ROUNDED] * is_rounded


def _curve(curve: NonlinearFit, variable: str, digits: int = 0) -> str:
    """The right side, with the parameters' values to `digits` digits, or else with their names."""
    values = curve.values

    def spelled(token: re.Match[str]) -> str:
        name = token[0].lower()
        if name in values and digits:
            size = f"{abs(values[name]):.{digits}G}"
            return f"(−{size})" if values[name] < 0 else size
        return token[0] if name in values else (_SIGNS | {"x": variable}).get(name, name)

    return re.sub(f"{parser.NUMBER.pattern}|{parser.NAME.pattern}|[*-]", spelled, curve.equation)


def polynomial_text(coefficients: Sequence[float], variable: str, digits: int = 6) -> str:
    if "/" in variable or "^" in variable:
        variable = f"({variable})"
    text = ""
    for power, coefficient in enumerate(coefficients):
        if coefficient:
            raised = str(power).translate(_SUPERSCRIPTS) if power > 1 else ""
            is_grouped = variable.isidentifier() or variable.startswith("(") or power == 1
            factor = f"·{variable if is_grouped else f'({variable})'}{raised}"
            text += _signed(coefficient, digits) + (factor if power else "")
    return ("−" if text.startswith(" −") else "") + text[3:] or "0"


def _signed(value: float, digits: int) -> str:
    return f" {'−' if value < 0 else '+'} {abs(value):.{digits}G}"


def _date_notes(fit: ReportFit) -> list[str]:
    notes = []
    for quantity in (fit.y,) if fit.form.order == 0 else (fit.y, fit.x):
        if quantity.scale is Scale.TIME:
            notes.append(f"In the equation, {quantity.name} is in days: 6:00:00 is 0.25.")
        elif quantity.scale is not Scale.NUMBER:
            day = float(math.floor(quantity.low))
            notes.append(
                f"In the equation, {quantity.name} is a spreadsheet's count of days: "
                f"{quantity.text(day)} is {day:.0f}."
            )
    return notes
