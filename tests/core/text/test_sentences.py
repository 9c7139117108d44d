import json
import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.text.sentences import LONGEST_PIECE, paragraph_spans, sentence_spans
from tests.core.corpus.corpora import CASES


def sentences(text):
    return [text[start:end] for start, end in sentence_spans(text)]


@pytest.mark.parametrize(
    "expected",
    [
        ["The U.S. Coast Guard backs H.R. 12.", "It costs $1.50."],
        ["He met Ms. Alder at 9 a.m. ET on Monday.", "She left at 5 p.m.", "He stayed."],
        ["Rep. Finch, R-N.Y., and Sen. Alder, D-W.Va., voted no.", "Others did not."],
        ["“We asked Mr. Finch.", "He refused,” she said.", "“So we left.”"],
        ['"Why?" Alder asked.', "Nobody knew."],
        ["The vote is in May.", "I will oppose it.", "That is OK.", "Nobody minds."],
        ["It is Brant Inc.", "``We hope,'' he said.", "``It was close.", "``We will try.''"],
        ["He is in the U.S.", '"I left," he said.', 'The U.S. "Star Wars" plan died.'],
        ["She met Gov. ``Moonbeam'' Brown at Brant Corp.", "``I won,'' he said."],
        ["Emoji 😀 shift nothing.", "Not even 👩‍💻 here."],
        ["A wrapped line is\nno break.", "Nor is\nThis one."],
    ],
)
def test_sentences_end_where_a_reader_would_end_them(expected):
    assert sentences(" ".join(expected)) == expected


@pytest.mark.parametrize("gap", ["\n\n", "\n \n", "\n\n\n"])
def test_a_paragraph_ends_a_sentence(gap):
    assert sentences(f"A heading{gap}The text.") == ["A heading", "The text."]


def test_in_text_that_is_not_wrapped_a_line_is_a_paragraph():
    long = "It goes on" + " and on" * 40 + "."
    assert sentences(f"By Ann Alder\n{long}") == ["By Ann Alder", long]


def test_a_very_long_paragraph_is_cut_between_its_sentences():
    count = LONGEST_PIECE // 5
    assert sentences("The ferry sails. " * count) == ["The ferry sails."] * count


@given(
    st.lists(st.sampled_from([*'.?"“”( \n,😀\x1c\xa0', "Ms.", "He", "said", ". ", "\n\n", "N."]))
)
def test_sentences_hold_all_of_the_text_once_and_in_order(parts):
    text = "".join(parts)
    found = sentences(text)

    assert "".join("".join(found).split()) == "".join(text.split())
    assert all(sentence and sentence == sentence.strip() for sentence in found)


REPORTED = [
    json.loads(line) for line in (CASES / "sentences.jsonl").read_text("utf-8").splitlines()
]
# A month's abbreviation and a paragraph break are taken at face value.
ONE_OFF = {"sentencex25": -1, "lnt29_blank": 2}


@pytest.mark.parametrize("case", REPORTED, ids=lambda case: case["id"])
def test_texts_that_other_splitters_got_wrong(case):
    assert len(sentences(case["text"])) == case["sentences"] + ONE_OFF.get(case["id"], 0)


LONG = "The council met on Monday and argued about the ferry for hours. " * 4 + "It agreed."


@pytest.mark.parametrize("width", [None, 45, 60, 72, 120])
@pytest.mark.parametrize("between", ["\n", "\n\n", "\n \n", "\n    "])
def test_paragraphs_are_found_however_they_were_typed(width, between):
    paragraphs = ["Ferry Row Ends", LONG, "“No,” he said.", LONG]
    typed = [textwrap.fill(each, width) if width else each for each in paragraphs]
    text = between.join(typed)
    assert [text[start:end] for start, end in paragraph_spans(text)] == typed


def test_short_lines_are_paragraphs_unless_the_sentence_goes_on():
    lines = [
        "Fares rise again on the island ferry",
        "Mayor blames the price of fuel oil",
        "Pier shut",
    ]
    text = "\n".join([*lines, "We shall\nnot be moved"])
    assert [text[a:b] for a, b in paragraph_spans(text)] == [*lines, "We shall\nnot be moved"]


@pytest.mark.parametrize(
    ("language", "between", "sentences"),
    [
        (
            "de",
            " ",
            [
                "Am 3. Oktober sprach die Kanzlerin im 19. Deutschen Bundestag.",
                "Das kostet ca. 5 Mrd. Euro bzw. 60 Euro pro Kopf.",
                "Nach Art. 3 Abs. 1 GG gilt das z. B. für alle.",
            ],
        ),
        ("nl", " ", ["Dhr. Jansen zei o.a. dat het kan.", "Dat was het."]),
        ("fr", " ", ["M. Macron est parti.", "Pourquoi ?"]),
        ("tr", " ", ["Dr. Ali 3. kez geldi.", "Gitti."]),
        ("el", " ", ["Τι έγινε;", "Κανείς δεν ξέρει."]),
        ("ja", "", ["彼は「行く。すぐに。」と言った。", "野党は反発した。"]),
        ("zh", "\n", ["新的移民政策", "政府没有回应。"]),
        (
            "th",
            " ",
            ["รัฐบาลประกาศนโยบายใหม่เมื่อวานนี้เพื่อช่วยเหลือเกษตรกร", "ฝ่ายค้านบอกว่างบประมาณ 5 ล้านบาทไม่พอ"],
        ),
    ],
)
def test_the_language_decides_where_sentences_end(language, between, sentences):
    text = between.join(sentences)
    assert [text[start:end] for start, end in sentence_spans(text, language)] == sentences
