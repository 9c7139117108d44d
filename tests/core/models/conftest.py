import pytest

from core.coding.merging.merges import MergeSettings
from core.coding.merging.rows import ReadingOptions
from core.corpus.documents import Article, ArticleType
from core.corpus.store.documents import add_articles, sentences_of
from core.merging import merge_files
from core.tables.writing import write_table
from tests.core.models.opinion.made_up import article_sentences


@pytest.fixture(autouse=True)
def _no_wordnet(monkeypatch):
    monkeypatch.delenv("NLTK_DATA", raising=False)


def made_up_articles(count=30, is_typed=True):
    kinds = (ArticleType.NEWS, ArticleType.EDITORIAL) if is_typed else (None, None)
    return [
        Article(f"a{n}", " ".join(article_sentences(n)), type=kinds[n % 2])
        for n in range(1, count + 1)
    ]


def true_label(text):
    if text.startswith("Officials"):
        return "fact"
    return "positive" if "cherish" in text else "negative"


@pytest.fixture
def typed(study):
    add_articles(study, made_up_articles())
    return study


@pytest.fixture
def judge(tmp_path):
    """Merge one evaluator's labels for the first two sentences of some articles."""

    def merge(study, evaluator="Ann", documents=range(1, 9), label=true_label):
        sentences = [s for document in documents for s in sentences_of(study, document)[:2]]
        path = tmp_path / f"{evaluator}.csv"
        write_table(
            path, ["id", "text", "label"], [(s.key, s.text, label(s.text)) for s in sentences]
        )
        merge_files(study, [path], MergeSettings(ReadingOptions(evaluator)))
        return [sentence.id for sentence in sentences]

    return merge
