import csv
import io
import json

import pytest

from core.base.errors import Refusal
from core.coding.store.origins import origins
from core.corpus.imports import Doubt, NameMatch
from core.debates.debate import Mention, Side
from core.debates.store.debates import add_debate
from core.tables.input_files import Omission
from tests.core.corpus.corpora import read, write


@pytest.fixture
def debate(tmp_path):
    def debate(*rows, third="vote", **settings):
        table = csv.writer(text := io.StringIO())
        table.writerows([("Debate", "Speaker", "Text", third), *(("Levy", *row) for row in rows)])
        [recorded], remarks = read(write(tmp_path / "council.csv", text.getvalue()), **settings)
        return recorded, remarks

    return debate


def speakers(recorded):
    return [speech.speaker for speech in recorded.debate.speeches]


def named_in(debate, text, roster=("Ann Smith", "José Núñez", "Mr Green"), **settings):
    recorded, _ = debate(("Zed", text), *((name, "Yes.") for name in roster), **settings)
    speech = recorded.debate.speeches[0]
    return [
        (mention.speaker, speech.text[mention.start : mention.end]) for mention in speech.mentions
    ]


def test_spellings_of_one_name_are_one_speaker_and_the_chair_is_none(debate):
    names = ["SMITH", "Ms Smith", "The Chair", "Smith, Ann", "The SPEAKER pro tempore (Mr. Bass)"]
    recorded, remarks = debate(*((name, "Words.") for name in names))

    assert speakers(recorded) == ["Smith, Ann"] * 3
    assert len(remarks.left_out[Omission.CHAIR]) == 2
    assert remarks.matches == [NameMatch("Levy", "Smith, Ann", ("SMITH", "Ms Smith"), ())]
    assert (recorded.debate.corpus, recorded.debate.title) == ("council", "Levy")


@pytest.mark.parametrize(
    "names",
    [
        ["Mr Smith", "Ms Smith"],
        ["Ann Smith", "Al Smith", "Smith"],
        ["Mr. SMITH of Texas", "Mr. SMITH of Ohio"],
        ["Speaker 1", "Speaker 2"],
        ["Speaker A", "Speaker B"],
        ["Al Smith Jr.", "Al Smith Sr."],
        ["Ann M. Smith", "Ann B. Smith"],
    ],
)
def test_different_people_stay_apart(debate, names):
    assert speakers(debate(*((name, "Words.") for name in names))[0]) == names


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("I thank Ms. Smith.", [("Ann Smith", "Ms. Smith")]),
        ("Ann Smith's plan is bad.", [("Ann Smith", "Ann Smith")]),
        ("As Smith says, NUNEZ errs.", [("Ann Smith", "Smith"), ("José Núñez", "NUNEZ")]),
        ("😀 Councillor Green is right.", [("Mr Green", "Councillor Green")]),
        ("i agree with mr green .", [("Mr Green", "mr green")]),
        ("Green jobs need a smith.", []),
        ("Adam Smith wrote before the Smith Act.", []),
        ("Dr. Adam Smith and Mrs Green don't sit here.", []),
        ("I, Zed, object.", []),
    ],
)
def test_a_reference_is_another_speakers_name(debate, text, expected):
    assert named_in(debate, text) == expected


def test_a_shared_surname_is_a_reference_only_if_something_tells_who(debate):
    roster = "Mr. Smith of Texas", "Mr. Smith of Ohio"
    assert named_in(debate, "Mr. Smith of Ohio errs.", roster) == [(roster[1], "Mr. Smith")]
    assert named_in(debate, "A man from Texas (Mr. Smith).", roster) == [(roster[0], "Mr. Smith")]
    assert named_in(debate, "Mr. Smith errs.", roster) == []
    assert named_in(debate, "A man from Utah (Mr. Smith) or Mr. Smith of Iowa.", roster[:1]) == []

    _, remarks = debate(("Zed", "Mr. Smith errs."), *((name, "Yes.") for name in roster))
    assert remarks.doubts == {Doubt.NAME: {"Mr. Smith": 1}}


def test_the_user_can_correct_a_match(debate):
    roster, text = ("Ann Smith", "Al Smith", "Lee"), "Smith and Lee."
    corrections = {"Smith": "Al Smith", "Lee": "none"}
    assert named_in(debate, text, roster, speakers=corrections) == [("Al Smith", "Smith")]

    recorded, _ = debate(("Bob", "A."), ("Robert Lee", "B."), speakers={"bob": "Robert Lee"})
    assert speakers(recorded) == ["Robert Lee"] * 2


def test_a_filled_mentions_cell_has_the_last_word(debate):
    rows = ("Zed", "Ms Smith and Cho err.", "smith; Lee; Nobody"), ("Smith", "Cho errs.", "")
    recorded, remarks = debate(*rows, ("Lee", "A.", ""), ("Cho", "Lee!", "-"), third="mentions")

    assert [speech.mentions for speech in recorded.debate.speeches] == [
        (Mention("Smith", 0, 8, 2), Mention("Lee", 0, 0, None)),
        (Mention("Cho", 0, 3, 1),),
        (),
        (),
    ]
    assert remarks.doubts == {Doubt.MENTION: {"Nobody": 1}}


@pytest.mark.parametrize(
    ("side", "spellings"),
    [
        (Side.SUPPORT, ["Yes", "AYE", "yea", "For", "Y", "1", "1.0", "TRUE", "in favour"]),
        (Side.OPPOSE, ["No.", "Nay", "against", "N", "0", "-1", "−1", "Not Content"]),
        (None, ["", "Abstain", "Not Voting", "N/A", "present", "-"]),
    ],
)
def test_votes_are_read_as_people_spell_them(debate, side, spellings):
    for typed in spellings:
        assert debate(("Lee", "A.", typed))[0].ground_truth.votes.get("Lee") is side


def test_a_vote_that_is_not_clear_is_refused_until_it_is_mapped(debate):
    rows = ("Lee", "A.", "-1"), ("Cho", "B.", "0")
    with pytest.raises(Refusal, match="row 3, has the vote “0”"):
        debate(*rows)
    assert debate(*rows, values={"0": "abstain"})[0].ground_truth.votes == {"Lee": Side.OPPOSE}


def test_one_speaker_with_two_votes_is_refused_by_name(debate):
    with pytest.raises(Refusal, match="row 4: Ms Smith has the vote “no” here and “yes” in row 2"):
        debate(("Ms Smith", "A.", "yes"), ("Smith", "B.", ""), ("SMITH", "C.", "no"))


def test_a_party_is_one_party_in_any_letter_case(debate):
    recorded, _ = debate(
        ("Lee", "A.", "Green"), ("Cho", "B.", "GREEN"), ("Ito", "C."), third="party"
    )
    assert recorded.ground_truth.parties == {"Lee": "Green", "Cho": "Green"}


def test_a_debate_known_by_a_number_is_titled_by_its_bill_and_telling_words(tmp_path):
    topics = {"1": "H.R. 7 and the ferry", "2": "and the pier"}
    rows = [f"{key},{name},Mind {topics[key]}." for key in topics for name in ("Lee", "Cho")]
    debates, _ = read(write(tmp_path / "d.csv", "\n".join(["debate,speaker,text", *rows])))
    assert [it.debate.shown_title for it in debates] == ["Guessed: H.R. 7: ferry", "Guessed: pier"]


def test_a_surname_is_found_with_its_particles(debate):
    found = named_in(
        debate, "Senator de la Cruz and Mr. Van Dyk err.", ["Ana de la Cruz", "Al Van Dyk"]
    )

    assert found == [("Ana de la Cruz", "Senator de la Cruz"), ("Al Van Dyk", "Mr. Van Dyk")]


@pytest.mark.parametrize(
    "name",
    ["An Hon. Member", "Noble Lords", "Opposition Members", "VOICES", "The Temporary Chairman"],
)
def test_groups_and_officers_are_no_speakers(debate, name):
    assert speakers(debate((name, "No!"), ("A. Member-Jones", "Yes."))[0]) == ["A. Member-Jones"]


@pytest.mark.parametrize(
    "text",
    [
        "Sir Smith McDonald and Baroness Smith wrote it.",
        "Constituents such as Mrs Smith object, and Mrs Smith is right.",
        "Ms Smith, a constituent, objects.",
    ],
)
def test_somebody_else_of_the_name_is_no_reference(debate, text):
    assert named_in(debate, text) == []


def test_a_peer_is_found_by_their_title(debate):
    found = named_in(debate, "Lord Thorne errs.", ["Lord Thorne of Wend", "Colin Thorne"])
    assert found == [("Lord Thorne of Wend", "Lord Thorne")]


@pytest.mark.parametrize("column", ["constituency", "member id"])
def test_a_seat_or_an_id_tells_namesakes_apart(debate, column):
    rows = ("Ann Lee", "A.", "Wend"), ("Ann Lee", "B.", "Sarn"), ("LEE", "C.", "Wend")
    recorded, _ = debate(*rows, third=column)
    assert speakers(recorded) == ["Ann Lee (Wend)", "Ann Lee (Sarn)", "Ann Lee (Wend)"]


def test_speech_ids_beside_a_motion_do_not_become_debates(tmp_path):
    rows = [f"{id},{motion},Lee {id},Yes." for motion in ("Ferries", "Piers") for id in (1, 2)]
    debates, _ = read(write(tmp_path / "d.csv", "\n".join(["id,motion,speaker,text", *rows])))
    assert [recorded.debate.key for recorded in debates] == ["Ferries", "Piers"]


def test_the_offsets_of_a_speechs_sentences_fit_the_users_own_text(study, tmp_path):
    typed = "  <p>Fares &amp; fees rose.</p>\r\n<p>They must fall.</p>"
    row = {"debate": "Fares", "speaker": "Ann Lee", "text": typed}
    (recorded,), _ = read(write(tmp_path / "debates.jsonl", json.dumps(row)))
    add_debate(study, recorded)

    spans = [it.span for it in origins(study, [1, 2]).values()]
    assert [typed[it.start : it.end] for it in spans] == [
        "Fares &amp; fees rose.",
        "They must fall.",
    ]


def test_differences_of_typing_split_no_debate_and_hide_no_name(tmp_path):
    table = "debate,speaker,text\nLevy.,Cho,Mr Léo errs.\nＬｅｖｙ,Bo Le\u0301o,No.\n"
    [recorded], _ = read(write(tmp_path / "d.csv", table))

    assert [it.speaker for it in recorded.debate.speeches[0].mentions] == ["Bo Léo"]
