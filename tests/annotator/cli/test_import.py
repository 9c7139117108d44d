import pytest

from core.corpus.imports import ImportSettings
from core.importing import preview_file
from core.study.file import Study
from tests.annotator.cli.running import pasted, run, run_json
from tests.core.corpus.corpora import write

ARTICLES = "Art;date;Inhalt\nOp-Ed;01/02/2024;It is bad.\nBlog;;It is new.\nOp-Ed;;\n"
DEBATE = "debate,speaker,text\nLevy,Ms Cho,No.\nLevy,Lee,Ms Cho errs.\nLevy,CHO,I don't.\n"


def test_columns_types_and_dates_are_named_and_the_rest_is_listed(tmp_path):
    study, table = tmp_path / "new.aisle", write(tmp_path / "a.csv", ARTICLES)
    options = "--column=text=Inhalt", "--column=type=Art", "--map=Op-Ed=editorial"
    result = run("import", study, table, *options, "--dates=day-first")

    assert result.stdout == "Imported 2 articles, with 2 sentences. Left out: 1.\n"
    assert f"{table}, row 4" in result.stderr
    assert "“Blog”" in result.stderr
    assert "--map" in result.stderr
    with Study(study) as opened:
        stored = [tuple(row) for row in opened.rows("SELECT type, date FROM documents")]
    assert stored == [("editorial", "2024-02-01"), (None, "")]


def test_a_refused_import_leaves_no_new_study_behind(tmp_path):
    table = write(tmp_path / "a.csv", ARTICLES)
    result = run("import", tmp_path / "new.aisle", table, status=1)

    assert "--column text=" in result.stderr
    assert list(tmp_path.iterdir()) == [table]


def test_a_dry_run_shows_the_name_matches_and_makes_no_study(tmp_path):
    table = write(tmp_path / "d.csv", DEBATE)
    result = run("import", tmp_path / "new.aisle", table, "--dry-run")

    assert "Levy: Ms Cho, also written “CHO”; mentioned as “Ms Cho”" in result.stdout
    assert list(tmp_path.iterdir()) == [table]


def test_json_gives_the_counts_and_every_row_left_out(tmp_path):
    table = write(tmp_path / "d.csv", DEBATE + "Levy,Lee,\n")
    printed = run_json("import", tmp_path / "new.aisle", table)

    assert (printed["debates"], printed["speeches"], printed["articles"]) == (1, 3, 0)
    assert printed["left_out"] == [{"place": f"{table}, row 5", "cause": "no text"}]


def test_a_folder_in_place_of_the_study_is_called_one(tmp_path):
    assert "is a folder" in run("import", tmp_path, tmp_path / "a.csv", status=1).stderr


def test_an_import_shows_a_few_name_matches_and_counts_the_rest(tmp_path):
    rows = "".join(f"Levy {n},{name},Yes.\n" for n in range(8) for name in ("Ms Cho", "CHO"))
    table = write(tmp_path / "d.csv", f"debate,speaker,text\n{rows}")

    assert "and 3 more\nImported" in run("import", tmp_path / "new.aisle", table).stdout


def stored(study, query):
    with Study(study) as opened:
        return opened.column(query)


@pytest.mark.parametrize(
    ("table", "query", "readings"),
    [
        ("content,body\nShort.,Long.\n", "SELECT text FROM documents", [["Long."], ["Short."]]),
        (
            "text,date\nA.,30/06/2024\nB.,01/02/2024\nC.,6/30/2024\n",
            "SELECT date FROM documents WHERE text = 'B.'",
            [["2024-02-01"], ["2024-01-02"]],
        ),
        (
            "debate,speaker,text,vote\nLevy,Cho,No.,l'un = oui\n",
            "SELECT vote FROM speakers",
            [["support"], ["oppose"], [None]],
        ),
    ],
)
def test_each_printed_answer_works_when_pasted(tmp_path, table, query, readings):
    study, found = tmp_path / "s.aisle", []
    for command in pasted("import", study, write(tmp_path / "a b.csv", table)).values():
        run(*command)
        found.append(stored(study, query))
        study.unlink()
    assert found == readings


def test_dates_that_show_their_order_too_late_are_asked_about(tmp_path, monkeypatch):
    monkeypatch.setattr("core.corpus.readers.article_tables._CHARACTERS_AHEAD", 10)
    table = write(tmp_path / "a.csv", "text,date\nA.,01/02/2024\nB.,13/02/2024\n")
    run(*pasted("import", tmp_path / "s.aisle", table)["It is 2024-02-01, day-first"])

    assert stored(tmp_path / "s.aisle", "SELECT date FROM documents") == [
        "2024-02-01",
        "2024-02-13",
    ]


def test_a_dry_run_says_what_the_import_then_does_and_changes_nothing(tmp_path):
    study, table = tmp_path / "s.aisle", write(tmp_path / "a.csv", "id,text\n1,One.\n")
    run("import", study, table, write(tmp_path / "d.csv", DEBATE))
    before = study.read_bytes()
    write(table, "id,text,type\n1,One.,news\n2,Two.,\n")
    trial = run_json("import", study, table, "--dry-run")

    assert study.read_bytes() == before
    assert (trial["articles"], trial["updated"]) == (1, 1)
    assert trial == run_json("import", study, table)

    revised = write(tmp_path / "revised.csv", DEBATE.replace("No.", "Yes."))
    assert "with other speeches" in run("import", study, revised, "--dry-run", status=1).stderr
    with Study(study) as opened:
        assert "with other speeches" in preview_file(opened, revised, ImportSettings()).refusal


def test_two_corpora_may_number_their_debates_alike(tmp_path):
    study = tmp_path / "s.aisle"
    for name in ("house", "commons"):
        table = write(tmp_path / f"{name}.csv", f"debate,speaker,text\n102,Cho,In the {name}.\n")
        result = run("import", study, table)
    assert "“102 (commons)”" in result.stderr
    assert run_json("import", study, table)["unchanged"] == 1

    votes = write(tmp_path / "votes.csv", "debate,speaker,vote\n102,Cho,aye\n")
    answers, query = pasted("import", study, votes), "SELECT vote FROM speakers ORDER BY debate_id"
    run(*answers["That of commons"])
    assert stored(study, query) == [None, "support"]
    run(*answers["That of house"])
    assert stored(study, query) == ["support", "support"]
