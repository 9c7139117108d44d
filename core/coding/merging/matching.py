"""Matching a file's rows to the study's sentences, and its labels to the codebook's."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from difflib import get_close_matches
from html import unescape

from core.base.errors import Ambiguity, Reading, Refusal
from core.base.wording import counted, folded, quoted, shortened, spelling
from core.coding.codebook.questions import Codebook, Question
from core.coding.judgments import wording_key
from core.coding.merging.judgment_files import Part, ReadLabels
from core.coding.merging.merges import LONGEST_QUOTE, ForeignLabel, MergeSettings
from core.coding.merging.rows import JudgmentRow, Naming, is_key, label_key
from core.coding.store.blocks import block_owners, find_assignment
from core.coding.store.judgments import sentences_in_use
from core.corpus.documents import Article
from core.corpus.store import documents, search
from core.study.file import Study
from core.tables.mapping import LEAVE_OUT, MOST_READINGS, meanings
from core.text import queries

_TELLING_WORDS = 4
_CANDIDATES = 100
_BEYOND_ASCII = re.compile(r"(?:[^\x00-\x7f]|\?)+")


def match_sentences(study: Study, parts: Sequence[Part]) -> int:
    """Match each row to a sentence, adding those that the study lacks, and count the added."""
    texts = _Texts(study)
    found = {
        part: [_assigned(study, part, it) if it.has_token else texts.find(it) for it in part.rows]
        for part in parts
    }
    new = _described(texts.new, found) if texts.new else []
    added = dict(zip(texts.new, documents.add_loose_sentences(study, new), strict=True))
    for part, ids in found.items():
        part.sentence_ids = [added[it] if isinstance(it, str) else it for it in ids]
    return len(added)


def _described(
    new: Mapping[str, JudgmentRow], found: Mapping[Part, Sequence[int | str]]
) -> list[Article]:
    """Each new sentence, with the columns that never differ between the rows about any one."""
    cells: dict[tuple[str, int | str], str] = {}
    varying = set()
    for part, keys in found.items():
        for column in part.source.kept:
            for row, key in zip(part.rows, keys, strict=True):
                cell = row.origin.cells.get(column, "")
                if cell and cells.setdefault((column, key), cell) != cell:
                    varying.add(column)
    articles = []
    for key, row in new.items():
        its = {it: cells.get((it, key), "") for it in row.source.kept if it not in varying}
        its |= {"id": row.id, "document": row.document}
        extra = {name.removeprefix("document."): cell for name, cell in its.items() if cell}
        source = next((extra.pop(it) for it in list(extra) if spelling(it) == "source"), "")
        articles.append(Article(key, row.text, source=source, extra=extra))
    return articles


def _assigned(study: Study, part: Part, row: JudgmentRow) -> int:
    """The sentence that a block's row is about. The part learns whose the block is."""
    assignment = find_assignment(study, row.id)
    if assignment is None:
        raise Refusal(
            f"{row.place}, is not in any block of {study.path}. The packet is from "
            "another study, or from a round that was discarded."
        )
    _check_text(row, assignment.text)
    part.owner_by_token[row.id] = assignment.evaluator_id
    return assignment.sentence_id


class _Texts:
    """Finds a row's sentence by its id from an export or its document's, or else by its text."""

    def __init__(self, study: Study) -> None:
        self.new: dict[str, JudgmentRow] = {}
        """The first row about each sentence that is to be added, by its key."""
        self._study = study
        self._has_corpus = documents.count_sentences(study) > 0
        self._by_key: dict[tuple[str, str], int | None] = {}
        self._by_text: dict[str, int | str] = {
            text: id for id, text in reversed(sentences_in_use(study).items())
        }
        self._by_own_id: dict[str, dict[str, int | str]] = defaultdict(dict)
        """For an id that some file gave, the sentences that have it, by their text."""
        self._loose: dict[str, int] = {}
        for id, key, text, own_id in documents.loose_sentences(study):
            self._by_own_id[own_id][text] = self._loose[key] = id
            if key == documents.loose_key(text):  # and not a second copy
                self._by_text[text] = id
        self._by_wording = {wording_key(text): id for text, id in self._by_text.items()}

    def find(self, row: JudgmentRow) -> int | str:
        """The sentence's id, or for one that is yet to be added, its key."""
        if row.id:
            if self._has_corpus and (known := self._with_key(row)):
                return known
            theirs = self._by_own_id[row.id]
            if row.text in theirs or (len(theirs) == 1 and not row.text):
                return theirs.get(row.text) or next(iter(theirs.values()))
        if not row.text:
            cause = f", and the study has no {row.question.noun} “{row.id}”" if row.id else ""
            raise Refusal(f"{row.place}, has no text{cause}. Add a column with the text.")
        # Where the file itself tells two wordings or two copies apart, so does the study.
        exactly = "#" in row.item and row.item.startswith(f"{row.text}#")
        if exactly and row.item != f"{row.text}#":
            return self._added(row, row.item)
        if row.text not in self._by_text:
            key = wording_key(row.text) if exactly else row.item
            found = None if exactly else self._by_wording.get(key)
            found = found or self._in_corpus(row.text, exactly) or self._added(row, row.text)
            self._by_text[row.text] = found
            self._by_wording.setdefault(key, found)
        return self._by_text[row.text]

    def _added(self, row: JudgmentRow, item: str) -> int | str:
        if (key := documents.loose_key(item)) not in self._loose:
            self.new.setdefault(key, row)
            self._by_own_id[row.id].setdefault(row.text, key)
        return self._loose.get(key, key)

    def _with_key(self, row: JudgmentRow) -> int | None:
        if (row.id, row.text) not in self._by_key:
            if known := documents.sentence_by_key(self._study, row.id):
                _check_text(row, known.text)
            elif only := documents.only_sentence(self._study, row.id):
                # Files number their rows in their own ways, so a text has the last word.
                known = only if not row.text or _reads_as(row, only.text) else None
            self._by_key[row.id, row.text] = known.id if known else None
        return self._by_key[row.id, row.text]

    def _in_corpus(self, text: str, exactly: bool) -> int | None:
        """The id of the corpus's sentence with this text, if any.

        A long phrase is slow to search for, so its longest words are tried first.
        """
        if not self._has_corpus:
            return None
        longest = " ".join(sorted(text.split(), key=len)[-_TELLING_WORDS:])
        ids = search.matching_sentences(self._study, queries.all_words_query(longest), _CANDIDATES)
        if len(ids) == _CANDIDATES:
            ids = search.matching_sentences(self._study, queries.phrase_query(text))
        found = documents.texts_by_id(self._study, ids)
        form = str if exactly else wording_key
        wanted = form(text)
        return next((id for id in ids if form(found[id]) == wanted), None)


def _reads_as(row: JudgmentRow, original: str) -> bool:
    """The row may have the text as it was before its import, with `&amp;` for `&`."""
    return (
        row.text == original
        or wording_key(original) in (wording_key(row.text), wording_key(unescape(row.text)))
        or _is_narrowed(row.text, original)
    )


def _is_narrowed(text: str, original: str) -> bool:
    """Whether a few characters became `?`, as in a CSV file that Excel saved for Windows."""
    if not 0 < text.count("?") - original.count("?") <= len(original) / 4:
        return False
    return _BEYOND_ASCII.sub("?", text) == _BEYOND_ASCII.sub("?", original)


def _check_text(row: JudgmentRow, original: str) -> None:
    if row.text and not _reads_as(row, original):
        raise Refusal(
            f"{row.place}, has a text that was changed, or sorted apart from its id. "
            f"It should read “{shortened(original, LONGEST_QUOTE)}”"
        )


class MergedLabelReader:
    """Maps typed labels to the codebook's, and counts those that it does not know."""

    def __init__(self, study: Study, codebook: Codebook, settings: MergeSettings) -> None:
        self._study = study
        self._codebook = codebook
        self._digits_are_keys = settings.digits_are_keys
        said = settings.reading.values.items()
        self._mapped = dict(it for each in said for it in self._mappings(*each))
        self._foreign: dict[tuple[int, str], ForeignLabel] = {}
        self._left_out: Counter[str] = Counter()

    @property
    def foreign(self) -> list[ForeignLabel]:
        return list(self._foreign.values())

    @property
    def notes(self) -> list[str]:
        return [
            f"{source}: left out {counted(count, 'label')}, as asked."
            for source, count in self._left_out.items()
        ]

    def labels_of(self, part: Part) -> ReadLabels:
        """For each answer as it was typed, the codebook's. Unknown ones are missing."""
        labels: dict[int, dict[str, str]] = {each.id: {} for each in self._codebook}
        uses = Counter([(row.question.id, row.label) for row in part.rows if row.label])
        for (id, cell), count in uses.items():
            question = self._codebook.by_id[id]
            parts = question.typed_labels(cell)
            read = [self._label(part, question, cell, typed, count) for typed in parts]
            kept = [label for label in read if label]
            if None not in read and (kept or not parts):
                labels[id][cell] = question.joined(kept) if question.is_multiple else kept[0]
        return labels

    def _label(
        self, part: Part, question: Question, cell: str, typed: str, count: int
    ) -> str | None:
        """One label of a cell. It is "" if it is to be left out, and None if it is unknown."""
        key, ours = (question.id, label_key(typed)), question.parse(typed)
        is_foreign = ours is None or (is_key(typed, question) and not self._has_keys(part))
        if is_foreign:
            if key not in self._foreign:
                rows = (row for row in part.rows if row.question.id == question.id)
                place = next(row.place for row in rows if row.label == cell)
                self._foreign[key] = ForeignLabel(
                    question, typed, 0, place, ours, key in self._mapped
                )
            known = self._foreign[key]
            self._foreign[key] = replace(known, count=known.count + count)
        label = self._mapped.get(key, None if is_foreign else ours)
        if label == "":
            self._left_out[part.source.name] += count
        return label

    def _has_keys(self, part: Part) -> bool:
        """Whether a part's digits are the labels' keys, as in a block, and not ratings.

        A block's sheet that has lost its ids is known by its sentences.
        """
        if self._digits_are_keys or part.owners:
            return True
        may_be_a_sheet = part.naming is not Naming.STATED
        return may_be_a_sheet and bool(block_owners(self._study, part.sentence_ids))

    def _mappings(self, theirs: str, ours: str) -> list[tuple[tuple[int, str], str]]:
        """`9=unsure` holds for each question that has the label, and `tone:9=unsure` for one."""
        name, _, typed = theirs.partition(":")
        named = self._codebook.find(name) if typed else None
        questions, typed = ([named], typed) if named else (list(self._codebook), theirs)
        targets = {it.id: "" if ours == LEAVE_OUT else it.parse(ours) for it in questions}
        found = [((id, label_key(typed)), it) for id, it in targets.items() if it is not None]
        if not found:
            known = f", which are {questions[0].in_words}" * (len(questions) == 1)
            raise Refusal(f"“{ours}” is not one of the study's labels{known}.")
        return found


def about_labels(unknown: Sequence[ForeignLabel], codebook: Codebook, are_all: bool) -> Ambiguity:
    """The question about unknown labels. It names first those that are not even keys.

    If they `are_all` that the files have, nobody can mean to leave them out.
    """
    first, *rest = sorted(unknown, key=lambda label: label.key_of is not None)
    strange = [each for each in unknown if not each.key_of]

    def nearest(label: ForeignLabel) -> str:
        spellings = label.question.spellings
        close = get_close_matches(folded(label.typed), spellings, 1)
        return spellings[close[0]] if close else ""

    labels = {it.label: first.question.name_of(it.label) for it in first.question}
    likely = filter(all, [list(map(nearest, strange))])
    has_keys = len(strange) < len(unknown)
    readings = meanings(
        [it.map_key(codebook) for it in strange], labels, likely, has_keys or not are_all
    )
    if has_keys:
        keys = Reading("The digits are the labels' keys", (("keys", ""),))
        readings = (
            [Reading(f"{it.words}. {keys.words}", it.said + keys.said) for it in readings]
            if strange
            else [keys]
        )
    whose = f" of “{first.question.name}”" * (len(codebook) > 1)
    others = f", and other rows have {quoted(dict.fromkeys(it.typed for it in rest))}" * bool(rest)
    return Ambiguity(
        f"{first.place}, has the unknown label “{first.typed[:40]}”{others}. "
        f"The labels{whose} are {first.question.in_words}.",
        () if strange[MOST_READINGS:] else readings,
        hint=f'Say what each means, as in --map "{first.map_key(codebook)}=LABEL".' * bool(rest),
    )
