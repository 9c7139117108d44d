"""Where a language model answers, whether this user has agreed to that, and its key.

A study may come from anyone, so the address and the variable that it names are only proposals.
What the user has agreed to is kept in their own folder.
"""

import json
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from ipaddress import ip_address
from pathlib import Path
from typing import Self
from urllib.parse import urlsplit

from core.base.errors import Refusal
from core.base.files import home, make_folder, replacing
from core.base.serialising import from_json

KEYCHAIN = "keychain"
"""Stands in place of a variable's name, for a key that is in the system's keychain."""

BOUNDS = {
    "seed": (0, 99_999),
    "max_tokens": (16, 100_000),
    "at_once": (1, 64),
    "timeout": (1, 3_600),
}
_NOT_THE_KEY = (
    "Give the name of the environment variable that holds the key, such as MODEL_KEY, and never "
    "the key itself."
)
_SERVICE = "aisle"
_ADDRESS = re.compile(r"https?://(?:[\w.-]+|\[[\da-f:.]+\])(?::\d+)?(?:/[\w.~%/-]*)?", re.A | re.I)


@dataclass(frozen=True)
class Connection:
    """What a user chooses about a language model. A study stores it, so it holds no key."""

    url: str = ""
    model: str = ""
    """What the server calls it."""
    key_from: str = ""
    """An environment variable, `KEYCHAIN`, or nothing if the server needs no key."""
    instructions: str = ""
    """The user's own start of the prompt. Without one, it is the study's guidelines."""
    seed: int = 0
    max_tokens: int = 1_000
    at_once: int = 8
    timeout: int = 120
    """The seconds to wait for a reply."""

    @property
    def host(self) -> str:
        return urlsplit(self.url).hostname or ""

    @property
    def is_local(self) -> bool:
        with suppress(ValueError):
            return ip_address(self.host).is_loopback
        return self.host == "localhost"

    def checked(self) -> Self:
        """Itself, tidied. A refusal never repeats what was typed, which may be a key."""
        url = self.url.strip().rstrip("/").removesuffix("/chat/completions")
        if not _is_address(url):
            raise Refusal(
                "The address should be like http://127.0.0.1:8080/v1, with no key, password or "
                "question mark in it."
            )
        if not (self.model.strip() and self.model.isprintable()):
            raise Refusal("Give the name by which the server knows the model.")
        if not re.fullmatch(r"\w*", self.key_from.strip(), re.ASCII):
            raise Refusal(_NOT_THE_KEY)
        for name, (least, most) in BOUNDS.items():
            if not least <= getattr(self, name) <= most:
                raise Refusal(f"The setting {name} must be from {least} to {most:,}.")
        return replace(self, url=url, model=self.model.strip(), key_from=self.key_from.strip())

    def terms(self, noun: str) -> str:
        """What the user agrees to."""
        key = {
            "": "No key is sent.",
            KEYCHAIN: "Your keychain's key for that address goes with them.",
        }.get(self.key_from, f"The value of the variable {self.key_from} goes with them.")
        if self.is_local:
            where = "The address is on this computer."
        else:
            where = f"The text leaves this computer, and whoever runs {self.host} can read it."
            where += " It is not encrypted on its way." * (urlsplit(self.url).scheme == "http")
        return (
            f"When the model runs, the prompt and the {noun}s are sent to {self.url}. {key} {where}"
        )


def _is_address(url: str) -> bool:
    with suppress(ValueError):
        parts = urlsplit(url)
        host = (parts.hostname or "").encode("idna").decode()
        if re.fullmatch(r"[\d.]+", host):
            ip_address(host)
        return bool(_ADDRESS.fullmatch(url)) and parts.port != 0
    return False


def _agreements_file() -> Path:
    return home() / "agreed-addresses.json"


def _agreements() -> list[tuple[str, str]]:
    with suppress(OSError, ValueError):
        return from_json(list[tuple[str, str]], _agreements_file().read_text(encoding="utf-8"))
    return []


def is_agreed(connection: Connection) -> bool:
    """Whether this user has agreed to this address, with a key from just this place."""
    return (connection.url, connection.key_from) in _agreements()


def agree(connection: Connection) -> None:
    """Call it only for an address and a variable that the user has typed, or read and accepted."""
    if not is_agreed(connection):
        make_folder(home())
        with replacing(_agreements_file()) as draft:
            agreed = [*_agreements(), (connection.url, connection.key_from)]
            draft.write_text(json.dumps(agreed, indent=1), encoding="utf-8")


def check_key_source(name: str) -> None:
    """Refuse what may be the key itself, given by mistake for the name of its variable."""
    is_like_a_name = re.fullmatch(r"[A-Z][A-Z\d_]{0,39}", name) and name not in os.environ.values()
    if not (name in ("", KEYCHAIN) or name in os.environ or is_like_a_name):
        raise Refusal(_NOT_THE_KEY)


def key_of(connection: Connection) -> str:
    source = connection.key_from
    if source == KEYCHAIN:
        import keyring  # slow to import

        with _keychain_explained():
            key = keyring.get_password(_SERVICE, connection.url) or ""
    else:
        key = os.environ.get(source, "")
    place = "The keychain" if source == KEYCHAIN else f"The environment variable {source}"
    if source and not re.fullmatch(r"[!-~]+", key.strip()):
        fault = "has characters that no key has" if key.strip() else "holds no key"
        raise Refusal(f"{place} {fault} for {connection.url}. Put the key there, and try again.")
    return key.strip()


def keep_key(connection: Connection, key: str) -> None:
    """Put a key in the keychain under its address, so that it can go to no other."""
    import keyring

    with _keychain_explained():
        keyring.set_password(_SERVICE, connection.url, key.strip())


@contextmanager
def _keychain_explained() -> Iterator[None]:
    from keyring.errors import KeyringError

    try:
        yield
    except KeyringError:
        raise Refusal(
            "The system's keychain is locked, or there is none. Unlock it, or take the key from "
            "an environment variable."
        ) from None
