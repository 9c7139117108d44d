import pytest

from core.coding.standards.publishing import judgment_rows
from core.tables.writing import write_table
from tests.annotator.cli.running import pasted, run, run_json
from tests.judged import judged_round


def printed(*arguments):
    return run("agreement", *arguments)


def figures(*arguments):
    return run_json("agreement", *arguments)


@pytest.fixture
def table(tmp_path):
    """Write a long table, with a string of labels for each evaluator."""

    def write(name="judgments.csv", more=(), **labels):
        rows = [
            (f"Sentence {number}.", evaluator, label)
            for evaluator, theirs in labels.items()
            for number, label in enumerate(theirs.split())
        ]
        write_table(tmp_path / name, ["text", "evaluator", "label"], [*rows, *more])
        return tmp_path / name

    return write


@pytest.mark.parametrize(
    ("name", "published"),
    [
        ("artstein_poesio_example.txt", {"observed": 0.88, "alpha": 0.8005, "kappa": 0.8013}),
        ("fleiss1971_diagnoses.csv", {"fleiss_kappa": 0.4302}),
        ("krippendorff_4x12.csv", {"alpha": 0.7434}),
    ],
)
def test_the_published_values_come_out(real_data, name, published):
    result = figures(real_data / "agreement" / name)
    found = result["fine"] | {"kappa": result["fine"]["pairs"][0]["kappa"]}

    assert {key: round(found[key], 4) for key in published} == published
    assert "coarse" not in result


def test_babe_has_an_alpha_of_0_416(real_data):
    fine = figures(real_data / "agreement" / "babe_sg2.csv.gz")["fine"]

    assert len(fine["evaluators"]) == 8
    assert fine["judgments"] == 18_361
    assert round(fine["alpha"], 3) == 0.416
    assert fine["alpha_interval"] == pytest.approx([0.40, 0.43], abs=0.01)


def test_a_study_gives_the_promised_keys_at_both_levels(study):
    judged_round(study, {"Zoe": "11231", "Abe": "1233-"})

    result = figures(study.path)
    fine, coarse = result["fine"], result["coarse"]

    assert (fine["items"], fine["observed"], coarse["observed"]) == (4, 0.5, 0.75)
    assert coarse["per_label"] == {"fact": 0.5, "opinion": pytest.approx(2 / 3), "uncertain": None}
    assert coarse["alpha_interval"][0] < coarse["alpha"] == pytest.approx(8 / 15)
    assert coarse["fleiss_kappa"] == pytest.approx(7 / 15)
    [pair] = coarse["pairs"]
    assert (pair["evaluators"], pair["items"], pair["kappa"]) == (["Zoe", "Abe"], 4, 0.5)


def test_a_studys_exported_judgments_give_the_studys_figures(study, tmp_path):
    judged_round(study, {"Abe": "112314567112", "Zoe": "1233-4577312"})
    write_table(tmp_path / "judgments.xlsx", *judgment_rows(study))

    assert figures(tmp_path / "judgments.xlsx") == figures(study.path)


def test_a_repeated_row_counts_once(table):
    path = table(Ann="F O O", Bob="F F O", more=[("Sentence 1.", "Bob", "F")])

    assert figures(path)["fine"]["pairs"][0]["kappa"] == 0.4


def test_two_labels_from_one_evaluator_lead_to_a_question(table):
    path = table(Ann="F O O", Bob="F F O", more=[("Sentence 1.", "Bob", "O")])

    first, last = (run_json(*it)["fine"]["observed"] for it in pasted("agreement", path).values())
    assert (first, last) == (pytest.approx(2 / 3), 1)


def test_files_are_joined_however_names_and_labels_are_spelt(table):
    paths = table("1.csv", Ann="yes no no"), table("2.xlsx", ann="Yes Yes", Bob="YES yes no.")

    fine = run_json(*pasted("agreement", *paths)[f"Take the labels of {paths[1]}"])["fine"]

    assert (fine["observed"], len(fine["pairs"]), len(fine["per_label"])) == (1, 1, 2)


def test_digits_are_nominal_and_are_aisles_labels_only_on_request(table):
    near = table("near.csv", Ann="1 2 3 7", Bob="1 2 3.0 6")
    far = table("far.csv", Ann="1 2 3 7", Bob="1 2 3 4")

    assert figures(near)["fine"]["alpha"] == figures(far)["fine"]["alpha"] == pytest.approx(0.72)
    assert "coarse" not in figures(near)
    assert figures(near, "--keys")["coarse"]["per_label"]["uncertain"] == 0


def test_the_seven_labels_are_known_in_any_spelling_and_others_can_be_mapped_to_them(table):
    path = table(Ann="Fact positive 3 OBJ", Bob="1 Negative negative fact")

    assert "don't include “OBJ”" in printed(path).stderr
    result = figures(path, "--map", "obj=fact")
    assert (result["fine"]["observed"], result["coarse"]["observed"]) == (0.75, 1)


def test_an_undefined_figure_is_null_in_json_and_explained_in_print(table):
    path = table(Ann="F F", Bob="F F")

    fine = figures(path)["fine"]

    assert (fine["observed"], fine["alpha"], fine["alpha_interval"]) == (1, None, None)
    assert "undefined" in printed(path).stdout
    assert "Every judgment has the same label" in printed(path).stdout


def test_one_evaluator_gets_no_figures(table):
    assert printed(table(Ann="F O")).stdout.startswith("Nothing was judged twice,")


def test_a_round_that_was_never_drawn_is_refused(study):
    assert "no round 2" in run("agreement", study.path, "--round", 2, status=1).stderr


def test_printed_tables_call_the_labels_as_the_keys_do(study):
    judged_round(study, {"Zoe": "56", "Abe": "56"})

    words = set(printed(study.path).stdout.split())

    assert words & {"Both", "Unclear", "mixed", "undetermined"} == {"Both", "Unclear"}


def test_a_dash_is_a_label_beside_a_plus_and_otherwise_a_gap_that_is_named(tmp_path):
    signs, gaps = tmp_path / "signs.csv", tmp_path / "gaps.csv"
    signs.write_text("id,Ann,Bob\n1,+,+\n2,-,+\n3,-,-\n4,0,0\n")
    gaps.write_text("id,Ann,Bob\n1,F,F\n2,-,O\n3,-,NA\n4,O,O\n")

    assert [figures(signs)["fine"][key] for key in ("items", "observed")] == [4, 0.75]
    assert figures(gaps)["fine"]["items"] == 2
    assert "taken as no judgment: “-” (2) and “NA”" in printed(gaps).stderr


def test_a_label_is_left_out_by_the_same_map_as_in_a_merge(table):
    fine = figures(table(Ann="F O skip", Bob="F O O"), "--map", "skip=-")["fine"]

    assert (fine["items"], fine["observed"]) == (2, 1)


def test_a_second_column_of_labels_is_named_with_the_way_to_read_it(tmp_path):
    path = tmp_path / "two.csv"
    path.write_text("id,text,label,label2\n1,A b.,fact,fact\n2,C d.,positive,fact\n")

    assert run_json(*pasted("agreement", path)["Only “label” counts"])["fine"]["items"] == 0
    assert figures(path, "--column", "label=-")["fine"]["observed"] == 0.5


def test_an_unfilled_sheet_draws_no_remark_on_its_labels(table):
    assert printed(table(more=[("It rained.", "Ann", "")])).stderr == ""


def test_two_meanings_for_one_label_are_wrong_usage(table):
    maps = ["--map", "F=fact", "--map", "F=neutral"]

    assert "'F' is given as" in run("agreement", table(Ann="F"), *maps, status=2).stderr


def test_a_wildcard_does_not_choose_between_a_table_and_its_draft(table):
    paths = table("Ann.csv", Ann="yes no", Bob="yes no"), table("Ann_draft.csv", Ann="no no")

    assert "conflict on 1 sentence" in run("agreement", *paths, status=1).stderr


def test_a_models_name_in_a_long_table_leaves_the_peoples_figures(table):
    path = table(Ann="yes no no", Bob="yes no no", gpt4="no yes yes")

    found = run_json(*pasted("agreement", path)["“gpt4” is a model"])

    assert (found["fine"]["alpha"], found["models"][0]["name"]) == (1, "gpt4")
    assert figures(path, "--person", "GPT4")["fine"]["observed"] == pytest.approx(1 / 3)
    assert (
        figures(table(gpt4="yes no", llama="yes yes"), "--person", "*")["fine"]["observed"] == 0.5
    )


@pytest.mark.parametrize("labels", [("lob", "rüge", "sache"), ("10", "20", "30"), ("3", "1", "2")])
def test_a_codebooks_groups_give_files_a_coarse_level(table, tmp_path, labels):
    praise, blame, fact = labels
    question = tmp_path / "codebook.csv"
    write_table(question, ["label", "group"], [(praise, "view"), (blame, "view"), (fact, "")])
    path = table(Ann=f"{praise} {fact}", Bob=f"{blame} {fact}")

    found = figures(path, "--codebook", question)

    assert (found["fine"]["observed"], found["coarse"]["observed"]) == (0.5, 1)
