import pytest

from core.coding.agreement.wording import about_marks
from core.coding.judgments import Judgment
from tests.judged import measure_agreement


def measured(alike, unlike):
    """Two coders of two equally common labels, so that α is about 1 - 2 × the share unlike."""
    pairs = ["aa", "bb"] * (alike // 2) + ["ab", "ba"] * (unlike // 2)
    return measure_agreement(
        [
            Judgment(item, item, name, label)
            for item, pair in enumerate(pairs)
            for name, label in zip(("Ann", "Bob"), pair, strict=True)
        ]
    )


@pytest.mark.parametrize(
    ("alike", "unlike", "verdict", "advised_for"),
    [
        (196, 4, "0.960, so the labels are reliable (above 0.800).", None),
        (880, 120, "0.760, enough for tentative conclusions (above 0.667).", None),
        (120, 80, "0.202, too low for even tentative conclusions (0.667).", None),
        (48, 12, "0.603, short of 0.667, but could be as high as 0.", None),
        (88, 12, "0.761, but could be as low as 0.6", "0.667"),
        (186, 14, "0.860, but could be as low as 0.7", "0.800"),
        (168, 32, "0.681, but could be as low as 0.5", None),  # it would take thousands
        (12, 0, "1.000, but rests on only 12 sentences.", "0.667"),
        (4, 2, "0.389, but rests on only 6 sentences.", None),
    ],
)
def test_one_sentence_gives_the_verdict_and_advice_follows_only_if_it_is_sensible(
    alike, unlike, verdict, advised_for
):
    said, _, advice = about_marks(measured(alike, unlike)).partition(" Code about ")

    assert said.startswith(f"Nominal α is {verdict}")
    assert advice.partition(" ")[2] == (
        f"more sentences twice to be sure that it passes {advised_for}." if advised_for else ""
    )
