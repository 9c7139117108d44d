import json
import random

import pytest

from core.coding.rounds.drawing import draw_blocks
from core.coding.rounds.protocol import Protocol
from core.corpus.copies import list_copies
from core.corpus.store import traits
from core.importing import import_files
from core.models.scoring.articles import evaluate_documents
from core.predicting import predict
from core.text.copies import held_together, sentence_groups
from tests.core.corpus.corpora import CASES, write

SENATE = "The Senate passed the farm bill on Tuesday by a wide margin."
CREDIT = "Reprinted by permission of the Harbour Courier."


def story(number, sentences=6):
    chance = random.Random(number)
    words = ["".join(chance.choices("bdfgklmprs", k=2)) + "ing" for _ in range(6 * sentences)]
    return [
        "The {} of the {} was {} with the {} and the {} {}.".format(*words[start : start + 6])
        for start in range(0, len(words), 6)
    ]


def articles_file(path, texts, **columns):
    rows = [
        {"id": id, "text": text, **{n: c[id] for n, c in columns.items()}}
        for id, text in texts.items()
    ]
    return write(path, "\n".join(map(json.dumps, rows)))


@pytest.mark.parametrize(
    ("other", "is_copy"),
    [
        ("THE SENATE PASSED THE FARM BILL TUESDAY, BY A WIDE MARGIN", True),
        (f"WASHINGTON (AP) — {SENATE}", True),
        (SENATE.replace("passed", "finally passed"), True),
        (SENATE.replace("passed", "never passed"), False),
        (SENATE.replace("passed", "rejected"), False),
        (SENATE.replace("farm", "2018 farm"), False),
    ],
)
def test_an_editors_touches_make_a_copy_but_another_statement_does_not(other, is_copy):
    assert sentence_groups([SENATE, other]) == [0, 0 if is_copy else 1]


def test_a_reprint_may_be_cut_or_credited_but_a_shared_quotation_is_no_reprint(study, tmp_path):
    first = story(1, 20)
    texts = [first, [*first[:14], CREDIT], [*story(2, 20), *first[:3], CREDIT], story(3, 1)]
    texts.append([*story(3, 1), CREDIT])

    numbered = {str(number): " ".join(text) for number, text in enumerate(texts)}
    import_files(study, [articles_file(tmp_path / "a.jsonl", numbered)])

    assert traits.originals(study) == {2: 1, 5: 4}


def test_a_reprint_may_have_another_opening_and_small_edits(study, tmp_path):
    first = story(1, 12)
    edited = [it.replace(" was ", " was also ") for it in first[:4]]
    texts = [first, [*story(2, 3), *first[3:]], [*edited, *first[4:]], [*story(3), *first[6:]]]

    numbered = {str(number): " ".join(text) for number, text in enumerate(texts)}
    import_files(study, [articles_file(tmp_path / "a.jsonl", numbered)])

    assert traits.originals(study) == {2: 1, 3: 1}


def test_stories_that_share_a_sentence_are_held_together():
    sentences = [("a", SENATE), ("b", CREDIT), ("c", SENATE.replace(" on ", " ")), ("c", "No.")]
    assert held_together(sentences) == [0, 1, 0, 0]


def test_reprints_do_not_tell_a_model_the_types_that_it_is_tested_on(study, tmp_path):
    texts = {
        f"{n}{end}": " ".join([*story(n), *credit])
        for n in range(100)
        for end, credit in (("a", []), ("b", [CREDIT]))
    }
    types = {id: ("news", "editorial")[int(id[:-1]) % 2] for id in texts}
    import_files(study, [articles_file(tmp_path / "a.jsonl", texts, type=types)])

    measured = evaluate_documents(study).measurements
    scores = [it.figures["macro_f1"].value for it in measured if "macro_f1" in it.figures]
    assert len(scores) > 1
    assert max(scores) < 0.65


def test_an_english_model_leaves_other_languages_unpredicted_and_counts_them(study):
    import_files(study, [CASES / "german.csv", CASES / "wire.csv"])
    run = predict(study).opinion

    assert (run.sentences, run.not_english, run.articles) == (2, 10, 2)
    assert "10 sentences in 3 documents in other languages" in run.notes[-1]


def test_copies_are_found_across_imports_and_listed(study, tmp_path):
    import_files(study, [CASES / "wire.csv"])
    texts = {"ap3": f"{SENATE} {CREDIT}", "own": " ".join([*story(1), SENATE])}
    imported = import_files(study, [articles_file(tmp_path / "a.jsonl", texts)])

    _, pair = imported.notes()
    assert pair.startswith(f"    “{SENATE[:40]}")
    assert "” repeats “" in pair
    listed = [(row.id, row.copy_of) for row in list_copies(study).rows]
    assert listed == [("ap2", "ap1"), ("ap3", "ap1"), ("own:7", "ap1:1")]


def test_the_next_reprint_becomes_the_original_when_that_is_taken_back(study, tmp_path):
    import_files(study, [articles_file(tmp_path / "a.jsonl", dict.fromkeys("abcd", SENATE))])
    study.execute("DELETE FROM document_traits WHERE document_id = 1")

    assert traits.originals(study) == {3: 2, 4: 2}


def test_a_round_asks_once_for_what_two_reprints_share(study, tmp_path):
    texts = {"a": " ".join(story(1)), "b": " ".join(story(1)).replace(" ", "  ")}
    import_files(study, [articles_file(tmp_path / "a.jsonl", texts)])

    drawn = draw_blocks(study, Protocol(documents=2, sentences=50, overlap=None), ["Ann", "Bob"])

    assert drawn.round.sentences == len(story(1))
