"""Working out who judged, so that one person is never two evaluators, nor two people one."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

from core.base.errors import Refusal
from core.base.wording import listed
from core.coding.merging.judgment_files import ReadLabels, not_independent, version_of
from core.coding.merging.matching import MatchedPart
from core.coding.merging.merges import THE_STUDY, Conflict, Difference, MergeSettings
from core.coding.merging.rows import Naming
from core.coding.merging.versions import Slot, Timing, Version
from core.coding.rounds.protocol import name_key
from core.coding.standards.pseudonyms import pseudonyms_of
from core.coding.store import blocks, evaluators
from core.coding.store.merged_work import judgments_by
from core.study.file import Study

BLOCK_BY_BLOCK = "each block's own evaluator"

Person = int | str
"""An evaluator's id, a name that may be new, or `BLOCK_BY_BLOCK`."""

_WORD = re.compile(r"[^\W_]+")
_SURNAME_FIRST = re.compile(r"^([^,\d]+?) ?, ?([^,\d]+)$")
_VERSION_MARK = re.compile(
    r"\(\d+\)|\d{4}[-_.]?\d\d[-_.]?\d\d|(?<![^\W_])(?:v\d+|version ?\d+|copy(?: of)?(?: \d+)?|kopie"
    r"|copie|draft|final|old|new|latest|corrected|revised|updated|fixed|edited|done|complete[d]?"
    r"|backup)(?![^\W_])"
)
_NOBODYS = re.compile(
    r"|admin|all|annotations?|answers|codes|coding|data|export|judge?ments|label(?:s|l?ed)?|output"
    r"|ratings|responses|results?|sentences|(?:sheet|book|untitled) ?\d*"
)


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
        asks: str,
        options: Sequence[str],
        advice: str,
        default: str | None = None,
        differences: tuple[Difference, ...] = (),
    ) -> str | None:
        """Note a conflict, and return the option that was chosen for it, if any."""
        chosen = self.settings.choices.get(asks, default)
        sides = (THE_STUDY, "this file")
        self.conflicts.append(
            Conflict(asks, tuple(options), chosen, advice, False, sides, differences)
        )
        return chosen


class Attribution:
    """Credits the parts of one merge in turn, adding the evaluators that the study lacks."""

    def __init__(self, people: People, number: int) -> None:
        self.predictions: dict[str, dict[Slot, str]] = {}
        self._people = people
        self._number = number

    def versions(self, matched: MatchedPart, labels: ReadLabels) -> Iterator[Version]:
        """A version for each evaluator whose work the part is, and none while that is in doubt."""
        rows = list(zip(matched.sentence_ids, matched.rows, strict=True))
        codebook = self._people.settings.reading.codebook
        whole = version_of(matched.part, 0, rows, labels, codebook)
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
            credited = [
                version_of(matched.part, *each, labels, codebook) for each in by_owner.items()
            ]
        elif isinstance(person, str) and self._is_model(person, matched):
            labelled = {slot: it.label for slot, it in whole.answers.items() if it.label}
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


def person_by_name(people: People, matched: MatchedPart, version: Version) -> Person | None:
    part = matched.part
    if part.naming is Naming.FILE or (part.account and is_nobodys(part.name)):
        return _by_file_name(people, matched, version)
    if part.account and is_local(part.name):
        return _by_local_account(people, matched, version)
    same = (each.evaluator_id for each in people.earlier if each.account == part.name)
    return people.known(part.name) or next(same, part.name)


def _by_local_account(people: People, matched: MatchedPart, version: Version) -> Person:
    part = matched.part
    holder, others = holder_of_account(version, people.earlier)
    if holder:
        return holder
    is_alone = sum(other.part.source is part.source for other in people.parts) == 1
    everyone = {name: id for id, name in evaluators.evaluator_names(people.study).items()}
    hinted = mentioned(part.source.stem, everyone) - others
    if is_alone and len(hinted) == 1:
        return min(hinted)
    name, copy = part.name, 1
    while people.known(name) in others:
        name = f"{part.name} ({part.source.stem[:60]}{f', {copy}' if copy > 1 else ''})"
        copy += 1
    return name


def _by_file_name(people: People, matched: MatchedPart, version: Version) -> Person | None:
    part = matched.part
    names = evaluators.evaluator_names(people.study)
    alike = (id for id in names if is_named_after(part.name, names[id]))
    known = people.known(part.name) or next(alike, None)
    advice = "Name each file after its evaluator, or merge it alone with --evaluator NAME."
    if known and is_nobodys(part.name):
        theirs = [each for each in people.earlier if each.evaluator_id == known]
        if theirs and all(each.source != version.source for each in theirs):
            return people.credited_before(version, {known}) or people.ask(
                f"{part.source.name} names no evaluator, and a file of much the same name was "
                f"credited to “{names[known]}”. Whose labels are they?",
                (names[known], _unused_name(matched)),
                advice,
            )
    if known or matched.rows[0].is_gold:
        return known or part.name
    owners = blocks.block_owners(people.study, matched.sentence_ids)
    if len(hinted := mentioned(part.name, people.team) & owners) == 1:
        return min(hinted)
    if not owners:
        return part.name
    likely = [names[id] for id in sorted(owners)]
    return people.ask(
        f"{part.source.name} has no ids or evaluator, and its sentences are all in the block "
        f"of {listed(likely)}. Whose labels are they?",
        (*likely, part.name),
        f'Say whose they are, as in --evaluator "{likely[0]}".',
    )


def _unused_name(matched: MatchedPart) -> str:
    return f"{matched.part.name[:50]} ({matched.part.file.path.resolve().parent.name[:40]})"


def person_in_blocks(people: People, matched: MatchedPart, version: Version) -> Person | None:
    part, owners = matched.part, matched.owners
    if given := people.settings.reading.evaluator:
        return _given(people, matched, given)
    if part.naming is not Naming.FILE:
        return _account_in_blocks(people, matched, version)
    if len(owners) > 1:
        return _one_or_many(people, matched, owners) if part.source.is_from_tool else BLOCK_BY_BLOCK
    [owner] = owners
    is_as_sent = part.source.timing is Timing.SEQUENCE and mentioned(
        part.source.stem, {part.name: owner}
    )
    others = mentioned(part.source.stem, people.team)
    if not others or owner in others or is_as_sent or not version.answers:
        return owner
    name, other = people.name(owner), people.name(min(others))
    return people.credited_before(version, {owner, *others}) or people.ask(
        f"{part.source.name} is the block of {name}, but it came back under the name of "
        f"{other}. Whose labels are they?",
        (name, other),
        f"If they are {name}'s, add --replace. If they are {other}'s own, merge this file "
        f'alone with --evaluator "{other}".',
        default=name if people.settings.replaces else None,
        differences=_differences(people, matched, version, owner),
    )


def _given(people: People, matched: MatchedPart, given: str) -> Person:
    """The evaluator whom the user named.

    Another's block is refused, unless it is a tool's export or the file's name has theirs.
    """
    source, owners = matched.part.source, matched.owners
    is_theirs = evaluators.find_evaluator(people.study, given) in owners
    is_plausible = source.is_from_tool or mentioned(source.stem, {given: 0})
    if not (is_plausible or (is_theirs and len(owners) == 1)):
        raise Refusal(
            f"{source.name} is from the block of {listed(map(people.name, sorted(owners)))}, "
            f"not of {given}. If the labels are {given}'s own, put that name in the file's.",
            hint="Otherwise leave out --evaluator.",
        )
    return given


def _account_in_blocks(people: People, matched: MatchedPart, version: Version) -> Person | None:
    """The evaluator behind an account.

    An account that alone labelled a block is that block's evaluator. Others keep their own labels.
    """
    name, owners = matched.part.name, matched.owners
    if not is_local(name):
        if known := people.known(name):
            return known
        if len(hinted := mentioned(name, people.team)) == 1:
            return min(hinted)

    before = _credited_to_account(people, matched, version)
    if _has_company(people, matched, version) or before - set(people.team.values()):
        return min(before) if len(before) == 1 else name
    if len(owners | before) == 1:
        return min(owners)
    return _one_or_many(people, matched, owners | before)


def _credited_to_account(people: People, matched: MatchedPart, version: Version) -> set[int]:
    """Those who got this account's earlier work. User 1 of another block may be anyone."""
    name = matched.part.name
    same = [it for it in people.earlier if name_key(it.account) == name_key(name)]
    if not is_local(name):
        return {it.evaluator_id for it in same}
    elsewhere = set(people.team.values()) - matched.owners
    return {it.evaluator_id for it in same if _overlap(it, version)} - elsewhere


def _has_company(people: People, matched: MatchedPart, version: Version) -> bool:
    """Whether another account of the same tool has worked on these blocks."""
    key = name_key(matched.part.name)
    return any(
        each.evaluator_id in matched.owners
        and name_key(each.account) not in ("", key)
        and (each.timing, each.account.isdigit()) == (version.timing, key.isdigit())
        and _overlap(each, version)
        for each in people.earlier
    ) or any(
        other.part.naming is not Naming.FILE
        and name_key(other.part.name) != key
        and (other.part.file is matched.part.file or other.part.name.isdigit() == key.isdigit())
        and other.owners & matched.owners
        and any(row.is_given for row in other.rows)
        for other in people.parts
    )


def _one_or_many(people: People, matched: MatchedPart, owners: set[int]) -> Person | None:
    names = [people.name(id) for id in sorted(owners)]
    who = f"the account “{matched.part.name}”" if matched.part.account else "one account"
    return people.ask(
        f"In {matched.part.source.name}, {who} has labelled the blocks of {listed(names)}. "
        "Whose labels are they?",
        (BLOCK_BY_BLOCK, *names),
        "If they shared the account, add --shared-account. If one person did it all, say who "
        "with --evaluator NAME.",
        default=BLOCK_BY_BLOCK if people.settings.has_shared_account else None,
    )


def _differences(
    people: People, matched: MatchedPart, version: Version, owner: int
) -> tuple[Difference, ...]:
    """Where the file would change what the study has from the block's evaluator."""
    held = {it.slot: it.answer for it in judgments_by(people.study, [owner])[owner]}
    rows = dict(zip(matched.sentence_ids, matched.rows, strict=True))
    codebook = people.settings.reading.codebook
    return tuple(
        Difference.of(rows[slot[0]].text or rows[slot[0]].id, codebook, slot, [held[slot], answer])
        for slot, answer in version.answers.items()
        if slot in held and held[slot].is_given and answer.verdict not in ("", held[slot].verdict)
    )


def _overlap(one: Version, other: Version) -> bool:
    return not one.answers.keys().isdisjoint(other.answers)


def person_key(name: str) -> str:
    """What `Ann Lee` and `Lee, Ann` have in common."""
    return _SURNAME_FIRST.sub(r"\2 \1", name_key(name))


def without_version(stem: str) -> str:
    """What `Ann`, `Ann draft` and `Copy of Ann (2)` have in common."""
    key = name_key(stem)
    return " ".join(_WORD.findall(person_key(_VERSION_MARK.sub(" ", key)))) or key


def is_named_after(stem: str, name: str) -> bool:
    """Whether a file has this evaluator's name, which may have lost its comma, as in `Lee_Ann`."""
    return without_version(stem) in (without_version(name), without_version(name.replace(",", " ")))


def is_nobodys(stem: str) -> bool:
    """Whether anyone might have called their file this, as with `labels` or `export (1)`."""
    return bool(_NOBODYS.fullmatch(without_version(stem)))


def is_local(account: str) -> bool:
    """Whether every installation of a tool has such an account, as with user 1 or `admin`."""
    return account.isdigit() or account.casefold() == "admin"


def mentioned(text: str, names: Mapping[str, int]) -> set[int]:
    """Those whose name is among the words of a file's name, a session's or an email address."""
    words = _spaced(text.partition("@")[0] if "@" in text and text not in names else text)
    found = {_spaced(name): id for name, id in names.items() if _spaced(name) in words}
    return {
        id
        for name, id in found.items()
        if any(map(str.isalpha, name)) and not any(name in other != name for other in found)
    }


def holder_of_account(version: Version, earlier: Iterable[Version]) -> tuple[int | None, set[int]]:
    """Of those who had the same local account: whose answers these continue, and who it is not.

    Two people who each installed the tool are both user 1. They are told apart by having begun
    their answers to the same sentences at different moments.
    """
    others = set()
    for other in earlier:
        if other.account == version.account:
            shared = version.steps.keys() & other.steps.keys()
            if any(version.steps[id][0].made_at == other.steps[id][0].made_at for id in shared):
                return other.evaluator_id, set()
            if shared:
                others.add(other.evaluator_id)
    return None, others


def _spaced(text: str) -> str:
    return f" {' '.join(_WORD.findall(name_key(text)))} "
