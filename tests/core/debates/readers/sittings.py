"""A made-up day of Hansard, in TheyWorkForYou's layout."""

MEMBERS = {1: "Tessa Quill", 2: "Odo Brandt", 3: "Una Thorne", 4: "Una Thorne", 9: "Ilka Voss"}


def _speech(number, member, *paragraphs):
    who = f'speakerid="uk.org.publicwhip/member/{member}" speakername="{MEMBERS[member]}"'
    text = "".join(f"<p>{paragraph}</p>" for paragraph in paragraphs)
    return f'<speech id="uk.org.publicwhip/debate/2031-05-06a.{number}" {who}>{text}</speech>'


def _division(number, ayes, noes):
    def lobby(vote, members):
        names = (f'<mpname id="uk.org.publicwhip/member/{it}">A name</mpname>' for it in members)
        return f'<mplist vote="{vote}">{"".join(names)}</mplist>'

    return f'<division divnumber="{number}">{lobby("aye", ayes)}{lobby("no", noes)}</division>'


_QUILL = (
    '<phrase class="honfriend" id="uk.org.publicwhip/member/1">'
    "the Member for Wend, East (Tessa Quill)</phrase>"
)
DAY = "\n".join(
    [
        '<?xml version="1.0" encoding="ISO-8859-1"?>',
        '<!DOCTYPE publicwhip [<!ENTITY pound "&#163;">]>',
        "<publicwhip>",
        '<major-heading id="uk.org.publicwhip/debate/2031-05-06a.1">Ferry Bill</major-heading>',
        _speech(2, 1, "I beg to move, That the Bill be now read a Second time.", "It is &pound;5."),
        '<speech speakerid="unknown" speakername="Hon. Members"><p>No!</p></speech>',
        _speech(3, 9, "Order. Let her speak."),
        _speech(4, 2, "I beg to move an amendment:", "That this House declines."),
        _speech(5, 3, "Yes.", f"My hon. Friend\n   {_QUILL} is right."),
        _speech(
            6, 4, "The hon. Member for East Wend errs.", "Question put, That the amendment be made."
        ),
        _division(7, ayes=[2, 4], noes=[1, 3, 5]),
        "<speech><p>Question put, That the Bill be now read a Second time.</p></speech>",
        _division(8, ayes=[1, 3, 4, 5], noes=[2, 4]),
        "</publicwhip>",
    ]
)
