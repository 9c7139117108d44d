"""Aisle as users get it: in an environment of its own, far from the checkout."""

import os
import shutil
import subprocess
import sys
import venv

import pytest

from tests.conftest import PROJECT

pytestmark = pytest.mark.slow


def wheel(folder):
    subprocess.run([sys.executable, "-m", "build", "--outdir", folder, PROJECT], check=True)
    return next(folder.glob("*.whl"))


def git_url(folder):
    if not (PROJECT / ".git").exists():
        pytest.skip("this copy of the source is no git repository")
    return f"git+{PROJECT.as_uri()}"


@pytest.mark.parametrize("system", ["windows", "aarch64-apple-darwin", "x86_64-manylinux_2_34"])
@pytest.mark.parametrize("python", ["3.11", "3.13", "3.14"])
def test_every_dependency_has_a_wheel_so_that_no_compiler_is_needed(system, python):
    target = ["--python-platform", system, "--python-version", python, "--only-binary", ":all:"]
    resolve = [sys.executable, "-m", "uv", "pip", "compile", PROJECT / "pyproject.toml", *target]

    resolved = subprocess.run([*resolve, "--no-python-downloads"], capture_output=True, text=True)

    assert "sentencex==" in resolved.stdout, resolved.stderr


@pytest.mark.parametrize("source", [wheel, git_url])
def test_the_demo_runs_from_a_clean_install(tmp_path, source):
    venv.create(tmp_path / "env", with_pip=True)
    scripts = tmp_path / "env" / ("Scripts" if os.name == "nt" else "bin")
    pip = shutil.which("pip", path=scripts)
    install = [pip, "install", "--quiet", "--no-compile", source(tmp_path / "dist")]
    subprocess.run(install, check=True, cwd=tmp_path)
    aisle = shutil.which("aisle", path=scripts)

    demo = [aisle, "demo", "--no-window", "--picture", "window.png"]
    printed = subprocess.check_output(demo, cwd=tmp_path, text=True)
    subprocess.run([aisle, "demo", "own.aisle", "--no-window"], check=True, cwd=tmp_path)
    subprocess.run([aisle, "report", "own.aisle", "-o", "report.html"], check=True, cwd=tmp_path)

    assert "model-labelled" in printed
    assert (tmp_path / "window.png").stat().st_size > 50_000
    assert "Krippendorff" in (tmp_path / "report.html").read_text(encoding="utf-8")
    shutil.rmtree(tmp_path / "env")  # most of a gigabyte
