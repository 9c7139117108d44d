"""Finding the evaluator of rows whose ids come from someone's block."""

from core.annotation.names import (
    is_local,
    mentioned,
)
from core.exchange.judgment_rows import Naming
from core.records.errors import Refusal
from core.records.merges import Difference
from core.records.rounds import name_key
from core.records.versions import Timing, Version
from core.records.wording import listed
from core.study import evaluators
from core.study.merged_work import judgments_by
from core.workflows.annotation.attribution.people import BLOCK_BY_BLOCK, People, Person
from core.workflows.annotation.matching import MatchedPart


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
    held = {it.sentence_id: it.answer for it in judgments_by(people.study, [owner])[owner]}
    texts = dict(zip(matched.sentence_ids, matched.rows, strict=True))
    return tuple(
        Difference(texts[id].text or texts[id].id, (held[id].verdict, answer.verdict))
        for id, answer in version.answers.items()
        if id in held and held[id].is_given and answer.verdict not in ("", held[id].verdict)
    )


def _overlap(one: Version, other: Version) -> bool:
    return not one.answers.keys().isdisjoint(other.answers)
