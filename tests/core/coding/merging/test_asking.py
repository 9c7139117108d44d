"""A guess never changes a figure: a table gives the right one, or a question whose answers work."""

import csv
import json
import random
import re
from itertools import product

import krippendorff
import numpy as np
import pytest
from click.testing import CliRunner

from annotator.cli.main import aisle
from tests.annotator.cli.running import pasted, run, run_json
from tests.core.coding.merging.test_judgment_cases import TABLES, alpha, by_evaluator
from tests.core.coding.town import read_sheet


@pytest.fixture
def write(tmp_path):
    def write(content, name="table.csv"):
        (tmp_path / name).write_text(content, "utf-8")
        return tmp_path / name

    return write


def alphas(command):
    return [round(each["alpha"], 3) for each in run_json(*command)["questions"]]


@pytest.mark.parametrize(
    ("name", "right", "sentences"),
    [
        ("numbered_judgments.csv", 0.531, 8),
        ("mturk_batch.csv", 0.531, 8),
        ("prodigy_yes_no.jsonl", 0.531, 8),
        ("argilla.json", 0.531, 8),
        ("coders.dta", 0.531, 8),
        ("several_labels", 1, 4),
        ("scale.csv", 0.403, 10),
    ],
)
def test_one_sensible_reading_needs_no_option(name, right, sentences):
    found = run_json("agreement", TABLES / name)["fine"]

    assert (round(found["alpha"], 3), found["items"]) == (right, sentences)


@pytest.mark.parametrize(
    ("name", "people"),
    [
        ("prodigy_hyphens.jsonl", "3 people (anne-marie, bob and jean-marie), 1 question and 40"),
        ("label_studio_storage", "2 people (p1@example.org and p2@example.org)"),
    ],
)
def test_what_was_read_is_said_first(name, people):
    assert run("agreement", TABLES / name).stderr.startswith(f"Read {people}")


@pytest.mark.parametrize(
    ("name", "words", "right"),
    [
        ("unlucky_name.csv", "“Tom Bayes” is a new person", [0.426]),
        ("two_questions_wide.csv", "The questions are “tone” and “blame”", [1, 1]),
        ("sheet_per_person", "The questions are “conflict”, “blame” and “economy”", [1, 1, 1]),
        ("sheet_per_person", "The labels are in “conflict”", [1]),
        ("missing_code.csv", "Yes, it is no label", [1]),
        ("surname_first", "“Lee, Ann” is Lee_Ann", [0.18]),
    ],
)
def test_two_readings_lead_to_a_question(name, words, right):
    assert alphas(pasted("agreement", TABLES / name)[words]) == right


AGREED = ["1,1", "2,2", "1,1", "2,2", "1,1", "2,2"]
"""Ann's labels and Bob's, so that any other figure than 1 comes of a misreading."""


def wide(header, cells):
    return "\n".join(
        [header, *(cells.format(n=n, half=n // 3 + 1, both=it) for n, it in enumerate(AGREED))]
    )


def long(header, cells):
    rows = [(n, name, it[0]) for n, it in enumerate(AGREED) for name in ("Ann", "Bob")]
    lines = (
        cells.format(row=row, n=n, half=n // 3, third=n % 3, who=name, label=label)
        for row, (n, name, label) in enumerate(rows)
    )
    return "\n".join([header, *lines])


@pytest.mark.parametrize(
    "content",
    [
        long("article_id,coder,label", "{n},{who},{label}"),
        long("id,tweet_id,coder,label", "{row},{n},{who},{label}"),
        long("case,coder,tone", "{n},{who},{label}"),
        wide("doc_id,Ann,Bob", "{half},{both}"),
    ],
)
def test_an_id_by_another_name_needs_no_option(write, content):
    fine = run_json("agreement", write(content))["fine"]

    assert (fine["alpha"], fine["items"]) == (1, 6)


@pytest.mark.parametrize(
    "content",
    [
        wide("id,wave,Ann,Bob", "{n},{half},{both}"),
        wide("id,tone_Ann,tone_Bob,topic_Ann,topic_Bob", "{n},{both},{both}"),
        wide("id,ToneAnn,ToneBob,FrameAnn,FrameBob", "{n},{both},{both}"),
        wide("id,Ann,Bob", "{n},{both}") + "\n9,1,#NULL!",
        long("doc_id,sent_id,coder,label", "{half},{third},{who},{label}"),
        long("id,coder,question,label", "{n},{who},a,{label}\n{n},{who},b,{half}"),
        long("Artikel,Codierer,label", "{n},{who},{label}"),
    ],
)
def test_the_first_reading_that_is_offered_is_the_likely_one(write, content):
    first, *_ = pasted("agreement", write(content)).values()

    assert {(it["alpha"], it["items"]) for it in run_json(*first)["questions"]} == {(1, 6)}


@pytest.mark.parametrize("one", ["anger", "Anger", "Personal attack"])
@pytest.mark.parametrize("labels", ["10", ("pro", "con")])
def test_one_persons_questions_are_not_taken_for_a_team_that_disagrees(write, one, labels):
    table = write("id,{2},Fear\n1,{0},{1}\n2,{1},{1}\n3,{1},{0}\n4,{0},{0}\n".format(*labels, one))

    assert f"The questions are “{one}” and “Fear”" in pasted("agreement", table)


@pytest.mark.parametrize("rows", [3, 30])
@pytest.mark.parametrize("labels", ["01", ("pro", "con"), ("positive", "negative")])
@pytest.mark.parametrize(
    "header",
    [
        *("Wut,Ekel", "Trump,Biden", "Hillary Clinton,Donald Trump", "EU,US", "F1,F2", "愤怒,恐惧"),
        *("Human rights,Expert quoted", "Ann_anger,Ann_fear", "Frame A,Frame B", "Joy,Hope"),
    ],
)
def test_columns_not_named_like_people_may_be_questions_however_they_agree(
    write, header, labels, rows
):
    table = write(f"id,{header}" + "".join(f"\n{n}" + f",{labels[n % 2]}" * 2 for n in range(rows)))
    answers, both = pasted("agreement", table), "“{}” and “{}”".format(*header.split(","))

    assert f"The questions are {both}" in answers
    assert alphas(answers[f"The evaluators are {both}"]) == [1]


@pytest.mark.parametrize(
    "header",
    [
        *("Ann,Bob", "Jörg,Ayşe", "anne-marie,Bob K.", "Coder A,Coder B", "rater1,rater2", "A,B"),
        *("tone_Ann,tone_Bob", "ToneCoder1,ToneCoder2", "a@example.org,b@example.org"),
    ],
)
def test_columns_named_like_people_are_people_however_they_disagree(write, header):
    one, other = [n % 2 for n in range(30)], [int(n % 5 < 2) for n in range(30)]
    rows = "".join(f"\n{n},{one[n]},{other[n]}" for n in range(30))

    right = krippendorff.alpha([one, other], level_of_measurement="nominal")
    assert alphas(["agreement", write(f"id,{header}{rows}")]) == [round(right, 3)]


def test_any_name_is_a_persons_if_the_user_says_so_or_the_labels_are_aisles_own(write):
    table = write("id,Okafor,Nakamura\n1,up,up\n2,down,down\n")
    for said in (["--person=*"], ["--person=Okafor", "--name=Nakamura=Ken"]):
        assert alphas(["agreement", table, *said]) == [1]

    assert alphas(["agreement", write("id,Okafor,Nakamura\n1,fact,fact\n2,mixed,mixed\n")]) == [1]


@pytest.mark.parametrize(
    "cell", ['"[""{0}"", ""{0}""]"', "\"['{0}', '{0}']\"", "{0};{0}", "{0}|{0}"]
)
def test_several_peoples_labels_in_one_cell_are_refused(write, cell):
    table = write("id,labels\n" + "\n".join(f"{it},{cell.format(it)}" for it in ("up", "down")))

    assert "several people's labels in one cell" in run("agreement", table, status=1).stderr


@pytest.mark.parametrize(
    "header",
    [
        "id,tone,,blame,\n,Ann,Bob,Ann,Bob",
        ",tone,,blame,\nid,Ann,Bob,Ann,Bob",
        "id,a,b,c,d\nItem,First coder,Second coder,Third coder,Fourth coder",
    ],
)
def test_two_header_rows_are_refused(write, header):
    table = write(header + "".join(f"\n{n}" + f",{n % 2}" * 4 for n in range(12)))

    assert "two header rows" in run("agreement", table, status=1).stderr


@pytest.mark.parametrize("are_in_json", [False, True])
def test_a_forms_radio_buttons_are_one_question(write, are_in_json):
    lines = []
    for n, who in product(range(6), "ab"):
        buttons = {it: place == n % 3 for place, it in enumerate(["up", "flat", "down", "odd"])}
        cells = {f"Answer.tone.{name}": str(it).lower() for name, it in buttons.items()}
        if are_in_json:
            cells = {"Answer.taskAnswers": json.dumps([{"tone": buttons}])}
        lines.append(json.dumps({"HITId": n, "WorkerId": who} | cells))
    fine = run_json("agreement", write("\n".join(lines), "batch.jsonl"))["fine"]

    assert (fine["alpha"], {*fine["per_label"]}) == (1, {"up", "flat", "down"})


def test_beside_only_one_label_an_empty_cell_may_be_the_other(write):
    ann, bob = [0, 1, 0, 1, 1, 0, 1, 0], [0, 1, 0, 1, 0, 0, 1, 1]
    rows = (f"\n{n},{'x' * a},{'x' * b}" for n, (a, b) in enumerate(zip(ann, bob, strict=True)))
    answers = pasted("agreement", write("id,Ann,Bob" + "".join(rows)))

    right = krippendorff.alpha([ann, bob], level_of_measurement="nominal")
    assert alphas(answers["It means no"]) == [round(right, 3)]
    assert run_json(*answers["No answer was given"])["fine"]["items"] == 3


def test_work_that_is_only_unfinished_raises_no_question(write):
    table = write("id,Ann,Bob\n1,x,x\n2,x,x\n3,x,\n4,,\n5,,\n")

    assert run_json("agreement", table)["fine"]["items"] == 2


def test_files_of_one_name_may_be_in_their_evaluators_folders(write, tmp_path):
    for name in ("Ann", "Bob"):
        (tmp_path / name).mkdir()
        write("id,label\n1,yes\n2,no\n", f"{name}/week.csv")

    assert alphas(pasted("agreement", tmp_path)["The evaluators are “Ann” and “Bob”"]) == [1]


def test_nobody_is_offered_to_leave_out_every_label(write, tmp_path):
    table = write("text,label\nOne.,OBJ\nTwo.,SUBJ\n")

    assert "=-" not in run("merge", tmp_path / "new.aisle", table, status=1).stderr


def test_batches_that_are_each_numbered_from_zero_can_be_kept_apart():
    apart, *versions = pasted("agreement", TABLES / "two_batches").values()

    assert run_json(*apart)["fine"]["items"] == 40
    assert [alphas(it) for it in versions] == [[0.511], [1]]


def test_numbers_come_with_the_way_to_a_scale():
    assert "--scale ordinal" in run("agreement", TABLES / "scale.csv").stderr
    assert alpha(TABLES / "scale.csv", "--scale", "ordinal") == 0.867


@pytest.mark.parametrize("mark", ["<no annotation>", "-99", "999", "missing", "?"])
def test_a_value_that_may_mean_missing_is_asked_about(write, mark):
    table = write(f"id,Ann,Bob\n1,1,1\n2,0,0\n3,1,{mark}\n")

    assert [run_json(*it)["fine"]["items"] for it in pasted("agreement", table).values()] == [2, 3]


def with_gaps(labels, gap):
    """Ann and Bob agree on each label, and each has one gap where the other has none."""
    pairs = [*zip(labels, labels, strict=True), (gap, labels[0]), (labels[-1], gap)] * 2
    return "id,Ann,Bob" + "".join(f"\n{n},{a},{b}" for n, (a, b) in enumerate(pairs))


@pytest.mark.parametrize(
    ("labels", "gap"),
    [
        *(("12345", gap) for gap in (0, -1, 8, 9, -9)),
        *(("123", 0), ("24", 0), ("1234567", 9), ("012", -1), (("up", "down"), 0)),
        (("-2", "-1", "0", "1", "2"), -9),
    ],
)
def test_a_number_apart_from_the_scale_may_mean_missing(write, labels, gap):
    gaps, values = pasted("agreement", write(with_gaps(labels, gap))).values()

    assert alphas(gaps) == [1] != alphas(values)


@pytest.mark.parametrize("labels", ["01", "012", "123456789", range(-1, 2), range(-9, 10)])
def test_a_scale_without_a_gap_raises_no_question(write, labels):
    rows = "".join(f"\n{n},{it},{it}" for n, it in enumerate([*labels] * 2))

    assert alphas(["agreement", write(f"id,Ann,Bob{rows}")]) == [1]


def test_a_zero_is_missing_in_one_question_and_a_label_in_another(write):
    rows = "1,1,1,0,0\n2,5,5,1,1\n3,0,4,0,1\n4,3,99,0,0"
    table = write(f"id,tone_Ann,tone_Bob,blame_Ann,blame_Bob\n{rows}")
    command = ["agreement", table, "--question=tone", "--question=blame"]
    for _code in (99, 0):
        command = pasted(*command)["Yes, it is no label"]

    blame = krippendorff.alpha([[0, 1, 0, 0], [0, 1, 1, 0]], level_of_measurement="nominal")
    assert alphas(command) == [1, round(blame, 3)]


@pytest.mark.parametrize("mark", "|#,")
def test_a_cell_that_may_hold_several_labels_is_asked_about(write, mark):
    table = write(f'id,Ann,Bob\n1,"a{mark}b","b{mark}a"\n2,c,c\n3,a,a\n')

    several, one = (alphas(it) for it in pasted("agreement", table).values())
    assert several == [1] != one


@pytest.mark.parametrize("case", sorted(TABLES.iterdir()), ids=lambda path: path.name)
@pytest.mark.parametrize("verb", ["agreement", "merge"])
def test_every_printed_command_works_or_asks_the_next_question(case, verb, tmp_path):
    def follow(command, depth=0):
        result = CliRunner().invoke(aisle, command, catch_exceptions=False)
        if "\n  aisle " not in result.output:
            # Without texts there is nothing to add to a study, and the first refusal says so.
            assert result.exit_code == 0 or not depth or "has no text" in result.output
            return
        assert depth < 2
        for answer in list(pasted(*command).values())[: 1 if depth else None]:
            follow(answer, depth + 1)

    study = [str(tmp_path / "new.aisle"), "--dry-run"] * (verb == "merge")
    follow([verb, *study, str(case)])


@pytest.mark.parametrize("name", ["Sonnet", "o3", "Kimi", "Dee", "Lee, Ann"])
def test_a_new_name_in_a_team_is_confirmed_as_a_person_a_model_or_someone_known(write, name):
    study = write("text,Ann Lee,Bob\nOne.,fact,fact\n").with_name("team.aisle")
    run("merge", study, study.with_name("table.csv"))
    table = write(f'text,"{name}"\nTwo.,fact\n', "more.csv")
    answers = pasted("merge", study, table)

    for meant, team in {"a new person": 3, "a model": 2, "Ann Lee": 2, "left out": 2}.items():
        merged = run_json(*answers[f"“{name}” is {meant}"])
        assert (len(by_evaluator(study)), bool(merged["models"])) == (team, meant == "a model")
        run("undo", study)


def test_a_mapping_is_remembered_for_the_same_columns_until_its_merge_is_undone(write, tmp_path):
    study, told = (
        tmp_path / "new.aisle",
        ["--column=text=Satz", "--column=label=Was", "--map=F=fact"],
    )
    run("merge", study, write("Satz,coder,Was\nEins.,Ann,F\n"), *told)
    again = write("coder,Was,Satz\nAnn,F,Zwei.\n", "again.csv")

    assert "Read as in merge 1" in run("merge", study, again).stderr
    assert run_json("merge", study, again, "--map=F=mixed")["changed"] == 1
    for _ in range(3):
        run("undo", study)
    run("merge", study, again, status=1)


def test_a_short_sentence_is_found_however_many_others_have_its_words(write, tmp_path):
    articles = "text\n" + "".join(f"Ferry {n} is good.\n" for n in range(150)) + "Good.\n"
    run("import", study := tmp_path / "new.aisle", write(articles, "articles.csv"))

    assert run_json("merge", study, write("text,Ann\nGood.,fact\n"))["added_sentences"] == 0


def test_a_tables_other_columns_are_kept(write, tmp_path):
    table = write(
        "text,coder,label,source,topic,sure\nOne.,Ann,fact,Sun,tax,1\nOne.,Bob,fact,Sun,tax,0\n"
    )
    run("merge", study := tmp_path / "new.aisle", table)
    for contents in ("coded", "judgments"):
        run("export", study, contents, "-o", tmp_path / f"{contents}.csv")

    [coded] = read_sheet(tmp_path / "coded.csv")
    assert (coded["source"], coded["topic"], "sure" in coded) == ("Sun", "tax", False)
    assert [row["merged.sure"] for row in read_sheet(tmp_path / "judgments.csv")] == ["1", "0"]
    run("export", study, "judgments", "--pseudonyms", "-o", tmp_path / "public.csv")
    assert "merged.sure" not in read_sheet(tmp_path / "public.csv")[0]


def test_argillas_flat_export_leaves_out_drafts(write):
    records = [
        {"text": text, "tone.responses": ["up", second, "up"], "tone.responses.users": [*"abc"]}
        | {"tone.responses.status": ["submitted", "submitted", "draft"]}
        for text, second in [("One.", "up"), ("Two.", "down")]
    ]
    fine = run_json("agreement", write(json.dumps(records), "out.json"))["fine"]

    assert (fine["judgments"], fine["observed"]) == (4, 0.5)


NAMES = [
    *("Ann", "ann 2", "Ann final", "Lee, Ann", "Tom Bayes", "Sonnet", "gpt-4", "Gold", "Majority"),
    *("judge", "User", "label", "Class", "note", "Comments", "source", "Title", "Date", "id", "No"),
    *("Unit", "seconds", "document", "question", "Before", "After", "Headline", "Total", "fact"),
    *("1", "2", "007", "coder1", "coder2", "tone_Ann", "Q1", "Status", "reject", "李", "😀", "a=b"),
    *("-x", "NA", "admin", "Sentence", "Data", "Unnamed: 0", "column 3", "answer", "predicted"),
]


@pytest.mark.parametrize("seed", range(80))
def test_names_and_order_never_change_the_figure_unless_aisle_asks(seed, tmp_path):
    chance = random.Random(seed)
    team = chance.sample(NAMES, 3)
    labels = chance.choice([["fact", "positive", "negative"], ["yes", "no"], ["0", "1", "2"]])
    truth = [chance.choice(labels) for _ in range(12)]
    given = [[it if chance.random() < 0.7 else chance.choice(labels) for it in truth] for _ in team]
    texts = [f"Ferry {number} sailed." for number in range(12)]
    header, rows = ["text", *team], list(zip(texts, *given, strict=True))
    if seed % 3 == 0:
        header = ["text", "evaluator", "label"]
        rows = [(row[0], *each) for row in rows for each in zip(team, row[1:], strict=True)]
    order = chance.sample(range(len(header)), len(header))
    with (path := tmp_path / "table.csv").open("w", encoding="utf-8", newline="") as file:
        shuffled = [header, *chance.sample(rows, len(rows))]
        csv.writer(file).writerows([row[place] for place in order] for row in shuffled)
    coded = np.array([[labels.index(it) for it in theirs] for theirs in given])
    right = krippendorff.alpha(coded, level_of_measurement="nominal")

    result = CliRunner().invoke(aisle, ["agreement", str(path), "--json"], catch_exceptions=False)

    if result.exit_code:
        assert re.search(r"\n  aisle |two columns called", result.output), team
    else:
        assert json.loads(result.stdout)["fine"]["alpha"] == pytest.approx(right), team
