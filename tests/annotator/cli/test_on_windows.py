"""What differs on Windows. Elsewhere the modules are told that they are there, where that works."""

import os
import subprocess
import sys
from types import SimpleNamespace

import pytest

from annotator.cli import options
from core.base import files, wording
from core.base.wording import command_line
from tests.annotator.cli.running import as_typed, run, run_json

only_there = pytest.mark.skipif(sys.platform != "win32", reason="only Windows behaves so")
AISLE = [sys.executable, "-m", "annotator"]
AWKWARD = ["my study", "R&D", "a|b^c", "(a,b);c", "@x", "-9.5=-", "US$5", 'a "b & c"', "d e\\", "é"]


@pytest.fixture
def windows(monkeypatch):
    for module in (options, files, wording):
        monkeypatch.setattr(module, "sys", SimpleNamespace(platform="win32"))


def test_patterns_and_the_home_folder_are_expanded_in_paths(windows, tmp_path, monkeypatch):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path))
    for name in ("[1] a.csv", "[1] b.csv", "1 c.csv"):
        (tmp_path / name).write_text(f"text\nThis is the file {name} and no other.\n")

    run("import", "~/own.aisle", "~/[1]*.csv")

    assert run_json("status", tmp_path / "o?n.aisle")["documents"] == 2
    assert "fits 3 files" in run("status", "~/*.csv", status=2).stderr


@only_there
def test_a_query_is_not_taken_for_a_pattern_of_files(sample):
    sample.with_name("ferry study.aisle").touch()
    search = [*AISLE, "search", sample, "ferr*"]

    assert b"ferry-01" in subprocess.check_output(search, cwd=sample.parent, timeout=120)


@pytest.mark.parametrize(
    ("word", "printed"),
    [
        (r"C:\Zoë\a.aisle", r"aisle C:\Zoë\a.aisle"),
        ("--day-first", "aisle --day-first"),
        ("R&D", 'aisle "R&D"'),
        ("jobs;prices", 'aisle "jobs;prices"'),
        ("-9.5=-", 'aisle "-9.5=-"'),
        ("Bo's $5", """aisle "Bo's $5"\nOr, in PowerShell:\n  aisle 'Bo''s $5'"""),
        ('"border wall"', 'aisle """border wall"""'),
        ("my folder\\", r'aisle "my folder\\"'),
    ],
)
def test_a_printed_command_is_quoted_for_both_cmd_and_powershell(windows, word, printed):
    assert command_line(word) == printed


@only_there
def test_cmd_reads_a_printed_command_as_it_was_meant():
    echo = f'"{sys.executable}" -c "import sys; print(ascii(sys.argv[1:]))"'
    pasted = command_line(*AWKWARD).splitlines()[0].replace("aisle", echo, 1)

    printed = subprocess.check_output(pasted, shell=True, text=True, timeout=120)

    assert printed.strip() == ascii(AWKWARD)


def test_the_next_command_can_be_pasted_whatever_the_study_is_called(sample):
    path = sample.rename(sample.with_name("R&D study.aisle"))

    printed = run("status", path).stdout.rpartition("\n  aisle ")[2]

    assert as_typed(printed)[1] == str(path)


@pytest.mark.parametrize("name", ["nul.csv", "COM¹ .csv", "12:30.csv"])
def test_a_name_that_windows_reserves_is_refused(windows, sample, name):
    target = f"{sample.parent}{os.sep}{name}"

    assert "Windows allows no file" in run("codebook", sample, "-o", target, status=1).stderr


@only_there
def test_an_export_onto_a_file_that_excel_holds_says_so(sample):
    target = sample.with_name("gold.csv")
    target.write_text("kept")

    with target.open():
        assert "open in another program" in run("gold", sample, "-o", target, status=1).stderr

    assert (target.read_text(), list(sample.parent.glob("*.part"))) == ("kept", [])


@only_there
def test_a_pipe_gets_utf_8_and_may_be_closed_early(sample):
    command = [*AISLE, "status", sample.rename(sample.with_name("α.aisle"))]
    assert "α" in subprocess.check_output(command, encoding="utf-8", timeout=120)

    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as aisle:
        aisle.stdout.close()
        assert aisle.stderr.read() == b""
