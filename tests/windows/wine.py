"""A Windows 10 of the tests' own under Wine, with stand-ins for the parts that Wine 8 lacks."""

import os
import shutil
import subprocess
import time
from pathlib import PureWindowsPath

from build_installer import create_environment

_RETURNS_0 = "kernel32.IsDebuggerPresent"
_CONVERTERS = """
open close reset getMaxCharSize getName getStandardName getAvailableName countAvailable
toUnicode toUCountPending getToUCallBack setToUCallBack cbToUWriteUChars
fromUnicode fromUCountPending getFromUCallBack setFromUCallBack cbFromUWriteUChars"""
_COLOUR_PROFILES = (
    "OpenColorProfileW CloseColorProfile GetColorProfileFromHandle WcsCreateIccProfile"
)
_STAND_INS = {
    # Libraries written in Rust take their random numbers from it.
    "bcryptprimitives": {"ProcessPrng": "advapi32.SystemFunction036"},
    # Qt then has no colour profiles and no rare encodings, and Aisle asks it for neither.
    "mscms": dict.fromkeys(_COLOUR_PROFILES.split(), _RETURNS_0),
    "icuuc": dict.fromkeys(
        [
            *(f"ucnv_{it}" for it in _CONVERTERS.split()),
            *(f"UCNV_{it}_U_CALLBACK_SUBSTITUTE" for it in ("FROM", "TO")),
        ],
        _RETURNS_0,
    ),
}
_OVERRIDES = "mscoree,mshtml,winedbg.exe,winemenubuilder.exe,_wmi.pyd=d;ucrtbase=n,b;mscms=n"
_NO_PIPES = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.DEVNULL)


class Wine:
    def __init__(self, folder, display):
        self.drive = folder / "prefix" / "drive_c"
        self.environment = {
            "PATH": os.environ["PATH"],
            "HOME": str(folder),
            "LANG": "C.UTF-8",
            "DISPLAY": display,
            "WINEPREFIX": str(self.drive.parent),
            "WINEDEBUG": "-all",
            "WINEDLLOVERRIDES": _OVERRIDES,
            "KMP_AFFINITY": "disabled",  # or ctranslate2's OpenMP makes a call that Wine lacks
        }
        self._folder = folder

    def boot(self):
        self.drive.mkdir(parents=True)
        self.start("winecfg", "-v", "win10")
        self.stop()  # so that its libraries can be replaced
        system = self.drive / "windows" / "system32"
        for name, exports in _STAND_INS.items():
            listed, library = self._folder / f"{name}.def", system / f"{name}.dll"
            listed.write_text("EXPORTS\n" + "".join(f"{a}={b}\n" for a, b in exports.items()))
            library.unlink(missing_ok=True)
            link = ["ld", "-m", "i386pep", "--shared", "-e", "0", listed, "-o", library]
            subprocess.run(link, check=True, timeout=60)
        create_environment(self._folder / "ucrt", "--platform=win-64", "ucrt")  # for NumPy
        (system / "ucrtbase.dll").unlink()
        shutil.copy(self._folder / "ucrt" / "ucrtbase.dll", system)
        # Offscreen Qt looks only there.
        shutil.copy("/usr/share/wine/fonts/tahoma.ttf", self.drive / "windows" / "Fonts")
        subprocess.run(
            ["wineserver", "--persistent"], env=self.environment, timeout=60, **_NO_PIPES
        )
        self.start("start", "notepad")  # keeps the desktop up between programs

    def start(self, *command):
        """Run what leaves other programs running, which would find a pipe closed."""
        subprocess.run(
            ["wine", *command], env=self.environment, check=True, timeout=300, **_NO_PIPES
        )

    def run(self, *command, status=0, seconds=300, cwd=None, **variables):
        """Return what it printed.

        Python under Wine needs a pipe. Its end is not awaited, because a child whose parent was
        killed while starting it stays suspended, and holds the pipe open for ever.
        """
        printed, deadline = b"", time.monotonic() + seconds
        with subprocess.Popen(
            ["wine", *command],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            cwd=cwd or self.drive,
            env=self.environment | variables,
        ) as program:
            program.stdin.close()
            os.set_blocking(program.stdout.fileno(), False)
            while program.returncode is None:
                time.sleep(0.05)
                if time.monotonic() > deadline:
                    program.kill()
                program.poll()
                printed += program.stdout.read() or b""
        text = printed.decode(errors="replace").replace("\r\n", "\n")
        assert program.returncode == status, text
        return text

    def double_click(self, path):
        """Wine 8 looks for file types only in the machine's part of the registry."""
        self.run("reg", "copy", r"HKCU\Software\Classes", r"HKLM\Software\Classes", "/s", "/f")
        self.start("start", "/unix", path)

    def xdotool(self, *arguments):
        command = ["xdotool", *arguments]
        return subprocess.check_output(
            command, env=self.environment, text=True, timeout=180
        ).strip()

    def stop(self):
        """End every process of this prefix at once, and wait until they are gone."""
        for option in ("--kill", "--wait"):
            subprocess.run(["wineserver", option], env=self.environment, timeout=60)

    def path(self, on_windows):
        return self.drive.joinpath(*PureWindowsPath(on_windows).parts[1:])
