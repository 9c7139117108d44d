from functools import partial

import pytest

from core.base.errors import Refusal
from core.coding.judgments import Ruling
from core.coding.rounds.drawing import discard_round, draw_blocks
from core.coding.rounds.protocol import Protocol
from core.coding.store.judgments import add_ruling
from core.corpus.store import search
from core.corpus.store.documents import documents_by_key, inventory, sentence_by_key
from core.debates.debate import DebateDetails, Stance
from core.debates.editing import edit_debate
from core.debates.labelling import label_speaker
from core.debates.own_scores import add_speaker_model
from core.debates.store.debates import load_debate
from core.importing import import_files
from core.merging import merge_files
from core.models.store.runs import current_runs
from core.undoing import undo
from tests.annotator.cli.running import run, run_json
from tests.core.coding.town import ALL_PEOPLE

FERRY = "id,text\na,The ferry sailed at noon today. It was full of cars.\n"
DEBATE = (
    "debate,speaker,text,vote\n"
    "Tolls,Ann Lee,I support the toll on the bridge.,support\n"
    "Tolls,Bo Ray,I disagree with Ann Lee on this.,\n"
)


@pytest.fixture
def bring(study, tmp_path):
    def bring(content, workflow=import_files):
        (tmp_path / "table.csv").write_text(content, encoding="utf-8")
        return workflow(study, [tmp_path / "table.csv"])

    return bring


def contents(study):
    """Every row but those of the history and the settings."""
    assert study.rows("PRAGMA foreign_key_check") == []
    study.execute(
        "INSERT INTO sentence_search (sentence_search, rank) VALUES ('integrity-check', 1)"
    )
    return {
        table: sorted(map(tuple, study.rows(f"SELECT * FROM {table}")), key=repr)
        for table in set(study.table_names()) - {"history", "settings"}
    }


@pytest.mark.parametrize(
    "content",
    [
        "id,text,type,date,desk\na,The ferry sailed at noon today. It was full of cars.,news,"
        "2031-05-06,city\nb,A bus ran late.,,,\n",
        DEBATE.replace("Tolls", "Fares"),
        "debate,speaker,vote\nTolls,Ann Lee,oppose\nTolls,Bo Ray,support\n",
        "debate,motion,mover\nTolls,That tolls rise,Ann Lee\n",
        "name,party,seat\nAnn Lee,Meadow,Skerrow\n",
    ],
    ids=["articles", "debate", "votes", "details", "roster"],
)
def test_undoing_an_import_leaves_every_table_as_it_was(study, bring, content):
    bring(FERRY)
    bring(DEBATE)
    before, counts = contents(study), inventory(study)
    bring(content)
    assert contents(study) != before

    undo(study)

    assert (contents(study), inventory(study)) == (before, counts)


def test_an_earlier_import_goes_while_later_ones_stay_and_no_id_is_given_twice(study, bring):
    bring(FERRY)
    bring(DEBATE)
    bring("id,text\nb,A bus ran late.\n")
    last = sentence_by_key(study, "b:1")

    undo(study, 1)
    assert (inventory(study).sentences, search.matching_sentences(study, "ferry")) == (3, [])
    assert len(load_debate(study, "Tolls").debate.speeches) == 2
    undo(study, 3)
    assert bring(FERRY).sentences == 2
    again = sentence_by_key(study, "a:1")
    assert (again.id > last.id, again.document_id > last.document_id) == (True, True)
    assert inventory(study).sentences == 4


def test_what_a_later_import_set_stays_and_can_itself_be_undone(study, bring):
    header, row = FERRY.splitlines()
    bring(FERRY)
    bring(f"{header},type,source,desk\n{row},news,Post,city\n")
    bring(f"{header},type,page\n{row},editorial,4\n")

    def described():
        article = documents_by_key(study, ["a"])["a"]
        return article.type, article.source, article.extra

    undo(study, 2)
    assert described() == ("editorial", "", {"page": "4"})
    undo(study, 3)
    assert described() == (None, "", {})


def test_an_import_stays_until_the_work_that_rests_on_it_is_taken_back(study, bring):
    bring(FERRY)
    draw_blocks(study, Protocol(documents=1, sentences=2, overlap=None), ["Ann", "Dee"])
    bring("id,Bob,Cy\na:1,fact,mixed\n", partial(merge_files, settings=ALL_PEOPLE))
    add_ruling(study, 1, Ruling("fact"))

    with pytest.raises(Refusal, match="2 judgments, 2 drawn sentences and 1 ruling"):
        undo(study, 1)
    undo(study, 2)
    discard_round(study, 1)

    assert undo(study, 1).documents == 1
    assert study.column("SELECT evaluator FROM withdrawn_judgments") == ["Bob", "Cy"]


@pytest.mark.parametrize("work", ["check", "edited debate"])
def test_work_that_cannot_be_taken_back_is_not_asked_to_be(study, bring, work):
    bring(DEBATE)
    label_speaker(study, ("Tolls", "Ann Lee"), Stance.SUPPORT)
    if work == "check":
        label_speaker(study, ("Tolls", "Bo Ray"), Stance.OPPOSE, is_held_out=True)
    else:
        edit_debate(study, "Tolls", DebateDetails("The bridge"))

    with pytest.raises(Refusal, match=f": 1 {work}. Such work can't be taken back.*a new study"):
        undo(study)


def test_every_reference_to_what_an_undo_removes_has_the_name_that_it_looks_for(study):
    usual = {"sentences": "sentence_id", "documents": "document_id", "debates": "debate_id"}
    for table in study.table_names():
        for parent, column in study.rows(
            'SELECT "table", "from" FROM pragma_foreign_key_list(?)', [table]
        ):
            assert column == usual.get(parent, column), table


@pytest.mark.slow
def test_models_go_stale_with_an_undo_and_run_again_over_the_gap(sample, tmp_path):
    before = run_json("status", sample)["sentences"]
    for name, count in (("many", 9000), ("few", 3)):
        rows = (f"{name}{n},Boat {n} of the {name} sailed at noon.\n" for n in range(count))
        (tmp_path / f"{name}.csv").write_text("id,text\n" + "".join(rows))
        run("import", sample, tmp_path / f"{name}.csv")
    run("predict", sample)

    run("undo", sample, run_json("history", sample)["rows"][-2]["number"])

    models = run_json("models", "list", sample)["rows"]
    stale = {it["unit"]: it["stale"] for it in models if it["main"]}
    assert stale == {"sentences": True, "articles": True, "speakers": False}
    run("predict", sample)
    run("evaluate", sample, "words")
    run("export", sample, "sentences", "-o", tmp_path / "out.csv")
    assert run_json("status", sample)["sentences"] == before + 3
    assert "many" not in (tmp_path / "out.csv").read_text(encoding="utf-8").replace("many ", "")


def test_a_model_whose_speakers_have_all_gone_is_removed(study, bring):
    bring(DEBATE)
    add_speaker_model(study, "kept", {("Tolls", "Ann Lee"): 1.0})
    bring(DEBATE.replace("Tolls", "Fares").replace("toll", "fare").replace("this", "that"))
    add_speaker_model(study, "emptied", {("Fares", "Ann Lee"): 1.0})

    assert undo(study).models == ("emptied",)
    assert [run.model.name for run in current_runs(study)] == ["kept"]
