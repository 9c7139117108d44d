"""Telling copies of a text, so that no model is tested on what it learned from."""

import re
from hashlib import blake2b

_NOT_LETTER_OR_DIGIT = re.compile(r"[\W_]+")


def fingerprint(text: str) -> str:
    """A short hash that ignores case, spacing and punctuation."""
    letters = _NOT_LETTER_OR_DIGIT.sub("", text.casefold())
    return blake2b(letters.encode(), digest_size=5).hexdigest()
