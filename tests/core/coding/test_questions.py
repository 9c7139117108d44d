"""A codebook of several questions: typing it, changing it, answering it, and what comes of that."""

import csv
import random
import sqlite3
from contextlib import closing
from itertools import product

import pytest

from core.base.errors import Refusal
from core.coding.codebook.guidelines import guidelines, is_stock
from core.coding.judgments import Standard
from core.coding.rounds.drawing import draw_blocks
from core.coding.rounds.labelling import open_block, open_packet
from core.coding.rounds.protocol import Protocol
from core.coding.rounds.team import all_rounds
from core.coding.standards.settling import judged_sentences
from core.coding.store.codebook import about, load_codebook
from core.coding.store.judgments import current_judgments
from core.status import status
from tests.annotator.cli.running import run, run_json
from tests.core.coding.town import read_sheet
from tests.judged import DESIGN, judged_round, set_design

ANSWERS = """text,coder,relevant,tone,frames,note
One.,Ann,yes,-1,jobs;prices,sure
One.,Bob,yes,-1,Prices; jobs,
Two.,Ann,yes,0,none,
Two.,Bob,no,,,about sport
Three.,Ann,yes,1,tax,
Three.,Bob,yes,Can't tell,jobs;tax,
Four.,Ann,no,,,
Four.,Bob,no,1,,
"""


@pytest.fixture
def write(tmp_path):
    def write(text, name="table.csv"):
        (tmp_path / name).write_text(text, "utf-8")
        return tmp_path / name

    return write


@pytest.fixture
def coded(study, write):
    set_design(study)
    run("merge", study.path, write(ANSWERS, "answers.csv"))
    return study


def given(study, question):
    return [(it.evaluator, it.label) for it in current_judgments(about(study, question))]


def every_answer(study):
    return {each.name: given(study, each.name) for each in load_codebook(study)}


def exported(study, *arguments):
    path = study.path.with_name("out.csv")
    said = run(arguments[0], study.path, *arguments[1:], "-o", path).stderr
    with path.open(encoding="utf-8-sig") as file:
        return list(csv.DictReader(file)), said


def coded_table(study):
    return [
        [row[it] for it in ("relevant", "tone", "frames")]
        for row in exported(study, "export", "coded")[0]
    ]


def settle(study, question, text, label):
    rows = run_json("settle", study.path, "--all", "--question", question)["rows"]
    [number] = [row["number"] for row in rows if row["text"] == text]
    run("settle", study.path, number, label, "--question", question)


@pytest.mark.parametrize(
    ("old", "new", "row", "cause"),
    [
        ("economy?,,yes", "economy?,tone=1,yes", 2, "not asked before it"),
        ("tone?,relevant=yes", "tone?,tone=1", 4, "not asked before it"),
        ("tone?,relevant=yes", "tone?,topic=yes", 4, "no question “topic”"),
        ("tone?,relevant=yes", "tone?,relevant=maybe", 4, "not one of its labels"),
        ("tone?,relevant=yes", "tone?,relevant!=no", 4, "is no condition"),
        ("tone,,,,0,Neutral,\ntone,,,,1,Positive,\n", "", 4, "two labels or more"),
        ("tone,,,,1,", "tone,,,,-2,", 6, "out of order"),
        ("tone,ordinal", "tone,ranked", 4, "the kind “ranked”"),
        ("tone,,,,0", "tone,interval,,,0", 5, "its question has “ordinal”"),
        ("Tax,\n", "Tax,yes\n", 10, "no scale"),
        (",tax,Tax", ",none,None", 10, "always offered"),
        (",tax,Tax", ",tax;duty,Tax", 10, "stands between"),
        (",tax,Tax", ",tax,Jobs", 10, "Two labels"),
        ("frames,", "text,", 8, "another column"),
    ],
)
def test_nonsense_is_refused_with_its_row(study, old, new, row, cause):
    with pytest.raises(Refusal, match=f"row {row}[,:].*{cause}"):
        set_design(study, DESIGN.replace(old, new))
    assert load_codebook(study).is_only_labels


def test_a_questions_name_and_details_may_stand_on_a_row_of_their_own(study, write):
    set_design(study, "Question;Kind;Label\nTone;Ordinal;\n;;low\n;;high\nHot;;yes\n;;no\n")
    assert [(it.name, it.kind, len(it)) for it in load_codebook(study)] == [
        ("Tone", "ordinal", 2),
        ("Hot", "single", 2),
    ]


@pytest.mark.parametrize("suffix", [".csv", ".xlsx", ".jsonl"])
def test_an_exported_codebook_is_the_same_when_it_is_set_again(coded, suffix):
    path = coded.path.with_name(f"codebook{suffix}")
    run("codebook", coded.path, "-o", path)
    assert "as it was" in run("codebook", coded.path, "--set", path).stderr


@pytest.mark.parametrize(
    ("labels", "keys", "flag"),
    [
        ("-1 0 1", "123", "x"),
        ("0 1 2", "012", "x"),
        ("1 2 3 9", "1239", "0"),
        ("1 5 10", "123", "0"),
    ],
)
def test_a_scale_has_keys_in_its_order_and_none_can_be_taken_for_the_flag(
    study, labels, keys, flag
):
    set_design(study, "\n".join(["kind,label", *(f"ordinal,{it}" for it in labels.split())]))
    codebook = load_codebook(study)

    assert ("".join(it.key for it in codebook.first), codebook.flag_key) == (keys, flag)
    assert f"flag it with **{flag.upper()}**" in guidelines(study)
    assert [codebook.first.parse(it) for it in labels.split()] == labels.split()


def test_a_number_is_understood_however_it_is_written(study):
    set_design(study)
    tone = load_codebook(study).require("tone")
    typed = ["−1", "–1", "-1.0", "+1", "1,0", "0.0", "0.9", "2"]
    assert list(map(tone.parse, typed)) == ["-1", "-1", "-1", "1", "1", "0", None, None]


def test_the_guidelines_have_each_question_once_however_often_the_codebook_changes(study):
    judged_round(study, {"Ann": "?"}, guidelines=guidelines(study))
    set_design(study)
    set_design(study, DESIGN.replace("Tax", "Taxes"))

    text = open_block(study, "Ann").block.guidelines
    assert [text.count(it) for it in ("Question 1", "Question 3", "Taxes", "Fact")] == [1, 1, 1, 0]
    assert "Only if “About the economy?” is About the economy." in text
    assert is_stock(text)


def test_a_table_has_a_column_for_each_question(study, write):
    set_design(study)
    said = run("merge", study.path, write(ANSWERS)).stderr

    assert given(study, "tone") == [
        ("Ann", "-1"),
        ("Bob", "-1"),
        ("Ann", "0"),
        ("Ann", "1"),
        ("Bob", "9"),
    ]
    assert [it for _, it in given(study, "frames")] == ["jobs;prices"] * 2 + [
        "none",
        "tax",
        "jobs;tax",
    ]
    assert "Bob gave 1 answer to questions that their earlier answers rule out" in said
    assert run_json("merge", study.path, write(ANSWERS))["new"] == 0


def test_not_asked_is_neither_a_gap_nor_a_disagreement(coded):
    found = run_json("agreement", coded.path, "--question", "frames")

    assert [(it["name"], it["kind"], it["items"]) for it in found["questions"]] == [
        ("relevant", "single", 4),
        ("tone", "ordinal", 1),
        ("frames", "multiple", 2),
    ]
    assert found["fine"]["alpha"] == found["questions"][2]["alpha"]
    assert found["fine"]["per_label_alpha"] == {"jobs": 0, "prices": 1, "tax": 1}
    assert list(status(coded).unsettled.values()) == [1, 1, 1]


def test_files_give_the_same_figures_with_the_codebook_as_their_study(coded):
    folder = coded.path.parent
    from_files = run_json("agreement", folder / "answers.csv", "--codebook", folder / "design.csv")
    assert from_files["questions"] == run_json("agreement", coded.path)["questions"]


def test_each_questions_exported_judgments_merge_into_another_study(coded, tmp_path):
    other = tmp_path / "other.aisle"
    run("codebook", other, "--set", tmp_path / "design.csv")
    for name in ("frames", "relevant", "tone"):
        run("export", coded.path, "judgments", "--question", name, "-o", tmp_path / f"{name}.csv")
        run("merge", other, tmp_path / f"{name}.csv")

    assert (
        run_json("agreement", other)["questions"] == run_json("agreement", coded.path)["questions"]
    )


def test_labels_that_could_answer_any_question_are_never_guessed(coded, write):
    table = write("text,coder,label\nFive.,Cy,1\n")
    assert "does not say which question" in run("merge", coded.path, table, status=1).stderr
    run("merge", coded.path, table, "--question", "tone", "--person", "Cy")
    assert given(coded, "tone")[-1] == ("Cy", "1")


def test_an_unknown_label_is_mapped_for_its_own_question_only(coded, write):
    table = write("text,coder,relevant,tone,frames\nFive.,Cy,ja,9,work; tax\n")
    assert "relevant:ja=-" in run("merge", coded.path, table, "--person", "Cy", status=1).stderr
    run(
        "merge", coded.path, table, "--person", "Cy", "--map", "ja=yes", "--map", "frames:work=jobs"
    )
    assert [it[-1][1] for it in every_answer(coded).values()] == ["yes", "9", "jobs;tax"]


def test_a_later_table_that_changes_the_filter_sets_answers_aside_until_it_is_undone(coded, write):
    before = every_answer(coded)
    run("merge", coded.path, write(ANSWERS.replace("Bob,yes,-1,Prices; jobs", "Bob,no,,")))

    assert ("Bob", "-1") not in given(coded, "tone")
    run("undo", coded.path)
    assert every_answer(coded) == before


def test_the_coded_table_has_rulings_and_majorities_and_never_a_guess(coded):
    assert coded_table(coded) == [
        ["yes", "-1", "jobs;prices"],
        ["", "", ""],
        ["yes", "", ""],
        ["no", "", ""],
    ]
    assert "leaves 3 answers empty" in exported(coded, "export", "coded")[1]

    settle(coded, "relevant", "Two.", "yes")
    settle(coded, "frames", "Three.", "tax; Jobs")
    settle(coded, "relevant", "One.", "no")

    assert coded_table(coded) == [
        ["no", "", ""],
        ["yes", "0", "none"],
        ["yes", "", "jobs;tax"],
        ["no", "", ""],
    ]


def test_a_ruling_on_the_filter_spares_the_later_questions(coded):
    settle(coded, "relevant", "Three.", "no")

    assert list(status(coded).unsettled.values()) == [1, 0, 0]
    assert run_json("settle", coded.path, "--question", "tone")["rows"] == []
    rows = run_json("gold", coded.path, "--question", "tone", "--standard", "adjudicated")["rows"]
    assert [(row["text"], row["question"], row["label"]) for row in rows] == [
        ("One.", "tone", "-1")
    ]


def test_the_majority_of_sets_is_taken_label_by_label(coded, write):
    run(
        "merge",
        coded.path,
        write("text,coder,relevant,frames\nThree.,Cy,yes,jobs;prices\n"),
        "--person",
        "Cy",
    )
    last = judged_sentences(about(coded, "frames"))[-1]
    assert last.gold(Standard.MAJORITY, "fine") == "jobs;tax"


def test_the_note_on_a_sentence_is_seen_with_each_question(coded):
    [first, *_] = run_json("settle", coded.path, "--all", "--question", "frames")["rows"]
    assert sorted(it["note"] for it in first["judgments"]) == ["", "sure"]


def test_a_documents_column_never_hides_a_question_of_the_same_name(tmp_path, write):
    path = tmp_path / "headlines.aisle"
    articles = write(
        "id,text,tone,medium\n7,Prices rise,1,NOS\n8,S&amp;P falls,0,RTL\n", "articles.csv"
    )
    run("import", path, articles, "--unit", "document")
    run("codebook", path, "--set", write("question,kind,label\ntone,ordinal,-1\n,,0\n,,1\n"))
    run(
        "merge",
        path,
        write("id,coder,tone\n7,Ann,-1\n", "a.csv"),
        write("id,text,coder,tone\n8,S&amp;P falls,Ann,1\n", "b.csv"),
    )

    for _ in range(2):  # it replaces its own export
        run("export", path, "coded", "-o", tmp_path / "coded.csv")
    rows = csv.DictReader((tmp_path / "coded.csv").read_text("utf-8-sig").splitlines())
    assert [(it["document"], it["tone"], it["document.tone"], it["medium"]) for it in rows] == [
        ("7", "-1", "1", "NOS"),
        ("8", "1", "0", "RTL"),
    ]


@pytest.mark.parametrize(
    ("changed", "cause"),
    [
        (DESIGN.partition("frames")[0], "lacks questions"),
        (DESIGN.replace("frames,", "themes,"), "lacks questions"),
        (DESIGN.replace("frames,,,,tax,Tax,\n", ""), "lacks labels of “frames”"),
        (DESIGN.replace("multiple", "single"), "must allow several"),
    ],
)
def test_a_change_that_would_lose_a_judgment_is_refused(coded, changed, cause):
    before = every_answer(coded)
    with pytest.raises(Refusal, match=cause):
        set_design(coded, changed)
    assert every_answer(coded) == before


def test_sets_follow_their_labels_through_renames_merges_and_another_order(coded):
    def frames():
        return [label for _, label in given(coded, "frames")]

    jobs, tax = "jobs,Jobs", "tax,Tax"
    set_design(coded, DESIGN.replace(jobs, "?,?").replace(tax, jobs).replace("?,?", tax))
    assert frames() == ["prices;jobs"] * 2 + ["none", "tax", "tax;jobs"]
    run("codebook", coded.path, "--rename", "jobs=work", "--rename", "prices=tax")
    assert frames() == ["tax;work"] * 2 + ["none", "tax", "tax;work"]


def test_a_renamed_question_keeps_its_answers_its_dependents_and_its_sheets(coded):
    before = list(every_answer(coded).values())
    run("codebook", coded.path, "--rename", "relevant=economic", "--rename", "yes=ja")

    assert str(load_codebook(coded).require("tone").asked_if) == "economic=ja"
    assert list(every_answer(coded).values())[1:] == before[1:]
    assert run_json("merge", coded.path, coded.path.with_name("answers.csv"))["new"] == 0


def test_the_one_question_keeps_its_judgments_when_a_filter_is_put_before_it(study, write):
    judged_round(study, {"Ann": "12", "Bob": "13"})
    before = given(study, "label")
    seven = "".join(f"opinion,topical=yes,{it.label}\n" for it in load_codebook(study).first)

    said = set_design(study, f"question,asked_if,label\ntopical,,yes\ntopical,,no\n{seven}")

    assert given(study, "opinion") == before
    assert "open round 1 are asked “topical” too" in " ".join(said)


@pytest.fixture
def blocks(town):
    set_design(town)
    draw_blocks(town, Protocol(documents=3, sentences=2, overlap=None), ["Ann", "Bob"])
    return town


def test_an_item_takes_one_answer_for_each_question_that_is_asked(blocks):
    block, seen = open_block(blocks, "Ann"), []
    for label in ("yes", "0", "none", "no", "yes"):
        block.label(label)
        seen.append((block.position, block.question.name))

    assert seen == [(0, "tone"), (0, "frames"), (1, "relevant"), (2, "relevant"), (2, "tone")]
    again = open_block(blocks, "Ann")
    assert (again.position, again.question.name, again.done) == (2, "tone", 2)


def test_changing_the_earlier_answer_or_flagging_sets_the_later_ones_aside(blocks):
    block = open_block(blocks, "Ann")
    for label in ("yes", "1", "jobs"):
        block.label(label)

    for change in (lambda: block.label("no"), block.flag):
        block.move_to(0)
        change()
        assert (given(blocks, "tone"), block.position, block.done) == ([], 1, 1)
        block.undo()
        assert given(blocks, "tone") == [("Ann", "1")]


@pytest.mark.parametrize("seed", range(4))
def test_the_study_counts_what_the_evaluator_sees_whatever_they_do(blocks, tmp_path, seed):
    """The views say in SQL what `ItemAnswers` says in Python, here after a packet is merged."""
    nested = DESIGN.replace("use?,relevant=yes", "use?,tone=-1;1")
    set_design(blocks, f"{nested}blame,single,,frames=jobs;tax,yes,,\nblame,,,,no,,\n")
    run("packets", blocks.path, tmp_path / "out")
    chance = random.Random(seed)

    def act(block):
        labels = [it.label for it in block.question]
        answer = (
            block.question.joined(chance.sample(labels, 2)) if block.question.is_multiple else None
        )
        [step] = chance.choices(
            [
                lambda: block.label(answer or chance.choice([labels[0], *labels])),
                lambda: block.move_to(chance.randrange(6)),
                lambda: block.turn_to(chance.choice(block.block.codebook.questions)),
                lambda: block.set_note(chance.choice(["", "hm"])),
                block.flag,
                block.undo,
            ],
            [12, 2, 1, 1, 1, 1],
        )
        step()

    with open_packet(tmp_path / "out" / "Bob.aisle-packet") as packet:
        here = open_block(blocks, "Ann")
        for _ in range(40):
            act(here)
            act(packet)
    run("merge", blocks.path, packet.packet_path)

    for name, block, workload in zip(
        ("Ann", "Bob"), (here, packet), all_rounds(blocks)[0].blocks, strict=True
    ):
        assert workload.done == block.done
        for question in block.block.codebook:
            seen = filter(None, (each.label_for(question) for each in block.answers))
            assert sorted(seen) == sorted(
                it for who, it in given(blocks, question.name) if who == name
            )


def test_a_flag_is_exported_and_listed_with_who_and_why(blocks):
    block = open_block(blocks, "Ann")
    block.set_note("a caption")
    block.flag()
    block.label("no")
    run("team", "close", blocks.path, 1)

    rows, _ = exported(blocks, "export", "judgments")
    assert [(it["label"], it["flagged"], it["note"]) for it in rows] == [
        ("no", "False", ""),
        ("", "True", "a caption"),
    ]
    assert "Ann: a caption" in run("team", "flagged", blocks.path).stdout


def test_a_practice_key_is_read_for_each_question_that_has_a_column(town, write):
    set_design(town)
    draw_blocks(town, Protocol(documents=1, sentences=1, overlap=None, is_practice=True), ["Ann"])
    [row], _ = exported(town, "key", "--question", "tone")

    run(
        "key",
        town.path,
        "--set",
        write(f"id,relevant,tone,frames\n{row['id']},yes,Negative,tax;jobs\n"),
    )

    keys = [
        run_json("key", town.path, "--question", it)["rows"]
        for it in ("relevant", "tone", "frames")
    ]
    assert list(row) == ["id", "text", "tone", "reason"]
    assert [it["label"] for [it] in keys] == ["yes", "-1", "jobs;tax"]


def test_a_second_coding_can_be_of_one_label_of_a_set(town):
    set_design(town)
    draw_blocks(town, Protocol(documents=3, sentences=1), ["Ann"])
    block = open_block(town, "Ann")
    for label in ("yes", "0", "jobs;tax", "no", "yes", "0", "prices"):
        block.label(label)

    chosen = "--question", "frames", "--label", "tax", "--to", "Bob"
    assert run_json("team", "recode", town.path, *chosen)["received"] == {"Bob": 1}
    assert open_block(town, "Bob").items[0].text == block.items[0].text


def test_the_documented_views_say_which_question_each_row_answers(coded):
    settle(coded, "tone", "Three.", "1")
    with closing(sqlite3.connect(coded.path)) as file:
        judged = file.execute("SELECT question, count(*) FROM current_judgments GROUP BY 1")
        assert dict(judged) == {"relevant": 8, "tone": 5, "frames": 5}
        assert file.execute("SELECT question, label FROM current_rulings").fetchall() == [
            ("tone", "1")
        ]


def test_three_hundred_labels_are_measured_and_only_those_in_use_are_printed(study, write):
    set_design(study, "\n".join(["label,group", *(f"t{n},g{n // 10}" for n in range(300))]))
    pairs = [(7, 7), (7, 8), (8, 7), (299, 299)]
    rows = (f"S{n}.,t{one},t{other}" for n, (one, other) in enumerate(pairs))
    run("merge", study.path, write("\n".join(["text,Ann,Bob", *rows])))

    printed = run("agreement", study.path).stdout
    assert "T7 or T8" in printed
    assert "T9" not in printed
    assert load_codebook(study).first.is_chosen_by_typing


def test_a_round_of_articles_has_no_sentences_from_each(tmp_path, write):
    path = tmp_path / "articles.aisle"
    texts = (f"Article {word} begins. It ends with {word}." for word in ("one", "two", "three"))
    run("import", path, write("\n".join(["text", *texts])), "--unit", "document")
    drawing = "blocks", path, "--evaluator", "Ann", "--documents", 3

    assert "whole articles" in run(*drawing, "--sentences", 4, status=2).stderr
    assert "3 articles in 1 block" in run(*drawing).stdout


def test_a_long_table_names_its_questions_in_a_column(write):
    rows = (
        f"{item},{coder},{question},{label}"
        for question, labels in (("hot", "aabb"), ("new", "abab"))
        for (item, coder), label in zip(product((1, 2), ("Ann", "Bob")), labels, strict=True)
    )
    table = write("\n".join(["id,coder,question,label", *rows]))

    assert "answers several questions" in run("agreement", table, status=1).stderr
    assert run_json("agreement", table, "--question", "hot")["fine"]["alpha"] == 1
    both = run_json("agreement", table, "--question", "new", "--question", "hot")["questions"]
    assert [(it["name"], it["alpha"]) for it in both] == [("new", -0.5), ("hot", 1)]


def test_a_flag_outlasts_the_question_that_it_was_stored_with_and_can_be_taken_back(blocks):
    open_block(blocks, "Ann").flag()
    set_design(blocks, "question,label\nhot,yes\nhot,no\n")
    block = open_block(blocks, "Ann")
    assert block.answers[0].is_flagged

    block.move_to(0)
    block.label("yes")

    assert given(blocks, "hot") == [("Ann", "yes")]


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        *((typed, "1;2") for typed in ("1;2", "1 2", "2,1", "1, 2,", "2; 1;")),
        ("12", "12"),
        ("12; 1 2", "1;2;12"),
        ("Jobs, pay", "3"),
        ("jobs, pay; 1", "1;3"),
        *((typed, None) for typed in ("1-2", "1/2", "1.2", "1,0", "1 77")),
    ],
)
def test_numbered_labels_of_a_set_never_run_together(study, typed, meant):
    rows = "".join(f"topics,multiple,{n},Topic {n}\n" for n in (0, 1, 2, 12))
    set_design(study, f'question,kind,label,name\n{rows}topics,,3,"Jobs, pay"\n')
    question = load_codebook(study).first

    assert question.parse(typed) == (meant and question.joined(meant.split(";")))


def test_the_coded_table_hands_back_a_files_own_ids(study, write):
    table = write("id,text,coder,label\nx7,Ferries sail.,Ann,fact\n", "own.csv")
    run("merge", study.path, table)
    run("export", study.path, "coded", "-o", out := table.with_name("coded.csv"))

    assert [row["document.id"] for row in read_sheet(out)] == ["x7"]


def test_an_export_of_one_question_names_it(blocks, tmp_path):
    said = run("export", blocks.path, "judgments", "-o", tmp_path / "out.csv", "--question", "tone")

    assert "for the question “tone”" in said.output
