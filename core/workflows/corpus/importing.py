"""Bringing articles and debates into a study."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from core.corpus.articles import plain_text, short_hash
from core.corpus.reader import Found
from core.corpus.reading import read_sources
from core.exchange.block_sheets import is_sheet_of_a_block
from core.records.debates import RecordedDebate
from core.records.documents import Article
from core.records.errors import Refusal
from core.records.import_results import Doubt, Imported, Omission
from core.records.imports import ImportSettings
from core.records.progress import Progress, silent
from core.records.wording import folded
from core.study import documents, traits
from core.study.file import Study
from core.study.history import recording_import
from core.workflows.corpus.importing_debates import DebateImport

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
    with recording_import(study, sources):
        sentences_before = documents.last_sentence_id(study)
        last_document = documents.last_document_id(study)
        articles = _ArticleBatch(study, imported)
        debates = DebateImport(study, imported)
        for found in read_sources(sources, imported.remarks, progress):
            refuse_own_sentences(study, found, sentences_before)
            if isinstance(found.content, Article):
                articles.add(found.place, found.content)
            else:
                articles.store()
                debates.add(found.place, found.content)
        articles.store()
        debates.finish()
        written = set(map(folded, imported.remarks.sources))
        for name in {name for settings in sources.values() for name in settings.sources}:
            if folded(name) not in written:
                imported.remarks.doubt(Doubt.SOURCE, name)
        if imported.articles:
            progress("Looking for reprints", 0, 0)
            traits.link_copies(study, after=last_document)
        imported.copies = traits.article_copies(study, after=last_document)
        imported.languages = traits.foreign_languages(study, after=last_document)
        imported.sentences = documents.last_sentence_id(study) - sentences_before
    return imported


def refuse_own_sentences(study: Study, found: Found, last_sentence: int) -> None:
    """Refuse a new article or speech with the id of one of the sentences up to `last_sentence`."""
    keys = []
    if isinstance(found.content, Article):
        keys = [found.content.key]
    elif isinstance(found.content, RecordedDebate):
        keys = [speech.key for speech in found.content.debate.speeches]
    for key in keys:
        sentence = documents.sentence_by_key(study, key) if ":" in key else None
        if sentence and sentence.id <= last_sentence and not documents.document_by_key(study, key):
            raise Refusal(
                f"{found.place}: “{key}” is the id of this study's own sentence. If the table "
                "holds predictions, add it under “Your own models”. If it holds judgments, merge "
                "it. To import its rows as new texts all the same, choose no column for the id.",
                hint="The commands are `aisle models add` and `aisle merge`, or add --column id=-.",
            )


class _ArticleBatch:
    """Stores articles a few megabytes at a time, since indexing them singly is slow."""

    def __init__(self, study: Study, imported: Imported) -> None:
        self._study = study
        self._imported = imported
        self._waiting: dict[str, Article] = {}
        self._characters = 0
        self._seen: set[str] = set()

    def add(self, place: str, article: Article) -> None:
        known = self._known(article.key)
        # Format 1 stored a text with its markup, and it must not come in a second time.
        as_given = plain_text(article.typed) if article.typed else article.text
        is_same = known is not None and known.text in (article.text, as_given)
        if known and not is_same:
            self._imported.remarks.doubt(Doubt.ID, article.key)
            self.add(place, replace(article, key=f"{article.key}~{short_hash(as_given)}"))
        elif article.key in self._seen:
            self._imported.remarks.leave_out(place, Omission.REPEAT)
        elif known:
            self._update(known, article)
        else:
            self._waiting[article.key] = article
            self._characters += len(article.text)
        if not known or is_same:
            self._seen.add(article.key)
        if self._characters > BATCH_CHARACTERS:
            self.store()

    def store(self) -> None:
        self._imported.articles += len(
            documents.add_articles(self._study, [*self._waiting.values()])
        )
        self._waiting, self._characters = {}, 0

    def _known(self, key: str) -> Article | None:
        return self._waiting.get(key) or documents.document_by_key(self._study, key)

    def _update(self, known: Article, given: Article) -> None:
        """Update a stored article. Whatever the file leaves out stays as it was."""
        merged = replace(
            known,
            title=given.title or known.title,
            type=given.type or known.type,
            source=given.source or known.source,
            date=given.date or known.date,
            split=given.split or known.split,
            extra={**known.extra, **given.extra},
        )
        if given.typed:
            documents.keep_typed_text(self._study, known.key, given.typed)
        if merged == known:
            self._imported.unchanged += 1
        else:
            documents.describe_article(self._study, merged)
            self._imported.updated += 1
