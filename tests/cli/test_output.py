"""What the commands write and print: nothing is lost, and text stays text."""

import errno
import json
import os
import subprocess
import sys
from pathlib import Path

import openpyxl
import pytest

from tests.files.reading import STANDARDS, lines
from xlregress.cli import running
from xlregress.cli.console import printable
from xlregress.templates import TEMPLATES

EXAMPLE = ("report", "--example")


def files():
    return sorted(path.name for path in Path().iterdir())


def test_a_file_is_replaced_only_with_force(xlregress):
    Path("example-report.xlsx").write_text("mine")
    assert "--force" in xlregress(*EXAMPLE).refusal
    assert Path("example-report.xlsx").read_text() == "mine"
    assert xlregress(*EXAMPLE, "--force").status == 0
    assert Path("example-report.xlsx").read_bytes().startswith(b"PK")
    assert files() == ["example-report.xlsx"]


def test_force_keeps_the_mode_and_leaves_a_read_only_file_alone(xlregress):
    private = Path("example-report.xlsx")
    private.write_text("mine")
    private.chmod(0o400)
    assert "read-only" in xlregress(*EXAMPLE, "--force").refusal
    assert private.read_text() == "mine"
    private.chmod(0o600)
    assert xlregress(*EXAMPLE, "--force").status == 0
    assert private.stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize("name", ["lab.xlsx", "./lab", "folder/../lab.xlsx", "link.xlsx"])
def test_the_input_is_never_replaced(xlregress, name):
    book = openpyxl.Workbook()
    for pair in STANDARDS:
        book.active.append(pair)
    book.save("lab.xlsx")
    Path("folder").mkdir()
    os.link("lab.xlsx", "link.xlsx")
    before = Path("lab.xlsx").read_bytes()
    assert "input file" in xlregress("report", "lab.xlsx", "-o", name, "--force").refusal
    assert Path("lab.xlsx").read_bytes() == before


def test_a_full_disk_leaves_the_old_file_and_no_half_of_the_new(xlregress, monkeypatch):
    def write_half(path, content):
        with path.open("wb") as file:
            file.write(content[: len(content) // 2])
        raise OSError(errno.ENOSPC, "No space left on device")

    Path("old.xlsx").write_text("mine")
    monkeypatch.setattr(Path, "write_bytes", write_half)
    assert "No space left" in xlregress(*EXAMPLE, "-o", "old.xlsx", "--force").refusal
    assert (files(), Path("old.xlsx").read_text()) == (["old.xlsx"], "mine")


def test_a_refused_fit_writes_nothing(xlregress):
    assert xlregress(*EXAMPLE, "--order", 99).refusal
    assert files() == []


def test_where_the_workbook_goes(xlregress):
    Path("results").mkdir()
    xlregress(*EXAMPLE, "-o", "results")
    assert Path("results/example-report.xlsx").exists()
    assert "no folder" in xlregress(*EXAMPLE, "-o", "absent/fit.xlsx").refusal
    assert "must end in .xlsx" in xlregress(*EXAMPLE, "-o", "fit.csv").refusal


@pytest.mark.parametrize("name", TEMPLATES)
def test_a_fresh_copy_of_each_template(xlregress, name):
    assert xlregress("template", name).status == 0
    assert Path(f"{name}.xlsx").read_bytes() == TEMPLATES[name].workbook()
    assert "--force" in xlregress("template", f"{name}.xlsx").refusal


def test_the_templates_are_listed(xlregress):
    listed, refusal = xlregress("template").out, xlregress("template", "../other").refusal
    assert all(name in listed and name in refusal for name in TEMPLATES)
    assert files() == []


def test_users_text_stays_text(xlregress):
    heading = "=[bold]A1[/bold] \x1b[2J\x9b\u202e"
    Path("run.csv").write_text(f"conc,{heading}\n" + lines(), encoding="utf-8")
    for run in (
        xlregress("report", "run.csv"),
        xlregress("report", "run.csv", "--y", heading * 2, "--force"),
    ):
        assert "=[bold]A1[/bold]" in run.out + run.err
        assert not set("\x1b\x9b\u202e") & set(run.out + run.err)


def test_symbols_are_spelled_out_where_the_encoding_lacks_them():
    text = "y = 1 − 2·x² + x¹⁰ ± 3"
    assert printable(text, "utf-8") == text
    assert printable(text, "cp1252") == "y = 1 - 2·x² + x^10 ± 3"
    assert printable(text, "ascii") == "y = 1 - 2*x^2 + x^10 +/- 3"


@pytest.mark.parametrize("encoding", ["cp1252", "ascii"])
def test_a_pipe_that_is_not_utf_8(tmp_path, encoding):
    (tmp_path / "濃度.csv").write_text("濃度,abs\n" + lines(), encoding="utf-8")

    def run(*flags):
        command = [sys.executable, "-m", "xlregress", "report", "濃度.csv", *flags]
        environment = os.environ | {"PYTHONIOENCODING": encoding}
        done = subprocess.run(
            command, cwd=tmp_path, env=environment, capture_output=True, check=True
        )
        return done.stdout.decode(encoding)

    assert "abs = " in run()
    assert json.loads(run("--json"))["POLYFIT_TABLE"][2][0] == "濃度"


def test_long_work_shows_its_steps_clear_of_the_result(xlregress, monkeypatch):
    Path("run.csv").write_text("conc,abs\n" + lines())
    flags = "report", "run.csv", "--y", "abs", "--x", "conc", "--json"
    assert xlregress(*flags).err == ""
    monkeypatch.setattr(running, "_LONG_TEXT_BYTES", 10)
    run = xlregress(*flags)
    assert run.tables
    assert run.err.startswith("Reading run.csv")
    assert "Fitting" in run.err


def test_running_out_of_memory(xlregress, monkeypatch):
    def fail(*_):
        raise MemoryError

    monkeypatch.setattr(running, "Inputs", fail)
    assert "not enough memory" in xlregress(*EXAMPLE).refusal
