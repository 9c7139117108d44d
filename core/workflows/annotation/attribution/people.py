"""Those to whom a merge could credit work, and the questions that it has to ask."""

from collections.abc import Iterable, Sequence

from core.annotation.names import person_key
from core.records.merges import THE_STUDY, Conflict, Difference
from core.records.versions import Version
from core.study import evaluators
from core.study.file import Study
from core.workflows.annotation.matching import MatchedPart
from core.workflows.annotation.merge_settings import MergeSettings
from core.workflows.annotation.publishing import pseudonyms_of

BLOCK_BY_BLOCK = "each block's own evaluator"

Person = int | str
"""An evaluator's id, a name that may be new, or `BLOCK_BY_BLOCK`."""


class People:
    def __init__(
        self,
        study: Study,
        settings: MergeSettings,
        parts: Sequence[MatchedPart],
        earlier: Iterable[Version],
    ) -> None:
        self.study = study
        self.settings = settings
        self.parts = parts
        self.earlier = list(earlier)
        """The versions that have been credited, by earlier merges and so far by this one."""
        self.team = evaluators.names_of_block_holders(study)
        self.conflicts: list[Conflict] = []
        self._by_pseudonym = {code: name for name, code in pseudonyms_of(study).items()}

    def known(self, name: str) -> int | None:
        if found := evaluators.find_evaluator(self.study, self._by_pseudonym.get(name, name)):
            return found
        key, names = person_key(name), evaluators.names_ever_had(self.study)
        return next((id for other, id in names.items() if person_key(other) == key), None)

    def name(self, evaluator_id: int) -> str:
        return evaluators.evaluator_names(self.study)[evaluator_id]

    def credited_before(self, version: Version, among: set[int]) -> int | None:
        """The one of these evaluators who was credited with this very version, if any.

        Merging the same files again then asks nothing new.
        """
        same = (each for each in self.earlier if each.answers == version.answers)
        return next(
            (
                it.evaluator_id
                for it in same
                if it.evaluator_id in among and it.source == version.source
            ),
            None,
        )

    def ask(
        self,
        question: str,
        options: Sequence[str],
        advice: str,
        default: str | None = None,
        differences: tuple[Difference, ...] = (),
    ) -> str | None:
        """Note a conflict, and return the option that was chosen for it, if any."""
        chosen = self.settings.choices.get(question, default)
        sides = (THE_STUDY, "this file")
        self.conflicts.append(
            Conflict(question, tuple(options), chosen, advice, False, sides, differences)
        )
        return chosen
