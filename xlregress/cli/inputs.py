"""From the text of the flags to the cells of a request."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, TypeVar

from xlregress.cells.number_text import DecimalMark
from xlregress.cells.ranges import Argument, Range, Rows
from xlregress.errors import Refusal
from xlregress.files import Data, DateOrder, Spelling, read_data
from xlregress.files.block import Block, split_values, typed_block
from xlregress.files.numbers import read_amounts
from xlregress.reports.declaration import Cells, ReportKind, Switch
from xlregress.wording import quoted

Meaning = TypeVar("Meaning")

_DELIMITERS = {"comma": ",", "semicolon": ";", "tab": "\t", "\\t": "\t", "space": " ", "pipe": "|"}
_DECIMAL_MARKS: dict[str, DecimalMark] = {"point": ".", "comma": ",", ".": ".", ",": ","}
_WEIGHT_RULE = re.compile(r"\s*(none\s*|1\s*/.*|[-+\d.,\s]*)", re.IGNORECASE)


@dataclass(frozen=True)
class Source:
    """The flags that say which data."""

    file: Path | None
    example: bool
    y: Sequence[str]
    x: Sequence[str]
    sheet: str | None
    skip: Sequence[str]
    encoding: str | None
    delimiter: str | None
    decimal: str | None
    dates: str | None
    missing: Sequence[str]

    def check(self) -> None:
        if self.file is None and not self.example:
            raise Refusal("Give a FILE of data, or --example to try it without one.")
        if self.example and (self.file or self.y or self.x or self.sheet or self.skip):
            raise Refusal(
                "--example brings its own data, so it takes no FILE, --y, --x, --sheet or --skip."
            )

    def skipped_rows(self) -> list[range]:
        spans = []
        for text in " ".join(self.skip).replace(",", " ").split():
            ends = re.fullmatch(r"([1-9]\d{0,7})(?:[-:]([1-9]\d{0,7}))?", text)
            if not ends or not (span := range(int(ends[1]) - 1, int(ends[2] or ends[1]))):
                raise Refusal(f"--skip is {quoted(text)}: give a row such as 5, or rows as 9-11.")
            spans.append(span)
        return spans

    def spelling(self) -> Spelling:
        delimiter = self.delimiter
        if delimiter is not None and (len(delimiter) != 1 or delimiter in '"\r\n'):
            delimiter = choice("--delimiter", delimiter, _DELIMITERS)
        return Spelling(
            encoding=self.encoding,
            delimiter=delimiter,
            decimal=choice("--decimal", self.decimal, _DECIMAL_MARKS),
            dates=choice("--dates", self.dates, {order.value: order for order in DateOrder}),
            missing=self.missing,
        )


def choice(flag: str, text: str | None, meanings: dict[str, Meaning]) -> Meaning | None:
    if text is not None and text.lower() not in meanings:
        words = [word for word in meanings if word[0].isalpha()]
        raise Refusal(f"{flag} is {quoted(text)}: give {', '.join(words[:-1])} or {words[-1]}.")
    return None if text is None else meanings[text.lower()]


class Inputs:
    """Reads the file, if there is one. Each flag's value is typed out, or points into that file."""

    def __init__(self, source: Source, progress: Callable[[str], None]) -> None:
        self._spelling = source.spelling()
        self.data: Data | None = None
        if source.file is not None:
            progress(f"Reading {source.file.name}")
            self.data = read_data(
                source.file,
                source.y,
                source.x,
                sheet=source.sheet,
                skip=source.skipped_rows(),
                spelling=self._spelling,
            )
        self._blocks = {"y": self.data.y_block} if self.data else {}
        self._decimal = self._spelling.decimal or (self.data.decimal_mark if self.data else None)

    def options(self, kind: ReportKind, flags: Mapping[str, Any]) -> dict[str, Any]:
        """The request's fields for the report's own flags, where they are given."""
        given = self._unknowns(kind, flags) if kind.option_for("readings") else {}
        for option in kind.options:
            value = flags[option.key] if option.flags and option.name != "readings" else None
            if value in (None, (), False):
                continue
            if option.name == "order" and "order" in given:
                raise Refusal("Give --order for a polynomial or --curve for a curve, not both.")
            if isinstance(option, Switch):
                value = option.when_on
            elif option.name == "where":
                value, given["where_is"] = self._conditions(value)
            elif option.name == "by" and [text.lower() for text in value] == ["columns"]:
                value = [self._file("--by", value).y_headings]
            elif option.name == "weights" and len(value) == 1 and _WEIGHT_RULE.fullmatch(value[0]):
                value = value[0]
            elif option.name == "weights":
                value = self._cells(Cells("", "", flags=option.flags, beside="y"), value)
            elif isinstance(option, Cells):
                value = self._cells(option, value)
            given[option.name] = value
        return given

    def _unknowns(self, kind: ReportKind, flags: Mapping[str, Any]) -> dict[str, Any]:
        """A calibration's unknowns: typed, in cells of their own, or among the rows of Y."""
        typed, columns = flags["reading"], flags["readings"]
        if typed and columns:
            raise Refusal("Give the unknowns with --reading or with --unknowns, not with both.")
        if typed and flags["names"]:
            raise Refusal('--names goes with --unknowns; name a reading as --reading "Tap=0.41".')
        if typed:
            return dict(zip(("names", "readings"), self._readings(typed), strict=True))
        if not columns:
            self._blocks |= {"readings": self.data.y_block} if self.data else {}
            return {}
        data = self._file("--unknowns", columns)
        block, y = data.find("--unknowns", columns), data.y_block
        used = {option.name for option in kind.options if flags.get(option.key)}
        is_in_y = (block.sheet, list(block.columns)) == (y.sheet, list(y.columns))
        is_in_y &= y.rows.start <= block.rows.start and block.rows.stop <= y.rows.stop
        if is_in_y and used & {"where", "by", "sample_type", "internal_standard"}:
            self._blocks["readings"] = y
            return {"unknowns_have_no_x": True}
        if "where" in used:
            raise Refusal("--where chooses among the rows of --y, so --unknowns must lie in those.")
        self._blocks["readings"] = block
        return {"readings": data.numbers(block)}

    def _conditions(self, texts: Sequence[str]) -> tuple[Range, Rows]:
        """A column of labels for each --where, and the row of the values that they must hold."""
        data, columns, headings, values = self._file("--where", texts), [], [], []
        for text in texts:
            heading, equals, value = text.partition("=")
            if not (heading.strip() and equals and value.strip()):
                raise Refusal(f'--where is {quoted(text)}: write it as "Type=Standard".')
            block = data.beside(data.y_block, "--where", [heading.strip()], of_text=True)
            columns.append([row[0] for row in data.labels(block).cells])
            headings.append(block.name() or heading.strip())
            values.append(value)
        return Range(list(zip(*columns, strict=False)), headings=headings), [values]

    def _cells(self, option: Cells, texts: Sequence[str]) -> Argument:
        """Typed values, or else a column: beside the one that it goes with, if that is known."""
        flag, is_text = option.flags[0], option.holds == "labels"
        if option.can_be_typed and (typed := self._typed(flag, texts)):
            if self.data and option.holds == "x":
                return self.data.like_x(typed).cells
            return read_amounts(typed).cells
        data = self._file(flag, texts)
        if option.beside and (partner := self._blocks.get(option.beside)):
            block = data.beside(partner, flag, texts, of_text=is_text)
        else:
            block = data.find(flag, texts)
        self._blocks[option.name] = block
        read = {"labels": data.labels, "numbers": data.numbers, "x": data.like_x}[option.holds]
        return replace(read(block), headings=[name] if (name := block.name()) else ())

    def _readings(self, texts: Sequence[str]) -> tuple[Rows | None, Rows]:
        names, rows = [], []
        for text in texts:
            name, _, replicates = text.rpartition("=")
            values = split_values("--reading", replicates, self._decimal)
            if values is None:
                raise Refusal(
                    f'--reading {quoted(text)} is not a number: write it as 0.41, "0.41 0.42" or '
                    '"Tap=0.41 0.42", or give a column with --unknowns.'
                )
            names.append([name.strip() or None])
            rows.append(values)
        cells = read_amounts(typed_block("--reading", rows, self._spelling.decimal)).cells
        return names if any(name for (name,) in names) else None, cells

    def _typed(self, flag: str, texts: Sequence[str]) -> Block | None:
        """One column of all the values, if that is what the texts are."""
        parts = [split_values(flag, text, self._decimal) for text in texts]
        if None in parts:
            return None
        rows = [[value] for part in parts for value in part or ()]
        return typed_block(flag, rows, self._spelling.decimal)

    def _file(self, flag: str, texts: Sequence[str]) -> Data:
        if self.data is None:
            raise Refusal(
                f"{flag} {quoted(texts[0])} is no value, and there is no FILE to look in."
            )
        return self.data
