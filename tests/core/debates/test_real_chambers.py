"""The real records, read back from the study and checked against the files themselves."""

import csv
import gzip
from xml.etree import ElementTree

import pytest

from core.corpus.imports import Doubt
from core.debates.editing import person_card
from core.debates.store.debates import all_debates, load_debate
from core.importing import import_files

pytestmark = pytest.mark.slow


def test_a_day_of_hansard_has_its_divisions_and_marked_references(study, real_data):
    [path] = (real_data / "debates" / "hansard").iterdir()
    import_files(study, [path])
    stored = all_debates(study)
    with gzip.open(path) as file:
        day = ElementTree.parse(file).getroot()

    def number(id):
        return id.replace(":", "/").rpartition("/")[2]

    voted = [it for it in stored if it.ground_truth.division]
    assert [(it.ayes, it.noes) for it in voted[0].divisions] == [(234, 289), (214, 292)]
    assert [it.debate.mover for it in voted] == ["Caroline Spelman", "Liam Fox"]
    for recorded, division in zip(voted, day.iter("division"), strict=True):
        cast = {number(it.get("id")): it.get("vote") == "aye" for it in division.iter("mpname")}
        ids = {speaker: number(id) for speaker, id in recorded.debate.ids.items()}
        ours = {speaker: side == "support" for speaker, side in recorded.ground_truth.votes.items()}
        assert ours == {speaker: cast[id] for speaker, id in ids.items() if id in cast}

    sections = []
    for element in day:
        if element.tag.endswith("heading"):
            sections.append([])
        elif element.tag == "speech":
            sections[-1].append(element)
    marked = [
        (number(speech.get("id")), number(phrase.get("id")), " ".join(phrase.text.split()))
        for speeches in sections
        for speech in speeches
        for phrase in speech.iterfind(".//phrase[@class='honfriend']")
        if phrase.get("id") in {other.get("speakerid") for other in speeches}
    ]
    found = {
        (speech.key, number(it.debate.ids[each.speaker]), speech.text[each.start : each.end])
        for it in stored
        for speech in it.debate.speeches
        for each in speech.mentions
    }
    assert len(marked) == 86
    assert sum(reference in found for reference in marked) >= 0.9 * len(marked)
    speakers = {speech.speaker for it in stored for speech in it.debate.speeches}
    assert not [name for name in speakers if "Member" in name or "Speaker" in name]


def test_a_debate_in_the_record_is_scored_on_passage(study, real_data):
    folder = real_data / "debates"
    import_files(study, [folder / "congressional_record", *folder.glob("legislators-*")])
    [recorded] = all_debates(study)

    assert (len(recorded.divisions), recorded.debate.motion) == (10, "On the passage of the bill")
    assert recorded.divisions[-1].description == "Roll No. 399: 351 to 78"
    assert recorded.divisions[4].votes["Mr. PAUL"] == "oppose"
    assert recorded.ground_truth.parties.keys() - recorded.ground_truth.votes.keys() == {
        "Mr. FALEOMAVAEGA"
    }
    assert recorded.debate.names["Mr. LANTOS"] == "Tom Lantos"


def test_handeset_imports_as_it_is_and_a_roster_links_its_seats(study, real_data, tmp_path):
    path = real_data / "debates" / "handeset.csv.gz"
    imported = import_files(study, [path])
    stored = {it.debate.key: it for it in all_debates(study)}

    assert (imported.debates, imported.speeches) == (129, 1_251)
    with gzip.open(path, "rt", encoding="utf-8") as file:
        for row in csv.DictReader(file):
            ground_truth = stored[row["id"]].ground_truth
            assert (ground_truth.votes[row["name"]] == "support") == (row["vote speech"] == "1")
            assert ground_truth.parties[row["name"]] == row["party affiliation"]
            assert ground_truth.mover_party == row["motion party affiliation"]
    assert not any(speech.mentions for it in stored.values() for speech in it.debate.speeches)
    assert imported.remarks.doubts[Doubt.SEAT].total() > 300

    (tmp_path / "seats.csv").write_text("name,seat\nKenneth Clarke,Rushcliffe")
    import_files(study, [tmp_path / "seats.csv"])
    speeches = [speech for it in all_debates(study) for speech in it.debate.speeches]
    found = [(it.speaker, s.text[it.start : it.end]) for s in speeches for it in s.mentions]
    assert (
        found == [("Kenneth Clarke", "Member for Rushcliffe")] * 2
    )  # he speaks in one of those debates


def test_the_legislators_name_all_of_convote_and_change_nothing_for_the_models(study, real_data):
    import_files(study, [real_data / "debates" / "convote_v1.1.tar.gz"])
    before = all_debates(study)
    import_files(study, sorted((real_data / "debates").glob("legislators-*")))
    after = all_debates(study)

    assert [(it.debate.speeches, it.ground_truth) for it in after] == [
        (it.debate.speeches, it.ground_truth) for it in before
    ]
    names = {speaker: name for it in after for speaker, name in it.debate.names.items()}
    assert len(set(names.values())) == len(names) == 401
    assert all(" " in name for name in names.values())
    debate = next(it.debate.key for it in after if "400311" in it.debate.names)
    card = person_card(study, debate, "400311")
    assert (card.name, card.party, card.seat) == ("Ron Paul", "R", "TX-14")
    assert len(card.debates) == sum("400311" in it.debate.names for it in after)
    assert load_debate(study, "079").debate.shown_title.startswith("Guessed: ")
