"""Number formats that suit the numbers at hand. They change what a cell shows, never its value."""

import math
import re
from collections.abc import Callable
from datetime import datetime, timedelta
from enum import Enum
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from xlregress.wording import places_past_nines

NumberFormat: TypeAlias = str | Callable[[float], str]
"""An Excel format code, or a way to choose one for each value."""

WHOLE = "0"
PERCENTAGE = "0.0%"
P_VALUE = '[<0.0001]"< 0.0001";0.0000'
FIRST_TRUE_DATE = 61  # before it, Excel counts a 29 February 1900 that never was
LAST_DATE = 2_957_003  # 31 December 9999 in a 1904 workbook, the earlier of the two limits

_SMALLEST_FIXED = 1e-5
_LARGEST_FIXED = 1e9
_MOST_DIGITS = 15


class Scale(Enum):
    """What a variable's numbers stand for, with the format that shows them."""

    NUMBER = "General"
    DATE = "yyyy-mm-dd"
    DATE_TIME = "yyyy-mm-dd hh:mm:ss"
    TIME = "[h]:mm:ss"


def scale_of(number_format: str) -> Scale:
    """Whether a format code shows a date or a time, apart from its text, colours and currency."""
    code = re.sub(r'"[^"]*"|[\\_*].|\[(?![hms]+\])[^\]]*\]|general', "", number_format.lower())
    code = code.split(";")[0].replace("am/pm", "h")
    has_time = bool(re.search(r"h|s|\[m", code))
    if re.search("[dy]", code) or ("m" in code and not has_time):
        return Scale.DATE_TIME if has_time else Scale.DATE
    return Scale.TIME if has_time else Scale.NUMBER


def moment(serial: float, date1904: bool) -> datetime:
    """The date and time of a serial number, from March 1900 on."""
    epoch = datetime(1904, 1, 1) if date1904 else datetime(1899, 12, 30)
    return epoch + timedelta(seconds=round(serial * 86400))


def spoken(value: float, scale: Scale, date1904: bool) -> str:
    """A value as a sentence gives it."""
    if scale is Scale.TIME and 0 <= value <= LAST_DATE:
        minutes, seconds = divmod(round(value * 86400), 60)
        return f"{minutes // 60}:{minutes % 60:02}:{seconds:02}"
    if scale is not Scale.NUMBER and FIRST_TRUE_DATE <= value <= LAST_DATE:
        return moment(value, date1904).isoformat(" ").removesuffix(" 00:00:00")
    exact, short = f"{value:.15G}", f"{value:.6G}"
    if abs(value) >= 1e7 and float(short) == value:
        return short
    return exact if len(exact) < 15 or abs(value) > 1e6 else short


def exponent(value: float) -> int:
    """The power of ten of the leading digit."""
    return int(f"{value:.14e}".partition("e")[2])


def fixed(decimals: int) -> str:
    return "0." + "0" * decimals if decimals > 0 else "0"


def scientific(digits: int) -> str:
    return fixed(min(digits, _MOST_DIGITS) - 1) + "E+00"


def significant(digits: int = 6) -> Callable[[float], str]:
    """A format of `digits` digits, for numbers of unrelated sizes such as coefficients."""

    def choose(value: float) -> str:
        if value == 0:
            return "0"
        if _SMALLEST_FIXED <= abs(value) < 10.0 ** max(digits + 1, 7):
            return fixed(digits - 1 - exponent(value))
        return scientific(digits)

    return choose


def decimals(places: int) -> Callable[[float], str]:
    """A format of fixed decimals, for ratios such as t and F that now and then are huge."""
    return lambda value: fixed(places) if abs(value) < 1e6 else scientific(3)


def near_one(value: float) -> str:
    """The format for r or R²."""
    return decimals(places_past_nines(abs(value)) if abs(value) < 1 else 4)(value)


def signed_percentage(fraction: float) -> str:
    return ("+" if fraction >= 0.0005 else "") + PERCENTAGE


def to_match(uncertainty: float) -> Callable[[float], str]:
    """A format that shows a result down to the second digit of its uncertainty."""
    if not uncertainty > 0:
        return significant(5)
    last = exponent(uncertainty) - 1

    def choose(value: float) -> str:
        if last >= -7 and abs(value) < _LARGEST_FIXED:
            return fixed(-last)
        return scientific(max(exponent(value) - last + 1, 2))

    return choose


def three_digits(value: float) -> str:
    return f"{float(f'{value:.3g}'):.15G}"


def common_format(
    values: ArrayLike, digits: int = 5, scale: Scale = Scale.NUMBER, finest: float = 0.0
) -> Callable[[float], str]:
    """A format for numbers in one unit: the same decimals throughout, enough to tell them apart.

    `finest` is a difference that has to show, to two digits.
    """
    numbers = np.extract(np.isfinite(values), values)
    if scale is not Scale.NUMBER:
        plain = common_format(numbers, digits)
        return lambda value: scale.value if 0 <= value <= LAST_DATE else plain(value)
    largest = np.abs(numbers).max(initial=0.0)
    if largest == 0:
        return significant(digits)
    noise, leading = largest * 1e-14, exponent(largest)
    for difference in finest, (numbers.max() / 2 - numbers.min() / 2) / 10:
        if difference > noise:
            digits = min(max(digits, leading - exponent(difference) + 2), _MOST_DIGITS)
    if not _SMALLEST_FIXED * 100 <= largest < max(_LARGEST_FIXED, 10.0**digits):
        return lambda value: scientific(digits) if value else "0"
    places = max(digits - 1 - leading, 0)
    sizes = np.sort(np.abs(numbers[np.abs(numbers) > noise]))
    for fewer in range(min(places + 3, _MOST_DIGITS - leading)):
        if (np.abs(sizes - sizes.round(fewer)) <= 1e-15 * sizes).all():
            return lambda value: fixed(fewer)
    if sizes[len(sizes) // 5] < 10.0 ** (1 - places):
        return significant(digits - 1)
    # A small number must not pass for zero.
    hidden = 10.0**-places / 2
    return lambda value: scientific(2) if noise < abs(value) < hidden else fixed(places)


_USUAL: dict[str, NumberFormat] = {
    **dict.fromkeys(["Row", "Order"], WHOLE),
    **dict.fromkeys(["N", "Observations", "Pairs left out", "Replicates"], "#,##0"),
    **dict.fromkeys(["df", "df1", "df2", "Residual df"], "#,##0"),
    **dict.fromkeys(["t", "F", "Studentized"], decimals(2)),
    **dict.fromkeys(["P", "Durbin-Watson P"], P_VALUE),
    **dict.fromkeys(["R-squared", "Adjusted R-squared", "r"], near_one),
    **dict.fromkeys(["Relative error", "Largest error", "In percent"], signed_percentage),
    **dict.fromkeys(["Nominal", "Dilution"], "General"),
    "CV": PERCENTAGE,
    "Durbin-Watson": decimals(3),
    "ΔAIC": decimals(1),
}


def usual_format(name: str) -> NumberFormat:
    """The format for a column or a statistic of this name: six digits, unless it has its own."""
    return _USUAL.get(name, significant())


def shown(value: float | str, code: str, date1904: bool = False) -> str:
    """What a cell shows under one of this module's formats, for the terminal."""
    if isinstance(value, str):
        return value
    if code in {scale.value for scale in Scale}:
        return spoken(
            math.floor(value) if code == Scale.DATE.value else value, Scale(code), date1904
        )
    if code == P_VALUE:
        return "< 0.0001" if value < 0.0001 else f"{value:.4f}"
    places = len(re.findall(r"(?<=\.)0+|$", code)[0])
    if "E" in code:
        return f"{value:.{places}E}"
    return format(value, f"{',' if ',' in code else ''}.{places}{'%' if '%' in code else 'f'}")
