import pytest

from core.corpus.documents import Sentence
from core.text.junk import worth_judging

PROSE = "The council met again on Monday."


def kept(*texts):
    sentences = [Sentence(n, 1, "a", n, 0, 0, text) for n, text in enumerate(texts, 1)]
    return [sentence.text for sentence in worth_judging(sentences)]


@pytest.mark.parametrize(
    "text",
    [
        "Jo Marsh",
        "He said.",
        "Marsh: The toll is a test for the mayor",
        "and then the ferry left the dock.",
        "The mayor then turned to Ms.",
        "The levy (a tax on boats was passed.",
        "Advertisement Continue reading the main story.",
        "Follow her on Twitter for more news.",
        "Sign up for the morning briefing today.",
        "Jo Marsh and Al Reed contributed to this report.",
        "PORTSIDE (AP) — The ferry ran aground on Monday.",
        "CLICK HERE TO SEE WHAT THE MAYOR SAID.",
        "Write to the desk at letters@example.org with tips.",
        "The mayor opens the new bridge (Al Reed/Getty Images).",
        "Mr. Speaker, I yield two minutes to my friend.",
        "Mr. Speaker, I am very pleased to yield 8 minutes to the member for Portside.",
        "It is an honor to yield such time as she may consume to my friend.",
        "The toll " + "and the levy " * 40 + "rose.",
    ],
)
def test_fragments_and_boilerplate_are_not_drawn(text):
    assert kept(PROSE, text) == [PROSE]


@pytest.mark.parametrize(
    "text",
    [
        "Voters are fed up.",
        "The toll will yield four million dollars to the city.",
        "“Is this what we paid for?”",
        "The F.B.I. and NATO said nothing (again).",
        "$4 million was spent in 2019.",
        "eBay fought the sales tax for years.",
        "Thousands rushed to sign up for the plan.",
        "The mayor wrote on Twitter that the toll would stay.",
        "Jo Marsh is the president of the union that struck.",
    ],
)
def test_ordinary_prose_is_drawn_however_it_leans(text):
    assert kept(PROSE, text) == [PROSE, text]


def test_a_transcript_without_capitals_or_stops_is_not_junk_for_that():
    assert kept("this bill helps no one at all", "thanks") == ["this bill helps no one at all"]


def test_the_later_sentences_of_a_caption_are_not_drawn():
    gallery = [
        "Hide Caption 1 of 9 The dock in May.",
        "It was rebuilt later.",
        "Hide Caption 2 of 9",
    ]

    assert kept(*gallery, PROSE) == [PROSE]


def test_the_other_half_of_a_bad_split_is_not_drawn():
    assert kept("They asked for Ms.", "Marsh, who had left the town.", PROSE) == [PROSE]


def test_the_line_about_the_author_is_not_drawn():
    assert set(kept(*[PROSE] * 14, "Jo Marsh is a columnist for the paper.")) == {PROSE}
