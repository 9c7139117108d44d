"""Crediting each part of the returned files to an evaluator."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace

from core.exchange.judgment_parts import not_independent, version_of
from core.exchange.judgment_rows import Naming
from core.records.errors import Refusal
from core.records.rounds import name_key
from core.records.versions import Version
from core.study import blocks, evaluators
from core.workflows.annotation.attribution.by_name import person_by_name
from core.workflows.annotation.attribution.in_blocks import person_in_blocks
from core.workflows.annotation.attribution.people import BLOCK_BY_BLOCK, People
from core.workflows.annotation.matching import MatchedPart


class Attribution:
    """Credits the parts of one merge in turn, adding the evaluators that the study lacks."""

    def __init__(self, people: People, number: int) -> None:
        self.predictions: dict[str, dict[int, str]] = {}
        self._people = people
        self._number = number

    def versions(self, matched: MatchedPart, labels: Mapping[str, str]) -> Iterator[Version]:
        """A version for each evaluator whose work the part is, and none while that is in doubt."""
        rows = list(zip(matched.sentence_ids, matched.rows, strict=True))
        whole = version_of(matched.part, 0, rows, labels)
        if not whole.answers and (matched.part.naming is not Naming.FILE or not matched.owners):
            return  # a member of the project who labelled nothing
        person = (person_in_blocks if matched.owners else person_by_name)(
            self._people, matched, whole
        )
        if person == BLOCK_BY_BLOCK:
            by_owner = defaultdict(list)
            for id, row in rows:
                if not row.has_token:
                    raise Refusal(f"{row.place}, has no id, so it is not clear whose row it is.")
                by_owner[matched.owner_by_token[row.id]].append((id, row))
            credited = [version_of(matched.part, *each, labels) for each in by_owner.items()]
        elif isinstance(person, str) and self._is_model(person, matched):
            labelled = {id: it.label for id, it in whole.answers.items() if it.label}
            self.predictions.setdefault(person, {}).update(labelled)
            return
        elif person is not None:
            name = self._people.name(person) if isinstance(person, int) else person
            id = evaluators.ensure_evaluator(self._people.study, name, self._number)
            self._check_is_independent(matched, id)
            credited = [replace(whole, evaluator_id=id)]
        else:
            return
        self._people.earlier += credited
        yield from credited

    def _is_model(self, name: str, matched: MatchedPart) -> bool:
        settings = self._people.settings
        said = {name_key(each): answer for each, answer in settings.is_model.items()}
        seems_so = name == matched.part.name and matched.part.seems_a_model(settings.reading)
        return said.get(name_key(name), seems_so) and not self._people.known(name)

    def _check_is_independent(self, matched: MatchedPart, evaluator_id: int) -> None:
        """Refuse a standard whose sentences have other evaluators in the study."""
        study = self._people.study
        if self._people.settings.reading.evaluator or not matched.part.holds_agreed_labels:
            return
        if any(blocks.holders(study, id) - {evaluator_id} for id in matched.sentence_ids):
            raise not_independent(matched.part)
