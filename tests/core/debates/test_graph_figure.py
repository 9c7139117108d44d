from functools import partial
from itertools import combinations

import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg

from core.base.errors import Refusal
from core.debates.finding import listed_debates
from core.debates.graph import LinkKind, Scenario
from core.debates.picture.figure import LANE_ID, NAME_ID, draw_debate
from core.debates.picture.layout import short_names
from core.debates.predicting import predict_stance
from core.debates.store.debates import debate_keys, load_ground_truth, set_votes
from core.debates.whatif.cutting import FigureRequest, debate_picture
from core.debates.whatif.editor import ScenarioEditor
from core.importing import import_files
from core.tables.figures import FigureSize, figure_bytes
from tests.annotator.cli.running import run
from tests.core.debates.whatif.ferries import ED, FOR, add_debates, run_model


def checked_names(picture, size):
    """The names that are drawn, once the rendered boxes of all the text are found in order."""
    names = []

    def draw_and_check(figure):
        draw_debate(picture, figure)
        figure.set_dpi(300)
        FigureCanvasAgg(figure).draw()
        [axes] = figure.axes
        boxes = {text: text.get_window_extent() for text in axes.texts}
        for one, other in combinations(boxes, 2):
            assert not boxes[one].overlaps(boxes[other]), (one, other)
        assert all(holds(figure.bbox, box) for box in boxes.values())

        parties = sorted(set(picture.drawn.lanes), key=lambda it: it or "", reverse=True)
        lanes = {it.get_gid(): it.get_window_extent() for it in axes.patches if it.get_gid()}
        for text in (it for it in boxes if it.get_gid()):
            party = picture.drawn.lanes[int(text.get_gid().removeprefix(NAME_ID))]
            assert holds(lanes[f"{LANE_ID}{parties.index(party)}"], boxes[text]), text
            names.append(text.get_text())

    figure_bytes(draw_and_check, "svg", size)
    return names


def holds(outer, inner):
    return all(outer.contains(*corner) for corner in inner.corners())


@pytest.fixture
def ferries(study):
    add_debates(study)
    run_model(study)
    return study


def test_a_small_debate_names_everyone_and_a_figure_too_low_for_it_is_refused(ferries):
    picture = debate_picture(ferries, FigureRequest("31"))

    assert sorted(checked_names(picture, FigureSize())) == ["Ann", "Bob", "Co", "Cy", "Di"]
    with pytest.raises(Refusal, match=r"at least \d+ cm high"):
        checked_names(picture, FigureSize(4, 4))


def test_speakers_with_no_vote_are_marked_only_where_others_voted(ferries):
    def key(debate):
        drawing = partial(draw_debate, debate_picture(ferries, FigureRequest(debate)))
        return figure_bytes(drawing, "svg", FigureSize()).decode()

    assert not any(">no vote<" in key(debate) for debate in ("031", "Parish"))
    set_votes(ferries, "031", {"Ann": FOR, "Bob": FOR, "Cy": FOR, ED: FOR}, "")

    assert debate_picture(ferries, FigureRequest("031")).drawn.non_voters == {"Di"}
    assert ">no vote<" in key("031")


def test_the_command_writes_one_debate_at_the_chosen_size(ferries, tmp_path):
    path = tmp_path / "graph.pdf"
    said = run(
        "export", ferries.path, "graph", "--debate", "31", "--size", "12.7", "10.16", "-o", path
    )

    assert b"/MediaBox [ 0 0 360 288 ]" in path.read_bytes()
    assert "Caption: 031. By the tuned model, as trained: 3 of 5 speakers right" in said.stderr
    with pytest.raises(Refusal, match="one debate"):
        debate_picture(ferries, FigureRequest())


def test_cautions_stand_beside_the_figure_and_not_on_it(ferries, tmp_path):
    ScenarioEditor(ferries, "031").edit("a strength", Scenario({LinkKind.REFERENCE: 0.3}))
    path = tmp_path / "graph.svg"
    options = "--debate", "31", "--scenario", "Scenario 1", "-o", path

    assert "Don't report this accuracy" in run("export", ferries.path, "graph", *options).stderr
    assert not any(it in path.read_text("utf-8") for it in ("report", "right", "Scenario"))


def test_names_are_surnames_that_tell_speakers_apart():
    names = ["F. James Sensenbrenner, Jr.", "Jim Davis", "Susan A. Davis", "Paul, Ron"]
    names += ["Mr. Smith of Texas", "Mr. Smith of Ohio", "Speaker 3", "400077"]

    assert short_names(names) == ("Sensenbrenner", "J. Davis", "S. Davis", "Paul", *names[4:])


@pytest.mark.slow
@pytest.mark.parametrize(
    "files", [("convote_v1.1.tar.gz", "legislators-historical.csv.gz"), ("handeset.csv.gz",)]
)
def test_no_name_overlaps_another_or_leaves_its_lane_in_real_debates(study, real_data, files):
    import_files(study, [real_data / "debates" / file for file in files])
    predict_stance(study)
    largest = max(listed_debates(study), key=lambda it: it.speakers).key
    most_parties = max(
        debate_keys(study), key=lambda key: len(set(load_ground_truth(study, key).parties.values()))
    )

    for debate, by_true_party in (largest, False), (most_parties, True):
        picture = debate_picture(study, FigureRequest(debate, by_true_party=by_true_party))
        small, usual, large = (
            checked_names(picture, FigureSize(*size)) for size in ((8.5, 9), (16, 9), (40, 25))
        )
        assert 3 <= len(small) <= len(usual) <= len(large)
        assert len(large) >= 0.9 * len(picture.drawn.names)


def test_a_link_that_the_user_added_never_passes_for_a_reference(ferries, tmp_path):
    links = {(LinkKind.REFERENCE, ("Ann", "Di")): 2.0, (LinkKind.REFERENCE, ("Ann", "Bob")): 0.0}
    ScenarioEditor(ferries, "031").edit("links", Scenario(links=links))
    path = tmp_path / "graph.svg"

    said = run("export", ferries.path, "graph", "--debate=31", "--scenario=Scenario 1", "-o", path)

    assert "sets 2 links by hand, and switches 1 of them off" in said.stderr
    assert ">set by hand<" in path.read_text("utf-8")
    assert path.read_text("utf-8").count("stroke-width: 1.4") == 2  # the link, and the key
