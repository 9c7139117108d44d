"""Where Aisle keeps what belongs to the user and to no study."""

import os
from pathlib import Path

from platformdirs import user_data_path


def home() -> Path:
    """The folder for downloads, the sample, the log and the window's memory."""
    return Path(os.environ.get("AISLE_HOME") or user_data_path("aisle", appauthor=False))
