"""Finding the evaluator of rows that have no ids from a block."""

from core.annotation.names import (
    holder_of_account,
    is_local,
    is_named_after,
    is_nobodys,
    mentioned,
)
from core.exchange.judgment_rows import Naming
from core.records.versions import Version
from core.records.wording import listed
from core.study import blocks, evaluators
from core.workflows.annotation.attribution.people import People, Person
from core.workflows.annotation.matching import MatchedPart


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
