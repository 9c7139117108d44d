"""Rosters, tables of votes and details, and a person's edits, as they end up in a study."""

from dataclasses import replace

import pytest

from core.base.errors import Refusal
from core.corpus.imports import Doubt
from core.debates.debate import DebateDetails, Side
from core.debates.editing import (
    choose_division,
    describe_debate,
    edit_debate,
    edit_person,
    person_card,
)
from core.debates.people import PersonEdit
from core.debates.store.debates import load_debate, load_ground_truth
from core.debates.store.graphs import speaker_names
from core.importing import import_files
from core.models.runs import READ_BY_MODELS, Task
from core.models.store.staleness import current_marks
from core.tables.input_files import Omission
from core.undoing import undo
from tests.core.corpus.corpora import CONVOTE_FILES, tar_bytes, write
from tests.core.debates.readers.sittings import DAY
from tests.core.debates.readers.test_cases import references

SPEECHES = """debate,speaker,party,text
Ferry,Tessa Quill,Red,"The hon. Member for Wend, East errs, but not the Member for Sarn."
Ferry,Peter Voss,Blue,The Member for Wend and the Member for Sarn and Ely are away.
Ferry,Odo Brandt,,I am the Member for Sarn.
Pier,Ms Quill,Red,The pier is sound.
Pier,Ilka Voss,Red,It is not.
"""
ROSTER = """name,constituency,party
Tessa Quill,Ely,Green
Peter Voss,East Wend,Blue
Ilka Voss,Wend,Red
Odo Brandt,Sarn,BLUE
"""
LEGISLATORS = """last_name,first_name,full_name,state,district,party,cspan_id,govtrack_id
Rogers,Mike,Mike Rogers,AL,3,Libertarian,400002,400001
Rogers,Mike,Mike Rogers,MI,8,Republican,400001,400002
Quill,Tessa,,VT,0,Democrat,,400003
Voss,Ilka,,OH,1,Whig,,400004
Lee,Al,,OH,2,Whig,,400005
Cho,Al,,OH,3,Whig,,400006
"""


@pytest.fixture
def add(study, tmp_path):
    def add(content, name="table.csv"):
        return import_files(study, [write(tmp_path / name, content)])

    return add


@pytest.mark.parametrize(
    "tables", [(SPEECHES, ROSTER), (ROSTER, SPEECHES)], ids=["after", "before"]
)
def test_a_roster_gives_names_seats_and_the_parties_that_the_corpus_lacks(study, add, tables):
    for table in tables:
        add(table)

    assert references(load_debate(study, "Ferry")) == [
        ("Peter Voss", "Member for Wend, East"),
        ("Odo Brandt", "Member for Sarn"),
    ]
    parties = {"Tessa Quill": "Red", "Peter Voss": "Blue", "Odo Brandt": "Blue"}
    assert load_ground_truth(study, "Ferry").parties == parties
    assert speaker_names(study, "Pier")["Ms Quill"] == "Tessa Quill"
    assert [add(table).updated for table in tables] == [0, 0]


def test_without_seats_the_references_by_seat_are_counted(add):
    assert add(SPEECHES).remarks.doubts[Doubt.SEAT].total() == 5


def test_a_seat_is_learnt_from_a_reference_or_from_the_speakers_name(study, add):
    add(
        "debate,speaker,text\n"
        "Ferry,Tessa Quill (Ely) (Red),The Member for Sarn (Mr. Brandt) errs.\n"
        "Ferry,The Minister for Ferries (Odo Brandt),The Member for Ely errs.\n"
        "Ferry,Ms Quill,The Member for Sarn errs again."
    )
    assert [written for _, written in references(load_debate(study, "Ferry"))] == [
        "Mr. Brandt",
        "Member for Ely",
        "Member for Sarn",
    ]


def test_a_roster_may_name_speakers_who_are_known_by_a_code(study, add):
    add("debate,speaker,party,text\nFerry,P1,S,Yes.\nFerry,P2,,No.")
    add("speaker,name,party\nP1,Tessa Quill,\nP2,Odo Brandt,SD")

    assert speaker_names(study, "Ferry") == {"P1": "Tessa Quill", "P2": "Odo Brandt"}
    assert load_ground_truth(study, "Ferry").parties == {"P1": "S", "P2": "SD"}


def test_a_card_lists_one_persons_debates_and_not_a_namesakes(study, add):
    add(SPEECHES)

    card = person_card(study, "Ferry", "Tessa Quill")
    assert [(it.debate, it.speaker) for it in card.debates] == [
        ("Ferry", "Tessa Quill"),
        ("Pier", "Ms Quill"),
    ]
    assert [it.debate for it in person_card(study, "Pier", "Ilka Voss").debates] == ["Pier"]


def test_the_legislators_name_convote_by_id_and_leave_another_chamber_alone(study, add):
    add(tar_bytes(CONVOTE_FILES), "convote.tar.gz")
    add(SPEECHES.replace("Tessa", "Tara"))
    assert add(LEGISLATORS).heading == "Imported a roster of 6 people."

    assert speaker_names(study, "007") == {
        "400001": "Mike Rogers (AL-3)",
        "400002": "Mike Rogers (MI-8)",
        "400003": "Tessa Quill",
    }
    assert load_ground_truth(study, "007").parties == {"400001": "D", "400002": "R", "400003": "D"}
    assert person_card(study, "Pier", "Ilka Voss").seat == ""
    assert person_card(study, "007", "400003").debates[0].title == "Guessed: H.R. 12"


def test_a_party_from_congresss_roster_is_called_that_of_the_last_term(study, add):
    add("debate,speaker,party,text\nFerry,Tessa Quill,,Yes.\nFerry,Odo Brandt,Democrat,No.")
    imported = add(
        "last_name,first_name,state,party,bioguide_id,govtrack_id\n"
        "Quill,Tessa,VT,Republican,Q000001,400001\nBrandt,Odo,OH,Republican,B000001,400002"
    )

    assert list(imported.remarks.doubts[Doubt.LAST_PARTY]) == ["Tessa Quill"]
    assert person_card(study, "Ferry", "Tessa Quill").party_caveat == " (in their last term)"
    assert not person_card(study, "Ferry", "Odo Brandt").party_caveat
    assert not edit_person(study, PersonEdit("Ferry", "Tessa Quill", party="Democrat")).party_caveat


def test_an_edit_of_a_person_holds_everywhere_and_survives_imports(study, add):
    add(SPEECHES)
    edit_person(study, PersonEdit("Pier", "Ms Quill", name="Tess Quill", party="Green"))
    add(ROSTER)
    add(SPEECHES)

    card = person_card(study, "Ferry", "Tessa Quill")
    assert (card.name, card.party, card.seat) == ("Tess Quill", "Green", "Ely")
    assert edit_person(study, PersonEdit("Ferry", "Tessa Quill", party="")).party == "Red"


def test_a_corrected_seat_moves_no_other_reference(study, add):
    add(SPEECHES)
    add(ROSTER)
    edit_person(study, PersonEdit("Ferry", "Peter Voss", seat="West Wend"))

    mentions = load_debate(study, "Ferry").debate.speeches[0].mentions
    assert [mention.speaker for mention in mentions] == ["", "Odo Brandt"]


def test_votes_come_as_a_table_of_the_whole_chamber(study, add):
    add(SPEECHES)
    rows = ["FERRY,Quill,aye", 'Ferry,"Voss, Ilka",aye', "Ferry.,P. Voss,no", "Dock,Quill,no"]
    imported = add("\n".join(["debate,member,vote", *rows]))

    votes = {"Tessa Quill": Side.SUPPORT, "Peter Voss": Side.OPPOSE}
    assert load_ground_truth(study, "Ferry").votes == votes
    assert imported.updated == len(imported.remarks.left_out[Omission.UNKNOWN_DEBATE]) == 1
    assert imported.remarks.doubts == {Doubt.NO_VOTE: {"Odo Brandt": 1}}


def test_two_votes_of_one_member_need_two_divisions(study, add):
    add(SPEECHES)
    table = "debate,member,vote,division\nFerry,Tessa Quill,aye,1\nFerry,Tessa Quill,no,2"
    with pytest.raises(Refusal, match="row 3, gives Tessa Quill a second vote"):
        add(table.replace("division", "note"))

    add(table)
    assert load_ground_truth(study, "Ferry").votes == {"Tessa Quill": Side.OPPOSE}
    choose_division(study, "Ferry", "Division 1")
    add(table)
    assert load_ground_truth(study, "Ferry").votes == {"Tessa Quill": Side.SUPPORT}


def test_votes_without_their_debates_and_speeches_without_a_known_column_are_refused(add):
    with pytest.raises(Refusal, match="Import the speeches first"):
        add("debate,speaker,vote\nFerry,Quill,aye")
    with pytest.raises(Refusal, match="no column called text"):
        add(f"name,party,Inhalt\nQuill,Red,{'Wort ' * 50}")


def test_details_come_as_a_table_and_replace_a_guess(study, add):
    add(tar_bytes(CONVOTE_FILES), "convote.tar.gz")
    assert describe_debate(study, "007").is_title_guessed
    add("debate;title;date;question;mover\n7;Ferry Act;30.06.2005;On passage;400002")
    add(tar_bytes(CONVOTE_FILES), "convote.tar.gz")

    described = describe_debate(study, "007")
    assert described.details == DebateDetails(
        "Ferry Act", "2005-06-30", "On passage", "400002", "R"
    )
    assert not described.is_title_guessed


def test_a_mover_who_speaks_only_elsewhere_has_that_party(study, add):
    add(SPEECHES)
    add("debate,mover\nPier,Peter Voss")
    assert load_ground_truth(study, "Pier").mover_party == "Blue"


def test_a_roster_finds_hansards_members_by_id_but_a_bare_number_needs_the_name_too(study, add):
    add(DAY, "day.xml")
    add("id,name,party\nuk.org.publicwhip/member/4,Una Voss,Red\n1,Al Lee,Red\n2,O. Brandt,Blue")

    parties = load_ground_truth(study, "2031-05-06a.1").parties
    assert parties == {"Una Thorne (4)": "Red", "Odo Brandt": "Blue"}


def test_an_edit_of_a_debate_survives_imports(study, add):
    details = "debate,title,date,mover,mover party\nFerry,Ferries,2031-05-06,Ms Quill,red"
    add(SPEECHES)
    add(details)
    shown = describe_debate(study, "Ferry").details
    assert (shown.mover, shown.mover_party) == ("Tessa Quill", "Red")

    edit_debate(study, "Ferry", replace(shown, title="Ferry Bill", mover="Voss"))
    add(details.replace("05-06", "05-07"))
    edited = DebateDetails("Ferry Bill", "2031-05-07", "", "Peter Voss", "Blue")
    assert describe_debate(study, "Ferry").details == edited
    with pytest.raises(Refusal, match="not a clear date"):
        edit_debate(study, "Ferry", replace(edited, date="01/02/2031"))


def test_another_division_brings_its_votes_and_its_mover_and_stays(study, add):
    key = "2031-05-06a.1"
    assert f"    {key}: Division 8 (Ferry Bill): 4 to 2" in add(DAY, "day.xml").remarks.lines()
    assert references(load_debate(study, key))[1] == ("Tessa Quill", "Member for East Wend")

    chosen = choose_division(study, key, "Division 7 (Ferry Bill)")
    assert add(DAY, "day.xml").unchanged == 1
    assert describe_debate(study, key) == chosen
    assert chosen.details.mover == "Odo Brandt"
    assert load_ground_truth(study, key).votes["Odo Brandt"] is Side.SUPPORT


def test_only_what_the_stance_models_read_makes_their_runs_stale(study, add):
    def changes_inputs(action, *arguments):
        before = current_marks(study, READ_BY_MODELS[Task.STANCE])
        action(*arguments)
        return current_marks(study, READ_BY_MODELS[Task.STANCE]) != before

    add(SPEECHES)
    add("debate,speaker,vote\nFerry,Tessa Quill,aye")
    assert changes_inputs(add, "debate,speaker,vote\nFerry,Tessa Quill,no")
    assert changes_inputs(add, "debate,mover\nFerry,Tessa Quill")
    assert changes_inputs(edit_person, study, PersonEdit("Pier", "Ms Quill", party="Blue"))
    assert changes_inputs(edit_person, study, PersonEdit("Ferry", "Odo Brandt", seat="Sarn"))
    assert not changes_inputs(add, SPEECHES)
    assert not changes_inputs(add, "debate,title\nFerry,Ferry Bill")
    assert not changes_inputs(edit_person, study, PersonEdit("Pier", "Ms Quill", name="Tess"))


def test_undoing_a_roster_takes_back_its_names_parties_and_references(study, add):
    add(SPEECHES)
    before = load_debate(study, "Ferry")
    add(ROSTER)
    with_roster = current_marks(study, READ_BY_MODELS[Task.STANCE])
    undo(study)

    after = load_debate(study, "Ferry")
    assert (after.ground_truth, after.debate.seats, references(after)) == (
        before.ground_truth,
        {},
        [],
    )
    assert speaker_names(study, "Pier")["Ms Quill"] == "Ms Quill"
    add(ROSTER.replace("BLUE", "Red"))
    assert current_marks(study, READ_BY_MODELS[Task.STANCE]) != with_roster
