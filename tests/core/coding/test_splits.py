from collections import Counter

import pytest

from core.base.errors import Refusal
from core.coding.standards.splits import Splits

SENTENCES = [(f"doc {n // 4}", f"Ferry {n} is late.") for n in range(400)]


def test_splits_have_their_shares_and_follow_the_seed_but_not_the_order():
    dealt = Splits.parse("80/10/10").deal(SENTENCES)

    assert Counter(dealt) == {"train": 320, "dev": 40, "test": 40}
    assert Splits.parse("80/10/10").deal(SENTENCES[::-1]) == dealt[::-1]
    assert Splits.parse("80/10/10", seed=1).deal(SENTENCES) != dealt


@pytest.mark.parametrize("seed", range(5))
def test_a_document_stays_with_those_that_share_a_sentence_with_it(seed):
    quoting = [(f"other {n}", text.upper()) for n, (_, text) in enumerate(SENTENCES[:120:4])]

    dealt = Splits.parse("50/25/25", seed).deal(SENTENCES + quoting)

    assert all(len(set(dealt[at : at + 4])) == 1 for at in range(0, 400, 4))
    assert dealt[400:] == dealt[:120:4]


def test_percentages_may_be_typed_in_several_ways():
    for typed in ("80 / 10 / 10", "0.8,0.1,0.1", "80%/10%/10%", "80-10-10"):
        assert str(Splits.parse(typed)) == "80/10/10"
    assert set(Splits.parse("80/20").deal(SENTENCES)) == {"train", "test"}
    assert set(Splits.parse("90/0/10").deal(SENTENCES)) == {"train", "test"}


@pytest.mark.parametrize("typed", ["", "100", "80/10/5", "a/b/c", "nan/50/50", "-10/80/10"])
def test_what_does_not_add_up_is_refused(typed):
    with pytest.raises(Refusal, match="add up to 100"):
        Splits.parse(typed)
