"""Small pieces of the sentences that users read."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass

_LISTED = 6


@dataclass(slots=True, unsafe_hash=True)
class Label:
    """A heading or a row's label. Code finds it by `name`; users see it with its note."""

    name: str
    note: str = ""
    shown: str = ""
    """What users see in place of the name, if that differs."""

    def __str__(self) -> str:
        text = self.shown or self.name
        return f"{text} ({self.note})" if self.note else text


def shortened(text: str, length: int = 40) -> str:
    """The text on one line, with no control characters, cut to a length."""
    text = " ".join("".join(c if c.isprintable() else " " for c in text[: 4 * length]).split())
    return text if len(text) <= length else text[: length - 1] + "…"


def quoted(text: str) -> str:
    return f'"{shortened(text)}"'


def listed(items: Sequence[object], conjunction: str = "and", at_most: int = _LISTED) -> str:
    """The items as "3, 5 and 9". A long list ends with how many more there are."""
    *words, last = (str(item) for item in items[:at_most])
    if len(items) > at_most:
        last = f"{len(items) - at_most + 1:,} more"
    return f"{', '.join(words)} {conjunction} {last}" if words else last


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}" + ("" if count == 1 else "s")


def p_value(p: float) -> str:
    if p < 0.001:
        return "P < 0.001"
    # Never round across the line that the advice is drawn at.
    digits = 2 if not 0.0495 <= p <= 0.0505 else 4
    return f"P = {p:#.{digits}g}"


def places_past_nines(value: float) -> int:
    """The decimals for r or R²: four, or up to ten to keep it from reading as 1."""
    return int(min(max(2 - math.log10(max(1 - value, 1e-9)), 4), 10))


def percent(fraction: float) -> str:
    return f"{100 * fraction:.10g}%"


def without_unit(name: str) -> str:
    """A variable's name for a sentence: "Old" for "Old (mg/L)"."""
    return shortened(re.sub(r"(?<=\S)\s*[(\[].*[)\]]$", "", name))
