import struct
from functools import partial
from xml.etree import ElementTree

import pytest

from core.base.errors import Refusal
from core.statistics.estimates import Estimate, Unit
from core.tables.figures import FigureSize, draw_plot, figure_bytes
from core.tables.results import Column, Plot, Row, Table, as_latex, as_numbers

ODD = r"$5_{x} & <b>\input"
TABLE = Table(
    "t",
    "α, by model",
    (Column("n", "items", Unit.COUNT), Column("f", "right", Unit.PERCENT)),
    (Row(ODD, {"n": Estimate(1200), "f": Estimate(0.8125, (0.75, 0.875))}), Row("bare", {}, "No.")),
)
PLOT = partial(draw_plot, Plot("", "seeds", "right", ("1", "20"), {f"_{ODD}$": (0.5, None)}))


def test_a_table_as_numbers_is_unrounded_with_each_end_of_an_interval():
    assert as_numbers(TABLE) == (
        ["name", "n", "f", "f_low", "f_high", "note"],
        [[ODD, 1200, 0.8125, 0.75, 0.875, ""], ["bare", None, None, None, None, "No."]],
    )


def test_in_latex_a_users_text_stays_text():
    latex = as_latex(TABLE)

    assert r"\$5\_\{x\} \& $<$b$>$\textbackslash{}input & 1,200 & 81.2\% (75.0 to 87.5) \\" in latex
    assert r"\caption{$\alpha$, by model. bare: No.}" in latex


def test_in_a_figure_a_users_text_stays_text():
    svg = ElementTree.fromstring(figure_bytes(PLOT, "svg", FigureSize()))

    assert f"_{ODD}$" in svg.itertext()


def test_a_figure_has_the_size_that_was_chosen():
    png = figure_bytes(PLOT, "png", FigureSize(10.16, 5.08))

    assert struct.unpack(">II", png[16:24]) == (1200, 600)
    with pytest.raises(Refusal, match="from 4 to 60 cm"):
        FigureSize(1000, 9)


def test_a_figure_that_rounds_to_zero_has_no_sign():
    assert Estimate(-0.0001, (-0.0004, 0.2)).show() == "0.000 (0.000 to 0.200)"
