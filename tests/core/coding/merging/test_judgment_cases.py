"""Tables and exports in real layouts, all with made-up sentences."""

import csv
import json
import shutil
import zipfile
from collections import Counter
from pathlib import Path

import openpyxl
import pytest

from core.coding.store.judgments import current_judgments
from core.study.file import Study
from tests.annotator.cli.running import pasted, run, run_json

TABLES = Path(__file__).with_name("cases") / "judgments"
TOOLS = Path(__file__).with_name("cases") / "tools"
WORKERS = [part for n in range(3) for part in ("--evaluator-column", f"worker_{n}")]


@pytest.fixture(scope="module")
def upgraded(tmp_path_factory):
    path = Path(shutil.copy(TOOLS / "study.aisle", tmp_path_factory.mktemp("tools")))
    Study(path).close()
    return path


@pytest.fixture
def team(upgraded, tmp_path):
    """A study in which Ann and Bob each have a block of eleven sentences."""
    return Path(shutil.copy(upgraded, tmp_path))


def judgments(path):
    with Study(path) as study:
        return current_judgments(study)


def by_evaluator(path):
    return Counter(each.evaluator for each in judgments(path))


def alpha(*arguments):
    return round(run_json("agreement", *arguments)["fine"]["alpha"], 3)


def likeliest_alpha(*arguments):
    first, *_ = pasted("agreement", *arguments).values()
    return alpha(*first[1:])


def as_new_people(*command):
    return next(answer for words, answer in pasted(*command).items() if "new pe" in words)


@pytest.mark.parametrize(
    ("name", "options", "note"),
    [
        ("wide_plain.csv", [], ""),
        ("wide_with_prediction.csv", ["--model", "MACE_pred"], "“MACE_pred” is a model"),
        ("mturk.csv", [], "6 rows of work that “AssignmentStatus” marks as rejected"),
        ("wide_with_metadata.csv", WORKERS, "not read as labels: “in_test”"),
        ("figure_eight.csv", [], "3 people"),
    ],
)
def test_the_same_judgments_have_the_same_alpha_in_any_layout(name, options, note, tmp_path):
    assert alpha(TABLES / name, *options) == 0.327
    assert note in run("merge", tmp_path / "new.aisle", TABLES / name, *options).stderr
    assert alpha(tmp_path / "new.aisle") == 0.327


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("irr_raters_in_rows_R.csv", "a row for each evaluator"),
        ("qualtrics.csv", "Qualtrics export, with a row for each respondent"),
        ("wide_with_metadata.csv", "--evaluator-column"),
        ("label_studio_spans.json", "span labels"),
    ],
)
def test_a_layout_that_is_in_doubt_is_named(name, cause):
    assert cause in run("agreement", TABLES / name, status=1).stderr


def with_a_column(folder, name):
    """The plain table, with its first evaluator's labels once more under this name."""
    header, *rows = (TABLES / "wide_plain.csv").read_text().splitlines()
    lines = [f"{header},{name}", *(f"{row},{row.split(',')[-3]}" for row in rows)]
    (path := folder / "wider.csv").write_text("\n".join(lines))
    return path


@pytest.mark.parametrize("name", ["true_label", "Reconciled", "Mode", "flan-t5", "gemma-2-9b"])
def test_a_column_named_for_a_model_or_a_summary_is_asked_about(name, tmp_path):
    table = with_a_column(tmp_path, name)

    assert likeliest_alpha(table) == 0.327


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        *(
            (it, "may be “worker_0”")
            for it in ("worker_0", "worker_0.1", "worker_0 (2)", "Worker 0 v2")
        ),
        ("Gemma", "may be a model"),
        ("mine", "may be no person's column"),
    ],
)
def test_a_column_that_may_be_no_further_person_is_asked_about(name, cause, tmp_path):
    table = with_a_column(tmp_path, name)

    assert cause in run("agreement", table, status=1).stderr
    assert alpha(table, *WORKERS) == 0.327


@pytest.mark.parametrize(
    "names",
    [
        "Ann,Bob,Robert",
        "coder1,coder2,expert",
        "expert,expert.1,expert.2",
        "s20210301,s20210455,s7",
    ],
)
def test_columns_that_are_plainly_people_raise_no_question(names, tmp_path):
    _, *rows = (TABLES / "wide_plain.csv").read_text().splitlines()
    (table := tmp_path / "table.csv").write_text("\n".join([f"text,{names}", *rows]))

    assert alpha(table) == 0.327


@pytest.mark.parametrize(
    "counts",
    [
        "id,fact,negative\na,3,0\nb,1,1\nc,0,3",
        "id,yes,no,maybe\na,3,0,0\nb,1,2,\nc,0,3,0\nd,1,1,1\ne,2,1,0\nf,0,0,3",
    ],
)
def test_counts_of_each_label_are_not_taken_for_evaluators(counts, tmp_path):
    (table := tmp_path / "table.csv").write_text(counts)

    assert "how many people chose each label" in run("agreement", table, status=1).stderr


def rearranged(folder, header, rows_of):
    """The plain table's judgments, as the rows that `rows_of` makes of each text and its labels."""
    _, *rows = csv.reader((TABLES / "wide_plain.csv").read_text().splitlines())
    with (path := folder / "table.csv").open("w", newline="") as file:
        made = (row for text, *labels in rows for row in rows_of(text, *labels))
        csv.writer(file).writerows([header.split(","), *made])
    return path


@pytest.mark.parametrize(("column", "cell"), [("note", "unsure"), ("seconds", "3")])
def test_the_remarks_beside_each_evaluator_are_not_evaluators(column, cell, tmp_path):
    header = f"text,Ann,Bob,Cy,Ann {column},Bob_{column}"
    table = rearranged(tmp_path, header, lambda *row: [[*row, cell, cell]])

    assert alpha(table) == 0.327
    assert f"“Ann {column}” and “Bob_{column}”" in run("agreement", table).stderr


def test_columns_that_answer_another_question_are_asked_about(tmp_path):
    table = rearranged(tmp_path, "text,Ann,Bob,Cy,quote,checked", lambda *row: [[*row, "no", "no"]])
    people = [part for name in ("Ann", "Bob", "Cy") for part in ("--evaluator-column", name)]

    assert "“quote” and “checked”, which may" in run("agreement", table, status=1).stderr
    assert alpha(table, *people) == 0.327


def test_rows_that_answer_another_question_replace_no_label(tmp_path):
    def rows(text, *labels):
        for name, label in zip("ABC", labels, strict=True):
            yield from ([text, name, "kind", label], [text, name, "relevant", "yes"])

    table = rearranged(tmp_path, "text,coder,question,label", rows)

    assert alpha(*pasted("agreement", table)["Only “kind”"][1:]) == 0.327


def test_rows_of_agreed_labels_are_asked_about(tmp_path):
    def rows(text, *labels):
        names = "Ann Gold", "Bob", "Cy", "Majority vote"
        return [[text, *each] for each in zip(names, [*labels, labels[0]], strict=True)]

    table = rearranged(tmp_path, "text,coder,label", rows)

    assert "“Majority vote” may be agreed labels" in run("agreement", table, status=1).stderr
    assert alpha(table, "--person", "Ann Gold", "--name", "Majority vote=-") == 0.327


def test_a_file_of_agreed_labels_counts_only_apart_from_its_judgments(tmp_path):
    people = TABLES / "wide_plain.csv"
    gold = rearranged(tmp_path, "text,label", lambda text, label, *_: [[text, label]])
    gold = gold.rename(tmp_path / "Gold standard.csv")
    study = tmp_path / "new.aisle"

    assert "would inflate" in run("agreement", gold, people, status=1).stderr
    assert "would inflate" in run("merge", study, gold, people, status=1).stderr
    run("merge", study, people)
    assert "would inflate" in run("merge", study, gold, status=1).stderr
    assert alpha(study) == 0.327

    assert alpha(gold, shutil.copy(gold, tmp_path / "Ann.csv"), "--person", "*") == 1
    run("merge", tmp_path / "alone.aisle", gold)
    assert by_evaluator(tmp_path / "alone.aisle") == {"Gold standard": 6}


def test_a_row_of_totals_is_left_out_and_listed(tmp_path):
    table = tmp_path / "table.csv"
    table.write_text((TABLES / "wide_plain.csv").read_text() + "Total,6,6,6\nAgreement,,,67%")

    assert alpha(table) == 0.327
    assert "row 8, was left out: it sums up" in run("agreement", table).stderr


@pytest.mark.parametrize(("name", "again"), [("7", "7.0"), ("Ann", "\u200bAnn\u202c")])
def test_a_name_that_a_program_changed_is_the_same_evaluator(name, again, tmp_path):
    for number, each in enumerate([name, again]):
        table = tmp_path / f"part{number}.csv"
        table.write_text(f"text,evaluator,label\nFare {number} rose.,{each},fact", encoding="utf-8")
        run("merge", tmp_path / "new.aisle", table)

    assert by_evaluator(tmp_path / "new.aisle") == {name: 2}


def test_the_directions_for_tables_that_lie_on_their_side_work(tmp_path):
    table = tmp_path / "table.csv"
    table.write_text("evaluator" + (TABLES / "irr_raters_in_rows_R.csv").read_text())
    assert alpha(table) == 0.327

    _, sentences, _, *answers = (TABLES / "qualtrics.csv").read_text().splitlines()
    table.write_text("\n".join(",".join(line.split(",")[6:]) for line in [sentences, *answers]))
    run("merge", tmp_path / "new.aisle", table, "--keys")
    assert alpha(table) == alpha(tmp_path / "new.aisle") == 0.327


def test_each_sheet_is_an_evaluator_unless_one_is_chosen(tmp_path):
    book = TABLES / "sheet_per_evaluator.xlsx"
    run("merge", tmp_path / "both.aisle", book)
    run("merge", tmp_path / "one.aisle", book, "--sheet", "Bob")

    assert list(by_evaluator(tmp_path / "both.aisle")) == ["Ann", "Bob"]
    assert list(by_evaluator(tmp_path / "one.aisle")) == ["Bob"]


def test_a_workbook_names_what_was_not_read_and_batches_are_one_persons(tmp_path):
    book = openpyxl.Workbook()
    book.active.title = "Notes"
    book.active.append(["Be quick"])
    for name, rows in {
        "Batch 1": [("One.", "fact"), ("Two.", "=B2")],
        "Batch 2": [("Three.", "fact")],
        "Predictions": [("One.", "negative")],
    }.items():
        sheet = book.create_sheet(name)
        for row in [("text", "label"), *rows]:
            sheet.append(row)
    book.save(tmp_path / "Ann.xlsx")

    study, names = tmp_path / "new.aisle", ["Batch 1=Ann", "Batch 2=Ann", "Predictions=-"]
    assert "“Predictions” is a model" in pasted("merge", study, tmp_path / "Ann.xlsx")
    notes = run("merge", study, tmp_path / "Ann.xlsx", *(f"--name={it}" for it in names)).stderr

    assert by_evaluator(tmp_path / "new.aisle") == {"Ann": 2}
    assert all(word in notes for word in ("Notes", "formula without a value"))


def test_ratings_are_keys_only_on_request(tmp_path):
    study, likert = tmp_path / "new.aisle", TABLES / "likert.csv"

    assert "The digits are the labels' keys" in pasted("merge", study, likert)
    assert not study.exists()
    assert run_json("merge", study, likert, "--keys")["new"] == 6


def test_the_encoding_can_be_named(tmp_path):
    (tmp_path / "t.csv").write_bytes("text,evaluator,label\nOne.,Σοφία,fact\n".encode("cp1253"))
    run("merge", tmp_path / "new.aisle", tmp_path / "t.csv", "--encoding", "cp1253")

    assert list(by_evaluator(tmp_path / "new.aisle")) == ["Σοφία"]


@pytest.mark.parametrize("contents", ["sentences", "corrections"])
def test_aisles_own_predictions_are_refused(contents, tmp_path):
    study = shutil.copy(Path(__file__).parents[3] / "whole/format-1/study.aisle", tmp_path)
    run("export", study, contents, "-o", tmp_path / "out.csv")

    for options in ([], ["--column", "label=predicted", "--evaluator", "Me"]):
        said = run("merge", study, tmp_path / "out.csv", *options, status=1).stderr
        assert "nobody's judgments" in said


@pytest.mark.parametrize(
    "line",
    [
        {"text": "A b.", "label": [[0, 1, "fact"]], "Comments": []},
        {"text": "A b.", "spans": [{"label": "fact"}], "answer": "accept", "_task_hash": 1},
    ],
    ids=["doccano", "Prodigy"],
)
def test_other_tools_span_labels_are_refused_too(line, tmp_path):
    (tmp_path / "out.jsonl").write_text(f"{json.dumps(line)}\n" * 2)

    assert "span labels" in run("agreement", tmp_path / "out.jsonl", status=1).stderr


def test_two_members_of_a_doccano_project_are_two_evaluators(team):
    run("merge", team, TOOLS / "doccano_two_members_one_block.zip", "--person", "admin")

    assert by_evaluator(team).keys() == {"Ann", "admin"}
    assert [(it.label, it.note) for it in judgments(team) if it.note] == [
        ("fact", "hard one second")
    ]


@pytest.mark.parametrize("order", [["ann", "admin"], ["admin", "ann"]])
def test_members_files_merged_one_by_one_never_replace_each_other(team, order):
    with zipfile.ZipFile(TOOLS / "doccano_two_members_one_block.zip") as archive:
        archive.extractall(team.parent)
    run("merge", team, team.with_name(f"{order[0]}.jsonl"))
    second = ["merge", team, team.with_name(f"{order[1]}.jsonl")]

    if order[0] == "ann":
        assert run_json(*pasted(*second)["“admin” is a new person"])["changed"] == 0
        assert by_evaluator(team).keys() == {"Ann", "admin"}
    else:
        assert "neither was made from the other" in run(*second, status=1).stderr


def test_a_member_who_labelled_nothing_holds_nothing_up(team):
    said = run("merge", team, TOOLS / "doccano_approved_only.zip").stderr

    assert list(by_evaluator(team)) == ["Ann"]
    assert "bob.jsonl was passed over: it is empty" in said


def test_one_account_on_two_blocks_is_not_made_two_evaluators(team):
    export = TOOLS / "ls_one_account_both_blocks.json"

    for options in ([], ["--replace"]):
        assert "blocks of Ann and Bob" in run("merge", team, export, *options, status=1).stderr
    run("merge", team, export, "--evaluator", "Ann")
    assert list(by_evaluator(team)) == ["Ann"]


@pytest.mark.parametrize("together", [True, False])
def test_user_1_of_two_installations_is_two_people_under_any_file_names(team, together):
    files = [
        shutil.copy(TOOLS / f"ls_plain_{name}.json", team.with_name(f"project-{number}.json"))
        for number, name in enumerate(["Ann", "Bob", "Ann"])
    ]
    for some in [files] if together else [[file] for file in files]:
        run("merge", team, *some, "--person", "*")

    assert list(by_evaluator(team).values()) == [5, 5]
    assert len(run_json(*as_new_people("agreement", *files))["fine"]["evaluators"]) == 2


def test_an_export_that_is_named_after_an_evaluator_is_offered_as_theirs(team):
    files = TOOLS / "ls_plain_Ann.json", TOOLS / "ls_plain_Bob.json"
    run(*pasted("merge", team, *files)["“1” is Ann; “1” is Bob"])

    assert by_evaluator(team) == {"Ann": 5, "Bob": 5}


@pytest.mark.parametrize(
    "order", [("ls_later.json", "ls_earlier.csv"), ("ls_earlier.csv", "ls_later.json")]
)
def test_label_studios_later_answer_counts_in_any_order_and_notes_are_text(team, upgraded, order):
    alone = shutil.copy(upgraded, team.with_name("alone.aisle"))
    run("merge", alone, TOOLS / "ls_later.json")
    for name in order:
        run("merge", team, TOOLS / name)

    def said(path):
        return [(it.sentence_id, it.evaluator, it.label, it.note) for it in judgments(path)]

    assert said(team) == said(alone)
    assert {note for *_, note in said(team)} == {"", "n1 n2", "solo"}


def test_prodigys_sittings_are_not_evaluators(team):
    run("merge", team, TOOLS / "prodigy_two_sittings.jsonl")

    assert list(by_evaluator(team)) == ["Ann"]


def test_one_session_in_two_of_prodigys_datasets_is_offered_as_one_person(tmp_path):
    sessions = ["part1-dee", "part2-dee", "part2-eve"]
    task = {"accept": ["fact"], "answer": "accept"}
    lines = (json.dumps(task | {"text": f"By {it}.", "_session_id": it}) for it in sessions)
    (tmp_path / "out.jsonl").write_text("\n".join(lines))
    run(
        *pasted("merge", tmp_path / "new.aisle", tmp_path / "out.jsonl")["“part2-dee” is part1-dee"]
    )

    assert by_evaluator(tmp_path / "new.aisle") == {"part1-dee": 2, "part2-eve": 1}


def test_a_dry_run_does_not_even_upgrade_the_study(tmp_path):
    study = Path(shutil.copy(TOOLS / "study.aisle", tmp_path))

    assert run_json("merge", study, TOOLS / "ls_later.json", "--dry-run")["new"] == 8  # and a skip
    assert study.read_bytes() == (TOOLS / "study.aisle").read_bytes()


def test_a_sheet_saved_with_two_separators_is_refused_with_that_cause(team):
    assert "semicolon" in run("merge", team, TOOLS / "semicolon_excel.csv", status=1).stderr


def test_packets_for_doccano_have_the_column_that_it_looks_for(team):
    run("packets", team, team.with_name("out"), "--format", "jsonl")
    lines = (team.with_name("out") / "Ann.jsonl").read_text(encoding="utf-8").splitlines()

    assert {json.loads(line)["label"] for line in lines} == {""}
    assert run_json("merge", team, team.with_name("out"))["new"] == 0
