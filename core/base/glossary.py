"""The terms that Aisle uses. The manual, the Help menu and the tooltips share one file of them."""

import re
from functools import cache
from importlib.resources import files


@cache
def glossary() -> dict[str, str]:
    text = (files("resources") / "glossary.md").read_text(encoding="utf-8")
    return dict(re.findall(r"^- \*\*(.+?):\*\* (.+)$", text, re.MULTILINE))


def meaning(*terms: str) -> str:
    """A line for each term, such as “Pin: an edit that holds a speaker on one side.”"""
    return "\n".join(f"{term}: {glossary()[term]}" for term in terms)
