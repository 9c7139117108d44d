"""The window shows a refusal's message without its hint, so only a hint may name a flag."""

import ast
import re
from pathlib import Path

ROOT = Path(__file__).parents[2]
COMMAND_LINE = re.compile(r"(?:^|[ (`])(?:--[a-z]|aisle [a-z])")
REFUSALS = {"Refusal", "MissingData"}


def wording_of_messages(source):
    """The strings in each message, and in the module's constants that it uses."""
    tree = ast.parse(source)
    assignments = (node for node in tree.body if isinstance(node, ast.Assign))
    constants = {ast.unparse(node.targets[0]): node.value for node in assignments}
    for call in ast.walk(tree):
        if isinstance(call, ast.Call) and getattr(call.func, "id", "") in REFUSALS:
            parts = [part for message in call.args[:1] for part in ast.walk(message)]
            used = [constants[it.id] for it in parts if getattr(it, "id", "") in constants]
            parts += [part for constant in used for part in ast.walk(constant)]
            yield from (str(it.value) for it in parts if isinstance(it, ast.Constant))


def offending(source):
    return list(filter(COMMAND_LINE.search, wording_of_messages(source)))


def test_a_flag_is_noticed_in_a_message_and_allowed_in_a_hint():
    assert offending('ADVICE = "Add --keys."\nRefusal(f"No. {ADVICE}")') == ["Add --keys."]
    assert not offending('Refusal("No.", hint="Add --keys.")')


def test_no_message_that_the_window_can_show_names_a_flag_or_a_command():
    paths = [*ROOT.glob("core/**/*.py"), *ROOT.glob("annotator/window/**/*.py")]
    sources = {path: path.read_text(encoding="utf-8") for path in paths}
    refusing = {path: it for path, it in sources.items() if any(name in it for name in REFUSALS)}

    assert refusing
    assert not [(path.name, text) for path, it in refusing.items() for text in offending(it)]
