"""Shares of conditional questions, scales and sets, in seeded simulations with a known truth."""

from dataclasses import dataclass
from random import Random
from statistics import fmean

import numpy as np
import pytest

from core.base.errors import Refusal
from core.coding.judgments import Ruling
from core.coding.rounds import team
from core.coding.rounds.drawing import draw_blocks
from core.coding.rounds.protocol import Protocol
from core.coding.standards.settling import rule
from core.coding.store.codebook import about, question_names
from core.corpus.documents import Article
from core.corpus.slices import Slice
from core.corpus.store.documents import add_articles
from core.findings.estimating import draw_missing_round
from core.findings.group_shares import estimate_shares
from core.findings.share_table import shares_table
from core.findings.share_wording import methods_sentence
from core.findings.shares import Lack, ShareRequest
from core.models.predictions import Prediction
from core.models.runs import Model, SawLabels, Task
from core.models.store.predictions import add_predictions
from core.models.store.runs import new_runs
from tests.annotator.cli.running import run_json
from tests.judged import DESIGN, set_design

STUDIES = 30
TEAM = ("Ann", "Bo")
LABELS = {"tone": ("-1", "0", "1", "9"), "frames": ("jobs", "prices", "tax")}


@dataclass
class Text:
    document: int
    relevant: str
    tone: str
    frames: str


def add_corpus(study, unit="document", documents=600, design=DESIGN):
    """Half is relevant. Models call nearly all the rest negative and about jobs, as they may."""
    random = Random(0)
    study.set_setting("unit", unit)

    def line():
        return f"The {' of '.join(''.join(random.choices('abcdefghij', k=8)) for _ in 'abc')}."

    sizes = [1 if unit == "document" else random.randint(1, 6) for _ in range(documents)]
    texts = ("\n\n".join(line() for _ in range(size)) for size in sizes)
    add_articles(study, [Article(str(n), text) for n, text in enumerate(texts)])
    set_design(study, design)
    truth, said = {}, {name: {} for name in LABELS}
    for id, document in study.rows("SELECT id, document_id FROM sentences"):
        is_short = sizes[document - 1] < 3
        tone = random.choices(LABELS["tone"], [5 if is_short else 1, 3, 3, 1])[0]
        frames = ";".join(it for it in LABELS["frames"] if random.random() < 0.4) or "none"
        truth[id] = text = Text(document, random.choice(["yes", "no"]), tone, frames)
        is_right = random.random() < (0.9 if text.relevant == "yes" else 0.1)
        said["tone"][id] = Prediction(tone if is_right else "-1")
        said["frames"][id] = Prediction(frames if is_right else "jobs;tax")
    for name in LABELS.keys() & question_names(study).values():
        with new_runs(about(study, name)) as runs:
            model = Model(Task.SENTENCES, "mine", SawLabels.NO)
            run = runs.start(model, {}, reads=(), classes=LABELS[name])
            add_predictions(about(study, name), run, said[name], None)
    return truth, said


def true_share(truth, name, label, only_relevant=True):
    """Each document counts as one, shared among its texts."""
    sizes = np.bincount([it.document for it in truth.values()])
    asked = [it for it in truth.values() if it.relevant == "yes" or not only_relevant]
    has = [label in getattr(it, name).split(";") for it in asked]
    return np.average(has, weights=[1 / sizes[it.document] for it in asked])


def answer(study, truth, round, questions=lambda evaluator, id: ("relevant", *LABELS)):
    """Everyone gives the true answers to these questions, as far as they are asked."""
    ids = {name: id for id, name in question_names(study).items()}
    dealt = study.rows(
        "SELECT evaluator_id, sentence_id FROM assignments JOIN draws USING (sentence_id)"
        " WHERE round_id = ?",
        [round],
    )
    study.execute_many(
        """INSERT INTO judgments (evaluator_id, sentence_id, question_id, label, made_at)
           VALUES (?, ?, ?, ?, '')""",
        [
            (evaluator, id, ids[name], getattr(truth[id], name))
            for evaluator, id in dealt
            for name in questions(evaluator, id)
        ],
    )


def draw(study, size, seed=0, overlap=0):
    protocol = Protocol(documents=size, sentences=1, overlap=overlap, seed=seed)
    return draw_blocks(study, protocol, TEAM).round.number


def share(study, name, label, **request):
    return estimate_shares(about(study, name), ShareRequest(label=label, **request))


def finished(study, truth, seed):
    answer(study, truth, draw(study, 140, seed))


def half_answered(study, truth, seed):
    """Half stop after the first question, which finishes only what is not relevant."""
    random, every = Random(seed), ("relevant", *LABELS)
    answer(study, truth, draw(study, 240, seed), lambda *_: every[: random.choice([1, 3])])


def added_later(study, truth, seed):
    answer(study, truth, draw(study, 100, seed), lambda *_: ["relevant"])
    answer(study, truth, draw(study, 140, -seed - 1))


def filter_added_later(study, truth, seed):
    answer(study, truth, draw(study, 100, seed), lambda *_: LABELS)
    answer(study, truth, draw(study, 140, -seed - 1))


@pytest.mark.parametrize(
    ("unit", "work"),
    [
        ("document", finished),
        ("paragraph", finished),
        ("document", half_answered),
        ("document", added_later),
        ("document", filter_added_later),
    ],
)
def test_a_share_among_the_relevant_is_unbiased_and_its_interval_holds(study, unit, work):
    truth, _ = add_corpus(study, unit)
    errors = {("tone", "-1"): [], ("frames", "jobs"): []}
    held = []
    for seed in range(STUDIES):
        with study.rehearsal():
            work(study, truth, seed)
            for asked, each in errors.items():
                estimate, true = share(study, *asked).rows[0].estimate, true_share(truth, *asked)
                each.append(estimate.value - true)
                held.append(estimate.interval[0] <= true <= estimate.interval[1])

    print(unit, work.__name__, [f"{fmean(it):+.4f}" for it in errors.values()], fmean(held))
    for each in errors.values():
        assert abs(fmean(each)) < 3 * np.std(each) / STUDIES**0.5
    assert fmean(held) >= 0.9


def test_with_everything_judged_each_share_is_exact_and_says_what_it_is_among(study):
    truth, _ = add_corpus(study, documents=120)
    answer(study, truth, draw(study, 120))

    for name, label in (("tone", "-1"), ("tone", "9"), ("frames", "tax"), ("frames", "none")):
        found = run_json("shares", study.path, "--question", name, "--label", label)
        [row] = found["rows"]
        assert row["share"] == pytest.approx(true_share(truth, name, label))
        assert (row["judged"], row["counted"]) == (
            sum(it.relevant == "yes" for it in truth.values()),
            None,
        )
        assert found["quantity"].endswith("those where “About the economy?” is About the economy")
    tone = share(study, "tone", "-1")
    said = f"{shares_table(tone)} {methods_sentence(tone)}"
    assert "off the scale (“Can't tell”) stay in the total" in said
    assert "sentence" not in said
    assert "had not been judged" not in said
    with pytest.raises(Refusal, match="is no label"):
        share(study, "frames", "jobs;tax")


@pytest.mark.parametrize("query", ["", "the"])
def test_a_model_of_sets_is_counted_label_by_label(study, query):
    truth, said = add_corpus(study, "paragraph", 40, DESIGN.replace("relevant=yes", ""))
    chosen = Slice(query, only_matching=bool(query))
    for id, prediction in said["frames"].items():
        truth[id].frames = prediction.label
    answer(study, truth, draw(study, 40))

    for label in LABELS["frames"]:
        [row] = share(study, "frames", label, slice=chosen).rows
        true = true_share(truth, "frames", label, only_relevant=False)
        assert row.counted == pytest.approx(true)
        assert (row.model_fault, row.is_model_useless) == (None, False)


def test_where_evaluators_differ_on_the_filter_a_text_counts_half_until_it_is_settled(study):
    truth, _ = add_corpus(study, documents=60)
    for id, text in truth.items():
        text.relevant, text.tone = "yes", "-1" if id <= 20 else "1"
    round = draw(study, 60, overlap=None)
    answer(study, truth, round)
    for id in range(1, 21):
        truth[id].relevant = "no"
    answer(study, truth, round, lambda evaluator, _: ["relevant"] * (evaluator == 1))

    def negative():
        return share(study, "tone", "-1", model="none").rows[0].estimate.value

    assert negative() == pytest.approx(10 / 50)
    for id in range(1, 21):
        rule(study, id, Ruling("yes" if id <= 5 else "no"))
    assert negative() == pytest.approx(5 / 45)


@pytest.mark.parametrize("unit", ["document", "paragraph"])
@pytest.mark.parametrize("name", ["relevant", "tone"])
def test_the_missing_round_is_enough_although_half_of_it_is_not_asked(study, unit, name):
    truth, _ = add_corpus(study, unit, 300)
    for seed in range(5):
        with study.rehearsal():
            answer(study, truth, draw(study, 20, seed))
            team.close_round(study, 1)
            lacking = share(study, name, "")
            drawn = draw_missing_round(about(study, name), lacking).round

            assert 0 <= drawn.sentences - lacking.rows[0].wanted < 4
            assert share(study, name, "").rows[0].lack is Lack.AWAITED
            answer(study, truth, drawn.number)
            assert share(study, name, "").has_estimate
