"""The rules of the layout that import-linter can't state."""

import re

import grimp
import networkx

from tests.conftest import PROJECT

RUNS_SQL = re.compile(r"\b(study|file)\.(execute|execute_many|insert|rows|stream|column|value)\(")


def test_no_module_imports_itself_by_way_of_others():
    """Imports inside a function count too."""
    graph = grimp.build_graph("core", "annotator", cache_dir=None)
    imports = networkx.DiGraph(
        {it: graph.find_modules_directly_imported_by(it) for it in graph.modules}
    )

    assert imports.number_of_edges() > 1000
    assert [it for it in networkx.strongly_connected_components(imports) if len(it) > 1] == []


def test_only_the_study_file_and_the_stores_run_sql():
    sources = (path for top in ("core", "annotator") for path in (PROJECT / top).rglob("*.py"))
    with_sql = [it for it in sources if RUNS_SQL.search(it.read_text(encoding="utf-8"))]

    assert {it.parent.name for it in with_sql} == {"store", "study"}
