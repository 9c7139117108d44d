import pytest

from core.coding.codebook.labels import Label, Level, Meaning
from core.coding.codebook.questions import DEFAULT_QUESTION, FACT_OR_OPINION, Question


@pytest.mark.parametrize(
    "typed", ["negative", " Negative ", "NEGATIVE OPINION", "3", "3.0", "3 - Negative"]
)
def test_a_label_is_understood_as_people_type_it(typed):
    assert DEFAULT_QUESTION.parse(typed) == "negative"


@pytest.mark.parametrize("typed", ["", "8", "-1", "+2", "1.5", "3 fact", "fact?", "not fact"])
def test_what_is_not_plainly_a_label_is_not_guessed(typed):
    assert DEFAULT_QUESTION.parse(typed) is None


def test_a_group_counts_at_the_coarse_level_only():
    assert DEFAULT_QUESTION.parse("Opinion") == "opinion"
    assert [DEFAULT_QUESTION.class_of("opinion", level) for level in Level] == [None, "opinion"]
    assert [DEFAULT_QUESTION.class_of("mixed", level) for level in Level] == ["mixed", "opinion"]
    assert FACT_OR_OPINION.levels == (Level.FINE,)


def test_numbers_that_are_labels_are_never_read_as_keys():
    scale = Question((Label("-1", "Bad", "1"), Label("0", "Flat", "2"), Label("1", "Good", "3")))

    typed = ["-1", "0", "1", "1.0", "1 Bad", "2", "3"]
    assert list(map(scale.parse, typed)) == ["-1", "0", "1", "1", "-1", None, None]


def test_the_models_vocabulary_maps_onto_a_codebook_and_back():
    assert [DEFAULT_QUESTION.from_meaning(each) for each in Meaning] == list(Meaning)
    assert DEFAULT_QUESTION.from_meaning("opinion") == DEFAULT_QUESTION.meaning("opinion")
    said = ["fact", "negative", "uncertain"]
    assert list(map(FACT_OR_OPINION.from_meaning, said)) == ["fact", "opinion", None]
    assert not Question((Label("a", "A", "1"), Label("b", "B", "2"))).has_meanings
