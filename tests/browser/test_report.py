"""The report, as Chromium lays it out for printing."""

from random import Random

import pytest

from core.coding.codebook.labels import Label
from core.exporting import write_report
from tests.judged import judge, judged_round, set_labels

pytestmark = pytest.mark.slow

PRINTED_WIDTH = 673
"""Pixels between the margins of A4."""


@pytest.mark.parametrize("count", [14, 300])
def test_a_printed_report_keeps_every_column(study, computer, tmp_path, count):
    names = [f"Macroeconomics{n}" for n in range(count - 1)] + ["Arbeitsmarkt" * 3]
    keys = "123456789abcde" if count == 14 else [""] * count
    set_labels(study, [Label(it.lower(), it, key) for it, key in zip(names, keys, strict=True)])
    team, random = [f"Wilhelmina.Vandermolen{n}" for n in range(20)], Random(0)
    for id in judged_round(study, dict.fromkeys(team, "?" * 8)):
        for name in team:
            judge(study, name, id, random.choice(names))
    write_report(study, tmp_path / "report.html")

    page = computer(viewport={"width": PRINTED_WIDTH, "height": 900}).open(tmp_path / "report.html")
    page.page.emulate_media(media="print")

    assert page.page.evaluate("document.documentElement.scrollWidth") == PRINTED_WIDTH
    uses = page.page.locator("figure", has_text="use of labels").locator("td.count")
    assert sum(map(int, uses.all_text_contents())) == 20 * 8
