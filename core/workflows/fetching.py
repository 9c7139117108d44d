"""Downloading ConVote and WordNet. Nothing else uses the network."""

from dataclasses import replace
from pathlib import Path

from core.corpus import downloads
from core.home import home
from core.records.imports import Imported
from core.records.progress import Progress, silent
from core.study.file import Study
from core.workflows.importing import import_files


def fetch_convote(*, url: str | None = None, progress: Progress = silent) -> Path:
    return _fetch(downloads.CONVOTE, url, progress)


def fetch_wordnet(*, url: str | None = None, progress: Progress = silent) -> Path:
    return _fetch(downloads.WORDNET, url, progress)


def fetch_and_import_convote(study: Study, *, progress: Progress = silent) -> Imported:
    return import_files(study, [fetch_convote(progress=progress)], progress=progress)


def _fetch(download: downloads.Download, url: str | None, progress: Progress) -> Path:
    return downloads.fetch(replace(download, url=url or download.url), home(), progress)
