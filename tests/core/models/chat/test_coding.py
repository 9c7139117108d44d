"""A language model as a coder: its prompt, its answers, and its place among the models."""

import json
import re
from dataclasses import replace

import krippendorff
import pytest
from sklearn.metrics import f1_score

from core.base.errors import Refusal
from core.coding.codebook.guidelines import guidelines, set_guidelines
from core.coding.codebook.labels import TWO_LABELS
from core.coding.codebook.questions import DEFAULT_CODEBOOK
from core.coding.rounds.labelling import open_block
from core.coding.store.codebook import about, load_codebook
from core.corpus.documents import Article
from core.corpus.store.documents import add_articles, texts_by_id
from core.evaluating import (
    ComparisonRequest,
    EvaluationRequest,
    compare_models,
    evaluate,
    stored_evaluations,
)
from core.exporting import write_report
from core.findings.group_shares import estimate_shares
from core.findings.model_results import evaluation_tables
from core.findings.shares import ModelFault, ShareRequest
from core.importing import remove_emptied_models
from core.models.chat.coding import code, language_models, prompt_for
from core.models.chat.pilot import compared, pilot
from core.models.chat.prompt import Prompt
from core.models.listing import cautions, list_models, remove_model
from core.models.own_predictions import store_imported
from core.models.predicting import explain_sentence
from core.models.predictions import Prediction
from core.models.runs import Model, ModelChoice, SawLabels, Task
from core.models.scoring.comparisons import training_notes
from core.models.store.predictions import predicted_labels
from core.models.store.replies import unanswered
from core.models.store.runs import current_run
from tests.core.corpus.newspapers import add_newspapers, judged_draw, true_label
from tests.core.models.chat.servers import completion
from tests.judged import ONE_EACH, judge, judged_round, sentence_text, set_design, set_labels


def number_of(text):
    found = re.search(r"Ferry 1(\d+)", text)
    return int(found[1]) if found else -1


def by_number(*labels):
    return lambda text: {"reason": f"It is {number_of(text)}.", "label": labels[number_of(text)]}


SAID = [*["fact"] * 4, *["negative"] * 7, "fact"]


def run_of(study, name="mine"):
    return current_run(study, Task.SENTENCES, name)


def labels_of(study, ids, name="mine"):
    found = predicted_labels(study, run_of(study, name), ids)
    return [found.get(id) for id in ids]


def counts(coded):
    return coded.asked, coded.reused, coded.unanswered


def test_the_judged_come_first_and_nothing_is_asked_twice(study, judged, server, connect):
    server.answer = by_number(*SAID)
    connect()
    assert server.bodies == []

    assert counts(code(study, "mine", everything=True, limit=5)) == (5, 0, 0)
    assert counts(code(study, "MINE", dry_run=True)) == (7, 5, 0)
    assert counts(code(study, "mine")) == (7, 5, 0)
    assert sorted(server.texts) == list(map(sentence_text, range(12)))
    assert labels_of(study, judged) == SAID
    assert run_of(study).is_partial

    assert counts(code(study, "mine", everything=True)) == (1, 23, 0)
    assert not run_of(study).is_partial
    remove_model(study, "mine")
    connect("again")
    assert counts(code(study, "again", everything=True)) == (0, 24, 0)
    assert len(server.texts) == 13
    assert explain_sentence(study, judged[3], ModelChoice("again")).rationale == "It is 3."


def test_the_pilots_figures_are_those_of_other_tools(study, judged, server, connect):
    server.answer = by_number(*SAID)
    connect()
    code(study, "mine")
    found = pilot(study, "mine")

    ann, bob, model = (
        [int(it) for it in keys] for keys in ("111111333333", "111113333331", "111133333331")
    )
    fine = {key: getattr(it, "value", it) for key, it in found.table.rows[1].cells.items()}
    assert fine["macro_f1"] == pytest.approx(f1_score(ann, model, average="macro"))
    for key, coders in (("alpha", [ann + bob, model * 2]), ("people_alpha", [ann, bob])):
        assert fine[key] == pytest.approx(
            krippendorff.alpha(coders, level_of_measurement="nominal")
        )
    assert (fine["count"], fine["passed"], found.tried, found.of_rest.items) == (
        12,
        "untested",
        12,
        12,
    )
    words = len(server.bodies[0]["messages"][0]["content"].split()) + 4
    assert found.of_rest.prompt_tokens == pytest.approx(12 * words, rel=0.02)
    assert found.of_rest.completion_tokens == 12 * 12
    assert "under a minute" in found.outlook


def test_a_model_that_matches_the_people_passes_the_replacement_test(study, server, connect):
    judged_round(study, {"Ann": "13" * 20, "Bob": "13" * 16 + "31" * 4, "Cy": "31" * 4 + "13" * 16})
    server.answer = by_number(*["fact", "negative"] * 20)
    connect()
    code(study, "mine")

    assert [row.cells["passed"] for row in pilot(study, "mine").table.rows] == ["passed"] * 2


@pytest.mark.parametrize("shows_context", [False, True])
def test_it_is_sent_what_an_evaluator_sees_and_no_more(study, server, connect, shows_context):
    ids = judged_round(study, {"Annika": "13"}, replace(ONE_EACH, shows_context=shows_context))
    judge(study, "Annika", ids[0], "2", note="A private note")
    connect()
    code(study, "mine")

    items = open_block(study, "Annika").block.items
    seen = [f"BEFORE: {it.before}\n\nTEXT: {it.text}" if it.before else it.text for it in items]
    assert sorted(server.texts) == sorted(seen)
    sent = json.dumps(server.bodies)
    assert ("is in." in sent) == shows_context
    assert not re.search("Annika|private|licensed|Harbour Post|clash|doc-1", sent)
    [system] = {body["messages"][0]["content"] for body in server.bodies}
    assert system == f"{guidelines(study).strip()}\n\n{prompt_for(study).answer_format}"


def test_a_request_depends_on_no_label_and_no_other_item(study, judged, server, connect):
    connect()
    code(study, "mine")
    for id in judged:
        judge(study, "Ann", id, "2")
    add_articles(study, [Article("new", "Another one.")])
    connect("again", at_once=1)

    assert counts(code(study, "again")) == (0, 12, 0)


def test_a_sentence_that_the_prompt_quotes_is_never_scored(study, judged, server, connect):
    connect(instructions=f"Label it. For example, *{sentence_text(2).upper()}* is a fact.")
    code(study, "mine")

    found = pilot(study, "mine")
    assert found.table.rows[0].cells["count"].value == 11
    assert found.notes == ["It is not scored on the 1 sentence that its prompt quotes."]
    [main, *_] = evaluation_tables(evaluate(study, EvaluationRequest(Task.SENTENCES)))
    row = next(it for it in main.rows if it.name == "mine")
    assert row.cells["count"].value == 11
    assert "its prompt quotes" in row.note


@pytest.mark.parametrize(
    ("reply", "label"),
    [
        ('{"reason": "x", "label": "negative"}', "negative"),
        ('```json\n{"label": "Negative opinion"}\n```', "negative"),
        ('<think>{"label": "fact"}</think>\n{"label": "mixed", "reason": "\\ud83d"}', "mixed"),
        (" Fact\n", "fact"),
        ('"fact"', "fact"),
        *((it, None) for it in ("", "It is a fact.", "not fact", "1", "null", "[]", '["fact"]')),
        *(
            (f'{{"label": {it}}}', None)
            for it in ('"opinion"', "null", "1", "true", '["fact"]', "{}")
        ),
        ('{"label": "fact"', None),
        ("[" * 5000, None),
    ],
    ids=lambda it: repr(it)[:30],
)
def test_only_a_label_is_an_answer(reply, label):
    answers = Prompt("", DEFAULT_CODEBOOK, False).read(reply)

    assert answers.labels == ({0: label} if label else {})
    assert answers.reason.encode() in (b"", b"x", b"?")


def test_a_reply_that_is_no_label_is_kept_as_no_answer(study, judged, server, connect):
    odd = {
        0: "Probably a fact?",
        1: completion(None),
        2: (200, {"choices": []}),
        3: completion({"label": "fact"}, finish="length"),
    }
    server.answer = lambda text: odd.get(number_of(text), {"label": "fact"})
    connect()

    assert counts(code(study, "mine")) == (12, 0, 4)
    assert counts(code(study, "mine")) == (0, 12, 4)
    assert labels_of(study, judged) == [None] * 4 + ["fact"] * 8
    assert list(unanswered(study, run_of(study))) == judged[:4]
    assert explain_sentence(study, judged[0]).note == (
        "mine gave no answer. The reply is none of the labels. It replied “Probably a fact?”"
    )
    assert (
        "No answer to 2 sentences, which no figure counts. The reply was empty."
        in pilot(study, "mine").notes
    )

    del odd[3]
    connect(max_tokens=2000)
    assert counts(code(study, "mine")) == (1, 11, 3)


def test_one_request_answers_every_question(study, server, connect):
    set_design(study)
    add_articles(study, [Article(it, f"{it}.") for it in ("Alpha", "Beta", "Gamma", "Delta")])
    server.answer = {
        "Alpha.": {"relevant": "yes", "tone": -1, "frames": ["tax", "jobs", "tax"]},
        "Beta.": {"relevant": "yes", "tone": "9", "frames": []},
        "Gamma.": {"relevant": "no", "tone": None},
        "Delta.": {"relevant": "yes", "tone": "2", "frames": ["jobs", "war"]},
    }.get
    connect()
    with pytest.raises(Refusal, match="No sentence has been judged"):
        code(study, "mine")

    assert counts(code(study, "mine", everything=True)) == (4, 0, 1)
    assert {
        it.name: labels_of(study.about(it.id), [1, 2, 3, 4]) for it in load_codebook(study)
    } == {
        "relevant": ["yes", "yes", "no", "yes"],
        "tone": ["-1", "9", None, None],
        "frames": ["jobs;tax", "none", None, None],
    }
    assert "\n| **Negative** |\n" in server.bodies[0]["messages"][0]["content"]  # its key is 1
    fields = server.bodies[0]["response_format"]["json_schema"]["schema"]["properties"]
    assert fields["tone"]["enum"] == ["-1", "0", "1", "9"]
    assert fields["frames"]["items"]["enum"] == ["jobs", "prices", "tax"]
    remove_model(about(study, "tone"), "mine")
    assert language_models(study) == {}


def test_an_edited_prompt_is_compared_with_the_first_and_says_that_it_was_edited(
    study, judged, server, connect
):
    connect()
    connect("early", instructions="Written before any pilot.")
    code(study, "mine")
    server.answer = by_number(*SAID)

    assert "kept as “mine v1”" in connect(instructions="Late ferries are bad. {{labels}}")
    assert counts(code(study, "mine")) == (12, 0, 0)
    assert "| **Fact** |" in server.bodies[-1]["messages"][0]["content"]
    comparison = compare_models(study, ComparisonRequest("mine", "mine v1"))
    assert (len(comparison.only_first_right), len(comparison.only_second_right)) == (5, 2)
    assert ["was edited" in it for it in training_notes(comparison)] == [True, False]
    found = pilot(study, "mine")
    assert "was edited" in found.notes[0]
    assert "was edited" in cautions(study, run_of(study).model)[0]
    assert "Only mine is right on 5" in compared(study, found.table.rows[0].link, "mine v1")

    connect("early", instructions="Written before any pilot.", seed=1)
    remove_model(study, "mine v1")
    remove_model(study, "mine")
    connect("late", instructions="Removing the first does not hide it.")
    assert [run_of(study, it).model.saw_labels for it in ("early", "late")] == ["no", "yes"]


def test_another_seed_is_another_run(study, judged, server, connect):
    connect()
    code(study, "mine")
    connect("second", seed=1)

    assert counts(code(study, "second")) == (12, 0, 0)
    assert (server.bodies[-1]["seed"], run_of(study, "second").model.saw_labels) == (
        1,
        SawLabels.NO,
    )


def test_new_guidelines_lose_no_answers(study, judged, server, connect):
    connect()
    code(study, "mine")
    set_guidelines(study, "Think of the passengers.")

    assert (pilot(study, "mine").tried, code(study, "mine", dry_run=True).asked) == (0, 12)
    assert list(language_models(study)) == ["mine"]
    assert "mine v1" in code(study, "mine", limit=1).note
    assert counts(code(study, "mine v1")) == (0, 12, 0)


def test_a_model_that_has_said_nothing_yet_binds_no_label_and_is_not_cleared_away(study, connect):
    connect()
    set_labels(study, TWO_LABELS)

    assert remove_emptied_models(study) == ()
    assert [(it.name, it.origin) for it in list_models(study)] == [("mine", "language model")]


def test_an_evaluation_goes_out_of_date_as_the_run_grows(study, judged, server, connect):
    connect()
    code(study, "mine", limit=6)
    evaluate(study, EvaluationRequest(Task.SENTENCES))
    code(study, "mine", limit=0)
    assert not stored_evaluations(study)[0].is_stale

    code(study, "mine")
    assert stored_evaluations(study)[0].is_stale


def test_it_takes_no_other_models_name(study, judged, connect):
    def add(name):
        store_imported(study, Model(Task.SENTENCES, name, SawLabels.NO), {1: Prediction("fact")})

    add("imported")
    connect()
    for name in ("Imported", "tuned", "majority", " "):
        with pytest.raises(Refusal, match="name"):
            connect(name)
    with pytest.raises(Refusal, match="name of a language model"):
        add("Mine")


def test_any_text_is_sent_as_it_is(study, server, connect):
    study.set_setting("unit", "document")
    texts = ["🚢", 'Say "fact" \\ {"label": 1}', "مرحبا", "x" * 50_000, "<b>&</b>"]
    add_articles(study, [Article(str(n), text) for n, text in enumerate(texts)])
    connect()

    assert counts(code(study, "mine", everything=True)) == (5, 0, 0)
    assert sorted(server.texts) == sorted(texts_by_id(study, range(1, 6)).values())


def test_the_report_states_the_model_the_date_the_settings_and_the_prompt(
    study, judged, server, connect, tmp_path
):
    connect(instructions="Do as Bob does: <script>")
    connect("unused", seed=5)
    code(study, "mine")
    write_report(study, tmp_path / "report.html", pseudonyms=True)

    page = (tmp_path / "report.html").read_text("utf-8")
    assert re.search(
        r"The language model m, which the server called stand-in-1, coded 12 sentences as “mine”, "
        r"one in each request, on our own computer on 2\d{3}-\d\d-\d\d\. Its settings were "
        r"temperature 0, seed 0, max_tokens 1000 and response_format json_schema\.",
        page,
    )
    assert " does: &lt;script&gt;" in page
    assert "Reply with one JSON object" in page
    assert not re.search(r"\bBob\b|as “unused”", page)


def test_it_sharpens_a_share_once_it_was_asked_about_everything(study, server, connect):
    add_newspapers(study)
    judged_draw(study, documents=40, sentences=1)
    server.answer = lambda text: "Hm." if "ward1" in text else {"label": true_label(text)}
    connect()

    def share():
        return estimate_shares(study, ShareRequest(model="mine")).rows[0]

    code(study, "mine")
    piloted = share()
    code(study, "mine", everything=True)

    assert (piloted.model_fault, share().model_fault) == (ModelFault.INCOMPLETE, None)
    low, high = share().estimate.interval
    assert piloted.estimate.interval[0] < low < 0.5 < high
