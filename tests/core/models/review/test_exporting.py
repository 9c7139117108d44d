import json

from core.coding.codebook.labels import Coarse, Meaning
from core.exporting import export_view
from core.models.predictions import Prediction
from core.models.review.correcting import Reviewer
from core.models.review.sentence_tables import correction_rows, sentence_rows
from core.models.review.view import Show, View
from core.models.runs import ModelChoice, Purpose
from tests.core.models.review import made_up


def records(table):
    columns, rows = table
    return [dict(zip(columns, row, strict=True)) for row in rows]


def exported(study, view):
    path = study.path.with_name("view.jsonl")
    export_view(study, view, path)
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def test_a_correction_has_its_own_column_and_the_articles_columns_are_kept(study):
    Reviewer(study).correct(3, Meaning.FACT)

    rows = records(sentence_rows(study))

    assert [row["text"] for row in rows] == [made_up.text(id) for id in made_up.SENTENCES]
    wanted = {"id": "ferry:3", "predicted": "negative", "corrected": "fact", "source": "Herald"}
    assert rows[2].items() >= (wanted | {"desk": "coast", "article_Predicted": "theirs"}).items()
    assert (rows[4]["corrected"], rows[4]["desk"]) == (None, None)


def test_corrections_keep_the_prediction_that_they_answered(study):
    reviewer = Reviewer(study)
    reviewer.correct(3, Meaning.FACT)
    reviewer.correct(5, Meaning.FACT)
    reviewer.undo()
    reviewer.set_shared_tags([2], "loaded, short")
    made_up.predict(study, {3: Prediction(Meaning.FACT, 0.6)})

    tagged, corrected = records(correction_rows(study))

    assert (tagged["id"], tagged["corrected"], tagged["tags"]) == ("ferry:2", None, "loaded, short")
    assert (corrected["predicted_then"], corrected["predicted"]) == ("negative", "fact")


def test_a_view_is_exported_in_its_order_with_its_gold(study):
    rows = exported(study, View(Show.ERRORS))

    assert [(row["id"], row["gold"]) for row in rows] == [
        ("ferry:3", "fact"),
        ("wind:1", "fact"),
        ("ferry:2", "opinion"),
    ]


def test_another_classifiers_label_does_not_take_the_place_of_the_prediction(study):
    made_up.evaluated(study, other={1: Prediction(Coarse.OPINION, 0.9)})

    (row,) = exported(study, View(Show.ERRORS, ModelChoice("other", purpose=Purpose.EVALUATION)))

    assert (row["predicted"], row["other"]) == ("fact", "opinion")


def test_an_exported_view_holds_no_sentence_that_awaits_a_judgment(study):
    awaited = made_up.await_a_school_sentence(study)

    texts = [row["text"] for row in exported(study, View())]

    assert len(texts) == 12
    assert awaited.text not in texts
