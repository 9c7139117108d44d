import json
import math

import pytest

from core.coding.rounds.team import close_round
from core.corpus.store.documents import sentence_by_key
from core.models.predicting import explain_sentence
from core.models.runs import ModelChoice, Task
from core.own_models import TableSettings, preview_model
from core.study.file import Study
from tests.annotator.cli.running import pasted, run, run_json
from tests.judged import judged_round, sentence_text

IDS = [f"doc-1-{index}:2" for index in range(4)]


@pytest.fixture
def judged(study):
    """Standard A is fact, fact, negative, positive."""
    judged_round(study, {"Ann": "1132", "Bo": "1332"})
    return study.path


def add(path, text, *options, name="mine", status=0):
    table = path.with_name("predictions.csv")
    table.write_text(text, encoding="utf-8")
    return run("models", "add", path, table, "--name", name, *options, status=status)


def rows(header, *cells):
    return "\n".join([header, *(f"{id},{cell}" for id, cell in zip(IDS, cells, strict=False))])


def exported(path, contents="sentences", key="id"):
    target = path.with_name("out.jsonl")
    run("export", path, contents, "--model", "mine", "-o", target)
    return {row[key]: row for row in read_lines(target) if row["predicted"]}


def read_lines(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def predicted(path):
    return [row["predicted"] for row in exported(path).values()]


def test_a_model_is_listed_scored_and_removed_and_people_never_notice(judged):
    def people():
        return run_json("agreement", judged)["fine"], run_json("gold", judged, "--standard", "a")

    before = people()

    add(judged, rows("id,label", "Fact", "opinion", "negative", "Positive opinion"))

    (listed,) = run_json("models", "list", judged)["rows"]
    assert (listed["name"], listed["unit"], listed["predictions"]) == ("mine", "sentences", 4)
    scores = {
        (r["name"], r["standard"]): r for r in run_json("evaluate", judged, "sentences")["rows"]
    }
    assert (scores["mine", "a"]["accuracy"], scores["mine", "b"]["accuracy"]) == (0.75, 1)
    assert people() == before

    run("models", "remove", judged, "MINE")
    assert not any(row["imported"] for row in run_json("models", "list", judged)["rows"])


def test_rows_that_match_nothing_are_counted_and_listed(judged):
    result = add(judged, rows("id,label", "fact", "") + "\nelsewhere:1,fact")

    assert "for 1 sentence. 1 row matched nothing in the study. 1 row had no" in result.stdout
    assert "row 4: elsewhere:1" in result.stderr


def test_a_text_finds_its_sentence_whatever_the_tables_own_ids(judged):
    add(judged, f"id;sentence;prediction\n{IDS[0]};{sentence_text(2).upper()};negative")

    assert list(exported(judged)) == [IDS[2]]


@pytest.mark.parametrize(
    ("table", "labels", "confidence"),
    [
        (rows("id,p_fact,P(opinion)", "0.8,0.2", "0.3,0.7"), ["fact", "opinion"], 0.8),
        (rows("id,opinion_prob", "0.1", "75%"), ["fact", "opinion"], 0.9),
        (rows("id,label,score", 'fact,"0,6"', "mixed,1"), ["fact", "mixed"], 0.6),
        (
            rows("id,label,probability", "fact,0.1", "fact,0.4", "opinion,0.7"),
            ["fact", "fact", "opinion"],
            0.9,
        ),
        (
            rows("id,label,probability", "fact,0.4", "fact,0.8", "opinion,0.7"),
            ["fact", "fact", "opinion"],
            0.4,
        ),
    ],
)
def test_probabilities_give_the_label_and_its_confidence(judged, table, labels, confidence):
    add(judged, table)

    assert predicted(judged) == labels
    assert exported(judged)[IDS[0]]["confidence"] == pytest.approx(confidence)


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        (rows("id,label", "1", "1"), "unknown labels: “1” (2)"),
        (rows("id,label,prediction", "fact,negative"), "both “label” and “prediction”"),
        (rows("id,label,mine", "fact,fact", "mixed,fact"), "both “label” and “mine”"),
        (rows("id,label,confidence", "fact,85"), "row 2, has 85 as confidence"),
        (rows("id,label", "fact") + f"\n{IDS[0]},negative", "different predictions"),
        (rows("id,p_negative", "0.2"), "for negative alone"),
        ("id,label\n7,fact", "No row"),
        ("label\nfact", "no column called id or text"),
    ],
)
def test_a_table_in_doubt_is_refused_with_the_cause(judged, table, cause):
    assert cause in add(judged, table, status=1).stderr
    assert run_json("models", "list", judged)["rows"] == []


@pytest.mark.parametrize("header", ["id,label,gold", "id,label,y_true", "id,y_pred,Ann"])
def test_a_column_that_is_plainly_the_truth_is_no_rival_to_the_models(judged, header):
    add(judged, rows(header, "fact,mixed", "mixed,mixed"))

    assert predicted(judged) == ["fact", "mixed"]


def test_labels_and_columns_can_be_named(judged):
    table = rows("id,label,pred", "fact,1.0", "fact,0")
    add(judged, table, "--column", "label=pred", "--map", "1=opinion", "--map", "0=fact")

    assert predicted(judged) == ["opinion", "fact"]


def test_in_an_export_that_was_added_to_the_added_column_is_the_model(judged):
    add(judged, rows("id,predicted,confidence,corrected,label", "fact,0.9,,negative"))
    assert [(it["predicted"], it["confidence"]) for it in exported(judged).values()] == [
        ("negative", None)
    ]

    add(judged, rows("id,predicted,confidence,corrected,p_opinion", "fact,0.9,,0.75"))
    assert [(it["predicted"], it["confidence"]) for it in exported(judged).values()] == [
        ("opinion", 0.75)
    ]

    add(judged, rows("id,label,judgments,prediction", "fact,[],positive"))
    assert predicted(judged) == ["positive"]


def test_articles_are_known_by_their_ids(judged):
    add(judged, "id,label\ndoc-1-0,Editorial\ndoc-1-1,fact")

    found = exported(judged, "articles")
    assert {id: row["predicted"] for id, row in found.items()} == {
        "doc-1-0": "opinion",
        "doc-1-1": "fact",
    }


def test_a_built_in_models_name_is_not_taken(judged):
    assert "another name" in add(judged, rows("id,label", "fact"), name="Tuned", status=1).stderr


def test_aisles_own_export_of_speakers_takes_a_column_of_probabilities(sample):
    run("export", sample, "speakers", "-o", path := sample.with_name("speakers.csv"))
    header, *lines = path.read_text(encoding="utf-8-sig").splitlines()

    add(sample, "\n".join([f"{header},probability", *(f"{line},0.9" for line in lines)]))

    pulls = [row["text_pull"] for row in exported(sample, "speakers", "speaker").values()]
    assert pulls == pytest.approx([math.log(9)] * len(pulls), abs=1e-3)
    assert pulls


def test_a_speakers_probability_becomes_the_pull_of_the_text(sample):
    with Study(sample) as study:
        close_round(study, 1)
    debate = "Rent Control Bill"
    first, second, *_ = (it["id"] for it in run_json("cut", sample, debate)["speakers"])

    table = f"debate,speaker,probability\n{debate},{first},0.8\n{debate},{second.upper()},0.25"
    assert "2 speakers" in add(sample, table).stdout

    cut = run_json("cut", sample, debate, "--model", "mine")["speakers"]
    pulls = {it["id"]: it["text_pull"] for it in cut}
    assert (pulls[first], pulls[second]) == pytest.approx((math.log(4), math.log(1 / 3)))


def test_probabilities_are_not_taken_for_log_odds(judged):
    table = "debate,speaker,score\n" + "\n".join(f"1,{n},0.{n}" for n in range(1, 7))

    assert "probability=score" in add(judged, table, status=1).stderr


@pytest.mark.parametrize("column", ["y_pred", "gpt4_label", "predicted_class"])
def test_the_truth_is_never_read_in_place_of_the_predictions_beside_it(judged, column):
    table = rows(f"id,label,{column}", "fact,fact", "fact,negative")

    assert f"both “label” and “{column}”" in add(judged, table, status=1).stderr
    add(judged, table, "--column", f"label={column}")
    assert predicted(judged) == ["fact", "negative"]


def test_a_column_that_names_the_model_is_no_rival_and_a_gap_is_no_label(judged):
    result = add(judged, rows("id,model,label", "gpt-4o,negative", "gpt-4o,NA", "gpt-4o,nan"))

    assert "for 1 sentence. 2 rows had no prediction" in result.stdout


def test_a_label_that_the_probabilities_contradict_may_be_the_truth(judged):
    table = rows("id,label,p_fact,p_negative", "fact,0.9,0.1", "fact,0.4,0.6")

    assert "row 3, has fact in “label”, but another" in add(judged, table, status=1).stderr
    add(judged, table, "--column", "label=-")
    assert predicted(judged) == ["fact", "negative"]
    add(judged, table, "--column", "label=label")
    assert predicted(judged) == ["fact", "fact"]


def test_a_mistyped_column_does_not_let_the_truth_be_read(judged):
    table = rows("id,label,y_pred", "fact,negative")

    assert "no column “y_perd”" in add(judged, table, "--column", "label=y_perd", status=1).stderr


def test_lists_in_place_of_labels_are_named_as_the_cause_and_a_path_reads_them(judged):
    table = rows("id,output", '"[{""label"": ""fact""}, {""label"": ""mixed""}]"')

    assert "lists or objects in “output”" in add(judged, table, status=1).stderr
    add(judged, table, "--column", "label=output.0.label")
    assert predicted(judged) == ["fact"]


def lines(records):
    return "\n".join(map(json.dumps, records))


def batch(*answers, body=lambda it: {"choices": [{"index": 0, "message": {"content": it}}]}):
    return [
        {
            "id": f"batch_req_{id}",
            "custom_id": id,
            "response": {"status_code": 200, "body": body(answer)},
            "error": None,
        }
        for id, answer in zip(IDS, answers, strict=False)
    ]


def after_reasoning(answer):
    return {"output": [{"type": "reasoning", "summary": []}, {"content": [{"text": answer}]}]}


TWO = ["fact", "negative"]
NESTED = [{"id": id, "response": {"judgment": it}} for id, it in zip(IDS, TWO, strict=False)]


@pytest.mark.parametrize(
    ("records", "options"),
    [
        (NESTED, []),
        (NESTED, ["--column", "label=response.judgment"]),
        (batch(*TWO), []),
        (batch("Fact.", "negative\n"), []),
        (batch(*TWO), ["--column", "label=response.body.choices.0.message.content"]),
        (batch(*TWO, body=after_reasoning), []),
        (batch('{"label": "fact"}', '```json\n{"label": "negative"}\n```'), []),
        (batch('{"verdict": "fact", "n": 3}', "negative"), []),
        (batch('{"a": "fact", "b": "mixed"}', '{"a": "negative"}'), ["--column", "label=answer.a"]),
        ([{"id": IDS[n], "output": [{"label": TWO[n], "score": 0.9}]} for n in (0, 1)], []),
        ([{"id": IDS[n], "probs": {"fact": 1 - n, "negative": n}} for n in (0, 1)], []),
    ],
)
def test_answers_are_found_in_json_and_in_a_batchs_results(judged, records, options):
    add(judged, lines(records), *options)

    assert predicted(judged) == TWO


def test_a_batchs_failed_requests_are_reported_and_predict_nothing(judged):
    limited = {"status_code": 429, "body": {"error": {"message": "Slow down"}}}
    failed = [
        {"custom_id": IDS[2], "response": None, "error": {"message": "Expired"}},
        {"custom_id": IDS[3], "response": limited, "error": None},
    ]

    result = add(judged, lines([*failed, *batch(*TWO)]))

    assert predicted(judged) == TWO
    assert "2 rows had no prediction" in result.stdout
    assert "2 requests failed: “Expired” and “Slow down”" in result.stderr


SORRY = "I'm sorry, but I can't say whether \"a=b\" is $HOME's opinion or not"
QUESTIONS = [
    (
        lines(batch("fact", SORRY)),
        {"Leave it out": ["fact"], f"“{SORRY[:40]}” is mixed": ["fact", "mixed"]},
    ),
    (lines(batch("fact", "No.\n\nSorry.", "-99")), {"Leave them out": ["fact"]}),
    (lines(batch("fact", SORRY * 20, "Hm")), {"Leave them out": ["fact"]}),
    (lines(batch('{"label": "fact"}', SORRY, '{"label": "neg')), {"Leave them out": ["fact"]}),
    (rows("id,label", "1", "0"), {"“0” is fact and “1” is opinion": ["opinion", "fact"]}),
    (rows("id,gold", "fact"), {"The model's labels are in “gold”": ["fact"]}),
    (
        rows("id,label,Sonnet", "fact,negative"),
        {"The model's labels are in “Sonnet”": ["negative"]},
    ),
    (
        lines(batch('{"first": "fact", "second": "mixed"}')),
        {"The model's labels are in “answer.second”": ["mixed"]},
    ),
    (rows("id,label,p_fact,p_mixed", "fact,0.4,0.6"), {"That column is the truth": ["mixed"]}),
]


@pytest.mark.parametrize(("table", "expected"), QUESTIONS, ids=range(len(QUESTIONS)))
def test_every_command_that_a_question_prints_works(judged, table, expected):
    (path := judged.with_name("t.txt")).write_text(table, encoding="utf-8")

    found = {}
    for words, command in pasted("models", "add", judged, path, "--name", "mine").items():
        run(*command)
        found[words] = predicted(judged)

    assert expected.items() <= found.items()


@pytest.mark.parametrize("cells", [("label", "support", SORRY), ("score", "0.2", "0.9")])
def test_every_command_that_a_question_about_speakers_prints_works(sample, cells):
    debate = "Rent Control Bill"
    speakers = [it["id"] for it in run_json("cut", sample, debate)["speakers"]][:6]
    records = [
        {"debate": debate, "speaker": it, cells[0]: cells[1 + n % 2]}
        for n, it in enumerate(speakers)
    ]
    (path := sample.with_name("t.jsonl")).write_text(lines(records), encoding="utf-8")
    with Study(sample) as study:
        readings = preview_model(study, path, TableSettings()).readings

    commands = pasted("models", "add", sample, path, "--name", "mine")

    assert list(commands) == [reading.words for reading in readings]
    for words, command in commands.items():
        assert run_json(*command)["predictions"] == (3 if words == "Leave it out" else 6)


def test_where_a_table_fits_both_the_judgments_and_the_types_aisle_asks(tmp_path):
    study, articles = tmp_path / "s.aisle", tmp_path / "articles.csv"
    articles.write_text("id,type,text\na,news,Fares rose.\nb,editorial,It is a disgrace.")
    run("import", study, articles, "--unit", "document")
    (path := tmp_path / "t.csv").write_text("id,label\na,fact\nb,opinion")

    commands = pasted("models", "add", study, path, "--name", "mine").values()

    assert [run_json(*it)["unit"] for it in commands] == ["articles", "article types"]
    assert "2 articles" in add(study, "id,label\na,fact\nb,negative").stdout
    assert "2 article types" in add(study, "id,label\na,news\nb,editorial").stdout


@pytest.mark.parametrize(
    "table",
    [
        rows("id,label,rationale", "fact,It counts."),
        rows("id,label,Reason", "fact,It counts."),
        lines(batch('{"label": "fact", "explanation": "It counts."}')),
        lines([{"id": IDS[0], "reply": {"verdict": "fact", "reasoning": "It counts."}}]),
        "id,label,rationale\ndoc-1-0,fact,It counts.",
    ],
)
def test_a_models_rationale_is_its_explanation(judged, table):
    task = Task.DOCUMENTS if "1 article" in add(judged, table).stdout else Task.SENTENCES

    with Study(judged) as study:
        id = sentence_by_key(study, IDS[0]).id
        assert explain_sentence(study, id, ModelChoice("mine", task)).rationale == "It counts."
