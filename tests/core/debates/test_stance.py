import csv
import subprocess
import sys
from dataclasses import replace

import networkx as nx
import pytest

from core.base.errors import Cancelled, Refusal
from core.debates.debate import Side
from core.debates.exports import speech_rows
from core.debates.predicting import bill_words, fit_stance, predict_stance, set_bill_words
from core.debates.stance.cut import cut_graph
from core.debates.stance.registry import STANCE_MODELS
from core.debates.store.debates import add_debate
from core.debates.store.graphs import load_graph
from core.debates.store.scenarios import load_work, store_work
from core.debates.whatif.scenarios import SavedScenario
from core.exporting import export_graph
from core.importing import import_files
from tests.core.debates.stance.made_up import corpus, debate, without_votes
from tests.stored import all_graphs


@pytest.fixture
def debates(study):
    for recorded in [*corpus(2), without_votes(debate("Forum 1", "Forum"))]:
        add_debate(study, recorded)
    return study


@pytest.fixture
def predicted(debates):
    predict_stance(debates, learn_from="Council")
    return debates


def rows_of(study, scenario=None):
    columns, rows = speech_rows(study, scenario)
    return [dict(zip(columns, row, strict=True)) for row in rows]


def pin_against_the_model(study, name):
    label = cut_graph(load_graph(study, "Council 0")).labels["Member 0"]
    work = load_work(study)
    scenario = SavedScenario(pins={"Council 0": {"Member 0": label.other}})
    store_work(study, work, replace(work, scenarios={name: scenario}))
    return label


@pytest.mark.parametrize("model", STANCE_MODELS)
def test_graphs_come_back_from_the_study_as_they_were_fitted(debates, model):
    fitted = fit_stance(debates, model, learn_from="Council")
    assert all_graphs(debates) == []

    run = predict_stance(debates, model, learn_from="Council")

    assert [load_graph(debates, it.debate) for it, _ in fitted.graphs] == [
        graph for graph, _ in fitted.graphs
    ]
    assert (run.debates, run.speakers, run.not_validated) == (3, 30, ("Forum",))
    assert "Not validated" in run.summary


def test_a_new_run_replaces_only_its_own_models_and_a_cancelled_one_nothing(predicted):
    before = all_graphs(predicted)

    def cancel(stage, done, total):
        if done:
            raise Cancelled

    with pytest.raises(Cancelled):
        predict_stance(predicted, "paper", progress=cancel)
    assert all_graphs(predicted) == before

    predict_stance(predicted, "paper")
    assert [graph.model for graph in all_graphs(predicted)] == ["paper"] * 3
    assert [load_graph(predicted, graph.debate, "tuned") for graph in before] == before
    predict_stance(predicted, "paper")
    assert predicted.value("SELECT count(*) FROM graph_nodes") == 60


def test_the_words_for_the_bill_decide_the_similarity_links(predicted):
    assert bill_words(predicted) == ("bill", "h.r.")
    assert any(graph.similarities for graph in all_graphs(predicted))

    set_bill_words(predicted, [" Draft  Law", "motion", "Motion", ""])
    predict_stance(predicted)

    assert bill_words(predicted) == ("draft law", "motion")
    assert not any(graph.similarities for graph in all_graphs(predicted))
    with pytest.raises(Refusal, match="at least one"):
        set_bill_words(predicted, [" "])


def test_a_table_in_prose_without_votes_is_predicted_from_one_with_them(study, tmp_path):
    says = {
        "yes": "I strongly support this bill, and I thank my good friend {} on day {}.",
        "no": "I must oppose this reckless bill, and I thank my good friend {} on day {}.",
    }
    seats = [("Ann Smith", "Mr Jones", "yes"), ("Bob Jones", "Ms Smith", "yes")]
    seats += [("Cy Okafor", "Dr Lund", "no"), ("Di Lund", "Mr Okafor", "no")]
    for name, keys, has_votes in ("past", "ABC", True), ("new", "D", False):
        with (tmp_path / f"{name}.csv").open("w", newline="", encoding="utf-8") as file:
            csv.writer(file).writerow(["debate", "speaker", "text", "vote"])
            csv.writer(file).writerows(
                [key, speaker, says[vote].format(friend, key), vote * has_votes]
                for key in keys
                for speaker, friend, vote in seats
            )
    import_files(study, [tmp_path / "past.csv", tmp_path / "new.csv"])

    predict_stance(study, learn_from="past")

    new = [row for row in rows_of(study) if row["debate"] == "D"]
    assert [row["predicted"] for row in new] == ["support", "support", "oppose", "oppose"]
    assert {(row["vote"], row["validation"]) for row in new} == {(None, "not validated")}
    assert sum(each.weight > 0 for each in load_graph(study, "D").references) == 4


def test_speeches_can_be_exported_before_they_are_predicted(debates):
    rows = rows_of(debates)
    assert len(rows) == 39
    assert (rows[0]["id"], rows[0]["vote"], rows[0]["predicted"]) == (
        "Council 0-0",
        "support",
        None,
    )
    assert {row["validation"] for row in rows} == {"not predicted"}


def test_a_speech_too_long_for_a_workbook_says_that_it_was_cut_short(debates):
    _, rows = speech_rows(debates, longest_text=70)
    text = next(rows)[-1]
    assert len(text) == 70
    assert text.endswith("export has the rest]")


def test_a_scenarios_label_has_a_column_of_its_own(predicted):
    label = pin_against_the_model(predicted, "What if")

    plain, with_scenario = rows_of(predicted), rows_of(predicted, "what if")

    assert "scenario" not in plain[0]
    assert (with_scenario[0]["predicted"], with_scenario[0]["scenario"]) == (label, label.other)
    assert [row["predicted"] for row in plain] == [row["predicted"] for row in with_scenario]


def test_cutting_the_exported_graph_in_networkx_gives_the_models_cost(predicted, tmp_path):
    export_graph(predicted, tmp_path / "one.graphml", "council 0")

    graph = nx.read_graphml(tmp_path / "one.graphml")
    flows = graph.to_directed()
    for id, node in graph.nodes.items():
        flows.add_edge("source", id, weight=node["for_support"])
        flows.add_edge(id, "sink", weight=node["for_opposition"])
    cut = cut_graph(load_graph(predicted, "Council 0"))
    assert graph.number_of_edges() > 0
    assert nx.maximum_flow_value(flows, "source", "sink", "weight") == pytest.approx(cut.cost)
    assert {node["speaker"]: node["predicted"] for node in graph.nodes.values()} == cut.labels


def test_all_debates_go_into_one_graph_with_their_marks(predicted, tmp_path):
    label = pin_against_the_model(predicted, "What if")

    export_graph(predicted, tmp_path / "all.GraphML", scenario="What if")

    nodes = nx.read_graphml(tmp_path / "all.GraphML").nodes
    pinned = nodes["Council 0/Member 0"]
    assert len(nodes) == 30
    assert (pinned["predicted"], pinned["scenario"], pinned["pinned"]) == (label, label.other, True)
    assert nodes["Forum 1/Member 0"]["validation"] == "not validated"


def test_a_name_with_markup_or_control_characters_gives_well_formed_xml(debates, tmp_path):
    add_debate(debates, debate('<b>&"\x0c'))
    predict_stance(debates)

    export_graph(debates, tmp_path / "odd.graphml")

    node = nx.read_graphml(tmp_path / "odd.graphml").nodes['<b>&"\ufffd/Member 0']
    assert node["vote"] == Side.SUPPORT


def test_a_graph_that_cannot_be_written_is_refused(debates, tmp_path):
    with pytest.raises(Refusal, match="aisle predict"):
        export_graph(debates, tmp_path / "early.graphml")
    predict_stance(debates)
    with pytest.raises(Refusal, match=r"with \.graphml"):
        export_graph(debates, tmp_path / "graph.csv")
    with pytest.raises(Refusal, match="no scenario"):
        export_graph(debates, tmp_path / "graph.graphml", scenario="missing")
    assert not list(tmp_path.glob("*graph*"))


@pytest.mark.parametrize("name", [None, "Council 0"])
def test_a_graph_that_was_never_predicted_asks_for_a_run(study, tmp_path, name):
    add_debate(study, debate("Council 0"))

    with pytest.raises(Refusal, match="Run the models"):
        export_graph(study, tmp_path / "graph.graphml", name)


def test_the_window_can_import_the_workflows_without_scikit_learn():
    modules = ", ".join(f"core.debates.{it}" for it in ("predicting", "exports"))
    check = f"import sys, {modules}; sys.exit('sklearn' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", check]).returncode == 0
