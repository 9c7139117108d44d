"""Bringing articles and debates into a study, and showing first what that would do."""

import re
from collections.abc import Callable, Mapping, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, field, replace
from itertools import islice
from pathlib import Path

from core.base.errors import Reading, Refusal
from core.base.progress import Progress, silent
from core.base.wording import counted, folded, listed, spelling
from core.coding.codebook.questions import Codebook
from core.coding.merging.rows import is_key, tidy_label
from core.coding.packets.recognising import is_sheet_of_a_block
from core.coding.store.codebook import load_codebook
from core.corpus.documents import Article, Unit
from core.corpus.imports import Doubt, Imported, ImportRemarks, ImportSettings, TableKind
from core.corpus.readers.article_tables import document_text, plain_text, short_hash
from core.corpus.readers.contract import Found
from core.corpus.store import documents, removal, traits
from core.corpus.store.columns import article_sources
from core.corpus.store.documents import last_sentence_id
from core.corpus.units import CHOSEN_LANGUAGE, UNIT, study_language, unit_of
from core.debates.debate import RecordedDebate
from core.debates.importing import DebateContent, DebateImport, beside_namesake
from core.debates.labelling import cut_again
from core.models.registry import MODELS
from core.models.runs import Run, Task
from core.models.store.runs import count_predicted, remove_models
from core.readers import COLUMNS as COLUMNS
from core.readers import REQUIRED, TableReader, corpus_table, read_sources, reader_for
from core.study.file import Study
from core.study.store.history import recording_import
from core.tables.columns import JOIN, InputColumn, WantedColumns
from core.tables.decoding import encoding_of
from core.tables.input_files import ZIP_MAGIC, Omission, files_under, members
from core.tables.mapping import TableMapping
from core.tables.outline import SHOWN_CHARACTERS, SHOWN_ROWS, TableOutline, table_outline
from core.tables.reading import InputRow
from core.text.languages import ENGLISH, MOST_SAMPLED, chosen_language, language_name

BATCH_CHARACTERS = 16_000_000
SHARE_OF_MISTAKES = 0.2
"""How much of a language may be taken for its neighbour, as Dutch is for Afrikaans."""

TRIED = 5_000
"""The articles or debates that a first, quick preview reads."""
_ARTICLE_HEADER = ("text", "title", "source", "date", "type", "section", "byline")


def import_files(
    study: Study,
    paths: Sequence[Path],
    settings: ImportSettings | None = None,
    *,
    unit: Unit | None = None,
    language: str | None = None,
    progress: Progress = silent,
) -> Imported:
    sources = dict.fromkeys(paths, settings or ImportSettings())
    return import_sources(study, sources, unit, language, progress=progress)


def import_sources(
    study: Study,
    sources: Mapping[Path, ImportSettings],
    unit: Unit | None = None,
    language: str | None = None,
    *,
    progress: Progress = silent,
) -> Imported:
    """Add what is new, and bring the types, dates and votes of the rest up to date.

    A `unit` or a `language` becomes the whole study's, and stays so if the import is undone.
    """
    for sheet in filter(is_sheet_of_a_block, sources):
        raise Refusal(f"{sheet} is an evaluator's sheet. Merge it instead of importing it.")
    with study.transaction():
        changes = set_unit_and_language(study, unit, language, progress=progress)
        detects = not study.setting(CHOSEN_LANGUAGE) and not documents.count_sentences(study)
        last_document = documents.last_document_id(study)
        imported = _import(study, sources, progress)
        imported.changes = changes
        imported.unit, imported.language = unit_of(study), study_language(study)
        imported.is_language_detected = detects and imported.language != ENGLISH
        if language is None or imported.language == ENGLISH:
            seeming = traits.seeming_languages(study, after=last_document)
            least = 0 if imported.language == ENGLISH else SHARE_OF_MISTAKES * seeming.total()
            imported.seeming_languages = tuple(
                it
                for it, count in seeming.most_common()
                if count > least and it != imported.language
            )
    return imported


def set_unit_and_language(
    study: Study, unit: Unit | None, language: str | None, *, progress: Progress = silent
) -> list[str]:
    """Change either or both, and say what that did to the documents that the study has.

    Once the unit is fixed the language can still change, but nothing is split again.
    """
    with study.transaction():
        fixed, changes, relabelled = why_unit_is_fixed(study), [], []
        if language is not None:
            study.set_setting(CHOSEN_LANGUAGE, chosen_language(language))
            relabelled = traits.follow_chosen_language(study)
        if relabelled:
            name = language_name(study_language(study))
            changes.append(f"The language of {counted(len(relabelled), 'document')} is now {name}.")

        again = relabelled if unit_of(study) is Unit.SENTENCE else []
        if unit and unit is not unit_of(study):
            if fixed:
                raise Refusal(f"{fixed} For another unit, start a new study.")
            study.set_setting(UNIT, unit)
            again = documents.corpus_ids(study)
        removed: list[str] = []
        if again and fixed:
            changes.append("Their sentences stay as they were split, because work rests on them.")
        elif again:
            removal.split_again(study, again, progress)
            removed += remove_emptied_models(study)
            count = counted(documents.count_sentences(study), unit_of(study).noun)
            changes.append(f"The text was split again, into {count}.")
        if relabelled and study_language(study) != ENGLISH:
            removed += _remove_english_models(study)
        if removed:
            changes.append(f"The predictions of {listed(dict.fromkeys(removed))} were removed.")
    return changes


def why_unit_is_fixed(study: Study) -> str:
    """Nothing, while it can still change."""
    entered = ["draws" if "drawn" in it else f"{it}s" for it in removal.entered_about_text(study)]
    noun = unit_of(study).noun
    return f"The unit stays the {noun}, because {listed(entered)} rest on it." if entered else ""


def remove_emptied_models(study: Study) -> tuple[str, ...]:
    """Remove the imported and stance models that have no prediction left, and name them."""

    def is_emptied(run: Run) -> bool:
        is_kept_whole = run.model.is_imported or run.model.task is Task.STANCE
        return is_kept_whole and not (run.model.is_chat or count_predicted(study, run))

    return remove_models(study, is_emptied)


def _remove_english_models(study: Study) -> tuple[str, ...]:
    english = [it.model for it in MODELS if not it.reads_any_language]
    return remove_models(study, lambda run: run.model in english)


def _import(study: Study, sources: Mapping[Path, ImportSettings], progress: Progress) -> Imported:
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
            elif isinstance(found.content, DebateContent):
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
    cut_again(study, debates.labelled)  # unrecorded, as a later run may replace these rows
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


@dataclass
class Preview:
    kind: TableKind
    remarks: ImportRemarks
    table: TableOutline = field(default_factory=TableOutline)
    """A table's own rows, or else the articles that were read."""
    is_table: bool = False
    found: int = 0
    has_more: bool = False
    """Whether it stopped before the file's end."""
    refusal: str = ""
    readings: Sequence[Reading] = ()
    """The likely answers, if the refusal is a question."""
    label_columns: Sequence[str] = ()
    """Those that suggest that the table is to be merged as judgments."""
    known_sources: frozenset[str] = frozenset()
    """The study's, to any of which a source can be renamed."""
    language: str | None = None
    """The one that its text seems to be in. Only an empty study needs to know."""

    @property
    def missing_columns(self) -> list[str]:
        return [it for it in REQUIRED[self.kind] if self.is_table and it not in self.table.columns]


def preview_file(
    study: Study, path: Path, settings: ImportSettings, most: int | None = TRIED
) -> Preview:
    preview = Preview(TableKind.ARTICLES, ImportRemarks())
    preview.known_sources = frozenset(article_sources(study))
    articles, last_sentence = [], last_sentence_id(study)
    texts: list[Article] = []
    try:
        for each in islice(read_sources({path: settings}, preview.remarks), most):
            preview.found += 1
            refuse_own_sentences(study, each, last_sentence)
            if isinstance(each.content, RecordedDebate):
                beside_namesake(study, each.place, each.content)  # for its refusal
            texts += _texts_of(each.content) if len(texts) < MOST_SAMPLED else []
            if preview.found <= SHOWN_ROWS and isinstance(each.content, Article):
                articles.append(_article_cells(each.content))
            elif isinstance(each.content, RecordedDebate) and not articles:
                preview.kind = TableKind.DEBATES
        preview.has_more = preview.found == most
    except Refusal as refusal:
        preview.refusal = refusal.message
        preview.readings = refusal.readings
    if texts and not documents.count_sentences(study):
        preview.language = documents.proposed_language(texts)
    preview.table = TableOutline(header=_ARTICLE_HEADER if articles else (), rows=articles)
    with suppress(Refusal, IndexError, StopIteration):  # the preview has its refusal already
        _add_table(study, preview, path, settings)
    return preview


def preview_table(
    study: Study,
    path: Path,
    columns: Sequence[InputColumn],
    mapping: TableMapping,
    load: Callable[..., str],
    *arguments: object,
) -> tuple[TableOutline, str | Refusal]:
    """A table's first rows, and what `load` says of it or why it refuses. Nothing is kept."""
    outline = table_outline(path, WantedColumns(columns, mapping.columns), mapping.file)
    try:
        with study.rehearsal():
            said = load(study, *arguments, path, mapping)
    except Refusal as refusal:
        return outline, refusal.with_traceback(None)
    return outline, said


def _texts_of(content: object) -> list[Article]:
    if isinstance(content, RecordedDebate):
        return content.debate.documents
    return [content] if isinstance(content, Article) else []


def _article_cells(article: Article) -> list[str]:
    described = article.title, article.source, article.date, article.type or ""
    others = (article.extra.get(name, "") for name in ("section", "byline"))
    return [article.text[:SHOWN_CHARACTERS], *described, *others]


def _add_table(study: Study, preview: Preview, path: Path, settings: ImportSettings) -> None:
    with closing(members(files_under(path)[0], settings.file)) as files:
        first = next(files)
        encoding = "" if first.head.startswith(ZIP_MAGIC) else encoding_of(first)
        preview.table = replace(preview.table, encoding=encoding or "")
        if not (path.is_file() and isinstance(reader_for(first, path, settings), TableReader)):
            return
        preview.kind, table = corpus_table(first, settings)
        texts = table.columns.get("text", "").split(JOIN)

        def cleaned(row: InputRow) -> InputRow:
            cells = {it: document_text(row.place, row.cells.get(it, "")) for it in texts}
            return replace(row, cells={**row.cells, **cells})

        outline = replace(preview.table, sheets=table.sheets, columns=table.columns)
        preview.table = outline.with_rows(table.header, map(cleaned, table.rows))
    preview.is_table = True
    if preview.kind is TableKind.ARTICLES:
        preview.label_columns = _label_columns(preview.table, load_codebook(study))


def _label_columns(table: TableOutline, codebook: Codebook) -> list[str]:
    """The unread columns that are named like labels, or whose first rows hold the codebook's."""
    names = {"label", *(spelling(question.name) for question in codebook)}
    found = []
    for place, name in enumerate(table.header):
        cells = {tidy_label(row[place]) for row in table.rows} - {""}
        are_ours = any(all(it.parse(c) and not is_key(c, it) for c in cells) for it in codebook)
        is_named = not names.isdisjoint([spelling(name), *re.split(r"[\W_]", name.casefold())])
        if cells and (are_ours or is_named) and name not in table.columns.values():
            found.append(name)
    return found
