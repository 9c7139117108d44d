import pytest

from core.models.opinion.articles import TUNED
from core.text.boilerplate import without_boilerplate

BODY = "The council met on Monday.\nIt was wrong."


@pytest.mark.parametrize(
    "notice",
    [
        "ADVERTISEMENT",
        "Follow the Wend Courier's opinion page on Twitter.",
        "Ann Lee and Bo Chen contributed reporting from Wend.",
        "Ann Lee is a columnist for the Courier and the author of two books.",
        "CLICK HERE TO READ MORE FROM ANN LEE TODAY",
        "Get the day's news delivered to your inbox.",
        "© 2020 Wend Courier, and not to be copied.",
        "Photos: The ferry leaves the harbour at dawn.",
    ],
)
def test_a_notice_goes_wherever_it_stands(notice):
    assert without_boilerplate(f"{notice}\n\n{BODY}\n\n{notice}") == BODY


@pytest.mark.parametrize(
    "paragraph",
    [
        "Americans do not subscribe to that view.",
        "Ann Lee is attacking the editor of the Courier.",
        "Millions may sign up for insurance, he wrote on Twitter.",
        "Not so.",
    ],
)
def test_an_articles_own_words_stay(paragraph):
    assert without_boilerplate(f"{BODY}\n{paragraph}") == f"{BODY}\n{paragraph}"


def test_a_dateline_goes_and_a_text_of_nothing_but_a_label_stays():
    assert without_boilerplate(f"Wend (Reuters) -- {BODY}") == BODY
    assert without_boilerplate("Ferry news") == "Ferry news"


def test_the_article_model_counts_neither_notices_nor_the_names_of_groups():
    counts = TUNED.count(["Many women came.\nJoin us on Facebook now.", "Many Catholics came."])

    assert (counts[0] != counts[1]).nnz == 0
