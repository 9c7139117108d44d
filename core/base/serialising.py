"""Records as JSON and back, going by their fields and types.

A record that a study stores in this way has the names of its fields in the file, so renaming one
takes a migration.
"""

import os
from typing import Any, TypeVar

import msgspec

T = TypeVar("T")


def plain(value: object) -> Any:
    """A value made of records, enums, sets, paths and arrays, as dictionaries, lists and text."""
    return msgspec.to_builtins(value, str_keys=True, enc_hook=_plain_other)


def from_plain(kind: type[T], value: object) -> T:
    return msgspec.convert(value, kind, str_keys=True)


def to_json(value: object) -> str:
    return msgspec.json.encode(value, enc_hook=_plain_other).decode()


def from_json(kind: type[T], text: str) -> T:
    return msgspec.json.decode(text, type=kind)


def digest(text: str) -> str:
    """A short hash. Studies and packets hold these, so it can't change."""
    from hashlib import sha256  # a start does not need it

    return sha256(text.encode()).hexdigest()[:16]


def _plain_other(value: Any) -> object:
    return os.fspath(value) if isinstance(value, os.PathLike) else value.tolist()
