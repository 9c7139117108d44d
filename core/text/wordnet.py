"""Where WordNet is, if the user has it. Cheap to ask: reading it is for `synsets`."""

import os
from pathlib import Path

from core.system.home import home


def find_wordnet() -> Path | None:
    """Aisle's own download, or else an archive or a folder that NLTK_DATA leads to."""
    named = filter(None, os.environ.get("NLTK_DATA", "").split(os.pathsep))
    for folder in (home() / "nltk_data", *map(Path, named)):
        for path in (folder / "corpora" / "wordnet.zip", folder / "corpora" / "wordnet"):
            if path.exists():
                return path
    return None
