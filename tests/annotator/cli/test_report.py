import html
import re
from dataclasses import replace

import krippendorff
import pytest

from core.coding.codebook.labels import Meaning
from core.coding.judgments import Ruling
from core.coding.rounds.drawing import draw_blocks
from core.coding.rounds.protocol import Protocol
from core.coding.standards.settling import rule
from core.coding.store.codebook import about_each_question
from core.corpus.documents import Article
from core.corpus.store.documents import add_articles
from core.models.runs import READ_BY_MODELS, Task
from core.models.scoring.evaluations import Evaluation, Measurement, Subject, defined
from core.models.store.evaluations import store_evaluation
from core.models.store.staleness import current_marks
from core.statistics.estimates import Estimate
from tests.annotator.cli.running import run
from tests.judged import DESIGN, ONE_EACH, judge, judged_round, set_design

MARKUP = "<script>alert(1)</script>"


def report(study, *options):
    path = study.path.with_suffix(".html")
    run("report", study.path, "-o", path, *options)
    return path.read_text(encoding="utf-8")


def words(page, section=None):
    if section:
        page = re.search(f'<section id="{section}">(.*?)</section>', page, re.DOTALL)[1]
    return " ".join(html.unescape(re.sub("<[^>]*>", " ", page)).split())


def evaluate(study, name="bayes"):
    scope = {"words": "adjectives", "pairs": "20"}
    figures = defined(count=16, balanced_accuracy=Estimate(0.8125, (0.75, 0.875)))
    scored = Measurement(Subject.MODEL, "orientation", figures, scope, failure=f"{name} failed")
    evaluation = Evaluation(Task.WORDS, (scored,), {"draws": 5, "word_list": name})
    store_evaluation(study, evaluation, current_marks(study, READ_BY_MODELS[Task.WORDS]))


def test_the_methods_paragraph_tells_the_protocol_as_it_was_run(study):
    judged_round(study, {"Zoe": "11", "Abe": "33"}, replace(ONE_EACH, is_practice=True))
    ids = judged_round(study, {"Zoe": "112231", "Abe": "11233?"})
    rule(study, ids[3], Ruling(Meaning.MIXED))

    methods = words(report(study), "methods")

    for claim in (
        "We sampled 6 sentences at random (seed 41), at most 1 from each of 6 documents",
        "the phrase “ferry”",
        "2 blocks for 2 evaluators",
        "lacks 1 judgment.",
        "1 practice round",
        "On the 5 sentences with two or more judgments, Krippendorff's nominal α was 0.73",
        "observed agreement 80.0%",
        "4 with seven labels and 5 with three classes",
        "settled 1 sentence",
    ):
        assert claim in methods


def test_the_report_of_one_evaluator_claims_no_overlap_and_tells_of_a_renamed_label(study):
    judged_round(study, {"Zoe": "110"})
    run("codebook", study.path, "--rename", "fact=report")

    page = report(study)

    assert "each sharing" not in words(page)
    for claim in "One evaluator was given all", "was given once", "“Report” was earlier called":
        assert claim in words(page, "methods")


def test_a_datasheet_accounts_for_every_sentence_that_its_standard_lacks(study, tmp_path):
    ids = judged_round(study, {"Zoe": "1221", "Abe": "133-"})
    rule(study, ids[1], Ruling("opinion"))

    def datasheet(standard):
        path = tmp_path / f"{standard}.md"
        run("gold", study.path, "--standard", standard, "--datasheet", path)
        return path.read_text(encoding="utf-8")

    assert "This file lacks some" not in datasheet("a")
    for claim in (
        "2 sentences from 2 documents",
        "1 disagreement not yet settled and 1 sentence settled only by group",
        "This file lacks some",
        "For 1 further sentence, we have one judgment",
    ):
        assert claim in datasheet("adjudicated")


def test_each_round_has_its_agreement_and_the_guidelines_it_was_judged_under(study):
    judged_round(study, {"Zoe": "12", "Abe": "13"}, guidelines="The **first** wording.")
    judged_round(study, {"Zoe": "12", "Abe": "12"}, guidelines="A second wording.")

    page = report(study)

    assert "Round 1 The first wording. Round 2 A second wording." in words(page, "guidelines")
    assert "Round 2, seven labels 2 1.000" in words(page, "agreement")
    assert "B 3 2 1 0" in words(page, "standards")


def test_stored_evaluations_appear_with_their_plots_and_say_when_they_are_old(study):
    judged_round(study, {"Zoe": "12", "Abe": "13"})
    evaluate(study)
    page = report(study)
    add_articles(study, [Article("late", "A dreadful word came late.")])

    assert "20 pairs of seeds undefined 16 81.2% (75.0 to 87.5)" in words(page, "classifiers")
    assert "adjectives, scored only" in words(page[page.index("<svg") : page.index("</svg>")])
    assert "has changed since" not in page
    assert "has changed since" in report(study)


def test_markup_stays_text_and_the_page_fetches_nothing(study):
    guidelines = f"{MARKUP}\n\n![a](picture.png) [b](javascript:alert(1))"
    judged_round(
        study, {MARKUP: "12", "Abe": "13"}, replace(ONE_EACH, topics=(MARKUP,)), guidelines
    )
    evaluate(study, MARKUP)

    page = report(study)

    assert not re.search(r'<script|<img|<link|src=|url\((?!#)|@import|href="javascript', page)
    for section in ("methods", "protocol", "agreement", "standards", "classifiers", "guidelines"):
        assert MARKUP in words(page, section)


def test_with_pseudonyms_it_holds_no_name_and_it_never_holds_a_sentence(study):
    judged_round(study, {"Zoe": "12", "Abe": "13"})

    page = report(study, "--pseudonyms")

    assert not re.search("Zoe|Abe|sails|licensed", page)
    assert len(set(re.findall("E-[0-9a-f]{6}", page))) == 2


def test_the_sample_is_marked_at_the_top_and_in_the_paragraph_that_gets_copied(study):
    judged_round(study, {"Zoe": "12", "Abe": "13"})
    assert "model-labelled" not in report(study)
    study.mark_as_sample()

    header, _, rest = report(study).partition("</header>")

    assert "made up and its judgments are model-labelled" in words(header)
    assert "model-labelled" in words(rest, "methods")


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        (None, "Nothing has been judged yet"),
        ({"Zoe": "1-", "Abe": "-1"}, "agreement could not be measured"),
        ({"Zoe": "11", "Abe": "11"}, "α was undefined"),
    ],
)
def test_a_study_without_figures_says_so(study, keys, message):
    if keys:
        judged_round(study, keys)

    page = words(report(study).partition("</style>")[2])

    assert message in page
    assert not re.search(r"\b(nan|None)\b", page)


def test_the_methods_say_how_many_disputes_were_never_settled(study):
    first, *_ = judged_round(study, {"Ann": "111", "Bob": "223"})
    rule(study, first, Ruling(Meaning.FACT))

    assert "leaves out 2 disputed sentences that nobody settled" in words(report(study))


def coded_articles(study, table=DESIGN):
    """Six Dutch articles, each with Zoe's and Abe's answers to the three questions."""
    study.set_setting("unit", "document")
    study.set_setting("language", "nl")
    add_articles(study, [Article(f"a{n}", f"Bericht {n * 'ha'} over werk.") for n in range(6)])
    set_design(study, table)
    draw_blocks(study, Protocol(documents=6, sentences=1, overlap=None), ["Zoe", "Abe"])
    answers = {
        "Zoe": ["yes -1 jobs", "yes Neutral jobs;tax", "yes 1 none", "yes 9 tax", "no", "no"],
        "Abe": [
            "yes -1 jobs",
            "yes 1 jobs",
            "yes 1 none",
            "yes Neutral tax",
            "yes Neutral jobs",
            "no",
        ],
    }
    for name, given in answers.items():
        for id, labels in enumerate(given, 1):
            for about, label in zip(about_each_question(study), labels.split(), strict=False):
                judge(about, name, id, label)


def test_the_methods_state_the_unit_the_language_and_each_question_with_its_alpha(study):
    coded_articles(study)
    ordinal = krippendorff.alpha([[-1, 0, 1], [-1, 1, 1]], level_of_measurement="ordinal")

    methods = words(report(study), "methods")

    for claim in (
        "The unit of coding was the whole article, and the texts were in Dutch.",
        "We sampled 6 articles at random (seed 0), leaving out duplicates.",
        "Question 1 (relevant), “About the economy?”, was answered with one label.",
        "on an ordinal scale, and applies only if “About the economy?” is About the economy.",
        "Answers of “Can't tell” (1 in all) are off the scale",
        "On the 3 articles with two or more judgments on the scale, Krippendorff's ordinal α was "
        f"{ordinal:.2f}",
        "For 2 further articles, we have one judgment",
        "Standard A holds 4 of the 5 judged articles",
        "On the 4 articles with two or more judgments, Krippendorff's pooled yes-or-no α was",
    ):
        assert claim in methods


def test_each_question_has_its_own_section_and_what_is_the_studys_comes_once(study):
    coded_articles(study)
    evaluate(study)

    page = report(study)

    assert re.search("relevant nominal 6 .* tone ordinal 3 .* frames yes-or-no 4", words(page))
    assert "A 4 1 1 1 1" in words(page, "question-2")
    assert "A 4 2 0 2" in words(page, "question-3")
    assert ["Confusion" in words(page, f"question-{n}") for n in "123"] == [True, True, False]
    assert (page.count("Flags of"), page.count("<small>evaluated")) == (1, 1)
    assert not re.search(r"sentence|from each|\bitem", words(page[page.index("<body>") :]), re.I)


def test_pseudonyms_cover_every_question_also_in_the_guidelines(study, tmp_path):
    table = DESIGN.replace("its tone", "its tone as Zoe sees it").replace(
        "off_scale", "off_scale,definition,example"
    )
    coded_articles(study, table.replace("Tax,", "Tax,,Ask Abe first.,Zoe pays."))
    sheet = tmp_path / "sheet.md"
    run("gold", study.path, "--question", "frames", "--pseudonyms", "--datasheet", sheet)

    assert len(re.findall("as Zoe sees|Ask Abe|Zoe pays", report(study))) > 6
    assert not re.search("Zoe|Abe", report(study, "--pseudonyms") + sheet.read_text("utf-8"))


def test_a_datasheet_describes_the_question_that_was_exported(study, tmp_path):
    coded_articles(study)
    sheet = tmp_path / "sheet.md"

    run("gold", study.path, "--question", "frames", "--standard", "a", "--datasheet", sheet)

    text = sheet.read_text("utf-8")
    for claim in (
        "standard A for “frames”",
        "4 articles. ",
        "This file lacks some",
        "| Jobs | jobs | 2 |\n| Prices | prices | 0 |\n| Tax | tax | 2 |\n| No label | none | 1 |",
        "yes-or-no α was",
        "Question 1: About the economy?",
        "Question 3: Which frames",
    ):
        assert claim in text
    assert not re.search("tone|ordinal|sentence", text)
