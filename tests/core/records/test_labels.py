import pytest

from core.records.labels import Label, parse_label


@pytest.mark.parametrize(
    "typed", ["negative", " Negative ", "NEGATIVE OPINION", "3", "3.0", "3 - Negative"]
)
def test_a_label_is_understood_as_people_type_it(typed):
    assert parse_label(typed) is Label.NEGATIVE


@pytest.mark.parametrize(
    "typed", ["", "opinion", "8", "-1", "+2", "1.5", "3 fact", "fact?", "not fact"]
)
def test_what_is_not_plainly_a_label_is_not_guessed(typed):
    assert parse_label(typed) is None
