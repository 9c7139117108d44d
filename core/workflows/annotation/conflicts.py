"""Putting the differences between versions of someone's work to the researcher."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from core.annotation.versions import Decision, Effect
from core.records.merges import THE_STUDY, Conflict, Difference
from core.records.versions import KEEP_THE_STUDYS, Work
from core.records.wording import counted, listed
from core.study.documents import sentences_by_id
from core.study.file import Study


def version_conflicts(
    study: Study, name: str, work: Work, decisions: Sequence[Decision], choices: Mapping[str, str]
) -> Iterator[tuple[Conflict, dict[int, int]]]:
    """Each conflict, with the version that was chosen for each of its sentences, if one was.

    An older version is a conflict too, but one that is settled for the study unless told otherwise.
    """
    groups = defaultdict(list)
    for decision in decisions:
        if decision.effect is Effect.CONFLICT or decision.effect is Effect.OLDER:
            groups[decision.effect, tuple(decision.versions)].append(decision)

    for (effect, indexes), group in groups.items():
        versions = [work.versions[index] for index in indexes]
        sides = {version.source: index for version, index in zip(versions, indexes, strict=True)}
        has_study = len(indexes) == 1 or any(decision.held.is_given for decision in group)
        if has_study:
            sides = {THE_STUDY: KEEP_THE_STUDYS} | sides
        texts = sentences_by_id(study, (decision.sentence_id for decision in group))
        differences = (
            Difference(
                texts[id].text,
                (held.verdict,) * has_study + tuple(it.answers[id].verdict for it in versions),
            )
            for id, _, _, held, _ in group
        )
        sources = [version.source for version in versions]
        question, advice = _wording(effect, name, sources, counted(len(group), "sentence"))
        chosen = choices.get(question)
        picks = {each.sentence_id: sides[chosen] for each in group} if chosen in sides else {}
        if not picks:
            chosen = THE_STUDY if effect is Effect.OLDER else None
        options = tuple(sides)
        yield Conflict(question, options, chosen, advice, True, options, tuple(differences)), picks


def _wording(effect: Effect, name: str, sources: Sequence[str], extent: str) -> tuple[str, str]:
    """The question, and how to answer it on the command line."""
    if len(sources) > 1:
        return (
            f"{listed(sources)} are versions of the work of {name} that conflict on {extent}. "
            "Which counts?",
            "Merge only the one that counts.",
        )
    if effect is Effect.OLDER:
        return (
            f"{sources[0]} is an earlier version of the work of {name}, and differs from the "
            f"study on {extent}. Which counts?",
            "The study's labels were kept. To make this file count, merge it with --replace.",
        )
    return (
        f"{sources[0]} and the study have versions of the work of {name} that conflict on "
        f"{extent}, and neither was made from the other. Which counts?",
        "To make this file count, add --replace. To keep the study's, leave the file out.",
    )
