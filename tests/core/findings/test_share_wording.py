"""What a table or a figure of shares says about what it can't show."""

import csv

import pytest

from core.base.errors import Refusal
from core.corpus.documents import Article
from core.corpus.slices import Slice
from core.corpus.store.documents import add_articles
from core.exporting import export_shares
from core.findings.estimating import draw_missing_round
from core.findings.group_shares import estimate_shares
from core.findings.share_figure import caption
from core.findings.share_wording import cautions, share_in_words
from core.findings.shares import Lack, ShareRequest
from tests.core.corpus.newspapers import (
    TEAM,
    add_model,
    add_newspapers,
    add_reprinted_stories,
    judge_what_is_left,
    judged_draw,
    texts,
    true_label,
)

BY_SOURCE = ShareRequest(by="source")


def test_a_model_that_predicted_part_of_a_group_has_no_share_for_it(study):
    add_newspapers(study)
    echo = {id for id in texts(study) if (id - 1) // 4 % 2}
    predicted = {id: text for id, text in texts(study).items() if id in echo or "x0" in text}
    add_model(study, {id: true_label(text) for id, text in predicted.items()})

    found = estimate_shares(study, BY_SOURCE)

    assert [row.counted for row in found.rows] == [None, 0.75, None]
    assert "No uncorrected figure is shown for All articles and Post" in cautions(found)[0]
    for word, counted in (("ferry", 1), ("today", None)):
        matching = ShareRequest(Slice(word, only_matching=True))
        assert estimate_shares(study, matching).rows[0].counted == counted


def test_a_model_that_changes_nothing_is_said_to(study):
    add_newspapers(study)
    judged_draw(study, documents=20)
    add_model(
        study, {id: "fact" if "awful" in it else "negative" for id, it in texts(study).items()}
    )
    add_model(study, {id: true_label(text) for id, text in texts(study).items()}, "good")

    [said] = cautions(estimate_shares(study, ShareRequest(model="mine")))

    assert "no better than chance for All articles" in said
    assert not list(cautions(estimate_shares(study, ShareRequest(model="good"))))


def test_reprints_are_explained_and_the_exports_say_what_they_show(study, tmp_path):
    add_reprinted_stories(study, 13, [7, 2])
    judged_draw(study, documents=13)

    found = estimate_shares(study, ShareRequest(label="opinion", by="source"))
    export_shares(study, found, tmp_path / "shares.csv")
    export_shares(study, found, tmp_path / "shares.svg")

    assert (found.rows[0].lack, found.rows[0].judged) == (None, 52)
    assert "its copies in any group take its answer" in " ".join(cautions(found))
    assert (tmp_path / "shares.svg").read_text("utf-8").count(">No estimate<") == 6
    assert caption(found).count(": under 10 articles.") == 1
    with pytest.raises(Refusal, match=r"\.tex for the table, or with \.pdf"):
        export_shares(study, found, tmp_path / "shares.docx")
    with (tmp_path / "shares.csv").open(encoding="utf-8-sig") as file:
        named = {(it["label"], it["slice"], it["by"], it["model"]) for it in csv.DictReader(file)}
    assert named == {("Opinion", "articles", "source", "none")}


def test_a_caption_counts_the_groups_that_the_figure_has_no_room_for(study):
    add_reprinted_stories(study, 2, [35])

    found = estimate_shares(study, ShareRequest(by="source"))

    assert f"shows only 30 of {len(found.groups)} groups." in caption(found)


def test_reprints_do_not_make_a_group_large_enough(study):
    add_reprinted_stories(study, 8, [7])

    found = estimate_shares(study, ShareRequest())

    assert found.rows[0].lack is Lack.TOO_SMALL
    assert share_in_words(found, found.rows[0]) == "under 10 different articles"


def test_the_missing_round_can_be_drawn_where_an_article_has_little_to_give(study):
    add_reprinted_stories(study, 12, [7])
    add_articles(
        study, [Article("scraps", "Photo.\n\nPage 2.\n\n" * 4 + "The ferry is awful today.")]
    )

    draw_missing_round(study, estimate_shares(study, ShareRequest()), TEAM)
    judge_what_is_left(study)

    [row] = estimate_shares(study, ShareRequest()).rows
    assert (row.lack, row.judged) == (None, 45)
