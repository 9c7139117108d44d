"""Finding debates, speeches and scenarios from what a user typed or chose."""

from collections.abc import Collection, Mapping

from core.records.debates import Side
from core.records.documents import DocumentKind
from core.records.errors import Refusal
from core.records.graph import DebateGraph
from core.records.scenarios import AS_TRAINED_NAME, DebateWork, SavedScenario
from core.records.transcripts import ListedDebate
from core.records.wording import listed
from core.study import transcripts
from core.study.debates import debate_keys, load_answers
from core.study.file import Study
from core.study.graphs import load_graph
from core.study.search import matching_documents, typed_query


def list_debates(study: Study) -> list[ListedDebate]:
    return transcripts.listed_debates(study)


def graph_of(study: Study, debate: str) -> DebateGraph:
    graph = load_graph(study, debate)
    if graph is None:
        raise no_predictions(study, debate)
    return graph


def no_predictions(study: Study, debate: str | None) -> Refusal:
    """For one debate, or for any. Running the models helps only if others can teach it."""
    sides = {key: {*load_answers(study, key).votes.values()} for key in debate_keys(study)}
    can_be_taught = any(
        len({side for other in sides if other != key for side in sides[other]}) == len(Side)
        for key in (sides if debate is None else [debate])
    )
    remedy = (
        "Run the models: `aisle predict` does."
        if can_be_taught
        else "A debate is predicted from others with votes on both sides. Import some, or ConVote "
        "(`aisle fetch convote`), and then run `aisle predict`."
    )
    lacking = "any debate" if debate is None else f"debate “{debate}”"
    return Refusal(f"{study.path} has no predictions for {lacking}. {remedy}")


def debate_of_speech(study: Study, document_id: int) -> str | None:
    return transcripts.debates_of(study, [document_id]).get(document_id)


def find_speeches(study: Study, typed: str) -> dict[int, str]:
    """The speeches that match, by document id, each with its debate."""
    found = matching_documents(study, typed_query(typed), [DocumentKind.SPEECH])
    return transcripts.debates_of(study, found)


def find_debate(study: Study, typed: str) -> str:
    return meant(typed, debate_keys(study), f"{study.path} has no debate")


def find_scenario(study: Study, work: DebateWork, name: str | None) -> SavedScenario:
    if name is None or name.casefold() == AS_TRAINED_NAME.casefold():
        return SavedScenario()
    return work.scenarios[meant(name, work.scenarios.keys(), f"{study.path} has no scenario")]


def meant(typed: str, keys: Collection[str], lack: str) -> str:
    """The key that was typed, in any letter case and with or without leading zeros.

    If the keys map to names, a name will do too.
    """

    def plain(text: str) -> str:
        return " ".join(text.casefold().split()).lstrip("0")

    if typed in keys:
        return typed
    names = keys if isinstance(keys, Mapping) else {}
    alike = [key for key in keys if plain(typed) in (plain(key), plain(names.get(key, key)))]
    if len(alike) > 1:
        raise Refusal(f"“{typed}” could be any of {listed(alike)}. Give one of these.")
    if not alike:
        raise Refusal(f"{lack} “{typed}”. It has {listed(keys) or 'none'}.")
    return alike[0]
