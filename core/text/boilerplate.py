"""What a publisher adds to an article: notices, credits, captions and notes on the author.

It differs between a paper's news and opinion pages, so a model that read it would learn the
publisher's habits, and its scores would be too high.
"""

import re

_LONGEST_NOTICE = 100
"""In words. A longer paragraph is the article's own, whatever it mentions."""
_LONGEST_LABEL = 5

_NAME = r"[A-Z][\w.’'-]*(?:\ [A-Z][\w.’'-]*){1,3}"
_WRITER = r"author|columnist|commentator|contributor|correspondent|editor|writer|analyst|professor"
_NOTICE = re.compile(
    rf"""(?i:\b(?:follow|join|like)\ [^.]{{0,60}}\b(?:on|at)\ (?:twitter|facebook|instagram|@)
          | \bsign(?:ing)?\ up\ (?:here|for\ [^.]{{0,40}}newsletter) | \byour\ inbox
          | \bclick\ (?:here|to|for)\b | \bcontinue\ reading\b | \bprivacy\ policy\W*$
          | \bcontributed\ (?:reporting|to\ this) | \ball\ rights\ reserved | ©
          | \b(?:views|opinions)\ expressed\ (?:in\ this|here|are)
          | \bletters\ to\ the\ editor\b | \bimage\ \d+\ of\ \d+ | \breplay\ more\ videos
          | ^\W*(?:story\ highlights|editor.s\ note|more\ on\ this|read\ (?:more|the\ full)
                  |newsletter|subscribe|advertisement|must\ watch|just\ watched)\b
          | ^\W*(?:photos?|video|watch|read|related|opinion|correction):)
      | ^Read\ [^.]{{0,40}}\b(?:magazine|newsletter)
      | ^{_NAME}(?:\ ?,[^.]{{1,80}},)?\ is\ (?:an?|the|\w+[’']s)\ [^.]{{0,80}}\b(?:{_WRITER})\b""",
    re.VERBOSE,
)
_DATELINE = re.compile(
    r"^(?:[A-Z][\w.,’' -]{0,40})?\((?:[A-Z]{2,4}\w*|Reuters)\)\s*(?:--|[—–-])?", re.MULTILINE
)
_ENDED = re.compile(r"""[.?!…]['"’”)]*$""")


def without_boilerplate(text: str) -> str:
    """An article's own paragraphs, one to a line, without the dateline."""
    paragraphs = [line.strip() for line in text.splitlines()]
    kept = "\n".join(paragraph for paragraph in paragraphs if not is_boilerplate(paragraph))
    return _DATELINE.sub("", kept or text).strip()


def is_boilerplate(paragraph: str) -> bool:
    length = len(paragraph.split())
    is_label = length <= _LONGEST_LABEL and not _ENDED.search(paragraph)
    is_gallery = "Hide Caption" in paragraph
    return is_label or is_gallery or (length <= _LONGEST_NOTICE and bool(_NOTICE.search(paragraph)))
