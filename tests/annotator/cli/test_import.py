from core.study.file import Study
from tests.annotator.cli.running import run, run_json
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
