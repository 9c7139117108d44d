import pytest
from scipy.stats import binomtest

from core.statistics.rates import clustered_rate


@pytest.mark.parametrize(("errors", "count"), [(0, 7), (3, 5), (5, 5), (40, 200)])
def test_sentences_from_separate_documents_get_the_exact_interval(errors, count):
    rate = clustered_rate([n < errors for n in range(count)], range(count))

    assert rate.interval == pytest.approx(binomtest(errors, count).proportion_ci())


def test_errors_that_come_document_by_document_count_as_their_documents():
    documents = [n // 10 for n in range(60)]

    rate = clustered_rate([document < 2 for document in documents], documents)

    assert rate.interval == pytest.approx(binomtest(2, 6).proportion_ci())
