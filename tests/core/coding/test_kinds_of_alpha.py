"""Each kind of α, against the `krippendorff` package."""

import krippendorff
import numpy as np
import pytest

from core.coding.agreement.measures import measure_levels, measure_question
from core.coding.codebook.labels import Label, Level
from core.coding.codebook.questions import Kind, Question
from core.coding.judgments import Judgment
from tests.annotator.cli.running import run, run_json

VALUES = [-3, -1, 0, 2, 10]
FRAMES = "abcd"


def question(kind, labels, off_scale=()):
    listed = (Label(str(it), str(it), "", is_off_scale=it in off_scale) for it in labels)
    return Question(tuple(listed), kind=kind)


def coded(seed, choices, coders=4, items=40):
    """A row for each coder, with the place of their answer among the choices, or NaN."""
    chance = np.random.default_rng(seed)
    truth = chance.integers(choices, size=items)
    table = (truth + chance.integers(-1, 2, (coders, items))).clip(0, choices - 1).astype(float)
    return np.where(chance.random(table.shape) < 0.3, np.nan, table)


def judgments(table, answers, per_document=1):
    return [
        Judgment(item, item // per_document, f"e{coder}", str(answers[int(place)]))
        for (coder, item), place in np.ndenumerate(table)
        if not np.isnan(place)
    ]


def oracle(table, level, values=VALUES):
    numbers = np.array([*values, np.nan])[np.nan_to_num(table, nan=len(values)).astype(int)]
    return krippendorff.alpha(numbers, level_of_measurement=level)


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("kind", [Kind.ORDINAL, Kind.INTERVAL])
def test_a_scale_has_its_own_alpha_with_the_nominal_one_beside_it(kind, seed):
    table = coded(seed, 6)
    scale = question(kind, [*VALUES, 99], off_scale=[99])

    found = measure_levels(judgments(table, [*VALUES, 99]), scale, resamples=0)[Level.FINE]

    assert found.alpha.value == pytest.approx(oracle(table, kind.value))
    assert found.nominal_alpha.value == pytest.approx(oracle(table, "nominal"))
    assert found.items == ((table < len(VALUES)).sum(axis=0) > 1).sum()
    assert [it.alpha_without.value for it in found.evaluators] == pytest.approx(
        [oracle(np.delete(table, coder, axis=0), kind.value) for coder in range(4)]
    )


def test_words_on_an_interval_scale_are_evenly_spaced():
    table, words = coded(0, 4), ["never", "seldom", "often", "always"]
    found = measure_question(judgments(table, words), question(Kind.INTERVAL, words))
    assert found.alpha.value == pytest.approx(oracle(table, "interval", [1, 2, 3, 4]))


def test_a_scale_on_which_everyone_gave_one_label_has_no_alpha():
    table = np.full((2, 5), 3.0)
    found = measure_question(judgments(table, VALUES), question(Kind.INTERVAL, VALUES))
    assert found.alpha.value is None
    assert "same label" in found.alpha.reason


@pytest.mark.parametrize("kind", [Kind.ORDINAL, Kind.INTERVAL])
def test_the_interval_of_a_scale_is_that_of_resampling_its_documents(kind):
    table, documents = coded(1, 5, items=120), np.arange(120).reshape(60, 2)
    picks = np.random.default_rng(5).integers(60, size=(600, 60))
    alphas = [oracle(table[:, documents[picked].ravel()], kind.value) for picked in picks]

    found = measure_question(judgments(table, VALUES, per_document=2), question(kind, VALUES))

    assert found.alpha.interval == pytest.approx(np.percentile(alphas, [2.5, 97.5]), abs=0.02)


@pytest.mark.parametrize("seed", range(8))
def test_sets_are_compared_label_by_label(seed):
    frames, table = question(Kind.MULTIPLE, FRAMES), coded(seed, 16)
    bits = [[number >> place & 1 for number in range(16)] for place in range(4)]
    sets = [
        frames.joined([it for it, has in zip(FRAMES, bits, strict=True) if has[n]])
        for n in range(16)
    ]

    def differing_labels(one, other, **_):
        return np.bitwise_count(one.astype(int) ^ other.astype(int)).astype(float)

    def pooled(table):
        return krippendorff.alpha(table, level_of_measurement=differing_labels)

    found = measure_levels(judgments(table, sets), frames, resamples=0)[Level.FINE]

    assert [it.value for it in found.per_label_alpha.values()] == pytest.approx(
        [oracle(table, "nominal", has) for has in bits]
    )
    assert found.alpha.value == pytest.approx(pooled(table))
    assert found.evaluators[0].alpha_without.value == pytest.approx(pooled(table[1:]))


def test_the_students_of_ecosent_get_the_published_alphas(real_data):
    codes = real_data / "designs" / "ecosent_students.csv"
    for scale, alpha in (("ordinal", 0.8137), ("interval", 0.8170)):
        found = run_json("agreement", codes, "--question", "value", "--scale", scale)
        [tone] = found["questions"]
        assert (tone["name"], tone["kind"], tone["items"]) == ("value", scale, 131)
        assert [found["fine"]["alpha"], tone["alpha"], tone["nominal_alpha"]] == pytest.approx(
            [alpha, alpha, 0.6563], abs=5e-5
        )
    assert (
        "Nominal α is below"
        not in run("agreement", codes, "--question", "value", "--scale", "ordinal").stdout
    )


def test_the_four_questions_of_popbert_get_the_published_alphas(real_data):
    named = [part for it in ("elite", "centr", "left", "right") for part in ("--question", it)]
    found = run_json("agreement", real_data / "designs" / "popbert.csv.gz", *named)["questions"]
    assert [it["alpha"] for it in found] == pytest.approx(
        [0.4274, 0.2590, 0.3701, 0.3564], abs=5e-5
    )


def test_a_scale_in_files_is_in_the_order_of_its_numbers_or_of_a_codebook(tmp_path):
    words, table = ["low", "mid", "high"], coded(2, 3)
    codes, codebook = tmp_path / "codes.csv", tmp_path / "codebook.csv"

    def write(answers):
        rows = (f"{it.sentence_id},{it.evaluator},{it.label}" for it in judgments(table, answers))
        codes.write_text("\n".join(["id,coder,label", *rows]))

    def alpha(*options):
        return run_json("agreement", codes, *options)["fine"]["alpha"]

    expected = pytest.approx(oracle(table, "ordinal", [1, 2, 3]))
    write([-10, 2, 10])
    assert alpha("--scale", "ordinal") == expected
    write(words)
    assert "must be numbers" in run("agreement", codes, "--scale", "ordinal", status=1).stderr
    codebook.write_text("\n".join(["label", *words]))
    assert alpha("--scale", "ordinal", "--codebook", codebook) == expected
