"""Finding a debate: in the list, by a speech, or by what was said."""

from core.records.documents import DocumentKind
from core.records.errors import Refusal
from core.records.graph import DebateGraph
from core.records.transcripts import ListedDebate
from core.study import transcripts
from core.study.file import Study
from core.study.graphs import load_graph
from core.study.search import matching_documents, typed_query


def list_debates(study: Study) -> list[ListedDebate]:
    return transcripts.listed_debates(study)


def graph_of(study: Study, debate: str) -> DebateGraph:
    graph = load_graph(study, debate)
    if graph is None:
        raise Refusal(
            f"Debate “{debate}” has no predictions yet. Run the models: `aisle predict` does."
        )
    return graph


def debate_of_speech(study: Study, document_id: int) -> str | None:
    return transcripts.debates_of(study, [document_id]).get(document_id)


def find_speeches(study: Study, typed: str) -> dict[int, str]:
    """The speeches that match, by document id, each with its debate."""
    found = matching_documents(study, typed_query(typed), [DocumentKind.SPEECH])
    return transcripts.debates_of(study, found)
