import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.base.errors import Refusal
from core.corpus.readers.article_tables import document_text
from core.text.markup import TypedText, prose
from core.text.sentences import sentence_spans


@pytest.mark.parametrize(
    ("marked", "plain"),
    [
        ("<p>One\nline.</p><p>Under < 3% &amp; falling.</p>", "One line.\n\nUnder < 3% & falling."),
        (
            'Read <a href="/opinion/17">this</a>.\n\nIt&#8217;s <b>bad</b>.',
            "Read this.\n\nIt’s bad.",
        ),
        ("&lt;p&gt;From a feed.&lt;/p&gt;", "From a feed."),
        ("<style>p {}</style><!-- ad -->He said <inaudible>.<br>No.", "He said <inaudible>.\nNo."),
        ("<body><para>One.</para><para>Two.</para></body>", "One.\n\nTwo."),
        ("## Fares\n\nSee [this](https://a.b/c), **now**.", "Fares\n\nSee this, now."),
        (
            "<b>It</b> began <script> here. Then <title> came.",
            "It began <script> here. Then <title> came.",
        ),
        ("<b>It</b> had <!-- and x > y. So.", "It had <!-- and x > y. So."),
        ('One. <iframe src="a.b"> Two. </html> Three.', "One. Two. Three."),
        ("<p>One.</p><!-- <p>Two.</p> --><p>Three.</p>", "One.\n\nThree."),
        ("[b]No[/b], says [[Ann Ford|Ford]].", "No, says Ford."),
    ],
)
def test_markup_becomes_prose(marked, plain):
    assert prose(marked) == plain


@pytest.mark.parametrize(
    "text",
    ["Under < 3% and > 1%.", "If a <b and c> d.", "AT&T; R&D", "Write to <a@b.org>.", "F**k s**t"],
)
def test_plain_text_stays(text):
    assert prose(text) == text


def typed_sentences(typed):
    stored = document_text("", typed)
    text = TypedText(stored, typed)
    return [(stored[start:end], text.span(start, end)) for start, end in sentence_spans(stored)]


@given(st.lists(st.sampled_from(["It is so.", "Cafe\u0301", " ", "\r\n", "\r", "< 3%", "😀"])))
def test_offsets_fit_the_text_as_it_was_typed(parts):
    typed = "".join(parts)
    for sentence, span in typed_sentences(typed):
        assert typed[span.start : span.end] == span.text == span.text.strip()
        assert document_text("", span.text) == sentence


def test_offsets_reach_over_the_markup_within_a_sentence():
    typed = '<p class="No.">No.</p><p>It&#39;s <b>bad</b> here.</p><p>No. A **big** one.</p>'
    spans = [span for _, span in typed_sentences(typed)]

    assert spans[0].start == len('<p class="No.">')
    assert spans[1].text == "It&#39;s <b>bad</b> here."
    assert spans[-1].text.endswith("A **big** one.")


def test_markup_that_the_parser_would_cut_short_is_refused():
    with pytest.raises(Refusal, match="row 2 has tags nested"):
        document_text("row 2", "<font>word " * 3_000)


def test_the_label_of_an_advertisement_goes_but_a_sentence_about_one_stays():
    page = "<p>Fares rose.</p><p>ADVERTISEMENT</p><p>Advertisement costs rose too.</p>"
    assert prose(page) == "Fares rose.\n\nAdvertisement costs rose too."
