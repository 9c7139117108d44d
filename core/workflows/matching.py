"""Working out whose judgment of which of a study's sentences each row of a file is."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from core.exchange.judgment_rows import JudgmentRow
from core.records.answers import is_token, wording_key
from core.records.errors import Refusal
from core.study import documents, search
from core.study.blocks import Assignment, find_assignment, has_block, holders
from core.study.evaluators import ensure_evaluator, evaluator_names, find_evaluator
from core.study.file import Study
from core.study.judgments import sentences_in_use
from core.workflows.publishing import pseudonyms_of

_TELLING_WORDS = 4
_CANDIDATES = 100


@dataclass(frozen=True, slots=True)
class Match:
    row: JudgmentRow
    evaluator_id: int
    sentence_id: int


class Matcher:
    """Adds the sentences and the evaluators that the study lacks."""

    def __init__(self, study: Study, given_evaluator: str | None) -> None:
        self.added_sentences = 0
        self._study = study
        self._given_evaluator = given_evaluator
        self._by_pseudonym = {code: name for name, code in pseudonyms_of(study).items()}
        self._by_text = {text: id for id, text in reversed(sentences_in_use(study).items())}
        self._by_wording = {wording_key(text): id for text, id in self._by_text.items()}

    def match(self, rows: Sequence[JudgmentRow]) -> Iterator[Match]:
        """Rows without a judgment are matched only if they come from a block."""
        sent = [(row, self._assignment(row)) for row in rows if is_token(row.id)]
        stand_ins = self._other_hands(sent)
        for row, assignment in sent:
            evaluator_id = stand_ins.get(row.evaluator) if row.is_named else None
            yield Match(row, evaluator_id or assignment.evaluator_id, assignment.sentence_id)

        owners = {assignment.evaluator_id for _, assignment in sent}
        yield from self._match_by_text([row for row in rows if not is_token(row.id)], owners)

    def _match_by_text(self, rows: Sequence[JudgmentRow], owners: set[int]) -> Iterator[Match]:
        """`owners` are those whose blocks the file's other rows come from."""
        judged = [(row, self._sentence(row)) for row in rows if row.is_given]
        work = defaultdict(list)
        for row, sentence_id in judged:
            work[row.evaluator].append((row, sentence_id))
        people = {  # in the file's order, which decides who is first
            name: self._evaluator(work[name], owners)
            for name in dict.fromkeys(row.evaluator for row in rows)
            if name in work
        }
        for row, sentence_id in judged:
            match = Match(row, people[row.evaluator], sentence_id)
            self._check_is_independent(match)
            yield match

    def _evaluator(self, work: Sequence[tuple[JudgmentRow, int]], owners: set[int]) -> int:
        """A sheet that has lost ids is still its block's, whatever the file is now called."""
        first, _ = work[0]
        name = self._by_pseudonym.get(first.evaluator, first.evaluator)
        if not first.is_named and len(owners) == 1:
            return min(owners)
        if not (first.is_named or first.is_gold or find_evaluator(self._study, name)):
            common = set.intersection(*(holders(self._study, id) for _, id in work))
            if likely := sorted(id for id in common if has_block(self._study, id)):
                owner = evaluator_names(self._study)[likely[0]]
                raise Refusal(
                    f"{first.place}, has no id or evaluator, and the file's sentences are all in "
                    f'the block of {owner}. Say whose labels they are, as in --evaluator "{owner}".'
                )
        return ensure_evaluator(self._study, name)

    def _check_is_independent(self, match: Match) -> None:
        """Beside the judgments that it was derived from, a standard would inflate agreement."""
        if not match.row.is_gold or self._given_evaluator:
            return
        if holders(self._study, match.sentence_id) - {match.evaluator_id}:
            raise Refusal(
                f"{match.row.place}, is from an exported gold standard, and the study has "
                "evaluators for that sentence. Leave the file out, or if it should count as one "
                "more evaluator, merge it with --evaluator NAME."
            )

    def _assignment(self, row: JudgmentRow) -> Assignment:
        assignment = find_assignment(self._study, row.id)
        if assignment is None:
            raise Refusal(
                f"{row.place}, is not in any block of {self._study.path}. The packet is from "
                "another study, or from a round that was discarded."
            )
        _check_text(row, assignment.text)
        given = self._given_evaluator
        if given and find_evaluator(self._study, given) != assignment.evaluator_id:
            owner = evaluator_names(self._study)[assignment.evaluator_id]
            raise Refusal(
                f"{row.place}, is from the block of {owner}, not of {given}. "
                "Leave out --evaluator, or rename the evaluator first."
            )
        return assignment

    def _other_hands(self, sent: Sequence[tuple[JudgmentRow, Assignment]]) -> dict[str, int]:
        """The names in a file that are not simply another tool's name for a block's evaluator.

        An account that alone labelled a block is taken to be its evaluator. Where several
        people worked through each other's blocks, each keeps their own judgments.
        """
        blocks_of, names_in = defaultdict(set), defaultdict(set)
        for row, assignment in sent:
            if row.is_named and row.is_given:
                blocks_of[row.evaluator].add(assignment.evaluator_id)
                names_in[assignment.evaluator_id].add(row.evaluator)

        def is_account(name: str) -> bool:
            known = find_evaluator(self._study, name)
            if known is not None and has_block(self._study, known):
                return False
            return all(len(names_in[owner]) == 1 for owner in blocks_of[name])

        return {
            name: ensure_evaluator(self._study, name) for name in blocks_of if not is_account(name)
        }

    def _sentence(self, row: JudgmentRow) -> int:
        if ":" in row.id and (known := documents.sentence_by_key(self._study, row.id)):
            _check_text(row, known.text)
            return known.id
        if not row.text:
            cause = f", and the study has no sentence “{row.id}”" if row.id else ""
            raise Refusal(f"{row.place}, has no text{cause}. Add a column with the text.")
        if row.text not in self._by_text:
            key = wording_key(row.text)
            # Where the file itself tells two such wordings apart, so does the study.
            exactly = row.item != key
            alike = None if exactly else self._by_wording.get(key)
            found = alike or self._in_corpus(row.text, exactly)
            self._by_text[row.text] = found or self._add(row.text)
            self._by_wording.setdefault(key, self._by_text[row.text])
        return self._by_text[row.text]

    def _in_corpus(self, text: str, exactly: bool) -> int | None:
        """By its longest words if they are rare enough: a long phrase is slow to search for."""
        longest = " ".join(sorted(text.split(), key=len)[-_TELLING_WORDS:])
        ids = search.matching_sentences(self._study, search.typed_query(longest), _CANDIDATES)
        if len(ids) == _CANDIDATES:
            ids = search.matching_sentences(self._study, search.phrase_query(text), _CANDIDATES)
        found = documents.sentences_by_id(self._study, ids)
        form = str if exactly else wording_key
        return next((id for id in ids if form(found[id].text) == form(text)), None)

    def _add(self, text: str) -> int:
        self.added_sentences += 1
        return documents.add_loose_sentence(self._study, text)


def _check_text(row: JudgmentRow, original: str) -> None:
    if row.text and wording_key(row.text) != wording_key(original):
        raise Refusal(
            f"{row.place}, has a text that was changed, or sorted apart from its id. "
            f"It should read “{original}”"
        )
