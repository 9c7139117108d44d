import pytest

from core.text.languages import language_of


@pytest.mark.parametrize(
    "text",
    [
        *("", "No.", "42", "Tax reform vote delayed", "lol smh gonna vote tmrw", "FERRY FARES UP"),
        "Nicolás Maduro, José García Márquez, Andrés López Obrador",
        *("Ursula von der Leyen", "José García de la Torre", "Ho, ho, ho, ho, ho."),
        "A de facto coup d'état, per se.",
        "https://example.org/de/nachrichten/die-neue-regierung #wahlen",
    ],
)
def test_short_or_odd_english_is_english(text):
    assert language_of(text) == "en"


def test_other_languages_are_known():
    texts = [
        "Der Minister ist ein feiger Lügner.",
        "Cette loi est une honte.",
        "这项法案是可耻的。",
        "Das ist eine Schande.",
        "Это позор.",
    ]

    assert [language_of(text) for text in texts] == ["de", "fr", "zh", "de", "ru"]
