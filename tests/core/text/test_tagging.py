import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.base.errors import Refusal
from core.base.files import home
from core.models.opinion.similarity import first_synsets
from core.models.opinion.word_lists import find_wordnet
from core.text.chunks import main_clause, noun_phrases
from core.text.tagging import quoted, tag


def test_contractions_numbers_and_abbreviations_are_split_as_the_tagger_expects():
    sentence = tag("The U.S. didn’t pay $1,200.50 for Ann’s well-kept boat.")

    assert " ".join(sentence.words) == "the u.s. did n't pay $ 1,200.50 for ann 's well-kept boat ."
    assert sentence.tags[:4] == ("DT", "NNP", "VBD", "RB")


@pytest.mark.parametrize("marks", ["“”", '""', "‘’", "''", ("``", "''"), ("''", "''")])
def test_every_kind_of_quotation_mark_is_understood(marks):
    sentence = tag("The workers' man said {}it isn't fair{} today.".format(*marks))
    inside = [w for w, is_in in zip(sentence.words, quoted(sentence), strict=True) if is_in]

    assert inside == ["“", "it", "is", "n't", "fair"]


def test_a_quotation_may_have_begun_in_an_earlier_sentence():
    assert quoted(tag('Go home," he said')) == [True, True, True, False, False, False]


@given(st.text(st.sampled_from("an't İ🎉.'\"`’“-1\n"), max_size=30))
def test_every_token_has_a_tag_and_a_place_in_the_text(text):
    sentence = tag(text)

    assert len(sentence.spans()) == len(sentence.tags) == len(sentence.words)
    for (start, end), word in zip(sentence.spans(), sentence.words, strict=True):
        assert not word.isalnum() or text[start:end].lower() == word
    main_clause(sentence)


def test_noun_phrases_lose_their_determiners():
    assert noun_phrases(tag("The new bridge is a mistake.")) == [("new", "bridge"), ("mistake",)]


@pytest.mark.parametrize(
    ("text", "subject", "verb"),
    [
        ("The mayor of the town has not been told.", "mayor", "told"),
        ("In May, the council approved the levy.", "council", "approved"),
        ("The ferry, which is old, will sink.", "ferry", "sink"),
        ("If it rains, the market is empty.", "market", "is"),
        ("“It is late,” said Tolliver.", "tolliver", "said"),
    ],
)
def test_the_head_verb_and_the_subject_are_those_of_the_main_clause(text, subject, verb):
    sentence = tag(text)
    clause = main_clause(sentence)

    assert (sentence.words[clause.subject.head], sentence.words[clause.verb.head]) == (
        subject,
        verb,
    )


def test_wordnet_is_found_as_a_download_or_through_nltk_data(tmp_path, monkeypatch):
    monkeypatch.setenv("NLTK_DATA", str(tmp_path))
    assert find_wordnet() is None

    (tmp_path / "corpora" / "wordnet").mkdir(parents=True)
    assert find_wordnet() == tmp_path / "corpora" / "wordnet"

    download = home() / "nltk_data" / "corpora" / "wordnet.zip"
    download.parent.mkdir(parents=True)
    download.touch()
    assert find_wordnet() == download


def test_a_broken_wordnet_is_refused_by_name(tmp_path):
    (tmp_path / "wordnet.zip").write_bytes(b"PK\x03\x04 cut short")

    with pytest.raises(Refusal, match=r"wordnet\.zip is not a whole WordNet"):
        first_synsets(tmp_path / "wordnet.zip")


@pytest.mark.slow
def test_an_unpacked_wordnet_gives_first_synsets(real_data, tmp_path):
    with zipfile.ZipFile(real_data / "nltk_data" / "corpora" / "wordnet.zip") as archive:
        archive.extractall(tmp_path)

    assert first_synsets(tmp_path / "wordnet")(tag("the automobiles of Zorb")) == ["car.n.01"]
