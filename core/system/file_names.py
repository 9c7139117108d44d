"""Names for the files that are written for people."""

import itertools
import re
from collections.abc import Iterator
from pathlib import Path

_UNSAFE_IN_A_FILE_NAME = re.compile(r'[\x00-\x1f<>:"/\\|?*]+')
_DEVICE_ON_WINDOWS = re.compile(r"(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$)", re.IGNORECASE)
_LONGEST_STEM = 50  # letters, of up to four bytes each


def numbered(path: Path) -> Iterator[Path]:
    """`Ann.csv`, `Ann (2).csv` and so on."""
    yield path
    for number in itertools.count(2):
        yield path.with_stem(f"{path.stem} ({number})")


def file_stem(name: str) -> str:
    """An evaluator's name, made safe to use as a file name on any system."""
    stem = _UNSAFE_IN_A_FILE_NAME.sub(" ", name)[:_LONGEST_STEM].strip(". ~$") or "Evaluator"
    return f"_{stem}" if _DEVICE_ON_WINDOWS.match(stem) else stem
