"""Working out who judged, so that one person is never two evaluators, nor two people one."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from core.base.errors import Ambiguity, Reading, Refusal, Said
from core.base.wording import listed, quoted, spelling
from core.coding.merging import names
from core.coding.merging.judgment_files import Part, ReadLabels, version_of
from core.coding.merging.merges import MergeSettings
from core.coding.merging.rows import EVERYONE, Naming, is_exported_judgment
from core.coding.merging.versions import Slot, Timing, Version
from core.coding.rounds.protocol import name_key
from core.coding.standards.pseudonyms import pseudonyms_of
from core.coding.store import blocks, evaluators
from core.study.file import Study
from core.tables.mapping import LEAVE_OUT, MOST_READINGS

_BLOCK_BY_BLOCK = "each block's own evaluator"

Person = int | str
"""An evaluator's id, a name that may be new, or `_BLOCK_BY_BLOCK`."""


@dataclass(frozen=True)
class _Newcomer:
    """A new name, and what else it may be than one more person."""

    part: Part
    name: str
    version: Version
    doubt: str = ""
    """Why it may be no new person, as the rest of a sentence about it."""
    likely: Reading | None = None

    def as_person(self) -> Reading:
        is_its_own = self.name == self.part.name
        said = ("person", self.name) if is_its_own else _called(self.part, self.name)
        return Reading(f"“{self.name}” is a new person", (said,))

    def as_model(self) -> Reading:
        return Reading(f"“{self.name}” is a model", (("model", self.part.name),))

    def left_out(self) -> Reading:
        return Reading(f"“{self.name}” is left out", (_called(self.part, LEAVE_OUT),))


def _called(part: Part, name: str) -> Said:
    """That a part is someone's work. A name that anyone may have is only theirs in this file."""
    return "name", f"{part.place if part.may_be_anyones else part.name}={name}"


class Attribution:
    """Credits the parts of one merge in turn, adding the evaluators that the study lacks."""

    def __init__(
        self,
        study: Study,
        number: int,
        settings: MergeSettings,
        parts: Sequence[Part],
        earlier: Iterable[Version],
    ) -> None:
        self.predictions: dict[str, dict[Slot, str]] = {}
        self._study, self._number, self._settings, self._parts = study, number, settings, parts
        self._earlier = list(earlier)
        """The versions that have been credited, by earlier merges and so far by this one."""
        self._team = evaluators.evaluator_names(study)
        self._names = dict(self._team)
        self._by_own_name = {name: id for id, name in self._team.items()}
        """These two gain the newcomers, but accounts are nobody's own names."""
        self._holders = evaluators.names_of_block_holders(study)
        self._alike = {
            names.likeness(it): id for it, id in evaluators.names_ever_had(study).items()
        }
        self._by_pseudonym = {code: name for name, code in pseudonyms_of(study).items()}
        self._people = set(map(name_key, settings.people))
        self._models = set(map(name_key, settings.models)) - self._people
        self._odd = names.beside_numbered(it.name for it in parts if it.rows[0].column)
        self._questions: list[Ambiguity] = []
        self._newcomers: list[_Newcomer] = []

    @property
    def questions(self) -> list[Ambiguity]:
        """What must be answered before the credit stands."""
        unsure = [it for it in self._newcomers if it.doubt or self._team]
        return self._questions + ([self._about_newcomers(unsure)] if unsure else [])

    def versions(self, part: Part, labels: ReadLabels) -> list[Version]:
        """A version for each evaluator whose work the part is, and none while that is in doubt."""
        reading = self._settings.reading
        rows = list(zip(part.sentence_ids, part.rows, strict=True))
        whole = version_of(part, 0, rows, labels, reading, is_checked=not part.owners)
        if not whole.answers and (part.naming is not Naming.FILE or not part.owners):
            return []  # a member of the project who labelled nothing
        if name_key(part.name) in self._models and not self._known(part.name):
            labelled = {slot: it.label for slot, it in whole.answers.items() if it.label}
            self.predictions.setdefault(part.name, {}).update(labelled)
            return []
        person = (self._in_blocks if part.owners else self._by_name)(part, whole)
        if person is None:
            return []
        if person == _BLOCK_BY_BLOCK:
            by_owner = defaultdict(list)
            for id, row in rows:
                if not row.has_token:
                    raise Refusal(f"{row.place}, has no id, so it is not clear whose row it is.")
                by_owner[part.owner_by_token[row.id]].append((id, row))
            credited = [version_of(part, *each, labels, reading) for each in by_owner.items()]
        elif part.owners:
            credited = [version_of(part, self._id(person, part, whole), rows, labels, reading)]
        else:
            credited = [replace(whole, evaluator_id=self._id(person, part, whole))]
        self._earlier += credited
        return credited

    def _known(self, name: str) -> int | None:
        return evaluators.find_evaluator(self._study, self._by_pseudonym.get(name, name))

    def _id(self, person: Person, part: Part, version: Version) -> int:
        if isinstance(person, int):
            person = self._names[person]
        elif known := self._known(person):
            person = self._names[known]
        elif not self._is_confirmed(part, person):
            self._newcomers.append(self._newcomer(part, person, version))
        id = evaluators.ensure_evaluator(self._study, person, self._number)
        self._alike.setdefault(names.likeness(person), id)
        self._names.setdefault(id, person)
        if not part.account:
            self._by_own_name[person] = id
        return id

    def _is_confirmed(self, part: Part, name: str) -> bool:
        columns = map(name_key, self._settings.reading.evaluator_columns)
        is_said = not self._people.isdisjoint([name_key(name), EVERYONE])
        return is_said or part.naming is Naming.SAID or name_key(part.rows[0].column) in columns

    def _newcomer(self, part: Part, name: str, version: Version) -> _Newcomer:
        new, first = _Newcomer(part, name, version), part.rows[0]
        alike = self._alike.get(names.likeness(name)) if name == part.name else None
        is_alone = not (self._team or self._parts[1:])
        if not (alike or is_exported_judgment([first.origin])):
            if names.suggests_a_model(name) or self._is_marked_as_a_model(part):
                return replace(new, doubt="may be a model", likely=new.as_model())
            if (first.is_gold or names.suggests_agreed_labels(name)) and not is_alone:
                doubt = "may be agreed labels, which would inflate agreement"
                return replace(new, doubt=doubt, likely=new.left_out())
            if first.column and (name in self._odd or names.suggests_a_description(name)):
                return replace(new, doubt="may be no person's column", likely=new.left_out())
        if alike := alike or self._hinted(part):
            doubt = f"in {part.source.name} may be “{self._names[alike]}”"
            return replace(new, doubt=doubt, likely=self._as_known(new, alike))
        if name != part.name and (namesake := self._known(part.name)):
            doubt = f"in {part.source.name} may not be the same person as in an earlier file"
            return replace(new, doubt=doubt, likely=self._as_known(new, namesake))
        return new

    def _hinted(self, part: Part) -> int | None:
        """The evaluator whom an account, a file's name or a whole block's sentences suggest."""
        if part.naming is not Naming.FILE and not part.account:
            return None
        everyone = {it: id for it, id in self._by_own_name.items() if it != part.name}
        if part.account:
            words = part.source.stem if part.may_be_anyones else part.name
            return min(names.mentioned(words, everyone), default=None)
        owners = blocks.block_owners(self._study, part.sentence_ids)
        return min(names.mentioned(part.name, everyone) or owners, default=None)

    def _is_marked_as_a_model(self, part: Part) -> bool:
        """Whether a column such as `kind` or `is_llm` may set it apart from the others."""
        for column in part.source.kept:
            cell = part.rows[0].origin.cells.get(column, "")
            is_yes = spelling(cell) in ("true", "yes", "1", "10")  # pandas writes 1.0
            says_so = is_yes if names.suggests_a_model(column) else names.suggests_a_model(cell)
            is_about_it = not is_yes if "human" in column.lower() else says_so
            if is_about_it and all(row.origin.cells.get(column) == cell for row in part.rows):
                others = (it.rows[0].origin.cells.get(column) for it in self._parts)
                if any(each != cell for each in others):
                    return True
        return False

    def _as_known(self, new: _Newcomer, evaluator_id: int) -> Reading:
        part, name = new.part, self._names[evaluator_id]
        words, said = f"“{part.name}” is {name}", [_called(part, name)]
        theirs = (it for it in self._earlier if it.evaluator_id == evaluator_id)
        for version in (it for it in theirs if _differ(it, new.version)):
            is_same_file = version.source == part.source.name
            said.append(("repeats", "last") if is_same_file else ("counts", part.source.name))
        which = "last labels" if ("repeats", "last") in said else f"labels in {part.source.name}"
        return Reading(
            words + f", whose {which} count" * bool(said[1:]), tuple(dict.fromkeys(said))
        )

    def _about_newcomers(self, unsure: Sequence[_Newcomer]) -> Ambiguity:
        doubtful = [it for it in unsure if it.doubt]
        lines = [f"“{it.part.name}” {it.doubt}." for it in doubtful[:MOST_READINGS]]
        if others := [it.name for it in unsure if not it.doubt]:
            lines.append(f"The study has no evaluator called {quoted(others, 'or')}.")
        choices = [
            [it.likely or it.as_person() for it in unsure],
            [it.as_person() for it in unsure],
        ]
        for one in doubtful[:1] if doubtful else unsure[:1]:
            known = [
                self._as_known(one, id) for id in self._team if len(self._team) <= MOST_READINGS
            ]
            model = [one.as_model()] * (one.name == one.part.name)
            for reading in (*model, one.left_out(), *known * (not unsure[1:])):
                choices.append(
                    [reading if it is one else it.likely or it.as_person() for it in unsure]
                )
        return Ambiguity(
            " ".join([*lines, "Whose labels are they?"]),
            dict.fromkeys(map(_together, choices)),
            hint="For each name, use --person NAME, --model NAME or --name NAME=EVALUATOR."
            * bool(unsure[1:]),
        )

    def _by_name(self, part: Part, version: Version) -> Person:
        if part.naming is Naming.SAID:
            return part.name
        same = [it for it in self._earlier if it.account == part.account] if part.account else []
        if not part.may_be_anyones:
            return self._known(part.name) or next((it.evaluator_id for it in same), part.name)
        for other in same:
            if _continues(version, other):
                return other.evaluator_id
        known = self._known(part.name)
        theirs = [each for each in self._earlier if each.evaluator_id == known]
        is_again = any(it.source == version.source and not it.steps for it in theirs)
        if (
            not theirs
            or is_again
            or (part.account and not any(_overlap(it, version) for it in theirs))
        ):
            return part.name
        where = part.source.stem if part.account else part.path.resolve().parent.name
        name, copy = f"{part.name[:50]} ({where[:40]})", 1
        while self._known(name):
            copy += 1
            name = f"{part.name[:50]} ({where[:40]}, {copy})"
        return name

    def _in_blocks(self, part: Part, version: Version) -> Person | None:
        owners = part.owners
        if part.naming is Naming.SAID:
            return self._given(part) if self._settings.reading.evaluator else part.name
        if part.naming is Naming.STATED:
            return self._account_in_blocks(part, version)
        if len(owners) > 1:
            is_one_account = part.source.is_from_tool
            return self._one_or_many(part, owners) if is_one_account else _BLOCK_BY_BLOCK
        [owner] = owners
        is_as_sent = part.source.timing is Timing.SEQUENCE and names.mentioned(
            part.source.stem, {part.name: owner}
        )
        if is_as_sent or self._settings.replaces or not version.answers:
            return owner
        return self._owner_or_named(part, version, part.source.stem)

    def _owner_or_named(self, part: Part, version: Version, name: str) -> Person | None:
        """The block's evaluator, unless its file or account has the name of another."""
        [owner], others = part.owners, names.mentioned(name, self._holders)
        if not others or owner in others:
            return owner
        for each in self._earlier:  # so that merging the same file again asks nothing new
            if (each.source, each.answers) == (version.source, version.answers):
                return each.evaluator_id
        new, both = _Newcomer(part, "", version), (owner, min(others))
        name, other = (self._names[id] for id in both)
        self._questions.append(
            Ambiguity(
                f"{version.source} is the block of {name}, but it came back under the "
                f"name of {other}. Whose labels are they?",
                (
                    self._as_known(new, id)._replace(words=f"They are {self._names[id]}'s")
                    for id in both
                ),
            )
        )
        return None

    def _given(self, part: Part) -> Person:
        """Another's block is refused, unless it is a tool's export or its file has the name."""
        source, owners, given = part.source, part.owners, part.name
        is_plausible = source.is_from_tool or names.mentioned(source.stem, {given: 0})
        if not (is_plausible or owners == {self._known(given)}):
            whose = listed(self._names[it] for it in sorted(owners))
            raise Refusal(
                f"{source.name} is from the block of {whose}, "
                f"not of {given}. If the labels are {given}'s own, put that name in the file's.",
                hint="Otherwise leave out --evaluator.",
            )
        return given

    def _account_in_blocks(self, part: Part, version: Version) -> Person | None:
        """An account that alone labelled a block is that block's evaluator."""
        owners, holders = part.owners, set(self._holders.values())
        is_local = names.is_local(part.name)
        if not is_local and (known := self._known(part.name)):
            return known
        same = [it for it in self._earlier if name_key(it.account) == name_key(part.name)]
        before = {it.evaluator_id for it in same}
        here = {it.evaluator_id for it in same if _overlap(it, version)} - (holders - owners)
        theirs = here if is_local else before
        if self._has_company(part, version) or theirs - holders:
            return min(theirs) if len(theirs) == 1 else part.name
        elsewhere = (before & holders) - owners
        is_settled = len(elsewhere) != 1 or owners <= before  # it is known to be shared
        if len(owners) == 1 and is_settled:
            return self._owner_or_named(part, version, part.name)
        return self._one_or_many(part, owners | elsewhere)

    def _has_company(self, part: Part, version: Version) -> bool:
        """Whether another account of the same tool has worked on these blocks."""
        key = name_key(part.name)
        return any(
            each.evaluator_id in part.owners
            and name_key(each.account) not in ("", key)
            and (each.timing, each.account.isdigit()) == (version.timing, key.isdigit())
            and _overlap(each, version)
            for each in self._earlier
        ) or any(
            other.naming is not Naming.FILE
            and name_key(other.name) != key
            and (other.path == part.path or other.name.isdigit() == key.isdigit())
            and other.owners & part.owners
            and any(row.is_given for row in other.rows)
            for other in self._parts
        )

    def _one_or_many(self, part: Part, owners: set[int]) -> Person | None:
        if self._settings.has_shared_account:
            return _BLOCK_BY_BLOCK
        team = [self._names[id] for id in sorted(owners)]
        who = f"the account “{part.name}”" if part.account else "one account"
        shared = Reading("Each labelled their own block", (("shared-account", ""),))
        alone = (
            Reading(f"{name} labelled all of this file", (_called(part, name), ("repeats", "last")))
            for name in team[:MOST_READINGS]
        )
        self._questions.append(
            Ambiguity(
                f"With {part.source.name}, {who} has labelled the blocks of {listed(team)}. "
                "Whose labels are they?",
                [shared, *alone],
            )
        )
        return None


def _together(readings: Sequence[Reading]) -> Reading:
    """The reading that says all of these."""
    people = [it for it in readings if it.said[0][0] == "person"]
    others = [it for it in readings if it.said[0][0] != "person"]
    words = [it.words for it in (others if people[1:] else readings)]
    if people[1:]:
        words.append(f"{quoted(it.said[0][1] for it in people)} are new people")
    said = [each for it in others for each in it.said]
    said += [("person", EVERYONE)] if people[MOST_READINGS:] else [it.said[0] for it in people]
    return Reading("; ".join(words), tuple(dict.fromkeys(said)))


def _shared(one: Version, other: Version) -> Iterator[Slot]:
    return (slot for slot in one.answers if slot in other.answers)


def _overlap(one: Version, other: Version) -> bool:
    return any(_shared(one, other))


def _differ(one: Version, other: Version) -> bool:
    return any(one.answers[it].verdict != other.answers[it].verdict for it in _shared(one, other))


def _continues(version: Version, earlier: Version) -> bool:
    """Whether some answer in both was begun at one moment, which two people's never are."""
    slots = version.steps.keys() & earlier.steps.keys()
    return any(version.steps[it][0].made_at == earlier.steps[it][0].made_at for it in slots)
