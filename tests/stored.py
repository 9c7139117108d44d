"""All that a study holds of one kind, for tests and benchmarks to compare."""

from core.corpus.store.documents import sentences_by_id
from core.debates.store.debates import debate_keys
from core.debates.store.graphs import load_graph


def all_sentences(study):
    ids = study.column("SELECT id FROM sentences ORDER BY id")
    found = sentences_by_id(study, ids)
    return [found[id] for id in ids]


def all_graphs(study):
    return [graph for key in debate_keys(study) if (graph := load_graph(study, key))]
