import json

from core.debates.debate import Side
from tests.core.corpus.corpora import read, write

SPEECH = (
    "  Mr. VOSS of Ohio. I offer a well-\nmade ``amendment''.\n  It is short.\n"
    "                    Amendment Offered by Mr. Voss\n"
    "  Mr. VOSS of Utah. I object."
)
QUESTION = (
    "  The Acting CHAIRMAN. The question is on the amendment offered by the \n"
    "gentleman from Ohio (Mr. Voss)."
)
ROLL = (
    "            [Roll No. 7]\n            AYES--2\n\n     Quill\n     Voss (OH)\n\n"
    "            NOES--1\n\n     Voss (UT)\n\n            NOT VOTING--1\n\n     Brandt\n"
)


def test_the_record_has_clean_speeches_and_the_votes_of_its_roll_call(tmp_path):
    items = [
        ("speech", "Mr. VOSS of Ohio", SPEECH),
        ("speech", "Ms. BRANDT", "  Ms. BRANDT. I must go."),
        ("speech", "The Acting CHAIRMAN", QUESTION),
        ("title", None, ROLL),
    ]
    content = [dict(zip(("kind", "speaker", "text"), it, strict=True), itemno=0) for it in items]
    [recorded], _ = read(write(tmp_path / "a.json", json.dumps({"content": content})))

    assert [(speech.speaker, speech.text) for speech in recorded.debate.speeches] == [
        ("Mr. VOSS of Ohio", "I offer a well-made “amendment”.\n\nIt is short."),
        ("Mr. VOSS of Utah", "I object."),
        ("Ms. BRANDT", "I must go."),
    ]
    votes = {"Mr. VOSS of Ohio": Side.SUPPORT, "Mr. VOSS of Utah": Side.OPPOSE}
    assert (recorded.ground_truth.votes, recorded.debate.mover) == (votes, "Mr. VOSS of Ohio")
    assert [division.description for division in recorded.divisions] == ["Roll No. 7: 2 to 1"]


def test_the_senates_roll_call_is_on_the_last_question_put(tmp_path):
    roll = ROLL.replace("Roll No. 7", "Rollcall Vote No. 7 Leg.").replace("AYES", "YEAS")
    items = [
        ("speech", "Ms. QUILL", "  Ms. QUILL. It is a good bill."),
        ("recorder", None, f"{QUESTION}\n  The question is, Shall the bill pass?\n{roll}"),
    ]
    content = [dict(zip(("kind", "speaker", "text"), it, strict=True), itemno=0) for it in items]
    [recorded], _ = read(write(tmp_path / "a.json", json.dumps({"content": content})))

    assert recorded.ground_truth.votes == {"Ms. QUILL": Side.SUPPORT}
    assert (recorded.debate.motion, recorded.debate.mover) == ("Shall the bill pass?", "")
