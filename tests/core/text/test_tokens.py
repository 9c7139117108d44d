import pytest

from core.debates.readers.convote import Restorer
from core.text.tokens import tokenise


def tokens(text):
    return " ".join(token.text for token in tokenise(text))


@pytest.mark.parametrize(
    ("prose", "expected"),
    [
        ("Mr. Speaker, I can’t back H.R. 12.", "mr. speaker , i ca n't back h.r. 12 ."),
        ("We cannot pay $1,500.50 (4%)!", "we can not pay $ 1,500.50 ( 4 % ) !"),
        ('He said "no" and “never”—twice…', "he said `` no '' and `` never '' -- twice ..."),
        ("O'Neil's 5-year plan; the states' too", "o'neil 's 5-year plan ; the states ' too"),
    ],
)
def test_prose_is_tokenised_as_convote_is(prose, expected):
    assert tokens(prose) == expected


def test_a_token_knows_its_place():
    text = "😀 İt isn’t"
    assert [text[token.start : token.end] for token in tokenise(text)] == ["😀", "İt", "is", "n’t"]


def test_restored_prose_gives_its_tokens_back():
    tokenised = "madam speaker , we do n't need the `` u.s. rule '' -- it 's $ 2 billion ( 5 % ) ."
    assert tokens(Restorer([]).restore(tokenised)) == tokenised
