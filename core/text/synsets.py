"""Each word's first WordNet synset."""

import warnings
import zlib
from collections.abc import Callable
from functools import cache
from pathlib import Path
from zipfile import BadZipFile

import nltk.data
from nltk.corpus.reader.wordnet import WordNetCorpusReader, WordNetError

from core.records.errors import Refusal
from core.records.opinions import WordClass
from core.text.tagging import WORD_CLASSES, Tagged

_PARTS_OF_SPEECH = {
    WordClass.ADJECTIVE: "a",
    WordClass.ADVERB: "r",
    WordClass.NOUN: "n",
    WordClass.VERB: "v",
}


class _English(WordNetCorpusReader):  # type: ignore[misc]
    def map_wn(self, version: str = "wordnet") -> None:
        """NLTK would read a second WordNet here, for the sake of other languages."""


def first_synsets(wordnet: Path) -> Callable[[Tagged], list[str]]:
    reader = open_wordnet(wordnet)

    @cache
    def first(word: str, part: str) -> str | None:
        lemma = reader.morphy(word, part)
        return str(reader.synset(f"{lemma}.{part}.01").name()) if lemma else None

    def of(sentence: Tagged) -> list[str]:
        tokens = zip(sentence.words, map(WORD_CLASSES.get, sentence.tags), strict=True)
        found = (first(word, _PARTS_OF_SPEECH[kind]) for word, kind in tokens if kind)
        return list(filter(None, found))

    return of


def open_wordnet(wordnet: Path) -> WordNetCorpusReader:
    folder = str(wordnet.resolve().parent)
    if folder not in nltk.data.path:
        nltk.data.path.append(folder)  # NLTK reads nothing outside these folders
    try:
        root = nltk.data.find("wordnet/" if wordnet.is_dir() else "wordnet.zip/wordnet/", [folder])
        with warnings.catch_warnings(action="ignore"):  # that other languages are missing
            return _English(root, None)
    except (LookupError, OSError, BadZipFile, WordNetError, zlib.error) as error:
        raise Refusal(
            f"{wordnet} is not a whole WordNet. Delete it, and download it again.",
            hint="`aisle fetch wordnet` does that.",
        ) from error
