from core.coding.agreement.wording import about_marks
from core.coding.judgments import Judgment
from tests.judged import measure_agreement


def test_the_advice_says_on_which_side_of_each_mark_more_coding_would_put_alpha():
    pairs = ["aa", "bb"] * 13 + ["ab", "ba"] * 2
    judgments = [
        Judgment(item, item, name, label)
        for item, pair in enumerate(pairs)
        for name, label in zip(("Ann", "Bob"), pair, strict=True)
    ]
    agreement = measure_agreement(judgments)

    assert 0.667 < agreement.alpha.value < 0.8
    tentative, reliable = about_marks(agreement).split("twice would put it ")[1:]
    assert (tentative[:5], reliable) == ("above", "below.")
