"""The two things that Aisle downloads, each checked by what is in it."""

import hashlib
import re
from dataclasses import dataclass
from pathlib import Path

from core.corpus.files import members
from core.records.errors import Refusal
from core.records.files import replacing
from core.records.progress import Progress

TIMEOUT_SECONDS = 30
LARGEST_BYTES = 100_000_000

_LAYOUT = bytes(byte for byte in range(256) if not bytes([byte]).isalnum())


@dataclass(frozen=True)
class Download:
    name: str
    url: str
    place: str
    """Below Aisle's own folder."""
    files: str
    """A pattern for the end of the names that matter in the archive."""
    digest: str


CONVOTE = Download(
    "ConVote",
    "https://www.cs.cornell.edu/home/llee/data/convote/convote_v1.1.tar.gz",
    "convote_v1.1.tar.gz",
    files=r"data_stage_\w+/\w+/\w+\.txt$",
    digest="78e2ff78d8c9e40690b63ef456a2086def830e8c3967ae3b67f2d9ed633e47ea",
)
WORDNET = Download(
    "WordNet",
    "https://raw.githubusercontent.com/nltk/nltk_data/gh-pages/packages/corpora/wordnet.zip",
    "nltk_data/corpora/wordnet.zip",
    files=r"wordnet/(data|index)\.(adj|adv|noun|verb)$",
    digest="552dad172f8675471b250ce3680a45154a79ebd393eb60fe2a76b11cdd8977c9",
)


def contents_digest(archive: Path, files: str) -> str:
    """Of the files' names, letters and digits, so that a mirror may pack them its own way."""
    digests = []
    for member in members(archive):
        if name := re.search(files, str(member.path)):
            content = member.whole().translate(None, _LAYOUT)
            digests.append(hashlib.sha256(name[0].encode() + content).digest())
    return hashlib.sha256(b"".join(sorted(digests))).hexdigest()


def fetch(download: Download, folder: Path, progress: Progress) -> Path:
    """Download it unless a sound copy is there. A bad download is never left in its place."""
    path = folder / download.place
    if path.exists() and _is_sound(download, path):
        return path
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise Refusal(f"{path.parent} can't be made: {error.strerror}.") from error
    with replacing(path) as draft:
        if not (cause := _transfer(download, draft, progress)):
            progress(f"Checking {download.name}", 0, 0)
            cause = "" if _is_sound(download, draft) else "what came is damaged or another file"
        if cause:
            raise Refusal(
                f"{download.name} could not be downloaded: {cause}. Try again later, or get "
                f"{download.url} some other way and save it as {path}."
            )
    return path


def _is_sound(download: Download, archive: Path) -> bool:
    try:
        return contents_digest(archive, download.files) == download.digest
    except Refusal:
        return False


def _transfer(download: Download, draft: Path, progress: Progress) -> str:
    """Why it failed, if it did."""
    import pooch
    import requests

    bar = _Bar(download.name, progress)
    try:
        pooch.HTTPDownloader(bar, chunk_size=65_536, timeout=TIMEOUT_SECONDS)(
            download.url, str(draft), None
        )
    except requests.HTTPError as error:
        return f"the server answered {str(error).partition(' for url')[0]}"
    except requests.RequestException:
        return "the connection broke off" if bar.done else "the server can't be reached"
    except OverflowError:
        return "what came is far too large"
    return ""


@dataclass
class _Bar:
    """The part of tqdm's interface that pooch reports to."""

    name: str
    progress: Progress
    total: int = 0
    done: int = 0

    def update(self, size: int) -> None:
        self.done += size
        if self.done > LARGEST_BYTES:
            raise OverflowError
        self.progress(f"Downloading {self.name}", min(self.done, self.total), self.total)

    def reset(self) -> None:
        self.done = 0

    def close(self) -> None:
        pass
