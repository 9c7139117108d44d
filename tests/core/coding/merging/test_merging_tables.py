import sys

import pytest

from core.base.errors import Refusal
from core.coding.merging.merges import MergeSettings
from core.coding.merging.rows import ReadingOptions
from core.coding.rounds import team
from core.coding.store.judgments import current_judgments
from core.merging import merge_files
from core.models.runs import Task
from core.models.store.runs import count_predicted, current_run
from tests.core.coding.merging.test_judgment_files import EXPORTS
from tests.core.coding.town import answered, labels_of, row_count


@pytest.fixture
def merge(study, tmp_path):
    """Merge a table. With `answer`, it must be asked about, and that reading is chosen."""

    def merge(content, name="table.csv", evaluator=None, answer=None, labels=None, **options):
        (path := tmp_path / name).write_text(content, encoding="utf-8")
        settings = MergeSettings(ReadingOptions(evaluator, values=labels or {}), **options)
        return (
            answered(study, [path], answer, settings)
            if answer
            else merge_files(study, [path], settings)
        )

    return merge


@pytest.mark.parametrize("export", EXPORTS, ids=lambda path: path.name)
def test_each_tools_export_gives_nine_judgments_of_five_sentences_once(study, export):
    merged = merge_files(study, [export])

    assert (merged.new, merged.added_sentences, len(team.evaluators(study))) == (9, 5, 2)
    assert merge_files(study, [export]).new == 0
    assert row_count(study) == 9


def test_three_spellings_of_a_name_in_different_files_are_one_evaluator(study, merge):
    for number, name in enumerate(["Ann", "ann", '"Ann "']):
        merge(f"text,evaluator,label\nSentence {number}.,{name},fact\n")

    assert team.evaluators(study) == ["Ann"]
    assert len(labels_of(study, "Ann")) == 3


@pytest.mark.parametrize("stem", ["Lee, Ann (2)", "Lee, Ann v2", "Lee_Ann", "Ann Lee final"])
def test_another_version_of_a_file_named_surname_first_is_offered_as_theirs(study, merge, stem):
    merge("text,label\nOne.,fact\n", "Lee, Ann.csv")
    merge("text,label\nTwo.,fact\n", f"{stem}.csv", answer="is Lee, Ann")

    assert team.evaluators(study) == ["Lee, Ann"]


def test_a_former_name_still_leads_to_its_evaluator(study, merge):
    merge("text,evaluator,label\nOne.,Ann,fact\n")
    team.rename_evaluator(study, "Ann", "Anna")
    merge("text,evaluator,label\nTwo.,Ann,fact\n")

    assert len(labels_of(study, "Anna")) == 2


def test_a_published_set_is_mapped_onto_our_labels(study, merge):
    table = 'Sentence,Label,Solved\n"It rained.\n",OBJ,False\nAlas.,subj,True\nHm.,?,False\n'

    merged = merge(table, evaluator="set", labels={"OBJ": "fact", "SUBJ": "6", "?": "-"})

    assert labels_of(study, "set") == ["fact", "undetermined"]
    assert "not read as labels: “Solved”" in merged.notes[0]
    assert "left out 1 label" in merged.notes[1]


@pytest.mark.parametrize("label", ["0", "-1", "8"])
def test_someone_elses_scale_is_not_mistaken_for_our_keys(study, merge, label):
    with pytest.raises(Refusal, match=f"row 3, has the unknown label “{label}”"):
        merge(f"text,label\nOne.,1\nTwo.,{label}\n")


def test_a_map_onto_no_label_of_ours_is_refused(merge):
    with pytest.raises(Refusal, match="“OBJ” is not one of the study's labels"):
        merge("text,label\nOne.,OBJ\n", labels={"fact": "OBJ"})


def test_in_a_wide_table_the_first_column_is_the_first_evaluator(study, merge):
    merge("text,Zoe,Adam\nOne.,,fact\nTwo.,negative,fact\n")

    assert {each.evaluator: each.rank for each in current_judgments(study)} == {"Zoe": 1, "Adam": 2}


def test_of_two_labels_in_one_file_the_user_chooses(study, merge):
    merge("text,evaluator,label\nOne.,Ann,fact\nOne.,Ann,mixed\n", answer="The last")

    assert labels_of(study, "Ann") == ["mixed"]


def test_sentences_of_the_corpus_are_found_by_id_or_by_text(town, merge):
    merged = merge(
        "id,text,label\n"
        "GAZETTE-b3:2,,fact\n"
        "7,ward 4 praised the night  bus this week,fact\n"
        "8,Ward 4 praised the night bus.,fact\n"
    )

    keys = town.column(
        "SELECT key FROM current_judgments j JOIN documents d ON d.id = document_id ORDER BY j.id"
    )
    assert keys[:2] == ["GAZETTE-b3", "GAZETTE-n4"]
    assert merged.added_sentences == 1


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("GAZETTE-b3:9,,fact", "the study has no sentence “GAZETTE-b3:9”"),
        ("GAZETTE-b3:2,Something else.,fact", "It should read “Ward 3 praised"),
    ],
)
def test_an_id_that_does_not_fit_the_study_is_refused(town, merge, row, cause):
    with pytest.raises(Refusal, match=cause):
        merge(f"id,text,label\n{row}\n")


def test_sentences_that_differ_in_meaning_are_not_taken_for_copies(merge):
    texts = ["It fell 1.5%.", "It fell 15%.", "It fell -15%.", "Great 😀", "Great 😡", "Great?"]

    assert merge("text,label\n" + "".join(f"{t},fact\n" for t in texts)).added_sentences == 6


def test_a_text_under_two_ids_is_two_sentences_also_for_later_files(study, merge):
    table = "id,text,label\n1,Yes.,fact\n2,yes,mixed\n3,Yes.,neutral\n"
    assert [merge(table).new for _ in range(2)] == [3, 0]
    merge("id,label\n3,neutral\n", evaluator="Bob")

    labels = [(it.sentence_id, it.label) for it in current_judgments(study)]
    assert labels == [(1, "fact"), (2, "mixed"), (3, "neutral"), (3, "neutral")]


@pytest.mark.skipif(sys.platform != "linux", reason="only there can a file's name be any bytes")
def test_a_file_whose_name_is_not_utf_8_is_merged(merge):
    [file] = merge("text,label\nIt rained.,fact\n", name="Jos\udce9.csv").files

    assert (file.evaluators, file.new) == (["Jos?"], 1)


WITH_A_MODEL = "text,annotator,label\nIt rained.,Cy,fact\nIt rained.,{},negative\n"


@pytest.mark.parametrize("name", ["gpt-4o", "zero_shot", "claude", "DeepSeek_pred", "AI"])
def test_a_models_name_among_the_evaluators_gives_predictions_and_no_judgments(study, merge, name):
    merged = merge(WITH_A_MODEL.format(name), answer="is a model")

    assert (merged.new_evaluators, row_count(study)) == (["Cy"], 1)
    assert count_predicted(study, current_run(study, Task.SENTENCES, name)) == 1


@pytest.mark.parametrize("name", ["Robert", "Ai", "roberta@example.org", "A2LLM7K0Q1ZX4"])
def test_people_whose_names_are_near_a_models_stay_people(merge, name):
    assert merge(WITH_A_MODEL.format(name)).new_evaluators == ["Cy", name]


@pytest.mark.parametrize(
    ("column", "person", "model"),
    [
        ("annotator_type", "human", "model"),
        ("Source", "Expert", "LLM"),
        ("kind", "", "AI"),
        ("role", "undergrad", "Language model"),
        ("is_llm", "0.0", "1.0"),
        ("Is human?", "TRUE", "FALSE"),
    ],
)
def test_a_column_can_suggest_who_is_a_model(study, merge, column, person, model):
    merged = merge(
        f"text,annotator,label,{column}\nIt rained.,Cy,fact,{person}\n"
        f"It rained.,Di,fact,{person}\nIt rained.,Ed,negative,{model}\n",
        answer="“Ed” is a model",
    )

    assert (merged.new_evaluators, list(merged.predictions)) == (["Cy", "Di"], ["Ed"])


def test_the_researcher_can_say_which_names_are_models(merge):
    merged = merge(WITH_A_MODEL.format("bert"), people=("Bert",), models=("cy",))

    assert (merged.new_evaluators, list(merged.predictions)) == (["bert"], ["Cy"])
    assert merge(WITH_A_MODEL.format("bert").replace("rained", "hailed")).new == 1  # remembered


def test_a_merge_never_replaces_a_model_that_the_study_has(study, merge):
    merge(WITH_A_MODEL.format("gpt"), answer="is a model")
    before = current_run(study, Task.SENTENCES, "gpt")
    merged = merge(WITH_A_MODEL.format("gpt").replace("rained", "hailed"))

    assert current_run(study, Task.SENTENCES, "gpt").id == before.id
    assert "already has a model" in merged.notes[0]
