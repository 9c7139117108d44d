"""Downloading corpora, WordNet and the encoder's base model. Nothing else uses the network."""

from dataclasses import replace
from pathlib import Path

from core.corpus import downloads
from core.opinion.encoder.base import fetch_base
from core.records.import_results import Imported
from core.records.progress import Progress, silent
from core.study.file import Study
from core.system.home import home
from core.workflows.corpus.importing import import_files


def fetch_convote(*, source: str | None = None, progress: Progress = silent) -> Path:
    return _fetch(downloads.CONVOTE, source, progress)


def fetch_wordnet(*, source: str | None = None, progress: Progress = silent) -> Path:
    return _fetch(downloads.WORDNET, source, progress)


def fetch_legislators(*, source: str | None = None, progress: Progress = silent) -> Path:
    return _fetch(downloads.LEGISLATORS, source, progress)


def fetch_encoder(*, source: str | None = None, progress: Progress = silent) -> Path:
    return fetch_base(source, progress)


def fetch_and_import_legislators(study: Study, *, progress: Progress = silent) -> Imported:
    return import_files(study, [fetch_legislators(progress=progress)], progress=progress)


def fetch_and_import_convote(study: Study, *, progress: Progress = silent) -> Imported:
    return import_files(study, [fetch_convote(progress=progress)], progress=progress)


def _fetch(download: downloads.Download, source: str | None, progress: Progress) -> Path:
    return downloads.fetch(replace(download, url=source or download.url), home(), progress)
