"""`aisle predict` on the real articles, against tokenising, tagging and VADER alone."""

from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

from benchmarks.harness import ARTICLES, Measure, command_cost, scratch, seconds
from core.importing import import_files
from core.studies import create_study
from core.text.tagging import tag
from tests.stored import all_sentences

MOST_TIMES = 3
DEFAULT_MEGABYTES = 1000
NGRAM_MEGABYTES = 2000


def run() -> list[Measure]:
    path = scratch() / "articles.aisle"
    with create_study(path) as study:
        import_files(study, [ARTICLES])
        texts = [sentence.text for sentence in all_sentences(study)]

    vader = SentimentIntensityAnalyzer()

    def tag_and_score() -> None:
        for text in texts:
            tag(text)
            vader.polarity_scores(text)

    bare = seconds(tag_and_score)
    first = command_cost("predict", path)
    again = command_cost("predict", path)
    ngrams = command_cost("predict", path, "--sentence-model=multiple-bayes-5")
    return [
        Measure(
            f"aisle predict, {len(texts):,} sentences",
            f"{first.seconds:.1f} s and {first.megabytes:,.0f} MB; {first.seconds / bare:.2f} "
            f"times as long as tokenising, tagging and VADER ({bare:.1f} s)",
            f"at most {MOST_TIMES} times, and under {DEFAULT_MEGABYTES:,} MB",
            first.seconds <= MOST_TIMES * bare and first.megabytes < DEFAULT_MEGABYTES,
        ),
        Measure("a retrain", f"{again.seconds:.1f} s and {again.megabytes:,.0f} MB"),
        Measure(
            "aisle predict with multiple-bayes-5",
            f"{ngrams.seconds:.1f} s and {ngrams.megabytes:,.0f} MB",
            f"under {NGRAM_MEGABYTES:,} MB",
            ngrams.megabytes < NGRAM_MEGABYTES,
        ),
    ]
