"""The installer, built afresh and run in a new Wine prefix that has no Python."""

import os
import re
import shutil
import subprocess
from importlib import metadata
from importlib.util import find_spec

import pytest

from installer import build
from installer.pins import PYTHON_PINS, WHEEL_PINS, pins
from tests.support import wine
from tests.support.needs import require
from xlregress.version import VERSION

pytestmark = pytest.mark.wine

USER = "José (lab) & co Жук"
APPS_ENTRY = r"HKCU\Software\Microsoft\Windows\CurrentVersion\Uninstall\xlregress"
OPTIONS = r"HKCU\Software\VB and VBA Program Settings\xlregress\options"
IN_USE, NO_ANSWER, CHECK_FAILED = 3, 4, 5
# Part of Windows 10 and 11. Wine has more, such as msvcp140.dll, and would hide a missing one.
WINDOWS_DLLS = """
    advapi32 bcrypt bcryptprimitives cabinet comctl32 comdlg32 credui crypt32 gdi32 iphlpapi
    kernel32 ktmw32 loadperf lz32 mpr msi msimg32 mswsock netapi32 ntdll ntdsapi odbc32 ole32 oleacc
    oleaut32 pdh rasapi32 rpcrt4 secur32 sfc shell32 urlmon user32 userenv uxtheme version winhttp
    wininet winmm winspool ws2_32 wtsapi32
"""


class Computer:
    """A new Wine prefix, whose user has an awkward name."""

    def __init__(self, prefix):
        self.prefix = prefix
        self.profile = prefix / "drive_c" / "users" / USER
        self.home = self.profile / "AppData/Local/Programs/xlregress"
        self.addin = self.profile / "AppData/Roaming/Microsoft/Excel/XLSTART/xlregress.xlam"
        self.run("winecfg", "-v", "win10")
        self.settle()
        # What Windows has and Wine lacks: see .ci/setup-wine.
        system = "drive_c/windows/system32"
        shutil.copy(wine.HOME / "prefix" / system / "bcryptprimitives.dll", prefix / system)
        shutil.copy(wine.HOME / "python" / "ucrtbase.dll", prefix / system)

    def start(self, *command):
        return wine.start(*command, WINEPREFIX=str(self.prefix), USER=USER)

    def run(self, *command):
        return wine.finish(self.start("wine", *command))

    def run_silently(self, installer, *flags, expect=0):
        """What the installer printed, once it has ended with the expected code."""
        process = self.start("wine", installer, "/S", *flags)
        status = process.wait(timeout=600)
        # The pipe stays open as long as Wine's desktop lives.
        os.set_blocking(process.stdout.fileno(), False)
        printed = (process.stdout.buffer.read() or b"").decode(errors="replace")
        assert status == expect, printed
        return printed

    def settle(self):
        """Waits until every process has ended and the registry is on disk."""
        wine.finish(self.start("wineserver", "--wait"))

    @property
    def python(self):
        [python] = self.home.glob("*/python.exe")
        return python

    def xlregress(self, *arguments):
        return self.run(self.python, "-m", "xlregress", *arguments)

    def traces(self):
        """The files and the lines of the registry that mention xlregress."""
        self.settle()
        paths = [str(path.relative_to(self.prefix)) for path in self.profile.rglob("*")]
        hives = "".join(path.read_text() for path in sorted(self.prefix.glob("*.reg")))
        return [line for line in (*sorted(paths), *hives.splitlines()) if "xlregress" in line]


@pytest.fixture(scope="module")
def contents(tmp_path_factory):
    tools = shutil.which("makensis") and shutil.which("micromamba") and find_spec("uv")
    require(tools, "needs nsis, micromamba and uv (.ci/setup-wine)")
    folder = tmp_path_factory.mktemp("installer") / "contents"
    build.gather(folder)
    yield folder
    shutil.rmtree(folder.parent)


@pytest.fixture
def computer(tmp_path):
    wine.require_wine()
    computer = Computer(tmp_path / "prefix")
    yield computer
    computer.start("wineserver", "--kill").communicate()
    shutil.rmtree(computer.prefix)


def test_it_holds_the_pinned_packages_each_with_its_licence(contents):
    held = list(metadata.distributions(path=[str(contents / "Lib" / "site-packages")]))
    names = {f"{re.sub('[_.]', '-', one.name.lower())}=={one.version}" for one in held}
    assert names == {*pins(WHEEL_PINS), f"xlregress=={VERSION}"}
    for one in held:
        texts = [f for f in one.files if re.search("dist-info/.*(LICEN|COPYING)", str(f), re.I)]
        assert any(text.locate().is_file() for text in texts), one.name
    for pin in pins(PYTHON_PINS):
        assert any((contents / "licences" / pin.partition("=")[0]).iterdir())


def test_it_holds_nothing_of_xlwings_pro(contents):
    xlwings = contents / "Lib" / "site-packages" / "xlwings"
    assert (xlwings / "com_server.py").exists()
    assert not (xlwings / "pro").exists()
    assert not list(xlwings.rglob("*.pyd")) + list(xlwings.rglob("*.xl*"))
    assert [path for path in xlwings.rglob("*.*") if b"PolyForm" in path.read_bytes()] == []


def test_every_dll_that_it_needs_is_in_it_or_in_windows(contents):
    programs = [path for path in contents.rglob("*") if path.suffix in (".dll", ".pyd", ".exe")]
    headers = subprocess.check_output(["objdump", "--private-headers", *programs], errors="replace")
    needed = {name.lower() for name in re.findall(r"DLL Name: (\S+)\.\w+", headers)}
    assert "vcruntime140" in needed
    missing = needed - {path.stem.lower() for path in programs} - set(WINDOWS_DLLS.split())
    assert [name for name in missing if not name.startswith("api-ms-win-")] == []


def test_from_installing_to_uninstalling(contents, computer, tmp_path):
    """One test, since each step starts from the last and a new prefix takes a while."""
    setup = build.pack(contents, tmp_path)
    without_packages = tmp_path / "broken"
    shutil.copytree(contents, without_packages, ignore=shutil.ignore_patterns("site-packages"))
    broken = build.pack(without_packages, tmp_path / "broken setup")
    # A package of the user's own Python, which the installer's must not see.
    theirs = computer.profile / "AppData/Roaming/Python/Python311/site-packages/numpy.py"
    theirs.parent.mkdir(parents=True)
    theirs.write_text("raise SystemExit('not our numpy')")

    assert "ok    Server" in computer.run_silently(setup)
    assert VERSION in computer.run("reg", "query", APPS_ENTRY, "/v", "DisplayVersion")
    check_from_the_start_menu(computer)
    assert "The add-in works" in computer.run(computer.python, "tests/installer/use_the_addin.py")

    make_it_an_older_version(computer)
    refuse_while_in_use(computer, setup)
    keep_the_old_version_if_the_new_one_does_not_answer(computer, broken)
    upgrade_under_a_policy_against_addins(computer, setup)

    notes = computer.home / "my notes.txt"
    notes.touch()
    computer.run_silently(computer.home / "uninstall.exe")
    left = [str(path.relative_to(computer.prefix)) for path in (computer.home, notes)]
    assert computer.traces() == left
    assert theirs.exists()


def check_from_the_start_menu(computer):
    [shortcut] = computer.profile.rglob("Start Menu/Programs/Check xlregress.lnk")
    script = computer.python.with_name("check.cmd")
    assert rf"\{script.parent.name}\check.cmd".encode() in shortcut.read_bytes()
    printed = computer.run(
        "cmd",
        "/c",
        "cd",
        "/d",
        r"%LOCALAPPDATA%",
        "&&",
        "call",
        rf"Programs\xlregress\{script.parent.name}\check.cmd",
    )
    assert "ok    Server" in printed
    assert "All is well" in printed


def make_it_an_older_version(computer):
    package = computer.python.parent / "Lib/site-packages/xlregress"
    (package / "version.py").write_text('VERSION = "0.0.0.1"')
    computer.xlregress("install", "excel")
    computer.run("reg", "add", OPTIONS, "/v", "order", "/d", "3", "/f")


def refuse_while_in_use(computer, setup):
    before = computer.traces()
    # As Excel does, this holds the add-in open against writing.
    hold = "import ctypes, os; ctypes.windll.kernel32.CreateFileW(os.path.expandvars("
    hold += r"r'%APPDATA%\Microsoft\Excel\XLSTART\xlregress.xlam'), 1, 1, 0, 3, 0, 0);"
    running = computer.start(
        "wine", computer.python, "-Bc", f"{hold} print('held', flush=True); input()"
    )
    assert "held\n" in iter(running.stdout.readline, "")
    computer.run_silently(setup, expect=IN_USE)
    # _?= keeps the uninstaller from going on in a copy of itself, whose status would be lost.
    computer.run_silently(computer.home / "uninstall.exe", r"_?=C:\unused", expect=IN_USE)
    running.communicate("\n")
    assert computer.traces() == before


def keep_the_old_version_if_the_new_one_does_not_answer(computer, broken):
    before, addin = computer.traces(), computer.addin.read_bytes()
    printed = computer.run_silently(broken, expect=NO_ANSWER)
    assert "No module named xlregress" in printed
    assert 'xlregress install ended with "1"' in printed
    assert (computer.traces(), computer.addin.read_bytes()) == (before, addin)
    assert "ok    Server" in computer.xlregress("doctor", "excel")
    assert "0.0.0.1" in computer.xlregress("--version")


def upgrade_under_a_policy_against_addins(computer, setup):
    """The upgrade goes through, and its status tells of the policy."""
    policy = r"HKCU\Software\Policies\Microsoft\Cloud\Office\16.0\Excel\Security"
    computer.run("reg", "add", policy, "/v", "RequireAddinSig", "/t", "REG_DWORD", "/d", "1", "/f")
    old_folder = computer.python.parent
    assert "FAIL" in computer.run_silently(setup, expect=CHECK_FAILED)
    assert not old_folder.exists()
    assert f"xlregress {VERSION}" in computer.xlregress("--version")
    assert re.search(r"order\s+REG_SZ\s+3", computer.run("reg", "query", OPTIONS))
    computer.run("reg", "delete", policy, "/f")
    check_from_the_start_menu(computer)
