"""`build`, `install`, `uninstall` and `doctor`, for Excel and LibreOffice."""

from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from types import ModuleType

import click

from xlregress.cli.console import say
from xlregress.cli.flags import PATH
from xlregress.errors import Refusal

_LABELS = {"excel": "Excel", "libreoffice": "LibreOffice"}
_optional_host = click.argument("host", type=click.Choice([*_LABELS], False), required=False)


def _setup(host: str) -> ModuleType:
    """The host's setup module, imported late so that the other commands start quickly."""
    return import_module(f"xlregress.hosts.{'excel' if host == 'excel' else 'calc'}.setup")


@click.command()
@click.argument("directory", type=PATH)
def build(directory: Path) -> None:
    """Write the Excel add-in and the LibreOffice extension, without installing them."""
    for host in _LABELS:
        say(f"Wrote {_setup(host).build(directory)}")


@click.command()
@_optional_host
def install(host: str | None) -> None:
    """Add the formulas and report buttons to Excel and LibreOffice. Run it again to upgrade."""
    _for_each(_hosts(host), lambda setup: setup.install())


@click.command()
@_optional_host
def uninstall(host: str | None) -> None:
    """Remove all that `install` added."""
    nothing = ["Nothing was installed."]
    _for_each([host] if host else [*_LABELS], lambda setup: setup.uninstall() or nothing)


@click.command()
@_optional_host
def doctor(host: str | None) -> None:
    """Check each link from a cell to Python, and name the fix for one that is broken."""
    faults = 0
    for one in _hosts(host):
        say(_LABELS[one])
        for check in _setup(one).diagnose():
            say(f"  {'ok  ' if check.ok else 'FAIL'}  {check.name}: {check.detail}")
            if not check.ok:
                faults += 1
                say(f"        {check.fix}")
    if faults:
        click.get_current_context().exit(1)


def _hosts(chosen: str | None) -> list[str]:
    if chosen:
        return [chosen]
    excel = _setup("excel")
    found = [host for host in _LABELS if _setup(host).is_present()]
    if excel.is_supported():
        # Windows does not list every Excel, such as one that a company streams.
        if "excel" not in found and (not found or excel.is_installed()):
            found.insert(0, "excel")
    elif found:
        say(excel.WINDOWS_ONLY)
    else:
        raise Refusal(f"LibreOffice was not found. {excel.WINDOWS_ONLY}")
    return found


def _for_each(hosts: list[str], action: Callable[[ModuleType], list[str]]) -> None:
    """One program's trouble does not hold up the other."""
    refusals = []
    for host in hosts:
        try:
            lines = action(_setup(host))
        except Refusal as refusal:
            refusals.append(refusal.reason)
        except OSError as error:
            refusals.append(f"{_LABELS[host]}: {error}.")
        else:
            say("\n  ".join([_LABELS[host], *lines]))
    if refusals:
        raise Refusal(" ".join(refusals))
