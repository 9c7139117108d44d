"""Builds the Windows installer on Debian or Ubuntu, with micromamba, uv and makensis.

The installer holds conda-forge's Python with Aisle and its dependencies as ordinary packages.
Nothing is frozen, because the workers and the keeper of a study's log start `sys.executable`.
"""

import argparse
import os
import re
import shutil
import subprocess
import sys
import tomllib
from collections.abc import Iterable
from io import BytesIO
from pathlib import Path, PureWindowsPath
from tempfile import TemporaryDirectory
from zipfile import ZipFile

from licence_texts import Package, conda_packages, licences_text, wheels

HERE = Path(__file__).resolve().parent
PROJECT = HERE.parent
UV = sys.executable, "-m", "uv", "--quiet", "--no-python-downloads"

PYTHON = "3.13"
SQLITE = "libsqlite>=3.51.3"
"""Earlier ones can corrupt a study when a checkpoint races another connection's commit."""
MKL_LICENCE = "onemkl-license"
"""ctranslate2's wheel includes Intel's library, and not its terms."""

UNUSED_CONDA_PACKAGES = {"tk", "ucrt"}  # Windows 10 has a UCRT
UNUSED_IN_PYTHON = (
    *("DLLs/*test*", "DLLs/_tkinter.pyd", "DLLs/xx*"),
    *("Lib/ensurepip", "Lib/idlelib", "Lib/test", "Lib/tkinter", "Lib/turtle*", "Lib/venv"),
)
UNUSED_IN_PACKAGES = (
    *("bin", "share", "pip", "pip-*", ".lock", "*/direct_url.json"),
    *("**/tests", "**/*.pyi", "**/*.lib", "**/*.h", "**/*.pyx", "**/*.pxd"),
    "ctranslate2/cudnn*.dll",  # for graphics cards
    "lxml/isoschematron",  # parts of it have no licence
)
USED_IN_QT = (
    *("*.py", "support/*", "pyside6.abi3.dll"),
    *(f"Qt{it}.pyd" for it in ("Core", "Gui", "Widgets", "Test")),
    *(f"Qt6{it}.dll" for it in ("Core", "Gui", "Widgets", "Test", "Svg")),
    *("qwindows.dll", "qoffscreen.dll", "qsvg.dll", "qsvgicon.dll"),
)
"""Named one by one, since some of Qt's other modules are GPL. The tests need QtTest."""


def build(folder: Path, compressor: str) -> Path:
    project = tomllib.loads((PROJECT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    installer = folder.resolve() / f"Aisle-{project['version']}-setup.exe"
    with TemporaryDirectory() as name:
        scratch = Path(name)
        files = scratch / "files"
        runtime = files / "runtime"
        packages = runtime / "Lib" / "site-packages"

        conda = add_python(runtime, scratch / "windows")
        add_aisle(packages, scratch / "wheel")
        licences = licences_text([*conda, *wheels(packages)])
        (files / "Licences.txt").write_text(licences, encoding="utf-8", newline="\r\n")
        write_command(files / "bin" / "aisle.exe", packages)
        write_icon(files / "aisle.ico")
        shutil.copy(HERE / "user_path.py", runtime)
        prune(runtime, packages)
        compile_bytecode(runtime, scratch / "linux")
        pack(files, project["version"], compressor, scratch / installer.name)
        folder.mkdir(parents=True, exist_ok=True)
        shutil.move(scratch / installer.name, installer)
    return installer


def add_python(runtime: Path, prefix: Path) -> list[Package]:
    """Copy Python out of a conda environment, with its libraries where Windows looks first."""
    create_environment(prefix, "--platform=win-64", f"python={PYTHON}", SQLITE)
    for name in ("DLLs", "Lib"):
        ignored = shutil.ignore_patterns("site-packages", "__pycache__", "*.pdb")
        shutil.copytree(prefix / name, runtime / name, ignore=ignored)
    for name in ("python.exe", "pythonw.exe"):
        shutil.copy(prefix / name, runtime)
    bundled = []
    for package, files in conda_packages(prefix):
        libraries = [it for it in files if re.fullmatch(r"(Library/bin/)?[^/]+\.dll", it)]
        if libraries and package.name not in UNUSED_CONDA_PACKAGES:
            bundled.append(package)
            for name in libraries:
                shutil.copy(prefix / name, runtime)
    return bundled


def add_aisle(packages: Path, scratch: Path) -> None:
    run(*UV, "build", "--wheel", "--out-dir", scratch, PROJECT)
    install_wheels(packages, *scratch.glob("*.whl"), MKL_LICENCE, "pip")


def install_wheels(folder: Path, *wanted: str | Path) -> None:
    windows = "--python-platform=x86_64-pc-windows-msvc", f"--python-version={PYTHON}"
    run(*UV, "pip", "install", *windows, "--only-binary=:all:", "--target", folder, *wanted)


def write_command(path: Path, packages: Path) -> None:
    """Make `aisle.exe` as pip would. A batch file would reread `&` and `%` in its arguments."""
    launcher = (packages / "pip" / "_vendor" / "distlib" / "t64.exe").read_bytes()
    interpreter = b"#!<launcher_dir>\\..\\runtime\\python.exe -I\r\n"
    with ZipFile(script := BytesIO(), "w") as archive:
        archive.write(PROJECT / "annotator" / "__main__.py", "__main__.py")
    path.parent.mkdir()
    path.write_bytes(launcher + interpreter + script.getvalue())


def write_icon(path: Path) -> None:
    from PIL import Image
    from PySide6.QtCore import QSize
    from PySide6.QtGui import QImage, QImageReader

    reader = QImageReader(str(PROJECT / "resources" / "icons" / "aisle.svg"))
    reader.setScaledSize(QSize(256, 256))
    drawn = reader.read().convertToFormat(QImage.Format.Format_RGBA8888)
    Image.frombytes("RGBA", (256, 256), bytes(drawn.constBits())).save(path)


def prune(runtime: Path, packages: Path) -> None:
    remove(path for pattern in UNUSED_IN_PYTHON for path in runtime.glob(pattern))
    remove(path for pattern in UNUSED_IN_PACKAGES for path in packages.glob(pattern))
    qt = (path for path in (packages / "PySide6").rglob("*") if path.is_file())
    remove(path for path in qt if not any(map(path.match, USED_IN_QT)))
    remove([packages / "PySide6" / "scripts"])


def remove(paths: Iterable[Path]) -> None:
    for path in list(paths):
        if path.is_dir():
            shutil.rmtree(path)
        else:
            path.unlink(missing_ok=True)


def compile_bytecode(runtime: Path, prefix: Path) -> None:
    """With the same Python for Linux. It is never checked against the source, which can't change.

    So nothing is written at run time that the uninstaller would not know of.
    """
    create_environment(prefix, f"python={PYTHON}")
    options = "-q", "-j0", "--invalidation-mode=unchecked-hash", "-s", runtime
    run(
        prefix / "bin" / "python",
        "-I",
        "-W",
        "ignore",
        "-m",
        "compileall",
        *options,
        runtime / "Lib",
    )


def pack(files: Path, version: str, compressor: str, installer: Path) -> None:
    listed = installer.with_suffix(".nsh")
    listed.write_text(removals(files), encoding="utf-8-sig")
    defined = {
        "VERSION": version,
        "COMPRESSOR": compressor,
        "FILES": files,
        "REMOVALS": listed,
        "KILOBYTES": sum(it.stat().st_size for it in files.rglob("*")) // 1024,
        "OUTPUT": installer,
    }
    options = (f"-D{name}={value}" for name, value in defined.items())
    run("makensis", "-V2", "-WX", *options, HERE / "installer.nsi")


def removals(files: Path) -> str:
    """The uninstaller's list. It names every file, and takes a folder only once that is empty."""
    lines = []
    for path in sorted(files.rglob("*"), reverse=True):
        name = str(PureWindowsPath(path.relative_to(files))).replace("$", "$$")
        lines.append(f'{"RMDir" if path.is_dir() else "Delete"} "$INSTDIR\\{name}"\n')
    return "".join(lines)


def create_environment(prefix: Path, *wanted: str) -> None:
    channel = "--override-channels", "--channel=conda-forge"
    run("micromamba", "create", "--yes", "--quiet", "--prefix", prefix, *channel, *wanted)


def run(*command: str | Path) -> None:
    environment = os.environ | {"CONDA_OVERRIDE_WIN": "10"}
    subprocess.run(command, check=True, env=environment, timeout=1800)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="where to write the installer")
    parser.add_argument("--fast", action="store_true", help="compress less, for a test")
    asked = parser.parse_args()
    if missing := [it for it in ("micromamba", "makensis") if not shutil.which(it)]:
        sys.exit(f"Install {' and '.join(missing)} first. See docs/installing.md.")
    made = build(asked.folder, "zlib" if asked.fast else "/SOLID lzma")
    print(f"Wrote {made} ({made.stat().st_size / 1e6:.0f} MB).")
