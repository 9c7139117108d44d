"""The licences of all that the installer bundles. A package that is GPL, or has none, stops it."""

import json
import re
from collections.abc import Iterable, Iterator
from importlib.metadata import distributions
from pathlib import Path
from typing import NamedTuple

_SUPPLIED = Path(__file__).parent / "licences"
"""Notices that a package's own files leave out, under its name."""
_COMMON = Path("/usr/share/common-licenses")
_COMMON_TEXTS = {"pyside6_essentials": ["LGPL-3", "GPL-3"], "tokenizers": ["Apache-2.0"]}
"""The LGPL is written as an addition to the GPL, and asks for both texts."""

_IS_LICENCE = re.compile(r"licen[cs]e|copying|notice|third-party-programs(-openmp)?\.", re.I)
_IS_NO_TEXT = re.compile(r"\.(py|rtf|docx)$", re.I)
_IS_GPL = re.compile(r"(?<!L)GPL|GNU (Affero )?General")


class Package(NamedTuple):
    name: str
    version: str
    terms: str
    """The licence in a few words, as the package declares it."""
    texts: list[Path]


def conda_packages(prefix: Path) -> Iterator[tuple[Package, list[str]]]:
    """Each package of an environment, with the names of its files."""
    for path in (prefix / "conda-meta").glob("*.json"):
        it = json.loads(path.read_bytes())
        texts = sorted(Path(it["extracted_package_dir"], "info", "licenses").rglob("*"))
        yield Package(it["name"], it["version"], it["license"], texts), it["files"]


def wheels(folder: Path) -> Iterator[Package]:
    for it in distributions(path=[str(folder)]):
        classifiers = it.metadata.get_all("Classifier", [])
        declared = [
            *it.metadata.get_all("License-Expression", []),
            " AND ".join(each.split(" :: ")[-1] for each in classifiers if "License ::" in each),
            *(each.strip("=\n ").split("\n")[0] for each in it.metadata.get_all("License", [])),
        ]
        texts = [folder / file for file in it.files or () if _IS_LICENCE.search(file.name)]
        yield Package(it.name, it.version, next(filter(None, declared), "see below"), texts)


def licences_text(packages: Iterable[Package]) -> str:
    """A list of the packages, and then each one's texts."""
    index, sections = [], []
    for package in sorted(packages, key=lambda it: it.name.lower()):
        name, heading = package.name.lower(), f"{package.name} {package.version}: {package.terms}"
        if all(map(_IS_GPL.search, package.terms.split(" OR "))):
            raise SystemExit(f"Nothing that is GPL may be bundled. {heading}")
        common = (_COMMON / it for it in _COMMON_TEXTS.get(name, ()))
        paths = [_SUPPLIED / f"{name}.txt", *package.texts, *common]
        texts = [
            it.read_text(encoding="utf-8", errors="replace")
            for it in paths
            if it.is_file() and not _IS_NO_TEXT.search(it.name)
        ]
        if not texts:
            raise SystemExit(f"{name} comes without its licence. Put it in {paths[0]}.")
        index.append(heading)
        sections.append("\n\n".join([f"{'=' * 80}\n{heading}", *dict.fromkeys(texts)]))
    return "\n\n".join(["Aisle comes with these packages.", "\n".join(index), *sections])
