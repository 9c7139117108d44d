"""Bringing articles and debates into a study."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from core.corpus.articles import short_hash
from core.corpus.reading import read_sources
from core.exchange.tables import is_sheet_of_a_block
from core.records.debates import Debate, RecordedDebate
from core.records.documents import Article
from core.records.errors import Refusal
from core.records.imports import Doubt, Imported, ImportSettings, Omission
from core.records.progress import Progress, silent
from core.study import debates, documents
from core.study.file import Study

BATCH_CHARACTERS = 16_000_000


def import_files(
    study: Study,
    paths: Sequence[Path],
    settings: ImportSettings | None = None,
    *,
    progress: Progress = silent,
) -> Imported:
    sources = dict.fromkeys(paths, settings or ImportSettings())
    return import_sources(study, sources, progress=progress)


def import_sources(
    study: Study, sources: Mapping[Path, ImportSettings], *, progress: Progress = silent
) -> Imported:
    """Add what is new, and bring the types, dates and votes of the rest up to date."""
    for sheet in filter(is_sheet_of_a_block, sources):
        raise Refusal(f"{sheet} is an evaluator's sheet. Merge it instead of importing it.")
    imported = Imported()
    with study.transaction():
        sentences_before = documents.last_sentence_id(study)
        articles = _ArticleBatch(study, imported)
        for found in read_sources(sources, imported.remarks, progress):
            if isinstance(found.content, Article):
                articles.add(found.place, found.content)
            else:
                articles.store()
                _import_debate(study, found.place, found.content, imported)
        articles.store()
        imported.sentences = documents.last_sentence_id(study) - sentences_before
    return imported


class _ArticleBatch:
    """Holds a few megabytes of articles, since the search index is slow to take them singly."""

    def __init__(self, study: Study, imported: Imported) -> None:
        self._study = study
        self._imported = imported
        self._waiting: dict[str, Article] = {}
        self._characters = 0
        self._seen: set[str] = set()

    def add(self, place: str, article: Article) -> None:
        known = self._known(article.key)
        if known and known.text != article.text:
            self._imported.remarks.doubt(Doubt.ID, article.key)
            self.add(place, replace(article, key=f"{article.key}~{short_hash(article.text)}"))
        elif article.key in self._seen:
            self._imported.remarks.leave_out(place, Omission.REPEAT)
        elif known:
            self._update(known, article)
        else:
            self._waiting[article.key] = article
            self._characters += len(article.text)
        if not known or known.text == article.text:
            self._seen.add(article.key)
        if self._characters > BATCH_CHARACTERS:
            self.store()

    def store(self) -> None:
        self._imported.articles += len(
            documents.add_articles(self._study, [*self._waiting.values()])
        )
        self._waiting, self._characters = {}, 0

    def _known(self, key: str) -> Article | None:
        return self._waiting.get(key) or documents.documents_by_key(self._study, [key]).get(key)

    def _update(self, known: Article, given: Article) -> None:
        """What the file leaves out stays, so that an import without `--map` undoes nothing."""
        merged = replace(
            known,
            title=given.title or known.title,
            type=given.type or known.type,
            source=given.source or known.source,
            date=given.date or known.date,
            split=given.split or known.split,
            extra={**known.extra, **given.extra},
        )
        if merged == known:
            self._imported.unchanged += 1
        else:
            documents.describe_article(self._study, merged)
            self._imported.updated += 1


def _import_debate(study: Study, place: str, given: RecordedDebate, imported: Imported) -> None:
    key = given.debate.key
    if not debates.has_debate(study, key):
        debates.add_debate(study, replace(given, debate=_with_free_keys(study, given.debate)))
        imported.debates += 1
        imported.speeches += len(given.debate.speeches)
        return
    known = debates.load_debate(study, key)
    if _said(known.debate) != _said(given.debate):
        raise Refusal(
            f"{place}: the study has a debate called “{key}” with other speeches, speakers or "
            "mentions, and work may rest on them. Give this one another name, or import it into "
            "a new study."
        )
    debates.set_answers(study, key, given.answers)
    if debates.load_debate(study, key) == known:
        imported.unchanged += 1
    else:
        imported.updated += 1


def _said(debate: Debate) -> list[object]:
    return [(speech.speaker, speech.text, speech.mentions) for speech in debate.speeches]


def _with_free_keys(study: Study, debate: Debate) -> Debate:
    """A table may number each debate's speeches from 1, as another does its articles."""
    while documents.documents_by_key(study, [speech.key for speech in debate.speeches]):
        speeches = (replace(s, key=f"{debate.key}_{s.key}") for s in debate.speeches)
        debate = replace(debate, speeches=tuple(speeches))
    return debate
