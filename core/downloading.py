"""Downloading corpora, WordNet and the encoders' pretrained models."""

import csv
import errno
import hashlib
import re
import shutil
import threading
from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, replace
from http import HTTPStatus
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from core.base.errors import Cancelled, Refusal
from core.base.files import home, replacing
from core.base.imports import on_first_use
from core.base.progress import Progress, silent
from core.base.wording import listed
from core.corpus.imports import Imported
from core.models.encoder.base import FILES, Pretrained
from core.study.file import Study
from core.tables.columns import InputColumn
from core.tables.input_files import members
from core.tables.reading import open_table

with on_first_use():
    from core import importing
    from core.models.encoder import network

TIMEOUT_SECONDS = 30
LARGEST_BYTES = 100_000_000

_LAYOUT = bytes(byte for byte in range(256) if not bytes([byte]).isalnum())


@dataclass(frozen=True)
class Download(ABC):
    name: str
    url: str
    place: str
    """Below Aisle's own folder."""

    @abstractmethod
    def is_sound(self, path: Path) -> bool: ...

    @property
    def urls(self) -> list[str]:
        """The address of each file that `join` puts together."""
        return [self.url]

    def join(self, parts: list[Path], path: Path) -> None:
        parts[0].replace(path)

    def remedy(self, path: Path) -> str:
        """What to tell a user who has got the file some other way."""
        return f"save it as {path}"


@dataclass(frozen=True)
class ArchiveDownload(Download):
    """An archive that never changes."""

    files: str
    """A pattern for the end of the names that matter in the archive."""
    digest: str

    def is_sound(self, path: Path) -> bool:
        return contents_digest(path, self.files) == self.digest


@dataclass(frozen=True)
class LegislatorsDownload(Download):
    """The lists of past and present members, joined. They change, so they have no digest."""

    def is_sound(self, path: Path) -> bool:
        columns = [InputColumn(name) for name in ("last_name", "govtrack_id", "bioguide_id")]
        with open_table(path, columns) as table:
            ids = [row["govtrack_id"] for row in table.rows]
            return len(table.columns) == len(columns) and bool(ids) and all(map(str.isdigit, ids))

    @property
    def urls(self) -> list[str]:
        """`url` is the folder that holds both lists, or either list, or one file with both."""
        lists = "legislators-historical", "legislators-current"
        if not self.url.endswith((".csv", ".csv.gz")):
            return [f"{self.url.rstrip('/')}/{name}.csv" for name in lists]
        return list(dict.fromkeys(re.sub("|".join(lists), name, self.url) for name in lists))

    def join(self, parts: list[Path], path: Path) -> None:
        rows: dict[str, Mapping[str, str]] = {}
        for part in parts:
            with open_table(part, [InputColumn("govtrack_id")]) as table:
                rows |= {row["govtrack_id"]: row.cells for row in table.rows}
        with path.open("w", encoding="utf-8", newline="") as file:
            writer = csv.DictWriter(file, table.header, extrasaction="ignore")
            writer.writeheader()
            writer.writerows(rows.values())

    def remedy(self, path: Path) -> str:
        return "import that"


def contents_digest(archive: Path, files: str) -> str:
    """A digest of the files' names, letters and digits, which repacking doesn't change."""
    digests = []
    for member in members(archive):
        if name := re.search(files, str(member.path)):
            content = member.whole().translate(None, _LAYOUT)
            digests.append(hashlib.sha256(name[0].encode() + content).digest())
    return hashlib.sha256(b"".join(sorted(digests))).hexdigest()


CONVOTE = ArchiveDownload(
    "ConVote",
    "https://www.cs.cornell.edu/home/llee/data/convote/convote_v1.1.tar.gz",
    "convote_v1.1.tar.gz",
    files=r"data_stage_\w+/\w+/\w+\.txt$",
    digest="78e2ff78d8c9e40690b63ef456a2086def830e8c3967ae3b67f2d9ed633e47ea",
)
WORDNET = ArchiveDownload(
    "WordNet",
    "https://raw.githubusercontent.com/nltk/nltk_data/gh-pages/packages/corpora/wordnet.zip",
    "nltk_data/corpora/wordnet.zip",
    files=r"wordnet/(data|index)\.(adj|adv|noun|verb)$",
    digest="552dad172f8675471b250ce3680a45154a79ebd393eb60fe2a76b11cdd8977c9",
)
LEGISLATORS = LegislatorsDownload(
    "Congress's roster",
    "https://unitedstates.github.io/congress-legislators/",
    "legislators.csv",
)


def _fetch(download: Download, source: str | None, progress: Progress) -> Path:
    """Download it unless a sound copy is there. A bad download is never left in its place."""
    download, path = replace(download, url=source or download.url), home() / download.place
    if path.exists() and _is_sound(download, path):
        return path
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise Refusal(f"{path.parent} can't be made: {error.strerror}.") from error
    with replacing(path) as draft, TemporaryDirectory(dir=path.parent) as scratch:
        parts = [Path(scratch) / str(number) for number, _ in enumerate(download.urls)]
        for url, part in zip(download.urls, parts, strict=True):
            if not (cause := _transfer(download.name, url, part, progress)):
                progress(f"Checking {download.name}", 0, 0)
                cause = "" if _is_sound(download, part) else "what came is damaged or another file"
            if cause:
                raise Refusal(
                    f"{download.name} could not be downloaded: {cause}. Try again later, or get "
                    f"{listed(download.urls)} some other way and {download.remedy(path)}."
                )
        download.join(parts, draft)
    return path


def _is_sound(download: Download, path: Path) -> bool:
    try:
        return download.is_sound(path)
    except Refusal:
        return False


def _transfer(name: str, url: str, draft: Path, progress: Progress) -> str:
    """Download the file. Return the reason if that fails."""
    import requests  # slow to import

    done = 0
    try:
        with (
            requests.get(url, stream=True, timeout=TIMEOUT_SECONDS) as got,
            draft.open("wb") as file,
        ):
            got.raise_for_status()
            total = int(got.headers.get("Content-Length", 0))
            for chunk in got.iter_content(65_536):
                if (done := done + file.write(chunk)) > LARGEST_BYTES:
                    return "what came is far too large"
                progress(f"Downloading {name}", min(done, total), total)
    except requests.RequestException as error:
        return "the connection broke off" if done else _cause(error, url)
    return ""


def _cause(error: BaseException, url: str) -> str:
    """Why a request failed. Each client wraps the first error in several of its own."""
    from requests.utils import get_environ_proxies, select_proxy

    chain = [error]
    while (earlier := chain[-1].__cause__ or chain[-1].__context__) and earlier not in chain:
        chain.append(earlier)
    responses = (getattr(each, "response", None) for each in chain)
    status = next((it.status_code for it in responses if it is not None), None)
    if status and status != HTTPStatus.PROXY_AUTHENTICATION_REQUIRED:
        return f"the server answered {status}"
    if re.search("cert(ificate.)?verif|invalid peer certificate", repr(chain), re.IGNORECASE):
        return (
            "the server's certificate is not trusted. If your network inspects traffic, set "
            "SSL_CERT_FILE and REQUESTS_CA_BUNDLE to the file of its certificate"
        )
    if status or select_proxy(url, get_environ_proxies(url)):
        return "the proxy can't be reached, or refused. Check the proxy's address and password"
    return "the server can't be reached"


def fetch_convote(*, source: str | None = None, progress: Progress = silent) -> Path:
    return _fetch(CONVOTE, source, progress)


def fetch_wordnet(*, source: str | None = None, progress: Progress = silent) -> Path:
    return _fetch(WORDNET, source, progress)


def fetch_legislators(*, source: str | None = None, progress: Progress = silent) -> Path:
    return _fetch(LEGISLATORS, source, progress)


def fetch_encoder(
    model: Pretrained, *, source: str | None = None, progress: Progress = silent
) -> Path:
    """Get it from a folder, a mirror of the hub or the hub, unless it is here, and convert it.

    The hub's client also takes a mirror from `HF_ENDPOINT`.
    """
    folder = model.folder
    try:
        folder.mkdir(parents=True, exist_ok=True)
        # What a killed attempt left, and earlier conversions, which may be damaged.
        for old in [*folder.glob(".aisle-*"), *folder.glob("[0-9a-f]" * 8)]:
            shutil.rmtree(old)
        if not (model.is_fetched and model.is_in(folder)):
            with TemporaryDirectory(prefix=".aisle-", dir=folder) as scratch:
                _get_encoder(model, source, Path(scratch), progress)
                for name in FILES:
                    Path(scratch, name).replace(folder / name)
        progress(f"Setting up {model.name}", 0, 0)
        network.converted(model)
    except OSError as error:
        raise Refusal(f"{model.name} can't be saved in {folder}: {error.strerror}.") from error
    return folder


def _get_encoder(model: Pretrained, source: str | None, draft: Path, progress: Progress) -> None:
    if source and not source.startswith(("http://", "https://")):
        folder = Path(source).expanduser()
        if missing := [name for name in FILES if not (folder / name).is_file()]:
            raise Refusal(
                f"{folder} is not a folder of {model.repository}: it lacks {listed(missing)}."
            )
        progress(f"Copying {model.name}", 0, 0)
        for name in FILES:
            shutil.copyfile(folder / name, draft / name)
    else:
        _from_hub(model, source, draft, progress)
    progress(f"Checking {model.name}", 0, 0)
    if not model.is_in(draft):
        raise Refusal(
            f"What came from {source or 'the Hugging Face hub'} is damaged, or is not "
            f"{model.repository}. No other model can take its place."
        )


def _from_hub(model: Pretrained, mirror: str | None, draft: Path, progress: Progress) -> None:
    from huggingface_hub import get_hf_file_metadata, hf_hub_download, hf_hub_url
    from tqdm import tqdm

    # By default even a hidden bar makes a thread, and a semaphore that a killed worker leaks.
    tqdm.set_lock(threading.RLock())
    tqdm.monitor_interval = 0
    stage = f"Downloading {model.name}"

    class Bar(tqdm):  # type: ignore[misc]
        """Passes on to `progress` what the hub's client would draw."""

        def __init__(self, total: int | None = None, initial: int = 0, **_: Any) -> None:
            super().__init__(total=total, initial=initial, disable=True)

        def update(self, n: float = 1) -> None:
            self.n += n
            progress(stage, int(self.n), self.total or 0)

    progress(stage, 0, 0)
    where = {"revision": model.revision, "endpoint": mirror and mirror.rstrip("/")}
    for name in FILES:
        url = hf_hub_url(model.repository, name, **where)
        try:
            get_hf_file_metadata(url, token=False)  # offline, the download would retry for long
            hf_hub_download(
                model.repository, name, local_dir=draft, token=False, tqdm_class=Bar, **where
            )
        except Cancelled:
            raise
        except Exception as error:  # the client passes on the errors of several libraries
            if getattr(error, "errno", None) == errno.ENOSPC:
                raise
            raise Refusal(
                f"{model.name} could not be downloaded: {_cause(error, url)}. Try again later, "
                f"or get {listed(FILES)} of {model.repository} some other way, and take them from "
                "their folder.",
                hint="Name the folder with --from.",
            ) from error


def fetch_and_import_legislators(study: Study, *, progress: Progress = silent) -> Imported:
    return importing.import_files(study, [fetch_legislators(progress=progress)], progress=progress)


def fetch_and_import_convote(study: Study, *, progress: Progress = silent) -> Imported:
    return importing.import_files(study, [fetch_convote(progress=progress)], progress=progress)
