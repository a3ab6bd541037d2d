"""Makes a report from the flags, prints it and writes it."""

import atexit
import gc
import json
from collections.abc import Mapping
from dataclasses import fields, replace
from functools import partial
from pathlib import Path
from typing import Any

from xlregress.cells.ranges import Range
from xlregress.cli.console import printable, say
from xlregress.cli.inputs import Inputs, Source
from xlregress.cli.output import Output
from xlregress.errors import Refusal
from xlregress.reports.declaration import ReportKind
from xlregress.reports.equation import equation_as_code
from xlregress.reports.grouped import GroupedReport
from xlregress.reports.mixed_rows import reasons_not_to_fit
from xlregress.reports.report import CurveReport, Report
from xlregress.reports.request import Request

_LONG_TEXT_BYTES, _LONG_PACKED_BYTES = 2_000_000, 500_000


def run_report(kind: ReportKind, flags: Mapping[str, Any]) -> None:
    source = Source(**{field.name: flags[field.name] for field in fields(Source)})
    source.check()
    gc.freeze()  # the modules: later searches for cycles, and the one at exit, can pass them by
    atexit.register(gc.freeze)
    as_json, language, output = flags["as_json"], flags.get("equation"), None
    if as_json and language:
        raise Refusal("Give --json or --equation, not both.")
    is_for_a_program = as_json or bool(language)
    if flags["output"] or not is_for_a_program:
        name = f"{source.file.stem if source.file else 'example'}-{kind.file_suffix}.xlsx"
        output = Output(flags["output"], name, force=flags["force"], source=source.file)

    step = partial(_say_step, source.file)
    request, label_columns = _request(kind, Inputs(source, step), flags)
    gc.collect()  # the file's other cells, before the fit needs the room
    try:
        step("Fitting")
        if label_columns is not None and (causes := reasons_not_to_fit(request, label_columns)):
            raise Refusal(" ".join(causes))
        report = kind.make(request)
        text = _text(report, as_json, language)
        if output:
            step(f"Writing {output.path}")
            workbook = report.workbook()
    except Refusal as refusal:
        raise Refusal(_with_flags(refusal, kind, flags), refusal.error) from None
    if output:
        output.write(workbook)

    if is_for_a_program:
        for note in report.request.notes:
            say(note, aside=True)
        print(text)
    else:
        say(text)
    for label, why in report.failed.items() if isinstance(report, GroupedReport) else ():
        say(f"{label} cannot be fitted. {_with_flags(why, kind, flags)}", aside=True)
    if output:
        say(f"\nWrote {output.path}", aside=is_for_a_program)


def _text(report: Report, as_json: bool, language: str | None) -> str:
    if as_json:  # in ASCII, which reads the same in every encoding
        return json.dumps(report.tables, allow_nan=False, default=lambda error: error.value)
    if language is None:
        return report.summary
    if not isinstance(report, CurveReport):
        raise Refusal("--equation prints one curve: choose its group with --where, not --by.")
    code = printable(equation_as_code(report.fit, language), "ascii")  # which any compiler takes
    return code.encode("ascii", "replace").decode()


def _say_step(file: Path | None, step: str) -> None:
    """Shows progress, if the file is long."""
    if file is not None and file.is_file():
        is_packed = file.suffix.lower() in (".xlsx", ".xlsm", ".ods")
        if file.stat().st_size > (_LONG_PACKED_BYTES if is_packed else _LONG_TEXT_BYTES):
            say(f"{step}...", aside=True)


def _request(
    kind: ReportKind, inputs: Inputs, flags: Mapping[str, Any]
) -> tuple[Request, list[Range] | None]:
    """The request, and the labels to check its rows by. Ranges mean exactly those cells."""
    given, labels = inputs.options(kind, flags), None
    if data := inputs.data:
        y = data.y
        if not data.y_block.is_exact:
            y = replace(y, cells=replace(y.cells, headings=data.y_headings))
            labels = data.label_columns()
            given |= {"labels": labels} if kind.option_for("readings") else {}
        elif "names" in given and "readings" not in given:  # a plate's names may mark its QCs
            labels = [given["names"]]
        request = kind.request(y=y, x=data.x, source=data.source, notes=data.notes)
    else:
        request = kind.example()
    if "readings" in given:
        # The example's names and dilutions belong to its own unknowns.
        given = {"names": None, "dilution": None} | given
    y = replace(request.y, name=flags["y_name"] or request.y.name)
    x = replace(request.x, name=flags["x_name"] or request.x.name)
    return replace(request, y=y, x=x, **given), labels


def _with_flags(refusal: Refusal, kind: ReportKind, flags: Mapping[str, Any]) -> str:
    """The reason, with a flag for each parameter that it mentions."""
    given = [option for option in kind.options if flags.get(option.key)]

    def flag(parameter: str) -> str:
        option = kind.option_for(parameter, given)
        return option.flags[0] if option and option.flags else parameter

    reason = refusal.worded(flag)
    if refusal.row is not None and reason.startswith(("--y,", "--x,")):
        also = ", and --missing TEXT every such cell" if " holds the " in reason else ""
        return f"{reason.removesuffix('.')} (--skip {refusal.row} leaves the row out{also})."
    return reason
