"""Made-up files in the layouts of real chambers."""

from pathlib import Path

import pytest

from core.base.errors import Refusal
from core.corpus.imports import Doubt, ImportSettings
from core.debates.debate import Side
from core.importing import preview_file
from core.tables.input_files import Omission
from tests.annotator.cli.running import run
from tests.core.corpus.corpora import read, write

CASES = Path(__file__).with_name("cases")


def speakers(recorded):
    return list(dict.fromkeys(speech.speaker for speech in recorded.debate.speeches))


def references(recorded):
    return [
        (mention.speaker, speech.text[mention.start : mention.end])
        for speech in recorded.debate.speeches
        for mention in speech.mentions
        if mention.speaker
    ]


def test_members_who_speak_together_are_no_speaker():
    debates, remarks = read(CASES / "hansard_members.csv")

    assert [speakers(it) for it in debates] == [["Tessa Quill", "Odo Brandt"]] * 2
    assert [references(it) for it in debates] == [[], []]
    assert len(remarks.left_out[Omission.GROUP]) == 2


def test_a_namesake_is_not_taken_for_a_speaker():
    [recorded], remarks = read(CASES / "hansard_namesakes.csv")

    assert references(recorded) == [("Owen Pryce", "Owen T.C. Pryce")]
    assert remarks.doubts[Doubt.NAME] == {"Mr. Voss": 1}


def test_officers_of_the_house_are_no_speakers():
    [recorded], _ = read(CASES / "record_titles.csv")
    assert (speakers(recorded), references(recorded)) == (["Mr. QUILL", "Ms. BRANDT"], [])


def test_the_congressional_record_is_a_debate():
    [recorded], _ = read(CASES / "record_parsed.json")
    debate = recorded.debate

    assert speakers(recorded) == ["Mr. QUILL", "Ms. BRANDT of Ohio"]
    assert references(recorded) == [("Mr. QUILL", "Mr. Quill")]
    assert (debate.shown_title, debate.date) == ("FERRY FARES ACT", "2031-05-06")
    assert debate.speeches[0].text.startswith("Mr. Speaker, this bill keeps the ferries running.")


def test_a_sitting_of_parlamint_is_a_debate():
    [recorded], _ = read(CASES / "parlamint")

    assert recorded.ground_truth.parties == {"Quill, Tessa": "RED", "Brandt, Odo": "BLUE"}
    assert recorded.debate.speeches[1].text == "The Minister is wrong about the cost."
    assert (len(recorded.debate.speeches), recorded.debate.date) == (2, "2031-05-06")


def test_half_a_sitting_or_the_tei_edition_is_refused(tmp_path):
    for half in (CASES / "parlamint").iterdir():
        with pytest.raises(Refusal, match="half of a ParlaMint sitting"):
            read(half)
    with pytest.raises(Refusal, match="plain-text edition"):
        read(write(tmp_path / "a.xml", '<TEI xml:id="ParlaMint-XX_2031-05-06"></TEI>'))


def test_handeset_has_votes_parties_a_motion_and_whole_speeches():
    [recorded], remarks = read(CASES / "handeset_shape.csv")
    debate, ground_truth = recorded.debate, recorded.ground_truth

    assert (debate.key, debate.title) == ("1", "Ferries")
    assert (debate.motion, ground_truth.mover_party) == (
        "That this House backs the ferries.",
        "Red",
    )
    assert debate.speeches[0].text == "The ferries need this money.\n\nI say so again."
    assert ground_truth.votes == {"Tessa Quill": Side.SUPPORT, "Odo Brandt": Side.OPPOSE}
    assert ground_truth.parties == {"Tessa Quill": "Red", "Odo Brandt": "Blue"}
    assert remarks.lines() == []


def test_speeches_read_as_articles_are_pointed_out_and_the_advice_works(tmp_path):
    path = CASES / "speeches_as_articles.tsv"
    said = run("import", tmp_path / "a.aisle", path).stderr
    assert "look like speeches" in said
    assert "--column debate=title" in said

    [recorded], _ = read(path, columns={"debate": "title"})
    assert references(recorded) == [("Ms. Tessa Quill", "Deputy Quill")]
    assert recorded.ground_truth.parties == {"Ms. Tessa Quill": "Red", "Mr. Odo Brandt": "Blue"}


def test_the_preview_of_handeset_shows_the_columns_that_are_really_read(study):
    path = CASES / "handeset_shape.csv"
    shown = preview_file(study, path, ImportSettings()).table.columns
    assert (shown["text"], shown["debate"], shown["motion"]) == ("utt1+utt2", "id", "motion")

    fixed = {ours: theirs or "-" for ours, theirs in shown.items()}
    assert read(path, columns=fixed)[0] == read(path)[0]
