import shutil

import pytest

from core.base.errors import Refusal
from core.models.opinion.word_lists import read_word_list
from core.models.predictions import WordList

EXPECTED = WordList(frozenset({"kind", "naïve"}), frozenset({"cruel"}))
MPQA = "type=weaksubj len=1 word1={} pos1=adj stemmed1=n priorpolarity={}\n"


@pytest.mark.parametrize(
    "text",
    [
        "word,polarity\nkind,positive\nnaïve,positive.\ncruel,negative\nflat,neutral\n",
        "My seeds\n\nLabel;Term\nPOS;Kind\n+;naïve\n Negative ;CRUEL\n",
        "kind\t2\nnaïve\t0.5\ncruel\t−3\nflat\t0\n",
        "word,label\nkind,1\nnaïve,1\ncruel,0\n",
        "positive,negative\nkind,cruel\nnaïve,\n",
        "word;Valence Mean\nkind;7,5\nnaïve;6,8\ncruel;3,35\nflat;5\n",
        "Description,Word No.,Valence Mean\nkind,1,7.5\nnaïve,2,6.8\ncruel,3,1.9\nflat,4,6.79\n",
        "word,polarity\nkind,+\nnaïve,+\ncruel,-\nsharp,+\nsharp,-\n",
        MPQA.format("kind", "positive")
        + MPQA.format("naïve", "positive")
        + MPQA.format("cruel", "negative")
        + MPQA.format("odd", "both"),
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_list_is_read_as_it_comes(tmp_path, text, encoding):
    path = tmp_path / "words.txt"
    path.write_text(text, encoding=encoding)

    assert read_word_list(path) == EXPECTED


def test_a_file_for_each_side_is_read_as_a_folder_an_archive_or_by_either_file(tmp_path):
    folder = tmp_path / "lists"
    folder.mkdir()
    words = ";;;\n; Cite us if you use these words in your paper\n\nkind\nnaïve\n"
    (folder / "positive-words.txt").write_text(words, encoding="cp1252")
    (folder / "negative-words.txt").write_text(";\ncruel\n")
    (folder / "README.txt").write_text("Two lists, of words.\n")
    shutil.make_archive(tmp_path / "packed", "zip", folder)

    for path in (folder, tmp_path / "packed.zip", *folder.glob("*-words.txt")):
        assert read_word_list(path) == EXPECTED


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            "word,polarity\nkind,positive\ncruel,nasty\n",
            r"words\.csv, row 3: “nasty” is no polarity",
        ),
        ("word,polarity\nkind,positive\n", r"words\.csv has no negative words"),
        ("word,score\nkind,5\ncruel,1\n", r"words\.csv has no negative words"),
        ("polarity\npositive\nnegative\n", "has no column of words"),
        ("kind\ncruel\n", "Add a column called polarity"),
    ],
)
def test_a_list_that_leaves_doubt_is_refused(tmp_path, text, message):
    (tmp_path / "words.csv").write_text(text)

    with pytest.raises(Refusal, match=message):
        read_word_list(tmp_path / "words.csv")


@pytest.mark.parametrize(
    ("name", "positive", "negative"),
    [("hu_liu", 2003, 4780), ("anew.csv", 284, 272), ("mpqa", 2298, 4148)],
)
def test_the_published_lists_are_read(real_data, name, positive, negative):
    words = read_word_list(real_data / "lexicons" / name)

    assert len(words.positive) == pytest.approx(positive, rel=0.01)
    assert len(words.negative) == pytest.approx(negative, rel=0.01)
